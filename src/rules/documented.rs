//! The signatures and examples that the Markdown writes, against the source and against each other.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::check::{Ruling, Truth};
use super::context::{Context, NO_SOURCE, Target};
use super::finding::Finding;
use super::placement::Placement;
use super::registry::Rule;
use super::signatures::{Judgement, Written, declared};
use crate::api::signature::{Callable, Form, callables, contradiction, is_awaitable};
use crate::api::{Bindings, Meaning, Name, Resolver, Symbol};
use crate::skill::inventory::{Inventory, Usage, WrittenSignature};
use crate::source::Source;
use crate::syntax::Language;

/// The forms of one export that are compared with each other.
const FORMS: usize = 16;

type Found<'a> = (&'a Source, Meaning<'a>);

/// What a public name of the library stands for.
pub(crate) type Lookup<'l, 'a> = &'l (dyn Fn(&str) -> Option<Found<'a>> + Sync);

#[derive(Default)]
pub(crate) struct Documentation<'a> {
    /// One for each signature that claims something.
    pub(crate) rulings: Vec<Ruling<'a>>,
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
struct Checked<'a> {
    signature: &'a WrittenSignature<'a>,
    judgement: Option<Judgement<'a>>,
    /// The source declares it async, or provably not.
    is_async: Option<bool>,
}

