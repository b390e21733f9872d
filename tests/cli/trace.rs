//! `trace`.

use serde_json::json;

use crate::forge::{Forge, entry, with};

fn forge() -> Forge {
    let forge = Forge::new(&[(
        "a.py",
        "import os\n\ndef stack(cols, *, rows=1) -> int:\n    return 1\nclass Kiln:\n    def fire(self): ...\n",
    )]);
    let stack =
        with(entry("stack a.py:2"), json!({ "export_type": "function", "params": ["cols"], "return_type": "str" }));
    forge.skill(
        &[stack, entry("Kiln a.py:5"), entry("Kiln.fire a.py:6"), entry("os a.py:1")],
        "| Export | Source |\n|---|---|\n| `stack(cols, rows=2)` | [SRC:a.py:L2] |\n",
    );
    forge
}

#[test]
fn a_symbol_is_followed_from_the_pin_to_the_source() {
    insta::assert_snapshot!(forge().audit("trace", &["stack"]).transcript());
}

#[test]
fn only_the_symbols_own_findings_count() {
    let run = forge().audit("trace", &["fire", "--format", "json"]);
    assert_eq!((run.status, &run.json()["entries"][0]["export"]), (0, &json!("Kiln.fire")));
}

#[test]
fn an_unknown_symbol_suggests_near_names() {
    let run = forge().audit("trace", &["stak"]);
    assert!(run.status == 1 && run.stderr.contains("did you mean stack?"), "{}", run.stderr);
}

#[test]
fn a_seed_always_gives_the_same_sample() {
    let forge = forge();
    let sample = |size: &str, seed: &str| {
        let trace = forge.audit("trace", &["--sample", size, "--seed", seed, "--format", "json"]).json();
        trace["entries"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["export"].as_str().unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    };
    insta::assert_debug_snapshot!([sample("2", "0"), sample("2", "1"), sample("2", "2"), sample("9", "0")]);
}
