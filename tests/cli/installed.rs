//! What is installed is read as Python, Node, TypeScript and cargo read it.

use serde_json::{Value, json};

use crate::environments::read;
use crate::examples::accused_lines;
use crate::sandbox::Sandbox;

const SITE: &str = ".venv/lib/python3.12/site-packages";
const FIRE: &str = "export function fire(pot) {}\n";
const BOTH: &str = "export function fire(pot) {}\nexport function cool() {}\n";
const DECLARES_FIRE: &str = "export declare function fire(pot: number): void;\n";
const DECLARES_BOTH: &str = "export declare function fire(pot: number): void;\nexport declare function cool(): void;\n";

fn verify(sandbox: &Sandbox, language: &str, code: &str) -> Value {
    sandbox.write("pots.md", format!("```{language}\n{code}\n```\n"));
    sandbox.run(&["verify", "pots.md", "--format", "json"]).json()["skills"][0].take()
}

fn package(sandbox: &Sandbox, folder: &str, manifest: &Value, files: &[(&str, &str)]) {
    sandbox.write(&format!("{folder}/package.json"), manifest.to_string());
    files.iter().for_each(|(file, text)| _ = sandbox.write(&format!("{folder}/{file}"), text));
}

/// `cool` is there, and `melt` is not.
fn assert_only_melt_is_accused(sandbox: &Sandbox, language: &str, module: &str) {
    let report =
        verify(sandbox, language, &format!("import {{ cool }} from '{module}';\nimport {{ melt }} from '{module}';"));
    assert_eq!(accused_lines(&report), [3], "{report:#}");
}

#[test]
fn an_environment_is_read_for_its_own_python() {
    for config in ["version = 3.12.1", "\u{feff}Version_Info= 3.12.1.final.0\r", ""] {
        let sandbox = Sandbox::new();
        sandbox.write(".venv/pyvenv.cfg", format!("{config}\nhome = /usr/bin\n"));
        sandbox
            .write(".venv/lib/python3.9/site-packages/kiln.py", "")
            .write(".venv/lib/python3.11/site-packages/kiln.py", "");
        sandbox.write(&format!("{SITE}/kiln.py"), "def fire(): ...\n");
        assert_eq!(accused_lines(&verify(&sandbox, "python", "from kiln import fire\nfrom kiln import melt")), [3]);
    }
}

#[test]
fn an_editable_install_may_map_any_module_to_any_folder() {
    let sandbox = Sandbox::new();
    let work = sandbox.path("work").display().to_string();
    let mapping = format!("MAPPING = {{'kiln.glaze': '{work}/src', 'pots.jar': '{work}/pots/jar'}}\n");
    sandbox
        .write(&format!("{SITE}/__editable___kiln_finder.py"), mapping)
        .write(&format!("{SITE}/kiln/__init__.py"), "");
    sandbox.write("work/src/__init__.py", "def dip(): ...\n").write("work/pots/jar/__init__.py", "");
    let code = "from kiln.glaze import dip\nimport kiln.melt\nfrom pots.jar import melt";
    assert_eq!(accused_lines(&verify(&sandbox, "python", code)), [3, 4]);
}

#[test]
fn a_hooks_environment_is_not_the_users() {
    let sandbox = Sandbox::new();
    sandbox.write("hook/py_env-python3/lib/python3.12/site-packages/kiln.py", "");
    sandbox
        .write(&format!("{SITE}/kiln.py"), "def fire(): ...\n")
        .write("pots.md", "```py\nfrom kiln import fire\n```\n");
    let mut command = sandbox.command(&["verify", "pots.md"]);
    assert_eq!(
        command.env("VIRTUAL_ENV", sandbox.path("hook/py_env-python3")).output().unwrap().status.code(),
        Some(0)
    );
}

#[test]
fn a_name_for_another_platform_or_a_newer_compiler_exists() {
    let files = [("node.js", FIRE), ("web.js", BOTH), ("old.d.ts", DECLARES_FIRE), ("new/old.d.ts", DECLARES_BOTH)];
    let cases = [
        ("kiln", json!({ "exports": { "browser": "./web.js", "default": "./node.js" } })),
        ("kiln/web", json!({ "exports": { "./*": { "node": null, "worker": { "import": "./*.js" } } } })),
        ("kiln", json!({ "exports": { "deno": { "types": "./new/old.d.ts" }, "types": "./old.d.ts" } })),
        ("kiln", json!({ "main": "node.js", "browser": "web.js" })),
        ("kiln", json!({ "main": "node.js", "browser": { "./node.js": "./web.js" } })),
        (
            "kiln",
            json!({ "types": "old.d.ts", "typesVersions": { "<4": { "*": ["none/*"] }, ">=4.2": { "*": ["new/*"] } } }),
        ),
        ("kiln/racks", json!({ "typesVersions": { "*": { "racks": ["new/old.d.ts"] } } })),
    ];
    for (module, manifest) in cases {
        let sandbox = Sandbox::new();
        package(&sandbox, "node_modules/kiln", &manifest, &files);
        assert_only_melt_is_accused(&sandbox, "ts", module);
    }
}

