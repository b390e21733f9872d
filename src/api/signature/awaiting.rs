//! Whether a call gives something to await.

use super::callable::Callable;
use crate::base::regex;
use crate::base::text::mentions;
use crate::syntax::rust::is_inert;
use crate::syntax::tokens::{Token, TokenKind, tokenize};
use crate::syntax::{Kind, Language};

/// `T` in `Promise<T>`, `Awaitable[T]` or `Coroutine[Any, Any, T]`.
pub(super) fn awaited(written: &str) -> Option<&str> {
    let wrapper = regex!(
        r"(?s)^(?:[a-z_.]+\.)?(?:Promise<(.*)>|Awaitable\[(.*)\]|Coroutine\[[^,]*,[^,]*,(.*)\]|(Promise|Awaitable|Coroutine))$"
    );
    let parts = (written.contains("Promise") || written.contains("Awaitable") || written.contains("Coroutine"))
        .then(|| wrapper.captures(written.trim()))??;
    parts.iter().skip(1).flatten().next().map(|inner| inner.as_str().trim())
}

/// `None` where a decorator or an unknown result leaves it open.
pub(crate) fn is_awaitable(callable: &Callable<'_>) -> Option<bool> {
    let (signature, symbol) = (&callable.signature, callable.symbol);
    if signature.is_async || signature.returns.and_then(awaited).is_some() {
        return Some(true);
    }
    let keeps_result =
        regex!(r"^@([a-z_]+\.)*(staticmethod|classmethod|overload|deprecated|override|final|cache|lru_cache)(\(|$)");
    let is_rust = symbol.file.language == Some(Language::Rust);
    let keeps_result = |decorator| if is_rust { is_inert(decorator) } else { keeps_result.is_match(decorator) };
    let is_sync =
        signature.returns.map_or_else(|| returns_only_values(callable), |written| is_plain_type(callable, written));
    (is_sync && symbol.definition.decorators.iter().all(|it| keeps_result(symbol.file.slice(it)))).then_some(false)
}

/// A built-in type, or a class of the same file that nothing makes awaitable.
fn is_plain_type(callable: &Callable<'_>, written: &str) -> bool {
    let builtin = regex!(
        r"^(None|void|str|string|int|number|float|bool|boolean|bytes|[Dd]ict|[Ll]ist|[Tt]uple|[Ss]et|Optional|Vec|Option|Result|String|[iuf][0-9]+|usize)([\[<].*)?$"
    );
    let file = callable.symbol.file;
    let is_plain_class =
        file.outline().is_ok_and(|it| {
            it.named(written.trim_matches(['"', '\''])).any(|it| it.kind == Kind::Class && it.bases.is_empty())
        }) && !["__await__", "then", "Future", "IntoFuture"].iter().any(|it| mentions(file.text().as_str(), it));
    let may_hold_one = ["Future", "Task", "Awaitable", "Coroutine"].iter().any(|it| mentions(written, it));
    builtin.is_match(written) && !may_hold_one || is_plain_class
}

/// Whether every `return` in the body gives a literal or arithmetic. Any call or name could be a promise.
fn returns_only_values(callable: &Callable<'_>) -> bool {
    let (definition, Some(language)) = (callable.symbol.definition, callable.symbol.file.language) else {
        return false;
    };
    // These two must write any result in the signature.
    if matches!(language, Language::Rust | Language::Go) {
        return true;
    }
    let tokens = tokenize(language, callable.body());
    let is_value = |rest: &[Token<'_>]| {
        let length = rest.iter().take(64).take_while(|it| !it.starts_line && !matches!(it.text, ";" | "}")).count();
        let has = |words: &[&str]| rest[..length].iter().any(|it| words.contains(&it.text));
        let is_constant = |it: &Token<'_>| {
            it.kind != TokenKind::Word
                || matches!(it.text, "None" | "True" | "False" | "true" | "false" | "null" | "undefined")
        };
        !has(&["(", "?", "if"])
            && (rest[..length].iter().all(is_constant) || has(&["+", "-", "*", "/", "==", "===", "<", ">"]))
    };
    let mut returns = (0..tokens.len()).filter(|&index| tokens[index].text == "return");
    definition.body.is_some() && !definition.is_stub && returns.all(|index| is_value(&tokens[index + 1..]))
}
