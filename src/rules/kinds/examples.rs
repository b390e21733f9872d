//! Fences and bundled files: each import, attribute and call that leads into a library at hand is a claim.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::awaiting;
use super::case::{Case, PageCode, Parse};
use super::examined::{Examined, Reach};
use super::kind::Kind;
use super::uses::Used;
use crate::rules::check::ClaimKind;
use crate::rules::finding::Location;
use crate::semantic::examples::{Evaluation, Imports, Surroundings, Use};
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
        let mut evaluated = evaluate(case, first, &case.surroundings, &mut imports);
        evaluated.retain(|_| pages.first().is_some_and(|audited| std::ptr::eq(*audited, first)));
        let shared: Vec<_> = imports.into_iter().map(|(language, imports)| (language, imports.shared())).collect();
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

        let sites = || {
            evaluated
                .iter()
                .flat_map(|it| it.uses.iter().map(|used| Used { snippet: it.fence, language: it.language, used }))
        };
        examined.awaiting = awaiting::findings(case, sites());
        sites().for_each(|site| examined.add_use(case, ClaimKind::Example, &site));
        for Evaluated { fence, uses, not_at_hand, .. } in evaluated {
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
    let run = |(fence, example): (&'c Snippet<'a>, &'c Example<'a>)| {
        let imports = imports.entry(example.language.family()).or_default();
        let shared = (&case.libraries, surroundings);
        let (uses, not_at_hand) = case.in_setting(fence, |it| Evaluation::new(shared, example, imports, it).run());
        Evaluated { fence, language: example.language, uses, not_at_hand }
    };
    let mut evaluated: Vec<_> = code.examples().map(run).collect();
    for fence in &mut evaluated {
        fence.uses.iter_mut().for_each(|used| imports[&fence.language.family()].review(used));
    }
    evaluated
}
