//! The `declare module` blocks of a package. They add to its modules and to their interfaces, from any of its files.

use super::files::is_declaration;
use super::modules::package_folder;
use crate::base::limits;
use crate::semantic::model::Model;
use crate::semantic::reason::Reason;
use crate::semantic::symbol::Symbol;
use crate::semantic::value::Module;
use crate::source::SourceFile;
use crate::syntax::{Definition, Kind, Language};

/// The paths of the files that have such a block.
struct Augmenting<const OF_DECLARATIONS: bool>(Vec<String>);

fn augmenting<'t>(model: &'t Model<'t>, file: &'t SourceFile) -> Vec<&'t SourceFile> {
    let (tree, folder) = (model.tree_of(file), package_folder(model, file));
    let scan = || {
        // Declarations describe the source beside them, which need not be read again.
        let counts = |path: &&str| {
            matches!(Language::of(path), Some(Language::TypeScript | Language::Tsx))
                && (path.contains(".d.") || !is_declaration(file))
        };
        let is_hinted =
            |path: &&str| tree.bytes(path).is_ok_and(|bytes| memchr::memmem::find(&bytes, b"declare module").is_some());
        tree.listing_below(folder).paths.into_iter().filter(counts).filter(is_hinted).map(str::to_owned).collect()
    };
    let owner = tree.file_in(folder, "package.json").unwrap_or(file);
    let files = |paths: &[String]| {
        paths.iter().filter_map(|path| tree.file(path).ok()).filter(|other| !std::ptr::eq(*other, file)).collect()
    };
    match is_declaration(file) {
        true => files(&owner.note(|| Augmenting::<true>(scan())).0),
        false => files(&owner.note(|| Augmenting::<false>(scan())).0),
    }
}

/// What the other files declare as `name` in a block for a module that `is_meant`.
fn declared<'t>(
    model: &'t Model<'t>,
    file: &'t SourceFile,
    name: &str,
    is_meant: impl Fn(&'t SourceFile, &str) -> bool,
) -> Vec<Symbol<'t>> {
    let mut found = Vec::new();
    for other in augmenting(model, file).into_iter().filter(|other| other.text().spells(name)) {
        let Ok(outline) = other.outline() else { continue };
        let is_inside = |own: &&Definition| {
            outline.ambient_modules.iter().any(|(module, block)| block.contains(&own.offset) && is_meant(other, module))
        };
        found.extend(outline.named(name).filter(is_inside).map(|definition| Symbol { file: other, definition }));
    }
    found
}

/// Whether a file leaves a part of its module to others.
fn is_spread(file: &SourceFile) -> bool {
    struct IsSpread(bool);
    let has_block = || file.outline().is_ok_and(|outline| !outline.ambient_modules.is_empty());
    file.note(|| IsSpread(is_declaration(file) && (has_block() || file.text().as_str().contains("<reference path")))).0
}

/// What other files add as `name` to the module of `file`.
pub(super) fn added<'t>(model: &'t Model<'t>, (file, owner): (&'t SourceFile, &str), name: &str) -> Vec<Symbol<'t>> {
    let is_meant = |other: &'t SourceFile, module: &str| {
        let is_declared_here =
            file.outline().is_ok_and(|outline| outline.ambient_modules.iter().any(|(own, _)| own == module));
        is_declared_here
            || model.import(other, module).module().and_then(Module::file).is_some_and(|it| std::ptr::eq(it, file))
    };
    // Inside such a block, the namespace of `export =` is the top level.
    let is_whole = |own: &str| file.outline().is_ok_and(|outline| outline.export_assignment.as_deref() == Some(own));
    let mut found = if is_spread(file) { declared(model, file, name, is_meant) } else { Vec::new() };
    found.retain(|own| own.definition.owner == owner || own.definition.owner.is_empty() && is_whole(owner));
    found
}

/// Whether a block for any module of its package may give `class` the member `name`. An empty name stands for any.
pub(super) fn may_add<'t>(
    model: &'t Model<'t>,
    class: Symbol<'t>,
    merged: &[Symbol<'t>],
    name: &str,
) -> Option<Reason> {
    let may_have_it = |other: &Symbol<'t>| {
        let solver = model.solver(other.language());
        let own = solver.object_of(solver.instance_of_symbol(*other));
        name.is_empty() || own.opening.is_some() || own.property(name).is_some()
    };
    let others =
        declared(model, class.file, class.name(), |_, _| true).into_iter().filter(|other| !merged.contains(other));
    others
        .filter(|other| other.definition.kind == Kind::Interface)
        .find(may_have_it)
        .map(|other| Reason::Spelled(other.file.path.clone()))
}

/// A block that spells `name`, in the package of `module` or in one whose names that passes on.
pub(super) fn brought_by<'t>(model: &'t Model<'t>, module: &'t SourceFile, name: &str) -> Option<Reason> {
    let spells = |file: &&SourceFile| {
        let blocks = file.text().spells(name).then(|| file.outline().ok()).flatten().map(|it| &it.ambient_modules);
        blocks.is_some_and(|all| all.iter().any(|(_, block)| file.text().spells_in(name, block.clone())))
    };
    let (mut entries, mut next) = (vec![module], 0);
    while let Some(&entry) = entries.get(next).filter(|_| next < limits::NEIGHBOURS) {
        if let Some(file) = augmenting(model, entry).into_iter().chain([entry]).find(spells) {
            return Some(Reason::Spelled(file.path.clone()));
        }
        let stars =
            entry.outline().into_iter().flat_map(|outline| &outline.stars).filter(|it| !it.module.starts_with('.'));
        entries.extend(stars.filter_map(|star| model.import(entry, &star.module).module()?.file()));
        next += 1;
    }
    None
}
