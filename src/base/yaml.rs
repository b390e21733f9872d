//! YAML, within the limits.

use std::fmt;

use serde::de::{self, Deserialize, DeserializeOwned, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};
use serde_saphyr::budget::BudgetBreach;

use super::error::{Error, Result};
use super::limits;
use super::text::{Document, Position, Span};

impl Document {
    pub(crate) fn parse_yaml<T: DeserializeOwned>(&self) -> Result<T> {
        self.parse_yaml_in(&(0..self.text.as_str().len()))
    }

    /// The YAML in `span`, which starts a line. The parser's budgets refuse alias bombs and deep nesting.
    pub(crate) fn parse_yaml_in<T: DeserializeOwned>(&self, span: &Span) -> Result<T> {
        let options = serde_saphyr::options! {
            budget: serde_saphyr::budget! { max_depth: limits::NESTING },
            // The short id of a commit may look like `1234e567`.
            non_finite_float_policy: serde_saphyr::NonFiniteFloatPolicy::AsString,
        };
        serde_saphyr::from_str_with_options(self.text.slice(span), options).map_err(|cause| {
            let (line, column) = cause.location().map_or((1, 1), |at| (at.line() as u32, at.column() as u32));
            explained(&cause)
                .in_file(&self.path)
                .at(Position { line: self.text.line_of(span.start) + line - 1, column })
        })
    }
}

fn explained(cause: &serde_saphyr::Error) -> Error {
    let message = cause.without_snippet().to_string();
    let message = message.split_once(" at line ").map_or(&*message, |(what, _)| what);
    match cause.budget_breach() {
        Some(BudgetBreach::Depth { .. }) => Error::too_deep(),
        Some(_) => Error::invalid(
            format!("is past the limit on YAML's values and aliases: {message}"),
            "use fewer aliases, or shorten the file",
        ),
        None => Error::invalid(format!("not usable YAML: {message}"), "correct the YAML at that place"),
    }
}

/// Any YAML as JSON. A number that JSON cannot hold becomes its text.
pub(crate) struct Loose(pub(crate) Value);

impl<'de> Deserialize<'de> for Loose {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(LooseVisitor).map(Self)
    }
}

struct LooseVisitor;

macro_rules! scalars {
    ($($method:ident($kind:ty) => $convert:expr,)*) => {
        $(fn $method<E: de::Error>(self, scalar: $kind) -> Result<Value, E> { Ok($convert(scalar).into()) })*
    };
}

impl<'de> Visitor<'de> for LooseVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    scalars! {
        visit_bool(bool) => Value::from,
        visit_i64(i64) => Value::from,
        visit_u64(u64) => Value::from,
        visit_f64(f64) => Value::from,
        visit_str(&str) => Value::from,
        visit_i128(i128) => |number: i128| number.to_string(),
        visit_u128(u128) => |number: u128| number.to_string(),
    }

    fn visit_unit<E: de::Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E: de::Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).map(|item| item.map(|Loose(value)| value)).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Value, A::Error> {
        let members = std::iter::from_fn(|| members.next_entry().transpose());
        let object = members.map(|member| member.map(|(key, Loose(value))| (key, value)));
        object.collect::<Result<Map<_, _>, _>>().map(Value::Object)
    }
}
