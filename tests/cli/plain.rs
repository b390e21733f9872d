//! Skills that Skill Forge did not write, and Markdown files: finding them, their form, and the gate on them.

use serde_json::{Value, json};

use crate::examples::accused_lines;
use crate::forge::{Forge, METADATA, entry};
use crate::sandbox::Sandbox;

const FIRE: (&str, &str) = ("kiln/__init__.py", "def fire(pot): ...\n");
const TRUE: &str = "```python\nimport kiln\nkiln.fire(1)\n```\n";
const FALSE: &str = "```python\nimport kiln\nkiln.melt()\n```\n";

/// Writes a skill whose body starts at line 5.
pub(crate) fn skill(sandbox: &Sandbox, folder: &str, body: &str) {
    let name = folder.rsplit('/').next().unwrap();
    sandbox.write(&format!("{folder}/SKILL.md"), format!("---\nname: {name}\ndescription: Use for pots.\n---\n{body}"));
}

fn listed(sandbox: &Sandbox, args: &[&str]) -> Vec<String> {
    let listing = sandbox.run(&[&["list", "--format", "json"], args].concat()).json();
    let line = |skill: &Value| format!("{} {}", skill["kind"], skill["path"]).replace('"', "");
    listing["skills"].as_array().unwrap().iter().map(line).collect()
}

fn findings(report: &Value) -> Vec<String> {
    let line = |finding: &Value| format!("{} {} {}", finding["severity"], finding["rule"], finding["location"]["line"]);
    report["findings"].as_array().unwrap().iter().map(|finding| line(finding).replace('"', "")).collect()
}

