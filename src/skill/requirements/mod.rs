//! The packages that a skill tells its reader to install, each at the version that it names.

mod commands;
mod front_matter;

use std::cell::LazyCell;

use rustc_hash::FxHashMap;

use super::markdown::{Block, Fence, code_spans};
use super::stance::{self, Stance};
use super::{Page, Skill};
use crate::base::regex;
use crate::source::{Ecosystem, PackageSpec, cargo_dependencies};

/// One place that names a package.
struct Naming<'a> {
    spec: PackageSpec,
    page: &'a Page,
    /// Its line speaks of something old, which may be this version.
    may_be_old: bool,
}

impl Skill {
    /// In the order in which they are first named.
    pub(crate) fn named_packages(&self) -> Vec<PackageSpec> {
        let Some(first) = self.pages.first() else { return Vec::new() };
        let fields = first.frontmatter().and_then(Result::ok).unwrap_or_default();
        let declared =
            front_matter::listed(self, &fields).into_iter().map(|spec| Naming { spec, page: first, may_be_old: false });
        let in_pages = self.pages.iter().flat_map(named_in);
        let (mut packages, mut index_of) = (Vec::<Vec<Naming<'_>>>::new(), FxHashMap::default());
        for naming in declared.chain(in_pages).filter(|naming| !is_placeholder(&naming.spec.name)) {
            let index = *index_of.entry(naming.spec.latest()).or_insert(packages.len());
            match packages.get_mut(index) {
                Some(namings) => namings.push(naming),
                None => packages.push(vec![naming]),
            }
        }
        let chosen = packages.iter().map(|namings| choose(namings));
        chosen
            .map(|spec| if spec.has_version() { spec } else { front_matter::with_version(self, &fields, spec) })
            .collect()
    }
}

/// The page that first names a package decides, since others tell of upgrades and workarounds. Of several versions, an
/// older one is there for those who cannot have the newest.
fn choose(namings: &[Naming<'_>]) -> PackageSpec {
    let decides = |naming: &&Naming<'_>| {
        std::ptr::eq(naming.page, namings[0].page) || regex!(r"(?i)install|set-?up|start").is_match(&naming.page.name)
    };
    let has_current = namings.iter().any(|naming| !naming.may_be_old);
    let deciding = namings.iter().filter(decides).filter(|naming| !(has_current && naming.may_be_old));
    let specs: Vec<_> = deciding.map(|naming| &naming.spec).collect();
    let has_plain = specs.iter().any(|spec| !spec.has_version());
    // Beside a plain install, an upper bound or a tag such as `beta` is for a special case.
    let is_special = |spec: &PackageSpec| {
        has_plain && spec.version().is_some() && spec.range().is_none_or(|range| range.starts_with(['<', '!']))
    };
    let height = |spec: &&PackageSpec| -> Vec<u64> {
        let Some(range) = spec.version() else { return vec![u64::MAX] };
        let number = regex!(r"[0-9]+(\.[0-9]+)*").find(range).map_or("", |found| found.as_str());
        number.split('.').filter_map(|part| part.parse().ok()).collect()
    };
    let versioned = specs.iter().copied().filter(|spec| spec.has_version() && !is_special(spec));
    versioned.rev().max_by_key(height).map_or_else(|| namings[0].spec.latest(), PackageSpec::clone)
}

fn is_placeholder(name: &str) -> bool {
    regex!(r"(?i)^@?((my|your|some|example|org|scope|company|acme)[-_/]|(my|your)?(package|pkg|lib|library|app|project|crate|module)([-_]?name)?[0-9]?$|(foo|bar|name)$)")
        .is_match(name)
}

/// What the fences and code spans of a page name. A version that is shown as wrong or past is dropped.
fn named_in(page: &Page) -> Vec<Naming<'_>> {
    let (mut found, stance) = (Vec::new(), LazyCell::new(|| Stance::of(page)));
    let mut add = |line: u32, specs: Vec<PackageSpec>, remarks: &[&str]| {
        for spec in specs {
            let is_disowned = || stance.disowns(line) || remarks.iter().any(|remark| stance::is_crossed_out(remark));
            let spec = if spec.has_version() && is_disowned() { spec.latest() } else { spec };
            let may_be_old = remarks.iter().any(|remark| stance::hints_at_old_version(remark));
            found.push((line, Naming { spec, page, may_be_old }));
        }
    };
    for fence in page.fences() {
        add(fence.opening, in_manifest(fence), &[]);
        let mut above = "";
        for line in fence.code().replace("\\\n", " ").lines() {
            add(fence.opening, commands::packages(line), &[line, above]);
            above = if line.trim_start().starts_with('#') { line } else { "" };
        }
    }
    for line in page.lines().filter(|line| matches!(line.block, Block::Prose | Block::Row)) {
        let specs = code_spans(line.content).flat_map(|(code, _)| commands::packages(code)).collect();
        add(line.number, specs, &[line.content]);
    }
    found.sort_by_key(|(line, _)| *line);
    found.into_iter().map(|(_, naming)| naming).collect()
}

/// The dependencies in a piece of a `package.json` or a `Cargo.toml`.
fn in_manifest(fence: &Fence) -> Vec<PackageSpec> {
    match fence.tag().to_lowercase().as_str() {
        "toml" => {
            let ranges = cargo_dependencies(fence.code());
            ranges.iter().filter_map(|(name, range)| PackageSpec::new(Ecosystem::Cargo, name, Some(range))).collect()
        }
        "json" | "jsonc" => {
            let tables = regex!(r#""(?:d|devD)ependencies"\s*:\s*\{([^{}]*)\}"#).captures_iter(fence.code());
            let pairs = tables
                .filter_map(|table| table.get(1))
                .flat_map(|table| regex!(r#""([^"]+)"\s*:\s*"([^"]*)""#).captures_iter(table.as_str()));
            pairs.filter_map(|pair| PackageSpec::new(Ecosystem::Npm, &pair[1], Some(&pair[2]))).collect()
        }
        _ => Vec::new(),
    }
}
