//! What an expression in a program's own code stands for.

use std::rc::Rc;

use crate::semantic::programs::parser::{CommandId, Flag};
use crate::syntax::ast::{Class, Literal, StmtKind};

#[derive(Clone, Default)]
pub(in crate::semantic) enum Value<'r> {
    #[default]
    Unknown,
    Literal(Literal),
    List(Rc<[Self]>),
    Table(Rc<[(String, Self)]>),
    /// The program's command line, or some of it.
    Arguments,
    /// Something of another package, by its dotted name.
    External(Rc<str>),
    /// These three are indexes into the lists of the run.
    Module(usize),
    Function(usize),
    /// By the scope that holds its attributes.
    Object(usize),
    /// With the scope of its body, and its bases.
    Class(&'r Class, usize, Rc<[Self]>),
    /// A name of a module that has not been run yet.
    Imported(usize, &'r str),
    Method(Rc<Self>, &'r str),
    /// A call that takes effect when its result is used, as that of a decorator does.
    Deferred(Rc<(Self, Given<'r>)>),
    Command(CommandId),
    Flag(Rc<Flag>),
}

/// The arguments of a call.
#[derive(Clone, Default)]
pub(in crate::semantic) struct Given<'r> {
    pub(in crate::semantic) positional: Vec<Value<'r>>,
    pub(in crate::semantic) keywords: Vec<(String, Value<'r>)>,
    /// More are spread from something that is not known.
    pub(in crate::semantic) has_more: bool,
}

impl<'r> Value<'r> {
    pub(in crate::semantic) const NOTHING: Self = Self::Literal(Literal::Null);

    pub(in crate::semantic) fn of_text(text: &str) -> Self {
        Self::Literal(Literal::Text(text.into()))
    }

    pub(in crate::semantic) fn text(&self) -> Option<&str> {
        if let Self::Literal(Literal::Text(text)) = self { Some(text) } else { None }
    }

    pub(in crate::semantic) fn external(&self) -> Option<&str> {
        if let Self::External(name) = self { Some(name) } else { None }
    }

    pub(in crate::semantic) fn number(&self) -> Option<usize> {
        if let Self::Literal(Literal::Number(number)) = self { number.parse().ok() } else { None }
    }

    pub(in crate::semantic) fn is_nothing(&self) -> bool {
        matches!(self, Self::Literal(Literal::Null))
    }

    pub(in crate::semantic) fn truth(&self) -> Option<bool> {
        match self {
            Self::Literal(Literal::Boolean(holds)) => Some(*holds),
            Self::Literal(Literal::Null) => Some(false),
            Self::Literal(Literal::Text(text)) => Some(!text.is_empty()),
            _ => None,
        }
    }

    /// What a loop over it gives.
    pub(in crate::semantic) fn items(&self) -> Option<Vec<Self>> {
        match self {
            Self::List(items) => Some(items.to_vec()),
            Self::Table(entries) => Some(entries.iter().map(|(key, _)| Self::of_text(key)).collect()),
            // The member of an enum stands for its string.
            Self::Class(class, _, bases)
                if bases.iter().any(|base| base.external().is_some_and(|it| it.starts_with("enum."))) =>
            {
                let members = class
                    .body
                    .iter()
                    .filter_map(|it| if let StmtKind::Variable(own) = &it.kind { Some(own) } else { None });
                members.map(|member| Some(Self::of_text(member.value.as_ref()?.text()?))).collect()
            }
            _ => None,
        }
    }

    /// Its items, if they are all strings.
    pub(in crate::semantic) fn texts(&self) -> Option<Vec<String>> {
        self.items()?.iter().map(|item| item.text().map(str::to_owned)).collect()
    }

    pub(in crate::semantic) fn entry(&self, key: &str) -> Option<&Self> {
        let Self::Table(entries) = self else { return None };
        entries.iter().rev().find(|(own, _)| own == key).map(|(_, value)| value)
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Literal(a), Self::Literal(b)) => a == b,
            (Self::List(a), Self::List(b)) => Rc::ptr_eq(a, b),
            (Self::Table(a), Self::Table(b)) => Rc::ptr_eq(a, b),
            (Self::Deferred(a), Self::Deferred(b)) => Rc::ptr_eq(a, b),
            (Self::Flag(a), Self::Flag(b)) => Rc::ptr_eq(a, b),
            (Self::Method(a, _), Self::Method(b, _)) => Rc::ptr_eq(a, b),
            (Self::External(a), Self::External(b)) => a == b,
            (Self::Imported(a, own), Self::Imported(b, name)) => (a, own) == (b, name),
            (Self::Command(a), Self::Command(b)) => a == b,
            (Self::Module(a), Self::Module(b))
            | (Self::Function(a), Self::Function(b))
            | (Self::Object(a), Self::Object(b))
            | (Self::Class(_, a, _), Self::Class(_, b, _)) => a == b,
            _ => false,
        }
    }

    /// A value that may be either.
    pub(super) fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Arguments, Self::Unknown) | (Self::Unknown, Self::Arguments) => Self::Unknown,
            (Self::Arguments, _) | (_, Self::Arguments) => Self::Arguments,
            // `None` has no methods, so only the other alternative can build a parser.
            (own, other) | (other, own) if other.is_nothing() && !matches!(own, Self::Literal(_) | Self::List(_)) => {
                own
            }
            (own, other) => {
                if own.is_same(&other) {
                    own
                } else {
                    Self::Unknown
                }
            }
        }
    }

    /// The commands that it holds.
    pub(super) fn commands(&self) -> Vec<CommandId> {
        match self {
            Self::Command(id) => vec![*id],
            Self::List(items) => {
                items.iter().filter(|it| matches!(it, Self::Command(_))).flat_map(Self::commands).collect()
            }
            Self::Table(entries) => {
                entries.iter().filter(|it| matches!(it.1, Self::Command(_))).flat_map(|it| it.1.commands()).collect()
            }
            Self::Method(owner, _) => owner.commands(),
            Self::Deferred(call) => call.0.commands(),
            _ => Vec::new(),
        }
    }
}

impl<'r> Given<'r> {
    pub(in crate::semantic) fn one(value: Value<'r>) -> Self {
        Self { positional: vec![value], ..Self::default() }
    }

    /// `None` if it is left out, or is nothing.
    pub(in crate::semantic) fn keyword(&self, name: &str) -> Option<&Value<'r>> {
        let written = self.keywords.iter().rev().find(|(own, _)| own == name).map(|(_, value)| value);
        written.or(self.has_more.then_some(&Value::Unknown)).filter(|value| !value.is_nothing())
    }

    /// What stands at `place`, or else has the keyword `name`.
    pub(in crate::semantic) fn at(&self, place: usize, name: &str) -> Option<&Value<'r>> {
        self.positional.get(place).or_else(|| self.keyword(name)).filter(|value| !value.is_nothing())
    }

    /// Whether an option that is off by default may be on.
    pub(in crate::semantic) fn may_set(&self, name: &str) -> bool {
        self.keyword(name).is_some_and(|value| value.truth() != Some(false))
    }

    /// The positional arguments, if they are all strings.
    pub(in crate::semantic) fn texts(&self) -> Option<Vec<String>> {
        self.positional.iter().map(|value| value.text().map(str::to_owned)).collect()
    }

    pub(in crate::semantic) fn values(&self) -> impl Iterator<Item = &Value<'r>> {
        self.positional.iter().chain(self.keywords.iter().map(|(_, value)| value))
    }
}
