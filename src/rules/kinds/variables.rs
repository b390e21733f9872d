//! The environment variables that bear a library's name, such as `KILN_HOME`.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::case::{Case, PageCode};
use super::examined::{Examined, Ruling, Word};
use super::kind::Kind;
use crate::base::regex;
use crate::base::text::mentions;
use crate::rules::check::ClaimKind;
use crate::rules::registry::Rule;
use crate::semantic::examples::Release;
use crate::semantic::programs::Hint;
use crate::semantic::programs::Spelling;
use crate::skill::snippet::Snippet;
use crate::source::{Contents, Ecosystem, Sought};
use crate::syntax::ast::{ExprKind, walk};
use crate::syntax::example::Example;

pub(super) struct Variables;

pub(super) struct Claim<'c, 'a> {
    snippet: &'c Snippet<'a>,
    /// A slice of the snippet's code, so that its address gives its place.
    name: &'a str,
}

/// A package, and the prefix that its own variables have.
struct Library<'a> {
    package: Contents<'a>,
    spelling: Spelling,
    prefix: &'a str,
}

impl Kind for Variables {
    type Claim<'c, 'a: 'c> = Claim<'c, 'a>;

    fn read<'c, 'a>(case: &'c Case<'c, 'a>) -> Vec<Claim<'c, 'a>> {
        let mut claims: Vec<_> = case.pages().flat_map(set_in).collect();
        claims.retain(|claim| regex!(r"^[A-Z][A-Z0-9]+(_+[A-Z0-9]+)+$").is_match(claim.name));
        claims
    }

    fn judge<'c, 'a>(case: &'c Case<'c, 'a>, claims: Vec<Claim<'c, 'a>>) -> Examined<'a> {
        let (mut examined, mut libraries) = (Examined::default(), BTreeMap::new());
        let settings = FxHashSet::from_iter(claims.iter().map(|claim| claim.name.as_ptr()));
        for Claim { snippet, name } in &claims {
            // `KILN_TOOLS_HOME` may be of `kiln-tools`, or else of `kiln`.
            let prefixes: Vec<_> = name.match_indices('_').take(2).map(|(at, _)| &name[..=at]).collect();
            prefixes
                .iter()
                .for_each(|&prefix| _ = libraries.entry(prefix).or_insert_with(|| Library::all_with(case, prefix)));
            let rulings =
                prefixes.iter().flat_map(|prefix| &libraries[prefix]).map(|library| (library, library.ruling(name)));
            let Some((library, ruling)) =
                rulings.min_by_key(|(_, it)| (!matches!(it, Ruling::Holds), matches!(it, Ruling::Fails(..))))
            else {
                continue;
            };
            let release = Release::of(&library.package);
            let ruling = ruling.unless(|| {
                let excuse = case.excuse(snippet, name, &[name], (&release.name, release.version.as_deref()));
                excuse.or_else(|| why_readers_own(case, name, library.prefix, &settings).map(str::to_owned))
            });
            let (page, span) = (snippet.page, snippet.span_of(name));
            examined.add_word(
                case,
                Word { kind: ClaimKind::Variable, page, span, name, release: Some(&release) },
                ruling,
            );
        }
        examined
    }
}

/// The variables that a page sets, or names as such.
fn set_in<'c, 'a>(code: &'c PageCode<'a>) -> Vec<Claim<'c, 'a>> {
    let mut claims = Vec::new();
    for (snippet, script) in code.scripts() {
        claims.extend(script.assigned.iter().map(|word| Claim { snippet, name: snippet.slice(&word.span) }));
    }
    for (snippet, example) in code.examples().filter(|(fence, _)| fence.code.contains(".env")) {
        claims.extend(set_by(example).into_iter().map(|name| Claim { snippet, name }));
    }
    let is_about_variables =
        |words: &&str| regex!(r"(?i-u)\b(env|environment|export|variables?)\b|\.env").is_match(words);
    for snippet in code.snippets.spans.iter().filter(|span| {
        span.code.starts_with(|first: char| first.is_ascii_uppercase() || first == 'e') && span.code.contains('_')
    }) {
        let found = regex!(r"^(?:export )?([A-Z0-9_]+)($|=)").captures(snippet.code);
        let found = found.filter(|found| !found[2].is_empty() || snippet.words_around().iter().any(is_about_variables));
        claims.extend(found.and_then(|found| Some(Claim { snippet, name: found.get(1)?.as_str() })));
    }
    claims.sort_by_key(|claim| claim.snippet.span_of(claim.name).start);
    claims
}

/// As in `os.environ["KILN_HOME"] = …` and `process.env.KILN_HOME = …`.
fn set_by<'a>(example: &Example<'a>) -> Vec<&'a str> {
    let mut names = Vec::new();
    walk(&example.ast.body, &mut |node| {
        names.extend(node.targets().into_iter().filter_map(|target| match &target.kind {
            ExprKind::Subscript(table, key)
                if matches!(table.last_name(), Some("environ" | "env")) && key.text().is_some() =>
            {
                Some(example.slice(&key.span).trim_matches(['"', '\'']))
            }
            ExprKind::Attribute(table, name) if table.last_name() == Some("env") => Some(example.slice(&name.span)),
            _ => None,
        }));
        true
    });
    names
}

