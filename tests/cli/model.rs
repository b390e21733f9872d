//! What the rules make of classes, decorators and packages, which they all ask the one model about.

use serde_json::{Value, json};

use crate::forge::{Forge, accusations, documenting, entry, flagged, tally};

/// Each case is a signature in a table of `SKILL.md`, and its verdict.
#[track_caller]
pub(crate) fn assert_verdicts(files: &[(&str, &str)], cases: &[(&str, &str)]) {
    let forge = Forge::new(files);
    for (written, expected) in cases {
        let report = forge.skill(&[], &documenting(&[written])).report("test", &[]);
        let verdict = match tally(&report, "signatures") {
            [1, 0, 0] => "verified",
            [0, 1, 0] => "refuted",
            [0, 0, 1] => "unverifiable",
            _ => "no claim",
        };
        assert_eq!(verdict, *expected, "{written}: {:#}", report["checks"]);
    }
}

#[test]
fn a_signature_is_that_of_the_method_that_python_finds() {
    let source = "class A:\n def fire(self, a): ...\nclass B(A): ...\nclass C(A):\n def fire(self, a, b): ...\nclass D(B, C): ...\noven = D()\n";
    assert_verdicts(
        &[("kiln/__init__.py", source)],
        &[
            ("D.fire(a, b)", "verified"),
            ("B.fire(a, b)", "refuted"),
            ("oven.fire(a, b)", "verified"),
            ("oven.fire(a, z=1)", "refuted"),
        ],
    );
}

#[test]
fn a_generated_constructor_takes_the_fields() {
    let source = "from typing import ClassVar, dataclass_transform\nfrom pydantic import BaseModel, Field\n\
                  @dataclass_transform()\nclass Model:\n def __init__(self): ...\nclass Pot(Model):\n size: int\n made: ClassVar[int] = 0\n\
                  class Plan(BaseModel):\n heat: int = Field(default=900)\nclass Slow(Plan):\n soak: int\n\
                  class Named(Plan):\n cone: int = Field(alias='grade')\n";
    assert_verdicts(
        &[("kiln/__init__.py", source)],
        &[
            ("Pot(size: int)", "verified"),
            ("Pot(size: int, made: int = 0)", "refuted"),
            ("Slow(soak: int, heat: int = 900)", "verified"),
            ("Slow(soak: int, heat: int = 1000)", "refuted"),
            ("Slow(heat: int = 900)", "refuted"),
            ("Named(grade: int)", "unverifiable"),
        ],
    );
}

#[test]
fn a_decorator_excuses_only_what_it_could_change() {
    let decorators = "import functools\nfrom clay import outside\n\
        def same(f):\n f.seen = True\n return f\n\
        def logged(level):\n def apply(f):\n  @functools.wraps(f)\n  async def call(*args, **kwargs):\n   return await f(*args, **kwargs)\n  return call\n return apply\n\
        def typed(f: Callable[P, R]) -> Callable[P, R]:\n return outside(f)\n\
        def supplies(f):\n def call(*args, **kwargs): return f(Oven(), *args, **kwargs)\n return call\n\
        def adds(f):\n def call(*args, dry=False, **kwargs): return f(*args, **kwargs)\n return call\n\
        def delegates(f):\n wrapped = adds(f)\n return wrapped\n\
        def fills(f):\n def call(*args, **kwargs):\n  kwargs.setdefault('oven', 1)\n  return f(*args, **kwargs)\n return call\n";
    for (decorator, without_oven, with_dry) in [
        ("functools.cache", "refuted", "refuted"),
        ("same", "refuted", "refuted"),
        ("logged(1)", "refuted", "refuted"),
        ("typed", "refuted", "refuted"),
        ("supplies", "unverifiable", "refuted"),
        ("fills", "unverifiable", "refuted"),
        ("adds", "unverifiable", "unverifiable"),
        ("delegates", "unverifiable", "unverifiable"),
        ("outside", "unverifiable", "unverifiable"),
    ] {
        let source = format!("{decorators}@{decorator}\ndef fire(oven, heat: int): ...\n");
        assert_verdicts(
            &[("kiln/__init__.py", &source)],
            &[
                ("fire(heat: int)", without_oven),
                ("fire(oven, heat: int, dry=False)", with_dry),
                ("fire(oven, heat: int)", "verified"),
            ],
        );
    }
}

