//! The languages that have an outline.

use crate::base::regex;
use crate::base::text::is_identifier;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Language {
    Python,
    TypeScript,
    Tsx,
    JavaScript,
    Rust,
    Go,
}

fn extension(path: &str) -> String {
    path.rsplit('/')
        .next()
        .and_then(|name| name.rsplit_once('.'))
        .map(|(_, end)| end.to_lowercase())
        .unwrap_or_default()
}

impl Language {
    /// One of each family.
    pub(crate) const FAMILIES: [Self; 4] = [Self::Python, Self::TypeScript, Self::Rust, Self::Go];

    pub(crate) fn of(path: &str) -> Option<Self> {
        Some(match extension(path).as_str() {
            "py" | "pyi" => Self::Python,
            "ts" | "mts" | "cts" => Self::TypeScript,
            "tsx" => Self::Tsx,
            "js" | "jsx" | "mjs" | "cjs" => Self::JavaScript,
            "rs" => Self::Rust,
            "go" => Self::Go,
            _ => return None,
        })
    }

    /// The language that a code fence's tag or a metadata field names.
    pub(crate) fn named(name: &str) -> Option<Self> {
        match name.trim().to_lowercase().as_str() {
            "python" | "python3" => Some(Self::Python),
            "typescript" => Some(Self::TypeScript),
            "javascript" => Some(Self::JavaScript),
            "rust" => Some(Self::Rust),
            "golang" => Some(Self::Go),
            short => Self::of(&format!(".{short}")),
        }
    }

    /// The language whose prompt `code` starts with.
    pub(crate) fn of_session(code: &str) -> Option<Self> {
        code.trim_start().starts_with(">>> ").then_some(Self::Python)
    }

    /// The language in which some line of `code` imports something.
    pub(crate) fn by_imports(code: &str) -> Option<Self> {
        let forms = [
            (Self::Go, regex!(r#"(?m)^import (\($|"[\w./-]+/[\w.-]+"$)"#)),
            (Self::Tsx, regex!(r#"(?m)^(import\b.*|\}) from ['"]|^(const|let|var) .* = require\(['"]"#)),
            (Self::Python, regex!(r"(?m)^(from [\w.]+ import [\w(*]|import [\w.]+($| as |,| +#))")),
            (Self::Rust, regex!(r"(?m)^use \w+::")),
        ];
        forms.into_iter().find(|(_, import)| import.is_match(code)).map(|(language, _)| language)
    }

    /// Whether `path` is code that has no outline, and so could define any name that it spells.
    pub(crate) fn is_other_code(path: &str) -> bool {
        let code = regex!(
            "^(c|cc|cpp|cxx|h|hh|hpp|m|mm|cu|s|pyx|pxd|pxi|java|kt|kts|scala|cs|fs|rb|swift|php|dart|lua|zig|ex|exs|erl\
             |hs|ml|res|vue|svelte|astro|coffee|proto|thrift|idl|udl|f|f90|in|tmpl)$"
        );
        code.is_match(&extension(path))
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Python => "Python",
            Self::TypeScript => "TypeScript",
            Self::Tsx => "TSX",
            Self::JavaScript => "JavaScript",
            Self::Rust => "Rust",
            Self::Go => "Go",
        }
    }

    /// One language for those whose files import each other.
    pub(crate) fn family(self) -> Self {
        match self {
            Self::TypeScript | Self::Tsx | Self::JavaScript => Self::TypeScript,
            Self::Python | Self::Rust | Self::Go => self,
        }
    }

    /// TypeScript, TSX or JavaScript.
    pub(super) fn is_ecma(self) -> bool {
        self.family() == Self::TypeScript
    }

    /// Whether type arguments stand between `<` and `>`.
    pub(crate) fn has_angle_brackets(self) -> bool {
        match self {
            Self::TypeScript | Self::Tsx | Self::JavaScript | Self::Rust => true,
            Self::Python | Self::Go => false,
        }
    }

    /// Whether a block is a colon and an indent, rather than braces.
    pub(crate) fn has_indented_blocks(self) -> bool {
        match self {
            Self::Python => true,
            Self::TypeScript | Self::Tsx | Self::JavaScript | Self::Rust | Self::Go => false,
        }
    }

    /// Whether a method is declared without a keyword, and so looks like a call.
    pub(crate) fn has_bare_methods(self) -> bool {
        match self {
            Self::TypeScript | Self::Tsx | Self::JavaScript => true,
            Self::Python | Self::Rust | Self::Go => false,
        }
    }

    /// Whether a trimmed line starts with a comment, or goes on with one.
    pub(crate) fn is_comment(self, line: &str) -> bool {
        match self {
            Self::Python => line.starts_with('#'),
            Self::TypeScript | Self::Tsx | Self::JavaScript | Self::Rust | Self::Go => {
                ["//", "/*", "* ", "*/"].iter().any(|opener| line.starts_with(opener)) || line == "*"
            }
        }
    }

    pub(super) fn grammar(self) -> tree_sitter::Language {
        match self {
            Self::Python => tree_sitter_python::LANGUAGE,
            Self::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
            Self::Tsx => tree_sitter_typescript::LANGUAGE_TSX,
            Self::JavaScript => tree_sitter_javascript::LANGUAGE,
            Self::Rust => tree_sitter_rust::LANGUAGE,
            Self::Go => tree_sitter_go::LANGUAGE,
        }
        .into()
    }

    /// Whether the grammar that ast-grep uses for this language has a node of this kind.
    pub(crate) fn has_node_kind(self, kind: &str) -> bool {
        // 0 is an unknown kind and the largest id is `ERROR`.
        is_identifier(kind) && !matches!(self.grammar().id_for_node_kind(kind, true), 0 | u16::MAX)
    }
}
