//! `skf-audit lock`, `--locked`, and the lock as the pin of `drift`.

use crate::environments::read;
use crate::plain::skill;
use crate::registries::{BURN, FIRE, Registries, USES_FIRE};

const LOCK: &str = "skf-audit.lock";

/// A skill that is locked at kiln 3.0, with that release's dependency.
fn locked() -> Registries {
    let registries = Registries::new();
    registries.wheel("kiln", "3.0", "clay", &[("kiln/__init__.py", "from clay import fire\n")]);
    registries.wheel("clay", "1.0", "", &[("clay.py", FIRE)]);
    skill(&registries, "skills/pots", &format!("`pip install kiln`\n{USES_FIRE}"));
    assert_eq!(registries.audit(&["lock"]).status, 0);
    registries
}

fn statuses<const N: usize>(registries: &Registries, commands: [&str; N]) -> [i32; N] {
    commands.map(|command| registries.audit(&Vec::from_iter(command.split(' '))).status)
}

#[test]
fn the_lock_has_each_release_with_its_skills() {
    let registries = locked();
    registries.link("slip", "1.0", "Found link", ".tar.gz");
    skill(&registries, "skills/jars", "`pip install clay slip glaze`\n```python\nimport clay, slip, glaze\n```\n");
    insta::assert_snapshot!(registries.audit(&["lock", "jars"]).transcript());
    assert_eq!(registries.read(LOCK), include_str!("../../fixtures/released/skf-audit.lock"));
    assert_eq!(statuses(&registries, ["verify pots --locked", "verify jars --locked"]), [0, 2]);
    registries.shell("rm -r skills/jars");
    registries.audit(&["lock"]);
    assert!(!registries.read(LOCK).contains("jars"));
}

#[test]
fn it_holds_the_result_still_on_another_machine() {
    let registries = locked();
    let before = registries.read(LOCK);
    registries.wheel("clay", "2.0", "", &[("clay.py", BURN)]);
    registries.install("3.1", BURN);
    registries.shell("rm -r home/.cache");
    assert_eq!(statuses(&registries, ["verify --fetch", "verify --locked", "lock", "verify"]), [0, 0, 0, 2]);
    assert_eq!(registries.read(LOCK), before);
    assert!(registries.audit(&["lock", "--upgrade"]).stdout.contains("clay 1.0 → 2.0"));
    assert_eq!(registries.read(LOCK), before.replace("\"1.0\"", "\"2.0\""));
}

#[test]
fn a_new_lock_takes_the_installed_release() {
    let registries = Registries::new();
    registries.install("1.0.0", FIRE);
    skill(&registries, "skills/pots", &format!("`pip install kiln`\n{USES_FIRE}"));
    assert_eq!(statuses(&registries, ["verify --locked", "lock", "verify --locked"]), [1, 0, 0]);
}

#[test]
fn a_locked_release_without_a_wheel_is_read_where_it_is_installed() {
    let registries = Registries::new();
    registries.link("kiln", "3.0", "Found link", ".tar.gz");
    registries.install("3.0", BURN);
    skill(&registries, "skills/pots", &format!("`pip install kiln`\n{USES_FIRE}"));
    assert_eq!(statuses(&registries, ["lock", "verify --fetch", "verify --locked"]), [0, 2, 3]);
}

#[test]
fn a_release_that_the_lock_lacks_floats_or_halts() {
    let registries = locked();
    let report = registries.verify(&format!("`pip install kiln==1.0.0`\n{USES_FIRE}"), &["--fetch"]);
    assert_eq!(read(&report), ["kiln 1.0.0"]);
    assert!(report["excluded"].to_string().contains("run `skf-audit lock`"));
    insta::assert_snapshot!(registries.audit(&["verify", "--locked"]).stderr);
    skill(&registries, "skills/jars", &format!("`pip install kiln`\n{USES_FIRE}"));
    assert!(registries.audit(&["verify", "jars", "--fetch"]).stdout.contains("run `skf-audit lock`"));
}

#[test]
fn a_dependency_that_the_lock_lacks_is_not_blamed_on_an_install_line() {
    let registries = locked();
    skill(&registries, "skills/pots", "`pip install kiln`\n```python\nimport kiln\n```\n");
    assert_eq!(statuses(&registries, ["lock", "verify --locked"]), [0, 0]);
    skill(&registries, "skills/pots", &format!("`pip install kiln`\n{USES_FIRE}"));
    insta::assert_snapshot!(registries.audit(&["verify", "--locked"]).stderr);
}

