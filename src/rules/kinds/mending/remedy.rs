//! What is known of how to mend one fault, and how its finding says so.

use std::sync::Arc;

use crate::base::text::{Span, is_restyled};
use crate::rules::finding::{Edit, Finding, NoFix};
use crate::rules::kinds::case::Case;
use crate::semantic::examples::Release;
use crate::semantic::programs::Hint;
use crate::skill::Page;

/// A place, and the text that goes there.
pub(super) type Replacement = (Span, String);

#[derive(Default)]
pub(in crate::rules::kinds) struct Remedy {
    /// It ends the message.
    pub(super) hint: Option<String>,
    pub(super) help: Option<String>,
    pub(super) candidates: Vec<String>,
    /// `None` unless there is one answer. The places are in the page.
    pub(super) edits: Option<Result<Vec<Replacement>, NoFix>>,
}

impl Remedy {
    pub(super) fn among(candidates: Vec<String>) -> Self {
        let hint = (!candidates.is_empty())
            .then(|| format!("did you mean `{}`?", candidates[..candidates.len().min(3)].join("`, `")));
        Self { hint, candidates, ..Self::default() }
    }

    /// For a command, a flag or a value, whose candidates are all that its place takes.
    pub(in crate::rules::kinds) fn of_word(word: &str, span: &Span, Hint { note, candidates }: Hint) -> Self {
        // `-v` is no other spelling of `-V`.
        let mut twins = candidates.iter().filter(|name| word.len() > 2 && is_restyled(name, word));
        let twin = twins.next().filter(|_| twins.next().is_none()).cloned();
        let among = Self::among(twin.clone().map_or(candidates, |twin| vec![twin]));
        let help = twin.as_ref().map(|twin| format!("write `{twin}`"));
        Self { hint: note.or(among.hint), help, edits: twin.map(|twin| Ok(vec![(span.clone(), twin)])), ..among }
    }

    /// `release` is the one that refutes `finding`, which stands in `page`.
    pub(in crate::rules::kinds) fn applied_to(
        self,
        mut finding: Finding,
        case: &Case<'_, '_>,
        page: &Page,
        release: Option<&Arc<Release>>,
    ) -> Finding {
        finding.message.extend(self.hint.map(|hint| format!("; {hint}")));
        (finding.help, finding.candidates) = (self.help, self.candidates);
        finding.release = release.and_then(|release| release.spec());
        let objection = finding.basis.objection().or_else(|| objection(case, page, release).map(NoFix::from));
        match self.edits.map(|edits| objection.map_or(edits, Err)) {
            Some(Ok(edits)) => {
                let edit = |(span, new)| Edit::new(case.skill, &page.document, span, new);
                finding.edits = edits.into_iter().map(edit).collect();
            }
            Some(Err(why)) => finding.withhold_fix(why),
            None => {}
        }
        finding
    }
}

fn objection(case: &Case<'_, '_>, page: &Page, release: Option<&Arc<Release>>) -> Option<&'static str> {
    let is_unmeant = |release: &&Arc<Release>| {
        let meant = release.installed.and_then(|(of, _)| case.libraries.supply()?.wishes().meant(of, &release.name));
        meant.zip(release.version.as_ref()).is_some_and(|(meant, version)| !meant.admits(version))
    };
    if release.filter(|release| !release.is_downloaded()).filter(is_unmeant).is_some() {
        Some("the skill names another version than the installed one; choose one with --fetch or --package")
    } else if page.document.path.is_symlink() {
        Some("its file is a link; mend the file that it leads to")
    } else if !case.skill.is_plain() && case.skill.bundle.get(&page.name).is_some() {
        Some("SKF keeps the hash of a file that it has packaged")
    } else {
        None
    }
}
