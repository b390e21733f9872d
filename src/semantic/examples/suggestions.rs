//! What a fault may have meant. Looking costs as much as the library has names, so it is done only on request.

use crate::base::text::near_names;
use crate::semantic::model::{Model, Solver};
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::{Type, TypeKind};
use crate::semantic::value::Module;
use crate::source::SourceFile;
use crate::syntax::Language;

/// The near names that are offered.
const OFFERED: usize = 3;

/// Where a name was looked for in vain.
#[derive(Clone)]
pub(crate) enum Sought<'t> {
    Export(Type<'t>),
    Member(Type<'t>),
    /// Among these parameters, keys or fields.
    Name(Vec<&'t str>),
}

pub(crate) enum Suggestion<'t> {
    /// Another file of the package declares the name.
    DeclaredIn(&'t SourceFile),
    Near(Vec<&'t str>),
}

impl<'t> Sought<'t> {
    pub(crate) fn suggest(&self, model: &'t Model<'t>, language: Language, name: &str) -> Option<Suggestion<'t>> {
        let names = match self {
            Self::Export(module) if let Some(file) = declared_elsewhere(model, *module, name) => {
                return Some(Suggestion::DeclaredIn(file));
            }
            Self::Export(owner) | Self::Member(owner) => public_members(&model.solver(language), *owner),
            Self::Name(names) => names.clone(),
        };
        let mut near = near_names(name, names.into_iter().filter(|other| *other != name));
        near.truncate(OFFERED);
        (!near.is_empty()).then_some(Suggestion::Near(near))
    }
}

/// The one other file in the package of `module` that declares `name` at its top level.
fn declared_elsewhere<'t>(model: &'t Model<'t>, module: Type<'t>, name: &str) -> Option<&'t SourceFile> {
    let TypeKind::Module(Module::File(own)) = *module.0 else { return None };
    let (tree, folder) = (model.tree_of(own), model.language(own.language?).package_folder(model, own));
    let extension = own.path.rsplit('.').next()?;
    let declares = |file: &&SourceFile| {
        let text = file.text().as_str();
        let follows_keyword = |at: usize| {
            ["class ", "def ", "function ", "const ", "enum "].iter().any(|word| text[..at].ends_with(word))
        };
        let is_public = |symbol: &Symbol<'_>| symbol.definition.exported && symbol.definition.kind.is_declaration();
        file.text().find_word(name, 0..text.len()).any(follows_keyword)
            && Symbol::all_named(file, "", name).iter().any(is_public)
    };
    let paths = tree.listing_below(folder).paths.into_iter().filter(|path| path.ends_with(extension));
    let mut files = paths.filter_map(|path| tree.file(path).ok()).filter(declares);
    files.next().filter(|file| !std::ptr::eq(*file, own) && files.next().is_none())
}

pub(super) fn public_members<'t>(solver: &Solver<'t>, owner: Type<'t>) -> Vec<&'t str> {
    let names_of = |one: Type<'t>| -> Vec<&'t str> {
        match (one.0, one.0.class_type()) {
            (TypeKind::Module(Module::File(file)), _) => {
                let definitions = file.outline().into_iter().flat_map(|outline| outline.members(""));
                definitions.filter(|definition| definition.exported).map(|definition| &*definition.name).collect()
            }
            (TypeKind::Module(Module::Inline(namespace)), _) => {
                namespace.children().map(|member| member.name()).collect()
            }
            _ if solver.dialect().is_structural() => {
                solver.object_of(one).properties().iter().map(|property| property.name).collect()
            }
            (_, Some(class)) => {
                solver.model.mro(class.class).bodies().flat_map(|body| body.members.iter().map(Symbol::name)).collect()
            }
            _ => Vec::new(),
        }
    };
    solver.receivers(owner).into_iter().flat_map(names_of).filter(|name| !name.starts_with('_')).collect()
}
