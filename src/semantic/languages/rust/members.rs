//! The members of a Rust type: its fields or variants, the items of its `impl` blocks, and those of their traits.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::modules;
use crate::base::regex;
use crate::base::text::{Span, mentions, words};
use crate::semantic::answer::Answer;
use crate::semantic::class::{Base, ClassBody};
use crate::semantic::model::Model;
use crate::semantic::reason::Reason;
use crate::semantic::symbol::Symbol;
use crate::source::SourceFile;
use crate::syntax::rust::is_inert;
use crate::syntax::{Code, Implementation, Kind, Outline, Target};

/// What the files of one crate add to types, wherever those are declared. Paths are from the top of the tree.
#[derive(Default)]
struct CrateIndex {
    /// The file and the number of each `impl` block, by the last name of its type.
    blocks: FxHashMap<String, Vec<(String, usize)>>,
    /// The aliases and renaming imports of each name.
    other_names: FxHashMap<String, Vec<String>>,
    /// For each item of a trait, one trait that has it.
    trait_items: FxHashMap<String, String>,
    /// The names of its own macros.
    macros: FxHashSet<String>,
    /// For each word in the code of a macro, one file that has it.
    macro_words: FxHashMap<String, String>,
    /// The traits that are implemented for a type variable.
    blanket_traits: FxHashSet<String>,
    damaged: Vec<String>,
    unread: Option<String>,
}

impl CrateIndex {
    fn of<'t>(model: &Model<'t>, file: &'t SourceFile) -> Arc<Self> {
        model.note(modules::crate_root(model, file).unwrap_or(file), || {
            let mut index = Self::default();
            for path in modules::crate_paths(model, file) {
                match model.tree_of(file).file(path).and_then(|file| Ok((file, file.outline()?))) {
                    Ok((file, outline)) => index.add(file, outline),
                    Err(_) => index.unread = Some(path.to_owned()),
                }
            }
            index
        })
    }

    fn add(&mut self, file: &SourceFile, outline: &Outline) {
        for (number, block) in outline.implementations.iter().enumerate() {
            self.blocks.entry(last_name(&block.owner).to_owned()).or_default().push((file.path.clone(), number));
            let is_blanket =
                block.generics.as_ref().is_some_and(|list| mentions(file.slice(list), file.slice(&block.subject)));
            let interface = block.interface.as_ref().filter(|_| is_blanket);
            self.blanket_traits.extend(interface.map(|written| trait_name(file.slice(written)).to_owned()));
        }
        for definition in &outline.definitions {
            let original = match &definition.target {
                Some(Target::Item { name, .. }) => Some(name.as_str()),
                _ => aliased(Symbol { file, definition }).map(last_name),
            };
            if let Some(original) = original.filter(|original| *original != definition.name) {
                self.other_names.entry(original.to_owned()).or_default().push(definition.name.clone());
            }
            self.macros.extend((definition.kind == Kind::Macro).then(|| definition.name.clone()));
            if definition.owner_kind == Some(Kind::Interface) {
                self.trait_items.entry(definition.name.clone()).or_insert_with(|| definition.owner.clone());
            }
        }
        for word in outline.macro_code.iter().flat_map(|code| words(file.slice(code))) {
            if !self.macro_words.contains_key(word) {
                self.macro_words.insert(word.to_owned(), file.path.clone());
            }
        }
        self.damaged.extend(outline.damaged.then(|| file.path.clone()));
    }

    /// The `impl` blocks that may be for a type of this name.
    fn blocks_for(&self, name: &str) -> Vec<&(String, usize)> {
        let (mut pending, mut seen, mut blocks) = (vec![name], FxHashSet::from_iter([name]), Vec::new());
        while let Some(name) = pending.pop() {
            blocks.extend(self.blocks.get(name).into_iter().flatten());
            pending.extend(
                self.other_names.get(name).into_iter().flatten().map(String::as_str).filter(|other| seen.insert(other)),
            );
        }
        blocks
    }
}

fn last_name(path: &str) -> &str {
    path.rsplit(['.', ':']).next().unwrap_or(path).trim()
}

/// `From` in `convert::From<u8>`.
pub(super) fn trait_name(written: &str) -> &str {
    last_name(written.split(['<', '(']).next().unwrap_or(written))
}

