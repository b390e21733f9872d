//! The signatures that the Markdown writes, against the source and against each other.

use std::cell::LazyCell;
use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::case::Case;
use super::examined::Examined;
use super::kind::Kind;
use crate::base::text::mentions;
use crate::rules::check::{CheckRef, Checked, Verdict};
use crate::rules::context::{CitedFile, Context, NO_SOURCE};
use crate::rules::coverage::Survey;
use crate::rules::finding::Finding;
use crate::rules::placement::Placement;
use crate::rules::registry::Rule;
use crate::rules::signatures::{Written, declared};
use crate::semantic::Callable;
use crate::semantic::claims::{Claim, Form, compare, contradiction};
use crate::semantic::{Answer, Bindings, Name};
use crate::skill::brief::Brief;
use crate::skill::inventory::{Author, Inventory, WrittenSignature};
use crate::skill::stance::Mark;
use crate::skill::{Citation, Page};
use crate::source::Source;
use crate::syntax::{Definition, Language};

/// The forms of one export that are compared with each other.
const FORMS: usize = 16;

type Found<'a> = (&'a Source, Answer<'a>);

/// Those that the pages declare, and the calls that head their items and rows.
pub(super) struct Signatures;

struct Names<'p, 'a> {
    context: &'a Context<'a>,
    entries: FxHashMap<&'a str, Vec<&'p Placement<'a>>>,
    /// The first segments of the map's paths, which are the names that the library is imported by.
    packages: Vec<&'p str>,
    /// `None` leaves it to the map and the citations.
    survey: Option<&'p Survey<'p, 'a>>,
}

fn truth_of(checked: &Option<Checked<'_>>) -> Option<Verdict> {
    checked.as_ref().map(|checked| checked.check.verdict)
}

impl Kind for Signatures {
    /// With the mark that may excuse it.
    type Claim<'c, 'a: 'c> = (&'c WrittenSignature<'a>, Option<&'c Mark>);

    fn read<'c, 'a>(case: &'c Case<'c, 'a>) -> Vec<Self::Claim<'c, 'a>> {
        let inventory = case.reading.inventory();
        let marked = inventory.marked.iter().map(|(signature, mark)| (signature, Some(mark)));
        inventory.signatures.iter().map(|signature| (signature, None)).chain(marked).collect()
    }

    fn judge<'c, 'a>(case: &'c Case<'c, 'a>, claims: Vec<Self::Claim<'c, 'a>>) -> Examined<'a> {
        let (context, placements) = (case.context, &case.reading.placements);
        let (names, version) = (Names::new(context, placements, None), LazyCell::new(|| context.version()));
        let (mut declared, mut examined) = (Vec::new(), Examined::default());
        for (signature, mark) in claims {
            match mark.and_then(|mark| mark.excuse(&context.libraries, version.as_deref())) {
                Some(mark) => examined.checks.extend(names.check_marked(signature, mark)),
                None => declared.push(signature),
            }
        }
        let mut checked: Vec<_> = declared.par_iter().map(|signature| names.check(signature)).collect();
        // The public surface is dear to work out, so it is asked only about what the map and the citations leave open.
        let is_settled = |checked: &Option<Checked<'_>>| {
            checked.as_ref().is_some_and(|it| it.check.source.is_some() && it.check.verdict != Verdict::Refuted)
        };
        if let Some(survey) = (!checked.iter().all(is_settled)).then(|| survey(case)).flatten() {
            let names = Names::new(context, placements, Some(&survey));
            let open = checked.par_iter_mut().zip(declared).filter(|(checked, _)| !is_settled(checked));
            open.for_each(|(checked, signature)| *checked = names.check(signature));
        }
        for Checked { check, findings } in checked.into_iter().flatten() {
            let is_mismatch = findings.iter().any(|finding| finding.rule == Rule::SignatureMismatch);
            examined
                .compared
                .extend((check.verdict != Verdict::Unverifiable).then(|| (check.subject.to_owned(), is_mismatch)));
            examined.checks.push(check);
            examined.findings.extend(findings);
        }
        examined
    }
}

/// `None` without a source.
pub(super) fn survey<'c, 'a>(case: &Case<'c, 'a>) -> Option<Survey<'c, 'a>> {
    let _ = case.context.trees().next()?;
    // A brief that cannot be read is for `test` to report.
    let brief = Brief::load(&case.skill.layout).ok().flatten();
    Some(Survey::new(case.context, brief.as_ref(), case.reading.inventory()))
}

/// What only `test` checks: the pages against each other.
pub(crate) fn consistency<'a>(
    context: &'a Context<'a>,
    placements: &[Placement<'a>],
    inventory: &Inventory<'a>,
    survey: &Survey<'_, 'a>,
) -> Vec<Finding> {
    let names = Names::new(context, placements, Some(survey));
    let mut forms_by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
    let is_declaration = |signature: &&WrittenSignature<'_>| {
        !signature.is_member
            && !matches!(signature.form, Form::Call | Form::Parameter)
            && signature.author != Author::Reader
    };
    for signature in inventory.signatures.iter().filter(is_declaration) {
        forms_by_name.entry(names.unqualified(signature.name)).or_default().push(signature);
    }
    forms_by_name.iter().filter_map(|(name, forms)| names.split_body(name, forms)).collect()
}

