//! Claims about Rust.

use serde_json::{Value, json};

use crate::drift::added;
use crate::forge::{Forge, MAP, accusations, entry, matched, tally, with};

const KILN: &str = "\
/// A kiln.
#[derive(Debug)]
pub struct Kiln {
    pub heat: u32,
}
impl Kiln {
    pub fn new(name: &str, _: u8, _: u16) -> Self { todo!() }
    #[inline]
    pub fn heat(&mut self, from: u32, to: u32) -> Fallible<bool> { todo!() }
    pub fn stop(&self) {}
}
pub type Fallible<T> = Result<T, Fault>;
pub enum Fault { Cold }
";

fn verify(files: &[(&str, &str)], entries: &[Value]) -> Value {
    Forge::new(files).skill(entries, "").report("verify", &[])
}

#[test]
fn an_attribute_or_a_doc_comment_is_not_the_definition() {
    let forge = Forge::new(&[("src/lib.rs", KILN)]);
    let specs = ["Kiln src/lib.rs:2", "Kiln::stop src/lib.rs:10", "Fault::Cold src/lib.rs:13"];
    let report = forge.skill(&specs.map(entry), "").report("verify", &[]);
    assert_eq!(accusations(&report), ["line-not-definition Kiln 3"]);
    assert_eq!(tally(&report, "lines"), [2, 1, 0]);
    let page = "An attribute [AST:src/lib.rs:L8].\n\nA block [AST:src/lib.rs:L6].\n";
    let report = forge.skill(&[], page).report("verify", &[]);
    assert_eq!(accusations(&report).len(), 1, "{report:#}");
    assert!(report["findings"].to_string().contains("a decorator"));
}

#[test]
fn signatures_are_proved_and_refuted() {
    let (proved, refuted) = ([1, 0, 0], [0, 1, 0]);
    let forge = Forge::new(&[("src/lib.rs", KILN)]);
    for (name, line, params, returns, expected) in [
        ("new", 7, json!(["name: &'a str", "_: u8", "_: u16"]), "Kiln", proved),
        ("new", 7, json!(["&self", "name: &str"]), "Self", refuted),
        ("new", 7, json!([]), "Fault", refuted),
        ("heat", 9, json!(["&mut self", "from: u32", "to: u32"]), "Fallible<bool>", proved),
        ("heat", 9, json!(["&self", "from: u32", "to: u32"]), "Fallible<bool>", refuted),
        ("heat", 9, json!(["to: u32", "from: u32"]), "Fallible<bool>", refuted),
        ("heat", 9, json!(["from: u32", "to: u32", "fan: bool"]), "Fallible<bool>", refuted),
        ("heat", 9, json!(["from: String", "to: u32"]), "Fallible<bool>", refuted),
        ("heat", 9, json!([]), "Option<bool>", refuted),
        ("heat", 9, json!([]), "Result<bool, Fault>", proved),
        ("stop", 10, json!(["self"]), "void", proved),
        ("stop", 10, json!([]), "bool", refuted),
    ] {
        let claim = json!({ "export_type": "method", "params": params, "return_type": returns });
        let entries = [with(entry(&format!("Kiln::{name} src/lib.rs:{line}")), claim)];
        let report = forge.skill(&entries, "").report("verify", &[]);
        assert_eq!(tally(&report, "signatures"), expected, "{entries:?}");
    }
}

#[test]
fn a_signature_is_compared_through_use_paths() {
    let files = [
        ("src/lib.rs", "cfg_rt! { mod fire; }\npub use fire::{burn as fire};\n#[path = \"x/y.rs\"]\nmod deep;\n"),
        ("src/fire/mod.rs", "mod inner;\npub use self::inner::*;\n"),
        ("src/fire/inner.rs", "pub use super::super::deep::burn;\n"),
        ("src/x/y.rs", "pub fn burn(t: u32) {}\n"),
    ];
    let claim = with(entry("fire src/lib.rs:2"), json!({ "export_type": "function", "params": ["t: bool"] }));
    assert_eq!(accusations(&verify(&files, &[claim])), ["signature-mismatch fire"]);
}

