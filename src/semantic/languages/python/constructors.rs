//! What a call of a Python class takes: the `__init__` or `__new__` that comes first, or else its fields.

use super::classes::{allows_extra, keyword, last_name, metaclass};
use super::decorators::{Decorator, Generator, transform_mark};
use super::fields::{self, Recipe};
use crate::base::regex;
use crate::semantic::model::{Ancestor, Body, Model, Reason, Shape, Symbol};
use crate::semantic::signature::{Callable, Parameter, Role, Signature};
use crate::syntax::Kind;

pub(super) fn constructor<'t>(model: &'t Model<'t>, shape: &Shape<'t>) -> Result<Vec<Callable<'t>>, Reason> {
    // A call of an enum looks a variant up, whatever makes the variants.
    if shape.bodies().any(|body| body.is_enum) {
        return Err(arguments_of(shape.class));
    }
    let creators = shape.bodies().map(|body| declared(model, body, "__new__")).find(|found| !found.is_empty());
    let mut creators = creators.unwrap_or_default();
    let mut overloads = match initialisers(model, shape) {
        Ok(found) if found.is_empty() && creators.is_empty() => {
            return Ok(vec![Callable::implicit_constructor(shape.class)]);
        }
        Ok(found) => found,
        // Whatever `__init__` takes, a call must also fit `__new__`.
        Err(_) if shape.gap().is_none() && creators.iter().any(names_a_parameter) => Vec::new(),
        Err(reason) => return Err(reason),
    };
    creators.retain(|creator| overloads.is_empty() || names_a_parameter(creator));
    overloads.extend(creators);
    let may_be_passed_by = |body: &Body<'t>| metaclass_intercepts(model, body.class) || picks_another_class(body);
    let doubt = shape.bodies().any(may_be_passed_by).then(|| arguments_of(shape.class));
    let finish = |overload: Callable<'t>| {
        Callable { doubt: overload.doubt.clone().or(doubt.clone()), ..overload }.constructing(shape.class)
    };
    Ok(overloads.into_iter().map(finish).collect())
}

/// Whether nothing in the lineage can make a call give anything but an instance of the class.
pub(super) fn makes_its_own_instances(shape: &Shape<'_>) -> bool {
    let is_plain = |body: &Body<'_>| {
        // A decorator that is not understood may put anything in the class's place.
        let is_itself = match body.opening {
            Some(Reason::Open(_)) => body.class.decorators().next().is_none(),
            Some(_) => false,
            None => true,
        };
        is_itself
            && keyword(body.class, "metaclass").is_none_or(|written| leaves_calls_alone(body.class, written, 4))
            && body.named("__new__").iter().all(|new| new.definition.block(new.file.text()).creates_plainly())
    };
    shape.gap().is_none() && shape.bodies().all(is_plain)
}

/// Whether its `__new__` takes any arguments and may give an instance of another class, whose `__init__` then gets them.
fn picks_another_class(body: &Body<'_>) -> bool {
    let picks = |new: &Symbol<'_>| {
        let takes_any = new.text(new.definition.parameters.as_ref()).is_some_and(|list| list.contains('*'));
        takes_any && !new.definition.is_stub && !new.definition.block(new.file.text()).creates_plainly()
    };
    body.named("__new__").iter().any(picks)
}

/// Whether a metaclass is the standard one, or is declared beside `class` without a `__call__`.
fn leaves_calls_alone(class: Symbol<'_>, metaclass: &str, depth: usize) -> bool {
    let is_plain = |meta: Symbol<'_>| {
        meta.definition.kind == Kind::Class
            && meta.children_named("__call__").is_empty()
            && meta.heritage().all(|base| depth > 0 && leaves_calls_alone(meta, base, depth - 1))
    };
    matches!(last_name(metaclass), "type" | "ABCMeta")
        || matches!(Symbol::all_named(class.file, "", metaclass)[..], [meta] if is_plain(meta))
}

fn arguments_of(class: Symbol<'_>) -> Reason {
    Reason::Arguments(class.name().to_owned())
}

fn names_a_parameter(callable: &Callable<'_>) -> bool {
    callable.signature.parameters.iter().any(|parameter| parameter.role == Role::Plain)
}

fn declared<'t>(model: &'t Model<'t>, body: &Body<'t>, name: &str) -> Vec<Callable<'t>> {
    // `__new__` is given the class even where it is marked static.
    model.signatures(&model.follow(body.named(name).iter().copied())).into_iter().map(Callable::bound).collect()
}

/// Whether the metaclass may have a `__call__` that stands before the constructor.
fn metaclass_intercepts<'t>(model: &'t Model<'t>, class: Symbol<'t>) -> bool {
    let Some(metaclass) = metaclass(model, class) else { return false };
    let is_plain = |ancestor: &Ancestor<'t>| match ancestor {
        Ancestor::Declared(body) => body.named("__call__").is_empty(),
        Ancestor::Unknown(Reason::Base(name)) => matches!(name.rsplit('.').next(), Some("type" | "ABCMeta")),
        Ancestor::Known(..) | Ancestor::Unknown(_) => false,
    };
    !metaclass.is_found()
        || !metaclass
            .values()
            .iter()
            .all(|value| value.class().is_some_and(|meta| model.shape(meta).lineage.iter().all(is_plain)))
}

