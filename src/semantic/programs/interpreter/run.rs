//! The state of one reading of a program.

use elsa::FrozenVec;
use rustc_hash::{FxHashMap, FxHashSet};

use super::value::{Given, Value};
use crate::base::limits;
use crate::base::text::folded;
use crate::semantic::model::Model;
use crate::semantic::programs::parser::{Command, CommandId, HANDED_ON, Parser};
use crate::source::{Contents, SourceFile};
use crate::syntax::ast::{Ast, Function};

pub(in crate::semantic) const REWRITTEN: &str = "it changes its command line before it parses it";
/// The variable of a module that stands for all it gives to `require`.
pub(super) const EXPORTS: &str = "module.exports";

/// The libraries for parsers that one language has.
pub(in crate::semantic) trait Frameworks {
    /// What a call gives, if it is one of theirs or of the language's own.
    fn call<'r>(&self, run: &mut Run<'r, '_>, callee: &Value<'r>, given: &Given<'r>) -> Option<Value<'r>>;

    /// Matches the name of each method or function that declares a command or a flag, and the bracket behind it.
    fn declarations(&self) -> &'static regex::Regex;

    /// Whether `value` is, or holds, a parser that the library itself keeps.
    fn is_ready_made(&self, _value: &Value<'_>) -> bool {
        false
    }

    /// Whether code of this text may add to a parser when it is imported.
    fn may_register(&self, code: &str) -> bool;
}

pub(in crate::semantic) struct Run<'r, 't> {
    pub(in crate::semantic) parser: Parser,
    pub(in crate::semantic) functions: Vec<Closure<'r>>,
    pub(super) model: &'t Model<'t>,
    pub(super) frameworks: &'r dyn Frameworks,
    /// `None` for a script that stands alone.
    pub(super) package: Option<&'r Contents<'t>>,
    pub(super) trees: &'r FrozenVec<Box<Ast>>,
    /// Each with its scope, once it has started to run.
    pub(super) modules: Vec<(&'t SourceFile, Option<usize>)>,
    pub(super) scopes: Vec<Scope<'r>>,
    /// The commands that the command line is handed to.
    pub(super) roots: Vec<CommandId>,
    /// The declarations that were followed, by their modules and the ends of their names.
    pub(super) followed: FxHashSet<(usize, usize)>,
    /// How many branches that need not run stand around the present statement.
    pub(super) branches: usize,
    pub(super) depth: usize,
    pub(super) steps: usize,
    pub(super) is_done: bool,
}

pub(super) struct Scope<'r> {
    pub(super) module: usize,
    pub(super) outer: Option<usize>,
    pub(super) variables: FxHashMap<&'r str, Value<'r>>,
    /// The modules whose every name it imports.
    pub(super) stars: Vec<usize>,
    /// What its function has returned so far.
    pub(super) result: Option<Value<'r>>,
}

#[derive(Clone)]
pub(in crate::semantic) struct Closure<'r> {
    pub(in crate::semantic) tree: &'r Function,
    /// The scope that it was defined in.
    pub(in crate::semantic) scope: usize,
    /// What decorators have attached to it, for the command that it may become.
    pub(in crate::semantic) attached: Command,
}

impl<'r, 't> Run<'r, 't> {
    pub(in crate::semantic) fn new(
        model: &'t Model<'t>,
        frameworks: &'r dyn Frameworks,
        package: Option<&'r Contents<'t>>,
        trees: &'r FrozenVec<Box<Ast>>,
    ) -> Self {
        let (parser, functions, modules, scopes, roots, followed, branches, depth, steps, is_done) = Default::default();
        Self {
            parser,
            functions,
            model,
            frameworks,
            package,
            trees,
            modules,
            scopes,
            roots,
            followed,
            branches,
            depth,
            steps,
            is_done,
        }
    }

    pub(super) fn new_scope(&mut self, module: usize, outer: Option<usize>) -> usize {
        self.scopes.push(Scope { module, outer, variables: FxHashMap::default(), stars: Vec::new(), result: None });
        self.scopes.len() - 1
    }

    /// Past a limit, nothing more is followed and no parser is known.
    pub(super) fn deeper(&mut self, work: impl FnOnce(&mut Self) -> Value<'r>) -> Value<'r> {
        self.steps += if self.depth > 4 * limits::NESTING { limits::PROGRAM_STEPS } else { 1 };
        self.is_done |= self.steps > limits::PROGRAM_STEPS;
        if self.is_done {
            return Value::Unknown;
        }
        self.depth += 1;
        let value = stacker::maybe_grow(256 << 10, 4 << 20, || work(self));
        self.depth -= 1;
        value
    }

    /// `command` is given `arguments` to parse, or else the command line.
    pub(in crate::semantic) fn parse(&mut self, command: CommandId, arguments: Option<&Value<'r>>) {
        match arguments {
            None | Some(Value::Arguments) => {}
            // It parses some words of the program's own.
            Some(Value::List(_)) => return,
            Some(_) => self.parser.opening = Some(REWRITTEN),
        }
        self.roots.extend((!self.roots.contains(&command)).then_some(command));
        self.is_done |= self.branches == 0;
    }

    /// Notes that code which is not followed gets hold of `value`.
    pub(in crate::semantic) fn hand_on(&mut self, value: &Value<'r>) {
        self.parser.opening = self.parser.opening.or(self.frameworks.is_ready_made(value).then_some(HANDED_ON));
        value.commands().into_iter().for_each(|command| self.parser[command].open(HANDED_ON));
    }

    /// Notes the strings that the program looks for in its command line by itself.
    pub(super) fn look_for(&mut self, value: &Value<'r>) {
        match value.text().map(|text| vec![text.to_owned()]).or_else(|| value.texts()) {
            Some(words) => self.parser.unseen.extend(words.iter().map(|word| folded(word.trim_end_matches('=')))),
            None if matches!(value, Value::Literal(_) | Value::Arguments) => {}
            None => self.parser.opening = Some(REWRITTEN),
        }
    }
}
