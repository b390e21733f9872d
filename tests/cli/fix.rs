//! `verify --fix` and `--diff`.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::forge::{Forge, MAP, METADATA, PAGE, accusations, entry, matched, with};

const SOURCE: &str = "import os\n\n@slow\ndef fire():\n    return 1\n\n@overload\ndef cool(a): ...\ndef cool(a): ...\nLIMIT = 1\nLIMIT = 2\n";

/// The text of a skill's three files.
fn files(forge: &Forge) -> [String; 3] {
    [PAGE, METADATA, MAP].map(|file| forge.read(file))
}

fn broken() -> Forge {
    let forge = Forge::new(&[("a.py", SOURCE)]);
    let entries = [
        matched("fire a.py:3", "async_def"),
        with(matched("cool a.py:7", "x"), json!({ "extraction_method": "direct-read" })),
    ];
    forge.skill(&entries, "| `fire` | [SRC:a.py:L3-L4] |\n| `cool` | [AST:a.py:L7] |\n");
    forge
}

#[test]
#[cfg(unix)]
fn only_the_wrong_bytes_change() {
    let forge = broken();
    let dress = |text: &str| format!("\u{feff}{}", text.trim_end().replace("  ", "\t").replace('\n', "\r\n"));
    for (file, text) in [PAGE, METADATA, MAP].into_iter().zip(files(&forge)) {
        forge.write(file, dress(&text));
    }
    forge.shell(&format!("chmod 640 {MAP}"));
    let run = forge.audit("verify", &["--fix"]);
    let fixed = files(&forge);
    assert_eq!(forge.shell(&format!("ls -l {MAP} | cut -c1-10; find . -name '.*skf-audit*'")), "-rw-r-----");

    let entries =
        [matched("fire a.py:4", "function_definition"), with(entry("cool a.py:8"), json!({ "ast_node_type": null }))];
    forge.skill(&entries, "| `fire` | [AST:a.py:L4-L5] |\n| `cool` | [SRC:a.py:L8] |\n");
    assert_eq!(fixed, files(&forge).map(|text| dress(&text)));
    insta::assert_snapshot!(run.transcript());
}

#[test]
fn the_diff_is_the_fix_and_writes_nothing() {
    let (previewed, fixed) = (broken(), broken());
    for forge in [&previewed, &fixed] {
        forge.write(PAGE, format!("\u{feff}{}\u{1b}[0m\r", forge.read(PAGE).replace('\n', "\r\n")));
    }
    let (before, run) = (files(&previewed), previewed.audit("verify", &["--diff"]));
    assert_eq!((run.status, files(&previewed)), (2, before));
    previewed.write("fix.patch", run.stdout);
    previewed.shell("git apply fix.patch");
    fixed.audit("verify", &["--fix"]);
    assert_eq!(files(&previewed), files(&fixed));
}

#[test]
fn what_has_no_single_answer_is_left_with_the_reason() {
    let forge = Forge::new(&[("a.py", SOURCE)]);
    let manual = "<!-- [MANUAL:notes] -->\n[AST:a.py:L3]\n<!-- [/MANUAL:notes] -->\n";
    let body = format!("{manual}\n| `fire` | [AST:a.py:L2] [AST:a.py:L4] |\n");
    forge.skill(&[matched("fire a.py:3", "function_definition"), entry("LIMIT a.py:6"), entry("cool a.py:")], &body);
    let report = forge.report("verify", &["--fix"]);
    let reasons: Vec<_> =
        report["findings"].as_array().unwrap().iter().map(|it| it["not_fixed"].as_str().unwrap()).collect();
    assert_eq!(
        reasons,
        ["several lines define it", "its subject is not known", "its row already cites the definition"]
    );
    assert!(forge.read(PAGE).ends_with(&body));
    let map: Value = serde_json::from_str(&forge.read(MAP)).unwrap();
    assert_eq!([0, 1, 2].map(|index| &map["entries"][index]["source_line"]), [4, 6, 8]);
}

