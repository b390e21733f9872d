//! Rust's skeleton: the name of each item, with a stand-in for each of its other parts.
//!
//! The grammar sees only a token tree in a macro's invocation. Here it becomes an `extern` block, so that the items
//! in `cfg_if!` and its like are found. What is no item becomes `m!();`.

use crate::base::limits;
use crate::syntax::Language;
use crate::syntax::cutter::{Cutter, Run};
use crate::syntax::skeleton::Skeleton;
use crate::syntax::tokens::TokenKind;

pub(super) fn skeleton(text: &str) -> Skeleton<'_> {
    Cutter::skeleton(Language::Rust, text, |cut, all| Reducer { cut, depth: 0 }.items(all))
}

struct Reducer<'c, 'a> {
    cut: &'c mut Cutter<'a>,
    depth: usize,
}

impl Reducer<'_, '_> {
    fn items(&mut self, run: Run) {
        let mut at = run.start;
        while at < run.end {
            at = match (self.cut.text(at), self.cut.text(at + 1), self.cut.text(at + 2)) {
                (";", ..) => at + 1,
                ("#", "!", "[") => self.cut.past(at + 2),
                ("#", "[", _) => self.attribute(at),
                _ => self.item(at..run.end).unwrap_or_else(|| self.opaque(at..run.end)),
            };
        }
    }

    /// Those of `cfg_select!`, as in `unix => { … }`.
    fn arms(&mut self, mut run: Run) {
        while let open = self.cut.find(run.clone(), &["{"])
            && open < run.end
            && open > run.start
            && self.depth < limits::NESTING
        {
            self.cut.put(run.start..open, "extern");
            run.start = self.block(open, Self::items);
        }
        self.items(run);
    }

    fn attribute(&mut self, at: usize) -> usize {
        let end = self.cut.past(at + 1);
        self.cut.put(at..end, "#[a]");
        end
    }

    fn opaque(&mut self, run: Run) -> usize {
        let end = self.cut.past(self.cut.find(run.clone(), &[";", "{"])).min(run.end);
        self.cut.put(run.start..end, "m!();");
        end
    }

    /// Like [`Cutter::find`], where `<` and `>` are brackets too.
    fn find_in_type(&self, run: Run, wanted: &[&str]) -> usize {
        let mut angles = 0_usize;
        let is_wanted = |&index: &usize| {
            let text = self.cut.text(index);
            angles = (angles + usize::from(text == "<")).saturating_sub(usize::from(text == ">"));
            (angles == 0 || text == ";") && wanted.contains(&text)
        };
        self.cut.outer(run.clone()).find(is_wanted).unwrap_or(run.end)
    }

    fn past_visibility(&self, at: usize) -> usize {
        match (self.cut.text(at), self.cut.text(at + 1)) {
            ("pub", "(") => self.cut.past(at + 1),
            ("pub", _) => at + 1,
            _ => at,
        }
    }

    /// The index of the word that tells what the item at `start` is.
    fn keyword(&self, start: usize) -> usize {
        let mut at = self.past_visibility(start);
        loop {
            at += match (self.cut.text(at), self.cut.text(at + 1)) {
                ("const", "fn" | "unsafe" | "async" | "extern" | "trait" | "impl") | ("extern", "fn") => 1,
                ("extern", _) if self.cut.text(at + 2) == "fn" => 2,
                ("async" | "unsafe" | "safe" | "default" | "auto", _) if self.cut.is(at + 1, TokenKind::Word) => 1,
                _ => return at,
            };
        }
    }

