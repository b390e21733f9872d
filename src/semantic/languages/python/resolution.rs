//! What a name in the head of a declaration stands for. Standard names are matched after their imports are followed.

use super::modules;
use crate::semantic::answer::Answer;
use crate::semantic::model::Model;
use crate::semantic::symbol::Symbol;
use crate::syntax::Kind;
use crate::syntax::ast::{self, Expr, keyword_among};

/// What an expression in the head of `symbol` names.
pub(super) fn resolve<'t>(model: &'t Model<'t>, symbol: Symbol<'t>, path: &Expr) -> Answer<'t> {
    // In `class Kiln(Kiln)` the base is what the name meant before.
    let answer = model.shallow_lookup().expr(symbol.file, &symbol.definition.owner, path);
    answer.filter(|value| value.declaration().is_none_or(|declared| declared != symbol))
}

/// The package and the name of something that is not in the source. A bare name that nothing binds is built in.
pub(super) fn outside<'a>(answer: &'a Answer<'_>, path: &'a Expr) -> Option<(&'a str, &'a str)> {
    match answer.origin() {
        _ if answer.is_found() => None,
        Some(origin) => Some((origin.package(), origin.name.as_deref()?)),
        None => path.name().map(|name| ("builtins", name)),
    }
}

/// The name that `path` has where it is declared, whatever it is imported as.
pub(super) fn original_name<'t>(model: &'t Model<'t>, symbol: Symbol<'t>, path: &Expr) -> String {
    let answer = resolve(model, symbol, path);
    let imported = outside(&answer, path).map(|(_, name)| name);
    imported.or_else(|| Some(answer.declaration()?.name())).or(path.last_name()).unwrap_or_default().to_owned()
}

/// The arguments in the head of a class: its bases, and keywords such as `metaclass`.
pub(super) fn head_arguments(class: Symbol<'_>) -> &[ast::Argument] {
    if class.definition.bases.is_empty() { &[] } else { class.class_head().map_or(&[], |head| &head.bases) }
}

/// The metaclass that a class names, unless that is known to change nothing.
pub(super) fn metaclass<'t>(model: &'t Model<'t>, class: Symbol<'t>) -> Option<Answer<'t>> {
    let written = keyword_among(head_arguments(class), "metaclass")?;
    let answer = resolve(model, class, written);
    let is_plain = matches!(outside(&answer, written), Some(("abc", "ABCMeta") | ("builtins", "type")));
    (!is_plain).then_some(answer)
}

/// All that `answer` stands for; `None` unless each is of these kinds, and has its code in sight.
pub(super) fn readable<'t>(answer: &Answer<'t>, kinds: &[Kind]) -> Option<Vec<Symbol<'t>>> {
    let is_readable = |symbol: &Symbol<'_>| kinds.contains(&symbol.definition.kind) && !modules::is_stub(symbol.file);
    let all: Option<Vec<_>> = answer.values().iter().map(|value| value.declaration().filter(is_readable)).collect();
    let implemented = Vec::from_iter(all?.into_iter().filter(|symbol| !symbol.definition.is_stub));
    (!implemented.is_empty()).then_some(implemented)
}