/// `a::Oven` in `a::Oven<u8>`.
fn type_path<'t>(symbol: Symbol<'t>, written: &'t str) -> Option<&'t str> {
    Code::read(symbol.language(), written.trim_start_matches("::"), |code| Some(code.applied("<")?.0))
}

/// The path that a type alias stands for. An associated type is no alias.
fn aliased(symbol: Symbol<'_>) -> Option<&str> {
    let is_free = symbol.definition.owner_kind.is_none_or(|kind| kind == Kind::Namespace);
    type_path(symbol, symbol.value().filter(|_| symbol.definition.kind == Kind::TypeAlias && is_free)?)
}

pub(super) fn body<'t>(model: &'t Model<'t>, class: Symbol<'t>) -> ClassBody<'t> {
    let index = CrateIndex::of(model, class.file);
    // No user can reach a private field, and a method of its name may come from a trait.
    let is_own = |child: &Symbol<'t>| {
        let is_private_field = child.definition.kind == Kind::Variable && !child.definition.exported;
        class.definition.span.contains(&child.definition.span.start) && !is_private_field
    };
    let mut members: Vec<_> = class.children().filter(is_own).collect();
    let mut bases: Vec<_> =
        class.bases().flat_map(|bound| traits(model, class.file, &class.definition.owner, bound)).collect();
    if let Some(value) = class.value().filter(|_| class.definition.kind == Kind::TypeAlias) {
        let target = aliased(class)
            .map_or(Answer::Absent, |path| model.shallow_lookup().name(class.file, &class.definition.owner, path));
        bases.extend(Base::all_of(&target, value));
    }
    // What a feature derives is for another crate's sake, unless it is named for the methods that it writes.
    let is_optional =
        |it: &&str| it.starts_with("#[cfg_attr") && !regex!("Builder|[GS]etters|Constructor|new").is_match(it);
    let (optional, certain): (Vec<_>, Vec<_>) =
        class.decorators().filter(|attribute| !is_inert(attribute)).partition(is_optional);
    let mut opening = (certain.first().map(|attribute| Reason::Decorator((*attribute).to_owned())))
        .or_else(|| optional.first().map(|_| Reason::Computed(class.file.path.clone())));
    for (file, block) in blocks_of(model, class) {
        let Ok(outline) = file.outline() else { continue };
        let items = outline.starting_at(file.text().line_of(block.span.start)).iter();
        let items = items.take_while(|item| item.line <= file.text().line_of(block.span.end));
        let items = items.filter(|item| item.owner == block.owner && block.span.contains(&item.span.start));
        members.extend(items.map(|definition| Symbol { file, definition }));
        bases.extend(block.interface.iter().flat_map(|written| traits(model, file, &block.owner, file.slice(written))));
        opening = opening.or(outline.is_in_macro(&block.span).then(|| Reason::Computed(file.path.clone())));
    }
    // A macro can give methods to any type that it names.
    let in_macro = index.macro_words.get(class.name()).cloned().map(Reason::Computed);
    ClassBody::new(class, bases, members, opening.or(in_macro).or(index.unread.clone().map(Reason::Unreadable)))
}

/// The `impl` blocks for `class`, anywhere in its crate.
pub(super) fn blocks_of<'t>(model: &'t Model<'t>, class: Symbol<'t>) -> Vec<(&'t SourceFile, &'t Implementation)> {
    let (index, tree) = (CrateIndex::of(model, class.file), model.tree_of(class.file));
    let block = |(path, number): &(String, usize)| {
        let file = tree.file(path).ok()?;
        Some((file, file.outline().ok()?.implementations.get(*number)?))
    };
    let blocks = index.blocks_for(class.name()).into_iter().filter_map(block);
    blocks.filter(|(file, block)| is_for(model, file, block, class)).collect()
}

/// Whether a macro or a blanket `impl` in the crate of `class` may implement a trait of this name for it.
pub(super) fn may_implement<'t>(model: &'t Model<'t>, class: Symbol<'t>, name: &str) -> bool {
    let index = CrateIndex::of(model, class.file);
    let in_macros = [class.name(), name].iter().all(|word| index.macro_words.contains_key(*word));
    in_macros || index.blanket_traits.contains(name) || index.unread.is_some()
}

