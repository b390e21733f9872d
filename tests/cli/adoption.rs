//! Switching the gate on: Critical findings in a baseline, waivers of one fault, what is left out, and short output.

use crate::forge::Forge;
use crate::plain::skill;
use crate::sandbox::Run;

const DEFER: [&str; 5] = ["--write-baseline", "--reason", "Old faults.", "--expires", "2999-01-01"];
const BASELINE: &str = "skf-audit-baseline.json";

fn calls(forge: &Forge, name: &str, code: &str) {
    skill(forge, &format!("skills/{name}"), &format!("```python\nimport kiln\n{code}\n```\n"));
}

/// `jars` is true, and `pots` has one fault.
fn project() -> Forge {
    let forge = Forge::new(&[("kiln/__init__.py", "def fire(pot): ...\n")]);
    calls(&forge, "jars", "kiln.fire(1)");
    calls(&forge, "pots", "kiln.fire(1, heat=2)");
    forge
}

fn verify(forge: &Forge, args: &[&str]) -> Run {
    forge.audit_project("verify", args)
}

#[test]
fn a_baseline_takes_criticals_in_only_with_a_reason_and_an_expiry() {
    let forge = project();
    let runs = [verify(&forge, &["--write-baseline"]), verify(&forge, &DEFER), verify(&forge, &["--baseline"])];
    insta::assert_snapshot!(runs.map(|run| run.transcript()).concat() + &forge.read(BASELINE));
    for half in [&DEFER[..3], &["--write-baseline", "--reason", "x", "--expires", "2001-01-01"], &DEFER[1..]] {
        assert_eq!(verify(&forge, half).status, 1, "{half:?}");
    }
}

#[test]
fn it_holds_those_very_faults_wherever_they_move() {
    let forge = project();
    verify(&forge, &DEFER);
    for (code, status) in [
        ("\n\nkiln.fire(3, heat=4)", 0),
        ("kiln.fire(1, cone=2)", 2),
        ("kiln.fire(1, heat=2)\nkiln.fire(1, cone=2)", 2),
        ("kiln.fire(1, heat=2)\nkiln.fire(2, heat=2)", 2),
    ] {
        calls(&forge, "pots", code);
        assert_eq!(verify(&forge, &["--baseline"]).status, status, "{code}");
    }
}

#[test]
fn writing_it_again_keeps_what_was_deferred_and_takes_no_new_critical() {
    let forge = project();
    verify(&forge, &DEFER);
    let before = forge.read(BASELINE);
    calls(&forge, "jars", "kiln.melt()");
    assert_eq!((verify(&forge, &["--write-baseline"]).status, forge.read(BASELINE)), (2, before));
}

#[test]
fn an_expired_or_bare_record_excuses_no_critical() {
    let forge = project();
    verify(&forge, &DEFER);
    let written = forge.read(BASELINE);
    forge.write(BASELINE, written.replace("2999", "2001"));
    let expired = verify(&forge, &["--baseline"]);
    assert!(expired.status == 2 && expired.stdout.contains("2001-01-01"), "{}", expired.transcript());
    forge.write(BASELINE, written.replace("\"reason\"", "\"note\""));
    assert_eq!(verify(&forge, &["--baseline"]).status, 2);
    forge.write(BASELINE, written.replace("2999-01-01", "01/01/2999"));
    let unreadable = verify(&forge, &["--baseline"]);
    assert!(unreadable.status == 1 && unreadable.stderr.contains("baseline.json:12:"), "{}", unreadable.transcript());
}

#[test]
fn a_skill_is_not_taken_for_the_baseline() {
    let forge = project();
    for flag in ["--baseline", "--write-baseline"] {
        for name in ["pots", "skills/pots"] {
            let run = verify(&forge, &[flag, name]);
            assert!(run.status == 1 && run.stderr.contains("name skills before"), "{}", run.transcript());
        }
    }
    assert!(!forge.path("pots").exists());
}

#[test]
fn a_waiver_can_name_one_fault() {
    let forge = project();
    let waiver = "[[waivers]]\nrule = 'signature-mismatch'\nfault = 'heat'\nreason = 'Soon.'\nexpires = 2999-01-01\n";
    forge.write("skf-audit.toml", waiver);
    assert_eq!(verify(&forge, &[]).status, 0);
    calls(&forge, "pots", "kiln.fire(1, heat=2)\nkiln.fire(1, cone=2)");
    assert_eq!(verify(&forge, &[]).status, 2);
}

#[test]
fn what_is_excluded_is_listed_and_can_still_be_named() {
    let forge = project();
    forge.write("skills/jars/drafts/old.md", "```python\nimport kiln\nkiln.melt()\n```\n");
    forge.write("skf-audit.toml", "exclude = ['skills/pots', 'drafts/']\n");
    let run = verify(&forge, &[]);
    assert!(
        run.status == 0 && run.stdout.contains("skills/pots") && run.stdout.contains("drafts"),
        "{}",
        run.transcript()
    );
    assert_eq!(verify(&forge, &["pots"]).status, 2);
    forge.write("skf-audit.toml", "exclude = ['*']\n");
    assert_ne!(verify(&forge, &[]).status, 0);
}

#[test]
fn an_ignored_rule_is_listed_and_a_critical_one_cannot_be() {
    let forge = project();
    skill(&forge, "skills/pots", "[More](more.md)\n\n```python\nimport kiln\n```\n");
    assert_eq!(verify(&forge, &[]).status, 2);
    forge.write("skf-audit.toml", "ignore = ['broken-reference']\n");
    let run = verify(&forge, &[]);
    assert!(run.status == 0 && run.stdout.contains("1 finding of broken-reference"), "{}", run.transcript());
    forge.write("skf-audit.toml", "ignore = ['member-missing']\n");
    let run = verify(&forge, &[]);
    assert!(run.status == 1 && run.stderr.contains("skf-audit.toml:1:"), "{}", run.transcript());
}

#[test]
fn concise_and_quiet() {
    let forge = project();
    let mut runs = vec![verify(&forge, &["--format", "concise"]), verify(&forge, &["--quiet"])];
    calls(&forge, "pots", "kiln.fire(1)");
    runs.extend([verify(&forge, &["--format", "concise"]), verify(&forge, &["--quiet"])]);
    insta::assert_snapshot!(runs.iter().map(Run::transcript).collect::<String>());
}

#[test]
fn a_large_run_that_passes_fits_on_a_screen() {
    let forge = project();
    (0..60).for_each(|number| calls(&forge, &format!("pots-{number}"), "kiln.melt()"));
    verify(&forge, &DEFER);
    let run = verify(&forge, &["--baseline"]);
    assert!(run.stdout.lines().count() < 12 && run.stdout.ends_with("pass: 62 skills\n"), "{}", run.transcript());
}
