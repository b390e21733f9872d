//! Inline citations.

use serde_json::Value;

use crate::forge::{Forge, PAGE, accusations, entry, matched, tally};

const SOURCE: &str = "\"\"\"Kilns.\"\"\"\nimport os\n\n# Heat.\n@slow\ndef fire():\n    return 1\n\ndef cool():\n    def fan(): ...\n    return 2\nprint(1)\n";

fn report(body: &str) -> Value {
    let entries = [matched("fire kiln/core.py:6", "function_definition"), entry("cool kiln/core.py:9")];
    Forge::new(&[("kiln/core.py", SOURCE), ("app/[id]/page.tsx", "id\n"), ("a/index.ts", ""), ("b/index.ts", "")])
        .skill(&entries, body)
        .report("verify", &[])
}

#[test]
fn true_citations_in_every_spelling_are_verified() {
    let report = report(
        "`fire` [AST:kiln/core.py:L6] [AST:core.py:L5-L7] [AST:./kiln\\core.py:L1] [SRC:kiln/core.py:L5,L7] [:L7–8]\n\
         `fire` returns one [AST:kiln/core.py:L7], and `fan` [AST:kiln/core.py:L10] fans. See `id` [SRC:app/[id]/page.tsx:L1]\n",
    );
    assert_eq!((accusations(&report), tally(&report, "citations")), (vec![], [8, 0, 0]), "{report:#}");
}

const SHELF: &str = "LIMIT = 3\ndef load(pot):\n    _check(pot)\ndef _check(pot):\n    raise ValueError(pot)\ndef _stack(): ...\nprint('stack')\n";

fn shelf(body: &str) -> Forge {
    let forge = Forge::new(&[("kiln/shelf.py", SHELF), ("kiln/__init__.py", "from .shelf import _stack as stack\n")]);
    forge.skill(&[entry("load kiln/shelf.py:2")], body);
    forge
}

#[test]
fn a_citation_is_verified_only_when_tied_to_its_subject() {
    let (verified, refuted, unverifiable) = ([1, 0, 0], [0, 1, 0], [0, 0, 1]);
    for (body, expected) in [
        ("| `load` | [SRC:kiln/shelf.py:L3] |", verified),
        ("| `load` | [SRC:kiln/shelf.py:L4] |", refuted),
        ("| `load` | [SRC:kiln/shelf.py:L7] |", unverifiable),
        ("- `load(pot)` — loads. [SRC:kiln/shelf.py:L1]", refuted),
        ("- `melt(pot)` — melts. [SRC:kiln/shelf.py:L2]", refuted),
        ("## load\n\n### Signature\n\nSource: [SRC:kiln/shelf.py:L6]", refuted),
        ("## load\n\nLoads a pot. [SRC:kiln/shelf.py:L6]", refuted),
        ("## load\n\nAn empty pot is refused. [SRC:kiln/shelf.py:L4]", unverifiable),
        ("- `load` is gone. Use `_stack`. It is faster. [SRC:kiln/shelf.py:L6]", unverifiable),
        ("- `stack()` — is exported under that name. [SRC:kiln/shelf.py:L6]", unverifiable),
        ("## load\n\n```python\nLIMIT = 3\ndef _stack(): ...\n```\n\nSource: [SRC:kiln/shelf.py:L6]", unverifiable),
        ("| `KILN_LIMIT` | [SRC:kiln/shelf.py:L6] |", unverifiable),
        ("## Overview\n\n[SRC:kiln/shelf.py:L6]", unverifiable),
        ("An empty pot raises `ValueError`. [SRC:kiln/shelf.py:L5]", verified),
        ("It raises `ValueError`. Pots are checked. [SRC:kiln/shelf.py:L5]", unverifiable),
        ("An empty pot raises `ValueError`. [SRC:kiln/shelf.py:L6]", unverifiable),
        ("There is a `LIMIT`. [SRC:kiln/shelf.py]", verified),
        ("It raises `ValueError`. [SRC:kiln/shelf.py:L1]", verified),
        ("There is a `BUDGET`. [SRC:kiln/shelf.py]", unverifiable),
        ("See [SRC:kiln]", unverifiable),
    ] {
        assert_eq!(tally(&shelf(body).report("verify", &[]), "citations"), expected, "{body}");
    }
}

