//! `--ledger` and `--record`: findings as gaps in SKF's ledger.

use std::path::PathBuf;

use super::results::LedgerReport;
use crate::base::category::Category;
use crate::base::error::Result;
use crate::grade::ledger::{self, Gap, Stage};
use crate::grade::run::RunId;
use crate::rules::finding::{Basis, Finding};
use crate::rules::registry::Rule;
use crate::skill::Layout;

/// Which gap ledger takes the findings.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ledger {
    /// This file, which is made if it does not exist.
    File(PathBuf),
    /// That of the Test Skill run in progress, or else a new one in the skill's version folder.
    OfSkill,
}

/// The finding as a gap, unless its source cannot vouch for it.
pub(super) fn gap(finding: &Finding) -> Option<Gap> {
    let category = finding.rule.category();
    let is_about_a_line = matches!(category, Category::ProvenanceLine | Category::ProvenanceUnverified)
        || matches!(finding.rule, Rule::CitationLine | Rule::CitationTarget);
    if finding.basis == Basis::UnprovenFolder || finding.basis == Basis::OtherCommit && is_about_a_line {
        return None;
    }
    // Update Skill re-extracts the files that a remediation names.
    let places = finding
        .source
        .iter()
        .map(|source| format!("{}:{}", source.file, source.line))
        .chain(finding.candidates.iter().filter(|_| finding.fault.is_none()).cloned());
    // It mends a structural gap from the remediation's words alone.
    let edits = finding.edits.iter().filter(|edit| category == Category::Structural && !edit.old.is_empty());
    let cure = edits.fold(finding.rule.cure().to_owned(), |text, edit| {
        format!("{text} On line {}, replace `{}` with `{}`.", edit.location.line, edit.old, edit.new)
    });
    let remediation = places.fold(cure, |text, place| format!("{text} See `{place}`."));
    Some(Gap {
        severity: finding.severity,
        category,
        title: finding.gap.title.clone(),
        source: finding.gap.source.clone(),
        remediation: finding.remedy.clone().unwrap_or(remediation),
        issue: Some(finding.message.clone()),
        export: finding.export.clone(),
    })
}

pub(super) fn append(target: &Ledger, layout: &Layout, findings: &[Finding]) -> Result<LedgerReport> {
    let (path, joined_run) = match target {
        Ledger::File(path) => (path.clone(), false),
        Ledger::OfSkill => {
            let (folder, now) = (layout.writable_version_folder()?, jiff::Timestamp::now());
            let running = RunId::in_progress(folder, now)?;
            let joined_run = running.is_some();
            (running.unwrap_or_else(|| RunId::new(now)).ledger_in(folder), joined_run)
        }
    };
    let gaps: Vec<_> = findings.iter().filter_map(gap).collect();
    let result = ledger::append(&path, &[(Stage::ProvenanceAudit, &gaps)])?;
    Ok(LedgerReport {
        path: path.display().to_string(),
        joined_run,
        appended: result.appended,
        duplicates: result.duplicates,
        withheld: findings.len() - gaps.len(),
    })
}
