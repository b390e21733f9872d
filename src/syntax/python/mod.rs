//! The outline of a Python file.

mod deprecation;
pub(super) mod lower;
mod reduce;

use tree_sitter::Node;

pub(super) use self::deprecation::docstring;
use super::Language;
use super::outline::{Definition, Kind, Outline, Star, Target};
use super::reader::{Enclosing, Grammar, Match, Reader, Walk, children};
use super::tokens::Lexer;
use crate::base::text::{Span, Text, is_identifier};
use crate::base::threads;

/// The least of a skeleton that is worth a thread.
const PART_BYTES: usize = 3 << 10;
const MOST_PARTS: usize = 4;

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_python::LANGUAGE.into(), include_str!("../../../queries/python/outline.scm"));

pub(super) fn outline(text: &Text) -> Option<Outline> {
    let skeleton = reduce::skeleton(text.as_str());
    let read = |part: &Span| {
        let mut reader = Reader::new(&GRAMMAR, text, &skeleton);
        let tree = reader.parse(part)?;
        reader.read(&tree, part, handle).map(|()| reader.outline)
    };
    let parts: Option<Vec<_>> = threads::map(&parts_of(skeleton.text()), read).into_iter().collect();
    let mut outline = parts?.into_iter().reduce(Outline::followed_by)?.indexed();
    mark_decorated(&mut outline, text);
    mark_attached(&mut outline);
    deprecation::mark(&mut outline, text);
    Some(outline)
}

/// A long skeleton in a few runs of statements. Every example that needs its file waits for it, so they are read at once.
fn parts_of(skeleton: &str) -> Vec<Span> {
    let count = (skeleton.len() / PART_BYTES).clamp(1, MOST_PARTS);
    let starts = if count > 1 { statement_starts(skeleton) } else { Vec::new() };
    let cut = |part: usize| starts.iter().copied().find(|&start| start >= part * skeleton.len() / count);
    let mut bounds: Vec<_> = [0].into_iter().chain((1..count).filter_map(cut)).collect();
    bounds.dedup();
    bounds.push(skeleton.len());
    bounds.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// The offsets at which the top-level statements start. A file with an open string or bracket is one statement.
pub(super) fn statement_starts(text: &str) -> Vec<usize> {
    let (mut lexer, mut starts, mut follows_decorator) = (Lexer::new(Language::Python, text), vec![0], false);
    while let Some(first) = lexer.next() {
        if !follows_decorator && !matches!(first.text, "elif" | "else" | "except" | "finally") {
            starts.push(first.start);
        }
        follows_decorator = first.text == "@";
        lexer.skip_suite(first, 0);
    }
    if lexer.confused() { vec![0] } else { starts }
}

fn handle<'t>(walk: &mut Walk<'_, 't>, found: &Match<'t>, scope: &Enclosing) {
    let node = found.node;
    match found.role {
        "function" if let Some(named) = walk.named_by(found, "name") => function(walk, &named, scope),
        "class" if let Some(named) = walk.named_by(found, "name") => class(walk, &named, scope),
        "type" => type_alias(walk, node, scope),
        "statement" => node.child(0).into_iter().for_each(|expression| assignment(walk, expression, scope)),
        "import" => import(walk, node, scope),
        "decorated" => {
            let decorators = children(node).into_iter().filter(|child| child.kind() == "decorator");
            let decorators = decorators.map(|decorator| walk.span(decorator)).collect();
            walk.enter(node, Enclosing { decorators, statement: Some(walk.span(node)), ..scope.clone() });
        }
        "if" => {
            let condition = walk.field(node, "condition").map_or("", |span| walk.text.slice(&span));
            let is_script = condition.contains("__main__") && condition.contains("==");
            walk.enter(node, Enclosing { private: scope.private || is_script, ..scope.clone() });
        }
        "for" | "with" => {
            let target = walk.child(node, "left").or_else(|| walk.child(walk.child(node, "value")?, "alias"));
            if let Some(name) = target {
                let hidden = Enclosing { statement: Some(walk.span(name)), private: true, ..scope.clone() };
                bind(walk, &Match { name, ..*found }, &hidden);
                walk.enter(node, scope.clone());
            }
        }
        _ => walk.enter(node, scope.clone()),
    }
}

fn define(walk: &Walk<'_, '_>, kind: Kind, found: &Match<'_>, scope: &Enclosing) -> Definition {
    let mut definition = walk.definition(kind, found, scope);
    definition.exported = !scope.private && !definition.name.starts_with('_');
    if matches!(kind, Kind::Function | Kind::Class) {
        definition.generics = walk.field(found.node, "type_parameters");
        definition.body = walk.field(found.node, "body");
    }
    definition.recipe_kind = match kind {
        _ if !definition.exported || !scope.owner.is_empty() => None,
        Kind::Function => Some("function_definition"),
        Kind::Class => Some("class_definition"),
        _ => None,
    };
    definition
}

fn function(walk: &mut Walk<'_, '_>, found: &Match<'_>, scope: &Enclosing) {
    walk.add(Definition {
        takes_receiver: scope.owner_kind == Some(Kind::Class),
        is_async: walk.source(found.node).starts_with("async"),
        parameters: walk.field(found.node, "parameters"),
        annotation: walk.field(found.node, "return_type"),
        ..define(walk, Kind::Function, found, scope)
    });
}

