//! The `exports` and `imports` of a `package.json`, chosen as Node and TypeScript choose them, and traced to source.

use std::sync::Arc;

use serde_json::Value;

use super::files::{self, Prefer, is_declaration, is_source};
use super::specifier::best_match;
use super::tsconfig::Tsconfig;
use crate::semantic::model::Model;
use crate::source::{Ecosystem, Range, SourceFile, Tree, Unread, path};
use crate::syntax::Language;

/// The conditions that are set for one who imports a package, or requires it, in Node.
const CONDITIONS: [&str; 6] = ["node", "node-addons", "module-sync", "import", "require", "default"];

/// The platforms besides Node whose entry is read.
const ALTERNATIVES: usize = 8;

pub(super) struct Manifest<'t> {
    pub(super) tree: &'t Tree,
    /// It is a release, and no checkout: all that it has is built, and any source in it is only for reading.
    pub(super) is_installed: bool,
    pub(super) folder: &'t str,
    pub(super) json: Arc<Value>,
    /// Those that the package's `tsconfig.json` sets too.
    custom_conditions: Vec<String>,
}

impl<'t> Manifest<'t> {
    pub(super) fn read(model: &'t Model<'t>, tree: &'t Tree, folder: &str) -> Option<Self> {
        let file = tree.file_in(folder, "package.json")?;
        let json = file.note(|| serde_json::from_str::<Value>(file.text().as_str()).unwrap_or_default());
        // A member of a workspace is linked into `node_modules`, and lies outside it.
        let is_installed =
            model.environment.is_installed(tree) && file.path.split('/').any(|name| name == "node_modules");
        let config = (!is_installed).then(|| Tsconfig::around(model, file)).flatten();
        let custom_conditions = config.map(|config| config.conditions.clone()).unwrap_or_default();
        json.is_object().then(|| Self { tree, is_installed, folder: path::parent(&file.path), json, custom_conditions })
    }

    /// `exports` by sub-path, unless it has only the main entry.
    fn subpath_table(&self) -> Option<&serde_json::Map<String, Value>> {
        self.json["exports"].as_object().filter(|table| table.keys().any(|key| key.starts_with('.')))
    }

    /// The paths of code that users may import, the main one first. A pattern such as `./*` opens the package's files
    /// and declares no API, so it is left out.
    pub(super) fn subpaths(&self) -> Vec<&str> {
        let mut subpaths =
            self.subpath_table().map_or_else(|| vec!["."], |table| table.keys().map(String::as_str).collect());
        subpaths.retain(|subpath| !subpath.contains('*') && !self.exported(subpath).is_empty());
        subpaths.sort_by_key(|subpath| *subpath != ".");
        subpaths
    }

    pub(super) fn has_patterns(&self) -> bool {
        self.subpath_table().is_some_and(|table| table.keys().any(|subpath| subpath.contains('*')))
    }

    /// What `.` or `./racks` leads to, the likeliest first.
    fn exported(&self, subpath: &str) -> Vec<String> {
        let mut targets = match (self.subpath_table(), &self.json["exports"]) {
            (Some(table), _) => self.look_up(table, subpath),
            (None, Value::Null) if subpath == "." => {
                let fields = ["source", "types", "typings", "module", "main"];
                let declared = self.json["types"].as_str().or(self.json["typings"].as_str()).unwrap_or("index.d.ts");
                let named = fields.into_iter().filter_map(|field| self.json[field].as_str()).map(str::to_owned);
                self.for_newest_compiler(declared)
                    .into_iter()
                    .chain(self.for_newest_compiler("."))
                    .chain(named)
                    // TypeScript falls back on this, wherever `main` leads.
                    .chain(self.tree.file_in(self.folder, "index.d.ts").map(|_| "index.d.ts".to_owned()))
                    .collect()
            }
            (None, Value::Null) => self.for_newest_compiler(subpath).into_iter().chain([subpath.to_owned()]).collect(),
            (None, main) if subpath == "." => self.chosen(main, ""),
            (None, _) => Vec::new(),
        };
        targets.retain(|target| {
            Language::of(target).is_some() || self.json["exports"].is_null() || !path::file_name(target).contains('.')
        });
        targets
    }

    /// Where `typesVersions` sends a path of the package.
    fn for_newest_compiler(&self, target: &str) -> Vec<String> {
        let mut tables = self.json["typesVersions"].as_object().into_iter().flatten();
        let table =
            tables.find(|(compilers, _)| holds_newest_compiler(compilers)).and_then(|(_, table)| table.as_object());
        table.map(|table| self.look_up(table, target.strip_prefix("./").unwrap_or(target))).unwrap_or_default()
    }

