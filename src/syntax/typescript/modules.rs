//! Imports and exports, of ES modules and of CommonJS.

use tree_sitter::Node;

use super::{commonjs, member, members_of, unwrapped};
use crate::base::regex;
use crate::syntax::outline::{Definition, Kind, Star, Target};
use crate::syntax::reader::{Enclosing, Match, Walk, children};

fn module_of(walk: &Walk<'_, '_>, node: Node<'_>) -> Option<String> {
    node.child_by_field_name("source").map(|source| walk.source(source).trim_matches(['"', '\'']).to_owned())
}

/// The module in `require("module")`.
pub(super) fn required(value: &str) -> Option<String> {
    let call =
        value.starts_with("require").then(|| regex!(r#"^require\s*\(\s*["']([^"']+)["']\s*\)$"#).captures(value))??;
    Some(call[1].to_owned())
}

pub(super) fn export<'t>(walk: &mut Walk<'_, 't>, node: Node<'t>, outer: &Enclosing) {
    let parts = children(node);
    let part = |kind: &str| parts.iter().copied().find(|part| part.kind() == kind);
    let decorators = parts.iter().filter(|part| part.kind() == "decorator").map(|part| walk.span(*part));
    let mut scope = Enclosing {
        statement: Some(walk.span(node)),
        exported: true,
        decorators: decorators.collect(),
        module: module_of(walk, node),
        recipe_kind: outer.owner.is_empty().then_some("export_statement"),
        ..outer.clone()
    };
    if let (Some(module), Some(_)) = (&scope.module, part("*")) {
        let star = Star { module: module.clone(), line: walk.line(node), owner: scope.owner.clone(), exported: true };
        walk.outline.stars.push(star);
    }
    if let Some(value) = part("=").and_then(|sign| sign.next_named_sibling()) {
        let is_path = matches!(value.kind(), "identifier" | "member_expression");
        walk.outline.export_assignment = is_path.then(|| walk.source(value).to_owned());
        walk.outline.dynamic |= !is_path;
    }
    if let Some(keyword) = part("default") {
        default_export(walk, &Match { role: "export", node, name: keyword }, &scope);
        let is_function =
            node.child_by_field_name("declaration").is_some_and(|declaration| declaration.kind().contains("function"));
        scope.recipe_kind = scope.recipe_kind.filter(|_| is_function);
        scope.exported = false;
    }
    walk.enter(node, scope);
}

fn default_export<'t>(walk: &mut Walk<'_, 't>, found: &Match<'t>, scope: &Enclosing) {
    let default = Definition { recipe_kind: None, ..walk.definition(Kind::Variable, found, scope) };
    let value = found.node.child_by_field_name("value");
    let declared =
        found.node.child_by_field_name("declaration").and_then(|declaration| declaration.child_by_field_name("name"));
    let Some(name) = declared.or(value.filter(|value| value.kind() == "identifier")) else {
        let default = Definition { value: value.map(|value| walk.span(value)), offset: default.span.start, ..default };
        members_of(walk, value, &default, scope);
        return walk.add(default);
    };
    let name = walk.source(name).to_owned();
    let default = Definition { kind: Kind::Reexport, target: Some(Target::Local(name.clone())), ..default };
    if declared.is_none() {
        walk.add(Definition { name, exported: false, ..default.clone() });
    }
    walk.add(default);
}

/// An item between the braces of an import or an export.
pub(super) fn item(walk: &mut Walk<'_, '_>, kind: Kind, found: &Match<'_>, scope: &Enclosing) {
    let name = walk.source(found.name).trim_matches(['"', '\'']).to_owned();
    let target = match scope.module.clone() {
        Some(module) => Target::Item { module, name },
        None => Target::Local(name),
    };
    let exposed = Match { name: found.node.child_by_field_name("alias").unwrap_or(found.name), ..*found };
    let recipe_kind = scope.recipe_kind.map(|_| "export_specifier");
    walk.add(Definition { target: Some(target), recipe_kind, ..walk.definition(kind, &exposed, scope) });
}