#[test]
fn an_absent_name_is_fabricated_and_a_method_belongs_to_its_file() {
    let more = "use super::*;\nimpl crate::Kiln {\n    pub fn cool(&self) {}\n}\n";
    let files = [("src/lib.rs", KILN), ("src/more.rs", more)];
    let specs = ["ghost src/more.rs:3", "Kiln::ghost src/lib.rs:7", "Kiln::cool src/lib.rs:7", "Fault src/more.rs:3"];
    assert_eq!(
        accusations(&verify(&files, &specs.map(entry))),
        ["export-fabricated Kiln::ghost", "export-fabricated ghost", "file-wrong Fault", "file-wrong Kiln::cool"]
    );
}

#[test]
fn what_a_macro_or_a_trait_may_supply_is_unverifiable() {
    for (name, source) in [
        ("made", "include!(concat!(env!(\"OUT_DIR\"), \"/x.rs\"));"),
        ("get_heat", "getters!(heat);"),
        ("KilnBuilder", "#[derive(Builder)]\npub struct Kiln;"),
        ("Kiln::builder", "#[derive(Builder)]\npub struct Kiln;"),
        ("Kiln::clone", "#[derive(Clone)]\npub struct Kiln;"),
        ("Kiln::get_heat", "pub struct Kiln;\nimpl Kiln { getters!(heat); }"),
        ("Kiln::len", "pub struct Kiln;\nimpl std::ops::Deref for Kiln { type Target = str; }"),
        ("Kiln::glaze", "pub struct Kiln;\nimpl crate::other::Glaze for Kiln {}"),
        ("outside", "pub use clay::*;"),
    ] {
        let files = [("src/lib.rs", source), ("src/other.rs", "pub trait Glaze { fn glaze(&self) {} }")];
        let report = verify(&files, &[entry(&format!("{name} src/lib.rs:1"))]);
        assert_eq!(tally(&report, "lines"), [0, 0, 1], "{name}");
    }
}

#[test]
fn a_fix_takes_the_recipes_kind_and_the_use_rather_than_the_module() {
    let lib = "mod fire;\npub use fire::fire;\npub fn cool() {}\n";
    let forge = Forge::new(&[("src/lib.rs", lib), ("src/fire.rs", "pub fn fire() {}\n")]);
    forge.skill(&[entry("fire src/lib.rs:3"), matched("cool src/lib.rs:3", "function_definition")], "");
    forge.audit("verify", &["--fix"]);
    let map: Value = serde_json::from_str(&forge.read(MAP)).unwrap();
    assert_eq!(map["entries"][0]["source_line"], 2);
    assert_eq!(map["entries"][1]["ast_node_type"], "function_item");
}

#[test]
fn the_surface_is_what_a_public_path_reaches() {
    let lib = "pub fn old() {}\nmod inner;\npub mod racks;\npub use inner::{fire as burn, Cone::*};\n\
               pub(crate) fn near() {}\n#[doc(hidden)]\npub fn hidden() {}\n";
    let inner = "pub fn fire() {}\npub fn unreached() {}\npub enum Cone { Six }\nimpl Cone { pub fn bend() {} }\n\
                 #[macro_export]\nmacro_rules! glaze { () => {} }\n";
    let forge = Forge::new(&[("src/lib.rs", "pub fn old() {}\n")]);
    forge.skill(&[entry("old src/lib.rs:1")], "").commit(&[
        ("src/lib.rs", lib),
        ("src/inner.rs", inner),
        ("src/racks.rs", "cfg_rt! { pub struct Rack; }\nmod deep { pub fn stack() {} }\npub use deep::*;\n"),
    ]);
    assert_eq!(added(&forge.report("drift", &[])), ["Rack", "Six", "burn", "glaze", "stack"]);
}
