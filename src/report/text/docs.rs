//! Prose and anchors that disagree, a line each.

use annotate_snippets::renderer::AnsiColor;

use super::{Text, row, rows};
use crate::audit::DocsReport;
use crate::base::text::counted;
use crate::drift::docs::DocsFinding;
use crate::report::printable;

impl Text {
    /// The findings of [`docs`](crate::docs), and a summary. What halted it is for [`Self::error`].
    pub fn docs(&self, report: &DocsReport) -> String {
        let head = format!("Docs: {}\n", self.outcome(report.result));
        if report.error.is_some() {
            return head;
        }
        let place = |finding: &DocsFinding| {
            format!(
                "{}:{}:{}",
                self.path(&report.project.join(&finding.location.file)),
                finding.location.line,
                finding.location.column
            )
        };
        let line = |finding: &DocsFinding| {
            format!(
                "{} {}: {}\n",
                self.paint(AnsiColor::Red, finding.code.name()),
                place(finding),
                printable(&finding.message)
            )
        };
        let mended = |finding: &DocsFinding| {
            format!("{}  now {}", place(finding), printable(finding.replacement.as_deref().unwrap_or_default()))
        };
        let fixable = report.findings.iter().filter(|finding| finding.replacement.is_some()).count();
        let gap = if report.findings.is_empty() { "" } else { "\n" };
        report.findings.iter().map(line).collect::<String>()
            + gap
            + &head
            + &row(
                "checked",
                format!("{}, {}", counted(report.skills_checked, "skill"), counted(report.pages_checked, "page")),
            )
            + &rows("mended", report.mended.iter().map(mended))
            + &rows("next", (fixable > 0).then(|| format!("--fix mends {fixable}; --diff shows the edits first")))
    }
}
