//! What breaks the users of a Go declaration, besides its parameters, its results and its named members.

use crate::base::regex;
use crate::base::text::{collapse, listed, mentions};
use crate::semantic::changes::type_change::Direction;
use crate::semantic::changes::versions::{Shift, Shifts, Versions};
use crate::semantic::class::Ancestor;
use crate::semantic::model::Model;
use crate::semantic::symbol::Symbol;
use crate::syntax::Kind;

pub(super) fn note_shifts(versions: Versions<'_>, shifts: &mut Shifts) {
    let Versions { old, new, .. } = versions;
    match (old.definition.kind, new.definition.kind) {
        (Kind::Class, Kind::Class) => {
            note_underlying(versions, shifts);
            note_promoted_fields(versions, shifts);
        }
        // A new method may be one that it took from a type out of sight.
        (Kind::Interface, Kind::Interface) if versions.models[0].ancestors(old).1 => {}
        (Kind::Interface, Kind::Interface) => versions.note_demands(shifts, "implement", versions.both(demands)),
        (Kind::Function, Kind::Function) => {
            let is_pointer = versions
                .both(|_, method| method.text(method.definition.receiver.as_ref()).map(|own| own.contains('*')));
            shifts.note_if(
                is_pointer == [Some(false), Some(true)],
                Shift::Shape,
                "it now needs a pointer as its receiver",
            );
        }
        (Kind::Variable, Kind::Variable) if old.definition.owner.is_empty() => note_value(versions, shifts),
        (Kind::Variable, Kind::Function) => {
            shifts.note(Shift::Shape, "it is now a function, and cannot be assigned to")
        }
        _ => {}
    }
    if old.definition.receiver.is_none() {
        note_constraints(versions, shifts);
    }
}

/// The methods that an implementation must have. `None` if one is private, so that users can write none.
pub(super) fn demands<'t>(model: &'t Model<'t>, interface: Symbol<'t>) -> Option<Vec<&'t str>> {
    let (ancestors, _) = model.ancestors(interface);
    let methods: Vec<_> = [interface].into_iter().chain(ancestors).flat_map(|own| own.children()).collect();
    let mro = model.mro(interface);
    let standard = mro.ancestors.iter().flat_map(|ancestor| match ancestor {
        Ancestor::Known(_, known) => known.members.split_whitespace().map(Some).collect(),
        _ => Vec::new(),
    });
    methods.iter().map(|method| method.definition.exported.then(|| method.name())).chain(standard).collect()
}

fn note_underlying(versions: Versions<'_>, shifts: &mut Shifts) {
    match versions.both(|_, defined| defined.value()) {
        [Some(before), Some(after)] => {
            let is_wider = number(before).zip(number(after)).is_some_and(|(old, new)| old.0 == new.0 && old.1 <= new.1);
            let loses_direction = after.starts_with("chan ") && before.replace("<-", "") == after;
            let shift = if is_wider || loses_direction { Shift::Harmless } else { Shift::Interface };
            shifts.note_type(shift, "it is defined as", [before, after], versions.sites(), Direction::Both);
        }
        // A named type may be a struct, whose fields are compared as members.
        [Some(before), None] if versions.old.bases().next().is_none() => {
            shifts.note(Shift::Interface, format!("it is a struct, not `{before}`"));
        }
        [None, Some(after)] if versions.new.bases().next().is_none() => {
            shifts.note(Shift::Interface, format!("it is defined as `{after}`, not as a struct"));
        }
        _ => {}
    }
}

/// A field of an embedded struct can be read as before, but a literal cannot name it.
fn note_promoted_fields(Versions { models, old, new }: Versions<'_>, shifts: &mut Shifts) {
    let is_promoted = |name: &&str| {
        let is_own = !new.children_named(name).is_empty() || new.bases().any(|embedded| mentions(embedded, name));
        !is_own && new.value().is_none() && models[1].member(&new.into(), name).is_found()
    };
    let fields = old.children().filter(|it| it.definition.kind == Kind::Variable && it.definition.exported);
    let promoted: Vec<_> = fields.map(|field| field.name()).filter(is_promoted).collect();
    let what = format!("a literal can no longer name {}, which it now embeds", listed(&promoted));
    shifts.note_if(!promoted.is_empty(), Shift::Interface, what);
}

