//! What word processors, web pages and authors put into code, and no grammar takes.

use tree_sitter::Tree;

use crate::base::regex;

/// Code with stand-ins of the same length, so that every offset holds.
pub(super) struct Repaired {
    pub(super) code: String,
    /// One of them stands for code that is left out.
    pub(super) has_placeholder: bool,
}

/// `None` if there is nothing to repair outside the strings and comments of `tree`, which is the parse of `code`.
pub(super) fn repair(code: &str, tree: &Tree) -> Option<Repaired> {
    let stray = regex!(
        r"[“„][^“”\n]*[”“]|‘[^‘’\n]*’|[\u{a0}\u{2000}-\u{200d}\u{202f}\u{2060}\u{3000}\u{feff}…（），：]|[(\[,=:]\s*(<[A-Za-z][A-Za-z0-9_ .-]*>)"
    );
    let (mut repaired, mut has_placeholder) = (code.to_owned(), false);
    for found in stray.captures_iter(code) {
        let whole = found.get(1).unwrap_or(found.get_match());
        let (text, after) = (whole.as_str(), code[whole.end()..].trim_start_matches(' '));
        let is_generic = text.starts_with('<') && !after.starts_with([',', ')', ']', '}', ';', '\n']);
        if is_generic || is_text(tree, whole.start()) {
            continue;
        }
        has_placeholder |= text.starts_with(['<', '…']);
        repaired.replace_range(whole.range(), &stand_in(text));
    }
    (repaired != code).then_some(Repaired { code: repaired, has_placeholder })
}

fn is_text(tree: &Tree, offset: usize) -> bool {
    let kind = tree.root_node().descendant_for_byte_range(offset, offset + 1).map_or("", |node| node.kind());
    ["string", "comment", "jsx_text"].iter().any(|text| kind.contains(text))
}

fn stand_in(text: &str) -> String {
    let padded = |mark: &str| format!("{mark:width$}", width = text.len());
    match text.chars().next() {
        Some('“' | '‘' | '„') => format!("\"{}\"", "x".repeat(text.len() - 2)),
        Some('<' | '…') => "_".repeat(text.len()),
        Some('（') => padded("("),
        // Last, so that what it ends takes in the whole character.
        Some('）') => "  )".to_owned(),
        Some('，') => padded(","),
        Some('：') => padded(":"),
        _ => padded(""),
    }
}
