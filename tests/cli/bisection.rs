//! `verify --history`: the last release in which a refuted use held.

use serde_json::{Value, json};

use crate::registries::Registries;

/// Forty releases after 2.0.0, of which the last is read. `has` gives the functions of each.
fn releases(has: impl Fn(usize) -> &'static str) -> Registries {
    let registries = Registries::new();
    for minor in 0..40 {
        registries.wheel("kiln", &format!("3.{minor}.0"), "", &[("kiln/__init__.py", has(minor))]);
    }
    registries
}

fn history(registries: &Registries, code: &str) -> Value {
    registries
        .verify(&format!("`pip install kiln`\n\n```python\nimport kiln\n{code}\n```\n"), &["--fetch", "--history"])
}

fn bounds(finding: &Value) -> Value {
    json!([finding["history"]["last_true"], finding["history"]["first_false"]])
}

#[test]
fn a_use_that_is_old_is_told_from_one_that_never_held() {
    let registries = releases(|minor| match minor {
        0..=12 => "def glaze(pot, coats=1): ...\ndef wedge(): ...\n",
        13..=29 => "def glaze(pot): ...\ndef wedge(): ...\n",
        _ => "def glaze(pot): ...\n",
    });
    let mut report = history(&registries, "kiln.wedge()\nkiln.melt()\nkiln.glaze(1, coats=2)");
    let all = Value::from_iter(report["findings"].as_array().unwrap().iter().map(bounds));
    assert_eq!(all, json!([["3.12.0", "3.13.0"], ["3.29.0", "3.30.0"], [null, "1.0.0"]]));
    assert_eq!(report["fitting_releases"].take(), json!([{ "package": "kiln", "version": null }]));
    let mut asked = registries.asked();
    let downloads = asked.len();
    asked.dedup();
    assert!(downloads == asked.len() && downloads <= 16, "{asked:?}");
}

#[test]
fn the_summary_names_the_newest_release_that_fits() {
    let registries = releases(|minor| if (20..=33).contains(&minor) { "def wedge(): ...\n" } else { "" });
    assert_eq!(history(&registries, "kiln.wedge()")["fitting_releases"][0]["version"], "3.33.0");
    let run = registries.audit(&["verify", "pots", "--fetch", "--history"]);
    insta::assert_snapshot!(run.transcript());
}

#[test]
fn a_skill_that_holds_costs_no_download() {
    let registries = releases(|_| "def wedge(): ...\n");
    assert_eq!(history(&registries, "kiln.wedge()")["result"], "pass");
    assert_eq!(registries.asked(), ["pypi:kiln==3.39.0"]);
}

#[test]
fn a_source_has_no_history_and_the_report_says_so() {
    let registries = Registries::new();
    let report =
        registries.verify("```python\nimport kiln\nkiln.melt()\n```\n", &["--source", "upstream", "--history"]);
    assert!(report["findings"][0]["history"].is_null() && registries.asked().is_empty());
    assert!(report["excluded"].to_string().contains("the history of 1 finding"), "{}", report["excluded"]);
}
