//! Go: a package's files share one scope, and a type takes on the members of those that it embeds.

mod evolution;
mod members;
mod modules;
mod readers;
mod surface;

use crate::base::regex;
use crate::semantic::answer::Answer;
use crate::semantic::changes::versions::{Changes, Shifts, Usage, Versions};
use crate::semantic::class::ClassBody;
use crate::semantic::examples::libraries::{Home, Imported, Libraries, Readers};
use crate::semantic::model::{Calls, Lookup, Members, Model, Modules, Reach, Solver, TypeForms};
use crate::semantic::name::Citations;
use crate::semantic::programs::parser::Programs;
use crate::semantic::reason::Reason;
use crate::semantic::surface::exports::{Exports, Library, Surface};
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::{Type, TypeKind};
use crate::source::SourceFile;
use crate::syntax::Kind;

pub(super) struct Go;

impl Modules for Go {
    fn find_module<'t>(&self, model: &'t Model<'t>, importer: &'t SourceFile, module: &str) -> Answer<'t> {
        modules::find(model, importer, module).into_iter().collect()
    }

    /// Build tags may give a name several declarations.
    fn export<'t>(&self, lookup: &mut Lookup<'t>, file: &'t SourceFile, name: &str) -> Answer<'t> {
        let peers = modules::files_with(lookup.model, file, name);
        let in_file = |peer: Result<&'t SourceFile, Reason>| match peer {
            Ok(peer) => lookup.in_scope((peer, ""), name, Reach::Outside, |definition| definition.kind != Kind::Import),
            Err(reason) => Answer::Unknown(reason),
        };
        peers.into_iter().map(in_file).collect()
    }

    fn name<'t>(
        &self,
        lookup: &mut Lookup<'t>,
        file: &'t SourceFile,
        _owner: &str,
        (first, rest): (&str, &[&str]),
    ) -> Answer<'t> {
        let imported = |lookup: &mut Lookup<'t>| {
            lookup.in_scope((file, ""), first, Reach::Inside, |definition| definition.kind == Kind::Import)
        };
        let head = self.export(lookup, file, first).or_else(|| imported(lookup));
        lookup.descend(head, rest)
    }
}

impl Members for Go {
    fn body<'t>(&self, model: &'t Model<'t>, class: Symbol<'t>) -> ClassBody<'t> {
        members::body(model, class)
    }

    fn may_supply<'t>(&self, model: &'t Model<'t>, class: Symbol<'t>, name: &str) -> Option<Reason> {
        let hides =
            |file: &&SourceFile| file.outline().is_ok_and(|outline| outline.damaged) && file.text().spells(name);
        let peers = modules::files_with(model, class.file, name);
        peers.into_iter().flatten().find(hides).map(|file| Reason::Unreadable(file.path.clone()))
    }
}

impl TypeForms for Go {
    /// A tuple, of which a `range` takes as many as it has names.
    fn item_of<'t>(&self, solver: &Solver<'t>, items: Type<'t>) -> Option<Type<'t>> {
        let TypeKind::External(own) = items.0 else { return None };
        let values = match (own.home()?, &*own.name, &own.arguments[..]) {
            ("", "[]" | "[;]", &[item, ..]) => vec![solver.builtin("int", []), item],
            ("", "map" | "chan" | "<-chan", all) | ("iter", "Seq" | "Seq2", all) => all.to_vec(),
            _ => return None,
        };
        Some(solver.builtin("tuple", values))
    }
}

impl Calls for Go {}

impl Changes for Go {
    fn note_shifts(&self, versions: Versions<'_>, shifts: &mut Shifts) {
        evolution::note_shifts(versions, shifts);
    }

    fn usage<'t>(&self, model: &'t Model<'t>, function: Symbol<'t>) -> Usage {
        let interface = function.owner().filter(|owner| owner.definition.kind == Kind::Interface);
        interface.and_then(|interface| evolution::demands(model, interface)).map_or(Usage::Called, |_| Usage::Both)
    }
}

impl Readers for Go {
    fn import_for_reader<'t>(&self, libraries: &Libraries<'t>, module: &str) -> Imported<'t> {
        readers::import(libraries, module)
    }

    fn is_given_by_star<'t>(&self, _model: &'t Model<'t>, _module: &Answer<'t>, name: &str) -> bool {
        name.starts_with(char::is_uppercase)
    }

    /// An import names a package, and nothing in it.
    fn homes<'t>(&self, _libraries: &Libraries<'t>, _module: &str, _name: &str) -> Vec<Home<'t>> {
        Vec::new()
    }

    fn import_statement(&self, module: &str, _name: &str) -> String {
        format!("import \"{module}\"")
    }

    fn implied_import(&self, libraries: &Libraries<'_>, name: &str) -> Option<String> {
        readers::own_module_named(libraries, name)
    }

    fn is_standard_module(&self, module: &str) -> bool {
        !module.split('/').next().unwrap_or_default().contains('.')
    }
}

impl Exports for Go {
    fn add_package<'t>(&self, surface: &mut Surface<'t>, library: &Library<'_, 't>) {
        surface::add_package(surface, library);
    }

    fn add_file<'t>(&self, surface: &mut Surface<'t>, file: &'t SourceFile) {
        surface::add_file(surface, file);
    }
}

impl Citations for Go {
    fn opens_group(&self, line: &str) -> bool {
        regex!(r"^(const|var|type) *\(").is_match(line)
    }
}

impl Programs for Go {}
