//! What is read once for all kinds of claim.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::rules::context::Context;
use crate::rules::placement::{self, Placement};
use crate::rules::signatures;
use crate::semantic::examples::{Libraries, Pairing, Setting, Surroundings};
use crate::semantic::{Answer, Model};
use crate::skill::bundle::Bundled;
use crate::skill::inventory::Inventory;
use crate::skill::requirements::Install;
use crate::skill::snippet::{Content, Snippet, Snippets};
use crate::skill::{Page, Skill};
use crate::source::{Source, SourceFile, path};
use crate::syntax::ast::{Expr, walk};
use crate::syntax::example::{Example, Framing};
use crate::syntax::shell::Script;
use crate::syntax::{self, Language};

/// A skill's map with its cited files, and its code, parsed.
pub(super) struct Reading<'a> {
    context: &'a Context<'a>,
    pub(super) pairing: Pairing,
    pub(super) cited: Vec<(&'a Source, &'a SourceFile)>,
    pub(super) placements: Vec<Placement<'a>>,
    /// Its pages, and then its files of code.
    pub(super) pages: Vec<PageCode<'a>>,
    inventory: OnceLock<Inventory<'a>>,
    installs: OnceLock<Vec<Install<'a>>>,
}

pub(super) struct PageCode<'a> {
    pub(super) snippets: Snippets<'a>,
    /// One for each fence.
    parses: Vec<Parse<'a>>,
    pub(super) bundled: Option<&'a Bundled>,
}

pub(super) enum Parse<'a> {
    Example(Example<'a>),
    Shell(Script),
    /// A bundled file that does not parse, as templates do not.
    Template,
    TooSlow,
    Unread,
}

pub(super) struct Case<'c, 'a> {
    pub(super) context: &'a Context<'a>,
    pub(super) skill: &'a Skill,
    pub(super) reading: &'c Reading<'a>,
    /// Resolves names both in the source and in the installed packages.
    pub(super) model: &'a Model<'a>,
    pub(super) libraries: Libraries<'a>,
    /// What the examples on its pages say together.
    pub(super) surroundings: Surroundings<'c>,
    entries: FxHashMap<&'a str, Option<&'c Placement<'a>>>,
}

impl<'a> Reading<'a> {
    pub(super) fn of(context: &'a Context<'a>, pairing: Pairing) -> Self {
        let pages = context.skill.pages.par_iter().map(|page| (page, None));
        let files = context.skill.bundle.files.par_iter().map(|file| (&file.page, Some(file)));
        // An SKF skill has a large inventory, so it is read while the cited files are parsed.
        let inventory = || (!context.skill.is_plain()).then(|| Inventory::read(context.skill));
        let ((cited, placements), (inventory, pages)) = rayon::join(
            || (placement::parse_cited(context), placement::place(context, context.skill.entries())),
            || {
                rayon::join(inventory, || {
                    pages.chain(files).map(|(page, bundled)| PageCode::of(page, bundled)).collect()
                })
            },
        );
        let inventory = inventory.map_or_else(OnceLock::new, OnceLock::from);
        Self { context, pairing, cited, placements, pages, inventory, installs: OnceLock::new() }
    }

    pub(super) fn inventory(&self) -> &Inventory<'a> {
        self.inventory.get_or_init(|| Inventory::read(self.context.skill))
    }

    pub(super) fn installs(&self) -> &[Install<'a>] {
        self.installs.get_or_init(|| self.context.skill.requirements().installs)
    }

    pub(super) fn finish(self) -> (Vec<Placement<'a>>, Inventory<'a>) {
        (self.placements, self.inventory.into_inner().unwrap_or_else(|| Inventory::read(self.context.skill)))
    }
}

impl<'a> PageCode<'a> {
    fn of(page: &'a Page, bundled: Option<&'a Bundled>) -> Self {
        let snippets = Snippets::of(page);
        snippets.fences.iter().filter_map(|fence| fence.content.language()).take(1).for_each(syntax::prepare);
        let parse = |fence: &Snippet<'a>| match fence.content {
            Content::Code(language, framing) => match Example::parse(language, framing, fence.code) {
                Some(example) if bundled.is_some() && example.unparsed().is_some() => Parse::Template,
                parsed => parsed.map_or(Parse::TooSlow, Parse::Example),
            },
            Content::Untagged(language) => {
                let whole = Example::parse(language, Framing::Plain, fence.code).filter(|it| it.ast.is_whole());
                whole.map_or(Parse::Unread, Parse::Example)
            }
            Content::Shell | Content::Variables => Parse::Shell(Script::parse(fence.code)),
            Content::Other => Parse::Unread,
        };
        Self { parses: snippets.fences.par_iter().map(parse).collect(), snippets, bundled }
    }

    pub(super) fn page(&self) -> &'a Page {
        self.snippets.page
    }

    pub(super) fn fences(&self) -> impl Iterator<Item = (&Snippet<'a>, &Parse<'a>)> {
        self.snippets.fences.iter().zip(&self.parses)
    }

    pub(super) fn examples(&self) -> impl Iterator<Item = (&Snippet<'a>, &Example<'a>)> {
        self.fences().filter_map(|(fence, parse)| if let Parse::Example(it) = parse { Some((fence, it)) } else { None })
    }

    pub(super) fn scripts(&self) -> impl Iterator<Item = (&Snippet<'a>, &Script)> {
        self.fences().filter_map(|(fence, parse)| if let Parse::Shell(it) = parse { Some((fence, it)) } else { None })
    }
}

