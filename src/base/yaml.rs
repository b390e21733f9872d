//! YAML, within the limits.

use serde::de::DeserializeOwned;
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
        let options = serde_saphyr::options! { budget: serde_saphyr::budget! { max_depth: limits::NESTING } };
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
