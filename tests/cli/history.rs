//! `drift` and a repository's history: which commit is later, and which one made a change.

use serde_json::{Value, json};

use crate::drift::changes;
use crate::forge::{Forge, MAP, entry};

const FILE: &str = "kiln/__init__.py";

/// A skill whose pin is two commits after the only release, which lacks `cool`. `remote` is the whole repository.
fn ahead_of_its_release() -> Forge {
    let mut forge = Forge::new(&[(FILE, "def fire(): ...\n")]);
    forge.shell("git -C upstream tag v1.0.0");
    forge.commit(&[(FILE, "def fire(): ...\ndef cool(): ...\n")]);
    forge.commit(&[("notes.txt", "")]);
    forge.pin = forge.shell("git -C upstream rev-parse HEAD").trim().to_owned();
    forge.skill(&[entry("cool kiln/__init__.py:2")], "");
    forge.shell("git clone -q upstream remote");
    forge
}

#[test]
fn a_release_before_the_pin_is_never_compared() {
    let forge = ahead_of_its_release();
    let (map, remote) = (forge.read(MAP), forge.path("remote"));
    let run = forge.run(&["drift", "--to", "latest", "--repin", "--fetch-from", remote.to_str().unwrap()]);
    assert!(run.status == 0 && run.stdout.contains("the remote has no later commit"), "{}", run.transcript());
    let named = forge.audit("drift", &["--to", "v1.0.0", "--repin"]);
    assert!(named.status == 1 && named.stderr.contains("earlier than the pin"), "{}", named.transcript());
    assert_eq!(forge.read(MAP), map);
}

#[test]
fn an_order_that_a_shallow_clone_cannot_show_is_not_guessed() {
    let forge = ahead_of_its_release();
    forge.shell("rm -rf upstream; git clone -q --depth 1 file://$PWD/remote upstream");
    forge.shell("git -C upstream fetch -q --depth 1 origin tag v1.0.0");
    let run = forge.audit("drift", &["--to", "latest"]);
    assert!(run.status == 3 && run.stdout.contains("nothing shows that v1.0.0 is later"), "{}", run.transcript());
}

fn since(report: &Value, export: &str) -> Value {
    let change = report["changes"].as_array().unwrap().iter().find(|change| change["export"] == export);
    change.unwrap()["since"].clone()
}

#[test]
fn each_grave_change_names_its_commit_and_release() {
    let code = |fire: &str, cool: &str, vent: &str| {
        format!("def fire({fire}): ...\ndef cool({cool}): ...\ndef vent({vent}): ...\n")
    };
    let forge = Forge::new(&[(FILE, &code("a", "a", ""))]);
    forge.skill(&["fire kiln/__init__.py:1", "cool kiln/__init__.py:2", "vent kiln/__init__.py:3"].map(entry), "");
    let commit = |subject: &str, file: &str, text: &str| {
        forge.write(&format!("upstream/{file}"), text);
        let head = forge.shell(&format!("cd upstream; git add -A; git commit -qm '{subject}'; git rev-parse HEAD"));
        head.trim().to_owned()
    };
    commit("Add an option", FILE, &code("a", "a", "b=1"));
    forge.shell("cd upstream; git tag v1.1.0; git checkout -qb side");
    let on_a_branch = commit("Drop it from fire", FILE, &code("", "a", "b=1"));
    commit("Take notes", "side.txt", "");
    forge.shell("git -C upstream checkout -q main");
    commit("Go on", "main.txt", "");
    forge.shell("cd upstream; git merge -q --no-edit side; git tag v1.2.0-rc.1; git tag v1.2.0");
    commit("Release", "main.txt", "1.3");
    forge.shell("git -C upstream tag v1.3.0");
    let unreleased = commit("Drop it from cool", FILE, &code("", "", "b=1"));
    commit("Shift", FILE, &format!("\n{}", code("", "", "b=1")));

    let report = forge.report("drift", &[]);
    assert_eq!(
        since(&report, "fire"),
        json!({ "commit": on_a_branch, "subject": "Drop it from fire", "release": "v1.2.0" })
    );
    assert_eq!(
        since(&report, "cool"),
        json!({ "commit": unreleased, "subject": "Drop it from cool", "release": null })
    );
    assert_eq!(since(&report, "vent"), Value::Null);

    forge.shell("mv upstream remote; git clone -q --depth 1 file://$PWD/remote upstream");
    forge.shell(&format!("git -C upstream fetch -q --depth 1 origin {}", forge.pin));
    let shallow = forge.report("drift", &["--to", "main"]);
    assert_eq!((changes(&shallow), since(&shallow, "fire")), (changes(&report), Value::Null));
}

#[test]
fn the_latest_release_is_of_the_skills_own_crate() {
    let forge = Forge::new(&[(FILE, "def fire(): ...\n")]);
    forge.skill(&[entry("fire kiln/__init__.py:1")], "");
    for version in ["1.0.0", "2.0.0"] {
        forge.shell(&format!(
            "cd upstream; git tag kiln-core-v{version}; git tag kiln-v{version}; git tag k-v{version}"
        ));
        forge.commit(&[]);
    }
    assert_eq!(forge.report("drift", &["--to", "latest"])["compared"][0]["to_ref"], "kiln-v2.0.0");
}

#[test]
fn no_commit_is_blamed_after_one_that_cannot_be_judged() {
    let forge = Forge::new(&[(FILE, "def fire(): ...\n")]);
    forge.skill(&[entry("fire kiln/__init__.py:1")], "").commit(&[(FILE, "from flue import *\n")]);
    forge.commit(&[(FILE, "heat = 1\n")]);
    assert_eq!(since(&forge.report("drift", &[]), "fire"), Value::Null);
}
