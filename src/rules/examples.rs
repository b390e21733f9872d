//! The rules for code examples: each import, attribute and call that leads into a library at hand is a claim.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::check::{CheckRef, ClaimKind, Verdict};
use super::context::Context;
use super::finding::{Finding, Location, Signatures, SourceLine};
use super::placement::Placement;
use super::registry::Rule;
use super::signatures;
use crate::base::limits;
use crate::base::text::collapse;
use crate::semantic::examples::{
    Ending, Evaluation, FaultKind, Imports, Libraries, Release, Suggestion, Surroundings, Use,
};
use crate::semantic::{Answer, Model};
use crate::skill::Skill;
use crate::skill::examples::{self, ExampleFence};
use crate::source::{Source, SourceFile, path};
use crate::syntax::ast::{Expr, walk};
use crate::syntax::example::Example;
use crate::syntax::{self, Language};

/// All that the examples of one skill come to.
#[derive(Default)]
pub(crate) struct Examined<'a> {
    pub(crate) checks: Vec<CheckRef<'a>>,
    pub(crate) findings: Vec<Finding>,
    /// Each export whose call was compared with its signature, and whether that gave a mismatch.
    pub(crate) compared: Vec<(String, bool)>,
    /// The findings on `await`, which only `test` reports.
    pub(crate) awaiting: Vec<Finding>,
    pub(crate) reach: ExampleReach,
}

/// What the examples were checked against, and what of them was not looked at.
#[derive(Default)]
pub(crate) struct ExampleReach {
    pub(crate) installed: BTreeSet<Arc<Release>>,
    /// The names of all packages against which a use was decided, the skill's own source too.
    pub(crate) read: BTreeSet<String>,
    pub(crate) not_at_hand: BTreeSet<String>,
    /// The fences in languages that are not read, by their tags.
    pub(crate) unread: BTreeMap<String, usize>,
    /// The examples that reach a limit, and are read in part or not at all.
    pub(crate) past_limit: Vec<Location>,
    /// Where examples stop parsing. What follows may be missed.
    pub(crate) unparsed: Vec<Location>,
}

type Parsed<'a> = Vec<(ExampleFence<'a>, Option<Example<'a>>)>;
type ImportsByLanguage<'f, 'a> = FxHashMap<Language, Imports<'f, 'a>>;

/// What one fence comes to.
struct Evaluated<'f, 'a> {
    example: &'f ExampleFence<'a>,
    uses: Vec<Use<'a>>,
    not_at_hand: Vec<String>,
}

