//! The rows of `drift` that rest on weaker evidence than `verify` asks for: a type error or a guess that is new.

use crate::changes::{INIT, drift, grave};
use crate::forge::{Forge, entry};
use crate::rows::{CRATE, NPM, all_broken_lines, upgrade};

fn sorted(mut lines: Vec<u64>) -> Vec<u64> {
    lines.sort_unstable();
    lines.dedup();
    lines
}

/// The lines of `code` that break, counted from 1.
fn broken(manifest: (&str, &str), file: &str, versions: [&str; 2], (tag, code): (&str, &str)) -> Vec<u64> {
    let report = upgrade(manifest, file, versions, &format!("```{tag}\n{code}\n```\n"));
    sorted(all_broken_lines(&report).into_iter().map(|line| line - 6).collect())
}

fn in_rust(versions: [&str; 2], code: &str) -> Vec<u64> {
    broken(CRATE, "src/lib.rs", versions, ("rust", code))
}

fn in_typescript(versions: [&str; 2], code: &str) -> Vec<u64> {
    broken(NPM, "index.ts", versions, ("ts", code))
}

#[test]
fn a_comparison_with_a_string_that_the_type_has_lost() {
    let code =
        ["loading", "pending"].map(|it| format!("export declare function load(): {{ state: '{it}' | 'done' }}\n"));
    let example = "import { load } from 'kiln'\nconst { state } = load()\nif (state === 'loading') {}\n\
                   if ('done' !== state || state === 'never') {}\nswitch (load().state) {\ncase 'loading': break\n}";
    assert_eq!(in_typescript([&code[0], &code[1]], example), [3, 6]);
    let wider = "export declare function load(): { state: 'done' | (string & {}) }\n";
    assert_eq!(in_typescript([&code[0], wider], example), [0; 0]);
}

#[test]
fn a_call_that_had_all_it_needed_is_no_sample() {
    let code =
        ["", "cone: number"].map(|key| format!("export function fire(options: {{ pot: string; {key} }}) {{}}\n"));
    let example = "import { fire } from 'kiln'\nfire({ pot: 'jar' })\nfire({ ...all })\nfire({})";
    assert_eq!(in_typescript([&code[0], &code[1]], example), [2]);
}

#[test]
fn no_compiler_sees_the_function_behind_overloads() {
    let code = |key: &str| {
        format!(
            "interface Options<T> {{ pot: string; fan?: 1; {key} }}\nexport function fire<T>(options: Options<T>): T\n\
             export function fire(options: any) {{}}\n"
        )
    };
    let example = "import { fire } from 'kiln'\nconst pot = fire({ pot: 'jar', fan: 1 })";
    assert_eq!(in_typescript([&code(""), &code("first: T")], example), [2]);
}

#[test]
fn a_method_that_a_macro_or_a_trait_gave() {
    let code = |more: &str| {
        format!(
            "pub struct Kiln;\nmacro_rules! gauge {{ ($name:ident) => {{ pub fn $name(&self) {{}} }} }}\n\
             impl Kiln {{ pub fn new() -> Kiln {{ Kiln }} gauge!(heat); {more} }}\n"
        )
    };
    let example = "use kiln::Kiln;\nlet kiln = Kiln::new();\nkiln.heat();\nassert_eq!(kiln.draft(), 1);\nkiln.tap();";
    assert_eq!(in_rust([&code("gauge!(draft);"), &code("")], example), [4]);
    assert_eq!(in_rust([&code("pub fn draft(&self) {}"), &code("gauge!(draft);")], example), [0; 0]);
    let derefs = code("") + "impl std::ops::Deref for Kiln { type Target = flue::Flue; }\n";
    assert_eq!(in_rust([&code("pub fn draft(&self) {}"), &derefs], example), [0; 0]);

    let inherent = "pub struct Kiln;\nimpl Kiln { pub fn new() -> Kiln { Kiln } }\n";
    let extended = format!("{inherent}pub trait Vent {{ fn vent(&self) {{}} }}\nimpl Vent for Kiln {{}}\n");
    assert_eq!(in_rust([&extended, inherent], "use kiln::{Kiln, Vent};\nKiln::new().vent();"), [1, 2]);
}

