//! A library with its ground truth, and the skills that are made from it: the clean one, and one for each case.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Map, Value, json};
use skf_audit::Rule;

use crate::sandbox::{Run, Sandbox};

type Object = Map<String, Value>;

/// One change to the clean skill. Its texts may hold `{fire}`, `{fire.file}`, `{fire.place}`, `{fire.above}`,
/// `{fire.below}` and the same for the other entries.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Case {
    /// The defect that it plants; none in a negative control.
    pub(crate) rule: Option<Rule>,
    /// The other rules that the same change makes true.
    pub(crate) also: Vec<Rule>,
    pub(crate) about: String,
    /// The entry that `set`, `shift` and `source` change, and that the finding must name.
    entry: Option<String>,
    set: Object,
    shift: i64,
    source: Option<[String; 2]>,
    /// Top-level keys of the map and of the metadata, and more files of the package.
    map: Object,
    metadata: Object,
    files: BTreeMap<String, String>,
    /// Changes to `SKILL.md`; `remove` drops every line that holds its text.
    replace: Option<[String; 2]>,
    remove: Option<String>,
    append: String,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Truth {
    entries: BTreeMap<String, Object>,
    case: Vec<Case>,
}

pub(crate) struct Fixture {
    pub(crate) language: &'static str,
    pub(crate) cases: Vec<Case>,
    entries: BTreeMap<String, Object>,
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/accuracy")
}

fn read(path: &Path) -> Result<String, String> {
    fs::read_to_string(path).map_err(|cause| format!("{}: {cause}", path.display()))
}

fn text<'a>(entry: &'a Object, key: &str) -> &'a str {
    entry.get(key).and_then(Value::as_str).unwrap_or_default()
}

fn line(entry: &Object) -> i64 {
    entry.get("source_line").and_then(Value::as_i64).unwrap_or_default()
}

fn replace_once(text: &str, [old, new]: &[String; 2]) -> Result<String, String> {
    (text.matches(old).count() == 1).then(|| text.replace(old, new)).ok_or(format!("`{old}` is not there exactly once"))
}

impl Fixture {
    /// Reads the fixture, and checks its ground truth by plain text search.
    pub(crate) fn load(language: &'static str) -> Result<Self, String> {
        let truth = |path: PathBuf| {
            toml::from_str::<Truth>(&read(&path)?).map_err(|cause| format!("{}: {cause}", path.display()))
        };
        let (own, common) = (truth(root().join(language).join("truth.toml"))?, truth(root().join("cases.toml"))?);
        for entry in own.entries.values() {
            let source = read(&root().join(language).join("library").join(text(entry, "source_file")))?;
            let name = text(entry, "export_name").rsplit(['.', ':']).next().unwrap_or_default();
            if !source.lines().nth(line(entry) as usize - 1).is_some_and(|it| it.contains(name)) {
                return Err(format!("{language}: line {} does not hold {name}", line(entry)));
            }
        }
        Ok(Self { language, cases: [common.case, own.case].concat(), entries: own.entries })
    }

    fn expand(&self, entries: &BTreeMap<String, Object>, template: &str) -> String {
        entries.iter().fold(template.replace("{language}", self.language), |template, (role, entry)| {
            let file = text(entry, "source_file");
            let place = |delta: i64| format!("{file}:L{}", line(entry) + delta);
            let values = [
                ("", text(entry, "export_name").to_owned()),
                (".file", file.to_owned()),
                (".place", place(0)),
                (".above", place(-1)),
                (".below", place(1)),
            ];
            values.iter().fold(template, |template, (key, value)| template.replace(&format!("{{{role}{key}}}"), value))
        })
    }

    fn expanded(&self, object: &Object) -> Object {
        serde_json::from_str(&self.expand(&self.entries, &json!(object).to_string())).unwrap()
    }

