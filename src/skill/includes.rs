//! The files that a documentation page pulls in when its site is built.

use std::path::PathBuf;

use super::layout::Layout;
use super::markdown::Page;
use super::walk::is_markdown;
use crate::base::regex;
use crate::source::path;

/// Each file that is no page, or else its path as it is written. None lies outside what is audited.
pub(super) fn of(page: &Page, layout: &Layout) -> Vec<Result<PathBuf, String>> {
    // In this order: MkDocs' snippets, FastAPI's and markdown-include's, VitePress's, MyST's, mdBook's, and remark's.
    let directive = regex!(
        r#"(?m-u)(?:-8<-+ +["']|\{[*!]>? *|^<<< +|\{literalinclude\} +|\{\{ *#(?:rustdoc_)?include +|^ *```\w+ [ -~]*\bfile=(?:<rootDir>|\.)/?)([@\w./-]+\.[A-Za-z]+)"#
    );
    let text = page.text().as_str();
    let may_include = ["8<", "{*", "{!", "<<<", "include", "file="].iter().any(|sign| text.contains(sign));
    let found = may_include.then(|| directive.captures_iter(text)).into_iter().flatten();
    let written = found.filter_map(|found| Some(found.get(1)?.as_str())).filter(|file| !is_markdown(file.as_ref()));
    written.map(|file| find(page, layout, file).ok_or_else(|| file.to_owned())).collect()
}

/// A site's settings say where such paths start. It is the page's folder or one above it.
fn find(page: &Page, layout: &Layout, written: &str) -> Option<PathBuf> {
    let (top, written) = (layout.confines(), written.trim_start_matches("@/").trim_start_matches('/'));
    let own = path::relative_to(top, &page.document.path);
    let places = path::ancestors(&own).filter_map(|folder| path::join(folder, written));
    places.map(|place| top.join(place)).find(|file| file.symlink_metadata().is_ok())
}