#[test]
fn a_match_that_covered_its_enum() {
    let example = "use kiln::Cone;\nmatch cone { Cone::Low | Cone::Mid(_) => 1, Cone::High { .. } => 2 };\n\
                   match cone { Cone::Low => 1, _ => 2 };\nmatch cone { Cone::Low => 1 };\n\
                   match cone { Cone::Low | _ => 1 };\nmatch cone { Cone::Low => 1, other => 2 };";
    let code =
        |before: &str, more: &str| format!("{before} pub enum Cone {{ Low, Mid(u8), High {{ at: u8 }}, {more} }}\n");
    assert_eq!(in_rust([&code("", ""), &code("", "Raku")], example), [2]);
    assert_eq!(in_rust([&code("", ""), &code("#[non_exhaustive]", "")], example), [2]);
    assert_eq!(in_rust([&code("", ""), &code("", "#[cfg(feature = \"raku\")] Raku")], example), [0; 0]);
}

#[test]
fn a_number_of_the_old_width() {
    let code = ["u16", "usize"].map(|it| format!("pub fn fire(pots: {it}) {{}}\npub fn count() -> u16 {{ 1 }}\n"));
    let example = "use kiln::{count, fire};\nfire(n as u16);\nfire(6);\nfire(n as _);\nfire(count());";
    assert_eq!(in_rust([&code[0], &code[1]], example), [2, 5]);
}

#[test]
fn a_glob_gives_a_name_that_another_example_defines() {
    let body = "```rust\nuse kiln::*;\nfn load(shelf: Shelf<Pot>) {}\nfn main() {}\n```\n```rust\nfn sort(shelf: Shelf<Pot>) {}\n```\n```rust\nstruct Shelf;\n```\n";
    let report = upgrade(CRATE, "src/lib.rs", ["pub struct Shelf<T>(T);\n", "pub struct Shelf;\n"], body);
    assert_eq!(all_broken_lines(&report), [8]);
}

#[test]
fn the_result_of_a_call_is_an_argument_in_go() {
    let code = ["ctx int", ""].map(|it| format!("package kiln\nfunc Fire({it}) {{}}\n"));
    let example = "import \"example.com/kiln\"\nfunc main() {\nkiln.Fire(background())\n}";
    let module = ("go.mod", "module example.com/kiln\n");
    assert_eq!(broken(module, "kiln.go", [&code[0], &code[1]], ("go", example)), [3]);
}

#[test]
fn a_decorator_without_brackets_is_a_call() {
    let code = ["def glazed(function=None): ...\n", "def glazed(*, cone=6): ...\n"];
    let body = "```python\nfrom kiln import glazed\n@glazed\ndef jar(): ...\n@glazed()\ndef bowl(): ...\n```\n";
    assert_eq!(all_broken_lines(&drift(INIT, code, &["glazed:1"], body)), [8]);
}

#[test]
fn a_file_that_was_imported_by_its_path() {
    let body = "```js\nconst glaze = require('kiln/glaze')\nglaze()\n```\n";
    let lines = |later: &[(&str, &str)]| {
        let forge =
            Forge::new(&[NPM, ("index.js", "exports.a = 1\n"), ("glaze.js", "module.exports = function () {}\n")]);
        forge.skill(&[], body).shell("rm upstream/glaze.js");
        forge.commit(later);
        sorted(all_broken_lines(&forge.report("drift", &[])))
    };
    assert_eq!(lines(&[]), [7, 8]);
    assert_eq!(lines(&[("source/glaze/index.ts", "export default function () {}\n")]), [0; 0]);
}

#[test]
fn a_name_that_two_examples_import_holds_in_its_section() {
    let forge = Forge::new(&[
        NPM,
        ("index.ts", "export function fire(cone: 6) {}\n"),
        ("raku.ts", "export function fire() {}\n"),
    ]);
    let body = "```ts\nimport { fire } from 'kiln'\n```\n```ts\nfire(6)\n```\n# Raku\n```ts\nfire(6)\n```\n\
                ```ts\nimport { fire } from 'kiln/raku'\n```\n";
    forge.skill(&[], body).commit(&[("index.ts", "export function fire() {}\n")]);
    assert_eq!(all_broken_lines(&forge.report("drift", &[])), [10]);
}

