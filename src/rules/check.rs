//! The verdict on each claim: verified, refuted, or unverifiable with the reason.

use schemars::JsonSchema;
use serde::Serialize;

use super::finding::{Excerpt, Finding, Location, SourceLine};
use crate::base::text::{Document, Span};
use crate::skill::Skill;
use crate::source::{Source, SourceFile};

macro_rules! claim_kinds {
    ($(#[doc = $what:literal] $kind:ident $name:literal in $tally:ident,)*) => {
        /// What a claim is about.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
        #[non_exhaustive]
        pub enum ClaimKind {
            $(#[doc = $what] #[serde(rename = $name)] $kind,)*
        }

        impl ClaimKind {
            pub(crate) fn name(self) -> &'static str {
                match self { $(Self::$kind => $name,)* }
            }
        }

        /// A skill's claims, counted.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
        #[non_exhaustive]
        pub(crate) struct Claims {
            $(#[doc = $what] pub $tally: Tally,)*
        }

        impl Claims {
            /// The name of each tally in reports.
            pub(crate) const NAMES: &[&str] = &[$(stringify!($tally),)*];

            fn tallies(self) -> impl Iterator<Item = Tally> {
                [$(self.$tally,)*].into_iter()
            }

            fn tally_of(&mut self, kind: ClaimKind) -> &mut Tally {
                match kind { $(ClaimKind::$kind => &mut self.$tally,)* }
            }
        }
    };
}

// A new kind goes last.
claim_kinds! {
    /// An entry's file and line.
    Line "line" in lines,
    /// A callable's parameters, return type and async-ness.
    Signature "signature" in signatures,
    /// An inline citation.
    Citation "citation" in citations,
    /// An import, an attribute or a call in an example, a code span or a bundled file.
    Example "example" in examples,
    /// A member or value that a page lists for a type, or an export that a table lists.
    Declaration "declaration" in declarations,
    /// The program, a command, a flag or a value of a command line.
    Command "command" in commands,
    /// An extra in an install line.
    Extra "extra" in extras,
    /// An environment variable with a library's prefix.
    Variable "variable" in variables,
}

/// How a claim ends. The worse compares greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// The source bears it out.
    Verified,
    /// It cannot be proved either way.
    Unverifiable,
    /// It is false.
    Refuted,
}

impl Verdict {
    /// The name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Verified => "verified",
            Self::Unverifiable => "unverifiable",
            Self::Refuted => "refuted",
        }
    }
}

/// One claim and its verdict.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Check {
    /// What the claim is about.
    pub kind: ClaimKind,
    /// How it ends.
    pub verdict: Verdict,
    /// Why it is unverifiable.
    pub reason: Option<String>,
    /// The export, or the citation as written.
    pub subject: String,
    /// The index in the map of the entry that makes the claim, or that its citation is tied to.
    pub entry_index: Option<usize>,
    /// Where the claim is made.
    pub location: Location,
    /// The source line that it was checked against.
    pub(crate) source: Option<SourceLine>,
    #[serde(skip)]
    pub(crate) excerpt: Excerpt,
}

/// A [`Check`] that still borrows its texts. Most are only ever counted.
#[derive(Clone)]
pub(crate) struct CheckRef<'a> {
    pub(crate) kind: ClaimKind,
    pub(crate) verdict: Verdict,
    pub(crate) reason: Option<String>,
    pub(crate) subject: &'a str,
    pub(crate) entry: Option<usize>,
    pub(crate) place: (&'a Document, Span),
    pub(crate) source: Option<(&'a Source, &'a SourceFile, u32)>,
}

/// A claim that has been checked, with the findings that it gives.
pub(crate) struct Checked<'a> {
    pub(crate) check: CheckRef<'a>,
    pub(crate) findings: Vec<Finding>,
}

impl CheckRef<'_> {
    pub(crate) fn to_check(&self, skill: &Skill) -> Check {
        let (document, span) = &self.place;
        Check {
            kind: self.kind,
            verdict: self.verdict,
            reason: self.reason.clone().filter(|_| self.verdict == Verdict::Unverifiable),
            subject: self.subject.to_owned(),
            entry_index: self.entry,
            location: Location::of(skill, document, span.start),
            source: self.source.map(|(source, file, line)| SourceLine::of(source, file, line)),
            excerpt: Excerpt::of(&document.text, span),
        }
    }
}

/// The claims of one kind, counted by verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub(crate) struct Tally {
    /// Borne out by the source.
    pub verified: usize,
    /// False.
    pub refuted: usize,
    /// Not provable either way.
    pub unverifiable: usize,
}

impl Tally {
    /// All the claims.
    pub(crate) fn total(self) -> usize {
        self.verified + self.refuted + self.unverifiable
    }
}

impl Claims {
    pub(crate) fn count<'c, 'a: 'c>(checks: impl Iterator<Item = &'c CheckRef<'a>>) -> Self {
        let mut claims = Self::default();
        for check in checks {
            let tally = claims.tally_of(check.kind);
            match check.verdict {
                Verdict::Verified => tally.verified += 1,
                Verdict::Refuted => tally.refuted += 1,
                Verdict::Unverifiable => tally.unverifiable += 1,
            }
        }
        claims
    }

    /// Each kind that the skill has claims of, under its name in reports.
    pub(crate) fn by_kind(self) -> impl Iterator<Item = (&'static str, Tally)> {
        Self::NAMES.iter().copied().zip(self.tallies()).filter(|(_, tally)| tally.total() > 0)
    }

    pub(crate) fn together(&self) -> Tally {
        let sum = |count: fn(Tally) -> usize| self.by_kind().map(|(_, tally)| count(tally)).sum();
        Tally {
            verified: sum(|tally| tally.verified),
            refuted: sum(|tally| tally.refuted),
            unverifiable: sum(|tally| tally.unverifiable),
        }
    }

    /// Whether anything was verified against source. Where there is a map, a file that merely exists is not enough.
    /// Nor is an extra or a variable, which shows nothing of how a library is used.
    pub(crate) fn any_verified(&self) -> bool {
        if self.lines.total() > 0 {
            self.lines.verified > 0
        } else {
            self.together().verified > self.extras.verified + self.variables.verified
        }
    }
}
