//! The frontmatter, and a stack's references and integration patterns.

use serde_json::json;

use crate::forge::{Forge, METADATA, PAGE, entry, fired};

fn forge(body: &str) -> Forge {
    let forge = Forge::new(&[("kiln/__init__.py", "def fire(): ...\n")]);
    forge.skill(&[entry("fire kiln/__init__.py:1")], body);
    forge
}

#[test]
fn the_frontmatter_follows_the_specification() {
    let (forge, long) = (forge(""), format!("---\nname: kiln\ndescription: {}\n---\n", "é".repeat(1025)));
    for (page, expected) in [
        ("---\r\nname: kiln\r\ndescription: >\r\n  Fires.\r\nlicense: MIT\r\n---\r\n", None),
        ("# kiln\n", Some("frontmatter-invalid")),
        ("---\nname: pot\ndescription: Fires.\n---\n", Some("frontmatter-invalid")),
        ("---\nname: kiln\ndescription: [\n---\n", Some("frontmatter-invalid")),
        (&long, Some("description-long")),
        ("---\nname: kiln\ndescription: Fires.\nversion: 1\n---\n", Some("frontmatter-extra")),
    ] {
        forge.write(PAGE, page);
        assert_eq!(
            fired(&forge.report("test", &[]), &["frontmatter-invalid", "frontmatter-extra", "description-long"]),
            Vec::from_iter(expected),
            "{page}"
        );
    }
}

#[test]
fn a_stacks_references_resolve_and_its_pairs_have_patterns() {
    let pattern = "## kiln + glaze\nSee `app.py:3`.\n\n**Key files:** app.py\n\n";
    let rules = ["broken-reference", "inaccurate-reference", "reference-escape", "integration-pattern"];
    for (body, expected) in [
        (
            format!("{pattern}[a](references/a.md#first-steps) [b](https://kiln.example) `scripts/build.sh` `x[0](y)`"),
            None,
        ),
        (format!("{pattern}See `references/gone.md`."), Some("broken-reference")),
        (format!("{pattern}[a](references/a.md#last-steps)"), Some("inaccurate-reference")),
        (format!("{pattern}[a](../../../../../secret.md)"), Some("reference-escape")),
        ("## kiln + glaze\nThey go together.".to_owned(), Some("integration-pattern")),
    ] {
        let forge = forge(&body);
        forge.amend(METADATA, json!({ "skill_type": "stack", "integration_pairs": [["kiln", "glaze"]] }));
        forge.write("skills/kiln/1.0.0/kiln/references/a.md", "# First steps\n");
        assert_eq!(fired(&forge.report("test", &[]), &rules), Vec::from_iter(expected), "{body}");
    }
}