#[test]
fn a_variable_of_the_first_page_serves_the_others() {
    let code = |key: &str| format!("export class Kiln {{ load(): {{ {key}: 1 }} {{}} }}\n");
    let forge = Forge::new(&[NPM, ("index.ts", &code("pots"))]);
    forge.skill(&[], "```ts\nimport { Kiln } from 'kiln'\nconst oven = new Kiln()\n```\n");
    forge.write(
        "skills/kiln/1.0.0/kiln/references/loading.md",
        "```ts\noven.load().pots\n```\n```ts\noven.open().pots\n```\n",
    );
    forge.commit(&[("index.ts", &code("jars"))]);
    assert_eq!(all_broken_lines(&forge.report("drift", &[])), [2]);
}

#[test]
fn what_the_examples_only_read_may_become_required() {
    let code = ["?", ""]
        .map(|it| format!("export interface Load {{\nhot{it}: boolean\n}}\nexport declare const load: Load\n"));
    let report = upgrade(NPM, "index.ts", [&code[0], &code[1]], "```ts\nimport { load } from 'kiln'\nload.hot\n```\n");
    assert_eq!(grave(&report), [""; 0]);
}

#[test]
fn a_change_names_the_overload_or_the_parameter_that_it_is_about() {
    let details =
        |file: &str, code: [&str; 2], entry: &str| drift(file, code, &[entry], "")["changes"][0]["details"].clone();
    let kept = "export function vent(filter?: { hot?: 1 }, options?: { fan?: 1 })";
    let old = format!(
        "{kept}\nexport function vent(key?: string[], filter?: {{ hot?: 1 }}, options?: {{ fan?: 1 }})\n\
                       export function vent(a?: any, b?: any, c?: any) {{}}\n"
    );
    assert_eq!(
        details("index.ts", [&old, &format!("{kept} {{}}\n")], "vent:1")[0],
        "its overload `(key, filter, options)` is gone"
    );

    let code = ["name string, cone int", "heat float64, name string"]
        .map(|it| format!("package kiln\nfunc Fire({it}) {{}}\n"));
    let expected = ["`cone` is gone", "`name` has another position", "`heat` is new and required"];
    assert_eq!(details("kiln.go", [&code[0], &code[1]], "Fire:2"), serde_json::json!(expected));
}

#[test]
fn python_may_say_the_same_in_newer_words() {
    let code = ["from loop import gen\n@gen.coroutine\ndef fire(): ...\n", "\n\nasync def fire(): ...\n"];
    assert_eq!(grave(&drift(INIT, code, &["fire:3"], "")), [""; 0]);
}

#[test]
fn a_method_that_has_lost_its_receiver() {
    let code = ["&self", ""]
        .map(|it| format!("pub struct Kiln;\nimpl Kiln {{ pub fn new() -> Kiln {{}}\npub fn cones({it}) {{}} }}\n"));
    assert_eq!(in_rust([&code[0], &code[1]], "use kiln::Kiln;\nKiln::new().cones();"), [2]);
    let renamed = code[0].replace("Kiln", "Oven") + "pub type Kiln = Oven;\n";
    assert_eq!(in_rust([&code[0], &renamed], "use kiln::Kiln;\nKiln::new().cones();"), [0; 0]);
}

#[test]
fn a_type_of_the_readers_that_no_longer_meets_its_base() {
    let example = "use kiln::Glaze;\nimpl<T> Glaze for Jar<T> {\nfn coat(&self, layers: u8) {}\nfn dry(&self) {}\n}";
    let old = "pub trait Glaze { fn coat(&self, layers: u8); fn dry(&self) {} }\n";
    assert_eq!(in_rust([old, "pub trait Glaze { fn coat(&self); fn fire(&self); }\n"], example), [2, 3, 4]);
    assert_eq!(in_rust([old, &old.replace("fn dry", "fn fire(&self) {} fn dry")], example), [0; 0]);

    let code = ["", "abstract fire(): void"]
        .map(|it| format!("export abstract class Glaze {{ abstract coat(): void\n{it} }}\n"));
    let example = "import { Glaze } from 'kiln'\nclass Ash extends Glaze { coat() {} }\nclass Salt extends Glaze { coat() {} fire() {} }";
    assert_eq!(in_typescript([&code[0], &code[1]], example), [2]);

    let code = ["", "@abstractmethod"]
        .map(|it| format!("from abc import ABC, abstractmethod\nclass Glaze(ABC):\n  {it}\n  def fire(self): ...\n"));
    let body = "```python\nimport kiln\nclass Ash(kiln.Glaze): ...\nclass Salt(Fired, kiln.Glaze): ...\n```\n";
    assert_eq!(all_broken_lines(&drift(INIT, [&code[0], &code[1]], &["Glaze:2"], body)), [8]);
}

