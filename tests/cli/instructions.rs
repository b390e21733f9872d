//! The other files that agents read, and one page of a skill.

use crate::forge::Forge;
use crate::plain::skill;

const FIRE: (&str, &str) = ("kiln/__init__.py", "def fire(pot): ...\n");
const FALSE: &str = "```python\nimport kiln\nkiln.melt()\n```\n";

fn results(forge: &Forge, args: &[&str]) -> Vec<String> {
    let report = forge.audit_project("verify", &[args, &["--format=json"]].concat()).json();
    let line = |skill: &serde_json::Value| format!("{} {}", skill["path"], skill["result"]).replace('"', "");
    report["skills"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn they_are_taken_wherever_ordinary_skills_are() {
    let forge = Forge::new(&[FIRE]);
    let files = [
        ".cursor/rules/a.mdc",
        ".cursorrules",
        ".github/copilot-instructions.md",
        "AGENTS.md",
        "app/CLAUDE.md",
        "gemini.md",
    ];
    files.iter().chain(&["README.md"]).for_each(|file| _ = forge.write(file, FALSE));
    #[cfg(unix)]
    forge.link("CLAUDE.md", "AGENTS.md");
    assert_eq!(results(&forge, &[]), files.map(|file| format!("{file} fail")));
    assert_eq!(results(&forge, &[".cursor/rules", ".cursorrules"]), [".cursor/rules fail", ".cursorrules fail"]);
    assert_eq!(results(&forge, &["app"]), ["app fail"]);
}

#[test]
fn one_that_cannot_be_checked_does_not_keep_the_skills_from_passing() {
    let forge = Forge::new(&[FIRE]);
    skill(&forge, "skills/pots", "```python\nimport kiln\n```\n");
    forge.write("AGENTS.md", "```python\nimport our_shop\n```\n");
    assert_eq!(forge.audit_project("verify", &[]).status, 0);
}

#[test]
fn inside_a_skill_such_a_file_is_one_of_its_pages() {
    let forge = Forge::new(&[FIRE]);
    skill(&forge, "skills/pots", "");
    forge.write("skills/pots/AGENTS.md", FALSE);
    assert_eq!(results(&forge, &[]), ["skills/pots fail"]);
}

#[test]
fn a_named_page_has_its_skills_imports_and_only_its_own_faults() {
    let forge = Forge::new(&[FIRE]);
    skill(&forge, "skills/pots", "```python\nimport kiln as k\nk.melt()\n```\n\n[Gone](gone.md)\n");
    forge
        .write("skills/pots/a.md", "```python\nk.melt()\n```\n")
        .write("skills/pots/b.md", "```python\nk.fire(1)\n```\n");
    assert_eq!(
        results(&forge, &["skills/pots/a.md", "skills/pots/b.md"]),
        ["skills/pots/a.md fail", "skills/pots/b.md pass"]
    );
}

#[test]
fn the_ignore_mark_may_be_a_comment_of_mdx() {
    let forge = Forge::new(&[FIRE]);
    forge.write("guide.mdx", format!("{{/* skf-audit: ignore */}}\n{FALSE}"));
    assert_eq!(results(&forge, &["guide.mdx"]), ["guide.mdx pass"]);
}