/// `* as name`, `name = require("module")` or `name = Other.name`.
pub(super) fn namespace(walk: &mut Walk<'_, '_>, kind: Kind, found: &Match<'_>, scope: &Enclosing) {
    let last = || children(found.node).pop().unwrap_or(found.name);
    let name = if found.name == found.node { last() } else { found.name };
    let aliased = found.node.named_child(1).filter(|_| found.role == "import-alias");
    let module = || scope.module.clone().or_else(|| module_of(walk, found.node)).map(Target::Module);
    let target = aliased.map(|path| Target::Local(walk.source(path).to_owned())).or_else(module);
    walk.add(Definition { target, ..walk.definition(kind, &Match { name, ..*found }, scope) });
}

pub(super) fn import<'t>(walk: &mut Walk<'_, 't>, node: Node<'t>, scope: &Enclosing) {
    walk.enter(node, Enclosing { statement: Some(walk.span(node)), module: module_of(walk, node), ..scope.clone() });
}

pub(super) fn import_clause<'t>(walk: &mut Walk<'_, 't>, found: &Match<'t>, scope: &Enclosing) {
    if let Some(name) = found.node.named_child(0).filter(|child| child.kind() == "identifier") {
        let target = scope.module.clone().map(|module| Target::Item { module, name: "default".into() });
        walk.add(Definition { target, ..walk.definition(Kind::Import, &Match { name, ..*found }, scope) });
    }
    walk.enter(found.node, scope.clone());
}

/// `exports.a = …`, `module.exports = …`, `A.b = …` and `A.prototype.b = …`.
pub(super) fn assignment<'t>(walk: &mut Walk<'_, 't>, found: &Match<'t>, scope: &Enclosing) {
    let field = |name: &str| found.name.child_by_field_name(name);
    let (Some(object), Some(name), Some(value)) =
        (field("object"), field("property"), found.node.child_by_field_name("right"))
    else {
        return;
    };
    if value.kind() == "assignment_expression" {
        walk.enter(found.node, scope.clone());
    }
    let found = Match { name, ..*found };
    let owner = match (walk.source(object), walk.source(name)) {
        ("module", "exports") => return module_exports(walk, &found, value, scope),
        ("exports" | "module.exports", _) => "",
        (owner, _) => owner.trim_end_matches(".prototype"),
    };
    let scope = Enclosing { owner: owner.to_owned(), exported: true, ..scope.clone() };
    let definition = member(walk, &found, Some(value), &scope);
    // The compiler's `exports.a = exports.b = void 0` only reserves the names.
    if !walk.source(value).ends_with("void 0") {
        walk.add(definition);
    }
}

fn module_exports<'t>(walk: &mut Walk<'_, 't>, found: &Match<'t>, value: Node<'t>, scope: &Enclosing) {
    if unwrapped(value).kind() == "object" {
        return walk.enter(unwrapped(value), Enclosing { exported: true, ..Enclosing::default() });
    }
    if let Some(module) = required(walk.source(value)) {
        walk.outline.stars.push(Star { module, line: walk.line(value), owner: String::new(), exported: true });
    }
    let whole = match value.kind() {
        "identifier" => Some(walk.source(value)),
        "function_expression" | "arrow_function" => Some("default"),
        _ => None,
    };
    if let Some(whole) = whole.filter(|_| commonjs::exports_nothing_else(walk.text)) {
        walk.outline.export_assignment = Some(whole.to_owned());
    }
    let default =
        Definition { exported: true, value: Some(walk.span(value)), ..walk.definition(Kind::Variable, found, scope) };
    if let Some(name) = value.child_by_field_name("name") {
        let named = Definition { name: walk.source(name).to_owned(), line: walk.line(name), ..default.clone() };
        members_of(walk, Some(value), &named, scope);
        walk.add(named);
    }
    walk.add(Definition { name: "default".into(), ..default });
}
