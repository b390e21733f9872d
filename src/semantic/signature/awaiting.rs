//! Whether a call gives something to await.

use super::callable::Callable;
use crate::base::regex;
use crate::base::text::mentions;
use crate::syntax::Kind;
use crate::syntax::tokens::{Token, TokenKind, tokenize};

/// `T` in `Promise<T>`, `Awaitable[T]` or `Coroutine[Any, Any, T]`.
pub(crate) fn awaited(written: &str) -> Option<&str> {
    let wrapper = regex!(
        r"(?s)^(?:[a-z_.]+\.)?(?:Promise<(.*)>|Awaitable\[(.*)\]|Coroutine\[[^,]*,[^,]*,(.*)\]|(Promise|Awaitable|Coroutine))$"
    );
    let parts = (written.contains("Promise") || written.contains("Awaitable") || written.contains("Coroutine"))
        .then(|| wrapper.captures(written.trim()))??;
    parts.iter().skip(1).flatten().next().map(|inner| inner.as_str().trim())
}

/// `None` where a decorator or an unknown result leaves it open.
pub(crate) fn is_awaitable(callable: &Callable<'_>) -> Option<bool> {
    let signature = &callable.signature;
    if signature.is_async || signature.returns.and_then(awaited).is_some() {
        return Some(true);
    }
    let is_sync =
        signature.returns.map_or_else(|| returns_only_values(callable), |written| is_plain_type(callable, written));
    (is_sync && callable.keeps_result()).then_some(false)
}

/// A built-in type, or a class of the same file that nothing makes awaitable.
fn is_plain_type(callable: &Callable<'_>, written: &str) -> bool {
    let builtin = regex!(
        r"^(None|void|str|string|int|number|float|bool|boolean|bytes|[Dd]ict|[Ll]ist|[Tt]uple|[Ss]et|Optional|Vec|Option|Result|String|[iuf][0-9]+|usize)([\[<].*)?$"
    );
    let file = callable.symbol.file;
    let mut namesakes = file.outline().into_iter().flat_map(|outline| outline.named(written.trim_matches(['"', '\''])));
    let is_plain_class = namesakes.any(|class| class.kind == Kind::Class && class.bases.is_empty())
        && !["__await__", "then", "Future", "IntoFuture"].iter().any(|hook| mentions(file.text().as_str(), hook));
    let may_hold_one = ["Future", "Task", "Awaitable", "Coroutine"].iter().any(|name| mentions(written, name));
    builtin.is_match(written) && !may_hold_one || is_plain_class
}

/// Whether every `return` in the body gives a literal or arithmetic. Any call or name could be a promise.
fn returns_only_values(callable: &Callable<'_>) -> bool {
    let (definition, language) = (callable.symbol.definition, callable.symbol.language());
    // Any result would be written in the signature.
    if callable.symbol.dialect().is_fully_typed() {
        return true;
    }
    let tokens = tokenize(language, callable.body());
    let is_value = |rest: &[Token<'_>]| {
        let length =
            rest.iter().take(64).take_while(|token| !token.starts_line && !matches!(token.text, ";" | "}")).count();
        let has = |words: &[&str]| rest[..length].iter().any(|token| words.contains(&token.text));
        let is_constant = |token: &Token<'_>| {
            token.kind != TokenKind::Word
                || matches!(token.text, "None" | "True" | "False" | "true" | "false" | "null" | "undefined")
        };
        !has(&["(", "?", "if"])
            && (rest[..length].iter().all(is_constant) || has(&["+", "-", "*", "/", "==", "===", "<", ">"]))
    };
    let mut returns = (0..tokens.len()).filter(|&index| tokens[index].text == "return");
    definition.body.is_some() && !definition.is_stub && returns.all(|index| is_value(&tokens[index + 1..]))
}
