//! `--environment`: examples against installed packages, in skills that Skill Forge did not write.

use serde_json::{Value, json};

use crate::examples::accused_lines;
use crate::forge::{Forge, entry, tally};
use crate::sandbox::Sandbox;

fn install_wheel(sandbox: &Sandbox, site: &str) {
    let code =
        "from warnings import deprecated\ndef fire(pot, heat=900): ...\n@deprecated('use fire')\ndef burn(): ...\n";
    sandbox.write(&format!("{site}/kiln/__init__.py"), code);
    sandbox.write(&format!("{site}/py_kiln-2.1.0.dist-info/RECORD"), "kiln/__init__.py,,\n");
}

fn verify(sandbox: &Sandbox, page: &str, environment: &str) -> Value {
    sandbox.write("pots/SKILL.md", page);
    sandbox.run(&["verify", "pots", "--environment", environment, "--format", "json"]).json()["skills"][0].take()
}

#[test]
fn a_report_says_what_was_read_and_what_was_not() {
    let sandbox = Sandbox::new();
    install_wheel(&sandbox, ".venv/lib/python3.13/site-packages");
    sandbox.write("pots/SKILL.md", "```python\nimport kiln, os, requests\n```\n\n```sh\nls\n```\n");
    sandbox.write("pots/references/more.md", "```python\nkiln.fire(pot, head=1)\nkiln.burn()\n```\n");
    insta::assert_snapshot!(sandbox.run(&["verify", "pots", "--environment", ".venv"]).transcript());
}

#[test]
fn every_layout_gives_the_same() {
    for (site, given) in [("v/lib/python3.9/site-packages", "v"), ("v/Lib/site-packages", "v"), ("target", "target")] {
        let sandbox = Sandbox::new();
        install_wheel(&sandbox, site);
        let report = verify(&sandbox, "```python\nimport kiln\nkiln.fire(pot)\n```\n", given);
        assert_eq!(report["packages"], json!([{ "name": "py-kiln", "version": "2.1.0" }]), "{site}");
        assert_eq!((&report["result"], tally(&report, "examples")), (&json!("pass"), [3, 0, 0]));
    }
}

#[test]
fn code_for_a_version_is_a_claim_about_that_version_alone() {
    let sandbox = Sandbox::new();
    install_wheel(&sandbox, "site");
    let page = "```python\nimport kiln\n# v1\nkiln.bake()\n# v2\nkiln.roast()\n```\n";
    assert_eq!(accused_lines(&verify(&sandbox, page, "site")), [6]);
}

#[test]
fn node_modules_with_links_and_types() {
    let (sandbox, store) = (Sandbox::new(), "node_modules/.pnpm/kiln@1.0.0/node_modules");
    sandbox.write(&format!("{store}/kiln/package.json"), r#"{"name": "kiln", "version": "1.0.0", "types": "i.d.ts"}"#);
    sandbox.write(&format!("{store}/kiln/i.d.ts"), "export * from 'clay';\n");
    sandbox.write(&format!("{store}/clay/package.json"), r#"{"name": "clay"}"#);
    sandbox.write(&format!("{store}/clay/index.js"), "module.exports = load();\n");
    sandbox.write(&format!("{store}/@types/clay/package.json"), r#"{"name": "@types/clay"}"#);
    sandbox.write(&format!("{store}/@types/clay/index.d.ts"), "export function dig(): void;\n");
    std::os::unix::fs::symlink(".pnpm/kiln@1.0.0/node_modules/kiln", sandbox.path("node_modules/kiln")).unwrap();
    let report = verify(&sandbox, "```js\nimport { dig } from 'kiln';\nimport { mine } from 'kiln';\n```\n", ".");
    assert_eq!((accused_lines(&report), tally(&report, "examples")), (vec![3], [3, 1, 0]));
}

#[test]
fn the_pinned_source_comes_before_what_is_installed() {
    let forge = Forge::new(&[("kiln/__init__.py", "def bake(): ...\n")]);
    install_wheel(&forge, "site");
    forge.skill(&[entry("bake kiln/__init__.py:1")], "```python\nfrom kiln import bake\nfrom kiln import fire\n```\n");
    assert_eq!(accused_lines(&forge.report("verify", &["--environment", "site"])), [8]);
}

#[test]
fn a_folder_without_packages_is_an_error_and_no_use_is_no_pass() {
    let sandbox = Sandbox::new();
    install_wheel(&sandbox, "site");
    let page = "```python\nimport requests\n```\n";
    assert!(verify(&sandbox, page, "pots")["error"].to_string().contains("holds no installed packages"));
    assert_eq!(verify(&sandbox, page, "site")["result"], "inconclusive");
    assert_eq!(sandbox.run(&["test", "pots", "--environment", "site"]).status, 1);
}

#[test]
fn javascript_may_use_what_the_declarations_leave_out() {
    let sandbox = Sandbox::new();
    sandbox.write("node_modules/kiln/package.json", r#"{"name": "kiln"}"#);
    sandbox.write("node_modules/kiln/index.d.ts", "export class Oven {}\n");
    sandbox.write("node_modules/kiln/index.js", "export class Oven { static vent() {} }\n");
    let page = "```js\nimport { Oven } from 'kiln';\nOven.vent();\nOven.melt();\n```\n```ts\nOven.vent();\n```\n";
    assert_eq!(accused_lines(&verify(&sandbox, page, ".")), [4, 7]);
}

#[test]
fn an_imported_package_may_add_to_the_classes_of_another() {
    let sandbox = Sandbox::new();
    sandbox.write("site-packages/kiln/__init__.py", "class Oven: ...\n");
    let patch = "from kiln import Oven\nOven.vent = print\nfor name in ['warmUp']:\n    setattr(Oven, name, print)\n";
    sandbox.write("site-packages/extras/__init__.py", patch);
    let page = "```python\nimport kiln, extras\nkiln.Oven().vent(), kiln.Oven().warmUp()\nkiln.Oven().melt()\n```\n";
    assert_eq!(accused_lines(&verify(&sandbox, page, "site-packages")), [4]);
}

#[test]
fn all_of_a_plain_skills_own_markdown_is_read() {
    let (sandbox, page) = (Sandbox::new(), "```python\nfrom kiln import bake\n```\n");
    install_wheel(&sandbox, "site");
    for file in ["rules/heat.MD", "node_modules/a/README.md", ".git/x.md", "inner/SKILL.md", "inner/more.md"] {
        sandbox.write(&format!("pots/{file}"), page);
    }
    let report = verify(&sandbox, "# Pots\n", "site");
    assert_eq!(tally(&report, "examples")[1], 1);
    assert_eq!(report["findings"][0]["location"]["file"], "rules/heat.MD");
}
