//! The model's answers on small libraries.

mod python;

use std::sync::Arc;

use tempfile::TempDir;

use super::value::{Module, Value};
use super::{Answer, Model};
use crate::source::{Environment, Forest, Tree};

type Files<'a> = &'a [(&'a str, &'a str)];

fn plant(files: Files<'_>) -> (TempDir, Arc<Tree>) {
    let folder = TempDir::new().unwrap();
    for (path, text) in files {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let tree = Forest::default().folder(folder.path());
    (folder, tree)
}

/// What an importer of the first file gets for a dotted path.
fn look_up<'t>(model: &'t Model<'t>, tree: &'t Tree, files: Files<'_>, path: &str) -> Answer<'t> {
    let mut names = path.split('.');
    let head = model.export(tree.file(files[0].0).unwrap(), names.next().unwrap());
    names.fold(head, |owner, name| model.member(&owner, name))
}

/// `absent`, the kind of reason, or the place of each value.
fn describe(answer: &Answer<'_>) -> String {
    let kind = |reason| format!("{reason:?}").split('(').next().unwrap().to_lowercase();
    let place = |value: &Value<'_>| match (value, value.declaration()) {
        (_, Some(symbol)) => format!("{}:{}", symbol.file.path, symbol.definition.line),
        (Value::Module(Module::File(file)), _) => file.path.clone(),
        (Value::Unknown(reason), _) => format!("?{}", kind(reason.clone())),
        _ => "namespace".to_owned(),
    };
    match answer {
        Answer::Found(values) => values.iter().map(place).collect::<Vec<_>>().join(" "),
        Answer::Absent => "absent".to_owned(),
        Answer::Unknown(reason) => format!("?{}", kind(reason.clone())),
    }
}

/// Shows every row that is wrong, not only the first.
#[track_caller]
fn assert_table(rows: &[(&str, &str)], answer: impl Fn(&str) -> String) {
    let answered = rows.iter().map(|(question, expected)| (question, expected, answer(question)));
    let wrong: Vec<_> = answered.filter(|(_, expected, answer)| answer != *expected).collect();
    assert!(wrong.is_empty(), "question, expected, answer: {wrong:#?}");
}

/// Asks in both orders, since no answer may depend on what was asked before.
#[track_caller]
fn assert_answers(files: Files<'_>, expected: &[(&str, &str)]) {
    let (_folder, tree) = plant(files);
    for order in [expected.to_vec(), expected.iter().rev().copied().collect()] {
        let model = Model::new(Environment::new(vec![(&tree, "")]));
        assert_table(&order, |path| describe(&look_up(&model, &tree, files, path)));
    }
}

/// Each overload as its parameters: `a? *b` has an optional one and a keyword. `~` marks one that refutes nothing.
#[track_caller]
fn assert_calls(files: Files<'_>, expected: &[(&str, &str)]) {
    let (_folder, tree) = plant(files);
    let model = Model::new(Environment::new(vec![(&tree, "")]));
    for (path, wanted) in expected {
        let overloads = model.call(&look_up(&model, &tree, files, path)).map(|overloads| {
            let shown = overloads.iter().map(|overload| {
                let names = overload.signature.parameters.iter().map(|parameter| {
                    let (star, mark) = (
                        ["", "*"][usize::from(!parameter.is_positional() && parameter.is_single())],
                        ["", "?"][usize::from(parameter.optional)],
                    );
                    format!("{star}{}{mark}", parameter.label())
                });
                names.chain(overload.doubt.as_ref().map(|_| "~".to_owned())).collect::<Vec<_>>().join(" ")
            });
            shown.collect::<Vec<_>>().join(" | ")
        });
        assert_eq!(overloads.unwrap_or_else(|reason| describe(&Answer::Unknown(reason))), *wanted, "{path}");
    }
}

#[test]
fn python_members_follow_the_method_resolution_order() {
    let source = "class A:\n def fire(self): ...\nclass B(A): ...\nclass C(A):\n def fire(self): ...\nclass D(B, C): ...\n\
                  class Odd(A, B): ...\nclass Loop(Pool): ...\nclass Pool(Loop): ...\n";
    assert_answers(
        &[("k.py", source)],
        &[
            ("D.fire", "k.py:5"),
            ("B.fire", "k.py:2"),
            ("D.cool", "absent"),
            ("Odd.fire", "?hierarchy"),
            ("Loop.fire", "?hierarchy"),
        ],
    );
}

