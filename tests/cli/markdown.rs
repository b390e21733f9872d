//! The shapes that fences, headings and tables take.

use serde_json::Value;

use crate::forge::{Forge, PAGE, entry, fired, tally};

const RULES: [&str; 5] = ["signature-mismatch", "unclosed-fence", "fence-language", "table-columns", "missing-await"];
const MISMATCH: &[&str] = &["signature-mismatch fire"];
/// Placed after a shape, it shows that the page is still read as prose there.
const AFTERWARDS: &str = "\n\n### `cool(nope)`\n";

/// Fences whose code stands at `CODE`. The first line of the code keeps the margin before it, and so do the others.
const FENCES: [&str; 27] = [
    "```python\nCODE\n```",
    "~~~python\nCODE\n~~~",
    "````python title=\"a.py\"\nCODE\n`````\t",
    "Like so:\n```python\nCODE\n```\nDone.",
    "- Step\n\n  ```python\n  CODE\n  ```",
    "- ```python\n  CODE\n  ```",
    "10. ```python\n    CODE\n    ```",
    "1. Step\n   - Part\n     - ~~~python\n       CODE\n       ~~~",
    "- Step\n\t```python\n\tCODE\n\t```",
    "-\t```python\n\tCODE\n\t```",
    "> ```python\n> CODE\n> ```",
    ">```python\n> CODE\n>```",
    "> > ```python\n> > CODE\n> > ```",
    "> 1. ```python\n>    CODE\n>    ```",
    "- > ```python\n  > CODE\n  > ```",
    "> ```python\n> CODE",
    "- ```python\n  CODE\n- Next",
    "<details>\n<summary>More</summary>\n```python\nCODE\n```\n</details>",
    "<example>\n```python\nCODE\n```\n</example>",
    "<example>\n    ```python\n    CODE\n    ```\n</example>",
    "<!-- note -->\n```python\nCODE\n```",
    "    ```python\n    CODE\n    ```",
    "Like so:\n        ```python\n        CODE\n        ```",
    "1. Step\n   ```python\nCODE\n   ```",
    "- ```python\nCODE\n```",
    "> ```python\n\n> CODE\n> ```",
    "```python\nCODE\n    ```\n\n```sh\nls\n```",
];

fn forge() -> Forge {
    let library = "def fire(temp, ramp=1): ...\ndef cool(pot): ...\n";
    Forge::new(&[("kiln/__init__.py", library)])
}

fn test(forge: &Forge, body: &str) -> Value {
    let mut entries = ["fire kiln/__init__.py:1", "cool kiln/__init__.py:2"].map(entry);
    entries.iter_mut().for_each(|entry| entry["export_type"] = "function".into());
    forge.skill(&entries, body).report("test", &[])
}

#[track_caller]
fn check(rules: &[&str], cases: &[(&str, &[&str])]) {
    let forge = forge();
    for (body, expected) in cases {
        assert_eq!(fired(&test(&forge, body), rules), *expected, "{body}");
    }
}

fn with_code(fence: &str, code: &str) -> String {
    let margin = fence.lines().find_map(|line| line.strip_suffix("CODE")).unwrap();
    fence.replace("CODE", &code.replace('\n', &format!("\n{margin}")))
}

/// The text of the page from the place of the finding on `fire` to the end of that line.
fn text_at_finding(report: &Value, page: &str) -> String {
    let findings = report["findings"].as_array().unwrap();
    let finding = findings.iter().find(|finding| finding["rule"] == RULES[0] && finding["export"] == "fire").unwrap();
    let [line, column] = ["line", "column"].map(|key| finding["location"][key].as_u64().unwrap() as usize);
    page.lines().nth(line - 1).unwrap().chars().skip(column - 1).collect()
}

#[test]
fn a_true_signature_is_verified_in_every_fence() {
    let forge = forge();
    for fence in FENCES {
        let report = test(&forge, &with_code(&format!("{fence}\n\nEnd."), "def fire(\n    temp,\n    ramp=1,\n): ..."));
        assert_eq!((fired(&report, &RULES), tally(&report, "signatures")), (vec![], [1, 0, 0]), "{fence}");
    }
}

#[test]
fn a_false_call_is_found_at_its_place_in_every_fence() {
    let forge = forge();
    for fence in FENCES {
        let report = test(&forge, &(with_code(fence, "é = 1\n\nx = fire(\n    1, nope=2)") + AFTERWARDS));
        assert_eq!(fired(&report, &RULES), ["signature-mismatch cool", "signature-mismatch fire"], "{fence}");
        assert_eq!(text_at_finding(&report, &forge.read(PAGE)), "nope=2)", "{fence}");
    }
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    let forge = forge();
    let fence = with_code("> - ```python\n>   CODE\n>   ```", "x = 1\nfire(\n    1, nope=2)");
    let expected = test(&forge, &format!("Usage\n-----\n{fence}\n\nFunction | Does\n--|--\n`cool(nope)` | it\n"));
    assert_eq!(fired(&expected, &RULES), ["signature-mismatch cool", "signature-mismatch fire"]);
    let page = forge.read(PAGE);
    for saved in [page.replace('\n', "\r\n"), page.replace('\n', "\r"), format!("\u{feff}{page}")] {
        forge.write(PAGE, &saved);
        assert_eq!(forge.report("test", &[])["findings"], expected["findings"], "{saved:?}");
    }
}

