//! The signatures that pages declare, in `verify`.

use serde_json::Value;

use crate::forge::{Forge, accusations, entry, tally};

const PYTHON: &str = "import enum
class Mode(enum.Enum):
    SLOW = 1
    FAST = 2
    GENTLE = 1
def fire(pot: str, heat: int = 900, soak=None): ...
def cool(pot: str, mode: Mode = Mode.SLOW): ...
class Kiln:
    def load(self, pots: int) -> bool: ...
";

fn python() -> Forge {
    Forge::new(&[("kiln/__init__.py", PYTHON), ("kiln/inner.py", "def glaze(pot: str) -> str: ...\n")])
}

fn verify(forge: &Forge, place: &str, body: &str) -> Value {
    forge.skill(&[entry(place)], body).report("verify", &[])
}

/// Each page gives exactly that accusation, or none for `""`.
#[track_caller]
fn assert_accusations(forge: &Forge, place: &str, pages: &[(&str, &str)]) {
    let found: Vec<_> =
        pages.iter().map(|(body, _)| (*body, accusations(&verify(forge, place, body)).join(", "))).collect();
    let wrong: Vec<_> = found.iter().zip(pages).filter(|((_, found), (_, expected))| found != expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_signature_is_compared_in_any_column_but_one_of_old_ones() {
    assert_accusations(
        &python(),
        "fire kiln/__init__.py:6",
        &[
            (
                "| Export | Kind | Declaration |\n|-|-|-|\n| `fire` | def | `def fire(heat, pot): ...` |",
                "signature-mismatch fire",
            ),
            ("| Export | Looks like |\n|-|-|\n| `cool` | `cool(pot: int)` |", "signature-mismatch cool"),
            ("| Task | Call |\n|-|-|\n| Heat | `fire(pot, speed=2)` |", "signature-mismatch fire"),
            ("| Method | Does |\n|-|-|\n| `Kiln.load(pots, row)` | loads |", "signature-mismatch Kiln.load"),
            ("| Export | Example |\n|-|-|\n| `fire` | `fire(vase)` |", ""),
            ("| Export | Before | Now |\n|-|-|-|\n| `fire` | `fire(pot: int)` | `fire(pot: str)` |", ""),
            ("| Task | Elsewhere |\n|-|-|\n| Heat | `fire(pot: int)` |", ""),
        ],
    );
}

#[test]
fn a_table_of_parameters_is_compared_row_by_row() {
    let table = |lead: &str, row: &str| {
        format!("{lead}\n\n| Parameter | Type | Default |\n|-|-|-|\n| `pot` | `str` | required |\n{row}")
    };
    assert_accusations(
        &python(),
        "fire kiln/__init__.py:6",
        &[
            (&table("### fire", "| `heat` | `int` | `5` |"), "default-mismatch fire"),
            (&table("### fire\n\n#### Parameters", "| heat | `str` | |"), "signature-mismatch fire"),
            (&table("### fire", "| `colour` | `str` | |"), "signature-mismatch fire"),
            (&table("### cool", "| `mode` | `Mode` | `Mode.FAST` |"), "default-mismatch cool"),
            (&table("### fire", "| `heat` | `int, optional` | `900` |\n| `soak` | a number | `10` |"), ""),
            (&table("### fire\n\n`cool` takes:", "| `mode` | `Mode` | |"), ""),
            (&table("### fire", "| `url` | `str` | |\n| `port` | `int` | |"), ""),
        ],
    );
}

#[test]
fn members_of_an_enum_are_defaults() {
    let declared = |default: &str| format!("### cool\n\n```python\ndef cool(pot, mode={default})\n```");
    assert_accusations(
        &python(),
        "fire kiln/__init__.py:6",
        &[
            (&declared("kiln.Mode.FAST"), "default-mismatch cool"),
            (&declared("Mode.TURBO"), "default-mismatch cool"),
            (&declared("Mode.GENTLE"), ""),
        ],
    );
}

#[test]
fn a_sections_citation_tells_what_its_fence_declares() {
    let section = |source: &str| format!("## Glazing\n\n```python\ndef glaze(pot, thick): ...\n```\n\n{source}");
    assert_accusations(
        &python(),
        "fire kiln/__init__.py:6",
        &[
            (&section("Source: [SRC:kiln/inner.py:L1]"), "signature-mismatch glaze"),
            (&section("## Other\n\nSource: [SRC:kiln/inner.py:L1]"), ""),
        ],
    );
}

#[test]
fn the_readers_own_functions_and_shown_mistakes_are_not_accused() {
    assert_accusations(
        &python(),
        "fire kiln/__init__.py:6",
        &[
            ("## Hooks\n\n```python\ndef fire(pot, event): ...\n\nregister(fire)\n```", ""),
            ("## API\n\nWrite your own hook:\n\n```python\ndef fire(pot, event): ...\n```", ""),
            ("## Staff\n\n```python\ndef fire(employee): ...\n```", ""),
            (
                "## API\n\n```python\n# Before\ndef fire(pot, speed): ...\n# After\ndef fire(pot, heat=900): ...\n```",
                "",
            ),
            ("## API\n\n<!-- skf-audit: ignore -->\n```python\ndef fire(pot, speed): ...\n```", ""),
            ("- `fire(pot, speed=2)` — is not supported.", ""),
            ("These are rejected:\n\n- `fire(pot, speed=2)`", ""),
            ("- `fire(pot, speed=2)` — fails if the pot is wet.", "signature-mismatch fire"),
            ("## Staff\n\n```python\ndef fire(pot, employee): ...\n```", "signature-mismatch fire"),
        ],
    );
}

#[test]
fn arrow_functions_are_declarations_unless_they_have_a_body() {
    let source = "export const fire = async (pot: string, heat: number): Promise<void> => {};\n";
    let forge = Forge::new(&[("package.json", r#"{"name": "kiln", "types": "index.ts"}"#), ("index.ts", source)]);
    assert_accusations(
        &forge,
        "fire index.ts:1",
        &[
            (
                "### fire\n```ts\nexport const fire = async (pot: number, heat: number) => { ... }\n```",
                "signature-mismatch fire",
            ),
            (
                "### fire\n```ts\nconst fire = (pot: string, heat: number): string => ...\n```",
                "signature-mismatch fire",
            ),
            ("### fire\n```ts\nconst fire = async (pot: string, heat: number): Promise<void> => ...\n```", ""),
            ("### fire\n```ts\nconst fire = (pot: number) => pot + 1\n```", ""),
        ],
    );
}

#[test]
fn impl_blocks_and_modifiers_are_read() {
    let source = "pub struct Kiln<T>(T);\nimpl<T> Kiln<T> {\n    pub fn fire(&self, heat: u32) {}\n}\npub async unsafe fn vent(heat: u32) {}\n";
    let forge = Forge::new(&[("Cargo.toml", "[package]\nname = 'kiln'\n"), ("src/lib.rs", source)]);
    assert_accusations(
        &forge,
        "Kiln src/lib.rs:1",
        &[
            (
                "```rust\nimpl<T: Into<u8>> Kiln<T> {\n    pub fn fire(&self, heat: bool);\n}\n```",
                "signature-mismatch fire",
            ),
            ("```rust\npub async unsafe fn vent(heat: bool);\n```", "signature-mismatch vent"),
            ("```rust\nimpl Oven {\n    pub fn fire(&self, heat: bool);\n    pub fn vent(heat: bool);\n}\n```", ""),
        ],
    );
}

#[test]
fn receivers_and_bare_results_are_read() {
    let source =
        "package kiln\ntype Kiln struct{}\nfunc New(heat int) (*Kiln, error) {}\nfunc (k *Kiln) Fire(heat int) {}\n";
    let forge = Forge::new(&[("go.mod", "module example.invalid/kiln\n"), ("kiln.go", source)]);
    assert_accusations(
        &forge,
        "New kiln.go:3",
        &[
            ("```go\nfunc (k *Kiln) Fire(heat int) error\n```", "signature-mismatch Fire"),
            ("| Function | Does |\n|-|-|\n| `New(heat int) *Kiln` | makes one |", "signature-mismatch New"),
            ("| Function | Does |\n|-|-|\n| `New(heat int) (*Kiln, error)` | makes one |", ""),
            ("```go\nfunc (o *Oven) Fire(heat int) error\n```", ""),
        ],
    );
}

#[test]
fn a_finding_quotes_the_page_and_offers_the_near_name() {
    let report = verify(&python(), "fire kiln/__init__.py:6", "- `fire(pot, heats=2)` — heats it.");
    let finding = &report["findings"][0];
    assert_eq!(finding["signatures"]["written"], "fire(pot, heats=2)");
    assert_eq!(finding["message"], "fire: it takes no argument `heats` (did you mean `heat`?)");
}

#[test]
fn both_commands_count_a_declaration_once_and_a_call_as_an_example() {
    let forge = python();
    forge.skill(&[entry("fire kiln/__init__.py:6")], "### `fire(pot, heat=900)`\n\n```python\nfire(vase)\n```");
    let counted = |command| ["signatures", "examples"].map(|kind| tally(&forge.report(command, &[]), kind));
    assert_eq!([counted("verify"), counted("test")], [[[1, 0, 0]; 2]; 2]);
}

#[test]
fn verbose_json_lists_the_verified_claims() {
    let forge = python();
    forge.skill(&[entry("fire kiln/__init__.py:6")], "### `fire(pot, heat=900)`");
    let listed = |args: &[&str]| forge.report("verify", args)["checks"].as_array().unwrap().len();
    assert_eq!([listed(&[]), listed(&["--verbose"])], [0, 2]);
}

#[test]
fn a_long_line_is_cut_around_its_fault() {
    let names: Vec<_> = (0..30).map(|index| format!("setting_{index}=None")).collect();
    let forge = Forge::new(&[("kiln/__init__.py", &format!("def fire({}): ...\n", names.join(", ")))]);
    forge.skill(&[entry("fire kiln/__init__.py:1")], &format!("### `fire({}, colour=1)`", names.join(", ")));
    let output = forge.audit("verify", &[]).stdout;
    let snippet: Vec<_> = output.lines().filter(|line| line.contains(" | ")).collect();
    assert!(snippet[0].contains("colour=1") && snippet[1].ends_with(" ^^^^^^^^"), "{output}");
    assert!(snippet.iter().all(|line| line.len() <= 140), "{output}");
    let column = "### `fire(".len() + names.join(", ").len() + ", c".len();
    assert!(output.contains(&format!("SKILL.md:6:{column}\n")), "{output}");
}

#[test]
fn surplus_arguments_are_named_once() {
    let forge = Forge::new(&[("kiln.go", "package kiln\n\nfunc Fire(pot int) {}\n")]);
    let report = verify(&forge, "Fire kiln.go:3", "- `Fire(pot, 0, 0)` — heats it.");
    assert_eq!(report["findings"][0]["message"], "Fire: it takes at most 1 argument, but is given 3");
}
