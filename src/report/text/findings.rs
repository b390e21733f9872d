//! Findings as diagnostics: the claim's line beside the true source line, gravest first, repeats in one block.

use annotate_snippets::renderer::{AnsiColor, DEFAULT_TERM_WIDTH};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::{Text, some_of};
use crate::audit::SkillReport;
use crate::base::severity::Severity;
use crate::report::{facts, printable, review};
use crate::rules::finding::Finding;

/// The findings of a rule that are shown in full before the rest are grouped; for High and Critical, and for others.
const IN_FULL: (usize, usize) = (20, 3);
/// The lines of a group, and the names on one line.
const LISTED: usize = 8;

/// The columns of a snippet that go to its line number, its label and the dots of a cut.
const GUTTER: usize = 30;
const NARROWEST: usize = 2 * GUTTER;

/// The bytes of a signature that are shown without `--verbose`.
const LONG_SIGNATURE: usize = 600;

impl Text {
    pub(super) fn findings(&self, skill: &SkillReport) -> String {
        let renderer = if self.color { Renderer::styled() } else { Renderer::plain() };
        let renderer = renderer.term_width(self.columns());
        let mut out = String::new();
        let shown: Vec<_> = skill.findings.iter().filter(|finding| self.shows(skill, finding)).collect();
        for group in shown.chunk_by(|a, b| (a.rule, a.severity) == (b.rule, b.severity)) {
            if group[0].severity == Severity::Info && !self.is_verbose() {
                let more = if group.len() > 1 {
                    format!("\n  = also: {}", self.others(skill, &group[1..]))
                } else {
                    String::new()
                };
                let label = self.paint(AnsiColor::BrightBlue, format!("info[{}]", group[0].rule));
                out += &format!("{label}: {}{more}\n\n", headline(group[0]));
                continue;
            }
            let in_full = match group[0].severity {
                _ if self.is_verbose() => group.len(),
                Severity::Critical | Severity::High => IN_FULL.0.min(group.len()),
                Severity::Medium | Severity::Low if group.len() <= IN_FULL.1 => group.len(),
                _ => 1,
            };
            for (index, finding) in group[..in_full].iter().enumerate() {
                let is_last = index + 1 == in_full;
                let (mut block, drawn_column) = self.diagnostic(skill, finding);
                if is_last && group.len() > in_full {
                    block = block.element(Level::NOTE.with_name("also").message(self.others(skill, &group[in_full..])));
                }
                if finding.help.is_some() || is_last && finding.severity > Severity::Info {
                    block = block.element(Level::HELP.message(printable(finding.advice()).into_owned()));
                }
                // The renderer counts the column in what it is given, which of a long line is only a part.
                let header =
                    |column| format!("{}:{}:{column}", self.file(skill, &finding.location.file), finding.location.line);
                out += &renderer.render(&[block]).replacen(&header(drawn_column), &header(column(finding)), 1);
                out += "\n\n";
            }
        }
        out
    }

    fn columns(&self) -> usize {
        self.width.unwrap_or(DEFAULT_TERM_WIDTH).max(NARROWEST)
    }

    /// How many bytes of `marked` to underline. The renderer cuts a line only outside its marks.
    fn fitting(&self, marked: &str) -> usize {
        marked.floor_char_boundary(self.columns() - GUTTER)
    }

    /// A generated type can take up pages.
    fn abridge(&self, signature: &str) -> String {
        let end = if self.is_verbose() { signature.len() } else { signature.floor_char_boundary(LONG_SIGNATURE) };
        format!("{}{}", &signature[..end], if end < signature.len() { " …" } else { "" })
    }

