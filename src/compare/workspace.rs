//! Finds the cases of an evaluation workspace and pairs their arms.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::run::Run;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::real_path::RealPath;
use crate::base::text::Document;

const SKILL_ARMS: [&str; 2] = ["with_skill", "new_skill"];
const BASELINE_ARMS: [&str; 2] = [NO_SKILL, "old_skill"];
const NO_SKILL: &str = "without_skill";

pub(super) struct Workspace {
    pub(super) skill: String,
    pub(super) folder: PathBuf,
    pub(super) cases: Vec<Case>,
    pub(super) excluded: Vec<Error>,
}

/// One task, with at least one graded run in each arm.
pub(super) struct Case {
    pub(super) name: String,
    pub(super) baseline_arm: &'static str,
    pub(super) baseline: Vec<Run>,
    pub(super) with_skill: Vec<Run>,
}

impl Case {
    /// The side effects seen only with the skill. A baseline that records none either way proves nothing.
    pub(super) fn new_side_effects(&self) -> BTreeSet<&str> {
        let known: Vec<_> = self.baseline.iter().filter_map(|run| run.trace.side_effects.as_ref()).collect();
        let same = |a: &str, b: &str| a.trim().eq_ignore_ascii_case(b.trim());
        let seen = self.with_skill.iter().flat_map(|run| run.trace.side_effects.iter().flatten());
        seen.map(|effect| effect.trim())
            .filter(|effect| !known.is_empty() && !known.iter().copied().flatten().any(|old| same(old, effect)))
            .collect()
    }
}

/// A folder's entries, keyed by their names in lower case with `_` for `-`.
#[derive(Clone)]
pub(super) struct Listing {
    pub(super) path: PathBuf,
    entries: BTreeMap<String, PathBuf>,
}

impl Listing {
    pub(super) fn get(&self, key: &str) -> Option<&Path> {
        self.entries.get(key).map(PathBuf::as_path)
    }

    pub(super) fn require(&self, key: &str) -> Result<&Path> {
        let missing = || Error::new(ErrorKind::InputMissing, "is missing", "record it for this run");
        self.get(key).ok_or_else(|| missing().in_file(&self.path.join(key)))
    }

    /// The folders whose keys start with `prefix`, in the order of the numbers that follow it.
    fn series(&self, prefix: &str) -> Vec<&Path> {
        let folders = self.entries.iter().filter(|(_, path)| !path.is_file());
        let found: BTreeSet<_> =
            folders.filter_map(|(key, path)| Some((key.strip_prefix(prefix)?.parse::<u64>().ok(), &**path))).collect();
        found.into_iter().map(|(_, path)| path).collect()
    }
}

/// Opens what lies inside the workspace, and keeps the list of what could not be used.
pub(super) struct Reader {
    boundary: PathBuf,
    excluded: Vec<Error>,
}

impl Workspace {
    pub(super) fn read(given: &Path) -> Result<Self> {
        let mut boundary = given.real_path().map_err(|cause| Error::reading(given, &cause))?;
        if !boundary.is_dir() {
            return Err(Error::invalid("is not a folder", "name the folder that holds the cases").in_file(given));
        }
        // An iteration may link to the baseline runs of an earlier one.
        if key_of(&boundary).starts_with("iteration_") {
            boundary.pop();
        }
        let mut reader = Reader { boundary, excluded: Vec::new() };
        let mut root = reader.list(given)?;
        let mut folders = reader.case_folders(&root);
        if folders.is_empty()
            && let Some(inner) = root.series("iteration_").pop().or(root.get("runs"))
        {
            root = reader.list(inner)?;
            folders = reader.case_folders(&root);
        }
        if folders.is_empty() {
            let cure = "name the folder that holds eval-*/with_skill and eval-*/without_skill";
            return Err(Error::new(ErrorKind::InputMissing, "holds no evaluation case", cure).in_file(&root.path));
        }
        let cases = folders.iter().filter_map(|folder| reader.case(folder).transpose()).collect::<Result<_>>()?;
        let skill = reader.skill_name(&root);
        let relative = |error: Error| match error.file().and_then(|file| file.strip_prefix(&root.path).ok()) {
            Some(file) => error.clone().in_file(file),
            None => error,
        };
        Ok(Self { skill, cases, excluded: reader.excluded.into_iter().map(relative).collect(), folder: root.path })
    }
}

impl Reader {
    pub(super) fn exclude(&mut self, path: &Path, problem: impl Into<String>, cure: &str) {
        self.excluded.push(Error::invalid(problem, cure).in_file(path));
    }

