//! Fences and bundled files: each import, attribute and call that leads into a library at hand is a claim.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::awaiting;
use super::case::{Case, PageCode, Parse};
use super::examined::{Examined, Reach};
use super::kind::Kind;
use super::mending::{Mender, Remedy};
use super::used::Used;
use crate::base::limits;
use crate::rules::check::ClaimKind;
use crate::rules::finding::Location;
use crate::semantic::examples::{Evaluation, Imports, Pairing, Setting, Surroundings, Use};
use crate::skill::snippet::{Content, Snippet};
use crate::syntax::Language;
use crate::syntax::example::Example;

pub(super) struct Examples;

type ImportsByLanguage<'c, 'a> = FxHashMap<Language, Imports<'c, 'a>>;

/// What one fence comes to.
struct Evaluated<'c, 'a> {
    fence: &'c Snippet<'a>,
    language: Language,
    uses: Vec<Use<'a>>,
    /// For the uses that are at fault, by their indexes.
    remedies: FxHashMap<usize, Remedy>,
    not_at_hand: Vec<String>,
}

impl Kind for Examples {
    type Claim<'c, 'a: 'c> = &'c PageCode<'a>;

    fn read<'c, 'a>(case: &'c Case<'c, 'a>) -> Vec<&'c PageCode<'a>> {
        case.pages().filter(|code| !code.snippets.fences.is_empty()).collect()
    }

