//! Which file a citation means, and which map entry it is tied to: by path and line, or else by path and subject.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::check::Verdict;
use super::context::{CitedFile, Context, NO_SOURCE};
use super::placement::{EntryStatus, Placement};
use crate::base::limits;
use crate::skill::Citation;
use crate::skill::map::Method;
use crate::source::path::{self, BySuffix};

/// The entries of one name, or on one line, that are weighed. Filler lines can gather thousands.
const CROWD: usize = 32;
const AMBIGUOUS: &str = "its path fits several files";

type Index<'p, 'a, K> = FxHashMap<K, Vec<&'p Placement<'a>>>;

pub(crate) struct Ties<'p, 'a> {
    context: &'p Context<'a>,
    /// By recorded line, and by true line where that is another.
    by_line: Index<'p, 'a, (&'p str, u32)>,
    by_name: Index<'p, 'a, &'p str>,
    by_path_and_name: Index<'p, 'a, (&'p str, &'p str)>,
    /// The map's paths.
    mapped: BySuffix<'p>,
    /// The sources' paths.
    in_source: OnceLock<BySuffix<'a>>,
}

/// The entries behind one line of a citation.
pub(crate) struct Tie<'p, 'a> {
    pub(crate) entries: Vec<&'p Placement<'a>>,
    /// The line is theirs, recorded or true; otherwise only the subject is.
    pub(crate) by_line: bool,
    /// The citation's subject names them.
    pub(crate) by_subject: bool,
}

impl Tie<'_, '_> {
    /// The entries say it came from ast-grep, or from a read by eye; `None` if they disagree or do not say.
    pub(crate) fn is_ast(&self) -> Option<bool> {
        let methods = || self.entries.iter().filter_map(|placement| placement.entry.method());
        let (ast, by_eye) = (methods().any(Method::is_ast), methods().any(Method::is_by_eye));
        (self.by_line && ast != by_eye).then_some(ast)
    }
}

fn true_lines(placement: &Placement<'_>) -> Vec<u32> {
    match (&placement.status, placement.true_line(), &placement.bindings) {
        (EntryStatus::Verified, ..) | (.., None) => Vec::new(),
        (_, Some(line), _) => vec![line],
        (_, None, Some(bindings)) => bindings.lines(),
    }
}

/// `a.b.c`, `b.c` and `c`.
fn tails(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |name| Some(name.split_once(['.', ':'])?.1.trim_start_matches(':'))).take(8)
}

