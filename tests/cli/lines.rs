//! Definition lines, and the findings about an entry's place.

use serde_json::{Value, json};

use crate::forge::{Forge, MAP, accusations, entry, tally, with};

#[track_caller]
fn check_entries(files: &[(&str, &str)], entries: &[Value], lines: [u64; 3], expected: &[&str]) {
    let report = Forge::new(files).skill(entries, "").report("verify", &[]);
    assert_eq!(
        (accusations(&report), tally(&report, "lines")),
        (expected.iter().map(|it| it.to_string()).collect(), lines),
        "{report:#}"
    );
}

#[track_caller]
fn check(files: &[(&str, &str)], entries: &[&str], lines: [u64; 3], expected: &[&str]) {
    check_entries(files, &entries.iter().map(|it| entry(it)).collect::<Vec<_>>(), lines, expected);
}

#[test]
fn the_line_is_that_of_the_name() {
    let source = "'''\ndef bake(): ...\n'''\n@slow(\n    1,\n)\ndef bake():\n    glaze = 1\nglaze = 2\n";
    let entries = ["bake a.py:7", "bake a.py:2", "bake a.py:5", "glaze a.py:8"];
    check(
        &[("a.py", source)],
        &entries,
        [1, 3, 0],
        &["line-not-definition bake 7", "line-not-definition bake 7", "line-not-definition glaze 9"],
    );
}

#[test]
fn a_dotted_name_needs_its_owner() {
    let source = "class Base:\n    def load(self): ...\nclass Gas(Base):\n    def __init__(self):\n        self.valve = 1\n    def run(self): ...\nclass Wood:\n    def run(self): ...\n";
    let files = [("kiln/ovens.py", source)];
    check(
        &files,
        &[
            "Gas.load kiln/ovens.py:2",
            "Gas.valve kiln/ovens.py:5",
            "kiln.ovens.Wood.run kiln/ovens.py:8",
            "ovens.Gas kiln/ovens.py:3",
            "run kiln/ovens.py:6",
        ],
        [5, 0, 0],
        &[],
    );
    check(
        &files,
        &["Wood.run kiln/ovens.py:6", "Wood.load kiln/ovens.py:2"],
        [0, 1, 1],
        &["line-not-definition Wood.run 8"],
    );
}

#[test]
fn a_renamed_export_may_be_cited_at_what_it_renames() {
    let python = [("k/__init__.py", "from .a import heat as fire\n"), ("k/a.py", "\ndef heat(): ...\nwarm = heat\n")];
    check(
        &python,
        &["fire k/__init__.py:1", "fire k/a.py:2", "warm k/a.py:2", "warm k/a.py:3", "fire k/a.py:1"],
        [4, 1, 0],
        &["line-not-definition fire 2"],
    );
    let typescript = [
        ("a.ts", "function _null() {}\nexport { _null as null };\nexport default function Pot() {}\n"),
        ("b.ts", "export { default as Jar } from './a.js';"),
    ];
    check(&typescript, &["null a.ts:1", "null a.ts:2", "default a.ts:3", "Pot a.ts:3", "Jar a.ts:3"], [5, 0, 0], &[]);
}

#[test]
fn a_line_that_passes_the_name_on_is_right() {
    for (files, claim) in [
        (&[("a.tsx", "function Pot() {}\nexport default memo(Pot);\n")][..], "Pot a.tsx:2"),
        (
            &[
                ("a.tsx", "function P() {}\nexport default memo(P);\n"),
                ("b.ts", "export { default as Pot } from './a';"),
            ],
            "Pot a.tsx:1",
        ),
        (
            &[("a.ts", "function P() {}\nexport default P;\n"), ("b.ts", "export { default as Pot } from './a';")],
            "Pot a.ts:2",
        ),
        (&[("a.js", "function f() {}\nObject.assign(module.exports, {\n  f,\n});\n")], "f a.js:3"),
        (&[("a.js", "(function () {\n  function f() {}\n  exports.f = f;\n})();\n")], "f a.js:2"),
        (&[("a.js", "var K = (function () {\n  function K() {}\n  return K;\n})();\n")], "K a.js:2"),
        (&[("a.js", "exports = module.exports = {\n  async f() {},\n};\n")], "f a.js:2"),
        (&[("a.ts", "import e = require('e');\n")], "e a.ts:1"),
        (&[("a.ts", "class K {\n  constructor(public size: number) {}\n}\n")], "K.size a.ts:2"),
        (&[("a.py", "class K: ...\ndef m(self): ...\nK.m = m\n")], "K.m a.py:2"),
    ] {
        check(files, &[claim], [1, 0, 0], &[]);
    }
}

#[test]
fn the_maps_own_renames_are_followed() {
    let forge = Forge::new(&[("a.py", "def _fire(): ...\n")]);
    forge.skill(&[entry("fire a.py:1")], "").amend(MAP, json!({ "reexport_map": { "_fire": "fire" } }));
    assert_eq!(tally(&forge.report("verify", &[]), "lines"), [1, 0, 0]);
}

