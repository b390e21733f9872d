//! The arguments that several commands share.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use skf_audit::report::printable;
use skf_audit::{Checkout, Configuration, Locking, PackageSpec, Report, Selection, SourceOptions};

use super::terminal;

#[derive(clap::Args)]
pub(crate) struct Skills {
    /// A name, name@version, a package folder or its SKILL.md, or a project [default: every skill of the project]
    #[arg(value_name = "SKILL")]
    skills: Vec<String>,
}

impl Skills {
    pub(crate) fn selection(&self) -> Selection {
        Selection::new(&self.skills)
    }
}

/// The same for a command that also takes skills that SKF did not write.
#[derive(clap::Args)]
pub(crate) struct AnySkills {
    /// A skill's name or folder, a project, Markdown, a git address, or a .zip or .skill file [default: the project's skills]
    #[arg(value_name = "SKILL", help_heading = None)]
    skills: Vec<String>,
    /// Take every skill of a project, even where it has some that SKF wrote
    #[arg(long, help_heading = FORGE)]
    all: bool,
}

impl AnySkills {
    pub(crate) fn selection(&self) -> Selection {
        let mut selection = Selection::new(&self.skills);
        selection.all = self.all;
        selection
    }
}

/// The heading of the flags that mean nothing for an ordinary skill.
pub(super) const FORGE: &str = "Only for skills that Skill Forge (SKF) compiled";

#[derive(clap::Args)]
#[command(next_help_heading = "Libraries")]
pub(crate) struct Source {
    /// Download the packages that a skill names, or the commit that it pins
    #[arg(long)]
    fetch: bool,
    /// Like --fetch, but halt where skf-audit.lock lacks a release, and do not read your own environment
    #[arg(long)]
    locked: bool,
    /// The library's clone or folder; REPO=DIR, repeatable, for one repository or skill of several
    #[arg(long, value_name = "[REPO=]DIR")]
    source: Vec<String>,
    /// Take a plain folder for the version that the skill is about, so that --fix and the ledger may use it
    #[arg(long)]
    assume_pinned: bool,
    /// Use and trust this configuration [default: the skf-audit.toml of the current folder or project]
    #[arg(long, value_name = "FILE", help_heading = "Gate")]
    config: Option<PathBuf>,
    /// Read no skf-audit.toml
    #[arg(long, conflicts_with = "config", help_heading = "Gate")]
    no_config: bool,
    /// Read the pinned commit from the repository, whatever is checked out
    #[arg(long, help_heading = FORGE)]
    pinned: bool,
    /// Read the commit that is checked out even if it is not the pin; a pass then exits with 4
    #[arg(long, conflicts_with = "pinned", help_heading = FORGE)]
    allow_workspace_drift: bool,
    /// Like --fetch, from this address or local path instead
    #[arg(long, value_name = "URL", help_heading = FORGE)]
    fetch_from: Option<String>,
    /// Read the cited path or prefix FROM as TO; repeatable
    #[arg(long, value_name = "FROM=TO", value_parser = pair, help_heading = FORGE)]
    alias: Vec<(String, String)>,
    /// Use this provenance map instead of the skill's own
    #[arg(long, value_name = "FILE", help_heading = FORGE)]
    map: Option<PathBuf>,
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    let (from, to) = text.split_once('=').filter(|(from, _)| !from.trim().is_empty()).ok_or("write it as FROM=TO")?;
    Ok((from.trim().to_owned(), to.trim().to_owned()))
}

/// A folder may have `=` in its name.
fn labelled(source: &str) -> Option<(String, String)> {
    pair(source).ok().filter(|_| !Path::new(source).exists())
}

impl Source {
    /// Names the flags that had no effect on `report`.
    pub(crate) fn warn(&self, report: &Report, options: &SourceOptions) {
        let bare: Vec<_> = self.source.iter().filter(|source| labelled(source).is_none()).collect();
        let outranked = bare.iter().rev().skip(1).map(|folder| {
            format!("--source {folder} has no effect: a later one takes its place; write each as --source REPO=DIR")
        });
        for warning in outranked.chain(report.idle_options(options)) {
            terminal::log(&format!("warning: {}", printable(&warning)));
        }
    }

    pub(crate) fn apply(&self, selection: &mut Selection, options: &mut SourceOptions) {
        for source in &self.source {
            match labelled(source) {
                Some((repository, folder)) => options.repositories.push((repository, folder.into())),
                None => options.folder = Some(source.into()),
            }
        }
        if self.pinned {
            options.checkout = Checkout::Pinned;
        } else if self.allow_workspace_drift {
            options.checkout = Checkout::AllowDrift;
        }
        options.assume_pinned = self.assume_pinned;
        options.fetch = self.fetch || self.locked || self.fetch_from.is_some();
        options.locking = if self.locked { Locking::Required } else { Locking::Preferred };
        options.fetch_from.clone_from(&self.fetch_from);
        options.aliases.clone_from(&self.alias);
        selection.map.clone_from(&self.map);
        selection.configuration = match &self.config {
            Some(file) => Configuration::File(file.clone()),
            None if self.no_config => Configuration::Ignored,
            None => Configuration::Nearest,
        };
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Libraries")]
pub(crate) struct Examples {
    /// Download this release and check against it first, as in pypi:polars==1.41.2, npm:zod@4 or crate:serde; repeatable
    #[arg(long = "package", value_name = "RELEASE")]
    packages: Vec<PackageSpec>,
    /// Also check against this virtual or conda environment, or npm, Yarn, Cargo or Go project; repeatable
    #[arg(long = "environment", value_name = "DIR")]
    environments: Vec<PathBuf>,
}

impl Examples {
    pub(crate) fn apply(&self, options: &mut SourceOptions) {
        options.packages.clone_from(&self.packages);
        options.environments.clone_from(&self.environments);
    }
}

/// The formats of the commands that report no findings.
#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum PlainFormat {
    #[default]
    Text,
    Json,
}
