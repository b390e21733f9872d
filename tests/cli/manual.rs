//! What the README and the generated pages promise.

use std::path::Path;

use crate::sandbox::Sandbox;

#[test]
fn the_rules_page_is_current() {
    let page = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/rules.md")).unwrap();
    let generated = Sandbox::new().run(&["rules", "--format", "markdown"]).stdout;
    assert!(page == generated, "run: cargo run -- rules --format markdown > docs/rules.md");
}

#[test]
fn the_example_shows_its_three_mistakes() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&["verify", "fixtures/example"]);
    insta::assert_snapshot!(
        sandbox.finish(command.current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap()).transcript()
    );
}
