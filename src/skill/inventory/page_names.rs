//! Whose the names in an example are: the library's, another module's, or the example's own.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::syntax::tokens::{Token, TokenKind, closing};

/// What the fences of one page have bound so far. An example may go on where the last one stopped.
#[derive(Default)]
pub(super) struct PageNames<'a> {
    /// Each imported name, with its module.
    imports: FxHashMap<&'a str, &'a str>,
    variables: FxHashSet<&'a str>,
    /// What the present fence defines, or uses as anything but a callee, a qualifier or a type.
    locals: FxHashSet<&'a str>,
}

impl<'a> PageNames<'a> {
    pub(super) fn enter(&mut self, tokens: &[Token<'a>]) {
        self.locals.clear();
        let word = |index: usize| tokens.get(index).map_or("", |token| token.text);
        let (mut index, mut depth) = (0, 0_usize);
        while let Some(token) = tokens.get(index) {
            if let Some(length) = (index == 0 || token.starts_line).then(|| self.import(&tokens[index..])).flatten() {
                index += length;
                continue;
            }
            depth = (depth + usize::from(token.text == "(")).saturating_sub(usize::from(token.text == ")"));
            let (before, after) = (word(index.wrapping_sub(1)), word(index + 1));
            let is_defined = matches!(before, "def" | "function" | "class" | "fn" | "func");
            let is_bare = !matches!(after, "(" | "." | "::" | "<" | "[") && !matches!(before, "." | ":" | "->");
            if token.kind == TokenKind::Word && (is_defined || is_bare) {
                self.locals.insert(token.text);
            }
            if depth == 0 && before != "." && (matches!(after, "=" | ":=") || before == "as") {
                self.variables.insert(token.text);
            }
            index += 1;
        }
    }

    /// Notes the import that `tokens` start with, and gives its length.
    fn import(&mut self, tokens: &[Token<'a>]) -> Option<usize> {
        let keyword =
            Some(tokens.first()?.text).filter(|first| matches!(*first, "import" | "from" | "use" | "const"))?;
        let tokens = &tokens[..tokens.len().min(512)];
        let mut length = 1;
        while tokens.get(length).is_some_and(|token| !token.starts_line && token.text != ";") {
            length = closing(tokens, length).unwrap_or(length) + 1;
        }
        let statement = &tokens[1..length];
        let quoted = statement
            .iter()
            .rfind(|token| token.kind == TokenKind::Literal)
            .map(|token| token.text.trim_matches(['"', '\'']));
        let module = match keyword {
            "const" => quoted.filter(|_| statement.iter().any(|token| token.text == "require"))?,
            "import" => quoted.unwrap_or_default(),
            _ => "",
        };
        let words = statement.iter().enumerate().filter(|(_, token)| token.kind == TokenKind::Word);
        let from = statement.iter().position(|token| token.text == "import").filter(|_| keyword == "from");
        for (index, name) in words.filter(|(index, _)| from.is_none_or(|from| *index > from)) {
            // The last segment of a Python module is enough to tell which one it is.
            let module = match (module, from) {
                ("", Some(from)) => statement[from.saturating_sub(1)].text,
                ("", None) => statement[0].text,
                (module, _) => module,
            };
            if index > 0 && statement[index - 1].text == "as" {
                self.variables.insert(name.text);
            } else {
                self.variables.remove(name.text);
                self.imports.insert(name.text, module);
            }
        }
        Some(length)
    }

    pub(super) fn is_own(&self, name: &str) -> bool {
        self.locals.contains(name) || self.variables.contains(name)
    }

    pub(super) fn module_of(&self, name: &str) -> Option<&'a str> {
        self.imports.get(name).copied()
    }
}
