//! What a Python class says itself: its bases, its members, and whether it may have others.

use super::{known, modules, openness, patches};
use crate::base::regex;
use crate::base::text::{is_identifier, mentions};
use crate::semantic::model::{Answer, Base, Body, Lookup, Model, Reason, Symbol};
use crate::syntax::Kind;

/// `typing.Generic` in `typing.Generic[T]`.
fn unsubscripted(written: &str) -> &str {
    written.split('[').next().unwrap_or(written).trim()
}

/// `Generic` in `typing.Generic[T]`.
pub(super) fn last_name(written: &str) -> &str {
    let path = written.split(['[', '(']).next().unwrap_or(written);
    path.rsplit('.').next().unwrap_or(path).trim()
}

/// What a name that is written in the head of `symbol` stands for.
pub(super) fn resolve<'t>(model: &'t Model<'t>, symbol: Symbol<'t>, path: &str) -> Answer<'t> {
    if !path.split('.').all(|segment| is_identifier(segment.trim())) {
        return Answer::Unknown(Reason::Value(path.to_owned()));
    }
    // In `class Kiln(Kiln)` the base is what the name meant before.
    let answer = Lookup::shallow(model).name(symbol.file, &symbol.definition.owner, path);
    answer.filter(|value| value.declaration().is_none_or(|declared| !declared.is(&symbol)))
}

/// The package and the name of something that is not in the source. A bare name that nothing binds is built in.
pub(super) fn outside<'a>(answer: &'a Answer<'_>, path: &'a str) -> Option<(&'a str, &'a str)> {
    match answer.origin() {
        _ if answer.is_found() => None,
        Some(origin) => Some((origin.package(), origin.name.as_deref()?)),
        None => is_identifier(path).then_some(("builtins", path)),
    }
}

/// The value of a keyword in the head of a class, such as `metaclass`.
pub(super) fn keyword<'t>(class: Symbol<'t>, wanted: &str) -> Option<&'t str> {
    class.heritage().filter_map(as_keyword).find(|(name, _)| *name == wanted).map(|(_, value)| value)
}

fn as_keyword(argument: &str) -> Option<(&str, &str)> {
    let (name, value) = argument.split_once('=')?;
    is_identifier(name.trim()).then(|| (name.trim(), value.trim()))
}

/// The metaclass that a class names, unless that is known to change nothing.
pub(super) fn metaclass<'t>(model: &'t Model<'t>, class: Symbol<'t>) -> Option<Answer<'t>> {
    let written = keyword(class, "metaclass")?;
    let answer = resolve(model, class, written);
    let is_plain = matches!(outside(&answer, written), Some(("abc", "ABCMeta") | ("builtins", "type")));
    (!is_plain).then_some(answer)
}

fn bases<'t>(model: &'t Model<'t>, class: Symbol<'t>, written: &'t str) -> Vec<Base<'t>> {
    let path = unsubscripted(written);
    let answer = resolve(model, class, path);
    if let Some((package, name)) = outside(&answer, path)
        && let Some(classes) = known::classes(package, name)
    {
        return classes.into_iter().map(|known| Base::Known(name.to_owned(), known)).collect();
    }
    // Classes of one name in one file share their members. Any other alternative may be the one that is meant.
    let first = answer.declaration().filter(|first| first.definition.kind == Kind::Class);
    let is_alike = |other: Symbol<'t>| {
        first.is_some_and(|first| std::ptr::eq(first.file, other.file) && first.name() == other.name())
    };
    match first.filter(|_| answer.values().iter().all(|value| value.class().is_some_and(is_alike))) {
        Some(base) if answer.values().len() == 1 => vec![Base::Declared(base)],
        Some(base) => vec![Base::Declared(base), Base::unknown(path)],
        None => vec![Base::unknown(path)],
    }
}

pub(super) fn body<'t>(model: &'t Model<'t>, class: Symbol<'t>) -> Body<'t> {
    let written = || class.heritage().filter(|argument| as_keyword(argument).is_none());
    let bases = written().flat_map(|base| bases(model, class, base)).collect();
    let mut body = Body::new(class, bases, class.children().collect(), opening(model, class));
    body.is_enum = written().any(|base| last_name(base).ends_with("Enum") || last_name(base).ends_with("Flag"));
    body
}

/// Whether a pydantic model keeps the keywords that are none of its fields.
pub(super) fn allows_extra(class: Symbol<'_>) -> bool {
    class.code().contains("extra") && regex!(r#"extra["']? *[=:] *(["']|(\w+\.)?Extra\.)allow"#).is_match(class.code())
}

fn opening<'t>(model: &'t Model<'t>, class: Symbol<'t>) -> Option<Reason> {
    if class.file.outline().is_ok_and(|outline| outline.damaged) {
        Some(Reason::Unreadable(class.file.path.clone()))
    } else if class.definition.kind != Kind::Class {
        Some(Reason::Value(class.name().to_owned()))
    } else {
        openness::undeclared(model, class).as_ref().clone().err()
    }
}

pub(super) fn may_supply<'t>(model: &'t Model<'t>, class: Symbol<'t>, name: &str) -> Option<Reason> {
    let text = class.file.text();
    let code = text.as_str();
    // As an attribute in the class or of the class, or as a string, which `__slots__` and helpers make one of.
    let may_bind = |at: usize| {
        let (before, is_inside) = (&code[..at], class.definition.span.contains(&at));
        let is_quoted = before.ends_with(['"', '\'']) && code[at + name.len()..].starts_with(['"', '\'']);
        before.strip_suffix('.').map_or(is_inside && is_quoted, |object| is_inside || object.ends_with(class.name()))
    };
    // A hook also spells the names that it refuses. Those that it serves are among the undeclared ones.
    let hooks = class.children_named("__getattr__");
    let is_outside_hooks =
        |at: &usize| code[..*at].ends_with('.') || !hooks.iter().any(|hook| hook.definition.span.contains(at));
    let undeclared = openness::undeclared(model, class);
    let is_made = undeclared.iter().flatten().any(|pattern| openness::fits(pattern, name));
    let is_in_slots = || class.children_named("__slots__").iter().any(|slots| mentions(slots.code(), name));
    let twins = modules::twins_of(model, class);
    let twin = twins.iter().find(|twin| twin.file.text().spells_in(name, twin.definition.span.clone()));
    // `_Kiln__heat` is how `__heat` is kept.
    let is_mangled = name.starts_with('_') && name.contains("__");
    // A stub leaves out what is private.
    let is_unlisted = name.starts_with('_') && modules::is_stub(class.file);
    if is_mangled || is_unlisted || matches!(name, "mro" | "_abc_impl" | "_is_protocol" | "_is_runtime_protocol") {
        Some(Reason::Implicit)
    } else if is_made || text.find_word(name, 0..code.len()).filter(is_outside_hooks).any(may_bind) || is_in_slots() {
        Some(Reason::Spelled(class.file.path.clone()))
    } else if let Some(twin) = twin {
        let path = twin.file.path.clone();
        Some(if modules::is_stub(class.file) { Reason::Spelled(path) } else { Reason::Stub(path) })
    } else {
        patches::may_assign(model, class.file, patches::Patched::Class(class.name()), name)
    }
}
