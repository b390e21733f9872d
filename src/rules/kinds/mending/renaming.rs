//! Puts another name in the place of one that is at fault, and wherever an import has bound it.

use super::remedy::Replacement;
use crate::base::regex;
use crate::base::text::{Span, is_whole_word, is_word_char};
use crate::rules::finding::NoFix;
use crate::rules::kinds::case::{Case, PageCode};
use crate::rules::kinds::used::Used;
use crate::semantic::dialect;
use crate::syntax::ast::{ExprKind, Import, ImportBinding, Node, Stmt, StmtKind, walk};
use crate::syntax::example::Example;

/// A key or a value may stand in quotes.
pub(super) fn name_in(word: &str) -> &str {
    word.trim_matches(['"', '\'', '`'])
}

/// The replacements in the code of `site`, in its order.
pub(super) fn in_snippet<'a>(page: &PageCode<'a>, site: &Used<'_, 'a>, name: &str) -> Vec<Replacement> {
    let mut all = vec![at_fault(page, site, name)];
    if let Some(example) = example_of(page, site).filter(|example| binds_own_name(example, &site.used.at)) {
        all.extend(readings(example, site.word()).into_iter().map(|span| (span, name.to_owned())));
        all.sort_by_key(|(span, _)| span.start);
    }
    all
}

/// All of them, as places in the page.
pub(super) fn in_page<'a>(
    case: &Case<'_, 'a>,
    page: &PageCode<'a>,
    site: &Used<'_, 'a>,
    name: &str,
) -> Result<Vec<Replacement>, NoFix> {
    let (old, (span, new)) = (site.word(), at_fault(page, site, name));
    let mut all = vec![(site.snippet.in_page(&span), new)];
    if !example_of(page, site).is_some_and(|example| binds_own_name(example, &site.used.at)) {
        return Ok(all);
    }
    let is_akin = |example: &Example<'_>| example.language.family() == site.language.family();
    let leans_on_it = |other: &PageCode<'a>| {
        let mut examples = other.examples().map(|(_, example)| example).filter(|example| is_akin(example));
        examples.find(|it| it.code.contains(old)).is_some_and(|it| !imports(it, old) && !readings(it, old).is_empty())
    };
    let is_taken = |name: &str| case.surroundings.binds(name) || case.surroundings.has_rival_imports(name);
    if is_taken(old) || is_taken(name) || case.reading.pages.iter().any(leans_on_it) {
        return Err("other code of the skill uses that name too".into());
    }
    let from_here = page.examples().skip_while(|(fence, _)| !std::ptr::eq(*fence, site.snippet));
    for (index, (fence, example)) in from_here.filter(|(_, example)| is_akin(example)).enumerate() {
        if index > 0 && imports(example, old) {
            break;
        }
        let (places, release) = (readings(example, old), &site.used.release);
        let library = (release.name.as_str(), release.version.as_deref());
        let is_marked = |span: &Span| case.excuse(fence, fence.slice(span), &[old], library).is_some();
        let is_stranded = |span: Span| !places.contains(&span) && (index > 0 || span != site.used.at);
        if places.iter().any(|span| is_marked(span) || is_shorthand(example, span))
            || spellings(example, old).any(is_stranded)
        {
            return Err("not each use of that name can simply be renamed".into());
        }
        all.extend(places.iter().map(|span| (fence.in_page(span), name.to_owned())));
    }
    Ok(all)
}

fn at_fault<'a>(page: &PageCode<'a>, site: &Used<'_, 'a>, name: &str) -> Replacement {
    let (word, at) = (site.word(), site.used.at.clone());
    let old = name_in(word);
    let is_also_variable = example_of(page, site).map_or_else(
        || dialect(site.language).has_option_objects && stands_alone_in_braces(site.snippet.code, &at),
        |example| is_shorthand(example, &at),
    );
    // In `{ maxRows }` the key is renamed, and the variable is not.
    (at, if is_also_variable { format!("{name}: {old}") } else { word.replacen(old, name, 1) })
}

fn example_of<'p, 'a>(page: &'p PageCode<'a>, site: &Used<'_, 'a>) -> Option<&'p Example<'a>> {
    page.examples().find(|(fence, _)| std::ptr::eq(*fence, site.snippet)).map(|(_, example)| example)
}

fn any_import(example: &Example<'_>, is_it: impl Fn(&Import) -> bool) -> bool {
    let mut found = false;
    walk(&example.ast.body, &mut |node| {
        found |= matches!(node, Node::Stmt(Stmt { kind: StmtKind::Import(all), .. }) if all.iter().any(&is_it));
        !found
    });
    found
}

fn imports(example: &Example<'_>, name: &str) -> bool {
    any_import(example, |import| import.bound_name().is_some_and(|bound| bound.text == name))
}

/// Whether an import takes the name at `span`, and gives it no other.
fn binds_own_name(example: &Example<'_>, span: &Span) -> bool {
    any_import(example, |import| matches!(&import.binding, ImportBinding::As(local) if local.span == *span))
}

/// Where the variable `name` is read.
fn readings(example: &Example<'_>, name: &str) -> Vec<Span> {
    let mut places = Vec::new();
    walk(&example.ast.body, &mut |node| {
        let named = node.expr().filter(|expr| expr.name() == Some(name) && example.slice(&expr.span) == name);
        places.extend(named.map(|expr| expr.span.clone()));
        true
    });
    places.sort_by_key(|span| span.start);
    places.dedup();
    places
}

/// Whether one word is both a key and the variable that it is given, or is bound to.
fn is_shorthand(example: &Example<'_>, span: &Span) -> bool {
    let mut found = false;
    walk(&example.ast.body, &mut |node| {
        found |= match node.expr().map(|expr| &expr.kind) {
            Some(ExprKind::Object(entries)) => entries.iter().any(|it| {
                // The variable may have a default behind it.
                it.key.as_ref().is_some_and(|key| key.span == *span) && it.value.span.start == span.start
            }),
            Some(ExprKind::Call(call)) => call
                .arguments
                .iter()
                .any(|it| it.keyword().is_some_and(|key| key.span == *span) && it.value.span == *span),
            _ => false,
        };
        !found
    });
    found
}

/// The same for a code span, whose tree is not kept.
fn stands_alone_in_braces(code: &str, span: &Span) -> bool {
    let (before, after) = (code[..span.start].trim_end(), code[span.end..].trim_start());
    code[span.clone()].starts_with(is_word_char) && before.ends_with(['{', ',']) && after.starts_with(['}', ','])
}

/// Where `name` stands in the code or its strings, other than behind a dot. An export list or a tag may use it too.
fn spellings<'e>(example: &'e Example<'_>, name: &'e str) -> impl Iterator<Item = Span> + 'e {
    let code = example.code;
    let is_elsewhere = |at: usize| {
        let before = code[..at].rsplit('\n').next().unwrap_or_default();
        regex!(r"[\w)\]]\.$|(^|\s)(#|//) ").is_match(before)
    };
    let all = code.match_indices(name).map(|(at, _)| at..at + name.len());
    all.filter(move |span| is_whole_word(code, span.clone()) && !is_elsewhere(span.start))
}