#[test]
fn what_comes_from_outside_is_unknown_and_never_found() {
    let source = "import enum, typing as t\nfrom clay import Base, mix\nfrom pydantic import BaseModel as Model\n\
                  class Own:\n def fire(self): ...\nclass Late(Own, Base): ...\nclass Early(Base, Own): ...\n\
                  class Plan(Model, t.Generic[T]):\n '''Has no soak.'''\n heat: int\nclass Mode(str, enum.Enum):\n SLOW = 'a'\n";
    assert_answers(
        &[("k.py", source)],
        &[
            ("mix", "?imported"),
            ("Late.fire", "k.py:5"),
            ("Late.cool", "?base"),
            ("Early.fire", "?base"),
            ("Plan.soak", "absent"),
            ("Plan.model_dump", "?base"),
            ("Mode.FAST", "absent"),
            ("Mode.upper", "?base"),
        ],
    );
}

#[test]
fn a_variable_has_the_members_of_what_it_holds() {
    let source =
        "class Oven:\n def warm(self): ...\ndef make() -> 'Oven': ...\noven = Oven()\nmade = make()\nlost = load()\n";
    assert_answers(
        &[("k.py", source)],
        &[("oven.warm", "k.py:2"), ("made.warm", "k.py:2"), ("oven.label", "?value"), ("lost.warm", "?value")],
    );
    assert_answers(
        &[("k.ts", "class Oven<T> { warm() {} }\nexport const oven = new Oven<1>(3);")],
        &[("oven.warm", "k.ts:1")],
    );
}

#[test]
fn a_python_star_brings_what_all_lists() {
    let files = [
        ("k/__init__.py", "from .a import *\nfrom .b import *\n"),
        ("k/a.py", "__all__ = ['fire', '_odd']\ndef fire(): ...\ndef cool(): ...\ndef _odd(): ...\n"),
        ("k/b.py", "def vent(): ...\ndef _own(): ...\n"),
        ("k/_fast.cpython-311-x86_64-linux-gnu.so", ""),
        ("k/extra/tongs.py", "def grip(): ...\n"),
    ];
    assert_answers(
        &files,
        &[
            ("fire", "k/a.py:2"),
            ("_odd", "k/a.py:4"),
            ("cool", "absent"),
            ("vent", "k/b.py:1"),
            ("_own", "absent"),
            ("_fast", "?submodule"),
            ("extra.tongs.grip", "k/extra/tongs.py:1"),
        ],
    );
}

#[test]
fn stubs_and_source_refute_only_what_both_lack() {
    let files = [
        ("k/__init__.py", "from ._native import fire\ndef cool(a): ...\nclass Pot: ...\n"),
        ("k-stubs/__init__.pyi", "def fire(a: int): ...\ndef cool(a, b): ...\nclass Pot:\n size: int\nVENT: int\n"),
    ];
    assert_answers(
        &files,
        &[("fire", "k-stubs/__init__.pyi:1"), ("VENT", "?stub"), ("Pot.size", "?stub"), ("bake", "absent")],
    );
    assert_calls(&files, &[("cool", "a | a b")]);
}

#[test]
fn dataclasses_take_the_fields_of_their_bases() {
    let source = "from dataclasses import *\nfrom dataclasses import dataclass as record\nimport attrs\nfrom clay import Base\n\
                  @record\nclass A:\n a: int\n b: int = 1\n made: ClassVar[int] = 0\n\
                  @dataclass\nclass B(A):\n _: KW_ONLY\n c: InitVar[int]\n d: int = field(init=False)\n b: int = field(default_factory=f, kw_only=False)\n\
                  class Plain(B):\n e: int\n\
                  @dataclass\nclass Own(A):\n def __init__(self, z): ...\n\
                  @dataclass(init=False)\nclass Off(A):\n y: int\n\
                  @dataclass\nclass Far(Base):\n x: int\n\
                  @attrs.define\nclass Slim:\n _x: int\n y: int = attrs.field(factory=int)\n";
    assert_calls(
        &[("k.py", source)],
        &[
            ("A", "a b?"),
            ("B", "a b? *c"),
            ("Plain", "a b? *c"),
            ("Own", "z"),
            ("Off", "a b?"),
            ("Far", "?base"),
            ("Slim", "x y?"),
        ],
    );
}

