//! What an audit returns. Its JSON is the report format, so fields are only ever added.

use std::path::PathBuf;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::error::Error;
use crate::base::outcome::Outcome;
use crate::base::severity::Severity;
use crate::config::policy::Policy;
use crate::config::waiver::WaiverUse;
use crate::drift::{Change, DriftScore, Obstacle};
use crate::grade::recommendation::Recommendation;
use crate::grade::{Envelope, Recorded, Score};
use crate::rules::check::{Check, Claims};
use crate::rules::conventions::Convention;
use crate::rules::coverage::Coverage;
use crate::rules::finding::{Finding, Location};
use crate::skill::Layout;
use crate::source::{Anchor, CommitRange, Reading, path};

pub(super) const EXCLUDED: &str = "skf-audit.toml excludes it";

/// Something that was left out of the audit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub(crate) struct Exclusion {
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

/// An installed or downloaded package that examples were checked against.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub(crate) struct InstalledPackage {
    /// Its name in its registry.
    pub name: String,
    /// The version that its own metadata gives.
    pub version: Option<String>,
    /// It was read from the cache of downloads, and not from an environment.
    pub downloaded: bool,
    /// The version or range that the skill names, if the one that was read is another.
    pub skill_names: Option<String>,
}

/// The newest release of a package that fits all of a skill.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub(crate) struct FittingRelease {
    /// Its name in its registry.
    pub package: String,
    /// Null if none that was read fits.
    pub version: Option<String>,
}

/// The audit of one or more skills.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Report {
    /// The worst result of any skill. One with nothing to verify counts only if it fails, or if none was verified.
    pub result: Outcome,
    /// The sternest recommendation on any skill.
    pub(crate) recommendation: Recommendation,
    /// Each skill, in the order asked for.
    pub skills: Vec<SkillReport>,
    /// The folders that were passed over.
    pub(crate) excluded: Vec<Exclusion>,
    /// The waivers that were applied, have expired or are unused.
    pub(crate) waivers: Vec<WaiverUse>,
}

