//! `--package` and `--fetch`. cargo is the real one.

use serde_json::json;

use crate::environments::read;
use crate::examples::accused_lines;
use crate::forge::{accusations, entry, tally};
use crate::plain::skill;
use crate::registries::{FIRE, Registries, USES_FIRE};

#[test]
fn nothing_is_downloaded_unasked_and_nothing_twice() {
    let registries = Registries::new();
    registries.wheel("unused", "1.0", "", &[]);
    let page = format!("```sh\npip install kiln unused\n```\n{USES_FIRE}");
    assert_eq!((&registries.verify(&page, &[])["result"], registries.asked()), (&json!("inconclusive"), vec![]));
    insta::assert_snapshot!(registries.audit(&["verify", "--fetch"]).transcript());
    assert_eq!(registries.asked(), ["pypi:kiln==2.0.0"]);
    assert_eq!(read(&registries.verify(&page, &["--fetch"])), ["kiln 2.0.0"]);
    assert_eq!(read(&registries.verify(&page, &["--package", "pypi:Kiln==2.0.0"])), ["kiln 2.0.0"]);
    assert_eq!(registries.asked(), [""; 0]);

    let call = registries.read("home/call");
    assert!(call.contains("--only-binary=:all:") && call.contains("--no-deps"), "{call}");
    assert!(
        !call.split(' ').nth(1).unwrap().starts_with(registries.path("").to_str().unwrap().trim_end_matches('/')),
        "{call}"
    );
}

#[test]
fn an_old_answer_is_renewed_and_serves_while_the_registry_is_away() {
    let registries = Registries::new();
    let latest = || {
        let report = registries.verify(USES_FIRE, &["--package", "pypi:kiln"]);
        registries.shell("touch -t 202001010000 home/.cache/skf-audit/packages/pypi/kiln/.asked-*");
        read(&report)
    };
    assert_eq!(latest(), ["kiln 2.0.0"]);
    registries.wheel("kiln", "3.0.0", "", &[("kiln.py", FIRE)]);
    assert_eq!(latest(), ["kiln 3.0.0"]);
    registries.shell("rm -r home/pypi");
    assert_eq!(latest(), ["kiln 3.0.0"]);
}

#[test]
fn runs_at_once_take_turns() {
    let registries = Registries::new();
    skill(&registries, "pots", USES_FIRE);
    let run = || registries.audit(&["verify", "pots", "--package", "pypi:kiln==1.0.0"]).status;
    let statuses = std::thread::scope(|scope| [(); 4].map(|()| scope.spawn(run)).map(|run| run.join().unwrap()));
    assert_eq!((statuses, registries.asked()), ([0; 4], vec!["pypi:kiln==1.0.0".into()]));
}

#[test]
fn the_version_is_the_one_that_the_skill_means() {
    let registries = Registries::new();
    let cases = [
        ("", "Run `uv add kiln`, or to pin it `uv add kiln==1.0.0`.", "1.0.0"),
        ("", "```sh\npip install \\\n  'kiln[all]==1.0.0'\n```", "1.0.0"),
        ("", "```sh\npip install kiln==1.0.0\npip install kiln==2.0.0\n```", "2.0.0"),
        ("", "```sh\npip install kiln\n# For the old API\npip install kiln==1.0.0\n```", "2.0.0"),
        ("", "`pip install kiln`\n\n## Migration\n\n```sh\npip install kiln==1.0.0\n```", "2.0.0"),
        ("dependencies: [kiln==1.0.0]", "", "1.0.0"),
        ("metadata:\n  Dependencies: clay>=1, <2, kiln==1.0.0", "", "1.0.0"),
        ("compatibility: Needs Python 3.11 and Kiln 1.0.0.", "`pip install kiln`", "1.0.0"),
        ("metadata:\n  package: kiln\n  package_version: 1.0.0", "", "1.0.0"),
        ("metadata:\n  version: 1.0.0", "`pip install kiln`", "2.0.0"),
    ];
    for (front_matter, body, version) in cases {
        let page = format!("\u{feff}---\nname: pots\n{front_matter}\n---\n{body}\n\n## Use\n\n{USES_FIRE}");
        registries.write("pots/SKILL.md", page.replace('\n', "\r\n")).write("pots/faq.md", "");
        let report = registries.audit(&["verify", "pots", "--fetch", "--format", "json"]).json();
        assert_eq!(read(&report["skills"][0]), [format!("kiln {version}")], "{page}");
    }
}

