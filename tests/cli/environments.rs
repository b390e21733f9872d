//! Examples against installed packages: in a named environment, and in the user's own.

use serde_json::{Value, json};

use crate::examples::accused_lines;
use crate::forge::{Forge, entry, tally};
use crate::plain::skill;
use crate::sandbox::Sandbox;
use crate::vetting::pack;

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
    skill(&sandbox, "pots", "```python\nimport kiln, os, requests\n```\n\n```sh\npip install py-kiln==1.0\n```\n");
    sandbox.write("pots/references/more.md", "```python\nkiln.fire(pot, head=1)\nkiln.burn()\n```\n");
    insta::assert_snapshot!(sandbox.run(&["verify", "pots", "--environment", ".venv"]).transcript());
}

#[test]
fn every_layout_gives_the_same() {
    for (site, given) in [
        ("v/lib/python3.9/site-packages", "v"),
        ("v/lib64/pypy3.11/site-packages", "v"),
        ("v/Lib/site-packages", "v"),
        ("target", "target"),
    ] {
        let sandbox = Sandbox::new();
        install_wheel(&sandbox, site);
        let report = verify(&sandbox, "```python\nimport kiln\nkiln.fire(pot)\n```\n", given);
        assert_eq!(
            report["packages"],
            json!([{ "name": "py-kiln", "version": "2.1.0", "downloaded": false, "skill_names": null }]),
            "{site}"
        );
        assert_eq!(tally(&report, "examples"), [3, 0, 0]);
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
    sandbox.link("node_modules/kiln", ".pnpm/kiln@1.0.0/node_modules/kiln");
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
    skill(&sandbox, "pots", page);
    assert_eq!(sandbox.run(&["verify", "pots", "--environment", "site"]).status, 3);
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

/// Each package that was read, with its version.
pub(crate) fn read(report: &Value) -> Vec<String> {
    let packages = report["packages"].as_array().unwrap().iter();
    packages.map(|package| format!("{} {}", package["name"], package["version"]).replace('"', "")).collect()
}

fn install_version(sandbox: &Sandbox, site: &str, version: &str) {
    sandbox.write(&format!("{site}/kiln/__init__.py"), "def fire(pot): ...\n");
    sandbox
        .write(&format!("{site}/kiln-0.egg-info/PKG-INFO"), format!("\u{feff}name: Kiln\r\nVersion: {version} \r\n"));
    sandbox.write(&format!("{site}/kiln-0.egg-info/top_level.txt"), "kiln\r\n");
}

const USES_KILN: &str = "```python\nimport kiln\nkiln.fire(1)\n```\n";

#[test]
fn a_flag_comes_before_the_configuration_the_active_environment_and_the_nearest() {
    let sandbox = Sandbox::new();
    skill(&sandbox, "app/skills/pots", USES_KILN);
    let version = |more: &[&str], active: &str| {
        let mut command = sandbox.command(&[&["verify", "--format", "json"], more].concat());
        let output = command.current_dir(sandbox.path("app")).env("VIRTUAL_ENV", active).output().unwrap();
        read(&sandbox.finish(output).json()["skills"][0])
    };
    for (site, version) in [(".venv", "1"), ("app/.venv", "2"), ("active", "3"), ("configured", "4"), ("flag", "5")] {
        install_version(&sandbox, &format!("{site}/lib/python3.13/site-packages"), version);
    }
    assert_eq!(version(&[], ""), ["kiln 2"]);
    assert_eq!(version(&[], "../active"), ["kiln 3"]);
    sandbox.write("app/skf-audit.toml", "[examples]\nenvironments = ['../configured']\n");
    assert_eq!(version(&[], "../active"), ["kiln 4"]);
    assert_eq!(version(&["--environment", "../flag"], "../active"), ["kiln 5"]);
}

#[test]
fn a_skill_with_a_pin_never_goes_by_the_users_environment() {
    let forge = Forge::new(&[("clay.py", "def dig(): ...\n")]);
    install_version(&forge, ".venv/lib/python3.13/site-packages", "1");
    forge.skill_named("clay", &[entry("dig clay.py:1")], "```python\nfrom kiln import bake\n```\n");
    assert_eq!(forge.audit_project("verify", &[]).status, 0);
    assert_eq!(forge.audit_project("verify", &["--environment", ".venv"]).status, 2);
}

#[test]
fn an_audited_projects_environment_must_lie_inside_it() {
    let sandbox = Sandbox::new();
    skill(&sandbox, "theirs/skills/pots", USES_KILN);
    install_version(&sandbox, "private/site-packages", "1");
    sandbox.write("theirs/site-packages/a.pth", "../../private/site-packages\n");
    sandbox.link("theirs/link", "../private/site-packages");
    sandbox.write(
        "theirs/skf-audit.toml",
        "[examples]\nenvironments = ['../private/site-packages', 'link', 'site-packages']\n",
    );
    let report = || sandbox.run(&["verify", "theirs", "--format", "json"]).json()["skills"][0].take();
    assert_eq!(read(&report()), [""; 0]);
    assert_eq!(report()["excluded"].to_string().matches("no folder inside that project").count(), 2);
    install_version(&sandbox, "theirs/site-packages", "2");
    assert_eq!(read(&report()), ["kiln 2"]);
}

#[test]
fn an_editable_install_is_followed_to_its_work_tree() {
    for hook in ["_kiln.pth", "__editable___kiln_3_0_finder.py"] {
        let sandbox = Sandbox::new();
        let source = sandbox.path("work/src").display().to_string();
        let finder = format!("MAPPING: dict[str, str] = {{'kiln': '{source}/kiln'}}\n");
        sandbox.write(
            &format!("site/{hook}"),
            if hook.ends_with(".pth") { format!("import os\n{source}\r\n") } else { finder },
        );
        sandbox.write("site/kiln-3.0.dist-info/RECORD", format!("{hook},,\n"));
        sandbox.write("work/src/kiln/__init__.py", "def fire(pot): ...\n");
        let report = verify(&sandbox, "```python\nimport kiln._built\nkiln.fire(1)\nkiln.melt()\n```\n", "site");
        assert_eq!((read(&report), accused_lines(&report)), (vec!["kiln 3.0".into()], vec![4]), "{hook}");
    }
}

#[test]
fn a_member_of_a_pnpm_workspace_reaches_the_store_at_its_root() {
    let (sandbox, store) = (Sandbox::new(), "node_modules/.pnpm/kiln@1.0.0/node_modules/kiln");
    sandbox.write("pnpm-workspace.yaml", "packages: [app]\n").write("app/node_modules/.keep", "");
    sandbox.write(&format!("{store}/package.json"), r#"{"name": "kiln", "version": "1.0.0"}"#);
    sandbox.write(&format!("{store}/index.d.ts"), "export function fire(): void;\n");
    sandbox.link("app/node_modules/kiln", &format!("../../{store}"));
    assert_eq!(accused_lines(&verify(&sandbox, "```ts\nimport { melt } from 'kiln';\n```\n", "app")), [2]);
}

#[test]
fn the_crates_of_a_lock_file_are_read_in_the_version_that_each_asks_for() {
    let sandbox = Sandbox::new();
    let mut lock = "[[package]]\nname = 'app'\nversion = '0.1.0'\ndependencies = ['kiln 1.0.0']\n".to_owned();
    let crates = [
        ("kiln", "1.0.0", "clay = '1'", "pub use clay::*;\npub fn fire(pot: u8) {}\n"),
        ("kiln", "2.0.0", "", "pub fn melt() {}\n"),
        ("clay", "1.2.0", "", "pub fn dig() {}\n"),
        ("clay", "2.0.0", "", "pub fn melt() {}\n"),
        ("time", "1.0.0", "", ""),
    ];
    for (name, version, dependencies, code) in crates {
        let package = format!("name = '{name}'\nversion = '{version}'\n");
        let folder = format!("home/.cargo/registry/src/index/{name}-{version}");
        sandbox.write(&format!("{folder}/Cargo.toml"), format!("[package]\n{package}[dependencies]\n{dependencies}\n"));
        sandbox.write(&format!("{folder}/src/lib.rs"), code);
        lock += &format!("[[package]]\n{package}source = 'registry+https://example.invalid'\n");
    }
    sandbox.write("Cargo.lock", lock);
    let page = "```rust\nuse kiln::{dig, fire};\nuse kiln::melt;\nfire(1, 2);\ntime::sleep(1);\n```\n";
    let report = verify(&sandbox, page, ".");
    assert_eq!((read(&report), accused_lines(&report)), (vec!["kiln 1.0.0".into()], vec![3, 4]));

    sandbox.write("Cargo.lock", "[[package]]\nname = \n");
    assert_eq!(verify(&sandbox, page, ".")["error"]["position"]["line"], 2);
    assert!(sandbox.run(&["verify", "pots"]).stdout.contains("part of your environment: Cargo.lock:2"));
}

#[test]
fn a_bundled_script_hides_a_package_of_its_name() {
    let sandbox = Sandbox::new();
    install_wheel(&sandbox, "site");
    sandbox.write("pots/scripts/kiln.py", "def bake(): ...\n");
    assert_eq!(accused_lines(&verify(&sandbox, "```python\nfrom kiln import bake\n```\n", "site")), [0; 0]);
}

#[test]
fn the_active_conda_environment_comes_after_the_projects_own() {
    let sandbox = Sandbox::new();
    install_wheel(&sandbox, "home/conda/lib/python3.12/site-packages");
    skill(&sandbox, "skills/pots", "```python\nimport kiln\nkiln.bake()\n```\n");
    sandbox.write("home/conda/conda-meta/history", "");
    let status =
        || sandbox.command(&["verify"]).env("CONDA_PREFIX", sandbox.path("home/conda")).output().unwrap().status;
    assert_eq!(status().code(), Some(2));
    install_wheel(&sandbox, ".venv/Lib/site-packages");
    sandbox.write(".venv/Lib/site-packages/kiln/__init__.py", "def bake(): ...\n");
    assert_eq!(status().code(), Some(0));
}

#[test]
fn go_modules_are_vendored_cached_or_replaced() {
    let go_mod = "module example.com/app\n\nrequire (\n\texample.com/Pots/kiln/v2 v2.1.0 // indirect\n)\n";
    let page = "```go\nimport \"example.com/Pots/kiln/v2/racks\"\nracks.Load()\nracks.Tip()\n```\n";
    for (replace, top) in [
        ("", "home/go/pkg/mod/example.com/!pots/kiln/v2@v2.1.0"),
        ("", "vendor/example.com/Pots/kiln/v2"),
        ("replace example.com/Pots/kiln/v2 => ./fork\n", "fork"),
        (
            "replace example.com/Pots/kiln/v2 v2.1.0 => example.com/fork v1.0.0\n",
            "home/go/pkg/mod/example.com/fork@v1.0.0",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("go.mod", format!("\u{feff}{go_mod}{replace}").replace('\n', "\r\n"));
        sandbox.write(&format!("{top}/racks/racks.go"), "package racks\nfunc Load() {}\n");
        assert_eq!(accused_lines(&verify(&sandbox, page, ".")), [4], "{top}");
    }
}

#[test]
fn a_package_that_go_did_not_vendor_is_not_called_missing() {
    let sandbox = Sandbox::new();
    sandbox.write("go.mod", "module example.com/app\nrequire example.com/kiln v1.0.0\n");
    sandbox.write("vendor/example.com/kiln/kiln.go", "package kiln\nfunc Fire() {}\n");
    let report = verify(&sandbox, "```go\nimport \"example.com/kiln/racks\"\nracks.Load()\n```\n", ".");
    assert!(tally(&report, "examples")[0] == 0 && accused_lines(&report).is_empty(), "{report:#}");
}

#[test]
fn plug_n_play_is_read_from_its_map_and_its_archives() {
    let package = |location: &str, needs: Value| json!({ "packageLocation": location, "packageDependencies": needs });
    let data = json!({ "packageRegistryData": [
        [null, [[null, package("./", json!([["kiln", "virtual:1#npm:1.0.0"]]))]]],
        ["kiln", [["virtual:1#npm:1.0.0", package(
            "./.yarn/__virtual__/kiln-virtual-1/0/cache/kiln.zip/node_modules/kiln/",
            json!([["clay", "npm:2.0.0"], ["glaze", null]]),
        )]]],
        ["clay", [["npm:2.0.0", package("./.yarn/unplugged/clay/node_modules/clay/", json!([]))]]],
    ]});
    let script =
        format!("const RAW_RUNTIME_STATE =\n'{}';\nprocess.exit(1);\n", format!("{data:#}").replace('\n', "\\\n"));
    for (file, map) in [(".pnp.cjs", script), (".pnp.data.json", data.to_string())] {
        let sandbox = Sandbox::new();
        sandbox.write("package.json", "{}").write(file, map);
        let manifest = r#"{"name": "kiln", "version": "1.0.0", "types": "i.d.ts"}"#;
        let entries =
            [("node_modules/kiln/package.json", manifest), ("node_modules/kiln/i.d.ts", "export * from 'clay';")];
        pack(&sandbox, ".yarn/cache/kiln.zip", &entries);
        sandbox.write(".yarn/unplugged/clay/node_modules/clay/package.json", r#"{"name": "clay"}"#);
        sandbox.write(".yarn/unplugged/clay/node_modules/clay/index.d.ts", "export function dig(): void;\n");
        let report = verify(&sandbox, "```ts\nimport { dig } from 'kiln';\nimport { mine } from 'kiln';\n```\n", ".");
        assert_eq!((accused_lines(&report), tally(&report, "examples")), (vec![3], [3, 1, 0]), "{file}");
    }
}

#[test]
fn a_type_argument_from_another_version_refutes_no_call() {
    let sandbox = Sandbox::new();
    for (name, types) in
        [("hooks", "export function keep<T>(value: T): T;"), ("kiln", "export interface Pins { start: 1 }")]
    {
        sandbox.write(
            &format!("node_modules/{name}/package.json"),
            format!(r#"{{"name": "{name}", "version": "9.0.0"}}"#),
        );
        sandbox.write(&format!("node_modules/{name}/index.d.ts"), types);
    }
    let code = "import { keep } from 'hooks'\nimport { Pins } from 'kiln'\nkeep<Pins>({ start: 1, left: 1 })\n";
    sandbox.write("pots/scripts/pins.ts", code);
    for (range, accused) in [("^9", vec![3]), ("^8", vec![])] {
        sandbox.write("pots/scripts/package.json", json!({ "dependencies": { "kiln": range } }).to_string());
        assert_eq!(accused_lines(&verify(&sandbox, "Run it.\n", ".")), accused, "{range}");
    }
}
