//! The packages that a skill tells its reader to install, each at the version that it names.

mod clients;
mod commands;
mod front_matter;
mod indexes;
mod manifests;
mod namings;
mod prose;

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use self::commands::Origin;
use self::indexes::OwnIndex;
pub(super) use self::manifests::in_file;
use self::namings::{Form, Naming};
use super::{Page, Skill};
use crate::base::text::Span;
use crate::base::{limits, regex};
use crate::source::{Ecosystem, Named, PackageSpec};

/// All that a skill says about which packages it needs.
#[derive(Default)]
pub(crate) struct Requirements<'a> {
    /// In the order in which they are first named.
    pub(crate) named: Vec<Named>,
    /// For each of those, the page and line that decide its version.
    pub(crate) places: Vec<(&'a Page, u32)>,
    /// Each word of its prose that has a version beside it, with that version.
    pub(crate) stated: Vec<(String, String)>,
    /// What its commands ask the default registry for, and nothing in the skill says may come from elsewhere.
    pub(crate) installs: Vec<Install<'a>>,
}

pub(crate) struct Install<'a> {
    pub(crate) spec: PackageSpec,
    pub(crate) page: &'a Page,
    pub(crate) span: Span,
}

impl Skill {
    pub(crate) fn requirements(&self) -> Requirements<'_> {
        let Some((first, others)) = self.pages.split_first() else { return Requirements::default() };
        let fields = first.frontmatter().and_then(Result::ok).unwrap_or_default();
        let origin = Origin::DefaultRegistry;
        let declared = |spec| Naming {
            spec,
            page: first,
            block: 1,
            form: Form::FrontMatter,
            origin,
            may_be_old: false,
            in_command: None,
        };
        let mut namings: Vec<_> = front_matter::listed(self, &fields).into_iter().map(declared).collect();
        // An index that the first page sets holds on the others.
        let mut of_first = FxHashSet::default();
        namings.extend(namings::in_page(first, &self.layout.name, &mut of_first));
        let mut indexes = of_first.clone();
        for page in others {
            let mut of_page = of_first.clone();
            namings.extend(namings::in_page(page, &self.layout.name, &mut of_page));
            indexes.extend(of_page);
        }
        let is_public = |naming: &Naming<'_>| !OwnIndex::serving(&naming.spec).iter().any(|it| indexes.contains(it));
        namings.extend(self.bundle.files.iter().flat_map(namings::in_bundled).filter(is_public));
        namings.retain(|naming| !is_placeholder(&naming.spec.name));
        let installs = installs(&namings, &indexes);
        let private = private_packages(&namings);
        namings.retain(|naming| naming.origin == Origin::DefaultRegistry && !private.contains(&naming.spec.bare()));

        let stated = [front_matter::stated(&fields), prose::stated(first, &fields)].concat();
        let (mut named, places) = named(&namings);
        for Named { spec, is_from_prose, .. } in named.iter_mut().filter(|named| !named.spec.has_version()) {
            let beside_name = || stated.iter().find(|(word, _)| spec.is_named(spec.ecosystem, word));
            let version = front_matter::version_of(self, &fields, spec).or_else(|| Some(&beside_name()?.1));
            if let Some(versioned) = version.and_then(|version| spec.as_stated(version)) {
                (*spec, *is_from_prose) = (versioned, true);
            }
        }
        Requirements { named, places, stated, installs }
    }
}

