//! Every rule has an example in `src/rules/manual.toml`. It fires on that, and not on its cure.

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

/// A change to the clean skill. The top of `manual.toml` describes each key.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Case {
    source: String,
    library: BTreeMap<String, String>,
    entry: Map<String, Value>,
    map: Map<String, Value>,
    metadata: Map<String, Value>,
    page: String,
    package: BTreeMap<String, String>,
    brief: Option<String>,
    neighbours: bool,
    /// The `bin/` that it makes is first on `PATH`.
    shell: String,
    unix_only: bool,
    later: Option<[String; 2]>,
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

/// For each rule that has it, the case that its `wrong` or its `right` side makes.
fn cases(side: &str) -> Vec<(Rule, Case)> {
    let manual: Value = toml::from_str(include_str!("../../src/rules/manual.toml")).unwrap();
    let case = |page: &Value| {
        let parts = ["both", "setup", side].into_iter().filter_map(|part| page.get(part).cloned());
        let keys = parts.fold(json!({ "later": page.get("later") }), with);
        (Rule::deserialize(&page["id"]).unwrap(), Case::deserialize(keys).unwrap())
    };
    let pages = manual["rule"].as_array().unwrap().iter();
    pages.filter(|page| side == "wrong" || page.get(side).is_some()).map(case).collect()
}

/// The rules whose case on that side does not do as `is_right` asks, with what fired.
fn failures(side: &str, is_right: fn(bool) -> bool) -> Vec<(Rule, Vec<Rule>)> {
    let runnable = cases(side).into_par_iter().filter(|(_, case)| cfg!(unix) || !case.unix_only);
    let fired = runnable.map(|(rule, case)| (rule, case.rules_that_fire()));
    fired.filter(|(rule, fired)| !is_right(fired.contains(rule))).collect()
}

#[test]
fn every_rule_has_one_example() {
    let mut shown: Vec<_> = cases("wrong").into_iter().map(|(rule, _)| rule).collect();
    shown.sort_unstable();
    assert!(shown == Rule::ALL, "give each rule one `[[rule]]` in src/rules/manual.toml");
}

#[test]
fn every_rule_fires_on_its_example() {
    assert_eq!(failures("wrong", |fires| fires), []);
}

#[test]
fn no_rule_fires_on_its_cure() {
    assert_eq!(failures("right", |fires| !fires), []);
}

#[test]
fn no_rule_fires_on_the_skill_that_the_cases_change() {
    let unchanged_upstream = Case { later: Some(Default::default()), ..Case::default() };
    assert_eq!([Case::default().rules_that_fire(), unchanged_upstream.rules_that_fire()], [[]; 2]);
}
