//! Whether a package spells a word anywhere.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use memchr::memmem;
use rayon::prelude::*;

use crate::base::text::{folded, is_among};
use crate::base::{limits, regex};
use crate::source::{Contents, path};

/// Folders whose code never runs for a user, and files that only describe it.
const NO_CODE: &str = "test tests __tests__ docs node_modules .git target";
const NO_CODE_EXTENSIONS: &str = "md mdx rst map pyc png jpg jpeg gif svg ico woff woff2 ttf";
const COMPILED_EXTENSIONS: &str = "so pyd dylib dll exe node wasm a jar";
const COMPILED: &str = "part of it is compiled";
/// The bytes between two words of one short function.
const NEAR: usize = 600;

/// The text of some files.
pub(crate) struct Spelling {
    texts: Vec<Vec<u8>>,
    /// All of them, [`folded`].
    folded: OnceLock<Vec<u8>>,
    /// Why a word that they lack may be there all the same.
    pub(crate) gap: Option<&'static str>,
}

impl Spelling {
    pub(super) fn of_texts(texts: &[&str]) -> Self {
        Self { texts: texts.iter().map(|text| text.as_bytes().to_vec()).collect(), folded: OnceLock::new(), gap: None }
    }

    pub(crate) fn of_package(package: &Contents<'_>) -> Self {
        let ((mut files, is_complete), size) = (package.files(), AtomicUsize::new(0));
        let extension = |file: &'_ str| file.rsplit('.').next().unwrap_or_default().to_owned();
        files.retain(|file| {
            let inside = path::below(&package.folder, file).unwrap_or(file);
            !inside.split('/').any(|part| is_among(NO_CODE, part)) && !is_among(NO_CODE_EXTENSIONS, &extension(file))
        });
        let read = |file: &&str| {
            if is_among(COMPILED_EXTENSIONS, &extension(file)) || file.contains(".so.") {
                return Err(COMPILED);
            }
            let text = package.tree.bytes(file).map_err(|_| "some of its files cannot be read")?;
            let is_executable =
                [&b"\x7fELF"[..], b"\0asm", b"MZ\x90", b"\xcf\xfa\xed\xfe"].iter().any(|it| text.starts_with(it));
            let has_room = !is_executable && size.fetch_add(text.len(), Ordering::Relaxed) < limits::SPELLING_BYTES;
            has_room.then_some(text).ok_or(COMPILED)
        };
        let mut texts: Vec<_> = files.par_iter().map(read).collect();
        // Past the size limit, which files were read depends on the threads.
        if size.into_inner() >= limits::SPELLING_BYTES {
            texts = vec![Err("it is too large to search")];
        }
        let gap = texts.iter().find_map(|text| text.as_ref().err().copied());
        let gap = gap.or((!is_complete).then_some("some of its files cannot be listed"));
        Self { texts: texts.into_iter().flatten().collect(), folded: OnceLock::new(), gap }
    }

    /// In any style of joining its parts, and also inside a longer word.
    pub(crate) fn has(&self, word: &str) -> bool {
        let bytes = || self.texts.iter().flat_map(|text| text.iter().chain(b"\n"));
        let all = self
            .folded
            .get_or_init(|| bytes().filter(|it| !matches!(it, b'-' | b'_')).map(u8::to_ascii_lowercase).collect());
        memmem::find(all, folded(word).as_bytes()).is_some()
    }

    /// Whether some code starts another program with its own arguments.
    pub(super) fn forwards_command_line(&self) -> bool {
        let starts_program = regex!(r"\b(spawn(Sync)?|execa(Sync)?|execFile(Sync)?|fork|subprocess\.\w+|Popen)\(");
        self.texts.iter().any(|text| {
            let near = |at: usize| String::from_utf8_lossy(&text[at.saturating_sub(NEAR)..text.len().min(at + NEAR)]);
            memmem::find_iter(text, ".argv").any(|at| starts_program.is_match(&near(at)))
        })
    }

    /// What follows each place that has just these letters at the start of a word.
    pub(crate) fn behind<'s>(&'s self, start: &'s str) -> impl Iterator<Item = u8> + 's {
        self.texts.iter().flat_map(move |text| {
            let starts_word =
                |at: &usize| text[..*at].last().is_none_or(|it| !it.is_ascii_alphanumeric() && *it != b'_');
            memmem::find_iter(text, start)
                .filter(starts_word)
                .map(|at| text.get(at + start.len()).copied().unwrap_or(b'\n'))
        })
    }
}