#[test]
fn a_name_is_never_guessed_from_an_import() {
    let registries = Registries::new();
    registries.wheel("oven-tools", "1.0", "", &[("hearth.py", FIRE)]);
    registries.wheel("my-package", "1.0", "", &[("my_package.py", FIRE)]);
    let page = "`pip install oven-tools my-package`\n```python\nimport kiln\nfrom hearth import melt\nfrom my_package import a\n```\n";
    assert_eq!(accused_lines(&registries.verify(page, &["--fetch"])), [8]);
    assert_eq!(registries.asked(), ["pypi:oven-tools==1.0"]);
}

#[test]
fn a_dependency_is_downloaded_when_a_lookup_leads_into_it() {
    let registries = Registries::new();
    let code = "import unused\nfrom clay import Base\nfrom undeclared import other\nclass Oven(Base): ...\n";
    registries.wheel("kiln", "3.0", "unused\nPyClay (==1.0)", &[("kiln/__init__.py", code)]);
    registries.wheel("pyclay", "1.0", "", &[("clay.py", "class Base:\n    def vent(self): ...\n")]);
    registries.write(".venv/Lib/site-packages/clay.py", "class Base:\n    def melt(self): ...\n");
    let page = "```python\nimport kiln\nkiln.Oven().vent(), kiln.other()\nkiln.Oven().melt()\n```\n";
    assert_eq!(accused_lines(&registries.verify(page, &["--package", "pypi:kiln"])), [8]);
    assert_eq!(registries.asked(), ["pypi:kiln==3.0", "pypi:pyclay==1.0"]);
}

#[test]
fn a_package_may_be_spread_over_several_distributions() {
    let registries = Registries::new();
    registries.wheel("kiln", "3.0", "kiln-core", &[]);
    registries.wheel("kiln-core", "3.0", "", &[("kiln/__init__.py", FIRE)]);
    registries.wheel("kiln-glaze", "1.0", "", &[("kiln/glaze.py", FIRE)]);
    let page =
        "`pip install kiln kiln-glaze`\n```python\nimport kiln.glaze\nfrom kiln import glaze\nimport kiln.melt\n```\n";
    assert_eq!(accused_lines(&registries.verify(page, &["--fetch"])), [9]);
}

#[test]
fn a_failure_names_its_cause_and_stops_nothing_else() {
    let registries = Registries::new();
    registries.wheel("clay", "1.0", "", &[("clay.py", FIRE)]);
    registries.install("1.0.0", "");
    let page = format!("`pip install kiln==9 glaze clay`\n```python\nimport clay, glaze\n```\n{USES_FIRE}");
    let report = registries.verify(&page, &["--fetch"]);
    assert_eq!((&report["result"], tally(&report, "examples")), (&json!("fail"), [1, 0, 4]));
    insta::assert_snapshot!(registries.audit(&["verify", "--fetch"]).stdout);

    let without_clients =
        registries.finish(registries.command(&["verify", "--fetch"]).env("PATH", "").output().unwrap());
    assert!(without_clients.stdout.contains("pypi:glaze: pip is not on PATH"), "{}", without_clients.stdout);
}

#[test]
fn one_skill_can_have_only_so_many_downloaded() {
    let registries = Registries::new();
    let names: String = (0..60).map(|number| format!(" p{number}")).collect();
    let report = registries.verify(&format!("`pip install{names}`\n{USES_FIRE}"), &["--fetch"]);
    assert_eq!(registries.read("home/questions").lines().count(), 50);
    assert_eq!(report["excluded"].to_string().matches("limit of 50 downloads").count(), 10);
}

#[test]
fn a_pin_yields_to_a_package_in_its_examples_alone_and_never_to_an_install_line() {
    let registries = Registries::new();
    registries.wheel("clay", "1.0", "", &[("clay.py", FIRE)]);
    let page = "`pip install clay`\n```python\nfrom kiln import bake\nfrom clay import melt\n```\n";
    registries.skill(&[entry("bake kiln/__init__.py:1")], page);
    assert_eq!(registries.audit(&["verify", "--fetch-from", registries.path("upstream").to_str().unwrap()]).status, 0);
    assert_eq!(registries.asked(), [""; 0]);
    let report =
        registries.audit(&["verify", "--source", "upstream", "--package", "pypi:kiln", "--format", "json"]).json();
    assert_eq!((tally(&report["skills"][0], "lines"), accused_lines(&report["skills"][0]).len()), ([1, 0, 0], 1));
}

