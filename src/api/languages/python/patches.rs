//! The attributes that a package assigns to objects from outside their classes.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::modules;
use crate::api::model::{Model, Reason};
use crate::base::text::{is_word_char, mentions};
use crate::base::{limits, regex};
use crate::source::{SourceFile, Tree, path};

/// Each with the path of a file that does it.
#[derive(Default)]
struct Patches {
    attributes: FxHashMap<String, String>,
    /// The last names of the objects that are given a `__getattr__`, or an attribute with a computed name.
    objects: FxHashMap<String, String>,
    /// Those of them that an import gives. A variable that is merely named like a module is not that module.
    imported: FxHashMap<String, String>,
    /// What may be meant for another package's class: `Owner.name` where that is assigned, and each quoted name of a
    /// file that hands `setattr` computed ones.
    foreign: FxHashMap<String, String>,
}

/// Those of the top-level package that `file` is in.
fn patches_around(model: &Model<'_>, file: &SourceFile) -> Arc<Patches> {
    let tree = model.tree_of(file);
    let top = path::ancestors(&file.path).filter_map(|folder| modules::package_at(tree, folder)).last();
    top.unwrap_or(file).note(|| {
        let mut patches = Patches::default();
        match top {
            Some(top) => patches.add_folder(tree, path::parent(&top.path), 0),
            None => patches.add(&file.path, file.text().as_str()),
        }
        patches
    })
}

/// Why the package around `file` may give `name` to the class `owner` of another package.
pub(super) fn may_extend(model: &Model<'_>, file: &SourceFile, owner: &str, name: &str) -> Option<Reason> {
    let patches = patches_around(model, file);
    patches.foreign.get(name).or_else(|| patches.foreign.get(&format!("{owner}.{name}"))).cloned().map(Reason::Spelled)
}

/// What a patch may be meant for, by its last name.
pub(super) enum Patched<'a> {
    Class(&'a str),
    Module(&'a str),
}

/// Why a class or module of `file` may be given `name` by other code of its top-level package.
pub(super) fn may_assign(model: &Model<'_>, file: &SourceFile, owner: Patched<'_>, name: &str) -> Option<Reason> {
    let patches = patches_around(model, file);
    let opener = match owner {
        Patched::Class(class) => patches.objects.get(class),
        Patched::Module(module) => patches.imported.get(module),
    };
    patches.attributes.get(name).cloned().map(Reason::Spelled).or_else(|| opener.cloned().map(Reason::Computed))
}

impl Patches {
    fn add_folder(&mut self, tree: &Tree, folder: &str, depth: usize) {
        for entry in tree.entries(folder) {
            if entry.ends_with(".py") || entry.ends_with(".pyx") {
                self.add(entry, &encoding_rs::UTF_8.decode(&tree.bytes(entry).unwrap_or_default()).0);
            } else if depth < limits::CHAIN && !matches!(path::file_name(entry), "tests" | "__pycache__") {
                self.add_folder(tree, entry, depth + 1);
            }
        }
    }

    fn add(&mut self, path: &str, source: &str) {
        let note = |names: &mut FxHashMap<String, String>, name: &str| {
            names.entry(name.to_owned()).or_insert_with(|| path.to_owned());
        };
        let mut opened = Vec::new();
        let (mut is_in_class, mut start, mut group) = (false, 0, 0);
        for line in source.split_inclusive('\n') {
            if line.starts_with(|c: char| c.is_ascii_alphabetic()) {
                is_in_class = line.starts_with("class ");
            }
            if matches!(line.trim(), "(" | "[") {
                group = start;
            }
            if let Some(end) = end_of_targets(line) {
                // Targets in brackets may take a line each.
                let is_closing = group > 0 && line.trim_start().starts_with([')', ']']);
                let from = if is_closing { std::mem::take(&mut group) } else { start };
                for (object, name) in attributes(&source[from..start + end]) {
                    if name == "__getattr__" {
                        opened.push(object);
                    }
                    if object.starts_with(char::is_uppercase) {
                        note(&mut self.foreign, &format!("{object}.{name}"));
                    }
                    // What a method gives `self` is its own class's.
                    if object != "self" || !is_in_class {
                        note(&mut self.attributes, name);
                    }
                }
            }
            start += line.len();
        }
        if regex!(r"setattr\(\s*(cls|[a-z_]*(class|klass|type)|[A-Za-z_.]*[A-Z][A-Za-z]*),").is_match(source) {
            for quoted in regex!(r#"["']([A-Za-z_][A-Za-z0-9_]*)["']"#).captures_iter(source) {
                note(&mut self.foreign, &quoted[1]);
            }
        }
        for found in regex!(r"setattr(?:__)?\(\s*([^,\n]+),\s*([^,\n]+)").captures_iter(source) {
            match found[2].strip_prefix(['"', '\'']).and_then(|key| key.strip_suffix(['"', '\''])) {
                Some(name) if name.chars().all(is_word_char) => note(&mut self.attributes, name),
                _ => opened.extend(found.get(1).and_then(|object| object.as_str().rsplit('.').next())),
            }
        }
        for object in opened {
            note(&mut self.objects, object);
            if imports(source, object) {
                note(&mut self.imported, object);
            }
        }
        for found in regex!(r#"__dict__(?:\[|\.setdefault\()["']([A-Za-z0-9_]+)"#).captures_iter(source) {
            note(&mut self.attributes, &found[1]);
        }
    }
}

/// Whether an import anywhere in `source` gives `name`, or `name` is reached through another object.
fn imports(source: &str, name: &str) -> bool {
    let mut lists = regex!(r"import +(\([^)]*|[^\n]*)").find_iter(source);
    source.contains(&format!(".{name},")) || lists.any(|list| mentions(list.as_str(), name))
}

/// The offset of the last `=` of a line that assigns.
fn end_of_targets(line: &str) -> Option<usize> {
    let bytes = line.as_bytes();
    let assigns = |&at: &usize| {
        let depth = |brackets: &[u8]| bytes[..at].iter().filter(|byte| brackets.contains(byte)).count();
        at > 0
            && !b"=!<>".contains(&bytes[at - 1])
            && bytes.get(at + 1) != Some(&b'=')
            && depth(b"([{") <= depth(b")]}")
    };
    memchr::memchr_iter(b'=', bytes).take(limits::CHAIN).filter(assigns).last()
}

/// Each attribute that ends a target, with the word before it.
fn attributes(targets: &str) -> impl Iterator<Item = (&str, &str)> {
    targets.match_indices('.').filter_map(|(dot, _)| {
        let (before, after) = (&targets[..dot], &targets[dot + 1..]);
        let (object, rest) = (before.trim_end_matches(is_word_char), after.trim_start_matches(is_word_char));
        let object = &before[object.len()..];
        (!rest.starts_with(['.', '[', '('])).then(|| (object, &after[..after.len() - rest.len()]))
    })
}
