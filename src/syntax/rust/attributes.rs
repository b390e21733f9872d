//! The attributes and macros whose effect is known. Any other may add names that no file spells.

use crate::base::regex;
use crate::syntax::Language;
use crate::syntax::tokens::{TokenKind, tokenize};

/// Whether an attribute keeps its item from the docs, or keeps it for tests alone.
pub(crate) fn hides(attribute: &str) -> bool {
    regex!(r"^#\[\s*(doc\s*\(\s*hidden|cfg\s*\(\s*(all\s*\(\s*)?test)\s*[,)]").is_match(attribute)
}

/// Whether an attribute makes its function a procedural macro.
pub(super) fn makes_macro(attribute: &str) -> bool {
    attribute.contains("proc_macro") && regex!(r"^#\[\s*proc_macro(_derive|_attribute)?\s*[(\]]").is_match(attribute)
}

/// `Glaze` in `#[proc_macro_derive(Glaze, attributes(gloss))]`.
pub(super) fn derived_name(attribute: &str) -> Option<&str> {
    let derive = regex!(r"^#\[\s*proc_macro_derive\s*\(\s*([A-Za-z_][A-Za-z0-9_]*)").captures(attribute)?;
    Some(derive.get(1)?.as_str())
}

/// Whether an attribute, or the head of a macro's invocation, adds no name to its module.
pub(crate) fn adds_no_names(decorator: &str) -> bool {
    is_inert(decorator) || regex!(r"^([a-z_]*::)*(bitflags|lazy_static|thread_local)\s*!").is_match(decorator)
}

/// Whether it also leaves its item as written, with no methods but those of the standard traits.
pub(crate) fn is_inert(decorator: &str) -> bool {
    let tokens = tokenize(Language::Rust, decorator);
    let words: Vec<_> = tokens.iter().filter(|token| token.kind == TokenKind::Word).map(|token| token.text).collect();
    if !decorator.starts_with('#') {
        let wrappers = regex!("^(cfg_[a-z0-9_]+|feature|pin_project|compile_error)$");
        return words.last().is_some_and(|name| wrappers.is_match(name));
    }
    let built_in = regex!(
        "^(allow|cfg|clippy|cold|deny|deprecated|doc|expect|forbid|inline|macro_export|macro_use|must_use|no_mangle\
         |non_exhaustive|path|repr|rustfmt|serde|target_feature|track_caller|unsafe|warn)$"
    );
    let derivable = regex!(
        "^(Clone|Copy|Debug|Default|Eq|Hash|Ord|PartialEq|PartialOrd|Serialize|Deserialize|serde|Error|thiserror)$"
    );
    match words.as_slice() {
        ["derive", traits @ ..] => traits.iter().all(|name| derivable.is_match(name)),
        ["cfg_attr", rest @ ..] => match rest.iter().position(|word| *word == "derive") {
            Some(derive) => rest[derive + 1..].iter().all(|name| derivable.is_match(name)),
            None => rest.iter().any(|word| *word != "cfg" && built_in.is_match(word)),
        },
        [name, ..] => built_in.is_match(name),
        [] => true,
    }
}