    /// The value, or a place on the list of exclusions.
    pub(super) fn usable<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.excluded.push(error)).ok()
    }

    pub(super) fn confine<'a>(&self, path: &'a Path) -> Result<&'a Path> {
        if path.real_path().map_err(|cause| Error::reading(path, &cause))?.starts_with(&self.boundary) {
            Ok(path)
        } else {
            Err(Error::invalid("leads outside the workspace", "copy it into the workspace").in_file(path))
        }
    }

    /// A file that holds a JSON object.
    pub(super) fn open(&self, path: &Path) -> Result<Document> {
        let document = Document::read(self.confine(path)?)?;
        document.json_object()?;
        Ok(document)
    }

    fn list(&self, path: &Path) -> Result<Listing> {
        let paths: std::io::Result<BTreeSet<_>> =
            fs::read_dir(self.confine(path)?).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut entries = BTreeMap::new();
        for entry in paths.map_err(|cause| Error::reading(path, &cause))? {
            if let Some(twin) = entries.insert(key_of(&entry), entry) {
                let problem = format!("holds two spellings of the name {}", name_of(&twin));
                return Err(Error::invalid(problem, "rename or remove one of them").in_file(path));
            }
        }
        Ok(Listing { path: path.to_owned(), entries })
    }

    /// The `eval-*` folders, or without any, the folders that hold an arm. Authors copy the second kind to the first
    /// for skill-creator's aggregator, so reading both would count each case twice.
    fn case_folders(&mut self, root: &Listing) -> Vec<PathBuf> {
        let has_arm = |case: Listing| SKILL_ARMS.iter().chain(&BASELINE_ARMS).any(|arm| case.get(arm).is_some());
        let folders = root.entries.values().filter(|path| !path.is_file()).cloned();
        let (evals, mut others): (Vec<_>, Vec<_>) = folders.partition(|path| key_of(path).starts_with("eval_"));
        others.retain(|path| self.list(path).is_ok_and(has_arm));
        if evals.is_empty() {
            return others;
        }
        for other in others {
            self.exclude(&other, "is not named eval-* like the other cases", "rename it, unless it is a copy of one");
        }
        evals
    }

    fn case(&mut self, path: &Path) -> Result<Option<Case>> {
        let Some(folder) = self.usable(self.list(path)) else { return Ok(None) };
        let arms = (self.arm(&folder, BASELINE_ARMS)?, self.arm(&folder, SKILL_ARMS)?);
        let (Some((baseline_arm, mut baseline)), Some((_, mut with_skill))) = arms else { return Ok(None) };
        // Some tasks are answered in the conversation, so output is owed only where a run shows that there is any.
        if baseline.iter().chain(&with_skill).any(|run| run.has_output == Some(true)) {
            baseline.iter_mut().chain(&mut with_skill).for_each(|run| run.require_output(self));
        }
        Ok(Some(Case { name: name_of(path), baseline_arm, baseline, with_skill }))
    }

    /// The graded runs in the first of the folders `names` that the case has.
    fn arm(&mut self, case: &Listing, names: [&'static str; 2]) -> Result<Option<(&'static str, Vec<Run>)>> {
        let mut present = names.into_iter().filter_map(|name| Some((name, case.get(name)?)));
        let Some((name, path)) = present.next() else {
            self.exclude(&case.path.join(names[0]), "is missing, so the case is not scored", "record that arm");
            return Ok(None);
        };
        if let Some((_, unused)) = present.next() {
            self.exclude(unused, format!("is passed over for {name}"), "keep one of the two in a workspace");
        }
        let mut runs = Vec::new();
        for folder in self.run_folders(path) {
            let Some(mut run) = Run::read(self, &folder)? else { continue };
            if name == NO_SKILL {
                if run.trace.triggered == Some(true) {
                    self.exclude(&folder.path, "triggered the skill, so it is no baseline", "run it without the skill");
                    continue;
                }
                // Otherwise a skill would gain points just for being there to trigger.
                run.trace.should_trigger = Some(false);
            }
            runs.push(run);
        }
        if runs.is_empty() {
            self.exclude(path, "has no usable run, so the case is not scored", "record and grade that arm");
        }
        Ok((!runs.is_empty()).then_some((name, runs)))
    }

    fn run_folders(&mut self, arm: &Path) -> Vec<Listing> {
        let Some(arm) = self.usable(self.list(arm)) else { return Vec::new() };
        let paths = arm.series("run_");
        if paths.is_empty() {
            return vec![arm];
        }
        let mut runs: Vec<_> = paths.iter().filter_map(|path| self.usable(self.list(path))).collect();
        if let ([_], [only]) = (&*paths, &mut *runs) {
            // A single run's files are often split between its folder and the arm's.
            only.entries = arm.entries.clone().into_iter().chain(only.entries.clone()).collect();
        } else if let Some(grading) = arm.get("grading.json") {
            self.exclude(grading, "lies beside run-N folders", "move it into one, unless it sums them up");
        }
        runs
    }

    fn skill_name(&self, root: &Listing) -> String {
        let recorded = || {
            let benchmark = self.open(root.get("benchmark.json")?).ok()?;
            let top = benchmark.json_object().ok()?;
            let name = top.text("skill_name").or_else(|| top.get("metadata")?.object()?.text("skill_name"))?;
            // skill-creator writes `<skill-name>` when it is not told one.
            (!name.starts_with('<')).then_some(name)
        };
        recorded().unwrap_or_else(|| name_of(&self.boundary).trim_end_matches("-workspace").to_owned())
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn key_of(path: &Path) -> String {
    name_of(path).trim().to_lowercase().replace('-', "_")
}
