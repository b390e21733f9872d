//! Applies edits. Only the bytes that must change do, and files are replaced all together or not at all.

mod patch;
mod writer;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub(crate) use writer::Writer;

use crate::base::error::Result;
use crate::base::text::{Document, Span, Text};

/// One file, as it was read and as it is to be.
struct Rewrite {
    before: String,
    after: String,
}

/// The files that a fix changes, held in memory until all are ready.
#[derive(Default)]
pub(crate) struct Draft {
    files: BTreeMap<PathBuf, Rewrite>,
}

impl Draft {
    /// Applies the edits to `document`, which is the file as this draft has it so far. Of two edits that overlap,
    /// the first is taken.
    pub(crate) fn edit<'e>(&mut self, document: &Document, edits: impl IntoIterator<Item = (&'e Span, &'e str)>) {
        let mut edits: Vec<_> = edits.into_iter().collect();
        edits.sort_by_key(|(span, _)| (span.start, span.end));
        edits.dedup();
        let (old, mut new, mut copied) = (document.text.as_str(), String::new(), 0);
        for (span, text) in edits {
            if let (Some(kept), Some(_)) = (old.get(copied..span.start), old.get(span.clone())) {
                new.extend([kept, text]);
                copied = span.end;
            }
        }
        new.push_str(&old[copied..]);
        if new != old {
            let before = self.files.remove(&document.path).map_or_else(|| old.to_owned(), |earlier| earlier.before);
            self.files.insert(document.path.clone(), Rewrite { before, after: new });
        }
    }

    /// A file as it will be once the draft is written.
    pub(crate) fn read(&self, path: &Path) -> Result<Document> {
        let drafted =
            |rewrite: &Rewrite| Ok(Document { path: path.to_owned(), text: Text::new(rewrite.after.clone()) });
        self.files.get(path).map_or_else(|| Document::read(path), drafted)
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().map(PathBuf::as_path)
    }
}
