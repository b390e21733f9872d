//! Citations that have all slipped by one distance, and a map that is refuted beside a true citation.

use crate::forge::{Forge, PAGE, accusations, documenting, entry, tally};

/// `Flaw{n}Error` is raised on line `3 + 11 n`.
fn library() -> Forge {
    let check = |n| format!("    if pot.flaw == {n}:\n        raise Flaw{n}Error\n{}", "    pot.turn()\n".repeat(9));
    Forge::new(&[("kiln/__init__.py", &format!("def fire(pot):\n{}", (0..6).map(check).collect::<String>()))])
}

fn sentences(shifts: &[i32]) -> String {
    let sentence = |(n, shift)| format!("It raises `Flaw{n}Error`. [SRC:kiln/__init__.py:L{}]\n\n", 3 + 11 * n + shift);
    (0..).zip(shifts).map(sentence).collect()
}

#[test]
fn a_common_distance_refutes_and_is_mended() {
    // At 10, the last is past the end of the file.
    for shift in [7, -1, 10] {
        let forge = library();
        forge.skill(&[entry("fire kiln/__init__.py:1")], &sentences(&[0, shift, shift, shift, shift, shift]));
        let report = forge.report("verify", &[]);
        assert_eq!((accusations(&report).len(), tally(&report, "citations")), (5, [1, 5, 0]), "{shift}");
        assert_eq!(forge.audit("verify", &["--fix"]).status, 0);
        assert!(forge.read(PAGE).ends_with(&sentences(&[0; 6])), "{}", forge.read(PAGE));
    }
}

#[test]
fn too_few_or_scattered_misses_prove_nothing() {
    for shifts in [&[7, 7][..], &[7, 7, 7, 0, 0, 0], &[1, 2, 3, 4, 5, 6], &[7, 7, 7, 1, 2, 3]] {
        let forge = library();
        let report = forge.skill(&[entry("fire kiln/__init__.py:1")], &sentences(shifts)).report("verify", &[]);
        assert_eq!(accusations(&report), [""; 0], "{shifts:?}");
    }
}

#[test]
fn a_word_that_is_on_most_lines_proves_nothing() {
    let page: String =
        [3, 14, 25, 36].map(|line| format!("It calls `turn`. [SRC:kiln/__init__.py:L{line}]\n\n")).concat();
    let report = library().skill(&[entry("fire kiln/__init__.py:1")], &page).report("verify", &[]);
    assert_eq!(tally(&report, "citations"), [0, 0, 4]);
}

#[test]
fn test_passes_no_skill_whose_map_is_mostly_refuted() {
    let forge = Forge::new(&[("kiln/__init__.py", "def a(): ...\ndef b(): ...\ndef c(): ...\n")]);
    let page = documenting(&["a", "b", "c"]) + "\n`a` comes first. [SRC:kiln/__init__.py:L1]\n";
    let result = |files: [&str; 3]| {
        let entries = (1..)
            .zip(["a", "b", "c"])
            .zip(files)
            .map(|((line, name), file)| entry(&format!("{name} kiln/{file}.py:{line}")));
        forge.skill(&entries.collect::<Vec<_>>(), &page).report("test", &[])["result"].take()
    };
    assert_eq!(result(["__init__", "__init__", "gone"]), "pass");
    assert_eq!(result(["__init__", "gone", "gone"]), "inconclusive");
}
