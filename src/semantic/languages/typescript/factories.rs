//! What a file of JavaScript may give an object that it builds when it runs, as in a UMD wrapper.

use rustc_hash::FxHashSet;

use crate::base::text::{is_among, words};
use crate::source::SourceFile;
use crate::syntax::Language;
use crate::syntax::tokens::{TokenKind, tokenize};

/// What it has by itself as a function, a map or a set, and what libraries copy from `console` and `Math`.
const BUILT_IN: &str = "add apply bind call clear delete entries forEach get has keys length name set size values \
                        debug error group info log table time trace warn \
                        abs ceil cos exp floor max min pow random round sign sin sqrt tan trunc";

#[derive(Default)]
struct Members {
    /// The words that stand where a member's name may.
    names: FxHashSet<String>,
    /// The words of strings, in lower case, since code may change their case.
    strings: FxHashSet<String>,
    /// The words that other text is joined to.
    affixes: FxHashSet<String>,
    /// It may take members from elsewhere, or answer to any name.
    is_open: bool,
}

impl Members {
    fn of(file: &SourceFile) -> Self {
        let (tokens, mut members) = (tokenize(Language::JavaScript, file.text().as_str()), Self::default());
        let text = |index: usize| tokens.get(index).map_or("", |token| token.text);
        for (index, token) in tokens.iter().enumerate() {
            let (before, after) = (text(index.wrapping_sub(1)), text(index + 1));
            if token.kind == TokenKind::Literal {
                let is_joined =
                    before == "+" || after == "+" || text(index + 2) == "concat" || token.text.contains("${");
                let all = || token.text.split("${").flat_map(words);
                // A single letter is mostly a flag or a unit.
                let is_affix = |word: &&str| is_joined && (word.len() > 1 || matches!(*word, "$" | "_"));
                members.affixes.extend(all().filter(is_affix).map(str::to_owned));
                members.strings.extend(all().map(str::to_lowercase));
                members.is_open |= before == "from";
            } else if token.kind == TokenKind::Word {
                let is_key = matches!(before, "{" | "," | "as") && matches!(after, ":" | "," | "}");
                let is_method = after == "(" && before != "function";
                let is_member = matches!(before, "." | "static" | "export") || text(index.wrapping_sub(2)) == "export";
                members.names.extend((is_key || is_method || is_member).then(|| token.text.into()));
                members.is_open |= before != "." && matches!(token.text, "require" | "import" | "extends" | "Proxy");
            }
        }
        members
    }
}

/// Whether the code of `file` has `name` as a member of anything. `None` if it may get the name without that.
pub(super) fn has_member(file: &SourceFile, name: &str) -> Option<bool> {
    let members = (file.language == Some(Language::JavaScript)).then(|| file.note(|| Members::of(file)))?;
    let may_be_joined = || members.affixes.iter().any(|it| name.starts_with(it) || name.ends_with(it));
    let has_it = members.names.contains(name) || members.strings.contains(&name.to_lowercase());
    (has_it || !(members.is_open || is_among(BUILT_IN, name) || may_be_joined())).then_some(has_it)
}
