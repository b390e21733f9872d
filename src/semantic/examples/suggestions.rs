//! What a fault may have meant. Looking costs as much as the library has names, so it is done only on request.

use crate::base::text::near_names;
use crate::semantic::languages::semantics;
use crate::semantic::model::{Answer, Model, Module, Symbol, Value};
use crate::semantic::signature::Site;
use crate::source::SourceFile;

/// The near names that are offered.
const OFFERED: usize = 3;

/// Where a name was looked for in vain.
#[derive(Clone)]
pub(crate) enum Sought<'t> {
    Export(Answer<'t>),
    Member(Answer<'t>),
    Parameter(Vec<&'t str>),
    /// Among the keys of these types.
    Key(Vec<(Site<'t>, &'t str)>),
}

pub(crate) enum Suggestion<'t> {
    /// Another file of the package declares the name.
    DeclaredIn(&'t SourceFile),
    Near(Vec<&'t str>),
}

impl<'t> Sought<'t> {
    pub(crate) fn suggest(&self, model: &'t Model<'t>, name: &str) -> Option<Suggestion<'t>> {
        let names = match self {
            Self::Export(module) if let Some(file) = declared_elsewhere(model, module, name) => {
                return Some(Suggestion::DeclaredIn(file));
            }
            Self::Export(owner) | Self::Member(owner) => public_members(model, owner),
            Self::Parameter(names) => names.clone(),
            Self::Key(types) => semantics(types.first()?.0.language).keys(types)?.iter().map(|key| key.name).collect(),
        };
        let mut near = near_names(name, names.into_iter().filter(|other| *other != name));
        near.truncate(OFFERED);
        (!near.is_empty()).then_some(Suggestion::Near(near))
    }
}

/// The one other file in the package of `module` that declares `name` at its top level.
fn declared_elsewhere<'t>(model: &'t Model<'t>, module: &Answer<'t>, name: &str) -> Option<&'t SourceFile> {
    let own = module.module()?.file()?;
    let (tree, folder) = (model.tree_of(own), semantics(own.language?).package_folder(model, own));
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

fn public_members<'t>(model: &'t Model<'t>, owner: &Answer<'t>) -> Vec<&'t str> {
    let names_of = |value: &Value<'t>| -> Vec<&'t str> {
        match (value, value.class_or_instance()) {
            (_, Some(class)) => {
                model.shape(class).bodies().flat_map(|body| body.members.iter().map(Symbol::name)).collect()
            }
            (Value::Module(Module::File(file)), _) => {
                let definitions = file.outline().into_iter().flat_map(|outline| outline.members(""));
                definitions.filter(|definition| definition.exported).map(|definition| &*definition.name).collect()
            }
            _ => Vec::new(),
        }
    };
    owner.values().iter().flat_map(names_of).filter(|name| !name.starts_with('_')).collect()
}
