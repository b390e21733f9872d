//! The files that a skill bundles or a page includes, and the command lines that run them.

use serde_json::Value;

use crate::forge::{Forge, accusations};
use crate::plain::skill;

const KILN: [(&str, &str); 2] =
    [("pyproject.toml", "[project]\nname = 'kiln'\nversion = '2.0.0'\n"), ("kiln/__init__.py", "def fire(pot): ...\n")];
const FALSE: &str = "import kiln\r\nkiln.melt()\r\n";
const PARSER: &str =
    "import argparse\nparser = argparse.ArgumentParser()\nparser.add_argument('--force')\nparser.parse_args()\n";

fn verify(forge: &Forge, args: &[&str]) -> Value {
    forge.audit_project("verify", &[args, &["--format=json"]].concat()).json()["skills"][0].take()
}

fn places(report: &Value) -> Vec<String> {
    let all = report["findings"].as_array().unwrap().iter();
    let all = all.flat_map(|finding| [&finding["location"]].into_iter().chain(finding["repeats"].as_array().unwrap()));
    all.map(|place| format!("{}:{}", place["file"].as_str().unwrap(), place["line"])).collect()
}

#[test]
fn code_is_read_wherever_it_is_bundled_and_the_rest_is_listed() {
    let forge = Forge::new(&KILN);
    skill(&forge, "pots", "");
    let files = [
        ("scripts/a.py", FALSE),
        ("scripts/b", "#!/usr/bin/env python3\nimport kiln\nkiln.melt()\n"),
        ("scripts/old.py", "# /// script\n# dependencies = ['kiln<2']\n# ///\nimport kiln\nkiln.bake()\n"),
        ("templates/app/requirements.txt", "kiln==1.0\n"),
        ("templates/app/main.py", "import kiln\nkiln.bake()\n"),
        ("templates/job.py", "import kiln\nkiln.melt()\n{% if x %}\n"),
        ("tests/test_a.py", FALSE),
        ("scripts/c.rb", ""),
        ("assets/logo.png", ""),
    ];
    files.iter().for_each(|(name, text)| _ = forge.write(&format!("pots/{name}"), text));
    let report = verify(&forge, &[]);
    assert_eq!(places(&report), ["pots/scripts/a.py:2", "pots/scripts/b:3"]);
    let excluded = report["excluded"].as_array().unwrap().iter().map(|it| it["what"].as_str().unwrap());
    assert_eq!(Vec::from_iter(excluded), ["scripts/c.rb", "tests/", "templates/job.py"]);
}

#[cfg(unix)]
#[test]
fn neither_a_link_nor_an_include_leads_out() {
    let forge = Forge::new(&KILN);
    skill(&forge, "pots", "--8<-- \"../secret.py\"\n");
    forge.write("secret.py", FALSE).link("pots/examples/a.py", "../../secret.py");
    let report = verify(&forge, &[]);
    assert_eq!(places(&report), [""; 0]);
    assert!(["../secret.py", "examples/a.py"].iter().all(|name| report["excluded"].to_string().contains(name)));
}

#[test]
fn a_page_of_documentation_includes_code() {
    let forge = Forge::new(&KILN);
    forge.write(
        "docs/guide/a.md",
        "```python\n--8<-- \"code/a.py\"\n```\n\n{* ../../code/b.py hl[2] *}\n\n<<< @/code/c.py\n",
    );
    ["a", "b", "c"].iter().for_each(|name| _ = forge.write(&format!("code/{name}.py"), FALSE));
    assert_eq!(places(&verify(&forge, &["docs"])), ["code/a.py:2", "code/b.py:2", "code/c.py:2"]);
}

#[test]
fn its_own_scripts_are_held_to_their_parsers() {
    let forge = Forge::new(&KILN);
    let lines = "python {baseDir}/scripts/run.py --force 1 --a\ntimeout 9 uv run --no-cache ./scripts/run.py --b\nbash scripts/own.sh --cone --known\nscripts/pass.sh --drop\n\
        python scripts/test.py --failfast\nsh scripts/copy.sh a --delete";
    skill(&forge, "pots", &format!("```sh\n{lines}\n```\n"));
    forge.write("pots/scripts/run.py", PARSER).write("pots/scripts/pass.sh", "exec other \"$@\"\n");
    forge
        .write("pots/scripts/test.py", "import unittest\nunittest.main()\n")
        .write("pots/scripts/copy.sh", "rsync $2 \"$1\"\n");
    forge.write("pots/scripts/own.sh", "case $1 in --known) ;; esac\n");
    assert_eq!(
        accusations(&verify(&forge, &[])),
        ["own.sh --cone", "run.py --a", "run.py --b"].map(|it| format!("flag-unknown scripts/{it}"))
    );
}

#[test]
fn a_script_is_missing_only_if_it_can_be_no_one_elses() {
    let forge = Forge::new(&KILN);
    let missing = |body: &str| {
        skill(&forge, "pots", body);
        accusations(&verify(&forge, &[])) == ["script-missing scripts/fill.py"]
    };
    let run = "```sh\npython scripts/fill.py\n```\n";
    assert!(missing("Run `python $SKILL_DIR/scripts/fill.py`.\n"));
    forge.write("pots/scripts/run.py", "");
    assert!(missing(run));
    assert!(!missing(&format!("```sh\ngit clone https://example.invalid/kiln\n```\n\n{run}")));
    assert!(!missing(&format!("```python\n# scripts/fill.py\nprint()\n```\n\n{run}")));
    assert!(!missing(&format!("Run the checks of your project:\n\n{run}")));
    assert!(!missing(&format!("## Forms\n\nUse the **pdf-forms** skill.\n\n{run}")));
    forge.write("glaze/scripts/fill.py", "");
    assert!(!missing(run));
}
