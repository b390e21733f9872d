//! Go's skeleton: the names that a file declares, with a stand-in for each type, value and body.

use crate::syntax::Language;
use crate::syntax::cutter::{Cutter, Run};
use crate::syntax::skeleton::Skeleton;
use crate::syntax::tokens::TokenKind;

type Pick = fn(&mut Cutter<'_>, Run);

pub(super) fn skeleton(text: &str) -> Skeleton<'_> {
    Cutter::skeleton(Language::Go, text, |cut, all| statements(cut, all, declaration))
}

/// Picks from each statement of `run`, and writes out the semicolons that Go implies.
fn statements(cut: &mut Cutter<'_>, run: Run, pick: Pick) {
    let mut start = run.start;
    while start < run.end {
        let ends = |&index: &usize| cut.text(index) == ";" || index > start && follows_implied_semicolon(cut, index);
        let end = cut.outer(start..run.end).find(ends).unwrap_or(run.end);
        if start < end {
            pick(cut, start..end);
            cut.insert(";");
        }
        start = end.max(start + 1);
    }
}

fn follows_implied_semicolon(cut: &Cutter<'_>, index: usize) -> bool {
    let previous = cut.tokens[index - 1];
    let is_keyword = matches!(previous.text, "import" | "const" | "var" | "type" | "func" | "struct" | "interface");
    cut.tokens[index].starts_line && previous.kind != TokenKind::Punctuation && !is_keyword
}

fn declaration(cut: &mut Cutter<'_>, run: Run) {
    let specification: Pick = match cut.text(run.start) {
        "func" => return function(cut, run),
        "type" => type_specification,
        "const" | "var" => value_specification,
        _ => |cut, run| cut.keep(run),
    };
    cut.keep(run.start..run.start + 1);
    if run.len() > 1 && cut.text(run.start + 1) == "(" {
        block(cut, run.start + 1, specification);
    } else if run.len() > 1 {
        specification(cut, run.start + 1..run.end);
    }
}

fn block(cut: &mut Cutter<'_>, open: usize, pick: Pick) {
    let inside = cut.inside(open);
    cut.keep(open..open + 1);
    statements(cut, inside.clone(), pick);
    cut.keep(inside.end..inside.end + 1);
}

fn function(cut: &mut Cutter<'_>, run: Run) {
    let is_method = cut.text(run.start + 1) == "(";
    let name = if is_method { cut.past(run.start + 1) } else { run.start + 1 };
    let open = cut.find(name..run.end, &["("]);
    if open == run.end || open == name {
        return cut.keep(run);
    }
    let is_body = |&index: &usize| cut.text(index) == "{" && !matches!(cut.text(index - 1), "struct" | "interface");
    let body = cut.outer(open..run.end).find(is_body).unwrap_or(run.end);
    cut.keep(run.start..run.start + 1);
    cut.put(run.start + 1..name, "(T)");
    cut.put(name..name + 1, "n");
    // The grammar has no type parameters on a method.
    if !is_method {
        cut.put(name + 1..open, "[T T]");
    }
    signature(cut, open..body);
    cut.put(body..run.end, "{}");
}

fn signature(cut: &mut Cutter<'_>, run: Run) {
    let results = cut.past(run.start);
    cut.put(run.start..results, "()");
    cut.put(results..run.end, "T");
}

fn type_specification(cut: &mut Cutter<'_>, run: Run) {
    let mut at = run.start + 1;
    cut.put(run.start..at, "n");
    // `[T any]`, but not the length in `[N]` or `[N * 2]`.
    let is_constrained = cut.is(at + 2, TokenKind::Word) || matches!(cut.text(at + 2), "," | "~" | "[");
    if cut.text(at) == "[" && cut.is(at + 1, TokenKind::Word) && is_constrained {
        cut.put(at..cut.past(at), "[T T]");
        at = cut.past(at);
    }
    if cut.text(at) == "=" {
        cut.keep(at..at + 1);
        at += 1;
    }
    let member: Pick = match (cut.text(at), cut.text(at + 1)) {
        ("struct", "{") => field,
        ("interface", "{") => interface_element,
        _ => return cut.put(at..run.end, "T"),
    };
    cut.keep(at..at + 1);
    block(cut, at + 1, member);
}

/// Picks the `a, b` that `run` starts with, and gives its end.
fn names(cut: &mut Cutter<'_>, run: Run) -> usize {
    let mut end = run.start + 1;
    while cut.text(end) == "," && end + 1 < run.end {
        end += 2;
    }
    for index in run.start..end {
        cut.put(index..index + 1, if cut.text(index) == "," { "," } else { "n" });
    }
    end
}

fn value_specification(cut: &mut Cutter<'_>, run: Run) {
    let end = names(cut, run.clone());
    let equals = cut.find(end..run.end, &["="]);
    cut.put(end..equals, "T");
    if equals < run.end {
        cut.keep(equals..equals + 1);
        cut.put(equals + 1..run.end, "0");
    }
}

fn field(cut: &mut Cutter<'_>, mut run: Run) {
    let has_tag = run.len() > 1 && cut.is(run.end - 1, TokenKind::Literal);
    run.end -= usize::from(has_tag);
    let second = run.start + 1;
    let is_embedded = run.len() == 1
        || cut.text(run.start) == "*"
        || cut.text(second) == "."
        || cut.text(second) == "[" && cut.past(second) == run.end;
    if !is_embedded {
        run.start = names(cut, run.clone());
    }
    cut.put(run, "T");
}

fn interface_element(cut: &mut Cutter<'_>, run: Run) {
    if cut.text(run.start + 1) == "(" && !matches!(cut.text(run.start), "func" | "~") {
        cut.put(run.start..run.start + 1, "n");
        signature(cut, run.start + 1..run.end);
    } else {
        cut.put(run, "T");
    }
}
