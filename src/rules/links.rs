//! The relative links of a page, and what they lead to.

use std::cell::OnceCell;
use std::path::Path;

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

use crate::base::regex;
use crate::skill::markdown::{Block, code_spans};
use crate::skill::{Page, Skill};

/// How a page refers to a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reference {
    Link,
    /// A bare path into one of the package's folders.
    Mention,
}

/// The local links and the mentions outside fences, as they are written.
pub(super) fn references(page: &Page) -> impl Iterator<Item = (&str, Reference)> {
    let pattern = regex!(
        r"\]\(<?([^)> \t]+)>?[ )]|(?:^|[ `(])((?:references|scripts|assets)/[A-Za-z0-9_./-]*[A-Za-z0-9_]\.[A-Za-z0-9]+)"
    );
    let prose =
        page.lines().filter(|line| matches!(line.block, Block::Prose | Block::HeaderRow | Block::Row | Block::Heading));
    prose.map(|line| line.content).flat_map(move |line| {
        let code: Vec<_> = code_spans(line).map(|(_, span)| span).collect();
        let is_code = move |at: usize| {
            code.get(code.partition_point(|span| span.end <= at)).is_some_and(|span| span.contains(&at))
        };
        pattern.captures_iter(line).filter_map(move |found| match (found.get(1), found.get(2)) {
            (Some(link), _) => (!is_code(link.start()) && !link.as_str().contains([':', '{']))
                .then_some((link.as_str(), Reference::Link)),
            (None, mention) => Some((mention?.as_str(), Reference::Mention)),
        })
    })
}

/// The file of a link, which is empty for its own page, and its anchor.
pub(super) fn split(target: &str) -> (String, &str) {
    let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
    (percent_decode_str(file.split('?').next().unwrap_or(file)).decode_utf8_lossy().into_owned(), anchor)
}

/// The sections that links can name in each page of a skill.
pub(super) struct Anchors<'a>(FxHashMap<&'a Path, (&'a Page, OnceCell<String>)>);

impl<'a> Anchors<'a> {
    pub(super) fn of(skill: &'a Skill) -> Self {
        Self(skill.pages.iter().map(|page| (page.document.path.as_path(), (page, OnceCell::new()))).collect())
    }

    /// Whether the canonical path `file` is one of the pages, and surely has no such section.
    pub(super) fn lacks(&self, file: &Path, anchor: &str) -> bool {
        let wanted = letters(anchor.trim_end_matches(|c: char| c.is_ascii_digit()));
        let Some((page, places)) = self.0.get(file).filter(|_| wanted.len() > 1 && !anchor.contains('%')) else {
            return false;
        };
        let places = places.get_or_init(|| {
            let html_anchors = page.lines().map(|line| line.text).filter(|line| line.contains("=\""));
            page.titles().chain(html_anchors).map(|place| letters(place) + " ").collect()
        });
        !places.contains(&wanted)
    }
}

/// Renderers differ in how they make anchors, so only letters and digits count.
fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
