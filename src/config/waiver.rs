//! Waivers: findings that a team has chosen to live with, for a reason and for a time.

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use super::file::parsed;
use crate::base::text::collapse;
use crate::rules::finding::{Finding, Location, Occurrence};
use crate::rules::registry::Rule;
use crate::source::path;

/// Keeps the findings of one rule from failing a run. Each optional key narrows it.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub(crate) struct Waiver {
    /// The rule.
    #[serde(deserialize_with = "parsed")]
    pub rule: Rule,
    /// The skill's name.
    pub skill: Option<String>,
    /// The export's name.
    pub export: Option<String>,
    /// The words that are at fault, as the finding's `fault` has them: a keyword, a name, a value or a line.
    pub fault: Option<String>,
    /// The skill's file that holds the claim, or the last segments of its path.
    pub file: Option<String>,
    /// Why the finding may stay.
    #[serde(deserialize_with = "reason")]
    #[schemars(length(min = 1))]
    pub reason: String,
    /// The last day on which it holds, in UTC.
    #[serde(deserialize_with = "day")]
    #[schemars(with = "String", extend("format" = "date"))]
    pub(crate) expires: Date,
}

/// A waiver, and what it did in a run.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub(crate) struct WaiverUse {
    /// The waiver.
    pub waiver: Waiver,
    /// Whether it did anything.
    pub status: WaiverStatus,
    /// The findings that it describes.
    pub findings: usize,
}

/// Whether a waiver did anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum WaiverStatus {
    /// It kept findings from failing the run.
    Applied,
    /// Its last day has passed, so its findings count again.
    Expired,
    /// It describes no finding of this run.
    Unused,
}

impl Waiver {
    /// The last day on which it holds, as `YYYY-MM-DD`.
    pub(crate) fn expires(&self) -> String {
        self.expires.to_string()
    }

    pub(crate) fn holds_on(&self, day: Date) -> bool {
        day <= self.expires
    }

    pub(crate) fn is_for(&self, skill: &str) -> bool {
        self.skill.as_ref().is_none_or(|name| name.trim().eq_ignore_ascii_case(skill))
    }

    /// Whether it is about this place of a finding, in a skill that it [is for](Self::is_for).
    pub(crate) fn describes(&self, finding: &Finding, place: &Occurrence) -> bool {
        let is_file = |file: &String| {
            let is_it = |own: &Location| path::normalize(file).is_some_and(|file| path::ends_with(&own.file, &file));
            is_it(&finding.location) || is_it(&place.location)
        };
        let agrees = |own: &Option<String>, other: &Option<String>| {
            own.as_deref().is_none_or(|own| other.as_deref() == Some(&collapse(own.trim())))
        };
        self.rule == finding.rule
            && agrees(&self.export, &place.export)
            && agrees(&self.fault, &place.fault)
            && self.file.as_ref().is_none_or(is_file)
    }
}

fn reason<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let reason = String::deserialize(deserializer)?.trim().to_owned();
    if reason.is_empty() { Err(D::Error::custom("a waiver needs a reason")) } else { Ok(reason) }
}

/// A TOML date, with or without quotes.
fn day<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Date, D::Error> {
    let written = match toml::Value::deserialize(deserializer)? {
        toml::Value::Datetime(date) => date.to_string(),
        toml::Value::String(text) => text,
        _ => String::new(),
    };
    written.trim().parse().map_err(|_| D::Error::custom("`expires` is not a day written as YYYY-MM-DD"))
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn a_waiver_holds_through_its_last_day() {
        let waiver: Waiver = toml::from_str("rule = 'unpinned'\nreason = 'r'\nexpires = 2027-01-31").unwrap();
        let days = [date(2027, 1, 30), date(2027, 1, 31), date(2027, 2, 1)];
        assert_eq!(days.map(|day| waiver.holds_on(day)), [true, true, false]);
    }
}