    /// With the column at which its snippet has the mark.
    fn diagnostic(&self, skill: &SkillReport, finding: &Finding) -> (Group<'static>, usize) {
        let level = match finding.severity {
            Severity::Critical | Severity::High => Level::ERROR,
            Severity::Medium | Severity::Low => Level::WARNING,
            Severity::Info => Level::INFO,
        };
        let title = level.with_name(finding.severity.name().to_lowercase()).primary_title(headline(finding));
        let mut block = Group::with_title(title.id(finding.rule.id()));
        let note = |name: &'static str, text: &str| Level::NOTE.with_name(name).message(printable(text).into_owned());
        let (text, highlight) = (&finding.excerpt.text, &finding.excerpt.highlight);
        let [before, marked, after] =
            [&text[..highlight.start], &text[highlight.clone()], &text[highlight.end..]].map(printable);
        let lead = before.chars().count();
        // What the excerpt cut off is padded, just far enough for the renderer to show the line as cut.
        let padding = (column(finding) - 1).saturating_sub(lead).min(self.columns());
        let mark = AnnotationKind::Primary.span(padding + before.len()..padding + before.len() + self.fitting(&marked));
        let snippet = Snippet::source(format!("{}{before}{marked}{after}", ".".repeat(padding)));
        let snippet = snippet.path(self.file(skill, &finding.location.file)).line_start(finding.location.line as usize);
        block = block.element(snippet.annotation(mark));
        if let Some(source) = &finding.source {
            let code = printable(&source.text).into_owned();
            let indent = code.len() - code.trim_start().len();
            let mark =
                AnnotationKind::Context.span(indent..indent + self.fitting(&code[indent..])).label("in the source");
            block = block.element(
                Snippet::source(code)
                    .path(printable(&source.file).into_owned())
                    .line_start(source.line as usize)
                    .annotation(mark),
            );
        }
        if let Some(signatures) = &finding.signatures {
            let [written, declared] =
                [&signatures.written, &signatures.declared].map(|signature| self.abridge(signature));
            block = block.element(note(" skill", &written)).element(note("source", &declared));
        }
        let repeats: Vec<_> = finding.repeats.iter().map(|location| self.place(skill, location)).collect();
        // The message of an example has named them.
        let candidates = if finding.fault.is_some() { &[] } else { &finding.candidates[..] };
        for (name, items) in [("candidates", candidates), ("repeated at", &repeats)] {
            block = block.elements((!items.is_empty()).then(|| note(name, &some_of(items, 3))));
        }
        block = block.elements(finding.excuse.iter().map(|excuse| note("excused", &review::excuse(excuse))));
        block = block.elements(finding.not_excused.iter().map(|why| note("baseline", why)));
        block = block.elements(finding.history.iter().map(|history| note("history", &facts::history(history))));
        (block.elements(finding.not_fixed.iter().map(|why| note("no fix", why))), padding + lead + 1)
    }

    /// The rest of a group: names where they all say the same, else a line each.
    fn others(&self, skill: &SkillReport, rest: &[&Finding]) -> String {
        let name = |finding: &&Finding| finding.export.clone().unwrap_or_else(|| self.place(skill, &finding.location));
        if rest[0].severity == Severity::Info || rest.iter().all(|finding| finding.message == rest[0].message) {
            let mut seen = rustc_hash::FxHashSet::default();
            let names: Vec<_> = rest.iter().map(name).filter(|name| seen.insert(name.clone())).take(LISTED).collect();
            let more = if rest.len() > names.len() { ", ... (--verbose shows all)" } else { "" };
            return format!("{} more: {}{more}", rest.len(), some_of(&names, LISTED));
        }
        let line = |finding: &&Finding| format!("\n- {}: {}", self.place(skill, &finding.location), headline(finding));
        let more = if rest.len() > LISTED { "\n- ... (--verbose shows all)" } else { "" };
        format!("{} more{}{more}", rest.len(), rest.iter().take(LISTED).map(line).collect::<String>())
    }
}

/// Where the excerpt's highlight starts in its whole line.
fn column(finding: &Finding) -> usize {
    finding.excerpt.column.unwrap_or(finding.location.column) as usize
}

fn headline(finding: &Finding) -> String {
    printable(&facts::headline(finding)).into_owned()
}
