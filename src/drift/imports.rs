//! The examples that take an export from the module that it has left.

use crate::base::regex;
use crate::base::text::{mentions, word_offsets};

pub(super) struct Abandoned<'t> {
    /// The last part of the module's name.
    pub(super) module: &'t str,
    /// The export, or the type that it is a member of.
    pub(super) name: &'t str,
    /// The module itself is no more.
    pub(super) is_gone: bool,
}

impl Abandoned<'_> {
    /// Where each statement of `page` starts that would now fail.
    pub(super) fn imports_in(&self, page: &str) -> Vec<usize> {
        // A line up to its citation. Brackets and a backslash carry it on to further lines.
        let statement = regex!(r"(?:\([^()\[`]*\)|\{[^{}\[`]*\}|\\\r?\n|[^\r\n\[])+");
        let is_import = |code: &str| ["import", "require", "use"].iter().any(|word| mentions(code, word));
        let fails = |code: &str| mentions(code, self.name) || self.fails_as_a_whole(code, page);
        let imports = statement
            .find_iter(page)
            .filter(|import| is_import(import.as_str()) && mentions(import.as_str(), self.module));
        imports.filter(|import| fails(import.as_str())).map(|import| import.start()).collect()
    }

    /// Whether a statement that does not spell the name imports a module that is gone, or through which it is used.
    fn fails_as_a_whole(&self, code: &str, page: &str) -> bool {
        let is_statement = regex!(r"^[ \t>`]*(import|from|const|let|var) |^[ \t]*use .*;").is_match(code);
        let aliases = regex!(r"(?: as|import|const|let|var) +([A-Za-z0-9_$]+)(?: *=| +from|[ ,;`]*$)");
        let mut prefixes =
            aliases.captures_iter(code).filter_map(|alias| Some(alias.get(1)?.as_str())).chain([self.module]);
        let is_used_through = |prefix: &str| {
            let mut qualifiers = word_offsets(page, self.name).map(|at| &page[..at]);
            qualifiers.any(|before| {
                before
                    .strip_suffix('.')
                    .or(before.strip_suffix("::"))
                    .is_some_and(|qualifier| qualifier.ends_with(prefix))
            })
        };
        let takes_all = code.contains("import *") && !code.contains("* as") || code.contains("::*");
        is_statement && (self.is_gone || takes_all && mentions(page, self.name) || prefixes.any(is_used_through))
    }
}
