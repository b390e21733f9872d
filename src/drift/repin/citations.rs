//! Where a repin takes each citation.

use super::{Planner, respelled};
use crate::base::text::Span;
use crate::drift::follow::has_version;
use crate::drift::{Commits, files};
use crate::rules::context::CitedFile;
use crate::rules::finding::Location;
use crate::rules::placement::Placement;
use crate::semantic::Symbol;
use crate::skill::Citation;
use crate::skill::citation::Lines;
use crate::source::{SourceFile, Unread};

/// The file and lines that a citation's line or range becomes.
type Landing<'t> = (&'t SourceFile, u32, u32);

impl<'t> Planner<'_, 't> {
    /// `inherited` is the file that the last citation with a path of its own now names.
    pub(super) fn citation(&mut self, citation: &Citation, inherited: &mut Option<String>) {
        let page = &self.skill.pages[citation.page];
        let edits = self.citation_edits(citation, inherited).and_then(|mut edits| {
            edits.retain(|(span, new)| page.text().slice(span) != new);
            let is_protected = edits.iter().any(|(span, _)| page.is_manual(span.start));
            if is_protected { Err("it must move, but is inside a [MANUAL:] block") } else { Ok(edits) }
        });
        match edits {
            Ok(edits) => edits.into_iter().for_each(|(span, new)| self.replace(&page.document, &span, new)),
            Err(why) => {
                self.object(&page.document, &citation.span, format!("{}: {why}", page.text().slice(&citation.span)))
            }
        }
    }

    fn citation_edits(
        &mut self,
        citation: &Citation,
        inherited: &mut Option<String>,
    ) -> Result<Vec<(Span, String)>, &'static str> {
        let (cited, target) = self.ties.open(citation);
        let (Some(commits), &CitedFile::File(_, old)) = (self.survey.commits_of(&target), &target) else {
            return Ok(Vec::new());
        };
        let (mut edits, mut home, mut kept, mut lost) = (Vec::new(), None::<&SourceFile>, Vec::new(), None);
        // A line that the pin does not have is the skill's own mistake.
        for lines in citation.lines.iter().filter(|lines| (1..=old.text().line_count()).contains(&lines.first.value)) {
            let tied = self.of_entry(&cited, &target, citation, lines);
            let landing = self.land(commits, old, lines, tied).and_then(|landing| match home {
                Some(other) if other.path != landing.0.path => Err("its lines are now in different files"),
                _ => Ok(landing),
            });
            let Ok((file, first, last)) = landing.inspect_err(|why| lost = Some(*why)) else { continue };
            home = Some(file);
            if old.text().line(lines.first.value).trim() != file.text().line(first).trim()
                && has_version(old.text().line(lines.first.value))
            {
                let page = &self.skill.pages[citation.page];
                self.plan.old_pins.push(Location::of(self.skill, &page.document, citation.span.start));
            }
            kept.push(if lines.last.is_some() { format!("L{first}-L{last}") } else { format!("L{first}") });
            edits.push((lines.first.span.clone(), first.to_string()));
            edits.extend(lines.last.iter().map(|end| (end.span.clone(), last.to_string())));
        }
        let new = home.map_or_else(|| self.successor(commits, old), Ok);
        if let Some(why) = lost.or(new.err()) {
            let rewritten = self.without_lost_lines(
                citation,
                new.ok().map(|new| respelled(commits, &citation.path, old, new)),
                &kept,
            );
            let rewritten = rewritten.filter(|_| self.accepts).ok_or(why)?;
            let page = &self.skill.pages[citation.page];
            self.object(&page.document, &citation.span, format!("{}: {why}", page.text().slice(&citation.span)));
            *inherited = new.ok().map(|new| new.path.clone());
            return Ok(vec![rewritten]);
        }
        let new = new?;
        match &citation.path_span {
            Some(span) if old.path != new.path => {
                edits.push((span.clone(), respelled(commits, &citation.path, old, new)))
            }
            None if inherited.as_ref() != Some(&new.path) => {
                let rewritten =
                    self.without_lost_lines(citation, Some(respelled(commits, &citation.path, old, new)), &kept);
                edits = vec![
                    rewritten
                        .filter(|_| self.accepts)
                        .ok_or("it shares a path with a citation that moves elsewhere")?,
                ];
            }
            _ => {}
        }
        *inherited = Some(new.path.clone());
        Ok(edits)
    }

    /// The edit that leaves a citation its path, new or old, and only the lines that are `kept`.
    fn without_lost_lines(&self, citation: &Citation, path: Option<String>, kept: &[String]) -> Option<(Span, String)> {
        let text = self.skill.pages[citation.page].text();
        let (first, last) = (citation.lines.first()?, citation.lines.last()?);
        let before_number = text.slice(&(citation.span.start..first.first.span.start)).trim_end_matches('L');
        let start = citation.path_span.as_ref().map_or(citation.span.start + before_number.len(), |span| span.start);
        let (path, end) =
            (path.unwrap_or_else(|| citation.path.clone()), last.last.as_ref().unwrap_or(&last.first).span.end);
        Some((start..end, if kept.is_empty() { path } else { format!("{path}:{}", kept.join(", ")) }))
    }

    /// The new place of the entry whose line is cited.
    fn of_entry(
        &self,
        cited: &str,
        target: &CitedFile<'t>,
        citation: &Citation,
        lines: &Lines,
    ) -> Option<(&'t SourceFile, u32)> {
        let tie = self.ties.tie(cited, target, citation, Some(lines.first.value));
        let destination = |placement: &&Placement<'t>| {
            let (file, line) = self.fates[placement.entry.index].as_ref().ok()?.destination?;
            let is_its_line = [placement.entry.line_number(), placement.true_line()].contains(&Some(lines.first.value));
            Some((file, line.filter(|_| is_its_line)?))
        };
        tie.entries.iter().filter(|_| tie.by_line).find_map(destination)
    }

    fn land(
        &mut self,
        commits: &'t Commits<'t>,
        old: &'t SourceFile,
        lines: &Lines,
        tied: Option<(&'t SourceFile, u32)>,
    ) -> Result<Landing<'t>, &'static str> {
        let (first, last) = (lines.first.value, lines.end().min(old.text().line_count()));
        let means_file = (first, last) == (1, 1)
            && !old
                .outline()
                .is_ok_and(|outline| outline.on_line(1).iter().any(|definition| definition.kind.is_declaration()));
        let new = match (tied, self.carrier(old, first)) {
            (Some((file, line)), _) if first == last => return Ok((file, line, line)),
            (None, _) if means_file => return Ok((self.successor(commits, old)?, 1, 1)),
            (Some((file, _)), _) | (None, Some(file)) => file,
            (None, None) => self.successor(commits, old)?,
        };
        let (first, last) = self.follower.range(old, new, first, last).ok_or("what it cites has changed")?;
        Ok((new, first, last))
    }

    /// The declarations of `old` that entries are about, at both commits.
    fn declarations_in(&self, old: &'t SourceFile) -> impl Iterator<Item = [Symbol<'t>; 2]> {
        self.fates
            .iter()
            .filter_map(|fate| fate.as_ref().ok()?.declarations)
            .filter(move |[before, _]| std::ptr::eq(before.file, old))
    }

    /// The file that now holds the export around this line.
    fn carrier(&self, old: &'t SourceFile, line: u32) -> Option<&'t SourceFile> {
        let span = old.text().line_span(line);
        let mut around = self
            .declarations_in(old)
            .filter(|[before, _]| before.definition.span.start < span.end && span.start < before.definition.span.end);
        around.next().map(|[_, new]| new.file)
    }

    /// The file itself, or the one that it was renamed to, or the one that all its exports went to.
    pub(super) fn successor(
        &self,
        commits: &'t Commits<'t>,
        old: &'t SourceFile,
    ) -> Result<&'t SourceFile, &'static str> {
        match files::successor(commits, &old.path).and_then(|path| commits.new_tree.file(&path)) {
            Ok(file) => Ok(file),
            Err(Unread::Missing) => {
                let mut homes = self.declarations_in(old).map(|[_, new]| new.file);
                homes.next().filter(|first| homes.all(|home| home.path == first.path)).ok_or("its file is gone")
            }
            Err(_) => Err("its file cannot be read at the later commit"),
        }
    }
}
