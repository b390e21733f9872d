//! The annotations of a dataclass or a model, as the parameters of its constructor.

use rustc_hash::{FxHashMap, FxHashSet};

use super::decorators::Generator;
use super::resolution::{original_name, resolve};
use crate::base::text::is_among;
use crate::semantic::class::ClassBody;
use crate::semantic::model::Model;
use crate::semantic::symbol::Symbol;
use crate::syntax::Kind;
use crate::syntax::ast::{self, ArgumentKind, Call, Expr, Literal, Node, ParameterKind, keyword_among};
use crate::syntax::signature::{Annotation, Parameter};

/// How one class's annotations become parameters.
pub(super) struct Recipe<'t> {
    pub(super) generator: Generator,
    /// The arguments of its decorator, or those in its head.
    pub(super) options: &'t [ast::Argument],
    /// Those of the `dataclass_transform(…)` that gives the defaults of these options.
    pub(super) defaults: &'t [ast::Argument],
    /// It comes from a base or a metaclass.
    pub(super) is_inherited: bool,
}

impl Recipe<'_> {
    fn option(&self, name: &str) -> Option<bool> {
        keyword_among(self.options, name)?.boolean()
    }

    pub(super) fn makes_init(&self) -> bool {
        self.option("init") != Some(false)
    }

    fn is_keyword_only(&self) -> bool {
        matches!(self.generator, Generator::Pydantic | Generator::TypedDict)
            || self
                .option("kw_only")
                .or_else(|| keyword_among(self.defaults, "kw_only_default")?.boolean())
                .unwrap_or(false)
    }

    /// Whether fields may be validated, so that what is left out or named with an underscore has its own rules.
    fn is_model(&self) -> bool {
        matches!(self.generator, Generator::Pydantic | Generator::Transform)
    }
}

/// A call such as `field(default=1, kw_only=True)`.
fn specifier<'t>(model: &'t Model<'t>, field: Symbol<'t>, value: &'t Expr, recipe: &Recipe<'_>) -> Option<&'t Call> {
    let call = value.call()?;
    let name = original_name(model, field, &call.callee);
    let mut listed = keyword_among(recipe.defaults, "field_specifiers").into_iter().flat_map(Expr::items);
    (is_among("field Field ib attrib", &name) || listed.any(|own| own.last_name() == Some(&name))).then_some(call)
}

fn has_keyword(call: &Call, is_meant: impl Fn(&str) -> bool) -> bool {
    call.arguments.iter().any(|it| {
        it.keyword().is_some_and(|own| is_meant(own))
            || matches!(it.kind, ArgumentKind::Spread | ArgumentKind::KeywordSpread)
    })
}

/// Whether some call inside an annotation, as in `Annotated[int, Field(default=1)]`, has such a keyword.
fn is_annotated_with(written: &Expr, part: &str) -> bool {
    let mut is_found = false;
    Node::Expr(written).walk(&mut |node| {
        is_found |=
            node.expr().and_then(Expr::call).is_some_and(|call| has_keyword(call, |keyword| keyword.contains(part)));
        is_found |= node
            .expr()
            .and_then(Expr::text)
            .is_some_and(|quoted| quoted.contains("Annotated") && quoted.contains(part));
        true
    });
    is_found
}

/// An annotated attribute of a class.
struct Field<'t> {
    symbol: Symbol<'t>,
    written: Annotation<'t>,
    tree: &'t Expr,
    /// `ClassVar`, `InitVar`, `NotRequired` and their like, from the outside in.
    qualifiers: Vec<String>,
}

impl<'t> Field<'t> {
    fn of(model: &'t Model<'t>, symbol: Symbol<'t>) -> Option<Self> {
        let mut written = symbol.annotation()?;
        written = written.tree.and_then(Expr::text).map_or(written, Annotation::from);
        let (tree, mut qualifiers) = (model.tree_of_type(symbol.language(), written)?, Vec::new());
        for layer in std::iter::successors(Some(tree), |layer| layer.applied().1.first()) {
            let (name, inner) = (original_name(model, symbol, layer.applied().0), layer.applied().1.first());
            if !is_among("Annotated ClassVar InitVar KW_ONLY NotRequired ReadOnly Required", &name) {
                break;
            }
            written = inner
                .filter(|_| name != "Annotated" && written.tree.is_some())
                .map_or(written, |it| Annotation::of(it, symbol.source()));
            qualifiers.push(name);
        }
        Some(Self { symbol, written, tree, qualifiers })
    }

    fn is(&self, qualifier: &str) -> bool {
        self.qualifiers.iter().any(|own| own == qualifier)
    }

    /// Whether a helper that is called, or a type that is named, may give a model's field an alias or a default.
    fn is_specified_elsewhere(&self, model: &'t Model<'t>, recipe: &Recipe<'_>) -> bool {
        let is_made_by_helper = |value: &'t Expr| {
            let callee = value.call().map(|call| call.callee.last_name().unwrap_or_default());
            callee.is_some_and(|callee| !self.tree.mentions(callee))
                && specifier(model, self.symbol, value, recipe).is_none()
        };
        let specifies = |alias: Symbol<'t>| {
            alias.initialiser().is_some_and(|it| is_annotated_with(it, "alias") || is_annotated_with(it, "default"))
        };
        self.symbol.initialiser().is_some_and(is_made_by_helper)
            || resolve(model, self.symbol, self.tree.applied().0).declarations().any(specifies)
    }

    fn takes_none(&self, model: &'t Model<'t>) -> bool {
        let solver = model.solver(self.symbol.language());
        let ty = solver.resolve_annotation(self.written, solver.scope_of(self.symbol));
        solver.alternatives(ty).iter().any(|one| one.is_builtin(&["None", "Any", "object"]))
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
    pub(super) symbols: Vec<Symbol<'t>>,
}

