//! `drift`: what the pages claim beyond the map, changes that only a type shows, and one change for one cause.

use serde_json::{Value, json};

use crate::drift::{assert_classes, changes};
use crate::forge::{Forge, MAP, entry};
use crate::rows::broken_lines;

pub(crate) const INIT: &str = "kiln/__init__.py";
const HARMLESS: &str = "changed implementation Medium";
const INTERFACE: &str = "changed interface Critical";
pub(crate) const PARAMETER: &str = "changed parameter_type Critical";

pub(crate) fn drift(file: &str, [old, new]: [&str; 2], entries: &[&str], body: &str) -> Value {
    let forge = Forge::new(&[(file, old)]);
    let entries: Vec<_> = entries.iter().map(|spec| entry(&spec.replace(':', &format!(" {file}:")))).collect();
    forge.skill(&entries, body).commit(&[(file, new)]);
    forge.report("drift", &[])
}

pub(crate) fn grave(report: &Value) -> Vec<String> {
    changes(report).into_iter().filter(|change| change.ends_with("Critical") || change.ends_with("High")).collect()
}

#[test]
fn what_the_pages_document_is_compared_whatever_the_map_holds() {
    let old = "class Oven:\n    def load(self, pot): ...\ndef cool(pot, fan=False): ...\ndef vent(): ...\n";
    let new = "class Oven:\n    def load(self): ...\ndef cool(pot): ...\n";
    let body = "## API\n\n### `cool(pot, fan=False)`\n\n### `Oven.load(pot)`\n";
    let report = drift(INIT, [old, new], &["Oven:1"], body);
    assert_eq!(changes(&report), ["Oven changed parameter_count Critical", "cool changed parameter_count Critical"]);
    assert_eq!(Value::from_iter([0, 1].map(|it| report["changes"][it]["entry_index"].clone())), json!([0, null]));
}

#[test]
fn a_repin_moves_such_a_citation_and_adds_nothing_to_the_map() {
    let code = "def fire(): ...\ndef cool(): ...\n";
    let forge = Forge::new(&[(INIT, code)]);
    forge.skill(&[entry("fire kiln/__init__.py:1")], "### `cool()` [SRC:kiln/__init__.py:L2]\n");
    forge.commit(&[(INIT, &format!("\n{code}"))]);
    assert_eq!(forge.audit("drift", &["--repin"]).status, 0);
    assert!(!forge.read(MAP).contains("cool") && forge.audit("verify", &[]).status == 0);
}

#[test]
fn a_callback_that_is_handed_less_breaks_its_writers() {
    let taking =
        |handler: &str| format!("export function fire(on: Handler<string>) {{}}\ntype Handler<T> = {handler}\n");
    let old = taking("(pot: { size: T; glaze: T }, done: () => void) => void");
    let cases = [
        (taking("(pot: { size: T; glaze: T }) => void"), PARAMETER),
        (taking("(pot: { size: T }, done: () => void) => void"), PARAMETER),
        (taking("(pot: { size: T; glaze: T }, done?: () => void) => void"), PARAMETER),
        (taking("(pot: { size: number; glaze: T }, done: () => void) => void"), PARAMETER),
        (taking("(jar: { size: T; glaze: T; cone: T }, done: () => void, more: T) => void"), ""),
        (taking("(pot: { size: T; glaze: 'matte' }, done: () => void) => void"), ""),
        (taking("(...all: Arguments) => void"), ""),
    ];
    assert_classes("index.ts", &Vec::from_iter(cases.iter().map(|(new, class)| (&*old, &**new, *class))));
}

#[test]
fn the_keys_of_a_constant_object() {
    let old = "export const fire = { Slow: 1, 'Fast': 2 } as const";
    assert_classes(
        "index.ts",
        &[
            (old, "export const fire = Object.freeze({ Slow: 1 })", INTERFACE),
            (old, "export const fire = { Fast: 2, Slow: 1, Idle: 0 } as const", HARMLESS),
            (old, "export const fire = { Slow: 1, ...others } as const", HARMLESS),
            (old, "export const fire = { Slow: 1 } as Speeds", HARMLESS),
            ("export const fire = { Slow: 1, /** @internal */ Fast: 2 }", "export const fire = { Slow: 1 }", HARMLESS),
            (
                "export function fire(on: (a: 1 | 2) => boolean) {}",
                "export function fire(on: (a: 1) => void) {}",
                HARMLESS,
            ),
        ],
    );
}

