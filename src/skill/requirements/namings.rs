//! Each place in a skill's pages that names a package.

use std::cell::LazyCell;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::commands::{self, Origin};
use super::indexes::OwnIndex;
use super::manifests;
use crate::base::regex;
use crate::base::text::{Span, mentions};
use crate::skill::Page;
use crate::skill::bundle::Bundled;
use crate::skill::markdown::{Block, Fence, code_spans};
use crate::skill::runners::{self, Invocation, Target};
use crate::skill::stance::{self, Stance};
use crate::source::{Ecosystem, PackageSpec};
use crate::syntax::shell::Script;

/// The sections on failures that are heeded on one page.
const REMEDIES: usize = 64;

pub(super) struct Naming<'a> {
    pub(super) spec: PackageSpec,
    pub(super) page: &'a Page,
    /// The line of its fence, sentence or list. What one of those names is installed together.
    pub(super) block: u32,
    pub(super) form: Form,
    pub(super) origin: Origin,
    /// Its line speaks of something old, or its section of failures, so that its version may be for a special case.
    pub(super) may_be_old: bool,
    /// The name, if it stands in a command that the reader is meant to run as it is.
    pub(super) in_command: Option<Span>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    FrontMatter,
    Command,
    /// A command that downloads it only to run its program.
    Runner,
    /// A piece of a project's file, which shows one way to write it.
    Manifest,
}

/// Some code that may name packages.
struct Piece<'a> {
    block: u32,
    code: &'a str,
    /// What stands around it on its line, and the comment over it.
    remarks: [&'a str; 2],
    fence: Option<&'a Fence>,
    /// The index that it sets.
    own_index: Option<OwnIndex>,
}

/// `indexes` are those that hold from the page's top, and get those that it sets.
pub(super) fn in_page<'a>(page: &'a Page, skill_name: &str, indexes: &mut FxHashSet<OwnIndex>) -> Vec<Naming<'a>> {
    let (mut found, stance) = (Vec::new(), LazyCell::new(|| Stance::of(page)));
    let remedies = LazyCell::new(|| remedies(page));
    let is_remedy = |piece: &Piece<'_>| remedies.iter().any(|lines| lines.contains(&piece.block));
    let pieces = pieces(page);
    // A setting may be explained below the command that needs it. A mirror to try after a failure holds from there on.
    indexes.extend(pieces.iter().filter_map(|piece| piece.lasting_index().filter(|_| !is_remedy(piece))));
    for piece in pieces {
        indexes.extend(piece.lasting_index());
        for spec in run_by(piece.code, skill_name).into_iter().filter(|_| piece.is_to_run()) {
            let is_served = OwnIndex::serving(&spec)
                .iter()
                .any(|index| Some(index) == piece.own_index.as_ref() || indexes.contains(index));
            let origin = if is_served { Origin::Elsewhere } else { Origin::DefaultRegistry };
            let spec = if stance.disowns(piece.block) { spec.latest() } else { spec };
            found.push(Naming {
                spec,
                page,
                block: piece.block,
                form: Form::Runner,
                origin,
                may_be_old: false,
                in_command: None,
            });
        }
        for command in commands::in_line(piece.code) {
            let is_disowned =
                stance.disowns(piece.block) || piece.remarks.iter().any(|remark| stance::is_crossed_out(remark));
            let may_be_old =
                piece.remarks.iter().any(|remark| stance::hints_at_old_version(remark)) || is_remedy(&piece);
            let (block, form) = (piece.block, Form::Command);
            let unpublished =
                |spec| Naming { spec, page, block, form, origin: Origin::Elsewhere, may_be_old, in_command: None };
            found.extend(command.unpublished.into_iter().map(unpublished));
            for spec in command.packages {
                let is_served = OwnIndex::serving(&spec)
                    .iter()
                    .any(|index| Some(index) == piece.own_index.as_ref() || indexes.contains(index));
                found.push(Naming {
                    in_command: piece
                        .place_of(page, &spec)
                        .filter(|_| piece.is_to_run() && !is_disowned && !may_be_old),
                    spec: if is_disowned { spec.latest() } else { spec },
                    origin: if is_served { Origin::Elsewhere } else { command.origin },
                    page,
                    block,
                    form,
                    may_be_old,
                });
            }
        }
    }
    for fence in page.fences() {
        for spec in manifests::in_code(fence.tag(), fence.code()) {
            let is_served = OwnIndex::serving(&spec).iter().any(|index| indexes.contains(index));
            let origin = if is_served { Origin::Elsewhere } else { Origin::DefaultRegistry };
            let spec = if stance.disowns(fence.opening) { spec.latest() } else { spec };
            found.push(Naming {
                spec,
                page,
                block: fence.opening,
                form: Form::Manifest,
                origin,
                may_be_old: false,
                in_command: None,
            });
        }
    }
    found.sort_by_key(|naming| naming.block);
    found
}

