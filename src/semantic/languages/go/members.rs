//! The members of a Go type: its fields, the methods that any file of its package gives it, and what it embeds.

use rustc_hash::FxHashSet;

use super::modules;
use crate::base::limits;
use crate::semantic::answer::Answer;
use crate::semantic::class::{Base, ClassBody, KnownClass};
use crate::semantic::model::Model;
use crate::semantic::reason::Reason;
use crate::semantic::symbol::Symbol;
use crate::syntax::{Code, Kind};

pub(super) fn body<'t>(model: &'t Model<'t>, class: Symbol<'t>) -> ClassBody<'t> {
    let (mut members, mut opening) = (Vec::new(), None);
    for peer in modules::files_with(model, class.file, class.name()) {
        match peer {
            Ok(file) => {
                let declared = file.outline().into_iter().flat_map(|outline| outline.members(class.name()));
                members.extend(declared.map(|definition| Symbol { file, definition }));
            }
            Err(reason) => opening = Some(reason),
        }
    }
    let mut bases = named_in(model, class);
    if class.definition.kind == Kind::Class && class.value().is_some() {
        let (fields, embedded) = underlying(model, bases);
        members.extend(fields);
        bases = embedded;
    }
    ClassBody::new(class, bases, members, opening)
}

/// The types that `class` embeds, or the one that it is declared as.
fn named_in<'t>(model: &'t Model<'t>, class: Symbol<'t>) -> Vec<Base<'t>> {
    let aliased = class.value().filter(|_| class.definition.kind == Kind::TypeAlias);
    let bases = class.bases().chain(aliased).flat_map(|written| {
        let named = Code::read(class.language(), written, |code| Some(code.applied("[")?.0));
        let embedded = named.map_or(Answer::Absent, |path| model.shallow_lookup().name(class.file, "", path));
        match standard_interface(&embedded, written) {
            Some(known) => vec![Base::Known(written.to_owned(), known)],
            None => Base::all_of(&embedded, written),
        }
    });
    bases.collect()
}

/// The small interfaces of the standard library that types often embed.
fn standard_interface(embedded: &Answer<'_>, written: &str) -> Option<&'static KnownClass> {
    const fn with(members: &'static str) -> KnownClass {
        KnownClass { members, is_nominal: false, is_enum: false }
    }
    static ALL: [(&str, KnownClass); 9] = [
        ("error", with("Error")),
        ("fmt.Stringer", with("String")),
        ("io.Closer", with("Close")),
        ("io.ReadCloser", with("Close Read")),
        ("io.ReadWriteCloser", with("Close Read Write")),
        ("io.ReadWriter", with("Read Write")),
        ("io.Reader", with("Read")),
        ("io.WriteCloser", with("Close Write")),
        ("io.Writer", with("Write")),
    ];
    let package = written.split_once('.').map(|(package, _)| package);
    let is_standard = !embedded.is_found() && embedded.origin().map(|origin| &*origin.module) == package;
    ALL.iter().find(|(name, _)| is_standard && *name == written).map(|(_, known)| known)
}

/// The fields and bases that `type B A` takes from `A`. The methods declared on `A` stay behind.
fn underlying<'t>(model: &'t Model<'t>, mut pending: Vec<Base<'t>>) -> (Vec<Symbol<'t>>, Vec<Base<'t>>) {
    let (mut fields, mut bases, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
    while let Some(base) = pending.pop() {
        match base {
            _ if seen.len() > limits::ANCESTORS => return (fields, vec![Base::Unknown(Reason::Limit)]),
            Base::Declared(class) if !seen.insert(class.id()) => {}
            Base::Declared(class) if class.value().is_some() => pending.extend(named_in(model, class)),
            Base::Declared(class) if class.definition.kind == Kind::Class => {
                fields.extend(class.children().filter(|member| member.definition.kind == Kind::Variable));
                bases.extend(named_in(model, class));
                if class.file.outline().is_ok_and(|outline| outline.damaged) {
                    bases.push(Base::Unknown(Reason::Unreadable(class.file.path.clone())));
                }
            }
            // An interface's methods are part of the type.
            _ => bases.push(base),
        }
    }
    (fields, bases)
}
