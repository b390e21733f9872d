//! The structure that `docs/architecture.md` describes.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

#[test]
fn each_folder_uses_only_those_above_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let layers = page.split("\n## ").next().unwrap();
    let rows = layers.lines().filter(|line| line.starts_with("| `")).map(|line| line.split('|').nth(1).unwrap());
    let folders: Vec<_> =
        rows.flat_map(|cell| cell.split(',')).map(|name| name.trim_matches([' ', '`', '/'])).collect();
    assert_eq!(
        folders.len(),
        fs::read_dir(root.join("src")).unwrap().flatten().filter(|entry| entry.path().is_dir()).count()
    );
    for (index, folder) in folders.iter().enumerate() {
        for file in walkdir::WalkDir::new(root.join("src").join(folder)).into_iter().flatten() {
            let code = fs::read_to_string(file.path()).unwrap_or_default();
            let below = folders[index + 1..].iter().find(|below| code.contains(&format!("crate::{below}::")));
            assert_eq!(below, None, "{} uses a folder below its own", file.path().display());
        }
    }
}

/// So a new language has nothing to add elsewhere, and no other file can take it for one of the old ones.
#[test]
fn only_syntax_and_its_home_name_a_language() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let names =
        regex::Regex::new(r"Language::[A-Z][a-z]|\b(syntax|languages)::(go|python|rust|typescript)\b|Language::\*")
            .unwrap();
    let mut naming = Vec::new();
    for file in walkdir::WalkDir::new(&source).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        if names.is_match(fs::read_to_string(file.path()).unwrap().split("#[cfg(test)]\nmod tests {").next().unwrap()) {
            naming.push(file.path().strip_prefix(&source).unwrap().to_owned());
        }
    }
    assert!(naming.iter().any(|file| file.starts_with("semantic/languages")));
    naming.retain(|file| !["syntax", "semantic/languages", "fuzz.rs"].iter().any(|home| file.starts_with(home)));
    assert!(naming.is_empty(), "ask `Semantics` or `Dialect` instead: {naming:?}");
}

#[test]
fn the_files_of_audit_form_no_cycle() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/audit");
    let sibling = regex::Regex::new(r"\b(?:super|crate::audit)::([\w{*]+)").unwrap();
    let mut imports = BTreeMap::new();
    for file in fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()) {
        let code = fs::read_to_string(&file).unwrap();
        let code = code.split("#[cfg(test)]").next().unwrap();
        let used: Vec<_> = sibling.captures_iter(code).map(|found| found[1].to_owned()).collect();
        for name in &used {
            assert!(folder.join(format!("{name}.rs")).exists(), "{} must name the file of `{name}`", file.display());
        }
        imports.insert(file.file_stem().unwrap().to_str().unwrap().to_owned(), used);
    }
    assert!(imports.values().any(|used| !used.is_empty()));

    // Files that import none of the rest are taken away, until only cycles and their users could be left.
    while let Some((leaf, _)) = imports.iter().find(|(_, used)| used.iter().all(|name| !imports.contains_key(name))) {
        imports.remove(&leaf.clone());
    }
    assert!(imports.is_empty(), "some of these import each other: {imports:#?}");
}
