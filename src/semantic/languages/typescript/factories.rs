//! What a file of JavaScript may give an object that it builds when it runs, as in a UMD wrapper.

use rustc_hash::FxHashSet;

use crate::base::text::words;
use crate::source::SourceFile;
use crate::syntax::Language;
use crate::syntax::tokens::{TokenKind, tokenize};

#[derive(Default)]
struct Members {
    /// The words that stand where a member's name may, or in a string.
    names: FxHashSet<String>,
    /// The words that other text is joined to.
    affixes: FxHashSet<String>,
    /// It may take members from another module.
    imports: bool,
}

impl Members {
    fn of(file: &SourceFile) -> Self {
        let (tokens, mut members) = (tokenize(Language::JavaScript, file.text().as_str()), Self::default());
        let text = |index: usize| tokens.get(index).map_or("", |token| token.text);
        for (index, token) in tokens.iter().enumerate() {
            let (before, after) = (text(index.wrapping_sub(1)), text(index + 1));
            if token.kind == TokenKind::Literal {
                let is_joined = before == "+" || after == "+" || token.text.contains("${");
                let all = if is_joined { &mut members.affixes } else { &mut members.names };
                all.extend(words(token.text).filter(|word| !is_joined || word.len() > 1).map(str::to_owned));
            } else if token.kind == TokenKind::Word {
                let is_key = matches!(before, "{" | "," | "as") && matches!(after, ":" | "," | "}");
                let is_method = after == "(" && before != "function";
                let is_exported = before == "export" || text(index.wrapping_sub(2)) == "export";
                members.names.extend((before == "." || is_key || is_method || is_exported).then(|| token.text.into()));
                members.imports |= before != "." && matches!(token.text, "require" | "import" | "extends")
                    || token.text == "from" && tokens.get(index + 1).is_some_and(|it| it.kind == TokenKind::Literal);
            }
        }
        members
    }
}

/// Whether the code of `file` has `name` as a member of anything. `None` if it may get the name without that.
pub(super) fn has_member(file: &SourceFile, name: &str) -> Option<bool> {
    let members = (file.language == Some(Language::JavaScript)).then(|| file.note(|| Members::of(file)))?;
    let may_be_joined = || members.affixes.iter().any(|it| name.starts_with(it) || name.ends_with(it));
    let has_it = members.names.contains(name);
    (has_it || !members.imports && !may_be_joined()).then_some(has_it)
}
