//! What a library has under a name: the thing itself, and a line for each of its members.

use super::{Text, rows};
use crate::audit::{Declaration, Shown};
use crate::base::text::counted;
use crate::report::printable;

/// The overloads, and the bytes of a member's signature, that are shown without `--verbose`.
const OVERLOADS: usize = 12;
const LONGEST: usize = 200;
/// A module with more members lists only their names.
const MANY: usize = 60;
const WIDTH: usize = 100;

impl Text {
    /// Empty if there is nothing to show; [`Shown::error`] then says why.
    pub fn shown(&self, shown: &Shown) -> String {
        let Some((own, package)) = shown.declaration.as_ref().zip(shown.package.as_ref()) else { return String::new() };
        let release = [Some(&package.name), package.version.as_ref()].into_iter().flatten().map(|it| printable(it));
        let deprecated = if own.deprecated { ", deprecated" } else { "" };
        let (name, release) = (self.bold(printable(&own.name)), Vec::from_iter(release).join(" "));
        let place = own.file.iter().map(|file| own.line.map_or(file.clone(), |line| format!("{file}:{line}")));
        let most = if self.is_verbose() { usize::MAX } else { OVERLOADS };
        let more = own.signatures.len().checked_sub(most).filter(|more| *more > 0);
        let more = more.map(|more| format!("and {} (--verbose shows all)", counted(more, "other overload")));
        let lines = |label, all: Vec<String>| rows(label, all.iter().map(|line| printable(line)));
        format!("{} {name} in {release}{deprecated}\n", own.kind)
            + &lines("import", shown.import.iter().cloned().collect())
            + &lines("declared", place.collect())
            + &lines("signature", own.signatures.iter().take(most).cloned().chain(more).collect())
            + &lines("says", own.documentation.clone())
            + &lines("members", self.members(own, &shown.members))
    }

    fn members(&self, owner: &Declaration, members: &[Declaration]) -> Vec<String> {
        if owner.kind == "module" && members.len() > MANY && !self.is_verbose() {
            return filled(members.iter().map(|member| member.name.as_str()));
        }
        let line = |member: &Declaration| {
            let first = member.signatures.first().unwrap_or(&member.name);
            let shown = if self.is_verbose() { first } else { &first[..first.floor_char_boundary(LONGEST)] };
            let overloads = (member.signatures.len() > 1).then(|| counted(member.signatures.len(), "overload"));
            let kind = (!matches!(member.kind, "function" | "method" | "variable")).then(|| member.kind.to_owned());
            let notes: Vec<_> =
                [kind, overloads, member.deprecated.then(|| "deprecated".into())].into_iter().flatten().collect();
            let notes = if notes.is_empty() { String::new() } else { format!("  ({})", notes.join(", ")) };
            format!("{shown}{}{notes}", if shown.len() < first.len() { " …" } else { "" })
        };
        members.iter().map(line).collect()
    }
}

/// As few lines as hold these names.
fn filled<'n>(names: impl Iterator<Item = &'n str>) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for name in names {
        match lines.last_mut().filter(|line| line.len() + name.len() < WIDTH) {
            Some(line) => line.extend([" ", name]),
            None => lines.push(name.to_owned()),
        }
    }
    lines
}