/// `settings` are the places that only set a variable.
fn why_readers_own(
    case: &Case<'_, '_>,
    name: &str,
    prefix: &str,
    settings: &FxHashSet<*const u8>,
) -> Option<&'static str> {
    let snippets =
        || case.reading.pages.iter().flat_map(|code| code.snippets.fences.iter().chain(&code.snippets.spans));
    let reads_it = |snippet: &Snippet<'_>| {
        let is_elsewhere = |at: usize| !settings.contains(&snippet.code[at..].as_ptr());
        snippet.code != name && snippet.code.match_indices(name).map(|(at, _)| at).any(is_elsewhere)
            || mentions(snippet.code, prefix)
    };
    let is_usual = regex!(r"_(KEY|SECRET|TOKEN|PASSWORD|USER|USERNAME|URL|URI|DSN|ID|HOST|PORT|MODEL|VERSION|ENV)$");
    if snippets().any(reads_it) {
        Some("the skill's own code or configuration reads it")
    } else {
        is_usual.is_match(name).then_some("readers keep their own settings under such names")
    }
}

impl<'a> Library<'a> {
    /// The packages at hand that are named like `prefix`, and have a name that starts with it.
    fn all_with(case: &Case<'_, 'a>, prefix: &'a str) -> Vec<Self> {
        let name = prefix.trim_end_matches('_').to_lowercase().replace('_', "-");
        let library = |ecosystem| {
            let package = case.model.contents(Sought::Package(ecosystem, &name))?.ok()?;
            let spelling = Spelling::of_package(&package);
            let has_prefix =
                spelling.behind(prefix).next().is_some() || spelling.behind(&format!("{name}_\"")).next().is_some();
            has_prefix.then_some(Self { package, spelling, prefix })
        };
        [Ecosystem::Pypi, Ecosystem::Npm, Ecosystem::Cargo].into_iter().filter_map(library).collect()
    }

    fn takes_any_name(&self) -> bool {
        let loops = [
            "in os.environ:",
            "sorted(os.environ",
            "os.environ.items(",
            "keys(process.env",
            "entries(process.env",
            "env::vars(",
        ];
        let stem = self.prefix.trim_end_matches('_');
        let is_quoted =
            self.spelling.behind(stem).chain(self.spelling.behind(self.prefix)).any(|next| b"\"'".contains(&next));
        is_quoted && loops.iter().any(|code| self.spelling.behind(code).next().is_some())
    }

    fn ruling(&self, name: &str) -> Ruling {
        let ends_word = |next: u8| !next.is_ascii_alphanumeric() && next != b'_';
        let (package, field) = (&self.package.name, &name[self.prefix.len()..]);
        // A longer prefix, as `KILN_PLUGIN_` is, may take any rest.
        let stems = field.match_indices('_').map(|(at, _)| &name[..=self.prefix.len() + at]);
        let is_client =
            regex!(r"(?i-u)\b(client|sdk|bindings?|driver|wrapper|api|interface to)\b").is_match(&self.package.summary);
        let doubt = if self.spelling.behind(name).any(ends_word) {
            return Ruling::Holds;
        } else if field.split("__").all(|part| self.spelling.has(part)) {
            if self.spelling.behind(self.prefix).any(ends_word) {
                return Ruling::Holds;
            }
            "it spells the rest of it, and may put the two together"
        } else if stems.into_iter().any(|stem| self.spelling.behind(stem).any(ends_word)) {
            "it puts together names that start so"
        } else if self.takes_any_name() {
            "it goes through all variables, and may take any with its prefix"
        } else if let Some(gap) = self.spelling.gap {
            gap
        } else if is_client || self.package.has_parts_elsewhere() {
            "a server or another package of its family may read it"
        } else {
            return Ruling::Fails(Rule::VariableUnknown, format!("nothing reads `{name}`"), Hint::default());
        };
        Ruling::Unverifiable(format!("`{package}` does not spell it, but {doubt}"))
    }
}