    /// Reduces the item that `run` starts with, and gives its end. With `None`, nothing has been picked.
    fn item(&mut self, run: Run) -> Option<usize> {
        let at = self.keyword(run.start);
        let (keyword, next) = (self.cut.text(at), self.cut.text(at + 1));
        let is_named = self.cut.is(at + 1, TokenKind::Word);
        let head = run.start..at + 1;
        let within = |index: usize| Some(index).filter(|&index| index < run.end && self.depth < limits::NESTING);
        if let Some(open) = self.invocation(at) {
            within(open)?;
            self.cut.put(run.start..open, "extern");
            let contents = if self.cut.text(open - 2) == "cfg_select" { Self::arms } else { Self::items };
            return Some(self.block(open, contents));
        }
        let stop = within(match keyword {
            "use" | "const" | "static" | "type" => self.cut.find(at..run.end, &[";"]),
            "macro_rules" => at + 3,
            _ => self.find_in_type(at..run.end, &[";", "{"]),
        })?;
        let has_block = self.cut.text(stop) == "{";
        match keyword {
            "fn" if is_named => self.function(head, stop)?,
            "struct" | "union" if is_named => self.container(head, "struct", stop, Self::fields),
            "enum" if is_named && has_block => self.container(head, "enum", stop, Self::variants),
            "mod" if is_named => self.container(head, "mod", stop, Self::items),
            "trait" if is_named && has_block => self.interface(head, stop),
            "impl" if has_block => self.implementation(head, stop)?,
            "type" if is_named => self.alias(head, stop),
            "const" | "static" if is_named => self.constant(head, stop)?,
            "macro_rules" if next == "!" => self.macro_definition(run.start..at + 2, stop),
            "macro" if is_named => self.macro_definition(head, stop),
            "use" => self.import(head, stop),
            "extern" if next == "crate" && !has_block => self.import(head, stop),
            // `if` and `else` are the arms of `cfg_if!`.
            "extern" | "if" | "else" if has_block => {
                self.cut.put(run.start..stop, "extern");
                self.block(stop, Self::items);
            }
            _ => return None,
        }
        Some(self.cut.past(stop))
    }

    /// The opening bracket of `a::b!(…)`.
    fn invocation(&self, start: usize) -> Option<usize> {
        let mut at = start + usize::from(self.cut.text(start) == "::");
        while self.cut.text(at + 1) == "::" && self.cut.is(at, TokenKind::Word) {
            at += 2;
        }
        let is_invoked = self.cut.text(at + 1) == "!" && self.cut.is(at + 2, TokenKind::Open);
        (self.cut.is(at, TokenKind::Word) && is_invoked).then_some(at + 2)
    }

    fn block(&mut self, open: usize, contents: fn(&mut Self, Run)) -> usize {
        let inside = self.cut.inside(open);
        self.cut.put(open..open + 1, "{");
        self.depth += 1;
        contents(self, inside.clone());
        self.depth -= 1;
        self.cut.put(inside.end..inside.end + 1, "}");
        inside.end + 1
    }

    /// The type parameters that `run` starts with; empty if it has none.
    fn generics(&self, run: Run) -> Run {
        let has_some = self.cut.text(run.start) == "<";
        run.start..if has_some { (self.find_in_type(run.clone(), &[">"]) + 1).min(run.end) } else { run.start }
    }

    /// Picks the keyword, the name and its type parameters, and gives their end.
    fn named(&mut self, head: Run, keyword: &str, stop: usize) -> usize {
        let generics = self.generics(head.end + 1..stop);
        self.cut.put(head.clone(), keyword);
        self.cut.put(head.end..head.end + 1, "n");
        self.cut.put(generics.clone(), "<T>");
        generics.end
    }

    /// Picks the token that `run` starts with, and a stand-in for the rest if there is one.
    fn clause(&mut self, run: Run) {
        if run.len() > 1 {
            self.cut.keep(run.start..run.start + 1);
            self.cut.put(run.start + 1..run.end, "T");
        }
    }

    fn function(&mut self, head: Run, stop: usize) -> Option<()> {
        let open = Some(self.generics(head.end + 1..stop).end).filter(|&open| self.cut.text(open) == "(")?;
        let arrow = self.cut.past(open);
        self.named(head, "fn", stop);
        self.cut.put(open..arrow, "()");
        if self.cut.text(arrow) == "->" {
            self.clause(arrow..self.cut.find(arrow..stop, &["where"]));
        }
        self.cut.put(stop..self.cut.past(stop), if self.cut.text(stop) == "{" { "{}" } else { ";" });
        Some(())
    }

    fn container(&mut self, head: Run, keyword: &str, stop: usize, contents: fn(&mut Self, Run)) {
        self.named(head, keyword, stop);
        if self.cut.text(stop) == "{" {
            self.block(stop, contents);
        } else {
            self.cut.keep(stop..stop + 1);
        }
    }

