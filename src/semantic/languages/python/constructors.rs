//! What a call of a Python class takes: the `__init__` or `__new__` that comes first, or else its fields.

use super::blocks::{body_of, parameter_name};
use super::decorators::{Decorator, Generator, transform_mark};
use super::fields;
use super::fields::Recipe;
use super::openness::{Decorating, allows_extra};
use super::resolution::{head_arguments, metaclass};
use crate::semantic::callable::{Callable, WrappedResult};
use crate::semantic::class::{Ancestor, ClassBody, Mro};
use crate::semantic::model::{Model, Solver};
use crate::semantic::reason::Reason;
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::{ClassType, Type, TypeKind};
use crate::semantic::types::flow::{Bound, Flow};
use crate::syntax::ast::{self, Call, Expr, ExprKind, ParameterKind, keyword_among};
use crate::syntax::signature::{Parameter, Signature};

pub(super) fn constructor<'t>(model: &'t Model<'t>, mro: &Mro<'t>) -> Result<Vec<Callable<'t>>, Reason> {
    // A call of an enum looks a variant up, whatever makes the variants.
    if mro.is_enum() {
        return Err(arguments_of(mro.class));
    }
    let creators = mro.bodies().map(|body| declared(model, body, "__new__")).find(|found| !found.is_empty());
    let mut creators = creators.unwrap_or_default();
    let mut overloads = match initialisers(model, mro) {
        Ok(found) if found.is_empty() && creators.is_empty() => {
            return Ok(vec![model.solver(mro.class.language()).implicit_constructor(mro.class)]);
        }
        Ok(found) => found,
        // Whatever `__init__` takes, a call must also fit `__new__`.
        Err(_) if mro.gap().is_none() && creators.iter().any(names_a_parameter) => Vec::new(),
        Err(reason) => return Err(reason),
    };
    creators.retain(|creator| overloads.is_empty() || names_a_parameter(creator));
    overloads.extend(creators);
    let may_be_passed_by = |body: &ClassBody<'t>| metaclass_intercepts(model, body.class) || picks_another_class(body);
    let doubt = mro.bodies().any(may_be_passed_by).then(|| arguments_of(mro.class));
    let finish = |overload: Callable<'t>| Callable { doubt: overload.doubt.clone().or(doubt.clone()), ..overload };
    Ok(overloads.into_iter().map(finish).collect())
}

/// What a call of a class gives, where a decorator, its metaclass or its `__new__` may pick something else.
pub(super) fn made_by<'t>(solver: &Solver<'t>, class: &ClassType<'t>, instance: Type<'t>) -> Type<'t> {
    let (model, mro) = (solver.model, solver.model.mro(class.class));
    let may_replace = |decorator: Decorator<'t>| {
        decorator.wrapper(model).is_some_and(|it| it.result != WrappedResult::Kept)
            && Decorating::of(&decorator).is_none()
    };
    if !model.wrappers_of(class.class).is_empty() && Decorator::all(model, class.class).any(may_replace)
        || mro.bodies().any(|body| metaclass_intercepts(model, body.class))
    {
        return solver.or_unknown(instance, Reason::Result(class.class.name().to_owned()));
    } else if mro.is_enum() || mro.bodies().all(|body| body.named("__new__").is_empty()) {
        return instance;
    }
    let others =
        created(solver, class).into_iter().filter(|one| one.class_type().is_none_or(|own| own.class != class.class));
    // It is declared to give its own class even where it picks a subclass.
    let picks = mro.bodies().flat_map(|body| body.named("__new__")).any(may_pick);
    solver.union([if picks { solver.loosened(instance) } else { instance }].into_iter().chain(others))
}

/// What `__new__` may return.
fn created<'t>(solver: &Solver<'t>, class: &ClassType<'t>) -> Vec<Type<'t>> {
    let creator = solver.attribute(solver.intern(TypeKind::Class(class.clone())), "__new__").ty;
    solver.present_alternatives(solver.deeper_type(|| solver.any_result(creator)))
}

