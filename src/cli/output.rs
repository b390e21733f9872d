//! How a report of findings is written.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::ValueEnum;
use skf_audit::report;
use skf_audit::report::text::{Text, Verbosity};
use skf_audit::{Baseline, Deferral, Report, Selection, SourceOptions, Verdict};

use super::progress::Meter;
use super::terminal::{self, Failure};

const BASELINE: &str = "skf-audit-baseline.json";

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum Format {
    /// For a terminal
    #[default]
    Text,
    /// A line for each finding
    Concise,
    /// One object with everything
    Json,
    /// SARIF 2.1.0, for code scanning and editors
    Sarif,
    /// Annotations in GitHub Actions
    Github,
    /// A pull-request comment
    Markdown,
    /// One page with each claim beside its source
    Html,
    /// A line of JSON for each skill, with its score
    Verdict,
}

/// One more report of the same run, from `FORMAT=FILE`.
#[derive(Clone)]
struct Extra {
    format: Format,
    file: PathBuf,
}

impl FromStr for Extra {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once('=').filter(|(_, file)| !file.is_empty());
        let (name, file) = parts.ok_or("give a format and a file, as in sarif=audit.sarif")?;
        if file == "-" || file.starts_with("~/") {
            return Err("write the file's path in full; `-` and `~` mean nothing here".into());
        }
        let format = Format::from_str(name, false).map_err(|_| {
            let formats = Format::value_variants().iter().filter_map(Format::to_possible_value);
            let names: Vec<_> = formats.map(|format| format.get_name().to_owned()).collect();
            format!("the formats are {}", names.join(", "))
        })?;
        Ok(Self { format, file: file.into() })
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Gate")]
pub(crate) struct Output {
    /// Fail only on findings that this baseline does not hold [default file: skf-audit-baseline.json]
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = BASELINE)]
    baseline: Option<PathBuf>,
    /// Record today's findings as a baseline; Critical ones only with --reason and --expires
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = BASELINE, conflicts_with = "baseline")]
    write_baseline: Option<PathBuf>,
    /// Why the Critical findings may stay in the baseline
    #[arg(long, value_name = "TEXT", requires_all = ["write_baseline", "expires"])]
    reason: Option<String>,
    /// The last day on which they may, as YYYY-MM-DD
    #[arg(long, value_name = "DATE", requires = "reason")]
    expires: Option<String>,
    /// The report's format
    #[arg(long, value_enum, default_value_t, help_heading = "Output")]
    format: Format,
    /// Write the report to this file, and its summary to standard error
    #[arg(long, short, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,
    /// Write the report in another format too, such as sarif=audit.sarif; may be repeated
    #[arg(long, value_name = "FORMAT=FILE", help_heading = "Output")]
    also: Vec<Extra>,
    /// Show every finding in full, and every unverifiable claim; in JSON, every claim
    #[arg(long, short, help_heading = "Output")]
    verbose: bool,
    /// Print only what fails
    #[arg(long, short, conflicts_with = "verbose", help_heading = "Output")]
    quiet: bool,
}

/// The text renderer for this run. Colours are stripped again where the stream is no terminal.
pub(crate) fn text() -> Text {
    let mut text = Text::default();
    text.color = true;
    text.width = terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| width.0.into());
    text.folder = std::env::current_dir().and_then(dunce::canonicalize).unwrap_or_default();
    let arguments = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    text.command = std::iter::once("skf-audit".to_owned()).chain(arguments).collect();
    text
}

impl Output {
    pub(crate) fn apply(&self, selection: &mut Selection) -> Result<(), Failure> {
        let deferral = self.reason.as_ref().zip(self.expires.as_ref()).map(|(reason, day)| Deferral::new(reason, day));
        let deferral = deferral.transpose()?;
        let rewritten = self.write_baseline.clone().map(|file| Baseline::Rewritten(file, deferral));
        selection.baseline = self.baseline.clone().map(Baseline::File).or(rewritten);
        self.file_named_twice().map_or(Ok(()), |file| Err(Failure::NamedTwice(file.to_owned())))
    }

    /// Shows the progress of a run, unless that is to be quiet.
    pub(crate) fn meter(&self, options: &mut SourceOptions) -> Option<Meter> {
        (!self.quiet).then(|| Meter::attach(options))
    }

