//! A skill's summary: the counts, what was read and left out, and the next command to run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::{Text, row, rows, some_of};
use crate::audit::{FittingRelease, FixReport, LedgerReport, SkillReport};
use crate::base::outcome::Outcome;
use crate::base::severity::Severity;
use crate::base::text::counted;
use crate::report::{facts, printable, review};
use crate::rules::check::{Tally, Verdict};
use crate::rules::finding::{Finding, NoFix};
use crate::source::{Guard, ReadFrom, Reading};

/// The reasons for unverifiable claims that are shown without `--verbose`.
const REASONS: usize = 4;

const UNNAMED: &str = "name its library in an install line, such as `pip install NAME` or `npm install NAME`, \
                       and pass --fetch or lock it; or put the skill under `exclude` in skf-audit.toml";

impl Text {
    pub(super) fn summary(&self, skill: &SkillReport) -> String {
        let name = facts::title(skill);
        let halt = skill
            .halt_reason
            .or(skill.stands_aside().then_some("nothing to verify"))
            .map(|reason| format!(" ({reason})"))
            .unwrap_or_default();
        let mut out = format!("Skill {}: {}{halt}\n", self.bold(printable(&name)), self.outcome(skill.result));
        if skill.result == Outcome::Halted {
            return out + "\n";
        }
        out.extend(skill.drift.iter().map(|drift| self.drift_score(skill, drift)));
        out += &row("findings", facts::severities(skill));
        out += &rows("excused", review::excused(&skill.findings));
        let caveat = skill.reservation().filter(|_| !skill.stands_aside());
        out += &rows("caveat", caveat.map(|caveat| printable(&caveat.to_string()).into_owned()));
        // Between commits, drift lists the uses that break or are in doubt, and counts no others.
        let has_commits = skill.drift.as_ref().is_some_and(|drift| drift.releases.is_empty());
        let is_counted = |(label, _): &(&str, Tally)| !has_commits || *label == "lines";
        for (label, Tally { verified, refuted, unverifiable }) in skill.claims.by_kind().filter(is_counted) {
            out += &row(label, format!("{verified} verified, {refuted} refuted, {unverifiable} unverifiable"));
        }
        out += &rows("unproved", self.unverifiable(skill));
        out += &self.grading(skill);
        out += &rows("from", skill.origin.as_deref().map(printable));
        out += &rows("read", skill.sources.iter().map(|source| self.reading(source)));
        for (label, downloaded) in [("installed", false), ("downloaded", true)] {
            let releases: Vec<_> =
                skill.packages.iter().filter(|package| package.downloaded == downloaded).map(facts::release).collect();
            out += &rows(label, (!releases.is_empty()).then(|| printable(&releases.join(", ")).into_owned()));
        }
        let fitting = |FittingRelease { package, version }: &FittingRelease| match version {
            Some(version) => format!("{package} {version} is the newest release that fits all of the skill"),
            None => format!("no release of {package} that was read fits all of the skill"),
        };
        out += &rows("history", skill.fitting_releases.iter().map(|it| printable(&fitting(it)).into_owned()));
        out += &rows(
            "left out",
            skill
                .excluded
                .iter()
                .map(|exclusion| printable(&format!("{}: {}", exclusion.what, exclusion.reason)).into_owned()),
        );
        out += &rows("convention", review::conventions(skill, self.is_verbose()));
        if let Some(drift) = &skill.drift {
            return out + &self.drift_outlook(skill, drift) + "\n";
        }
        out.extend(skill.fix.iter().map(|fix| self.fix(skill, fix)));
        out.extend(skill.ledger.iter().map(|ledger| self.ledger(ledger)));
        out + &rows("next", self.next(skill)) + "\n"
    }

    fn unverifiable(&self, skill: &SkillReport) -> Vec<String> {
        let checks = skill.checks.iter().filter(|check| check.verdict == Verdict::Unverifiable);
        let checks = checks.map(|check| (check, check.reason.as_deref().unwrap_or_default()));
        if self.is_verbose() {
            return checks
                .map(|(check, why)| {
                    format!("{} {}: {}", self.place(skill, &check.location), printable(&check.subject), printable(why))
                })
                .collect();
        }
        let mut by_reason: BTreeMap<_, Vec<_>> = BTreeMap::new();
        checks.for_each(|(check, reason)| by_reason.entry(reason).or_default().push(check.subject.as_str()));
        let mut by_reason: Vec<_> = by_reason.into_iter().collect();
        for (_, subjects) in &mut by_reason {
            let mut seen = BTreeSet::new();
            subjects.retain(|subject| seen.insert(*subject));
        }
        by_reason.sort_by_key(|(_, subjects)| std::cmp::Reverse(subjects.len()));
        let line = |(reason, subjects): &(&str, Vec<&str>)| format!("{}: {}", some_of(subjects, 2), printable(reason));
        let more = by_reason.len().checked_sub(REASONS).filter(|&more| more > 0);
        let more = more.map(|more| format!("and {} (--verbose shows all)", counted(more, "other reason")));
        by_reason.iter().take(REASONS).map(line).chain(more).collect()
    }

    pub(super) fn reading(&self, source: &Reading) -> String {
        let place = self.path(Path::new(source.path.as_deref().unwrap_or_default()));
        let commit: String = source.commit.iter().flat_map(|id| id.chars().take(12)).collect();
        match (source.read, source.guard) {
            (ReadFrom::Commit, Guard::Ok) => format!("the pinned commit {commit} of {place}"),
            (ReadFrom::Commit, Guard::Overridden) => {
                format!(
                    "commit {commit} of {place}, not the pin {}",
                    source.pinned_commit.as_deref().unwrap_or_default()
                )
            }
            (ReadFrom::Commit, _) => format!("commit {commit} of {place}"),
            (ReadFrom::Files, _) => format!("the files in {place}, at no known commit"),
            (ReadFrom::Nothing, _) => "no source".into(),
        }
    }

