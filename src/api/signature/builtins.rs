//! The types that a language brings with it.

use super::type_parse::{self, Type};
use crate::syntax::Language;

/// The canonical name of a built-in type that nothing else can be an alias of.
pub(super) fn builtin(language: Language, name: &str) -> Option<&'static str> {
    let table = match language {
        Language::Python => {
            "None=NoneType int float complex bool str=Text bytes list=List dict=Dict set=Set frozenset=FrozenSet tuple=Tuple \
             UUID Decimal Path datetime timedelta"
        }
        Language::Rust => {
            "bool char str String i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64 Vec Option Result Box Arc Rc \
             HashMap HashSet BTreeMap BTreeSet VecDeque Path PathBuf Cow Pin Poll Duration Instant () tuple [] & &mut"
        }
        Language::Go => {
            "bool string error int int8 int16 int32=rune int64 uint uint8=byte uint16 uint32 uint64 uintptr float32 float64 \
             complex64 complex128 any map () tuple [] *"
        }
        _ => {
            "string number bigint boolean symbol null undefined=void Array=ReadonlyArray tuple Promise Map Set Date RegExp"
        }
    };
    table.split(' ').find(|names| names.split('=').any(|it| it == name))?.split('=').next()
}

/// The built-in types that may stand for a standard interface.
pub(super) fn implementers(language: Language, name: &str) -> Option<&'static str> {
    match (language, name) {
        (
            Language::Python,
            "Callable" | "Iterator" | "Generator" | "AsyncIterator" | "AsyncIterable" | "AsyncGenerator",
        ) => Some(""),
        (Language::Python, "Mapping" | "MutableMapping") => Some("dict"),
        (Language::Python, "Sequence") => Some("list tuple str bytes"),
        (Language::Python, "Iterable" | "Collection") => Some("list tuple str bytes dict set frozenset"),
        (_, "Record") if language.is_ecma() => Some("Array tuple Map Set Date RegExp Promise"),
        _ => None,
    }
}

/// Whether two types are different built-in ones, whatever file they are written in.
pub(super) fn are_distinct_builtins(language: Language, a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|it| match type_parse::parse(language, it) {
        Type::Named(name, _) => builtin(language, name),
        _ => None,
    });
    a.zip(b).is_some_and(|(a, b)| a != b)
}
