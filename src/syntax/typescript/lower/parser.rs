//! Runs oxc, on a stack that is deep enough for the text.

use oxc_allocator::Allocator;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;

use super::state::Lowering;
use crate::base::limits;
use crate::base::text::Span;
use crate::syntax::Language;
use crate::syntax::ast::{Ast, Expr, StmtKind};
use crate::syntax::lowering::Progress;
use crate::syntax::tokens::{Lexer, TokenKind};

/// The most stack that oxc takes for one level of nesting.
const LEVEL_BYTES: usize = if cfg!(debug_assertions) { 16 << 10 } else { 3 << 10 };
/// For our own lowering, whose depth has a limit.
const BASE_BYTES: usize = 64 * LEVEL_BYTES;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::syntax) enum Dialect {
    /// With JSX, and so without casts in angle brackets.
    Tsx,
    TypeScript,
    /// Where `a < b > (c)` is no call.
    JavaScript,
}

pub(in crate::syntax) enum Failure {
    /// The place at which it stops parsing.
    Syntax(usize),
    TooDeep,
}

/// The statements of `source`, and the places of its comments, each `shift` further on.
pub(in crate::syntax) fn parse(source: &str, dialect: Dialect, shift: isize) -> Result<(Ast, Vec<Span>), Failure> {
    let levels = Some(nesting_at_most(source, dialect)).filter(|&levels| levels <= limits::PARSER_NESTING);
    let stack = BASE_BYTES + levels.ok_or(Failure::TooDeep)? * LEVEL_BYTES;
    let source_type = match dialect {
        Dialect::Tsx => SourceType::tsx(),
        Dialect::TypeScript => SourceType::ts(),
        Dialect::JavaScript => SourceType::jsx(),
    };
    stacker::maybe_grow(stack, stack, || {
        let allocator = Allocator::default();
        let options = ParseOptions { allow_return_outside_function: true, preserve_parens: true, ..Default::default() };
        let parsed = Parser::new(&allocator, source, source_type.with_module(true)).with_options(options).parse();
        if parsed.panicked {
            let label = parsed.diagnostics.last().and_then(|error| error.labels.first());
            return Err(Failure::Syntax(label.map_or(0, |label| label.offset() as usize)));
        }
        let mut lowering = Lowering { shift, progress: Progress::default() };
        let body = lowering.block(&parsed.program.body);
        let comments = parsed.program.comments.iter().map(|comment| lowering.span(&comment.span)).collect();
        Ok((lowering.progress.finish(body, Vec::new()), comments))
    })
}

/// A file that does not parse has no statements.
pub(in crate::syntax) fn parse_file(language: Language, source: &str) -> Ast {
    let dialects: &[_] = match language {
        Language::TypeScript => &[Dialect::TypeScript],
        // Most of Flow's annotations are TypeScript's.
        Language::JavaScript => &[Dialect::JavaScript, Dialect::Tsx],
        _ => &[Dialect::Tsx],
    };
    let parsed = dialects.iter().find_map(|&dialect| parse(source, dialect, 0).ok());
    parsed.map_or_else(|| Ast::broken(Vec::new(), 0..source.len()), |(ast, _)| ast)
}

/// The one type that `text` is, with the source that its spans are for.
pub(in crate::syntax) fn parse_type(text: &str) -> Option<(String, Expr)> {
    // A result may also be a predicate.
    let source = format!("function _(): {text}");
    let (ast, _) = parse(&source, Dialect::TypeScript, 0).ok().filter(|(ast, _)| ast.is_whole())?;
    match &ast.body[..] {
        [only] if let StmtKind::Function(function) = &only.kind => {
            let returns = function.returns.clone().filter(|_| function.body.is_none())?;
            Some((source, returns))
        }
        _ => None,
    }
}

/// oxc recurses without a bound. Each of its levels starts at a sign or a keyword, and none outlasts its list item.
fn nesting_at_most(source: &str, dialect: Dialect) -> usize {
    let signs = |text: &str| text.bytes().filter(|byte| byte.is_ascii_punctuation()).count();
    let mut lexer =
        Lexer::new(if dialect == Dialect::TypeScript { Language::TypeScript } else { Language::Tsx }, source);
    // For each open bracket, the levels outside it and how many `<` were open there.
    let (mut outer, mut levels, mut angles, mut most) = (Vec::new(), 0, 0_usize, 0);
    let mut after_semicolon = false;
    for token in &mut lexer {
        let floor = outer.last().map_or(0, |&(levels, _)| levels);
        let starts_statement = token.starts_line && matches!(token.text, "export" | "declare" | "interface");
        if after_semicolon && !matches!(token.text, "else" | "while") || starts_statement {
            (levels, angles) = (floor, 0);
        }
        after_semicolon = token.text == ";";
        match (token.kind, token.text) {
            (TokenKind::Open, _) => {
                levels += 1;
                outer.push((levels, std::mem::take(&mut angles)));
            }
            (TokenKind::Close, _) => (levels, angles) = outer.pop().unwrap_or((levels, 0)),
            (TokenKind::Literal, text) if !text.starts_with(['"', '\'']) => most = most.max(levels + signs(text)),
            (TokenKind::Literal | TokenKind::Number, _) | (_, "|") => {}
            (_, ",") if angles == 0 => levels = floor,
            (TokenKind::Word, word) => levels += usize::from(opens_level(word)),
            (TokenKind::Punctuation, sign) => {
                angles = (angles + usize::from(sign == "<")).saturating_sub(usize::from(sign == ">"));
                levels += 1;
            }
        }
        most = most.max(levels);
    }
    if lexer.confused() { source.len() } else { most }
}

fn opens_level(word: &str) -> bool {
    matches!(
        word,
        "async"
            | "await"
            | "class"
            | "declare"
            | "delete"
            | "do"
            | "else"
            | "extends"
            | "infer"
            | "keyof"
            | "namespace"
            | "module"
            | "new"
            | "readonly"
            | "typeof"
            | "unique"
            | "void"
            | "yield"
    )
}
