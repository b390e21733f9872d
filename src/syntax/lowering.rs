//! What every parser's tree needs on its way to ours: a bound on its depth, and an index of its declarations.

use super::ast::{Ast, Declaration, Stmt};
use crate::base::limits;
use crate::base::text::Span;

#[derive(Default)]
pub(super) struct Progress {
    depth: usize,
    /// How many bodies of functions stand around the present node.
    pub(super) functions: usize,
    is_cut: bool,
    declarations: Vec<(usize, Declaration)>,
}

impl Progress {
    pub(super) fn declare(&mut self, name: &Span, declaration: impl FnOnce() -> Declaration) {
        if self.functions == 0 {
            self.declarations.push((name.start, declaration()));
        }
    }

    pub(super) fn cut(&mut self) {
        self.is_cut = true;
    }

    pub(super) fn finish(mut self, body: Vec<Stmt>, errors: Vec<Span>) -> Ast {
        self.declarations.sort_by_key(|(start, _)| *start);
        Ast { body, errors, is_cut: self.is_cut, declarations: self.declarations }
    }
}

pub(super) trait Lower: Sized {
    fn progress(&mut self) -> &mut Progress;

    /// Lowers a node one level down; `None` past the limit.
    fn nested<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.progress().depth >= limits::NESTING {
            self.progress().cut();
            return None;
        }
        self.progress().depth += 1;
        let lowered = lower(self);
        self.progress().depth -= 1;
        Some(lowered)
    }

    /// Lowers the body of a function, whose declarations no outline has.
    fn in_function<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.progress().functions += 1;
        let lowered = lower(self);
        self.progress().functions -= 1;
        lowered
    }
}
