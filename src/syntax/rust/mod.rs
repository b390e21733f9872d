//! The outline of a Rust file.

mod attributes;
mod imports;
pub(super) mod lower;
mod patterns;
mod reduce;

use tree_sitter::Node;

pub(crate) use self::attributes::{adds_no_names, hides, is_inert};
use self::attributes::{derived_name, makes_macro};
use super::outline::{Definition, Implementation, Kind, Outline, Target};
use super::reader::{Enclosing, Grammar, Match, Reader, Walk, children};
use super::tokens::{Lexer, TokenKind};
use super::{Language, comments};
use crate::base::text::{Span, Text, collapse, mentions};

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_rust::LANGUAGE.into(), include_str!("../../../queries/rust/outline.scm"));

pub(super) fn outline(text: &Text) -> Option<Outline> {
    let skeleton = reduce::skeleton(text.as_str());
    let mut reader = Reader::new(&GRAMMAR, text, &skeleton);
    reader.read_all(handle)?;
    comments::mark_deprecated(&mut reader.outline, text);
    Some(reader.outline.indexed())
}

fn handle<'t>(walk: &mut Walk<'_, 't>, found: &Match<'t>, scope: &Enclosing) {
    match found.role {
        "function" => function(walk, found, scope),
        "struct" => container(walk, Kind::Class, found, scope),
        "enum" => container(walk, Kind::Enum, found, scope),
        "trait" => container(walk, Kind::Interface, found, scope),
        "module" => container(walk, Kind::Namespace, found, scope),
        "value" => container(walk, Kind::Variable, found, scope),
        "type" => {
            let value = walk.field(found.node, "type");
            walk.add(Definition { value, ..define(walk, Kind::TypeAlias, found, scope) });
        }
        "macro" => macro_definition(walk, found, scope),
        "implementation" => implementation(walk, found, scope),
        "use" => imports::declaration(walk, found, scope),
        "crate" => imports::external_crate(walk, found, scope),
        "wrapper" => wrapper(walk, found, scope),
        "opaque" => {
            walk.outline.damaged |= scope.decorators.is_empty();
            // Even a macro that adds no names of its own may be handed one that cannot be read.
            let has_name = Lexer::new(Language::Rust, walk.source(found.node)).any(|it| it.kind == TokenKind::Word);
            walk.outline.dynamic |= has_name && scope.owner_kind.is_none_or(|kind| kind == Kind::Namespace);
            walk.outline.macro_code.push(walk.span(found.node));
        }
        _ => walk.enter(found.node, scope.clone()),
    }
}

/// Whether an item is bare `pub`; `pub(crate)` and its like are not.
fn is_public(item: &str) -> bool {
    let mut words = Lexer::new(Language::Rust, item).map(|token| token.text);
    words.next() == Some("pub") && words.next() != Some("(")
}

fn identifier(written: &str) -> &str {
    written.strip_prefix("r#").unwrap_or(written)
}

fn attributes_of(walk: &Walk<'_, '_>, item: Node<'_>) -> Vec<Span> {
    let before = std::iter::successors(item.prev_sibling(), Node::prev_sibling).filter(|sibling| !sibling.is_extra());
    let attributes = before.take_while(|sibling| sibling.kind() == "attribute_item");
    let mut spans: Vec<_> = attributes.map(|attribute| walk.span(attribute)).collect();
    spans.reverse();
    spans
}

/// The decorators of an item are the macros around it, the attributes of its `impl` block, and then its own.
fn define(walk: &Walk<'_, '_>, kind: Kind, found: &Match<'_>, scope: &Enclosing) -> Definition {
    let mut definition = walk.definition(kind, found, scope);
    let attributes = attributes_of(walk, found.node);
    definition.name = identifier(&definition.name).to_owned();
    definition.span.start = attributes.first().map_or(definition.span.start, |first| first.start);
    definition.decorators.extend(attributes);
    definition.exported |= is_public(walk.source(found.node));
    definition.is_hidden = definition.decorators.iter().any(|attribute| hides(walk.text.slice(attribute)));
    definition.is_macro =
        kind == Kind::Macro || definition.decorators.iter().any(|it| makes_macro(walk.text.slice(it)));
    definition.generics = walk.field(found.node, "type_parameters");
    definition.body = walk.field(found.node, "body");
    definition
}