/// After `Kiln.fire = fire`, the class holds that function as if it stood in its body.
fn mark_attached(outline: &mut Outline) {
    for index in 0..outline.definitions.len() {
        let Definition { owner, owner_kind, .. } = &outline.definitions[index];
        if owner_kind.is_none() && !owner.is_empty() && outline.member("", owner).any(|it| it.kind == Kind::Class) {
            outline.definitions[index].takes_receiver = true;
        }
    }
}

/// Notes what the standard decorators make of each function, under whichever names they are imported.
fn mark_decorated(outline: &mut Outline, text: &Text) {
    for index in 0..outline.definitions.len() {
        let original = |decorator: &Span| {
            let path =
                text.slice(decorator).trim_start_matches('@').split(['(', '#']).next().unwrap_or_default().trim();
            match outline.member("", path).find_map(|import| import.target.as_ref()) {
                Some(Target::Item { name, .. }) => name.clone(),
                _ => path.rsplit('.').next().unwrap_or(path).to_owned(),
            }
        };
        let names: Vec<_> = outline.definitions[index].decorators.iter().map(original).collect();
        let function = &mut outline.definitions[index];
        for name in names.iter().filter(|_| function.kind == Kind::Function) {
            match name.as_str() {
                "overload" => function.is_stub = true,
                "classmethod" | "abstractclassmethod" => function.is_static = true,
                "staticmethod" | "abstractstaticmethod" => {
                    (function.is_static, function.takes_receiver) = (true, false)
                }
                "property" | "cached_property" | "classproperty" | "abstractproperty" => function.is_property = true,
                _ => {}
            }
        }
    }
}

fn class<'t>(walk: &mut Walk<'_, 't>, found: &Match<'t>, scope: &Enclosing) {
    let bases = walk.child(found.node, "superclasses").map(children).unwrap_or_default();
    let bases = bases.into_iter().filter(|base| base.is_named() && !base.is_extra()).map(|base| walk.span(base));
    let class = Definition { bases: bases.collect(), ..define(walk, Kind::Class, found, scope) };
    if let Some(body) = walk.child(found.node, "body") {
        walk.enter(body, scope.inside(&class));
    }
    walk.add(class);
}

fn type_alias(walk: &mut Walk<'_, '_>, node: Node<'_>, scope: &Enclosing) {
    let Some(name) = node.child_by_field_name("left") else { return };
    let mut alias = define(walk, Kind::TypeAlias, &Match { role: "type", node, name }, scope);
    if let Some(bracket) = alias.name.find('[') {
        alias.generics = Some(walk.span(name).start + bracket..walk.span(name).end);
        alias.name.truncate(bracket);
    }
    if is_identifier(&alias.name) {
        walk.add(Definition { value: walk.field(node, "right"), ..alias });
    }
}

/// Each link of `a = b = 1`.
fn assignment(walk: &mut Walk<'_, '_>, expression: Node<'_>, scope: &Enclosing) {
    let scope = Enclosing { statement: scope.statement.clone().or(Some(walk.span(expression))), ..scope.clone() };
    let mut next = Some(expression);
    while let Some(node) = next.filter(|node| node.kind() == "assignment") {
        if let Some(name) = walk.child(node, "left") {
            bind(walk, &Match { role: "assignment", node, name }, &scope);
        }
        next = walk.child(node, "right");
    }
}

/// Defines each name in an assignment's target.
fn bind(walk: &mut Walk<'_, '_>, found: &Match<'_>, scope: &Enclosing) {
    let mut targets = vec![found.name];
    while let Some(target) = targets.pop() {
        let (name, owner) = match target.kind() {
            "identifier" => (Some(target), None),
            "attribute" if scope.owner.is_empty() => {
                (target.child_by_field_name("attribute"), target.child_by_field_name("object"))
            }
            "attribute" | "subscript" => continue,
            _ => {
                targets.extend(children(target));
                continue;
            }
        };
        let Some(name) = name else { continue };
        let mut variable = define(walk, Kind::Variable, &Match { name, ..*found }, scope);
        // A function that a class holds is a method.
        variable.takes_receiver = scope.owner_kind == Some(Kind::Class);
        variable.owner = owner.map_or(variable.owner, |owner| walk.source(owner).to_owned());
        if target == found.name && found.role == "assignment" {
            variable.annotation = walk.field(found.node, "type");
            variable.value = walk.field(found.node, "right");
        }
        walk.add(variable);
    }
}

fn import(walk: &mut Walk<'_, '_>, node: Node<'_>, scope: &Enclosing) {
    let compact = |node: Node<'_>| walk.source(node).split_whitespace().collect::<String>();
    let from = walk.child(node, "module_name").map(compact);
    let from = from.or_else(|| (node.kind() == "future_import_statement").then(|| "__future__".to_owned()));
    let mut imports = Vec::new();
    for item in node.children_by_field_name("name", &mut node.walk()) {
        let alias = walk.child(item, "alias");
        let imported = compact(walk.child(item, "name").unwrap_or(item));
        let Some(name) = alias.or_else(|| item.named_child(0)) else { continue };
        let target = match &from {
            Some(module) => Target::Item { module: module.clone(), name: imported },
            None if alias.is_some() => Target::Module(imported),
            None => Target::Module(compact(name)),
        };
        let found = Match { role: "import", node, name };
        imports.push(Definition { target: Some(target), ..define(walk, Kind::Import, &found, scope) });
    }
    if let Some(module) = from.filter(|_| imports.is_empty()) {
        walk.outline.stars.push(Star { module, line: walk.line(node), owner: String::new(), exported: true });
    }
    walk.outline.definitions.extend(imports);
}
