//! `drift`: what changed between two commits.

use serde_json::{Value, json};

use crate::forge::{Forge, MAP, METADATA, entry, tally, with};

/// Each change as `export type category severity`, sorted.
pub(crate) fn changes(skill: &Value) -> Vec<String> {
    let describe =
        |it: &Value| ["export", "type", "category", "severity"].map(|key| it[key].as_str().unwrap()).join(" ");
    let mut described: Vec<_> = skill["changes"].as_array().unwrap().iter().map(describe).collect();
    described.sort();
    described
}

/// The names that became public, sorted.
pub(crate) fn added(skill: &Value) -> Vec<String> {
    changes(skill).iter().filter_map(|it| Some(it.split_once(" added ")?.0.to_owned())).collect()
}

/// Checks what becomes of `fire`, on line 1 of `file`, for each old and new text.
#[track_caller]
pub(crate) fn assert_classes(file: &str, cases: &[(&str, &str, &str)]) {
    for (old, new, expected) in cases {
        let forge = Forge::new(&[(file, old)]);
        forge.skill(&[entry(&format!("fire {file}:1"))], "").commit(&[(file, new)]);
        let report = forge.report("drift", &[]);
        let of_fire = changes(&report).into_iter().filter(|change| change.starts_with("fire "));
        let got = if tally(&report, "lines")[2] > 0 { "unverifiable".into() } else { String::from_iter(of_fire) };
        assert_eq!(got.trim_start_matches("fire "), *expected, "{old}\n{new}");
    }
}

#[test]
fn python_functions() {
    assert_classes(
        "kiln/core.py",
        &[
            ("def fire(a, b): ...", "def fire(a): ...", "changed parameter_count Critical"),
            ("def fire(a: int): ...", "def fire(a: str): ...", "changed parameter_type Critical"),
            ("def fire() -> int: ...", "def fire() -> str: ...", "changed return_type Critical"),
            ("def fire(a, b): ...", "def fire(b, a): ...", "changed signature Critical"),
            ("def fire(a, b): ...", "def fire(a, *, b): ...", "changed signature Critical"),
            ("def fire(a, b): ...", "def fire(a, /, b): ...", "changed signature Critical"),
            ("def fire(): ...", "async def fire(): ...", "changed signature Critical"),
            ("def fire(): ...", "class fire: ...", "changed signature Critical"),
            ("def fire(a=1): ...", "def fire(a): ...", "changed required_parameter High"),
            ("def fire(a=1): ...", "def fire(a=2): ...", "changed default_value High"),
            ("def fire(a): ...", "def fire(a, **more): ...", "changed optional_parameter Medium"),
            ("def fire(*, a, b): ...", "def fire(*, b, a): ...", "changed implementation Medium"),
            ("def fire(a: Optional[int]): ...", "def fire(a: int | None): ...", "changed implementation Medium"),
            ("def fire(a): ...", "def fire(*args, **kwargs): ...", "changed implementation Medium"),
            ("def fire(a: str = None): ...", "def fire(a: str | None = None): ...", "changed implementation Medium"),
            ("def fire(a: str | None = 'x'): ...", "def fire(a: str = 'x'): ...", "changed parameter_type Critical"),
            ("def fire(a=1): ...", "ONE = 1\ndef fire(a=ONE): ...", "changed implementation Medium"),
            ("def fire(a=N): ...\nN = 1", "def fire(a=N): ...\nN = 2", "changed default_value High"),
            ("def fire(a): ...", "def fire(a: int): ...", "changed implementation Medium"),
            ("def fire():\n if a:\n  b\n  c", "def fire():\n if a:\n  b\n c", "changed implementation Medium"),
            ("def fire(a='x'): b", "def fire(\n  a=\"x\",\n):\n  '''New.'''\n  b  # why", ""),
            ("def fire(): return 1", "def ignite(): return 1", "renamed export Critical"),
            ("def fire(): return 1", "class Kiln:\n  def fire(self): ...", "removed export Critical"),
            ("def fire(): ...", "@deprecated('no')\ndef fire(): ...", "deprecated export High"),
            (
                "def fire(a): ...",
                "def fire(a):\n '''\n .. deprecated:: 3\n  Passing a set is deprecated.\n '''\n ...",
                "",
            ),
            (
                "def fire(a): ...",
                "def fire(a):\n '''\n .. deprecated:: 3\n  ``fire`` is deprecated. Use an option of bake.\n '''",
                "deprecated export High",
            ),
            (
                "def fire(a): ...",
                "def fire(a):\n '''\n .. deprecated:: 3\n\n  The `a` parameter will go.\n '''\n ...",
                "",
            ),
            (
                "class fire:\n def __init__(self, a): ...",
                "class fire:\n '''\n .. deprecated:: 3\n  *a* in favor of *b*.\n '''\n def __init__(self, a): ...",
                "",
            ),
            ("def fire(**a): ...", "def fire(**a):\n '''\n .. deprecated:: 3\n\n  `cone` will go.\n '''\n ...", ""),
            ("def fire(): a", "def fire():\n warn('no', DeprecationWarning)\n a", "deprecated export High"),
            ("def fire(): a", "def fire():\n if a:\n  warn('no', DeprecationWarning)", "changed implementation Medium"),
            ("def fire(): ...", "from clay import *", "unverifiable"),
            ("def fire(): ...", "from clay import fire", "unverifiable"),
            ("def fire(): ...", "def __getattr__(name): ...", "unverifiable"),
            ("def fire(): ...", "fire = make()", "unverifiable"),
        ],
    );
}

