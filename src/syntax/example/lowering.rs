//! What all languages share on the way from tree-sitter's nodes to an example's.

use tree_sitter::Node as Syntax;

use super::{Argument, Call, Listing, Node};
use crate::base::limits;
use crate::base::text::{is_identifier, is_word_char};

/// A language's own cases. For `None` the node's parts are lowered one by one.
pub(super) type Lower = for<'a> fn(&mut Lowering<'a>, Syntax<'_>) -> Option<Node<'a>>;

pub(super) struct Lowering<'a> {
    code: &'a str,
    /// Part of the example does not parse, or is left out.
    is_broken: bool,
    lower: Lower,
    depth: usize,
    pub(super) is_cut: bool,
}

/// Its named children, without comments.
pub(super) fn parts(syntax: Syntax<'_>) -> Vec<Syntax<'_>> {
    syntax.named_children(&mut syntax.walk()).filter(|part| !part.kind().ends_with("comment")).collect()
}

/// It and all below it, in no order, without what lies below the nodes that `enters` refuses.
pub(super) fn descendants<'s>(syntax: Syntax<'s>, enters: impl Fn(Syntax<'s>) -> bool) -> Vec<Syntax<'s>> {
    let (mut found, mut next) = (vec![syntax], 0);
    while let Some(&parent) = found.get(next) {
        next += 1;
        if enters(parent) {
            found.extend(parts(parent));
        }
    }
    found
}

/// The outermost pieces that do not parse. A semicolon that is left out breaks nothing.
pub(super) fn errors(root: Syntax<'_>) -> Vec<Syntax<'_>> {
    let mut found = descendants(root, |part| part.has_error() && !part.is_error());
    found.retain(Syntax::is_error);
    found
}

impl<'a> Lowering<'a> {
    pub(super) fn new(code: &'a str, is_broken: bool, lower: Lower) -> Self {
        Self { code, is_broken, lower, depth: 0, is_cut: false }
    }

    pub(super) fn text(&self, syntax: Syntax<'_>) -> &'a str {
        self.code.get(syntax.byte_range()).unwrap_or(&self.code[..0])
    }

    pub(super) fn field_text(&self, syntax: Syntax<'_>, field: &str) -> Option<&'a str> {
        syntax.child_by_field_name(field).map(|child| self.text(child))
    }

    /// The text of a string literal, without its quotes.
    pub(super) fn unquoted(&self, syntax: Syntax<'_>) -> Option<&'a str> {
        self.text(syntax).strip_prefix(['"', '\'', '“', '‘', '„'])?.strip_suffix(['"', '\'', '”', '’', '“'])
    }

    pub(super) fn node(&mut self, syntax: Syntax<'_>) -> Node<'a> {
        if self.depth >= limits::NESTING {
            self.is_cut = true;
            return Node::UNKNOWN;
        }
        self.depth += 1;
        let node = match (self.lower)(self, syntax) {
            Some(node) => node,
            None if syntax.is_error() => Node::Other(self.wreckage(syntax)),
            None => Node::Other(self.parts(syntax)),
        };
        self.depth -= 1;
        node
    }

    pub(super) fn field(&mut self, syntax: Syntax<'_>, field: &str) -> Node<'a> {
        syntax.child_by_field_name(field).map_or(Node::UNKNOWN, |child| self.node(child))
    }

    pub(super) fn parts(&mut self, syntax: Syntax<'_>) -> Vec<Node<'a>> {
        parts(syntax).into_iter().map(|part| self.node(part)).collect()
    }

    /// The one node inside brackets or behind a keyword.
    pub(super) fn inner(&mut self, syntax: Syntax<'_>) -> Option<Node<'a>> {
        if let [inner] = parts(syntax)[..] { Some(self.node(inner)) } else { None }
    }

    /// A lone name in code that does not parse may be a parameter, or the target of an assignment.
    fn wreckage(&mut self, syntax: Syntax<'_>) -> Vec<Node<'a>> {
        let lower = |part: Syntax<'_>| match (self.node(part), self.code.as_bytes().get(part.end_byte())) {
            (callee @ (Node::Name(_) | Node::Member(..)), Some(b'(')) => {
                let (text, listing) = (self.text(part), Listing::Unreadable);
                Node::Call(Box::new(Call { text, callee, arguments: Vec::new(), listing, is_statement: false }))
            }
            (Node::Name(name), next) if next != Some(&b'.') => Node::UNKNOWN.bound_to(name),
            (other, _) => other,
        };
        parts(syntax).into_iter().map(lower).collect()
    }

    /// Binds every name in a pattern to an unknown value.
    pub(super) fn hide(&self, pattern: Syntax<'_>) -> Node<'a> {
        let is_name = |part: &Syntax<'_>| {
            matches!(part.kind(), "identifier" | "shorthand_property_identifier_pattern" | "shorthand_field_identifier")
        };
        let names = descendants(pattern, |_| true).into_iter().filter(is_name);
        Node::Other(names.map(|name| Node::UNKNOWN.bound_to(self.text(name))).collect())
    }

    /// Keeps every name in a pattern from standing for anything, in all of its fence.
    pub(super) fn share(&self, pattern: Syntax<'_>) -> Node<'a> {
        let mut names = Vec::new();
        self.hide(pattern).walk(&mut |part| {
            names.extend(part.bindings());
            true
        });
        Node::Other(names.into_iter().map(Node::Shares).chain([self.hide(pattern)]).collect())
    }

    /// The member in the field `name` of the node in the field `owner`.
    pub(super) fn member(&mut self, syntax: Syntax<'_>, owner: &str, name: &str) -> Option<Node<'a>> {
        let (owner, name) = (syntax.child_by_field_name(owner)?, syntax.child_by_field_name(name)?);
        let between = self.code.get(owner.end_byte()..name.start_byte())?;
        let (word, after) = (self.text(name), self.code.get(name.end_byte()..)?);
        // `kiln.` at the end of a line, `kiln...`, `kiln.<name>` and `kiln.fire_*` name no member.
        let is_pattern =
            self.is_broken && after.starts_with(['*', '<', '{', '-', '…']) || between.ends_with(['<', '{']);
        let is_split = after
            .strip_prefix(['\u{200b}', '\u{200c}', '\u{200d}', '\u{feff}'])
            .is_some_and(|rest| rest.starts_with(is_word_char));
        let is_whole = !(is_pattern || is_split || between.ends_with(char::is_whitespace) || between.contains(".."));
        let owner = self.node(owner);
        Some(if is_whole && is_identifier(word) { owner.member(word) } else { Node::Other(vec![owner]) })
    }

    pub(super) fn argument(&mut self, syntax: Syntax<'_>, name: Option<&'a str>, value: Syntax<'_>) -> Argument<'a> {
        Argument { text: self.text(syntax), name, value: self.node(value) }
    }

    /// A call whose arguments are in the field `arguments`. `spreads` are the kinds that stand for any number.
    pub(super) fn call(&mut self, syntax: Syntax<'_>, callee: Node<'a>, spreads: &[&str]) -> Node<'a> {
        let list = syntax.child_by_field_name("arguments");
        let written = list.map(parts).unwrap_or_default();
        let has_comment = list.is_some_and(|list| list.named_child_count() > written.len());
        let is_elided = has_comment && (written.is_empty() || list.is_some_and(|list| self.text(list).contains("...")));
        let listing = if list.is_some_and(|list| list.has_error()) {
            Listing::Unreadable
        } else if self.is_broken || is_elided || written.iter().any(|argument| spreads.contains(&argument.kind())) {
            Listing::Partial
        } else {
            Listing::Whole
        };
        let argument = |argument: Syntax<'_>| match argument.child_by_field_name("value") {
            Some(value) if argument.kind() == "keyword_argument" => {
                self.argument(argument, self.field_text(argument, "name"), value)
            }
            _ => self.argument(argument, None, argument),
        };
        let arguments = written.into_iter().map(argument).collect();
        Node::Call(Box::new(Call { text: self.text(syntax), callee, arguments, listing, is_statement: false }))
    }

    /// An expression on its own. Calls without arguments there often only list what there is.
    pub(super) fn statement(&mut self, syntax: Syntax<'_>) -> Node<'a> {
        let mut expressions = self.parts(syntax);
        for mut link in &mut expressions {
            if let Node::Call(call) = link {
                call.is_statement = true;
            }
            loop {
                link = match link {
                    Node::Call(call) if call.arguments.is_empty() => {
                        call.listing = call.listing.max(Listing::Partial);
                        &mut call.callee
                    }
                    Node::Member(owner, _) => owner,
                    _ => break,
                };
            }
        }
        Node::Other(expressions)
    }
}
