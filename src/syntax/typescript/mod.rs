//! The outline of a TypeScript, TSX or JavaScript file.

mod commonjs;
pub(super) mod lower;
mod modules;
mod reduce;

use tree_sitter::Node;

use super::outline::{Definition, Kind, Outline, Target};
use super::reader::{Enclosing, Grammar, Match, Reader, Walk, children};
use super::tokens::Lexer;
use super::{Language, comments};
use crate::base::regex;
use crate::base::text::{Span, Text, mentions};

const PATTERNS: &str = include_str!("../../../queries/typescript/outline.scm");
static TYPESCRIPT: Grammar = Grammar::new(|| tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(), PATTERNS);
static TSX: Grammar = Grammar::new(|| tree_sitter_typescript::LANGUAGE_TSX.into(), PATTERNS);

pub(super) fn outline(language: Language, text: &Text) -> Option<Outline> {
    let mut lexer = Lexer::new(language, text.as_str());
    let tokens: Vec<_> = lexer.by_ref().collect();
    let reduced = reduce::reduce(text.as_str(), &tokens, lexer.confused());
    // JavaScript goes to TSX, which also reads Flow's annotations; `<T>value` keeps TypeScript on its own grammar.
    let grammar = if language == Language::TypeScript { &TYPESCRIPT } else { &TSX };
    let mut reader = Reader::new(grammar, text, &reduced.skeleton);
    let whole = 0..reduced.skeleton.text().len();
    let tree = reader.parse(&whole)?;
    if tree.root_node().has_error() {
        // One error can swallow the statements after it, so each is parsed alone.
        let bounds: Vec<_> = std::iter::once(0).chain(reduced.statements).chain([whole.end]).collect();
        for part in bounds.windows(2).map(|pair| pair[0]..pair[1]) {
            let (tree, known) = (reader.parse(&part)?, reader.outline.definitions.len());
            reader.read(&tree, &part, handle)?;
            let head =
                declared_head(text, reduced.skeleton.original_span(part)).filter(|_| tree.root_node().has_error());
            let is_lost = |head: &Definition| {
                reader.outline.definitions[known..].iter().all(|definition| definition.name != head.name)
            };
            reader.outline.definitions.extend(head.filter(is_lost));
        }
    } else {
        reader.read(&tree, &whole, handle)?;
    }
    commonjs::complete(&mut reader.outline, text, &tokens);
    comments::mark_deprecated(&mut reader.outline, text);
    mark_internal(&mut reader.outline, text);
    Some(reader.outline.indexed())
}

/// `@internal` takes a definition out of the published declarations.
fn mark_internal(outline: &mut Outline, text: &Text) {
    if mentions(text.as_str(), "@internal") {
        for definition in &mut outline.definitions {
            let comment = comments::block_before(text, definition);
            definition.is_hidden = comment.is_some_and(|comment| mentions(comment, "@internal"));
        }
    }
}

/// The declaration that a statement starts with. An error further on is no reason to doubt that head.
fn declared_head(text: &Text, statement: Span) -> Option<Definition> {
    let head = regex!(
        r"^(export\s+)?(default\s+)?(?:(?:declare|abstract|async)\s+)*(function|class|interface|type|(?:const\s+)?enum|namespace|const|let|var)[\s*]+([A-Za-z_$][A-Za-z0-9_$]*)"
    )
    .captures(text.slice(&statement))?;
    let kind = match &head[3] {
        "function" => Kind::Function,
        "class" => Kind::Class,
        "interface" => Kind::Interface,
        "type" => Kind::TypeAlias,
        "namespace" => Kind::Namespace,
        "const" | "let" | "var" => Kind::Variable,
        _ => Kind::Enum,
    };
    let exported = head.get(1).is_some() && head.get(2).is_none();
    Some(Definition {
        name: head[4].to_owned(),
        kind,
        line: text.line_of(statement.start + head.get(4)?.start()),
        offset: statement.start + head.get(4)?.start(),
        exported,
        recipe_kind: (exported && !matches!(&head[3], "let" | "var" | "namespace")).then_some("export_statement"),
        span: statement,
        ..Definition::default()
    })
}