/// The first `__init__` of the lineage, written or generated; none if there is only `object`'s.
fn initialisers<'t>(model: &'t Model<'t>, shape: &Shape<'t>) -> Result<Vec<Callable<'t>>, Reason> {
    for ancestor in &shape.lineage {
        let body = match ancestor {
            Ancestor::Declared(body) => body,
            Ancestor::Known(name, _) if name == "Protocol" => continue,
            // These take the fields of the class that is called, unless one before them has its own `__init__`.
            Ancestor::Known(name, _) if name == "BaseModel" => {
                return Ok(vec![generated(model, shape, Generator::Pydantic)?]);
            }
            Ancestor::Known(name, _) if name == "TypedDict" => {
                return Ok(vec![generated(model, shape, Generator::TypedDict)?]);
            }
            Ancestor::Known(name, _) => return Err(Reason::Base(name.clone())),
            Ancestor::Unknown(reason) => return Err(reason.clone()),
        };
        if !body.named("__init__").is_empty() {
            let found = declared(model, body, "__init__");
            return if found.is_empty() { Err(Reason::Value("__init__".into())) } else { Ok(found) };
        }
        let own = model.shape(body.class);
        match recipe(model, &own) {
            Some(Recipe { generator: Generator::Pydantic | Generator::TypedDict, .. }) => {}
            Some(recipe) if recipe.makes_init() => {
                let mut found = vec![generated(model, &own, recipe.generator)?];
                // `dataclass_transform` speaks to type checkers. What runs may be an `__init__` that takes more.
                if recipe.is_inherited {
                    let written = own.bodies().flat_map(|body| declared(model, body, "__init__"));
                    found.extend(written.filter(names_a_parameter));
                }
                return Ok(found);
            }
            Some(_) => {}
            // Any other decorator may generate one.
            None => {
                if let Some(decorator) =
                    Decorator::all(model, body.class).find(|decorator| !decorator.keeps_constructor(model))
                {
                    return Err(decorator.reason());
                }
            }
        }
    }
    Ok(Vec::new())
}

/// How the class's annotations become parameters, if they do.
fn recipe<'t>(model: &'t Model<'t>, shape: &Shape<'t>) -> Option<Recipe<'t>> {
    let by_decorator = Decorator::all(model, shape.class).find_map(|decorator| {
        let (generator, defaults) = decorator.generator(model)?;
        Some(Recipe { generator, options: vec![decorator.text], defaults, is_inherited: false })
    });
    let inherited = |generator, defaults| Recipe {
        generator,
        options: shape.class.heritage().collect(),
        defaults,
        is_inherited: true,
    };
    let by_ancestor = |(depth, ancestor): (usize, &Ancestor<'t>)| match ancestor {
        Ancestor::Declared(body) => {
            let as_base = transform_mark(model, body.class).filter(|_| depth > 0);
            Some(inherited(Generator::Transform, as_base.or_else(|| metaclass_mark(model, body.class))?))
        }
        Ancestor::Known(name, _) => match name.as_str() {
            "BaseModel" => Some(inherited(Generator::Pydantic, "")),
            "TypedDict" => Some(inherited(Generator::TypedDict, "")),
            "NamedTuple" if depth == 1 => Some(inherited(Generator::NamedTuple, "")),
            _ => None,
        },
        Ancestor::Unknown(_) => None,
    };
    by_decorator.or_else(|| shape.lineage.iter().enumerate().find_map(by_ancestor))
}

fn metaclass_mark<'t>(model: &'t Model<'t>, class: Symbol<'t>) -> Option<&'t str> {
    let mark = |meta| model.shape(meta).bodies().find_map(|body| transform_mark(model, body.class));
    metaclass(model, class)?.values().iter().find_map(|value| mark(value.class()?))
}

/// Whether a model takes some of its `model_config` from elsewhere.
fn hides_its_config(body: &Body<'_>) -> bool {
    let is_literal =
        |value: &str| regex!(r"^(\{|dict\(|[A-Za-z_.]*ConfigDict\()").is_match(value) && !value.contains("**");
    body.named("model_config").iter().filter_map(Symbol::value).any(|value| !is_literal(value))
}

/// The constructor that takes the fields of a class, those of its bases first.
fn generated<'t>(model: &'t Model<'t>, shape: &Shape<'t>, generator: Generator) -> Result<Callable<'t>, Reason> {
    if let Some(gap) = shape.gap() {
        return Err(gap.clone());
    }
    let (mut fields, mut is_sure) = (fields::Fields::default(), true);
    for body in shape.bodies().rev() {
        let mixin = || {
            (generator == Generator::Pydantic).then(|| Recipe {
                generator,
                options: Vec::new(),
                defaults: "",
                is_inherited: true,
            })
        };
        match recipe(model, &model.shape(body.class)).or_else(mixin) {
            Some(recipe) => fields.add(model, body, &recipe),
            None => {
                fields.inherit_defaults(body);
                // The older decorator of attrs makes fields without annotations.
                is_sure &= !Decorator::all(model, body.class).any(|decorator| decorator.is_attrs());
            }
        }
    }
    let (mut parameters, has_own_names) = fields.finish();
    is_sure &= has_own_names;
    if matches!(generator, Generator::Pydantic | Generator::Transform | Generator::Dataclass) {
        // A validator that runs first, an alias or settings from elsewhere let a model take other keywords.
        let reshapes = regex!(
            r#"alias_generator|(model|root)_validator\([^)]*(before|wrap|pre *= *True)|class Config\(|class Config:(?s:.*)\sfields *="#
        );
        is_sure &= !shape.bodies().any(|body| reshapes.is_match(body.class.code()) || hides_its_config(body));
        if shape.bodies().any(|body| allows_extra(body.class)) {
            parameters.push(Parameter {
                text: "**extra",
                role: Role::RestKeywords,
                name: Some("extra"),
                ..Parameter::default()
            });
        }
    }
    let callable = Callable::new(shape.class, Signature { parameters, ..Signature::default() });
    Ok(Callable { doubt: (!is_sure).then(|| arguments_of(shape.class)), ..callable })
}
