//! Changes between two commits: the old and new declaration, and the lines of the skill to read again.

use annotate_snippets::renderer::AnsiColor;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Text, review, row, rows, some_of};
use crate::audit::{DriftReport, FixReport, SkillReport};
use crate::base::severity::Severity;
use crate::base::text::counted;
use crate::drift::{Change, ChangeType, DriftScore, Obstacle, Place, SkillLine};
use crate::report::{facts, printable};
use crate::rules::finding::Excuse;
use crate::rules::registry::Rule;
use crate::source::{CommitRange, ReadFrom};

/// The lines of a list that are shown without `--verbose`.
const LISTED: usize = 10;
/// The lines of the skill that are quoted for a grave change.
const FEW: usize = 3;
/// The bytes of a declaration past which the list of its changes says more.
const LONG: usize = 160;

fn short(commit: &str) -> &str {
    commit.get(..12).unwrap_or(commit)
}

fn spot(place: &Place) -> String {
    printable(&place.line.map_or_else(|| place.file.clone(), |line| format!("{}:{line}", place.file))).into_owned()
}

fn range(range: &CommitRange) -> String {
    let from = short(&range.from);
    match (&range.to, &range.to_ref, &range.later_release) {
        (Some(to), Some(name), _) => format!("{from} with {} ({})", short(to), printable(name)),
        (Some(to), None, _) => format!("{from} with {}", short(to)),
        (None, _, Some(tag)) => format!("nothing: HEAD is no later than the pin {from}, but {} is", printable(tag)),
        (None, ..) if range.fetched => format!("nothing: the remote has no later commit than the pin {from}"),
        (None, ..) => format!("nothing: this clone knows no later commit than the pin {from}"),
    }
}

impl Text {
    pub(super) fn changes(&self, skill: &SkillReport, drift: &DriftReport) -> String {
        let findings = skill.findings.iter().filter_map(|it| Some(((it.rule, it.export.as_deref()?), it)));
        // Of several changes of one export, one that is shown speaks for all.
        let (hidden, shown): (Vec<_>, Vec<_>) =
            findings.partition(|(_, finding)| !self.shows(skill, finding) && finding.excuse != Some(Excuse::Accepted));
        let (hidden, shown) = (FxHashMap::from_iter(hidden), FxHashMap::from_iter(shown));
        let is_shown = |change: &&Change| {
            let key = (change.rule, change.export.as_str());
            shown.contains_key(&key) || !hidden.contains_key(&key)
        };
        let mut out = String::new();
        for group in Vec::from_iter(drift.changes.iter().filter(is_shown)).chunk_by(|a, b| a.rule == b.rule) {
            let makes_no_sentence_false = group[0].rule == Rule::LocationChanged || group[0].kind == ChangeType::Added;
            if makes_no_sentence_false {
                out += &self.in_brief(group);
            } else {
                let excuse = |change: &Change| shown.get(&(change.rule, change.export.as_str()))?.excuse.clone();
                out.extend(group.iter().map(|change| self.change(skill, change, excuse(change).as_ref())));
            }
        }
        out
    }

    fn label(&self, change: &Change) -> String {
        let color = if change.severity >= Severity::High { AnsiColor::Red } else { AnsiColor::Yellow };
        self.paint(color, format!("{}[{}]", change.severity.name().to_lowercase(), change.rule))
    }

    fn change(&self, skill: &SkillReport, change: &Change, excuse: Option<&Excuse>) -> String {
        let declared = |label, place: &Option<Place>| {
            let signature = |place: &Place| {
                let shown = place.signature.as_deref().filter(|text| self.is_verbose() || text.len() <= LONG);
                shown.map(|text| format!("  {}", printable(text)))
            };
            rows(label, place.iter().map(|place| spot(place) + &signature(place).unwrap_or_default()))
        };
        let place = |line: &SkillLine| (line.location.file.clone(), line.location.line);
        let broken: FxHashSet<_> = change.broken_examples.iter().map(place).collect();
        let mentions: Vec<_> = change.mentions.iter().filter(|mention| !broken.contains(&place(mention))).collect();
        // Only a grave change is sure to make sentences false.
        let shown = if change.severity >= Severity::High { FEW } else { 0 };
        let since = change.since.as_ref().map(|since| {
            let release = since.release.as_ref().map_or("no release yet".into(), |tag| printable(tag));
            format!("{} ({release}) {}", short(&since.commit), printable(&since.subject))
        });
        let most_heirs = if self.is_verbose() { change.reaches.len() } else { 2 * LISTED };
        let is_same = change.old.as_ref().map(|old| &old.signature) == change.new.as_ref().map(|new| &new.signature);
        format!("{}: {}\n", self.label(change), self.bold(printable(&change.export)))
            + &rows("change", self.abridged(change.details.iter().map(|detail| printable(detail).into_owned()), LISTED))
            + &rows("reaches", (!change.reaches.is_empty()).then(|| some_of(&change.reaches, most_heirs)))
            + &rows("since", since)
            + &declared("was", if is_same { &None } else { &change.old })
            + &declared("now", &change.new)
            + &rows("breaks", change.broken_examples.iter().map(|line| self.quoted(skill, line)))
            + &rows("mentioned", self.mentions(skill, &mentions, shown))
            + &rows("excused", excuse.filter(|excuse| **excuse != Excuse::Accepted).map(review::excuse))
            + "\n"
    }

    fn quoted(&self, skill: &SkillReport, line: &SkillLine) -> String {
        format!("{}  {}", self.place(skill, &line.location), printable(line.text.trim()))
    }

