//! What a decorator does to the function or class below it.

use super::classes::{last_name, outside, resolve};
use super::forwarding::{self, Treatment};
use crate::base::regex;
use crate::semantic::model::{Answer, Model, Reason, Symbol};
use crate::semantic::signature::{Effect, Wrapper};
use crate::syntax::Kind;

/// The helpers of a decorator that are read for the keywords that it may take.
const HELPERS: usize = 16;

pub(super) struct Decorator<'t> {
    /// With its `@` and its arguments.
    pub(super) text: &'t str,
    path: &'t str,
    pub(super) answer: Answer<'t>,
}

/// A library that makes a constructor from annotations.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Generator {
    Dataclass,
    Attrs,
    /// Any other that says so with `dataclass_transform`.
    Transform,
    Pydantic,
    NamedTuple,
    TypedDict,
}

impl<'t> Decorator<'t> {
    pub(super) fn all(model: &'t Model<'t>, symbol: Symbol<'t>) -> impl Iterator<Item = Self> {
        symbol.decorators().map(move |text| {
            let path = text.trim_start_matches('@').split('(').next().unwrap_or_default().trim();
            Self { text, path, answer: resolve(model, symbol, path) }
        })
    }

    pub(super) fn reason(&self) -> Reason {
        Reason::Decorator(format!("@{}", self.path))
    }

    /// Its package and its own name, if it is not in the source.
    fn outside(&self) -> Option<(&str, &str)> {
        outside(&self.answer, self.path).or_else(|| (!self.answer.is_found()).then(|| ("", last_name(self.path))))
    }

    /// Its name, if it is the standard library's. Another package's `deprecated` or `cache` may do anything.
    fn standard(&self) -> Option<&str> {
        let standard =
            regex!("^(|abc|builtins|contextlib|dataclasses|enum|functools|typing|typing_extensions|warnings)$");
        self.outside().filter(|(package, _)| standard.is_match(package)).map(|(_, name)| name)
    }

    pub(super) fn is_attrs(&self) -> bool {
        self.outside().is_some_and(|(package, _)| matches!(package, "attr" | "attrs"))
    }

    /// Whether it is `dataclass_transform` itself, which libraries also define for older versions of Python.
    pub(super) fn is_transform_mark(&self) -> bool {
        self.outside().map_or(self.path, |(_, name)| name).contains("dataclass_transform")
    }

    /// The library that makes the class's constructor, and the `dataclass_transform(…)` that says so.
    pub(super) fn generator(&self, model: &'t Model<'t>) -> Option<(Generator, &'t str)> {
        match self.outside() {
            Some(("attr" | "attrs", "dataclass" | "define" | "frozen" | "mutable")) => Some((Generator::Attrs, "")),
            Some((_, "dataclass")) => Some((Generator::Dataclass, "")),
            Some(("attr", "s" | "attrs")) if self.text.contains("auto_attribs=True") => Some((Generator::Attrs, "")),
            Some(_) => None,
            None => Some((
                Generator::Transform,
                self.answer.declarations().find_map(|function| transform_mark(model, function))?,
            )),
        }
    }

    /// Whether it is known to give a class no members but those of the language.
    pub(super) fn adds_no_members(&self) -> bool {
        let plain = regex!("^(dataclass|deprecated|final|runtime_checkable|total_ordering|unique|type_check_only)$");
        self.is_transform_mark()
            || self.is_attrs()
            || self.standard().is_some_and(|name| plain.is_match(name))
            || self.outside().is_some_and(|(_, name)| name == "dataclass")
    }

    /// Whether it leaves a class the constructor that it inherits.
    pub(super) fn keeps_constructor(&self, model: &'t Model<'t>) -> bool {
        let may_set_init =
            |symbol: Symbol<'_>| symbol.code().contains("dataclass") || symbol.code().contains("setattr");
        !self.is_attrs() && self.effect(model).is_none() && !self.answer.declarations().any(may_set_init)
    }

    /// `None` if callers pass what the function below it declares.
    fn effect(&self, model: &'t Model<'t>) -> Option<Effect<'t>> {
        let transparent = regex!(
            "^(abstract[a-z]+|(async)?contextmanager|cache|cached_property|classmethod|deleter|getter|lru_cache\
             |no_type_check|overload|override|property|setter|staticmethod|wraps)$"
        );
        match self.outside() {
            _ if self.adds_no_members() || self.generator(model).is_some() => None,
            Some((_, "singledispatch" | "singledispatchmethod")) => Some(Effect::Dispatch),
            Some(_) if self.standard().is_some_and(|name| transparent.is_match(name)) => None,
            Some(_) => Some(Effect::Unseen),
            None if self.is_backported_deprecation() => None,
            None => self.effect_of_definition(model),
        }
    }

    /// Whether it is the standard `deprecated`, with a stand-in for older versions of Python.
    fn is_backported_deprecation(&self) -> bool {
        self.answer.origin().is_some_and(|origin| {
            matches!((origin.package(), origin.name.as_deref()), ("warnings" | "typing_extensions", Some("deprecated")))
        })
    }

    fn effect_of_definition(&self, model: &'t Model<'t>) -> Option<Effect<'t>> {
        let is_readable = |symbol: Symbol<'_>| matches!(symbol.definition.kind, Kind::Function | Kind::Class);
        if self.answer.doubt().is_some()
            || self.answer.declaration().is_none()
            || !self.answer.declarations().all(is_readable)
        {
            return Some(Effect::Unseen);
        }
        let mut pending: Vec<_> = self.answer.declarations().filter(|symbol| !symbol.definition.is_stub).collect();
        let is_typed_to_keep = self.answer.declarations().any(forwarding::is_typed_to_keep_signature);
        let (mut seen, mut is_transparent) = (Vec::<Symbol<'t>>::new(), !pending.is_empty());
        while let Some(definition) = pending.pop() {
            let treatment = forwarding::treatment(definition);
            is_transparent &= treatment == Treatment::Transparent;
            seen.push(definition);
            let Treatment::HandedTo(helpers) = treatment else { continue };
            for helper in helpers {
                let answer = resolve(model, definition, &helper);
                if !answer.is_found() || !answer.declarations().all(is_readable) || seen.len() + pending.len() > HELPERS
                {
                    return Some(if is_typed_to_keep {
                        Effect::Keywords(vec![definition.code()])
                    } else {
                        Effect::Unseen
                    });
                }
                pending.extend(answer.declarations().filter(|helper| !seen.iter().any(|known| known.is(helper))));
            }
        }
        let is_stub = seen.iter().all(|definition| super::modules::is_stub(definition.file));
        let code = seen.iter().map(Symbol::code).collect();
        match (is_stub, is_typed_to_keep) {
            (false, _) if is_transparent => None,
            (_, true) => Some(Effect::Keywords(code)),
            (false, false) => Some(Effect::Seen(code)),
            (true, false) => Some(Effect::Unseen),
        }
    }
}

/// The `dataclass_transform(…)` on a function or class.
pub(super) fn transform_mark<'t>(model: &'t Model<'t>, symbol: Symbol<'t>) -> Option<&'t str> {
    Decorator::all(model, symbol).find(Decorator::is_transform_mark).map(|mark| mark.text)
}

pub(super) fn wrappers<'t>(model: &'t Model<'t>, symbol: Symbol<'t>) -> Vec<Wrapper<'t>> {
    let wrapper = |decorator: Decorator<'t>| Some(Wrapper { text: decorator.text, effect: decorator.effect(model)? });
    Decorator::all(model, symbol).filter_map(wrapper).collect()
}