fn function(walk: &mut Walk<'_, '_>, found: &Match<'_>, scope: &Enclosing) {
    let function = define(walk, Kind::Function, found, scope);
    let modifiers = walk.text.slice(&(walk.span(found.node).start..walk.span(found.name).start));
    let is_free = scope.owner_kind.is_none_or(|kind| kind == Kind::Namespace) && !scope.private;
    let has_recipe = is_free && function.exported && function.body.is_some() && scope.decorators.is_empty();
    let derive = function.decorators.iter().find_map(|attribute| derived_name(walk.text.slice(attribute)));
    if let Some(name) = derive {
        // Users know a derive macro by the name in its attribute, and cannot reach the function.
        walk.add(Definition {
            name: name.to_owned(),
            kind: Kind::Reexport,
            line: walk.text.line_of(walk.text.span_of(name).start),
            target: Some(Target::Local(function.name.clone())),
            body: None,
            is_macro: true,
            ..function.clone()
        });
    }
    walk.add(Definition {
        is_hidden: function.is_hidden || derive.is_some(),
        is_async: mentions(modifiers, "async"),
        parameters: walk.field(found.node, "parameters"),
        annotation: walk.field(found.node, "return_type"),
        recipe_kind: has_recipe.then_some("function_item"),
        ..function
    });
}

fn container<'t>(walk: &mut Walk<'_, 't>, kind: Kind, found: &Match<'t>, scope: &Enclosing) {
    let mut definition = define(walk, kind, found, scope);
    let bounds = found.node.child_by_field_name("bounds").map(children).unwrap_or_default();
    let is_trait = |bound: &Span| !walk.text.slice(bound).starts_with(['\'', '?']);
    definition.bases =
        bounds.into_iter().filter(Node::is_named).map(|bound| walk.span(bound)).filter(is_trait).collect();
    definition.annotation = walk.field(found.node, "type");
    definition.value = walk.field(found.node, "value");
    if let Some(body) = found.node.child_by_field_name("body") {
        // Variants, their fields and a trait's items are as visible as their owner.
        let exported = matches!(kind, Kind::Enum | Kind::Variable | Kind::Interface);
        let (private, decorators) = (scope.private || !definition.exported, scope.decorators.clone());
        walk.enter(body, Enclosing { exported, private, decorators, ..scope.inside(&definition) });
    } else if kind == Kind::Namespace {
        definition.target = Some(Target::Module(definition.name.clone()));
    }
    if definition.name != "_" {
        walk.add(definition);
    }
}

fn macro_definition(walk: &mut Walk<'_, '_>, found: &Match<'_>, scope: &Enclosing) {
    let mut definition = define(walk, Kind::Macro, found, scope);
    definition.exported |=
        definition.decorators.iter().any(|attribute| mentions(walk.text.slice(attribute), "macro_export"));
    walk.outline.macro_code.push(walk.span(found.node));
    walk.add(definition);
}

fn implementation<'t>(walk: &mut Walk<'_, 't>, found: &Match<'t>, scope: &Enclosing) {
    let written = walk.span(found.name);
    let path = type_path(walk.text.slice(&written)).map(|path| written.start + path.start..written.start + path.end);
    let subject = path.unwrap_or(written.clone());
    let name = collapse(identifier(walk.text.slice(&subject).rsplit("::").next().unwrap_or_default()));
    let owner = Definition { name, ..walk.definition(Kind::Class, found, scope) };
    let (interface, attributes) = (walk.field(found.node, "trait"), attributes_of(walk, found.node));
    if let Some(body) = found.node.child_by_field_name("body") {
        let decorators = [&scope.decorators[..], &attributes].concat();
        walk.enter(body, Enclosing { exported: interface.is_some(), decorators, ..scope.inside(&owner) });
    }
    let generics = walk.field(found.node, "type_parameters");
    walk.outline.implementations.push(Implementation {
        owner: owner.path(),
        subject,
        written,
        attributes,
        interface,
        generics,
        place: Definition { owner: owner.path(), span: owner.span.clone(), ..Definition::default() },
        span: owner.span,
    });
}

/// `a::Kiln` in `&'x mut a::Kiln<T>`; `None` for a tuple, a slice and their like.
fn type_path(written: &str) -> Option<Span> {
    let is_prefix = |text: &str| matches!(text, "&" | "*" | "const" | "mut" | "dyn") || text.starts_with('\'');
    let rest = Lexer::new(Language::Rust, written).skip_while(|token| is_prefix(token.text));
    let path = rest.take_while(|token| token.kind == TokenKind::Word || token.text == "::");
    path.map(|token| token.span()).reduce(|first, last| first.start..last.end)
}

/// A macro's invocation or an `extern` block, whose items belong to the scope around it.
fn wrapper<'t>(walk: &mut Walk<'_, 't>, found: &Match<'t>, scope: &Enclosing) {
    let head = walk.span(found.node).start..walk.span(found.name).start;
    let mut inner = scope.clone();
    if walk.text.slice(&head).trim_end().ends_with('!') {
        if !adds_no_names(walk.text.slice(&head)) {
            walk.outline.dynamic |= scope.owner_kind.is_none_or(|kind| kind == Kind::Namespace);
            walk.outline.macro_code.push(walk.span(found.node));
        }
        inner.decorators.push(head);
    }
    walk.enter(found.name, inner);
}
