//! `drift`: what changed upstream since the pin, and `--repin`.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::mend::{Fix, Mender, apply};
use super::relock::Relock;
use super::results::{DriftReport, Exclusion, FixReport, Report, SkillReport};
use super::selection::Selection;
use super::session::Session;
use super::upgrade::Upgrade;
use crate::base::error::{Error, Result};
use crate::base::outcome::Outcome;
use crate::base::severity::Severity;
use crate::config::lock::LockEntry;
use crate::drift::{Commits, Drift, DriftScore, Focus, Obstacle, Plan, Survey};
use crate::fix::Draft;
use crate::rules::context::Context;
use crate::rules::examine;
use crate::rules::finding::Finding;
use crate::rules::implied::complete_map;
use crate::rules::registry::Rule;
use crate::skill::brief::Brief;
use crate::skill::{Layout, Skill};
use crate::source::{Checkout, CommitRange, ComparedSource, Pins, Revision, Source, SourceOptions, Store};

/// What [`drift`] does.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DriftOptions {
    /// Which source to read. The pin is read from the object store, whatever is checked out.
    pub source: SourceOptions,
    /// The commit to compare the pin with.
    pub to: Revision,
    /// The mildest severity that fails a skill. `None` takes the configuration's, or else High.
    pub fail_on: Option<Severity>,
    /// Move the skill to that commit, if nothing that it documents has changed but its place.
    pub repin: Option<Fix>,
    /// Take the changes as reviewed, so that none stops the repin.
    pub accept: bool,
    /// List every entry in the report, and not only those that could not be compared.
    pub all_checks: bool,
}

/// Compares each skill's pin with a later commit, or the releases that a plain skill names with later ones.
///
/// It never fails as a whole: a skill that cannot be compared is [`Outcome::Halted`], with its error.
pub fn drift(selection: &Selection, options: &DriftOptions) -> Report {
    let mut source = options.source.clone();
    source.checkout = Checkout::Pinned;
    let mut session = Session::new(selection, selection.scope(), &source).of_whole_skills();
    session.store = Arc::new(Store::up_to_date(&source));
    let mut relock = Relock::default();
    let mut report =
        session.each(|layout, report| drift_one(&session, selection, layout, options, &mut relock, report));
    if let Some(fix) = options.repin {
        report = relock.finish(fix, &session.folder, report);
    }
    for skill in &mut report.skills {
        skill.drift.get_or_insert_default();
    }
    report
}

fn drift_one(
    session: &Session<'_>,
    selection: &Selection,
    layout: &Layout,
    options: &DriftOptions,
    relock: &mut Relock,
    report: &mut SkillReport,
) -> Result<()> {
    let mender = options.repin.map(|fix| Mender::start(fix, layout)).transpose()?;
    let mut skill = Skill::load_any(layout)?;
    let fail_on = options.fail_on.or(report.policy.thresholds().drift).unwrap_or(Severity::High);
    if skill.is_plain() {
        let (store, to, all_checks) = (&session.store, &options.to, options.all_checks);
        let entry = LockEntry::of(layout, &session.folder);
        let pins = if session.options.fetch && layout.origin.is_none() {
            session.locks.pins(&entry)?
        } else {
            Pins::default()
        };
        let later = Upgrade { store, options: session.options, to, all_checks }.compare(&skill, &pins, report)?;
        report.judge(fail_on);
        if mender.is_some() && pins.0.is_empty() {
            report
                .excluded
                .push(Exclusion::new("the repin", "its pin is the lock; run `skf-audit lock`, and pass --fetch"));
        } else if mender.is_some() {
            relock.plan(&skill, (entry, &pins), later, options.accept, report)?;
        }
        return Ok(());
    }
    let sources = open(session, &skill, report)?;
    if mender.is_some() && sources.iter().any(|source| source.anchor.pin.is_none() && source.anchor.names_version) {
        let cure = "write the commit of its version there as source_commit, and run this again";
        return Err(Error::invalid("has no commit that a repin could move", cure).in_file(&skill.place_of_pin().0.path));
    }
    let (paired, compared, later) = later_sources(session, &sources, &options.to, report)?;
    complete_map(&mut skill, &sources, session.options);
    let context = Context::new(&skill, &sources, session.options);
    let commits: Vec<_> =
        paired.into_iter().zip(&later).filter_map(|(old, new)| Commits::new(&context, old, new)).collect();
    let survey = Survey::new(&context, &commits, &later);
    let mut drift = Drift::measure(&survey, &Focus::All);
    drift.find_culprits(&survey, &session.forest);

    report.excluded.extend(drift.left_out.iter().map(|(what, reason)| Exclusion::new(what, reason)));
    let changes = drift.changes(&skill);
    let drift_score = (drift.compared > 0 || !changes.is_empty()).then(|| DriftScore::of(&changes));
    let mut found = DriftReport { drift_score, changes, compared, ..DriftReport::default() };
    let mut repin = None;
    if let Some(mender) = mender.filter(|_| drift_score.is_some()) {
        let plan = Plan::new(&survey, &drift, options.accept);
        let mut draft = Draft::default();
        apply(&mut draft, &skill, plan.edits.iter());
        found.obstacles = plan.obstacles;
        if (found.obstacles.is_empty() || options.accept) && !plan.edits.is_empty() {
            found.obstacles.extend(new_faults(&context, &draft, &later)?);
        }
        if options.accept {
            found.to_read = std::mem::take(&mut found.obstacles);
            found.to_read.sort_by(|one, other| one.location.cmp(&other.location));
        }
        if found.obstacles.is_empty() {
            found.behind = follow_pin(layout, &found.compared, &later, &mut draft)?;
            found.old_pin_mentions = plan.old_pins;
            repin = Some(mender.finish(layout, &draft, &selection.folder)?);
        }
    }
    let checks = drift.checks(&skill, repin.as_ref().is_some_and(|fix| fix.written));
    report.conclude(&skill, &checks, drift.findings(&skill), options.all_checks);
    if let Some(repin) = repin {
        report.note_repin(repin);
    }
    let is_blocked = !found.obstacles.is_empty();
    report.drift = Some(found);
    report.nothing_to_verify = skill.is_docs_only() && drift_score.is_none();
    report.judge(fail_on);
    if is_blocked {
        report.result = Outcome::Fail;
    } else if options.accept && report.fix.is_some() {
        report.accept_findings();
    }
    Ok(())
}

