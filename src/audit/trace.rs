//! `trace`: the hand audit of a symbol in one step, from the pin to the source line.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::results::{Report, SkillReport};
use super::selection::Selection;
use super::session::Session;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::severity::Severity;
use crate::base::text::{near_names, sha256_hex};
use crate::rules::check::{Check, ClaimKind, Verdict};
use crate::rules::context::Context;
use crate::rules::finding::{Finding, Location, SourceLine};
use crate::rules::implied::imply_map;
use crate::rules::placement::Placement;
use crate::rules::{examine, signatures};
use crate::semantic::claims::{Form, compare};
use crate::skill::inventory::Inventory;
use crate::skill::{Entry, Layout, Skill, SkillKinds};
use crate::source::SourceOptions;

/// The source lines shown before and after a definition's line.
const AROUND: (u32, u32) = (2, 6);

/// Which entries to trace.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pick {
    /// Those of one name, with or without its owner.
    Symbol(String),
    /// Some at random. One seed always gives the same entries of the same map.
    Sample {
        /// How many.
        size: usize,
        /// The seed.
        seed: u64,
    },
}

/// What [`trace`] does.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TraceOptions {
    /// Which source to read, and how.
    pub source: SourceOptions,
    /// Which entries to trace.
    pub pick: Pick,
}

impl TraceOptions {
    /// Traces `pick` in the source that the skill leads to.
    pub fn new(pick: Pick) -> Self {
        Self { source: SourceOptions::default(), pick }
    }
}

/// Some entries of a skill, each followed to its source.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Trace {
    /// The audit, narrowed to these entries.
    #[serde(flatten)]
    pub report: Report,
    /// In the map's order.
    pub(crate) entries: Vec<TracedEntry>,
}

/// One entry, with all that is said about it and what the source has.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub(crate) struct TracedEntry {
    /// Its `export_name`.
    pub export: String,
    /// Its index in the map.
    pub entry_index: usize,
    /// Where the map has it.
    pub location: Location,
    /// Its `source_file`.
    pub file: Option<String>,
    /// Its `source_line`.
    pub line: Option<i64>,
    /// Its type and labels, by key.
    pub labels: BTreeMap<&'static str, String>,
    /// The worst verdict on its line and its signatures.
    pub verdict: Verdict,
    /// The verdict on each of its claims, and on each citation that is tied to it.
    pub checks: Vec<Check>,
    /// The signature in the map.
    pub recorded_signature: Option<String>,
    /// The signatures that the skill's Markdown writes.
    pub documented_signatures: Vec<Mention>,
    /// The signature in the source; of overloads, the one that fits best.
    pub source_signature: Option<String>,
    /// The line that defines it.
    pub definition_line: Option<u32>,
    /// The source around that line, or around the recorded one.
    pub excerpt: Vec<SourceLine>,
    /// A link to that line at the commit.
    pub permalink: Option<String>,
}

/// Something that the skill writes, and where.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub(crate) struct Mention {
    /// Where it stands.
    pub location: Location,
    /// What it says.
    pub text: String,
}

/// Follows some entries of one skill to the source.
pub fn trace(selection: &Selection, options: &TraceOptions) -> Trace {
    let session = Session::new(selection, SkillKinds::Forged, &options.source);
    let mut entries = Vec::new();
    let report = session.each(|layout, report| {
        if session.skills.len() > 1 {
            return Err(Error::invalid("trace takes one skill, but several are meant", "name one of them"));
        }
        entries = trace_one(&session, layout, &options.pick, report)?;
        Ok(())
    });
    Trace { report, entries }
}

fn trace_one(
    session: &Session<'_>,
    layout: &Layout,
    pick: &Pick,
    report: &mut SkillReport,
) -> Result<Vec<TracedEntry>> {
    let skill = Skill::load(layout)?;
    let mut opened = session.open(skill, report)?;
    imply_map(&mut opened.skill, &opened.sources, session.options);
    let picked = pick.entries(&opened.skill)?;
    let context = Context::new(&opened.skill, &opened.sources, session.options).with(&opened.supply);
    let mut examination = examine(&context);
    let is_picked = |entry: Option<usize>| entry.is_some_and(|entry| picked.binary_search(&entry).is_ok());
    examination.found.checks.retain(|check| is_picked(check.entry));
    examination.found.findings.retain(|finding: &Finding| is_picked(finding.entry_index));
    if let Some(map) = opened.skill.map.as_ref().filter(|map| map.is_implied) {
        // Nobody wrote these entries, so they have no faults, and their claims stand in the pages.
        examination.found.findings.retain(|finding| finding.location.file != opened.skill.shown(&map.document.path));
        for check in examination.found.checks.iter_mut().filter(|check| std::ptr::eq(check.place.0, &map.document)) {
            let place = check.entry.and_then(|index| opened.skill.place_of(&map.entries[index]));
            check.place = place.unwrap_or(check.place.clone());
        }
    }
    report.conclude(&opened.skill, &examination.found.checks, examination.found.findings, false);
    report.judge(Severity::Low);
    let mut checks: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for check in &examination.found.checks {
        checks.entry(check.entry).or_default().push(check.to_check(&opened.skill));
    }
    let mut documented = documented_signatures(&opened.skill, &examination.inventory, &examination.placements);
    let traced = |&index: &usize| {
        let entry = traced(&context, &examination.placements[index], checks.remove(&Some(index))?)?;
        Some(TracedEntry { documented_signatures: documented.remove(&index).unwrap_or_default(), ..entry })
    };
    Ok(picked.iter().filter_map(traced).collect())
}

