//! The form of a skill that SKF did not write: its front matter and its relative links.

use std::io::ErrorKind;
use std::path::PathBuf;

use super::finding::Finding;
use super::frontmatter;
use super::links::{self, Anchors, Reference};
use super::registry::Rule;
use crate::base::real_path::RealPath;
use crate::base::regex;
use crate::base::severity::Severity;
use crate::skill::{Form, Page, Skill};
use crate::source::path;

#[derive(Default)]
pub(crate) struct Formalities {
    pub(crate) findings: Vec<Finding>,
    /// The links that were not followed.
    pub(crate) unfollowed: usize,
}

enum Destination {
    /// Its canonical path.
    Found(PathBuf),
    Missing,
    /// Outside the project, unreadable, or an address that only a built site has.
    Unknown,
}

pub(crate) fn check(skill: &Skill) -> Formalities {
    let (mut found, anchors) = (Formalities::default(), Anchors::of(skill));
    if skill.layout.form == Form::Package {
        found.findings = frontmatter::check(skill).0;
    }
    for page in &skill.pages {
        for (target, _) in links::references(page).filter(|(_, reference)| *reference == Reference::Link) {
            let (file, anchor) = links::split(target);
            let (rule, why) = match destination(skill, page, &file) {
                Destination::Missing => (Rule::BrokenReference, "does not exist"),
                Destination::Found(real) if anchors.lacks(&real, anchor) => {
                    (Rule::InaccurateReference, "names a section that its file does not have")
                }
                Destination::Found(_) => continue,
                Destination::Unknown => {
                    found.unfollowed += 1;
                    continue;
                }
            };
            let finding =
                Finding::new(rule, skill, &page.document, &page.text().span_of(target), format!("{target} {why}"));
            found.findings.push(finding.titled_after(target));
        }
    }
    let is_for_claude_code = skill.layout.package.ancestors().any(|above| above.ends_with(".claude/skills"));
    for finding in &mut found.findings {
        finding.severity = match is_for_claude_code && frontmatter::is_allowed_by_claude_code(skill, finding) {
            true => Severity::Info,
            false => finding.rule.plain_severity().unwrap_or(finding.severity),
        };
    }
    found
}

/// An agent takes a path from the page, from the skill's folder or from the project, whichever has it.
fn destination(skill: &Skill, page: &Page, file: &str) -> Destination {
    if file.is_empty() {
        return Destination::Found(page.document.path.clone());
    }
    let layout = &skill.layout;
    let from = |folder: &std::path::Path| {
        let inside = path::join(&path::relative_to(&layout.project, folder), file)?;
        Some(layout.project.join(inside).real_path())
    };
    let Some(nearest) = page.document.path.parent().and_then(from) else { return Destination::Unknown };
    let is_absent = nearest.as_ref().is_err_and(|cause| cause.kind() == ErrorKind::NotFound);
    let others = [&layout.package, &layout.project].into_iter().filter_map(|folder| from(folder)?.ok());
    match nearest.into_iter().chain(others).next() {
        Some(real) if real.starts_with(&layout.project) => Destination::Found(real),
        None if is_absent && names_a_file(file) => Destination::Missing,
        _ => Destination::Unknown,
    }
}

/// Not a page of a built site, a host without its scheme, or a stand-in for the reader's own file.
fn names_a_file(target: &str) -> bool {
    let has_extension = regex!(r"[^/.]\.[A-Za-z][A-Za-z0-9]{0,7}$").is_match(target);
    let is_other = regex!(r"(?i)\.(html?|com|org|io|net|dev)($|/)|^www\.|path/to/|\.\.\.|[*$<\[(@]|(^|/)(your|my)[-_]");
    has_extension && !is_other.is_match(target)
}
