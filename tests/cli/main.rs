//! The binary, run on real git repositories.

#![expect(clippy::unwrap_used, clippy::panic, reason = "a test fails by panicking, in its helpers too")]

mod forge;
mod sandbox;

mod adoption;
mod baseline;
#[cfg(unix)]
mod bisection;
mod breaks;
mod bundle;
mod changes;
mod checkouts;
mod citations;
mod commands;
mod compare;
mod compiled;
mod config;
mod conventions;
mod declarations;
mod docs;
#[cfg(unix)] // Its stand-ins for pip and npm are shell scripts.
mod downloads;
mod drift;
mod earned;
mod environments;
mod examples;
mod faults;
mod fetch;
mod fix;
mod following;
mod formats;
mod gate;
mod go;
mod guard;
mod history;
#[cfg(unix)]
mod installed;
mod instructions;
mod labels;
mod layers;
mod layouts;
mod ledger;
mod limits;
mod lines;
#[cfg(unix)]
mod lock;
mod manual;
mod markdown;
mod mending;
mod model;
mod neighbours;
mod output;
mod pages;
mod plain;
#[cfg(unix)]
mod registries;
mod released;
#[cfg(unix)]
mod releases;
mod repin;
mod resolution;
mod rows;
mod rules;
mod rust;
mod scopes;
mod score;
mod settings;
mod show;
mod signatures;
mod skf;
mod slips;
mod spans;
mod stance;
mod test_coverage;
mod test_denominator;
mod test_examples;
mod test_structure;
mod test_surface;
mod test_verdict;
mod trace;
mod trust;
mod type_errors;
mod types;
mod unread;
mod upgrades;
mod usage;
mod vetting;
mod writers;
