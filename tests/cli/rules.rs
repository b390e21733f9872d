//! Every rule has a case in `fixtures/rules.toml`, and fires on it.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use skf_audit::Rule;

use crate::forge::{Forge, MAP, METADATA, entry, with};

const FILE: &str = "kiln/__init__.py";
const SOURCE: &str = "def fire(pot, cone=6):\n    return pot\n\n\ndef cool():\n    return 'KILN_FAST'\n";
const PAGE: &str = "# Kiln\n\n## Usage\n\n```python\nfrom kiln import fire, cool\nfire('bowl')\ncool()\n```\n\n\
    ## API\n\n| Export | Purpose |\n|---|---|\n| `cool` | Cools. |\n";

/// A change to the clean skill.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Case {
    /// More lines for the library's one file, and more files.
    source: String,
    library: BTreeMap<String, String>,
    /// Keys for the entry of `fire`, for the map and for the metadata.
    entry: Map<String, Value>,
    map: Map<String, Value>,
    metadata: Map<String, Value>,
    /// More lines for `SKILL.md`, whole files of the package, and the brief.
    page: String,
    package: BTreeMap<String, String>,
    brief: Option<String>,
    /// Four other skills keep every convention.
    neighbours: bool,
    /// Runs in the project once all that is written. Its `bin/` is first on `PATH`.
    shell: String,
    unix_only: bool,
    /// A replacement in the library's file, which is committed after the pin. The command is then `drift`.
    later: Option<[String; 2]>,
    /// In place of `test` or `drift` with the source.
    args: Vec<String>,
}

impl Case {
    fn project(&self) -> Forge {
        let source = format!("{SOURCE}{}\n", self.source);
        let others = self.library.iter().map(|(file, text)| (file.as_str(), text.as_str()));
        let forge = Forge::new(&others.chain([(FILE, source.as_str())]).collect::<Vec<_>>());
        let (fire, cool) = (entry("fire kiln/__init__.py:1"), entry("cool kiln/__init__.py:5"));
        forge.skill(&[with(fire.clone(), json!(self.entry)), cool], &format!("{PAGE}{}\n", self.page));
        let exportable =
            json!({ "language": "python", "source_authority": "community", "generation_date": "2026-01-01" });
        forge.amend(METADATA, with(exportable, json!(self.metadata))).amend(MAP, json!(self.map));
        for (file, text) in &self.package {
            forge.write(&format!("skills/kiln/1.0.0/kiln/{file}"), format!("{text}\n"));
        }
        if let Some(brief) = &self.brief {
            forge.write("forge-data/kiln/skill-brief.yaml", brief);
        }
        for name in (0..4).filter(|_| self.neighbours).map(|number| format!("other-{number}")) {
            let signed = with(fire.clone(), json!({ "export_type": "function", "params": ["pot", "cone=6"] }));
            forge.skill_named(&name, &[signed], "## `fire()`\n\nHeats. [SRC:kiln/__init__.py:L1]\n");
            forge.amend(&format!("skills/{name}/1.0.0/{name}/metadata.json"), json!({ "source_ref": "v1" }));
        }
        forge.shell(&self.shell);
        if let Some([old, new]) = &self.later {
            forge.commit(&[(FILE, &source.replacen(old, new, 1))]);
        }
        forge
    }

    fn rules_that_fire(&self) -> Vec<Rule> {
        let forge = self.project();
        let usual = [if self.later.is_some() { "drift" } else { "test" }, "kiln", "--source", "upstream"];
        let args = if self.args.is_empty() { usual.to_vec() } else { self.args.iter().map(String::as_str).collect() };
        let path = std::env::var_os("PATH").unwrap();
        let path = std::env::join_paths([forge.path("bin")].into_iter().chain(std::env::split_paths(&path))).unwrap();
        let run = forge.finish(forge.command(&args).arg("--format=json").env("PATH", path).output().unwrap());
        let findings = run.json()["skills"][0]["findings"].take();
        findings.as_array().unwrap().iter().map(|finding| Rule::deserialize(&finding["rule"]).unwrap()).collect()
    }
}

fn cases() -> BTreeMap<Rule, Case> {
    toml::from_str(include_str!("../../fixtures/rules.toml")).unwrap()
}

#[test]
fn every_rule_has_a_case() {
    let cases = cases();
    let lacking: Vec<_> = Rule::ALL.iter().filter(|rule| !cases.contains_key(rule)).collect();
    assert!(lacking.is_empty(), "add a case to fixtures/rules.toml for {lacking:?}");
}

#[test]
fn every_rule_fires_on_its_case() {
    let runnable = cases().into_par_iter().filter(|(_, case)| cfg!(unix) || !case.unix_only);
    let fired = runnable.map(|(rule, case)| (rule, case.rules_that_fire()));
    let silent: Vec<_> = fired.filter(|(rule, fired)| !fired.contains(rule)).collect();
    assert!(silent.is_empty(), "these rules, and what fired in their place: {silent:?}");
}

#[test]
fn no_rule_fires_on_the_skill_that_the_cases_change() {
    let unchanged_upstream = Case { later: Some(Default::default()), ..Case::default() };
    assert_eq!([Case::default().rules_that_fire(), unchanged_upstream.rules_that_fire()], [[]; 2]);
}
