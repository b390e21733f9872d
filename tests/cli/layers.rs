//! The structure that `docs/architecture.md` describes.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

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

/// The files that `code`, in `file`, names after `super::`, `self::` or `crate::`, or declares as its modules.
fn named_files(source: &Path, file: &Path, code: &str) -> Vec<PathBuf> {
    let own = if file.ends_with("mod.rs") { file.parent().unwrap().to_owned() } else { file.with_extension("") };
    let file_of =
        |module: &Path| [module.with_extension("rs"), module.join("mod.rs")].into_iter().find(|it| it.is_file());
    let path =
        regex::Regex::new(r"\b((?:super|self|crate)(?:::\w+)*)(?:::\{([^}]*)\})?|(?m)^(?:pub\S* )?mod (\w+);").unwrap();
    let mut files = Vec::new();
    for found in path.captures_iter(code).filter(|found| found[0].contains("::") || found.get(3).is_some()) {
        let start = found.get(1).map_or("self", |start| start.as_str());
        for last in found.get(2).or(found.get(3)).map_or("", |items| items.as_str()).split(',') {
            let mut module = own.clone();
            for segment in start.split("::").chain([last.trim()]) {
                match segment {
                    "crate" => module = source.to_owned(),
                    "super" => _ = module.pop(),
                    "" | "self" => {}
                    _ if file_of(&module.join(segment)).is_some() => module.push(segment),
                    _ => break,
                }
            }
            // A list may end in a comma.
            files.extend(
                file_of(&module).filter(|named| named != file && (found.get(2).is_none() || !last.trim().is_empty())),
            );
        }
    }
    files
}

#[test]
fn the_files_of_audit_and_of_semantic_form_no_cycle() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut imports, visibility) = (BTreeMap::new(), regex::Regex::new(r"pub\([^)]*\)").unwrap());
    for entry in ["audit", "semantic"].iter().flat_map(|folder| walkdir::WalkDir::new(source.join(folder))).flatten() {
        let file = entry.into_path();
        if file.extension().is_some_and(|it| it == "rs")
            && !file.strip_prefix(&source).unwrap().to_string_lossy().contains("tests")
        {
            let code = visibility.replace_all(&fs::read_to_string(&file).unwrap(), "pub").into_owned();
            imports.insert(
                file.clone(),
                named_files(&source, &file, code.split("#[cfg(test)]\nmod tests {").next().unwrap()),
            );
        }
    }
    assert!(imports[&source.join("semantic/answer.rs")].contains(&source.join("semantic/symbol.rs")));

    // Files that import none of the rest, or that none of the rest imports, are taken away until only cycles are left.
    let is_loose = |imports: &BTreeMap<PathBuf, Vec<PathBuf>>, file: &PathBuf| {
        imports[file].iter().all(|used| !imports.contains_key(used))
            || imports.values().all(|used| !used.contains(file))
    };
    while let Some(loose) = imports.keys().find(|file| is_loose(&imports, file)).cloned() {
        imports.remove(&loose);
    }
    assert!(imports.is_empty(), "some of these import each other: {:#?}", imports.keys());
}
