//! What SKF's Export Skill refuses in a package that passes its test.

use rustc_hash::FxHashSet;

use super::finding::Finding;
use super::registry::Rule;
use crate::base::regex;
use crate::skill::Skill;

const TEXT_FIELDS: [&str; 6] =
    ["name", "version", "skill_type", "source_authority", "generation_date", "confidence_tier"];
const AUTHORITIES: [&str; 3] = ["official", "community", "internal"];

pub(crate) fn refuses(finding: &Finding) -> bool {
    matches!(finding.rule, Rule::PackagedFileMissing | Rule::ExportFieldMissing)
}

pub(super) fn findings(skill: &Skill) -> Vec<Finding> {
    missing_fields(skill).into_iter().chain(missing_files(skill)).collect()
}

fn missing_fields(skill: &Skill) -> Option<Finding> {
    let document = skill.metadata.as_ref().map_or(&skill.pages[0].document, |metadata| &metadata.document);
    let keys = document.json_object().unwrap_or_default();
    let is_usable = |field: &str| {
        keys.text(field).is_some_and(|value| field != "source_authority" || AUTHORITIES.contains(&value.as_str()))
    };
    let mut lacking: Vec<_> = TEXT_FIELDS.into_iter().filter(|field| !is_usable(field)).collect();
    lacking.extend(keys.get("exports").and_then(|exports| exports.items()).is_none().then_some("exports"));
    let message = format!("Export Skill will refuse it: metadata.json has no usable `{}`", lacking.join("`, `"));
    let finding = Finding::new(Rule::ExportFieldMissing, skill, document, &(0..0), message);
    (!lacking.is_empty()).then(|| finding.titled_after("metadata.json"))
}

fn missing_files(skill: &Skill) -> Vec<Finding> {
    let page = &skill.pages[0];
    let is_manifest = |title: &str| regex!(r"(?i)^([0-9]+[a-z]?\.?\s+)?Scripts & Assets$").is_match(title.trim());
    let Some(section) = page.sections().find(|section| is_manifest(section.title)) else { return Vec::new() };
    let paths = regex!(r"(?:^|[^[:word:]./-])(?:\./)?((?:scripts|assets)/[[:word:].][[:word:]./-]*)");
    let named = paths.captures_iter(section.text).filter_map(|found| found.get(1));
    let mut seen: FxHashSet<_> = skill.layout.bundled_files().into_iter().collect();
    let is_packaged = |file: &str| !file.contains("..") && skill.layout.package.join(file).is_file();
    let files = named.map(|found| found.as_str().trim_end_matches(['.', '/', '-']));
    let missing = files.filter(|file| seen.insert((*file).to_owned()) && !is_packaged(file));
    let finding = |file: &str| {
        let message = format!("{file} is no file of the package, so Export Skill will refuse it");
        Finding::new(Rule::PackagedFileMissing, skill, &page.document, &page.text().span_of(file), message)
    };
    missing.map(finding).collect()
}
