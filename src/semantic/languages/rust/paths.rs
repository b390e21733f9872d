//! Rust's paths, `use` declarations and globs.

use super::modules;
use crate::semantic::answer::Answer;
use crate::semantic::model::{Lookup, Reach};
use crate::semantic::reason::Reason;
use crate::semantic::symbol::Symbol;
use crate::semantic::value::{Module, Value};
use crate::source::SourceFile;
use crate::syntax::rust::adds_no_names;
use crate::syntax::{Kind, Star};

/// The innermost inline module that the definition `path` of `file` is or lies in, or else the file.
fn module_around<'t>(file: &'t SourceFile, path: &str) -> Module<'t> {
    let mut prefixes = std::iter::successors(Some(path), |prefix| Some(prefix.rsplit_once('.')?.0));
    let inline = prefixes.find_map(|prefix| {
        let (owner, name) = prefix.rsplit_once('.').unwrap_or(("", prefix));
        let is_inline =
            |symbol: &Symbol<'_>| symbol.definition.kind == Kind::Namespace && symbol.definition.body.is_some();
        Symbol::all_named(file, owner, name).into_iter().find(is_inline)
    });
    inline.map_or(Module::File(file), Module::Inline)
}

/// What may stand before a `::`.
fn without_functions(answer: Answer<'_>) -> Answer<'_> {
    answer.filter(|value| !matches!(value, Value::Function(_)))
}

fn file_or_unknown<'t>(file: Option<&'t SourceFile>, written: &str) -> Answer<'t> {
    file.map_or_else(|| Answer::Unknown(Reason::Value(written.to_owned())), |file| Module::File(file).into())
}

/// A path as written in `file`, inside the definition `owner`.
pub(super) fn path<'t>(
    lookup: &mut Lookup<'t>,
    file: &'t SourceFile,
    owner: &str,
    first: &str,
    rest: &[&str],
) -> Answer<'t> {
    let here = Answer::from(module_around(file, owner));
    let head = match first {
        "crate" => file_or_unknown(modules::crate_root(lookup.model, file), first),
        "self" => here,
        "super" => parent(lookup, &here),
        _ if rest.is_empty() => lookup.member(&here, first, Reach::Inside),
        _ => match without_functions(lookup.member(&here, first, Reach::Inside)) {
            local if local.is_bound() => local,
            _ => lookup.model.import(file, first),
        },
    };
    below(lookup, head, rest)
}

fn below<'t>(lookup: &mut Lookup<'t>, head: Answer<'t>, segments: &[&str]) -> Answer<'t> {
    segments.iter().fold(head, |owner, &segment| match segment {
        "self" => without_functions(owner),
        "super" => parent(lookup, &owner),
        _ => lookup.member(&without_functions(owner), segment, Reach::Inside),
    })
}

fn parent<'t>(lookup: &Lookup<'t>, module: &Answer<'t>) -> Answer<'t> {
    match module.module() {
        Some(Module::Inline(inline)) => module_around(inline.file, &inline.definition.owner).into(),
        other => file_or_unknown(other.and_then(|module| modules::parent(lookup.model, module.file()?)), "super"),
    }
}

/// What `module::last` leads to in a `use`, where a path may start at another crate.
fn use_path<'t>(lookup: &mut Lookup<'t>, file: &'t SourceFile, owner: &str, module: &str, last: &str) -> Answer<'t> {
    let segments: Vec<_> = module.split("::").filter(|segment| !segment.is_empty()).chain([last]).collect();
    let (first, rest) = (segments[0], &segments[1..]);
    if module.starts_with("::") {
        return below(lookup, lookup.model.import(file, first), rest);
    }
    match path(lookup, file, owner, first, rest) {
        unbound if rest.is_empty() && !unbound.is_bound() => lookup.model.import(file, first),
        found => found,
    }
}

/// What a `use` or an `extern crate` leads to.
pub(super) fn used<'t>(lookup: &mut Lookup<'t>, import: Symbol<'t>, module: &str, name: &str) -> Answer<'t> {
    use_path(lookup, import.file, &import.definition.owner, module, name)
}

/// The module or enum whose names a glob brings.
pub(super) fn glob_source<'t>(lookup: &mut Lookup<'t>, file: &'t SourceFile, star: &Star) -> Answer<'t> {
    use_path(lookup, file, &star.owner, &star.module, "self")
}

pub(super) fn through_glob<'t>(lookup: &mut Lookup<'t>, file: &'t SourceFile, star: &Star, name: &str) -> Answer<'t> {
    let source = glob_source(lookup, file, star);
    match source.declarations().find(|symbol| symbol.definition.kind == Kind::Enum) {
        // Of an enum only the variants come along.
        Some(variants) => {
            variants.children_named(name).into_iter().filter(|child| child.definition.kind == Kind::Variable).collect()
        }
        None => lookup.starred(&source, star, name, Reach::Inside),
    }
}

/// The derive or attribute macro in the scope `owner` that may make `name`, as `KilnBuilder` is made from `Kiln`.
pub(super) fn deriving_attribute<'t>(file: &'t SourceFile, owner: &str, name: &str) -> Option<&'t str> {
    let plain = |name: &str| name.replace('_', "").to_lowercase();
    let (name, items) = (plain(name), file.outline().ok()?.members(owner));
    let namesakes = items
        .filter(|item| !item.decorators.is_empty() && item.kind.is_declaration() && name.contains(&plain(&item.name)));
    namesakes
        .flat_map(|definition| Symbol { file, definition }.decorators())
        .find(|attribute| !adds_no_names(attribute))
}
