//! Go: a package's files share one scope, and a type takes on the members of those that it embeds.

mod evolution;
mod members;
mod modules;
mod readers;
mod signatures;
mod surface;

use super::{Arguments, Asynchrony, Dialect, Inheritance, Semantics, Typing};
use crate::base::regex;
use crate::semantic::examples::{Imported, Libraries};
use crate::semantic::model::{Answer, Body, Lookup, Model, Reach, Reason, Shape, Symbol};
use crate::semantic::signature::{Callable, Likeness, Parameter, Shifts, Type, Usage, Versions};
use crate::semantic::surface::{Library, Surface};
use crate::source::{Ecosystem, SourceFile};
use crate::syntax::{Code, Kind};

pub(super) struct Go;

static DIALECT: Dialect = Dialect {
    ecosystem: Ecosystem::Go,
    arguments: Arguments::ByPosition,
    typing: Typing::Exact,
    inheritance: Inheritance::NearestFirst,
    asynchrony: Asynchrony::Modifier,
    builtin_types: "bool string error int int8 int16 int32=rune int64 uint uint8=byte uint16 uint32 uint64 uintptr \
                    float32 float64 complex64 complex128 any map () tuple [] *",
    scalar_types: "bool string int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 uintptr float32 float64 \
                   complex64 complex128",
    builtin_packages: &[],
    nothing: None,
    folder_module: None,
    constructor: None,
    separator: ".",
    globals: "append bytes cap close context copy delete errors flag fmt http io json len log make max min net new os \
              print rand sql strings sync testing time url",
    has_extensions: false,
    imports_see_scope: false,
    entry_methods: &[],
    spreads_over_files: true,
    enforces_privacy: true,
    instances_reach_statics: false,
    types_are_values: false,
    kinds_share_names: false,
    has_result_lists: true,
    has_option_objects: false,
};

impl Semantics for Go {
    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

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
        first: &str,
        rest: &[&str],
    ) -> Answer<'t> {
        let imported = |lookup: &mut Lookup<'t>| {
            lookup.in_scope((file, ""), first, Reach::Inside, |definition| definition.kind == Kind::Import)
        };
        let head = self.export(lookup, file, first).or_else(|| imported(lookup));
        lookup.descend(head, rest)
    }

    fn opens_group(&self, line: &str) -> bool {
        regex!(r"^(const|var|type) *\(").is_match(line)
    }

    fn body<'t>(&self, model: &'t Model<'t>, class: Symbol<'t>) -> Body<'t> {
        members::body(model, class)
    }

    fn may_supply<'t>(&self, model: &'t Model<'t>, body: &Body<'t>, name: &str) -> Option<Reason> {
        let hides =
            |file: &&SourceFile| file.outline().is_ok_and(|outline| outline.damaged) && file.text().spells(name);
        let peers = modules::files_with(model, body.class.file, name);
        peers.into_iter().flatten().find(hides).map(|file| Reason::Unreadable(file.path.clone()))
    }

    fn constructor<'t>(&self, _model: &'t Model<'t>, _shape: &Shape<'t>) -> Result<Vec<Callable<'t>>, Reason> {
        Ok(Vec::new())
    }

    fn parameter<'a>(&self, written: Code<'a, '_>) -> Parameter<'a> {
        signatures::parameter(written)
    }

    fn complete_list(&self, list: &mut [Parameter<'_>]) {
        signatures::share_types(list);
    }

    fn complete_declared_list(&self, list: &mut [Parameter<'_>]) {
        signatures::settle_declared(list);
    }

    fn parse_type<'a>(&self, written: Code<'a, '_>, depth: usize) -> Option<Type<'a>> {
        signatures::parse_type(written, depth)
    }

    /// `items []T` is also written for `items ...T`.
    fn is_rest_type(&self, written: &str) -> bool {
        !written.starts_with('[')
    }

    fn is_standard_type(&self, module: &str, name: &str) -> bool {
        let packages = regex!("^(bufio|bytes|context|io|log|net|os|reflect|regexp|strings|sync|testing|time)(/|$)");
        packages.is_match(module) && name.starts_with(char::is_uppercase) && !name.starts_with("Raw")
    }

    fn unlabelled(&self, starts_item: bool, word: &str, after: &str) -> Option<&'static str> {
        let is_label = starts_item && !matches!(word, "chan" | "func") && regex!(r"^ +[A-Za-z_*\[.]").is_match(after);
        is_label.then_some("")
    }

    fn note_shifts(&self, versions: Versions<'_>, shifts: &mut Shifts) {
        evolution::note_shifts(versions, shifts);
    }

    fn usage<'t>(&self, model: &'t Model<'t>, function: Symbol<'t>) -> Usage {
        let interface = function.owner().filter(|owner| owner.definition.kind == Kind::Interface);
        interface.and_then(|interface| evolution::demands(model, interface)).map_or(Usage::Called, |_| Usage::Both)
    }

    /// By convention, the name of an interface ends in "er".
    fn accepts(&self, wide: &str, narrow: &str) -> Likeness {
        let is_declared = narrow.starts_with(|first: char| first.is_uppercase() || first == '*');
        match wide {
            "any" => Likeness::Same,
            _ if narrow
                .strip_prefix("chan ")
                .is_some_and(|item| regex!("^(< ?- chan|chan < ?-) ").replace(wide, "") == item) =>
            {
                Likeness::Same
            }
            _ if is_declared && regex!(r"^([A-Z]\w*er|error)$").is_match(wide) => Likeness::Unknown,
            _ => Likeness::Different,
        }
    }

    fn import_for_reader<'t>(&self, libraries: &Libraries<'t>, module: &str) -> Imported<'t> {
        readers::import(libraries, module)
    }

    fn add_package<'t>(&self, surface: &mut Surface<'t>, library: &Library<'_, 't>) {
        surface::add_package(surface, library);
    }

    fn add_file<'t>(&self, surface: &mut Surface<'t>, file: &'t SourceFile) {
        surface::add_file(surface, file);
    }
}
