//! `use` trees and `extern crate`.

use tree_sitter::Node;

use super::{define, identifier, is_public};
use crate::base::text::is_identifier;
use crate::syntax::outline::{Definition, Kind, Star, Target};
use crate::syntax::reader::{Enclosing, Match, Walk, children};

/// More segments than any real path has. Each name of a list holds a copy of them.
const LONGEST_PATH: usize = 64;

pub(super) fn declaration(walk: &mut Walk<'_, '_>, found: &Match<'_>, scope: &Enclosing) {
    let template = template(walk, found, scope);
    let mut pending = vec![(found.name, Vec::new())];
    while let Some((tree, mut path)) = pending.pop() {
        let own_path = match tree.kind() {
            "use_list" => None,
            "scoped_use_list" | "use_as_clause" => tree.child_by_field_name("path"),
            "use_wildcard" => tree.named_child(0),
            _ => Some(tree),
        };
        path.extend(
            own_path
                .into_iter()
                .flat_map(|part| walk.source(part).split("::"))
                .map(|segment| identifier(segment.trim())),
        );
        match tree.kind() {
            _ if path.len() > LONGEST_PATH => walk.outline.damaged = true,
            "use_list" | "scoped_use_list" => {
                let items = children(tree.child_by_field_name("list").unwrap_or(tree)).into_iter();
                pending
                    .extend(items.filter(|item| item.is_named() && !item.is_extra()).map(|item| (item, path.clone())));
            }
            "use_wildcard" => {
                let (line, owner, exported) = (walk.line(tree), scope.owner.clone(), template.exported);
                walk.outline.stars.push(Star { module: path.join("::"), line, owner, exported });
            }
            _ => bind(walk, tree, &path, &template),
        }
    }
}

pub(super) fn external_crate(walk: &mut Walk<'_, '_>, found: &Match<'_>, scope: &Enclosing) {
    let path: &[&str] = match walk.source(found.name) {
        "self" => &["crate"],
        name => &["", name],
    };
    bind(walk, found.node, path, &template(walk, found, scope));
}

/// What all the names of one declaration share.
fn template(walk: &Walk<'_, '_>, found: &Match<'_>, scope: &Enclosing) -> Definition {
    let kind = if is_public(walk.source(found.node)) { Kind::Reexport } else { Kind::Import };
    Definition { name: String::new(), ..define(walk, kind, found, scope) }
}

fn bind(walk: &mut Walk<'_, '_>, leaf: Node<'_>, path: &[&str], template: &Definition) {
    let path = path.strip_suffix(&["self"]).filter(|module| !module.is_empty()).unwrap_or(path);
    let Some((&last, module)) = path.split_last() else { return };
    let alias = leaf.child_by_field_name("alias");
    let name = alias.map_or(last, |alias| identifier(walk.source(alias)));
    let line = walk.line(alias.or_else(|| leaf.child_by_field_name("name")).unwrap_or(leaf));
    let module = if module == [""] { "::".to_owned() } else { module.join("::") };
    // In a broken tree, a leaf may be any text.
    if name != "_" && is_identifier(name) {
        let target = Some(Target::Item { module, name: last.to_owned() });
        walk.add(Definition { name: name.to_owned(), line, target, ..template.clone() });
    }
}