#[test]
fn python_classes() {
    assert_classes(
        "kiln/core.py",
        &[
            (
                "class fire(A): ...\nclass A:\n def a(s, b): ...",
                "class fire(A):\n def a(s): ...\nclass A:\n def a(s, b): ...",
                "changed parameter_count Critical",
            ),
            ("class fire(A): ...", "class fire(B): ...", "changed inheritance Critical"),
            ("class fire(object): ...", "class fire: ...", "changed implementation Medium"),
            ("class fire:\n def a(s): ...\n b = 1", "class fire:\n b = 1", "changed interface Critical"),
            ("class fire:\n def _a(s): ...\n b = 1", "class fire:\n b = 1", "changed implementation Medium"),
            ("class fire(Enum):\n A = 1\n B = 2", "class fire(Enum):\n A = 1", "changed interface Critical"),
            (
                "class fire:\n def __init__(s): ...",
                "class fire:\n def __init__(s, a): ...",
                "changed required_parameter High",
            ),
        ],
    );
}

#[test]
fn typescript() {
    assert_classes(
        "src/core.ts",
        &[
            ("export function fire(a: A) {}", "function fire(a: A) {}", "removed export Critical"),
            ("export function fire(a: A) {}", "function fire(a: A) {}\nexport { fire }", ""),
            ("export function fire(a: A) {}", "export const fire = (a: A) => {}", "changed implementation Medium"),
            ("export function fire(a?: A) {}", "export function fire(a: A) {}", "changed required_parameter High"),
            (
                "export function fire(o: { a: A }) {}",
                "export function fire(o: { a: A; b?: B }) {}",
                "changed optional_parameter Medium",
            ),
            ("export function fire() {}", "/** @deprecated */\nexport function fire() {}", "deprecated export High"),
            (
                "export interface fire { a: string }",
                "export interface fire { b: string }",
                "changed interface Critical",
            ),
            ("export type fire = 'a' | 'b'", "export type fire =\n  | \"a\"\n  | \"b\";", ""),
        ],
    );
}

