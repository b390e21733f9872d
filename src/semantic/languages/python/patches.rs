//! The attributes that a package assigns to objects from outside their classes.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::modules;
use crate::base::text::{is_word_char, mentions};
use crate::base::{limits, regex};
use crate::semantic::model::{Model, Reason};
use crate::source::{SourceFile, Tree, path};

/// The files that a thread takes at a time.
const SHARE: usize = 8;

/// The reading of one package's files. Each thread that needs the result takes shares of it, and none just waits.
#[derive(Default)]
struct Scan {
    shares: Vec<(Vec<String>, OnceLock<Patches>)>,
    taken: AtomicUsize,
    all: OnceLock<Arc<Patches>>,
}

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
    let scan = top.unwrap_or(file).note(|| match top {
        Some(top) => Scan::of(&code_files(tree, path::parent(&top.path), 0)),
        None => Scan::of(std::slice::from_ref(&file.path)),
    });
    scan.finish(tree)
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

fn code_files(tree: &Tree, folder: &str, depth: usize) -> Vec<String> {
    let mut files = Vec::new();
    for entry in tree.entries(folder) {
        if entry.ends_with(".py") || entry.ends_with(".pyx") {
            files.push(entry.to_owned());
        } else if depth < limits::CHAIN && !matches!(path::file_name(entry), "tests" | "__pycache__") {
            files.extend(code_files(tree, entry, depth + 1));
        }
    }
    files
}

impl Scan {
    fn of(files: &[String]) -> Self {
        Self { shares: files.chunks(SHARE).map(|share| (share.to_vec(), OnceLock::new())).collect(), ..Self::default() }
    }

    fn finish(&self, tree: &Tree) -> Arc<Patches> {
        let read = |share: usize| {
            let (files, patches) = self.shares.get(share)?;
            Some(patches.get_or_init(|| Patches::of_files(tree, files)))
        };
        while self.all.get().is_none() && read(self.taken.fetch_add(1, Ordering::Relaxed)).is_some() {}
        let merge = || (0..self.shares.len()).rev().filter_map(read).fold(Patches::default(), Patches::after);
        Arc::clone(self.all.get_or_init(|| Arc::new(merge())))
    }
}

impl Patches {
    fn of_files(tree: &Tree, files: &[String]) -> Self {
        let mut patches = Self::default();
        for file in files {
            patches.add(file, &encoding_rs::UTF_8.decode(&tree.bytes(file).unwrap_or_default()).0);
        }
        patches
    }

    /// Both, where the first file that does a thing stands for it.
    fn after(mut self, earlier: &Self) -> Self {
        self.attributes.extend(earlier.attributes.clone());
        self.objects.extend(earlier.objects.clone());
        self.imported.extend(earlier.imported.clone());
        self.foreign.extend(earlier.foreign.clone());
        self
    }

    fn add(&mut self, path: &str, source: &str) {
        let note = |names: &mut FxHashMap<String, String>, name: &str| {
            if !names.contains_key(name) {
                names.insert(name.to_owned(), path.to_owned());
            }
        };
        let mut opened = Vec::new();
        let (mut is_in_class, mut start, mut group) = (false, 0, 0);
        let mut signs = memchr::memchr_iter(b'=', source.as_bytes());
        let mut next_sign = signs.next();
        for next_start in memchr::memchr_iter(b'\n', source.as_bytes()).map(|at| at + 1).chain([source.len()]) {
            let line = &source[start..next_start];
            let has_sign = next_sign.is_some_and(|sign| sign < next_start);
            if has_sign {
                next_sign = signs.find(|&sign| sign >= next_start);
            }
            if line.starts_with(|c: char| c.is_ascii_alphabetic()) {
                is_in_class = line.starts_with("class ");
            }
            if line.trim_ascii_end().strip_suffix(['(', '[']).is_some_and(|margin| margin.trim_ascii().is_empty()) {
                group = start;
            }
            if has_sign && let Some(end) = end_of_targets(line) {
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
            start = next_start;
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
