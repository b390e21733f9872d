//! Python's modules and packages.

use crate::source::{SourceFile, Tree, path};

pub(super) fn find<'t>(tree: &'t Tree, importer: &str, module: &str) -> Option<&'t SourceFile> {
    let name = module.trim_start_matches('.');
    let relative = name.replace('.', "/");
    if let Some(levels) = (module.len() - name.len()).checked_sub(1) {
        return at(tree, &path::join(path::ancestors(importer).nth(levels)?, &relative)?);
    }
    // Inside a package, `import types` is not the sibling `types.py`.
    let roots = path::ancestors(importer).chain(["src"]).filter(|folder| package_at(tree, folder).is_none());
    let top_level = || {
        let inside = relative.strip_prefix(tree.folder_name()?).filter(|it| it.is_empty() || it.starts_with('/'))?;
        at(tree, inside.trim_start_matches('/'))
    };
    roots
        .filter_map(|root| at(tree, &path::join(root, &relative)?))
        .find(|file| file.path != importer || is_package(file))
        .or_else(top_level)
}

pub(in crate::api) fn package_at<'t>(tree: &'t Tree, folder: &str) -> Option<&'t SourceFile> {
    ["__init__.py", "__init__.pyi"].into_iter().find_map(|init| tree.file(&path::join(folder, init)?).ok())
}

fn at<'t>(tree: &'t Tree, stem: &str) -> Option<&'t SourceFile> {
    package_at(tree, stem).or_else(|| ["py", "pyi"].into_iter().find_map(|it| tree.file(&format!("{stem}.{it}")).ok()))
}

pub(in crate::api) fn is_package(file: &SourceFile) -> bool {
    path::stem(&file.path) == "__init__"
}

/// The module `name` inside the package whose `__init__` is `file`.
pub(in crate::api) fn submodule<'t>(tree: &'t Tree, file: &SourceFile, name: &str) -> Option<&'t SourceFile> {
    is_package(file).then(|| at(tree, &path::join(path::parent(&file.path), name)?))?
}
