//! From the path in an import or a manifest to the file that has its source.

use crate::base::regex;
use crate::source::{SourceFile, Tree, Unread, path};
use crate::syntax::Language;

/// Those of source, of declarations and of JavaScript.
const EXTENSIONS: [&[&str]; 3] =
    [&[".ts", ".tsx", ".mts", ".cts"], &[".d.ts", ".d.mts", ".d.cts"], &[".js", ".jsx", ".mjs", ".cjs"]];

/// Which file counts where a module has both declarations and JavaScript.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Prefer {
    Declarations,
    JavaScript,
}

impl Prefer {
    pub(super) fn like(importer: &SourceFile) -> Self {
        if importer.language == Some(Language::JavaScript) { Self::JavaScript } else { Self::Declarations }
    }
}

pub(super) fn is_declaration(file: &SourceFile) -> bool {
    [".d.ts", ".d.mts", ".d.cts"].iter().any(|extension| file.path.ends_with(extension))
}

/// Whether it is TypeScript as its author wrote it.
pub(super) fn is_source(file: &SourceFile) -> bool {
    file.language != Some(Language::JavaScript) && !is_declaration(file)
}

/// The module at `target` from `folder`: a file, with or without its extension, or a folder's index.
pub(super) fn at<'t>(tree: &'t Tree, folder: &str, target: &str, prefer: Prefer) -> Option<&'t SourceFile> {
    let whole = path::join(folder, target)?;
    let is_folder = matches!(target.rsplit('/').next(), Some("" | "." | ".."));
    let file = (!is_folder).then(|| file_at(tree, &whole, prefer)).flatten();
    file.or_else(|| file_at(tree, &path::join(&whole, "index")?, prefer))
}

/// The file of the module at `target` that is there and cannot be read, and why.
pub(super) fn obstacle_at(tree: &Tree, folder: &str, target: &str) -> Option<(String, Unread)> {
    let stem = path::join(folder, &regex!(r"(\.d)?\.[cm]?[jt]sx?$").replace(target, ""))?;
    let stems = [stem.clone(), format!("{stem}/index")];
    let mut files = stems
        .iter()
        .flat_map(|stem| EXTENSIONS.concat().into_iter().map(move |extension| format!("{stem}{extension}")));
    files.find_map(|file| tree.obstacle(&file).map(|why| (file, why)))
}

/// `./pot.js` means `pot.ts` where that exists, and `./pot.cjs` is declared in `pot.d.cts`.
fn file_at<'t>(tree: &'t Tree, target: &str, prefer: Prefer) -> Option<&'t SourceFile> {
    let (stem, source, declarations, built): (_, &[&str], &[&str], &[&str]) = match target.rsplit_once('.') {
        Some((stem, "js" | "jsx")) => (stem, &[".ts", ".tsx"], &[".d.ts"], &[".js", ".jsx"]),
        Some((stem, "mjs")) => (stem, &[".mts"], &[".d.mts"], &[".mjs"]),
        Some((stem, "cjs")) => (stem, &[".cts"], &[".d.cts"], &[".cjs"]),
        Some((_, "ts" | "tsx" | "mts" | "cts")) => (target, &[""], &[], &[]),
        _ => (target, &[], &[], &[]),
    };
    let first_with = |stem: &str, [source, declarations, built]: [&[&str]; 3]| {
        let order =
            if prefer == Prefer::Declarations { [source, declarations, built] } else { [source, built, declarations] };
        order.concat().iter().find_map(|extension| tree.file(&format!("{stem}{extension}")).ok())
    };
    // A bundler may give any source any extension.
    first_with(stem, [source, declarations, built])
        .or_else(|| first_with(&regex!(r"(\.d)?\.[cm]?[jt]sx?$").replace(target, ""), EXTENSIONS))
}

/// The source that a built file in the package at `folder` may come from: for `dist/esm/pot.js`, `src/esm/pot`,
/// `src/pot` or `pot`.
pub(super) fn source_of<'t>(tree: &'t Tree, folder: &str, target: &str) -> Option<&'t SourceFile> {
    let built = regex!(
        r"^(dist|build|out|output|lib|esm?|[cm]js|commonjs|umd|dts|types|typings|modern|legacy|(dist|lib)-\w+)/"
    );
    let extension = regex!(r"(\.(d|min|esm|cjs|umd))*\.[cm]?[jt]sx?$");
    let stem = extension.replace(target.trim_start_matches("./"), "");
    let tails: Vec<_> = std::iter::successors(Some(&*stem), |rest| Some(&rest[built.find(rest)?.end()..])).collect();
    let below = |home: &'static str| tails.iter().skip(1).map(move |tail| format!("{home}{tail}"));
    let is_output = regex!("^(dist|build|out)").is_match(&stem);
    let elsewhere = below("lib/").chain(below("")).filter(|_| is_output);
    let mut stems = below("src/").chain(below("source/")).chain(elsewhere);
    stems.find_map(|stem| at(tree, folder, &stem, Prefer::Declarations))
}

/// The file that a package's main entry is built from, by convention.
pub(super) fn barrel<'t>(tree: &'t Tree, folder: &str) -> Option<&'t SourceFile> {
    let stems = ["src/index", "index", "source/index", "lib/index", "mod"];
    stems.into_iter().find_map(|stem| at(tree, folder, stem, Prefer::Declarations))
}
