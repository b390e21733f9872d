//! What a skill claims of a signature, and how that differs from the source.

use crate::base::text::collapse;
use crate::syntax::signature::Parameter;

/// How much a written parameter list says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// Some of the parameters, in order: a map's `params`.
    Subset,
    /// Some of the parameters, those with a default in any order: a "Key params" column.
    Keywords,
    /// Names of parameters, in any order.
    Names,
    /// One parameter, or one key of an options object: a row in a table of parameters.
    Parameter,
    /// A declaration, which must have every required parameter.
    Whole,
    /// Arguments, of which only keywords name parameters.
    Call,
}

#[derive(Clone, Debug)]
pub(crate) struct Claim<'a> {
    /// The list in one or more pieces. With none it claims nothing.
    pub(crate) parameters: Vec<&'a str>,
    pub(crate) form: Form,
    pub(crate) returns: Option<&'a str>,
    /// `None` where the claim leaves it open.
    pub(crate) is_async: Option<bool>,
}

impl Claim<'_> {
    pub(crate) fn is_empty(&self) -> bool {
        self.parameters.is_empty() && self.returns.is_none() && self.is_async.is_none()
    }

    /// The claim on one line, for people.
    pub(crate) fn display(&self, name: &str) -> String {
        let returns = self.returns.map(|result| format!(" -> {result}")).unwrap_or_default();
        let modifier = if self.is_async == Some(true) { "async " } else { "" };
        collapse(&format!("{modifier}{name}({}){returns}", self.parameters.join(", ")))
    }
}

/// Ordered from the mildest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Difference {
    Partial,
    /// The claim contradicts the return annotation, and so does the body.
    AnnotationContradicted,
    Renamed,
    Default,
    Mismatch,
}

#[derive(Debug, Default)]
pub(crate) struct Comparison {
    pub(crate) differences: Vec<(Difference, String)>,
    /// Why some part could be neither proved nor refuted.
    pub(crate) doubt: Option<String>,
    /// Some part was found in the source.
    pub(crate) is_proved: bool,
    /// The first written parameter that is wrong.
    pub(crate) culprit: Option<String>,
}

impl Comparison {
    pub(super) fn add(&mut self, difference: Difference, explanation: String) {
        self.differences.push((difference, explanation));
    }

    pub(super) fn blame(&mut self, parameter: &Parameter<'_>, difference: Difference, explanation: String) {
        self.culprit.get_or_insert_with(|| parameter.text.to_owned());
        self.add(difference, explanation);
    }

    pub(super) fn doubt(&mut self, reason: String) {
        self.doubt.get_or_insert(reason);
    }

    pub(crate) fn has(&self, wanted: Difference) -> bool {
        self.differences.iter().any(|(difference, _)| *difference == wanted)
    }

    pub(crate) fn is_refuted(&self) -> bool {
        self.differences.iter().any(|(difference, _)| *difference >= Difference::Renamed)
    }

    /// Every difference of one kind, as one clause.
    pub(crate) fn explain(&self, wanted: Difference) -> Option<String> {
        let parts: Vec<_> = self
            .differences
            .iter()
            .filter(|(difference, _)| *difference == wanted)
            .map(|(_, why)| why.as_str())
            .collect();
        (!parts.is_empty()).then(|| parts.join("; "))
    }

    pub(super) fn rank(&self) -> impl Ord + use<> {
        let gravest = self.differences.iter().map(|(difference, _)| *difference).max();
        (gravest.filter(|_| self.is_refuted()), self.doubt.is_some(), self.differences.len())
    }
}
