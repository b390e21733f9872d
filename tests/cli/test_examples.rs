//! The signatures and calls that the Markdown writes.

use crate::forge::{Forge, entry, fired};

const RULES: [&str; 3] = ["signature-mismatch", "missing-await", "needless-await"];

fn check(cases: &[(&str, &[&str])]) {
    let core = "def fire(temp, ramp=1): ...\ndef load(path): ...\nasync def cool(pot): ...\nclass Kiln:\n    def fire(self, cone): ...\n";
    let forge =
        Forge::new(&[("kiln/__init__.py", "from .core import Kiln, cool, fire, load\n"), ("kiln/core.py", core)]);
    let entries =
        ["fire kiln/core.py:1", "load kiln/core.py:2", "cool kiln/core.py:3", "Kiln kiln/core.py:4"].map(entry);
    for (body, expected) in cases {
        let body = body.replace("<<", "```python\n").replace(">>", "\n```\n");
        assert_eq!(fired(&forge.skill(&entries, &body).report("test", &[]), &RULES), *expected, "{body}");
    }
}

#[test]
fn a_name_that_is_not_the_librarys_is_not_judged() {
    check(&[
        ("<<from json import load\nawait load(f, cls=X)>>", &[]),
        ("<<from aiokiln import (\n    fire,\n)\nawait fire(1, loop=it)>>", &[]),
        ("<<kiln = Kiln()>><<kiln.fire(cone='6')>>", &[]),
        ("<<async def run(load):\n    await load()>>", &[]),
        ("<<for fire in jobs:\n    fire(1, 2, 3)>>", &[]),
        ("<<def load(url, retries):\n    return 1>>", &[]),
    ]);
}

#[test]
fn what_is_shown_as_wrong_or_as_a_listing_is_not_judged() {
    check(&[
        ("<<fire(nope=1)  # TypeError>>", &[]),
        ("## Upgrading from 0.x\n<<fire(1, old=2)>>", &[]),
        ("<<fire(temp, ramp=1)\ncool(pot)>>", &[]),
        ("- `load(my_file)`: reads it", &[]),
    ]);
}

#[test]
fn under_a_class_a_name_may_be_its_method_or_the_export() {
    check(&[
        ("## `Kiln`\n| Function |\n|---|\n| `fire(temp, ramp=1)` |", &[]),
        ("## Kiln methods\n| Function |\n|---|\n| `fire(cone)` |", &[]),
        ("## `Kiln`\n| Function |\n|---|\n| `fire(heat)` |", &["signature-mismatch fire"]),
    ]);
}

#[test]
fn false_signatures_and_calls_are_found() {
    check(&[
        ("<<from kiln.core import fire\n# Before firing, load it\nfire(1, nope=2)>>", &["signature-mismatch fire"]),
        ("<<def fire(temp, nope=1):\n    \"\"\"Heats.\"\"\">>", &["signature-mismatch fire"]),
        ("| Export | Key params |\n|---|---|\n| `kiln.fire` | `ramp`, `nope` |", &["signature-mismatch fire"]),
        ("### fire(ramp)", &["signature-mismatch fire"]),
        ("<<kiln.cool(pot)>>", &["missing-await cool"]),
        ("<<task = cool(pot)\nawait task>>", &[]),
        ("<<import kiln as k\npot = k.cool(1)\nprint(pot.size)>>", &["missing-await cool"]),
        ("<<from kiln import cool as rest\nrest(1)>><<await kiln.cool(2)>>", &[]),
        ("<<await Kiln().fire(6)>>", &["needless-await Kiln.fire"]),
        ("<<asyncio.run(fire(1))>>", &["needless-await fire"]),
    ]);
}
