//! Python's ways to deprecate: a decorator, a notice in the docstring, or a warning on every call.

use rustc_hash::{FxHashMap, FxHashSet};

use super::lower;
use crate::base::regex;
use crate::base::text::{Text, mentions};
use crate::syntax::ast::{Declaration, Expr, Node, Stmt, StmtKind};
use crate::syntax::comments::{deprecation_hints, has_deprecating_decorator};
use crate::syntax::{Definition, Kind, Outline};

pub(super) fn mark(outline: &mut Outline, text: &Text) {
    let hints = deprecation_hints(text);
    let holds_hint = |definition: &Definition| {
        let next = hints.get(hints.partition_point(|&hint| hint < definition.span.start));
        next.is_some_and(|hint| definition.span.contains(hint))
    };
    let constructors = outline.definitions.iter().filter(|it| it.name == "__init__" && !hints.is_empty());
    let constructors: FxHashMap<_, _> = constructors.map(|it| (it.owner.clone(), it.parameters.clone())).collect();
    let mut warn_when_made = FxHashSet::default();
    // Backwards, so that a constructor comes before its class.
    for definition in outline.definitions.iter_mut().rev().filter(|definition| holds_hint(definition)) {
        let warns = always_warns(text, definition);
        if warns && definition.name == "__init__" {
            warn_when_made.insert(definition.owner.clone());
        }
        let parameters = definition.parameters.as_ref().or_else(|| constructors.get(&definition.path())?.as_ref());
        let parameters = parameters.map_or("", |list| text.slice(list));
        definition.is_deprecated = warns
            || has_deprecating_decorator(text, definition)
            || has_deprecating_docstring(text, definition, parameters)
            || warn_when_made.contains(&definition.path());
    }
}

pub(in crate::syntax) fn docstring<'a>(text: &'a Text, definition: &Definition) -> Option<&'a str> {
    let body = text.slice(definition.body.as_ref()?).trim_start().trim_start_matches('r');
    ["\"\"\"", "'''"].iter().find_map(|quotes| body.strip_prefix(quotes)?.split(quotes).next())
}

fn has_deprecating_docstring(text: &Text, definition: &Definition, parameters: &str) -> bool {
    let Some(docstring) = docstring(text, definition) else { return false };
    let indent = |line: &str| line.len() - line.trim_start().len();
    let margin = indent(text.line(text.line_of(text.span_of(docstring).start)));
    // After a section's title, an indented notice is a parameter's.
    let head = docstring.lines().take_while(|line| !opens_section(line.trim()));
    let notice = regex!(r"^(\.\. deprecated::|\**(Deprecated|DEPRECATED)\**([:.,]| since| in |$))");
    let lines = head.chain(docstring.lines().filter(|line| indent(line) == margin));
    let from = |line: &str| text.slice(&(text.span_of(line).start..text.span_of(docstring).end));
    lines
        .filter(|line| notice.is_match(line.trim()))
        .map(from)
        .any(|it| !is_about_one_use(it) && !is_about_a_parameter(it, &definition.name, parameters))
}

/// Whether the notice that starts `text` deprecates one way to call, as in "Passing a set is deprecated".
fn is_about_one_use(text: &str) -> bool {
    let Some(note) = regex!(r"^\s*\.\. deprecated::.*\n((?s).*?)\bdeprecated\b").captures(text) else { return false };
    let subject = note[1].trim();
    let names_a_use = regex!(r"^[A-Z][a-z]+ing\b|\b(argument|parameter|keyword|option)s?\b").is_match(subject);
    names_a_use && !regex!(r"^(This|Use)\b|\.\s|\n\s*\n").is_match(subject)
}

/// Whether the notice that starts `text` opens with the name of a parameter, as in "The `heat` option will be removed".
fn is_about_a_parameter(text: &str, name: &str, parameters: &str) -> bool {
    let opening =
        regex!(r"(?-u)^\s*\.\. deprecated::[ \t]*[\w.]*\s+(?:(?:The|Parameter|Argument|Keyword) +)*[`*'\x22]+(\w+)");
    // `**kwargs` may take any keyword, but not the function itself.
    let goes = regex!(r"^[`*'\x22]+ (will|is deprecated|is no longer)");
    let is_keyword = |word: regex::Match<'_>| {
        parameters.contains("**") && word.as_str() != name && goes.is_match(&text[word.end()..])
    };
    let subject = opening.captures(text).and_then(|found| found.get(1));
    subject.is_some_and(|word| mentions(parameters, word.as_str()) || is_keyword(word))
}

fn opens_section(line: &str) -> bool {
    matches!(line, "Args:" | "Arguments:" | "Parameters" | "Parameters:" | "Attributes:") || line.starts_with(":param")
}

/// A function whose body, outside any condition, gives a deprecation warning.
fn always_warns(text: &Text, definition: &Definition) -> bool {
    if definition.kind != Kind::Function || !text.slice(&definition.span).contains("warn") {
        return false;
    }
    let (ast, _) =
        lower::parse(text.as_str(), text.line_span(text.line_of(definition.span.start)).start..definition.span.end);
    let Some(Declaration::Function(function)) = ast.declaration_at(definition.offset) else { return false };
    let mut reached = function.body.iter().flatten().take_while(|statement| !may_return(statement));
    reached.any(|statement| matches!(&statement.kind, StmtKind::Expr(call) if warns_of_deprecation(call)))
}

fn may_return(statement: &Stmt) -> bool {
    let mut returns = false;
    Node::Stmt(statement).walk(&mut |node| {
        returns |= matches!(node, Node::Stmt(Stmt { kind: StmtKind::Return(_), .. }));
        !node.is_scope()
    });
    returns
}

fn warns_of_deprecation(expr: &Expr) -> bool {
    let is_warning = |callee: &Expr| matches!(callee.root_name(), Some("warn" | "warnings"));
    let (mut is_deprecation, mut is_future, mut says_so) = (false, false, false);
    Node::Expr(expr).walk(&mut |node| {
        let name = node.expr().and_then(Expr::last_name).unwrap_or_default();
        is_deprecation |= name.contains("Deprecat") || name.starts_with("RemovedIn");
        is_future |= name == "FutureWarning";
        says_so |= node.expr().and_then(Expr::text).is_some_and(|text| text.contains("deprecated"));
        true
    });
    expr.call().is_some_and(|call| is_warning(&call.callee)) && (is_deprecation || is_future && says_so)
}