pub(crate) fn check<'a>(
    context: &'a Context<'a>,
    placements: &[Placement<'a>],
    cited: &[(&'a Source, &'a SourceFile)],
) -> Examined<'a> {
    let mut examined = Examined::default();
    let fences: Vec<_> =
        context.skill.pages.iter().map(|page| examples::of(page, &mut examined.reach.unread)).collect();
    if let Some(first) = fences.iter().flatten().next() {
        syntax::prepare(first.language);
    }
    let parse = |example: ExampleFence<'a>| {
        let parsed = Example::parse(example.language, example.framing, example.fence.code());
        (example, parsed)
    };
    let pages: Vec<Parsed<'a>> = fences.into_par_iter().map(|page| page.into_par_iter().map(parse).collect()).collect();
    let mut surroundings = Surroundings::default();
    for (example, parsed) in pages.iter().flatten() {
        parsed.iter().for_each(|parsed| surroundings.add(parsed));
        let place = |code| Location::of(context.skill, &example.page.document, example.fence.span_of(code).start);
        if parsed.as_ref().is_none_or(|parsed| parsed.ast.is_cut) {
            examined.reach.past_limit.push(place(example.fence.code()));
        }
        examined.reach.unparsed.extend(parsed.as_ref().and_then(Example::unparsed).map(place));
    }

    if pages.iter().all(Vec::is_empty) {
        return examined;
    }
    let model = context.model_for_examples();
    let entries = unique_entries(placements);
    let exports = mapped_exports(model, &entries, &pages);
    let cited = cited.iter().map(|(_, file)| *file).collect();
    let libraries = Libraries::new(model, cited, &context.libraries, bundled_names(context.skill), exports);
    let Some((first, others)) = pages.split_first() else { return examined };
    let mut imports = ImportsByLanguage::default();
    let mut evaluated = evaluate(first, (&libraries, &surroundings), &mut imports);
    let shared: Vec<_> = imports.into_iter().map(|(language, imports)| (language, imports.shared())).collect();
    evaluated.par_extend(others.par_iter().flat_map_iter(|page| {
        let inherited = shared.iter().map(|(language, imports)| (*language, Imports::after(Arc::clone(imports))));
        evaluate(page, (&libraries, &surroundings), &mut inherited.collect())
    }));

    let calls = evaluated.iter().flat_map(|fence| fence.uses.iter().map(|used| (fence.example, used)));
    examined.awaiting = super::awaiting::findings(context, calls);
    let mut first_of = FxHashMap::default();
    for Evaluated { example, uses, not_at_hand } in evaluated {
        examined.reach.not_at_hand.extend(not_at_hand);
        for used in uses {
            examined.reach.installed.extend(used.release.is_installed().then(|| Arc::clone(&used.release)));
            let mut check = claim(context, model, example, &used);
            if check.verdict != Verdict::Unverifiable && !examined.reach.read.contains(&used.release.name) {
                examined.reach.read.insert(used.release.name.clone());
            }
            let entry = entries.get(used.export.as_str()).copied().flatten().map(|placement| placement.entry.index);
            // `trace` follows an entry to its faults, and not to its every use.
            check.entry = entry.filter(|_| check.verdict == Verdict::Refuted);
            if used.is_call && check.verdict != Verdict::Unverifiable && !used.release.is_installed() {
                examined.compared.push((used.export.clone(), check.verdict == Verdict::Refuted));
            }
            examined.checks.push(check);
            let Some(mut finding) = finding(context, model, example, &used) else { continue };
            finding.entry_index = entry;
            let index = *first_of.entry((finding.rule, finding.message.clone())).or_insert(examined.findings.len());
            match examined.findings.get_mut(index) {
                Some(first) => first.repeats.push(finding.location),
                None => {
                    if index < limits::SUGGESTIONS {
                        finding.message.extend(hint(model, example, &used));
                    }
                    examined.findings.push(finding);
                }
            }
        }
    }
    examined
}

/// What an example would call the scripts that the skill brings along, and their folders.
fn bundled_names(skill: &Skill) -> Vec<String> {
    let scripts = skill.layout.bundled_files().into_iter().filter(|file| Language::of(file).is_some());
    scripts.filter_map(|file| Some(path::stem(file.split('/').nth(1)?).to_owned())).collect()
}

/// The map's entries by name; `None` for a name that several have.
fn unique_entries<'p, 'a>(placements: &'p [Placement<'a>]) -> FxHashMap<&'a str, Option<&'p Placement<'a>>> {
    let mut entries = FxHashMap::default();
    for placement in placements {
        entries.entry(placement.entry.name.as_str()).and_modify(|only| *only = None).or_insert(Some(placement));
    }
    entries
}

/// What the map says of the names that the examples use. A skill about one library often leaves out its imports.
fn mapped_exports<'a>(
    model: &'a Model<'a>,
    entries: &FxHashMap<&'a str, Option<&Placement<'a>>>,
    pages: &[Parsed<'a>],
) -> FxHashMap<&'a str, Answer<'a>> {
    let mut exports = FxHashMap::default();
    let is_top_level = |answer: &Answer<'a>| answer.declarations().all(|symbol| symbol.definition.owner.is_empty());
    for example in pages.iter().flatten().filter_map(|(_, parsed)| parsed.as_ref()) {
        walk(&example.ast.body, &mut |node| {
            if let Some((&name, Some(placement))) =
                node.expr().and_then(Expr::name).and_then(|name| entries.get_key_value(name))
                && !exports.contains_key(name)
            {
                let answer = signatures::declared(model, placement).map(|(answer, _)| answer);
                exports.insert(name, answer.filter(is_top_level).unwrap_or(Answer::Absent));
            }
            true
        });
    }
    exports
}