#[test]
fn an_attribute_of_self_counts_where_the_skill_names_it() {
    let old = "class Oven:\n    def __init__(self):\n        self.heat = 1\n";
    let gone = "class Oven:\n    def __init__(self): ...\n";
    let inherited =
        "class Oven(Base):\n    def __init__(self): ...\nclass Base:\n    def start(self):\n        self.heat = 1\n";
    let served = format!("{gone}    def __getattr__(self, name):\n        return load(name)\n");
    for (new, body, count) in
        [(gone, "`heat`", 1), (gone, "The heat.", 0), (inherited, "`heat`", 0), (&served, "`heat`", 0)]
    {
        assert_eq!(grave(&drift(INIT, [old, new], &["Oven:1"], body)).len(), count, "{new} {body}");
    }
}

#[test]
fn another_way_to_write_the_same_is_no_break() {
    let types = "\nclass Meta(type): ...\nclass Base: ...\nclass Other: ...\nDefault = Base\nSLOW = FIRST\nFIRST = 1\n";
    let cases = [
        ("class fire(six.with_metaclass(Meta, Base)): ...", "class fire(Base, metaclass=Meta): ...", HARMLESS),
        (
            "class fire(with_metaclass(Meta, Base)): ...",
            "class fire(metaclass=Meta): ...",
            "changed inheritance Critical",
        ),
        ("def fire(a=Base): ...", "def fire(a=Default): ...", HARMLESS),
        ("def fire(a=1): ...", "def fire(a=SLOW): ...", HARMLESS),
        ("def fire(a: int | Set[int]): ...", "def fire(a: int | AbstractSet[int] | None): ...", HARMLESS),
        ("def fire(a: int | np.A): ...", "def fire(a: int | np.B | None): ...", "unverifiable"),
        ("def fire(a: Callable[[str | None], int]): ...", "def fire(a: Callable[[str], int]): ...", "unverifiable"),
        ("def fire(a=Other): ...", "def fire(a=Default): ...", "changed default_value High"),
    ];
    let cases = cases.map(|(old, new, class)| (old.to_owned() + types, new.to_owned() + types, class));
    assert_classes(INIT, &Vec::from_iter(cases.iter().map(|(old, new, class)| (&**old, &**new, *class))));
}

#[test]
fn a_new_type_parameter_stands_for_its_default() {
    let old = "impl Oven { pub fn fire(&self) -> &Gas { a } }\npub struct Gas;\npub struct Wood;\npub struct Oven;";
    let with = |default: &str| {
        format!(
            "impl<G> Oven<G> {{ pub fn fire(&self) -> &G {{ a }} }}\npub struct Gas;\npub struct Wood;\npub struct Oven<F = {default}>(F);"
        )
    };
    assert_classes(
        "src/lib.rs",
        &[(old, &with("Gas"), HARMLESS), (old, &with("Wood"), "changed return_type Critical")],
    );
}

#[test]
fn a_renamed_parameter_is_named() {
    for (file, old, new, detail) in [
        (
            INIT,
            "def fire(pot, heat=9): ...",
            "def fire(pot, cone=9): ...",
            "`heat` is gone, and `cone` is in its place",
        ),
        (INIT, "def fire(pot, heat=9): ...", "def fire(pot, fuel='gas'): ...", "`heat` is gone"),
        (
            "index.ts",
            "export function fire(o: { heat?: number; a?: string }) {}",
            "export function fire(o: { a?: string; cone?: number }) {}",
            "`heat` is gone, and `cone` is in its place",
        ),
    ] {
        assert_eq!(drift(file, [old, new], &["fire:1"], "")["changes"][0]["details"][0], detail);
    }
}

#[test]
fn a_change_of_a_base_is_reported_once_with_those_it_reaches() {
    let heirs = "class Gas(Base): ...\nclass Wood(Base):\n    def stoke(self): ...\nclass Pit(Base): ...\n";
    let old = format!("class Base:\n    def __init__(self, size=1): ...\n    def load(self): ...\n{heirs}");
    let new = format!(
        "class Base:\n    def __init__(self): ...\n    def fill(self): ...\n{}",
        heirs.replace("stoke", "poke")
    );
    let body = "```python\nimport kiln\nkiln.Pit(size=2)\nkiln.Gas().load()\n```\n";
    let summary = |report: Value| {
        let line = |it: &Value| json!([it["export"], it["reaches"], it["broken_examples"].as_array().unwrap().len()]);
        Value::from_iter(report["changes"].as_array().unwrap().iter().map(line))
    };
    let with_base = drift(INIT, [&old, &new], &["Gas:4", "Wood:5", "Pit:7", "Base:1"], body);
    assert_eq!(summary(with_base), json!([["Wood", null, 0], ["Base", ["Gas", "Wood", "Pit"], 2]]));
    let without = drift(INIT, [&old, &new], &["Gas:4", "Pit:7"], body);
    assert_eq!(summary(without), json!([["Gas", ["Pit"], 2]]));
}