#[test]
fn models_take_their_fields_as_keywords() {
    let source = "from pydantic import BaseModel, Field\nfrom typing import NamedTuple, TypedDict, dataclass_transform\n\
                  class A(BaseModel):\n a: int = Field(..., gt=0)\n b: int = Field(2)\n _c: int\n\
                  class B(A):\n d: str\n\
                  class Aliased(A):\n e: int = Field(alias='E')\n\
                  class Own(A):\n def __init__(self, z): ...\nclass Below(Own):\n f: int\n\
                  class Row(NamedTuple):\n a: int\n b: int = 0\n\
                  class Keys(TypedDict, total=False):\n a: Required[int]\n b: int\n\
                  @dataclass_transform(kw_only_default=True)\nclass Meta(type): ...\nclass Root(metaclass=Meta):\n def __init__(self, **data): ...\n\
                  class Made(Root):\n a: int\n\
                  @dataclass_transform()\ndef model(cls): ...\n@model\nclass Marked:\n a: int\n";
    assert_calls(
        &[("k.py", source)],
        &[
            ("B", "*a *b? *d"),
            ("Aliased", "*a *b? *e ~"),
            ("Below", "z"),
            ("Row", "a b?"),
            ("Keys", "*a *b?"),
            ("Made", "*a"),
            ("Marked", "a"),
        ],
    );
}

#[test]
fn a_constructor_is_the_first_in_the_lineage() {
    let source = "class A:\n def __init__(self, a): ...\nclass B(A): ...\nclass C(A):\n def __init__(self, c): ...\nclass D(B, C): ...\n\
                  class Maker:\n def __new__(cls, kind): ...\nclass Bare: ...\n@wrap\nclass Wrapped(A): ...\n\
                  class Meta(type):\n def __call__(cls, other): ...\nclass Called(A, metaclass=Meta): ...\n\
                  class Code(IntEnum):\n def __new__(cls, value, phrase): ...\n\
                  def _start(oven, heat): ...\nclass Lent:\n __init__ = _start\n def cool(self, hours): ...\n chill = cool\n warm = _start\n";
    assert_calls(
        &[("k.py", source)],
        &[
            ("D", "c"),
            ("Maker", "kind"),
            ("Bare", "~"),
            ("Wrapped", "?decorator"),
            ("Called", "a ~"),
            ("Code", "?arguments"),
            ("Lent", "heat"),
            ("Lent.warm", "heat"),
            ("Lent.chill", "hours"),
        ],
    );
    let source =
        "class A { constructor(a: 1) {} }\nexport class B extends A {}\nexport class Mixed extends mix(A) {}\n";
    assert_calls(&[("k.ts", source)], &[("B", "a"), ("Mixed", "?base")]);
}

#[test]
fn typescript_types_gather_bases_intersections_and_merged_declarations() {
    let source = "import { Far } from 'clay';\ninterface A { a: 1 }\nexport interface B extends Far, A { b: 1 }\n\
                  export type C = A & { c: 1 };\nexport type Open = { [key: string]: 1 };\nexport type Either = A | C;\n\
                  export interface D { d: 1 }\nexport interface D extends A {}\nexport type Given<A> = A & { e: 1 };\n\
                  export class Crack extends Error {}\n";
    assert_answers(
        &[("k.ts", source)],
        &[
            ("B.a", "k.ts:2"),
            ("B.z", "?imported"),
            ("C.a", "k.ts:2"),
            ("C.z", "absent"),
            ("Open.z", "?open"),
            ("Either.a", "k.ts:2"),
            ("Either.z", "absent"),
            ("D.a", "k.ts:2"),
            ("Given.a", "?typeargument"),
            ("Crack.stack", "?unnamedtype"),
            ("Crack.z", "absent"),
        ],
    );
}