    /// What a sub-path leads to on any platform.
    fn exported_anywhere(&self, subpath: &str) -> Vec<String> {
        let (value, star) = match self.subpath_table() {
            Some(table) => match best_match(table.keys().map(String::as_str), subpath) {
                Some((pattern, star)) => (&table[pattern], star),
                None => return Vec::new(),
            },
            None if subpath == "." => (&self.json["exports"], ""),
            None => return Vec::new(),
        };
        all_strings(value).into_iter().map(|target| target.replace('*', star)).collect()
    }

    /// The files that other platforms get in the place of `entry`: declarations for declarations, and code for code.
    pub(super) fn alternatives(&self, subpath: &str, entry: &SourceFile) -> Vec<&'t SourceFile> {
        let (usual, mut targets) = (self.exported(subpath), self.exported_anywhere(subpath));
        targets.retain(|target| !usual.contains(target));
        if self.json["exports"].is_null() {
            let is_entry = |file: &str| self.shipped(file).is_some_and(|file| std::ptr::eq(file, entry));
            for field in ["browser", "react-native"].map(|field| &self.json[field]) {
                let replaced =
                    field.as_object().into_iter().flatten().filter(|(file, _)| is_entry(file)).map(|(_, other)| other);
                targets.extend(
                    replaced.chain((subpath == ".").then_some(field)).filter_map(Value::as_str).map(str::to_owned),
                );
            }
        }
        let mut found: Vec<&SourceFile> = Vec::new();
        for file in targets.iter().filter(|_| self.is_installed).filter_map(|target| self.shipped(target)) {
            let is_new = !std::ptr::eq(file, entry) && !found.iter().any(|known| std::ptr::eq(*known, file));
            if is_new && is_declaration(file) == is_declaration(entry) && !is_source(file) && found.len() < ALTERNATIVES
            {
                found.push(file);
            }
        }
        found
    }

    /// What `#name` leads to: paths in this package, or other packages.
    pub(super) fn imported(&self, name: &str) -> Vec<String> {
        self.json["imports"].as_object().map(|table| self.look_up(table, name)).unwrap_or_default()
    }

    fn look_up(&self, table: &serde_json::Map<String, Value>, key: &str) -> Vec<String> {
        best_match(table.keys().map(String::as_str), key)
            .map_or_else(Vec::new, |(pattern, star)| self.chosen(&table[pattern], star))
    }

    /// The targets under the conditions that are set. A package that offers none is meant for another platform.
    fn chosen(&self, value: &Value, star: &str) -> Vec<String> {
        let is_standard = |condition: &str| CONDITIONS.contains(&condition);
        // A project sets a condition of its own in order to read a package's source, which may not be published.
        let is_own = |condition: &str| {
            condition.ends_with("source") || self.custom_conditions.iter().any(|own| own == condition)
        };
        let mut targets = strings(value, &|condition| is_standard(condition) || is_own(condition));
        targets.extend(strings(value, &is_standard));
        if targets.is_empty() {
            targets = all_strings(value);
        }
        targets.into_iter().map(|target| target.replace('*', star)).collect()
    }

    /// The source of a sub-path of the package.
    pub(super) fn source(&self, subpath: &str) -> Option<&'t SourceFile> {
        let targets = self.exported(subpath);
        if self.is_installed {
            let index = (subpath == "." && self.json["exports"].is_null()).then_some("index");
            let shipped = targets.iter().map(String::as_str).chain(index).filter_map(|target| self.shipped(target));
            return shipped.min_by_key(|file| (!is_declaration(file), !is_source(file)));
        }
        let by_convention = || match subpath {
            "." => files::barrel(self.tree, self.folder),
            _ if targets.is_empty() => None,
            _ => files::at(self.tree, self.folder, &format!("src/{subpath}"), Prefer::Declarations),
        };
        let is_unbuilt = || targets.iter().any(|target| self.shipped(target).is_none());
        match self.source_among(&targets) {
            // In a checkout, a file of JavaScript beside a bundle that is not built yet only loads that bundle.
            Some(loader) if loader.language == Some(Language::JavaScript) && is_unbuilt() => {
                by_convention().filter(|file| is_source(file)).or(Some(loader))
            }
            found => found.or_else(by_convention),
        }
    }

    /// Whether no one, on any platform, can import this sub-path.
    pub(super) fn lacks(&self, subpath: &str) -> bool {
        let is_there = |target: &str| {
            let Some(place) = path::join(self.folder, target) else { return false };
            self.tree.has(&place)
                || self.tree.entries(path::parent(&place)).any(|entry| entry.starts_with(&format!("{place}.")))
        };
        let is_rewritten = !self.is_installed
            && self.json["publishConfig"].as_object().is_some_and(|config| config.keys().any(|key| key != "access"));
        let targets = match self.subpath_table() {
            _ if subpath == "." || subpath.contains(['?', '!', '*', '<', '{', '[']) || is_rewritten => return false,
            // An old key that ends in a slash opens a folder.
            Some(table) if table.keys().any(|key| key.ends_with('/') && subpath.starts_with(key)) => return false,
            Some(_) => self.exported_anywhere(subpath),
            None if self.json["exports"].is_null() => {
                return self.is_installed && self.json["typesVersions"].is_null() && !is_there(subpath);
            }
            None => Vec::new(),
        };
        // In a checkout only source is sure to be there.
        let is_lacking = |target: &String| (self.is_installed || target.starts_with("./src/")) && !is_there(target);
        targets.iter().all(is_lacking)
    }

    /// Whether the package is imported as it lies, unbuilt, and neither a path in it nor its manifest has this name.
    pub(super) fn has_no_trace_of(&self, subpath: &str) -> bool {
        let (name, listing) = (path::stem(subpath), self.tree.listing_below(self.folder));
        let has_it = |file: &&str| file.split(['/', '.']).any(|part| part == name);
        subpath != "."
            && self.json["exports"].is_null()
            && ["build", "compile", "prepack", "prepare", "prepublish", "prepublishOnly"]
                .iter()
                .all(|it| self.json["scripts"][it].is_null())
            && listing.complete
            && !listing.paths.iter().any(has_it)
            && !self.json.to_string().contains(&format!("/{name}"))
    }

    /// The file behind a sub-path that is there and cannot be read, and why.
    pub(super) fn obstacle(&self, subpath: &str) -> Option<(String, Unread)> {
        let index = (subpath == "." && self.json["exports"].is_null()).then(|| "index".to_owned());
        let mut targets = self.exported(subpath).into_iter().chain(index);
        targets.find_map(|target| files::obstacle_at(self.tree, self.folder, &target))
    }

    fn shipped(&self, target: &str) -> Option<&'t SourceFile> {
        files::at(self.tree, self.folder, target, Prefer::Declarations)
    }

    /// Source before built files, and declarations before JavaScript, since only they have the types.
    pub(super) fn source_among(&self, targets: &[String]) -> Option<&'t SourceFile> {
        let shipped: Vec<_> = targets.iter().filter_map(|target| self.shipped(target)).collect();
        (shipped.iter().copied().find(|file| is_source(file)))
            .or_else(|| targets.iter().find_map(|target| files::source_of(self.tree, self.folder, target)))
            .or_else(|| shipped.iter().copied().find(|file| is_declaration(file)))
            .or_else(|| shipped.first().copied())
    }
}

