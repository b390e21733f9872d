//! The exports that a table lists with a citation.

use rustc_hash::FxHashSet;

use super::table::{Listed, Table};
use crate::base::text::is_identifier;
use crate::skill::markdown::{Block, cells, only_code};
use crate::skill::{Citation, Entry, Field, Skill, subject_name};

/// Those that the map lacks, each as the entry that it would be there. Its index is that of its citation.
pub(in crate::skill) fn cited_exports(skill: &Skill) -> Vec<Entry> {
    let mapped = skill.entries().iter().flat_map(|entry| entry.name.rsplit(['.', ':']).next());
    let (mapped, mut entries) = (FxHashSet::from_iter(mapped), Vec::new());
    let is_new = |subject: &String| is_identifier(subject) && !mapped.contains(subject.as_str());
    // Most rows are of entries, and need no second reading.
    let may_list_one = |on_line: &&[(usize, &Citation)]| {
        on_line.len() == 1 && (on_line[0].1.subjects.is_empty() || on_line[0].1.subjects.iter().any(is_new))
    };
    let indexed: Vec<_> = skill.citations.iter().enumerate().filter(|(_, citation)| citation.in_row).collect();
    let mut table = (usize::MAX, 0, Table::default());
    for on_line in indexed.chunk_by(|(_, a), (_, b)| (a.page, a.line) == (b.page, b.line)).filter(may_list_one) {
        let ((index, citation), page) = (on_line[0], &skill.pages[on_line[0].1.page]);
        // The header of the table before holds as far as the row that was last looked at.
        let seen = if table.0 == citation.page { table.1 } else { 0 };
        let mut above = (seen..citation.line).rev().filter_map(|number| page.line(number));
        let header = above.find(|line| line.block == Block::HeaderRow);
        table = (citation.page, citation.line, header.map_or(table.2, |it| Table::under(&Table::headers(it.content))));
        let cell = cells(page.text().line(citation.line)).get(table.2.name_column).copied();
        let name = cell.filter(|_| table.2.lists == Listed::Exports).and_then(only_code).and_then(subject_name);
        entries.extend(name.filter(|name| is_identifier(name) && !mapped.contains(name)).map(|name| Entry {
            index,
            name: name.to_owned(),
            name_span: page.text().span_of(name),
            page: Some(citation.page),
            file: Field { value: Some(citation.path.clone()), span: None },
            ..Entry::default()
        }));
    }
    entries
}
