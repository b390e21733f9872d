//! What a skill ships does not decide its own audit, and a report replaces nothing of a library.

use crate::forge::{Forge, entry};
use crate::plain::skill;

const FIRE: (&str, &str) = ("kiln/__init__.py", "def fire(pot): ...\n");
const FALSE: &str = "```python\nimport kiln\nkiln.fire(1)\nkiln.melt()\n```\n";
const WAIVER: &str = "[[waivers]]\nrule = 'member-missing'\nreason = 'Fine.'\nexpires = 2999-01-01\n";

#[test]
fn a_configuration_in_a_skill_is_its_authors_wherever_the_run_starts() {
    let forge = Forge::new(&[FIRE]);
    skill(&forge, "skills/pots", FALSE);
    let shipped = format!("{WAIVER}[examples]\npackages = ['pypi:clay']\n");
    forge.write("skills/pots/skf-audit.toml", &shipped).write("skills/pots/references/skf-audit.toml", &shipped);
    let run = |folder: &str, args: &[&str]| {
        let mut command =
            forge.command(&["verify", &forge.slashed("skills/pots"), "--source", &forge.slashed("upstream")]);
        forge.finish(command.args(args).current_dir(forge.path(folder)).output().unwrap())
    };
    for folder in ["", "skills/pots", "skills/pots/references"] {
        let run = run(folder, &[]);
        assert_eq!((run.status, run.stderr.as_str()), (2, ""), "{folder}");
        assert!(
            run.stdout.contains("the waivers, thresholds and exclusions in skills/pots/skf-audit.toml"),
            "{}",
            run.stdout
        );
    }
    forge.write("skills/pots/skf-audit.toml", WAIVER);
    assert_eq!(run("skills/pots", &["--config", "skf-audit.toml"]).status, 0);
    forge.write("skf-audit.toml", WAIVER);
    assert_eq!(run("skills/pots", &[]).status, 0);
}

#[test]
fn the_folder_of_a_skills_versions_is_the_skill() {
    let forge = Forge::new(&[FIRE]);
    forge.skill(&[entry("fire kiln/__init__.py:1")], FALSE).write("skills/kiln/skf-audit.toml", WAIVER);
    let mut command = forge.command(&["verify", "--source", &forge.slashed("upstream")]);
    assert_eq!(command.current_dir(forge.path("skills/kiln/1.0.0/kiln")).output().unwrap().status.code(), Some(2));
}

#[test]
fn an_environment_in_a_skill_leads_nowhere_else() {
    let forge = Forge::new(&[FIRE]);
    skill(&forge, "pots", FALSE);
    forge.write("pots/.venv/lib/python3.13/site-packages/out.pth", forge.slashed("upstream"));
    let status = || forge.command(&["verify"]).current_dir(forge.path("pots")).output().unwrap().status.code();
    assert_eq!(status(), Some(3));
    forge.shell("mv pots/.venv .");
    assert_eq!(status(), Some(2));
}

#[test]
fn in_a_library_a_report_replaces_only_a_report() {
    let forge = Forge::new(&[FIRE, ("NOTES.txt", "Keep me.\n")]);
    forge.skill(&[entry("fire kiln/__init__.py:2")], "");
    forge.write("site/kiln-1.dist-info/METADATA", "Name: kiln\n").write("notes.txt", "Mine.\n");
    for file in ["upstream/NOTES.txt", "upstream/.git/HEAD", "site/kiln-1.dist-info/METADATA"] {
        let before = forge.read(file);
        let run = forge.audit("verify", &["--environment", "site", "--output", file]);
        assert!(run.status == 1 && run.stderr.contains("is a file of a library"), "{}", run.transcript());
        assert_eq!(forge.read(file), before);
    }
    for format in ["text", "json", "sarif", "github", "markdown", "html", "verdict", "text"] {
        assert_eq!(forge.audit("verify", &["--format", format, "--output", "upstream/report"]).status, 2, "{format}");
    }
    assert_eq!(forge.audit("verify", &["--output", "notes.txt"]).status, 2);
}
