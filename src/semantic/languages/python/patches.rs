//! The attributes that a package assigns to objects from outside their classes.
//!
//! A scan of its text only hints at the files to parse. Their trees decide.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::blocks::Block;
use super::constants::{Constants, fits};
use super::modules;
use crate::base::text::is_word_char;
use crate::base::{limits, regex};
use crate::semantic::model::Model;
use crate::semantic::reason::Reason;
use crate::semantic::symbol::Symbol;
use crate::semantic::types::flow::Bound;
use crate::source::{SourceFile, Tree, path};
use crate::syntax::Kind;
use crate::syntax::ast::{Call, Expr, ExprKind, Stmt, StmtKind};

/// The files that a thread takes at a time.
const SHARE: usize = 8;

/// The reading of one package's files. Each thread that needs the result takes shares of it, and none just waits.
#[derive(Default)]
struct Scan {
    shares: Vec<(Vec<String>, OnceLock<Patches>)>,
    taken: AtomicUsize,
    all: OnceLock<Arc<Patches>>,
}

type Files = FxHashMap<String, Vec<String>>;

/// Each with the paths of the files that may do it.
#[derive(Default)]
struct Patches {
    attributes: Files,
    /// The last names of the objects that are given a `__getattr__`, or an attribute with a computed name.
    objects: Files,
    /// The quoted names of each file that hands `setattr` a class and a computed name.
    quoted: Files,
    /// The names that a decorator is given, as in `@pd.api.extensions.register_dataframe_accessor("geo")`.
    registered: Files,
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

/// The first of the files at `paths` that does something in a statement which spells `word`.
fn confirmed<'t>(
    tree: &'t Tree,
    paths: Option<&Vec<String>>,
    word: &str,
    does_it: &dyn Fn(&Block<'t>) -> bool,
) -> Option<String> {
    let blocks = |path: &str| Block::all_spelling(tree.file(path).ok()?, word);
    paths?.iter().find(|path| blocks(path).is_none_or(|all| all.iter().any(does_it))).cloned()
}

/// Whether `block` gives the attribute `name` to an object that `counts`.
fn assigns(block: &Block<'_>, name: &str, counts: impl Fn(&Expr) -> bool) -> bool {
    let is_stored = |target: &Expr| match &target.kind {
        ExprKind::Attribute(object, own) => own.text == name && counts(object),
        ExprKind::Subscript(table, key) => {
            key.text() == Some(name) && matches!(table.attribute(), Some((object, "__dict__")) if counts(object))
        }
        _ => false,
    };
    let is_set = |call: &Call| {
        let sets = call.callee.last_name().is_some_and(|own| own.contains("setattr") || own == "setdefault");
        sets && call.positional().take(2).any(|key| key.text() == Some(name))
            && call.positional().next().is_some_and(&counts)
    };
    block.targets().any(is_stored) || block.calls().any(is_set)
}

/// Why the package around `file` may give `name` to the class `owner` of another package.
pub(super) fn may_extend(
    model: &Model<'_>,
    file: &SourceFile,
    (package, owner): (&str, &str),
    name: &str,
) -> Option<Reason> {
    let (patches, tree) = (patches_around(model, file), model.tree_of(file));
    let is_quoted = |block: &Block<'_>| {
        block.context.file.text().spells(package) && block.flow.expressions().any(|expr| expr.text() == Some(name))
    };
    let is_assigned = |block: &Block<'_>| assigns(block, name, |object| object.last_name() == Some(owner));
    let by_name = || confirmed(tree, patches.attributes.get(name), name, &is_assigned);
    let by_decorator =
        || confirmed(tree, patches.registered.get(name), name, &|it| it.context.file.text().spells(package));
    confirmed(tree, patches.quoted.get(name), name, &is_quoted)
        .or_else(by_name)
        .or_else(by_decorator)
        .map(Reason::Spelled)
}

