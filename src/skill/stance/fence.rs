//! How far the marks in a fence's comments reach.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Setting;
use super::mark::{Kind, Mark};
use super::phrases::VOCABULARY;
use super::remark::{Form, Place, Remark};
use crate::base::regex;
use crate::base::text::{mentions, words};
use crate::skill::markdown::Fence;
use crate::syntax::Language;

/// What is said of each line of one fence.
pub(crate) struct FenceStance<'a> {
    code: &'a str,
    lines: Vec<CodeLine<'a>>,
    /// What advice names, each time with the line from which that holds.
    names: FxHashMap<String, Vec<(usize, Mark)>>,
}

struct CodeLine<'a> {
    /// In the fence's code.
    end: usize,
    code: &'a str,
    comment: &'a str,
    mark: Option<Arc<Mark>>,
    /// The line of the last good mark, which ends the advice above it.
    praised_from: usize,
}

impl CodeLine<'_> {
    fn has_code(&self) -> bool {
        !self.code.trim().is_empty()
    }

    fn indent(&self) -> usize {
        self.code.len() - self.code.trim_start().len()
    }

    /// Whether it goes on with the statement that starts on `first`.
    fn continues(&self, first: &Self) -> bool {
        !self.has_code() || self.indent() > first.indent() || self.code.trim_start().starts_with([')', ']', '}', '.'])
    }
}

impl<'a> FenceStance<'a> {
    pub(super) fn new(fence: &'a Fence, language: Option<Language>, setting: &Setting) -> Self {
        let (code, mut end) = (fence.code(), 0);
        let line = |line: &'a str| {
            let (code, comment) = split_comment(line.trim_end(), language);
            end += line.len();
            CodeLine { end, code, comment, mark: None, praised_from: 0 }
        };
        let names = setting.names().map(|(name, mark)| (name.clone(), vec![(0, mark.clone())])).collect();
        let mut stance = Self { code, lines: code.split_inclusive('\n').map(line).collect(), names };
        match stance.mark_of_all(fence, setting) {
            Some(mark) => stance.set(0..stance.lines.len(), &Arc::new(mark)),
            None => stance.read_comments(setting.mark().map(Arc::new)),
        }
        stance
    }

    /// Why `part`, which is borrowed from the code, need not work with this version of a library.
    /// `names` are what it uses.
    pub(crate) fn excuse(&self, part: &str, names: &[&str], (library, version): (&str, Option<&str>)) -> Option<&Mark> {
        let start = part.as_ptr().addr().wrapping_sub(self.code.as_ptr().addr());
        let [first, last] = [start, start.saturating_add(part.len().saturating_sub(1))]
            .map(|offset| self.lines.partition_point(|line| line.end <= offset));
        let marks = self.lines.get(first..=last)?.iter().filter_map(|line| line.mark.as_deref());
        let advice_on = |name: &&str| {
            let all = self.names.get(words(name).last()?)?;
            let (from, mark) = all[..all.partition_point(|(from, _)| *from <= last)].last()?;
            (*from >= self.lines[last].praised_from).then_some(mark)
        };
        marks.filter_map(|mark| mark.excuse(&[library], version)).chain(names.iter().filter_map(advice_on)).next()
    }

    /// A mark that no comment can end.
    fn mark_of_all(&self, fence: &Fence, setting: &Setting) -> Option<Mark> {
        let directives = &VOCABULARY.directives;
        let is_directive =
            |comment: &&str| directives.whole_fence.iter().any(|word| comment.trim_start().starts_with(word));
        let in_tag = directives.fence_tag.iter().any(|word| mentions(&fence.info, word)).then_some(fence.info.as_str());
        let directive = in_tag.or_else(|| self.lines.iter().map(|line| line.comment).find(is_directive));
        let ignored = setting.mark().filter(|mark| mark.kind == Kind::Ignored);
        ignored.or(directive.map(|words| Mark::new(Kind::Wrong, words)))
    }

    fn set(&mut self, lines: Range<usize>, mark: &Arc<Mark>) {
        self.lines[lines].iter_mut().for_each(|line| line.mark = Some(Arc::clone(mark)));
    }

    /// `label` is what the page says of the fence.
    fn read_comments(&mut self, label: Option<Arc<Mark>>) {
        let mut reach = Reach { label, ..Reach::default() };
        for index in 0..self.lines.len() {
            let line = &self.lines[index];
            let is_output = line.code.starts_with("Traceback");
            let is_code = line.has_code() && !is_output;
            let words = if is_output { line.code } else { line.comment };
            let Remark { mark, form, names } =
                read_comment(words, if is_code { Place::Beside } else { Place::Comment });
            // A comment under some code may name what that uses.
            let from = if !is_code && reach.statement.end == index { reach.statement.start } else { index };
            names.into_iter().for_each(|(name, mark)| self.names.entry(name).or_default().push((from, mark)));
            match mark.map(Arc::new) {
                mark if is_code => self.code_line(index, mark, &mut reach),
                Some(mark) => self.marking_line(index, mark, form, &mut reach),
                None => reach.advice = reach.advice.or((form == Form::Advice).then_some(index)),
            }
        }
    }

    fn code_line(&mut self, index: usize, beside: Option<Arc<Mark>>, reach: &mut Reach) {
        let line = &self.lines[index];
        let is_new = regex!(r"^(>>> )?[[:word:]]").is_match(line.code) || reach.statement.end < index;
        reach.statement = if is_new { index } else { reach.statement.start }..index + 1;
        if let Some((_, first)) = &mut reach.pending {
            let first = *first.get_or_insert(index);
            reach.pending.take_if(|_| first < index && !line.continues(&self.lines[first]));
        }
        let beside = beside.filter(|mark| !(mark.is_aside() && reach.label.is_some()));
        let of_statement = reach.pending.as_ref().map(|(mark, _)| Arc::clone(mark));
        self.lines[index].mark = beside.or(of_statement).or(reach.label.clone());
        self.lines[index].praised_from = reach.praised_from;
    }

    /// A comment on its own line that has a mark.
    fn marking_line(&mut self, index: usize, mark: Arc<Mark>, form: Form, reach: &mut Reach) {
        let has_above = index > 0 && reach.statement.end == index;
        let has_below = self.lines.get(index + 1).is_some_and(|next| next.has_code() || !next.comment.is_empty());
        if form == Form::Output || has_above && !has_below && mark.may_excuse() {
            self.set(std::mem::replace(&mut reach.statement, index..index), &mark);
        }
        let outweighs_aside = reach.label.as_ref().is_some_and(|label| {
            label.kind == Kind::Wrong || mark.owner.is_some() && !matches!(label.kind, Kind::For(_))
        });
        match form {
            Form::Output if has_above => {}
            Form::Label if mark.is_aside() && outweighs_aside => {}
            Form::Label => {
                let advice = reach.advice.take();
                if mark.kind == Kind::Right {
                    // Advice that a good mark answers was the label of the bad half.
                    if let Some(first) = advice {
                        self.set(first..index, &Arc::new(Mark::new(Kind::Wrong, self.lines[first].comment)));
                    }
                    reach.praised_from = index;
                }
                (reach.label, reach.pending) = (Some(mark), None);
            }
            _ => reach.pending = Some((mark, None)),
        }
    }
}

