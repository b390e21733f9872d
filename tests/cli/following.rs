//! A library's value is followed, or else its uses are counted, through whatever an example does with it.

use crate::examples::assert_marked;
use crate::forge::Forge;
use crate::rows::{CRATE, NPM};

const MODULE: (&str, &str) = ("go.mod", "module example.com/kiln\n");

const RUST: &str = "pub struct Pot;
impl Pot { pub fn new() -> Pot {} pub fn glaze(&self) {} pub fn clone(&self, deep: bool) {} }
pub struct Load { pub pot: Pot }
pub struct Shelf;
impl Iterator for Shelf { type Item = Pot; }
pub trait Fired { fn glaze(&self); }
pub fn pots() -> Vec<Pot> {}
pub fn each() -> impl Iterator<Item = Pot> {}
pub fn fired() -> impl Fired + Send {}
pub fn named() -> HashMap<String, Pot> {}
pub fn pair() -> (u8, Pot) {}
pub fn maybe() -> Option<Pot> {}
pub fn boxed() -> Box<Pot> {}
pub fn load() -> Load {}
pub fn shelf() -> Shelf {}
";

/// Each line is a fence of its own, below `head`. Its `USE` is judged as `right`, and as `wrong`.
#[track_caller]
fn assert_followed(files: &[(&str, &str)], (tag, head): (&str, &str), [right, wrong]: [&str; 2], lines: &str) {
    let fence = |line: String, mark: &str| format!("```{tag}\n{head}\n{line}{mark}\n```\n");
    let both = |line: &str| fence(line.replace("USE", right), "") + &fence(line.replace("USE", wrong), " <- false");
    assert_marked(files, &lines.lines().map(both).collect::<String>());
}

