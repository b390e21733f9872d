//! The rules: claims and truth in, findings with edits out. A file per family, and the registry.

pub(crate) mod check;
mod citations;
pub(crate) mod context;
pub(crate) mod conventions;
pub(crate) mod coverage;
pub(crate) mod documented;
pub(crate) mod finding;
mod frontmatter;
mod labels;
mod landing;
mod lines;
pub(crate) mod placement;
mod records;
pub(crate) mod references;
pub(crate) mod registry;
pub(crate) mod signatures;
pub(crate) mod structure;
pub(crate) mod ties;
mod workspace;

use std::cmp::Reverse;

use rayon::prelude::*;

use check::Ruling;
use context::{Context, Target};
use finding::Finding;
use placement::Placement;

use crate::source::{Progress, Source, SourceFile};

/// All that the provenance rules make of one skill.
pub(crate) struct Examination<'a> {
    /// One for each map entry.
    pub(crate) placements: Vec<Placement<'a>>,
    pub(crate) rulings: Vec<Ruling<'a>>,
    /// Gravest first.
    pub(crate) findings: Vec<Finding>,
}

pub(crate) fn examine<'a>(context: &'a Context<'a>) -> Examination<'a> {
    let files = parse_cited(context);
    let placements = placement::place(context);
    let (mut rulings, mut findings) = (Vec::new(), Vec::new());
    let mut line_findings = Vec::new();
    if let Some(map) = &context.skill.map {
        rulings.par_extend(placements.par_iter().map(|it| lines::ruling(map, it)));
        line_findings.par_extend(placements.par_iter().map(|it| lines::finding(context, map, it).map(Box::new)));
        findings.par_extend(placements.par_iter().flat_map_iter(|it| labels::findings(context, map, it)));
        for judgement in placements.par_iter().filter_map(|it| signatures::judge(context, map, it)).collect::<Vec<_>>()
        {
            rulings.push(judgement.ruling);
            findings.extend(judgement.findings);
        }
    }
    for judgement in citations::judge(context, &placements) {
        rulings.push(judgement.ruling);
        findings.extend(judgement.findings);
        for repeat in judgement.repeats {
            let Some(finding) = &mut line_findings[repeat.entry] else { continue };
            finding.repeats.push(repeat.location);
            match repeat.edits {
                Ok(edits) => finding.edits.extend(edits),
                Err(why) => finding.not_fixed = Some(why.to_owned()),
            }
        }
    }
    findings.extend(line_findings.into_iter().flatten().map(|finding| *finding));
    labels::recount(context, &mut findings);
    findings.extend(records::findings(context));
    findings.extend(workspace::findings(context, &files));
    sort(&mut findings);
    Examination { placements, rulings, findings }
}

/// Gravest first, then by rule and place.
pub(crate) fn sort(findings: &mut [Finding]) {
    findings
        .sort_by(|a, b| (Reverse(a.severity), a.rule, &a.location).cmp(&(Reverse(b.severity), b.rule, &b.location)));
}

/// Reads and parses the cited files in parallel, the largest first so that no thread is left alone with one.
pub(crate) fn parse_cited<'a>(context: &Context<'a>) -> Vec<(&'a Source, &'a SourceFile)> {
    let open = |path: &String| {
        if let Target::File(source, file) = context.open(path, None) { Some((source, file)) } else { None }
    };
    let files: Vec<_> = context.paths.cited(context.skill).par_iter().filter_map(open).collect();
    let mut by_size: Vec<_> = files.iter().map(|(_, file)| *file).collect();
    by_size.sort_by_key(|file| Reverse(file.text().as_str().len()));
    by_size.into_iter().par_bridge().for_each(|file| {
        // A file without an outline is dealt with claim by claim.
        let _ = file.outline();
        context.options.report(Progress::Parsed { total: files.len() });
    });
    files
}
