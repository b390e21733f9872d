//! The fields of a struct or a variant, as it writes them.

use super::modifiers::{is_exhaustive, without_attributes};
use crate::base::regex;
use crate::semantic::symbol::Symbol;
use crate::syntax::rust::hides;
use crate::syntax::{Code, Kind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Unit,
    Tuple,
    Braces,
}

pub(super) struct Field<'t> {
    /// A tuple's fields go by their numbers.
    pub(super) name: String,
    pub(super) written: &'t str,
    pub(super) is_public: bool,
    pub(super) is_hidden: bool,
    pub(super) is_deprecated: bool,
    /// A `#[cfg]` may leave it out.
    pub(super) is_conditional: bool,
}

pub(super) struct Fields<'t> {
    pub(super) form: Form,
    pub(super) list: Vec<Field<'t>>,
    /// Users can write all of it, in a literal or a pattern.
    pub(super) is_buildable: bool,
}

impl<'t> Fields<'t> {
    pub(super) fn of(owner: Symbol<'t>) -> Self {
        let is_variant = owner.definition.kind == Kind::Variable;
        let (form, list) = Code::read(owner.language(), without_attributes(owner), |code| {
            let name = (0..code.len()).find(|&index| code.word(index) == owner.name()).unwrap_or_default();
            let rest = code.after(code.closing(name + 1).filter(|_| code.word(name + 1) == "<").unwrap_or(name) + 1);
            let (form, open) = match (rest.word(0), rest.find("{")) {
                ("(", _) => (Form::Tuple, 0),
                ("=", _) | (_, None) => return (Form::Unit, Vec::new()),
                (_, Some(open)) => (Form::Braces, open),
            };
            let items = rest.part(open + 1, rest.closing(open).unwrap_or_default()).split(",").into_iter().enumerate();
            (form, items.map(|(index, item)| field(item, (form == Form::Tuple).then_some(index), is_variant)).collect())
        });
        let is_buildable = is_exhaustive(owner) && list.iter().all(|field| field.is_public && !field.is_hidden);
        Self { form, list, is_buildable }
    }

    pub(super) fn demands(&self) -> Option<Vec<&str>> {
        self.is_buildable.then(|| self.list.iter().map(|field| field.name.as_str()).collect())
    }
}

fn field<'t>(mut code: Code<'t, '_>, number: Option<usize>, is_of_variant: bool) -> Field<'t> {
    let mut attributes = Vec::new();
    while let Some(close) = code.closing(1).filter(|_| code.word(0) == "#") {
        attributes.extend(code.part(0, close + 1).text());
        code = code.after(close + 1);
    }
    let is_restricted = code.word(1) == "(" && matches!(code.word(2), "crate" | "super" | "self" | "in");
    let is_public = is_of_variant || code.word(0) == "pub" && !is_restricted;
    if code.word(0) == "pub" {
        code = code.after(code.closing(1).filter(|_| is_restricted).map_or(1, |close| close + 1));
    }
    Field {
        name: number.map_or_else(|| code.word(0).to_owned(), |number| number.to_string()),
        written: code.after(if number.is_some() { 0 } else { 2 }).text().unwrap_or_default(),
        is_public,
        is_hidden: attributes.iter().any(|attribute| hides(attribute)),
        is_deprecated: attributes.iter().any(|attribute| attribute.starts_with("#[deprecated")),
        is_conditional: attributes.iter().any(|attribute| attribute.starts_with("#[cfg(")),
    }
}

pub(super) fn variants(owner: Symbol<'_>) -> impl Iterator<Item = Symbol<'_>> {
    owner.children().filter(|child| child.definition.owner_kind == Some(Kind::Enum))
}

/// Those that can occur whatever the features; `None` if the enum is never exhaustive.
pub(super) fn variants_to_match(owner: Symbol<'_>) -> Option<Vec<&str>> {
    let can_occur = |variant: &Symbol<'_>| {
        !variant.decorators().any(|attribute| attribute.starts_with("#[cfg("))
            && !regex!(r"\bInfallible\b|\(!\)").is_match(variant.code())
    };
    let is_open = owner.decorators().any(|attribute| attribute == "#[non_exhaustive]");
    (!is_open).then(|| variants(owner).filter(can_occur).map(|variant| variant.name()).collect())
}
