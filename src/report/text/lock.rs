//! What `lock` has settled.

use super::{NAMES, Text, rows, some_of};
use crate::audit::{LockReport, LockedRelease};
use crate::base::text::counted;
use crate::report::printable;

const UNNAMED: &str =
    "a skill that teaches a library needs an install line, such as `pip install NAME` or `npm install NAME`";

impl Text {
    /// The releases of each skill, and the files that hold them. The errors are in the report.
    pub fn lock(&self, report: &LockReport) -> String {
        let release = |release: &LockedRelease| {
            let previous = release.previous.as_ref().map(|previous| format!("{previous} → ")).unwrap_or_default();
            printable(&format!("{} {previous}{}", release.package, release.version)).into_owned()
        };
        let mut out = String::new();
        for skill in report.skills.iter().filter(|skill| !skill.releases.is_empty() || !skill.excluded.is_empty()) {
            let excluded =
                skill.excluded.iter().map(|left| printable(&format!("{}: {}", left.what, left.reason)).into_owned());
            out += &format!("Skill {}\n", printable(&skill.name));
            out += &(rows("locked", skill.releases.iter().map(release)) + &rows("left out", excluded));
        }
        let files: Vec<_> = report.files.iter().map(|file| self.path(file)).collect();
        if !files.is_empty() {
            let locked = report.skills.iter().filter(|skill| !skill.releases.is_empty());
            out += &format!("Locked {} in {}\n", counted(locked.count(), "skill"), files.join(", "));
            let bare = Vec::from_iter(report.skills.iter().filter(|it| it.releases.is_empty()).map(|it| &it.name));
            if !bare.is_empty() {
                out += &format!("No release for {}: {UNNAMED}\n", some_of(&bare, NAMES));
            }
        } else if report.errors.is_empty() {
            out += "Nothing to lock: every skill has a pin\n";
        }
        out
    }
}