/// The signatures that the Markdown writes, by the index of their entry.
fn documented_signatures(
    skill: &Skill,
    inventory: &Inventory<'_>,
    placements: &[Placement<'_>],
) -> FxHashMap<usize, Vec<Mention>> {
    let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
    placements
        .iter()
        .for_each(|placement| by_name.entry(placement.entry.name.as_str()).or_default().push(placement.entry.index));
    let mut found: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for written in inventory
        .signatures
        .iter()
        .filter(|signature| !matches!(signature.form, Form::Call | Form::Parameter) && !signature.is_member)
    {
        let location = Location::of(skill, &written.page.document, written.span.start);
        let entries = by_name.get(written.name).or_else(|| by_name.get(written.name.split_once('.')?.1));
        for &index in entries.into_iter().flatten().take(16) {
            found.entry(index).or_default().push(Mention { location: location.clone(), text: written.quote() });
        }
    }
    found
}

impl Pick {
    /// Their indexes, in order.
    fn entries(&self, skill: &Skill) -> Result<Vec<usize>> {
        let (entries, missing) =
            (skill.entries(), |problem: String, cure: String| Error::new(ErrorKind::InputMissing, problem, cure));
        let Some(map) = skill.map.as_ref().filter(|_| !entries.is_empty()) else {
            let cure = "pass --map FILE, or a source in which what its pages name can be found";
            return Err(missing("has no entries to trace".into(), cure.into()).in_file(&skill.layout.package));
        };
        let symbol = match self {
            Self::Symbol(symbol) => symbol.trim().trim_end_matches("()"),
            Self::Sample { size, seed } => {
                // Ordering by a hash keeps a seed's sample the same in every release and on every machine.
                let mut indexes: Vec<_> = (0..entries.len()).collect();
                indexes.sort_by_cached_key(|index| sha256_hex(format!("{seed} {index}").as_bytes()));
                indexes.truncate(*size);
                indexes.sort_unstable();
                return Ok(indexes);
            }
        };
        let is_tail = |long: &str, short: &str| long.strip_suffix(short).is_some_and(|rest| rest.ends_with(['.', ':']));
        let tests: [&dyn Fn(&Entry) -> bool; 2] =
            [&|entry| entry.name == symbol, &|entry| is_tail(&entry.name, symbol) || is_tail(symbol, &entry.name)];
        let mut matches = tests
            .iter()
            .map(|test| entries.iter().filter(|entry| test(entry)).map(|entry| entry.index).collect::<Vec<_>>());
        matches.find(|found| !found.is_empty()).ok_or_else(|| {
            let cure = match near_names(symbol, entries.iter().map(|entry| entry.name.as_str())).join(", ") {
                none if none.is_empty() => "pass --sample N to see some of its entries".to_owned(),
                near => format!("did you mean {near}?"),
            };
            missing(format!("has no entry named `{symbol}`"), cure).in_file(if map.is_implied {
                &skill.layout.package
            } else {
                &map.document.path
            })
        })
    }
}

fn traced<'a>(context: &'a Context<'a>, placement: &Placement<'a>, checks: Vec<Check>) -> Option<TracedEntry> {
    let (entry, map) = (placement.entry, context.skill.map.as_ref()?);
    let labels = [
        ("export_type", &entry.export_type),
        ("confidence", &entry.confidence),
        ("signature_source", &entry.signature_source),
        ("extraction_method", &entry.method),
        ("ast_node_type", &entry.node_kind),
    ];
    let (claim, overloads) = (
        signatures::claim_of(entry),
        signatures::declared(&context.model, placement).map(|(_, overloads)| overloads).unwrap_or_default(),
    );
    let best = compare(&context.model, &claim, &overloads).map(|(best, _)| best);
    let definition_line =
        placement.bindings.as_ref().and_then(|bindings| placement.true_line().or(bindings.lines().first().copied()));
    let line = definition_line.or(entry.line_number()).unwrap_or(1);
    let excerpt = placement.file().into_iter().flat_map(|(source, _, file)| {
        let lines = line.saturating_sub(AROUND.0).max(1)..=line.saturating_add(AROUND.1).min(file.text().line_count());
        lines.map(move |line| SourceLine::of(source, file, line))
    });
    let permalink = match (placement.file(), context.sources, &placement.path) {
        (Some((source, _, file)), ..) => source.permalink(&file.path, line),
        (None, [source], Some(path)) if source.tree.is_none() => source.permalink(path, line),
        _ => None,
    };
    let (map_file, (document, named_at)) = (context.skill.shown(&map.document.path), context.skill.place_of(entry)?);
    let own_checks = checks.iter().filter(|check| check.kind != ClaimKind::Citation);
    Some(TracedEntry {
        export: entry.name.clone(),
        entry_index: entry.index,
        location: Location::of(context.skill, document, named_at.start),
        file: entry.file.value.clone(),
        line: entry.line,
        labels: labels.into_iter().filter_map(|(key, field)| Some((key, field.value.clone()?))).collect(),
        verdict: own_checks.map(|check| check.verdict).max()?,
        recorded_signature: checks
            .iter()
            .any(|check| check.kind == ClaimKind::Signature && check.location.file == map_file)
            .then(|| claim.display(&entry.name)),
        documented_signatures: Vec::new(),
        source_signature: best.or(overloads.first()).map(|overload| overload.display(&entry.name)),
        definition_line,
        excerpt: excerpt.collect(),
        permalink,
        checks,
    })
}
