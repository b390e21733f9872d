//! Observations on what was read.

use rayon::prelude::*;

use super::context::Context;
use super::finding::Finding;
use super::registry::Rule;
use crate::source::{ReadFrom, Source, SourceFile};

pub(super) fn findings(context: &Context<'_>, cited: &[(&Source, &SourceFile)]) -> Vec<Finding> {
    let skill = context.skill;
    let metadata = skill.metadata.as_ref().map(|metadata| (&metadata.document, metadata.origin.commit.span.clone()));
    let map = skill.map.as_ref().map(|map| (&map.document, map.origin.commit.span.clone()));
    let (document, span) = metadata.or(map).unwrap_or((&skill.pages[0].document, None));
    let finding =
        |rule, message: String| Finding::new(rule, skill, document, span.as_ref().unwrap_or(&(0..0)), message);

    let unpinned = context.trees().filter_map(|(source, _)| {
        let message = match (&source.anchor.pin, source.reading.read) {
            // Such a skill cannot record a pin, and the summary says what was read.
            (None, _) if skill.is_plain() => return None,
            (None, ReadFrom::Commit) if source.anchor.names_version && source.is_authentic => {
                "the skill pins no commit, so the tag that it names was read; a tag can move".to_owned()
            }
            (None, _) => "the skill pins no commit, so the source was read as it is now".to_owned(),
            (Some(pin), ReadFrom::Files) => format!("the source is a plain folder, so nothing shows that it is {pin}"),
            _ => return None,
        };
        Some(finding(Rule::Unpinned, message).titled_after(&source.anchor.name).resting_on(source))
    });
    let edited = cited.par_iter().filter(|(source, file)| source.is_edited(file)).map(|(source, file)| {
        let path = source.cited_path(&file.path);
        finding(Rule::WorkspaceDirty, format!("{path} has uncommitted edits; the commit was read")).titled_after(path)
    });
    unpinned.chain(edited.collect::<Vec<_>>()).collect()
}
