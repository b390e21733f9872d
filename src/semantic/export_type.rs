//! What a map entry says that its export is. SKF leaves `export_type` free, and some thirty spellings occur.

use crate::syntax::Kind;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ExportType {
    /// It may still be async: only the other way round is a claim.
    Function,
    AsyncFunction,
    Method,
    AsyncMethod,
    /// A decorator, hook, type guard or component: it is called, but may be declared as a class or a constant.
    Callable,
    /// A class, struct or enum. Maps write each for the others.
    Class,
    /// An interface or a trait.
    Interface,
    TypeAlias,
    /// A property, which is declared like a method but not called.
    Property,
    Field,
    Variable,
    Macro,
    Namespace,
    /// A whole module or package, which has a file but no line.
    Module,
    /// Absent, or a word that says nothing of the code.
    #[default]
    Other,
}

impl ExportType {
    pub(crate) fn parse(spelling: &str) -> Self {
        let spelling = spelling.trim().to_ascii_lowercase();
        let has = |words: &[&str]| words.iter().any(|word| spelling.contains(word));
        // A call of an async generator or context manager is not awaited.
        let is_async = spelling.starts_with("async") && !has(&["gen", "context", "iter"]);
        let by_word = [
            (&["method"][..], if is_async { Self::AsyncMethod } else { Self::Method }),
            (&["function", "fn"], if is_async { Self::AsyncFunction } else { Self::Function }),
            (&["decorator", "hook", "guard", "component"], Self::Callable),
            (&["propert"], Self::Property),
            (&["field", "attribute"], Self::Field),
            (&["class", "enum", "struct"], Self::Class),
            (&["interface", "trait"], Self::Interface),
            (&["type"], Self::TypeAlias),
            (&["const", "var", "static"], Self::Variable),
            (&["macro"], Self::Macro),
            (&["namespace"], Self::Namespace),
        ];
        match by_word.into_iter().find(|(words, _)| has(words)) {
            _ if matches!(&*spelling, "module" | "package") => Self::Module,
            Some((_, export_type)) => export_type,
            None if has(&["module", "package"]) => Self::Namespace,
            None if is_async => Self::AsyncFunction,
            None => Self::Other,
        }
    }

    /// The kinds of definition that it stands for.
    pub(super) fn kinds(self) -> &'static [Kind] {
        match self {
            Self::Function | Self::AsyncFunction | Self::Method | Self::AsyncMethod | Self::Callable => {
                &[Kind::Function]
            }
            Self::Class => &[Kind::Class, Kind::Enum],
            Self::Interface => &[Kind::Interface],
            Self::TypeAlias => &[Kind::TypeAlias],
            Self::Variable => &[Kind::Variable],
            Self::Macro => &[Kind::Macro],
            Self::Namespace => &[Kind::Namespace],
            Self::Property | Self::Field | Self::Module | Self::Other => &[],
        }
    }

    pub(crate) fn is_method(self) -> bool {
        matches!(self, Self::Method | Self::AsyncMethod)
    }

    /// Whether it is a function or a method.
    pub(crate) fn is_function(self) -> bool {
        matches!(self, Self::Function | Self::AsyncFunction) || self.is_method()
    }

    pub(crate) fn is_async(self) -> bool {
        matches!(self, Self::AsyncFunction | Self::AsyncMethod)
    }

    pub(crate) fn is_called(self) -> bool {
        self.is_function() || self == Self::Callable
    }

    /// Whether its `params`, if it has any, are something else, such as fields or the names of methods.
    pub(crate) fn is_never_called(self) -> bool {
        self.is_type() || matches!(self, Self::Namespace | Self::Module | Self::Property)
    }

    pub(super) fn is_member(self) -> bool {
        self.is_method() || matches!(self, Self::Property | Self::Field)
    }

    pub(crate) fn is_type(self) -> bool {
        matches!(self, Self::Class | Self::Interface | Self::TypeAlias)
    }
}

#[cfg(test)]
mod tests {
    use super::ExportType::{self, *};

    #[test]
    fn free_text_is_read_by_its_words() {
        for (spelling, expected) in [
            (" Async_Function ", AsyncFunction),
            ("async_generator_function", Function),
            ("classmethod", Method),
            ("type_guard", Callable),
            ("class_attribute", Field),
            ("dataclass", Class),
            ("type_alias", TypeAlias),
            ("Package", Module),
            ("submodule", Namespace),
            ("sentinel", Other),
        ] {
            assert_eq!(ExportType::parse(spelling), expected, "{spelling}");
        }
    }
}
