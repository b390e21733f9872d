//! What an audit returns. Its JSON is the report format, so fields are only ever added.

use std::path::PathBuf;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use super::drift::DriftReport;
use super::mend::FixReport;
use super::record::LedgerReport;
use crate::base::error::Error;
use crate::base::outcome::Outcome;
use crate::config::policy::Policy;
use crate::config::waiver::WaiverUse;
use crate::grade::recommendation::Recommendation;
use crate::grade::{Envelope, Recorded, Score};
use crate::rules::check::{Check, Claims};
use crate::rules::conventions::Convention;
use crate::rules::coverage::Coverage;
use crate::rules::finding::Finding;
use crate::skill::Layout;
use crate::source::{Reading, path};

/// Something that was left out of the audit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Exclusion {
    /// What was left out.
    pub what: String,
    /// Why, and what would bring it in.
    pub reason: String,
}

impl Exclusion {
    pub(crate) fn new(what: impl Into<String>, reason: impl Into<String>) -> Self {
        Self { what: what.into(), reason: reason.into() }
    }
}

/// The audit of one or more skills.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Report {
    /// The worst result of any skill.
    pub result: Outcome,
    /// The sternest recommendation on any skill.
    pub recommendation: Recommendation,
    /// Each skill, in the order asked for.
    pub skills: Vec<SkillReport>,
    /// The folders that were passed over.
    pub excluded: Vec<Exclusion>,
    /// The waivers that were applied, have expired or are unused.
    pub waivers: Vec<WaiverUse>,
}

impl Report {
    pub(crate) fn new(skills: Vec<SkillReport>, excluded: Vec<Exclusion>) -> Self {
        Self {
            result: skills.iter().map(|skill| skill.result).max().unwrap_or(Outcome::Inconclusive),
            recommendation: skills.iter().map(|it| it.recommendation).max().unwrap_or(Recommendation::RequestChanges),
            waivers: super::review::waivers(&skills),
            skills,
            excluded,
        }
    }
}

/// The audit of one skill.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct SkillReport {
    /// The skill's name, or what was typed if it could not be found.
    pub name: String,
    /// Its version.
    pub version: Option<String>,
    /// Its package folder, from the project's top.
    pub path: Option<String>,
    /// The project's top, at which the paths in findings start.
    #[serde(skip)]
    pub project: PathBuf,
    /// How its audit ended.
    pub result: Outcome,
    /// What a reviewer should do.
    pub recommendation: Recommendation,
    /// SKF's name for what halted or blocked it.
    pub halt_reason: Option<&'static str>,
    /// What halted it.
    pub error: Option<Error>,
    /// What was read, for each of its repositories.
    pub sources: Vec<Reading>,
    /// Its claims, counted by verdict.
    pub claims: Claims,
    /// Gravest first. After a fix, those that are left.
    pub findings: Vec<Finding>,
    /// The unverifiable claims with their reasons, or every claim if that was asked for.
    pub checks: Vec<Check>,
    /// What was left out.
    pub excluded: Vec<Exclusion>,
    /// How far each convention rule applied.
    pub conventions: Vec<Convention>,
    #[serde(skip)]
    pub(super) policy: Arc<Policy>,
    /// What `drift` found.
    #[serde(flatten)]
    pub drift: Option<DriftReport>,
    /// How much of its library it documents, after `test`.
    pub coverage: Option<Coverage>,
    /// Its completeness score, after a `test` that passed the hard gate.
    pub score: Option<Score>,
    /// The files that `test --record` wrote.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recorded: Option<Recorded>,
    #[serde(skip)]
    pub(super) envelope: Option<Envelope>,
    /// `test` found it true of its source in some way that `claims` may not count.
    #[serde(skip)]
    pub(super) is_borne_out: bool,
    /// What `--fix` mended, or would.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<FixReport>,
    /// What went into the gap ledger.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ledger: Option<LedgerReport>,
}

impl SkillReport {
    pub(crate) fn named(name: String) -> Self {
        Self {
            name,
            version: None,
            path: None,
            project: PathBuf::new(),
            result: Outcome::Inconclusive,
            recommendation: Recommendation::RequestChanges,
            halt_reason: None,
            error: None,
            sources: Vec::new(),
            claims: Claims::default(),
            findings: Vec::new(),
            checks: Vec::new(),
            excluded: Vec::new(),
            conventions: Vec::new(),
            policy: Arc::default(),
            drift: None,
            coverage: None,
            score: None,
            recorded: None,
            envelope: None,
            is_borne_out: false,
            fix: None,
            ledger: None,
        }
    }

    pub(crate) fn of(layout: &Layout) -> Self {
        Self {
            version: layout.version.clone(),
            path: Some(path::relative_to(&layout.project, &layout.package)),
            project: layout.project.clone(),
            ..Self::named(layout.name.clone())
        }
    }

    /// The line that ends a headless run of SKF's Test Skill, if this skill was tested or halted.
    pub fn result_line(&self) -> Option<Envelope> {
        self.error.as_ref().map(|error| Envelope::halted(Some(&self.name), error)).or_else(|| self.envelope.clone())
    }

    pub(crate) fn halt(&mut self, error: Error) {
        (self.result, self.halt_reason) = (Outcome::Halted, Some(error.kind().halt_reason()));
        self.error = Some(error);
    }
}
