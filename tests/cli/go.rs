//! Claims about Go.

use serde_json::{Value, json};

use crate::drift::added;
use crate::forge::{Forge, MAP, accusations, entry, matched, tally, with};

const KILN: &str = "\
package kiln; import \"context\"
const (
\tLow = iota
\tHigh
)
type Kiln struct{ *Base }
func (k *Kiln) Fire(from, to int) error { return nil }
func Load(ctx context.Context, name string, pots ...*Pot) (n int, err error)
type Rack interface { Put(Pot, string, Pot) }
func (l *List[T]) Push(item T) *Pot
type Oven struct{ sync.Mutex }
";

const BASE: &str =
    "package kiln\ntype Base struct{}\nfunc (Base) Close() {}\ntype Pot struct{}\nfunc (Kiln) Cool() {}\nvar Lid int\n";

fn forge() -> Forge {
    Forge::new(&[("kiln.go", KILN), ("base.go", BASE)])
}

#[test]
fn grouped_declarations_and_receivers() {
    let specs = ["High kiln.go:4", "Low kiln.go:2", "(*Kiln).Fire kiln.go:7", "List[T].Push kiln.go:10"];
    for saved in [KILN.to_owned(), format!("\u{feff}{}", KILN.replace('\n', " \r\n"))] {
        let report = Forge::new(&[("kiln.go", &saved)]).skill(&specs.map(entry), "").report("verify", &[]);
        assert_eq!(accusations(&report), ["line-not-definition Low 3"]);
        assert_eq!(tally(&report, "lines"), [3, 1, 0]);
    }
}

#[test]
fn signatures_are_proved_and_refuted() {
    let (proved, refuted) = ([1, 0, 0], [0, 1, 0]);
    let forge = forge();
    for (name, line, params, returns, expected) in [
        ("Kiln.Fire", 7, json!(["k *Kiln", "from, to int"]), "error", proved),
        ("Kiln.Fire", 7, json!(["from: int", "to: int"]), "error", proved),
        ("Kiln.Fire", 7, json!(["to int", "from int"]), "error", refuted),
        ("Kiln.Fire", 7, json!(["from string", "to int"]), "error", refuted),
        ("Kiln.Fire", 7, json!(["string", "int"]), "error", refuted),
        ("Kiln.Fire", 7, json!([]), "(int, error)", refuted),
        ("Load", 8, json!(["ctx context.Context", "name string", "pots: ...*Pot"]), "int, error", proved),
        ("Load", 8, json!(["ctx", "name string"]), "(int, error)", [0, 0, 1]),
        ("Load", 8, json!(["ctx context.Context", "name string", "fan bool", "pots ...*Pot"]), "(int, error)", refuted),
        ("Load", 8, json!(["ctx string"]), "(int, error)", refuted),
        ("Load", 8, json!(["pots ...string"]), "(int, error)", refuted),
        ("Load", 8, json!([]), "(int, bool, error)", refuted),
        ("Rack.Put", 9, json!(["Pot", "string", "Pot"]), "void", proved),
        ("Rack.Put", 9, json!(["a Pot", "b string", "c Pot"]), "error", refuted),
        ("List.Push", 10, json!(["item T"]), "*Base", refuted),
    ] {
        let claim = json!({ "export_type": "function", "params": params, "return_type": returns });
        let entries = [with(entry(&format!("{name} kiln.go:{line}")), claim)];
        let report = forge.skill(&entries, "").report("verify", &[]);
        assert_eq!(tally(&report, "signatures"), expected, "{entries:?}");
    }
}

#[test]
fn a_name_belongs_to_its_file_and_a_promoted_method_is_unverifiable() {
    let names = ["Ghost", "Kiln.Ghost", "Lid", "Kiln.Cool", "Kiln.Close", "Oven.Lock"];
    let report = forge().skill(&names.map(|name| entry(&format!("{name} kiln.go:6"))), "").report("verify", &[]);
    assert_eq!(tally(&report, "lines"), [0, 4, 2]);
    let refuted: Vec<_> = accusations(&report).into_iter().filter(|it| !it.starts_with("line-unverified")).collect();
    assert_eq!(
        refuted,
        ["export-fabricated Ghost", "export-fabricated Kiln.Ghost", "file-wrong Kiln.Cool", "file-wrong Lid"]
    );
}

#[test]
fn each_build_tagged_twin_has_its_own_signature() {
    let forge = Forge::new(&[
        ("fd_unix.go", "//go:build unix\n\npackage kiln\nfunc Open(fd int)\n"),
        ("fd_windows.go", "package kiln\nfunc Open(fd uintptr)\n"),
    ]);
    let twins = [("Open fd_unix.go:4", "fd int"), ("Open fd_windows.go:2", "fd uintptr")];
    let entries = twins.map(|(spec, param)| with(entry(spec), json!({ "params": [param] })));
    assert_eq!(tally(&forge.skill(&entries, "").report("verify", &[]), "signatures"), [2, 0, 0]);
}

#[test]
fn only_a_function_has_a_recipe() {
    let forge = forge();
    forge.skill(&[matched("Load kiln.go:8", "function_item"), matched("Kiln.Fire kiln.go:7", "function_item")], "");
    forge.audit("verify", &["--fix"]);
    let map: Value = serde_json::from_str(&forge.read(MAP)).unwrap();
    assert_eq!(map["entries"][0]["ast_node_type"], "function_declaration");
    assert_eq!(map["entries"][1]["ast_node_type"], "function_item");
}

#[test]
fn the_surface_is_the_capitalised_names_of_a_package() {
    let forge = forge();
    forge.skill(&[entry("High kiln.go:4")], "").commit(&[
        ("more.go", "package kiln\nvar Open, shut = 1, 2\nfunc (Kiln) Method() {}\n"),
        ("more_test.go", "package kiln\nfunc TestOpen() {}\n"),
        ("make.go", "//go:build ignore\n\npackage main\nfunc Make() {}\n"),
        ("internal/clay/clay.go", "package clay\nfunc Dig() {}\n"),
    ]);
    assert_eq!(added(&forge.report("drift", &[])), ["Open"]);
}
