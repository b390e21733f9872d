//! Moves the names that have one home there. Their statement is copied, so each keeps its author's style.

use super::remedy::{Remedy, Replacement};
use crate::base::regex;
use crate::base::text::{Span, Text};
use crate::rules::finding::NoFix;
use crate::rules::kinds::used::Used;
use crate::semantic::examples::{Elsewhere, Fault, ImportStatement, Sought};

/// An [`ImportStatement`] as its page has it.
struct Written<'s> {
    page: &'s Text,
    span: Span,
    path: Span,
    items: Vec<(Span, Option<&'s str>)>,
}

/// `None` unless the fault has one answer.
pub(super) fn remedy(site: &Used<'_, '_>, fault: &Fault<'_>, elsewhere: &Elsewhere) -> Option<Remedy> {
    let Elsewhere { imports, home, statement } = elsewhere;
    let is_of_module = matches!(fault.sought, Some(Sought::Module));
    // A missing module is one fault for all the names that it was to give.
    let has_all = statement.items.iter().all(|(_, home)| home.is_some());
    let hint = match home {
        Some(home) if !is_of_module => format!("`{home}` has `{}`", site.word()),
        Some(home) if has_all => format!("did you mean `{home}`?"),
        None if is_of_module && has_all => "its names are in other modules".to_owned(),
        _ => return None,
    };
    let help = home.as_ref().map_or("import each name from where it is".into(), |it| format!("import from `{it}`"));
    let candidates = imports[..if is_of_module { imports.len() } else { 1 }].to_vec();
    let edits = Written::of(site, statement).and_then(|written| written.moved()).map(|edit| vec![edit]);
    let edits = Some(edits.ok_or(NoFix::Because("its statement must be split by hand")));
    Some(Remedy { hint: Some(hint), help: Some(help), candidates, edits })
}

impl<'s> Written<'s> {
    fn of<'a: 's>(site: &Used<'_, 'a>, statement: &'s ImportStatement) -> Option<Self> {
        let (snippet, page) = (site.snippet, site.snippet.page.text());
        let item = |(span, home): &'s (Span, Option<String>)| {
            let Span { start, end } = snippet.in_page(span);
            let modifier = regex!(r"[{,]\s*(type\s+)$").captures(page.slice(&(start.saturating_sub(80)..start)));
            (start - modifier.map_or(0, |found| found[1].len())..end, home.as_deref())
        };
        let (span, path) = (snippet.in_page(&statement.span), snippet.in_page(statement.path.as_ref()?));
        let items = statement.items.iter().map(item).collect();
        (!page.slice(&path).contains(['{', '\n'])).then_some(Self { page, span, path, items })
    }

    /// One statement for each home, and last one for the names that stay.
    fn moved(&self) -> Option<Replacement> {
        let mut homes = Vec::new();
        for (_, home) in &self.items {
            homes.extend((!homes.contains(home)).then_some(*home));
        }
        homes.sort_by_key(Option::is_none);
        if let [Some(home)] = homes[..] {
            return Some((self.path.clone(), home.to_owned()));
        }
        let line = self.page.line_span(self.page.line_of(self.span.start));
        let margin = Some(self.page.slice(&(line.start..self.span.start)));
        let margin = margin.filter(|margin| regex!(r"^[ \t>+#.]*$").is_match(margin))?;
        let gaps = self.items.windows(2).map(|pair| self.page.slice(&(pair[0].0.end..pair[1].0.start)));
        if gaps.into_iter().any(|gap| regex!(r"^[^#/]*[{}\\]").is_match(gap)) {
            return None;
        }
        let ending =
            regex!(r"\r\n|\r|\n").find(self.page.as_str()[line.start..].as_ref()).map_or("\n", |it| it.as_str());
        let statements: Vec<_> = homes.into_iter().map(|home| self.only(home)).collect();
        Some((self.span.clone(), statements.join(&format!("{ending}{margin}"))))
    }

    /// The statement with only the names of one home.
    fn only(&self, home: Option<&str>) -> String {
        let last_kept = self.items.iter().rposition(|(_, own)| *own == home).unwrap_or_default();
        let mut changes = Vec::from_iter(home.map(|home| (self.path.clone(), home)));
        for (index, (item, _)) in self.items.iter().enumerate().filter(|(_, (_, own))| *own != home) {
            let place = match self.own_line(item) {
                Some(line) => line,
                None if index < last_kept => item.start..self.items[index + 1].0.start,
                None => self.items[index - 1].0.end..item.end,
            };
            changes.push((place, ""));
        }
        changes.sort_by_key(|(place, _)| place.start);
        let (mut text, mut copied) = (String::new(), self.span.start);
        for (place, new) in changes {
            text.extend([self.page.slice(&(copied..place.start.max(copied))), new]);
            copied = place.end.max(copied);
        }
        text + self.page.slice(&(copied..self.span.end))
    }

    /// The line that holds only `item`, with its comment and the line ending before it.
    fn own_line(&self, item: &Span) -> Option<Span> {
        let number = self.page.line_of(item.start);
        let line = self.page.line_span(number);
        let (before, after) = (self.page.slice(&(line.start..item.start)), self.page.slice(&(item.end..line.end)));
        let is_alone = regex!(r"^[ \t>+.]*$").is_match(before) && regex!(r"^\s*,?\s*((#|//).*)?$").is_match(after);
        (is_alone && line.end < self.span.end).then(|| self.page.line_span(number - 1).end..line.end)
    }
}
