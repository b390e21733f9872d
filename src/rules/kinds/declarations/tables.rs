//! The tables of a type's fields, props or values.

use super::{Listing, Written};
use crate::base::regex;
use crate::base::text::{is_among, is_identifier};
use crate::rules::kinds::case::{Case, PageCode};
use crate::semantic::examples::{Item, Listed};
use crate::skill::markdown::{Block, Line, cells, code_spans, only_code};
use crate::skill::{Page, subject, subject_name};

/// The rows of one table that are read.
const ROWS: usize = 256;

pub(super) fn read<'c, 'a>(case: &Case<'c, 'a>, code: &'c PageCode<'a>) -> Vec<Listing<'c, 'a>> {
    let page = code.page();
    let listing = |header: Line<'a>| {
        let listed = listed_under(cells(header.content).first()?)?;
        let subject = subject_of(page, header.number)?;
        let table = code.snippets.table(header, page.rows_under(&header).take(ROWS).last()?);
        let start = table.span_of(table.code).start;
        let item = |row: Line<'a>| {
            let text = name_in(cells(row.content).first()?, subject, listed)?;
            let span = page.text().span_of(text);
            Some(Item { text, span: span.start - start..span.end - start })
        };
        let items = page.rows_under(&header).take(ROWS).filter_map(item).collect();
        // In a compiled skill, the props of a function are compared as its parameters.
        let listed = if listed == Listed::Props && !case.skill.is_plain() { Listed::Members } else { listed };
        Some(Listing { subject, is_presented: true, listed, items, written: Written::Table(Box::new(table)) })
    };
    page.lines().filter(|line| line.block == Block::HeaderRow).filter_map(listing).collect()
}

fn listed_under(header: &str) -> Option<Listed> {
    let header = header.trim_matches(['*', '`']).to_lowercase();
    let word = header.trim_end_matches(" name").trim_end_matches('s');
    let kinds = [
        ("field property propertie attribute member method", Listed::Members),
        ("prop", Listed::Props),
        ("value variant", Listed::Values),
    ];
    kinds.into_iter().find(|(words, _)| is_among(words, word)).map(|(_, listed)| listed)
}

/// The one name in the line that leads into the table, or else in its heading.
fn subject_of(page: &Page, line: u32) -> Option<&str> {
    let label = regex!(
        r"(?i)^[ *]*((key|common|main|available|instance) )?(fields|props|properties|attributes|members|methods|values|variants)[ *:]*$"
    );
    let is_label = |text: &str| label.is_match(text);
    let introduction = page.introduction(line);
    if introduction.trim_end_matches('*').ends_with(':') && !is_label(introduction) {
        let named: Vec<_> = code_spans(introduction).filter_map(|(code, _)| subject_name(code)).collect();
        // "`Oven` returns:" leads to the fields of something else.
        let is_plain =
            !regex!(r"(?i-u)\b(returns?|returned|results?|responses?|options?|config\w*|accepts?|takes?|each)\b")
                .is_match(introduction);
        return if let [only] = named[..] { is_plain.then_some(only) } else { None }.filter(|name| is_identifier(name));
    }
    let title = page.sections_around(line).map(|section| section.title).find(|title| !is_label(title))?;
    let bare = regex!(
        r"(?i)^(.*?)( (props|fields|properties|attributes|members|methods|values|enum|class|interface|type|component))*$"
    );
    let name = bare.captures(title)?.get(1)?.as_str();
    let is_only_a_name = only_code(name).is_some() || !name.contains([' ', '`']);
    subject::of_title(name).first().copied().filter(|name| is_only_a_name && is_identifier(name))
}

/// `heat` in `heat?`, `Oven.heat` and `heat()`, or a value in its quotes.
fn name_in<'a>(cell: &'a str, subject: &str, listed: Listed) -> Option<&'a str> {
    // A plain word in capitals is a label, such as "Size".
    let bare = Some(cell)
        .filter(|word| listed != Listed::Values && word.starts_with(char::is_lowercase) && !word.contains(' '));
    let code = only_code(cell.trim_matches('*')).or(bare)?;
    let own =
        code.strip_prefix(subject).and_then(|rest| rest.strip_prefix('.').or(rest.strip_prefix("::"))).unwrap_or(code);
    if listed == Listed::Values {
        return Some(own.trim_matches(['"', '\''])).filter(|value| regex!(r"^[A-Za-z][\w./:-]*$").is_match(value));
    }
    subject_name(own.trim_end_matches('?')).filter(|name| is_identifier(name) && !name.starts_with('_'))
}
