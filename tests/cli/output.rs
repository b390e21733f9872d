//! The text and JSON of `verify`.

use std::process::Stdio;

use serde_json::json;

use crate::forge::{Forge, entry, with};

fn many(count: usize) -> Forge {
    let source: String = (0..count).map(|index| format!("\ndef f{index}(): ...\n")).collect();
    let wrong = |index| with(entry(&format!("f{index} a.py:{}", 2 * index + 1)), json!({ "confidence": "T1" }));
    let forge = Forge::new(&[("a.py", &source)]);
    forge.skill(&(0..count).map(wrong).collect::<Vec<_>>(), "[SRC:ALIAS:L1]");
    forge
}

#[test]
fn repeats_are_grouped() {
    insta::assert_snapshot!(many(12).audit("verify", &[]).transcript());
}

#[test]
fn the_json_report() {
    insta::assert_snapshot!(many(1).audit("verify", &["--format", "json"]).stdout);
}

#[test]
fn fail_on_sets_the_bar() {
    let forge = many(1);
    assert_eq!(["LOW", "medium"].map(|bar| forge.audit("verify", &["--fail-on", bar]).status), [2, 3]);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let forge = many(400);
    let mut child = forge
        .command(&["verify", "--source", "upstream", "-v"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let run = forge.finish(child.wait_with_output().unwrap());
    assert_eq!((run.status, run.stderr.as_str()), (2, ""));
}

#[test]
fn a_skills_text_steers_no_terminal_even_where_colour_is_on() {
    let forge = Forge::new(&[("a.py", "x = 1 # \u{1b}]0;title\u{7}\n")]);
    let entries = [entry("x a.py:9"), entry("\u{1b}]0;x\u{7}\n::error::y b\u{202e}.py:1")];
    forge.skill(&entries, "\u{1b}]0;x\u{7} [SRC:\u{1b}]gone.py:L1] [SRC:gone.py:L1]");
    for args in [&["verify", "-v"][..], &["verify"], &["trace", "kiln", "--sample", "2"]] {
        let run = forge
            .finish(forge.command(args).args(["--source", "upstream"]).env("CLICOLOR_FORCE", "1").output().unwrap());
        assert!(
            run.stdout.contains("\u{1b}[1m")
                && !run.stdout.contains("\u{1b}]")
                && !run.stdout.contains(['\u{7}', '\u{202e}']),
            "{}",
            run.stdout
        );
        assert!(run.stdout.lines().all(|line| !line.trim_start().starts_with("::e")), "{}", run.stdout);
    }
}

#[test]
fn one_rule_is_explained() {
    let forge = Forge::new(&[]);
    assert!(forge.run(&["rules", "Line-Not-Definition"]).stdout.contains("ledger category `provenance-line`"));
    assert!(forge.run(&["rules", "line-not-defined"]).stderr.contains("did you mean line-not-definition?"));
}
