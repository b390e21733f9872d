//! What cannot be read gives the result of the clean file, or is named with its cause.

use serde_json::Value;

use crate::examples::accused_lines;
use crate::forge::tally;
use crate::plain::skill;
use crate::sandbox::Sandbox;

const TRUE: &str = "```python\nimport kiln\nkiln.fire(1)\n```\n";
const FALSE: &str = "```python\nimport kiln\nkiln.fire(1, cone=2)\n```\n";
const FIRE: &str = "def fire(pot): ...\n";
const SITE: &str = ".venv/lib/python3.13/site-packages";

/// A project in which `kiln` is installed for Python and for Node.
fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(&format!("{SITE}/kiln/__init__.py"), FIRE);
    sandbox.write("node_modules/kiln/package.json", r#"{"name": "kiln", "version": "1.0.0"}"#);
    sandbox.write("node_modules/kiln/index.d.ts", "export declare function fire(pot: string): void;\n");
    sandbox
}

fn verify(sandbox: &Sandbox, body: &str) -> Value {
    skill(sandbox, "skills/pots", body);
    sandbox.run(&["verify", "pots", "--format", "json"]).json()["skills"][0].take()
}

fn left_out(report: &Value) -> Vec<String> {
    let line = |exclusion: &Value| format!("{}: {}", exclusion["what"], exclusion["reason"]).replace('"', "");
    report["excluded"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn pasted_characters_and_placeholders_hide_no_fault() {
    let sandbox = project();
    for arguments in ["“it’s”, ", "‘bowl’，", "1,\u{a0}", "\u{200b}1, ", "…, ", "<pot>, ", "<your pot>, ", "'“a”', "]
    {
        let page = |keyword: &str| format!("```python\nfrom\u{a0}kiln import fire\nfire({arguments}{keyword})\n```\n");
        assert_eq!(accused_lines(&verify(&sandbox, &page("cone=2"))), [7], "{arguments}");
        assert_eq!(tally(&verify(&sandbox, &page("")), "examples"), [3, 0, 0], "{arguments}");
    }
    let typescript = "```ts\nimport { fire, burn } from “kiln”;\nfire(…);\nfire(‘a’, 2);\n```\n";
    assert_eq!(accused_lines(&verify(&sandbox, typescript)), [6]);
    assert_eq!(accused_lines(&verify(&sandbox, &typescript.replace("fire(…);", ""))), [6, 8]);
}

#[test]
fn a_placeholder_is_no_name() {
    let sandbox = project();
    sandbox.write("node_modules/kiln/index.d.ts", "export declare function fire(pot: 1, how: { cone?: 6 }): void;\n");
    for code in [
        "py\nfrom kiln import fire, …",
        "py\nfrom kiln import fire, <other>",
        "py\nimport kiln\nkiln.fire(1, …=1)",
        "py\nimport kiln\nkiln.<method>(1)",
        "py\nimport kiln\nkiln.fi\u{200b}re(1)",
        "ts\nimport { fire, … } from 'kiln';\nfire(…);",
        "ts\nimport { fire } from 'kiln';\nfire(1, { cone: 6, … });\nfire(1, { …defaults });",
    ] {
        assert_eq!(accused_lines(&verify(&sandbox, &format!("```{code}\n```\n"))), [0; 0], "{code}");
    }
}

#[test]
fn a_call_that_does_not_parse_is_unverifiable_and_its_place_is_named() {
    let report = verify(&project(), "```python\nimport kiln\nkiln.fire(1 ? 2, cone=2)\n```\n");
    assert_eq!(report["checks"][0]["reason"], "its arguments do not parse");
    assert!(left_out(&report)[0].starts_with("part of 1 example (skills/pots/SKILL.md:7): it does not parse"));
}

#[test]
fn every_spelling_of_a_fence_is_read() {
    let sandbox = project();
    let tags = ["{python}", "{python, echo=FALSE}", "{ .python .x }", "{#a .py}", "{code-cell} ipython3", "py{1,2}"];
    for tag in tags {
        assert_eq!(accused_lines(&verify(&sandbox, &FALSE.replace("python", tag))), [7], "{tag}");
    }
    let session = "```ipython3\nIn [1]: import kiln\nIn [2]: kiln.fire(1,\n   ...:   cone=2)\nOut[2]: kiln.none\n```\n";
    assert_eq!(accused_lines(&verify(&sandbox, session)), [8]);
}

#[test]
fn a_long_run_of_comments_hides_nothing() {
    let page = format!("```python\nimport kiln\nx = '''\n# a\n# b'''\n{}kiln.melt()\n```\n", "# Wait.\n".repeat(50));
    assert_eq!(accused_lines(&verify(&project(), &page)), [60]);
}

#[test]
fn only_keys_between_two_rules_are_front_matter() {
    let sandbox = project();
    sandbox.write("skills/pots/firing.md", format!("---\n\nNote: dry it.\n\n{FALSE}\n---\n"));
    sandbox.write("skills/pots/glazing.md", "---\nexample: |\n  ```python\n  import kiln.gone\n  ```\n---\n");
    assert_eq!(accused_lines(&verify(&sandbox, TRUE)), [7]);
}

#[test]
fn a_page_full_of_nul_bytes_halts_its_skill_alone() {
    let sandbox = project();
    let wide: Vec<_> = FALSE.encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox.write("skills/pots/firing.md", [b"# Firing\n", &wide[..]].concat());
    skill(&sandbox, "skills/pots", TRUE);
    skill(&sandbox, "skills/glaze", FALSE);
    sandbox.write("skills/glaze/references/._attributes.md", [0; 8]);
    let run = sandbox.run(&["verify"]);
    assert!(run.status == 1 && run.stdout.contains("Skill glaze: fail"), "{}", run.transcript());
    assert!(run.stderr.contains("firing.md:2:2: is full of NUL bytes") && run.stderr.contains("save it as UTF-8"));
}

#[test]
fn a_skill_too_broken_to_tell_its_kind_hides_no_other() {
    let sandbox = project();
    skill(&sandbox, "skills/pots", FALSE);
    skill(&sandbox, "skills/glaze", TRUE);
    sandbox.write("skills/glaze/metadata.json", "{,}");
    let run = sandbox.run(&["verify"]);
    assert!(run.status == 1 && run.stdout.contains("Skill pots: fail"), "{}", run.transcript());
}

#[cfg(unix)]
#[test]
fn a_link_in_a_skill_is_read_or_named() {
    let sandbox = project();
    sandbox.write("notes/firing.md", FALSE).write("skills/pots/.drafts/a.md", FALSE).write("skills/pots/b.md", TRUE);
    for (link, target) in [
        ("away.md", "../../notes/firing.md"),
        ("guides", "../../notes"),
        ("lost.md", "nowhere.md"),
        ("draft.md", ".drafts/a.md"),
        ("twice.md", "b.md"),
    ] {
        sandbox.link(&format!("skills/pots/{link}"), target);
    }
    let report = verify(&sandbox, TRUE);
    assert_eq!(report["findings"][0]["location"]["file"], "skills/pots/draft.md");
    assert_eq!(tally(&report, "examples"), [8, 1, 0]);
    insta::assert_snapshot!(left_out(&report).join("\n"));
    sandbox.write("skills/pots/.drafts/a.md", TRUE);
    assert_eq!(verify(&sandbox, TRUE)["recommendation"], "Approve with Comments");
}

#[cfg(unix)]
#[test]
fn a_link_in_the_place_of_skills_is_named() {
    let sandbox = Sandbox::new();
    skill(&sandbox, "app/skills/pots", "");
    skill(&sandbox, "dotfiles/glaze", "");
    sandbox.write("app/.claude/settings.json", "{}");
    sandbox.link("app/.claude/skills", "../../dotfiles");
    sandbox.link("app/plugins", "../dotfiles");
    sandbox.link("app/skills/lost", "nowhere");
    let mut command = sandbox.command(&["verify", "--format", "json"]);
    let report = sandbox.finish(command.current_dir(sandbox.path("app")).output().unwrap()).json();
    insta::assert_snapshot!(left_out(&report).join("\n"));
}

#[cfg(unix)]
#[test]
fn an_installed_file_that_cannot_be_read_is_named() {
    let reasons = |damage: &dyn Fn(&Sandbox), page: &str| {
        let sandbox = project();
        damage(&sandbox);
        let report = verify(&sandbox, page);
        assert_eq!((accused_lines(&report), left_out(&report)), (vec![], vec![]));
        format!("{}\n", report["checks"][0]["reason"].as_str().unwrap())
    };
    let (huge, typescript) = (" ".repeat((16 << 20) + 1), "```ts\nimport { burn } from 'kiln';\n```\n");
    let (package, core) = (format!("{SITE}/kiln/__init__.py"), format!("{SITE}/kiln/core.py"));
    let link_out = |sandbox: &Sandbox| {
        std::fs::remove_file(sandbox.write("store.py", FIRE).path(&package)).unwrap();
        sandbox.link(&package, &sandbox.slashed("store.py"));
    };
    let all = [
        reasons(&|sandbox| _ = sandbox.write(&package, &huge), FALSE),
        reasons(&link_out, FALSE),
        reasons(&|sandbox| _ = sandbox.write(&package, "from .core import fire\n").write(&core, &huge), FALSE),
        reasons(&|sandbox| _ = sandbox.write(&package, "from .core import *\n").write(&core, [0; 4]), FALSE),
        reasons(&|sandbox| _ = sandbox.write("node_modules/kiln/package.json", "{,}"), typescript),
        reasons(&|sandbox| _ = sandbox.write("node_modules/kiln/index.d.ts", &huge), typescript),
    ];
    insta::assert_snapshot!(all.concat());
}

#[test]
fn a_skill_that_is_largely_unchecked_is_not_plainly_approved() {
    let sandbox = project();
    let review = |body: &str| {
        skill(&sandbox, "skills/pots", body);
        let summary = sandbox.run(&["verify"]).stdout;
        let caveat = summary.lines().find_map(|line| line.strip_prefix("  caveat")).unwrap_or_default();
        format!("{}: {}", verify(&sandbox, body)["recommendation"].as_str().unwrap(), caveat.trim())
    };
    let marked = |calls: usize| format!("{TRUE}{TRUE}```python\n# Wrong\n{}```\n", "kiln.melt()\n".repeat(calls));
    assert_eq!(review(&marked(1)), "Approve: ");
    assert_eq!(review(&marked(2)), "Approve with Comments: only 75% of its claims are decided");
    let installs = format!("`pip install kiln clay`\n\n{TRUE}");
    assert_eq!(review(&installs), "Approve: ");
    let uses_clay = format!("{installs}```python\nimport clay\n```\n");
    assert_eq!(review(&uses_clay), "Approve with Comments: what it installs was not read: `clay`");
}

#[test]
fn limits_on_suggestions_and_use_trees_lose_no_finding() {
    let sandbox = project();
    let calls: String = (0..201).map(|number| format!("kiln.fire{number}()\n")).collect();
    let report = verify(&sandbox, &format!("```python\nimport kiln\n{calls}```\n"));
    let has_hint = |index: usize| report["findings"][index]["message"].as_str().unwrap().contains("did you mean");
    assert_eq!((has_hint(199), has_hint(200)), (true, false));
    let tree = format!("```rust\nuse {}b{};\n```\n", "a::{".repeat(200), "}".repeat(200));
    assert!(left_out(&verify(&sandbox, &tree))[0].contains("deeper than the limit of 128"));
}
