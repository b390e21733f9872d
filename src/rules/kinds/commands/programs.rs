//! From the first word of a command to the program that it runs.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Claim;
use super::scripts::{self, Located};
use crate::base::regex;
use crate::base::text::{folded, is_among};
use crate::rules::kinds::case::Case;
use crate::rules::kinds::examined::Ruling;
use crate::semantic::examples::Release;
use crate::semantic::programs::Program;
use crate::skill::runners::{Invocation, Target};
use crate::source::{Contents, Ecosystem, PackageSpec, Sought, path};
use crate::syntax::Language;

/// What every shell has, and the programs that only install or run others. They are not worth listing.
const BASICS: &str = ". : alias awk basename bash break bun bunx cargo cat cd chmod chown command continue cp cut date \
    diff dirname du echo env eval exec exit false find grep head kill ln ls mkdir mktemp mv node nohup npm npx pip pip3 \
    pnpm popd printf ps pushd pwd py python python3 read readlink realpath return rm sed seq set sh shift sleep sort \
    source sudo tail tar tee test time timeout touch tr trap true type uniq unzip uv uvx venv wait wc which xargs yarn zsh";
/// A package's program of such a name is most likely a namesake.
const SYSTEM_TOOLS: &str = "apt brew conda convert curl docker fd ffmpeg gh git go install java jq kubectl make open \
    rg serve ssh tree watch wget yq zip";

pub(super) enum Found<'p, 'a> {
    /// It is no claim.
    Nothing,
    NotAtHand(String),
    /// There is only a verdict on whether it exists.
    Unread(String, Ruling),
    Program(Known<'p, 'a>),
}

pub(super) struct Known<'p, 'a> {
    /// What messages call it.
    pub(super) name: String,
    pub(super) program: &'p Program<'a>,
    pub(super) release: Option<Arc<Release>>,
    /// Why the command line may be for another release.
    pub(super) doubt: Option<String>,
}

/// Each package is looked for once, and each parser read once.
pub(super) struct Programs<'c, 'a> {
    case: &'c Case<'c, 'a>,
    packages: FxHashMap<(Option<Ecosystem>, String), Option<Contents<'a>>>,
    parsed: FxHashMap<(String, String), Program<'a>>,
    /// Those that a fence runs.
    in_fences: FxHashSet<String>,
}

impl<'c, 'a> Programs<'c, 'a> {
    pub(super) fn new(case: &'c Case<'c, 'a>) -> Self {
        Self { case, packages: FxHashMap::default(), parsed: FxHashMap::default(), in_fences: FxHashSet::default() }
    }

    pub(super) fn find(&mut self, claim: &Claim<'c, 'a>, invocation: &Invocation<'_>) -> Found<'_, 'a> {
        let word = invocation.head.text.as_str();
        let (name, package) = match &invocation.target {
            Target::Script if let Some((_, name)) = word.rsplit_once("venv/bin/").or(word.rsplit_once("/.bin/")) => {
                (name.to_owned(), self.with_program(name, None))
            }
            // Such as `cnvkit.py`.
            Target::Script
                if !word.contains('/')
                    && claim.words[0].text == word
                    && let Some(package) = self.with_program(word, None) =>
            {
                (word.to_owned(), Some(package))
            }
            Target::Script => return self.script(claim, invocation),
            Target::Module => return self.module(claim, word),
            Target::Program(ecosystem) => (word.to_owned(), self.with_program(word, *ecosystem)),
            Target::Package { spec, program, is_downloaded } => self.of_package(spec, *program, *is_downloaded),
        };
        let Some(package) = package else { return not_at_hand(claim, &name) };
        if claim.snippet.fence().is_some() {
            self.in_fences.insert(name.clone());
        } else if !self.is_meant_in_prose(claim, &name, &package) {
            return Found::Nothing;
        }
        let doubt = match &invocation.target {
            Target::Package { spec, .. } => misfit(spec, &package),
            _ => None,
        };
        let (model, release) = (self.case.model, Release::of(&package));
        let Some(entry) = package.entry_of(&name).map(str::to_owned) else { return not_at_hand(claim, &name) };
        let key = (package.name.clone(), entry.clone());
        let program = self.parsed.entry(key).or_insert_with(|| Program::of_entry(model, package, &entry));
        Found::Program(Known { name, program, release: Some(release), doubt })
    }

