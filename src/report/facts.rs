//! What the formats for pull requests and browsers all say of a report. Nothing here is escaped yet.

use std::path::Path;

use crate::audit::{InstalledPackage, ReleaseRange, Report, SkillReport};
use crate::base::severity::Severity;
use crate::base::text::{counted, mentions};
use crate::rules::finding::{Finding, History};
use crate::source::{Guard, ReadFrom, Reading, path};

pub(super) const TOOL: &str = env!("CARGO_PKG_NAME");
pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");

pub(super) fn title(skill: &SkillReport) -> String {
    skill.version.as_ref().map_or_else(|| skill.name.clone(), |version| format!("{} {version}", skill.name))
}

/// The message, behind the export if it does not name it.
pub(super) fn headline(finding: &Finding) -> String {
    let export = finding.export.as_ref().filter(|export| {
        !export.split([' ', '[', ']']).all(|word| word.is_empty() || mentions(&finding.message, word))
    });
    export.map_or_else(|| finding.message.clone(), |export| format!("{export}: {}", finding.message))
}

/// The folder at which a skill's paths start: `root` if it holds the project, or else the project.
pub(super) fn base<'a>(root: &'a Path, skill: &'a SkillReport) -> &'a Path {
    if skill.project.starts_with(root) { root } else { &skill.project }
}

/// One of the skill's files, from its [`base`].
pub(super) fn file(root: &Path, skill: &SkillReport, file: &str) -> String {
    path::relative_to(base(root, skill), &skill.project.join(file))
}

/// Every finding: those that count before those that are excused, and the gravest first.
pub(super) fn findings(report: &Report) -> Vec<(&SkillReport, &Finding)> {
    let mut all: Vec<_> =
        report.skills.iter().flat_map(|skill| skill.findings.iter().map(move |finding| (skill, finding))).collect();
    all.sort_by_key(|(_, finding)| (finding.excuse.is_some(), std::cmp::Reverse(finding.severity)));
    all
}

/// `1 Critical, 2 Low`.
pub(super) fn severities(skill: &SkillReport) -> String {
    let count = |severity| skill.findings.iter().filter(|finding| finding.severity == severity).count();
    let counts = Severity::ALL.into_iter().map(|severity| (count(severity), severity)).filter(|(count, _)| *count > 0);
    let counts: Vec<_> = counts.map(|(count, severity)| format!("{count} {severity}")).collect();
    if counts.is_empty() { "none".into() } else { counts.join(", ") }
}

/// What was read, without the paths of this machine.
pub(super) fn read(skill: &SkillReport) -> String {
    let short = |id: &Option<String>| id.iter().flat_map(|id| id.chars().take(12)).collect::<String>();
    let one = |source: &Reading| match (source.read, source.guard) {
        (ReadFrom::Commit, Guard::Ok) => format!("the pinned commit {}", short(&source.commit)),
        (ReadFrom::Commit, Guard::Overridden) => {
            format!("commit {}, not the pin {}", short(&source.commit), short(&source.pinned_commit))
        }
        (ReadFrom::Commit, _) => format!("commit {}", short(&source.commit)),
        (ReadFrom::Files, _) => "files at no known commit".into(),
        (ReadFrom::Nothing, _) => "no source".into(),
    };
    let later = skill.drift.iter().flat_map(|drift| &drift.compared).map(|range| match range.to {
        Some(_) => format!("the later commit {}", short(&range.to)),
        None => "no later commit was found".into(),
    });
    let releases =
        skill.packages.iter().map(release).chain(skill.drift.iter().flat_map(|drift| &drift.releases).map(compared));
    let read: Vec<_> = skill.sources.iter().map(one).chain(later).chain(releases).collect();
    if read.is_empty() { "no source".into() } else { read.join("; ") }
}

/// `kiln 2.0.0 (the skill names 1.0.0)`.
pub(super) fn release(package: &InstalledPackage) -> String {
    let other = package.skill_names.as_ref().map(|named| format!(" (the skill names {named})")).unwrap_or_default();
    format!("{} {}{other}", package.name, package.version.as_deref().unwrap_or("(no version)"))
}

pub(super) fn compared(range: &ReleaseRange) -> String {
    format!("{} {} with {}", range.package, range.from, range.to)
}

/// What halted the skill, and the cure.
pub(super) fn halt(root: &Path, skill: &SkillReport) -> Option<String> {
    let error = skill.error.as_ref()?;
    Some(format!("{}; {}", error.seen_from(root), error.cure()))
}

/// All that the run left out.
pub(super) fn exclusions(report: &Report) -> impl Iterator<Item = String> {
    let of_skills = report.skills.iter().flat_map(|skill| {
        skill.excluded.iter().map(move |exclusion| format!("{}: {}: {}", skill.name, exclusion.what, exclusion.reason))
    });
    of_skills.chain(report.excluded.iter().map(|exclusion| format!("{}: {}", exclusion.what, exclusion.reason)))
}

pub(super) fn history(History { last_true, first_false, releases_read }: &History) -> String {
    match last_true {
        Some(last_true) => format!("it holds in {last_true}, and is false since {first_false}"),
        None => format!("it holds in none of the {} read", counted(*releases_read, "release")),
    }
}