/// Those that the skill first installs from elsewhere. The default registry's namesake is never meant.
fn private_packages(namings: &[Naming<'_>]) -> FxHashSet<PackageSpec> {
    let mut first_origins = FxHashMap::default();
    for naming in namings.iter().filter(|naming| naming.form == Form::Command) {
        first_origins.entry(naming.spec.bare()).or_insert(naming.origin);
    }
    first_origins.into_iter().filter(|(_, origin)| *origin == Origin::Elsewhere).map(|(package, _)| package).collect()
}

/// One for each package, with the place that decides it.
fn named<'a>(namings: &[Naming<'a>]) -> (Vec<Named>, Vec<(&'a Page, u32)>) {
    let (mut packages, mut index_of) = (Vec::<Vec<&Naming<'a>>>::new(), FxHashMap::default());
    let block_of = |naming: &Naming<'_>| (std::ptr::from_ref(naming.page), naming.block, naming.spec.ecosystem);
    let mut blocks = FxHashMap::<_, Vec<String>>::default();
    for naming in namings {
        let index = *index_of.entry(naming.spec.bare()).or_insert(packages.len());
        match packages.get_mut(index) {
            Some(namings) => namings.push(naming),
            None => packages.push(vec![naming]),
        }
        let together = blocks.entry(block_of(naming)).or_default();
        if together.len() < limits::NEIGHBOURS && !together.contains(&naming.spec.name) {
            together.push(naming.spec.name.clone());
        }
    }
    let chosen: Vec<_> = packages.iter().map(|namings| choose(namings)).collect();
    // pip installs one version of a package, so a bound on the same page holds whichever line sets it.
    let is_bound = |(spec, naming): &&(PackageSpec, &Naming<'_>)| {
        spec.ecosystem == Ecosystem::Pypi && !spec.is_open() && !naming.may_be_old
    };
    let bounds: Vec<_> = chosen.iter().filter(is_bound).take(limits::NEIGHBOURS).collect();
    let named = |(namings, (spec, decisive)): (&Vec<&Naming<'_>>, &(PackageSpec, &Naming<'a>))| {
        let extras = BTreeSet::from_iter(namings.iter().flat_map(|naming| naming.spec.extras.iter().cloned()));
        let mut together = blocks[&block_of(decisive)].clone();
        let on_page = bounds
            .iter()
            .filter(|(bound, naming)| std::ptr::eq(naming.page, decisive.page) && !together.contains(&bound.name));
        together.extend(on_page.map(|(bound, _)| bound.name.clone()).collect::<Vec<_>>());
        let mut spec = spec.clone();
        spec.extras = extras.into_iter().collect();
        (Named { spec, together, is_from_prose: false }, (decisive.page, decisive.block))
    };
    packages.iter().zip(&chosen).map(named).unzip()
}

fn installs<'a>(namings: &[Naming<'a>], indexes: &FxHashSet<OwnIndex>) -> Vec<Install<'a>> {
    let elsewhere = namings.iter().filter(|naming| naming.origin == Origin::Elsewhere);
    let elsewhere: FxHashSet<_> = elsewhere.map(|naming| naming.spec.bare()).collect();
    let is_public = |spec: &PackageSpec| {
        let is_local_build = spec.version().is_some_and(|version| version.contains('+'));
        let may_be_placeholder =
            regex!(r"(^|[-/])(name|package-name|path-to)($|-)|^@(my\w*|app|monorepo)/").is_match(&spec.name);
        !is_local_build
            && !may_be_placeholder
            && !elsewhere.contains(&spec.bare())
            && !OwnIndex::serving(spec).iter().any(|index| indexes.contains(index))
    };
    let install = |naming: &Naming<'a>| {
        let is_placeholder =
            matches!(naming.spec.range().or(naming.spec.version()), Some("1.2.3" | "0.0.0" | "version" | "tag" | "x"));
        let spec = if is_placeholder { naming.spec.latest() } else { naming.spec.clone() };
        Some(Install { spec, page: naming.page, span: naming.in_command.clone()? })
    };
    namings.iter().filter(|naming| is_public(&naming.spec)).filter_map(install).collect()
}

/// The page that first names a package decides, since others tell of upgrades and workarounds. Of several versions, an
/// older one is there for those who cannot have the newest.
fn choose<'n, 'a>(namings: &[&'n Naming<'a>]) -> (PackageSpec, &'n Naming<'a>) {
    let decides = |naming: &&Naming<'_>| {
        std::ptr::eq(naming.page, namings[0].page) || regex!(r"(?i)install|set-?up|start").is_match(&naming.page.name)
    };
    let has_current = namings.iter().any(|naming| !naming.may_be_old);
    let mut deciding: Vec<_> =
        namings.iter().copied().filter(decides).filter(|naming| !(has_current && naming.may_be_old)).collect();
    if deciding.iter().any(|naming| naming.form == Form::Command) {
        deciding.retain(|naming| !matches!(naming.form, Form::Manifest | Form::Runner));
    }
    let plain = deciding.iter().copied().find(|naming| !naming.spec.has_version());
    // Beside a plain install, an upper bound or a tag such as `beta` is for a special case.
    let is_special = |spec: &PackageSpec| {
        plain.is_some() && spec.version().is_some() && spec.range().is_none_or(|range| range.starts_with(['<', '!']))
    };
    let height = |naming: &&Naming<'_>| -> Vec<u64> {
        let Some(range) = naming.spec.version() else { return vec![u64::MAX] };
        let number = regex!(r"[0-9]+(\.[0-9]+)*").find(range).map_or("", |found| found.as_str());
        number.split('.').filter_map(|part| part.parse().ok()).collect()
    };
    let versioned = deciding.iter().copied().filter(|naming| naming.spec.has_version() && !is_special(&naming.spec));
    let unversioned = plain.unwrap_or(namings[0]);
    match versioned.rev().max_by_key(height) {
        Some(naming) => (naming.spec.clone(), naming),
        None => (unversioned.spec.latest(), unversioned),
    }
}

fn is_placeholder(name: &str) -> bool {
    regex!(r"(?i)^@?((my|your|some|other|example|org|scope|company|acme|repo|workspace|internal|private|local|custom|sample)[-_/]|(my|your)(org|company|scope|team|name)/|(my|your)?(package|pkg|lib|library|app|project|crate|module|plugin|dep|dependency)([-_]?(name|[a-c]))?[0-9]?$|(foo|bar|baz|name|xxx|xyz)$)")
        .is_match(name)
}
