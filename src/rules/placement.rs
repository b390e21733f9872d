//! Where each map entry stands: on a line that defines its name, somewhere else, or beyond proof.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::check::Verdict;
use super::context::{CitedFile, Context};
use crate::base::limits;
use crate::semantic::{Bindings, Model, Name, Sightings, Symbol, looks_like_binding, search};
use crate::skill::Entry;
use crate::source::{Progress, Source, SourceFile, Tree, Unread};
use crate::syntax::{self, Definition, Language, Target};

/// The candidates that a finding lists.
pub(super) const CANDIDATES: usize = 8;

/// How an entry fits the source: its [`Verdict`], and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum EntryStatus {
    Verified,
    /// There was nothing to check it against.
    Unchecked(&'static str),
    /// It was looked for, and neither found nor disproved.
    Unverified(String),
    Malformed,
    Escapes,
    FileMissing,
    FileWrong,
    Fabricated,
    WrongLine,
    OutOfBounds,
}

impl EntryStatus {
    pub(crate) fn truth(&self) -> Verdict {
        match self {
            Self::Verified => Verdict::Verified,
            Self::Unchecked(_) | Self::Unverified(_) | Self::Malformed => Verdict::Unverifiable,
            _ => Verdict::Refuted,
        }
    }

    pub(crate) fn reason(&self) -> Option<String> {
        match self {
            Self::Unchecked(reason) => Some((*reason).to_owned()),
            Self::Unverified(reason) => Some(reason.clone()),
            Self::Malformed => Some("the entry is malformed".into()),
            _ => None,
        }
    }
}

pub(crate) struct Placement<'a> {
    pub(crate) entry: &'a Entry,
    /// The normalised `source_file`.
    pub(crate) path: Option<String>,
    pub(crate) target: CitedFile<'a>,
    pub(crate) name: Option<Name<'a>>,
    /// `None` if the cited file does not bind the name.
    pub(crate) bindings: Option<Bindings<'a>>,
    pub(crate) status: EntryStatus,
    pub(crate) candidates: Vec<String>,
    /// The rest of the tree has yet to be searched for the name.
    is_sought: bool,
}

impl<'a> Placement<'a> {
    pub(crate) fn file(&self) -> Option<(&'a Source, &'a Tree, &'a SourceFile)> {
        let CitedFile::File(source, file) = self.target else { return None };
        Some((source, source.tree.as_deref()?, file))
    }

    /// The line that the entry should have, if it has one answer.
    pub(crate) fn true_line(&self) -> Option<u32> {
        match self.status {
            EntryStatus::Verified => self.entry.line_number(),
            _ => self.bindings.as_ref()?.best_line(),
        }
    }

    fn is_out_of_bounds(&self, file: &SourceFile) -> bool {
        self.entry.line.is_some_and(|line| line < 1 || line > file.text().line_count().max(1).into())
    }

    fn unverified(&mut self, file: &SourceFile, reason: impl Into<String>) {
        self.status =
            if self.is_out_of_bounds(file) { EntryStatus::OutOfBounds } else { EntryStatus::Unverified(reason.into()) };
    }