fn evaluate<'f, 'a>(
    page: &'f Parsed<'a>,
    shared: (&Libraries<'a>, &Surroundings<'f>),
    imports: &mut ImportsByLanguage<'f, 'a>,
) -> Vec<Evaluated<'f, 'a>> {
    let run = |(example, parsed): &'f (ExampleFence<'a>, Option<Example<'a>>)| {
        let stance = |code: &str, names: &[&str], library: (&str, Option<&str>)| {
            let misfit = || {
                let meant = shared.0.supply()?.wishes().misfit(library.0, library.1?)?;
                Some(format!("the skill is for {meant}, and another version is installed"))
            };
            example.stance.excuse(code, names, library).map(ToString::to_string).or_else(misfit)
        };
        let imports = imports.entry(example.language.family()).or_default();
        let (uses, not_at_hand) = Evaluation::run(shared, parsed.as_ref()?, imports, &stance);
        Some(Evaluated { example, uses, not_at_hand })
    };
    page.iter().filter_map(run).collect()
}

/// The source of the skill that `file` lies in; `None` for a file of an installed package.
fn source_of<'a>(context: &Context<'a>, model: &Model<'a>, file: &SourceFile) -> Option<&'a Source> {
    context.trees().find(|(_, tree)| std::ptr::eq(*tree, model.tree_of(file))).map(|(source, _)| source)
}

fn claim<'a>(context: &Context<'a>, model: &Model<'a>, example: &ExampleFence<'a>, used: &Use<'a>) -> CheckRef<'a> {
    let (verdict, reason) = match &used.ending {
        Ending::Holds | Ending::Deprecated => (Verdict::Verified, None),
        Ending::Unverifiable(reason) => (Verdict::Unverifiable, Some(reason.clone())),
        Ending::Fails(_) => (Verdict::Refuted, None),
    };
    let source = used
        .declaration
        .and_then(|symbol| Some((source_of(context, model, symbol.file)?, symbol.file, symbol.definition.line)));
    let (place, subject) = (
        (&example.page.document, example.fence.span_of(used.word(example.fence.code()))),
        used.word(example.fence.code()).lines().next().unwrap_or_default(),
    );
    CheckRef { kind: ClaimKind::Example, verdict, reason, subject, entry: None, place, source }
}

/// What a finding's message says of what may be meant.
fn hint<'a>(model: &'a Model<'a>, example: &ExampleFence<'a>, used: &Use<'a>) -> Option<String> {
    let Ending::Fails(fault) = &used.ending else { return None };
    Some(match fault.sought.as_ref()?.suggest(model, example.language, used.word(example.fence.code()))? {
        Suggestion::DeclaredIn(file) => format!("; {} declares one", file.path),
        Suggestion::Near(names) => format!("; did you mean `{}`?", names.join("`, `")),
    })
}

fn finding<'a>(
    context: &Context<'a>,
    model: &Model<'a>,
    example: &ExampleFence<'a>,
    used: &Use<'a>,
) -> Option<Finding> {
    let new = |rule, message: String| {
        Finding::new(
            rule,
            context.skill,
            &example.page.document,
            &example.fence.span_of(used.word(example.fence.code())),
            message,
        )
    };
    let mut finding = match &used.ending {
        Ending::Holds | Ending::Unverifiable(_) => return None,
        Ending::Deprecated => {
            new(Rule::DeprecatedUse, format!("`{}` is deprecated in {}", used.word(example.fence.code()), used.release))
                .about(&used.export)
        }
        Ending::Fails(fault) => {
            let (rule, declared) = match &fault.kind {
                FaultKind::Import => (Rule::ImportMissing, None),
                FaultKind::Value => (Rule::ValueInvalid, None),
                FaultKind::Member => (Rule::MemberMissing, None),
                FaultKind::Arguments(declared) => (Rule::SignatureMismatch, declared.clone()),
            };
            let finding = new(rule, format!("{} in {}", fault.explanation, used.release)).about(&used.export);
            let written = collapse(&finding.excerpt.text);
            Finding { signatures: declared.map(|declared| Signatures { written, declared }), ..finding }
        }
    };
    if let Some(symbol) = used.declaration {
        let (file, line) = (symbol.file, symbol.definition.line);
        finding = match source_of(context, model, file) {
            Some(source) => finding.showing(source, file, line),
            None => Finding { source: Some(SourceLine::in_file(&file.path, file, line)), ..finding },
        };
    } else if let Some((source, _)) = context.trees().next().filter(|_| !used.release.is_installed()) {
        finding = finding.resting_on(source);
    }
    Some(finding)
}
