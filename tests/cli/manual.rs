//! What the generated pages promise. `.ci/manual.py` runs the commands that the manual shows.

use std::path::Path;

use crate::sandbox::Sandbox;

#[test]
fn the_rules_page_is_current() {
    let page = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/rules.md")).unwrap();
    let generated = Sandbox::new().run(&["rules", "--format", "markdown"]).stdout;
    assert!(page == generated, "run: .ci/manual.py target/debug/skf-audit --write");
}

#[test]
fn the_schemas_are_current() {
    for name in ["report", "verdict", "config", "lock"] {
        let file = format!("docs/schemas/{name}.schema.json");
        let published = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(&file)).unwrap();
        let generated = Sandbox::new().run(&["schema", name]);
        assert_eq!(generated.json()["$schema"], "https://json-schema.org/draft/2020-12/schema");
        assert!(published == generated.stdout, "for {file}, run: .ci/manual.py target/debug/skf-audit --write");
    }
}

#[test]
fn completions_and_man_pages_know_the_flags() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(sandbox.run(&["completions", shell]).stdout.contains("write-baseline"), "{shell}");
    }
    assert!(sandbox.run(&["man"]).stdout.contains(".TH skf-audit 1"));
    assert_eq!(sandbox.run(&["man", "--output", "man1"]).status, 0);
    assert!(sandbox.read("man1/skf-audit-verify.1").contains(r"write\-baseline"));
}

#[test]
fn the_example_shows_its_three_mistakes() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&["verify", "fixtures/example"]);
    insta::assert_snapshot!(
        sandbox.finish(command.current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap()).transcript()
    );
}

/// Anyone can take that name on PyPI until the project has published there.
#[test]
fn nothing_installs_the_project_from_a_registry_by_name() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let by_name = regex::Regex::new(r"(install|uvx|pipx run) skf-audit\b|skf-audit==").unwrap();
    let places = ["README.md", "docs", "packaging", "action.yml", "pyproject.toml", ".pre-commit-hooks.yaml"];
    for file in places.iter().flat_map(|place| walkdir::WalkDir::new(root.join(place))) {
        let file = file.unwrap().into_path();
        assert!(!by_name.is_match(&std::fs::read_to_string(&file).unwrap_or_default()), "{}", file.display());
    }
}
