//! From a fault to what may be meant, and to the edit that mends it where there is one answer.

mod imports;
mod remedy;
mod renaming;
mod trial;

pub(super) use self::remedy::Remedy;
pub(super) use self::trial::{Retry, Trials};
use super::case::{Case, PageCode};
use super::used::Used;
use crate::base::text::{is_restyled, listed, ranked_names};
use crate::semantic::examples::{Elsewhere, Ending, Fault, FaultKind, Sought};

/// The near names that are tried, and those of them that are offered.
const TRIED: usize = 8;
const OFFERED: usize = 3;

/// Works out the remedies of one page, within its limits.
pub(super) struct Mender<'m, 'c, 'a> {
    case: &'m Case<'c, 'a>,
    page: &'m PageCode<'a>,
    trials: Trials,
}

impl<'m, 'c, 'a> Mender<'m, 'c, 'a> {
    pub(super) fn new(case: &'m Case<'c, 'a>, page: &'m PageCode<'a>) -> Self {
        Self { case, page, trials: Trials::default() }
    }

    /// Without `retry`, no candidate can be tried and so none is a fix.
    pub(super) fn remedy(&mut self, site: &Used<'_, 'a>, retry: Option<Retry<'_, 'a>>) -> Remedy {
        match &site.used.ending {
            Ending::Holds | Ending::Unverifiable(_) => Remedy::default(),
            _ if !self.trials.take_fault() => Remedy::default(),
            Ending::Deprecated => {
                let replacement = site.used.replacement().filter(|name| self.fits(site, name, retry).is_proved());
                let replaced =
                    |name: String| Remedy { hint: Some(format!("`{name}` replaces it")), ..self.rename(site, name) };
                replacement.map(replaced).unwrap_or_default()
            }
            Ending::Fails(fault) => {
                let remedy = self.of_fault(site, fault, retry);
                let help = remedy.help.or_else(|| self.advice(site, fault));
                Remedy { help, ..remedy }
            }
        }
    }

    fn of_fault(&mut self, site: &Used<'_, 'a>, fault: &Fault<'a>, retry: Option<Retry<'_, 'a>>) -> Remedy {
        let elsewhere = fault.elsewhere.as_ref();
        if let Some(elsewhere) = elsewhere
            && let Some(mut moved) = imports::remedy(site, fault, elsewhere)
        {
            if self.trials.refutes_a_call(site, &elsewhere.statement, retry) {
                moved.edits = Some(Err("a call of that name does not fit what the other module has".into()));
            }
            return moved;
        }
        let word = renaming::name_in(site.word());
        let names = site.used.names_beside(&self.case.libraries, site.language, word);
        // The part that two modules share says nothing of how alike they are.
        let shared =
            word.rfind(['.', '/']).filter(|_| matches!(fault.sought, Some(Sought::Module))).map_or(0, |at| at + 1);
        let (prefix, own) = word.split_at(shared);
        let mut near = ranked_names(own, names.iter().map(|name| name.strip_prefix(prefix).unwrap_or(name)));
        near.truncate(TRIED);
        let whole =
            |near: &str| if names.iter().any(|it| it == near) { near.to_owned() } else { format!("{prefix}{near}") };
        let tried = near.into_iter().map(whole).filter(|name| name != word);
        let fitting: Vec<_> =
            tried.map(|name| (self.fits(site, &name, retry), name)).filter(|it| it.0.may_fit()).collect();
        let mut twins = fitting.iter().filter(|(_, name)| is_restyled(name, word));
        let twin = twins.next().filter(|(fit, _)| twins.next().is_none() && fit.holds() && elsewhere.is_none());
        let imports = elsewhere.into_iter().flat_map(|Elsewhere { imports, .. }| imports.iter().take(TRIED).cloned());
        let candidates = imports.chain(fitting.iter().take(OFFERED).map(|(_, name)| name.clone())).collect();
        match twin {
            Some((_, name)) => self.rename(site, name.clone()),
            None if elsewhere.is_none()
                && let Some(home) = site.used.other_home(&self.case.libraries, site.language, word) =>
            {
                Remedy { hint: Some(format!("`{home}` has `{word}`")), ..Remedy::among(candidates) }
            }
            None => Remedy::among(candidates),
        }
    }

    fn fits(&mut self, site: &Used<'_, 'a>, name: &str, retry: Option<Retry<'_, 'a>>) -> trial::Fit {
        let in_snippet = renaming::in_snippet(self.page, site, name);
        self.trials.run(&self.case.libraries, site, &in_snippet, retry)
    }

    fn rename(&self, site: &Used<'_, 'a>, name: String) -> Remedy {
        let edits = Some(renaming::in_page(self.case, self.page, site, &name));
        Remedy { help: Some(format!("write `{name}`")), edits, ..Remedy::among(vec![name]) }
    }

    /// How to learn what there is.
    fn advice(&self, site: &Used<'_, 'a>, fault: &Fault<'a>) -> Option<String> {
        if let (FaultKind::Value, Some(Sought::Name(values))) = (&fault.kind, &fault.sought) {
            return Some(format!("it takes {}; for a value that is left open, write `<name>`", listed(values)));
        }
        let release = &site.used.release;
        let name = site.used.name_to_show(&self.case.libraries, site.language).or_else(|| release.module.clone())?;
        let what = if matches!(fault.kind, FaultKind::Arguments(_) | FaultKind::Value) { "takes" } else { "has" };
        let flag = match release.spec() {
            Some(spec) if release.is_downloaded() => format!(" --package {spec}"),
            _ if release.is_installed() || self.case.skill.is_plain() => String::new(),
            _ => format!(" --skill {}", self.case.skill.layout.name),
        };
        Some(format!("`skf-audit show {name}{flag}` prints what it really {what}"))
    }
}