#[test]
fn what_a_fence_or_a_comment_only_shows_is_no_claim() {
    check(
        &RULES,
        &[
            ("````markdown\n```python\nfire(nope=1)\n```\n### fire(nope)\n````", &[]),
            ("```text\n> ```\n- ```\n    ```python\n    fire(nope=1)\n    ```\n```", &[]),
            ("```text\n    ```\n```\n\n    ```python\n    fire(1)\n    ```", &[]),
            ("<!--\n\n```python\nfire(nope=1)\n```\n### fire(nope)\n-->", &[]),
            ("Old:\n    <!--\n```python\nfire(nope=1)\n```\n    -->", &[]),
            ("Run this:\n\n    # fire(nope)\n    fire(1)", &[]),
            ("```fire(1)``` is all.", &[]),
        ],
    );
}

#[test]
fn a_fence_needs_a_language_and_an_end() {
    check(
        &RULES,
        &[
            ("```python\nfire(1)\n", &["unclosed-fence"]),
            ("```python", &["unclosed-fence"]),
            ("````python\nfire(1)\n```\n", &["unclosed-fence"]),
            ("~~~python\nfire(1)\n```\n\nText.", &["unclosed-fence"]),
            ("- ```python\n  fire(nope=1)", &["signature-mismatch fire", "unclosed-fence"]),
            ("- ```\n  fire(1)\n  ```", &["fence-language"]),
            ("```python\n```", &[]),
        ],
    );
}

#[test]
fn every_kind_of_heading_names_a_section() {
    let found: &[&str] = &[];
    check(
        &["missing-section"],
        &[
            ("Usage\n=====\n\nAPI\n===", found),
            ("Usage\n-----\nText.\n\nKey exports\n---", found),
            ("Usage of `fire()`\n---\n\n## API ##", found),
            ("<!-- note -->\n## Usage\n<section>\nAPI\n---\n</section>", found),
            ("##\u{a0}Usage\n> ## API", found),
            ("Usage\n\n---\n## API", &["missing-section"]),
            ("```sh\n# Usage\n```\n## API", &["missing-section"]),
        ],
    );
    check(
        &RULES,
        &[
            ("`fire(nope)`\n---", MISMATCH),
            ("Migration\n---\n### Calls\n```python\nfire(nope=1)\n```", &[]),
            ("Migration\n---\nText.\n\nExamples\n---\n```python\nfire(nope=1)\n```", MISMATCH),
            ("## Migration\n\nExamples\n--------\n```python\nfire(nope=1)\n```", MISMATCH),
        ],
    );
}

#[test]
fn a_rule_under_prose_accuses_no_one() {
    let forge = forge();
    let rules = [&RULES[..], &["missing-example"]].concat();
    for prose in [
        "Call `fire(my_heat)` first.\n---",
        "Call `fire(my_heat)` first\n---",
        "That is all there is\nto it\n---",
        "Take care\n---",
        "</example>\n---",
        "| a |\n|---|\n| b |\n---",
        "- # of pots",
    ] {
        let usage = format!("## Usage\n\n{prose}\n\n```python\nfire(1)\n```\n");
        let history = format!("## Migration\n\n{prose}\n\n```python\nfire(old=1)\n```\n");
        assert_eq!(fired(&test(&forge, &(usage + &history)), &rules), [""; 0], "{prose}");
    }
}

#[test]
fn every_kind_of_table_is_read() {
    let forge = forge();
    for table in [
        "Function | Does\n--- | ---\nCALL | it",
        "Function | Does\n:-|-:\n| CALL | it |",
        "The exports:\nFunction | Does\n--- | ---\nCALL | it",
        "The exports:\n| Function | Does |\n|---|---|\n| CALL | it |\nThat is all.",
        "<!-- note -->\n| Function | Does |\n|---|---|\n| CALL | it |",
        "<details>\n| Function | Does |\n|---|---|\n| CALL | it |\n</details>",
        "| Function | Does |\n| CALL | it |",
        "> | Function | Does |\n> |---|---|\n> | CALL | a \\| b |",
        "- Function | Does\n  --- | ---\n  CALL | it",
        "      | Function | Does |\n      |---|---|\n      | CALL | it |",
        "| a |\n## This | that\n| Function | Does |\n| CALL | it |",
    ] {
        let with = |call: &str| test(&forge, &table.replace("CALL", call));
        assert_eq!(fired(&with("`fire(temp, ramp=1)`"), &RULES), [""; 0], "{table}");
        assert_eq!(fired(&with("`fire(nope)`"), &RULES), MISMATCH, "{table}");
    }
}

#[test]
fn an_uneven_table_is_reported_and_still_read() {
    let both = &["signature-mismatch fire", "table-columns"];
    check(
        &RULES,
        &[
            ("| Function | Does |\n|---|\n| `fire(nope)` | it |", both),
            ("Function | Does\n--|--\n`fire(nope)` | it | more", both),
            ("Does | Signature | Function\n--|--|--\nit | `a | b` | c", &["table-columns"]),
            ("Either a | b,\nor a | b | c.", &[]),
        ],
    );
    let report = test(&forge(), "Function | Does\n--|--\n`fire` | it | [SRC:kiln/__init__.py:L1]");
    assert_eq!(tally(&report, "citations"), [1, 0, 0]);
}

#[test]
fn deep_nesting_and_many_loose_markers_end_in_time() {
    let forge = forge();
    for shape in
        ["- ".repeat(50_000) + "a" + &"\n".repeat(5_000), "> ".repeat(50_000), "- ```a\nb\n  ```\n".repeat(5_000)]
    {
        assert_eq!(fired(&test(&forge, &(shape + AFTERWARDS)), &RULES), ["signature-mismatch cool"]);
    }
}