/// What the comments so far say of the lines to come.
#[derive(Default)]
struct Reach {
    label: Option<Arc<Mark>>,
    /// The mark of one statement, and the line on which that starts once it has.
    pending: Option<(Arc<Mark>, Option<usize>)>,
    /// Where advice stands that no label has followed.
    advice: Option<usize>,
    /// The lines of the last statement at the margin.
    statement: Range<usize>,
    praised_from: usize,
}

fn read_comment(comment: &str, place: Place) -> Remark {
    if comment.is_empty() {
        Remark::default()
    } else if VOCABULARY.directives.one_statement.iter().any(|directive| comment.contains(directive)) {
        Remark { mark: Some(Mark::new(Kind::Wrong, comment)), form: Form::Statement, names: Vec::new() }
    } else {
        Remark::read(comment, place)
    }
}

/// The code of a line, and its comment. Without a language, comments are a shell's.
fn split_comment(line: &str, language: Option<Language>) -> (&str, &str) {
    let has_hash_comments = language.is_none_or(Language::has_indented_blocks);
    let opener = if has_hash_comments { regex!(r"(^|\s)#") } else { regex!(r"(^|[\s;{])/[/*]|^\s*\*( |$)") };
    opener
        .find(line)
        .map_or((line, ""), |opener| (&line[..opener.start()], line[opener.end()..].trim_end_matches("*/")))
}
