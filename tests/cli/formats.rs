//! SARIF, annotations, Markdown, HTML and verdicts.

use serde_json::{Value, json};

use crate::forge::{Forge, MAP, METADATA, PAGE, accusations, entry, with};

const FORMATS: [&str; 7] = ["text", "json", "sarif", "github", "markdown", "html", "verdict"];
const MARKUP: &str = "<img src=x>|[a](b) ##[error]%0A,\u{1b}[31m\u{9b}\u{202e}\n::error::{0}@team";

fn project() -> Forge {
    let forge = Forge::new(&[("kiln.py", "def cool(): ...\n\ndef fire(heat): ...\n")]);
    let wrong = with(entry("cool kiln.py:1"), json!({ "export_type": "function", "params": ["hours"] }));
    forge.skill(&[wrong, entry("fire kiln.py:2")], "| `fire` | é [SRC:kiln.py:L2] |\n\n[SRC:KILN:L1]\n");
    forge
}

/// Without what changes with the release or the machine.
fn render(forge: &Forge, format: &str) -> String {
    forge.audit("verify", &["--format", format]).stdout.replace(env!("CARGO_PKG_VERSION"), "[VERSION]")
}

fn results(forge: &Forge) -> Vec<Value> {
    serde_json::from_value(forge.audit("verify", &["--format", "sarif"]).json()["runs"][0]["results"].take()).unwrap()
}

#[test]
fn each_format_of_one_report() {
    let forge = project();
    let waiver = "[[waivers]]\nrule = 'line-not-definition'\nreason = 'Soon.'\nexpires = 2999-01-01\n";
    forge.write("skf-audit.toml", waiver);
    for format in ["sarif", "github", "markdown", "verdict"] {
        insta::assert_snapshot!(format, render(&forge, format));
    }
    insta::assert_snapshot!("html", render(&forge, "html").split_once("</style>").unwrap().1);
}

#[test]
fn output_takes_what_standard_output_would() {
    let forge = project();
    for format in FORMATS {
        let run = forge.audit("verify", &["--format", format, "--output", "out/report"]);
        assert_eq!((run.status, run.stdout.as_str()), (2, ""));
        assert!(run.stderr.contains("Skill kiln 1.0.0: fail"));
        let saved = forge.read("out/report");
        let verdict = match format {
            "verdict" => "false",
            "text" => "fail: kiln",
            _ => "Block",
        };
        assert!(!saved.contains('\u{1b}') && saved.contains(verdict), "{saved}");
    }
    assert_eq!(forge.audit("verify", &["--output", "out"]).status, 1);
}

#[test]
fn no_report_is_lost_to_another() {
    let forge = project();
    for clash in [["--also=json=a", "--also=sarif=./a"], ["--output=a", "--also=json=a"], ["-v", "--also=json=-"]] {
        let run = forge.audit("verify", &clash);
        assert_eq!((run.status, run.stdout.as_str(), forge.path("a").exists()), (1, "", false), "{clash:?}");
    }
    let run = forge.audit("verify", &["--also=json=skills", "--also=sarif=a"]);
    assert!(run.status == 1 && run.stderr.contains("skills: cannot be written"), "{}", run.transcript());
    assert!(forge.read("a").contains("signature-mismatch"));
}

#[test]
fn one_run_writes_each_format_as_a_run_of_its_own_would() {
    let forge = project();
    let extras = FORMATS.map(|format| format!("--also={format}=out/{format}"));
    let run = forge.audit("verify", &[&["--format", "json"], &extras.each_ref().map(String::as_str)[..]].concat());
    assert_eq!((run.status, &run.json()["skills"][0]["name"]), (2, &"kiln".into()));
    assert!(forge.read("out/text").contains("Skill kiln 1.0.0: fail") && !forge.read("out/text").contains('\u{1b}'));
    for format in &FORMATS[1..] {
        forge.audit("verify", &["--format", format, "--output", "alone"]);
        assert_eq!(forge.read(&format!("out/{format}")), forge.read("alone"), "{format}");
    }
}

#[test]
fn another_format_needs_a_name_and_a_file_that_is_free() {
    let (forge, page) = (project(), format!("markdown={PAGE}"));
    for (extra, problem) in
        [("sarif", "sarif=audit.sarif"), ("pdf=a", "text, concise, json"), (&page, "may not replace it")]
    {
        let run = forge.audit("verify", &["--also", extra]);
        assert!(run.status == 1 && run.stderr.contains(problem), "{}", run.transcript());
    }
    assert!(forge.read(PAGE).starts_with("---"));
}

#[test]
fn a_halt_or_a_run_without_source_is_never_approved() {
    let forge = project();
    for (skill, status) in [("absent", 1), ("kiln", 3)] {
        for format in FORMATS.into_iter().filter(|format| !matches!(*format, "text" | "verdict")) {
            let run = forge.run(&["verify", skill, "--format", format]);
            assert!(run.status == status && run.stdout.contains("Request Changes"), "{}", run.transcript());
        }
        let verdict = forge.run(&["verify", skill, "--format", "verdict"]).json();
        assert_eq!((&verdict["score"], &verdict["passed"]), (&json!(0.0), &json!(false)));
        assert_eq!(verdict.get("criterion_scores"), None);
        assert_eq!(verdict["criteria_evaluated"].as_array().unwrap().is_empty(), skill == "absent");
    }
}

