//! What every rule sees: the skill, its sources, and the way from a cited path to a file.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::semantic::Model;
use crate::skill::Skill;
use crate::source::{Environment, Source, SourceFile, SourceOptions, Supply, Tree, Unread, path};

pub(crate) const NO_SOURCE: &str = "no source was read";

/// A cited path, opened.
#[derive(Clone)]
pub(crate) enum CitedFile<'a> {
    File(&'a Source, &'a SourceFile),
    Unread(&'a Source, Unread),
    /// It is absolute or climbs out.
    Escapes,
    /// It cannot be looked up, for this reason.
    Unknown(&'static str),
}

impl CitedFile<'_> {
    pub(crate) fn is_missing(&self) -> bool {
        matches!(self, Self::Unread(_, Unread::Missing))
    }

    pub(crate) fn escapes(&self) -> bool {
        matches!(self, Self::Escapes | Self::Unread(_, Unread::Escapes))
    }
}

/// Turns the paths that a skill writes into normalised ones.
pub(crate) struct Paths {
    aliases: Vec<(String, String)>,
    /// What the source has found of paths that start at another folder than its root.
    respelled: FxHashMap<String, String>,
}

impl Paths {
    pub(crate) fn new(skill: &Skill, options: &SourceOptions) -> Self {
        // An absolute path below the author's own root is still inside the source.
        let roots = skill.anchors().into_iter().filter_map(|anchor| anchor.root).filter(|root| path::is_absolute(root));
        let aliases =
            options.aliases.iter().chain(&skill.layout.aliases).cloned().chain(roots.map(|root| (root, String::new())));
        let tidy = |(from, to): (String, String)| (from.trim().replace('\\', "/").trim_end_matches('/').to_owned(), to);
        let mut aliases: Vec<_> = aliases.map(tidy).filter(|(from, _)| !from.is_empty()).collect();
        aliases.sort_by_key(|(from, _)| std::cmp::Reverse(from.len()));
        Self { aliases, respelled: FxHashMap::default() }
    }

    /// `None` if the path leads outside the source.
    pub(crate) fn normalize(&self, written: &str) -> Option<String> {
        self.unaliased(written).map(|cited| self.respelled.get(&cited).cloned().unwrap_or(cited))
    }

    fn unaliased(&self, written: &str) -> Option<String> {
        if self.aliases.is_empty() {
            return path::normalize(written);
        }
        let written = written.trim().replace('\\', "/");
        let bare = written.trim_start_matches("./");
        let alias = self
            .aliases
            .iter()
            .find_map(|(from, to)| Some((to, if bare == from { "" } else { path::below(from, bare)? })));
        alias.map_or_else(|| path::normalize(&written), |(to, rest)| path::join(&path::normalize(to)?, rest))
    }

    /// Every path that the skill cites, once.
    pub(crate) fn cited(&self, skill: &Skill) -> Vec<String> {
        let entries = skill.entries().iter().filter_map(|entry| entry.file.get());
        let mut written: Vec<_> =
            entries.chain(skill.citations.iter().map(|citation| citation.path.as_str())).collect();
        written.dedup();
        let mut cited: Vec<_> = written.into_iter().filter_map(|path| self.normalize(path)).collect();
        cited.sort_unstable();
        cited.dedup();
        cited
    }
}

type FilesByName<'a> = FxHashMap<String, Vec<(&'a Source, &'a str)>>;

