//! What a skill's pages document, and what they merely spell.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::Share;
use crate::base::regex;
use crate::base::text::{is_identifier, is_word_char, mentions};
use crate::semantic::Name;
use crate::semantic::claims::Form;
use crate::semantic::surface::Surface;
use crate::skill::inventory::{Called, Documented, Inventory};
use crate::skill::markdown::{Block, Line};
use crate::skill::{Page, Skill};

/// The lines below a heading that may describe its export.
const PASSAGE: usize = 200;

pub(super) struct Pages<'a> {
    skill: &'a Skill,
    inventory: &'a Inventory<'a>,
    /// As written, and without the modules that qualify them.
    documented: FxHashSet<&'a str>,
    words: FxHashSet<&'a str>,
}

impl<'a> Pages<'a> {
    pub(super) fn new(skill: &'a Skill, inventory: &'a Inventory<'a>, surface: Option<&Surface<'_>>) -> Self {
        let is_foreign = |call: &Called<'_>| {
            let files = surface.iter().flat_map(|surface| &surface.entry_points);
            let is_ours =
                |module: &str| is_library(skill, module) || files.clone().any(|file| mentions(&file.path, module));
            call.module.is_some_and(|module| call.name.starts_with(&format!("{module}.")) && !is_ours(module))
        };
        let signatures = inventory
            .signatures
            .iter()
            .filter(|signature| !signature.is_member && signature.table.is_none())
            .map(|signature| signature.name);
        let called = inventory.called.iter().filter(|call| !is_foreign(call)).map(|call| call.name);
        let written = inventory.names.iter().map(|documented| documented.name).chain(signatures).chain(called);
        let mut documented = FxHashSet::default();
        for name in written.chain(skill.pages.iter().flat_map(shown_without_a_call)) {
            documented.insert(name);
            // What follows a class or an object is its member, and not the export of that name.
            for part in name.split(['.', ':']).filter(|part| !part.is_empty()) {
                documented.insert(part);
                if surface.and_then(|surface| surface.get(part)).is_some_and(|export| export.kind().is_some())
                    && !is_library(skill, part)
                {
                    break;
                }
            }
        }
        let words = skill.pages.iter().flat_map(|page| page.text().as_str().split(|c| !is_word_char(c))).collect();
        Self { skill, inventory, documented, words }
    }

    pub(super) fn document(&self, name: &str) -> bool {
        match Name::parse(name) {
            Some(parsed) => self.documented.contains(name) || self.documented.contains(parsed.last),
            None => self.spell(name),
        }
    }

    /// Whether `name`, or the last part of a qualified one, stands anywhere as a whole word.
    pub(super) fn spell(&self, name: &str) -> bool {
        let word = Name::parse(name).map(|parsed| parsed.last).filter(|last| is_identifier(last));
        let label = name.split(" (").next().unwrap_or(name);
        word.is_some_and(|word| self.words.contains(word))
            || word.is_none() && self.skill.pages.iter().any(|page| mentions(page.text().as_str(), label))
    }

    pub(super) fn cite_only_documentation(&self) -> bool {
        let cite = |prefix: &str| self.skill.pages.iter().any(|page| page.text().as_str().contains(prefix));
        self.skill.citations.is_empty()
            && self.skill.entries().iter().all(|entry| entry.line.is_none())
            && cite("[EXT:")
            && !cite("[from skill:")
    }

    /// The names that the skill presents as exports, each with its places.
    pub(super) fn listed(&self) -> BTreeMap<&'a str, Vec<&'a Documented<'a>>> {
        let mut listed = BTreeMap::<_, Vec<_>>::new();
        for name in self.inventory.names.iter().filter(|documented| documented.is_listed) {
            listed.entry(name.name).or_default().push(name);
        }
        listed
    }

    /// The listed items that have a description and, if they are called, parameters and a return type.
    pub(super) fn completeness(&self) -> (Share, Vec<&'a str>) {
        let signed = self.inventory.signatures.iter().filter(|signature| {
            let claim = signature.claim();
            claim.returns.is_some() && (claim.form == Form::Whole || !claim.parameters.is_empty())
        });
        let signed: FxHashSet<_> = signed.map(|signature| signature.name).collect();
        let is_complete = |name: &str, places: &[&Documented<'_>]| {
            let text: String = places.iter().take(8).map(|place| passage(place)).collect();
            let is_called = text.contains(&format!("{name}("));
            let has_labels = regex!(r"(?is)\bparam(eter)?s?\b.*\breturns?\b").is_match(&text);
            has_description(&text) && (!is_called || has_labels || signed.contains(name))
        };
        let listed = self.listed();
        let lacking = listed.iter().filter(|(name, places)| !is_complete(name, places)).map(|(name, _)| *name);
        let lacking: Vec<_> = lacking.collect();
        (Share { part: listed.len() - lacking.len(), whole: listed.len() }, lacking)
    }
}

/// A package may export a function of its own name.
fn is_library(skill: &Skill, name: &str) -> bool {
    skill.layout.name.ends_with(name)
}

/// The decorators and components that examples use.
fn shown_without_a_call(page: &Page) -> impl Iterator<Item = &str> {
    let usage = regex!(r"^\s*@([A-Za-z_][\w.]*)|(?:^|[\s(>{])<([A-Z][\w.]*)");
    let code = page.fences().iter().flat_map(|fence| fence.code().lines());
    let uses = code.flat_map(move |line| usage.captures_iter(line));
    uses.filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str()))
}

/// The row or sentence that names it; for a heading or a fence, the rest of the section.
fn passage(name: &Documented<'_>) -> String {
    let mut lines = name.page.lines_from(name.page.text().line_of(name.span.start));
    let Some(first) = lines.next() else { return String::new() };
    let is_alone = matches!(first.block, Block::HeaderRow | Block::Row | Block::Prose);
    let rest = lines.take(if is_alone { 0 } else { PASSAGE }).take_while(|line| line.block != Block::Heading);
    let marked = |line: Line<'_>| match line.block {
        Block::FenceMarker => String::new(),
        Block::Code | Block::Heading => format!("`{}`\n", line.text.replace('`', "")),
        _ => format!("{}\n", line.text),
    };
    std::iter::once(first).chain(rest).map(marked).collect()
}

/// Whether any word stands outside code, citations and labels.
fn has_description(text: &str) -> bool {
    regex!(r"`[^`\n]*`|\[[A-Z]+:[^\]\n]*\]|\*\*[^*\n]*:\*\*").replace_all(text, "").contains(char::is_alphabetic)
}
