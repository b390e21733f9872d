//! Relative specifiers of TypeScript and JavaScript. Packages and `tsconfig` paths count as outside the tree.

use crate::source::{SourceFile, Tree, path};

const EXTENSIONS: [&str; 10] = [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".d.ts", ".d.mts"];

pub(super) fn find<'t>(tree: &'t Tree, importer: &str, module: &str) -> Option<&'t SourceFile> {
    module.starts_with('.').then(|| at(tree, &path::join(path::parent(importer), module)?))?
}

/// The source of the module at `target`: `./pot.js` means `pot.ts` where that exists.
pub(in crate::api) fn at<'t>(tree: &'t Tree, target: &str) -> Option<&'t SourceFile> {
    let stem = EXTENSIONS.iter().rev().find_map(|extension| target.strip_suffix(extension)).unwrap_or(target);
    let exact = tree.file(target).ok().filter(|file| file.language.is_some());
    let with_extension = |stem: &str| EXTENSIONS.iter().find_map(|it| tree.file(&format!("{stem}{it}")).ok());
    let compiled = || tree.file(&format!("{stem}{}", target[stem.len()..].replace("js", "ts"))).ok();
    (compiled().filter(|file| file.language.is_some()).or(exact))
        .or_else(|| with_extension(stem))
        .or_else(|| with_extension(&path::join(target, "index")?))
}
