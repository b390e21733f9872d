//! The names that a crate's own `macro_rules!` may give its modules.

use rustc_hash::FxHashSet;

use super::modules::crate_files;
use crate::base::regex;
use crate::base::text::{Span, Text, words};
use crate::semantic::model::Model;
use crate::semantic::symbol::Symbol;
use crate::source::SourceFile;
use crate::syntax::rust::adds_no_names;
use crate::syntax::tokens::{Token, TokenKind, closing, tokenize};
use crate::syntax::{Definition, Kind, Language, Outline};

/// Such a macro cannot make up a name, so each is a word of its rules or of its invocation. `None` if any name may be.
struct Vocabulary(Option<FxHashSet<String>>);

/// Whether the macros that `file` invokes among its items may declare `name`.
pub(super) fn may_declare(file: &SourceFile, name: &str) -> bool {
    file.note(|| Vocabulary(vocabulary(file))).0.as_ref().is_none_or(|words| words.contains(name))
}

/// The file of the crate that may define a macro called `name`, which `#[macro_export]` puts at the root.
pub(super) fn possible_exporter<'t>(model: &Model<'t>, file: &'t SourceFile, name: &str) -> Option<&'t SourceFile> {
    let (files, definition) = (crate_files(model, file), format!("macro_rules! {name}"));
    let first = |holds: &dyn Fn(&Text) -> bool| files.iter().copied().find(|file| holds(file.text()));
    first(&|text| text.as_str().contains(&definition)).or_else(|| {
        // A macro that defines a macro is given its name by whoever invokes it.
        first(&exports_any_name)?;
        first(&|text| text.spells(name))
    })
}

fn exports_any_name(text: &Text) -> bool {
    text.as_str().contains("macro_export") && regex!(r"macro_rules!\s*\$").is_match(text.as_str())
}

fn vocabulary(file: &SourceFile) -> Option<FxHashSet<String>> {
    // The macros of such a module may hide the file's own. Those of another crate cannot.
    let brings_macros = |own: &Definition| own.kind == Kind::Namespace && has_attribute(file, own, "macro_use");
    let outline = file.outline().ok().filter(|outline| !outline.definitions.iter().any(brings_macros))?;
    let all = &outline.macro_code;
    all.iter().all(|code| has_plain_attribute(file, code) && is_plain(file, outline, code)).then_some(())?;
    Some(all.iter().flat_map(|code| words(file.slice(code))).map(str::to_owned).collect())
}

fn has_plain_attribute(file: &SourceFile, code: &Span) -> bool {
    let before = file.slice(&(0..code.start)).trim_end();
    before.rfind("#[").filter(|_| before.ends_with(']')).is_none_or(|start| adds_no_names(&before[start..]))
}

/// Whether `name` surely means a macro that the file has defined by `offset`.
fn is_own(file: &SourceFile, outline: &Outline, name: &str, offset: usize) -> bool {
    let mut all = outline.member("", name).peekable();
    let is_sure = |own: &Definition| own.kind == Kind::Macro && !has_attribute(file, own, "cfg");
    all.peek().is_some() && all.all(|own| is_sure(own) && own.span.start <= offset)
}

fn has_attribute(file: &SourceFile, definition: &Definition, word: &str) -> bool {
    Symbol { file, definition }.decorators().any(|attribute| attribute.contains(word))
}

/// Whether a definition or an invocation has nothing that brings names from elsewhere.
fn is_plain(file: &SourceFile, outline: &Outline, place: &Span) -> bool {
    let code = file.slice(place);
    let (tokens, mut next) = (tokenize(Language::Rust, code), 0);
    let text = |index: usize| tokens.get(index).map_or("", |token| token.text);
    let is_definition = text(0) == "macro_rules";
    while let Some(token) = tokens.get(next) {
        let last = match (token.text, text(next + 1)) {
            // The attributes that are handed to a rule are read where they are written.
            ("#", "[") if text(next + 2) != "$" => {
                closing(&tokens, next + 1).filter(|&end| adds_no_names(&code[token.start..tokens[end].end()]))
            }
            ("macro_rules" | "#", "!") => Some(next + 1),
            (name, "!") => {
                let is_whole = !matches!(text(next.wrapping_sub(1)), "$" | "::");
                (is_whole && is_own(file, outline, name, place.start)).then_some(next + 1)
            }
            // It may be a glob.
            ("use", _) => None,
            // What the body of a function invokes declares nothing outside it.
            ("fn", _) if is_definition => end_of_function(&tokens, next).or(Some(next)),
            _ => Some(next),
        };
        let Some(last) = last else { return false };
        next = last + 1;
    }
    true
}

fn end_of_function(tokens: &[Token<'_>], keyword: usize) -> Option<usize> {
    // The type `fn(u8)` has no name, and no body.
    let mut next = tokens.get(keyword + 1).filter(|name| name.kind != TokenKind::Open).map(|_| keyword + 1)?;
    loop {
        match tokens.get(next)? {
            token if token.text == "{" => return closing(tokens, next),
            token if token.kind == TokenKind::Open => next = closing(tokens, next)? + 1,
            token if token.kind == TokenKind::Close || matches!(token.text, ";" | "fn" | "!") => return None,
            _ => next += 1,
        }
    }
}
