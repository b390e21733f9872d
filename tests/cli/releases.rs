//! The release that is read is the one that the reader would get.

use serde_json::json;

use crate::environments::read;
use crate::examples::accused_lines;
use crate::forge::{accusations, tally};
use crate::plain::skill;
use crate::registries::{BURN, FIRE, Registries, USES_FIRE};

fn page(install: &str) -> String {
    format!("```sh\n{install}\n```\n{USES_FIRE}")
}

#[test]
fn a_release_that_the_user_names_and_cannot_have_halts() {
    let registries = Registries::new();
    skill(&registries, "skills/pots", USES_FIRE);
    insta::assert_snapshot!(registries.audit(&["verify", "--package", "pypi:kiln==99"]).transcript());
    registries.write("skf-audit.toml", "[examples]\npackages = ['npm:unused']\n");
    assert_eq!(registries.audit(&["verify"]).status, 1);
}

#[test]
fn an_installed_release_is_read_if_it_fits() {
    let registries = Registries::new();
    registries.install("1.0.0.post1", FIRE);
    for (install, version) in [("kiln", "1.0.0.post1"), ("'kiln>=1.0.0'", "1.0.0.post1"), ("'kiln>=2'", "2.0.0")] {
        let report = registries.verify(&page(&format!("pip install {install}")), &["--fetch"]);
        assert_eq!(read(&report), [format!("kiln {version}")]);
        assert_eq!(report["packages"][0]["skill_names"], json!(null));
    }
}

#[test]
fn an_installed_release_that_the_skill_does_not_cover_refutes_nothing() {
    let registries = Registries::new();
    registries.install("2.0.0", BURN);
    let covering = |rest: &str| format!("# Pots\n\n## Requirements\n\n- kiln 1.x\n\n## Use\n\n{rest}");
    for body in [covering(&page("pip install kiln")), covering(USES_FIRE)] {
        let report = registries.verify(&body, &[]);
        assert_eq!(
            (tally(&report, "examples"), &report["recommendation"]),
            ([1, 0, 1], &json!("Approve with Comments"))
        );
        assert_eq!(accused_lines(&registries.verify(&body, &["--environment", ".venv"])).len(), 1);
    }
    insta::assert_snapshot!(registries.audit(&["verify"]).stdout);
}

#[test]
fn a_version_in_prose_counts_after_install_lines() {
    let registries = Registries::new();
    let cases = [
        ("Covers Kiln 1.x.", "", "kiln", "1.0.0"),
        ("a", "# Firing with kiln v1\n", "kiln", "1.0.0"),
        ("a", "# Pots\n## Prerequisites\n- `kiln` 1.0\n## Use\n", "kiln", "1.0.0"),
        ("Covers kiln 1.x.", "", "kiln==2.0.0", "2.0.0"),
        ("Covers kiln 1.0 or later.", "", "kiln", "2.0.0"),
        ("Needs at least kiln 1.0.", "", "kiln", "2.0.0"),
        ("Needs a Kiln 1.0 server.", "", "kiln", "2.0.0"),
        ("Needs Kiln 24+.", "", "kiln", "2.0.0"),
        ("a", "# Pots\n## Version notes\nkiln 1.0 has the lid.\n## Use\n", "kiln", "2.0.0"),
        ("Covers kiln 1.x and 2.x.", "", "kiln", "2.0.0"),
        ("Use when migrating from kiln 1.x.", "", "kiln", "2.0.0"),
        ("a", "# Pots\n## Notes\nkiln 1.0 was slow.\n", "kiln", "2.0.0"),
    ];
    for (description, top, install, version) in cases {
        let text = format!(
            "---\nname: pots\ndescription: {description}\n---\n{top}\n{}",
            page(&format!("pip install {install}"))
        );
        let report = registries
            .write("pots/SKILL.md", &text)
            .finish(registries.online(&["verify", "pots", "--fetch", "--format=json"]).output().unwrap());
        assert_eq!(read(&report.json()["skills"][0]), [format!("kiln {version}")], "{text}");
    }
}

#[test]
fn of_an_indexs_files_the_one_that_pip_would_take_counts() {
    let registries = Registries::new();
    let version = |install: &str| {
        registries.shell("rm -rf home/.cache");
        read(&registries.verify(&page(install), &["--fetch"]))
    };
    registries.wheel("kiln", "3.0rc1", "", &[("kiln.py", FIRE)]);
    registries.wheel("kiln", "2.1", "", &[("kiln.py", FIRE)]);
    registries.link("kiln", "2.1", "Skipping link: yanked for reason: broken:", "-py3-none-any.whl");
    registries.link(
        "kiln",
        "2.0.0",
        "Skipping link: none of the wheel's tags (cp399) are compatible:",
        "-cp399-abi3-win32.whl",
    );
    for (install, expected) in
        [("kiln", "2.0.0"), ("--pre kiln", "3.0rc1"), ("'kiln>2'", "3.0rc1"), ("kiln==2.1", "2.1")]
    {
        assert_eq!(version(&format!("pip install {install}")), [format!("kiln {expected}")], "{install}");
    }
    registries.link("kiln", "2.2", "Found link", ".tar.gz");
    assert_eq!(version("pip install kiln"), [""; 0]);
    skill(&registries, "skills/pots", &page("pip install kiln==1.0.0"));
    let drift = registries.audit(&["drift", "--fetch"]);
    assert!(drift.status == 3 && drift.stdout.contains("2.2 has no wheel"), "{}", drift.stdout);
}

