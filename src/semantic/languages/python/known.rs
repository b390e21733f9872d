//! The classes of the standard library and of pydantic that are often extended, and what they hand down.

use crate::base::regex;
use crate::semantic::class::KnownClass;

const fn container(members: &'static str) -> KnownClass {
    KnownClass { members, is_nominal: false, is_enum: false }
}

/// A `TypedDict` is asked for its keys, which may well be called `items` or `values`.
static NOTHING: KnownClass = container("");
static TUPLE: KnownClass = container("count index");
pub(super) static NAMED_TUPLE: KnownClass = container("count index _asdict _field* _make _replace");
static LIST: KnownClass = container("append clear copy count extend index insert pop remove reverse sort");
static DICT: KnownClass = container("clear copy fromkeys get items keys pop popitem setdefault update values");
static MAPPING: KnownClass = container("get items keys values");
static SET: KnownClass = container(
    "add clear copy difference* discard intersection* isdisjoint issubset issuperset pop remove symmetric_difference* \
     union update",
);
static STRING: KnownClass = container(
    "capitalize casefold center count encode endswith expandtabs find format format_map index isalnum isalpha isascii \
     isdecimal isdigit isidentifier islower isnumeric isprintable isspace istitle isupper join ljust lower lstrip \
     maketrans partition removeprefix removesuffix replace rfind rindex rjust rpartition rsplit rstrip split \
     splitlines startswith strip swapcase title translate upper zfill",
);
static NUMBER: KnownClass = container(
    "as_integer_ratio bit_count bit_length conjugate denominator from_bytes from_number fromhex hex imag is_integer \
     numerator real to_bytes",
);
static DATE: KnownClass = container(
    "ctime day fromiso* fromordinal fromtimestamp isocalendar isoformat isoweekday max min month replace resolution \
     strftime strptime timetuple today toordinal weekday year",
);
static TIME: KnownClass = container(
    "dst fold fromisoformat hour isoformat max microsecond min minute replace resolution second strftime strptime \
     tzinfo tzname utcoffset",
);
/// What a `datetime` has beyond a date and a time.
static MOMENT: KnownClass =
    container("astimezone combine date now time timestamp timetz utcfromtimestamp utcnow utctimetuple");
static DURATION: KnownClass = container("days max microseconds min resolution seconds total_seconds");
static ZONE: KnownClass = container("dst fromutc tzname utcoffset");
pub(super) static ENUM: KnownClass = KnownClass { members: "name value _*", is_nominal: true, is_enum: true };
static EXCEPTION: KnownClass = KnownClass { members: "add_note args with_traceback", is_nominal: true, is_enum: false };
static MODEL: KnownClass = KnownClass {
    members: "Config construct copy dict from_orm json model_computed_fields model_config model_construct model_copy \
              model_dump model_dump_json model_extra model_fields model_fields_set model_json_schema \
              model_parametrized_name model_post_init model_rebuild model_validate* parse_file parse_obj parse_raw \
              schema schema_json update_forward_refs validate _*",
    is_nominal: true,
    is_enum: false,
};

/// The known classes that a base stands for; `None` if it is not known. Some, such as `object`, add nothing.
pub(super) fn classes(package: &str, name: &str) -> Option<Vec<&'static KnownClass>> {
    let plain_exception = regex!(
        "^(BaseException|Exception|(Arithmetic|Assertion|Index|Key|Lookup|NotImplemented|Runtime|Type|Value)Error\
         |(Deprecation|Future|PendingDeprecation|Runtime|User)?Warning)$"
    );
    Some(match (package, name) {
        ("builtins", "object") | ("abc", "ABC") | ("typing" | "typing_extensions", "Generic") => Vec::new(),
        ("typing" | "typing_extensions", "Protocol" | "TypedDict") => vec![&NOTHING],
        ("typing" | "typing_extensions", "NamedTuple") => vec![&NAMED_TUPLE],
        ("builtins", "tuple") | ("typing", "Tuple") => vec![&TUPLE],
        ("builtins", "list") | ("typing", "List") => vec![&LIST],
        ("builtins", "dict") | ("typing", "Dict") => vec![&DICT],
        ("builtins", "set" | "frozenset") | ("typing", "Set") => vec![&SET],
        ("collections" | "typing", "Collection" | "Container" | "Hashable" | "Iterable" | "Iterator" | "Sized") => {
            vec![&NOTHING]
        }
        ("collections" | "typing", "Mapping") => vec![&MAPPING],
        ("collections" | "typing", "MutableMapping") => vec![&DICT],
        ("collections" | "typing", "Sequence") => vec![&TUPLE],
        ("collections" | "typing", "MutableSequence") => vec![&LIST],
        ("builtins", "str") => vec![&STRING],
        ("builtins", "int" | "float") => vec![&NUMBER],
        ("builtins", name) if plain_exception.is_match(name) => vec![&EXCEPTION],
        ("datetime", "date") => vec![&DATE],
        ("datetime", "time") => vec![&TIME],
        ("datetime", "datetime") => vec![&MOMENT, &TIME, &DATE],
        ("datetime", "timedelta") => vec![&DURATION],
        ("datetime", "tzinfo") => vec![&ZONE],
        ("enum", "Enum" | "Flag") => vec![&ENUM],
        ("enum", "IntEnum" | "IntFlag") => vec![&NUMBER, &ENUM],
        ("enum", "StrEnum") => vec![&STRING, &ENUM],
        ("pydantic", "BaseModel") => vec![&MODEL],
        _ => return None,
    })
}