    /// The first few with their text, and the others by their numbers, a row for each file.
    fn mentions(&self, skill: &SkillReport, lines: &[&SkillLine], quoted: usize) -> Vec<String> {
        let (first, others) = lines.split_at(if self.is_verbose() { lines.len() } else { quoted.min(lines.len()) });
        let of_file = |same: &[&SkillLine]| {
            let numbers: Vec<_> = same.iter().map(|line| line.location.line.to_string()).collect();
            let file = self.file(skill, &same[0].location.file);
            format!("{file}:{}", some_of(&numbers, 2 * LISTED))
        };
        let by_file: Vec<_> =
            others.chunk_by(|one, other| one.location.file == other.location.file).map(of_file).collect();
        [first.iter().map(|line| self.quoted(skill, line)).collect(), self.abridged(by_file.into_iter(), LISTED)]
            .concat()
    }

    fn in_brief(&self, group: &[&Change]) -> String {
        let line = |change: &&Change| {
            let from = change.old.as_ref().and_then(|old| old.line).map(|line| format!(", was line {line}"));
            let to = change.new.as_ref().map(spot).unwrap_or_default();
            format!("{}  {to}{}", printable(&change.export), from.unwrap_or_default())
        };
        let head = format!("{}: {}\n", self.label(group[0]), counted(group.len(), "export"));
        head + &rows("now", self.abridged(group.iter().map(line), LISTED)) + "\n"
    }

    fn abridged(&self, lines: impl ExactSizeIterator<Item = String>, most: usize) -> Vec<String> {
        let hidden = if self.is_verbose() { 0 } else { lines.len().saturating_sub(most) };
        let more = (hidden > 0).then(|| format!("and {hidden} more (--verbose shows all)"));
        let shown = lines.len() - hidden;
        lines.take(shown).chain(more).collect()
    }

    /// The score, where there was something to compare with, and the commits.
    pub(super) fn drift_score(&self, skill: &SkillReport, drift: &DriftReport) -> String {
        let has_later = drift.compared.is_empty() || drift.compared.iter().any(|range| range.to.is_some());
        let score = drift
            .drift_score
            .filter(|&score| has_later && (score > DriftScore::Minor || drift.obstacles.is_empty()))
            .map(|score| {
                let color = match score {
                    DriftScore::Clean | DriftScore::Minor => AnsiColor::Green,
                    DriftScore::Significant => AnsiColor::Yellow,
                    DriftScore::Critical => AnsiColor::Red,
                };
                let is_accepted = skill.findings.iter().any(|finding| finding.excuse == Some(Excuse::Accepted));
                if is_accepted { "accepted".to_owned() } else { self.paint(color, score.name()) }
            });
        let releases = drift.releases.iter().map(|range| printable(&facts::compared(range)).into_owned());
        rows("drift", score) + &rows("compared", drift.compared.iter().map(range).chain(releases))
    }

    /// What a repin did or could not do, and the next command.
    pub(super) fn drift_outlook(&self, skill: &SkillReport, drift: &DriftReport) -> String {
        let mut out: String = skill.fix.iter().map(|fix| self.repin(skill, fix)).collect();
        let lines = |all: &[Obstacle]| -> Vec<_> {
            all.iter()
                .map(|obstacle| format!("{}  {}", self.place(skill, &obstacle.location), printable(&obstacle.reason)))
                .collect()
        };
        if !drift.obstacles.is_empty() {
            out +=
                &row("repin", format!("nothing was written; {} in the way", counted(drift.obstacles.len(), "thing")));
            out += &rows("", self.abridged(lines(&drift.obstacles).into_iter(), LISTED));
        }
        out += &(rows("to read", lines(&drift.to_read)) + &rows("behind", &drift.behind));
        let old_pins: Vec<_> = drift.old_pin_mentions.iter().map(|location| self.place(skill, location)).collect();
        out += &rows("old pin", (!old_pins.is_empty()).then(|| format!("still named at {}", some_of(&old_pins, 3))));
        out + &rows("next", self.after_drift(skill, drift))
    }

    fn repin(&self, skill: &SkillReport, fix: &FixReport) -> String {
        let files = fix.files.iter().map(|file| self.path(&skill.project.join(file)));
        let stacks = fix.outdated_stacks.iter().map(|stack| format!("the stack {}", printable(stack)));
        match (fix.files.is_empty(), fix.written) {
            (true, _) => row("repin", "nothing to change"),
            (false, written) => {
                rows(if written { "repinned" } else { "would repin" }, files) + &rows("outdates", stacks)
            }
        }
    }

    fn after_drift(&self, skill: &SkillReport, drift: &DriftReport) -> Option<String> {
        let command = self.command_without(&["--diff", "--repin", "--accept"]);
        let is_unread =
            skill.sources.iter().any(|source| source.read == ReadFrom::Nothing && source.pinned_commit.is_some());
        let has_moved = drift.compared.iter().any(|range| range.to.as_ref().is_some_and(|to| *to != range.from));
        let is_written = skill.fix.as_ref().is_some_and(|fix| fix.written);
        let may_repin = drift.drift_score.is_some()
            && drift.obstacles.is_empty()
            && drift.changes.iter().all(|change| change.is_place_only() || change.kind == ChangeType::Added)
            && !is_written;
        let step = match () {
            () if self.command.is_empty() => return None,
            () if drift.compared.iter().any(|range| range.later_release.is_some()) => "--to latest",
            () if is_unread
                || skill.could_fetch
                || drift.compared.iter().any(|range| range.to.is_none() && !range.fetched) =>
            {
                "--fetch"
            }
            () if has_moved && may_repin => "--repin  # --diff shows the edits first",
            () if has_moved && drift.drift_score.is_some() && skill.fix.is_none() => {
                "--repin --accept  # once you have read the changes"
            }
            () => return None,
        };
        Some(format!("{command} {step}"))
    }
}
