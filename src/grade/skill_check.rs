//! The external validator `skill-check`, a program from npm.

use std::fs::File;
use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use serde::Deserialize;
use wait_timeout::ChildExt;

use super::ledger::Gap;
use crate::base::category::Category;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::real_path::RealPath;
use crate::base::severity::Severity;
use crate::base::text::Document;

const PROGRAM: &str = if cfg!(windows) { "skill-check.cmd" } else { "skill-check" };
const TIME_LIMIT: Duration = Duration::from_secs(120);

/// What `skill-check` made of a skill.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Validation {
    /// From 0 to 100.
    pub(crate) score: f64,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Diagnostic {
    pub(crate) rule_id: String,
    /// `error` or `warn`. Either is a Low gap.
    pub(crate) severity: Option<String>,
    pub(crate) message: Option<String>,
    /// Relative to the package.
    #[serde(default)]
    pub(crate) file: String,
    pub(crate) line: Option<u32>,
    pub(crate) suggestion: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Output {
    #[serde(default)]
    scores: Vec<SkillScore>,
    quality_score: Option<f64>,
    #[serde(default)]
    diagnostics: Vec<Diagnostic>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SkillScore {
    skill_id: Option<String>,
    relative_path: Option<String>,
    score: f64,
}

/// Runs the `skill-check` on `PATH` over the folder `package`. Nothing is ever downloaded.
pub(crate) fn validate(package: &Path) -> Result<Validation> {
    validate_with(Command::new(PROGRAM), package, TIME_LIMIT)
}

fn validate_with(mut command: Command, package: &Path, limit: Duration) -> Result<Validation> {
    let package = package.real_path().map_err(|cause| Error::reading(package, &cause))?;
    // In the project's own folder it would load skill-check.config.json, and run the plugins named there.
    let scratch = tempfile::tempdir().map_err(|cause| Error::writing(&std::env::temp_dir(), &cause))?;
    // Files, unlike pipes, need no reader while we wait.
    let (stdout, stderr) = (scratch.path().join("stdout"), scratch.path().join("stderr"));
    let create = |path| File::create(path).map_err(|cause| Error::writing(path, &cause));
    command.arg("check").arg(&package).args(["--format", "json", "--no-security-scan"]);
    command.current_dir(&scratch).stdin(Stdio::null()).stdout(create(&stdout)?).stderr(create(&stderr)?);

    let status = finish(command, limit).map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => {
            let cure = "install it with `npm install --global skill-check`, or pass --external-score";
            Error::new(ErrorKind::HelperMissing, "skill-check is not on PATH", cure)
        }
        _ => failed(&package, &format!("could not be run: {cause}")),
    })?;
    let status = status.ok_or_else(|| failed(&package, &format!("was stopped after {} seconds", limit.as_secs())))?;

    // It exits with 1 when it has findings, so only the output tells whether it worked.
    let (printed, complained) = (Document::read(&stdout)?, Document::read(&stderr)?);
    let output = leading_json(printed.text.as_str()).map_err(|cause| {
        let complaint = complained.text.lines().map(|(_, line)| line.trim()).find(|line| !line.is_empty());
        let why = complaint.map_or_else(|| cause.to_string(), |line| line.chars().take(200).collect());
        failed(&package, &format!("gave no report ({status}): {why}"))
    })?;
    output.into_validation(&package, scratch.path())
}

/// Nothing if the time ran out.
fn finish(mut command: Command, limit: Duration) -> io::Result<Option<ExitStatus>> {
    let mut child = command.spawn()?;
    let status = child.wait_timeout(limit)?;
    if status.is_none() {
        child.kill()?;
        child.wait()?;
    }
    Ok(status)
}

fn leading_json(text: &str) -> serde_json::Result<Output> {
    Output::deserialize(&mut serde_json::Deserializer::from_str(text))
}

fn failed(package: &Path, problem: &str) -> Error {
    let cure = "run `skill-check check --no-security-scan` on this folder to see why, or pass --external-score";
    Error::new(ErrorKind::HelperFailed, format!("skill-check {problem}"), cure).in_file(package)
}

