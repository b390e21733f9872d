//! What a decorator does to the function or class below it.

use super::forwarding::Treatment;
use super::resolution::{outside, readable, resolve};
use super::{forwarding, modules};
use crate::base::regex;
use crate::base::text::is_among;
use crate::semantic::answer::Answer;
use crate::semantic::callable::{Keywords, WrappedResult, Wrapper};
use crate::semantic::model::Model;
use crate::semantic::reason::Reason;
use crate::semantic::symbol::Symbol;
use crate::syntax::Kind;
use crate::syntax::ast::{self, Expr, Node, keyword_among};

/// The helpers of a decorator that are read for the keywords that it may take.
const HELPERS: usize = 16;

pub(super) struct Decorator<'t> {
    whole: &'t Expr,
    path: &'t Expr,
    /// Those that it is applied with.
    pub(super) arguments: &'t [ast::Argument],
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
        symbol.decorator_trees().iter().map(move |whole| {
            let (path, arguments) = whole.call().map_or((whole, &[][..]), |call| (&call.callee, &call.arguments));
            Self { whole, path, arguments, answer: resolve(model, symbol, path) }
        })
    }

    pub(super) fn reason(&self) -> Reason {
        Reason::Decorator(format!("@{}", self.path.path().unwrap_or_default().join(".")))
    }

    /// Its package and its own name, if it is not in the source.
    fn outside(&self) -> Option<(&str, &str)> {
        outside(&self.answer, self.path)
            .or_else(|| (!self.answer.is_found()).then(|| ("", self.path.last_name().unwrap_or_default())))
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
        self.outside()
            .map(|(_, name)| name)
            .or(self.path.last_name())
            .is_some_and(|name| name.contains("dataclass_transform"))
    }

    /// The library that makes the class's constructor, and the `dataclass_transform(…)` that says so.
    pub(super) fn generator(&self, model: &'t Model<'t>) -> Option<(Generator, &'t [ast::Argument])> {
        match self.outside() {
            Some(("attr" | "attrs", "dataclass" | "define" | "frozen" | "mutable")) => Some((Generator::Attrs, &[])),
            Some((_, "dataclass")) => Some((Generator::Dataclass, &[])),
            Some(("attr", "s" | "attrs"))
                if keyword_among(self.arguments, "auto_attribs").and_then(Expr::boolean) == Some(true) =>
            {
                Some((Generator::Attrs, &[]))
            }
            Some(_) => None,
            None => Some((
                Generator::Transform,
                self.answer.declarations().find_map(|function| transform_mark(model, function))?,
            )),
        }
    }

    /// Whether it is known to give a class no members but those of the language.
    pub(super) fn adds_no_members(&self) -> bool {
        let plain = regex!(
            "^(dataclass|deprecated|final|global_enum|runtime_checkable|total_ordering|unique|type_check_only)$"
        );
        self.is_transform_mark()
            || self.is_attrs()
            || self.standard().is_some_and(|name| plain.is_match(name))
            || self.outside().is_some_and(|(_, name)| name == "dataclass")
    }

    /// Whether it leaves a class the constructor that it inherits.
    pub(super) fn keeps_constructor(&self, model: &'t Model<'t>) -> bool {
        let may_set_init =
            |symbol: Symbol<'_>| symbol.code().contains("dataclass") || symbol.code().contains("setattr");
        let is_plain =
            self.wrapper(model).is_none_or(|it| !it.changes_count && matches!(it.keywords, Keywords::Spelled(_)));
        !self.is_attrs() && is_plain && !self.answer.declarations().any(may_set_init)
    }

    /// `None` if callers pass what the function below it declares, and get what it returns.
    pub(super) fn wrapper(&self, model: &'t Model<'t>) -> Option<Wrapper<'t>> {
        let transparent = "abstractmethod abstractproperty abstractclassmethod abstractstaticmethod cache cached_property classmethod \
                           deleter getter lru_cache no_type_check overload override property setter staticmethod wraps";
        let any =
            |keywords| Wrapper { reason: self.reason(), keywords, changes_count: true, result: WrappedResult::Unknown };
        match (self.outside(), self.standard()) {
            _ if self.adds_no_members() || self.generator(model).is_some() || self.is_backported_deprecation() => None,
            (_, Some(name)) if is_among(transparent, name) => None,
            // `@heat.setter`, where `heat` is a property.
            _ if matches!(self.path.attribute(), Some((_, "setter" | "deleter" | "getter"))) => None,
            (_, Some("contextmanager" | "asynccontextmanager")) => Some(Wrapper {
                changes_count: false,
                result: WrappedResult::Manager,
                ..any(Keywords::Spelled(Vec::new()))
            }),
            (Some((_, "singledispatch" | "singledispatchmethod")), _) => Some(any(Keywords::Dispatched)),
            (Some(_), _) => Some(any(Keywords::Any(self.own_words()))),
            (None, _) => self.defined_wrapper(model).unwrap_or_else(|| Some(any(Keywords::Any(self.own_words())))),
        }
    }

    /// Whether it is the standard `deprecated`, with a stand-in for older versions of Python.
    fn is_backported_deprecation(&self) -> bool {
        self.answer.origin().is_some_and(|origin| {
            matches!((origin.package(), origin.name.as_deref()), ("warnings" | "typing_extensions", Some("deprecated")))
        })
    }

    fn own_words(&self) -> Vec<&'t str> {
        let mut words = Vec::new();
        forwarding::words_in(Node::Expr(self.whole), &mut words);
        words
    }

    /// The same for one in the source; `None` if its code does not tell.
    fn defined_wrapper(&self, model: &'t Model<'t>) -> Option<Option<Wrapper<'t>>> {
        let code_of = |answer: &Answer<'t>| readable(answer, &[Kind::Function, Kind::Class]);
        let is_typed_to_keep = self.answer.doubt().is_none()
            && self.answer.declarations().any(|it| forwarding::is_typed_to_keep_signature(model, it));
        let (mut pending, mut seen) = (code_of(&self.answer).unwrap_or_default(), Vec::new());
        let (mut all, mut is_unseen) =
            (Treatment { words: self.own_words(), ..Treatment::default() }, pending.is_empty());
        while let Some(definition) = pending.pop() {
            let own = forwarding::treatment(definition)?;
            seen.push(definition);
            for helper in &own.helpers {
                match code_of(&resolve(model, definition, helper)).filter(|_| seen.len() + pending.len() <= HELPERS) {
                    Some(helpers) => pending.extend(helpers.into_iter().filter(|helper| !seen.contains(helper))),
                    None => is_unseen = true,
                }
            }
            all.changes_count |= own.changes_count;
            all.changes_result |= own.changes_result;
            all.reads_keywords |= own.reads_keywords;
            all.words.extend(own.words);
        }
        let result = if all.changes_result && !is_typed_to_keep { WrappedResult::Unknown } else { WrappedResult::Kept };
        let keywords = Keywords::Spelled(if all.reads_keywords || is_unseen { all.words } else { Vec::new() });
        let wrapper =
            Wrapper { reason: self.reason(), keywords, changes_count: all.changes_count && !is_typed_to_keep, result };
        (!is_unseen || is_typed_to_keep)
            .then(|| (is_unseen || all.reads_keywords || all.changes_result).then_some(wrapper))
    }
}

