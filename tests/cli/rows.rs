//! `drift` without a map: what only the examples show, and the rows of those that break.

use serde_json::{Value, json};

use crate::changes::{INIT, PARAMETER, drift, grave};
use crate::forge::Forge;

/// Drift of a package without a map, in which one file changes.
pub(crate) fn upgrade(manifest: (&str, &str), file: &str, [old, new]: [&str; 2], body: &str) -> Value {
    let forge = Forge::new(&[manifest, (file, old)]);
    forge.skill(&[], body).commit(&[(file, new)]);
    forge.report("drift", &[])
}

pub(crate) const NPM: (&str, &str) = ("package.json", r#"{"name": "kiln"}"#);

#[test]
fn an_assigned_namespace_may_become_the_file_itself() {
    let old = "declare namespace kiln { function fire(): void\nfunction vent(): void }\nexport = kiln\n";
    let body = "```ts\nimport { fire, vent } from 'kiln'\nfire(); vent()\n```\n";
    let report = upgrade(NPM, "index.d.ts", [old, "export declare function fire(): void\n"], body);
    assert_eq!(grave(&report), ["vent removed export Critical"]);
}

#[test]
fn a_private_type_that_examples_only_call_may_take_another_name() {
    let [old, new] = ["type Firing = { (pot: string): void }", "type Heat = { (pot: string, cone?: 6): void }"];
    let [old, new] = [(old, "Firing"), (new, "Heat")].map(|(own, name)| format!("{own}\nexport const fire: {name}\n"));
    let report = upgrade(NPM, "index.d.ts", [&old, &new], "```ts\nimport { fire } from 'kiln'\nfire('jar')\n```\n");
    assert_eq!(grave(&report), [""; 0]);
}

#[test]
fn a_type_may_become_an_alias_of_a_generic_one() {
    let plain = "package kiln\ntype Gauge struct { Value bool }\n";
    let generic = "package kiln\ntype Gauge = Base[bool]\ntype Base[T any] struct { Value T }\n";
    for code in [[plain, generic], [generic, plain]] {
        assert_eq!(grave(&drift("kiln.go", code, &["Gauge:2"], "")), [""; 0]);
    }
}

#[test]
fn a_use_that_can_no_longer_be_verified_is_listed() {
    let code = ["heat?: 1", "cone?: 1"].map(|key| {
        format!("export function fire(options: Options) {{}}\ninterface Options extends RequestInit {{ {key} }}\n")
    });
    let body = "```ts\nimport { fire } from 'kiln'\nfire({ heat: 1 })\nfire({})\n```\n";
    let report = upgrade(NPM, "index.ts", [&code[0], &code[1]], body);
    let uses: Vec<_> = report["checks"].as_array().unwrap().iter().filter(|it| it["kind"] == "example").collect();
    assert_eq!(Vec::from_iter(uses.iter().map(|it| &it["subject"])), ["heat"]);
    assert!(uses[0]["reason"].as_str().unwrap().starts_with("it held at the pin, and now "));
}

#[test]
fn a_value_that_a_pattern_binds_has_its_row() {
    let code = |method: &str| {
        format!(
            "pub fn next() -> Option<Event> {{}}\npub enum Event {{ Start, Fired(u8, Pot) }}\npub struct Pot;\n\
             impl Pot {{ pub fn {method}(&self) {{}} }}\npub fn load() -> Result<Pot, ()> {{}}\n"
        )
    };
    let body = "```rust\nuse kiln::{Event, load, next};\nmatch next() {\n    Some(Event::Fired(_, ref pot)) => pot.glaze(),\n\
                \x20   Some(Event::Fired(.., pot)) | Some(pot) => pot.glaze(),\n}\nif let Ok(mut jar) = load() { jar.glaze() }\n\
                match load() { Ok(jar) if true => jar.glaze(), Err(jar) => drop(jar) }\n```\n";
    let report = upgrade(CRATE, "src/lib.rs", [&code("glaze"), &code("coat")], body);
    assert_eq!(broken_lines(&report), [9, 12, 13], "{report:#}");
}

/// The lines of the examples that the first change breaks.
pub(crate) fn broken_lines(report: &Value) -> Vec<u64> {
    let broken = report["changes"][0]["broken_examples"].as_array().unwrap();
    broken.iter().map(|it| it["line"].as_u64().unwrap()).collect()
}

#[test]
fn a_call_whose_argument_has_the_old_type_has_its_row() {
    let code = ["def fire(cone: str, pots: int = 1): ...\n", "def fire(cone: int, pots: int = 1): ...\n"];
    let body =
        "```python\nimport kiln\nkiln.fire('six')\nkiln.fire(6)\nkiln.fire(cone)\nkiln.fire('6', pots='two')\n```\n";
    assert_eq!(broken_lines(&drift(INIT, code, &["fire:1"], body)), [8]);
}

#[test]
fn a_class_that_is_the_whole_module_keeps_its_members() {
    let code = |members: &str| format!("class Kiln {{\n{members}}}\nmodule.exports = Kiln\n");
    let body = "```js\nconst Kiln = require('kiln')\nnew Kiln().fire()\nnew Kiln().vent()\n```\n";
    let report = upgrade(NPM, "index.js", [&code("fire() {}\nvent() {}\n"), &code("fire() {}\n")], body);
    assert_eq!((grave(&report), broken_lines(&report)), (vec!["Kiln.vent removed export Critical".into()], vec![9]));
}

pub(crate) const CRATE: (&str, &str) = ("Cargo.toml", "[package]\nname = \"kiln\"\n");

/// The lines of all the examples that break.
pub(crate) fn all_broken_lines(report: &Value) -> Vec<u64> {
    let rows = report["changes"].as_array().unwrap().iter().flat_map(|it| it["broken_examples"].as_array().unwrap());
    rows.map(|it| it["line"].as_u64().unwrap()).collect()
}

#[test]
fn a_literal_that_fits_the_new_type_has_no_row() {
    let code = ["cone, heat, name int", "cone Cone, heat float64, name string"]
        .map(|it| format!("package kiln\ntype Cone int\nfunc Fire({it}) {{}}\n"));
    let body = "```go\nimport \"example.com/kiln\"\nkiln.Fire(6, 900, name)\nkiln.Fire(6, 900, 1)\n```\n";
    let report = upgrade(("go.mod", "module example.com/kiln\n"), "kiln.go", [&code[0], &code[1]], body);
    assert_eq!(all_broken_lines(&report), [9]);
    let code = ["number", "16 | 1000"].map(|it| format!("export function fire(heat: {it}) {{}}\n"));
    let body = "```ts\nimport { fire } from 'kiln'\nfire(1_000); fire(0x10)\nfire(17)\n```\n";
    assert_eq!(all_broken_lines(&upgrade(NPM, "index.ts", [&code[0], &code[1]], body)), [9]);
}

#[test]
fn an_example_proves_that_a_new_type_breaks_callers() {
    let code =
        ["export function fire(cones?: number[]) {}\n", "export function fire<Name extends string>(name?: Name) {}\n"];
    let report =
        |call: &str| upgrade(NPM, "index.ts", code, &format!("```ts\nimport {{ fire }} from 'kiln'\n{call}\n```\n"));
    assert_eq!(grave(&report("fire()")), [""; 0]);
    let report = report("fire([6])");
    assert_eq!((grave(&report), broken_lines(&report)), (vec![format!("fire {PARAMETER}")], vec![8]));
}

#[test]
fn a_type_that_takes_more_arguments_has_its_rows() {
    let code = ["H", "H, F"]
        .map(|it| format!("pub struct Oven<{it}>({it});\nimpl<{it}> Oven<{it}> {{ pub fn new() {{}} }}\n"));
    let body = "```rust\nuse kiln::Oven;\nOven::<()>::new();\nOven::new();\nfn light(oven: Oven<u8>) {}\n```\n";
    assert_eq!(all_broken_lines(&upgrade(CRATE, "src/lib.rs", [&code[0], &code[1]], body)), [8, 10]);
}

#[test]
fn a_result_that_must_now_be_unwrapped_has_its_row() {
    let code = ["Self", "Result<Self>"].map(|result| {
        format!(
            "use std::result;\npub type Result<T> = result::Result<T, ()>;\npub struct Oven;\n\
             impl Oven {{\npub fn new() -> {result} {{}}\npub fn light(&self) {{}}\npub fn iter(&self) {{}}\n}}\n"
        )
    });
    let body = "```rust\nlet oven = kiln::Oven::new();\noven.light();\noven.iter();\n```\n";
    let report = upgrade(CRATE, "src/lib.rs", [&code[0], &code[1]], body);
    assert_eq!(all_broken_lines(&report), [8]);
    let is_unproved = |it: &&Value| it["kind"] == "example" && it["verdict"] == "unverifiable";
    let unproved = report["checks"].as_array().unwrap().iter().filter(is_unproved);
    assert_eq!(Vec::from_iter(unproved.map(|it| &it["subject"])), ["iter"]);
}

#[test]
fn a_name_that_no_example_needs_may_change() {
    let code = ["Kiln", "Oven"].map(|name| format!("class {name} {{ fire() {{}} }}\nmodule.exports = {name}\n"));
    let body = "```js\nconst Kiln = require('kiln')\nnew Kiln().fire()\n```\n";
    assert_eq!(grave(&upgrade(NPM, "index.js", [&code[0], &code[1]], body)), [""; 0]);
    let code = ["Base", "Core"].map(|name| format!("__all__ = ['Oven']\nclass {name}: ...\nclass Oven({name}): ...\n"));
    assert_eq!(grave(&drift(INIT, [&code[0], &code[1]], &["Oven:3"], "")), [""; 0]);
}

#[test]
fn a_member_needs_no_export_of_its_base() {
    let classes = "export class Base { load() {} }\nexport class Oven extends Base {}\n";
    let forge = Forge::new(&[NPM, ("index.ts", "export * from './all'\n"), ("all.ts", classes)]);
    forge.skill(&[], "```ts\nimport { Oven } from 'kiln'\nnew Oven().load()\n```\n");
    forge.commit(&[("index.ts", "export { Oven } from './all'\n")]);
    assert_eq!(grave(&forge.report("drift", &[])), [""; 0]);
}

#[test]
fn a_property_with_a_fixed_key_hides_no_loss() {
    let new = "const KIND = Symbol()\nexport class Oven { constructor() {\n\
               Object.defineProperty(this, KIND, {}); Object.defineProperty(this, 'heat', {}) } }\n";
    let body = "```ts\nimport { Oven } from 'kiln'\nnew Oven().heat\nnew Oven().cone\n```\n";
    assert_eq!(
        all_broken_lines(&upgrade(NPM, "index.ts", ["export class Oven { heat = 1; cone = 6 }\n", new], body)),
        [9]
    );
}

#[test]
fn a_parameter_that_another_overload_has_is_not_gone() {
    let old =
        "export function fire(cones?: number[]): void\nexport function fire(name?: string, cones?: number[]): void\n";
    let new = "export function fire(): void\nexport function fire<Name extends string>(name: Name): void\n";
    let report = drift("index.d.ts", [old, new], &["fire:1"], "");
    assert_eq!(report["changes"][0]["details"], json!(["`cones` is gone", "only some overloads now take `name`"]));
}

#[test]
fn a_method_that_a_wrapper_may_have_has_no_row() {
    let code = ["Self {}", "Option<Self> {} }\nimpl Light for Option<Oven> { fn light(&self) {}"].map(|rest| {
        format!("pub struct Oven;\nimpl Oven {{\npub fn light(&self) {{}}\npub fn map_or_else(&self) {{}}\npub fn new() -> {rest} }}\n")
    });
    let body = "```rust\nkiln::Oven::new().light();\nkiln::Oven::new().map_or_else();\n```\n";
    assert_eq!(all_broken_lines(&upgrade(CRATE, "src/lib.rs", [&code[0], &code[1]], body)), [0; 0]);
}

#[test]
fn a_default_export_that_is_gone_breaks_its_calls() {
    let code = ["export function fire() {}\nexport default fire\n", "export function fire() {}\n"];
    let body = "```ts\nimport fire from 'kiln'\n```\n\n```ts\nfire()\n```\n";
    assert_eq!(all_broken_lines(&upgrade(NPM, "index.ts", code, body)), [11]);
}

#[test]
fn each_use_of_an_import_that_is_gone_has_its_row() {
    let code = ["export const CONES = { low: 6 }\nexport type Glaze<T> = T[]\n", "export {}\n"];
    let body = "```ts\nimport { CONES, Glaze } from 'kiln'\n```\n\n```ts\nprint(CONES)\ntype Mine = Glaze<1>\n```\n";
    assert_eq!(all_broken_lines(&upgrade(NPM, "index.ts", code, body)), [7, 11, 7, 12]);
}

#[test]
fn the_members_of_a_type_that_is_gone_may_live_on_in_another() {
    let old = "class Oven:\n    def age(self): ...\ndef light() -> Oven: ...\n";
    let new = "class Kiln:\n    def age(self, unit=1): ...\ndef light(): return make()\n";
    let body = "```python\nimport kiln\nkiln.light().age()\nisinstance(pot, kiln.Oven)\n```\n";
    let report = upgrade(("pyproject.toml", "[project]\nname = 'kiln'\n"), INIT, [old, new], body);
    assert_eq!((grave(&report), all_broken_lines(&report)), (vec!["Oven removed export Critical".into()], vec![9]));
}

#[test]
fn a_number_or_a_result_is_not_the_type_that_rust_now_asks_for() {
    let code = [("u64", "Style", "u8"), ("Duration", "Result<Style, ()>", "impl Into<Style>")].map(|(wait, style, cone)| {
        format!(
            "use std::time::Duration;\npub struct Style;\npub fn wait(time: {wait}) {{}}\npub fn style() -> {style} {{}}\n\
             pub fn apply(style: Style) {{}}\npub fn fire(cone: {cone}) {{}}\n"
        )
    });
    let body = "```rust\nkiln::wait(200);\nkiln::apply(kiln::style());\nkiln::fire(6);\n```\n";
    let mut lines = all_broken_lines(&upgrade(CRATE, "src/lib.rs", [&code[0], &code[1]], body));
    lines.sort_unstable();
    assert_eq!(lines, [7, 8]);
}

#[test]
fn a_lifetime_that_is_gone_breaks_the_types_that_give_one() {
    let code = ["pub struct Oven<'a>(&'a str);\n", "pub struct Oven(String);\n"];
    let body = "```rust\nuse kiln::Oven;\nfn light(oven: Oven<'static>) {}\nfn vent(oven: Oven) {}\n```\n";
    assert_eq!(all_broken_lines(&upgrade(CRATE, "src/lib.rs", code, body)), [8]);
}

#[test]
fn a_key_whose_value_has_the_old_type_has_its_row() {
    let code = ["Pot | ((pot: Pot) => Pot)", "(pot: Pot) => Pot"].map(|then| {
        format!("export class Pot {{ size = 1 }}\nexport function fire(options: {{ then: {then} }}) {{}}\n")
    });
    let body =
        "```ts\nimport { fire, Pot } from 'kiln'\nfire({ then: new Pot() })\nfire({ then: (pot) => pot })\n```\n";
    assert_eq!(all_broken_lines(&upgrade(NPM, "index.ts", [&code[0], &code[1]], body)), [8]);
}

#[test]
fn a_parameter_that_took_anything_may_now_reject_an_example() {
    let code = ["any", "number"].map(|it| format!("export function fire(cone?: {it}) {{}}\n"));
    let body = "```ts\nimport { fire } from 'kiln'\nfire('six')\nfire(6); fire(undefined)\n```\n";
    assert_eq!(all_broken_lines(&upgrade(NPM, "index.ts", [&code[0], &code[1]], body)), [8]);
}

#[test]
fn a_method_is_gone_though_a_message_still_spells_it() {
    for rest in ["impl std::ops::Index<u8> for Oven {}", "macro_rules! oven { () => { impl A { fn a() { Oven } } } }"] {
        let code = ["pub fn light(&self) {}", "pub fn vent(&self) { panic!(\"not after `light`\") }"]
            .map(|method| format!("pub struct Oven;\nimpl Oven {{ {method} }}\n{rest}\n"));
        let report = upgrade(CRATE, "src/lib.rs", [&code[0], &code[1]], "```rust\nkiln::Oven.light();\n```\n");
        assert_eq!(all_broken_lines(&report), [7], "{rest}");
    }
}

#[test]
fn a_new_module_path_is_one_change_and_hides_no_other() {
    let pool = "package pool\nfunc Connect() {}\nfunc Close() {}\n";
    let forge = Forge::new(&[("go.mod", "module example.com/kiln/v4\n"), ("pool/pool.go", pool)]);
    forge.skill(&[], "```go\nimport \"example.com/kiln/v4/pool\"\npool.Connect()\npool.Close()\n```\n");
    forge.commit(&[
        ("go.mod", "module example.com/kiln/v5\n"),
        ("pool/pool.go", "package pool\n\nfunc Close() {}\n"),
        ("wire/wire.go", "package wire\nfunc Connect(host string) {}\n"),
    ]);
    let report = forge.report("drift", &[]);
    assert_eq!(grave(&report), ["Connect removed export Critical", "example.com/kiln/v4 renamed module Critical"]);
    assert_eq!(report["changes"][0]["details"], json!(["the module's path is now `example.com/kiln/v5`"]));
    assert_eq!(all_broken_lines(&report), [7, 8]);
}

#[test]
fn a_wider_type_is_no_break() {
    let sized = "from typing import *\nclass Sized(Protocol):\n    def __len__(self): ...\n";
    for [old, new] in [["bool", "int"], ["float", "complex"], ["str", "Sized"]] {
        let code = [old, new].map(|it| format!("def fire(pot: {it}): ...\n{sized}"));
        let report = drift(INIT, [&code[0], &code[1]], &["fire:1"], "```python\nimport kiln\nkiln.fire('a')\n```\n");
        assert_eq!(grave(&report), [""; 0], "{new}");
    }
    let code = ["pub fn fire<T>(pots: Vec<T>) {}\n", "pub fn fire<I: IntoIterator>(pots: I) {}\n"];
    assert_eq!(grave(&drift("src/lib.rs", code, &["fire:1"], "")), [""; 0]);
    for (new, breaks) in [("{ length: number }", 0), ("String", 0), ("Sized", 0), ("{ cone: number }", 1)] {
        let code = ["string", new]
            .map(|it| format!("export function fire(pot: {it}) {{}}\ninterface Sized {{ length: 1 }}\n"));
        assert_eq!(grave(&drift("index.ts", [&code[0], &code[1]], &["fire:1"], "")).len(), breaks, "{new}");
    }
}

#[test]
fn what_only_respells_a_declaration_is_no_break() {
    for code in [
        ["def fire(cone=Undefined): ...\nUndefined = object()\n", "def fire(cone=NO): ...\nNO = object()\n"],
        ["def fire(cone=None): ...\n", "def fire(cone=_Unset): ...\nclass _Unset: ...\n"],
        ["def fire(cones=ALL): ...\nALL = make()\n", "def fire(cones=None): return cones or ALL\nALL = make()\n"],
        [
            "def fire(): return later()\n",
            "def fire() -> Awaitable[None]: return later()\nfrom typing import Awaitable\n",
        ],
        [
            "class fire:\n    def done(self): ...\nif clay: fire = clay.fire\nimport clay\n",
            "fire = clay.fire\nimport clay\n",
        ],
        ["def fire(*pots): ...\n", "def fire(__pot, *pots): ...\n"],
        [
            "class fire(metaclass=Meta): ...\nclass Meta(type): ...\n",
            "class fire(metaclass=kiln.Meta): ...\nclass Meta(type): ...\nimport kiln\n",
        ],
    ] {
        assert_eq!(grave(&drift(INIT, code, &["fire:1"], "")), [""; 0], "{}", code[1]);
    }
    let code = ["pub struct App;\npub type Oven = App;", "pub struct Oven;"]
        .map(|it| format!("pub fn fire(oven: &Oven) {{}}\n{it}\n"));
    assert_eq!(grave(&drift("src/lib.rs", [&code[0], &code[1]], &["fire:1"], "")), [""; 0]);
}

#[test]
fn a_base_that_the_package_exports_is_missed() {
    let base = ("kiln/base.py", "__all__ = []\nclass Failure(Exception): ...\n");
    let hot = |base: &str| format!("from .base import Failure\nclass TooHot({base}): ...\n");
    let forge = Forge::new(&[
        (INIT, "from .base import Failure\nfrom .hot import TooHot\n"),
        base,
        ("kiln/hot.py", &hot("Failure")),
    ]);
    forge
        .skill(&[], "```python\nimport kiln\nraise kiln.TooHot()\n```\n")
        .commit(&[("kiln/hot.py", &hot("Exception"))]);
    assert_eq!(grave(&forge.report("drift", &[])), ["TooHot changed inheritance Critical"]);
}

#[test]
fn a_name_that_only_a_hook_may_now_supply_is_unproved() {
    let forge = Forge::new(&[(INIT, "from .ovens import Oven\n"), ("kiln/ovens.py", "class Oven: ...\n")]);
    forge.skill(&[], "```python\nfrom kiln import Oven\n```\n");
    forge.commit(&[(INIT, "from old import hook\n__getattr__ = hook(__name__)\n")]);
    let details = &forge.report("drift", &[])["changes"][0]["details"];
    assert_eq!(*details, json!(["kiln/__init__.py no longer declares `Oven`, but may still supply it"]));
}

#[test]
fn the_name_of_a_file_is_no_mention() {
    let code = ["def fire_pot(a): ...\n", "def fire_pot(): ...\n"];
    let report = drift(INIT, code, &["fire_pot:1"], "See examples/fire_pot.py.\n\nCall fire_pot.\n");
    assert_eq!(report["changes"][0]["mentions"].as_array().unwrap().len(), 1);
}

#[test]
fn a_go_call_must_fit_the_list_of_parameters_and_of_results() {
    let rows = |signatures: [&str; 2], call: &str| {
        let code =
            signatures.map(|it| format!("package kiln\nimport \"context\"\ntype Pot struct{{}}\nfunc Fire{it} {{}}\n"));
        let body = format!("```go\nimport \"example.com/kiln\"\n{call}\n```\n");
        all_broken_lines(&upgrade(("go.mod", "module example.com/kiln\n"), "kiln.go", [&code[0], &code[1]], &body))
    };
    assert_eq!(rows(["(c context.Context, pots ...*Pot)", "(pots ...*Pot)"], "kiln.Fire(ctx, jar)"), [8]);
    assert_eq!(rows(["(c context.Context, pots ...*Pot)", "(pots ...*Pot)"], "kiln.Fire(nil)\n_ = kiln.Fire"), [0; 0]);
    assert_eq!(rows(["(first *Pot, pots ...*Pot)", "(pots ...*Pot)"], "kiln.Fire(jug, jar)"), [0; 0]);
    assert_eq!(rows(["() (*Pot, error)", "() *Pot"], "pot, err := kiln.Fire()\nkiln.Fire()"), [8]);
    assert_eq!(rows(["() *Pot", "() (*Pot, error)"], "pot := kiln.Fire()\njar, jug := kiln.Fire(), 1"), [8]);
}

#[test]
fn a_line_that_two_changes_touch_gets_no_third() {
    let old = "package kiln\ntype Pot struct{}\nfunc New() *Pot {}\nfunc (p *Pot) Glaze() {}\n";
    let new = "package kiln\ntype Pot struct{}\ntype Jar struct{}\nfunc New() *Jar {}\n";
    let body = "```go\nimport \"example.com/kiln\"\nkiln.New().Glaze()\n```\n";
    let report = upgrade(("go.mod", "module example.com/kiln\n"), "kiln.go", [old, new], body);
    assert_eq!(grave(&report), ["New changed return_type Critical", "Pot.Glaze removed export Critical"]);
}

#[test]
fn a_method_may_become_a_property_that_is_called() {
    let view = "class View:\n    def __call__(self, hot=False): ...\n";
    let old = "class Oven:\n    def pots(self, hot=False): ...\n";
    for (value, breaks) in [("View()", 0), ("[]", 1)] {
        let new = format!("class Oven:\n    @property\n    def pots(self): return {value}\n{view}");
        assert_eq!(grave(&drift(INIT, [old, &new], &["Oven.pots:2"], "")).len(), breaks, "{value}");
    }
}

#[test]
fn a_typescript_declaration_may_be_respelled() {
    let callback = |hot: &str| format!("export function fire(done: (pot: {{ hot?: {hot} }}) => void) {{}}\n");
    for code in [
        [&*callback("boolean"), &callback("boolean | undefined")],
        ["export class fire {}\n", "export interface fire {}\nexport const fire: { new (): fire } = make()\n"],
        ["export type fire = A & { hot: 1 }\ntype A = { hot?: 1 }\n", "export type fire = A\ntype A = { hot: 1 }\n"],
    ] {
        assert_eq!(grave(&drift("index.ts", code, &["fire:1"], "")), [""; 0], "{}", code[1]);
    }
}

#[test]
fn another_module_does_not_share_the_change_of_a_path() {
    let nested = ("glaze/go.mod", "module example.com/kiln/glaze\n");
    let forge = Forge::new(&[("go.mod", "module example.com/kiln\n"), ("kiln.go", "package kiln\n"), nested]);
    let imports = ["", "-extra", ".v0", "/v2", "/glaze/tin"].map(|it| format!("import _ \"example.com/kiln{it}\"\n"));
    forge
        .skill(&[], &format!("```go\n{}```\n", imports.concat()))
        .commit(&[("go.mod", "module example.com/kiln/v2\n")]);
    assert_eq!(all_broken_lines(&forge.report("drift", &[])), [7]);
}

#[test]
fn a_javascript_function_may_take_what_it_no_longer_declares() {
    let old = "export function fire(pot, cone) {}\n";
    for new in ["export function fire() { return arguments[1] }\n", "export function fire(pot, ...[cone]) {}\n"] {
        assert_eq!(grave(&drift("index.js", [old, new], &["fire:1"], "")), [""; 0], "{new}");
    }
}

#[test]
fn what_only_looks_harmless_is_still_grave() {
    for code in [
        ["def fire(*pots): ...\n", "def fire(oven, *pots): ...\n"],
        [
            "def fire(a=Undefined): ...\nclass Undefined: ...\n",
            "def fire(a=StrictUndefined): ...\nclass StrictUndefined: ...\n",
        ],
        ["def fire(**a): ...\n", "def fire(**a):\n '''\n .. deprecated:: 2\n  `bake` replaces it.\n '''\n"],
    ] {
        assert_eq!(grave(&drift(INIT, code, &["fire:1"], "")).len(), 1, "{}", code[1]);
    }
    let code = ["export class Oven {}\n", "export interface Oven {}\nexport const Oven = { of() {} }\n"];
    assert_eq!(grave(&drift("index.ts", code, &["Oven:1"], "")).len(), 1);
}

#[test]
fn a_call_that_spells_too_few_type_arguments_has_its_row() {
    let code = ["P", "P, C"].map(|it| format!("export function fire<{it}>(pot: P) {{}}\n"));
    let body = "```ts\nimport { fire } from 'kiln'\nfire<Pot>(pot)\nfire(pot)\n```\n";
    assert_eq!(all_broken_lines(&upgrade(NPM, "index.ts", [&code[0], &code[1]], body)), [8]);
}

#[test]
fn a_macro_that_joins_words_may_make_a_method() {
    let old = "pub struct Oven;\nimpl Oven { pub fn get_heat(&self) {} }\n";
    let new = "pub struct Oven;\nimpl Oven { getter!(heat); }\nmacro_rules! getter { ($n:ident) => { paste! { fn [<get_ $n>]() {} } } }\n";
    assert_eq!(grave(&upgrade(CRATE, "src/lib.rs", [old, new], "```rust\nkiln::Oven.get_heat();\n```\n")), [""; 0]);
}

#[test]
fn a_pattern_of_a_variant_that_now_has_braces_has_its_row() {
    let code = ["Fired(u8)", "Fired { cone: u8 }"].map(|it| format!("pub enum Event {{ {it}, Loaded(u8) }}\n"));
    let body =
        "```rust\nuse kiln::Event;\nif let Event::Fired(..) = event {}\nif let Event::Loaded(pots) = event {}\n```\n";
    assert_eq!(all_broken_lines(&upgrade(CRATE, "src/lib.rs", [&code[0], &code[1]], body)), [8]);
}

#[test]
fn a_module_that_was_a_function_breaks_its_calls() {
    let code = ["module.exports = function (pot) {}\n", "let fire = (pot) => {}\nmodule.exports = { fire }\n"];
    assert_eq!(
        all_broken_lines(&upgrade(NPM, "index.js", code, "```js\nconst kiln = require('kiln')\nkiln()\n```\n")),
        [8]
    );
}

#[test]
fn a_class_that_now_comes_from_elsewhere_may_keep_its_members() {
    let code = ["class Oven:\n    def light(self): ...\n", "import clay\nOven = clay.Oven\n"];
    assert_eq!(grave(&drift(INIT, code, &["Oven.light:2"], "")), [""; 0]);
}

#[test]
fn a_change_says_only_what_is_so() {
    let details = |file, code, entry| drift(file, code, &[entry], "")["changes"][0]["details"].clone();
    let code = ["package kiln\nfunc Fire(pot string) {}\n", "package kiln\nfunc Fire(cone int, pot string) {}\n"];
    assert_eq!(details("kiln.go", code, "Fire:2"), json!(["`pot` has another position", "`cone` is new and required"]));
    let code = ["export interface Oven {\n  isHot: boolean\n}\n", "export interface Oven {\n  isFull: boolean\n}\n"];
    assert_eq!(details("index.ts", code, "Oven.isHot:2"), json!(["it is gone"]));
    let code = ["struct{ ID string }", "Owner"]
        .map(|it| format!("package kiln\ntype Pot struct {{ Owner {it} }}\ntype Owner struct{{ ID string }}\n"));
    assert_eq!(grave(&drift("kiln.go", [&code[0], &code[1]], &["Pot:2"], "")), [""; 0]);
}