impl<'c, 'a> Case<'c, 'a> {
    pub(super) fn new(reading: &'c Reading<'a>) -> Self {
        let (context, skill) = (reading.context, reading.context.skill);
        let (model, entries, pages) =
            (context.model_for_examples(), unique_entries(&reading.placements), &reading.pages[..skill.pages.len()]);
        let mut surroundings = Surroundings::default();
        pages.iter().flat_map(PageCode::examples).for_each(|(_, example)| surroundings.add(example));
        let (cited, exports) =
            (reading.cited.iter().map(|(_, file)| *file).collect(), mapped_exports(model, &entries, pages));
        let libraries = Libraries::new(model, cited, &context.libraries, bundled_names(skill), exports);
        Self { context, skill, reading, model, libraries, surroundings, entries }
    }

    /// The pages and files whose claims are asked for.
    pub(super) fn pages(&self) -> impl Iterator<Item = &'c PageCode<'a>> + use<'c, 'a> {
        let skill = self.skill;
        self.reading.pages.iter().filter(|code| skill.is_audited(&code.page().document.path))
    }

    /// The map's only entry of this name.
    pub(super) fn entry(&self, name: &str) -> Option<&'c Placement<'a>> {
        self.entries.get(name).copied().flatten()
    }

    pub(super) fn mapped(&self, name: &str) -> Option<Answer<'a>> {
        top_level(self.model, self.entry(name)?)
    }

    /// Why `part` of a snippet, which uses `names`, need not work with the library of this name and version.
    pub(super) fn excuse(
        &self,
        snippet: &Snippet<'a>,
        part: &str,
        names: &[&str],
        library: (&str, Option<&str>),
    ) -> Option<String> {
        snippet.excuse(part, names, library).or_else(|| self.misfit(snippet.page, library.0, library.1?))
    }

    /// Why a page or file is for another version of a library than this.
    pub(super) fn misfit(&self, page: &Page, library: &str, version: &str) -> Option<String> {
        let file =
            page.fences().first().filter(|whole| whole.opening == 0).and_then(|_| self.skill.bundle.get(&page.name));
        let own = file.and_then(|file| file.requirements.iter().find(|spec| spec.is_named(spec.ecosystem, library)));
        match own {
            Some(spec) => {
                (!spec.admits(version)).then(|| format!("the file is for {spec}, and another version is read"))
            }
            None => {
                let meant = self.libraries.supply()?.wishes().misfit(library, version)?;
                Some(format!("the skill is for {meant}, and another version is installed"))
            }
        }
    }

    /// Runs `evaluate` with what the page says of `snippet`.
    pub(super) fn in_setting<T>(&self, snippet: &Snippet<'a>, evaluate: impl FnOnce(Setting<'_>) -> T) -> T {
        evaluate(Setting {
            stance: &|part, names, library| self.excuse(snippet, part, names, library),
            line: snippet.line(),
            section_end: snippet.page.section_end(snippet.line()),
            words: &|| snippet.words_around().join(" "),
            pairing: self.reading.pairing,
        })
    }
}

/// The names by which code may import the files that the skill brings along.
fn bundled_names(skill: &Skill) -> Vec<String> {
    let scripts = skill.bundle.paths.iter().filter(|file| Language::of(file).is_some());
    let names = scripts.flat_map(|file| {
        let is_in_package = path::stem(file) == "__init__" || file.starts_with("scripts/");
        [Some(path::stem(file)), is_in_package.then(|| path::file_name(path::parent(file)))]
    });
    Vec::from_iter(BTreeSet::from_iter(names.flatten().map(str::to_owned)))
}

/// The map's entries by name; `None` for a name that several have.
fn unique_entries<'p, 'a>(placements: &'p [Placement<'a>]) -> FxHashMap<&'a str, Option<&'p Placement<'a>>> {
    let mut entries = FxHashMap::default();
    for placement in placements {
        entries.entry(placement.entry.name.as_str()).and_modify(|only| *only = None).or_insert(Some(placement));
    }
    entries
}

/// What the map says of the names that the examples use. A skill about one library often leaves out its imports.
fn mapped_exports<'a>(
    model: &'a Model<'a>,
    entries: &FxHashMap<&'a str, Option<&Placement<'a>>>,
    pages: &[PageCode<'a>],
) -> FxHashMap<&'a str, Answer<'a>> {
    let mut exports = FxHashMap::default();
    for (_, example) in pages.iter().flat_map(PageCode::examples).filter(|_| !entries.is_empty()) {
        walk(&example.ast.body, &mut |node| {
            if let Some((&name, Some(placement))) =
                node.expr().and_then(Expr::name).and_then(|name| entries.get_key_value(name))
                && !exports.contains_key(name)
            {
                exports.insert(name, top_level(model, placement).unwrap_or(Answer::Absent));
            }
            true
        });
    }
    exports
}

fn top_level<'a>(model: &'a Model<'a>, placement: &Placement<'a>) -> Option<Answer<'a>> {
    let (answer, _) = signatures::declared(model, placement)?;
    let is_top_level = answer.declarations().all(|symbol| symbol.definition.owner.is_empty());
    is_top_level.then_some(answer)
}
