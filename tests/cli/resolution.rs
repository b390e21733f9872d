//! Which declaration a name means where several could be: namesakes, branches of bases, stubs and siblings.

use crate::drift::changes;
use crate::forge::{Forge, documenting, entry, tally};
use crate::model::assert_verdicts;

type Files<'a> = &'a [(&'a str, &'a str)];

/// What becomes of one entry. A new file without text is deleted.
fn fate(cited: &str, old: Files<'_>, new: Files<'_>) -> String {
    let forge = Forge::new(old);
    forge.skill(&[entry(cited)], "");
    let (deleted, written): (Vec<_>, Vec<_>) = new.iter().copied().partition(|(_, text)| text.is_empty());
    for (path, _) in deleted {
        forge.shell(&format!("rm upstream/{path}"));
    }
    forge.commit(&written);
    let report = forge.report("drift", &[]);
    if tally(&report, "lines")[2] > 0 {
        return "unverifiable".into();
    }
    let home = report["changes"][0]["new"]["file"].as_str().filter(|file| !cited.contains(file));
    changes(&report).concat() + &home.map(|file| format!(" to {file}")).unwrap_or_default()
}

#[test]
fn a_trait_is_not_its_derive() {
    let (glaze, lib) = ("pub trait Glaze { fn glaze(&self); }\n", "src/lib.rs");
    let with_derive = |items: &str| format!("{items}pub use kiln_derive::Glaze;\n");
    let fate_of = |cited: &str, old: &str, new: &str, more: Files<'_>| {
        let (old, new) = (with_derive(old), with_derive(new));
        let old = [
            ("Cargo.toml", "[package]\nname = 'kiln'\n[dependencies]\nkiln_derive = { path = 'derive' }\n"),
            ("derive/Cargo.toml", "[package]\nname = 'kiln_derive'\n[lib]\nproc-macro = true\n"),
            (
                "derive/src/lib.rs",
                "#[proc_macro_derive(Glaze)]\npub fn derive(input: TokenStream) -> TokenStream { input }\n",
            ),
            ("src/g.rs", glaze),
            (lib, &old),
        ];
        fate(cited, &old, &[&[(lib, new.as_str()), ("src/g.rs", "")], more].concat())
    };
    for (cited, old) in [("Glaze src/g.rs:1", "mod g;\npub use g::Glaze;\n"), ("Glaze src/lib.rs:1", glaze)] {
        assert_eq!(fate_of(cited, old, "root!();\n", &[]), "unverifiable");
        let moved = fate_of(cited, old, "mod h;\npub use h::*;\n", &[("src/h.rs", glaze)]);
        assert_eq!(moved, "Glaze moved export Medium to src/h.rs");
        assert_eq!(fate_of(cited, old, "", &[]), "Glaze removed export Critical");
    }
}

#[test]
fn a_constructor_in_doubt_proves_no_break() {
    let file = "kiln/__init__.py";
    let model = |fields: &str| format!("from pydantic import BaseModel, Field\nclass K(BaseModel):\n{fields}");
    let aliased = " b: int = Field(alias='a')\n @property\n def a(self): return self.b\n";
    for (old, new, expected) in [
        (" a: int\n", aliased, "unverifiable"),
        (" a: int\n c: int\n", aliased, "K changed interface Critical"),
        (aliased, &format!("{aliased} c: int = 0\n"), "K changed optional_parameter Medium"),
        (" a: int\n", " a: int\n b: int\n", "K changed required_parameter High"),
    ] {
        assert_eq!(fate("K kiln/__init__.py:2", &[(file, &model(old))], &[(file, &model(new))]), expected, "{new}");
    }
}

#[test]
fn a_stale_stub_hides_no_change() {
    let (file, overloaded) = ("kiln/__init__.py", "@overload\ndef f(a: int): ...\n@overload\ndef f(a: str): ...\n");
    let (function, class) = ("def f(a): ...\n", "class f:\n def __init__(self, a): ...\n");
    for (old, stub) in [(function, function), (function, overloaded), (class, class)] {
        let new = old.replace("a)", "a, b)");
        let fate = fate("f kiln/__init__.py:1", &[(file, old), ("kiln/__init__.pyi", stub)], &[(file, &new)]);
        assert_eq!(fate, "f changed required_parameter High", "{stub}");
    }
}