    fn judge<'c, 'a>(case: &'c Case<'c, 'a>, pages: Vec<&'c PageCode<'a>>) -> Examined<'a> {
        let mut examined = Examined::default();
        pages.iter().for_each(|code| note_unread(case, code, &mut examined.reach));
        // Every other page may go on with the imports of the first.
        let (first, mut imports) = (&case.reading.pages[0], ImportsByLanguage::default());
        let pairing = case.reading.pairing;
        let later_pages = pages.iter().filter(|code| pairing == Pairing::Paired && !std::ptr::eq(**code, first));
        for (_, later) in later_pages.flat_map(|code| code.examples()) {
            imports.entry(later.language.family()).or_default().expect(&later.ast.body);
        }
        let mut evaluated = evaluate(case, first, &case.surroundings, &mut imports);
        evaluated.retain(|_| pages.first().is_some_and(|audited| std::ptr::eq(*audited, first)));
        let shared: Vec<_> =
            imports.into_iter().map(|(language, imports)| (language, imports.shared(pairing))).collect();
        let of_files = surroundings_of_files(case);
        // One page may take a hundred times as long as the next, so no thread keeps a run of them to itself.
        let others = pages.par_iter().with_max_len(1).filter(|code| !std::ptr::eq(**code, first));
        evaluated.par_extend(others.flat_map_iter(|code| {
            let inherited = shared.iter().map(|(language, imports)| (*language, Imports::after(Arc::clone(imports))));
            match code.bundled {
                None => evaluate(case, code, &case.surroundings, &mut inherited.collect()),
                Some(_) => evaluate(case, code, &of_files, &mut ImportsByLanguage::default()),
            }
        }));

        let sites = evaluated
            .iter()
            .flat_map(|it| it.uses.iter().map(|used| Used { snippet: it.fence, language: it.language, used }));
        examined.findings.extend(awaiting::misreadings(case, sites.clone()));
        examined.awaiting = awaiting::findings(case, sites);
        for Evaluated { fence, language, uses, mut remedies, not_at_hand } in evaluated {
            for (index, used) in uses.iter().enumerate() {
                let site = Used { snippet: fence, language, used };
                examined.add_use(case, ClaimKind::Example, &site, remedies.remove(&index).unwrap_or_default());
            }
            if matches!(fence.content, Content::Untagged(_)) && uses.is_empty() {
                *examined.reach.unread.entry(String::new()).or_default() += 1;
            } else {
                examined.reach.not_at_hand.extend(not_at_hand);
            }
        }
        examined
    }
}

fn surroundings_of_files<'c>(case: &Case<'c, '_>) -> Surroundings<'c> {
    let mut surroundings = Surroundings::default();
    let files = case.reading.pages.iter().filter(|code| code.bundled.is_some());
    files.flat_map(PageCode::examples).for_each(|(_, example)| surroundings.add(example));
    surroundings
}

fn note_unread(case: &Case<'_, '_>, code: &PageCode<'_>, reach: &mut Reach) {
    for (fence, parse) in code.fences() {
        let place = |part| Location::of(case.skill, &fence.page.document, fence.span_of(part).start);
        match parse {
            Parse::Example(example) => {
                reach.past_limit.extend(example.ast.is_cut.then(|| place(fence.code)));
                reach.unparsed.extend(example.unparsed().map(place));
            }
            Parse::Shell(script) => reach.unparsed.extend(script.error.map(|at| place(fence.slice(&(at..at))))),
            Parse::Template => _ = reach.templates.insert(fence.page.name.clone()),
            Parse::TooSlow => reach.past_limit.push(place(fence.code)),
            Parse::Unread => {
                *reach.unread.entry(fence.fence().map_or("", |it| it.tag()).to_lowercase()).or_default() += 1
            }
        }
    }
}

fn evaluate<'c: 'e, 'e, 'a>(
    case: &Case<'c, 'a>,
    code: &'c PageCode<'a>,
    surroundings: &Surroundings<'e>,
    imports: &mut ImportsByLanguage<'e, 'a>,
) -> Vec<Evaluated<'c, 'a>> {
    for (_, later) in code.examples().skip(1) {
        imports.entry(later.language.family()).or_default().expect(&later.ast.body);
    }
    let at_start = imports.clone();
    let mut evaluated: Vec<_> = code.examples().map(|it| run(case, surroundings, it, imports)).collect();
    for fence in &mut evaluated {
        fence.uses.iter_mut().for_each(|used| imports[&fence.language.family()].review(used));
    }
    add_remedies(case, code, (surroundings, at_start), &mut evaluated);
    evaluated
}

fn run<'c: 'e, 'e, 'a>(
    case: &Case<'c, 'a>,
    surroundings: &Surroundings<'e>,
    (fence, example): (&'c Snippet<'a>, &'c Example<'a>),
    imports: &mut ImportsByLanguage<'e, 'a>,
) -> Evaluated<'c, 'a> {
    let (shared, imports) = ((&case.libraries, surroundings), imports.entry(example.language.family()).or_default());
    let (uses, not_at_hand) = case.in_setting(fence, |it| Evaluation::new(shared, example, imports, it).run());
    Evaluated { fence, language: example.language, uses, remedies: FxHashMap::default(), not_at_hand }
}

/// Goes through the page once more, since a candidate is tried with the names that its fence starts with.
fn add_remedies<'c: 'e, 'e, 'a>(
    case: &Case<'c, 'a>,
    code: &'c PageCode<'a>,
    (surroundings, mut imports): (&Surroundings<'e>, ImportsByLanguage<'e, 'a>),
    evaluated: &mut [Evaluated<'c, 'a>],
) {
    let faulty = evaluated.iter().enumerate().filter(|(_, fence)| fence.uses.iter().any(Use::is_at_fault));
    let Some((last, _)) = faulty.take(limits::SUGGESTIONS).last() else { return };
    let mut mender = Mender::new(case, code);
    for ((snippet, example), fence) in code.examples().zip(&mut evaluated[..=last]) {
        let language = example.language;
        let retry = |code: &str| {
            let changed = Example::parse(language, example.framing, code)?;
            let mut before = imports.get(&language.family()).cloned().unwrap_or_default();
            let evaluate = |setting: Setting<'_>| {
                Evaluation::new((&case.libraries, surroundings), &changed, &mut before, setting.unmarked()).run().0
            };
            (changed.ast.errors.len() <= example.ast.errors.len()).then(|| case.in_setting(snippet, evaluate))
        };
        for (index, used) in fence.uses.iter().enumerate().filter(|(_, used)| used.is_at_fault()) {
            fence.remedies.insert(index, mender.remedy(&Used { snippet, language, used }, Some(&retry)));
        }
        run(case, surroundings, (snippet, example), &mut imports);
    }
}
