//! `pinned.yaml` against `package.json` and each skill's `metadata.json`.

use std::path::Path;

use super::anchors::{Anchors, Pin, text};
use super::{DocsCode, DocsFinding};
use crate::base::error::{ErrorKind, Result};
use crate::base::text::Document;
use crate::source::path;

/// The fewest digits that name a commit.
const SHORT_ID: usize = 7;

pub(crate) fn package_version(anchors: &Anchors) -> Option<DocsFinding> {
    let pinned = &anchors.keys.skf_version;
    let declared = Document::read(&anchors.project.join("package.json"))
        .and_then(|manifest| Ok(manifest.json_object()?.text("version")));
    let (code, message) = match (text(pinned), declared) {
        (_, Err(error)) => (DocsCode::Critical, format!("{error}; {}", error.cure())),
        (None, _) => (DocsCode::MissingAnchor, "there is no skf_version; copy it from package.json".to_owned()),
        (_, Ok(None)) => (DocsCode::MissingPkgVersion, "package.json has no version; add it".to_owned()),
        (Some(pinned), Ok(Some(declared))) if pinned == declared => return None,
        (Some(pinned), Ok(Some(declared))) => {
            (DocsCode::SkfVersionDrift, format!("skf_version is {pinned}, but package.json has {declared}"))
        }
    };
    Some(anchors.finding(code, pinned.as_ref(), message))
}

pub(crate) fn skills(anchors: &Anchors, repository: &Path) -> Vec<DocsFinding> {
    if !repository.is_dir() {
        let message =
            format!("the skills repository {} is no folder; set OMS or oh_my_skills_path", repository.display());
        return vec![anchors.finding(DocsCode::Critical, anchors.keys.oh_my_skills_path.as_ref(), message)];
    }
    anchors.keys.skills.iter().flat_map(|(name, pin)| skill(anchors, repository, name, pin)).collect()
}

fn skill(anchors: &Anchors, repository: &Path, name: &str, pin: &Pin) -> Vec<DocsFinding> {
    let version = pin.version.value.trim();
    let file = format!("skills/{name}/{version}/{name}/metadata.json");
    let read = |inside: String| differences(anchors, name, pin, &Document::read(&repository.join(inside))?);
    let (code, message) = match path::normalize(&file).map(read) {
        Some(Ok(findings)) => return findings,
        Some(Err(error)) if error.kind() != ErrorKind::InputMissing => {
            (DocsCode::Unparseable, format!("{error}; {}", error.cure()))
        }
        _ => (DocsCode::Missing, format!("{name} {version} has no {file} in the skills repository")),
    };
    vec![anchors.finding(code, Some(&pin.version), message)]
}

fn differences(anchors: &Anchors, name: &str, pin: &Pin, metadata: &Document) -> Result<Vec<DocsFinding>> {
    let (root, version) = (metadata.json_object()?, Some(pin.version.clone()));
    let fields = [
        (DocsCode::VersionDrift, "version", &version),
        (DocsCode::CommitDrift, "source_commit", &pin.source_commit),
        (DocsCode::TierDrift, "confidence_tier", &pin.confidence_tier),
        (DocsCode::AuthorityDrift, "source_authority", &pin.source_authority),
    ];
    let findings = fields.into_iter().filter_map(|(code, key, scalar)| {
        let [pinned, recorded] = [text(scalar).map(str::to_owned), root.text(key)];
        let agrees = match code {
            DocsCode::CommitDrift => pinned.as_ref().zip(recorded.as_ref()).is_some_and(|(a, b)| is_same_commit(a, b)),
            _ => pinned.as_deref().map(str::to_lowercase) == recorded.as_deref().map(str::to_lowercase),
        };
        let [pinned, recorded] = [pinned, recorded].map(|value| value.unwrap_or_else(|| "none".into()));
        let message = format!("the {key} of {name} is {pinned} here, but {recorded} in its metadata.json");
        (!agrees).then(|| anchors.finding(code, scalar.as_ref().or(Some(&pin.version)), message))
    });
    Ok(findings.collect())
}

fn is_same_commit(a: &str, b: &str) -> bool {
    let (a, b) = (a.to_lowercase(), b.to_lowercase());
    a == b || a.len().min(b.len()) >= SHORT_ID && (a.starts_with(&b) || b.starts_with(&a))
}