    fn locate(&mut self, model: &'a Model<'a>, internal_names: &[&'a str]) {
        let entry = self.entry;
        self.status = match self.target {
            _ if entry.fault.is_some() => EntryStatus::Malformed,
            _ if entry.file.value.is_none() => EntryStatus::Unverified("no file is recorded".into()),
            CitedFile::Escapes | CitedFile::Unread(_, Unread::Escapes) => EntryStatus::Escapes,
            CitedFile::Unknown(reason) => EntryStatus::Unchecked(reason),
            CitedFile::File(..) | CitedFile::Unread(_, Unread::Folder) if entry.is_module() => EntryStatus::Verified,
            CitedFile::Unread(_, Unread::Missing) => EntryStatus::FileMissing,
            CitedFile::Unread(_, why) => EntryStatus::Unverified(format!("its file cannot be read: {why}")),
            CitedFile::File(..) => return self.locate_line(model, internal_names),
        };
        self.is_sought = self.status == EntryStatus::FileMissing;
    }

    fn locate_line(&mut self, model: &'a Model<'a>, internal_names: &[&'a str]) {
        let Some((.., file)) = self.file() else { return };
        let (outline, name) = match (file.outline(), self.name.clone()) {
            (Err(why), _) => return self.unverified(file, format!("its file cannot be outlined: {why}")),
            (_, None) => return self.unverified(file, "its name is no identifier"),
            (Ok(outline), Some(name)) => (outline, name),
        };
        let twin = Name::twin_base(name.last).filter(|_| !file.text().spells(name.last));
        let spellings = [name.last]
            .into_iter()
            .chain(internal_names.iter().copied())
            .chain(twin)
            .map(|spelling| name.renamed(spelling));
        let mut found: Vec<_> = spellings.map(|name| (Bindings::find(model, file, outline, &name), name)).collect();
        let line = self.entry.line_number();
        let accepted = found.iter().position(|(bindings, name)| line.is_some_and(|line| bindings.accepts(name, line)));
        let Some(index) = accepted.or_else(|| found.iter().position(|(bindings, _)| !bindings.is_empty())) else {
            self.is_sought = true;
            return self.unverified(file, "no line that defines it was found");
        };
        let (bindings, name) = found.swap_remove(index);
        let may_hide = |line: u32| {
            (outline.damaged || outline.is_in_macro(&file.text().line_span(line)))
                && file.text().spells_in(name.last, file.text().line_span(line))
        };
        match line {
            _ if accepted.is_some() => self.status = EntryStatus::Verified,
            None => self.unverified(file, "no line is recorded"),
            Some(line) if may_hide(line) => return self.unverified(file, "that part of its file could not be parsed"),
            Some(_) if self.is_out_of_bounds(file) => self.status = EntryStatus::OutOfBounds,
            Some(_) => self.status = EntryStatus::WrongLine,
        }
        (self.bindings, self.name) = (Some(bindings), Some(name));
    }

    /// Settles the entry with what the rest of the tree holds.
    fn settle(&mut self, context: &'a Context<'a>, source: &'a Source, sightings: &Sightings<'a>) {
        let Some(name) = self.name.clone() else { return };
        let fitting = |file: &'a SourceFile| {
            let definitions = file.outline().map(|outline| name.definitions(file, outline)).unwrap_or_default();
            definitions.into_iter().map(move |definition| Symbol { file, definition })
        };
        let mut elsewhere: Vec<_> = sightings.files.iter().copied().flat_map(fitting).take(limits::NAMESAKES).collect();
        elsewhere.sort_by_key(|symbol| (!symbol.definition.kind.is_declaration(), !symbol.definition.owner.is_empty()));
        let place =
            |symbol: &Symbol<'a>| format!("{}:{}", source.cited_path(&symbol.file.path), symbol.definition.line);
        self.candidates = elsewhere.iter().take(CANDIDATES).map(place).collect();
        let Some((.., file)) = self.file() else {
            let namesakes = context.namesakes(self.path.as_deref().unwrap_or_default()).iter().take(CANDIDATES);
            if self.candidates.is_empty() {
                self.candidates = namesakes.map(|(source, file)| source.cited_path(file).to_owned()).collect();
            }
            return;
        };

        let model = &context.model;
        let renamed = renamed_in(model, file, sightings);
        let line = self.entry.line_number();
        if !renamed.is_empty() {
            let bindings = Bindings::of(file, renamed, &name);
            match line {
                Some(line) if bindings.accepts(&name, line) => self.status = EntryStatus::Verified,
                Some(_) if !self.is_out_of_bounds(file) => self.status = EntryStatus::WrongLine,
                _ => self.unverified(file, "no line is recorded"),
            }
            (self.bindings, self.candidates) = (Some(bindings), Vec::new());
            return;
        }

        let text = file.text();
        let is_spelled =
            [Some(name.last), Name::twin_base(name.last)].into_iter().flatten().any(|spelling| text.spells(spelling));
        let at_default_export = || {
            let mut defaults = file.outline().into_iter().flat_map(|outline| outline.named("default"));
            defaults.any(|default| Some(default.line) == line && default.target.is_none())
        };
        if line.is_some_and(|line| looks_like_binding(text, line, name.last)) {
            self.unverified(file, "the line spells it, but not as a definition of that owner or of the module");
        } else if is_spelled {
            self.unverified(file, "its file spells it, but no line defines it");
        } else if text.may_garble(name.last) {
            self.unverified(file, "its file has bytes that are not UTF-8, which may spell it");
        } else if name.may_be_supplied(model, file) || at_default_export() {
            self.unverified(file, "a star import, a base class or the like may supply it");
        } else if sightings.symbols.iter().any(|symbol| may_rename(model, *symbol, file)) {
            self.unverified(file, "it renames an import that could not be followed");
        } else if !elsewhere.is_empty() {
            self.status = EntryStatus::FileWrong;
        } else if let Some(doubt) = &sightings.doubt {
            self.unverified(file, format!("its file does not spell it, but {doubt}"));
        } else if !sightings.symbols.is_empty() && !name.has_owner_in(file) {
            self.unverified(file, "other files define that name, but not for that owner");
        } else if context.skill.is_stack() {
            self.unverified(file, "its file does not spell it, but a library of the stack may define it");
        } else {
            self.status = EntryStatus::Fabricated;
        }
    }
}

/// The definitions of `file` that another file exports under this name. An export may be cited at what it renames.
fn renamed_in<'a>(model: &'a Model<'a>, file: &'a SourceFile, sightings: &Sightings<'a>) -> Vec<&'a Definition> {
    let in_file = sightings.renamed(model).iter().filter(|symbol| std::ptr::eq(symbol.file, file));
    let mut renamed: Vec<_> = in_file.map(|symbol| symbol.definition).collect();
    let is_default = |default: &&Definition| matches!(&default.target, Some(Target::Local(local)) if renamed.iter().any(|original| original.name == *local));
    let defaults: Vec<_> =
        file.outline().into_iter().flat_map(|outline| outline.named("default")).filter(is_default).collect();
    renamed.extend(defaults);
    renamed.sort_by_key(|definition| definition.line);
    renamed.dedup_by(|a, b| std::ptr::eq(*a, *b));
    renamed
}

/// Whether `symbol` renames something from a module that is out of sight, such as a path alias, which may be `file`.
fn may_rename<'a>(model: &'a Model<'a>, symbol: Symbol<'a>, file: &SourceFile) -> bool {
    let Some(Target::Item { name, .. }) = &symbol.definition.target else { return false };
    file.outline().is_ok_and(|outline| outline.named(name).next().is_some()) && model.follow([symbol]).doubt().is_some()
}