/// The subjects of the unverifiable uses in `code`.
fn unproved(files: &[(&str, &str)], tag: &str, code: &str) -> Vec<String> {
    let report = Forge::new(files).skill(&[], &format!("```{tag}\n{code}\n```\n")).report("verify", &[]);
    assert_eq!(report["claims"]["examples"]["refuted"], 0, "{:#}", report["findings"]);
    let checks = report["checks"].as_array().unwrap().iter().filter(|check| check["kind"] == "example");
    checks.map(|check| check["subject"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn through_rusts_loops_patterns_blocks_and_pointers() {
    assert_followed(
        &[CRATE, ("src/lib.rs", RUST)],
        ("rust", "use kiln::*;"),
        ["glaze()", "glaze(6)"],
        "pots()[0].USE;
pots()[1..].first().unwrap().USE;
pair().1.USE;
let (_, pot) = pair(); pot.USE;
let [pot, ..] = &pots()[..]; pot.USE;
let Load { pot } = load(); pot.USE;
let Load { pot: jar, .. } = load(); jar.USE;
for pot in &pots() { pot.USE; }
for pot in each() { pot.USE; }
for pot in shelf() { pot.USE; }
for (_, pot) in named() { pot.USE; }
for (_, pot) in pots().iter().enumerate() { pot.USE; }
each().filter(|pot| pot.USE);
named().get(name).unwrap().USE;
fired().USE;
boxed().USE;
(*boxed()).USE;
Arc::new(Pot::new()).clone().USE;
let pot = unsafe { Pot::new() }; pot.USE;
let pot = if hot { Pot::new() } else { mine() }; pot.USE;
let pot = match maybe() { Some(it) => it, None => return }; pot.USE;
std::sync::Arc::new(Pot::new()).USE;
fn sort(all: Vec<Pot>) { all[0].USE; }",
    );
}

#[test]
fn what_rust_does_not_follow_is_counted() {
    let code = "use kiln::*;\n(Pot::new() + 1).added();\npots().chunks(2).next().chunked();\n\
                let pot = { Pot::new(); };\npot.unit();\npots().len().pow(2);\n(pots()[0] == mine).compared();";
    assert_eq!(unproved(&[CRATE, ("src/lib.rs", RUST)], "rust", code), ["added", "next", "chunked"]);
}

#[test]
fn through_gos_channels_assertions_and_assignments() {
    let library = "package kiln\nimport \"iter\"\ntype Pot struct{}\nfunc (p *Pot) Glaze() {}\nfunc Pots() []*Pot {}\n\
                   func Feed() <-chan *Pot {}\nfunc Make() (*Pot, error) {}\nfunc Named() map[string]*Pot {}\n\
                   func Each() iter.Seq2[int, *Pot] {}\n";
    let files = [MODULE, ("kiln.go", library)];
    assert_followed(
        &files,
        ("go", "import \"example.com/kiln\""),
        ["Glaze()", "Shine()"],
        "func a() { kiln.Pots()[1:][0].USE }
func a() { pot := <-kiln.Feed(); pot.USE }
func a() { for pot := range kiln.Feed() { pot.USE } }
func a() { for _, pot := range kiln.Each() { pot.USE } }
func a() { select { case pot, ok := <-kiln.Feed(): pot.USE } }
func a() { pot, ok := kiln.Named()[name]; pot.USE }
func a() { pot, ok := found.(*kiln.Pot); pot.USE }
func a() { switch pot := found.(type) { case *kiln.Pot: pot.USE } }
func a() { new(kiln.Pot).USE }
func a() { make([]kiln.Pot, 1)[0].USE }
func a() { var pot *kiln.Pot; pot = mine(); pot.USE }",
    );
    let page = "```go\nimport \"example.com/kiln\"\nfunc a() {\nfor at := range kiln.Pots() { at.Mine() }\n\
                switch it := found.(type) {\ncase *kiln.Pot: it.Glaze()\ncase Jar, *kiln.Pot: it.Mine()\n\
                default: it.Mine()\n}\nkiln.Pots()[0].Size = 1 <- false\n}\n```";
    assert_marked(&files, page);
}

#[test]
fn through_pythons_built_in_functions() {
    let library = "class Pot:\n  def glaze(self): ...\ndef pots() -> list[Pot]: ...\nasync def order() -> Pot: ...\n";
    let files = [("kiln/__init__.py", library)];
    assert_followed(
        &files,
        ("python", "import asyncio, kiln"),
        ["glaze()", "shine()"],
        "for name, pot in zip(names, kiln.pots()): pot.USE
max(kiln.pots(), key=size).USE
sorted(kiln.pots(), key=lambda pot: pot.USE)
tuple(kiln.pots())[0].USE
mine, pot = await asyncio.gather(other(), kiln.order()); mine.any(), pot.USE
def sort(named: dict[str, kiln.Pot]): named['a'].USE",
    );
    let code = "import kiln\nfor pot in [kiln.Pot(), mine]: pot.listed()\n[it for it in kiln.pots()][0].made()\n\
                first, *rest = kiln.pots()\nrest[0].spread()\nfrom numpy import max\nmax(kiln.pots()).theirs()";
    assert_eq!(unproved(&files, "python", code), ["listed", "made", "spread"]);
}

#[test]
fn through_javascripts_built_in_functions() {
    let library = "export class Pot { glaze() {} }\nexport declare function pots(): Pot[]\n\
                   export declare function order(): Promise<Pot>\nexport declare function named(): Map<string, Pot>\n\
                   export declare function keyed(): Record<string, Pot>\n";
    let files = [NPM, ("index.ts", library)];
    assert_followed(
        &files,
        ("ts", "import * as kiln from 'kiln'"),
        ["glaze()", "shine()"],
        "const [mine, pot] = await Promise.all([other(), kiln.order()]); mine.any(); pot.USE
for (const pot of Object.values(kiln.keyed())) pot.USE
for (const [name, pot] of kiln.named()) pot.USE
Array.from(kiln.pots())[0].USE",
    );
    let code = "import * as kiln from 'kiln'\nkiln.pots().toSorted((a, b) => a.sorted)\nkiln.pots().length.toFixed()\n\
                Array.from(kiln.pots(), wrap)[0].wrapped";
    assert_eq!(unproved(&files, "ts", code), ["sorted", "wrapped"]);
}

#[test]
fn a_macro_of_the_file_declares_only_the_names_that_it_is_given() {
    let with = |rule: &str| format!("macro_rules! verb {{ ($name:ident) => {{ {rule} }} }}\nverb!(fire);\n");
    let plain = with("#[doc = concat!(\"a\")] pub fn $name() { println!() } pub struct Made;");
    let plain = format!("#[macro_use]\nextern crate log;\n{plain}");
    let page = "```rust\nkiln::fire();\nuse kiln::Made;\nkiln::cool(); <- false\n```";
    assert_marked(&[CRATE, ("src/lib.rs", &plain)], page);
    for rule in [
        "paste::paste! { pub fn [<co $name>]() {} }",
        "$name!();",
        "other::verb!();",
        "$($name)* !{}",
        "pub use $name::*;",
        "#[derive(Builder)] pub struct $name;",
        "pub type Hook = fn(u8); include!(\"made.rs\"); pub mod m {}",
    ] {
        assert_eq!(unproved(&[CRATE, ("src/lib.rs", &with(rule))], "rust", "kiln::cool();"), ["cool"], "{rule}");
    }
    for library in [
        "macro_rules! verb { () => {} }\n#[macro_use] mod more;\nverb!(fire);",
        "verb!(fire);\nmacro_rules! verb { () => {} }",
        "#[cfg(a)] macro_rules! verb { () => {} }\nverb!(fire);",
        "macro_rules! verb { () => {} }\n#[other::make] verb!(fire);",
        "macro_rules! verb { () => {} }\nverb! { fn a { pub fn cool() {} } }",
    ] {
        let report = Forge::new(&[CRATE, ("src/lib.rs", library)])
            .skill(&[], "```rust\nuse kiln::cool;\n```")
            .report("verify", &[]);
        assert_eq!(report["claims"]["examples"]["refuted"], 0, "{library}");
    }
}

#[test]
fn a_macro_may_export_a_macro_from_another_file() {
    let maker = "macro_rules! verb { ($name:ident) => { #[macro_export] #[doc = \"a\"] macro_rules! $name { () => {} } } }\n\
                 verb!(fire);";
    let files = [CRATE, ("src/lib.rs", "mod made;"), ("src/made.rs", maker)];
    assert_eq!(unproved(&files, "rust", "use kiln::fire;").len(), 1);
    assert_marked(&files, "```rust\nuse kiln::cool; <- false\n```");
}

#[test]
fn a_generator_is_not_the_class_that_it_is_annotated_with() {
    let library = "class Pot:\n  def glaze(self): ...\ndef pots() -> Pot:\n  yield Pot()\n\
                   def pot() -> Pot:\n  def inner():\n    yield 1\n  return Pot()\n";
    let page = "```python\nimport kiln\nkiln.pots().close()\nkiln.pot().close() <- false\n```";
    assert_marked(&[("kiln/__init__.py", library)], page);
}

#[test]
fn a_value_that_may_have_another_type_refutes_nothing() {
    let library = format!("{RUST}impl Pot {{ pub fn into(self, how: u8) {{}} }}");
    let rust = "use kiln::*;\npots()[range].glaze(6);\nlet it: Box<dyn Mine>;\nit = boxed();\nit.glaze(6);\n\
                let all: Arc<Pot> = boxed().into();\nvec![Pot::new()][0].glaze(6);\n\
                { #[cfg(a)] { Lid } #[cfg(not(a))] { Pot::new() } }.glaze(6);";
    assert_eq!(unproved(&[CRATE, ("src/lib.rs", &library)], "rust", rust).len(), 3);

    let library = "package kiln\ntype Pot struct{}\nfunc New() *Pot {}\n";
    let go = "import \"example.com/kiln\"\nfunc a() {\npot = kiln.New()\npot.Assigned()\n\
              make := mine\nmake(kiln.New()).Shadowed()\n}";
    assert_eq!(unproved(&[MODULE, ("kiln.go", library)], "go", go), ["Assigned"]);

    let python = "import kiln\nmin(kiln.pots(), default='').lowest()\nnext(iter(kiln.pots()), mine).first()\n\
                  max(kiln.pots(), **how).highest()\nnext(filter(is_mine, kiln.pots())).picked()";
    let files = [("kiln/__init__.py", "class Pot:\n  def glaze(self): ...\ndef pots() -> list[Pot]: ...\n")];
    assert_eq!(unproved(&files, "python", python), ["lowest", "first", "highest", "picked"]);
}
