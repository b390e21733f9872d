//! Names and signatures in headings, tables and sentences.

use super::head::{Head, unescaped};
use super::{Reader, WrittenSignature};
use crate::api::signature::Form;
use crate::base::regex;
use crate::base::text::collapse;
use crate::skill::markdown::{Line, cells, code_spans, only_code};
use crate::skill::{subject, subject_name};

/// The headers of a column of exports.
const EXPORTS: &str = "export symbol function class interface type hook component helper constant enum api query";
/// The headers of a column whose names may be an export's by chance.
const NO_EXPORTS: &str = "param parameter prop property option field argument key old before";

impl<'a> Reader<'_, 'a> {
    pub(super) fn heading(&mut self, title: &'a str) {
        let bare = title.split(['`', '[']).next().unwrap_or_default().trim();
        let plain = Head::parse(title).or_else(|| Head::parse(bare)).filter(|head| !head.name.is_empty());
        for name in subject::of_title(title) {
            // A heading in capitals may be an environment variable.
            self.add_name(name, name.contains(char::is_lowercase) && (only_code(title).is_some() || plain.is_some()));
        }
        let heads = plain.into_iter().chain(code_spans(title).filter_map(|(code, _)| Head::parse(code)));
        heads.for_each(|head| self.add_head(&head, Form::Whole));
    }

    fn add_head(&mut self, head: &Head<'a>, form: Form) {
        if !head.name.is_empty() {
            self.add_signature(head.describe(self.signature(head.name, head.text, form)));
        }
    }

    pub(super) fn header(&mut self, line: &'a str) {
        self.columns = cells(line)
            .into_iter()
            .take(64)
            .map(|cell| collapse(cell.trim_matches(['*', '`'])).to_lowercase())
            .collect();
    }

    pub(super) fn row(&mut self, line: &'a str) {
        let cells = cells(line);
        let is_one_of = |column: usize, titles: &str| {
            let singular = |title: &'_ str| {
                title.trim().replace("ies", "y").replace("sses", "ss").trim_end_matches('s').to_owned()
            };
            let header = self.columns.get(column).map_or("", String::as_str);
            header.split('/').any(|part| titles.split(' ').any(|title| singular(title) == singular(part)))
        };
        // The names may stand behind a column that only sorts them.
        let column = usize::from(is_one_of(0, "# kind category group") && is_one_of(1, &format!("{EXPORTS} name")));
        let (lists_exports, lists_members) = (is_one_of(column, EXPORTS), is_one_of(column, "method member"));
        let has_signatures = lists_exports || lists_members || is_one_of(column, "name signature");
        if is_one_of(column, NO_EXPORTS) {
            return;
        }
        let subjects = cells.get(column).map(|cell| subject::of_title(cell)).unwrap_or_default();
        let is_code = cells.get(column).is_some_and(|cell| cell.contains('`'));
        for name in subjects.iter().filter(|_| !lists_members && (is_code || lists_exports)) {
            self.add_name(name, lists_exports && is_code);
        }
        if has_signatures {
            self.row_signatures(&cells, &subjects, lists_members);
        }
    }

    fn row_signatures(&mut self, cells: &[&'a str], subjects: &[&'a str], is_member: bool) {
        let column = |titles: &[&str]| {
            cells.get(self.columns.iter().position(|header| titles.contains(&header.as_str()))?).copied()
        };
        let (signature, keys) =
            (column(&["signature"]), column(&["key params", "key parameters", "params", "parameters"]));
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
            for head in code_spans(cell).filter_map(|(code, _)| Head::parse(code)) {
                let name = only.filter(|subject| subject.ends_with(head.name)).unwrap_or(head.name);
                if !name.is_empty()
                    && (signature == Some(cell) || self.inventory.signatures.len() == known || only.is_none())
                {
                    self.add_signature(head.describe(template(self, name, head.text, Form::Whole)));
                }
            }
        }
        if let Some((name, cell)) = only.zip(keys) {
            let mut written = template(self, name, cell, Form::Keywords);
            key_parameters(cell, &mut written);
            self.add_signature(written);
        }
        // Methods and helpers that a row shows along the way.
        for head in cells
            .iter()
            .skip(1)
            .filter(|cell| Some(**cell) != signature)
            .flat_map(|cell| code_spans(cell))
            .filter_map(|(code, _)| Head::parse(code))
        {
            if head.is_member && only.is_some() {
                let owners = Vec::from_iter(only);
                self.add_signature(
                    head.describe(WrittenSignature { owners, ..self.signature(head.name, head.text, Form::Call) }),
                );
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
            let Some(head) = Head::parse(code).filter(|head| !head.name.is_empty()) else { continue };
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
            self.add_signature(head.describe(self.signature(name.unwrap_or(head.name), head.text, form)));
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
        let is_call = subject_name(code).is_some() && Head::parse(code).is_some();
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