#[test]
fn rust_and_go() {
    assert_classes(
        "src/lib.rs",
        &[
            ("pub fn fire(a: u8) {}", "pub fn fire(a: u16) {}", "changed parameter_type Critical"),
            ("pub fn fire() {}", "pub fn fire() -> u8 { 1 }", "changed implementation Medium"),
            ("pub fn fire() {}", "fn fire() {}", "removed export Critical"),
            ("pub fn fire() {}", "#[deprecated]\npub fn fire() {}", "deprecated export High"),
        ],
    );
    assert_classes(
        "kiln.go",
        &[
            ("func fire(a int) {}", "func fire(a, b int) {}", "changed required_parameter High"),
            ("func fire() {}", "// Deprecated: too hot.\nfunc fire() {}", "deprecated export High"),
        ],
    );
}

#[test]
fn a_report_shows_both_signatures_and_the_lines_to_rewrite() {
    let forge =
        Forge::new(&[("kiln/core.py", "def fire(pot, heat=900): ...\ndef cool(): ...\ndef glaze(): return 1\n")]);
    let entries = ["fire kiln/core.py:1", "cool kiln/core.py:2", "glaze kiln/core.py:3"].map(entry);
    forge.skill(
        &entries,
        "Call `fire(pot, heat)`. [SRC:kiln/core.py:L1]\nA misfire is rare.\nThen `glaze()`, and fire again.\n",
    );
    forge.commit(&[("kiln/core.py", "def fire(pot): ...\n\ndef cool(): ...\n"), ("kiln/__init__.py", "")]);
    insta::assert_snapshot!(forge.audit("drift", &[]).transcript());
    let report = forge.report("drift", &[]);
    assert_eq!(report["drift_score"], "CRITICAL");
    assert_eq!(report["findings"].as_array().unwrap().len(), 3);
}

#[test]
fn only_what_reaches_fail_on_fails() {
    let forge = Forge::new(&[("kiln/core.py", "def fire(): a\n")]);
    forge.skill(&[entry("fire kiln/core.py:1")], "").commit(&[("kiln/core.py", "def fire(): b\n")]);
    assert_eq!(forge.report("drift", &[])["drift_score"], "SIGNIFICANT");
    assert_eq!([forge.audit("drift", &[]).status, forge.audit("drift", &["--fail-on", "medium"]).status], [0, 2]);
}

#[test]
fn a_maps_own_mistakes_are_no_drift() {
    let forge = Forge::new(&[("kiln/core.py", "\ndef fire(a): ...\n")]);
    let wrong = with(entry("fire kiln/core.py:1"), json!({ "params": ["x", "y"] }));
    forge
        .skill(&[wrong, entry("invented kiln/core.py:2")], "")
        .commit(&[("kiln/core.py", "\ndef fire(a): ...\n# End.\n")]);
    let report = forge.report("drift", &[]);
    assert_eq!((changes(&report), tally(&report, "lines")), (vec![], [1, 0, 1]));
}

#[test]
fn a_move_is_told_from_a_namesake() {
    let forge = Forge::new(&[("kiln/a.py", "def fire(): ...\ndef cool(): ...\n"), ("kiln/b.py", "def cool(): ...\n")]);
    forge.skill(&["fire kiln/a.py:1", "cool kiln/a.py:2"].map(entry), "");
    forge.commit(&[("kiln/a.py", ""), ("kiln/b.py", "def cool(): ...\ndef fire(): ...\n")]);
    assert_eq!(changes(&forge.report("drift", &[])), ["cool removed export Critical", "fire moved export Medium"]);
}

#[test]
fn the_entry_point_says_what_is_added_and_withdrawn() {
    let core = "def fire(): ...\ndef cool(): ...\n";
    let forge = Forge::new(&[("kiln/__init__.py", "from .core import fire, cool\n"), ("kiln/core.py", core)]);
    forge.skill(&["fire kiln/core.py:1", "cool kiln/core.py:2"].map(entry), "");
    forge.commit(&[
        ("kiln/__init__.py", "from .core import fire, a\n"),
        ("kiln/core.py", &format!("{core}a = b = 1\n")),
    ]);
    assert_eq!(changes(&forge.report("drift", &[])), ["a added export Medium", "cool removed export Critical"]);
    forge.commit(&[("kiln/__init__.py", "from .core import *\nc = 1\nd = 2\n")]);
    assert_eq!(
        changes(&forge.report("drift", &[])),
        ["a", "b", "c", "d"].map(|name| format!("{name} added export High"))
    );
}

