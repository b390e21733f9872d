//! `--fetch`, against repositories on this machine.

use std::process::Stdio;

use serde_json::json;

use crate::forge::{Forge, MAP, METADATA, entry};

/// The user's git configuration sends the skill's https address to `upstream/`, which has moved on from the pin.
fn forge() -> Forge {
    let forge = Forge::new(&[("a.py", "def fire(): ...\n")]);
    forge.skill(&[entry("fire a.py:1")], "").shell("git -C upstream tag -am v1 v1");
    forge.commit(&[("a.py", "")]);
    let address = forge.slashed("upstream");
    forge.write(
        "home/.gitconfig",
        format!("[url \"file://{address}\"]\n\tinsteadOf = https://github.com/example/kiln\n"),
    );
    forge
}

#[test]
fn the_pin_is_fetched_once_and_found_offline() {
    let forge = forge();
    let runs: Vec<_> = (0..4)
        .map(|_| forge.command(&["verify", "--fetch"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
        .collect();
    for run in runs.into_iter().map(|run| forge.finish(run.wait_with_output().unwrap())) {
        assert_eq!(run.status, 0, "{}", run.stderr);
    }
    assert_eq!(
        forge.shell("rm -rf upstream; cd $(dirname $(find home -name shallow)); git fsck; git rev-list --all --count"),
        "1"
    );
    assert_eq!([forge.run(&["verify"]).status, forge.run(&["verify", "--fetch"]).status], [0, 0]);
}

#[test]
fn a_short_pin_goes_through_the_ref() {
    for reference in ["v1", "main"] {
        let forge = forge();
        forge.amend(METADATA, json!({ "source_commit": forge.pin[..8], "source_ref": reference }));
        let run = forge.run(&["verify", "--fetch"]);
        assert_eq!(run.status, 0, "{reference}: {}", run.stderr);
    }
}

#[test]
fn a_pin_that_the_remote_lacks_halts() {
    let forge = forge();
    let run = forge.amend(METADATA, json!({ "source_commit": "0123456789" })).run(&["verify", "--fetch"]);
    assert!(run.status == 1 && run.stderr.contains("0123456789 is not among"), "{}", run.stderr);
}

#[test]
fn a_local_path_is_fetched_only_when_the_user_types_it() {
    let (forge, other) = (forge(), forge());
    let address = json!({ "source_repo": format!("file://{}", other.slashed("upstream")) });
    let refused = forge.amend(METADATA, address.clone()).amend(MAP, address).run(&["verify", "--fetch"]);
    assert!(refused.status == 1 && refused.stderr.contains("no https or ssh repository"), "{}", refused.stderr);
    assert_eq!([forge.run(&["verify", "--fetch-from", "upstream"]).status, forge.run(&["verify"]).status], [0, 0]);
}