impl<'p, 'a> Names<'p, 'a> {
    fn new(context: &'a Context<'a>, placements: &'p [Placement<'a>], survey: Option<&'p Survey<'p, 'a>>) -> Self {
        let mut packages: Vec<_> = placements
            .iter()
            .filter_map(|placement| placement.path.as_deref()?.trim_start_matches("src/").split('/').next())
            .collect();
        packages.extend(&context.libraries);
        packages.sort_unstable();
        packages.dedup();
        let mut entries: FxHashMap<_, Vec<_>> = FxHashMap::default();
        placements
            .iter()
            .for_each(|placement| entries.entry(placement.entry.name.as_str()).or_default().push(placement));
        Self { context, entries, packages, survey }
    }

    fn public(&self, name: &str) -> Option<Found<'a>> {
        self.survey?.lookup(name)
    }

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
                .or_else(|| self.public(name)),
            Some(_) => None,
            None => self.public(name),
        };
        let name = self.unqualified(name);
        whole(name).or_else(|| {
            let mut parts = name.split(['.', ':']).filter(|part| !part.is_empty()).take(8);
            let head = whole(parts.next()?)?;
            parts.try_fold(head, |owner, part| self.member(owner, part))
        })
    }

    /// The first few citations on these lines of a page.
    fn citations_in(&self, page: &Page, lines: Range<u32>) -> impl Iterator<Item = &'a Citation> {
        let skill = self.context.skill;
        let page = skill.pages.iter().position(|other| std::ptr::eq(other, page)).unwrap_or_default();
        let first = skill.citations.partition_point(|citation| (citation.page, citation.line) < (page, lines.start));
        let is_inside = move |citation: &&Citation| citation.page == page && citation.line < lines.end;
        skill.citations[first..].iter().take_while(is_inside).take(FORMS)
    }

    /// The declaration in a file that the signature's own line cites, or else its section.
    fn cited(&self, signature: &WrittenSignature<'a>) -> Option<Found<'a>> {
        let line = signature.page.text().line_of(signature.span.start);
        let name = Name::parse(signature.name)?.in_library(&self.context.libraries);
        let declared_in = |citation: &Citation, is_meant: &dyn Fn(&Definition) -> bool| {
            let cited = self.context.open(&self.context.paths.normalize(&citation.path)?, None);
            let CitedFile::File(source, file) = cited else { return None };
            let (model, line) = (&self.context.model, citation.lines.first().map(|lines| lines.first.value));
            let bindings = Bindings::find(model, file, file.outline().ok()?, &name);
            let is_meant = !bindings.is_empty() && bindings.definitions.iter().all(|definition| is_meant(definition));
            is_meant.then(|| (source, bindings.answer(model, &name, line)))
        };
        let fits_line = |definition: &Definition| !signature.is_member || !definition.owner.is_empty();
        // A section cites files for many reasons, so there a method must be one of the type that the page names.
        let fits_section = |definition: &Definition| match definition.owner.rsplit('.').next().unwrap_or_default() {
            "" => !signature.is_member,
            owner => name.qualifier.contains(&owner) || signature.owners.iter().any(|named| mentions(named, owner)),
        };
        let mut on_line = self.citations_in(signature.page, line..line + 1);
        let mut in_section = self.citations_in(signature.page, signature.cited_in.clone());
        let by_line = on_line.find_map(|citation| declared_in(citation, &fits_line));
        by_line.or_else(|| in_section.find_map(|citation| declared_in(citation, &fits_section)))
    }

    /// What the signature may be about, the likeliest first.
    fn candidates(&self, signature: &WrittenSignature<'a>) -> Vec<Found<'a>> {
        let of_owner = signature.owners.iter().find_map(|owner| self.member(self.export(owner)?, signature.name));
        let names_its_owner = self.unqualified(signature.name).contains(['.', ':']);
        let export = (!signature.is_member || names_its_owner).then(|| self.export(signature.name)).flatten();
        // A map may have the method and not its type.
        let mapped_method = || {
            self.export(&format!("{}.{}", signature.owners.first()?, signature.name))
                .or_else(|| self.export(&format!("{}::{}", signature.owners.first()?, signature.name)))
        };
        [self.cited(signature), of_owner.or_else(mapped_method), export].into_iter().flatten().collect()
    }

    /// A name under a class's heading may be its method or an export, and is false only if it is neither.
    fn check(&self, signature: &WrittenSignature<'a>) -> Option<Checked<'a>> {
        let is_refuted = |checked: &Option<Checked<'_>>| truth_of(checked) == Some(Verdict::Refuted);
        let checked = self.candidates(signature).into_iter().map(|found| self.check_as(signature, Some(found)));
        checked.min_by_key(is_refuted).unwrap_or_else(|| self.check_as(signature, None))
    }

    /// What would be refuted, or is not found, is what the mark says it is.
    fn check_marked(&self, signature: &WrittenSignature<'a>, mark: &Mark) -> Option<CheckRef<'a>> {
        let check = self.check(signature)?.check;
        Some(match check.verdict {
            Verdict::Verified => check,
            _ => CheckRef { verdict: Verdict::Unverifiable, reason: Some(mark.to_string()), ..check },
        })
    }

    fn check_as(&self, signature: &WrittenSignature<'a>, found: Option<Found<'a>>) -> Option<Checked<'a>> {
        let entry = self
            .entries
            .get(self.unqualified(signature.name))
            .filter(|placements| placements.len() == 1 && !signature.is_member);
        let place = (&signature.page.document, signature.span.clone());
        let written = Written {
            name: self.unqualified(signature.name),
            claim: signature.claim(),
            quote: Some(signature.quote()),
            entry: entry.map(|placements| placements[0].entry.index),
            place,
        };
        // A table's heading, a reader's function or a hand-written page need not name anything of the library.
        let is_claim = signature.table.is_none() && signature.author != Author::Reader && self.is_compiled();
        let Some((source, answer)) = found else {
            let reason =
                if self.context.trees().next().is_none() { NO_SOURCE } else { "no export or cited file has that name" };
            return is_claim.then(|| written.unverifiable(reason));
        };
        let model = &self.context.model;
        let overloads = match if signature.may_construct { model.call(&answer) } else { Ok(model.signatures(&answer)) }
        {
            Ok(overloads) => overloads,
            Err(reason) => {
                let is_compared = is_claim && !written.claim.is_empty();
                return is_compared.then(|| written.unverifiable(format!("its constructor is not known: {reason}")));
            }
        };
        let is_compared = !written.claim.is_empty() && (!overloads.is_empty() || is_claim && signature.may_construct);
        let checked = is_compared.then(|| written.check(self.context, source, &answer, &overloads));
        checked.and_then(|checked| match checked.check.verdict {
            Verdict::Refuted if signature.author == Author::Reader => None,
            Verdict::Refuted => {
                Some(self.doubt_of_subject(signature, &overloads).map_or(checked, |why| written.unverifiable(why)))
            }
            _ if !self.is_compiled() => Some(Checked { findings: Vec::new(), ..checked }),
            _ => Some(checked),
        })
    }

    /// Whether the skill was compiled from its library, so that a name on its pages is that library's.
    fn is_compiled(&self) -> bool {
        !self.context.skill.is_plain()
    }

    /// Why a signature that fits none of `overloads` may be about another function.
    fn doubt_of_subject(&self, signature: &WrittenSignature<'a>, overloads: &[Callable<'a>]) -> Option<&'static str> {
        if !self.is_compiled() {
            return Some("it differs from an export of that name, but nothing says that the export is meant");
        }
        if let Some(table) = &signature.table {
            let is_parameter = |name: &&&str| {
                let claim = Claim { parameters: vec![name], form: Form::Parameter, returns: None, is_async: None };
                compare(&self.context.model, &claim, overloads).is_some_and(|(_, comparison)| comparison.is_proved)
            };
            let is_foreign = 2 * table.iter().filter(is_parameter).count() < table.len();
            return is_foreign.then_some("most rows of its table name no parameter, so it may list something else");
        }
        let written = signature.claim().parameters;
        let mut declared =
            overloads.iter().flat_map(|overload| &overload.signature.parameters).filter_map(|parameter| parameter.name);
        let is_alike = declared.any(|name| written.iter().any(|piece| mentions(piece, name)));
        (signature.author == Author::Unclear && !is_alike && self.cited(signature).is_none())
            .then_some("it shares only its name with the export, and may be another function")
    }

    /// `SKILL.md` and a reference file contradict each other, and the source does not bear out both.
    fn split_body(&self, name: &str, forms: &[&WrittenSignature<'a>]) -> Option<Finding> {
        let skill = self.context.skill;
        let language = Language::of(self.entries.get(name)?.first()?.path.as_deref()?)?;
        let (main, others): (Vec<&WrittenSignature<'a>>, Vec<_>) =
            forms.iter().take(FORMS).partition(|form| std::ptr::eq(form.page, &skill.pages[0]));
        others.into_iter().find_map(|other| {
            let against = |own: &&WrittenSignature<'_>| contradiction(language, &own.claim(), &other.claim());
            let why = main.iter().map(against).collect::<Option<Vec<_>>>()?.into_iter().next()?;
            let truths = [main[0], other].map(|form| truth_of(&self.check(form)));
            let is_settled = truths == [Some(Verdict::Verified); 2];
            let wrong = if truths[0] == Some(Verdict::Refuted) { main[0] } else { other };
            let file = &other.page.name;
            let message = format!("SKILL.md and {file} disagree on {name}: {why}");
            let finding = Finding::new(Rule::SplitBodyMismatch, skill, &wrong.page.document, &wrong.span, message);
            (!is_settled).then(|| finding.about(name).titled_after(&format!("{name} ({file})")))
        })
    }
}