pub(crate) struct Context<'a> {
    pub(crate) skill: &'a Skill,
    pub(crate) sources: &'a [Source],
    pub(crate) options: &'a SourceOptions,
    pub(crate) paths: Paths,
    /// The names that the library goes by.
    pub(crate) libraries: Vec<&'a str>,
    /// What the sources mean, taken together.
    pub(crate) model: Model<'a>,
    /// The packages that may serve its examples besides.
    pub(crate) supply: Option<&'a Supply>,
    /// The model with installed packages, if there are any. A map and its citations go by the sources alone.
    with_installed: Option<Model<'a>>,
    files_by_name: OnceLock<FilesByName<'a>>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(skill: &'a Skill, sources: &'a [Source], options: &'a SourceOptions) -> Self {
        let repositories = sources.iter().filter_map(|source| source.anchor.repository.as_deref()).map(path::file_name);
        let named = skill.entries().iter().filter_map(|entry| entry.library.as_deref()).take(1);
        let libraries = repositories.chain(named).chain([skill.layout.name.as_str()]).collect();
        let (mut paths, model) = (Paths::new(skill, options), Model::new(Environment::of(sources)));
        if let [only] = sources {
            paths.respelled.clone_from(&only.respelled);
        }
        Self {
            skill,
            sources,
            options,
            paths,
            libraries,
            model,
            supply: None,
            with_installed: None,
            files_by_name: OnceLock::new(),
        }
    }

    /// The same skill, against its sources at later commits.
    pub(crate) fn at<'l>(&self, later: &'l [Source]) -> Context<'l>
    where
        'a: 'l,
    {
        let model = Model::new(Environment::of(later).succeeding(&self.model.environment));
        Context { model, ..Context::new(self.skill, later, self.options) }
    }

    pub(crate) fn with(self, supply: &'a Supply) -> Self {
        let model = || Model::new(Environment::of(self.sources).with(supply));
        Self { supply: Some(supply), with_installed: (!supply.is_empty()).then(model), ..self }
    }

    pub(crate) fn model_for_examples(&self) -> &Model<'a> {
        self.with_installed.as_ref().unwrap_or(&self.model)
    }

    /// The library's version, by the manifest of the skill's source.
    pub(crate) fn version(&self) -> Option<String> {
        self.model.version_of(&self.libraries)
    }

    /// The source that holds `file`. A lookup may lead from one repository of a stack into another.
    pub(crate) fn source_of(&self, file: &SourceFile, likeliest: &'a Source) -> &'a Source {
        let holds =
            |source: &&Source| source.tree.as_deref().is_some_and(|tree| std::ptr::eq(tree, self.model.tree_of(file)));
        std::iter::once(likeliest).chain(self.sources).find(holds).unwrap_or(likeliest)
    }

    pub(crate) fn trees(&self) -> impl Iterator<Item = (&'a Source, &'a Tree)> + use<'a> {
        self.sources.iter().filter_map(|source| Some((source, source.tree.as_deref()?)))
    }

    /// The file at a normalised path. In a stack, `library` tells which repository is meant.
    pub(crate) fn open(&self, cited: &str, library: Option<&str>) -> CitedFile<'a> {
        if let [source] = self.sources {
            return open_in(source, cited);
        }
        let is_keyed = self.sources.iter().any(|source| within_key(source, cited).is_some());
        let own = self.sources.iter().find(|source| source.is_project && !is_keyed).map(|own| open_in(own, cited));
        if let Some(own @ CitedFile::File(..)) = own {
            return own;
        }
        let is_named = |source: &&Source| {
            library.is_some_and(|label| source.anchor.answers_to(label)) || within_key(source, cited).is_some()
        };
        let named: Vec<_> = self.sources.iter().filter(is_named).collect();
        let candidates = if named.is_empty() { self.sources.iter().collect() } else { named };
        let mut targets: Vec<_> = candidates.into_iter().map(|source| open_in(source, cited)).collect();
        if targets.len() > 1 {
            targets.retain(|target| !target.is_missing());
        }
        if targets.iter().any(|target| matches!(target, CitedFile::File(..))) {
            targets.retain(|target| matches!(target, CitedFile::File(..)));
        }
        match targets.as_slice() {
            [only] => only.clone(),
            _ if self.trees().next().is_none() => CitedFile::Unknown(NO_SOURCE),
            _ => CitedFile::Unknown("it is unclear which repository of the stack holds the file"),
        }
    }

    /// The files of every source that have the name of `cited`'s last segment, in any letter case.
    pub(crate) fn namesakes(&self, cited: &str) -> &[(&'a Source, &'a str)] {
        let index = self.files_by_name.get_or_init(|| {
            let mut index = FilesByName::default();
            for (source, tree) in self.trees() {
                for file in tree.listing().paths {
                    index.entry(path::file_name(file).to_lowercase()).or_default().push((source, file));
                }
            }
            index
        });
        index.get(&path::file_name(cited).to_lowercase()).map_or(&[], Vec::as_slice)
    }
}

/// A stack's paths start at the project, so they may start with the key of their repository.
fn within_key<'p>(source: &Source, cited: &'p str) -> Option<&'p str> {
    let key = path::normalize(&source.anchor.name).filter(|key| !key.is_empty())?;
    path::below(&key, cited).filter(|_| source.anchor.root.as_ref() == Some(&source.anchor.name))
}

fn open_in<'a>(source: &'a Source, cited: &str) -> CitedFile<'a> {
    let Some(tree) = source.tree.as_deref() else { return CitedFile::Unknown(NO_SOURCE) };
    let open = |cited: &str| tree.file(&path::join(&source.root, cited).ok_or(Unread::Escapes)?);
    match (open(cited), within_key(source, cited)) {
        (Err(Unread::Missing), Some(inside)) => open(inside),
        (Err(Unread::Missing), None) if source.may_not_ship(cited) => {
            return CitedFile::Unknown("the source may be a built package, which need not ship that file");
        }
        (found, _) => found,
    }
    .map_or_else(|why| CitedFile::Unread(source, why), |file| CitedFile::File(source, file))
}
