//! The files of `src/audit` import each other one way only.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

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
