//! The names on one side only, and the counts in the metadata.

use serde_json::json;

use crate::forge::{Forge, METADATA, accusations, coverage, documenting, entry, flagged};

const CORE: &str = "def fire(): ...\ndef cool(): ...\nclass Pot:\n    def cool(self): ...\ndef vent(): ...\n";

fn kiln(init: &str) -> Forge {
    Forge::new(&[("kiln/__init__.py", init), ("kiln/core.py", CORE)])
}

#[test]
fn a_method_or_a_mention_does_not_document_an_export() {
    let forge = kiln("from .core import fire, cool, Pot\n");
    let body = documenting(&["kiln.fire()", "Pot.cool()"]) + "\nLet it cool, and see also `cool` some day.\n";
    let skill = forge.skill(&[entry("fire kiln/core.py:1")], &body).report("test", &[]);
    assert_eq!((coverage(&skill), flagged(&skill, &["missing-export"])), ([2, 3], vec!["cool".into()]));
    assert_eq!(skill["coverage"]["basis"], "the barrel kiln/__init__.py");
}

#[test]
fn only_a_name_that_the_source_lacks_is_stale() {
    let names = ["fire", "vent", "melt", "core", "oven.bake", "invented"];
    let entries = [entry("fire kiln/core.py:1"), entry("invented kiln/core.py:1")];
    let skill = kiln("from .core import fire\n").skill(&entries, &documenting(&names)).report("test", &[]);
    assert_eq!(flagged(&skill, &["stale-documentation"]), ["melt"]);
    assert_eq!(flagged(&skill, &["documented-extra"]), ["vent"]);
    assert_eq!(flagged(&skill, &["export-fabricated"]), ["invented"]);
}

#[test]
fn an_incomplete_or_lazy_surface_calls_nothing_stale() {
    for init in ["from .core import fire\nfrom clay import *\n", "__all__ = ['fire']\ndef __getattr__(name): ...\n"] {
        let skill = kiln(init).skill(&[], &documenting(&["fire", "melt"])).report("test", &[]);
        assert_eq!(flagged(&skill, &["stale-documentation"]), [""; 0], "{init}");
    }
}

#[test]
fn the_version_counts_only_where_the_skill_lists_it() {
    let forge = kiln("from .core import fire\n__version__ = '1'\n");
    forge.skill(&[], &documenting(&["fire", "__version__"]));
    assert_eq!(coverage(&forge.report("test", &[])), [1, 1]);
    assert_eq!(
        coverage(&forge.amend(METADATA, json!({"exports": ["fire", "__version__"]})).report("test", &[])),
        [2, 2]
    );
}

#[test]
fn a_name_that_two_entry_points_define_is_not_compared() {
    let forge = Forge::new(&[
        ("package.json", r#"{"exports": {"./a": "./a.ts", "./b": "./b.ts"}}"#),
        ("a.ts", "export function map(pot: string): string { return pot }\n"),
        ("b.ts", "export function map(a: number, b: number): number { return a }\n"),
    ]);
    let skill = forge.skill(&[], &documenting(&["map(a: number, b: number): number"])).report("test", &[]);
    assert_eq!(flagged(&skill, &["signature-mismatch"]), [""; 0]);
    assert_eq!(skill["coverage"]["signatures"]["whole"], 0);
}

#[test]
fn a_quoted_call_claims_no_default() {
    let forge = Forge::new(&[("kiln/__init__.py", "def fail(message='x', name='Error'): ...\n")]);
    let body = documenting(&["fail"]) + "\n- `fail(name=\"Late\")` — when it is late\n";
    assert_eq!(flagged(&forge.skill(&[], &body).report("test", &[]), &["default-mismatch"]), [""; 0]);
}

#[test]
fn counts_are_compared_within_and_between_their_sets() {
    let forge = kiln("from .core import fire, cool\n");
    forge.skill(&[entry("fire kiln/core.py:1"), entry("cool kiln/core.py:2")], &documenting(&["fire", "cool"]));
    let counted = |public: u32, documented: u32| {
        let stats = json!({"stats": {"exports_public_api": public, "exports_documented": documented}});
        let skill = forge.amend(METADATA, stats).report("test", &[]);
        [flagged(&skill, &["metadata-drift"]).len(), flagged(&skill, &["multi-denominator"]).len()]
    };
    assert_eq!([counted(2, 2), counted(3, 2), counted(2, 3), counted(3, 3)], [[0, 0], [1, 1], [1, 1], [2, 0]]);
}

#[test]
fn a_claim_of_full_coverage_with_absent_names_blocks() {
    let forge = kiln("from .core import fire, cool\n");
    forge.skill(&[entry("fire kiln/core.py:1"), entry("cool kiln/core.py:2")], &documenting(&["fire"]));
    let stats = json!({"stats": {"exports_documented": 2, "effective_denominator": 2}});
    let skill = forge.amend(METADATA, stats).report("test", &[]);
    assert!(accusations(&skill).contains(&"numerator-inflation".into()));
    assert_eq!((&skill["halt_reason"], &skill["score"]), (&json!("hard-gate-blocked"), &json!(null)));
}