#[test]
fn an_old_name_that_a_hook_kept_alive() {
    let old = "from shims import keep\n__getattr__ = keep({'Oven': 'ovens'})\ndef fire(): ...\n";
    let body = "```python\nfrom kiln import Oven\nfrom kiln import Stove\n```\n";
    assert_eq!(all_broken_lines(&drift(INIT, [old, "\n\ndef fire(): ...\n"], &["fire:3"], body)), [7]);
}

#[test]
fn a_literal_of_a_declared_type() {
    let code = ["hot?: 1; fan?: 1", "hot: 1"].map(|keys| format!("export interface Load {{ {keys} }}\n"));
    let example = "import { Load } from 'kiln'\nconst a: Load = {}\nconst b: Load = { hot: 1, fan: 1 }\n\
                   const c: Load = { hot: 1 }\nconst d: Load = { ...c }";
    assert_eq!(in_typescript([&code[0], &code[1]], example), [2, 3]);
}

#[test]
fn an_object_where_only_a_function_is_taken_now() {
    let code = ["Record<string, S> | ", ""].map(|it| {
        format!("interface Load<S> {{ pots?: {it}(() => S) }}\nexport function fire<S>(load: Load<S>) {{}}\n")
    });
    let example = "import { fire } from 'kiln'\nfire({ pots: { [jar]: 1 } })\nfire({ pots: () => 1 })";
    assert_eq!(in_typescript([&code[0], &code[1]], example), [2]);
}

