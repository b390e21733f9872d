//! The annotations of a dataclass or a model, as the parameters of its constructor.

use rustc_hash::{FxHashMap, FxHashSet};

use super::classes::{last_name, resolve};
use super::decorators::Generator;
use crate::base::regex;
use crate::base::text::{mentions, words};
use crate::semantic::model::{Body, Model, Symbol};
use crate::semantic::signature::{Parameter, Type};
use crate::syntax::{Code, Kind};

/// How one class's annotations become parameters.
pub(super) struct Recipe<'t> {
    pub(super) generator: Generator,
    /// Its decorator, or the arguments in its head.
    pub(super) options: Vec<&'t str>,
    /// The `dataclass_transform(…)` that gives the defaults of those options.
    pub(super) defaults: &'t str,
    /// It comes from a base or a metaclass.
    pub(super) is_inherited: bool,
}

/// The value of `name=True` or `name=False` in `code`.
fn flag(code: &str, name: &str) -> Option<bool> {
    let mut flags = regex!(r"(\w+)\s*=\s*(True|False)").captures_iter(code);
    flags.find(|flag| &flag[1] == name).map(|flag| &flag[2] == "True")
}

impl Recipe<'_> {
    fn option(&self, name: &str) -> Option<bool> {
        self.options.iter().find_map(|code| flag(code, name))
    }

    pub(super) fn makes_init(&self) -> bool {
        self.option("init") != Some(false)
    }

    fn is_keyword_only(&self) -> bool {
        matches!(self.generator, Generator::Pydantic | Generator::TypedDict)
            || self.option("kw_only").or_else(|| flag(self.defaults, "kw_only_default")).unwrap_or(false)
    }

    /// Whether fields may be validated, so that what is left out or named with an underscore has its own rules.
    fn is_model(&self) -> bool {
        matches!(self.generator, Generator::Pydantic | Generator::Transform)
    }
}

/// A call such as `field(default=1, kw_only=True)`, by keyword. A first positional argument is the `default`.
type Specifier<'t> = FxHashMap<&'t str, &'t str>;

fn specifier<'t>(field: Symbol<'t>, value: &'t str, recipe: &Recipe<'_>) -> Option<Specifier<'t>> {
    Code::read(field.language(), value, |code| {
        let (callee, arguments) = code.applied("(").filter(|(callee, _)| callee.len() < value.len())?;
        let name = last_name(callee);
        if !matches!(name, "field" | "Field" | "ib" | "attrib") && !mentions(recipe.defaults, name) {
            return None;
        }
        let argument = |(index, argument): (usize, Code<'t, '_>)| match (argument.word(0), argument.word(1)) {
            ("*" | "**", _) => Some(("**", "")),
            (keyword, "=") => Some((keyword, argument.after(2).text()?)),
            _ => (index == 0).then_some(("default", argument.text()?)),
        };
        Some(arguments.split(",").into_iter().enumerate().filter_map(argument).collect())
    })
}

/// Whether a helper that is called, or a type that is named, may give a model's field an alias or a default.
fn is_specified_elsewhere<'t>(model: &'t Model<'t>, field: Symbol<'t>, recipe: &Recipe<'_>) -> bool {
    let written = field.annotation().unwrap_or_default();
    let is_made_by_helper = |value: &'t str| {
        let callee = regex!(r"^[\w.]+\(").find(value).map(|call| last_name(call.as_str()));
        callee.is_some_and(|callee| !mentions(written, callee)) && specifier(field, value, recipe).is_none()
    };
    let specifies = |name: &str| {
        let mut values = Vec::from_iter(resolve(model, field, name).declarations().filter_map(|alias| alias.value()));
        values.retain(|value| mentions(value, "Annotated"));
        values.iter().any(|value| value.contains("alias") || value.contains("default"))
    };
    field.value().is_some_and(is_made_by_helper) || words(written).next().is_some_and(specifies)
}

/// Whether `written` as a whole takes `None`.
fn takes_none(written: &Type<'_>) -> bool {
    match written {
        Type::Named(name, _) => matches!(last_name(name), "None" | "Any" | "object"),
        Type::Union(parts) => parts.iter().any(takes_none),
        Type::Literal(_) | Type::Shape(_) | Type::Opaque(_) => false,
    }
}

/// The fields of a class and its bases. One that is declared again keeps its place, except in attrs.
#[derive(Default)]
pub(super) struct Fields<'t> {
    /// `None` for one that is no parameter.
    list: Vec<Option<Parameter<'t>>>,
    places: FxHashMap<&'t str, usize>,
    /// The attributes that bases without fields have given a value.
    defaults: FxHashSet<&'t str>,
    /// Some field may go by another name.
    has_aliases: bool,
}

impl<'t> Fields<'t> {
    pub(super) fn inherit_defaults(&mut self, plain: &Body<'t>) {
        self.defaults.extend(plain.members.iter().filter(|member| member.value().is_some()).map(Symbol::name));
    }