#[test]
fn skills_are_found_at_any_depth_that_git_does_not_ignore() {
    let sandbox = Sandbox::new();
    sandbox.write("app/.gitignore", "build/\n.claude/\nskills/draft/\n");
    let found = [".claude/skills/installed", "plugins/a/skills/pots", "skills/glaze", "skills/glaze/inner"];
    for folder in found.iter().chain(&["build/copy", "skills/draft", "node_modules/a", "../outside"]) {
        skill(&sandbox, &format!("app/{folder}"), "");
    }
    sandbox.write("app/skills/glaze/metadata.json", r#"{"version": 1, "source_commit": 2, "author": "a"}"#);
    sandbox.link("app/.claude/skills/glaze", "../../skills/glaze");
    sandbox.link("app/skills/away", "../../outside");
    let mut skills = listed(&sandbox, &["app"]);
    skills.sort();
    assert_eq!(skills, found.map(|folder| format!("plain app/{folder}")));
    assert!(sandbox.run(&["list", "app"]).stdout.contains("Passed over skills/away: a link that leads outside"));
    assert_eq!(listed(&sandbox, &["POTS"]), ["plain app/plugins/a/skills/pots"]);
}

#[test]
fn the_users_own_skills_serve_only_a_project_that_has_none() {
    let sandbox = Sandbox::new();
    skill(&sandbox, "home/.claude/skills/mine", "");
    skill(&sandbox, "home/other/theirs", "");
    sandbox.write("home/app/main.py", "");
    let names = || {
        let output = sandbox.command(&["list", "--format", "json"]).current_dir(sandbox.path("home/app")).output();
        Vec::from_iter(
            sandbox.finish(output.unwrap()).json()["skills"]
                .as_array()
                .unwrap()
                .iter()
                .map(|skill| skill["name"].clone()),
        )
    };
    assert_eq!(names(), ["mine"]);
    skill(&sandbox, "home/app/tools/pots", "");
    assert_eq!(names(), ["pots"]);
}

#[test]
fn skfs_skills_give_the_same_result_beside_others_until_all_are_asked_for() {
    let forge = Forge::new(&[FIRE]);
    forge.skill(&[entry("fire kiln/__init__.py:1")], TRUE);
    let run = |command| forge.audit_project(command, &["--format", "json"]).json()["skills"].take();
    let alone = ["verify", "test", "drift"].map(run);
    skill(&forge, "skills/pots", FALSE);
    skill(&forge, "plugins/glaze", FALSE);
    assert_eq!(["verify", "test", "drift"].map(run), alone);
    assert_eq!(
        listed(&forge, &["--all"]),
        ["single skills/kiln/1.0.0/kiln", "plain plugins/glaze", "plain skills/pots"]
    );
    assert_eq!(forge.audit_project("verify", &["--all"]).status, 2);
}

#[test]
fn a_markdown_file_or_folder_is_audited_like_a_skill() {
    let forge = Forge::new(&[FIRE]);
    for file in ["AGENTS.md", "llms.txt", "docs/guide/a.mdx"] {
        forge.write(file, format!("A citation looks like [SRC:a.py:L1].\n{FALSE}"));
    }
    forge.write("docs/index.md", "[Guide](guide/a.mdx)\n").write("main.py", "");
    for name in ["AGENTS.md", "llms.txt", "docs"] {
        let report = forge.audit_project("verify", &[name, "--format", "json"]).json()["skills"][0].take();
        assert_eq!((&report["name"], findings(&report)), (&json!(name), vec!["Critical member-missing 4".into()]));
    }
    assert_eq!(listed(&forge, &["AGENTS.md", "llms.txt"]), ["document AGENTS.md", "document llms.txt"]);
    assert_eq!(forge.audit_project("verify", &["main.py"]).status, 1);
}

#[test]
fn test_halts_and_points_to_verify() {
    let sandbox = Sandbox::new();
    skill(&sandbox, "skills/pots", TRUE);
    sandbox.write("README.md", TRUE);
    for args in [&["test"][..], &["test", "pots"], &["test", "README.md"]] {
        let run = sandbox.run(args);
        assert!(run.status == 1 && run.stderr.contains("`skf-audit verify` checks any other"), "{}", run.transcript());
    }
}

#[test]
fn front_matter_and_links_are_judged_mildly() {
    let sandbox = Sandbox::new();
    let links = [
        "[gone](references/gone.md)",
        "[section](references/a%20b.md#nowhere)",
        "[fine](references/a%20b.md#heat-1) [folder](references) [own](#pots) `[code](gone.md)`",
        "[site](/docs/a.md) [built](guide.html) [bare](url) [mine](path/to/a.md) [out](../../a.md) [web](https://a.invalid/a.md)",
    ];
    sandbox.write(
        "pots/SKILL.md",
        format!("---\nname: Pots\ndescription: a\ntags: [a]\n---\n# Pots\n{}\n", links.join("\n")),
    );
    sandbox.write("pots/references/a b.md", "# Heat\n[up](../SKILL.md) [from the top](references/a%20b.md)\n");
    let report = sandbox.run(&["verify", "pots", "--format", "json"]).json()["skills"][0].take();
    let expected = [
        "Medium frontmatter-invalid 2",
        "Medium broken-reference 7",
        "Info frontmatter-extra 4",
        "Info inaccurate-reference 8",
    ];
    assert_eq!(findings(&report), expected);
    assert_eq!((&report["result"], &report["excluded"][0]["what"]), (&json!("fail"), &json!("5 relative links")));
}

#[test]
fn a_skill_with_nothing_to_verify_does_not_decide_the_run() {
    let forge = Forge::new(&[FIRE]);
    forge.skill(&[], "Clay shrinks.\n").amend(METADATA, json!({ "scope_type": "docs-only", "source_commit": null }));
    skill(&forge, "skills/manners", "Be kind.\n```python\nimport os\n```\n");
    let verify = || forge.run(&["verify", "--all", "--source", "pots=upstream"]);
    assert_eq!(verify().status, 3);
    skill(&forge, "skills/pots", TRUE);
    insta::assert_snapshot!(verify().transcript());
    skill(&forge, "skills/web", "```python\nimport requests\n```\n");
    assert_eq!(verify().status, 3);
}

#[test]
fn waivers_baselines_and_every_format_work() {
    let forge = Forge::new(&[FIRE]);
    skill(&forge, "plugins/pots", &format!("{TRUE}{FALSE}[gone](gone.md)\n"));
    assert_eq!(accused_lines(&forge.audit_project("verify", &["--format", "json"]).json()["skills"][0]), [11]);
    for format in ["text", "json", "sarif", "github", "markdown", "html"] {
        let run = forge.audit_project("verify", &["--format", format]);
        let has_all = ["plugins/pots/SKILL.md", "member-missing", "broken-reference"]
            .iter()
            .all(|part| run.stdout.contains(part));
        assert!(run.status == 2 && has_all, "{format}: {}", run.transcript());
    }
    forge.write(
        "skf-audit.toml",
        "[[waivers]]\nrule = 'member-missing'\nskill = 'pots'\nreason = 'Soon.'\nexpires = 2999-01-01\n",
    );
    assert_eq!(forge.audit_project("verify", &[]).status, 2);
    forge.audit_project("verify", &["--write-baseline"]);
    assert_eq!(forge.audit_project("verify", &["--baseline", "--fix", "--record"]).status, 0);
    assert!(!forge.path("forge-data").exists());

    skill(&forge, "plugins/pots", TRUE);
    forge.audit_project("verify", &["--write-baseline"]);
    assert!(!forge.read("skf-audit-baseline.json").contains("broken-reference"));
}

#[test]
fn what_a_search_passes_over_is_listed() {
    let sandbox = Sandbox::new();
    sandbox.write("docs/guide.md", FALSE).write(".gitignore", ".claude/skills/*\n!.claude/skills/ours\n");
    for folder in ["docs/examples/pots", ".claude/skills/ours", ".claude/skills/theirs"] {
        skill(&sandbox, folder, "");
    }
    assert!(sandbox.run(&["verify", "docs"]).stdout.contains("Passed over the other Markdown in docs"));
    assert!(sandbox.run(&["verify"]).stdout.contains("Passed over .claude/skills/theirs: git ignores it"));
}

#[test]
fn skills_of_one_name_have_a_baseline_each() {
    let sandbox = Sandbox::new();
    skill(&sandbox, "a/pots", "[gone](gone.md)\n");
    skill(&sandbox, "b/pots", "");
    sandbox.run(&["verify", "--write-baseline"]);
    assert_eq!(sandbox.run(&["verify", "--baseline"]).status, 3);
    skill(&sandbox, "b/pots", "[gone](gone.md)\n");
    assert_eq!(sandbox.run(&["verify", "--baseline"]).status, 2);
}

#[test]
fn an_import_cannot_climb_out_of_its_package() {
    let sandbox = Sandbox::new();
    sandbox.write("node_modules/kiln/package.json", r#"{"name": "kiln", "version": "1.0.0"}"#);
    sandbox.write("secret.ts", "export function key(value = 'hunter2') {}\n");
    skill(&sandbox, "skills/pots", "```ts\nimport { key } from 'kiln/../../secret'\nkey(1, 2)\n```\n");
    let run = sandbox.run(&["verify"]);
    assert!(run.status == 3 && !run.stdout.contains("hunter2"), "{}", run.transcript());
}