/// The arguments of the `dataclass_transform(…)` on a function or class.
pub(super) fn transform_mark<'t>(model: &'t Model<'t>, symbol: Symbol<'t>) -> Option<&'t [ast::Argument]> {
    Decorator::all(model, symbol).find(Decorator::is_transform_mark).map(|mark| mark.arguments)
}

pub(super) fn wrappers<'t>(model: &'t Model<'t>, symbol: Symbol<'t>) -> Vec<Wrapper<'t>> {
    if symbol.decorator_trees().is_empty() {
        let reason = Reason::Unreadable(symbol.file.path.clone());
        return vec![Wrapper {
            reason,
            keywords: Keywords::Any(Vec::new()),
            changes_count: true,
            result: WrappedResult::Unknown,
        }];
    }
    // A stub says what callers see after the decorators, though it may leave out an old keyword that one still takes.
    let is_stubbed = !modules::is_stub(symbol.file) && !modules::twins_of(model, symbol).is_empty();
    let wrapper = |decorator: Decorator<'t>| match decorator.wrapper(model)? {
        Wrapper { keywords: Keywords::Any(words), reason, result, .. } if is_stubbed => {
            Some(Wrapper { keywords: Keywords::Spelled(words), changes_count: false, reason, result })
        }
        own => Some(own),
    };
    Decorator::all(model, symbol).filter_map(wrapper).collect()
}
