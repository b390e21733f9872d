//! YAML, within the limits.

use serde::de::DeserializeOwned;

use super::error::{Error, Result};
use super::text::{Document, Position, Span};

impl Document {
    pub(crate) fn parse_yaml<T: DeserializeOwned>(&self) -> Result<T> {
        self.parse_yaml_in(&(0..self.text.as_str().len()))
    }

    /// The YAML in `span`, which starts a line. The parser's budgets refuse alias bombs and deep nesting.
    pub(crate) fn parse_yaml_in<T: DeserializeOwned>(&self, span: &Span) -> Result<T> {
        serde_saphyr::from_str(self.text.slice(span)).map_err(|cause| {
            let message = cause.without_snippet().to_string();
            let message = message.rsplit_once(" at line ").map_or(&*message, |(what, _)| what);
            let error = Error::invalid(format!("not usable YAML: {message}"), "correct the YAML at that place");
            let (line, column) = cause.location().map_or((1, 1), |at| (at.line() as u32, at.column() as u32));
            error.in_file(&self.path).at(Position { line: self.text.line_of(span.start) + line - 1, column })
        })
    }
}