/// Whether its `__new__` takes any arguments and may give an instance of another class, whose `__init__` then gets them.
fn picks_another_class(body: &ClassBody<'_>) -> bool {
    let is_rest = |own: &ast::Parameter| matches!(own.kind, ParameterKind::Variadic | ParameterKind::KeywordVariadic);
    let takes_any = |new: &Symbol<'_>| new.function().is_none_or(|function| function.parameters.iter().any(is_rest));
    body.named("__new__").iter().any(|new| takes_any(new) && may_pick(new))
}

/// Whether a `__new__` may return anything but a new instance of the class that it is given.
fn may_pick(new: &Symbol<'_>) -> bool {
    let Some(function) = new.function() else { return true };
    let (flow, class) = (Flow::of(body_of(function), &()), parameter_name(function, 0));
    let creates = |value: &Expr| {
        let is_own = |call: &Call| call.positional().next().is_some_and(|it| it.name() == class);
        value.call().is_some_and(|call| call.callee.last_name() == Some("__new__") && is_own(call))
    };
    let is_plain = |value: &Expr| match value.name() {
        Some(name) => flow.bindings(name).iter().all(|it| matches!(it, Bound::Value(own) if creates(own))),
        None => creates(value),
    };
    let is_rebound = !flow.bindings(class.unwrap_or_default()).is_empty();
    !new.definition.is_stub && (is_rebound || !flow.returns().flatten().all(is_plain))
}

fn arguments_of(class: Symbol<'_>) -> Reason {
    Reason::Arguments(class.name().to_owned())
}

fn names_a_parameter(callable: &Callable<'_>) -> bool {
    callable.signature.parameters.iter().any(|parameter| parameter.is_single())
}

fn declared<'t>(model: &'t Model<'t>, body: &ClassBody<'t>, name: &str) -> Vec<Callable<'t>> {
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
            .all(|value| value.class().is_some_and(|meta| model.mro(meta).ancestors.iter().all(is_plain)))
}

/// The first `__init__` of the lineage, written or generated; none if there is only `object`'s.
fn initialisers<'t>(model: &'t Model<'t>, mro: &Mro<'t>) -> Result<Vec<Callable<'t>>, Reason> {
    for ancestor in &mro.ancestors {
        let body = match ancestor {
            Ancestor::Declared(body) => body,
            Ancestor::Known(name, _) if name == "Protocol" => continue,
            // These take the fields of the class that is called, unless one before them has its own `__init__`.
            Ancestor::Known(name, _) if name == "BaseModel" => {
                return Ok(vec![generated(model, mro, Generator::Pydantic)?]);
            }
            Ancestor::Known(name, _) if name == "TypedDict" => {
                return Ok(vec![generated(model, mro, Generator::TypedDict)?]);
            }
            Ancestor::Known(name, _) => return Err(Reason::Base(name.clone())),
            Ancestor::Unknown(reason) => return Err(reason.clone()),
        };
        if !body.named("__init__").is_empty() {
            let found = declared(model, body, "__init__");
            return if found.is_empty() { Err(Reason::Value("__init__".into())) } else { Ok(found) };
        }
        let own = model.mro(body.class);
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
fn recipe<'t>(model: &'t Model<'t>, mro: &Mro<'t>) -> Option<Recipe<'t>> {
    let by_decorator = Decorator::all(model, mro.class).find_map(|decorator| {
        let (generator, defaults) = decorator.generator(model)?;
        Some(Recipe { generator, options: decorator.arguments, defaults, is_inherited: false })
    });
    let inherited =
        |generator, defaults| Recipe { generator, options: head_arguments(mro.class), defaults, is_inherited: true };
    let by_ancestor = |(depth, ancestor): (usize, &Ancestor<'t>)| match ancestor {
        Ancestor::Declared(body) => {
            let as_base = transform_mark(model, body.class).filter(|_| depth > 0);
            Some(inherited(Generator::Transform, as_base.or_else(|| metaclass_mark(model, body.class))?))
        }
        Ancestor::Known(name, _) => match name.as_str() {
            "BaseModel" => Some(inherited(Generator::Pydantic, &[])),
            "TypedDict" => Some(inherited(Generator::TypedDict, &[])),
            "NamedTuple" if depth == 1 => Some(inherited(Generator::NamedTuple, &[])),
            _ => None,
        },
        Ancestor::Unknown(_) => None,
    };
    by_decorator.or_else(|| mro.ancestors.iter().enumerate().find_map(by_ancestor))
}

