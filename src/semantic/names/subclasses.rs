//! The types that may stand in the place of a declared one: those of its own package that extend it.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::base::memo::address;
use crate::base::text::{mentions, words};
use crate::base::{limits, regex, threads};
use crate::semantic::model::{Model, SubclassIndex};
use crate::semantic::symbol::Symbol;
use crate::source::{SourceFile, Tree, Unread, path};

/// It only tells which files to parse, so it goes by spelling and holds too many rather than too few.
fn index<'t>(tree: &'t Tree, folder: &str, extension: &str) -> SubclassIndex<'t> {
    let mut index = SubclassIndex::default();
    let mut paths = tree.listing_below(folder).paths;
    paths.retain(|file| file.contains(extension) && !is_test(file));
    let read = |path: &&str| tree.file(path).map(|file| (file, file.language.map(|_| links(file))));
    for outcome in threads::map(&paths, read) {
        match outcome {
            Ok((file, links)) => {
                links
                    .into_iter()
                    .flatten()
                    .for_each(|(base, own)| index.of_name.entry(base).or_default().push((own, file)));
            }
            Err(Unread::Binary) => {}
            Err(_) => index.is_partial = true,
        }
    }
    index
}

/// No user is handed what a test declares.
fn is_test(file: &str) -> bool {
    file.split('/').any(|part| matches!(part, "tests" | "__tests__"))
}

/// Each name in the head of a type, with that type. A second name for a type counts too.
fn links(file: &SourceFile) -> Vec<(&str, &str)> {
    let head = regex!(
        r"(?m)^[ \t]*(?:(?:export|default|declare|abstract) )*(?:class|interface) ((?-u:\w+))((?:\[[^\n]*\])?\([^:]*|(?:<[^\n]*>)?\s+(?:extends|implements)\s[^{]*)?"
    );
    let alias = regex!(r"(?-u)\b([A-Z]\w*) as ([_A-Z]\w*)");
    let (text, mut links) = (file.text().as_str(), Vec::new());
    for found in head.captures_iter(text) {
        let part = |group: usize| found.get(group).map_or("", |part| part.as_str());
        links.extend(words(part(2)).map(|base| (base, part(1))));
    }
    let renamed = text.lines().filter(|line| line.contains(" as ")).flat_map(|line| alias.captures_iter(line));
    links.extend(
        renamed.map(|found| found.extract().1).map(|[base, name]| (base, name)).filter(|(base, name)| base != name),
    );
    links
}

/// `Iterator[Pot]` makes no subclass of `Pot`, though `Partial<Pot>` may stand for one.
fn names_as_base(class: Symbol<'_>, base: &str) -> bool {
    let bases = class.class_head().filter(|_| !class.dialect().is_structural()).map(|head| &head.bases);
    bases.is_none_or(|all| all.iter().any(|it| mentions(class.file.slice(&it.value.applied().0.span), base)))
}

impl<'t> Model<'t> {
    fn subclass_index(&'t self, class: Symbol<'t>) -> Arc<SubclassIndex<'t>> {
        let (tree, folder) = (self.tree_of(class.file), self.language_of(class).package_folder(self, class.file));
        let name = path::file_name(&class.file.path);
        // Declarations describe the code beside them, which need not be read again.
        let extension = if name.contains(".d.") {
            ".d."
        } else {
            name.rfind('.').and_then(|dot| name.get(dot..dot + 3)).unwrap_or(".")
        };
        let key = (address(tree), folder.to_owned(), extension);
        self.memos.subclasses.get_or(key, || Arc::new(index(tree, folder, extension)))
    }

    /// All that may extend `class`; `None` if they cannot be listed.
    pub(in crate::semantic) fn subclasses(&'t self, class: Symbol<'t>) -> Option<Vec<Symbol<'t>>> {
        let index = self.subclass_index(class);
        let (mut found, mut names, mut seen) = (Vec::new(), vec![class.name()], FxHashSet::default());
        while let Some(base) = names.pop() {
            for &(name, file) in index.of_name.get(base).into_iter().flatten() {
                let types = file.outline().ok()?.named(name).filter(|definition| definition.kind.is_type());
                let declared: Vec<_> = types.map(|definition| Symbol { file, definition }).collect();
                let is_renamed = declared.is_empty() && file.outline().ok()?.named(name).next().is_some();
                let is_link = is_renamed || declared.iter().any(|own| names_as_base(*own, base));
                if is_link && seen.insert((name, &file.path)) {
                    found.extend(declared);
                    names.push(name);
                }
            }
            if seen.len() > limits::ANCESTORS {
                return None;
            }
        }
        // A class may implement an interface, and a stub has bases of its own, so this goes by names too.
        let may_extend = |other: &Symbol<'t>| {
            let mro = self.mro(*other);
            class.dialect().is_structural()
                || mro.gap().is_some()
                || mro.bodies().any(|it| it.class.name() == class.name())
        };
        found.retain(|other| *other != class && may_extend(other));
        (!index.is_partial).then_some(found)
    }
}