#[test]
fn scripts_are_compared_with_their_originals() {
    let forge = Forge::new(&[("a.sh", "a\n"), ("b.sh", "b\n"), ("c.sh", "c\n")]);
    let files = ["a.sh", "b.sh", "c.sh"].map(|name| json!({ "file_name": name, "source_file": name }));
    forge.skill(&[], "").amend(MAP, json!({ "file_entries": files })).shell("rm upstream/b.sh");
    forge.commit(&[("a.sh", "z\n"), ("c.sh", "c\r\n")]);
    assert_eq!(changes(&forge.report("drift", &[])), ["a.sh changed file Medium", "b.sh removed file Critical"]);
}

#[test]
fn a_composed_stack_drifts_with_its_constituents() {
    let forge = Forge::new(&[]);
    let parts = ["clay", "glaze"].map(|name| json!({ "skill_name": name, "metadata_hash": "0".repeat(64) }));
    forge.skill_named("clay", &[], "").skill(&[], "").amend(MAP, json!({ "constituents": parts }));
    assert_eq!(
        changes(&forge.report("drift", &[])),
        ["clay changed constituent High", "glaze removed constituent Medium"]
    );
}

/// A pin at `v1.0.0`, with `fire` one line further down at each later tag.
fn released() -> Forge {
    let forge = Forge::new(&[("kiln/core.py", "def fire(): ...\n")]);
    forge.skill(&[entry("fire kiln/core.py:1")], "").amend(METADATA, json!({ "source_ref": "v1.0.0" }));
    forge.shell("git -C upstream tag v1.0.0");
    for (index, tag) in ["v1.9.0", "v1.10.0", "v2.0.0-rc.1", "glaze@3.0.0"].iter().enumerate() {
        forge.commit(&[("kiln/core.py", &format!("{}def fire(): ...\n", "\n".repeat(index + 1)))]);
        forge.shell(&format!("git -C upstream tag -a -m release {tag}"));
    }
    forge
}

#[test]
fn revisions() {
    let forge = released();
    for (to, line) in [("latest", 3), ("v1.9.0", 2), ("1.9.0", 2), ("main", 5), ("HEAD~1", 4)] {
        assert_eq!(forge.report("drift", &["--to", to])["changes"][0]["new"]["line"], line, "{to}");
    }
    insta::assert_snapshot!(forge.audit("drift", &["--to", "v7"]).transcript());
}

#[test]
fn a_clone_with_nothing_later_says_so() {
    let forge = released();
    forge.shell("git -C upstream checkout -q v1.0.0");
    assert!(forge.audit("drift", &[]).stdout.contains("HEAD is no later than the pin"));
    forge.shell("git -C upstream tag -d v1.9.0 v1.10.0");
    insta::assert_snapshot!(forge.audit("drift", &[]).transcript());
}

#[test]
fn fetch_asks_the_remote_and_leaves_the_clone_alone() {
    let forge = released();
    forge.shell("mv upstream remote; git clone -q --depth 1 -b v1.0.0 file://$PWD/remote upstream");
    let (remote, refs) = (forge.path("remote"), forge.shell("git -C upstream show-ref"));
    let alone = forge.audit("drift", &[]);
    assert!(alone.status == 3 && alone.stdout.contains("this clone is shallow"), "{}", alone.transcript());
    for (to, line) in [(&["--to", "latest"][..], 3), (&[], 5)] {
        let report = forge.report("drift", &[to, &["--fetch-from", remote.to_str().unwrap()]].concat());
        assert_eq!(report["changes"][0]["new"]["line"], line, "{report:#}");
    }
    assert_eq!(forge.shell("git -C upstream show-ref"), refs);
}

