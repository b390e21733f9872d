//! Convention rules, judged against the project's other skills.

use serde_json::{Value, json};

use crate::forge::{Forge, entry, with};

fn function(keys: Value) -> Value {
    with(with(entry("fire kiln.py:1"), json!({ "export_type": "function" })), keys)
}

fn add(forge: &Forge, name: &str, keeps_conventions: bool) {
    if keeps_conventions {
        forge.skill_named(name, &[function(json!({ "params": [] }))], "## `fire()`\n\nHeats. [SRC:kiln.py:L2]\n");
        forge.amend(&format!("skills/{name}/1.0.0/{name}/metadata.json"), json!({ "source_ref": "v1" }));
    } else {
        forge.skill_named(name, &[function(json!({}))], "## `fire()`\n\nHeats.\n");
    }
}

/// `kiln` keeps no convention, and the first `adopted` of the others keep all.
fn project(adopted: usize, others: usize) -> Forge {
    let forge = Forge::new(&[("kiln.py", "def fire():\n    pass\n")]);
    add(&forge, "kiln", false);
    (0..others).for_each(|index| add(&forge, &format!("other-{index:02}"), index < adopted));
    forge
}

fn findings(skill: &Value) -> String {
    let describe = |it: &Value| format!("{} {}", it["severity"].as_str().unwrap(), it["rule"].as_str().unwrap());
    skill["findings"].as_array().unwrap().iter().map(describe).collect::<Vec<_>>().join(", ")
}

#[test]
fn adoption_sets_the_severity() {
    let milder = "Low citation-missing, Low signature-missing, Low source-ref-missing";
    let full = "Medium citation-missing, Medium signature-missing, Low source-ref-missing";
    for (adopted, others, status, expected) in [
        (3, 3, "unknown", ""),
        (0, 4, "absent", ""),
        (1, 4, "emerging", milder),
        (2, 5, "emerging", milder),
        (2, 4, "established", full),
    ] {
        let skill = project(adopted, others).report("verify", &[]);
        assert_eq!(findings(&skill), expected, "{adopted} of {others}");
        for convention in skill["conventions"].as_array().unwrap() {
            let measured = [&convention["status"], &convention["adopted"], &convention["sampled"]];
            assert_eq!(measured, [&json!(status), &json!(adopted), &json!(others)]);
        }
        assert_eq!(skill["recommendation"], if expected.is_empty() { "Approve" } else { "Approve with Comments" });
    }
}

#[test]
fn a_skill_that_keeps_them_is_left_alone() {
    let forge = project(4, 4);
    add(&forge, "kiln", true);
    assert_eq!(findings(&forge.report("verify", &[])), "");
}

#[test]
fn audited_skills_set_no_standard() {
    let forge = project(4, 4);
    for (skills, sampled) in [(&["kiln", "other-00"][..], 3), (&[], 0)] {
        let run = forge.run(&[&["verify", "--source", "upstream", "--format", "json"], skills].concat());
        assert_eq!((run.status, &run.json()["skills"][0]["conventions"][0]["sampled"]), (0, &json!(sampled)));
    }
}

#[test]
fn only_the_nearest_forty_count() {
    let forge = project(0, 40);
    (0..5).for_each(|index| add(&forge, &format!("zone-{index}"), true));
    let text = forge.audit("verify", &[]).stdout;
    assert!(text.contains("citation-missing is absent, so not applicable: 0 of 40 other skills"), "{text}");
}