#[test]
fn each_type_that_drops_its_base_has_a_change_of_its_own() {
    let old = "class Base:\n    def load(self): ...\nclass Gas(Base): ...\nclass Pit(Base): ...\n";
    assert_eq!(grave(&drift(INIT, [old, &old.replace("(Base)", "")], &["Gas:3", "Pit:4"], "")).len(), 2);
}

#[test]
fn go_promotes_a_method_once_and_deprecates_a_group() {
    let old =
        "package kiln\ntype Base struct{}\nfunc (Base) Load() {}\ntype Oven struct{ Base }\nconst (\n\tSlow = 1\n)\n";
    let new =
        "package kiln\ntype Base struct{}\n\ntype Oven struct{ Base }\n// Deprecated: no.\nconst (\n\tSlow = 1\n)\n";
    let report = drift("kiln.go", [old, new], &["Base:2", "Base.Load:3", "Oven:4", "Slow:6"], "");
    assert_eq!(grave(&report), ["Base.Load removed export Critical", "Slow deprecated export High"]);
    let fields = [
        "package kiln\ntype Oven struct{ Size int }",
        "package kiln\ntype Oven struct{ Base }\ntype Base struct{ Size int }",
    ];
    assert_eq!(grave(&drift("kiln.go", fields, &["Oven:2"], "")), ["Oven changed interface Critical"]);
}

#[test]
fn what_was_hidden_at_the_pin_counts_only_where_it_is_taught() {
    let old = "#[doc(hidden)] pub fn fire(a: u8) {}\n#[doc(hidden)] pub mod inner { pub fn vent() {} }\n";
    let new = "#[doc(hidden)] pub fn fire() {}\n#[doc(hidden)] pub mod inner { #[doc(hidden)] pub fn vent() {} }\n";
    let report = |body| drift("src/lib.rs", [old, new], &["fire:1", "vent:2"], body);
    assert_eq!(grave(&report("Clay.")), [""; 0]);
    assert_eq!(grave(&report("Call `fire` and `vent`.")), ["fire changed parameter_count Critical"]);
}

#[test]
fn an_accepted_repin_has_one_verdict() {
    let forge = Forge::new(&[(INIT, "def fire(pot, heat): ...\n")]);
    forge.skill(&[entry("fire kiln/__init__.py:1")], "").commit(&[(INIT, "def fire(pot): ...\n")]);
    let run = forge.audit("drift", &["--repin", "--accept", "--also", "markdown=review.md"]);
    assert!(run.status == 0 && !run.stdout.contains("CRITICAL"), "{}", run.transcript());
    assert!(forge.read("review.md").contains("Approve with Comments") && !forge.read("review.md").contains("Block"));
}

#[test]
fn a_use_of_what_is_gone_has_its_row_even_where_no_absence_can_be_proved() {
    let forge = Forge::new(&[("go.mod", "module example.com/kiln\n"), ("kiln.go", "package kiln\nfunc Fire() {}\n")]);
    forge.skill(&[entry("Fire kiln.go:2")], "```go\nkiln.Vent()\nkiln.Fire()\n```\n");
    forge.commit(&[("kiln.go", "package kiln\n")]);
    assert_eq!(forge.report("drift", &[])["changes"][0]["broken_examples"][0]["line"], 8);
}

#[test]
fn a_call_that_heads_a_line_has_its_row() {
    let code = ["def fire(pot=1, heat=9): ...\n", "def fire(pot=1): ...\n"];
    let report = drift(
        INIT,
        code,
        &["fire:1"],
        "## API\n\n- `@kiln.fire(heat=True)`: heats.\n- `@kiln.fire(pot=2)`: does not.\n",
    );
    assert_eq!(broken_lines(&report), [8]);
}

