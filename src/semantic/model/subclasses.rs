//! The types that may stand in the place of a declared one: those of its own package that extend it.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Model;
use super::answer::{Answer, Reason};
use super::value::{Instance, Symbol, Value};
use crate::base::memo::address;
use crate::base::text::words;
use crate::base::{limits, regex};
use crate::source::{SourceFile, Tree, Unread, path};

/// From a type's name to those that name it in their heads, each with its file. It goes by spelling alone, so it holds
/// too many rather than too few, and no file is parsed for it.
pub(super) struct Heirs<'t> {
    of_name: FxHashMap<&'t str, Vec<(&'t str, &'t SourceFile)>>,
    /// A file that could not be read.
    unread: Option<&'t str>,
}

impl<'t> Heirs<'t> {
    fn read(tree: &'t Tree, folder: &str, extension: &str) -> Self {
        let paths = tree.listing_below(folder).paths.into_iter().filter(|file| file.contains(extension));
        let files: Vec<_> = paths.map(|path| (path, tree.file(path).map(|file| (file, links(file))))).collect();
        let mut heirs = Self { of_name: FxHashMap::default(), unread: None };
        for (path, read) in files {
            match read {
                Ok((file, links)) => {
                    links
                        .into_iter()
                        .for_each(|(base, heir)| heirs.of_name.entry(base).or_default().push((heir, file)));
                }
                Err(Unread::Binary) => {}
                Err(_) => heirs.unread = Some(path),
            }
        }
        heirs
    }
}

/// Each name in the head of a type, with that type. A second name for a type, and more of it in an augmentation, count.
fn links(file: &SourceFile) -> Vec<(&str, &str)> {
    let head = regex!(
        r"(?m)^[ \t]*(?:(?:export|default|declare|abstract) )*(?:class|interface) ((?-u:\w+))((?:\[[^\n]*\])?\([^:]*|(?:<[^\n]*>)?\s+(?:extends|implements)\s[^{]*)?"
    );
    let alias = regex!(r"(?-u)\b([A-Z]\w*) as (\w+)");
    let (text, mut links) = (file.text().as_str(), Vec::new());
    if file.language.is_none() {
        return links;
    }
    let augments = text.contains("declare module");
    for found in head.captures_iter(text) {
        let part = |group: usize| found.get(group).map_or("", |part| part.as_str());
        links.extend(words(part(2)).chain(augments.then(|| part(1))).map(|base| (base, part(1))));
    }
    let renamed = text.lines().filter(|line| line.contains(" as ")).flat_map(|line| alias.captures_iter(line));
    links.extend(
        renamed.map(|found| found.extract().1).map(|[base, name]| (base, name)).filter(|(base, name)| base != name),
    );
    links
}

impl<'t> Model<'t> {
    /// `values`, where each declared type is taken at its word.
    pub(in crate::semantic) fn without_subclasses(&self, values: &Answer<'t>) -> Answer<'t> {
        let exact = |value: &Value<'t>| match *value {
            Value::Instance(Instance::AtLeast(class)) => Value::Instance(Instance::Exactly(class)),
            _ => value.clone(),
        };
        if values.is_found() { values.values().iter().map(exact).collect() } else { values.clone() }
    }

    /// `values`, where each declared type gives way to all the classes that may stand in its place.
    pub(in crate::semantic) fn with_subclasses(&'t self, values: &Answer<'t>) -> Answer<'t> {
        let widened = |value: &Value<'t>| match *value {
            Value::Instance(Instance::AtLeast(class)) => match self.family(class) {
                Some(family) => family.into_iter().map(|class| Value::Instance(Instance::Exactly(class))).collect(),
                None => Answer::Unknown(Reason::Subclass(class.name().to_owned())),
            },
            _ => value.clone().into(),
        };
        if values.is_found() { values.values().iter().map(widened).collect() } else { values.clone() }
    }

    /// Whether another file of its package may declare more of `class`.
    pub(in crate::semantic) fn is_augmented(&'t self, class: Symbol<'t>) -> bool {
        self.heirs_around(class).of_name.get(class.name()).into_iter().flatten().any(|(heir, _)| *heir == class.name())
    }

    fn heirs_around(&'t self, class: Symbol<'t>) -> Arc<Heirs<'t>> {
        let (tree, folder) = (self.tree_of(class.file), class.semantics().package_folder(self, class.file));
        let name = path::file_name(&class.file.path);
        // Declarations describe the code beside them, which need not be read again.
        let extension = if name.contains(".d.") {
            ".d."
        } else {
            name.rfind('.').and_then(|dot| name.get(dot..dot + 3)).unwrap_or(".")
        };
        let key = (address(tree), folder.to_owned(), extension);
        self.heirs.get_or(key, || Arc::new(Heirs::read(tree, folder, extension)))
    }

    /// `class` and all that may extend it; `None` if they cannot be listed.
    fn family(&'t self, class: Symbol<'t>) -> Option<Vec<Symbol<'t>>> {
        let heirs = self.heirs_around(class);
        let (mut family, mut names, mut seen) = (vec![class], vec![class.name()], FxHashSet::default());
        while let Some(base) = names.pop() {
            for &(heir, file) in heirs.of_name.get(base).into_iter().flatten() {
                if !seen.insert((heir, &file.path)) {
                    continue;
                }
                let declared = file.outline().ok()?.named(heir).filter(|definition| definition.kind.is_type());
                family.extend(declared.map(|definition| Symbol { file, definition }));
                names.push(heir);
            }
            if seen.len() > limits::ANCESTORS {
                return None;
            }
        }
        heirs.unread.is_none().then_some(family)
    }
}
