//! `--fix`, candidates and help for examples, code spans and bundled scripts.

use serde_json::{Value, json};

use crate::examples::{accused_lines, assert_marked};
use crate::forge::Forge;
use crate::plain::skill;

const PAGE: &str = "skills/pots/SKILL.md";
const PYTHON: [(&str, &str); 6] = [
    (
        "kiln/__init__.py",
        "from warnings import deprecated
def stack(pots, max_rows=1): ...
def stock(): ...
def stuck(pots, max_rows=1): ...
def glaze(mode: 'Literal[\"high_gloss\", \"matte\"]'): ...
from typing import Literal
class Oven:
    def __init__(self, size=1): ...
    def fire(self, pot): ...
    def cool_down(self) -> 'Oven': ...
    @deprecated('Use fire instead.')
    def heat(self, pot): ...
    @deprecated('Use fire with a pot of your own.')
    def warm(self, pot): ...
    @deprecated('Use cool_down instead.')
    def vent(self, hours): ...
    def load(self, pot, shelf): ...
    async def soak(self): ...
    @deprecated('Use load instead.')
    def fill(self, shelf, pot): ...
    @deprecated('Use soak instead.')
    def hold(self): ...
    @deprecated('Use fire instead.')
    def bake(self, pots: list): ...
    @deprecated('Use fire instead. Note that it returns a list.')
    def burn(self, pot): ...
    @deprecated('Set a cone and use fire instead.')
    def roast(self, pot): ...
    @property
    @deprecated('Use cool_down instead.')
    def cooled(self): ...
    @deprecated('`Oven.toast` is deprecated since kiln 1.2, and will be removed in v2. Please use `Oven.fire` instead.')
    def toast(self, *args, **kwargs): ...
@deprecated('Use kiln.racks.stock instead.')
def hoard(): ...
",
    ),
    ("kiln/racks.py", "class Rack:\n    def load(self, pot): ...\nclass Shelf: ...\nclass Prop: ...\n"),
    ("kiln/wheels.py", "class Prop: ...\nclass Wheel:\n    def __init__(self): ...\n"),
    ("kiln/legacy.py", "class Rack: ...\nclass Saggar: ...\n"),
    ("kiln/_private.py", "class Cone: ...\n"),
    ("kiln/tests/test_clay.py", "class Clay: ...\n"),
];

fn verify(forge: &Forge, args: &[&str]) -> Value {
    forge.audit_project("verify", &[args, &["--format", "json"]].concat()).json()["skills"][0].take()
}

fn fenced(tag: &str, code: &str) -> String {
    format!("```{tag}\n{code}\n```\n")
}

/// Each body becomes the other, and a second run changes nothing.
#[track_caller]
fn assert_mended(forge: &Forge, cases: &[(String, String)]) {
    for (before, after) in cases {
        skill(forge, "skills/pots", before);
        for _ in 0..2 {
            let report = verify(forge, &["--fix"]);
            assert_eq!(forge.read(PAGE).splitn(5, '\n').last().unwrap(), after, "{:#}", report["findings"]);
        }
    }
}

fn in_fences(tag: &str, cases: &[(&str, &str)]) -> Vec<(String, String)> {
    cases.iter().map(|(before, after)| (fenced(tag, before), fenced(tag, after))).collect()
}

#[test]
fn what_has_one_answer_is_mended() {
    let cases = [
        ("from kiln import Rack", "from kiln.racks import Rack"),
        ("from kiln.shelves import Rack as R, Shelf", "from kiln.racks import Rack as R, Shelf"),
        ("from kiln import Oven, Rack", "from kiln.racks import Rack\nfrom kiln import Oven"),
        ("import kiln\nkiln.stack([], maxRows=2)", "import kiln\nkiln.stack([], max_rows=2)"),
        ("import kiln\nkiln.glaze('highGloss')", "import kiln\nkiln.glaze('high_gloss')"),
        (
            "from kiln import oven\noven().coolDown().coolDown()",
            "from kiln import Oven\nOven().cool_down().cool_down()",
        ),
        ("import kiln\nkiln.Oven().heat(1)", "import kiln\nkiln.Oven().fire(1)"),
        ("import kiln\nkiln.Oven().toast(1)", "import kiln\nkiln.Oven().fire(1)"),
        ("from kiln import oven\noven()  # an oven", "from kiln import Oven\nOven()  # an oven"),
    ];
    assert_mended(&Forge::new(&PYTHON), &in_fences("python", &cases));
}