/// The family and the size of a number type. One without a size lies between the two that it may have.
fn number(name: &str) -> Option<(&str, u32)> {
    let parts = regex!("^(u?int|float|complex)([0-9]*)$").captures(name)?;
    Some((parts.get(1)?.as_str(), parts[2].parse().unwrap_or(48)))
}

fn note_constraints(versions: Versions<'_>, shifts: &mut Shifts) {
    let [before, after] = versions.both(Model::type_parameters);
    for (old, new) in before.iter().zip(after.iter()) {
        if let Some(bounds) = old.bound.zip(new.bound).map(|(old, new)| (old.text, new.text)) {
            let lead = format!("`{}` must satisfy", new.name);
            let shift = if bounds.0.split('|').all(|term| {
                bounds
                    .1
                    .split('|')
                    .any(|other| other.trim().trim_start_matches('~') == term.trim() || other.trim() == term.trim())
            }) {
                Shift::Harmless
            } else {
                Shift::Shape
            };
            shifts.note_type(shift, &lead, [bounds.0, bounds.1], versions.sites(), Direction::In);
        }
    }
}

/// A constant or variable, with what it takes from the lines above it in its group.
struct Spec<'t> {
    is_constant: bool,
    declared_type: Option<&'t str>,
    value: Option<&'t str>,
    /// The value of `iota` on its line.
    position: usize,
}

impl<'t> Spec<'t> {
    fn of(symbol: Symbol<'t>) -> Self {
        let (text, line) = (symbol.file.text(), symbol.definition.line);
        let keyword = |number: &u32| regex!(r"^\s*(const|var)\b").is_match(text.line(*number));
        let opening = (1..=line).rev().find(keyword).unwrap_or(line);
        let is_constant = text.line(opening).trim_start().starts_with("const");
        let from_opening = symbol.file.outline().map_or(&[][..], |outline| outline.starting_at(opening));
        let mut group: Vec<_> = from_opening.iter().take_while(|other| other.line <= line).collect();
        group.dedup_by_key(|other| other.line);
        let spelled = group.iter().rev().find(|other| other.value.is_some()).filter(|_| is_constant);
        let source = if symbol.value().is_some() {
            symbol
        } else {
            spelled.map_or(symbol, |&definition| Symbol { definition, ..symbol })
        };
        // The blank name has no definition, but counts.
        let blanks = (opening..line).filter(|&number| regex!(r"^\s*_\b").is_match(text.line(number))).count();
        let position = group.len().saturating_sub(1) + blanks;
        Self {
            is_constant,
            declared_type: source.annotation().map(|written| written.text),
            value: source.value(),
            position,
        }
    }

    /// The type that its literal has by itself.
    fn literal_type(&self) -> Option<&'static str> {
        match self.value? {
            "true" | "false" => Some("bool"),
            text if regex!(r#"^("[^"]*"|`[^`]*`)$"#).is_match(text) => Some("string"),
            number if regex!(r"^-?[0-9][0-9_]*$").is_match(number) => Some("int"),
            _ => None,
        }
    }
}

fn note_value(versions: Versions<'_>, shifts: &mut Shifts) {
    let [old, new] = versions.both(|_, symbol| Spec::of(symbol));
    if old.is_constant != new.is_constant {
        return shifts
            .note(Shift::Shape, if new.is_constant { "it is now a constant" } else { "it is no longer a constant" });
    }
    let [before, after] = [&old, &new].map(|spec| spec.declared_type.or(spec.literal_type()));
    let are_written = versions.old.annotation().is_some() && versions.new.annotation().is_some();
    match (before, after) {
        _ if old.is_constant && old.declared_type.is_none() && before.is_some() && new.declared_type.is_some() => {
            shifts.note(Shift::Shape, format!("it has the type `{}`, and had none", after.unwrap_or_default()));
        }
        (Some(before), Some(after)) if !are_written => {
            shifts.note_type(Shift::Shape, "it has the type", [before, after], versions.sites(), Direction::Both);
        }
        _ => {}
    }
    let counts = [&old, &new].iter().all(|spec| spec.value.is_some_and(|value| mentions(value, "iota")));
    if counts && (old.position != new.position || old.value.map(collapse) != new.value.map(collapse)) {
        let [before, after] =
            [old, new].map(|spec| spec.value.unwrap_or_default().replace("iota", &spec.position.to_string()));
        shifts.note(Shift::Harmless, format!("its value is `{after}`, not `{before}`"));
    }
}
