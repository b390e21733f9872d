//! The kinds of claim that `verify` checks. Each is one reader and one judge, in a file or folder of its own.

mod awaiting;
mod case;
mod commands;
mod declarations;
pub(crate) mod documented;
mod examined;
mod examples;
mod exports;
mod extras;
mod kind;
mod mending;
mod packages;
mod provenance;
mod spans;
mod used;
mod uses;
mod variables;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::case::{Case, Reading};
pub(crate) use self::examined::{Examined, Reach};
use self::kind::{Subject, run};
use super::context::Context;
use super::finding::sort;
use super::placement::Placement;
use crate::base::memo::address;
use crate::semantic::claims::Form;
use crate::semantic::examples::Pairing;
use crate::skill::inventory::Inventory;

type Run = for<'c, 'a> fn(&'c Case<'c, 'a>) -> Examined<'a>;

/// The registry. Claims are listed in this order.
const KINDS: &[(Subject, Run)] = &[
    (Subject::Pin, run::<provenance::Provenance>),
    (Subject::Pin, run::<documented::Signatures>),
    (Subject::Pin, run::<exports::CitedExports>),
    (Subject::Use, run::<examples::Examples>),
    (Subject::Use, run::<spans::Spans>),
    (Subject::Use, run::<declarations::Declarations>),
    (Subject::Use, run::<commands::Commands>),
    (Subject::Use, run::<extras::Extras>),
    (Subject::Use, run::<variables::Variables>),
    (Subject::Registry, run::<packages::Packages>),
];

/// All that the rules of `verify` make of one skill.
pub(crate) struct Examination<'a> {
    /// One for each map entry.
    pub(crate) placements: Vec<Placement<'a>>,
    /// What the pages document.
    pub(crate) inventory: Inventory<'a>,
    /// Its findings are sorted.
    pub(crate) found: Examined<'a>,
}

pub(crate) fn examine<'a>(context: &'a Context<'a>) -> Examination<'a> {
    let reading = Reading::of(context, Pairing::Alone);
    let found = examine_where(&reading, |_| true);
    let (placements, inventory) = reading.finish();
    Examination { placements, inventory, found }
}

/// Only the claims on how a library is used, which any of its releases can be asked about.
pub(crate) fn examine_uses<'a>(context: &'a Context<'a>) -> Examined<'a> {
    examine_where(&Reading::of(context, Pairing::Alone), |subject| subject == Subject::Use)
}

/// The same with weaker evidence, so that two commits can be set against each other.
pub(crate) fn examine_paired_uses<'a>(context: &'a Context<'a>) -> Examined<'a> {
    examine_where(&Reading::of(context, Pairing::Paired), |subject| subject == Subject::Use)
}

/// Only the calls that head a row or an item. They are checked as signatures, so `examine_uses` omits them.
pub(crate) fn examine_calls<'a>(context: &'a Context<'a>) -> Examined<'a> {
    let reading = Reading::of(context, Pairing::Alone);
    let calls = reading.inventory().signatures.iter().filter(|signature| signature.form == Form::Call);
    let starts: FxHashSet<_> = calls.map(|call| (address(&call.page.document), call.span.start)).collect();
    if starts.is_empty() {
        return Examined::default();
    }
    let mut checks = run::<documented::Signatures>(&Case::new(&reading)).checks;
    checks.retain(|check| starts.contains(&(address(check.place.0), check.place.1.start)));
    Examined::of(checks, Vec::new())
}

fn examine_where<'a>(reading: &Reading<'a>, is_wanted: fn(Subject) -> bool) -> Examined<'a> {
    let case = Case::new(reading);
    let examine_all = |is_due: &(dyn Fn(Subject) -> bool + Sync)| {
        let due = KINDS.par_iter().with_max_len(1).filter(|(subject, _)| is_wanted(*subject) && is_due(*subject));
        due.map(|(_, run)| run(&case)).reduce(Examined::default, Examined::merge)
    };
    // Claims on a registry come last, since a package that has been downloaded is known to exist.
    let in_libraries = examine_all(&|subject| subject != Subject::Registry);
    let mut all = in_libraries.merge(examine_all(&|subject| subject == Subject::Registry));
    sort(&mut all.findings);
    all
}