/// The strings under any nesting of conditions and fallback lists, for one who imports and then for one who requires.
fn strings<'v>(value: &'v Value, is_set: &dyn Fn(&str) -> bool) -> Vec<&'v str> {
    let mut found = Vec::new();
    for unset in ["require", "import"] {
        let for_node = |condition: &str| condition != unset && is_set(condition);
        let for_types = |condition: &str| for_node(condition) || is_for_types(condition);
        // TypeScript goes on past JavaScript that has no declarations, to a `types` that comes later.
        let types = value.as_object().and_then(|table| table.iter().find(|(condition, _)| is_for_types(condition)));
        let declared = types.and_then(|(_, types)| first_string(types, &for_types));
        let chosen = [first_string(value, &for_types), declared, first_string(value, &for_node)];
        found.extend(chosen.into_iter().flatten().flatten());
    }
    found
}

/// The strings under all conditions but those for old compilers.
fn all_strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(target) => vec![target],
        Value::Array(fallbacks) => fallbacks.iter().flat_map(all_strings).collect(),
        Value::Object(conditions) => {
            let current =
                conditions.iter().filter(|(condition, _)| !condition.starts_with("types@") || is_for_types(condition));
            current.flat_map(|(_, inner)| all_strings(inner)).collect()
        }
        _ => Vec::new(),
    }
}

/// `types`, or `types@>=5.5` for the compilers in a range.
fn is_for_types(condition: &str) -> bool {
    condition == "types" || condition.strip_prefix("types@").is_some_and(holds_newest_compiler)
}

/// The reader's is taken to be the newest.
fn holds_newest_compiler(compilers: &str) -> bool {
    Range::parse(Ecosystem::Npm, compilers).is_some_and(|range| range.is_open())
}

/// The targets of the first condition that is set and has an answer. `null` answers with none.
fn first_string<'v>(value: &'v Value, is_set: &dyn Fn(&str) -> bool) -> Option<Vec<&'v str>> {
    match value {
        Value::String(target) => Some(vec![target]),
        Value::Array(fallbacks) => {
            Some(fallbacks.iter().filter_map(|fallback| first_string(fallback, is_set)).flatten().collect())
        }
        Value::Object(conditions) => conditions
            .iter()
            .filter(|(condition, _)| is_set(condition))
            .find_map(|(_, inner)| first_string(inner, is_set)),
        _ => Some(Vec::new()),
    }
}