/// The lines of the sections that tell what to do when something fails.
fn remedies(page: &Page) -> Vec<Range<u32>> {
    let is_remedy = regex!(r"(?i-u)troubleshoot|known issues|common (errors|issues|problems)|\bfaq\b|workaround");
    let sections = page.sections().skip(1).filter(|section| is_remedy.is_match(section.title));
    sections.map(|section| section.lines).take(REMEDIES).collect()
}

/// Each line of a fence with the lines that continue it, and each code span, in the order of the page.
fn pieces(page: &Page) -> Vec<Piece<'_>> {
    let mut found = Vec::new();
    for fence in page.fences() {
        let (mut above, mut start, mut end) = ("", 0, 0);
        for line in fence.code().split_inclusive('\n') {
            end += line.len();
            // As a Unix shell, PowerShell and cmd continue a line.
            if !["\\", " `", " ^"].iter().any(|ending| line.trim_end().ends_with(ending)) || end == fence.code().len() {
                let code = fence.code()[std::mem::replace(&mut start, end)..end].trim_end();
                found.push(Piece::new(fence.opening, code, [code, above], Some(fence)));
                above = if code.trim_start().starts_with('#') { code } else { "" };
            }
        }
    }
    for line in page.lines().filter(|line| matches!(line.block, Block::Prose | Block::Row)) {
        let piece = |(code, _)| Piece::new(line.number, code, [line.content, ""], None);
        found.extend(code_spans(line.content).map(piece));
    }
    found.sort_by_key(|piece| piece.block);
    found
}

impl<'a> Piece<'a> {
    fn new(block: u32, code: &'a str, remarks: [&'a str; 2], fence: Option<&'a Fence>) -> Self {
        Self { block, code, remarks, fence, own_index: OwnIndex::set_by(code) }
    }

    /// The index that it sets for other commands. A variable before a command holds for that command alone.
    fn lasting_index(&self) -> Option<OwnIndex> {
        let lasts = || commands::in_line(self.code).is_empty() || regex!(r"\b(export|set) |\$env:").is_match(self.code);
        self.own_index.clone().filter(|_| lasts())
    }

    /// A comment, a log or a sentence that rules the command out may hold any words after `install`.
    fn is_to_run(&self) -> bool {
        let is_shell = |tag: &str| {
            regex!(r"(?i)^(bash|sh|shell|zsh|fish|console|terminal|powershell|cmd|dockerfile)$").is_match(tag)
        };
        let rules_out =
            regex!(r"(?i-u)\b(not|never|wrong|incorrect|instead|fails?|unpublished|private|once|soon)\b|n't\b");
        let is_command = match self.fence {
            Some(_) if self.code.trim_start().starts_with(['#', '/']) => false,
            Some(fence) => is_shell(fence.tag()) || self.code.trim_start().starts_with(['!', '%', '$']),
            None => true,
        };
        is_command && !self.remarks.iter().any(|remark| rules_out.is_match(remark))
    }

    fn place_of(&self, page: &Page, spec: &PackageSpec) -> Option<Span> {
        let mut words = regex!(r"@?[[:word:]./-]+").find_iter(self.code).map(|word| word.as_str());
        let name = words.find(|word| spec.is_named(spec.ecosystem, word))?;
        // A name in capitals stands for the reader's own.
        let name = Some(name).filter(|name| name.contains(char::is_lowercase))?;
        Some(self.fence.map_or_else(|| page.text().span_of(name), |fence| fence.span_of(name)))
    }
}

/// The packages that `uvx`, `npx` and their like would download to run a program.
fn run_by(code: &str, skill_name: &str) -> Vec<PackageSpec> {
    if !code.contains(' ') || !regex!(r"(?-u)\b(uvx|npx|bunx|dlx|pipx run|tool run)\b").is_match(code) {
        return Vec::new();
    }
    let commands = Script::parse(code).commands;
    let invocations = commands.iter().flat_map(|words| runners::invocations(words));
    let downloaded = |invocation: Invocation<'_>| match invocation.target {
        Target::Package { spec, is_downloaded, .. } if is_downloaded || mentions(skill_name, &spec.name) => Some(spec),
        _ => None,
    };
    invocations.filter_map(downloaded).collect()
}

/// What a bundled file or its manifests ask for. A `package.json` lists many tools that no file imports.
pub(super) fn in_bundled(file: &Bundled) -> impl Iterator<Item = Naming<'_>> {
    let (page, origin) = (&file.page, Origin::DefaultRegistry);
    let used = file
        .requirements
        .iter()
        .filter(|spec| spec.ecosystem != Ecosystem::Npm || page.text().as_str().contains(&spec.name));
    used.cloned().map(move |spec| Naming {
        spec,
        page,
        block: 1,
        form: Form::Manifest,
        origin,
        may_be_old: false,
        in_command: None,
    })
}
