//! `skill-brief.yaml`: the part of the source that the skill set out to cover.

use globset::{GlobBuilder, GlobMatcher};
use serde::Deserialize;

use super::Layout;
use crate::base::error::Result;
use crate::base::regex;
use crate::base::text::{Document, Span};
use crate::source::path;

#[derive(Debug)]
pub(crate) struct Brief {
    pub(crate) document: Document,
    /// `scope.type`, in lower case.
    kind: String,
    notes: String,
    pub(crate) include: Vec<Glob>,
    pub(crate) exclude: Vec<Glob>,
    pub(crate) tier_a_include: Vec<Glob>,
}

/// One item of a scope list.
#[derive(Debug)]
pub(crate) struct Glob {
    pub(crate) written: String,
    pub(crate) span: Span,
    /// `None` for what is no glob, as older briefs describe their scope in words.
    matcher: Option<GlobMatcher>,
}

#[derive(Default, Deserialize)]
struct Written {
    scope: Option<ScopeSection>,
    source_type: Option<String>,
}

#[derive(Default, Deserialize)]
struct ScopeSection {
    #[serde(rename = "type")]
    kind: Option<String>,
    notes: Option<Texts>,
    include: Option<Texts>,
    exclude: Option<Texts>,
    tier_a_include: Option<Texts>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a string or a list of strings is wanted here")]
enum Texts {
    One(String),
    Many(Vec<String>),
}

fn listed(texts: Option<Texts>) -> Vec<String> {
    match texts {
        Some(Texts::One(text)) => vec![text],
        Some(Texts::Many(texts)) => texts,
        None => Vec::new(),
    }
}

impl Brief {
    pub(crate) fn load(layout: &Layout) -> Result<Option<Self>> {
        layout.brief.as_deref().map(|file| Self::parse(Document::read(file)?)).transpose()
    }

    /// The place of the value of `target_ref`, inside its quotes.
    pub(crate) fn target_ref(&self) -> Option<Span> {
        let key = regex!(r#"(?m)^\x{feff}?target_ref: *["']?([^\s"'#]+)"#).captures(self.document.text.as_str())?;
        key.get(1).filter(|value| !matches!(value.as_str(), "null" | "~")).map(|value| value.range())
    }

    fn parse(document: Document) -> Result<Self> {
        let written: Option<Written> = document.parse_yaml_in(&first_document(document.text.as_str()))?;
        let Written { scope, source_type } = written.unwrap_or_default();
        let scope = scope.unwrap_or_default();
        let plain = |text: String| text.trim().to_lowercase();
        let globs = |texts| {
            let items = listed(texts).into_iter().filter(|pattern| !pattern.trim().is_empty());
            items.map(|pattern| Glob::new(&document, pattern.trim())).collect()
        };
        Ok(Self {
            kind: source_type
                .map(plain)
                .filter(|kind| kind == "docs-only")
                .or(scope.kind.map(plain))
                .unwrap_or_default(),
            notes: listed(scope.notes).join(" "),
            include: globs(scope.include),
            exclude: globs(scope.exclude),
            tier_a_include: globs(scope.tier_a_include),
            document,
        })
    }

    pub(crate) fn has_type(&self, kind: &str) -> bool {
        self.kind == kind
    }

    /// Whether its notes say that the source shows a pattern and is no library.
    pub(crate) fn is_about_a_pattern(&self) -> bool {
        let phrases = regex!(
            r"(?i)reference app, not a library|pattern[- ]reference|embedded[- ]pattern|skill value is the [^.]*pattern"
        );
        phrases.is_match(&self.notes)
    }
}

/// Briefs are also written as frontmatter, between two rules.
fn first_document(text: &str) -> Span {
    let has_content = |end: usize| regex!(r"(?mR)^\w").is_match(&text[..end]);
    0..regex!(r"(?mR)^---[ \t]*$")
        .find_iter(text)
        .map(|found| found.start())
        .find(|&at| has_content(at))
        .unwrap_or(text.len())
}

impl Glob {
    fn new(document: &Document, written: &str) -> Self {
        let text = document.text.as_str();
        let is_whole = |at: &usize| {
            text[..*at].ends_with([' ', '"', '\'', '[', ','])
                && !text[at + written.len()..].starts_with(|c: char| c.is_alphanumeric() || "/*.".contains(c))
        };
        let start = text.match_indices(written).map(|(at, _)| at).find(is_whole);
        let pattern = written.replace('\\', "/");
        let pattern = pattern.trim_start_matches("./").trim_matches('/');
        let glob = GlobBuilder::new(if pattern == "." { "**" } else { pattern }).literal_separator(true).build();
        let is_prose = regex!(r" [—–(-]|, [^}]*$").is_match(written);
        Self {
            written: written.to_owned(),
            span: start.map_or(0..0, |start| start..start + written.len()),
            matcher: glob.ok().filter(|_| !is_prose).map(|glob| glob.compile_matcher()),
        }
    }

    pub(crate) fn is_usable(&self) -> bool {
        self.matcher.is_some()
    }

    /// A folder's name stands for all that is in it, and brackets may be part of a name, as in `app/[id]/page.tsx`.
    pub(crate) fn matches(&self, path: &str) -> bool {
        let Some(matcher) = &self.matcher else { return false };
        let literal = matcher.glob().glob().trim_end_matches("/**");
        let names_folder = || {
            !literal.ends_with('*') && path::ancestors(path).any(|folder| matcher.is_match(folder) || folder == literal)
        };
        path == literal || matcher.is_match(path) || names_folder()
    }
}
