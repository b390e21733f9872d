//! The names that a file's own `macro_rules!` may give its modules.

use rustc_hash::FxHashSet;

use crate::source::SourceFile;
use crate::syntax::rust::adds_no_names;
use crate::syntax::tokens::{Token, TokenKind, closing, tokenize};
use crate::syntax::{Kind, Language};

/// Such a macro cannot make up a name, so each is a word of its rules or of its invocation. `None` if any name may be.
struct Vocabulary(Option<FxHashSet<String>>);

/// Whether the macros that `file` invokes among its items may declare `name`.
pub(super) fn may_declare(file: &SourceFile, name: &str) -> bool {
    file.note(|| Vocabulary(vocabulary(file))).0.as_ref().is_none_or(|words| words.contains(name))
}

fn vocabulary(file: &SourceFile) -> Option<FxHashSet<String>> {
    let outline = file.outline().ok()?;
    let is_own = |name: &str| outline.member("", name).any(|own| own.kind == Kind::Macro);
    let mut words = FxHashSet::default();
    for code in outline.macro_code.iter().map(|span| file.slice(span)) {
        let tokens = tokenize(Language::Rust, code);
        let mut next = 0;
        while let Some(token) = tokens.get(next) {
            let text = |ahead: usize| tokens.get(next + ahead).map_or("", |token| token.text);
            let before = tokens.get(next.wrapping_sub(1)).map_or("", |token| token.text);
            next = match (token.text, text(1)) {
                // The attributes that are handed to a rule are read where they are written.
                ("#", "[") if text(2) != "$" => {
                    let end = closing(&tokens, next + 1)?;
                    adds_no_names(&code[token.start..tokens[end].end()]).then_some(end + 1)?
                }
                ("macro_rules", "!") => next + 2,
                (name, "!") if token.kind == TokenKind::Word && (!is_own(name) || matches!(before, "$" | "::")) => {
                    return None;
                }
                // It may be a glob.
                ("use", _) => return None,
                ("fn", _) if let Some((head, end)) = function_at(&tokens, next) => {
                    words.extend(head.iter().map(|token| token.text.trim_start_matches("r#").to_owned()));
                    end + 1
                }
                _ => {
                    words.insert(token.text.trim_start_matches("r#").to_owned());
                    next + 1
                }
            };
        }
    }
    Some(words)
}

/// The head of the function that starts at `start`, and the end of its body. What a body invokes declares nothing.
fn function_at<'a, 't>(tokens: &'a [Token<'t>], start: usize) -> Option<(&'a [Token<'t>], usize)> {
    // The type `fn(u8)` has no name, and no body.
    tokens.get(start + 1).filter(|name| name.kind != TokenKind::Open)?;
    let mut next = start + 1;
    loop {
        match tokens.get(next)? {
            token if token.text == "{" => return Some((&tokens[start..next], closing(tokens, next)?)),
            token if token.kind == TokenKind::Open => next = closing(tokens, next)? + 1,
            token if token.kind == TokenKind::Close || matches!(token.text, ";" | "fn" | "!") => return None,
            _ => next += 1,
        }
    }
}
