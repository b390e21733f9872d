//! The rules: claims and truth in, findings with edits out. A file per family, and the registry.

mod awaiting;
pub(crate) mod check;
mod citation_subject;
mod citations;
pub(crate) mod context;
pub(crate) mod conventions;
pub(crate) mod coverage;
pub(crate) mod documented;
pub(crate) mod examples;
pub(crate) mod export_gate;
pub(crate) mod finding;
mod frontmatter;
pub(crate) mod implied;
pub(crate) mod installs;
mod labels;
mod landing;
mod lines;
mod links;
pub(crate) mod placement;
pub(crate) mod plain;
mod records;
pub(crate) mod references;
pub(crate) mod registry;
pub(crate) mod signatures;
pub(crate) mod structure;
pub(crate) mod ties;
mod workspace;

use std::cmp::Reverse;

use rayon::prelude::*;

use check::CheckRef;
use citations::Judged;
use context::{CitedFile, Context};
use finding::Finding;
use placement::Placement;

use crate::skill::inventory::Inventory;
use crate::source::{Progress, Source, SourceFile};
use crate::syntax::{self, Language};

/// All that the rules of `verify` make of one skill.
pub(crate) struct Examination<'a> {
    /// One for each map entry.
    pub(crate) placements: Vec<Placement<'a>>,
    /// What the pages document.
    pub(crate) inventory: Inventory<'a>,
    /// Each name whose signature on a page, or whose call, was compared, and whether that gave a mismatch.
    pub(crate) compared: Vec<(String, bool)>,
    pub(crate) checks: Vec<CheckRef<'a>>,
    /// Gravest first.
    pub(crate) findings: Vec<Finding>,
    /// The findings on `await`, which only `test` reports.
    pub(crate) awaiting: Vec<Finding>,
    pub(crate) reach: examples::ExampleReach,
}

pub(crate) fn examine<'a>(context: &'a Context<'a>) -> Examination<'a> {
    let evaluate = || {
        let (files, placements) = (parse_cited(context), placement::place(context));
        let examples = examples::check(context, &placements, &files);
        (files, placements, examples)
    };
    let ((files, placements, examples), inventory) = rayon::join(evaluate, || Inventory::read(context.skill));
    let ((entries, declared), (citations, records)) = rayon::join(
        || (check_entries(context, &placements), documented::declarations(context, &placements, &inventory)),
        || (citations::check(context, &placements), [records::findings(context), workspace::findings(context, &files)]),
    );

    let CheckedEntries { mut checks, mut findings, mut line_findings } = entries;
    checks.extend(declared.checks);
    findings.extend(declared.findings);
    for Judged { checked, repeats, .. } in citations {
        checks.push(checked.check);
        findings.extend(checked.findings);
        for repeat in repeats {
            let Some(finding) = &mut line_findings[repeat.entry] else { continue };
            finding.repeats.push(repeat.location);
            match repeat.edits {
                Ok(edits) => finding.edits.extend(edits),
                Err(why) => finding.withhold_fix(why),
            }
        }
    }
    findings.extend(line_findings.into_iter().flatten().map(|finding| *finding));
    labels::recount(context, &mut findings);
    findings.extend(records.into_iter().flatten());
    checks.extend(examples.checks);
    findings.extend(examples.findings);
    sort(&mut findings);
    let declared = declared.compared.into_iter().map(|(name, is_mismatch)| (name.to_owned(), is_mismatch));
    let compared = declared.chain(examples.compared).collect();
    Examination {
        placements,
        inventory,
        compared,
        checks,
        findings,
        awaiting: examples.awaiting,
        reach: examples.reach,
    }
}

#[derive(Default)]
struct CheckedEntries<'a> {
    checks: Vec<CheckRef<'a>>,
    findings: Vec<Finding>,
    /// For each entry, its wrong line. The citations that repeat it are yet to be added.
    line_findings: Vec<Option<Box<Finding>>>,
}

/// The map's lines, labels and signatures.
fn check_entries<'a>(context: &'a Context<'a>, placements: &[Placement<'a>]) -> CheckedEntries<'a> {
    let Some(map) = &context.skill.map else { return CheckedEntries::default() };
    let each = || placements.par_iter();
    let mut entries = CheckedEntries {
        checks: each().map(|placement| lines::check(map, placement)).collect(),
        findings: each().flat_map_iter(|placement| labels::findings(context, map, placement)).collect(),
        line_findings: each().map(|placement| lines::finding(context, map, placement).map(Box::new)).collect(),
    };
    let signatures: Vec<_> = each().filter_map(|placement| signatures::check(context, map, placement)).collect();
    for checked in signatures {
        entries.checks.push(checked.check);
        entries.findings.extend(checked.findings);
    }
    entries
}

/// Gravest first, then by rule and place.
pub(crate) fn sort(findings: &mut [Finding]) {
    findings
        .sort_by(|a, b| (Reverse(a.severity), a.rule, &a.location).cmp(&(Reverse(b.severity), b.rule, &b.location)));
}

/// Reads and parses the cited files in parallel, the largest first so that no thread is left alone with one.
pub(crate) fn parse_cited<'a>(context: &Context<'a>) -> Vec<(&'a Source, &'a SourceFile)> {
    let open = |path: &String| {
        if let CitedFile::File(source, file) = context.open(path, None) { Some((source, file)) } else { None }
    };
    let cited = context.paths.cited(context.skill);
    if let Some(language) = cited.iter().find_map(|path| Language::of(path)) {
        syntax::prepare(language);
    }
    let files: Vec<_> = cited.par_iter().filter_map(open).collect();
    let mut by_size: Vec<_> = files.iter().map(|(_, file)| *file).collect();
    by_size.sort_by_key(|file| Reverse(file.text().as_str().len()));
    by_size.into_iter().par_bridge().for_each(|file| {
        // A file without an outline is dealt with claim by claim.
        let _ = file.outline();
        context.options.report(Progress::Parsed { total: files.len() });
    });
    files
}
