//! What a killed run leaves behind, and many runs at once. `.ci/faults.py` kills real ones.

use std::process::{Child, Stdio};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::forge::{Forge, MAP, METADATA, PAGE, accusations, entry, with};

const FILES: [&str; 3] = [MAP, PAGE, METADATA];
const JOURNAL: &str = "skills/kiln/1.0.0/kiln/.skf-audit-journal";

/// A skill whose fix changes all three files, and their texts before and after it.
fn broken() -> (Forge, [String; 3], [String; 3]) {
    let forge = Forge::new(&[("a.py", "\n\ndef fire(): ...\n")]);
    let entries = [with(entry("fire a.py:2"), json!({ "signature_source": "T1" }))];
    let write = || texts(forge.skill(&entries, "[SRC:a.py:L2]\n"));
    write();
    assert_eq!(forge.audit("verify", &["--fix"]).status, 0);
    let (new, old) = (texts(&forge), write());
    assert!(old.iter().zip(&new).all(|(old, new)| old != new));
    (forge, old, new)
}

fn texts(forge: &Forge) -> [String; 3] {
    FILES.map(|file| forge.read(file))
}

fn staged(file: &str) -> String {
    let (folder, name) = file.rsplit_once('/').unwrap();
    format!("{folder}/.{name}.skf-audit-new")
}

fn journal(old: &[String], new: &[String]) -> String {
    let hash = |text: &String| Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    old.iter().zip(new).map(|(old, new)| format!("{} {}\n", hash(old), hash(new))).collect::<String>() + "end\n"
}

fn litter(forge: &Forge) -> String {
    forge.shell("find . -name '*skf-audit*' -o -name '*.skf-lock' -o -name '*.skf-tmp'")
}

fn start(forge: &Forge, args: &[&str]) -> Child {
    forge.command(&[args, &["--source", "upstream"]].concat()).stdout(Stdio::null()).spawn().unwrap()
}

#[test]
fn a_second_run_finishes_a_fix_that_was_killed_at_any_step() {
    let (forge, old, new) = broken();
    let drafts = FILES.map(staged).into_iter().zip(new.clone()).chain([(JOURNAL.into(), journal(&old, &new))]);
    let writes = drafts.flat_map(|(path, text)| [(path.clone(), text[..text.len() / 2].to_owned()), (path, text)]);
    let writes: Vec<_> = writes.collect();
    for steps in 1..=writes.len() + FILES.len() {
        for (file, text) in FILES.iter().zip(&old) {
            forge.write(file, text);
        }
        for (path, text) in writes.iter().take(steps) {
            forge.write(path, text);
        }
        for file in &FILES[..steps.saturating_sub(writes.len())] {
            std::fs::rename(forge.path(&staged(file)), forge.path(file)).unwrap();
        }
        assert_eq!(forge.audit("verify", &["--fix"]).status, 0, "after {steps} steps");
        assert_eq!((texts(&forge), litter(&forge)), (new.clone(), String::new()), "after {steps} steps");
    }
}

#[test]
fn an_edit_made_since_the_kill_is_kept() {
    let (forge, old, new) = broken();
    for (file, text) in FILES.iter().zip(&new) {
        forge.write(&staged(file), text);
    }
    forge.write(JOURNAL, journal(&old, &new)).write(PAGE, format!("{}A later note.\n", old[1]));
    forge.audit("verify", &["--fix"]);
    assert!(forge.read(PAGE).ends_with("A later note.\n"));
    assert_eq!(litter(&forge), "");
}

#[test]
fn many_fixes_at_once_end_as_one_does() {
    let (forge, _, new) = broken();
    let runs: Vec<_> = (0..8).map(|_| start(&forge, &["verify", "kiln", "--fix"])).collect();
    assert!(runs.into_iter().all(|mut run| run.wait().unwrap().success()));
    assert_eq!((texts(&forge), litter(&forge)), (new, String::new()));
    assert_eq!(accusations(&forge.report("verify", &[])), [""; 0]);
}

#[test]
fn many_ledger_writers_lose_and_repeat_nothing() {
    let forge = Forge::new(&[("a.py", "def fire(): ...\n")]);
    let numbers = || 0..8;
    for number in numbers() {
        forge.skill_named(&format!("kiln{number}"), &[entry(&format!("gone{number} a.py:1"))], "");
    }
    let append = |number| start(&forge, &["verify", &format!("kiln{number}"), "--ledger", "gaps.json"]);
    let runs: Vec<_> = numbers().chain(numbers()).map(append).collect();
    assert!(runs.into_iter().all(|mut run| run.wait().unwrap().code() == Some(2)));

    let ledger: Value = serde_json::from_str(&forge.read("gaps.json")).unwrap();
    let column = |key: &str| {
        let mut values =
            Vec::from_iter(ledger["records"].as_array().unwrap().iter().map(|it| it[key].as_str().unwrap()));
        values.sort_unstable();
        values
    };
    assert_eq!(column("export"), Vec::from_iter(numbers().map(|number| format!("gone{number}"))));
    assert_eq!(column("id"), Vec::from_iter(numbers().map(|number| format!("GAP-{:03}", number + 1))));
    assert_eq!(litter(&forge), "");
}