    /// Without a registry, it is the package that has a program of this name.
    fn package(&mut self, ecosystem: Option<Ecosystem>, name: &str) -> Option<Contents<'a>> {
        let sought = ecosystem.map_or(Sought::Program(name), |ecosystem| Sought::Package(ecosystem, name));
        let model = self.case.model;
        self.packages.entry((ecosystem, name.to_owned())).or_insert_with(|| model.contents(sought)?.ok()).clone()
    }

    fn with_program(&mut self, name: &str, ecosystem: Option<Ecosystem>) -> Option<Contents<'a>> {
        let is_taken = is_among(BASICS, name) || is_among(SYSTEM_TOOLS, name);
        let may_be_at_hand = is_program_name(name) && (!is_taken || self.case.context.libraries.contains(&name));
        let package = may_be_at_hand.then(|| self.package(None, name))??;
        let is_meant = ecosystem.is_none_or(|own| own == package.ecosystem) && (!is_taken || package.place.is_none());
        is_meant.then_some(package)
    }

    /// The name of the program that a runner picks, and its package.
    fn of_package(
        &mut self,
        spec: &PackageSpec,
        program: Option<&str>,
        is_downloaded: bool,
    ) -> (String, Option<Contents<'a>>) {
        let own_name = program.unwrap_or(path::file_name(&spec.name));
        let local = (!is_downloaded).then(|| self.with_program(own_name, Some(spec.ecosystem))).flatten();
        let package = local.or_else(|| self.package(Some(spec.ecosystem), &spec.name));
        match package.as_ref().map(|package| &package.programs[..]) {
            Some([(only, _)]) if program.is_none() => (only.clone(), package),
            Some(_) => (own_name.to_owned(), package),
            None => (spec.name.clone(), None),
        }
    }

    /// Two words in a span may be any two words.
    fn is_meant_in_prose(&self, claim: &Claim<'c, 'a>, name: &str, package: &Contents<'a>) -> bool {
        let named = self.case.context.supply.into_iter().flat_map(|supply| supply.meant());
        package.place.is_none()
            || self.in_fences.contains(name)
            || claim.words[0].text != name
            || claim.words.iter().any(|word| word.text.starts_with('-'))
            || folded(&self.case.skill.layout.name).contains(&folded(name))
            || named.into_iter().any(|spec| package.is_named(&spec.name))
            || claim
                .snippet
                .words_around()
                .iter()
                .any(|words| regex!(r"(?i-u)\b(run|runs|commands?)\b").is_match(words))
    }

    fn module(&mut self, claim: &Claim<'c, 'a>, module: &str) -> Found<'_, 'a> {
        let top = module.split('.').next().unwrap_or_default();
        let is_own = self.case.libraries.is_bundled(top);
        let package = (!is_among(BASICS, top) && !is_own && is_program_name(top))
            .then(|| self.package(Some(Ecosystem::Pypi), top));
        let found = package.flatten().and_then(|package| Some((package.module_file(module, "__main__")?, package)));
        let Some((file, package)) = found else { return not_at_hand(claim, module) };
        let (model, release) = (self.case.model, Release::of(&package));
        let program = self
            .parsed
            .entry((package.name.clone(), file.path.clone()))
            .or_insert_with(|| Program::of_module(model, package, file));
        Found::Program(Known { name: module.to_owned(), program, release: Some(release), doubt: None })
    }

    fn script(&mut self, claim: &Claim<'c, 'a>, invocation: &Invocation<'_>) -> Found<'_, 'a> {
        let (model, bundle) = (self.case.model, &self.case.skill.bundle);
        let name = match scripts::locate(self.case, claim, invocation.head) {
            Located::Shipped(name) => name,
            Located::Unshipped(name, ruling) => return Found::Unread(name, ruling),
            Located::Elsewhere => return not_at_hand(claim, &invocation.head.text),
        };
        let Some(script) = bundle.get(&name) else { return Found::Unread(name, Ruling::Holds) };
        let program = self.parsed.entry((String::new(), name.clone())).or_insert_with(|| {
            let family = |file: &str| Language::of(file).map(Language::family);
            let beside =
                bundle.files.iter().filter(|file| family(&name).is_some() && family(&file.page.name) == family(&name));
            // A script that imports none of them is all that there is to search.
            let is_used = |file: &&_| script.may_use(file);
            let used = beside.clone().any(|file| is_used(&file)).then_some(beside).into_iter().flatten();
            Program::of_script(model, script.source(), &Vec::from_iter(used.map(|file| file.page.text().as_str())))
        });
        Found::Program(Known { name, program, release: None, doubt: None })
    }
}

fn is_program_name(word: &str) -> bool {
    regex!(r"^[A-Za-z@.][A-Za-z0-9_./-]{0,63}$").is_match(word)
}

/// Only what a fence on a page runs is surely a program that the reader is meant to have.
fn not_at_hand<'p, 'a>(claim: &Claim<'_, 'a>, name: &str) -> Found<'p, 'a> {
    let is_program = claim.snippet.fence().is_some() && claim.code.bundled.is_none() && is_program_name(name);
    let is_basic = is_among(BASICS, name) || name.starts_with(char::is_uppercase) || name.starts_with("python3.");
    if is_program && !is_basic { Found::NotAtHand(name.to_owned()) } else { Found::Nothing }
}

/// Why a runner that is given `spec` may get another release than `package`.
fn misfit(spec: &PackageSpec, package: &Contents<'_>) -> Option<String> {
    let is_other = match package.version.as_deref() {
        _ if spec.is_tag() => !package.is_download() && package.place.is_some() || spec.version().is_some(),
        version => !spec.admits(version?),
    };
    is_other.then(|| format!("the line is for {spec}, and another version may be read"))
}