#[test]
fn drift_is_inconclusive_while_one_later_release_is_unread() {
    let registries = Registries::new();
    registries.wheel("clay", "1.0", "", &[("clay.py", FIRE)]);
    registries.link("kiln", "3.0", "Found link", ".tar.gz");
    skill(
        &registries,
        "skills/pots",
        &format!("{}```python\nimport clay\n```\n", page("pip install kiln==1.0.0 clay==1.0")),
    );
    assert_eq!(registries.audit(&["drift", "--fetch"]).status, 3);
}

#[test]
fn neighbours_bound_each_other_and_are_not_downloaded() {
    let registries = Registries::new();
    registries.wheel("oven", "1.0", "kiln<2; python_version >= '3.9'\nkiln>=2; python_version < '3.9'", &[]);
    registries.wheel("rack", "1.0", "kiln<2; extra == 'old'\nrack[old]; extra == 'all'", &[]);
    registries.wheel("kiln", "2.0.0", "clay>=2", &[("kiln/__init__.py", BURN)]);
    ["1.0", "2.0"].iter().for_each(|version| registries.wheel("clay", version, "", &[]));
    let cases = [
        ("kiln oven", "1.0.0"),
        ("oven\npip install kiln", "1.0.0"),
        ("kiln rack", "2.0.0"),
        ("kiln 'rack[all]'", "1.0.0"),
        ("kiln 'clay<2'", "1.0.0"),
        ("'kiln>=2' oven", "2.0.0"),
    ];
    for (install, version) in cases {
        let report = registries.verify(&page(&format!("pip install {install}")), &["--fetch"]);
        assert_eq!(read(&report), [format!("kiln {version}")], "{install}");
    }
    // `rack` is read only for its extra.
    assert_eq!(registries.asked(), ["pypi:kiln==1.0.0", "pypi:kiln==2.0.0", "pypi:rack==1.0"]);
}