#[test]
fn a_guess_is_no_fix() {
    let kept = [
        "import kiln\nkiln.steck([])",
        "from kiln import Prop",
        "from kiln import Saggar, Cone, Clay",
        "import kiln\nkiln.Oven().coolDown(3)",
        "import kiln\nkiln.Oven().warm(1)",
        "import kiln\nkiln.Oven().vent(3)",
        "import kiln\nkiln.stack([], max_rows=1, maxRows=2)",
        "import kiln\nkiln.stack([], maxRows=1, max_rows=2)",
        "import kiln\nkiln.stack([], maxRows=1, MaxRows=2)",
        "import kiln\no = kiln.Oven()\no.fill(1, 2)\no.hold()\no.bake([1])\no.burn(1)\no.roast(1)\no.cooled\nkiln.hoard()",
        "from kiln import oven\n__all__ = ['oven']",
        "from kiln import Wheel\nWheel(api_key=1)",
        "# Wrong\nfrom kiln import Rack",
        "from kiln import oven\nOven = 3\noven()",
    ];
    assert_mended(&Forge::new(&PYTHON), &in_fences("python", &kept.map(|code| (code, code))));
}

#[test]
fn typescript_and_rust_are_mended_in_their_own_style() {
    let manifest = r#"{"name": "kiln", "exports": {".": "./index.ts", "./racks": "./racks.ts"}}"#;
    let typescript = Forge::new(&[
        ("package.json", manifest),
        (
            "index.ts",
            "export function stack(options: { maxRows?: number }) {}\nexport const Pot: { maxHeat: 1 } = load()\n",
        ),
        ("racks.ts", "export class Rack {}\nexport interface Shelf {}\n"),
    ]);
    let cases = [
        ("import { Rack } from 'kiln'", "import { Rack } from 'kiln/racks'"),
        (
            "import { stack, type Shelf } from \"kiln\";",
            "import { type Shelf } from \"kiln/racks\";\nimport { stack } from \"kiln\";",
        ),
        (
            "import { stack } from 'kiln'\nstack({ max_rows })",
            "import { stack } from 'kiln'\nstack({ maxRows: max_rows })",
        ),
        (
            "import { Pot } from 'kiln'\nconst { max_heat = 3 } = Pot",
            "import { Pot } from 'kiln'\nconst { maxHeat: max_heat = 3 } = Pot",
        ),
        ("import { pot } from 'kiln'\nexport { pot }", "import { pot } from 'kiln'\nexport { pot }"),
    ];
    assert_mended(&typescript, &in_fences("ts", &cases));
    let rust = Forge::new(&[
        ("Cargo.toml", "[package]\nname = \"kiln\"\n"),
        ("src/lib.rs", "pub mod racks { pub struct Rack; }\n"),
    ]);
    assert_mended(&rust, &in_fences("rust", &[("use kiln::Rack;", "use kiln::racks::Rack;")]));
}

#[test]
fn a_span_a_script_and_a_fence_in_a_list_keep_their_other_bytes() {
    let forge = Forge::new(&PYTHON);
    let page = |import: &str, keyword: &str| {
        format!(
            "1. Load:\r\n\r\n   ```python\r\n   import kiln\r\n   {import}\r\n   ```\r\n\r\nCall `kiln.stack([], {keyword}=2)`.\r\n"
        )
    };
    forge.write("skills/pots/scripts/load.py", "\u{feff}from kiln import Rack  # here\r\n");
    let mended = page("from kiln.racks import Rack\r\n   from kiln import Oven", "max_rows");
    assert_mended(&forge, &[(page("from kiln import Oven, Rack", "maxRows"), mended)]);
    assert_eq!(forge.read("skills/pots/scripts/load.py"), "\u{feff}from kiln.racks import Rack  # here\r\n");
}

#[test]
fn the_patch_of_diff_is_what_fix_writes() {
    let forge = Forge::new(&PYTHON);
    let body = fenced("python", "from kiln import Rack, stack\nstack([], maxRows=2)");
    skill(&forge, "skills/pots", &body);
    forge.write("mend.patch", forge.audit_project("verify", &["--diff"]).stdout);
    assert!(forge.read(PAGE).ends_with(&body));
    forge.shell("git apply mend.patch");
    let patched = forge.read(PAGE);
    skill(&forge, "skills/pots", &body);
    assert_eq!((verify(&forge, &["--fix"])["result"].take(), forge.read(PAGE)), (json!("pass"), patched));
}

