//! `show`: what a library really has under a name.

use serde_json::json;

use crate::forge::Forge;

fn library() -> Forge {
    let racks = "from warnings import deprecated\nclass Base:\n    def wipe(self): ...\nclass Rack(Base):\n    \
                 \"\"\"Holds pots.\n\n    More on that.\n    \"\"\"\n    def __init__(self, rows: int = 2):\n        \
                 self.rows = rows\n    def load(self, pot, *, gently=True) -> bool:\n        \"\"\"Puts a pot on it.\"\"\"\n    \
                 @deprecated('no')\n    def tip(self): ...\n    def _creak(self): ...\n";
    Forge::new(&[
        ("kiln/__init__.py", "def fire(pot): ...\n"),
        ("kiln/racks.py", racks),
        ("kiln/lazy.py", "def __getattr__(name):\n    return load(name)\n"),
    ])
}

#[test]
fn a_module_a_class_and_a_method() {
    let forge = library();
    let shown = |name: &str| forge.run(&["show", name, "--source", "upstream"]).transcript();
    let names = ["kiln", "kiln:Rack", "kiln.racks.Rack.load", "kiln.Rack", "kiln.fier", "kiln.lazy.any", "clay.dig"];
    insta::assert_snapshot!(names.map(|name| format!("$ {name}\n{}", shown(name))).join("\n"));
}

#[test]
fn json_has_the_import_and_the_candidates() {
    let forge = library();
    let shown = |name: &str| forge.run(&["show", name, "--source", "upstream", "--format", "json"]).json();
    assert_eq!(shown("kiln:Rack")["import"], "from kiln.racks import Rack");
    let missing = shown("kiln.Rack");
    assert_eq!((&missing["result"], &missing["candidates"][0]), (&json!("fail"), &json!("kiln.racks.Rack")));
}

#[test]
fn each_language_is_named_as_its_imports_are() {
    let typescript = [
        ("package.json", r#"{"name": "@pots/kiln"}"#),
        ("index.ts", "/** Hot. */\nexport function fire(pot: string) {}\n"),
    ];
    let rust = [("Cargo.toml", "[package]\nname = \"kiln\"\n"), ("src/lib.rs", "/// Hot.\npub fn fire(pot: u8) {}\n")];
    let go = [("go.mod", "module example.com/kiln\n"), ("kiln.go", "package kiln\n// Hot.\nfunc Fire(pot int) {}\n")];
    for (files, name) in [(typescript, "@pots/kiln.fire"), (rust, "kiln::fire"), (go, "example.com/kiln.Fire")] {
        let shown = Forge::new(&files).run(&["show", name, "--source", "upstream", "--format", "json"]).json();
        assert_eq!(shown["declaration"]["documentation"], json!(["Hot."]), "{shown:#}");
        assert!(shown["declaration"]["signatures"][0].as_str().unwrap().contains("(pot"), "{shown:#}");
    }
}

#[test]
fn a_library_cannot_write_to_the_terminal() {
    let forge = Forge::new(&[("kiln/__init__.py", "def fire():\n    '''\u{1b}[2JHot.'''\n")]);
    let shown = forge.run(&["show", "kiln.fire", "--source", "upstream"]).stdout;
    assert!(shown.contains("Hot.") && !shown.contains('\u{1b}'), "{shown}");
}

#[test]
fn a_name_that_is_a_type_and_a_value_has_the_members_of_both() {
    let types = "export interface Oven { fire(): void }\nexport declare const Oven: { build(): Oven };\n";
    let forge = Forge::new(&[("package.json", r#"{"name": "kiln", "types": "index.d.ts"}"#), ("index.d.ts", types)]);
    let status = |name: &str| forge.run(&["show", name, "--source", "upstream"]).status;
    assert_eq!(["kiln.Oven.fire", "kiln.Oven.build", "kiln.Oven.melt"].map(status), [0, 0, 2]);
}
