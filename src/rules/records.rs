//! Whether the skill's own files agree: pins, export lists, packaged files and links.

use gix::bstr::ByteSlice;
use rustc_hash::{FxHashMap, FxHashSet};

use super::context::{CitedFile, Context};
use super::finding::Finding;
use super::placement::CANDIDATES;
use super::registry::Rule;
use crate::base::limits;
use crate::base::real_path::RealPath;
use crate::base::text::{read_bytes, sha256_hex};
use crate::semantic::{Name, search};
use crate::skill::map::{FileEntry, sha256_in};
use crate::skill::{Map, Metadata, Skill};
use crate::source::{Unread, path};

pub(super) fn findings(context: &Context<'_>) -> Vec<Finding> {
    let skill = context.skill;
    let mut findings: Vec<_> = skill.escapes.iter().map(|link| escaping_link(skill, &skill.shown(link))).collect();
    if let Some(map) = &skill.map {
        findings.extend(map.files.iter().filter_map(|file| packaged_file(context, map, file)));
    }
    if let (Some(metadata), Some(map)) = (&skill.metadata, &skill.map) {
        findings.extend(pins(skill, metadata, map));
        if !skill.is_stack() && !metadata.has_scope("reference-app") {
            findings.extend(export_sets(context, metadata, map));
        }
    }
    findings
}

fn escaping_link(skill: &Skill, link: &str) -> Finding {
    let message = format!("{link} is a link that leads outside the skill");
    let mut finding = Finding::new(Rule::PathEscape, skill, &skill.pages[0].document, &(0..0), message);
    (finding.location.file, finding.excerpt) = (link.to_owned(), Default::default());
    finding.titled_after(link).recorded_at(link.to_owned())
}

fn pins(skill: &Skill, metadata: &Metadata, map: &Map) -> Option<Finding> {
    let (ours, theirs) = (&metadata.origin, &map.origin);
    let of_stack = ours
        .stack
        .iter()
        .filter_map(|a| a.pin.clone().zip(theirs.stack.iter().find(|b| b.name == a.name)?.pin.clone()));
    let mut pairs = ours.pin().zip(theirs.pin()).into_iter().chain(of_stack);
    let (ours, other) = pairs.find(|(a, b)| !a.starts_with(b.as_str()) && !b.starts_with(a.as_str()))?;
    let message = format!("the map pins {other}, but metadata.json pins {ours}");
    Some(
        Finding::new(Rule::PinMismatch, skill, &map.document, theirs.commit.span.as_ref()?, message)
            .titled_after("source_commit"),
    )
}

/// Update Skill reads a gap's `file:line` as the place of its export, so each gets its definition, or no line.
fn cite_definitions(context: &Context<'_>, findings: &mut [Finding]) {
    let exports: Vec<_> = findings.iter().map(|finding| finding.export.clone().unwrap_or_default()).collect();
    let names: Vec<_> = exports.iter().map(|export| Name::parse(export)).collect();
    let words: Vec<_> = names.iter().flatten().map(|name| name.last).collect();
    for (source, tree) in context.trees().filter(|(source, _)| source.is_authentic) {
        let sightings = search(tree, &words);
        for (finding, name) in
            findings.iter_mut().zip(&names).filter_map(|(finding, name)| Some((finding, name.as_ref()?)))
        {
            for file in sightings.get(name.last).into_iter().flat_map(|seen| &seen.files).take(limits::NAMESAKES) {
                let definitions = file.outline().map(|outline| name.definitions(file, outline)).unwrap_or_default();
                let declared = definitions.into_iter().find(|definition| {
                    definition.kind.is_declaration() && definition.owner.is_empty() == name.qualifier.is_empty()
                });
                finding
                    .candidates
                    .extend(declared.map(|own| format!("{}:{}", source.cited_path(&file.path), own.line)));
            }
        }
    }
    for finding in findings {
        finding.candidates.truncate(CANDIDATES);
        finding.gap.source = match finding.candidates.as_slice() {
            [only] => only.clone(),
            _ => finding.location.file.clone(),
        };
    }
}