#[test]
fn one_wrong_import_is_one_finding_and_hides_no_other() {
    let forge = Forge::new(&PYTHON);
    let loads = fenced("python", "from kiln import Rack\nRack().load(1)");
    skill(&forge, "skills/pots", &format!("{loads}{loads}{}", fenced("python", "Rack().unload()")));
    let report = verify(&forge, &[]);
    assert_eq!((report["findings"].as_array().unwrap().len(), accused_lines(&report)), (2, vec![6, 10, 14]));
}

#[test]
fn candidates_fit_the_call_and_help_can_be_run() {
    let forge = Forge::new(&PYTHON);
    for (code, candidates, shown) in [
        ("kiln.steck([])", json!(["stack", "stuck"]), "kiln"),
        ("kiln.steck([], 1, 2)", json!([]), "kiln"),
        ("kiln.Oven().melt()", json!([]), "kiln:Oven"),
        ("kiln.Oven().down_cool()", json!(["cool_down"]), "kiln:Oven"),
        ("kiln.Oven(litres=1)", json!([]), "kiln.Oven"),
        ("kiln.Oven().fire(1, 2)", json!([]), "kiln:Oven.fire"),
        ("from kiln import Prop", json!(["from kiln.racks import Prop", "from kiln.wheels import Prop"]), "kiln"),
        ("import kiln.racks.tall.steel", json!([]), "kiln.racks"),
    ] {
        skill(&forge, "skills/pots", &fenced("python", &format!("import kiln\n{code}")));
        let finding = verify(&forge, &[])["findings"][0].take();
        assert_eq!(finding["candidates"], candidates, "{code}");
        assert!(finding["help"].as_str().unwrap().starts_with(&format!("`skf-audit show {shown}`")), "{finding:#}");
        assert_eq!(forge.run(&["show", shown, "--source", "upstream"]).status, 0, "{shown}");
    }
}

#[test]
fn a_module_in_another_case_is_no_rival_of_the_one_home() {
    let forge = Forge::new(&[
        ("kiln/__init__.py", "from . import si\n"),
        ("kiln/si.py", ""),
        ("kiln/systems.py", "SI = object()\n"),
    ]);
    assert_mended(&forge, &in_fences("python", &[("from kiln import SI", "from kiln.systems import SI")]));
}

#[test]
fn what_a_hook_serves_in_place_of_a_typed_import_is_not_accused() {
    let package = "from typing import TYPE_CHECKING\nfrom . import classic\nif TYPE_CHECKING:\n    from ._next import *\n\
                   def __getattr__(name):\n    backend = load_next() if PREVIEW else classic\n    return getattr(backend, name)\n";
    let files = [
        ("kiln/__init__.py", package),
        ("kiln/_next.py", "def plot(pots, *, group_by=None): ...\n"),
        ("kiln/classic.py", "def plot(pots, *, groupby=None): ...\n"),
    ];
    let page = "```python\nimport kiln\nkiln.plot([], groupby=1)\nkiln.plot([], group_by=1)\nkiln.plot([], hue=1) <- false\n```";
    assert_marked(&files, page);
}

#[test]
fn a_module_that_is_one_namespace_gives_candidates() {
    let types = "export = Kiln;\ndeclare namespace Kiln { function useOven(): void; }\n";
    let forge = Forge::new(&[("package.json", r#"{"name": "kiln", "types": "index.d.ts"}"#), ("index.d.ts", types)]);
    skill(&forge, "skills/pots", &fenced("ts", "import { useOvn } from 'kiln'"));
    assert_eq!(verify(&forge, &[])["findings"][0]["candidates"], json!(["useOven"]));
}

#[test]
fn an_attribute_of_the_wrong_module_is_traced_to_its_own() {
    let forge = Forge::new(&PYTHON);
    skill(&forge, "skills/pots", &fenced("python", "import kiln\nkiln.Wheel()"));
    let finding = verify(&forge, &[])["findings"][0].take();
    assert!(finding["message"].as_str().unwrap().ends_with("`kiln.wheels` has `Wheel`"), "{finding:#}");
}