#[test]
fn a_member_that_examples_still_reach_is_not_gone_with_its_type() {
    let code = |name: &str| {
        format!(
            "export function fire(): {name} {{}}\nexport interface {name} {{ {} }}\n",
            if name == "Heat" { "cone: 1" } else { "cone: 1; soak: 2" }
        )
    };
    let forge = Forge::new(&[("package.json", r#"{"name": "kiln"}"#), ("index.ts", &code("Heat"))]);
    forge.skill(&[], "```ts\nimport { fire } from 'kiln'\nfire().cone\n```\n").commit(&[("index.ts", &code("Firing"))]);
    assert_eq!(grave(&forge.report("drift", &[])), [""; 0]);
}

#[test]
fn so_has_a_decorator_in_a_sentence() {
    let code = ["def fire(pot=1, heat=9): ...\n", "def fire(pot=1): ...\n"];
    let report =
        drift(INIT, code, &["fire:1"], "```python\nimport kiln\n```\n\nPut `@kiln.fire(heat=True)` above it.\n");
    assert_eq!(report["changes"][0]["broken_examples"][0]["line"], 10);
}

#[test]
fn an_heir_that_overrides_has_a_change_of_its_own() {
    let old = "class Base:\n    def load(self, a=1): ...\nclass Gas(Base):\n    pass\n";
    let new = old.replace("a=1", "a=2").replace("pass", "def load(self, a=3): ...");
    assert_eq!(grave(&drift(INIT, [old, &new], &["Base:1", "Gas:3"], "")).len(), 2);
}

#[test]
fn a_namesake_from_another_module_is_another_default() {
    let code = |module: &str| format!("from . import a, b\ndef fire(read={module}.load): ...\n");
    let forge = Forge::new(&[
        (INIT, &code("a")),
        ("kiln/a.py", "def load(): return 1\n"),
        ("kiln/b.py", "def load(): return 2\n"),
    ]);
    forge.skill(&[entry("fire kiln/__init__.py:2")], "").commit(&[(INIT, &code("b"))]);
    assert_eq!(grave(&forge.report("drift", &[])), ["fire changed default_value High"]);
}

#[test]
fn a_derive_macro_is_not_hidden_with_its_function() {
    let old = "#[proc_macro_derive(Fire)]\npub fn fire(input: TokenStream) -> TokenStream { input }\n";
    assert_eq!(grave(&drift("src/lib.rs", [old, ""], &["Fire:2"], "")), ["Fire removed export Critical"]);
}

fn details(file: &str, code: [&str; 2], entry: &str) -> Value {
    drift(file, code, &[entry], "")["changes"][0]["details"].clone()
}

#[test]
fn a_detail_says_what_a_caller_sees() {
    let dropped = ["export function brand(pot: object, name: string) {}", "export function brand(name: string) {}"];
    assert_eq!(details("index.ts", dropped, "brand:1"), json!(["`pot` is gone", "`name` has another position"]));
    let split = [
        "export function fire(cone?: string): number {}",
        "export function fire(): 'a'\nexport function fire(cone: string): 'b'\nexport function fire(cone?: string): string {}",
    ];
    let said = details("index.ts", split, "fire:1").to_string();
    assert!(said.contains("not `number`") && !said.contains("`string`") && !said.contains("required"), "{said}");
    let class = "class Day:\n    def add(self): ...\n";
    let alias = [format!("{class}day = Day\n"), format!("{class}def day(): ...\n")];
    assert_eq!(details(INIT, [&alias[0], &alias[1]], "day:3"), json!(["its kind is function, not class"]));
}

#[test]
fn a_standard_interface_supplies_only_its_own_methods() {
    let code = |members: &str| format!("package kiln\nimport \"fmt\"\ntype Flag interface {{\n{members}\n}}\n");
    let grave_with = |old, new| grave(&drift("kiln.go", [&code(old), &code(new)], &["Flag:3"], ""));
    assert_eq!(grave_with("fmt.Stringer\nApply()", "fmt.Stringer"), [format!("Flag {INTERFACE}")]);
    assert_eq!(grave_with("fmt.Stringer", "String() string"), [""; 0]);
    assert_eq!(grave_with("String() string", "fmt.Stringer"), [""; 0]);
}

#[test]
fn neither_a_comment_nor_a_class_attribute_keeps_a_name_alive() {
    let forge = Forge::new(&[(INIT, "coldest = 1\n")]);
    forge.skill(&[entry("coldest kiln/__init__.py:1")], "").commit(&[
        (INIT, "from .day import Day\n"),
        ("kiln/day.py", "class Day: ...\nDay.coldest = Day()\n"),
        ("kiln/fast.c", "// the coldest day\n"),
    ]);
    assert_eq!(grave(&forge.report("drift", &[])), ["coldest removed export Critical"]);
}

#[test]
fn a_method_goes_with_its_renamed_type() {
    let code = |name: &str| format!("pub struct {name}(u8);\nimpl {name} {{\npub fn open(self) {{}}\n}}\n");
    let report = drift("src/lib.rs", [&code("Iter"), &code("IntoIter")], &["Iter:1", "Iter.open:3"], "");
    assert_eq!(grave(&report), ["Iter renamed export Critical"]);
}

#[test]
fn what_asks_no_more_of_users_is_not_grave() {
    let storage =
        |base| format!("from abc import *\nclass Store({base}):\n    @abstractmethod\n    def read(self): ...\n");
    let picked = |key| {
        format!("export interface R<A> {{ {key}: [A] }}\nexport type Store<A extends R<unknown>> = A['{key}'][0]\n")
    };
    let based = |base| format!("export {base}\nexport interface Store extends Base {{ tag: 1 }}\n");
    for (file, [old, new]) in [
        (INIT, ["with_metaclass(ABCMeta, object)", "ABC"].map(storage)),
        ("index.ts", ["_a", "_b"].map(picked)),
        (
            "index.ts",
            ["", "export function Store(a: 1): Promise<1>\n"]
                .map(|it| format!("\n{it}export async function Store(a: 1) {{}}")),
        ),
        ("index.ts", ["interface Base { a(): void }", "class Base { static make() {}; a(): void {} }"].map(based)),
    ] {
        assert_eq!(grave(&drift(file, [&old, &new], &["Store:2"], "")), [""; 0], "{new}");
    }
}

#[test]
fn a_namesake_from_another_package_is_another_type() {
    let code = |ty| format!("package kiln\nimport \"net/http\"\ntype Request struct{{}}\nfunc Hook(r *{ty}) {{}}\n");
    let [own, other] = ["Request", "http.Request"].map(code);
    for code in [[&*own, &*other], [&*other, &*own]] {
        assert_eq!(grave(&drift("kiln.go", code, &["Hook:4"], "")), [format!("Hook {PARAMETER}")]);
    }
    let moved = other.replace("struct{}", "= http.Request");
    assert_eq!(grave(&drift("kiln.go", [&own, &moved], &["Hook:4"], "")), [""; 0]);
}

#[test]
fn a_prototype_in_a_comment_adds_no_member() {
    let new = "export class Oven {\n  /** See {@link Oven.prototype.or}. */\n  or() {}\n}\n";
    let report = drift("index.ts", ["export class Oven { Or() {} }", new], &["Oven:1"], "");
    assert_eq!(grave(&report), [format!("Oven {INTERFACE}")]);
}

#[test]
fn a_keyword_that_the_body_still_reads_is_not_gone() {
    let graded = |new: &str| grave(&drift(INIT, ["def fire(pot, heat=1): ...\n", new], &["fire:1"], ""));
    assert_eq!(graded("def fire(pot, cone=1, **more): more.pop('heat', cone)\n"), [""; 0]);
    assert_eq!(graded("def fire(pot, **more): more.pop('heat', 1)\n"), ["fire changed signature Critical"]);
    assert_eq!(graded("def fire(pot, cone=1, **more): ...\n"), ["fire changed parameter_count Critical"]);
}

#[test]
fn a_default_may_change_behind_overloads() {
    let overloads =
        "@overload\ndef fire(pot: str, cone: int = ...): ...\n@overload\ndef fire(pot: int, cone: int = ...): ...\n";
    let code = |head: &str, cone: u8| format!("from typing import overload\n{head}def fire(pot, cone={cone}): ...\n");
    for (old, line) in [("", "fire:2"), (overloads, "fire:3")] {
        let graded = |cone| grave(&drift(INIT, [&code(old, 6), &code(overloads, cone)], &[line], ""));
        assert_eq!((graded(6), graded(7)), (vec![], vec!["fire changed default_value High".to_owned()]));
    }
}

#[test]
fn a_variant_is_not_renamed_to_one_that_holds_another_type() {
    let code = ["Draft", "Smoke"].map(|it| format!("pub enum Fault {{\n{it}({it}),\n}}\n"));
    let report = drift("src/lib.rs", [&code[0], &code[1]], &["Fault.Draft:2"], "");
    assert_eq!(grave(&report), ["Fault.Draft removed export Critical"]);
}

#[test]
fn what_one_alternative_requires_is_unproved() {
    let old = "export type Load = { hot?: boolean }\n";
    let new = "export type Load = A | B\ninterface A { hot: boolean }\ninterface B { hot?: boolean }\n";
    assert_eq!(grave(&drift("index.ts", [old, new], &["Load:1"], "")), [""; 0]);
}
