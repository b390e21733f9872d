//! Where the denominator comes from, for each kind of source and each degree of access to it.

use serde_json::{Value, json};

use crate::forge::{Forge, MAP, METADATA, coverage, documenting, entry, flagged};

const BRIEF: &str = "forge-data/kiln/skill-brief.yaml";

fn basis(skill: &Value) -> &str {
    skill["coverage"]["basis"].as_str().unwrap()
}

fn monorepo(scope: &str) -> Forge {
    let forge = Forge::new(&[
        ("package.json", r#"{"workspaces": ["packages/*"]}"#),
        ("packages/core/package.json", r#"{"name": "kiln", "main": "src/index.ts"}"#),
        ("packages/core/src/index.ts", "export * from './fire';\n"),
        ("packages/core/src/fire.ts", "export function fire() {}\nexport function cool() {}\n"),
        ("packages/core/src/inner.ts", "export const a = 1, b = 2;\n"),
        ("packages/core/src/fire.test.ts", "export const fixture = 1;\n"),
        ("packages/other/index.ts", "export const other = 1;\n"),
    ]);
    forge.skill(&[entry("fire packages/core/src/fire.ts:1")], &documenting(&["fire"]));
    forge.write(BRIEF, format!("scope:\n  exclude: ['**/*.test.*']\n{scope}"));
    forge
}

const COARSE: &str = "  include: ['packages/core/**']\n";

#[test]
fn a_stratified_monorepo_counts_what_its_brief_includes() {
    let skill = monorepo(COARSE).report("test", &[]);
    assert_eq!(
        (coverage(&skill), basis(&skill)),
        ([1, 4], "the scope.include union of 3 files (a stratified monorepo)")
    );
    assert_eq!(flagged(&skill, &["denominator-inflation"]).len(), 1);

    let skill = monorepo(&format!("{COARSE}  tier_a_include: packages/core/src/fire.ts\n")).report("test", &[]);
    assert_eq!((coverage(&skill), flagged(&skill, &["denominator-inflation"]).len()), ([1, 2], 0));
    assert!(basis(&skill).contains("tier_a_include"));

    let skill = monorepo(&format!("{COARSE}  type: full-library\n")).report("test", &[]);
    assert_eq!((coverage(&skill), basis(&skill)), ([1, 2], "the barrel packages/core/src/index.ts"));
}

#[test]
fn a_stored_denominator_stands_unless_it_is_far_too_small() {
    for (stored, total, drifts) in [(5, 5, 0), (4, 4, 0), (3, 4, 1)] {
        let forge = monorepo(COARSE);
        let skill = forge.amend(METADATA, json!({"stats": {"effective_denominator": stored}})).report("test", &[]);
        assert_eq!((coverage(&skill), flagged(&skill, &["metadata-drift"]).len()), ([1, total], drifts));
        assert_eq!(basis(&skill).contains("effective_denominator"), drifts == 0);
    }
}

#[test]
fn a_glob_that_matches_nothing_is_stale_but_words_are_not() {
    let scope = "  include:\n    - ./packages/core/\n    - packages/gone/**\n    - kiln — the core, and its types\n";
    let skill = monorepo(scope).report("test", &[]);
    let stale: Vec<_> =
        skill["findings"].as_array().unwrap().iter().filter(|it| it["rule"] == "brief-scope-stale").collect();
    assert_eq!((stale.len(), &stale[0]["location"]["line"], coverage(&skill)), (1, &json!(5), [1, 4]));
}

#[test]
fn a_brief_is_read_as_users_save_it() {
    let forge = monorepo("");
    forge.write(BRIEF, "\u{feff}---\r\nscope:\r\n  type: ' Specific-Modules'\r\n  include:\r\n    - packages\\other\r\n---\r\n# Notes: a: b\r\n");
    assert_eq!(coverage(&forge.report("test", &[])), [0, 1]);
    forge.write(BRIEF, "scope:\n  include: {a: b}\n");
    let run = forge.audit("test", &[]);
    assert!(run.status == 1 && run.stderr.contains("skill-brief.yaml:2:"), "{}", run.stderr);
}

#[test]
fn an_empty_barrel_needs_a_brief() {
    let forge = Forge::new(&[("src/index.ts", "export {};\n"), ("src/ui/pot.tsx", "export const Pot = 1, Lid = 2;\n")]);
    forge.skill(&[entry("Pot src/ui/pot.tsx:1")], &documenting(&["Pot"]));
    assert_eq!(forge.report("test", &[])["coverage"]["analysis_confidence"], "docs-only");
    forge.write(BRIEF, "scope:\n  include: ['src/ui/*.{ts,tsx}']\n");
    let skill = forge.report("test", &[]);
    assert_eq!((coverage(&skill), basis(&skill)), ([1, 2], "the scope.include union of 1 file (an empty barrel)"));
}

#[test]
fn a_pattern_app_counts_its_map_with_twins_folded() {
    let forge = Forge::new(&[("app/main.ts", "export const Pot = 1, Lid = 2, web_Rack = 3;\n")]);
    let names = ["Pot", "Pot_def", "Pot_exact", "a11y_Pot", "ssr_Pot", "Lid", "a11y_Lid", "web_Rack"];
    let entries = names.map(|name| entry(&format!("{name} app/main.ts:1")));
    let skill = forge.skill(&entries, &documenting(&["Pot", "a11y_Lid"])).report("test", &[]);
    assert_eq!((coverage(&skill), basis(&skill)), ([2, 4], "the provenance map (a pattern-reference app)"));
    assert_eq!(flagged(&skill, &["missing-export"]), ["Lid", "web_Rack"]);
}

#[test]
fn without_source_each_fallback_is_named() {
    let forge = Forge::new(&[]);
    let body = documenting(&["fire(t: int) -> bool", "cool()"]);
    forge
        .skill(&[entry("fire kiln.py:1")], &body)
        .amend(METADATA, json!({"exports": ["fire", "cool", "vent", "stack"]}));
    let test = || forge.run(&["test", "--format", "json", "--external-score", "90"]).json()["skills"][0].take();
    let state = |skill: &Value| (skill["coverage"]["analysis_confidence"].clone(), coverage(skill));

    let skill = test();
    assert_eq!(state(&skill), (json!("provenance-map"), [2, 4]));
    assert_eq!(skill["score"]["state2Deduction"]["exportCoverage"], 40);

    std::fs::remove_file(forge.path(MAP)).unwrap();
    assert_eq!(state(&test()), (json!("metadata-only"), [2, 4]));

    forge.amend(METADATA, json!({"exports": []}));
    assert_eq!(state(&test()), (json!("docs-only"), [1, 2]));
}

#[test]
fn nothing_to_count_halts() {
    let skill = Forge::new(&[("README.md", "")]).skill(&[], &documenting(&[])).report("test", &[]);
    assert_eq!((&skill["result"], &skill["halt_reason"]), (&json!("halted"), &json!("indeterminate-surface")));
}