#[test]
fn a_base_is_the_same_under_another_name() {
    let old = [
        ("kiln/__init__.py", "from .a import Oven\nclass K(Oven): ...\n"),
        ("kiln/a.py", "class Oven: ...\nclass Pit: ...\nStove = Oven\n"),
    ];
    for (base, expected) in [("Stove", "K changed implementation Medium"), ("Pit", "K changed inheritance Critical")] {
        let new = format!("from .a import {base} as _Base\nclass K(_Base): ...\n");
        assert_eq!(fate("K kiln/__init__.py:2", &old, &[("kiln/__init__.py", &new)]), expected);
    }
}

const PACKAGE: (&str, &str) = ("package.json", r#"{"name": "kiln", "types": "src/index.ts"}"#);

#[test]
fn a_typescript_member_comes_from_every_branch() {
    let source = "import { Outside } from 'clay'\n\
        interface A { on(e: 'a'): void }\ninterface B { on(e: 'b', cb: Function): void }\n\
        export type Both = A & B\nexport type Braces = B & { on(e: 'c'): void }\nexport type Open = A & Outside\n\
        interface Far { f(a: string, b?: number): void }\ninterface Mid extends Far {}\ninterface Near { f(a: string): void }\n\
        export interface C extends Mid, Near {}\nexport interface Over extends Mid { f(a: string): void }\n";
    assert_verdicts(
        &[PACKAGE, ("src/index.ts", source)],
        &[
            ("Both.on(e: 'b', cb: Function)", "verified"),
            ("Both.on(e: 'b', cb: Function, n: number)", "refuted"),
            ("Braces.on(e: 'b', cb: Function)", "verified"),
            ("Open.on(e: 'b', cb: Function)", "unverifiable"),
            ("C.f(a: string, b?: number)", "verified"),
            ("Over.f(a: string, b?: number)", "refuted"),
        ],
    );
}

#[test]
fn an_instance_has_no_static_member() {
    let source = "export class K { static of(a: string) {}\n static to(a: string) {}\n to(b: number, c: number) {} }\n\
                  export const k = new K()\n";
    assert_verdicts(
        &[PACKAGE, ("src/index.ts", source)],
        &[
            ("K.of(a: string)", "verified"),
            ("k.of(a: string)", "unverifiable"),
            ("k.to(a: string)", "refuted"),
            ("k.to(b: number, c: number)", "verified"),
        ],
    );
}

#[test]
fn go_promotes_by_depth_and_a_defined_type_leaves_methods_behind() {
    let source = "package kiln\nimport \"sync\"\ntype Deep struct{}\ntype Mid struct{ Deep }\n\
        type K struct {\n sync.WaitGroup\n Mid\n}\ntype Beside struct {\n sync.Mutex\n Deep\n}\n\
        type A struct {\n Deep\n Heat int\n}\ntype B A\ntype C B\ntype Same = A\n\
        type I interface{ Run(n int) }\ntype J I\n";
    let methods = "package kiln\nfunc (Deep) Add(key string, v any) {}\nfunc (A) Add(n int) {}\n";
    let files = [("go.mod", "module x/kiln\n"), ("k.go", source), ("m.go", methods)];
    assert_verdicts(
        &files,
        &[
            ("K.Add(delta int)", "unverifiable"),
            ("Beside.Add(delta int)", "refuted"),
            ("B.Add(n int)", "refuted"),
            ("C.Add(key string, v any)", "verified"),
            ("Same.Add(n int)", "verified"),
            ("J.Run(n int)", "verified"),
        ],
    );
    let report = Forge::new(&files).skill(&[entry("B.Heat k.go:15")], "").report("verify", &[]);
    assert_eq!(tally(&report, "lines"), [1, 0, 0]);
}

/// Whether a wrong claim is refuted, as it is only where the sibling is taken. `cited` is in the importer.
fn takes_sibling(cited: &str, files: Files<'_>, claim: &str) -> bool {
    let report = Forge::new(files).skill(&[entry(cited)], &documenting(&[claim])).report("test", &[]);
    let [verified, refuted, _] = tally(&report, "signatures");
    assert_eq!(verified, 0);
    refuted > 0
}

#[test]
fn an_npm_sibling_must_be_in_range() {
    let taken = ["1.9.0", "1", "1.x", "*", "^0.1.0 || ^1.0.0", ">= 1.0.0 <2", "1.0.0 - 1.9", "workspace:^"];
    let left = ["1.0.0", "1.8", "^2.0.0 || ^3.0.0", ">=1.0.0 <1.5.0", "1.0.0 - 1.8", "next", "clay/core", "catalog:"];
    for wanted in taken.iter().chain(&left) {
        let manifest = format!(r#"{{"name": "kiln", "types": "index.ts", "dependencies": {{"core": "{wanted}"}}}}"#);
        let files = [
            ("package.json", r#"{"workspaces": ["packages/*"]}"#),
            ("packages/kiln/package.json", &manifest),
            ("packages/kiln/index.ts", "export function g() {}\nexport { f } from 'core'\n"),
            ("packages/core/package.json", r#"{"name": "core", "version": "1.9.0", "types": "index.ts"}"#),
            ("packages/core/index.ts", "export function f() {}\n"),
        ];
        assert_eq!(
            takes_sibling("g packages/kiln/index.ts:1", &files, "f(a: string)"),
            taken.contains(wanted),
            "{wanted}"
        );
    }
}

#[test]
fn a_python_sibling_must_be_in_range() {
    let taken = [
        "dependencies = ['kiln-core']",
        "dependencies = ['kiln-core[all] (>=1.0,<3,!=2.0.*) ; os_name == \"nt\"']",
        "dependencies = ['kiln-core==2.1']",
        "dependencies = ['kiln-core~=2.0']",
        "dependencies = ['kiln-core==1.0']\n[tool.uv.sources]\nkiln-core = { workspace = true }",
        "[tool.poetry.dependencies]\nkiln-core = '^2.0'",
    ];
    let left = [
        "dependencies = ['Kiln.Core==1.0']",
        "dependencies = ['kiln-core==2']",
        "dependencies = ['kiln-core~=2.0.0']",
        "dependencies = ['kiln-core>=1,!=2.1']",
        "dependencies = ['kiln-core @ git+https://example.invalid/core']",
        "[tool.poetry.dependencies]\nkiln-core = { version = '^1.0' }",
    ];
    for wanted in taken.iter().chain(&left) {
        let manifest = format!("[project]\nname = 'kiln'\n{wanted}\n");
        let files = [
            ("libs/kiln/pyproject.toml", manifest.as_str()),
            ("libs/kiln/kiln/__init__.py", "def g(): ...\nfrom core import f as f\n"),
            ("libs/core/pyproject.toml", "[project]\nname = 'kiln_core'\nversion = '2.1'\n"),
            ("libs/core/core/__init__.py", "def f(): ...\n"),
        ];
        assert_eq!(
            takes_sibling("g libs/kiln/kiln/__init__.py:1", &files, "f(a: str)"),
            taken.contains(wanted),
            "{wanted}"
        );
    }
}

#[test]
fn a_cargo_sibling_must_be_in_range() {
    for (wanted, is_taken) in [("'2'", true), ("'1'", false), ("{ git = 'https://example.invalid/clay' }", false)] {
        let manifest = format!("[package]\nname = 'kiln'\n[dependencies]\nclay = {wanted}\n");
        let files = [
            ("Cargo.toml", "[workspace]\nmembers = ['crates/*']\n[workspace.package]\nversion = '2.0.0'\n"),
            ("crates/kiln/Cargo.toml", &manifest),
            ("crates/kiln/src/lib.rs", "pub fn g() {}\npub use clay::f;\n"),
            ("crates/clay/Cargo.toml", "[package]\nname = 'clay'\nversion.workspace = true\n"),
            ("crates/clay/src/lib.rs", "pub fn f() {}\n"),
        ];
        assert_eq!(takes_sibling("g crates/kiln/src/lib.rs:1", &files, "f(a: u8)"), is_taken, "{wanted}");
    }
}