#[test]
fn a_plain_folder_has_no_history() {
    let forge = released();
    forge.shell("rm -rf upstream/.git");
    assert_eq!(forge.audit("drift", &[]).status, 3);
    assert_eq!(forge.report("drift", &[])["drift_score"], Value::Null);
}

#[test]
fn python_spellings_of_one_contract() {
    assert_classes(
        "kiln/core.py",
        &[
            (
                "def fire(a: Pot) -> List[Pot]: ...\nPot = TypeVar('Pot')",
                "def fire(a: Ware) -> list[Ware]: ...\nWare = TypeVar('Ware')",
                "changed implementation Medium",
            ),
            ("def fire(a: Pot): ...\nPot = TypeVar('Pot')", "def fire(a: int): ...", "changed parameter_type Critical"),
            ("fire: int = 9", "fire: Final = 9", "changed implementation Medium"),
            ("class fire(Dict[str, int]): ...", "class fire(dict[str, int]): ...", "changed implementation Medium"),
            ("class fire(A, Generic[T]): ...", "class fire[T](A): ...", "changed implementation Medium"),
            (
                "class fire(Oven): ...\nfrom clay import Oven",
                "class fire(Base): ...\nfrom clay import Oven as Base",
                "changed implementation Medium",
            ),
            ("class fire(metaclass=ABCMeta): ...", "class fire(ABC): ...", "changed implementation Medium"),
            (
                "@overload\ndef fire(a): ...\ndef fire(a, b=0): ...",
                "def fire(a, b=0): ...",
                "changed implementation Medium",
            ),
            ("class fire(A, B): ...", "class fire(B, A): ...", "changed implementation Medium"),
            (
                "def fire(a, b=0): ...",
                "@overload\ndef fire(a): ...\n@overload\ndef fire(a, b): ...\ndef fire(a, b=0): ...",
                "changed implementation Medium",
            ),
        ],
    );
}

#[test]
fn python_members_and_notices() {
    assert_classes(
        "kiln/core.py",
        &[
            (
                "class fire(ValueError):\n a = 1\n b = 2",
                "class fire(ValueError):\n a = 1",
                "changed interface Critical",
            ),
            (
                "class fire(TypedDict):\n a: A\n b: B\nfrom typing import TypedDict",
                "class fire(TypedDict):\n a: A\nfrom typing import TypedDict",
                "changed interface Critical",
            ),
            ("class fire(dict):\n def get(s): ...", "class fire(dict): ...", "unverifiable"),
            (
                "class fire(Oven):\n a = 1\nfrom clay import Oven",
                "class fire(Oven): ...\nfrom clay import Oven",
                "unverifiable",
            ),
            ("class fire:\n @classmethod\n def a(c): ...", "class fire:\n def a(s): ...", "changed signature Critical"),
            (
                "def fire(a): ...",
                "def fire(a):\n '''Heat.\n\n :param a: pot\n\n .. deprecated:: 3\n '''",
                "deprecated export High",
            ),
            ("def fire(a): ...", "def fire(a):\n '''Heat.\n\n Args:\n  a: pot\n   Deprecated: unused.\n '''\n ...", ""),
            ("def fire(): a", "def fire():\n warn('fire is deprecated', FutureWarning)", "deprecated export High"),
        ],
    );
}