fn handle<'t>(walk: &mut Walk<'_, 't>, found: &Match<'t>, scope: &Enclosing) {
    let node = found.node;
    match found.role {
        "function" => function(walk, found, scope),
        "class" => container(walk, Kind::Class, found, scope),
        "interface" => container(walk, Kind::Interface, found, scope),
        "enum" => container(walk, Kind::Enum, found, scope),
        "namespace" => namespace(walk, found, scope),
        "variable" if found.name.kind() != "identifier" => destructure(walk, found, scope),
        "type" | "variable" | "field" => {
            let definition = member(walk, found, node.child_by_field_name("value"), scope);
            walk.add(definition);
        }
        "enum-member" if scope.owner_kind == Some(Kind::Enum) => {
            walk.add(walk.definition(Kind::Variable, found, scope))
        }
        "shorthand" => {
            let target = Some(Target::Local(walk.source(node).to_owned()));
            walk.add(Definition { target, ..walk.definition(Kind::Reexport, found, scope) });
        }
        "export" => modules::export(walk, node, scope),
        "export-item" => modules::item(walk, Kind::Reexport, found, scope),
        "export-namespace" => modules::namespace(walk, Kind::Reexport, found, scope),
        "import" => modules::import(walk, node, scope),
        "import-clause" => modules::import_clause(walk, found, scope),
        "import-item" => modules::item(walk, Kind::Import, found, scope),
        "import-namespace" | "import-alias" => modules::namespace(walk, Kind::Import, found, scope),
        "assignment" => modules::assignment(walk, found, scope),
        "statement" => {
            let is_mutable = matches!(node.child(0).map(|keyword| keyword.kind()), Some("let" | "var"));
            let statement = scope.statement.clone().or_else(|| Some(walk.span(node)));
            walk.enter(
                node,
                Enclosing { statement, recipe_kind: scope.recipe_kind.filter(|_| !is_mutable), ..scope.clone() },
            );
        }
        "block" if node.kind() == "statement_block" => walk.enter(node, Enclosing { statement: None, ..scope.clone() }),
        "block" => walk.enter(node, scope.clone()),
        _ => {}
    }
}

/// The type in a `: Type` annotation.
fn annotated(walk: &Walk<'_, '_>, node: Node<'_>, field: &str) -> Option<Span> {
    let annotation = node.child_by_field_name(field)?;
    Some(walk.span(annotation.child(1)?).start..walk.span(annotation).end)
}

fn declare(walk: &Walk<'_, '_>, kind: Kind, found: &Match<'_>, scope: &Enclosing) -> Definition {
    let mut definition = walk.definition(kind, found, scope);
    let parts = children(found.node);
    definition.is_optional = parts.iter().any(|part| part.kind() == "?");
    for part in parts.into_iter().take_while(|part| *part != found.name) {
        match part.kind() {
            "async" => definition.is_async = true,
            "static" => definition.is_static = true,
            "decorator" => definition.decorators.push(walk.span(part)),
            "accessibility_modifier" => definition.exported &= walk.source(part) == "public",
            _ => {}
        }
    }
    let may_follow_decorator =
        || walk.text.slice(&(0..definition.span.start)).trim_end().ends_with(|c| !";{}".contains(c));
    if scope.owner_kind == Some(Kind::Class) && may_follow_decorator() {
        // A method's decorators are its siblings.
        let before = std::iter::successors(found.node.prev_sibling(), Node::prev_sibling);
        for decorator in before.take_while(|sibling| sibling.kind() == "decorator") {
            definition.span.start = walk.span(decorator).start;
            definition.decorators.push(walk.span(decorator));
        }
    }
    definition.generics = walk.field(found.node, "type_parameters");
    definition.body = walk.field(found.node, "body");
    definition
}

fn function(walk: &mut Walk<'_, '_>, found: &Match<'_>, scope: &Enclosing) {
    let function = declare(walk, Kind::Function, found, scope);
    walk.add(Definition {
        is_stub: function.body.is_none(),
        parameters: walk.field(found.node, "parameters"),
        annotation: annotated(walk, found.node, "return_type"),
        ..function
    });
}