#[test]
fn a_peer_bounds_an_npm_package_unless_npm_overrides_it() {
    let registries = Registries::new();
    registries.tarball(&json!({ "name": "kiln", "version": "1.0.0" }), &[("index.d.ts", "export {};")]);
    registries.tarball(&json!({ "name": "kiln", "version": "2.0.0" }), &[("index.d.ts", "export {};")]);
    registries.tarball(&json!({ "name": "oven", "version": "1.0.0", "peerDependencies": { "kiln": "1.0.0" } }), &[]);
    let report = registries.verify("`npm i oven kiln`\n```ts\nimport * as kiln from 'kiln';\n```\n", &["--fetch"]);
    assert_eq!(read(&report), ["kiln 1.0.0"]);
    registries.write("home/npm/package-lock.json", r#"{"packages": {"node_modules/kiln": {"version": "2.0.0"}}}"#);
    let report = registries.verify("`npm i kiln oven`\n```ts\nimport * as kiln from 'kiln';\n```\n", &["--fetch"]);
    assert_eq!(read(&report), ["kiln 2.0.0"]);
}

#[test]
fn an_extra_or_a_sibling_may_add_a_module() {
    let registries = Registries::new();
    registries.wheel("kiln", "3.0", "kiln-core\nkiln-glaze\nkiln-vents; extra == 'vent'\ncones; extra == 'hot'", &[]);
    registries.wheel("kiln-core", "1.0", "", &[("kiln/__init__.py", FIRE)]);
    registries.wheel("kiln-glaze", "1.0", "", &[("kiln/glaze.py", FIRE)]);
    registries.wheel("kiln-vents", "1.0", "", &[("kiln/vent.py", FIRE)]);
    registries.wheel("cones", "1.0", "", &[("cones.py", FIRE)]);
    let code = "import kiln.glaze\nimport kiln.vent\nfrom cones import fire\nfrom cones import melt\nimport kiln.melt";
    let report = registries.verify(&format!("`pip install 'kiln[hot]'`\n```python\n{code}\n```\n"), &["--fetch"]);
    assert_eq!(accused_lines(&report), [10, 11]);
}

#[test]
fn an_own_index_keeps_the_default_registry_unasked() {
    let registries = Registries::new();
    let settings = [
        "export PIP_INDEX_URL=https://private.invalid\npip install kiln",
        "UV_EXTRA_INDEX_URL=https://private.invalid uv add kiln",
        "$env:PIP_INDEX_URL = 'https://private.invalid'\npip install kiln",
        "pip config set global.index-url https://private.invalid\npip install kiln",
        "poetry source add private https://private.invalid\npoetry add kiln",
        "```\n```toml\n[project]\ndependencies = ['kiln']\n[[tool.uv.index]]\nurl = 'https://private.invalid'",
        "echo '@pots:registry=https://private.invalid' >> .npmrc\nnpm i @pots/kiln",
        "pip install 'kiln @ git+https://private.invalid/a'\npip install 'kiln[all]'",
        "pip install -e ./kiln\npip install 'kiln[all]'",
        "```\n```toml\n[install.scopes]\n'@pots' = 'https://private.invalid'\n```\n```sh\nbun add @pots/kiln",
        "pip install kiln\n```\n```ini\n[global]\nindex-url = https://private.invalid",
        "npm config set registry https://private.invalid && npm i kiln",
    ];
    for setting in settings {
        skill(
            &registries,
            "skills/pots",
            &format!("{}```ts\nimport 'kiln';\nimport '@pots/kiln';\n```\n", page(setting)),
        );
        assert_eq!(registries.audit(&["verify", "--fetch"]).stderr, "", "{setting}");
    }
    let for_one_command = page("PIP_INDEX_URL=https://private.invalid pip install clay\npip install kiln");
    assert_eq!(read(&registries.verify(&for_one_command, &["--fetch"])), ["kiln 2.0.0"]);
}

#[test]
fn a_sample_or_a_remedy_does_not_outrank_the_install_line() {
    let registries = Registries::new();
    registries.wheel("kiln", "2.0.0", "clay>=2", &[("kiln/__init__.py", BURN)]);
    ["1.0", "2.0"].iter().for_each(|version| registries.wheel("clay", version, "", &[]));
    registries.write("skills/pots/references/more.md", "`pip install 'clay<2'`\n");
    for rest in
        ["```toml\n[project]\ndependencies = ['kiln==1.0.0']\n```", "## Troubleshooting\n`pip install kiln==1.0.0`"]
    {
        let report = registries.verify(&format!("# Pots\n{}{rest}\n", page("pip install kiln")), &["--fetch"]);
        assert_eq!(read(&report), ["kiln 2.0.0"], "{rest}");
    }
}

#[test]
fn a_pyproject_fence_names_packages() {
    let registries = Registries::new();
    for table in [
        "[project]\ndependencies = ['kiln<2']",
        "[dependency-groups]\ndev = ['kiln~=1.0']",
        "[tool.poetry.dependencies]\npython = '^3'\nkiln = '^1'",
    ] {
        assert_eq!(
            read(&registries.verify(&format!("```toml\n{table}\n```\n{USES_FIRE}"), &["--fetch"])),
            ["kiln 1.0.0"]
        );
    }
}

#[test]
fn a_package_that_does_not_exist_is_a_finding() {
    let registries = Registries::new();
    skill(
        &registries,
        "skills/pots",
        &format!("{}Or `pip install kiln-glazes kiln==0.9`.\n", page("pip install kiln==1.0.0 kiln_glazes")),
    );
    insta::assert_snapshot!(registries.audit(&["verify", "--fetch"]).stdout);
    assert_eq!(registries.audit(&["verify"]).status, 3);

    registries.install("0.1.dev0", FIRE);
    let excused = [
        "```sh\npip install my-package PACKAGE kiln==1.2.3 kiln==0.1.dev0 kiln==1.0.0+cpu\n```",
        "```sh\npip install slip --index-url https://private.invalid\npip install slip\n```",
        "```sh\n# pip install hangs behind proxies\n```\n```\npip install exited early\n```",
        "`npm i @myapp/ui @types/package-name eslint-plugin-name`",
        "Don't run `pip install slip`.\n\n❌ Wrong:\n```sh\npip install slips\n```",
    ];
    for body in excused {
        assert_eq!(accusations(&registries.verify(body, &["--fetch"])), [""; 0], "{body}");
    }
    registries.shell("rm -r home/pypi");
    let unanswered = registries.verify("`pip install slip`", &["--fetch"]);
    assert!(accusations(&unanswered).is_empty() && unanswered["excluded"].to_string().contains("cannot reach"));
}

#[test]
fn a_use_that_fails_later_and_was_never_decided_is_no_pass() {
    let registries = Registries::new();
    registries.wheel("kiln", "0.5", "", &[("kiln/__init__.py", "from flue import *\n")]);
    registries.wheel("kiln", "9.0", "", &[("kiln/__init__.py", BURN)]);
    skill(&registries, "skills/pots", &page("pip install kiln==0.5"));
    registries.audit(&["lock"]);
    skill(&registries, "skills/pots", &page("pip install kiln"));
    let drift = registries.audit(&["drift", "--fetch"]);
    assert!(drift.status == 3 && drift.stdout.contains("it fails at the later version"), "{}", drift.stdout);
    assert_eq!(registries.audit(&["drift", "--fetch", "--repin"]).status, 2);
    assert_eq!(registries.audit(&["drift", "--fetch", "--repin", "--accept"]).status, 0);
}