    /// Writes the library and the case's skill. It is an error if the case does not apply.
    pub(crate) fn build(&self, case: &Case) -> Result<Project, String> {
        let (sandbox, mut entries) = (Sandbox::new(), self.entries.clone());
        for entry in entries.values_mut() {
            let (tier, method) =
                if entry.contains_key("ast_node_type") { ("T1", "ast-grep") } else { ("T1-low", "source-read") };
            let labels = [("confidence", tier), ("signature_source", tier), ("extraction_method", method)];
            entry.extend(labels.map(|(key, value)| (key.to_owned(), json!(value))));
        }
        self.copy_library(&sandbox)?;
        let mut export = None;
        if let Some(role) = &case.entry {
            let entry = entries.get_mut(role).ok_or(format!("no entry is called {role}"))?;
            if let Some(change) = &case.source {
                let file = format!("library/{}", text(entry, "source_file"));
                sandbox.write(&file, replace_once(&sandbox.read(&file), change)?);
            }
            entry.insert("source_line".into(), json!(line(entry) + case.shift));
            entry.extend(self.expanded(&case.set));
            export = Some(text(entry, "export_name").to_owned());
        }
        let commit = "cd library; git init -q; git add .; git commit -qm library; git rev-parse HEAD";
        let pin = sandbox.finish(sandbox.program("sh").args(["-ec", commit]).output().unwrap()).stdout;

        let names: Vec<_> = entries.values().map(|entry| text(entry, "export_name")).collect();
        let metadata =
            json!({ "skill_type": "single", "confidence_tier": "Forge", "language": self.language, "exports": names });
        let map = json!({ "entries": entries.values().collect::<Vec<_>>() });
        for (file, mut value, keys) in
            [("metadata.json", metadata, &case.metadata), ("provenance-map.json", map, &case.map)]
        {
            value["source_commit"] = json!(pin.trim());
            value.as_object_mut().unwrap().extend(self.expanded(keys));
            sandbox.write(&format!("skills/kiln/{file}"), format!("{value:#}\n"));
        }
        for (file, content) in &case.files {
            sandbox.write(&format!("skills/kiln/{file}"), self.expand(&entries, content));
        }
        sandbox.write("skills/kiln/SKILL.md", self.page(case, &entries)?);
        Ok(Project { sandbox, export })
    }

    /// `Cargo.toml.in` becomes `Cargo.toml`, under which name cargo would take the fixture for a package.
    fn copy_library(&self, sandbox: &Sandbox) -> Result<(), String> {
        let fixture = root().join(self.language);
        for file in
            walkdir::WalkDir::new(fixture.join("library")).into_iter().flatten().filter(|it| it.file_type().is_file())
        {
            let name = file.path().strip_prefix(&fixture).unwrap().to_string_lossy();
            sandbox.write(name.trim_end_matches(".in"), read(file.path())?);
        }
        Ok(())
    }

    fn page(&self, case: &Case, entries: &BTreeMap<String, Object>) -> Result<String, String> {
        let mut page = read(&root().join("SKILL.md"))?;
        if let Some(change) = &case.replace {
            page = replace_once(&page, change)?;
        }
        page = self.expand(entries, &format!("{page}\n{}\n", case.append));
        if let Some(gone) = case.remove.as_ref().map(|it| self.expand(entries, it)) {
            page.contains(&gone).then_some(()).ok_or(format!("`{gone}` is not there"))?;
            page = page.split_inclusive('\n').filter(|line| !line.contains(&gone)).collect();
        }
        Ok(page)
    }
}

pub(crate) struct Project {
    sandbox: Sandbox,
    /// The export that the planted finding must name.
    pub(crate) export: Option<String>,
}

impl Project {
    /// `test` runs every rule, those of `verify` too.
    pub(crate) fn audit(&self, threads: usize) -> Run {
        let mut command = self.sandbox.command(&["test", "--source", "library", "--format", "json"]);
        self.sandbox.finish(command.env("RAYON_NUM_THREADS", threads.to_string()).output().unwrap())
    }
}