#[test]
fn typescript_spellings_of_one_contract() {
    assert_classes(
        "src/core.ts",
        &[
            (
                "export function fire(o: { a: A }) {}",
                "interface O { a: A } export function fire(o: O) {}",
                "changed implementation Medium",
            ),
            (
                "export class fire { a(): fire {} }",
                "export class fire { a(): this {} }",
                "changed implementation Medium",
            ),
            (
                "export class fire { #heat = 1; a() {} }",
                "export class fire { a() {} }",
                "changed implementation Medium",
            ),
            (
                "export function fire<T>(a: T[]) {}",
                "export function fire<Ware>(a: Ware[]) {}",
                "changed implementation Medium",
            ),
            (
                "export function fire<Key, Item>(a: Map<Key, Item>) {}",
                "export function fire<Key, Item>(a: Map<Item, Key>) {}",
                "changed parameter_type Critical",
            ),
            (
                "export function fire(done: (a: A) => void) {}",
                "export function fire(done: (pot: A) => void) {}",
                "changed implementation Medium",
            ),
            (
                "export function fire(done: (a: A) => void) {}",
                "export function fire(done: (a: B) => void) {}",
                "changed parameter_type Critical",
            ),
            ("export type fire = { a: A }", "export type fire = { b?: B; a: A }", "changed implementation Medium"),
            (
                "export type fire = Base & { a: A }",
                "export interface fire extends Base { a: A }",
                "changed implementation Medium",
            ),
            ("export type fire = { a: A, b: B }", "export type fire = {\n  a: A;\n  b: B;\n};", ""),
            (
                "export interface fire extends A, B {}",
                "export interface fire extends B, A {}",
                "changed implementation Medium",
            ),
            (
                "export class fire<T> extends A<T> {}",
                "export class fire<Ware> extends A<Ware> {}",
                "changed implementation Medium",
            ),
        ],
    );
}

#[test]
fn typescript_members_and_exports() {
    assert_classes(
        "src/core.ts",
        &[
            ("export type fire = { a: A; b: B }", "export type fire = { a: A }", "changed interface Critical"),
            ("export type fire = { a: string }", "export type fire = { a: number }", "changed signature Critical"),
            (
                "export type fire = { [K in A]: string }",
                "export type fire = { [K in A]: number }",
                "changed interface Critical",
            ),
            ("export interface fire { a?: A }", "export interface fire { a: A }", "changed interface Critical"),
            (
                "export interface fire { (a: string): void }",
                "export interface fire { (a: number): void }",
                "changed parameter_type Critical",
            ),
            ("export class fire { a() {} }", "export class fire { private a() {} }", "changed interface Critical"),
            ("export class fire { static a() {} }", "export class fire { a() {} }", "changed signature Critical"),
            ("export function fire() {}", "export default function fire() {}", "removed export Critical"),
            (
                "function fire() {}\nexport { fire }",
                "function fire() {}\nexport { fire as burn }",
                "renamed export Critical",
            ),
            ("export default function fire() {}", "export default function burn() {}", ""),
            ("export namespace fire { export const a = 1 }", "export namespace fire {}", "changed interface Critical"),
            ("export const fire = 1", "/** @deprecated */ export const fire = 1", "deprecated export High"),
            (
                "export const fire = 1",
                "/** @deprecated */ export const a = 1\nexport const fire = 1",
                "changed location Low",
            ),
        ],
    );
}

#[test]
fn a_name_that_still_imports_has_only_moved() {
    let python = ["kiln/__init__.py", "kiln/core.py", "kiln/oven.py"];
    let typescript = ["src/index.ts", "src/core.ts", "src/oven.ts"];
    let (import, export, def) = ("from .core import fire", "export { fire } from './core'", "def fire(): ...");
    let (function, interface) = ("export function fire() {}", "export interface fire { a: A }");
    for (files, old, new) in [
        (python, [import, def, ""], ["from .oven import burn as fire", "", "def burn(): ..."]),
        (python, [import, def, def], ["from .oven import fire", "", def]),
        (python, [import, def, ""], ["from .core import burn as fire", "def burn(): ...", ""]),
        (
            typescript,
            [export, function, ""],
            ["export { burn as fire } from './oven'", "", "export function burn() {}"],
        ),
        (typescript, ["", function, ""], ["", "", "export const fire = () => {}"]),
        (typescript, ["", interface, ""], ["", "", "export type fire = { a: A }"]),
    ] {
        let tree = |texts: [&'static str; 3]| Vec::from_iter(files.into_iter().zip(texts));
        let forge = Forge::new(&tree(old));
        forge.skill(&[entry(&format!("fire {}:1", files[1]))], "").commit(&tree(new));
        assert_eq!(changes(&forge.report("drift", &[])), ["fire moved export Medium"], "{new:?}");
    }
}
