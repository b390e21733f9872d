//! Tries a candidate: the code is evaluated again with it in its place.

use super::remedy::Replacement;
use super::renaming::name_in;
use crate::base::limits;
use crate::base::text::{Span, is_restyled, words};
use crate::rules::kinds::used::Used;
use crate::semantic::examples::{Ending, Fault, FaultKind, ImportStatement, Libraries, Sought, Use};

/// The uses of some code that stands in the place of a snippet's; `None` if it parses worse.
pub(in crate::rules::kinds) type Retry<'r, 'a> = &'r dyn Fn(&str) -> Option<Vec<Use<'a>>>;

/// What even an empty piece of code costs, in bytes.
const OVERHEAD: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fit {
    Refuted,
    /// It could not be tried, or cannot be told.
    Unknown,
    /// The name is there, but some call of it cannot be checked, or has a keyword in another style.
    Named,
    Proved,
}

impl Fit {
    pub(super) fn may_fit(self) -> bool {
        self != Self::Refuted
    }

    pub(super) fn holds(self) -> bool {
        matches!(self, Self::Named | Self::Proved)
    }

    pub(super) fn is_proved(self) -> bool {
        self == Self::Proved
    }
}

/// What one page has spent.
#[derive(Default)]
pub(in crate::rules::kinds) struct Trials {
    faults: usize,
    bytes: usize,
}

impl Trials {
    /// Whether one more fault is within the limit.
    pub(super) fn take_fault(&mut self) -> bool {
        self.faults += 1;
        self.faults <= limits::SUGGESTIONS
    }

    fn take_code(&mut self, site: &Used<'_, '_>) -> bool {
        self.bytes += site.snippet.code.len() + OVERHEAD;
        self.bytes <= limits::TRIAL_BYTES
    }

    /// Whether a name that `statement` is to take from its home is called in a way that only a namesake could take.
    pub(super) fn refutes_a_call<'a>(
        &mut self,
        site: &Used<'_, 'a>,
        statement: &ImportStatement,
        retry: Option<Retry<'_, 'a>>,
    ) -> bool {
        let (snippet, moved) = (site.snippet, statement.items.iter().filter(|(_, home)| home.is_some()));
        let names: Vec<_> = moved.filter_map(|(item, _)| words(snippet.slice(item)).last()).collect();
        let is_call_of_one = |used: &Use<'a>| used.callee.as_ref().is_some_and(|it| names.contains(&snippet.slice(it)));
        // The code is evaluated as if its imports had been mended.
        let uses = retry.filter(|_| self.take_code(site)).and_then(|retry| retry(snippet.code)).unwrap_or_default();
        uses.iter().any(|used| used.fails() && is_call_of_one(used) && !has_twin(snippet.code, used))
    }

    /// `replacements` are in the order of the code, and one of them is at the fault of `site`.
    pub(super) fn run<'a>(
        &mut self,
        libraries: &Libraries<'a>,
        site: &Used<'_, 'a>,
        replacements: &[Replacement],
        retry: Option<Retry<'_, 'a>>,
    ) -> Fit {
        let Some(retry) = retry.filter(|_| self.take_code(site)) else { return Fit::Unknown };
        let (mut code, mut starts, mut copied) = (String::new(), Vec::new(), 0);
        let (mut own, mut callee) = (0, None);
        for (span, new) in replacements {
            // A callee stands before its arguments.
            let moved =
                |place: &Span| (copied..=span.start).contains(&place.start).then(|| code.len() + place.start - copied);
            (own, callee) = (moved(&site.used.at).unwrap_or(own), site.used.callee.as_ref().and_then(moved).or(callee));
            code += site.snippet.slice(&(copied..span.start));
            starts.push(code.len());
            code += new;
            copied = span.end;
        }
        code += site.snippet.slice(&(copied..site.snippet.code.len()));
        let Some(uses) = retry(&code) else { return Fit::Refuted };
        // Another module must also have the names that are taken from it.
        let module = matches!(site.used.ending, Ending::Fails(Fault { sought: Some(Sought::Module), .. }));
        let module = replacements.first().filter(|_| module).map(|(_, name)| name.as_str());
        let is_import = |used: &Use<'a>| matches!(&used.ending, Ending::Fails(Fault { kind: FaultKind::Import, .. }));
        let lacks_name = |used: &Use<'a>| is_import(used) && used.parent() == module;
        let mut on_candidate = uses.iter().filter(|used| used.at.start == own && used.callee.is_none());
        let does_otherwise = matches!(site.used.ending, Ending::Deprecated)
            && !on_candidate.any(|used| site.used.may_become(used, libraries));
        if does_otherwise || module.is_some() && uses.iter().any(lacks_name) {
            Fit::Refuted
        } else {
            fit(&code, &uses, (own, callee), &starts)
        }
    }
}

/// `own` is where the candidate stands, perhaps as an argument of `callee`; `starts` are all the places that changed.
fn fit(code: &str, uses: &[Use<'_>], (own, callee): (usize, Option<usize>), starts: &[usize]) -> Fit {
    let is_called_at = |used: &Use<'_>, start: usize| used.callee.as_ref().is_some_and(|it| it.start == start);
    let is_on_candidate = |used: &&Use<'_>| used.at.start == own && (callee.is_some() || used.callee.is_none());
    let is_call_of_it = |used: &&Use<'_>| starts.iter().any(|start| is_called_at(used, *start));
    let word = |used: &Use<'_>| words(code.get(used.at.clone()).unwrap_or_default()).next().unwrap_or_default();
    let candidate = words(&code[own..]).next().unwrap_or_default();
    let gives_it_again = |used: &Use<'_>| {
        callee.is_some_and(|it| is_called_at(used, it))
            && (word(used) == candidate || is_restyled(word(used), candidate))
    };
    let holds = |used: &Use<'_>| matches!(used.ending, Ending::Holds);
    let (on_candidate, calls) = (uses.iter().filter(is_on_candidate), uses.iter().filter(is_call_of_it));
    // An argument that fits is no use of its own.
    let is_judged =
        callee.map_or(on_candidate.clone().count() > 0, |it| uses.iter().any(|used| is_called_at(used, it)));
    if on_candidate.clone().any(Use::fails)
        || calls.clone().any(|used| used.fails() && !has_twin(code, used))
        || uses.iter().any(|used| used.fails() && gives_it_again(used))
    {
        Fit::Refuted
    } else if !is_judged || !on_candidate.clone().all(holds) {
        Fit::Unknown
    } else if calls.clone().all(holds) {
        Fit::Proved
    } else {
        Fit::Named
    }
}

/// Whether the word at fault is only in another case style.
fn has_twin(code: &str, used: &Use<'_>) -> bool {
    let Ending::Fails(Fault { sought: Some(Sought::Name(names)), .. }) = &used.ending else { return false };
    names.iter().any(|name| code.get(used.at.clone()).is_some_and(|word| is_restyled(name, name_in(word))))
}