#[test]
fn nothing_comes_from_a_source_that_may_be_another_version() {
    let forge = broken();
    forge.commit(&[]);
    let left = ["line-not-definition cool 8 9", "line-not-definition fire 4", "node-kind-invalid fire"];
    assert_eq!(accusations(&forge.report("verify", &["--fix", "--allow-workspace-drift"])), left);
    forge.shell("rm -rf upstream/.git");
    assert_eq!(accusations(&forge.report("verify", &["--fix"])), left);
    assert_eq!(forge.audit("verify", &["--fix", "--assume-pinned"]).status, 0);
}

#[test]
fn a_version_that_is_no_commit_lets_no_line_move() {
    let (forge, version) = (broken(), json!({ "source_commit": "v1.2" }));
    forge.amend(METADATA, version.clone()).amend(MAP, version);
    assert!(accusations(&forge.report("verify", &["--fix"])).contains(&"line-not-definition fire 4".to_owned()));
}

#[test]
fn a_missing_key_is_added_in_the_entrys_own_layout() {
    let forge = Forge::new(&[("a.py", SOURCE)]);
    let labels = r#""export_name": "fire", "source_file": "a.py", "confidence": "T1", "extraction_method": "ast-grep""#;
    forge.skill(&[entry("fire a.py:4")], "").write(MAP, format!(r#"{{ "entries": [{{ {labels} }}] }}"#));
    assert_eq!(forge.audit("verify", &["--fix"]).status, 0);
    assert_eq!(
        forge.read(MAP),
        format!(r#"{{ "entries": [{{ {labels}, "ast_node_type": "function_definition", "source_line": 4 }}] }}"#)
    );
}

#[test]
fn a_file_that_is_not_utf8_stops_the_whole_fix() {
    let forge = broken();
    let before = forge.read(MAP);
    forge.write(PAGE, [forge.read(PAGE).as_bytes(), b"caf\xe9\n"].concat());
    let run = forge.audit("verify", &["--fix"]);
    assert!(run.status == 1 && run.stderr.contains("save it as UTF-8"), "{}", run.stderr);
    assert_eq!((forge.read(MAP), forge.shell("find . -name '.*skf-audit*'")), (before, String::new()));
}

#[test]
fn stacks_whose_hash_it_outdates_are_named() {
    let forge = broken();
    let hash: String = Sha256::digest(forge.read(METADATA)).iter().map(|byte| format!("{byte:02x}")).collect();
    let parts = json!({ "constituents": [{ "skill_name": "kiln", "metadata_hash": format!("sha256:{hash}") }] });
    forge.write("skills/all/SKILL.md", "").write("skills/all/metadata.json", r#"{ "skill_type": "stack" }"#);
    forge.write("forge-data/all/provenance-map.json", parts.to_string());
    assert_eq!(forge.report("verify", &["--fix"])["fix"]["outdated_stacks"], json!(["all"]));
}

#[test]
fn any_fix_leaves_nothing_fixable_and_a_second_changes_nothing() {
    let forge = Forge::new(&[("a.py", SOURCE)]);
    for seed in 0..40 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut pick = |choices: &[&'static str]| choices[rng.usize(..choices.len())];
        let (names, lines) = (["fire", "cool", "LIMIT", "os"], ["1", "2", "3", "4", "5", "7", "8", "9", "10", "40"]);
        let (mut entries, mut body) = (Vec::new(), String::new());
        for name in names {
            let labels = json!({
                "extraction_method": pick(&["ast-grep", "ast-grep+read", "source-read", "mcp-read"]),
                "confidence": pick(&["T1", "T1-low"]), "signature_source": pick(&["T1", "T1-low"]),
            });
            entries.push(with(
                matched(&format!("{name} a.py:{}", pick(&lines)), pick(&["", "function_definition", "def"])),
                labels,
            ));
            for _ in 0..3 {
                body += &format!(
                    "| `{}` | [{}:a.py:L{}{}] |\n",
                    pick(&names),
                    pick(&["AST", "SRC"]),
                    pick(&lines),
                    pick(&["", "", "-L11", ",L5"])
                );
            }
        }
        forge.skill(&entries, &body).audit("verify", &["--fix"]);
        let once = files(&forge);
        let report = forge.report("verify", &["--fix"]);
        assert_eq!((files(&forge), &report["fix"]["mended"]), (once, &json!([])), "seed {seed}");
        assert!(report["findings"].as_array().unwrap().iter().all(|it| it["edits"] == json!([])), "seed {seed}");
    }
}