impl<'p, 'a> Ties<'p, 'a> {
    pub(crate) fn new(context: &'p Context<'a>, placements: &'p [Placement<'a>]) -> Self {
        fn add<'p, 'a, K: Eq + std::hash::Hash>(index: &mut Index<'p, 'a, K>, key: K, placement: &'p Placement<'a>) {
            let crowd = index.entry(key).or_default();
            crowd.extend((crowd.len() < CROWD).then_some(placement));
        }
        let path_of = |placement: &'p Placement<'a>| placement.path.as_deref().or(placement.entry.file.get());
        let mut ties = Self {
            context,
            by_line: Index::default(),
            by_name: Index::default(),
            by_path_and_name: Index::default(),
            mapped: BySuffix::new(placements.iter().filter_map(path_of)),
            in_source: OnceLock::new(),
        };
        let is_sourceless = context.sources.iter().any(|source| source.tree.is_none());
        for placement in placements {
            let Some(path) = path_of(placement) else { continue };
            for line in placement.entry.line_number().into_iter().chain(true_lines(placement)) {
                add(&mut ties.by_line, (path, line), placement);
            }
            tails(&placement.entry.name).for_each(|name| add(&mut ties.by_path_and_name, (path, name), placement));
            if is_sourceless {
                add(&mut ties.by_name, &placement.entry.name, placement);
            }
        }
        ties
    }

    /// The normalised path that a citation means, and the file there.
    pub(crate) fn open(&self, citation: &Citation) -> (String, CitedFile<'a>) {
        let written = citation.path.as_str();
        if written.contains("://") || written.contains('*') || written.contains("...") && !written.contains("[...") {
            return (written.to_owned(), CitedFile::Unknown("its path is a URL or a pattern"));
        }
        let Some(cited) = self.context.paths.normalize(written) else {
            return (written.to_owned(), CitedFile::Escapes);
        };
        let open = |path: &str| {
            let entries = self.of_subjects(path, citation);
            self.context.open(path, entries.first().and_then(|placement| placement.entry.library.as_deref()))
        };
        let target = open(&cited);
        if !matches!(target, CitedFile::Unknown(_)) && !target.is_missing() {
            return (cited, target);
        }
        let mut fitting = match self.mapped.ending_with(&cited) {
            [first, ..] if *first == cited => return (cited, target),
            crowd if crowd.len() > limits::NAMESAKES => return (cited, CitedFile::Unknown(AMBIGUOUS)),
            few => few.to_vec(),
        };
        if fitting.len() > 1 && fitting.iter().any(|candidate| !self.of_subjects(candidate, citation).is_empty()) {
            fitting.retain(|candidate| !self.of_subjects(candidate, citation).is_empty());
        }
        match fitting.as_slice() {
            [only] => ((*only).to_owned(), Some(open(only)).filter(|file| !file.is_missing()).unwrap_or(target)),
            [] => {
                let doubt = self.may_mean_more(&cited);
                (cited, doubt.map_or(target, CitedFile::Unknown))
            }
            _ => (cited, CitedFile::Unknown(AMBIGUOUS)),
        }
    }

    /// Why a path that no file has may still be no mistake.
    fn may_mean_more(&self, cited: &str) -> Option<&'static str> {
        let first = cited.split('/').next().unwrap_or_default();
        let is_capitals = first.len() > 1 && first.bytes().all(|byte| byte.is_ascii_uppercase());
        let is_web_page = first.contains('.') && !path::file_name(cited).contains('.');
        if !cited.contains(['/', '.']) || first.starts_with(['@', '$']) || is_capitals {
            Some("its path may be an alias; map it with --alias FROM=TO")
        } else if cited.contains([' ', ',', ':', '#', '`'])
            || cited.contains("/_/")
            || cited.starts_with("path/to/")
            || cited.starts_with("file.")
            || is_web_page
        {
            Some("its path does not look like one file's")
        } else if !self.in_source().ending_with(cited).is_empty() {
            Some("its path is only the end of another file's")
        } else {
            None
        }
    }

    fn in_source(&self) -> &BySuffix<'a> {
        self.in_source.get_or_init(|| BySuffix::new(self.context.trees().flat_map(|(_, tree)| tree.listing().paths)))
    }

    /// The entries in `path` that the citation's subjects name.
    pub(crate) fn of_subjects(&self, path: &str, citation: &Citation) -> Vec<&'p Placement<'a>> {
        let named = |subject: &String| {
            tails(subject).find_map(|tail| {
                let entries = self.by_path_and_name.get(&(path, tail))?;
                // `Oven.heat` does not name `Kiln.heat`.
                let exact: Vec<_> = entries.iter().copied().filter(|placement| placement.entry.name == tail).collect();
                if exact.is_empty() { (tail == subject).then(|| entries.clone()) } else { Some(exact) }
            })
        };
        citation.subjects.iter().filter_map(named).flatten().collect()
    }

    /// With no source: the entries that `subject` names, wherever they are.
    pub(crate) fn named(&self, subject: &str) -> &[&'p Placement<'a>] {
        let libraries = &self.context.libraries;
        let bare =
            subject.split_once('.').filter(|(library, _)| libraries.iter().any(|known| known.ends_with(library)));
        let entries = self.by_name.get(subject).or_else(|| self.by_name.get(bare?.1));
        entries
            .filter(|all| all.iter().all(|placement| matches!(placement.status, EntryStatus::Unchecked(NO_SOURCE))))
            .map_or(&[], Vec::as_slice)
    }

    pub(crate) fn tie(
        &self,
        path: &str,
        target: &CitedFile<'a>,
        citation: &Citation,
        line: Option<u32>,
    ) -> Tie<'p, 'a> {
        let named = self.of_subjects(path, citation);
        let Some(line) = line else { return Tie { entries: named, by_line: false, by_subject: true } };
        let is_here = |placement: &&Placement<'a>| {
            placement.entry.line_number() == Some(line) || true_lines(placement).contains(&line)
        };
        let mut entries: Vec<_> = named.iter().copied().filter(is_here).collect();
        let by_subject = !entries.is_empty();
        if !by_subject {
            entries = self.by_line.get(&(path, line)).cloned().unwrap_or_default();
            // Another entry's wrong line says nothing about a citation that has a reason of its own to be there.
            let defines = matches!(target, CitedFile::File(_, file) if file.outline().is_ok_and(|outline| !outline.on_line(line).is_empty()));
            if !named.is_empty() || defines || line == 1 {
                entries.retain(|placement| {
                    placement.status.truth() != Verdict::Refuted
                        || placement.file().is_none()
                        || true_lines(placement).contains(&line)
                });
            }
        }
        if entries.is_empty() {
            Tie { entries: named, by_line: false, by_subject: true }
        } else {
            Tie { entries, by_line: true, by_subject }
        }
    }
}