#[test]
fn an_audited_projects_packages_need_fetch() {
    let registries = Registries::new();
    skill(&registries, "theirs/skills/pots", USES_FIRE);
    registries.write("theirs/skf-audit.toml", "[examples]\npackages = ['pypi:kiln==1.0.0']\n");
    assert_eq!((registries.audit(&["verify", "theirs"]).status, registries.asked()), (3, vec![]));
    assert_eq!(registries.audit(&["verify", "theirs", "--fetch"]).status, 0);
    assert_eq!(registries.audit(&["verify", "theirs", "--config", "theirs/skf-audit.toml"]).status, 0);
    registries.write("theirs/skf-audit.toml", "[examples]\npackages = ['pypi:./local']\n");
    assert!(
        registries
            .audit(&["verify", "theirs"])
            .stderr
            .contains("skf-audit.toml:2:12: `pypi:./local` is not of the form")
    );
}

#[test]
fn a_tarball_is_unpacked_inside_its_folder_and_followed_to_its_dependencies() {
    let registries = Registries::new();
    let manifest =
        json!({ "name": "@kiln/core", "version": "1.0.0", "dependencies": { "clay": "^2", "a": "file:../a" } });
    registries.tarball(&manifest, &[("index.d.ts", "export * from 'clay';\n"), ("../../../../../../../escaped", "")]);
    registries
        .tarball(&json!({ "name": "clay", "version": "2.1.0" }), &[("index.d.ts", "export function dig(): void;\n")]);
    registries.tarball(&json!({ "name": "glaze", "version": "../../1" }), &[]);
    let page = "`npm i @kiln/core glaze`\n```ts\nimport { dig } from '@kiln/core';\nimport { melt } from '@kiln/core';\nimport 'glaze';\n```\n";
    let report = registries.verify(page, &["--fetch"]);
    assert_eq!((accused_lines(&report), read(&report)), (vec![8], vec!["@kiln/core 1.0.0".into()]));
    assert_eq!(registries.asked(), ["npm:@kiln/core@1.0.0", "npm:clay@2.1.0"]);
    assert!(report["excluded"].to_string().contains("`../../1` is no version"));
    assert_eq!(registries.shell("find . -name escaped"), "");
}

#[test]
fn a_package_without_types_gets_those_of_its_major_version() {
    let registries = Registries::new();
    for name in ["kiln", "clay"] {
        registries.tarball(&json!({ "name": name, "version": "2.1.0" }), &[("index.js", "module.exports = make();\n")]);
    }
    for (version, name) in [("2.1.4", "fire"), ("3.0.0", "burn")] {
        let types = format!("export function {name}(heat: number): void;\n");
        registries.tarball(&json!({ "name": "@types/kiln", "version": version }), &[("index.d.ts", &types)]);
    }
    let page = "`npm i kiln clay`\n```ts\nimport { fire } from 'kiln';\nimport 'clay';\nfire(1, 2);\n```\n";
    let report = registries.verify(page, &["--fetch"]);
    assert_eq!((accused_lines(&report), &report["excluded"]), (vec![7], &json!([])));
}