    fn interface(&mut self, head: Run, open: usize) {
        let mut separator = self.named(head, "trait", open);
        let end = if self.cut.text(separator) == ":" { self.cut.find(separator..open, &["where"]) } else { separator };
        while separator < end {
            let next = self.find_in_type(separator + 1..end, &["+"]);
            self.clause(separator..next);
            separator = next;
        }
        self.block(open, Self::items);
    }

    fn implementation(&mut self, head: Run, open: usize) -> Option<()> {
        let generics = self.generics(head.end..open);
        let end = Some(self.cut.find(generics.end..open, &["where"])).filter(|&end| end > generics.end)?;
        let separator = self.find_in_type(generics.end..end, &["for"]);
        self.cut.put(head, "impl");
        self.cut.put(generics.clone(), "<T>");
        self.cut.put(generics.end..separator, "T");
        self.clause(separator..end);
        self.block(open, Self::items);
        Some(())
    }

    fn alias(&mut self, head: Run, stop: usize) {
        let rest = self.named(head, "type", stop);
        let equals = self.find_in_type(rest..stop, &["="]);
        self.clause(equals..self.cut.find(equals..stop, &["where"]));
        self.cut.keep(stop..stop + 1);
    }

    fn constant(&mut self, head: Run, stop: usize) -> Option<()> {
        // `static ref` is `lazy_static!`'s.
        let name = head.end + usize::from(matches!(self.cut.text(head.end), "mut" | "ref"));
        let colon = Some(name + 1).filter(|&colon| self.cut.text(colon) == ":")?;
        let equals = self.find_in_type(colon..stop, &["="]);
        self.named(head.start..name, "const", stop);
        self.clause(colon..equals);
        self.clause(equals..stop);
        self.cut.keep(stop..stop + 1);
        Some(())
    }

    fn macro_definition(&mut self, head: Run, open: usize) {
        self.named(head, "macro_rules!", open);
        self.cut.put(open..self.cut.past(open), "{}");
    }

    fn import(&mut self, head: Run, stop: usize) {
        self.cut.put(head.clone(), self.cut.text(head.end - 1));
        self.cut.keep(head.end..stop + 1);
    }

    /// Picks the attributes of a field or variant that `is_member` accepts, and gives what follows them.
    fn member(&mut self, run: Run, is_member: fn(&Self, Run) -> bool) -> Option<usize> {
        let mut attributes = Vec::new();
        let mut at = run.start;
        while (self.cut.text(at), self.cut.text(at + 1)) == ("#", "[") {
            attributes.push(at);
            at = self.cut.past(at + 1);
        }
        (at < run.end && is_member(self, at..run.end)).then_some(())?;
        for attribute in attributes {
            self.attribute(attribute);
        }
        Some(at)
    }

    fn fields(&mut self, mut run: Run) {
        let is_field = |this: &Self, field: Run| {
            let name = this.past_visibility(field.start);
            this.cut.is(name, TokenKind::Word) && this.cut.text(name + 1) == ":" && name + 2 < field.end
        };
        while !run.is_empty() {
            let end = self.find_in_type(run.clone(), &[","]);
            if let Some(start) = self.member(run.start..end, is_field) {
                let name = self.past_visibility(start);
                self.cut.put(start..name, "pub");
                self.cut.put(name..name + 1, "n");
                self.clause(name + 1..end);
                self.cut.insert(",");
            }
            run.start = end + 1;
        }
    }

    fn variants(&mut self, mut run: Run) {
        let is_variant = |this: &Self, variant: Run| {
            let is_whole = variant.len() == 1 || matches!(this.cut.text(variant.start + 1), "(" | "{" | "=");
            this.cut.is(variant.start, TokenKind::Word) && is_whole
        };
        while !run.is_empty() {
            let end = self.cut.find(run.clone(), &[","]);
            if let Some(name) = self.member(run.start..end, is_variant) {
                self.cut.put(name..name + 1, "n");
                if self.cut.text(name + 1) == "{" {
                    self.block(name + 1, Self::fields);
                } else {
                    self.cut.put(name + 1..end, "()");
                }
                self.cut.insert(",");
            }
            run.start = end + 1;
        }
    }
}
