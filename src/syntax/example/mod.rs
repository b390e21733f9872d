//! A code example as a small tree that fits every language: what it imports, binds, reads and calls.

mod framing;
mod go;
mod lowering;
mod python;
mod repair;
mod rust;
mod typescript;

use tree_sitter::Tree;

pub(crate) use self::framing::Framing;
use self::lowering::{Lowering, errors};
use super::{Language, reader};

/// Every text in it is borrowed from the example's code, and so knows its place.
#[derive(Debug)]
pub(crate) enum Node<'a> {
    Name(&'a str),
    Member(Box<Node<'a>>, &'a str),
    Call(Box<Call<'a>>),
    Await(Box<Node<'a>>),
    /// What `with` gives its block.
    Enter(Box<Node<'a>>),
    /// Some value of the type that is named.
    InstanceOf(Box<Node<'a>>),
    /// An object literal, with those of its keys that are plain names.
    Object(Vec<Argument<'a>>),
    /// A struct literal, with its type.
    Literal(Box<Node<'a>>, Vec<Argument<'a>>),
    Import(Import<'a>),
    Bind(&'a str, Box<Node<'a>>),
    /// Binds members of a value: each with the name that it gets.
    Unpack(Box<Node<'a>>, Vec<(&'a str, &'a str)>),
    /// A test may have shown the variable to be of another type.
    Narrow(&'a str),
    /// Code in another scope may assign the variable at any time.
    Shares(&'a str),
    /// Imports by a loader that may give the module's default export in its place.
    Required(Vec<Node<'a>>),
    /// The example makes a member of this name, or asks whether there is one.
    Supplies(&'a str),
    /// A function, a class or a comprehension, which has its own variables.
    Scope(Vec<Node<'a>>),
    /// Code that may not run.
    Branch(Vec<Node<'a>>),
    Loop(Vec<Node<'a>>),
    /// Code that is expected to fail, at least with some version.
    Guarded(Vec<Node<'a>>),
    /// Anything else, with its parts in the order in which they run. Its value is unknown.
    Other(Vec<Node<'a>>),
}

#[derive(Debug)]
pub(crate) struct Call<'a> {
    pub(crate) text: &'a str,
    pub(crate) callee: Node<'a>,
    pub(crate) arguments: Vec<Argument<'a>>,
    pub(crate) listing: Listing,
    /// Nothing takes its result.
    pub(crate) is_statement: bool,
}

/// How much the arguments that are written say of those that are passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Listing {
    Whole,
    /// Some are left out or spread, so their number says nothing.
    Partial,
    /// They do not parse.
    Unreadable,
}

#[derive(Debug)]
pub(crate) struct Argument<'a> {
    pub(crate) text: &'a str,
    /// Its keyword, or its key in a literal.
    pub(crate) name: Option<&'a str>,
    pub(crate) value: Node<'a>,
}

#[derive(Debug)]
pub(crate) struct Import<'a> {
    pub(crate) module: &'a str,
    /// Each is taken from the one before, and the first from the module.
    pub(crate) names: Vec<&'a str>,
    pub(crate) binding: Binding<'a>,
}

/// What an import puts in scope.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Binding<'a> {
    Nothing,
    /// What it leads to.
    As(&'a str),
    /// The module's default export.
    Default(&'a str),
    /// The package that the module is in, under its own name.
    Package(&'a str),
    /// The module, if this is the name that it gives itself.
    Own(&'a str),
    /// Every name of what it leads to.
    All,
}

impl<'a> Binding<'a> {
    pub(crate) fn name(self) -> Option<&'a str> {
        match self {
            Self::As(name) | Self::Default(name) | Self::Own(name) | Self::Package(name) => Some(name),
            Self::Nothing | Self::All => None,
        }
    }
}

pub(crate) struct Example<'a> {
    pub(crate) root: Node<'a>,
    /// Some of it is nested deeper than the limit, and was left out.
    pub(crate) is_cut: bool,
    /// The first piece that does not parse.
    pub(crate) unparsed: Option<&'a str>,
}

impl<'a> Node<'a> {
    const UNKNOWN: Self = Self::Other(Vec::new());

    fn member(self, name: &'a str) -> Self {
        Self::Member(Box::new(self), name)
    }

    fn bound_to(self, name: &'a str) -> Self {
        Self::Bind(name, Box::new(self))
    }

    /// Calls `visit` on this node, and on the parts of each node for which it returns true.
    pub(crate) fn walk(&self, visit: &mut impl FnMut(&Self) -> bool) {
        if !visit(self) {
            return;
        }
        let (head, arguments, parts): (Option<&Self>, &[Argument<'a>], &[Self]) = match self {
            Self::Name(_) | Self::Import(_) | Self::Narrow(_) | Self::Shares(_) | Self::Supplies(_) => return,
            Self::Member(inner, _) | Self::Bind(_, inner) | Self::Unpack(inner, _) => (Some(inner), &[], &[]),
            Self::Await(inner) | Self::Enter(inner) | Self::InstanceOf(inner) => (Some(inner), &[], &[]),
            Self::Call(call) => (Some(&call.callee), &call.arguments, &[]),
            Self::Object(entries) => (None, entries, &[]),
            Self::Literal(class, fields) => (Some(class), fields, &[]),
            Self::Scope(parts) | Self::Branch(parts) | Self::Loop(parts) | Self::Guarded(parts) => (None, &[], parts),
            Self::Other(parts) | Self::Required(parts) => (None, &[], parts),
        };
        let values = arguments.iter().map(|argument| &argument.value);
        head.into_iter().chain(values).chain(parts).for_each(|part| part.walk(visit));
    }

    /// The names that this node itself binds.
    pub(crate) fn bindings(&self) -> Vec<&'a str> {
        match self {
            Self::Bind(name, _) => vec![name],
            Self::Unpack(_, names) => names.iter().map(|(_, local)| *local).collect(),
            Self::Import(import) => Vec::from_iter(import.binding.name()),
            _ => Vec::new(),
        }
    }
}

impl<'a> Example<'a> {
    /// What parses of `code`; `None` if that takes longer than the limit.
    pub(crate) fn parse(language: Language, framing: Framing, code: &'a str) -> Option<Self> {
        let plain = framing.blank_out(language, code);
        let (mut tree, mut has_placeholder) = (parse(language, &plain)?, false);
        // To TypeScript's grammar, `…` is a name.
        let is_suspect = tree.root_node().has_error() || plain.contains('…');
        if let Some(repaired) = is_suspect.then(|| repair::repair(&plain, &tree)).flatten() {
            let second = parse(language, &repaired.code)?;
            let unparsed =
                |tree: &Tree| errors(tree.root_node()).iter().map(|error| error.byte_range().len()).sum::<usize>();
            if unparsed(&second) <= unparsed(&tree) {
                (tree, has_placeholder) = (second, repaired.has_placeholder);
            }
        }
        let lower: lowering::Lower = match language {
            Language::Python => python::lower,
            Language::Rust => rust::lower,
            Language::Go => go::lower,
            Language::TypeScript | Language::Tsx | Language::JavaScript => typescript::lower,
        };
        let first_error = errors(tree.root_node()).iter().map(|error| error.start_byte()).min();
        let mut lowering = Lowering::new(code, has_placeholder || first_error.is_some(), lower);
        let root = lowering.node(tree.root_node());
        let unparsed = first_error.map(|start| &code[code.floor_char_boundary(start)..]);
        Some(Self { root, is_cut: lowering.is_cut, unparsed })
    }
}

/// `None` if it takes longer than the limit.
fn parse(language: Language, code: &str) -> Option<Tree> {
    let parse = |grammar: Language| reader::parse_text(&grammar.grammar(), code);
    if !language.is_ecma() {
        return parse(language);
    }
    // Authors put JSX under `ts` and types under `js`. Only a cast in angle brackets needs the other grammar.
    let with_jsx = parse(Language::Tsx)?;
    let without = with_jsx.root_node().has_error().then(|| parse(Language::TypeScript)).flatten();
    Some(without.filter(|tree| !tree.root_node().has_error()).unwrap_or(with_jsx))
}