    fn verbosity(&self) -> Verbosity {
        match (self.quiet, self.verbose) {
            (true, _) => Verbosity::Quiet,
            (_, true) => Verbosity::Verbose,
            _ => Verbosity::Normal,
        }
    }

    fn file_named_twice(&self) -> Option<&Path> {
        let first = self.output.as_deref().unwrap_or(Path::new("/dev/stdout"));
        let mut seen = HashSet::from([std::path::absolute(first).ok()]);
        self.also.iter().map(|extra| extra.file.as_path()).find(|file| !seen.insert(std::path::absolute(file).ok()))
    }

    /// Whether some format shows the verified claims too.
    pub(crate) fn lists_every_claim(&self) -> bool {
        let mut formats = self.also.iter().map(|extra| extra.format).chain([self.format]);
        formats.any(|format| format == Format::Html || format == Format::Json && self.verbose)
    }

    /// Whether more lines may follow the report on standard output without spoiling it.
    pub(crate) fn leaves_room_for_text(&self) -> bool {
        self.format == Format::Text || self.output.is_some()
    }

    /// Writes the baseline and the report, and gives the exit status.
    pub(crate) fn write(&self, report: &Report) -> Result<u8, Failure> {
        let halted = self.record_baseline(report).err().map(|error| report.halted_by(&error));
        let report = halted.as_ref().unwrap_or(report);
        let mut text = text();
        text.verbosity = self.verbosity();
        terminal::log_text(&text.errors(report));
        // A patch stands alone, so that it can be piped to `git apply`.
        let patch = patch(report).filter(|_| self.format == Format::Text);
        let summaries = (self.output.is_some() || patch.is_some()).then(|| text.summaries(report));
        let last_line = (self.format == Format::Concise).then(|| text.passed_over(report) + &text.last_line(report));
        text.color = self.output.is_none();
        let content = patch.unwrap_or_else(|| self.render(self.format, report, &text));
        match &self.output {
            Some(file) => report.save(file, &content)?,
            None if self.format == Format::Text && summaries.is_none() => terminal::print(&content)?,
            None => terminal::print_exactly(&content)?,
        }
        terminal::log_text(&summaries.or(last_line).unwrap_or_default());
        text.color = false;
        let mut status = report.result.exit_code();
        for extra in &self.also {
            if let Err(error) = report.save(&extra.file, &self.render(extra.format, report, &text)) {
                status = Failure::from(error).report();
            }
        }
        Ok(status)
    }

    fn record_baseline(&self, report: &Report) -> skf_audit::Result<()> {
        if let Some(file) = &self.write_baseline {
            let written = report.write_baseline(file)?;
            if !self.quiet && report.skills.iter().any(|skill| skill.error.is_none()) {
                terminal::log(&format!("Findings recorded in {}: {}", file.display(), written.recorded));
            }
            if written.left_out > 0 {
                let cure = "to take them in, add --reason TEXT --expires YYYY-MM-DD";
                terminal::log(&format!("Critical findings left out: {}; {cure}", written.left_out));
            }
        }
        Ok(())
    }

    fn render(&self, format: Format, report: &Report, text: &Text) -> String {
        // GitHub places a finding by its path from the repository's top.
        let root = || text.folder.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&text.folder);
        match format {
            Format::Text => text.report(report),
            Format::Concise => text.concise(report),
            Format::Json if self.lists_every_claim() && !self.verbose => report::json(&without_settled_claims(report)),
            Format::Json => report::json(report),
            Format::Sarif => report::sarif(report, root()),
            Format::Github => report::github(report, root()),
            Format::Markdown => report::markdown(report, root()),
            Format::Html => report::html(report, root()),
            Format::Verdict => report::verdicts(report),
        }
    }
}

/// The report as it would be, had no other format asked for every claim.
fn without_settled_claims(report: &Report) -> Report {
    let mut brief = report.clone();
    for skill in &mut brief.skills {
        skill.checks.retain(|check| check.verdict == Verdict::Unverifiable);
    }
    brief
}

fn patch(report: &Report) -> Option<String> {
    let patches: Vec<_> = report.skills.iter().filter_map(|skill| skill.fix.as_ref()?.patch.as_deref()).collect();
    (!patches.is_empty()).then(|| patches.concat())
}