#[test]
fn a_locked_release_that_cannot_be_had_halts_and_stays() {
    let registries = locked();
    let before = registries.read(LOCK);
    registries.shell("rm -r home/.cache home/pypi/clay");
    assert_eq!(statuses(&registries, ["verify --fetch", "drift --fetch", "lock"]), [1; 3]);
    registries.shell("rm -r home/pypi");
    assert_eq!((statuses(&registries, ["lock --upgrade"]), registries.read(LOCK)), ([1], before));
}

#[test]
fn drift_starts_at_the_lock_and_repin_moves_it() {
    let registries = locked();
    registries.wheel("kiln", "4.0", "", &[("kiln/__init__.py", FIRE)]);
    let before = registries.read(LOCK);
    assert_eq!(statuses(&registries, ["drift --fetch --repin --to 1.0.0"]), [1]);
    let patch = registries.audit(&["drift", "--fetch", "--diff"]).stdout;
    assert!(patch.contains("+version = \"4.0\"") && registries.read(LOCK) == before, "{patch}");
    insta::assert_snapshot!(registries.audit(&["drift", "--fetch", "--repin"]).stdout);

    registries.wheel("kiln", "5.0", "", &[("kiln/__init__.py", BURN)]);
    let commands = [
        "drift --fetch",
        "drift --fetch --repin",
        "verify --locked",
        "drift --fetch --repin --accept",
        "verify --locked",
    ];
    assert_eq!(statuses(&registries, commands), [2, 2, 0, 0, 2]);
}

#[test]
fn a_repin_keeps_to_what_the_skill_names() {
    let registries = locked();
    skill(&registries, "skills/pots", &format!("`pip install 'kiln<4'`\n{USES_FIRE}"));
    registries.wheel("kiln", "4.0", "", &[("kiln/__init__.py", FIRE)]);
    let (before, run) = (registries.read(LOCK), registries.audit(&["drift", "--fetch", "--repin", "--accept"]));
    assert!(
        run.status == 2 && run.stdout.contains("rules out 4.0") && registries.read(LOCK) == before,
        "{}",
        run.stdout
    );
}

#[test]
fn a_lock_as_people_save_it_is_read_and_a_broken_or_newer_one_is_refused() {
    let registries = locked();
    let clean = registries.read(LOCK);
    registries.write(LOCK, format!("\u{feff}{}", clean.replace("\"kiln\"", "\"Kiln \"").replace('\n', "  \r\n")));
    assert_eq!(statuses(&registries, ["verify --locked"]), [0]);
    let faults = [
        ("lock_version = 1", "lock_version = 2\nnew = 1", "skf-audit.lock:2:16: is a lock of version 2"),
        ("\"3.0\"", "\"../3\"", "is no package's name with an exact version"),
        ("name = \"kiln\"", "<<<<<<< HEAD", "skf-audit.lock:12:"),
        (&clean, "", "missing field `lock_version`"),
    ];
    for (old, new, message) in faults {
        let broken = clean.replace(old, new);
        registries.write(LOCK, &broken);
        for command in [&["verify", "--fetch"], &["lock", "--upgrade"]] {
            let run = registries.audit(command);
            assert!(
                run.status == 1 && run.stderr.contains(message) && registries.read(LOCK) == broken,
                "{}",
                run.stderr
            );
        }
    }
}

#[test]
fn one_lock_serves_from_any_folder_and_none_inside_a_skill_counts() {
    let registries = locked();
    registries.write("skills/pots/skf-audit.lock", "not a lock");
    for folder in ["skills", "skills/pots"] {
        let mut command = registries.online(&["verify", "--locked"]);
        assert_eq!(registries.finish(command.current_dir(registries.path(folder)).output().unwrap()).status, 0);
    }
    assert_eq!(statuses(&registries, ["verify --output skf-audit.lock"]), [1]);
}

#[test]
fn the_default_hook_reads_what_the_lock_holds() {
    let hooks = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/.pre-commit-hooks.yaml")).unwrap();
    let args = hooks.lines().find_map(|line| line.trim().strip_prefix("args: [")?.strip_suffix(']')).unwrap();
    let hook: Vec<_> = ["verify"].into_iter().chain(args.split(", ")).collect();
    let registries = Registries::new();
    registries.wheel("kiln", "3.0", "", &[("kiln/__init__.py", FIRE)]);
    skill(&registries, "skills/pots", &format!("`pip install kiln`\n\n{USES_FIRE}"));
    assert_eq!([registries.audit(&hook).status, registries.audit(&["lock"]).status], [0, 0]);
    registries.wheel("kiln", "4.0", "", &[("kiln/__init__.py", BURN)]);
    registries.shell("rm -r home/.cache || rm -r home/Library");
    assert_eq!(registries.audit(&hook).status, 0);
    registries.shell("rm skf-audit.lock; rm -r home/.cache || rm -r home/Library");
    assert_eq!(registries.audit(&hook).status, 2);
}
