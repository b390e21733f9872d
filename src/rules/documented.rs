//! The signatures and examples that the Markdown writes, against the source and against each other.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::check::{CheckRef, Checked, Truth};
use super::context::{CitedFile, Context, NO_SOURCE};
use super::finding::Finding;
use super::placement::Placement;
use super::registry::Rule;
use super::signatures::{Written, declared};
use crate::api::signature::{Callable, Form, contradiction, is_awaitable};
use crate::api::{Answer, Bindings, Name, Symbol};
use crate::skill::inventory::{Inventory, Usage, WrittenSignature};
use crate::source::Source;
use crate::syntax::Language;

/// The forms of one export that are compared with each other.
const FORMS: usize = 16;

type Found<'a> = (&'a Source, Answer<'a>);

/// What a public name of the library stands for.
pub(crate) type Lookup<'l, 'a> = &'l (dyn Fn(&str) -> Option<Found<'a>> + Sync);

#[derive(Default)]
pub(crate) struct Documentation<'a> {
    /// One for each signature that claims something.
    pub(crate) checks: Vec<CheckRef<'a>>,
    pub(crate) findings: Vec<Finding>,
}

struct Names<'p, 'a> {
    context: &'a Context<'a>,
    entries: FxHashMap<&'a str, Vec<&'p Placement<'a>>>,
    /// The first segments of the map's paths, which are the names that the library is imported by.
    packages: Vec<&'p str>,
    public: Lookup<'p, 'a>,
}

/// One written signature, with what the source says of its name.
struct Compared<'a> {
    signature: &'a WrittenSignature<'a>,
    checked: Option<Checked<'a>>,
    /// The source declares it async, or provably not.
    is_async: Option<bool>,
}

impl Compared<'_> {
    fn truth(&self) -> Option<Truth> {
        self.checked.as_ref().map(|checked| checked.check.verdict)
    }
}

pub(crate) fn check<'a>(
    context: &'a Context<'a>,
    placements: &[Placement<'a>],
    inventory: &'a Inventory<'a>,
    public: Lookup<'_, 'a>,
) -> Documentation<'a> {
    let mut packages: Vec<_> = placements
        .iter()
        .filter_map(|placement| placement.path.as_deref()?.trim_start_matches("src/").split('/').next())
        .collect();
    packages.extend(&context.libraries);
    packages.sort_unstable();
    packages.dedup();
    let mut names = Names { context, entries: FxHashMap::default(), packages, public };
    placements.iter().for_each(|placement| names.entries.entry(&placement.entry.name).or_default().push(placement));

    let compared: Vec<_> = inventory.signatures.par_iter().map(|signature| names.check(signature)).collect();
    let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for one in compared.iter().filter(|one| !one.signature.is_member) {
        by_name.entry(names.unqualified(one.signature.name)).or_default().push(one);
    }
    let mut result = Documentation::default();
    for (name, forms) in &by_name {
        result.findings.extend(awaits(context, name, forms));
        result.findings.extend(names.split_body(name, forms));
    }
    for checked in compared.into_iter().filter_map(|one| one.checked) {
        result.checks.push(checked.check);
        result.findings.extend(checked.findings);
    }
    result
}

