//! Why a question has no sure answer.

use crate::source::Unread;

/// Why something cannot be told.
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub(crate) enum Reason {
    /// The name is bound, but to something that is not at hand.
    #[error("it comes from `{}`, {}", .0.module, .0.why_unseen())]
    Imported(Origin),
    #[error("it may come from `{0}`, whose names are all passed on and which is not in the source")]
    Star(String),
    #[error("it may be a module of `{0}` that is not in the source")]
    Submodule(String),
    #[error("no file of `{0}` has its name, but one may be made when it is published")]
    Unbuilt(String),
    #[error("it may come from the base `{0}`, which is not in the source")]
    Base(String),
    #[error("the trait `{0}` may provide it")]
    Trait(String),
    /// The same, but only for code that imports the trait.
    #[error("the trait `{0}` may provide it")]
    ImportedTrait(String),
    #[error("a trait that is in scope may provide it")]
    Extension,
    #[error("`{0}` can answer to names that it does not declare")]
    Open(String),
    /// A `__getattr__` gives the items of some data, such as the columns of a table.
    #[error("it may name an item of the `{0}`")]
    Item(String),
    #[error("what {0} exports cannot be listed without running it")]
    Computed(String),
    #[error("`{0}` may change what is declared")]
    Decorator(String),
    #[error("the language may give it without a declaration")]
    Implicit,
    #[error("{0} spells it, but not as a declaration")]
    Spelled(String),
    #[error("only the stub {0} declares it")]
    Stub(String),
    #[error("part of {0} cannot be read")]
    Unreadable(String),
    #[error("{0} cannot be read: {1}")]
    Unread(String, Unread),
    #[error("{0} is malformed; install the package again")]
    Malformed(String),
    #[error("the value of `{0}` is not known")]
    Value(String),
    #[error("the type of its owner cannot be followed to a declaration")]
    UnnamedType,
    #[error("what `{0}` returns is not declared, and cannot be inferred")]
    Result(String),
    #[error("its type rests on the type parameter `{0}`, which could not be solved")]
    TypeArgument(String),
    #[error("its owner is only known to be `{0}`")]
    Builtin(String),
    #[error("a type that it rests on cannot be solved")]
    Unsolved,
    #[error("it lacks `{0}`, which it may leave out on purpose")]
    Elided(String),
    #[error("it has no arguments, and may only show that there is such a function")]
    Listed,
    #[error("only an earlier example imports its name, which may also mean something else")]
    Namesake,
    #[error("it may be the reader's own")]
    Reader,
    #[error("a test, a branch or another scope may have changed its variable")]
    Changed,
    #[error("`{0}` takes any keyword, and its code does not show which ones it uses")]
    AnyKeyword(String),
    #[error("a subclass of `{0}` may stand in its place")]
    Subclass(String),
    #[error("`{0}` may take other arguments than it declares")]
    Arguments(String),
    #[error("the type of an object that it is given may have any keys")]
    Keys,
    #[error("`require` may give the default export in the place of the module")]
    DefaultExport,
    #[error("its module has no default export, and a loader may give the whole module in its place")]
    WholeModule,
    #[error("`{0}` may be a plugin that adds it")]
    Plugin(String),
    #[error("it declares no constructor")]
    NoConstructor,
    #[error("the bases of `{0}` form a circle, or have no order")]
    Hierarchy(String),
    #[error("{0}")]
    Undownloaded(String),
    #[error("its overloads, its types or its chain of definitions reach a limit")]
    Limit,
}

impl Reason {
    /// Whether other code, which is out of sight, may hand the name over whatever the code in sight spells.
    pub(crate) fn is_supplier(&self) -> bool {
        matches!(
            self,
            Self::Imported(_)
                | Self::Star(_)
                | Self::Unread(..)
                | Self::Submodule(_)
                | Self::Unbuilt(_)
                | Self::Base(_)
                | Self::Open(_)
                | Self::Hierarchy(_)
                | Self::Limit
        )
    }
}

/// Where a name is imported from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Origin {
    /// As the import spells it.
    pub(crate) module: String,
    /// The last name that was taken from there; `None` for the module itself.
    pub(crate) name: Option<String>,
    /// What keeps the module's file from being read, if it is there.
    pub(crate) obstacle: Option<Unread>,
}

impl Origin {
    fn why_unseen(&self) -> String {
        self.obstacle.map_or("which is not in the source".into(), |why| format!("which cannot be read: {why}"))
    }

    /// The first segment of its module.
    pub(crate) fn package(&self) -> &str {
        self.module.split(['.', ':']).next().unwrap_or_default()
    }
}
