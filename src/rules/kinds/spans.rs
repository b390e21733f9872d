//! Code spans: a call that starts at a library's module, class or imported name, or a member of its class or enum.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::case::{Case, PageCode, Parse};
use super::examined::Examined;
use super::kind::Kind;
use super::mending::Mender;
use super::used::Used;
use crate::base::memo::address;
use crate::base::regex;
use crate::base::text::{is_among, mentions};
use crate::rules::check::ClaimKind;
use crate::semantic::examples::{Ending, Evaluation, Imports, Meaning, Setting, Use};
use crate::skill::snippet::Snippet;
use crate::syntax::Language;
use crate::syntax::example::{Example, Framing};

/// What ends the name of a file or a host, as in `Next.js`.
const ENDINGS: &str = "js jsx mjs cjs ts tsx py pyi rs go vue svelte astro md mdx txt json jsonl toml yaml yml lock env \
    html css scss csv xml sql sh ini cfg conf log db ipynb java kt swift cs rb php h cpp exe app plist png svg pdf \
    com org net io dev ai NET";
/// The tags of languages that are not read, and whose libraries a sentence may be about.
const OTHER_LANGUAGES: &str =
    "java kotlin kt scala csharp cs c# fsharp ruby rb php swift dart elixir r julia c cpp c++ lua matlab solidity";

pub(super) struct Spans;

pub(super) struct Claim<'c, 'a> {
    code: &'c PageCode<'a>,
    span: &'c Snippet<'a>,
    /// Its code without an assignment or a `with` around it.
    expression: &'a str,
    /// Its first name, and all of its code up to the first bracket.
    root: &'a str,
    head: &'a str,
    is_call: bool,
    /// It is compared as a signature too.
    is_signature: bool,
}

impl Kind for Spans {
    type Claim<'c, 'a: 'c> = Claim<'c, 'a>;

    fn read<'c, 'a>(case: &'c Case<'c, 'a>) -> Vec<Claim<'c, 'a>> {
        let inventory = (!case.skill.is_plain()).then(|| case.reading.inventory());
        let signatures = inventory.iter().flat_map(|it| it.signatures.iter().chain(it.marked.iter().map(|it| &it.0)));
        let signatures = FxHashSet::from_iter(signatures.map(|it| (address(it.page), it.span.start)));
        let claim = |(code, span): (&'c PageCode<'a>, &'c Snippet<'a>)| {
            // An entry has its own findings.
            if !span.code.contains(['.', ':', '(']) || case.entry(span.code).is_some() {
                return None;
            }
            let statement = regex!(
                r"^(?:(?:(?:const|let|var) )?[A-Za-z_][A-Za-z0-9_]* = |(?:async )?with )(.*?)(?: as [a-z_]+)?[:;]?$"
            );
            let expression =
                statement.captures(span.code).and_then(|found| found.get(1)).map_or(span.code, |it| it.as_str());
            // A decorator is a call. Without a path it may be an annotation of another language.
            let decorator = regex!(r"^@([\w.]+\.\w+\(.*)$").captures(expression).and_then(|found| found.get(1));
            let expression = decorator.map_or(expression, |call| call.as_str());
            let head = head_of(expression)?;
            let path = head.rsplit([' ', '@']).next()?;
            let (root, last) = (path.split(['.', ':']).next()?, path.rsplit(['.', ':']).next()?);
            let (is_call, is_bare) = (expression[head.len()..].starts_with('('), root.len() == path.len());
            let is_signature = signatures.contains(&(address(span.page), span.span_of(span.code).start));
            let is_claim = match (is_call, is_bare) {
                // It may as well be a method of that name.
                (true, true) => !is_signature && !case.surroundings.calls_method(root),
                (true, false) => true,
                (false, _) => !is_bare && path == span.code && !is_among(ENDINGS, last),
            };
            let is_mapped = is_signature && case.entry(path).or(case.entry(last)).is_some();
            (is_claim && !is_mapped && !case.surroundings.binds(root)).then_some(Claim {
                code,
                span,
                expression,
                root,
                head,
                is_call,
                is_signature,
            })
        };
        case.pages()
            .flat_map(|code| code.snippets.spans.iter().map(move |span| (code, span)))
            .filter_map(claim)
            .collect()
    }