#[test]
fn a_fix_moves_a_declarations_citation_and_weakens_no_other() {
    let rest =
        "\n\nAn empty pot is refused. [AST:kiln/shelf.py:L7]\n\n`load` raises `KeyError`. [AST:kiln/shelf.py:L7]";
    let forge = shelf(&format!("- `load(pot)` — loads. [SRC:kiln/shelf.py:L6]{rest}"));
    let report = forge.report("verify", &["--fix"]);
    assert!(forge.read(PAGE).ends_with(&format!("loads. [SRC:kiln/shelf.py:L2]{rest}")), "{}", forge.read(PAGE));
    assert_eq!(tally(&report, "citations"), [1, 2, 0]);
}

#[test]
fn what_cannot_be_looked_up_is_unverifiable() {
    let report = report(
        "[SRC:CORE:L77] [SRC:index.ts:L9] [AST:kiln/core.py:L11] [SRC:kiln/core.py:Lnn] [SRC:kiln/*.py] [AST:{file}:L{line}]",
    );
    assert_eq!((accusations(&report), tally(&report, "citations")), (vec![], [0, 0, 5]), "{report:#}");
}

#[test]
fn odd_spellings_and_doubtful_lines_accuse_nothing() {
    for body in [
        "[SRC:kiln/core.py L6]",
        "[SRC:kiln/core.py:6:1]",
        "[SRC:kiln/core.py#fire]",
        "[SRC:kiln/core.py, kiln/other.py]",
        "[SRC:docs.kiln.example/guide]",
        "[SRC:path/to/file.py:L4]",
        "[SRC:page.tsx:L400]",
        "[SRC:kiln/core.py:L3]",
        "`fire` is undone by `cool`, which returns two [AST:kiln/core.py:L11]",
    ] {
        let report = report(body);
        assert_eq!((accusations(&report), tally(&report, "citations")), (vec![], [0, 0, 1]), "{body}");
    }
}

#[test]
fn false_citations_are_found() {
    for (body, expected) in [
        ("| `fire` | [AST:kiln/core.py:L3] |", "citation-line fire 6"),
        ("## `kiln.fire()`\nSource: [AST:kiln/core.py:L4]", "citation-line fire 6"),
        ("- `fire` [AST:kiln/core.py:L5]", "citation-line fire 6"),
        ("- `fire` [AST:kiln/core.py:L11]", "citation-line fire 6"),
        ("See [AST:kiln/core.py:L12]", "citation-line"),
        ("[SRC:kiln/core.py:L6]", "citation-prefix fire"),
        ("[AST:kiln/core.py:L9-L11]", "citation-prefix cool"),
        ("[SRC:kiln/core.py:L7-L13]", "citation-target"),
        ("```\n[SRC:kiln/gone.py]\n```", "citation-target"),
        ("[SRC:../secret.py:L1]", "path-escape"),
    ] {
        assert_eq!(accusations(&report(body)), [expected], "{body}");
    }
}

#[test]
fn citations_that_repeat_a_wrong_entry_hang_on_its_finding() {
    let forge = Forge::new(&[("a.py", "\n\ndef fire(): ...\n")]);
    let entries = [matched("fire a.py:2", "function_definition"), entry("cool gone.py:4")];
    let report = forge.skill(&entries, "[AST:a.py:L2] [AST:a.py:L2-3] [SRC:gone.py:L4]").report("verify", &[]);
    assert_eq!(accusations(&report), ["file-missing cool", "line-not-definition fire 3"]);
    assert_eq!(
        (tally(&report, "citations"), report["findings"][0]["repeats"].as_array().unwrap().len()),
        ([0, 3, 0], 2)
    );
}

#[test]
fn with_no_source_a_row_can_still_contradict_the_map() {
    let forge = Forge::new(&[]);
    let entries = ["fire a.py:5", "cool a.py:9", "load a.py:20", "stack a.py:30"].map(entry);
    let rows = "| `fire()` | [SRC:a.py:L6] |\n| `cool` | [SRC:a.py:L10] |\n| `load` | [SRC:a.py:L21] [SRC:a.py:L22] |\n| `stack` | [SRC:a.py:L1] |\n\n[SRC:a.py:L9]";
    let report = forge.skill(&entries, rows).run(&["verify", "--format", "json"]).json()["skills"][0].take();
    assert_eq!((accusations(&report), tally(&report, "lines")), (vec!["citation-conflict fire".to_owned()], [0, 0, 4]));
}
