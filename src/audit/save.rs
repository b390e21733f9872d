//! `--output`: a report goes into a file whole, and never in the place of what the run read or recorded.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::results::{Report, SkillReport};
use crate::base::error::{Error, Result};
use crate::base::files::Turn;
use crate::base::real_path::RealPath;
use crate::base::regex;
use crate::base::text::Document;
use crate::skill::Layout;
use crate::source::cache_root;
use crate::syntax::Language;

impl Report {
    /// Replaces `file` with `content`, a rendering of this report. On any error the file stays as it was.
    ///
    /// It refuses a file of an audited skill, a cited file, source code, a configuration, a ledger and a baseline,
    /// and in a library's folder any file but an earlier report.
    pub fn save(&self, file: &Path, content: &str) -> Result<()> {
        // A pipe or a device holds nothing to lose, and cannot be replaced.
        let is_stream = ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|stream| file.starts_with(stream));
        if is_stream || file.metadata().is_ok_and(|found| !found.is_file()) {
            return fs::write(file, content).map_err(|cause| Error::writing(file, &cause));
        }
        if let Some(role) = file.real_path().ok().and_then(|real| self.role_of(&real)) {
            let problem = format!("is {role}, so the report may not replace it");
            return Err(Error::invalid(problem, "write the report to another file").in_file(file));
        }
        Turn::at(file)?.replace(content)
    }

    /// What the canonical `file` is needed as.
    fn role_of(&self, file: &Path) -> Option<&'static str> {
        let name = file.file_name()?.to_string_lossy();
        let mut used = self.skills.iter().flat_map(SkillReport::files);
        if used.any(|other| same_file::is_same_file(other, file).unwrap_or(false)) {
            return Some("a file that this run reads or records");
        } else if regex!(r"(?i)^(SKILL\.md|metadata\.json|skill-brief\.yaml)$").is_match(&name) {
            return Some("a file of a skill");
        } else if regex!(r"^(package\.json|tsconfig\.json|go\.mod|setup\.cfg|skf-audit\.lock|.*\.toml)$")
            .is_match(&name)
        {
            return Some("a manifest or configuration");
        } else if file.metadata().is_ok_and(|found| found.permissions().readonly()) {
            return Some("read-only");
        } else if Language::of(&name).is_some() || Language::is_other_code(&name) {
            return Some("source code");
        }
        let document = Document::read(file);
        let libraries = self.skills.iter().flat_map(|skill| &skill.libraries).cloned().chain(cache_root());
        let is_in_library = BTreeSet::from_iter(libraries)
            .iter()
            .any(|folder| folder.real_path().is_ok_and(|top| file.starts_with(top)));
        if is_in_library && !document.as_ref().is_ok_and(|document| is_report(document.text.as_str())) {
            return Some("a file of a library");
        }
        let document = document.ok()?;
        let keys = document.json_object().ok()?;
        let roles = [("baseline_version", "a baseline"), ("records", "a gap ledger"), ("entries", "a provenance map")];
        roles.into_iter().find(|(key, _)| keys.slot(key).is_some()).map(|(_, role)| role)
    }
}

/// Whether a file holds nothing, or what an earlier run wrote in any format.
fn is_report(text: &str) -> bool {
    let opening = regex!(concat!(
        r"\A(?:(?:critical|high|medium|low|info)\[[a-z-]+\]|Skills? .*: [a-z]+|.*:[0-9]+:[0-9]+: [a-z]+\[[a-z-]+\] ",
        r"|::[a-z]+ (?:file|title)=|## skf-audit:",
        r"|<!DOCTYPE html>(?:\n.*){1,8}<title>skf-audit:|(?:diff --git|---) a/.*\.(?:md|json)\s",
        r#"|\{\s*"schema_version": [0-9]+,\s*"tool"|\{\s*"\$schema": ".*sarif|\{"task_id":)"#
    ));
    text.trim().is_empty() || opening.is_match(text)
}

impl SkillReport {
    fn files(&self) -> impl Iterator<Item = PathBuf> {
        let recorded = self.recorded.iter().flat_map(|recorded| [&recorded.report, &recorded.result]);
        let read = self.inputs.iter().chain([&self.policy.config.path]);
        let broken = self.error.as_ref().and_then(Error::file);
        let named = read.chain(recorded).map(PathBuf::as_path).chain(broken).map(Path::to_owned);
        named.chain(self.layout.iter().flat_map(Layout::inputs))
    }
}