impl Output {
    fn into_validation(mut self, package: &Path, working_folder: &Path) -> Result<Validation> {
        let within_package = |file: &str| {
            let file = working_folder.join(file);
            // A link keeps its own name.
            let folder = file.parent()?.real_path().ok()?;
            let inside = folder.strip_prefix(package).ok()?.join(file.file_name()?);
            Some(inside.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
        };
        let is_ours = |path: &str| within_package(path).is_some_and(|file| file == "SKILL.md");
        let id = skill_id(package);
        let score = (self.scores.iter().find(|entry| entry.relative_path.as_deref().is_some_and(is_ours)))
            .or_else(|| self.scores.iter().find(|entry| id.is_some() && entry.skill_id == id))
            .map(|entry| entry.score)
            .or(self.quality_score)
            .filter(|score| (0.0..=100.0).contains(score))
            .ok_or_else(|| failed(package, "gave this skill no score from 0 to 100"))?;
        for diagnostic in &mut self.diagnostics {
            if diagnostic.file.trim().is_empty() {
                diagnostic.file = "SKILL.md".into();
            } else if let Some(file) = within_package(&diagnostic.file) {
                diagnostic.file = file;
            }
        }
        Ok(Validation { score, diagnostics: self.diagnostics })
    }
}

/// The folders on either side of the last one named `skills`.
fn skill_id(package: &Path) -> Option<String> {
    let folders: Vec<_> = package.iter().map(|folder| folder.to_string_lossy()).collect();
    let around = folders.windows(3).rfind(|around| around[1] == "skills")?;
    Some(format!("{}/{}", around[0], around[2]))
}

impl Diagnostic {
    pub(crate) fn gap(&self) -> Gap {
        let suggestion = self.suggestion.clone().filter(|suggestion| !suggestion.trim().is_empty());
        Gap {
            severity: Severity::Low,
            category: Category::ExternalValidator,
            title: format!("skill-check: {}", self.rule_id),
            source: self.line.map_or_else(|| self.file.clone(), |line| format!("{}:{line}", self.file)),
            remediation: suggestion.unwrap_or_else(|| format!("Satisfy the skill-check rule `{}`.", self.rule_id)),
            issue: self.message.clone(),
            export: None,
        }
    }
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    /// Validates `project/skills/demo` with a shell script in the program's place. `$2` is the package.
    fn validate_by(script: &str, limit: Duration) -> Result<Validation> {
        let root = tempfile::tempdir().unwrap();
        let package = root.path().join("project/skills/demo");
        std::fs::create_dir_all(package.join("inner")).unwrap();
        let mut command = Command::new("sh");
        command.args(["-c", script, "skill-check"]);
        validate_with(command, &package, limit)
    }

    fn printing(json: &str) -> Result<Validation> {
        validate_by(&format!("cat <<END\n{json}\nEND\nexit 1"), TIME_LIMIT)
    }

    #[test]
    fn it_runs_without_the_security_scan_and_away_from_any_config() {
        let script = r#"[ "$1 $3 $4 $5" = "check --format json --no-security-scan" ] && [ "$(ls | wc -l)" -eq 2 ] &&
            echo '{"qualityScore": 70}'"#;
        assert_eq!(validate_by(script, TIME_LIMIT).unwrap().score, 70.0);
    }

    #[test]
    fn the_score_is_found_by_path_then_by_id() {
        let inner = r#"{"skillId": "project/demo", "relativePath": "$2/inner/SKILL.md", "score": 1}"#;
        let ours = r#"{"skillId": "project/demo", "relativePath": "$2/inner/../SKILL.md", "score": 2}"#;
        assert_eq!(printing(&format!(r#"{{"scores": [{inner}, {ours}]}} Done."#)).unwrap().score, 2.0);
        let by_id = r#"{"scores": [{"score": 1}, {"skillId": "project/demo", "score": 3}], "qualityScore": 4}"#;
        assert_eq!(printing(by_id).unwrap().score, 3.0);
    }

    #[test]
    fn diagnostics_become_gaps_within_the_package() {
        let json = r#"{"qualityScore": 9, "diagnostics": [
            {"ruleId": "a", "file": "$2/inner/SKILL.md", "line": 4, "suggestion": "Do so."}, {"ruleId": "b"}]}"#;
        let gaps = printing(json).unwrap().diagnostics.iter().map(Diagnostic::gap).collect::<Vec<_>>();
        let seen: Vec<_> = gaps.iter().map(|gap| [&*gap.title, &*gap.source, &*gap.remediation]).collect();
        let expected = [
            ["skill-check: a", "inner/SKILL.md:4", "Do so."],
            ["skill-check: b", "SKILL.md", "Satisfy the skill-check rule `b`."],
        ];
        assert_eq!(seen, expected);
    }

    #[test]
    fn every_failure_is_an_error_and_never_a_score() {
        let failures = [
            (validate_by("echo 'no node' >&2; exit 127", TIME_LIMIT), "no node"),
            (validate_by("exec sleep 60", Duration::ZERO), "was stopped"),
            (printing(r#"{"scores": [{"skillId": "other", "score": 50}]}"#), "no score"),
            (printing(r#"{"qualityScore": 101}"#), "no score"),
            (printing(r#"{"qualityScore": 1"#), "no report"),
        ];
        for (result, words) in failures {
            let error = result.unwrap_err();
            assert!(error.kind() == ErrorKind::HelperFailed && error.to_string().contains(words), "{error}");
        }
        let empty = tempfile::tempdir().unwrap();
        let absent = validate_with(Command::new(empty.path().join(PROGRAM)), empty.path(), TIME_LIMIT);
        assert_eq!(absent.unwrap_err().kind(), ErrorKind::HelperMissing);
    }
}