#[test]
fn a_star_vouches_only_for_what_it_supplies() {
    let files = [
        ("k/__init__.py", "from .a import *\n"),
        ("k/a.py", "def fire(): ...\n"),
        ("i.ts", "export * from './j';"),
        ("j.ts", "export const lid = 1;"),
    ];
    let entries = ["fire k/__init__.py:1", "lid i.ts:1", "melt k/__init__.py:1"];
    check(&files, &entries, [2, 1, 0], &["export-fabricated melt"]);
}

#[test]
fn a_name_that_something_could_supply_is_not_fabricated() {
    for (files, claim) in [
        (&[("a.py", "from _native import *\n")][..], "melt a.py:1"),
        (&[("a.py", "def __getattr__(name): ...\n")], "melt a.py:1"),
        (&[("a.py", "for n in NAMES:\n    globals()[n] = 1\n")], "melt a.py:1"),
        (&[("a.py", "from x import Base\nclass A(Base): ...\n")], "A.melt a.py:2"),
        (&[("a.py", "@magic\nclass A: ...\n")], "A.melt a.py:2"),
        (&[("a.py", "from x import A\n")], "A.melt a.py:1"),
        (&[("k/__init__.py", "x = 1\n"), ("k/melt.py", "")], "melt k/__init__.py:1"),
        (&[("a.py", "x = 1\n"), ("b.c", "PyObject *melt(void);")], "melt a.py:1"),
        (&[("a.py", "x = 1\n"), ("b.py", "LAZY = {'melt': 'a'}\n")], "melt a.py:1"),
        (&[("a.ts", "export * from 'other';\n")], "melt a.ts:1"),
        (&[("a.js", "module.exports = build();\n")], "melt a.js:1"),
        (&[("a.tsx", "export default () => <b />;\n")], "Melt a.tsx:1"),
        (&[("a.py", "@dataclass\nclass A: ...\n")], "A.__init__ a.py:2"),
        (&[("a.py", "class A: ...\nsetattr(A, 'm' + x, 1)\n")], "A.melt a.py:1"),
        (&[("a.js", "class A {}\nObject.assign(A.prototype, b);\n")], "A.melt a.js:1"),
        (&[("a.ts", "export const heat = 1;"), ("b.ts", "export { heat as melt } from '@/a';")], "melt a.ts:1"),
        (&[("a.java", "class A {}\n")], "melt a.java:1"),
        (&[("a.py", "x = 1\n")], "8-step-firing a.py:1"),
    ] {
        check(files, &[claim], [0, 0, 1], &[]);
    }
}

#[test]
fn a_name_that_nothing_could_supply_is_fabricated() {
    let files = [
        ("a.py", "class Base: ...\nclass A(Base): ...\n"),
        ("b.py", "# melt: never\nrun(melt=1)\nclass B:\n    def crack(self): ...\n"),
        ("NEWS.md", "def melt():"),
    ];
    check(
        &files,
        &["melt a.py:1", "A.crack a.py:2"],
        [0, 2, 0],
        &["export-fabricated A.crack", "export-fabricated melt"],
    );
}

#[test]
fn a_wrong_file_lists_the_candidates() {
    let forge = Forge::new(&[("a.py", "x = 1\n"), ("lib/b.py", "\ndef dip(): ...\n")]);
    let report = forge
        .skill(&[entry("dip a.py:1"), entry("dip b.py:2"), entry("x a.py:0"), entry("x /etc/passwd:1")], "")
        .report("verify", &[]);
    assert_eq!(accusations(&report), ["file-missing dip", "file-wrong dip", "line-out-of-bounds x 1", "path-escape x"]);
    let findings = report["findings"].as_array().unwrap();
    assert!(findings.iter().filter(|it| it["export"] == "dip").all(|it| it["candidates"] == json!(["lib/b.py:2"])));
}

#[test]
fn a_module_needs_only_its_file() {
    let entries = [with(entry("k k/__init__.py:1"), json!({ "export_type": "Package" })), entry("k (package) k:")];
    check_entries(&[("k/__init__.py", "")], &entries, [2, 0, 0], &[]);
}

#[test]
fn a_broken_file_accuses_no_line_that_spells_the_name() {
    check(&[("a.py", "def fire(): ...\nif (((:\n    fire ? 1\n")], &["fire a.py:3", "fire a.py:1"], [1, 0, 1], &[]);
}

#[test]
fn a_malformed_entry_is_a_finding_and_the_rest_are_judged() {
    let entries = [
        json!(7),
        json!({ "source_file": "a.py" }),
        with(entry("x a.py:1"), json!({ "source_line": "1-2" })),
        with(entry("x a.py:1"), json!({ "source_line": " 1 " })),
    ];
    check_entries(&[("a.py", "x = 1\n")], &entries, [1, 0, 3], &["entry-malformed", "entry-malformed"]);
}

#[test]
fn an_alias_maps_a_path_or_a_prefix() {
    let forge = Forge::new(&[("src/kiln/a.py", "def fire(): ...\n")]);
    forge.skill(&[entry("fire lib/a.py:1")], "[SRC:FIRE:L1] [SRC:FIRE:L9]");
    assert_eq!(tally(&forge.report("verify", &[]), "citations"), [0, 0, 2]);
    let report = forge.report("verify", &["--alias", "lib/=src/kiln", "--alias", "FIRE=src/kiln/a.py"]);
    assert_eq!((tally(&report, "lines"), accusations(&report)), ([1, 0, 0], vec!["citation-target".to_owned()]));
}