#[test]
fn typescript_modules_are_found_as_the_compiler_finds_them() {
    let files = [
        (
            "packages/k/src/index.ts",
            "export { a } from '@k/core';\nexport { b } from '@k/core/tools/b';\nexport { c } from '#c';\n\
             export { d } from '~/d';\nexport { e } from './e.mjs';\nexport { f } from 'old';\nexport { g } from '@k/core/hidden/g';\n",
        ),
        ("package.json", r#"{"workspaces": ["packages/**"]}"#),
        (
            "tsconfig.base.json",
            "{ // shared\n\"compilerOptions\": {\"paths\": {\"~/*\": [\"${configDir}/src/parts/*\"]},},}",
        ),
        ("packages/k/tsconfig.json", r#"{"extends": "../../tsconfig.base"}"#),
        (
            "packages/k/package.json",
            r##"{"name": "k", "imports": {"#c": {"browser": "./src/e.d.mts", "node": "./dist/c.js"}}, "dependencies": {"old": "^1.0.0"}}"##,
        ),
        ("packages/k/src/c.ts", "export const c = 1;"),
        ("packages/k/src/parts/d/index.ts", "export const d = 1;"),
        ("packages/k/src/e.d.mts", "export const e: 1;"),
        ("packages/k/src/e.mjs", "\nexport const e = 1;"),
        (
            "packages/libs/core/package.json",
            r#"{"name": "@k/core", "exports": {".": {"worker": "./src/worker.ts", "import": {"types": "./dist/index.d.ts"}},
                "./*": "./dist/*.js", "./hidden/*": null}}"#,
        ),
        ("packages/libs/core/src/index.ts", "export const a = 1;"),
        ("packages/libs/core/src/worker.ts", "export const a = 1;"),
        ("packages/libs/core/src/tools/b.ts", "export const b = 1;"),
        ("packages/libs/core/src/hidden/g.ts", "export const g = 1;"),
        ("packages/old/package.json", r#"{"name": "old", "version": "2.0.0"}"#),
        ("packages/old/index.js", "export const f = 1;"),
    ];
    assert_answers(
        &files,
        &[
            ("a", "packages/libs/core/src/index.ts:1"),
            ("b", "packages/libs/core/src/tools/b.ts:1"),
            ("c", "packages/k/src/c.ts:1"),
            ("d", "packages/k/src/parts/d/index.ts:1"),
            ("e", "packages/k/src/e.d.mts:1"),
            ("f", "?imported"),
            ("g", "?imported"),
        ],
    );
}

#[test]
fn python_imports_lead_into_siblings_and_namespaces() {
    let files = [
        (
            "libs/k/src/k/__init__.py",
            "from k_core import fire\nfrom acme.clay import mix\nimport acme\nfrom setup import run\n",
        ),
        ("libs/k/pyproject.toml", "[project]\nname = 'k'\n[tool.uv.sources]\nk-core = { path = '../../core' }\n"),
        ("pyproject.toml", "[tool.uv.workspace]\nmembers = ['plugins/*']\n"),
        ("core/pyproject.toml", "[tool.poetry]\nname = 'k-core'\n"),
        ("core/k_core/__init__.py", "def fire(): ...\n"),
        ("core/setup.py", "def run(): ...\n"),
        ("plugins/clay/pyproject.toml", "[project]\nname = 'acme-clay'\n"),
        ("plugins/clay/src/acme/clay/__init__.py", "def mix(): ...\n"),
    ];
    let mix = "plugins/clay/src/acme/clay/__init__.py:1";
    assert_answers(
        &files,
        &[
            ("fire", "core/k_core/__init__.py:1"),
            ("mix", mix),
            ("acme.clay.mix", mix),
            ("acme.glaze", "?submodule"),
            ("run", "?imported"),
        ],
    );
}

#[test]
fn rust_paths_lead_through_crates_platforms_and_aliases() {
    let files = [
        (
            "k/src/api.rs",
            "#[cfg_attr(unix, path = \"sys/posix.rs\")]\n#[cfg_attr(windows, path = \"sys/win.rs\")]\nmod sys;\npub use sys::*;\n\
             pub use base::Oven;\npub type Kiln = Oven<u8>;\npub struct Pot;\n",
        ),
        (
            "Cargo.toml",
            "[workspace]\nmembers = ['k']\n[workspace.dependencies]\nbase = { path = 'parts/core', package = 'k-core' }\n",
        ),
        ("k/Cargo.toml", "[package]\nname = 'k'\n[lib]\npath = 'src/api.rs'\n[dependencies]\nbase.workspace = true\n"),
        ("k/src/sys/posix.rs", "pub fn fire() {}\npub use super::Pot as Jar;\n"),
        ("k/src/sys/win.rs", "pub fn fire() {}\n"),
        ("parts/core/Cargo.toml", "[package]\nname = 'k-core'\n"),
        ("parts/core/src/lib.rs", "mod more;\npub struct Oven<T> { size: T }\ntrait Hot { fn size(&self) {} }\n"),
        (
            "parts/core/src/more.rs",
            "use crate::Oven as O;\nimpl<T> O<T> { pub fn warm() {} }\nimpl<T> crate::Hot for O<T> {}\n",
        ),
    ];
    assert_answers(
        &files,
        &[
            ("fire", "k/src/sys/posix.rs:1 k/src/sys/win.rs:1"),
            ("Jar", "k/src/api.rs:7"),
            ("Kiln.warm", "parts/core/src/more.rs:2"),
            ("Kiln.size", "parts/core/src/lib.rs:3"),
            ("Kiln.clone", "?implicit"),
            ("Kiln.vent", "absent"),
        ],
    );
}

#[test]
fn go_promotes_the_nearest_member() {
    let files = [
        (
            "k/k.go",
            "package k\nimport \"x.example/core\"\ntype Deep struct{ core.Oven }\ntype Near struct{}\ntype K struct { Deep; *Near }\n",
        ),
        ("k/near.go", "package k\nfunc (n *Near) Fire() {}\n"),
        ("k/go.mod", "module x.example/k\nreplace x.example/core => ../lib/core\n"),
        ("lib/core/go.mod", "module x.example/core\n"),
        ("lib/core/oven.go", "package core\ntype Oven struct{ Size int }\nfunc (Oven) Fire() {}\n"),
    ];
    assert_answers(&files, &[("K.Fire", "k/near.go:2"), ("K.Size", "lib/core/oven.go:2"), ("K.Vent", "absent")]);
}

#[test]
fn a_lookup_leads_from_one_tree_into_another() {
    let files = [("index.ts", "export * from 'clay';")];
    let (_folder, own) = plant(&files);
    let (_other_folder, other) =
        plant(&[("package.json", r#"{"name": "clay"}"#), ("src/index.ts", "export const mix = 1;")]);
    let alone = Model::new(Environment::new(vec![(&own, "")]));
    assert_eq!(describe(&look_up(&alone, &own, &files, "mix")), "?star");
    let together = Model::new(Environment::new(vec![(&own, ""), (&other, "")]));
    assert_eq!(describe(&look_up(&together, &own, &files, "mix")), "src/index.ts:1");
}

#[test]
fn a_long_line_of_ancestors_meets_the_limit() {
    let chain = |class: fn(usize) -> String| (1..=300).map(class).collect::<String>();
    let python = format!("class C0: ...\n{}", chain(|number| format!("class C{number}(C{}): ...\n", number - 1)));
    assert_answers(&[("k.py", &python)], &[("C300.fire", "?limit"), ("C60.fire", "absent")]);
    let typescript = format!(
        "class C0 {{ size = 1 }}\n{}",
        chain(|number| format!("export class C{number} extends C{} {{}}\n", number - 1))
    );
    assert_answers(&[("k.ts", &typescript)], &[("C300.fire", "?limit"), ("C30.fire", "absent")]);
}

/// Each class of a random hierarchy has a member of its own.
#[test]
fn a_class_has_the_members_of_its_ancestors_and_no_others() {
    let mut random = fastrand::Rng::with_seed(11);
    for _ in 0..40 {
        let (mut source, mut ancestors) = (String::new(), Vec::<Vec<usize>>::new());
        for class in 0..7 {
            // A class before its own bases. A few hierarchies have no order even so.
            let bases: Vec<_> = (0..class).rev().filter(|_| random.bool()).collect();
            ancestors.push(bases.iter().flat_map(|&base| ancestors[base].clone()).chain([class]).collect());
            let written: Vec<_> = bases.iter().map(|base| format!("C{base}")).collect();
            source += &format!("class C{class}({}):\n m{class} = 1\n", written.join(", "));
        }
        let files = [("k.py", source.as_str())];
        let (_folder, tree) = plant(&files);
        let model = Model::new(Environment::new(vec![(&tree, "")]));
        for (class, member) in (0..7).flat_map(|class| (0..7).map(move |member| (class, member))) {
            let answer = describe(&look_up(&model, &tree, &files, &format!("C{class}.m{member}")));
            let expected =
                if ancestors[class].contains(&member) { format!("k.py:{}", 2 * member + 2) } else { "absent".into() };
            assert!(
                answer == expected || answer == "?hierarchy" && class > 2,
                "C{class}.m{member} is {answer} in\n{source}"
            );
        }
    }
}
