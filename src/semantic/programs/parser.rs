//! The commands and flags that a program's parser is declared with.

use rustc_hash::FxHashSet;

use crate::semantic::model::Model;
use crate::source::{Contents, SourceFile};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CommandId(usize);

#[derive(Default)]
pub(crate) struct Parser {
    commands: Vec<Command>,
    /// The words, each one folded, that code may take in some way that was not followed.
    pub(in crate::semantic) unseen: FxHashSet<String>,
    /// Why any command may take any word.
    pub(in crate::semantic) opening: Option<&'static str>,
}

#[derive(Clone, Default)]
pub(crate) struct Command {
    pub(in crate::semantic) library: Library,
    /// Its own first, and then its aliases.
    pub(in crate::semantic) names: Vec<String>,
    pub(in crate::semantic) flags: Vec<Flag>,
    pub(in crate::semantic) positionals: Vec<Takes>,
    pub(in crate::semantic) commands: Vec<CommandId>,
    /// It takes any start of a long flag for the whole.
    pub(in crate::semantic) takes_abbreviations: bool,
    /// Why it may take other flags.
    pub(in crate::semantic) other_flags: Option<&'static str>,
    /// Why it may have other commands.
    pub(in crate::semantic) other_commands: Option<&'static str>,
}

/// Whose methods the object of a command has, in code that is followed.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::semantic) enum Library {
    #[default]
    None,
    Argparse,
    Click,
    Typer,
    Commander,
}

#[derive(Clone, Default)]
pub(in crate::semantic) struct Flag {
    /// With their dashes.
    pub(in crate::semantic) names: Vec<String>,
    pub(in crate::semantic) takes: Takes,
    /// The commands below its own take it too.
    pub(in crate::semantic) is_inherited: bool,
}

#[derive(Clone, Default)]
pub(in crate::semantic) struct Takes {
    pub(in crate::semantic) arity: Arity,
    /// `None` for any value, and empty where they cannot be told.
    pub(in crate::semantic) choices: Option<Vec<String>>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::semantic) enum Arity {
    Exactly(usize),
    /// Some number that cannot be told.
    #[default]
    Any,
    /// All the words from here on, flags too.
    Rest,
}

pub(in crate::semantic) const PASSES_ON: &str = "it passes what it does not know on";
pub(in crate::semantic) const COMPUTED: &str = "some of its names are only known when it runs";
pub(in crate::semantic) const HANDED_ON: &str = "its parser is handed to other code, which may add to it";
pub(in crate::semantic) const CUSTOM: &str = "its parser has a class of its own";

impl Parser {
    pub(in crate::semantic) fn add(&mut self, command: Command) -> CommandId {
        self.commands.push(command);
        CommandId(self.commands.len() - 1)
    }

    /// `names` is `None` if they cannot be told.
    pub(in crate::semantic) fn attach(&mut self, parent: CommandId, child: CommandId, names: Option<Vec<String>>) {
        self[parent].commands.push(child);
        match names {
            Some(names) => self[child].names = names,
            None => self[parent].other_commands = Some(COMPUTED),
        }
    }

    /// `help`, with any words behind it.
    pub(in crate::semantic) fn add_help_command(&mut self, parent: CommandId) {
        let help =
            self.add(Command { positionals: vec![Takes { arity: Arity::Rest, choices: None }], ..Command::default() });
        self.attach(parent, help, Some(vec!["help".to_owned()]));
    }
}

impl std::ops::Index<CommandId> for Parser {
    type Output = Command;

    fn index(&self, id: CommandId) -> &Command {
        &self.commands[id.0]
    }
}

impl std::ops::IndexMut<CommandId> for Parser {
    fn index_mut(&mut self, id: CommandId) -> &mut Command {
        &mut self.commands[id.0]
    }
}

impl Command {
    pub(in crate::semantic) fn of(library: Library) -> Self {
        Self { library, ..Self::default() }
    }

    pub(in crate::semantic) fn open(&mut self, why: &'static str) {
        (self.other_flags, self.other_commands) = (Some(why), Some(why));
    }
}

impl Flag {
    /// One that takes no value.
    pub(in crate::semantic) fn switch(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { names: names.into_iter().map(Into::into).collect(), takes: Takes::exactly(0), is_inherited: false }
    }
}

impl Takes {
    pub(in crate::semantic) fn exactly(count: usize) -> Self {
        Self { arity: Arity::Exactly(count), choices: None }
    }
}

/// Where a program starts.
#[derive(Clone, Copy)]
pub(crate) enum Start<'a, 't> {
    /// A package declares it, with this entry.
    Entry(&'a Contents<'t>, &'a str),
    /// A module of a package is run as a script.
    Module(&'a Contents<'t>, &'t SourceFile),
    /// A script that stands alone.
    Script(&'t SourceFile),
}

/// What command lines ask of a language.
pub(crate) trait Programs {
    /// The parser with its top command, if the code declares one in a way that is known.
    fn parser<'t>(&self, _model: &'t Model<'t>, _start: Start<'_, 't>) -> Option<(Parser, CommandId)> {
        None
    }
}