#[test]
fn a_package_that_require_can_no_longer_load() {
    let types = "declare const kiln: { fire(): void }\n";
    let forge = Forge::new(&[
        ("package.json", r#"{"name": "kiln", "main": "source"}"#),
        ("source/index.js", "module.exports = make()\n"),
        ("index.d.ts", &format!("{types}export = kiln\n")),
    ]);
    forge.skill(&[], "```js\nconst kiln = require('kiln')\nkiln.fire()\n```\n").commit(&[
        ("package.json", r#"{"name": "kiln", "type": "module"}"#),
        ("index.d.ts", &format!("{types}export default kiln\n")),
    ]);
    assert_eq!(all_broken_lines(&forge.report("drift", &[])), [8]);
}

#[test]
fn a_range_takes_one_result() {
    let code = ["[]string", "([]string, error)"].map(|it| format!("package kiln\nfunc Pots() {it} {{}}\n"));
    let example = "import \"example.com/kiln\"\nfunc main() {\nfor i, pot := range kiln.Pots() {}\n}";
    let module = ("go.mod", "module example.com/kiln\n");
    assert_eq!(broken(module, "kiln.go", [&code[0], &code[1]], ("go", example)), [3]);
}

#[test]
fn only_a_module_hides_a_crate() {
    let macros = "#[macro_export]\nmacro_rules! kiln { () => {} }\n";
    let old = format!("{macros}pub fn fire() {{}}\npub mod raku {{}}\n");
    let example = "use kiln::kiln;\nkiln::fire();\nlet kiln = 1;\nkiln::fire();\n```\n```rust\nuse kiln::raku;";
    assert_eq!(in_rust([&old, macros], example), [2, 4, 7]);
    assert_eq!(in_rust([&old, macros], "mod kiln {}\nkiln::fire();\nuse kiln::raku;"), [0; 0]);
}

#[test]
fn a_trait_that_must_be_imported_hides_no_loss() {
    let new = "pub struct Kiln;\nimpl quickcheck::Arbitrary for Kiln {}\n";
    let old = "pub struct Kiln;\nimpl Kiln { pub fn today() {} }\n";
    assert_eq!(in_rust([old, new], "use kiln::Kiln;\nKiln::today();"), [2]);
}

#[test]
fn rust_that_still_compiles_has_no_row() {
    let kiln = |items: &str| format!("pub struct Kiln;\nimpl Kiln {{ pub fn new() -> Kiln {{}} {items} }}\n");
    let (vent, call) = (kiln("pub fn vent(&self) {}"), "Kiln::new().vent();");
    let by_trait = kiln("pub fn vent() {}") + "pub trait Vent { fn vent(&self) {} }\nimpl Vent for Kiln {}";
    let (glaze, coats) = ("pub trait Glaze { fn coat(&self); }", "impl Glaze for Jar { fn coat(&self) {} }");
    let drying = "pub trait Glaze { fn coat(&self); fn dry(&self); }";
    let (cone, arms) = ("pub enum Cone { Low }", "match cone { Cone::Low => 1 };");
    for (old, new, example) in [
        (&*vent, &*kiln("flue::methods!();"), call),
        (&vent, &by_trait, call),
        (glaze, "pub trait Glaze { fn coat(&self); #[cfg(feature = \"dry\")] fn dry(&self); }", coats),
        (glaze, "pub trait Glaze { #[cfg(a)] fn coat(&self, a: u8); #[cfg(not(a))] fn coat(&self); }", coats),
        (glaze, "macro_rules! items { () => { fn coat(&self); } }\npub trait Glaze { items!(); }", coats),
        (glaze, drying, "impl Glaze for Jar { defaults!(); fn coat(&self) {} }"),
        (glaze, drying, "impl Glaze for Jar { fn coat(&self) {}\n// ...\n}"),
        (cone, "#[cfg_attr(feature = \"raku\", non_exhaustive)] pub enum Cone { Low }", arms),
        (cone, "pub enum Cone { Low, Never(std::convert::Infallible) }", arms),
    ] {
        assert_eq!(in_rust([old, new], &format!("use kiln::*;\n{example}")), [0; 0], "{new}");
    }
}

#[test]
fn a_class_that_another_completes_has_no_row() {
    let code = ["", "abstract fire(): void"].map(|it| format!("export abstract class Glaze {{ {it} }}\n"));
    for example in ["abstract class Ash extends Glaze {}", "class Ash extends Glaze {}\nclass Salt extends Ash {}"] {
        assert_eq!(in_typescript([&code[0], &code[1]], &format!("import {{ Glaze }} from 'kiln'\n{example}")), [0; 0]);
    }
}

#[test]
fn what_may_be_as_before_is_not_grave() {
    let ours = [
        NPM,
        ("index.ts", "export * from 'flue'\nexport { vent } from './vent'\n"),
        ("vent.ts", "export function vent() {}\n"),
    ];
    let forge = Forge::new(&ours);
    forge.skill(&[], "```ts\nimport { vent } from 'kiln'\nvent()\n```\n").shell("rm upstream/vent.ts");
    forge.commit(&[("index.ts", "export * from 'flue'\n")]);
    assert_eq!(grave(&forge.report("drift", &[])), [""; 0]);

    let private = "pub struct Cone;\nmod wire { pub(crate) struct Cone; impl From<Cone> for crate::Cone {} }\n";
    assert_eq!(grave(&drift("src/lib.rs", [private, "pub struct Cone;\n"], &["Cone:1"], "")), [""; 0]);
    for code in [
        ["def fire(*args, **kwargs): ...\n", "def fire(cone=6, hot=True): ...\n"],
        [
            "def fire(cone='low'): ...\n",
            "def fire(cone=Cone.USUAL): ...\nclass Cone(Enum):\n  LOW = 'low'\n  USUAL = LOW\n",
        ],
    ] {
        assert_eq!(grave(&drift(INIT, code, &["fire:1"], "")), [""; 0], "{code:?}");
    }
}

#[test]
fn a_method_of_a_result_that_is_gone_blames_the_function() {
    let code =
        |derive: &str, result: &str| format!("{derive}pub struct Pot;\nimpl Pot {{ pub fn new() -> {result} {{}} }}\n");
    let versions = [code("", "Result<Self, ()>"), code("#[cfg_attr(feature = \"a\", derive(AsBytes))]\n", "Self")];
    let body = "```rust\nlet pot = kiln::Pot::new();\nassert!(pot.is_err());\n```\n";
    let report = upgrade(CRATE, "src/lib.rs", [&versions[0], &versions[1]], body);
    assert_eq!(grave(&report), ["Pot::new changed return_type Critical"]);
    assert_eq!(all_broken_lines(&report), [8]);
}

#[test]
fn a_closure_is_handed_the_value_of_a_result() {
    let code = |more: &str| format!("pub struct Pot;\nimpl Pot {{ pub fn new() -> Option<Pot> {{}} {more} }}\n");
    let example = "let pot = kiln::Pot::new();\npot.map(|pot| pot.glaze());";
    assert_eq!(in_rust([&code("pub fn glaze(&self) {}"), &code("")], example), [2]);
}

#[test]
fn a_member_that_a_factory_no_longer_writes() {
    let code = |more: &str, export: &str| {
        format!(
            "(function () {{\nfunction make() {{ function lib() {{}}\n{more}\nreturn lib }}\nvar _ = make();\n{export}\n}})()\n"
        )
    };
    let example = ("js", "var _ = require('kiln')\n_.fireHot()\n_.never()");
    for export in ["module.exports = _", "var free = module; (free.exports = _)._ = _"] {
        let old = code("lib.fireHot = fire", export);
        let rows = |now: &str| broken(NPM, "index.js", [&old, &code(now, export)], example);
        assert_eq!(rows("// lib.fireHot\nvar fireHot = 1"), [2], "{export}");
        assert_eq!(rows("each(['fireHot'], add)"), [0; 0], "{export}");
    }
    let old = code("lib.fireHot = fire", "module.exports = _");
    for now in [
        "lib[verb + 'Hot'] = fire",
        "lib['fire'.concat(how)] = fire",
        "lib[`fire${how}`] = fire",
        "each(['FireHot'], (name) => (lib[name.toLowerCase()] = fire))",
        "lib = new Proxy(lib, all)",
        "assign(lib, require('./more'))",
        "assign(lib, { fireHot })",
    ] {
        assert_eq!(broken(NPM, "index.js", [&old, &code(now, "module.exports = _")], example), [0; 0], "{now}");
    }
}

#[test]
fn under_a_heading_on_migration_only_the_new_way_has_a_row() {
    let code = ["export function fire(pot: string, cone?: 6) {}\n", "export function fire(pot: string) {}\n"];
    let body = "## Migrate from Clay\n```ts\nimport { fire } from 'kiln'\nfire('jar', 6)\nfire(1, 2, 3)\n\
                // Change this\nfire('mug', 6)\n// To this\nfire('cup', 6)\n```\n";
    assert_eq!(sorted(all_broken_lines(&upgrade(NPM, "index.ts", code, body))), [14]);
}

#[test]
fn a_method_of_an_imported_trait_on_a_value_from_elsewhere() {
    let methods = "\nfn get_cone(&self) {}\nfn is_empty(&self) {}\n";
    let body = "```rust\nuse kiln::Buf;\nlet pots = vec![1];\npots.get_cone();\npots.is_empty();\n```\n";
    for new in ["pub trait Buf {}".to_owned(), format!("pub trait Buf {{}}\npub trait Ext: Buf {{{methods}}}")] {
        let forge = Forge::new(&[CRATE, ("src/lib.rs", &format!("pub trait Buf {{{methods}}}"))]);
        let entries = ["Buf.get_cone src/lib.rs:2", "Buf.is_empty src/lib.rs:3"].map(entry);
        forge.skill(&entries, body).commit(&[("src/lib.rs", &new)]);
        assert_eq!(all_broken_lines(&forge.report("drift", &[])), [9], "{new}");
    }
}

#[test]
fn a_name_that_is_no_longer_passed_on_from_another_crate() {
    assert_eq!(in_rust(["pub use flue::Draft;\n", "pub fn fire() {}\n"], "use kiln::Draft;"), [1]);
}

#[test]
fn a_chain_of_calls_in_go_breaks_behind_its_dots() {
    let code = |more: &str| format!("package kiln\ntype Oven struct{{}}\nfunc New() *Oven {{}}\n{more}");
    let versions = [code("func (o *Oven) Vent(n int) {}\n"), code("")];
    let example = ("go", "import \"example.com/kiln\"\nkiln.New().\n    Vent(1)");
    assert_eq!(broken(("go.mod", "module example.com/kiln\n"), "kiln.go", [&versions[0], &versions[1]], example), [3]);
}

#[test]
fn what_was_broken_at_the_pin_has_no_row() {
    let code = ["export function fire(pot: string, cone?: 6) {}\n", "export function fire(pot: string) {}\n"];
    assert_eq!(in_typescript(code, "import { fire } from 'kiln'\nfire('jar', 6, 7)\nfire('jar', 6)"), [3]);
    let later = "export function load(): { open(): void } {}\n";
    assert_eq!(in_typescript([code[0], later], "import * as kiln from 'kiln'\nkiln.load().shut()"), [0; 0]);
}

#[test]
fn types_that_are_new_do_not_take_a_built_member_away() {
    let code = "function make() { var lib = {}; lib.VERSION = 1; return lib }\nmodule.exports = make()\n";
    let forge = Forge::new(&[NPM, ("index.js", code)]);
    forge.skill(&[], "```ts\nimport kiln = require('kiln')\nkiln.VERSION\n```\n");
    forge.commit(&[("index.d.ts", "declare const kiln: { fire(): void }\nexport = kiln\n")]);
    assert_eq!(grave(&forge.report("drift", &[])), [""; 0]);
}

#[test]
fn the_rest_of_a_chain_has_its_rows() {
    let example = "import { pick } from 'kiln'\n```\n```ts\n  .with({ pot: pick() })\n  .run()";
    assert_eq!(in_typescript(["export function pick() {}\n", "export const all = 1\n"], example), [1, 4]);
}

#[test]
fn a_plugin_that_is_only_required_may_add_a_member() {
    let code = ["lib.fireHot = fire", ""].map(|it| format!("function make() {{ {it} }}\nmodule.exports = make()\n"));
    let rows = |more: &str| {
        let example = format!("var _ = require('kiln')\n{more}\n_.fireHot()");
        broken(NPM, "index.js", [&code[0], &code[1]], ("js", &example))
    };
    assert_eq!((rows(""), rows("require('kiln-hot')(_)")), (vec![3], vec![]));
}

#[test]
fn a_statement_that_calls_a_special_method() {
    let old = "class Shelf(Base):\n  def __iter__(s): ...\n  def __getitem__(s, at): ...\n  def __enter__(s): ...\n  \
               @property\n  def size(s): ...\n  @size.setter\n  def size(s, to): ...\nclass Base: ...\n";
    let body = "```python\nfrom kiln import Shelf\nshelf = Shelf()\nlist(shelf)\nfor pot in shelf: pass\nshelf[0]\n\
                with shelf: pass\nshelf.size = 2\n```\n";
    let rows = |versions: [&str; 2]| sorted(all_broken_lines(&drift(INIT, versions, &[], body)));
    assert_eq!(rows([old, "class Shelf:\n  @property\n  def size(s): ...\n"]), [9, 10, 11, 12, 13]);
    assert_eq!(rows([old, "class Shelf:\n  def __getitem__(s, at): ...\n  def __aenter__(s): ...\n"]), [0; 0]);
    assert_eq!(rows([old, "class Shelf(list): ...\n"]), [0; 0]);
    assert_eq!(rows(["from flue import Base\nclass Shelf(Base): ...\n", "class Shelf: ...\n"]), [0; 0]);
}

#[test]
fn a_statement_that_needs_another_special_method_has_no_row() {
    let body =
        "```python\nfrom kiln import Shelf\nshelf = Shelf()\nshelf['a'] = 1\niter(shelf, 1)\nshelf.size: int\n```\n";
    let kept =
        "class Shelf:\n  def __setitem__(s, at, to): ...\n  def __call__(s): ...\n  @property\n  def size(s): ...\n";
    let old = format!("{kept}  @size.setter\n  def size(s, to): ...\n  def __getitem__(s, at): ...\n");
    assert_eq!(all_broken_lines(&drift(INIT, [&old, kept], &[], body)), [0; 0]);
    let body = "```python\nfrom kiln import Shelf\nShelf().size = 1\n```\n";
    for new in [
        format!("from functools import cached_property as property\n{kept}"),
        format!("from flue import settable\n@settable\n{kept}"),
    ] {
        assert_eq!(all_broken_lines(&drift(INIT, [&old, &new], &[], body)), [0; 0], "{new}");
    }
}

#[test]
fn a_pattern_with_empty_parentheses() {
    let example = "use kiln::Cone;\nif let Cone::Low() = cone {}\nif let Cone::Low { .. } = cone {}";
    assert_eq!(in_rust(["pub enum Cone { Low() }\n", "pub enum Cone { Low }\n"], example), [2]);
}
