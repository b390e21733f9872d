//! What the lowering of one text keeps track of.

use oxc_span::GetSpan;

use crate::base::text::Span;
use crate::syntax::ast::{Expr, ExprKind, Ident, Literal};
use crate::syntax::lowering::{Lower, Progress};

pub(super) struct Lowering {
    /// How much further on each offset lies in the text that spans are for.
    pub(super) shift: isize,
    pub(super) progress: Progress,
}

impl Lower for Lowering {
    fn progress(&mut self) -> &mut Progress {
        &mut self.progress
    }
}

impl Lowering {
    pub(super) fn span(&self, node: &impl GetSpan) -> Span {
        let shifted = |offset: u32| (offset as usize).saturating_add_signed(self.shift);
        shifted(node.span().start)..shifted(node.span().end)
    }

    pub(super) fn ident(&self, node: &impl GetSpan, text: &str) -> Ident {
        Ident { text: text.into(), span: self.span(node) }
    }

    /// What stands between the quotes of a string.
    pub(super) fn unquoted(&self, string: &oxc_ast::ast::StringLiteral<'_>) -> Ident {
        let span = self.span(string);
        Ident { text: string.value.as_str().into(), span: span.start + 1..span.end - 1 }
    }

    pub(super) fn node(&self, node: &impl GetSpan, kind: impl Into<ExprKind>) -> Expr {
        Expr { span: self.span(node), kind: kind.into() }
    }

    pub(super) fn name(&self, node: &impl GetSpan, text: &str) -> Expr {
        self.ident(node, text).into()
    }

    pub(super) fn attribute(&self, whole: &impl GetSpan, owner: Expr, name: Ident) -> Expr {
        self.node(whole, ExprKind::Attribute(Box::new(owner), Box::new(name)))
    }

    /// Lowers a node one level down.
    pub(super) fn below(&mut self, node: &impl GetSpan, lower: impl FnOnce(&mut Self) -> Expr) -> Expr {
        self.nested(lower).unwrap_or_else(|| Expr::unknown(self.span(node)))
    }
}

/// A key that is a plain name or a string.
pub(super) fn key_text(name: Ident) -> Expr {
    Expr { span: name.span, kind: ExprKind::Literal(Literal::Text(name.text)) }
}
