//! A change of a base is one change, however many exports inherit it.

use rustc_hash::FxHashMap;

use super::change::{Change, Difference};
use super::exports::Fate;
use crate::base::severity::Severity;
use crate::semantic::changes::OldMember;

/// The differences that are reported, each with the index of its entry, by the members that they are about.
#[derive(Default)]
struct Reported(FxHashMap<OldMember, Vec<(usize, Difference)>>);

impl Reported {
    fn add(&mut self, entry: usize, difference: &Difference) {
        for member in &difference.subject.members {
            self.0.entry(member.clone()).or_default().push((entry, difference.clone()));
        }
    }

    /// Another entry that already says all that `difference` does.
    fn by(&self, entry: usize, difference: &Difference) -> Option<usize> {
        let members = &difference.subject.members;
        let covers =
            |own: &Difference| own.is_stage_of(difference) && members.iter().all(|it| own.subject.members.contains(it));
        self.0
            .get(members.first()?)?
            .iter()
            .find(|(other, own)| *other != entry && covers(own))
            .map(|(other, _)| *other)
    }
}

/// Leaves each inherited difference with its base, or with the first heir if the base has no entry.
pub(super) fn report_once(fates: &mut [Result<Fate<'_>, String>]) {
    let mut changes: Vec<_> = fates.iter_mut().flatten().map(|fate| &mut fate.change).collect();
    let (mut reported, mut reached) = (Reported::default(), Vec::new());
    for (entry, change) in changes.iter().enumerate() {
        let all = change.iter().flat_map(|change| &change.differences);
        all.filter(|difference| !difference.subject.is_inherited)
            .for_each(|difference| reported.add(entry, difference));
    }
    for (entry, slot) in changes.iter_mut().enumerate() {
        let Some(change) = slot.take_if(|it| it.differences.iter().any(|it| it.subject.is_inherited)) else { continue };
        let mut own = Vec::new();
        for difference in &change.differences {
            match reported.by(entry, difference).filter(|_| difference.subject.is_inherited) {
                Some(other) if difference.rule().severity() >= Severity::High => {
                    reached.push((other, change.export.clone()));
                }
                Some(_) => {}
                None => own.push(difference.clone()),
            }
        }
        own.iter().filter(|it| it.subject.is_inherited).for_each(|difference| reported.add(entry, difference));
        **slot = with_only(change, own);
    }
    reached.dedup();
    for (entry, heir) in reached {
        changes[entry].iter_mut().for_each(|change| change.reaches.push(heir.clone()));
    }
}

fn with_only(Change { export, entry_index, old, new, .. }: Change, mut own: Vec<Difference>) -> Option<Change> {
    if own.is_empty() {
        own.extend(Difference::of_lines(old.as_ref()?.line?, new.as_ref()?.line?));
    }
    Some(Change { entry_index, old, new, ..Change::of(&export, own)? })
}
