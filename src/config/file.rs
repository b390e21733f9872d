//! `skf-audit.toml`.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use schemars::JsonSchema;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use super::waiver::Waiver;
use crate::base::error::Result;
use crate::base::excludes::Excludes;
use crate::base::severity::Severity;
use crate::base::text::Document;
use crate::rules::registry::Rule;
use crate::source::PackageSpec;

pub(crate) const FILE_NAME: &str = "skf-audit.toml";

/// The settings in `skf-audit.toml`.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Config {
    /// The skills, pages and files that are not audited, as patterns of `.gitignore`, from this file's folder.
    #[serde(deserialize_with = "patterns")]
    exclude: Vec<String>,
    /// The rules whose findings are left out. None may be Critical.
    #[serde(deserialize_with = "ignorable")]
    pub(crate) ignore: Vec<Rule>,
    /// The folder of each library, from this file's folder, by skill name, repository name or repository URL.
    pub(crate) sources: BTreeMap<String, String>,
    /// Cited paths or path prefixes, and what they stand for in the source.
    pub(crate) aliases: BTreeMap<String, String>,
    /// What examples are checked against, besides a skill's own source.
    pub(crate) examples: Examples,
    /// What fails a run.
    pub(crate) thresholds: Thresholds,
    /// Findings that do not fail a run, for a time.
    pub(crate) waivers: Vec<Waiver>,
    #[serde(skip)]
    pub(crate) path: PathBuf,
}

/// What examples are checked against. The flags of the same names come first.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Examples {
    /// Releases to download, each as `pypi:NAME[==V]`, `npm:NAME[@V]` or `crate:NAME[@V]`.
    #[serde(deserialize_with = "packages")]
    #[schemars(with = "Vec<String>")]
    pub(crate) packages: Vec<PackageSpec>,
    /// Virtual or conda environments, `site-packages` folders, or the folders of npm, Yarn, Cargo or Go projects, from
    /// this file's folder.
    environments: Vec<String>,
}

/// What fails a run. A flag on the command line comes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Thresholds {
    /// The mildest severity that fails `verify`.
    #[serde(deserialize_with = "severity")]
    #[schemars(schema_with = "severity_schema", skip_serializing_if = "Option::is_none")]
    pub(crate) verify: Option<Severity>,
    /// The mildest severity that fails `drift`.
    #[serde(deserialize_with = "severity")]
    #[schemars(schema_with = "severity_schema", skip_serializing_if = "Option::is_none")]
    pub(crate) drift: Option<Severity>,
    /// The lowest score that passes `test`.
    #[serde(deserialize_with = "percentage")]
    #[schemars(with = "f64", range(min = 0, max = 100), skip_serializing_if = "Option::is_none")]
    pub(crate) test: Option<f64>,
}

impl Config {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let cure = "correct it there; `skf-audit schema config` describes every key";
        let config: Self = Document::read(path)?.parse_toml(cure)?;
        Ok(Self { path: path.to_owned(), ..config })
    }

    pub(crate) fn source_folders(&self) -> Vec<(String, PathBuf)> {
        self.sources.iter().map(|(label, folder)| (label.clone(), self.place(folder))).collect()
    }

    pub(crate) fn environments(&self) -> impl Iterator<Item = PathBuf> {
        self.examples.environments.iter().map(|folder| self.place(folder))
    }

    pub(crate) fn excludes(&self) -> Excludes {
        // Each pattern was tried when it was read.
        Excludes::new(&self.path.with_file_name(""), &self.exclude).unwrap_or_default()
    }

    fn place(&self, folder: &str) -> PathBuf {
        let in_home = folder.trim().strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        in_home.unwrap_or_else(|| self.path.with_file_name("").join(folder.trim()))
    }

    /// Whether it holds anything that could turn a failure into a pass.
    pub(crate) fn can_excuse(&self) -> bool {
        let leaves_out = !self.exclude.is_empty() || !self.ignore.is_empty();
        leaves_out || !self.waivers.is_empty() || self.thresholds != Thresholds::default()
    }
}

/// A string, read as the command line would read it.
pub(super) fn parsed<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(deserializer: D) -> Result<T, D::Error> {
    String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
}

fn packages<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<PackageSpec>, D::Error> {
    Vec::<String>::deserialize(deserializer)?.iter().map(|text| text.parse().map_err(D::Error::custom)).collect()
}

fn patterns<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let patterns = Vec::deserialize(deserializer)?;
    Excludes::new(Path::new(""), &patterns).map_err(D::Error::custom)?;
    Ok(patterns)
}

fn ignorable<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Rule>, D::Error> {
    let rule = |id: &String| match id.parse::<Rule>().map_err(D::Error::custom)? {
        rule if rule.plain_severity().unwrap_or(rule.severity()) == Severity::Critical => {
            Err(D::Error::custom(format!("`{rule}` is Critical, and only a waiver or a baseline can excuse that")))
        }
        rule => Ok(rule),
    };
    Vec::<String>::deserialize(deserializer)?.iter().map(rule).collect()
}

fn severity<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Severity>, D::Error> {
    parsed(deserializer).map(Some)
}

fn severity_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    let spellings =
        Severity::ALL.into_iter().flat_map(|severity| [severity.name().to_lowercase(), severity.name().to_owned()]);
    schemars::json_schema!({ "enum": spellings.collect::<Vec<_>>() })
}

pub(super) fn percentage<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    let score = f64::deserialize(deserializer)?;
    if (0.0..=100.0).contains(&score) { Ok(Some(score)) } else { Err(D::Error::custom("a score is from 0 to 100")) }
}
