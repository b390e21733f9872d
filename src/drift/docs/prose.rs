//! `library x.y.z` in Markdown.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::net::Ipv4Addr;
use std::path::Path;

use super::anchors::{Anchors, text};
use super::{DocsCode, DocsFinding};
use crate::base::regex;
use crate::base::text::{Span, is_word_char};
use crate::skill::Page;
use crate::skill::stance::{self, Stance};

/// The pinned versions of each library and skill, by its name in lower case.
pub(crate) struct Libraries<'a> {
    project: &'a Path,
    versions: BTreeMap<String, BTreeSet<&'a str>>,
}

/// Whether a name that follows `before` stands on its own, and is not the end of `plugin-name` or `@scope/name`.
fn starts_name(before: &str) -> bool {
    let word = before.rsplit(|c: char| !is_word_char(c) && !"@/-.".contains(c)).next().unwrap_or_default();
    match word.strip_suffix(['-', '.']) {
        Some(rest) => !rest.ends_with(is_word_char),
        None if word.ends_with('/') => !word.starts_with('@'),
        None => !word.ends_with(is_word_char) || word == "_",
    }
}

impl<'a> Libraries<'a> {
    pub(crate) fn of(anchors: &'a Anchors) -> Self {
        let illustrative = || anchors.keys.illustrative_libraries.iter().flatten();
        let mut versions: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for (skill, pin) in &anchors.keys.skills {
            let library = text(&pin.library);
            if !library
                .is_some_and(|library| illustrative().any(|example| example.trim().eq_ignore_ascii_case(library)))
            {
                for name in library.into_iter().chain([skill.as_str()]) {
                    let version = pin.version.value.trim().trim_start_matches('v');
                    versions.entry(name.to_ascii_lowercase()).or_default().insert(version);
                }
            }
        }
        Self { project: &anchors.project, versions }
    }

    pub(crate) fn stale_in(&self, page: &Page) -> Vec<DocsFinding> {
        let mention = regex!(
            r"[ \t\u{a0}@]+[vV]?([0-9]+(?:\.[0-9]+){2,}(?:[-.]?(?i-u:alpha|beta|canary|dev|next|nightly|post|preview|pre|rc)(?:[-.]?[0-9]+)*(?-u:\b)|[ab][0-9]+)*)"
        );
        let (mut findings, stance) = (Vec::new(), LazyCell::new(|| Stance::of(page)));
        for (number, line) in page.text().lines() {
            for found in mention.captures_iter(line) {
                let version = found.get(1).map(|number| page.text().span_of(number.as_str()));
                let stale = version.and_then(|span| self.judge(page, &line[..found.get_match().start()], span));
                findings.extend(stale.filter(|_| !stance.disowns(number)));
            }
        }
        findings
    }

    /// The longest name that ends `before`, and its pinned versions.
    fn named_at_end(&self, before: &str) -> Option<(&String, &BTreeSet<&'a str>)> {
        let ends = |name: &str| {
            let parts = before.len().checked_sub(name.len()).and_then(|at| before.split_at_checked(at));
            parts.is_some_and(|(rest, last)| last.eq_ignore_ascii_case(name) && starts_name(rest))
        };
        self.versions.iter().filter(|(name, _)| ends(name)).max_by_key(|(name, _)| name.len())
    }

    fn judge(&self, page: &Page, before: &str, span: Span) -> Option<DocsFinding> {
        let before = before.trim_end_matches(['`', '*']);
        let (name, pinned) = self.named_at_end(before)?;
        if stance::leads_to_date(&before[..before.len() - name.len()]) {
            return None;
        }
        let (found, onward) = (page.text().slice(&span), &page.text().as_str()[span.start..]);
        // A pin may have a suffix of its own, such as `+build.5`.
        if pinned.iter().any(|pin| pin.len() >= found.len() && onward.starts_with(pin)) {
            return None;
        }
        let is_marked = page.text().as_str()[..span.start].ends_with(['v', 'V']);
        let is_address = |number: &str| number.parse::<Ipv4Addr>().is_ok();
        if is_address(found) && !is_marked && !pinned.iter().any(|pin| is_address(pin)) {
            return None;
        }
        // Build metadata belongs to the old number. Any other suffix may too, so a person must judge it.
        let build =
            regex!(r"^\+[0-9A-Za-z]+([-.][0-9A-Za-z]+)*").find(&onward[found.len()..]).map_or(0, |suffix| suffix.end());
        let span = span.start..span.end + build;
        let has_suffix = regex!(r"^[-._~]?[0-9A-Za-z]|^:[0-9]").is_match(&onward[span.len()..]);
        let is_mendable = pinned.len() == 1 && !has_suffix && !page.is_manual(span.start);
        let pinned = Vec::from_iter(pinned.iter().copied());
        let message = format!("{name} {found} is named, but {} is pinned", pinned.join(" or "));
        let at = page.text().position(span.start);
        let replacement = is_mendable.then(|| pinned[0].to_owned());
        Some(DocsFinding {
            replacement,
            span,
            ..DocsFinding::new(DocsCode::StaleVersion, self.project, &page.document.path, at, message)
        })
    }
}