#[test]
fn types_may_lag_in_every_layout() {
    let layouts =
        [("kiln", "@types/kiln", false), ("@pots/kiln", "@types/pots__kiln", false), ("kiln", "@types/kiln", true)];
    for (name, types, is_pnpm) in layouts {
        let sandbox = Sandbox::new();
        for (name, version, file) in
            [(name, "1.1.0", ("index.js", BOTH)), (types, "1.0.9", ("index.d.ts", DECLARES_FIRE))]
        {
            let store = if is_pnpm { format!("node_modules/.pnpm/{version}/") } else { String::new() };
            let folder = format!("{store}node_modules/{name}");
            package(&sandbox, &folder, &json!({ "name": name, "version": version }), &[file]);
            if is_pnpm {
                sandbox.link(
                    &format!("node_modules/{name}"),
                    &format!("{}{folder}", "../".repeat(name.split('/').count())),
                );
            }
        }
        ["js", "ts"].iter().for_each(|language| assert_only_melt_is_accused(&sandbox, language, name));
    }
}

#[test]
fn types_for_another_major_version_refute_nothing_that_the_code_has() {
    for (version, accused) in [("2.0.0", vec![]), ("1.1.5", vec![2])] {
        let sandbox = Sandbox::new();
        package(&sandbox, "node_modules/kiln", &json!({ "version": "1.1.0" }), &[("index.js", BOTH)]);
        package(
            &sandbox,
            "node_modules/@types/kiln",
            &json!({ "name": "@types/kiln", "version": version }),
            &[("index.d.ts", DECLARES_FIRE)],
        );
        assert_eq!(accused_lines(&verify(&sandbox, "ts", "import { cool } from 'kiln';")), accused);
    }
}

#[test]
fn an_unbuilt_member_of_a_workspace_is_read_as_source() {
    let sandbox = Sandbox::new();
    let manifest = json!({ "name": "kiln", "exports": { "./racks": "./dist/racks.js" } });
    package(&sandbox, "packages/kiln", &manifest, &[("src/racks.ts", BOTH)]);
    sandbox.link("node_modules/kiln", "../packages/kiln");
    assert_only_melt_is_accused(&sandbox, "ts", "kiln/racks");
}

#[test]
fn a_crate_is_the_one_that_the_project_calls_so() {
    let sandbox = Sandbox::new();
    let crates = [
        ("md5", "0.7.0", "md5"),
        ("md-5", "0.10.6", "md5"),
        ("rust-ini", "1.0.0", "ini"),
        ("kiln", "1.0.0", "kiln"),
        ("kiln", "2.0.0", "kiln"),
    ];
    let direct = "['md5', 'rust-ini', 'kiln 1.0.0', 'kiln 2.0.0']";
    let mut lock = format!("[[package]]\nname = 'app'\nversion = '0.1.0'\ndependencies = {direct}\n");
    for (name, version, library) in crates {
        let (package, folder) =
            (format!("name = '{name}'\nversion = '{version}'\n"), format!("vendor/{name}-{version}"));
        sandbox.write(&format!("{folder}/Cargo.toml"), format!("[package]\n{package}[lib]\nname = '{library}'\n"));
        sandbox.write(&format!("{folder}/src/lib.rs"), "pub fn fire() {}\n");
        lock += &format!("[[package]]\n{package}source = 'registry+https://example.invalid'\n");
    }
    let manifest = "[package]\nname = 'app'\n[dependencies]\nmd5 = '0.7'\nkiln = '1'\noven = { package = 'kiln', version = '2' }\n\
        [dev-dependencies]\nrust-ini = '1'\n";
    sandbox.write("Cargo.lock", lock).write("Cargo.toml", manifest);
    for (name, release) in
        [("md5", "md5 0.7.0"), ("ini", "rust-ini 1.0.0"), ("kiln", "kiln 1.0.0"), ("oven", "kiln 2.0.0")]
    {
        assert_eq!(read(&verify(&sandbox, "rust", &format!("use {name}::fire;"))), [release]);
    }
    std::fs::remove_dir_all(sandbox.path("vendor/md5-0.7.0")).unwrap();
    assert_eq!(read(&verify(&sandbox, "rust", "use md5::fire;")), [""; 0]);
}
