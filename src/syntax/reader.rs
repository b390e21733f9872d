//! Runs a language's query over a skeleton, one scope at a time.
//!
//! A pattern matches only the direct children of a scope, and only what a language opens as a scope is searched, so
//! no query enters a function's body. The outermost capture of a pattern names its role; `@name` is the name.

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::time::Instant;

use rustc_hash::FxHashMap;
use tree_sitter::{Node, ParseOptions, Parser, Query, QueryCursor, QueryCursorOptions, StreamingIterator, Tree};

use super::outline::{Definition, Kind, Outline};
use super::skeleton::Skeleton;
use crate::base::limits;
use crate::base::text::{Span, Text};

/// A grammar and its query, which is compiled when the language is first met.
pub(super) struct Grammar {
    language: fn() -> tree_sitter::Language,
    patterns: &'static str,
    query: OnceLock<Query>,
    fields: OnceLock<FxHashMap<String, u16>>,
}

impl Grammar {
    pub(super) const fn new(language: fn() -> tree_sitter::Language, patterns: &'static str) -> Self {
        Self { language, patterns, query: OnceLock::new(), fields: OnceLock::new() }
    }

    fn query(&self) -> &Query {
        self.query.get_or_init(|| Query::new(&(self.language)(), self.patterns).expect("the bundled query compiles"))
    }

    /// The id of each field. tree-sitter would compare a name with every other at each lookup.
    fn fields(&self) -> &FxHashMap<String, u16> {
        self.fields.get_or_init(|| {
            let language = (self.language)();
            let named = |id| Some((language.field_name_for_id(id)?.to_owned(), id));
            (1..=language.field_count() as u16).filter_map(named).collect()
        })
    }
}

/// What the enclosing nodes say about a definition.
#[derive(Clone, Debug, Default)]
pub(super) struct Enclosing {
    pub(super) owner: String,
    pub(super) owner_kind: Option<Kind>,
    /// The statement that wraps the definition, such as an `export` or a list of declarators.
    pub(super) statement: Option<Span>,
    pub(super) exported: bool,
    pub(super) decorators: Vec<Span>,
    /// The module that the enclosing import or export statement names.
    pub(super) module: Option<String>,
    /// Nothing in here is part of the API, such as the block under Python's `__main__` guard.
    pub(super) private: bool,
    pub(super) recipe_kind: Option<&'static str>,
}

impl Enclosing {
    pub(super) fn inside(&self, owner: &Definition) -> Self {
        Self { owner: owner.path(), owner_kind: Some(owner.kind), private: self.private, ..Self::default() }
    }

    pub(super) fn is_within_limit(&self) -> bool {
        self.owner.len().max(self.module.as_ref().map_or(0, String::len)) <= limits::QUALIFIER_BYTES
    }
}

fn go_on_until(deadline: Instant) -> ControlFlow<()> {
    if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}

fn parser_for(grammar: &tree_sitter::Language) -> Parser {
    let mut parser = Parser::new();
    parser.set_language(grammar).expect("the bundled grammar fits this tree-sitter");
    parser
}

/// `bytes` is read as if `suffix` followed.
fn parse_until(parser: &mut Parser, [bytes, suffix]: [&[u8]; 2], deadline: Instant) -> Option<Tree> {
    let mut in_time = |_: &_| go_on_until(deadline);
    let options = ParseOptions::new().progress_callback(&mut in_time);
    let mut from = |at: usize, _| match at.checked_sub(bytes.len()) {
        None => &bytes[at..],
        Some(behind) => suffix.get(behind..).unwrap_or_default(),
    };
    parser.parse_with_options(&mut from, None, Some(options))
}

/// `None` if it takes longer than the limit.
pub(super) fn parse_text(grammar: &tree_sitter::Language, text: &str) -> Option<Tree> {
    parse_until(&mut parser_for(grammar), [text.as_bytes(), b""], Instant::now() + limits::PARSE_TIME)
}

/// The part of `text` that `tokens` covers, as a statement. Its nodes keep their places in the whole.
pub(super) fn parse_as_statement(tokens: Node<'_>, text: &str) -> Option<Tree> {
    let (mut parser, mut range) = (parser_for(&tokens.language()), tokens.range());
    range.end_byte += 1;
    range.end_point.column += 1;
    parser.set_included_ranges(&[range]).ok()?;
    let parts = [text.as_bytes().get(..tokens.end_byte())?, b";"];
    parse_until(&mut parser, parts, Instant::now() + limits::PARSE_TIME)
}

/// One match of a pattern.
pub(super) struct Match<'t> {
    pub(super) role: &'static str,
    pub(super) node: Node<'t>,
    /// The `@name` capture, or `node` if the pattern has none.
    pub(super) name: Node<'t>,
}

/// Turns a match into definitions and further scopes.
pub(super) type Handler = for<'t> fn(&mut Walk<'_, 't>, &Match<'t>, &Enclosing);

/// Parses a skeleton, whole or in parts, within one time limit.
pub(super) struct Reader<'a> {
    grammar: &'static Grammar,
    text: &'a Text,
    skeleton: &'a Skeleton<'a>,
    parser: Parser,
    deadline: Instant,
    pub(super) outline: Outline,
}