impl<'a> Names<'_, 'a> {
    /// `add` for `kiln.add`.
    fn unqualified<'n>(&self, name: &'n str) -> &'n str {
        let inside = name.split_once(['.', ':']).filter(|(first, _)| self.packages.binary_search(first).is_ok());
        inside.filter(|_| !self.entries.contains_key(name)).map_or(name, |(_, rest)| rest.trim_start_matches(':'))
    }

    fn member(&self, (source, owner): Found<'a>, name: &str) -> Option<Found<'a>> {
        Some((source, self.context.model.member(&owner, name))).filter(|(_, member)| member.is_bound())
    }

    /// An export by its entry, by the public surface, or as a member of one.
    fn export(&self, name: &str) -> Option<Found<'a>> {
        let whole = |name: &str| match self.entries.get(name).map(Vec::as_slice) {
            Some([only]) => only
                .file()
                .zip(declared(&self.context.model, only))
                .map(|((source, ..), (answer, _))| (source, answer))
                .or_else(|| (self.public)(name)),
            Some(_) => None,
            None => (self.public)(name),
        };
        let name = self.unqualified(name);
        whole(name).or_else(|| {
            let mut parts = name.split(['.', ':']).filter(|part| !part.is_empty()).take(8);
            let head = whole(parts.next()?)?;
            parts.try_fold(head, |owner, part| self.member(owner, part))
        })
    }

    /// The declaration in a file that the signature's own line cites.
    fn cited(&self, signature: &WrittenSignature<'a>) -> Option<Found<'a>> {
        let (skill, line) = (self.context.skill, signature.page.text().line_of(signature.span.start));
        let page = skill.pages.iter().position(|page| std::ptr::eq(page, signature.page))?;
        let after = &skill.citations
            [skill.citations.partition_point(|citation| (citation.page, citation.line) < (page, line))..];
        let name = Name::parse(signature.name)?.in_library(&self.context.libraries);
        after.iter().take_while(|citation| (citation.page, citation.line) == (page, line)).take(FORMS).find_map(
            |citation| {
                let CitedFile::File(source, file) =
                    self.context.open(&self.context.paths.normalize(&citation.path)?, None)
                else {
                    return None;
                };
                let model = &self.context.model;
                let bindings = Bindings::find(model, file, file.outline().ok()?, &name);
                let is_meant = !bindings.is_empty()
                    && bindings
                        .definitions
                        .iter()
                        .all(|definition| !signature.is_member || !definition.owner.is_empty());
                is_meant.then(|| {
                    (source, bindings.answer(model, &name, citation.lines.first().map(|lines| lines.first.value)))
                })
            },
        )
    }

    /// What the signature may be about, the likeliest first.
    fn candidates(&self, signature: &WrittenSignature<'a>) -> Vec<Found<'a>> {
        let of_owner = signature.owners.iter().find_map(|owner| self.member(self.export(owner)?, signature.name));
        let export = (!signature.is_member).then(|| self.export(signature.name)).flatten();
        let is_imported = |(_, answer): &Found<'a>| {
            signature.module.is_none_or(|module| {
                let last = module.rsplit('/').next().unwrap_or(module);
                let is_in = |symbol: Symbol<'_>| symbol.file.path.split(['/', '.']).any(|part| part == last);
                self.packages.binary_search(&last).is_ok() || answer.declarations().any(is_in)
            })
        };
        [self.cited(signature), of_owner, export].into_iter().flatten().filter(is_imported).collect()
    }

    /// A name under a class's heading may be its method or an export, and is false only if it is neither.
    fn check(&self, signature: &'a WrittenSignature<'a>) -> Compared<'a> {
        let is_refuted = |one: &Compared<'_>| one.truth() == Some(Truth::Refuted);
        let checked = self.candidates(signature).into_iter().map(|found| self.check_as(signature, Some(found)));
        checked.min_by_key(is_refuted).unwrap_or_else(|| self.check_as(signature, None))
    }

    fn check_as(&self, signature: &'a WrittenSignature<'a>, found: Option<Found<'a>>) -> Compared<'a> {
        let entry = self
            .entries
            .get(self.unqualified(signature.name))
            .filter(|placements| placements.len() == 1 && !signature.is_member);
        let place = (&signature.page.document, signature.span.clone());
        let written = Written {
            name: self.unqualified(signature.name),
            claim: signature.claim(),
            entry: entry.map(|placements| placements[0].entry.index),
            place,
        };
        // An example calls all kinds of things, and only the library's are claims.
        let is_claim = signature.usage.is_none();
        let Some((source, answer)) = found else {
            let reason =
                if self.context.trees().next().is_none() { NO_SOURCE } else { "no export or cited file has that name" };
            return Compared { signature, checked: is_claim.then(|| written.unverifiable(reason)), is_async: None };
        };
        let model = &self.context.model;
        let overloads = match if signature.may_construct { model.call(&answer) } else { Ok(model.signatures(&answer)) }
        {
            Ok(overloads) => overloads,
            Err(reason) => {
                let is_compared = is_claim && !written.claim.is_empty();
                let checked =
                    is_compared.then(|| written.unverifiable(format!("its constructor is not known: {reason}")));
                return Compared { signature, checked, is_async: None };
            }
        };
        let is_compared = !written.claim.is_empty() && (!overloads.is_empty() || is_claim && signature.may_construct);
        let all_are = |wanted: bool| {
            answer.doubt().is_none()
                && !overloads.is_empty()
                && overloads.iter().all(|overload| must_await(overload) == Some(wanted))
        };
        let checked = is_compared.then(|| written.check(self.context, source, &answer, &overloads));
        Compared { signature, checked, is_async: [true, false].into_iter().find(|&is_async| all_are(is_async)) }
    }

    /// `SKILL.md` and a reference file contradict each other, and the source does not bear out both.
    fn split_body(&self, name: &str, forms: &[&Compared<'a>]) -> Option<Finding> {
        let skill = self.context.skill;
        let language = Language::of(self.entries.get(name)?.first()?.path.as_deref()?)?;
        let declarations = forms.iter().filter(|one| one.signature.form != Form::Call).take(FORMS);
        let (main, others): (Vec<&&Compared<'_>>, Vec<_>) =
            declarations.partition(|one| std::ptr::eq(one.signature.page, &skill.pages[0]));
        others.iter().find_map(|other| {
            let against =
                |own: &&&Compared<'_>| contradiction(language, &own.signature.claim(), &other.signature.claim());
            let why = main.iter().map(against).collect::<Option<Vec<_>>>()?.into_iter().next()?;
            let is_settled = [main[0], other].iter().all(|one| one.truth() == Some(Truth::Verified));
            let wrong = if main[0].truth() == Some(Truth::Refuted) { main[0].signature } else { other.signature };
            let file = &other.signature.page.name;
            let message = format!("SKILL.md and {file} disagree on {name}: {why}");
            let finding = Finding::new(Rule::SplitBodyMismatch, skill, &wrong.page.document, &wrong.span, message);
            (!is_settled).then(|| finding.about(name).titled_after(&format!("{name} ({file})")))
        })
    }
}

/// Whether a caller has to await it. A decorator may run a coroutine itself, and an instance may be awaitable.
fn must_await(callable: &Callable<'_>) -> Option<bool> {
    let is_declared =
        |&is_async: &bool| is_async == callable.signature.is_async && (callable.keeps_result() || !is_async);
    is_awaitable(callable).filter(is_declared).filter(|_| callable.constructs.is_none())
}

/// A sync function that an example awaits, or an async one that no example does.
fn awaits(context: &Context<'_>, name: &str, forms: &[&Compared<'_>]) -> Option<Finding> {
    let mut calls = forms.iter().filter(|one| one.signature.usage.is_some());
    let (rule, call, message) = match calls.clone().next()?.is_async? {
        true if calls.clone().all(|one| one.signature.usage == Some(Usage::NotAwaited)) => {
            (Rule::MissingAwait, calls.next()?, format!("{name} is async, but no example awaits it"))
        }
        true => return None,
        false => {
            let call = calls.find(|one| one.signature.usage == Some(Usage::Awaited))?;
            (Rule::NeedlessAwait, call, format!("{name} is not async, but this example awaits it"))
        }
    };
    let finding =
        Finding::new(rule, context.skill, &call.signature.page.document, &call.signature.span, message).about(name);
    Some(context.trees().take(1).fold(finding, |finding, (source, _)| finding.resting_on(source)))
}