    fn fix(&self, skill: &SkillReport, fix: &FixReport) -> String {
        let by_rule = |findings: &mut dyn Iterator<Item = (&Finding, &str)>| {
            let mut counts: BTreeMap<_, usize> = BTreeMap::new();
            findings.for_each(|(finding, why)| *counts.entry((finding.rule, why.to_owned())).or_default() += 1);
            counts.into_iter().map(|((rule, why), count)| format!("{count} {rule}{why}")).collect::<Vec<_>>()
        };
        let mended = by_rule(&mut fix.mended.iter().map(|finding| (finding, "")));
        let left = skill.findings.iter().filter(|finding| {
            finding.severity > Severity::Info && (finding.edits.is_empty() || finding.not_fixed.is_some())
        });
        let reasons: Vec<_> = left
            .map(|finding| {
                (finding, format!(": {}", finding.not_fixed.as_deref().unwrap_or("it has no single answer")))
            })
            .collect();
        let files = fix.files.iter().map(|file| self.file(skill, file));
        let stacks = fix
            .outdated_stacks
            .iter()
            .map(|stack| format!("the stack {} holds a hash of the old metadata.json", printable(stack)));
        row(
            if fix.written { "mended" } else { "would mend" },
            if mended.is_empty() { "nothing".into() } else { mended.join(", ") },
        ) + &rows("in", files)
            + &rows("not mended", by_rule(&mut reasons.iter().map(|(finding, why)| (*finding, why.as_str()))))
            + &rows("outdates", stacks)
    }

    fn ledger(&self, ledger: &LedgerReport) -> String {
        let path = self.path(Path::new(&ledger.path));
        let mut lines =
            vec![format!("{} added to {path}, {} there already", counted(ledger.appended, "gap"), ledger.duplicates)];
        if ledger.withheld > 0 {
            lines.push(format!("{} kept out: what was read may not be the pinned version", ledger.withheld));
        }
        lines.push(match ledger.joined_run {
            true => "the Test Skill run in progress will read it".into(),
            false => format!("read it with: skf-audit score --ledger {}", quoted(&path)),
        });
        rows("ledger", lines)
    }

    /// The command that was run, without `flags`. It never writes a baseline, which would accept what it finds.
    pub(super) fn command_without(&self, flags: &[&str]) -> String {
        const OF_WRITING: [&str; 3] = ["--write-baseline", "--reason", "--expires"];
        let before = std::iter::once("").chain(self.command.iter().map(String::as_str));
        let is_kept = |(word, before): &(&String, &str)| {
            let is_its_value = OF_WRITING.contains(before) && !word.starts_with('-');
            !flags.contains(&word.as_str()) && !OF_WRITING.iter().any(|flag| word.starts_with(flag)) && !is_its_value
        };
        let kept: Vec<_> = self.command.iter().zip(before).filter(is_kept).map(|(word, _)| quoted(word)).collect();
        printable(&kept.join(" ")).into_owned()
    }

    fn next(&self, skill: &SkillReport) -> Option<String> {
        let command = self.command_without(&["--diff", "--fix", "--record"]);
        let is_verify = self.command.get(1).is_some_and(|word| word == "verify");
        let fixable = skill.findings.iter().filter(|finding| !finding.edits.is_empty()).count();
        let needs_trust = |finding: &Finding| finding.no_fix == Some(NoFix::UnprovenFolder);
        let unread = skill.sources.iter().find(|source| source.read == ReadFrom::Nothing);
        match unread {
            _ if self.command.is_empty() => None,
            Some(source) if source.pinned_commit.is_some() && !skill.nothing_to_verify => {
                Some(format!("{command} --fetch"))
            }
            _ if skill.could_fetch && skill.result != Outcome::Fail => Some(format!("{command} --fetch")),
            Some(_) if skill.claims.citations.total() + skill.claims.lines.total() > 0 => {
                Some(format!("{command} --source DIR"))
            }
            _ if is_verify && skill.is_plain && skill.result == Outcome::Inconclusive && !skill.nothing_to_verify => {
                // A package that it names and that could not be read is under "left out", with the cause.
                (skill.origin.is_none() && skill.lacking_packages.is_empty()).then(|| UNNAMED.into())
            }
            _ if fixable > 0 && skill.origin.is_some() => {
                Some(format!("{command} --diff  # shows how to mend {fixable}"))
            }
            _ if is_verify && skill.findings.iter().any(needs_trust) => {
                Some(format!("{command} --fix --assume-pinned  # if the folder is the pinned version"))
            }
            _ if is_verify && fixable > 0 => {
                Some(format!("{command} --fix  # mends {fixable}; --diff shows the edits first"))
            }
            _ if fixable > 0 => Some(format!(
                "skf-audit verify {} --fix  # with the same source; mends {fixable}",
                quoted(&self.path(&skill.project.join(skill.path.as_deref()?)))
            )),
            _ => match skill.findings.iter().find(|it| it.severity > Severity::Info && it.excuse.is_none()) {
                Some(gravest) => {
                    Some(format!("skf-audit rules {}  # what is left needs an edit by hand", gravest.rule))
                }
                None => (is_verify && skill.result == Outcome::Pass && !skill.is_plain)
                    .then(|| command.replacen(" verify", " test", 1)),
            },
        }
    }
}

/// A word as a POSIX shell needs it.
pub(super) fn quoted(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./=@:+,".contains(c));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