#[test]
fn sarif_fixes_mend_the_skill() {
    let forge = project();
    let results = results(&forge);
    for change in results.iter().filter_map(|it| it["fixes"][0]["artifactChanges"].as_array()).flatten() {
        let (file, replacement) = (change["artifactLocation"]["uri"].as_str().unwrap(), &change["replacements"][0]);
        let at = |key: &str| replacement["deletedRegion"][key].as_u64().unwrap() as usize - 1;
        let mut lines: Vec<Vec<char>> = forge.read(file).split_inclusive('\n').map(|it| it.chars().collect()).collect();
        let inserted = replacement["insertedContent"]["text"].as_str().unwrap().chars();
        lines[at("startLine")].splice(at("startColumn")..at("endColumn"), inserted);
        forge.write(file, String::from_iter(lines.concat()));
    }
    assert!(forge.read(PAGE).contains("é [SRC:kiln.py:L3] |"));
    assert_eq!(accusations(&forge.report("verify", &[])), ["signature-mismatch cool"]);
}

#[test]
fn sarif_fingerprints_are_distinct_and_outlive_moved_lines() {
    let forge = project();
    forge.write(PAGE, "[SRC:gone.py:L1]\n\n[SRC:gone.py:L1]\n");
    let prints = || results(&forge).iter().map(|it| it["partialFingerprints"].to_string()).collect::<Vec<_>>();
    let before = prints();
    assert_eq!(std::collections::BTreeSet::from_iter(&before).len(), 4);
    for file in [PAGE, MAP] {
        forge.write(file, format!("\n\n\n{}", forge.read(file)));
    }
    assert_eq!(prints(), before);
}

#[test]
fn paths_start_at_the_top_of_the_repository() {
    let forge = project();
    forge.shell("git init -q; mkdir app; mv skills forge-data app");
    let mut command = forge.command(&["verify", "--source", "../upstream", "--format", "github"]);
    let run = forge.finish(command.current_dir(forge.path("app")).output().unwrap());
    assert!(run.stdout.starts_with(&format!("::error file=app/{MAP},")), "{}", run.stdout);
}

#[test]
fn a_comment_fits_and_keeps_the_gravest() {
    let forge = project();
    let ghosts = (0..1500).map(|index| entry(&format!("fire {}{index}.py:1", "*".repeat(50))));
    forge.skill(&ghosts.chain([entry("ghost kiln.py:1")]).collect::<Vec<_>>(), "");
    let comment = render(&forge, "markdown");
    assert!(comment.len() <= 65_536, "{}", comment.len());
    assert!(comment.contains("export-fabricated") && comment.contains("more do not fit"));
}

#[test]
fn markup_in_names_and_paths_stays_text() {
    let forge = Forge::new(&[("kiln.py", "def cool(): ... # <img src=x>\u{1b}[31m\n")]);
    let entries = [
        entry("cool kiln.py:1"),
        entry(&format!("{MARKUP} kiln.py:1")),
        entry(&format!("a {}.py:1", MARKUP.replace(' ', ""))),
    ];
    forge.skill(&entries, "<img src=x> [SRC:<b>.py:L1]\n");
    forge.amend(METADATA, json!({ "name": MARKUP.replace([':', '/'], ""), "source_repo": MARKUP }));
    forge.commit(&[("kiln.py", "def cool(hours='<img src=x>'): ...\n")]);
    let package = format!("skills/{}", if cfg!(windows) { "[a](b) %0A," } else { MARKUP });
    std::fs::rename(forge.path("skills/kiln/1.0.0/kiln"), forge.path(&package)).unwrap();
    std::fs::rename(forge.path(MAP), forge.path(&package).join("provenance-map.json")).unwrap();
    for (command, format) in
        ["verify", "test", "drift"].into_iter().flat_map(|command| FORMATS.map(|format| (command, format)))
    {
        let run = forge.run(&[command, "--source", "upstream", "--pinned", "--format", format]);
        let out = &run.stdout;
        assert!(run.status != 1 && out.contains("img src=x"), "{}", run.transcript());
        assert!(!out.contains(['\u{1b}', '\u{9b}', '\u{202e}']) && !out.contains("##["), "{out}");
        assert!(out.lines().all(|line| !line.trim_start().starts_with("::error::")), "{out}");
        match format {
            "github" => out.lines().for_each(assert_one_annotation),
            "markdown" => assert!(["<img", "](", "@team", ">|"].iter().all(|it| !unescaped(out).contains(it)), "{out}"),
            "html" => assert!(!out.contains("<img") && !out.contains("<b>.py"), "{out}"),
            "sarif" => run.json()["runs"][0]["results"].as_array().unwrap().iter().for_each(assert_plain_result),
            "json" => {
                assert!(run.json()["skills"][0]["name"].as_str().unwrap().contains("##[error]%0A,\u{1b}[31m\u{9b}"))
            }
            _ => {}
        }
    }
}

fn unescaped(markdown: &str) -> String {
    ["\\\\", "\\<", "\\]", "\\|"].iter().fold(markdown.to_owned(), |text, escape| text.replace(escape, " "))
}

fn assert_one_annotation(line: &str) {
    let (head, _) = line.strip_prefix("::").unwrap().split_once("::").unwrap();
    let keys: Vec<_> = head.split_once(' ').unwrap().1.split(',').map(|it| it.split_once('=').unwrap().0).collect();
    assert!((keys == ["title"] || keys == ["file", "line", "col", "title"]) && !line.contains("%0A"), "{line}");
}

fn assert_plain_result(result: &Value) {
    let uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].as_str().unwrap();
    assert!(uri.chars().all(|c| c.is_ascii_alphanumeric() || "/.-_%".contains(c)), "{uri}");
    let message = result["message"]["text"].as_str().unwrap();
    assert!(!message.contains("](") && !message.replace("{{", "").contains('{'), "{message}");
}
