//! The map's entries and the citations. They are one kind, since a citation may only repeat its entry's wrong line.

use rayon::prelude::*;

use super::case::Case;
use super::examined::Examined;
use super::kind::Kind;
use crate::rules::check::CheckRef;
use crate::rules::citations::{self, Judged};
use crate::rules::context::Context;
use crate::rules::finding::Finding;
use crate::rules::placement::Placement;
use crate::rules::{labels, lines, records, signatures, workspace};

pub(super) struct Provenance;

impl Kind for Provenance {
    /// The whole map. A skill without one still has its citations and its pin.
    type Claim<'c, 'a: 'c> = &'c [Placement<'a>];

    fn read<'c, 'a>(case: &'c Case<'c, 'a>) -> Vec<&'c [Placement<'a>]> {
        vec![&case.reading.placements]
    }

    fn judge<'c, 'a>(case: &'c Case<'c, 'a>, map: Vec<&'c [Placement<'a>]>) -> Examined<'a> {
        let (context, placements) = (case.context, map[0]);
        let (entries, (citations, records)) = rayon::join(
            || check_entries(context, placements),
            || {
                (
                    citations::check(context, placements),
                    [records::findings(context), workspace::findings(context, &case.reading.cited)],
                )
            },
        );
        let CheckedEntries { mut checks, mut findings, mut line_findings } = entries;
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
        Examined::of(checks, findings)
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