#[test]
fn a_removed_field_is_critical_whether_or_not_it_has_an_entry() {
    let model = "from pydantic import BaseModel\nclass Pot(BaseModel):\n    '''A pot with a glaze.'''\n    size: int\n";
    let forge = Forge::new(&[("kiln/core.py", &format!("{model}    glaze: str\n"))]);
    forge.commit(&[("kiln/core.py", model)]);
    let (class, field) = (entry("Pot kiln/core.py:2"), entry("Pot.glaze kiln/core.py:5"));
    for (entries, expected) in [
        (vec![class.clone()], json!(["Pot", ["its member `glaze` is gone"]])),
        (vec![field.clone()], json!(["Pot.glaze", ["it is gone"]])),
        (vec![class, field], json!(["Pot.glaze", ["it is gone"]])),
    ] {
        let report = forge.skill(&entries, "").report("drift", &[]);
        let critical = report["changes"].as_array().unwrap().iter().filter(|change| change["severity"] == "Critical");
        let critical: Vec<Value> = critical.map(|change| json!([change["export"], change["details"]])).collect();
        assert_eq!((critical, &report["result"]), (vec![expected], &json!("fail")));
    }
}

/// Equal files share one parse, and must not share what their relative imports lead to.
#[test]
fn equal_files_in_two_folders_mean_different_things() {
    let (barrel, class) = ("from .inner import *\n", "from .base import Base\nclass Pot(Base): ...\n");
    assert_verdicts(
        &[
            ("kiln/__init__.py", barrel),
            ("kiln/inner/__init__.py", barrel),
            ("kiln/inner/inner.py", "from ..a.pot import Pot as A\nfrom ..b.pot import Pot as B\nclass Both(A): ...\n"),
            ("kiln/a/pot.py", class),
            ("kiln/a/base.py", "class Base:\n def fire(self, a): ...\n"),
            ("kiln/b/pot.py", class),
            ("kiln/b/base.py", "class Base:\n def fire(self, b): ...\n"),
        ],
        &[("A.fire(a: int)", "verified"), ("B.fire(b: int)", "verified"), ("Both.fire(b: int)", "refuted")],
    );
}

#[test]
fn the_surface_takes_in_what_a_sibling_passes_on() {
    let forge = Forge::new(&[
        ("pnpm-workspace.yaml", "\u{feff}packages:\r\n  - 'packages/*'\r\n  - '!packages/old'\r\n"),
        (
            "packages/kiln/package.json",
            r#"{"name": "kiln", "exports": {"react-server": "./src/server.ts", "default": "./dist/kiln.js"}}"#,
        ),
        ("packages/kiln/src/index.ts", "export * from '@kiln/core';\nexport function fire() {}\n"),
        ("packages/kiln/src/server.ts", "export function preload() {}\n"),
        ("packages/core/package.json", r#"{"name": "@kiln/core", "types": "build/modern/index.d.ts"}"#),
        ("packages/core/src/index.ts", "export function cool() {}\n"),
    ]);
    let report = forge.skill(&[], &documenting(&[])).report("test", &[]);
    assert_eq!(flagged(&report, &["missing-export"]), ["cool", "fire"]);
    assert_eq!(report["coverage"]["incomplete"], json!([]));
}

#[test]
fn a_derive_macro_is_cited_at_its_name_or_its_function() {
    let source = "use proc_macro::TokenStream;\n#[proc_macro_derive(Glaze, attributes(gloss))]\npub fn derive_glaze(input: TokenStream) -> TokenStream { input }\n";
    let forge = Forge::new(&[("Cargo.toml", "[package]\nname = 'kiln'\n"), ("src/lib.rs", source)]);
    let entries = ["Glaze src/lib.rs:2", "Glaze src/lib.rs:3", "derive_glaze src/lib.rs:3"].map(entry);
    let report = forge.skill(&entries, "").report("verify", &[]);
    assert_eq!((accusations(&report), tally(&report, "lines")), (vec![], [3, 0, 0]));
    assert_eq!(flagged(&forge.skill(&[], &documenting(&[])).report("test", &[]), &["missing-export"]), ["Glaze"]);
}

#[test]
fn fields_that_are_specified_elsewhere_refute_nothing() {
    let source = "import attr, attrs
from dataclasses import dataclass
from typing import Annotated, Any
from pydantic import BaseModel, Field as Spec
from other import deprecated, camel
Id = Annotated[int, Spec(alias='id')]
class A(BaseModel):
    a_b: int
    model_config = camel()
class B(BaseModel):
    a: int = Spec(alias='A')
class C(BaseModel):
    key: Id
class D(BaseModel):
    a: dict[str, Any]
@attrs.define
class E:
    x: int
    y: int
@attrs.define
class F(E):
    x: int = attrs.field(converter=int)
class Plain:
    a = 3
@dataclass
class G(Plain):
    a: int
@deprecated(replaces='x')
def h(new=1): ...
";
    assert_verdicts(
        &[("kiln/__init__.py", source)],
        &[
            ("A(aB: int)", "unverifiable"),
            ("B(A: int)", "unverifiable"),
            ("C(id: int)", "unverifiable"),
            ("D(a: dict[str, Any] = {})", "refuted"),
            ("F(y: int, x: str)", "verified"),
            ("G(a: int = 3)", "verified"),
            ("h(old=1)", "unverifiable"),
        ],
    );
}