pub(crate) fn judge<'a>(
    context: &'a Context<'a>,
    placements: &[Placement<'a>],
    inventory: &'a Inventory<'a>,
    public: Lookup<'_, 'a>,
) -> Documentation<'a> {
    let mut packages: Vec<_> =
        placements.iter().filter_map(|it| it.path.as_deref()?.trim_start_matches("src/").split('/').next()).collect();
    packages.extend(&context.libraries);
    packages.sort_unstable();
    packages.dedup();
    let mut names = Names { context, entries: FxHashMap::default(), packages, public };
    placements.iter().for_each(|it| names.entries.entry(&it.entry.name).or_default().push(it));

    let checked: Vec<_> = inventory.signatures.par_iter().map(|signature| names.check(signature)).collect();
    let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for one in checked.iter().filter(|it| !it.signature.is_member) {
        by_name.entry(names.unqualified(one.signature.name)).or_default().push(one);
    }
    let mut result = Documentation::default();
    for (name, forms) in &by_name {
        result.findings.extend(awaits(context, name, forms));
        result.findings.extend(names.split_body(name, forms));
    }
    for judgement in checked.into_iter().filter_map(|it| it.judgement) {
        result.rulings.push(judgement.ruling);
        result.findings.extend(judgement.findings);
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
        Some((source, Resolver::new(source.tree.as_deref()?).member(&owner, name))).filter(|(_, it)| it.is_found())
    }

    /// An export by its entry, by the public surface, or as a member of one.
    fn export(&self, name: &str) -> Option<Found<'a>> {
        let whole = |name: &str| match self.entries.get(name).map(Vec::as_slice) {
            Some([only]) => only
                .file()
                .zip(declared(only))
                .map(|((source, ..), (meaning, _))| (source, meaning))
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
        let page = skill.pages.iter().position(|it| std::ptr::eq(it, signature.page))?;
        let after = &skill.citations[skill.citations.partition_point(|it| (it.page, it.line) < (page, line))..];
        let name = Name::parse(signature.name)?.in_library(&self.context.libraries);
        after.iter().take_while(|it| (it.page, it.line) == (page, line)).take(FORMS).find_map(|citation| {
            let Target::File(source, file) = self.context.open(&self.context.paths.normalize(&citation.path)?, None)
            else {
                return None;
            };
            let tree = source.tree.as_deref()?;
            let bindings = Bindings::find(tree, file, file.outline().ok()?, &name);
            let is_meant = !bindings.is_empty()
                && bindings.definitions.iter().all(|it| !signature.is_member || !it.owner.is_empty());
            is_meant.then(|| (source, bindings.meaning(tree, &name, citation.lines.first().map(|it| it.first.value))))
        })
    }

    /// What the signature may be about, the likeliest first.
    fn candidates(&self, signature: &WrittenSignature<'a>) -> Vec<Found<'a>> {
        let of_owner = signature.owners.iter().find_map(|owner| self.member(self.export(owner)?, signature.name));
        let export = (!signature.is_member).then(|| self.export(signature.name)).flatten();
        let is_imported = |(_, meaning): &Found<'a>| {
            signature.module.is_none_or(|module| {
                let last = module.rsplit('/').next().unwrap_or(module);
                let is_in = |it: &Symbol<'_>| it.file.path.split(['/', '.']).any(|part| part == last);
                self.packages.binary_search(&last).is_ok() || meaning.symbols.iter().any(is_in)
            })
        };
        [self.cited(signature), of_owner, export].into_iter().flatten().filter(is_imported).collect()
    }

    /// A name under a class's heading may be its method or an export, and is false only if it is neither.
    fn check(&self, signature: &'a WrittenSignature<'a>) -> Checked<'a> {
        let is_refuted = |it: &Checked<'_>| it.judgement.as_ref().is_some_and(|it| it.ruling.verdict == Truth::Refuted);
        let checked = self.candidates(signature).into_iter().map(|found| self.check_as(signature, Some(found)));
        checked.min_by_key(is_refuted).unwrap_or_else(|| self.check_as(signature, None))
    }

    fn check_as(&self, signature: &'a WrittenSignature<'a>, found: Option<Found<'a>>) -> Checked<'a> {
        let entry =
            self.entries.get(self.unqualified(signature.name)).filter(|it| it.len() == 1 && !signature.is_member);
        let place = (&signature.page.document, signature.span.clone());
        let written = Written {
            name: self.unqualified(signature.name),
            claim: signature.claim(),
            entry: entry.map(|it| it[0].entry.index),
            place,
        };
        // An example calls all kinds of things, and only the library's are claims.
        let is_claim = signature.usage.is_none();
        let Some((source, meaning)) = found else {
            let reason =
                if self.context.trees().next().is_none() { NO_SOURCE } else { "no export or cited file has that name" };
            return Checked { signature, judgement: is_claim.then(|| written.unverifiable(reason)), is_async: None };
        };
        let overloads =
            source.tree.as_deref().map(|tree| callables(tree, &meaning, signature.may_construct)).unwrap_or_default();
        let is_compared = !written.claim.is_empty() && (!overloads.is_empty() || is_claim && signature.may_construct);
        let all_are = |wanted: bool| {
            !meaning.uncertain && !overloads.is_empty() && overloads.iter().all(|it| must_await(it) == Some(wanted))
        };
        let judgement = is_compared.then(|| written.judge(self.context, source, &meaning, &overloads));
        Checked { signature, judgement, is_async: [true, false].into_iter().find(|&it| all_are(it)) }
    }

    /// `SKILL.md` and a reference file contradict each other, and the source does not bear out both.
    fn split_body(&self, name: &str, forms: &[&Checked<'a>]) -> Option<Finding> {
        let skill = self.context.skill;
        let language = Language::of(self.entries.get(name)?.first()?.path.as_deref()?)?;
        let truth = |it: &Checked<'_>| it.judgement.as_ref().map(|it| it.ruling.verdict);
        let declarations = forms.iter().filter(|it| it.signature.form != Form::Call).take(FORMS);
        let (main, others): (Vec<&&Checked<'_>>, Vec<_>) =
            declarations.partition(|it| std::ptr::eq(it.signature.page, &skill.pages[0]));
        others.iter().find_map(|other| {
            let against =
                |own: &&&Checked<'_>| contradiction(language, &own.signature.claim(), &other.signature.claim());
            let why = main.iter().map(against).collect::<Option<Vec<_>>>()?.into_iter().next()?;
            let is_settled = [main[0], other].iter().all(|it| truth(it) == Some(Truth::Verified));
            let wrong = if truth(main[0]) == Some(Truth::Refuted) { main[0].signature } else { other.signature };
            let file = &other.signature.page.name;
            let message = format!("SKILL.md and {file} disagree on {name}: {why}");
            let finding = Finding::new(Rule::SplitBodyMismatch, skill, &wrong.page.document, &wrong.span, message);
            (!is_settled).then(|| finding.about(name).titled_after(&format!("{name} ({file})")))
        })
    }
}

/// Whether a caller has to await it. A decorator may run a coroutine itself, and an instance may be awaitable.
fn must_await(callable: &Callable<'_>) -> Option<bool> {
    let (symbol, definition) = (callable.symbol, callable.symbol.definition);
    let is_plain = definition.decorators.is_empty() || symbol.has_decorator("staticmethod");
    let constructs = definition.kind.is_type() || matches!(definition.name.as_str(), "__init__" | "constructor");
    is_awaitable(callable).filter(|&it| !constructs && it == callable.signature.is_async && (is_plain || !it))
}

/// A sync function that an example awaits, or an async one that no example does.
fn awaits(context: &Context<'_>, name: &str, forms: &[&Checked<'_>]) -> Option<Finding> {
    let mut calls = forms.iter().filter(|it| it.signature.usage.is_some());
    let (rule, call, message) = match calls.clone().next()?.is_async? {
        true if calls.clone().all(|it| it.signature.usage == Some(Usage::NotAwaited)) => {
            (Rule::MissingAwait, calls.next()?, format!("{name} is async, but no example awaits it"))
        }
        true => return None,
        false => {
            let call = calls.find(|it| it.signature.usage == Some(Usage::Awaited))?;
            (Rule::NeedlessAwait, call, format!("{name} is not async, but this example awaits it"))
        }
    };
    let finding =
        Finding::new(rule, context.skill, &call.signature.page.document, &call.signature.span, message).about(name);
    Some(context.trees().take(1).fold(finding, |finding, (source, _)| finding.resting_on(source)))
}