fn export_sets(context: &Context<'_>, metadata: &Metadata, map: &Map) -> Vec<Finding> {
    let skill = context.skill;
    let public: FxHashMap<_, _> =
        map.renames.iter().map(|(internal, public)| (internal.as_str(), public.as_str())).collect();
    // One list may say `App.update`, `kiln (package)` or `trim_def` where the other has the plain name.
    let forms = |name| {
        let name: &str = name;
        let bare = name.split([' ', '(']).next().unwrap_or(name);
        [Some(name), Some(bare), public.get(name).copied(), Name::twin_base(bare), bare.rsplit(['.', ':']).next()]
            .into_iter()
            .flatten()
    };
    let entries = || map.entries.iter().filter(|entry| !entry.name.is_empty());
    let mapped: FxHashSet<_> =
        entries().flat_map(|entry| forms(&entry.name).chain(entry.reexported_as.as_deref())).collect();
    let listed: FxHashSet<_> = metadata.exports.iter().flat_map(|(name, _)| forms(name)).collect();

    let missing = metadata.exports.iter().filter(|(name, _)| !forms(name).any(|form| mapped.contains(form))).map(
        |(name, span)| {
            Finding::new(
                Rule::EntryMissing,
                skill,
                &metadata.document,
                span,
                "it is in `exports`, but the map has no entry for it",
            )
            .about(name)
        },
    );
    let mut missing: Vec<_> = missing.collect();
    cite_definitions(context, &mut missing);
    let orphans = entries().filter(|entry| {
        !listed.is_empty()
            && !forms(&entry.name).chain(entry.reexported_as.as_deref()).any(|form| listed.contains(form))
    });
    let orphans = orphans.map(|entry| {
        let message = "it has an entry, but is not in the `exports` of metadata.json";
        Finding::new(Rule::EntryOrphaned, skill, &map.document, &entry.name_span, message).about_entry(entry)
    });
    missing.into_iter().chain(orphans).collect()
}

fn packaged_file(context: &Context<'_>, map: &Map, file: &FileEntry) -> Option<Finding> {
    let (skill, name) = (context.skill, file.name.get()?);
    let finding = |rule, span: &Option<_>, message: String| {
        Some(Finding::new(rule, skill, &map.document, span.as_ref()?, message).titled_after(name))
    };
    let origin = file
        .source_file
        .get()
        .map(|written| context.paths.normalize(written).map_or(CitedFile::Escapes, |path| context.open(&path, None)));
    if origin.as_ref().is_some_and(CitedFile::escapes) {
        return finding(
            Rule::PathEscape,
            &file.source_file.span,
            format!("{} leads outside the source", file.source_file.get()?),
        );
    } else if !file.is_packaged {
        return None;
    }
    let Some(inside) = path::normalize(name) else {
        return finding(Rule::PathEscape, &file.name.span, format!("{name} leads outside the skill"));
    };
    let mut places =
        ["", "scripts", "assets"].into_iter().map(|folder| skill.layout.package.join(folder).join(&inside));
    let Some(copy) = places.find_map(|place| place.real_path().ok()) else {
        return finding(Rule::FileHashMismatch, &file.name.span, format!("{name} is not in the package"));
    };
    // A link that leads out has its own finding.
    let copy = copy.starts_with(&skill.layout.package).then(|| read_bytes(&copy).ok())??;
    // A checkout may have changed the line endings, of either.
    let unix = |bytes: &[u8]| bytes.replace("\r\n", "\n");
    let forms = [copy.clone(), unix(&copy), unix(&copy).replace("\n", "\r\n")];
    if sha256_in(&file.hash).is_some_and(|hash| forms.iter().all(|content| sha256_hex(content) != hash)) {
        return finding(Rule::FileHashMismatch, &file.hash.span, format!("{name} does not have the recorded hash"));
    }
    let (source, original) = match origin? {
        CitedFile::File(source, original) => (source, source.tree.as_ref()?.bytes(&original.path)),
        CitedFile::Unread(source, _) => (
            source,
            source.tree.as_ref()?.bytes(&path::join(&source.root, &context.paths.normalize(file.source_file.get()?)?)?),
        ),
        _ => return None,
    };
    let message = match original {
        Ok(original) if unix(&original) != forms[1] && !original.starts_with(b"version https://git-lfs") => {
            "differs from it"
        }
        Err(Unread::Missing) => "that does not exist",
        _ => return None,
    };
    let message = format!("{name} is said to copy {}, but {message}", file.source_file.get()?);
    finding(Rule::FileHashMismatch, &file.source_file.span, message).map(|finding| finding.resting_on(source))
}