    fn judge<'c, 'a>(case: &'c Case<'c, 'a>, claims: Vec<Claim<'c, 'a>>) -> Examined<'a> {
        let evaluated: Vec<_> = claims.par_iter().filter_map(|claim| Some((claim, claim.evaluate(case)?))).collect();
        let mut examined = Examined::default();
        for of_page in evaluated.chunk_by(|one, other| std::ptr::eq(one.0.code, other.0.code)) {
            let mut mender = Mender::new(case, of_page[0].0.code);
            for (claim, (meaning, uses)) in of_page {
                let retry =
                    |code: &str| case.in_setting(claim.span, |it| claim.uses_by(case, meaning, code, it.unmarked()));
                for used in uses.iter().filter(|used| !claim.is_signature || used.fails() && !used.is_call) {
                    let site = Used { snippet: claim.span, language: meaning.language, used };
                    examined.add_use(case, ClaimKind::Example, &site, mender.remedy(&site, Some(&retry)));
                }
            }
        }
        examined
    }
}

impl<'c, 'a> Claim<'c, 'a> {
    /// Tries each thing that its first name could mean, and refutes only if all fail.
    fn evaluate(&self, case: &'c Case<'c, 'a>) -> Option<(Meaning<'c, 'a>, Vec<Use<'a>>)> {
        let mut meanings = case.surroundings.imported_meanings(self.root);
        if meanings.is_empty() {
            meanings.extend(case.mapped(self.root).and_then(|it| Meaning::declared(&case.libraries, self.root, it)));
        }
        if meanings.is_empty() && self.head.contains(['.', ':']) {
            meanings = case.surroundings.unimported_meanings(&case.libraries, self.root);
            // A value or a module of the same name is likelier.
            meanings.retain(|meaning| !meaning.is_only_a_type());
        }
        let outcome = |meaning| {
            let uses = case.in_setting(self.span, |setting| self.uses_by(case, &meaning, self.span.code, setting))?;
            Some((meaning, uses))
        };
        let outcomes: Vec<_> = meanings.into_iter().map(outcome).collect();
        let has_unknown = outcomes.iter().any(Option::is_none);
        let rank = |(_, uses): &(Meaning<'c, 'a>, Vec<Use<'a>>)| (uses.iter().any(Use::fails), uses.is_empty());
        let (meaning, mut uses) = outcomes.into_iter().flatten().min_by_key(rank)?;
        for used in uses.iter_mut().filter(|used| used.fails()) {
            let unknown =
                || has_unknown.then(|| format!("`{}` is also imported from a package that is not at hand", self.root));
            if let Some(doubt) =
                unknown().or_else(|| self.doubt_of_language(meaning.language, self.span.slice(&used.at)))
            {
                used.ending = Ending::Unverifiable(doubt);
            }
        }
        Some((meaning, uses))
    }

    /// The uses of `code`, which is that of the span, or that with other words in its expression.
    fn uses_by(
        &self,
        case: &Case<'c, 'a>,
        meaning: &Meaning<'c, 'a>,
        code: &str,
        setting: Setting<'_>,
    ) -> Option<Vec<Use<'a>>> {
        let start = self.expression.as_ptr().addr() - self.span.code.as_ptr().addr();
        let expression = code.get(start..code.len() + start + self.expression.len() - self.span.code.len())?;
        // If the arguments are a signature or prose, the callee's name is still checked.
        let parse = |code| Example::parse(meaning.language, Framing::Span, code).filter(|it| it.ast.is_whole());
        let example = parse(expression).or_else(|| parse(head_of(expression)?))?;
        let (shared, mut imports) = ((&case.libraries, &case.surroundings), Imports::default());
        let mut uses = Evaluation::new(shared, &example, &mut imports, setting).run_span(meaning, self.is_call)?;
        for place in uses.iter_mut().flat_map(|used| [&mut used.at].into_iter().chain(&mut used.callee)) {
            *place = place.start + start..place.end + start;
        }
        Some(uses)
    }

    /// A library may come in several languages, with other names in each.
    fn doubt_of_language(&self, language: Language, word: &str) -> Option<String> {
        let is_own = |fence: &Snippet<'a>| fence.content.language().is_some_and(|own| own.family() == language);
        let is_other = |(fence, parse): &(&Snippet<'a>, &Parse<'a>)| {
            let tag = fence.fence().map_or("", |fence| fence.tag()).to_lowercase();
            !is_own(fence) && (matches!(parse, Parse::Example(_)) || is_among(OTHER_LANGUAGES, &tag))
        };
        let mut others = self.code.fences().filter(is_other).map(|(fence, _)| fence.code);
        let has_own = self.code.snippets.fences.iter().any(is_own);
        let may_be_other = others.any(|code| !has_own || mentions(code, self.root) || mentions(code, word));
        may_be_other.then(|| "the page has code in another language, which it may be about".to_owned())
    }
}

/// All of an expression up to its first bracket.
fn head_of(expression: &str) -> Option<&str> {
    let head = regex!(r"^(?:await |new |@)?[A-Za-z_$][A-Za-z0-9_$]*(?:(?:\.|::)[A-Za-z_][A-Za-z0-9_]*)*");
    Some(head.find(expression)?.as_str())
}
