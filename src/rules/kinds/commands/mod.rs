//! Command lines, against the parser of a package at hand or of one of the skill's own scripts.

mod programs;
mod scripts;

use std::sync::Arc;

use self::programs::{Found, Known, Programs};
use super::case::{Case, PageCode};
use super::examined::{Examined, Ruling, Word};
use super::kind::Kind;
use crate::base::regex;
use crate::base::text::Span;
use crate::rules::check::ClaimKind;
use crate::rules::registry::Rule;
use crate::semantic::examples::Release;
use crate::semantic::programs::{Ending, Fault, Step};
use crate::skill::runners::{self, Invocation};
use crate::skill::snippet::{Content, Snippet};
use crate::syntax::shell::{self, Script};

pub(super) struct Commands;

pub(super) struct Claim<'c, 'a> {
    code: &'c PageCode<'a>,
    snippet: &'c Snippet<'a>,
    words: Vec<shell::Word>,
}

impl Kind for Commands {
    type Claim<'c, 'a: 'c> = Claim<'c, 'a>;

    fn read<'c, 'a>(case: &'c Case<'c, 'a>) -> Vec<Claim<'c, 'a>> {
        let mut claims = Vec::new();
        let own_names: Vec<_> =
            case.reading.pages.iter().flat_map(PageCode::scripts).flat_map(|(_, it)| &it.defined).collect();
        for code in case.pages() {
            let mut add = |snippet, commands: Vec<Vec<shell::Word>>| {
                let programs = commands.into_iter().filter(|words| !own_names.contains(&&words[0].text));
                claims.extend(programs.map(|words| Claim { code, snippet, words }));
            };
            for (fence, script) in code.scripts().filter(|(fence, _)| fence.content == Content::Shell) {
                add(fence, script.commands.clone());
            }
            let looks_like_one = regex!(r"^(?:\$ |[A-Z_]+=[^ ]* )*[a-z.$<{~][^ (=]* +[^ =(]");
            for span in
                code.snippets.spans.iter().filter(|span| span.code.contains(' ') && looks_like_one.is_match(span.code))
            {
                // In a table, a pipe is escaped.
                add(span, Script::parse(&span.code.replace("\\|", " |")).commands);
            }
        }
        claims
    }

    fn judge<'c, 'a>(case: &'c Case<'c, 'a>, mut claims: Vec<Claim<'c, 'a>>) -> Examined<'a> {
        let (mut examined, mut programs) = (Examined::default(), Programs::new(case));
        // The fences show which words of the sentences are programs.
        claims.sort_by_key(|claim| claim.snippet.fence().is_none());
        for claim in &claims {
            for invocation in runners::invocations(&claim.words) {
                match programs.find(claim, &invocation) {
                    Found::Nothing => {}
                    Found::NotAtHand(name) => _ = examined.reach.unread_programs.insert(name),
                    Found::Unread(name, ruling) => {
                        claim.record(case, &mut examined, (&invocation.head.span, &name), None, ruling)
                    }
                    Found::Program(program) => claim.follow(case, &mut examined, &invocation, program),
                }
            }
        }
        examined
    }
}

impl<'a> Claim<'_, 'a> {
    fn follow(
        &self,
        case: &Case<'_, 'a>,
        examined: &mut Examined<'a>,
        invocation: &Invocation<'_>,
        found: Known<'_, 'a>,
    ) {
        let own = Step { at: invocation.head.span.clone(), name: found.name.clone(), ending: Ending::Holds };
        // A bundled script that exists is a verified claim. A package's program that exists is none.
        let own = found.release.is_none().then_some(own);
        examined.reach.read.extend(found.release.iter().map(|release| release.name.clone()));
        for Step { at, name, ending } in own.into_iter().chain(found.program.follow(&found.name, invocation.arguments))
        {
            let ruling = match ending {
                Ending::Holds => Ruling::Holds,
                Ending::Unverifiable(reason) => Ruling::Unverifiable(reason),
                Ending::Fails(Fault::Command, explanation, hint) => {
                    Ruling::Fails(Rule::CommandUnknown, explanation, hint)
                }
                Ending::Fails(Fault::Flag, explanation, hint) => Ruling::Fails(Rule::FlagUnknown, explanation, hint),
                Ending::Fails(Fault::Value, explanation, hint) => Ruling::Fails(Rule::ValueInvalid, explanation, hint),
            };
            self.record(case, examined, (&at, &name), found.release.as_ref(), ruling.unless(|| found.doubt.clone()));
        }
    }

    fn record(
        &self,
        case: &Case<'_, 'a>,
        examined: &mut Examined<'a>,
        (at, name): (&Span, &str),
        release: Option<&Arc<Release>>,
        ruling: Ruling,
    ) {
        let (snippet, word) = (self.snippet, self.snippet.slice(at));
        let library = release.map_or(("", None), |release| (&release.name, release.version.as_deref()));
        let ruling = ruling.unless(|| case.excuse(snippet, word, &[word], library));
        let (page, span) = (snippet.page, snippet.span_of(word));
        examined.add_word(case, Word { kind: ClaimKind::Command, page, span, name, release }, ruling);
    }
}