pub(crate) fn place<'a>(context: &'a Context<'a>, entries: &'a [Entry]) -> Vec<Placement<'a>> {
    let mut internal_names: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
    for (internal, public) in context.skill.map.iter().flat_map(|map| &map.renames) {
        internal_names.entry(public).or_default().push(internal);
    }
    let place_one = |entry: &'a Entry| {
        let path = entry.file.get().and_then(|file| context.paths.normalize(file));
        let target = match (&path, entry.file.get()) {
            (_, Some(file)) if file.contains("://") => CitedFile::Unknown("its file is a URL"),
            (Some(path), _) => context.open(path, entry.library.as_deref()),
            (None, _) => CitedFile::Escapes,
        };
        let name = Name::parse(&entry.name).map(|name| name.of_type(entry.kind).in_library(&context.libraries));
        let name = name.map(|name| name.on_line(entry.line_number()));
        let status = EntryStatus::Verified;
        let mut placement =
            Placement { entry, path, target, name, bindings: None, status, candidates: Vec::new(), is_sought: false };
        let mut others = internal_names.get(entry.name.as_str()).cloned().unwrap_or_default();
        others.extend(entry.reexported_as.as_deref());
        placement.locate(&context.model, &others);
        placement
    };
    let mut placements: Vec<_> = entries.par_iter().map(place_one).collect();

    for (source, tree) in context.trees() {
        let is_here = |placement: &Placement<'_>| matches!(placement.target, CitedFile::File(own, _) | CitedFile::Unread(own, _) if std::ptr::eq(own, source));
        let sought: Vec<_> =
            placements.iter_mut().filter(|placement| placement.is_sought && is_here(placement)).collect();
        let mut names: Vec<_> = sought.iter().filter_map(|placement| Some(placement.name.as_ref()?.last)).collect();
        names.sort_unstable();
        names.dedup();
        let sightings = search(tree, &names);
        sought.into_par_iter().for_each(|placement| {
            if let Some(sightings) = placement.name.as_ref().and_then(|name| sightings.get(name.last)) {
                placement.settle(context, source, sightings);
            }
        });
    }
    placements
}

/// Reads and parses the cited files in parallel, the largest first so that no thread is left alone with one.
pub(crate) fn parse_cited<'a>(context: &Context<'a>) -> Vec<(&'a Source, &'a SourceFile)> {
    let open = |path: &String| {
        if let CitedFile::File(source, file) = context.open(path, None) { Some((source, file)) } else { None }
    };
    let cited = context.paths.cited(context.skill);
    if let Some(language) = cited.iter().find_map(|path| Language::of(path)) {
        syntax::prepare(language);
    }
    let files: Vec<_> = cited.par_iter().filter_map(open).collect();
    let mut by_size: Vec<_> = files.iter().map(|(_, file)| *file).collect();
    by_size.sort_by_key(|file| Reverse(file.text().as_str().len()));
    by_size.into_iter().par_bridge().for_each(|file| {
        // A file without an outline is dealt with claim by claim.
        let _ = file.outline();
        context.options.report(Progress::Parsed { total: files.len() });
    });
    files
}
