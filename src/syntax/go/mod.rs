//! The outline of a Go file.

pub(super) mod lower;
mod reduce;

use tree_sitter::Node;

use super::outline::{Definition, Kind, Outline, Star, Target};
use super::reader::{Enclosing, Grammar, Match, Reader, Walk, children};
use super::tokens::{TokenKind, closing, tokenize};
use super::{Language, comments};
use crate::base::regex;
use crate::base::text::{Span, Text, is_identifier};

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_go::LANGUAGE.into(), include_str!("../../../queries/go/outline.scm"));

pub(super) fn outline(text: &Text) -> Option<Outline> {
    let skeleton = reduce::skeleton(text.as_str());
    let mut reader = Reader::new(&GRAMMAR, text, &skeleton);
    reader.read_all(handle)?;
    comments::mark_deprecated(&mut reader.outline, text);
    Some(reader.outline.indexed())
}

/// Whether `name` is a type that every package has.
pub(crate) fn is_predeclared(name: &str) -> bool {
    regex!("^(any|bool|byte|complex(64|128)|error|float(32|64)|rune|string|u?int(8|16|32|64)?|uintptr)$").is_match(name)
}

fn handle<'t>(walk: &mut Walk<'_, 't>, found: &Match<'t>, scope: &Enclosing) {
    match found.role {
        "package" => walk.outline.package = Some(walk.source(found.name).to_owned()),
        "import" => import(walk, found, scope),
        "function" => function(walk, found, scope),
        "type" | "alias" => declared_type(walk, found, scope),
        "values" => values(walk, found, scope),
        _ => walk.enter(found.node, scope.clone()),
    }
}

fn add(walk: &mut Walk<'_, '_>, definition: Definition) {
    if definition.name != "_" {
        let exported = definition.name.starts_with(char::is_uppercase);
        walk.add(Definition { exported, recipe_kind: definition.recipe_kind.filter(|_| exported), ..definition });
    }
}

/// Gives `definition` a name that is only a part of its node, and the line of that part.
fn named(text: &Text, name: &str, definition: Definition) -> Definition {
    let line = if name.is_empty() { definition.line } else { text.line_of(text.span_of(name).start) };
    Definition { name: name.to_owned(), line, ..definition }
}

/// The name and the type arguments in `*pots.List[T]`, or in a receiver such as `(l *List[T])`.
fn type_name<'a>(text: &'a Text, span: &Span) -> (&'a str, Option<Span>) {
    let tokens = tokenize(Language::Go, text.slice(span));
    let open = tokens.iter().position(|token| token.text == "[").unwrap_or(tokens.len());
    let name = tokens[..open].iter().rfind(|token| token.kind == TokenKind::Word).map_or("", |token| token.text);
    (name, closing(&tokens, open).map(|close| span.start + tokens[open].start..span.start + tokens[close].end()))
}

fn function(walk: &mut Walk<'_, '_>, found: &Match<'_>, scope: &Enclosing) {
    let mut function = Definition {
        receiver: walk.field(found.node, "receiver"),
        generics: walk.field(found.node, "type_parameters"),
        parameters: walk.field(found.node, "parameters"),
        annotation: walk.field(found.node, "result"),
        body: walk.field(found.node, "body"),
        recipe_kind: (found.node.kind() == "function_declaration").then_some("function_declaration"),
        ..walk.definition(Kind::Function, found, scope)
    };
    if let Some((owner, generics)) = function.receiver.as_ref().map(|receiver| type_name(walk.text, receiver)) {
        (function.owner, function.owner_kind, function.generics) = (owner.to_owned(), Some(Kind::Class), generics);
    }
    add(walk, function);
}

fn declared_type<'t>(walk: &mut Walk<'_, 't>, found: &Match<'t>, scope: &Enclosing) {
    let Some(underlying) = found.node.child_by_field_name("type") else { return };
    let kind = match underlying.kind() {
        _ if found.role == "alias" => Kind::TypeAlias,
        "interface_type" => Kind::Interface,
        _ => Kind::Class,
    };
    let mut definition = walk.definition(kind, found, scope);
    definition.generics = walk.field(found.node, "type_parameters");
    if matches!(underlying.kind(), "struct_type" | "interface_type") {
        definition.body = Some(walk.span(underlying));
        definition.bases = embedded(walk, underlying);
        walk.enter(underlying, scope.inside(&definition));
    } else {
        // `type A B` has the fields of `B`.
        let head = walk.source(underlying).split('[').next().unwrap_or_default();
        let is_named = head.split('.').all(is_identifier) && head != "map" && !is_predeclared(head);
        definition.value = Some(walk.span(underlying));
        definition.bases.extend(is_named.then(|| walk.span(underlying)));
    }
    add(walk, definition);
}

/// The types whose members a struct or an interface takes on, without their `*`.
fn embedded(walk: &Walk<'_, '_>, underlying: Node<'_>) -> Vec<Span> {
    let list = underlying.named_child(0).filter(|child| child.kind() == "field_declaration_list").unwrap_or(underlying);
    let is_embedded = |member: &Node<'_>| {
        matches!(member.kind(), "field_declaration" | "type_elem") && member.child_by_field_name("name").is_none()
    };
    let without_star = |member| walk.text.span_of(walk.source(member).trim_start_matches('*'));
    children(list).into_iter().filter(is_embedded).map(without_star).collect()
}

fn values(walk: &mut Walk<'_, '_>, found: &Match<'_>, scope: &Enclosing) {
    let node = found.node;
    let names: Vec<_> = node.children_by_field_name("name", &mut node.walk()).filter(Node::is_named).collect();
    let annotation = walk.field(node, "type");
    let value = walk.field(node, "value").filter(|_| names.len() == 1);
    if let (true, Some(embedded)) = (names.is_empty(), &annotation) {
        let field = Definition { annotation: annotation.clone(), ..walk.definition(Kind::Variable, found, scope) };
        add(walk, named(walk.text, type_name(walk.text, embedded).0, field));
    }
    for name in names {
        let variable = walk.definition(Kind::Variable, &Match { name, ..*found }, scope);
        add(walk, Definition { annotation: annotation.clone(), value: value.clone(), ..variable });
    }
}

fn import(walk: &mut Walk<'_, '_>, found: &Match<'_>, scope: &Enclosing) {
    let module = walk.source(found.name).trim_matches(['"', '`']);
    let alias = found.node.child_by_field_name("name").map(|alias| walk.source(alias));
    match alias.unwrap_or_else(|| usual_name(module)) {
        "_" => {}
        "." => {
            let line = walk.line(found.node);
            walk.outline.stars.push(Star { module: module.to_owned(), line, owner: String::new(), exported: false });
        }
        name => {
            let target = Some(Target::Module(module.to_owned()));
            walk.add(named(walk.text, name, Definition { target, ..walk.definition(Kind::Import, found, scope) }));
        }
    }
}

/// What a package is called by convention: `yaml` for `…/go-yaml/v2` and for `…/yaml.v3`.
fn usual_name(import_path: &str) -> &str {
    let folder = import_path.rsplit('/').find(|part| !regex!("^v[0-9]+$").is_match(part)).unwrap_or(import_path);
    folder.trim_start_matches("go-").split(['.', '-']).next().unwrap_or(folder)
}