impl<'t> Fields<'t> {
    pub(super) fn inherit_defaults(&mut self, plain: &ClassBody<'t>) {
        self.defaults.extend(plain.members.iter().filter(|member| member.value().is_some()).map(Symbol::name));
    }

    pub(super) fn add(&mut self, model: &'t Model<'t>, body: &ClassBody<'t>, recipe: &Recipe<'t>) {
        let mut keyword_only = recipe.is_keyword_only();
        let is_own = |member: &&Symbol<'t>| body.class.definition.span.contains(&member.definition.span.start);
        for &field in body.members.iter().filter(is_own).filter(|member| member.definition.kind == Kind::Variable) {
            let is_private = recipe.is_model() && (field.name().starts_with('_') || field.name() == "model_config");
            match Field::of(model, field) {
                Some(own) if own.is("KW_ONLY") => keyword_only = true,
                Some(own) if own.is("ClassVar") => self.set(field.name(), None),
                own if is_private => {
                    self.has_aliases |= recipe.generator == Generator::Transform && own.is_some() && !keyword_only
                }
                // pydantic 1 takes any attribute for a field, and attrs any that it has made.
                None => {
                    let is_specified =
                        || field.initialiser().and_then(|value| specifier(model, field, value, recipe)).is_some();
                    self.has_aliases |= recipe.is_model()
                        || field.annotation().is_some()
                        || recipe.generator == Generator::Attrs && is_specified();
                }
                Some(own) => {
                    let parameter = self.parameter(model, &own, recipe, keyword_only);
                    self.has_aliases |= recipe.is_model() && own.is_specified_elsewhere(model, recipe);
                    self.symbols.insert(0, field);
                    if recipe.generator == Generator::Attrs {
                        self.set(field.name(), None);
                        self.places.remove(field.name());
                    }
                    self.set(field.name(), parameter);
                }
            }
        }
    }

    fn set(&mut self, name: &'t str, parameter: Option<Parameter<'t>>) {
        let place = *self.places.entry(name).or_insert(self.list.len());
        self.list.resize(self.list.len().max(place + 1), None);
        self.list[place] = parameter;
    }

    fn parameter(
        &mut self,
        model: &'t Model<'t>,
        field: &Field<'t>,
        recipe: &Recipe<'t>,
        keyword_only: bool,
    ) -> Option<Parameter<'t>> {
        let symbol = field.symbol;
        let name =
            if recipe.generator == Generator::Attrs { symbol.name().trim_start_matches('_') } else { symbol.name() };
        let kind = |keyword_only| if keyword_only { ParameterKind::KeywordOnly } else { ParameterKind::Plain };
        let mut parameter = Parameter {
            text: symbol.code(),
            kind: kind(keyword_only),
            name: Some(name),
            annotation: Some(field.written),
            default: symbol.value(),
            optional: symbol.value().is_some(),
            fields: None,
        };
        if let Some(call) = symbol.initialiser().and_then(|value| specifier(model, symbol, value, recipe)) {
            if call.keyword("init").and_then(Expr::boolean) == Some(false) {
                return None;
            }
            let default = call
                .keyword("default")
                .or(call.positional().next())
                .filter(|it| it.literal() != Some(&Literal::Ellipsis));
            parameter.default = default.map(|default| symbol.file.slice(&default.span));
            parameter.optional =
                default.is_some() || has_keyword(call, |own| own.contains("factory") || own.ends_with("_default"));
            // A converter takes another type than the field has.
            parameter.annotation = parameter.annotation.filter(|_| call.keyword("converter").is_none());
            parameter.kind = kind(call.keyword("kw_only").map_or(keyword_only, |flag| flag.boolean() == Some(true)));
            self.has_aliases |= has_keyword(call, |own| matches!(own, "alias" | "validation_alias"));
        }
        self.has_aliases |= is_annotated_with(field.tree, "alias");
        parameter.optional = parameter.optional || self.may_be_left_out(model, field, recipe);
        Some(parameter)
    }

    /// Whether a field is optional for another reason than its value.
    fn may_be_left_out(&self, model: &'t Model<'t>, field: &Field<'t>, recipe: &Recipe<'t>) -> bool {
        let name = field.symbol.name();
        let inherited = self.places.get(name).and_then(|&place| self.list[place].as_ref());
        match recipe.generator {
            Generator::TypedDict => {
                field.is("NotRequired") || recipe.option("total") == Some(false) && !field.is("Required")
            }
            // pydantic 1 lets a field that takes `None` be left out, and an annotation may hold the default.
            Generator::Pydantic | Generator::Transform => {
                is_annotated_with(field.tree, "default") || field.takes_none(model)
            }
            Generator::Attrs => {
                let mut decorators = field
                    .symbol
                    .owner()
                    .into_iter()
                    .flat_map(|class| class.children())
                    .flat_map(|it| it.decorator_trees());
                decorators.any(|decorator| decorator.path().is_some_and(|path| path == [name, "default"]))
            }
            // The class still has the attribute that its base gave a default.
            Generator::Dataclass => {
                field.symbol.value().is_none()
                    && (inherited.is_some_and(|before| before.optional) || self.defaults.contains(name))
                    || is_annotated_with(field.tree, "default")
            }
            Generator::NamedTuple => false,
        }
    }

    /// The parameters, keywords last, and whether callers can use no other names.
    pub(super) fn finish(self) -> (Vec<Parameter<'t>>, bool) {
        let mut parameters: Vec<_> = self.list.into_iter().flatten().collect();
        parameters.sort_by_key(|parameter| !parameter.is_positional());
        (parameters, !self.has_aliases)
    }
}