    pub(super) fn add(&mut self, model: &'t Model<'t>, body: &Body<'t>, recipe: &Recipe<'t>) {
        let mut keyword_only = recipe.is_keyword_only();
        let is_own = |member: &&Symbol<'t>| body.class.definition.span.contains(&member.definition.span.start);
        for &field in body.members.iter().filter(is_own).filter(|member| member.definition.kind == Kind::Variable) {
            let is_private = recipe.is_model() && (field.name().starts_with('_') || field.name() == "model_config");
            match field.annotation().map(|written| last_name(written.trim_matches(['"', '\'']))) {
                Some("KW_ONLY") => keyword_only = true,
                Some("ClassVar") => self.set(field.name(), None),
                _ if is_private => {
                    self.has_aliases |=
                        recipe.generator == Generator::Transform && field.annotation().is_some() && !keyword_only
                }
                // pydantic 1 takes any attribute for a field, and attrs any that it has made.
                None => self.has_aliases |= self.may_be_field(field, recipe),
                Some(_) => {
                    let parameter = self.parameter(field, body.class, recipe, keyword_only);
                    self.has_aliases |= recipe.is_model() && is_specified_elsewhere(model, field, recipe);
                    if recipe.generator == Generator::Attrs {
                        self.set(field.name(), None);
                        self.places.remove(field.name());
                    }
                    self.set(field.name(), parameter);
                }
            }
        }
    }

    fn may_be_field(&self, field: Symbol<'t>, recipe: &Recipe<'t>) -> bool {
        let is_specified = || field.value().and_then(|value| specifier(field, value, recipe)).is_some();
        recipe.is_model() || recipe.generator == Generator::Attrs && is_specified()
    }

    fn set(&mut self, name: &'t str, parameter: Option<Parameter<'t>>) {
        let place = *self.places.entry(name).or_insert(self.list.len());
        self.list.resize(self.list.len().max(place + 1), None);
        self.list[place] = parameter;
    }

    fn parameter(
        &mut self,
        field: Symbol<'t>,
        class: Symbol<'t>,
        recipe: &Recipe<'t>,
        keyword_only: bool,
    ) -> Option<Parameter<'t>> {
        let written = field.annotation()?;
        let wrapped = regex!(r"(?s)^(?:\w+\.)?(InitVar|Required|NotRequired|ReadOnly)\[(.*)\]$").captures(written);
        let annotation = wrapped.and_then(|wrapped| wrapped.get(2)).map_or(written, |inner| inner.as_str());
        let name =
            if recipe.generator == Generator::Attrs { field.name().trim_start_matches('_') } else { field.name() };
        let mut parameter = Parameter {
            text: field.code(),
            name: Some(name),
            annotation: Some(annotation),
            default: field.value(),
            optional: field.value().is_some(),
            keyword_only,
            ..Parameter::default()
        };
        if let Some(arguments) = field.value().and_then(|value| specifier(field, value, recipe)) {
            if arguments.get("init") == Some(&"False") {
                return None;
            }
            parameter.default = arguments.get("default").copied().filter(|default| *default != "...");
            let is_made = arguments
                .keys()
                .any(|keyword| keyword.contains("factory") || keyword.ends_with("_default") || *keyword == "**");
            parameter.optional = parameter.default.is_some() || is_made;
            // A converter takes another type than the field has.
            parameter.annotation = parameter.annotation.filter(|_| !arguments.contains_key("converter"));
            parameter.keyword_only = arguments.get("kw_only").map_or(keyword_only, |flag| *flag == "True");
            self.has_aliases |= arguments.keys().any(|keyword| matches!(*keyword, "alias" | "validation_alias" | "**"));
        }
        self.has_aliases |= mentions(written, "alias") || mentions(written, "validation_alias");
        parameter.optional |= self.may_be_left_out(field, class, recipe);
        Some(parameter)
    }

    /// Whether a field is optional for another reason than its value.
    fn may_be_left_out(&self, field: Symbol<'t>, class: Symbol<'t>, recipe: &Recipe<'t>) -> bool {
        let written = field.annotation().unwrap_or_default();
        let inherited = self.places.get(field.name()).and_then(|&place| self.list[place].as_ref());
        match recipe.generator {
            Generator::TypedDict => {
                mentions(written, "NotRequired")
                    || recipe.option("total") == Some(false) && !mentions(written, "Required")
            }
            // pydantic 1 lets a field that takes `None` be left out, and an annotation may hold the default.
            Generator::Pydantic | Generator::Transform => {
                takes_none(&Type::parse(field.language(), written)) || written.contains("default")
            }
            Generator::Attrs => class.code().contains(&format!("@{}.default", field.name())),
            // The class still has the attribute that its base gave a default.
            Generator::Dataclass => {
                field.value().is_none()
                    && (inherited.is_some_and(|before| before.optional) || self.defaults.contains(field.name()))
                    || mentions(written, "default")
            }
            Generator::NamedTuple => false,
        }
    }

    /// The parameters, keywords last, and whether callers can use no other names.
    pub(super) fn finish(self) -> (Vec<Parameter<'t>>, bool) {
        let mut parameters: Vec<_> = self.list.into_iter().flatten().collect();
        parameters.sort_by_key(|parameter| parameter.keyword_only);
        (parameters, !self.has_aliases)
    }
}
