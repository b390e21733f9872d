//! A draft as a patch that `git apply` takes.

use std::path::Path;

use similar::TextDiff;

use super::Draft;
use super::writer::byte_order_mark;
use crate::base::error::Result;
use crate::base::text::read_bytes;
use crate::source::path::relative_to;

impl Draft {
    /// Paths start at the first of `bases` that holds the file.
    pub(crate) fn patch(&self, bases: &[&Path]) -> Result<String> {
        let mut patch = String::new();
        for (path, rewrite) in &self.files {
            let mark = byte_order_mark(path, &read_bytes(path)?, &rewrite.before)?;
            let (before, after) = (format!("{mark}{}", rewrite.before), format!("{mark}{}", rewrite.after));
            let base = bases.iter().find(|base| path.starts_with(base)).copied().or(path.parent()).unwrap_or(path);
            let name = relative_to(base, path);
            patch += &format!("--- {}\n+++ {}\n", header("a", &name), header("b", &name));
            // For git, only LF ends a line.
            let [old, new] = [&before, &after].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
            for hunk in TextDiff::from_slices(&old, &new).unified_diff().iter_hunks() {
                patch += &format!("{}\n", hunk.header());
                for change in hunk.iter_changes() {
                    let ending = if change.value().ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
                    patch += &format!("{}{}{ending}", change.tag(), change.value());
                }
            }
        }
        Ok(patch)
    }
}

/// A file's name as git writes it: quoted if it holds anything but plain characters.
fn header(side: &str, name: &str) -> String {
    if !name.contains(|c: char| c.is_control() || matches!(c, '"' | '\\' | ' ')) {
        return format!("{side}/{name}");
    }
    let escape = |byte: u8| match byte {
        b' '..=b'~' if !matches!(byte, b'"' | b'\\') => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{side}/{}\"", name.bytes().map(escape).collect::<String>())
}