/// The audit of one skill.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct SkillReport {
    /// The skill's name, or what was typed if it could not be found.
    pub name: String,
    /// Its version.
    pub version: Option<String>,
    /// Its package folder or its one file, from the project's top.
    pub path: Option<String>,
    /// The project's top, at which the paths in findings start.
    #[serde(skip)]
    pub project: PathBuf,
    /// How its audit ended.
    pub result: Outcome,
    /// What a reviewer should do.
    pub(crate) recommendation: Recommendation,
    /// SKF's name for what halted or blocked it.
    pub halt_reason: Option<&'static str>,
    /// What halted it.
    pub error: Option<Error>,
    /// What was read, for each of its repositories.
    pub(crate) sources: Vec<Reading>,
    /// The installed packages that its examples use.
    pub(crate) packages: Vec<InstalledPackage>,
    /// It is docs-only, or has no library code.
    pub nothing_to_verify: bool,
    /// Its claims, counted by verdict.
    pub(crate) claims: Claims,
    /// Gravest first. After a fix, those that are left.
    pub findings: Vec<Finding>,
    /// Those of the rules that the configuration ignores. Only SKF's records get them.
    #[serde(skip)]
    pub(super) ignored: Vec<Finding>,
    /// The mildest severity that fails it.
    #[serde(skip)]
    pub(crate) fail_on: Severity,
    /// After `--history`: for each package that refutes something, the newest release that refutes nothing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) fitting_releases: Vec<FittingRelease>,
    /// The address or archive that it was read from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) origin: Option<String>,
    /// The unverifiable claims with their reasons, or every claim if that was asked for.
    pub checks: Vec<Check>,
    /// What was left out.
    pub(crate) excluded: Vec<Exclusion>,
    /// How far each convention rule applied.
    pub(crate) conventions: Vec<Convention>,
    #[serde(skip)]
    pub(super) policy: Arc<Policy>,
    #[serde(skip)]
    pub(super) layout: Option<Layout>,
    /// The pages that were read, and the files that they cite.
    #[serde(skip)]
    pub(super) inputs: Vec<PathBuf>,
    /// The repositories that were looked for.
    #[serde(skip)]
    pub(super) anchors: Vec<Anchor>,
    #[serde(skip)]
    pub(super) reads_the_cache: bool,
    /// What `drift` found.
    #[serde(flatten)]
    pub(crate) drift: Option<DriftReport>,
    /// How much of its library it documents, after `test`.
    pub(crate) coverage: Option<Coverage>,
    /// Its completeness score, after a `test` that passed the hard gate.
    pub(crate) score: Option<Score>,
    /// The files that `test --record` wrote.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) recorded: Option<Recorded>,
    #[serde(skip)]
    pub(super) envelope: Option<Envelope>,
    /// `test` found it true of its source in some way that `claims` may not count.
    #[serde(skip)]
    pub(super) is_borne_out: bool,
    /// Skill Forge did not write it.
    #[serde(skip)]
    pub(crate) is_plain: bool,
    /// It names packages, and lacks some that its examples use.
    #[serde(skip)]
    pub(crate) could_fetch: bool,
    /// The packages that it installs, and that its examples may use, but that were not read.
    #[serde(skip)]
    pub(crate) lacking_packages: Vec<String>,
    /// A download failed that another run may complete.
    #[serde(skip)]
    pub(super) has_failed_download: bool,
    #[serde(skip)]
    pub(super) has_unread_pages: bool,
    /// The folders of its libraries: sources and environments.
    #[serde(skip)]
    pub(super) libraries: Vec<PathBuf>,
    /// A package moved on to a release that could not be read.
    #[serde(skip)]
    pub(super) lacks_a_later_release: bool,
    /// A use fails with a later release, and may have worked with the earlier one.
    #[serde(skip)]
    pub(super) has_undecided_break: bool,
    /// It is a stack with a part that could not be audited.
    #[serde(skip)]
    pub(super) lacks_a_constituent: bool,
    /// What `--fix` mended, or would.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<FixReport>,
    /// What went into the gap ledger.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) ledger: Option<LedgerReport>,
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
            packages: Vec::new(),
            nothing_to_verify: false,
            claims: Claims::default(),
            findings: Vec::new(),
            ignored: Vec::new(),
            fail_on: Severity::Low,
            fitting_releases: Vec::new(),
            origin: None,
            checks: Vec::new(),
            excluded: Vec::new(),
            conventions: Vec::new(),
            policy: Arc::default(),
            layout: None,
            inputs: Vec::new(),
            anchors: Vec::new(),
            reads_the_cache: false,
            drift: None,
            coverage: None,
            score: None,
            recorded: None,
            envelope: None,
            is_borne_out: false,
            is_plain: false,
            could_fetch: false,
            lacking_packages: Vec::new(),
            has_failed_download: false,
            has_unread_pages: false,
            libraries: Vec::new(),
            lacks_a_later_release: false,
            has_undecided_break: false,
            lacks_a_constituent: false,
            fix: None,
            ledger: None,
        }
    }

    pub(crate) fn of(layout: &Layout) -> Self {
        let page = layout.only.as_ref().map(|page| path::relative_to(&layout.project, page));
        Self {
            version: layout.version.clone(),
            path: Some(page.clone().unwrap_or_else(|| path::relative_to(&layout.project, layout.place()))),
            project: layout.project.clone(),
            origin: layout.origin.clone(),
            layout: Some(layout.clone()),
            ..Self::named(page.unwrap_or_else(|| layout.name.clone()))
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

/// What changed for one skill.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[non_exhaustive]
pub(crate) struct DriftReport {
    /// How far the skill has drifted; null if nothing could be compared.
    pub drift_score: Option<DriftScore>,
    /// Gravest first.
    pub changes: Vec<Change>,
    /// The commits that were compared, for each repository.
    pub compared: Vec<CommitRange>,
    /// For a skill that SKF did not write: the releases that were compared.
    pub releases: Vec<ReleaseRange>,
    /// Why `--repin` wrote nothing.
    pub obstacles: Vec<Obstacle>,
    /// After `--repin --accept`: what is left to read and to mend by hand, besides the changes.
    pub to_read: Vec<Obstacle>,
    /// After `--repin`: what else of SKF's still goes by the old pin.
    pub behind: Vec<String>,
    /// After `--repin`: the lines of prose that still name the old commit, ref or version.
    pub old_pin_mentions: Vec<Location>,
}

/// The two releases of one package that were compared.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub(crate) struct ReleaseRange {
    /// Its name in its registry.
    pub package: String,
    /// The version that the skill names.
    pub from: String,
    /// The other version.
    pub to: String,
}

/// What a fix changed, or would change.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct FixReport {
    /// Whether the files were written.
    pub written: bool,
    /// The files, from the project's top.
    pub files: Vec<String>,
    /// The findings that it mends, with their edits.
    pub mended: Vec<Finding>,
    /// The patch, in a preview.
    pub patch: Option<String>,
    /// The stacks that hold a hash of the `metadata.json` that it changes.
    pub outdated_stacks: Vec<String>,
}

/// What went into a gap ledger.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub(crate) struct LedgerReport {
    /// The ledger.
    pub path: String,
    /// It belongs to a Test Skill run in progress, which will read it.
    pub joined_run: bool,
    /// The gaps that were new.
    pub appended: usize,
    /// The gaps that it held already.
    pub duplicates: usize,
    /// The findings that were kept out, since they rest on a source that may be another version.
    pub withheld: usize,
}
