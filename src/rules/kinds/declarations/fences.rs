//! The interfaces, aliases, classes and enums that a fence declares.

use super::{Listing, Written};
use crate::base::regex;
use crate::base::text::mentions;
use crate::rules::kinds::case::{Case, PageCode};
use crate::semantic::examples::{Item, Listed};
use crate::skill::snippet::Snippet;
use crate::skill::stance::addresses_the_reader;
use crate::skill::subject;
use crate::syntax::ast::{
    Class, Expr, ExprKind, Function, Ident, Member, MemberKey, MemberValue, Operator, Stmt, StmtKind, TypeForm,
};
use crate::syntax::example::Example;

type Declared<'c> = (&'c str, Listed, Vec<Item<'c>>);

pub(super) fn read<'c, 'a>(case: &Case<'c, 'a>, code: &'c PageCode<'a>) -> Vec<Listing<'c, 'a>> {
    let mut listings = Vec::new();
    for (fence, example) in code.examples() {
        let declared: Vec<_> = example.ast.body.iter().filter_map(declared_by).collect();
        if declared.is_empty() || !is_for_reference(fence, example) {
            continue;
        }
        listings.extend(declared.into_iter().map(|(subject, listed, items)| {
            let (is_presented, written) = (is_presented(case, fence, subject), Written::Fence(fence, example.language));
            Listing { subject, is_presented, listed, items, written }
        }));
    }
    listings
}

/// Whether the fence shows what there is, and not code for the reader to write.
fn is_for_reference(fence: &Snippet<'_>, example: &Example<'_>) -> bool {
    let only_declares = |statement: &Stmt| match &statement.kind {
        StmtKind::Function(function) => is_stub(function),
        StmtKind::Variable(variable) => variable.value.as_ref().is_none_or(|value| value.call().is_none()),
        StmtKind::Expr(expr) => expr.literal().is_some(),
        other => matches!(other, StmtKind::Class(_) | StmtKind::Alias(_) | StmtKind::Import(_)),
    };
    let is_readers = fence.words_around().into_iter().take(3).any(addresses_the_reader);
    example.ast.is_whole() && example.ast.body.iter().all(only_declares) && !is_readers
}

fn is_presented(case: &Case<'_, '_>, fence: &Snippet<'_>, name: &str) -> bool {
    let sections = || fence.page.sections_around(fence.line());
    let is_cited = |text: &str| regex!(r"\[(AST|SRC):").is_match(text);
    let is_reference = |title: &str| regex!(r"(?i-u)\b(api|reference|types?|exports?)\b").is_match(title);
    sections().any(|section| subject::of_title(section.title).contains(&name))
        || !case.skill.is_plain()
            && (is_cited(fence.code)
                || sections().take(1).any(|section| is_reference(section.title))
                || [fence.page.introduction(fence.line())].iter().any(|line| is_cited(line) && mentions(line, name)))
}

fn declared_by(statement: &Stmt) -> Option<Declared<'_>> {
    match &statement.kind {
        StmtKind::Class(class) => Some((class.name.as_deref()?, Listed::Members, members_of(class)?)),
        StmtKind::Alias(alias) => parts_of(&alias.name, &alias.value),
        // Python's `Speed = Literal["slow", "fast"]`.
        StmtKind::Variable(variable) if let ([target], Some(value)) = (&variable.targets[..], &variable.value) => {
            parts_of(target.name()?, value).filter(|_| value.applied().0.last_name() == Some("Literal"))
        }
        _ => None,
    }
}

/// `None` for a class whose methods do something, which is the reader's.
fn members_of(class: &Class) -> Option<Vec<Item<'_>>> {
    let mut items = named(&class.members)?;
    for statement in &class.body {
        match &statement.kind {
            StmtKind::Function(method) => items.push(item(method.name.as_ref().filter(|_| is_stub(method))?)),
            StmtKind::Variable(field) => {
                items.extend(
                    field.targets.iter().filter_map(|it| Some(Item { text: it.name()?, span: it.span.clone() })),
                );
            }
            _ => {}
        }
    }
    items.retain(|item| !item.text.starts_with(['_', '#', '[']) && item.text != "constructor");
    Some(items)
}

fn named(members: &[Member]) -> Option<Vec<Item<'_>>> {
    let has_code = |member: &Member| matches!(&member.value, MemberValue::Method(method) if !is_stub(method));
    let names =
        members.iter().filter_map(|it| if let MemberKey::Named(name) = &it.key { Some(item(name)) } else { None });
    (!members.iter().any(has_code)).then(|| names.collect())
}

fn item(name: &Ident) -> Item<'_> {
    Item { text: name, span: name.span.clone() }
}

fn is_stub(function: &Function) -> bool {
    function
        .body
        .iter()
        .flatten()
        .all(|statement| matches!(&statement.kind, StmtKind::Expr(it) if it.literal().is_some()))
}

/// The members of an object type, or the strings of a union.
fn parts_of<'c>(name: &'c str, value: &'c Expr) -> Option<Declared<'c>> {
    let alternatives = match &value.kind {
        ExprKind::Type(form) if let TypeForm::Object(members) = &**form => {
            return Some((name, Listed::Members, named(members)?));
        }
        ExprKind::Type(form) if let TypeForm::Union(parts) = &**form => parts,
        ExprKind::Operation(Operator::BitOr, parts) => parts,
        _ if value.applied().0.last_name() == Some("Literal") => value.applied().1,
        _ => return None,
    };
    let strings = alternatives.iter().filter_map(|it| Some(Item { text: it.text()?, span: it.span.clone() }));
    Some((name, Listed::Values, strings.collect()))
}