fn metaclass_mark<'t>(model: &'t Model<'t>, class: Symbol<'t>) -> Option<&'t [ast::Argument]> {
    let mark = |meta| model.mro(meta).bodies().find_map(|body| transform_mark(model, body.class));
    metaclass(model, class)?.values().iter().find_map(|value| mark(value.class()?))
}

/// A validator that runs first, an alias, or settings from elsewhere let a model take other keywords.
fn reshapes_input(body: &ClassBody<'_>) -> bool {
    let runs_first = |decorator: &Expr| {
        decorator.call().is_some_and(|call| {
            matches!(call.callee.last_name(), Some("model_validator" | "root_validator"))
                && (call.keyword("mode").is_some_and(|mode| mode.text() != Some("after"))
                    || call.keyword("pre").is_some())
        })
    };
    let hides_aliases = |config: &Expr| match &config.kind {
        ExprKind::Object(entries) => {
            entries.iter().any(|entry| entry.name().is_none_or(|key| key == "alias_generator"))
        }
        ExprKind::Call(call)
            if call.callee.last_name().is_some_and(|name| name == "dict" || name.ends_with("ConfigDict")) =>
        {
            call.arguments.iter().any(|it| it.keyword().is_none_or(|key| key.text == "alias_generator"))
        }
        _ => true,
    };
    let is_old_style = |config: &Symbol<'_>| {
        config.bases().next().is_some() || config.children().any(|it| matches!(it.name(), "fields" | "alias_generator"))
    };
    body.members.iter().flat_map(|member| member.decorator_trees()).any(runs_first)
        || keyword_among(head_arguments(body.class), "alias_generator").is_some()
        || body.named("model_config").iter().filter_map(Symbol::initialiser).any(hides_aliases)
        || body.named("Config").iter().any(is_old_style)
}

/// The constructor that takes the fields of a class, those of its bases first.
fn generated<'t>(model: &'t Model<'t>, mro: &Mro<'t>, generator: Generator) -> Result<Callable<'t>, Reason> {
    if let Some(gap) = mro.gap() {
        return Err(gap.clone());
    }
    let (mut fields, mut is_sure) = (fields::Fields::default(), true);
    for body in mro.bodies().rev() {
        let mixin = Recipe { generator, options: &[], defaults: &[], is_inherited: true };
        match recipe(model, &model.mro(body.class)).or((generator == Generator::Pydantic).then_some(mixin)) {
            Some(recipe) => fields.add(model, body, &recipe),
            None => {
                fields.inherit_defaults(body);
                // The older decorator of attrs makes fields without annotations.
                is_sure &= !Decorator::all(model, body.class).any(|decorator| decorator.is_attrs());
            }
        }
    }
    let symbols = std::mem::take(&mut fields.symbols);
    let (mut parameters, has_own_names) = fields.finish();
    is_sure &= has_own_names;
    if matches!(generator, Generator::Pydantic | Generator::Transform | Generator::Dataclass) {
        is_sure &= !mro.bodies().any(reshapes_input);
        if mro.bodies().any(|body| allows_extra(body.class)) {
            parameters.push(Parameter {
                text: "**extra",
                kind: ParameterKind::KeywordVariadic,
                name: Some("extra"),
                ..Parameter::default()
            });
        }
    }
    let callable = Callable::new(
        model.solver(mro.class.language()).scope_of(mro.class),
        Signature { parameters, ..Signature::default() },
    );
    Ok(Callable { doubt: (!is_sure).then(|| arguments_of(mro.class)), fields: symbols, ..callable })
}
