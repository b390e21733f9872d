//! Tables that give a function's parameters a row each.

use std::sync::Arc;

use super::head::unescaped;
use super::{Reader, WrittenSignature};
use crate::base::regex;
use crate::base::text::is_identifier;
use crate::semantic::claims::Form;
use crate::skill::markdown::{Line, cells, code_spans, only_code};
use crate::skill::subject_name;

/// The rows of one table that are read.
const ROWS: usize = 128;

impl<'a> Reader<'_, 'a> {
    /// Reads the table under `header`, if it is one of parameters.
    pub(super) fn parameter_table(&mut self, header: &Line<'a>) {
        let Some(function) = self.lists_parameters().then(|| self.function_of_table()).flatten() else { return };
        let column = |titles: &[&str]| self.columns.iter().position(|title| titles.contains(&title.as_str()));
        let (type_column, default_column) = (column(&["type"]), column(&["default", "default value"]));
        let rows = self.page.rows_under(header).take(ROWS).map(|row| cells(row.content));
        let rows: Vec<_> = rows.filter_map(|cells| Some((parameter_name(cells.first()?)?, cells))).collect();
        let table: Arc<[&str]> = rows.iter().map(|(name, _)| *name).collect();
        for (name, cells) in rows {
            // What is not set as code is a description: "a list of pots", "none".
            let code_in = |column: Option<usize>| only_code(cells.get(column?)?).map(unescaped);
            let annotation = code_in(type_column).map(|written| format!(": {written}"));
            let default = code_in(default_column).filter(|written| !says_no_default(written));
            let default = default.map(|written| format!(" = {written}"));
            let parameter = format!("{name}{}{}", annotation.unwrap_or_default(), default.unwrap_or_default());
            let signature = WrittenSignature {
                quote: parameter.clone(),
                parameters: vec![parameter],
                table: Some(Arc::clone(&table)),
                cited_in: self.section_lines(),
                ..self.signature(function, name, Form::Parameter)
            };
            self.add_inline(signature, false);
        }
    }

    fn lists_parameters(&self) -> bool {
        let parameters = regex!(r"(?i)^[ *:]*(param|parameter|arg|argument|prop)s?( name)?[ *:]*$");
        let is_announced = || {
            parameters.is_match(self.introduction)
                || self.sections.last().is_some_and(|section| parameters.is_match(section.title))
        };
        self.columns.first().is_some_and(|first| parameters.is_match(first) || first == "name" && is_announced())
    }

    /// What the line before the table names, or else the signature before it, or else its heading.
    fn function_of_table(&self) -> Option<&'a str> {
        let is_label = |title: &str| regex!(r"(?i)^[ *:]*(param|parameter|arg|argument|prop)s?[ *:]*$").is_match(title);
        let section = self.sections.iter().rev().find(|section| !is_label(section.title))?;
        let heading = if let [only] = section.subjects[..] { Some(only) } else { None };
        if self.introduction.trim_end_matches('*').ends_with([':', '`']) {
            let mut named = code_spans(self.introduction).filter_map(|(code, _)| subject_name(code));
            if let Some(first) = named.next() {
                return named.next().is_none().then_some(first);
            }
        }
        let in_section = self.inventory.signatures.get(section.first_signature..).unwrap_or_default();
        let declared = in_section.iter().rev().take(ROWS).find(|signature| signature.form == Form::Whole);
        match declared {
            Some(signature) if heading.is_none_or(|heading| !heading.ends_with(signature.name)) => {
                (!signature.is_member).then_some(signature.name)
            }
            _ => heading,
        }
    }
}

fn says_no_default(cell: &str) -> bool {
    regex!(r"(?i)^[-—–.…(<]*(required|n/a)?[)>]?$").is_match(cell)
}

/// `heat`, `**options` or `lid?`, with or without backticks. `options.lid` and `--fast` are no parameters.
fn parameter_name(cell: &str) -> Option<&str> {
    let name = only_code(cell.trim_matches('*')).unwrap_or(cell.trim_matches('*')).trim_end_matches('?');
    is_identifier(name.trim_start_matches(['*', '.'])).then_some(name)
}