impl<'a> Reader<'a> {
    pub(super) fn new(grammar: &'static Grammar, text: &'a Text, skeleton: &'a Skeleton<'a>) -> Self {
        let parser = parser_for(&(grammar.language)());
        let deadline = Instant::now() + limits::PARSE_TIME;
        Self { grammar, text, skeleton, parser, deadline, outline: Outline::default() }
    }

    /// `None` once the time is up.
    pub(super) fn parse(&mut self, part: &Span) -> Option<Tree> {
        parse_until(&mut self.parser, [&self.skeleton.text().as_bytes()[part.clone()], b""], self.deadline)
    }

    /// Adds the definitions in `tree`, which was parsed from `part`, to the outline.
    pub(super) fn read(&mut self, tree: &Tree, part: &Span, handle: Handler) -> Option<()> {
        let query = self.grammar.query();
        let bytes = &self.skeleton.text().as_bytes()[part.clone()];
        let mut cursor = QueryCursor::new();
        cursor.set_max_start_depth(Some(1));
        self.outline.damaged |= tree.root_node().has_error();
        let mut walk = Walk {
            text: self.text,
            skeleton: self.skeleton,
            fields: self.grammar.fields(),
            offset: part.start,
            depth: 0,
            pending: vec![(tree.root_node(), Enclosing::default(), 0)],
            outline: &mut self.outline,
        };
        while let Some((parent, scope, depth)) = walk.pending.pop() {
            walk.depth = depth;
            // Matching takes quadratic time under a node that holds a long run of broken syntax.
            let mut in_time = |_: &_| go_on_until(self.deadline);
            let options = QueryCursorOptions::new().progress_callback(&mut in_time);
            let mut matches = cursor.matches_with_options(query, parent, bytes, options);
            while let Some(found) = matches.next() {
                let label = |index: u32| query.capture_names()[index as usize];
                let name = found.captures().iter().find(|capture| label(capture.index) == "name");
                let whole = found.captures().iter().find(|capture| label(capture.index) != "name")?;
                if whole.node != parent {
                    let name = name.unwrap_or(whole).node;
                    handle(&mut walk, &Match { role: label(whole.index), node: whole.node, name }, &scope);
                }
            }
            (Instant::now() < self.deadline).then_some(())?;
        }
        Some(())
    }

    /// Parses and reads the whole skeleton.
    pub(super) fn read_all(&mut self, handle: Handler) -> Option<()> {
        let whole = 0..self.skeleton.text().len();
        let tree = self.parse(&whole)?;
        self.read(&tree, &whole, handle)
    }
}

/// What a [`Handler`] works with. All spans and texts are those of the original file.
pub(super) struct Walk<'a, 't> {
    pub(super) text: &'a Text,
    pub(super) outline: &'a mut Outline,
    skeleton: &'a Skeleton<'a>,
    fields: &'static FxHashMap<String, u16>,
    offset: usize,
    depth: usize,
    pending: Vec<(Node<'t>, Enclosing, usize)>,
}

impl<'a, 't> Walk<'a, 't> {
    pub(super) fn span(&self, node: Node<'_>) -> Span {
        self.skeleton.original_span(self.offset + node.start_byte()..self.offset + node.end_byte())
    }

    pub(super) fn source(&self, node: Node<'_>) -> &'a str {
        self.text.slice(&self.span(node))
    }

    pub(super) fn line(&self, node: Node<'_>) -> u32 {
        self.text.line_of(self.span(node).start)
    }

    pub(super) fn field(&self, node: Node<'_>, field: &str) -> Option<Span> {
        self.child(node, field).map(|child| self.span(child))
    }

    pub(super) fn child<'n>(&self, node: Node<'n>, field: &str) -> Option<Node<'n>> {
        node.child_by_field_id(*self.fields.get(field)?)
    }

    /// `found`, with this field of its node as its name.
    pub(super) fn named_by<'n>(&self, found: &Match<'n>, field: &str) -> Option<Match<'n>> {
        Some(Match { name: self.child(found.node, field)?, ..*found })
    }

    /// Has the children of `node` searched in turn.
    pub(super) fn enter(&mut self, node: Node<'t>, scope: Enclosing) {
        if self.depth < limits::NESTING && scope.is_within_limit() {
            self.pending.push((node, scope, self.depth + 1));
        } else {
            self.outline.damaged = true;
        }
    }

    /// A definition with all that the scope knows, for the handler to complete and [`Self::add`].
    pub(super) fn definition(&self, kind: Kind, found: &Match<'_>, scope: &Enclosing) -> Definition {
        let name = self.span(found.name);
        Definition {
            name: self.text.slice(&name).trim_matches(['"', '\'']).to_owned(),
            kind,
            line: self.text.line_of(name.start),
            offset: name.start,
            owner: scope.owner.clone(),
            owner_kind: scope.owner_kind,
            span: scope.statement.clone().unwrap_or_else(|| self.span(found.node)),
            exported: scope.exported,
            decorators: scope.decorators.clone(),
            recipe_kind: scope.recipe_kind,
            ..Definition::default()
        }
    }

    pub(super) fn add(&mut self, definition: Definition) {
        if !definition.name.is_empty() {
            self.outline.definitions.push(definition);
        }
    }
}

pub(super) fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk()).collect()
}