/// What a patch may be meant for, by its last name.
pub(super) enum Patched<'a> {
    Class(&'a str),
    Module(&'a str),
}

/// Why a class or module of `file` may be given `name` by other code of its top-level package.
pub(super) fn may_assign<'t>(
    model: &'t Model<'t>,
    file: &SourceFile,
    owner: Patched<'_>,
    name: &str,
) -> Option<Reason> {
    let (patches, tree) = (patches_around(model, file), model.tree_of(file));
    let (Patched::Class(object) | Patched::Module(object)) = owner;
    // An assignment to `self` adds only to the method's own class.
    let is_assigned = |block: &Block<'t>| {
        // A function is seldom handed a module, and an object seldom holds one.
        let is_given = |it: &Expr| {
            block
                .context
                .functions
                .iter()
                .flat_map(|own| &own.parameters)
                .any(|own| own.pattern.name() == it.root_name())
        };
        let is_class = |it: &Expr| {
            let own = Symbol::all_named(block.context.file, "", it.name().unwrap_or_default());
            !own.is_empty() && own.iter().all(|own| own.definition.kind == Kind::Class)
        };
        let may_be_it = |it: &Expr| {
            matches!(owner, Patched::Class(_))
                || !is_given(it) && !is_class(it) && it.attribute().is_none()
                || it.last_name().is_some_and(|own| own == object || own.contains("mod"))
        };
        assigns(block, name, |it| (it.name() != Some("self") || !block.context.is_in_class) && may_be_it(it))
    };
    let is_opened = |block: &Block<'t>| {
        // A variable that is merely named like a module is not that module.
        let is_imported = |it: &Expr| {
            let imports = |bound: &Bound<'_>| matches!(bound, Bound::By(Stmt { kind: StmtKind::Import(_), .. }));
            let at_top = Symbol::all_named(block.context.file, "", object);
            it.name().is_none()
                || block.flow.bindings(object).iter().any(imports)
                || at_top.iter().any(|own| own.definition.kind == Kind::Import)
        };
        let is_it =
            |it: &Expr| it.last_name() == Some(object) && (matches!(owner, Patched::Class(_)) || is_imported(it));
        let may_name_it = |key: &'t Expr| {
            Constants::new(model).texts(key, block.at()).iter().any(|it| fits(it, name) || it == "__getattr__")
        };
        let sets = |call: &'t Call| {
            call.callee.last_name().is_some_and(|own| own.contains("setattr"))
                && matches!(Vec::from_iter(call.positional())[..], [first, key, ..] if is_it(first) && may_name_it(key))
        };
        assigns(block, "__getattr__", is_it) || block.calls().any(sets)
    };
    let by_name = confirmed(tree, patches.attributes.get(name), name, &is_assigned).map(Reason::Spelled);
    by_name.or_else(|| confirmed(tree, patches.objects.get(object), object, &is_opened).map(Reason::Computed))
}

fn code_files(tree: &Tree, folder: &str, depth: usize) -> Vec<String> {
    let mut files = Vec::new();
    for entry in tree.entries(folder) {
        if entry.ends_with(".py") && path::file_name(entry) != "conftest.py" || entry.ends_with(".pyx") {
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
        let merge = || (0..self.shares.len()).filter_map(read).fold(Patches::default(), Patches::joined);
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

    fn joined(mut self, later: &Self) -> Self {
        for (own, more) in [
            (&mut self.attributes, &later.attributes),
            (&mut self.objects, &later.objects),
            (&mut self.quoted, &later.quoted),
            (&mut self.registered, &later.registered),
        ] {
            more.iter().for_each(|(name, paths)| own.entry(name.clone()).or_default().extend_from_slice(paths));
        }
        self
    }

    fn add(&mut self, path: &str, source: &str) {
        let note = |files: &mut Files, name: &str| {
            if files.get(name).and_then(|paths| paths.last()).is_none_or(|last| last != path) {
                files.entry(name.to_owned()).or_default().push(path.to_owned());
            }
        };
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
            if matches!(line.as_bytes().trim_ascii_end(), [margin @ .., b'(' | b'['] if margin.trim_ascii_end().is_empty())
            {
                group = start;
            }
            if has_sign && let Some(end) = end_of_targets(line) {
                // Targets in brackets may take a line each.
                let is_closing = group > 0 && line.trim_start().starts_with([')', ']']);
                let from = if is_closing { std::mem::take(&mut group) } else { start };
                for (object, name) in attributes(&source[from..start + end]) {
                    if name == "__getattr__" {
                        note(&mut self.objects, object);
                    }
                    if object != "self" || !is_in_class {
                        note(&mut self.attributes, name);
                    }
                }
            }
            start = next_start;
        }
        if regex!(r"setattr\(\s*(cls|[a-z_]*(class|klass|type)|[A-Za-z_.]*[A-Z][A-Za-z]*),").is_match(source) {
            for quoted in regex!(r#"["']([A-Za-z_][A-Za-z0-9_]*)["']"#).captures_iter(source) {
                note(&mut self.quoted, &quoted[1]);
            }
        }
        for found in regex!(r"setattr(?:__)?\(\s*([^,\n]+),\s*([^,\n]+)").captures_iter(source) {
            match found[2].strip_prefix(['"', '\'']).and_then(|key| key.strip_suffix(['"', '\''])) {
                Some(name) if name.chars().all(is_word_char) && name != "__getattr__" => {
                    note(&mut self.attributes, name)
                }
                _ => note(&mut self.objects, found[1].rsplit('.').next().unwrap_or_default()),
            }
        }
        for found in regex!(r#"register_[a-z_]+\(\s*["']([A-Za-z0-9_]+)"#).captures_iter(source) {
            note(&mut self.registered, &found[1]);
        }
        for found in regex!(r#"__dict__(?:\[|\.setdefault\()["']([A-Za-z0-9_]+)"#).captures_iter(source) {
            note(&mut self.attributes, &found[1]);
        }
    }
}

/// The offset of the last `=` of a line that assigns.
fn end_of_targets(line: &str) -> Option<usize> {
    let bytes = line.as_bytes();
    let assigns = |&at: &usize| {
        let count = |[one, two, three]: [u8; 3]| memchr::memchr3_iter(one, two, three, &bytes[..at]).count();
        at > 0
            && !b"=!<>".contains(&bytes[at - 1])
            && bytes.get(at + 1) != Some(&b'=')
            && count(*b"([{") <= count(*b")]}")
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
