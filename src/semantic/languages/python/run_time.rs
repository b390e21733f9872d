//! The names that a module spells, and only gets when it runs.

use crate::semantic::model::Reason;
use crate::source::SourceFile;

/// Why `file` may have `name`: `global` or `:=` binds it, or its `__getattr__` or `globals()` is given it.
pub(super) fn may_make(file: &SourceFile, name: &str) -> Option<Reason> {
    let (text, outline) = (file.text(), file.outline().ok()?);
    let code = text.as_str();
    let places = || text.find_word(name, 0..code.len());
    let is_global = |at: usize| text.line(text.line_of(at)).trim_start().starts_with("global ");
    let is_bound = |at: usize| is_global(at) || code[at + name.len()..].trim_start().starts_with(":=");
    let is_quoted = |at: &usize| code[..*at].ends_with(['"', '\'']) && code[at + name.len()..].starts_with(['"', '\'']);
    // A hook that refuses a name may be waiting for another module to put it there.
    let is_in_hook = |at: usize| outline.member("", "__getattr__").any(|hook| hook.span.contains(&at));
    let is_made = || outline.dynamic || outline.run_time_names.iter().any(|made| made == name);
    let is_spelled = places().any(|at| is_bound(at) || is_quoted(&at) && (is_in_hook(at) || is_made()));
    is_spelled.then(|| Reason::Spelled(file.path.clone()))
}

/// Whether its `__getattr__` or `globals()` may give `file` any name at all.
pub(super) fn makes_names(file: &SourceFile) -> bool {
    file.outline().is_ok_and(|outline| outline.dynamic || !outline.run_time_names.is_empty())
}
