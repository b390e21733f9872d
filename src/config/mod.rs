//! What a team decides about its audits: `skf-audit.toml`, its waivers, and baselines.

pub(crate) mod baseline;
pub(crate) mod customization;
pub(crate) mod file;
pub(crate) mod lock;
pub(crate) mod policy;
pub(crate) mod waiver;