/// Moves the brief's `target_ref`, from which SKF would compile the old version again, and says what stays behind.
fn follow_pin(layout: &Layout, compared: &[CommitRange], later: &[Source], draft: &mut Draft) -> Result<Vec<String>> {
    let moved = compared.iter().find_map(|range| range.to.as_ref().filter(|to| **to != range.from));
    let Some(commit) = moved else { return Ok(Vec::new()) };
    let reference = later.first().and_then(|source| source.anchor.reference.as_ref()).filter(|_| later.len() == 1);
    let brief = Brief::load(layout)?.filter(|_| later.len() == 1);
    if let Some((brief, span)) = brief.as_ref().and_then(|brief| Some((brief, brief.target_ref()?))) {
        draft.edit(&brief.document, [(&span, reference.unwrap_or(commit).as_str())]);
    }
    Ok(vec![
        "the last test report, which is of the old pin; run `skf-audit test --record`".into(),
        format!("SKF's shared clone, where Test Skill halts until it is at {}", &commit[..commit.len().min(12)]),
    ])
}

/// A composed stack is compared with its constituents' metadata, and needs no source.
fn open(session: &Session<'_>, skill: &Skill, report: &mut SkillReport) -> Result<Vec<Source>> {
    if skill.anchors().is_empty() {
        report.excluded.push(Exclusion::new("the constituents' sources", "run drift on each constituent"));
        return Ok(Vec::new());
    }
    session.open_sources(skill, report).map(|(sources, _)| sources)
}

/// The sources that have a pinned commit, what each is compared with, and each at that commit.
fn later_sources<'s>(
    session: &Session<'_>,
    sources: &'s [Source],
    to: &Revision,
    report: &mut SkillReport,
) -> Result<(Vec<&'s Source>, Vec<CommitRange>, Vec<Source>)> {
    let mut found = Vec::new();
    for old in sources.iter().filter(|source| source.tree.is_some()) {
        match old.at_revision(to, session.options, &session.forest)? {
            Ok(ComparedSource { source, range }) => found.push((old, range, source)),
            Err(reason) => report.excluded.push(Exclusion::new(format!("the history of {}", old.anchor.name), reason)),
        }
    }
    Ok(found.into_iter().collect())
}

/// What `verify` would find in the repinned skill, and does not find at the pin.
fn new_faults(pinned: &Context<'_>, draft: &Draft, later: &[Source]) -> Result<Vec<Obstacle>> {
    let repinned = Skill::load_with(&pinned.skill.layout, &|file| draft.read(file))?;
    // A fault in a page keeps its line, and one in the map its entry.
    let map = pinned.skill.map.as_ref().map(|map| pinned.skill.shown(&map.document.path));
    let key = |Finding { rule, location, entry_index, .. }: &Finding| {
        let is_in_map = map.as_ref() == Some(&location.file);
        (*rule, location.file.clone(), if is_in_map { *entry_index } else { Some(location.line as usize) })
    };
    let written = Skill::load_any(&pinned.skill.layout)?;
    let known: FxHashSet<_> =
        examine(&Context::new(&written, pinned.sources, pinned.options)).found.findings.iter().map(key).collect();
    let faults = examine(&Context::new(&repinned, later, pinned.options)).found.findings;
    let new = faults.into_iter().filter(|finding| finding.severity > Severity::Info && !known.contains(&key(finding)));
    Ok(new
        .map(|finding| Obstacle {
            reason: format!("verify would find {}: {}", finding.rule, finding.message),
            location: finding.location,
        })
        .collect())
}

impl SkillReport {
    /// Once the files are written, the changes of place are findings no more.
    fn note_repin(&mut self, mut fix: FixReport) {
        let is_mended = |finding: &Finding| matches!(finding.rule, Rule::ExportMoved | Rule::LocationChanged);
        fix.mended = self.findings.iter().filter(|finding| is_mended(finding)).cloned().collect();
        if fix.written {
            self.findings.retain(|finding| !is_mended(finding));
        }
        self.fix = Some(fix);
    }
}
