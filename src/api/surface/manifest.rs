//! The entry points that a `package.json` names, traced back from built files to their source.

use serde_json::Value;

use super::{Package, file_in};
use crate::api::modules::typescript::at;
use crate::base::regex;
use crate::source::{SourceFile, Tree, path};
use crate::syntax::Language;

pub(super) struct Manifest {
    pub(super) folder: String,
    json: Value,
}

/// One path that users may import, with its target under each condition.
pub(super) struct Entry<'a> {
    pub(super) subpath: &'a str,
    targets: Vec<&'a str>,
}

impl Manifest {
    fn read(tree: &Tree, folder: &str) -> Option<Self> {
        let json = serde_json::from_str(file_in(tree, folder, "package.json")?.text().as_str()).ok()?;
        Some(Self { folder: folder.to_owned(), json })
    }

    /// The package of that name, else the one that is cited most, else the one at the root.
    pub(super) fn find(tree: &Tree, package: &Package<'_>) -> Option<Self> {
        let is_named = |it: &Self| it.json["name"].as_str().is_some_and(|name| package.is_named(name));
        let is_library = |it: &Self| it.json["workspaces"].is_null() && it.entries().next().is_some();
        let has_name = |folder: &&str| Self::read(tree, folder).is_some_and(|it| it.json["name"].is_string());
        let named = || {
            let paths = tree.listing().paths.into_iter().filter(|it| path::file_name(it) == "package.json");
            let inside = paths.filter(|it| path::below(package.root, it).is_some());
            inside.filter_map(|it| Self::read(tree, path::parent(it))).filter(is_named).find(is_library)
        };
        (Self::read(tree, package.root).filter(is_named).filter(is_library))
            .or_else(named)
            .or_else(|| Self::read(tree, package.most_cited(|file| path::ancestors(file).find(has_name))?))
            .or_else(|| Self::read(tree, package.root))
    }

    /// The main entry first. A pattern such as `./*` opens the package's files and declares no API, so it is left out.
    pub(super) fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        let exports = &self.json["exports"];
        let mut entries = match exports.as_object().filter(|it| it.keys().any(|key| key.starts_with('.'))) {
            Some(subpaths) => subpaths.iter().map(|(subpath, value)| Entry::new(subpath, [value])).collect(),
            None if !exports.is_null() => vec![Entry::new(".", [exports])],
            None => vec![Entry::new(".", ["source", "types", "typings", "module", "main"].map(|it| &self.json[it]))],
        };
        entries.sort_by_key(|entry| !entry.is_main());
        entries.into_iter().filter(|entry| !entry.subpath.contains('*') && !entry.targets.is_empty())
    }
}

impl<'a> Entry<'a> {
    fn new(subpath: &'a str, values: impl IntoIterator<Item = &'a Value>) -> Self {
        let is_code = |target: &&str| Language::of(target).is_some() || !path::file_name(target).contains('.');
        Self { subpath, targets: values.into_iter().flat_map(strings).filter(is_code).collect() }
    }

    pub(super) fn is_main(&self) -> bool {
        self.subpath == "."
    }

    /// Source before built files, and declarations before JavaScript, since only they have the types.
    pub(super) fn source<'t>(&self, tree: &'t Tree, folder: &str) -> Option<&'t SourceFile> {
        let find = |target: &str| at(tree, &path::join(folder, target)?);
        let targets = || self.targets.iter().copied();
        let shipped: Vec<_> = targets().filter_map(find).collect();
        let is_declaration = |file: &&SourceFile| regex!(r"\.d\.[cm]?ts$").is_match(&file.path);
        let is_typescript = |file: &&SourceFile| file.language != Some(Language::JavaScript) && !is_declaration(file);
        (shipped.iter().copied().find(is_typescript))
            .or_else(|| targets().flat_map(sources_of).find_map(|it| find(&it)))
            .or_else(|| shipped.iter().copied().find(is_declaration))
            .or_else(|| shipped.first().copied())
            .or_else(|| find(&format!("src/{}", self.subpath)).filter(|_| !self.is_main()))
    }
}

/// The strings under any nesting of conditions and fallback lists.
fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(target) => vec![target],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(conditions) => conditions.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

/// Where a built file may come from: `dist/esm/pot.js` from `src/esm/pot`, `src/pot` or `pot`.
fn sources_of(target: &str) -> Vec<String> {
    let built = regex!(r"^(dist|build|out|output|lib|esm?|[cm]js|commonjs|umd|dts|types|typings|(dist|lib)-\w+)/");
    let extension = regex!(r"(\.(d|min|esm|cjs|umd))*\.[cm]?[jt]sx?$");
    let stem = extension.replace(target.trim_start_matches("./"), "");
    let tails: Vec<_> = std::iter::successors(Some(&*stem), |rest| Some(&rest[built.find(rest)?.end()..])).collect();
    let below = |home: &'static str| tails.iter().skip(1).map(move |tail| format!("{home}{tail}"));
    let is_output = regex!("^(dist|build|out)").is_match(&stem);
    let elsewhere = below("lib/").chain(below("")).filter(|_| is_output);
    below("src/").chain(below("source/")).chain(elsewhere).collect()
}
