//! `drift --repin`, and the properties that it rests on.

use serde_json::{Value, json};

use crate::drift::changes;
use crate::forge::{Forge, MAP, METADATA, PAGE, accusations, entry, tally};

const CORE: &str = "LIMIT = 9\n\ndef fire(pot, heat=900):\n    check(pot)\n    return heat\n";

fn kiln(body: &str) -> Forge {
    let forge = Forge::new(&[("kiln/core.py", CORE), ("NOTES.md", "# Notes\nHot.\n")]);
    forge.skill(&[entry("fire kiln/core.py:3")], body).amend(METADATA, json!({ "source_ref": "v1.0.0" }));
    forge
}

fn files(forge: &Forge) -> [String; 3] {
    [PAGE, METADATA, MAP].map(|file| forge.read(file))
}

#[test]
fn lines_paths_citations_and_pins_move_together() {
    let forge = kiln(
        "At v1.0.0.\n`fire` [SRC:kiln/core.py:L3-L5] checks [:L4].\nSee [SRC:kiln/core.py:L1] [SRC:NOTES.md:L2]\n",
    );
    let moved = "def fire(\n    pot,\n    heat=900,\n):\n    # Safety first.\n    check(pot)\n    return heat\n";
    let core = "from ._fire import fire\nLIMIT = 9\n";
    let later = forge.commit(&[("kiln/_fire.py", moved), ("kiln/core.py", core), ("NOTES.md", "# Notes\n\nHot.\n")]);
    forge.shell("git -C upstream tag v1.1.0");
    let before = files(&forge);
    insta::assert_snapshot!(forge.audit("drift", &["--repin", "--diff"]).transcript());
    assert_eq!(files(&forge), before);

    assert_eq!(forge.audit("drift", &["--repin"]).status, 0);
    assert!(
        forge
            .read(PAGE)
            .ends_with("[SRC:kiln/_fire.py:L1-L7] checks [:L6].\nSee [SRC:kiln/core.py:L2] [SRC:NOTES.md:L3]\n")
    );
    let metadata: Value = serde_json::from_str(&forge.read(METADATA)).unwrap();
    assert_eq!([&metadata["source_commit"], &metadata["source_ref"]], [&later, "v1.1.0"]);
    assert_eq!(accusations(&forge.report("verify", &[])), [""; 0]);
    let after = files(&forge);
    assert_eq!((forge.audit("drift", &["--repin"]).status, files(&forge)), (0, after));
}

#[test]
fn what_needs_a_person_is_listed_and_nothing_is_written() {
    let manual = "<!-- [MANUAL:a] -->\n[SRC:kiln/core.py:L3]\n<!-- [/MANUAL:a] -->\n";
    let (shifted, changed) = (format!("\n{CORE}"), CORE.replace("check", "weigh"));
    for (body, later, reason) in [
        ("", &[("kiln/core.py", &*changed)][..], "its body has changed"),
        ("", &[("kiln/core.py", "from clay import *\n")], "unverifiable"),
        ("[SRC:NOTES.md:L2]\n", &[("NOTES.md", "# Notes\nCold.\n")], "what it cites has changed"),
        (manual, &[("kiln/core.py", &*shifted)], "[MANUAL:]"),
        ("from kiln.core import fire\n", &[("kiln/core.py", ""), ("kiln/oven.py", CORE)], "no longer be imported"),
    ] {
        let forge = kiln(body);
        forge.commit(later);
        let (before, run) = (files(&forge), forge.audit("drift", &["--repin"]));
        assert!(run.status != 0 && run.stdout.contains(reason), "{}", run.transcript());
        assert_eq!(files(&forge), before);
    }
}

#[test]
fn an_example_that_needs_the_old_module_stops_a_repin() {
    for (example, is_stopped) in [
        ("from kiln.core import (\n    LIMIT,\n    fire,\n)", true),
        ("from kiln.core import LIMIT, \\\n    fire", true),
        ("import kiln.core\nkiln.core.fire(1)", true),
        ("import kiln.core as hot\nhot.fire(1)", true),
        ("from kiln.core import *\nfire(1)", true),
        ("from kiln.core import LIMIT\nfrom kiln import fire", false),
    ] {
        let forge = kiln(&format!("```python\n{example}\n```\n"));
        forge.commit(&[("kiln/core.py", "LIMIT = 9\n"), ("kiln/oven.py", CORE)]);
        let run = forge.audit("drift", &["--repin"]);
        assert_eq!(run.stdout.contains("no longer be imported"), is_stopped, "{}", run.transcript());
    }
}

#[test]
fn lines_that_were_repinned_are_verified() {
    let forge = kiln("");
    forge.commit(&[("kiln/core.py", &format!("\n{CORE}"))]);
    assert_eq!(tally(&forge.report("drift", &[]), "lines"), [0, 1, 0]);
    assert_eq!(tally(&forge.report("drift", &["--repin"]), "lines"), [1, 0, 0]);
}

/// The lines of a random module. Each body has a line of evidence that other bodies repeat.
fn module(random: &mut fastrand::Rng, is_python: bool) -> Vec<String> {
    let function = |index: usize| {
        let parameters = ["", "a", "a, b = 1", "a = 'x'"][random.usize(..4)];
        let code = match is_python {
            true => format!("def f{index}({parameters}):\n    if ready:\n        heat()\n    return {index}"),
            false => format!("export function f{index}({parameters}) {{\n  if (ready)\n    heat()\n}}"),
        };
        code.lines().map(str::to_owned).collect::<Vec<_>>()
    };
    (0..6).flat_map(function).collect()
}

#[test]
fn blank_lines_and_comments_give_only_location_changes_that_a_repin_mends() {
    for seed in 0..12 {
        let (mut random, is_python) = (fastrand::Rng::with_seed(seed), seed % 2 == 0);
        let (file, comment) = if is_python { ("kiln/core.py", "# def f0(): 'x") } else { ("src/core.ts", "// f0(`") };
        let lines = module(&mut random, is_python);
        let entries: Vec<_> = (0..6).map(|it| entry(&format!("f{it} {file}:{}", 4 * it + 1))).collect();
        let cite = |numbers: &[usize]| numbers.iter().map(|line| format!("[SRC:{file}:L{line}]\n")).collect::<String>();
        let forge = Forge::new(&[(file, &lines.join("\n"))]);
        forge.skill(&entries, &cite(&Vec::from_iter(1..=lines.len())));

        let (mut padded, mut numbers) = (Vec::new(), Vec::new());
        for line in &lines {
            padded.extend((0..random.usize(..3)).map(|_| ["", comment][random.usize(..2)]));
            padded.push(line);
            numbers.push(padded.len());
        }
        forge.commit(&[(file, &padded.join("\n"))]);
        let itself = forge.report("drift", &["--to", &forge.pin]);
        assert_eq!((changes(&itself), &itself["drift_score"]), (vec![], &json!("CLEAN")), "seed {seed}");
        let shifted = (0..6).filter(|it| numbers[4 * it] != 4 * it + 1).map(|it| format!("f{it} changed location Low"));
        assert_eq!(changes(&forge.report("drift", &["--repin"])), shifted.collect::<Vec<_>>(), "seed {seed}");
        assert!(forge.read(PAGE).ends_with(&cite(&numbers)), "seed {seed}");
        assert_eq!(accusations(&forge.report("verify", &[])), [""; 0], "seed {seed}");
    }
}
