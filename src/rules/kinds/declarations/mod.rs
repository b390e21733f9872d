//! The members and values that a page lists for a library's type: in a declaration, or in a table.

mod fences;
mod tables;

use std::cell::LazyCell;

use super::case::Case;
use super::documented::survey;
use super::examined::Examined;
use super::kind::Kind;
use super::mending::Mender;
use super::used::Used;
use crate::rules::check::ClaimKind;
use crate::semantic::examples::{Evaluation, Imports, Item, Listed, Meaning, Use};
use crate::skill::snippet::Snippet;
use crate::syntax::Language;
use crate::syntax::example::Example;

pub(super) struct Declarations;

pub(super) struct Listing<'c, 'a> {
    /// The name of the type.
    subject: &'c str,
    /// A heading or a citation says that it is the library's. Otherwise only an import can.
    is_presented: bool,
    listed: Listed,
    /// Their spans are those of its code.
    items: Vec<Item<'c>>,
    written: Written<'c, 'a>,
}

enum Written<'c, 'a> {
    Fence(&'c Snippet<'a>, Language),
    Table(Box<Snippet<'a>>),
}

impl Kind for Declarations {
    type Claim<'c, 'a: 'c> = Listing<'c, 'a>;

    fn read<'c, 'a>(case: &'c Case<'c, 'a>) -> Vec<Listing<'c, 'a>> {
        let pages = case.pages().filter(|code| code.bundled.is_none());
        let all = pages.flat_map(|code| fences::read(case, code).into_iter().chain(tables::read(case, code)));
        all.filter(|listing| !listing.items.is_empty()).collect()
    }

    fn judge<'c, 'a>(case: &'c Case<'c, 'a>, listings: Vec<Listing<'c, 'a>>) -> Examined<'a> {
        let (mut examined, survey) = (Examined::default(), LazyCell::new(|| survey(case)));
        for listing in &listings {
            let (name, mut meanings) = (listing.subject, case.surroundings.imported_meanings(listing.subject));
            if listing.is_presented && meanings.is_empty() {
                let declared = case.mapped(name).or_else(|| Some(survey.as_ref()?.lookup(name)?.1));
                meanings.extend(declared.and_then(|declared| Meaning::declared(&case.libraries, name, declared)));
            }
            if listing.is_presented && meanings.is_empty() {
                meanings = case.surroundings.unimported_meanings(&case.libraries, name);
            }
            let Some((language, uses)) = listing.evaluate(case, meanings) else { continue };
            let page = case.pages().find(|code| std::ptr::eq(code.page(), listing.snippet().page));
            let Some(mut mender) = page.map(|page| Mender::new(case, page)) else { continue };
            for used in &uses {
                let site = Used { snippet: listing.snippet(), language, used };
                examined.add_use(case, ClaimKind::Declaration, &site, mender.remedy(&site, None));
            }
        }
        examined
    }
}

impl<'a> Listing<'_, 'a> {
    fn snippet(&self) -> &Snippet<'a> {
        match &self.written {
            Written::Fence(fence, _) => fence,
            Written::Table(table) => table,
        }
    }

    /// By the meaning of its subject that fits best. `None` if some meaning leads to no library at hand.
    fn evaluate<'c>(
        &self,
        case: &'c Case<'c, 'a>,
        mut meanings: Vec<Meaning<'c, 'a>>,
    ) -> Option<(Language, Vec<Use<'a>>)> {
        if let Written::Fence(_, language) = self.written {
            meanings.retain(|meaning| meaning.language == language.family());
        }
        let uses_by = |meaning: &Meaning<'c, 'a>| {
            let (words, shared) =
                (Example::of_words(meaning.language, self.snippet().code), (&case.libraries, &case.surroundings));
            let uses = case.in_setting(self.snippet(), |setting| {
                Evaluation::new(shared, &words, &mut Imports::default(), setting).run_listing(
                    meaning,
                    self.listed,
                    &self.items,
                )
            });
            Some((meaning.language, uses?))
        };
        let outcomes: Option<Vec<_>> = meanings.iter().map(uses_by).collect();
        outcomes?.into_iter().min_by_key(|(_, uses)| uses.iter().filter(|used| used.fails()).count())
    }
}