pub(super) fn may_expand_to<'t>(model: &'t Model<'t>, class: Symbol<'t>, name: &str) -> bool {
    let index = CrateIndex::of(model, class.file);
    // These join words into names that no code spells.
    let is_spelled = [name, "paste", "concat_idents"].iter().any(|word| index.macro_words.contains_key(*word));
    // A macro of another crate, such as `bitflags!`, brings names of its own.
    let invokes_another = |(file, place): (&SourceFile, &Span)| {
        let invocations = file.outline().into_iter().flat_map(|outline| &outline.macro_code);
        let mut inside = invocations.filter(|code| code.start < place.end && place.start < code.end);
        inside.any(|code| {
            file.slice(code).split_once('!').is_some_and(|(path, _)| !index.macros.contains(last_name(path)))
        })
    };
    let blocks = blocks_of(model, class).into_iter().map(|(file, block)| (file, &block.span));
    is_spelled || blocks.chain([(class.file, &class.definition.span)]).any(invokes_another)
}

/// Whether `block` is for `class` or an alias of it, or for a type of its name that cannot be followed.
fn is_for<'t>(model: &'t Model<'t>, file: &'t SourceFile, block: &Implementation, class: Symbol<'t>) -> bool {
    let subject = model.shallow_lookup().name(file, &block.owner, file.slice(&block.subject));
    let is_alias = |symbol: Symbol<'t>| aliased(symbol).is_some_and(|path| last_name(path) == class.name());
    subject.holds(&class)
        || subject.declarations().any(is_alias)
        || !subject.is_found() && last_name(&block.owner) == class.name()
}

/// What a trait that is written in `file` adds. One that is out of sight, such as `Deref`, may add anything.
fn traits<'t>(model: &'t Model<'t>, file: &'t SourceFile, owner: &str, written: &'t str) -> Vec<Base<'t>> {
    let path = written.split(['<', '(']).next().unwrap_or(written).trim();
    let answer = model.shallow_lookup().name(file, owner, path);
    let declared: Vec<_> = answer.declarations().filter(|symbol| symbol.definition.kind == Kind::Interface).collect();
    // These traits add only what their `impl` declares, and the standard methods that `may_supply` lists.
    let plain = regex!(
        "^(AsMut|AsRef|Borrow|Clone|Copy|Debug|Default|Deserialize|Display|Drop|Eq|Error|From|FromStr|Hash|Into|Ord\
         |PartialEq|PartialOrd|RefUnwindSafe|Send|Serialize|Sized|Sync|TryFrom|Unpin|UnwindSafe\
         |BorrowMut|Extend|FromIterator|Index|IndexMut|IntoIterator|Neg|Not|Product|Sum|(Lower|Upper)Hex\
         |(Add|BitAnd|BitOr|BitXor|Div|Mul|Rem|Shl|Shr|Sub)(Assign)?)$"
    );
    if declared.is_empty() && !plain.is_match(last_name(path)) {
        let needs_no_import = regex!("^(Deref(Mut)?|(DoubleEnded|ExactSize)?Iterator)$").is_match(last_name(path));
        let reason = if needs_no_import { Reason::Trait } else { Reason::ImportedTrait };
        return vec![Base::Unknown(reason(path.to_owned()))];
    }
    declared.into_iter().map(Base::Declared).collect()
}

/// Nearly any type may have these, from a derive or a blanket `impl` of the standard library.
pub(super) fn is_standard(name: &str) -> bool {
    regex!(
        "^(borrow|borrow_mut|cause|clamp|clone|clone_from|clone_into|cmp|default|description|deserialize|eq|fmt|from|ge\
         |gt|hash|hash_slice|into|le|lt|max|min|ne|partial_cmp|serialize|source|to_owned|to_string|try_from|try_into\
         |type_id)$"
    )
    .is_match(name)
}

pub(super) fn may_supply<'t>(model: &'t Model<'t>, class: Symbol<'t>, name: &str) -> Option<Reason> {
    let (index, tree) = (CrateIndex::of(model, class.file), model.tree_of(class.file));
    let may_hide =
        |path: &&String| tree.file(path).is_ok_and(|file| file.text().spells(name) || file.text().spells(class.name()));
    // A blanket `impl` can give a trait's methods to a type that it never names.
    (is_standard(name).then_some(Reason::Implicit))
        .or_else(|| index.trait_items.get(name).cloned().map(Reason::Trait))
        .or_else(|| index.damaged.iter().find(may_hide).cloned().map(Reason::Unreadable))
}
