//! What GitHub and Claude Code accept.

use crate::plain::skill;
use crate::sandbox::Sandbox;

fn with_kiln() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(".venv/Lib/site-packages/kiln.py", "def fire(): ...\n");
    sandbox
}

#[test]
fn sarif_keeps_the_gravest_results_and_says_what_it_dropped() {
    let sandbox = with_kiln();
    skill(&sandbox, "skills/jars", "[a](gone.md) [b](lost.md)\n");
    let calls: String = (0..24_999).map(|number| format!("kiln.f{number}\n")).collect();
    skill(&sandbox, "skills/pots", &format!("```python\nimport kiln\n{calls}```\n"));
    let run = sandbox.run(&["verify", "--format", "sarif"]).json()["runs"][0].take();
    let results = run["results"].as_array().unwrap();
    assert_eq!(
        (results.len(), results.iter().filter(|result| result["ruleId"] == "member-missing").count()),
        (25_000, 24_999)
    );
    assert!(run["invocations"].to_string().contains("Left out: 1 result of severity"));
}

#[test]
fn what_claude_code_allows_fails_no_run_in_its_folder() {
    for head in
        ["description: Use when firing.", "name: pots\ndescription: Use when firing.\nargument-hint: [pot] [cone]"]
    {
        for (folder, status) in [(".claude/skills", 0), ("skills", 2)] {
            let sandbox = with_kiln();
            sandbox
                .write(&format!("{folder}/pots/SKILL.md"), format!("---\n{head}\n---\n```python\nimport kiln\n```\n"));
            let run = sandbox.run(&["verify"]);
            assert!(run.status == status && run.stdout.contains("frontmatter-invalid"), "{}", run.transcript());
        }
    }
}
