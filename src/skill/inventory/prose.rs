//! Names and signatures in headings, tables and sentences.

use std::ops::Range;

use super::head::{Head, unescaped};
use super::table::{KEY_PARAMETERS, Listed, Table};
use super::{Author, Reader, WrittenSignature};
use crate::base::regex;
use crate::semantic::claims::Form;
use crate::skill::markdown::{Line, cells, code_spans, only_code};
use crate::skill::{subject, subject_name};

struct Row<'a> {
    cells: Vec<&'a str>,
    subjects: Vec<&'a str>,
    /// Its table lists methods.
    is_member: bool,
}

impl<'a> Reader<'_, 'a> {
    fn add_head(&mut self, head: &Head<'a>, signature: WrittenSignature<'a>) {
        self.add_inline(head.describe(signature), head.is_declaration && !head.is_call);
    }

    /// `lines` are those of its section.
    pub(super) fn heading(&mut self, title: &'a str, lines: &Range<u32>) {
        let parse = |code| Head::parse(code, self.language);
        let bare = title.split(['`', '[']).next().unwrap_or_default().trim();
        // Plain words behind the brackets are no result.
        let plain = Head::parse(title, None).or_else(|| Head::parse(bare, None)).filter(|head| !head.name.is_empty());
        let is_code = plain.is_some() || only_code(title).is_some() && !self.is_about_other_names();
        let heads: Vec<_> = plain.into_iter().chain(code_spans(title).filter_map(|(code, _)| parse(code))).collect();
        for name in subject::of_title(title) {
            // A heading in capitals may be an environment variable.
            self.add_name(name, name.contains(char::is_lowercase) && is_code);
        }
        for head in heads.iter().filter(|head| !head.name.is_empty()) {
            let signature =
                WrittenSignature { cited_in: lines.clone(), ..self.signature(head.name, head.text, Form::Whole) };
            self.add_head(head, signature);
        }
    }

    pub(super) fn header(&mut self, line: &'a str) {
        self.header_row = line;
        self.columns = Table::headers(line);
        self.table = Table::under(&self.columns);
    }

    pub(super) fn row(&mut self, line: &'a str) {
        let Table { name_column, lists, signature_column, has_key_parameters } = self.table;
        if lists == Listed::Parameters {
            return;
        }
        let cells = cells(line);
        let subjects = cells.get(name_column).map(|cell| subject::of_title(cell)).unwrap_or_default();
        let is_code = cells.get(name_column).is_some_and(|cell| cell.contains('`'));
        for name in subjects.iter().filter(|_| lists != Listed::Members && (is_code || lists == Listed::Exports)) {
            self.add_name(name, lists == Listed::Exports && is_code);
        }
        if !line.contains('(') && !has_key_parameters {
            return;
        }
        let row = Row { cells, subjects, is_member: lists == Listed::Members };
        let has_signatures = lists != Listed::Other;
        if has_signatures {
            self.row_signatures(&row, signature_column);
        }
        self.other_columns(&row, has_signatures);
    }

    /// The signatures that fill a cell of any other column. `has_signatures` tells that the usual ones are read.
    fn other_columns(&mut self, row: &Row<'a>, has_signatures: bool) {
        let usual = [Some(0), self.table.signature_column];
        for (index, cell) in row.cells.iter().enumerate().take(self.columns.len()) {
            let header = self.columns[index].as_str();
            let Some(head) = only_code(cell).and_then(|code| Head::parse(code, self.language)) else { continue };
            let is_read = has_signatures && (usual.contains(&Some(index)) || head.is_member && !head.is_declaration);
            if is_read || head.name.is_empty() {
                continue;
            }
            let subject = row.subjects.iter().find(|subject| subject.rsplit(['.', ':']).next() == Some(head.name));
            let holds_code =
                regex!(r"signature|declaration|definition|prototype|function|method|export|api|call|syntax|usage");
            // In a column such as "Elsewhere", a function of another name is another library's.
            let author = match subject {
                Some(_) if index > 0 && has_signatures => Author::Library,
                _ if head.is_member && has_signatures => Author::Library,
                _ if holds_code.is_match(header) => Author::Unclear,
                _ => continue,
            };
            let is_whole = head.is_declaration || self.table.signature_column == Some(index);
            let name = subject.copied().unwrap_or(head.name);
            let signature = self.signature(name, head.text, if is_whole { Form::Whole } else { Form::Call });
            let is_member = row.is_member && subject.is_some();
            let owners = row.subjects.iter().copied().filter(|_| head.is_member).chain(signature.owners).collect();
            self.add_head(&head, WrittenSignature { author, is_member, owners, ..signature });
        }
    }

    fn row_signatures(&mut self, row: &Row<'a>, signature_column: Option<usize>) {
        let (cells, subjects, is_member, language) =
            (&row.cells, row.subjects.as_slice(), row.is_member, self.language);
        let column = |titles: &[&str]| {
            cells.get(self.columns.iter().position(|header| titles.contains(&header.as_str()))?).copied()
        };
        let signature = signature_column.and_then(|index| cells.get(index)).copied();
        let keys = column(KEY_PARAMETERS);
        let kind = column(&["kind"]).unwrap_or_default().to_lowercase();
        let is_async = [("async", true), ("sync", false)]
            .into_iter()
            .find(|(word, _)| kind.starts_with(word))
            .map(|(_, is_async)| is_async);
        let only = if let [only] = subjects { Some(*only) } else { None };
        let returns = column(&["returns", "return type"]).and_then(only_code).filter(|_| only.is_some()).map(unescaped);
        let template = |this: &Self, name, text, form| WrittenSignature {
            is_member,
            is_async,
            returns: returns.clone(),
            ..this.signature(name, text, form)
        };

        let known = self.inventory.signatures.len();
        for cell in signature.into_iter().chain(cells.first().copied().filter(|first| Some(*first) != signature)) {
            for head in code_spans(cell).filter_map(|(code, _)| Head::parse(code, language)) {
                let name = only.filter(|subject| subject.ends_with(head.name)).unwrap_or(head.name);
                if !name.is_empty()
                    && (signature == Some(cell) || self.inventory.signatures.len() == known || only.is_none())
                {
                    self.add_head(&head, template(self, name, head.text, Form::Whole));
                }
            }
        }
        if let Some((name, cell)) = only.zip(keys) {
            let mut written = template(self, name, cell, Form::Keywords);
            key_parameters(cell, &mut written);
            self.add_inline(written, true);
        }
        // Methods and helpers that a row shows along the way.
        for head in cells
            .iter()
            .skip(1)
            .filter(|cell| Some(**cell) != signature)
            .flat_map(|cell| code_spans(cell))
            .filter_map(|(code, _)| Head::parse(code, language))
        {
            let fills_cell = head.is_declaration && cells.iter().any(|cell| only_code(cell) == Some(head.text));
            if head.is_member && only.is_some() && !fills_cell {
                let owners = Vec::from_iter(only);
                self.add_head(&head, WrittenSignature { owners, ..self.signature(head.name, head.text, Form::Call) });
            } else if !head.name.is_empty() {
                self.add_name(head.name, false);
            }
        }
    }

    pub(super) fn prose(&mut self, line: &Line<'a>) {
        let item = if line.starts_item() && line.content.starts_with('`') { line.content } else { "" };
        let line = line.content;
        let subjects = subject::of_sentences(line);
        subjects.iter().for_each(|(_, name)| self.add_name(name, false));
        let listed = code_spans(item).take_while(|(_, span)| span.start == 0 || item[..span.start].ends_with("`, "));
        listed.skip(1).filter_map(|(code, _)| subject_name(code)).for_each(|name| self.add_name(name, false));
        for (code, span) in code_spans(line) {
            let Some(head) = Head::parse(code, self.language).filter(|head| !head.name.is_empty()) else { continue };
            let (before, after) =
                (line[..span.start].trim_end_matches([' ', '*']), line[span.end..].trim_start_matches([' ', '*']));
            let heads_item = before.len() < 8
                && !before.contains(char::is_alphabetic)
                && (after.is_empty() || after.starts_with(['—', '–', '-', ':', '[']));
            let is_labelled = ["Signature:", "Constructor:"].iter().any(|label| before.ends_with(label));
            // The row or sentence may name it with its library.
            let name = subjects
                .first()
                .map(|(_, subject)| *subject)
                .filter(|subject| subject.strip_suffix(head.name).is_some_and(|rest| rest.ends_with('.')));
            let form = match () {
                () if is_labelled || heads_item && head.is_declaration => Form::Whole,
                // `Error(name="Late")` is how something is called, and claims no default.
                () if heads_item && regex!(r#"^[^(]*\(\w+ *= *["']"#).is_match(code) => Form::Call,
                // Without types it may as well be a call, whose arguments go by any name.
                () if heads_item => Form::Call,
                () => continue,
            };
            self.add_name(head.name, false);
            self.add_head(&head, self.signature(name.unwrap_or(head.name), head.text, form));
        }
    }
}

/// A "Key params" cell: one span that is a list, or a span for each name, and perhaps `→ Result` to end the sentence.
fn key_parameters(cell: &str, signature: &mut WrittenSignature<'_>) {
    signature.may_construct = false;
    let mut end = 0;
    for (code, span) in code_spans(cell) {
        let between = cell[end..span.start].trim();
        let ends_sentence = regex!(r"^($|\.( |$))").is_match(&cell[span.end..]);
        if matches!(between, "→" | "->") && ends_sentence {
            signature.returns = Some(unescaped(code));
        }
        let is_call = subject_name(code).is_some() && Head::parse(code, None).is_some();
        if between != if end == 0 { "" } else { "," } || is_call || code.starts_with('.') {
            break;
        }
        signature.parameters.extend((code != "()").then(|| unescaped(code)));
        end = span.end;
    }
    if signature.parameters.len() > 1 {
        signature.form = Form::Names;
    }
}