/// A variable, field or alias, whose value may have members of its own.
fn member<'t>(walk: &mut Walk<'_, 't>, found: &Match<'t>, value: Option<Node<'t>>, scope: &Enclosing) -> Definition {
    let kind = if found.role == "type" { Kind::TypeAlias } else { Kind::Variable };
    let definition = Definition {
        annotation: annotated(walk, found.node, "type"),
        value: value.map(|value| walk.span(value)),
        target: value.and_then(|value| modules::required(walk.source(value))).map(Target::Module),
        ..declare(walk, kind, found, scope)
    };
    members_of(walk, value, &definition, scope);
    definition
}

/// The expression inside `as` and `satisfies`.
fn unwrapped(mut value: Node<'_>) -> Node<'_> {
    while let Some(inner) = value.child(0).filter(|_| matches!(value.kind(), "as_expression" | "satisfies_expression"))
    {
        value = inner;
    }
    value
}

fn members_of<'t>(walk: &mut Walk<'_, 't>, value: Option<Node<'t>>, owner: &Definition, scope: &Enclosing) {
    let mut values = Vec::from_iter(value.map(unwrapped));
    while let Some(value) = values.pop() {
        match value.kind() {
            "object" | "object_type" | "class_body" | "interface_body" | "enum_body" => {
                walk.enter(value, Enclosing { exported: true, ..scope.inside(owner) });
            }
            "class" | "intersection_type" => values.extend(children(value)),
            _ => {}
        }
    }
}

fn container<'t>(walk: &mut Walk<'_, 't>, kind: Kind, found: &Match<'t>, scope: &Enclosing) {
    let mut definition = declare(walk, kind, found, scope);
    let heritage = children(found.node).into_iter().flat_map(|part| match part.kind() {
        "class_heritage" => children(part),
        _ => vec![part],
    });
    for clause in heritage {
        match clause.kind() {
            "extends_clause" => {
                definition.bases.extend(clause.child(1).map(|base| walk.span(base).start..walk.span(clause).end))
            }
            "extends_type_clause" => {
                definition
                    .bases
                    .extend(children(clause).into_iter().filter(Node::is_named).map(|base| walk.span(base)));
            }
            _ => {}
        }
    }
    members_of(walk, found.node.child_by_field_name("body"), &definition, scope);
    walk.add(definition);
}

fn namespace<'t>(walk: &mut Walk<'_, 't>, found: &Match<'t>, scope: &Enclosing) {
    let mut inner = Enclosing { private: scope.private, owner: scope.owner.clone(), ..Enclosing::default() };
    // `declare module "m"` describes a module, so its contents count as the top level.
    if found.name.kind() == "string" {
        let module = walk.source(found.name).trim_matches(['"', '\'']).to_owned();
        walk.outline.ambient_modules.push((module, walk.span(found.node)));
    } else {
        for name in walk.source(found.name).split('.') {
            if !inner.is_within_limit() {
                break;
            }
            let mut definition = declare(walk, Kind::Namespace, found, scope);
            (definition.name, definition.owner, definition.recipe_kind) = (name.trim().to_owned(), inner.owner, None);
            inner = scope.inside(&definition);
            walk.add(definition);
        }
    }
    if let Some(body) = found.node.child_by_field_name("body") {
        walk.enter(body, inner);
    }
}

fn destructure(walk: &mut Walk<'_, '_>, found: &Match<'_>, scope: &Enclosing) {
    let module = found.node.child_by_field_name("value").and_then(|value| modules::required(walk.source(value)));
    let mut patterns = vec![(found.name, None)];
    while let Some((pattern, key)) = patterns.pop() {
        match pattern.kind() {
            "identifier" | "shorthand_property_identifier_pattern" => {
                let imported = walk.source(key.unwrap_or(pattern)).to_owned();
                let target = module.clone().map(|module| Target::Item { module, name: imported });
                let kind = if target.is_some() { Kind::Import } else { Kind::Variable };
                let definition = walk.definition(kind, &Match { name: pattern, ..*found }, scope);
                walk.add(Definition { target, recipe_kind: None, ..definition });
            }
            "pair_pattern" => {
                patterns.extend(
                    pattern.child_by_field_name("value").map(|inner| (inner, pattern.child_by_field_name("key"))),
                );
            }
            "assignment_pattern" | "object_assignment_pattern" => {
                patterns.extend(pattern.child_by_field_name("left").map(|inner| (inner, key)));
            }
            _ => patterns.extend(children(pattern).into_iter().map(|inner| (inner, None))),
        }
    }
}