#[test]
fn cargo_gets_a_crate_and_builds_nothing() {
    let registries = Registries::new();
    let vendor = registries.path("vendor");
    let config =
        format!("[source.crates-io]\nreplace-with = 'here'\n[source.here]\ndirectory = '{}'\n", vendor.display());
    registries.write("home/.cargo/config.toml", config);
    for (version, code) in [("1.0.0", "pub fn fire() {}\n"), ("2.0.0", "pub fn burn() {}\n")] {
        let folder = format!("vendor/py-kiln-{version}");
        registries
            .write(&format!("{folder}/Cargo.toml"), format!("[package]\nname = 'py-kiln'\nversion = '{version}'\n"));
        registries.write(&format!("{folder}/.cargo-checksum.json"), r#"{"files": {}}"#);
        registries
            .write(&format!("{folder}/src/lib.rs"), code)
            .write(&format!("{folder}/build.rs"), "does not compile");
    }
    skill(&registries, "pots", "```toml\n[dependencies]\npy-kiln = '1'\n```\n```rust\npy_kiln::fire();\n```\n");
    let verify = |more: &[&str]| {
        // The toolchain's own folder, since rustup's proxies need the user's home.
        let toolchain = std::path::Path::new(env!("CARGO")).parent().unwrap();
        registries
            .finish(registries.command(&[&["verify", "pots"], more].concat()).env("PATH", toolchain).output().unwrap())
    };
    assert_eq!(verify(&["--fetch"]).status, 0);
    assert!(verify(&["--package", "crate:py-kiln"]).stdout.contains("py-kiln 2.0.0 (the skill names 1)"));
    assert!(verify(&["--package", "crate:py-kiln@3"]).stderr.contains("the registry has no such version"));
    assert!(verify(&["--package", "crate:clay"]).stderr.contains("the registry has no such package"));
}

#[test]
fn drift_shows_the_examples_that_a_later_release_breaks() {
    let registries = Registries::new();
    skill(
        &registries,
        "skills/pots",
        &format!("`pip install 'kiln>=1.0.0'`\n{USES_FIRE}```python\nkiln.never()\n```\n"),
    );
    assert_eq!((registries.audit(&["drift"]).status, registries.asked()), (3, vec![]));
    insta::assert_snapshot!(registries.audit(&["drift", "--fetch"]).transcript());
    assert_eq!(registries.audit(&["drift", "--fetch", "--to", "1.0.0"]).status, 0);
    assert_eq!(registries.audit(&["drift", "--fetch", "--to", "9"]).status, 3);
    assert_eq!(registries.audit(&["drift", "--fetch", "--to", "HEAD~1"]).status, 1);
}

#[test]
fn the_only_version_that_a_skill_names_counts_however_it_is_written() {
    let registries = Registries::new();
    let pinned = format!("```sh\npip install kiln==1.0.0  # also on older Pythons\n```\n{USES_FIRE}");
    assert_eq!(read(&registries.verify(&pinned, &["--fetch"])), ["kiln 1.0.0"]);
    let beside_a_plain_one = format!("```sh\npip install kiln\n```\n{pinned}");
    assert_eq!(read(&registries.verify(&beside_a_plain_one, &["--fetch"])), ["kiln 2.0.0"]);
    for requirement in ["kiln==1.0.0", "kiln == 1.0.0", "kiln v1.0.0"] {
        let head = format!("---\nname: pots\ndescription: a\ncompatibility: Requires {requirement}.\n---\n");
        registries.write("skills/pots/SKILL.md", format!("{head}`pip install kiln`\n{USES_FIRE}"));
        assert_eq!(registries.audit(&["verify", "pots", "--fetch"]).status, 0, "{requirement}");
    }
}

#[test]
fn a_package_without_a_version_keeps_to_the_pins_beside_it() {
    let registries = Registries::new();
    registries.wheel("oven", "1.0", "kiln==1.0.0", &[("oven.py", "")]);
    let report = registries.verify(&format!("`pip install oven==1.0 kiln`\n{USES_FIRE}"), &["--fetch"]);
    assert_eq!(read(&report), ["kiln 1.0.0"]);
}

#[test]
fn an_example_under_an_upper_bound_is_a_claim_below_that_bound() {
    let registries = Registries::new();
    let page = "```sh\npip install 'kiln>=1,<2'\n```\n```python\nimport kiln\nkiln.melt()\n```\n";
    assert_eq!(accused_lines(&registries.verify(page, &["--package", "pypi:kiln==1.0.0"])), [10]);
    assert!(accused_lines(&registries.verify(page, &["--package", "pypi:kiln==2.0.0"])).is_empty());
}

#[test]
fn no_installed_version_stands_in_for_a_release_that_is_named_unlike_its_module() {
    let registries = Registries::new();
    let site = ".venv/Lib/site-packages";
    registries
        .write(&format!("{site}/hearth.py"), FIRE)
        .write(&format!("{site}/oven_tools-1.dist-info/RECORD"), "hearth.py,,\n");
    registries.write(&format!("{site}/oven_tools-1.dist-info/METADATA"), "Name: oven-tools\nVersion: 1\n");
    let report = registries.verify("`pip install oven-tools==9`\n```python\nimport hearth\n```\n", &["--fetch"]);
    assert_eq!(tally(&report, "examples"), [0, 0, 1]);
}

#[test]
fn drift_also_shows_what_no_example_fails_on() {
    let registries = Registries::new();
    let old = format!("{FIRE}def cool(): 1\ndef vent(lid, fan=1): ...\nget('KILN_FAST')\n");
    registries.wheel("kiln", "3.0", "", &[("kiln/__init__.py", &old)]);
    registries.wheel(
        "kiln",
        "4.0",
        "",
        &[("kiln/__init__.py", "def fire(pot, heat=1): ...\ndef vent(lid): ...\nnew = 1\n")],
    );
    let page =
        format!("`pip install kiln==3.0`\n{USES_FIRE}```python\nkiln.vent(1)\n```\n### `cool()`\nSet `KILN_FAST`.\n");
    skill(&registries, "skills/pots", &page);
    let report = registries.audit(&["drift", "--fetch", "--format", "json"]).json()["skills"][0].take();
    assert_eq!(accusations(&report), ["arguments-changed fire", "export-removed cool", "word-removed KILN_FAST"]);
}

#[test]
fn drift_between_releases_sees_plain_type_errors() {
    let registries = Registries::new();
    for (version, cone) in [("3.0.0", "string"), ("4.0.0", "number")] {
        let types = format!("export declare function fire(cone: {cone}): void\n");
        registries.tarball(&json!({ "name": "kiln", "version": version }), &[("index.d.ts", &types)]);
    }
    skill(
        &registries,
        "skills/pots",
        "`npm install kiln@3.0.0`\n```ts\nimport { fire } from 'kiln'\nfire('low')\n```\n",
    );
    let report = registries.audit(&["drift", "--fetch", "--format", "json"]).json()["skills"][0].take();
    assert_eq!(accusations(&report), ["contract-changed fire"]);
}

#[test]
fn a_damaged_release_in_the_cache_is_downloaded_again() {
    let registries = Registries::new();
    let shelf = "home/.cache/skf-audit/packages/pypi/kiln";
    let result = || registries.verify(USES_FIRE, &["--package", "pypi:kiln==1.0.0"])["result"].take();
    assert_eq!((result(), registries.asked().len()), (json!("pass"), 1));
    for damage in
        [": > kiln/__init__.py", "echo 'def fire(pot, beat=900): ...' > kiln/__init__.py", "rm -r kiln", "rm .skf*"]
    {
        registries.shell(&format!("cd {shelf}/1.0.0; {damage}"));
        assert_eq!((result(), registries.asked().len()), (json!("pass"), 1), "{damage}");
    }
    assert_eq!((result(), registries.asked().len()), (json!("pass"), 0));
    registries.shell(&format!(": > {shelf}/1.0.0/kiln/__init__.py; rm -r home/pypi"));
    assert_eq!(result(), "halted");
}

#[test]
fn no_download_shares_its_folder_with_an_earlier_one() {
    let registries = Registries::new();
    let folders = ["1.0.0", "2.0.0"].map(|version| {
        registries.verify(USES_FIRE, &["--package", &format!("pypi:kiln=={version}")]);
        let folder = registries.read("home/call").split(' ').next().unwrap().to_owned();
        // As the client of a killed run would.
        registries.write(&format!("{folder}/late.py"), "");
        folder
    });
    assert_ne!(folders[0], folders[1]);
    assert!(!registries.path(&folders[0]).exists());
}

#[test]
fn a_sarif_log_that_may_lack_results_is_not_successful() {
    let registries = Registries::new();
    let is_successful = |args: &[&str]| {
        let log = registries.audit(&[&["verify", "--format", "sarif"], args].concat()).json();
        log["runs"][0]["invocations"][0]["executionSuccessful"] == true
    };
    skill(&registries, "skills/pots", &format!("`pip install kiln==1.0.0`\n\n{USES_FIRE}"));
    assert_eq!((is_successful(&[]), is_successful(&["--fetch"])), (false, true));
    skill(
        &registries,
        "skills/pots",
        &format!("`pip install kiln==1.0.0 clay`\n\n{USES_FIRE}```py\nimport clay\n```\n"),
    );
    assert!(!is_successful(&["--fetch"]));
}
