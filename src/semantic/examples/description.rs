//! What a library really has under a name, as its reader sees it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::libraries::{Imported, Libraries, Release};
use super::members::{attribute_for_reader, is_deprecated};
use super::suggestions::public_members;
use crate::base::regex;
use crate::base::text::near_names;
use crate::semantic::answer::Answer;
use crate::semantic::languages::semantics;
use crate::semantic::model::{Inference, Solver};
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::Type;
use crate::semantic::types::attributes::{Attribute, Presence};
use crate::source::SourceFile;
use crate::syntax::ast::CallForm;
use crate::syntax::tokens::one_line;
use crate::syntax::{Kind, Language};

/// The bytes of a variable's value, or of what an alias stands for, that are shown.
const LONGEST: usize = 400;

/// Of several readings of one name, the first in this order counts. So it is absent only if no reading leaves a doubt.
pub(crate) enum Described<'t> {
    Found(Description<'t>),
    Unknown(String),
    /// With what is wrong, and what may be meant.
    Absent(String, Vec<String>),
    NotAtHand,
}

pub(crate) struct Description<'t> {
    pub(crate) release: Arc<Release>,
    pub(crate) own: Member<'t>,
    /// The statement that imports it, or what it is a member of.
    pub(crate) import: Option<String>,
    pub(crate) members: Vec<Member<'t>>,
}

pub(crate) struct Member<'t> {
    pub(crate) name: String,
    pub(crate) kind: &'static str,
    /// Its overloads, or else how it is declared.
    pub(crate) signatures: Vec<String>,
    pub(crate) documentation: Vec<&'t str>,
    pub(crate) declaration: Option<Symbol<'t>>,
    /// The file of a module.
    pub(crate) file: Option<&'t SourceFile>,
    pub(crate) is_deprecated: bool,
}

/// What a part of a name has led to.
struct Reached<'t> {
    name: String,
    declarations: Answer<'t>,
    ty: Type<'t>,
    import: Option<String>,
    /// As an import writes it, for as long as only modules have been passed.
    module: Option<String>,
}

impl Described<'_> {
    pub(crate) fn rank(&self) -> usize {
        match self {
            Self::Found(_) => 0,
            Self::Unknown(_) => 1,
            Self::Absent(..) => 2,
            Self::NotAtHand => 3,
        }
    }
}

impl<'t> Libraries<'t> {
    /// `written` is a module with any path behind it, or `PACKAGE:NAME` for a name anywhere in a package.
    pub(crate) fn describe(&self, written: &str) -> Described<'t> {
        let mut best = Described::NotAtHand;
        // The name of a package may hold dots too.
        for separator in regex!(r"::|[.:#]|$").find_iter(written) {
            for language in Language::FAMILIES {
                let (module, rest) = (&written[..separator.start()], &written[separator.end()..]);
                let next = self.describe_in(language, module, rest, separator.as_str() == ":");
                if matches!(next, Described::Found(_)) {
                    return next;
                }
                best = if next.rank() < best.rank() { next } else { best };
            }
        }
        best
    }

    fn describe_in(&self, language: Language, module: &str, rest: &str, is_anywhere: bool) -> Described<'t> {
        let (release, found) = match self.import(language, module) {
            Imported::Library(release, found) => (release, found),
            Imported::Unavailable(reason) => return Described::Unknown(reason.to_string()),
            Imported::NoLibrary | Imported::NotAtHand(_) => return Described::NotAtHand,
        };
        let (solver, semantics) = (|| self.model.solver(language), semantics(language));
        let missing =
            |name: &str, candidates| Described::Absent(format!("there is no `{name}` in {release}"), candidates);
        match &found {
            Answer::Absent => return missing(module, near(module, &semantics.modules_beside(self, module))),
            Answer::Unknown(reason) => return Described::Unknown(reason.to_string()),
            Answer::Found(_) => {}
        }
        let (ty, name) = (solver().type_of(&found), module.to_owned());
        let mut reached = Reached { module: Some(name.clone()), name, declarations: found, ty, import: None };
        for (depth, name) in rest.split(['.', ':', '#']).filter(|name| !name.is_empty()).enumerate() {
            let Attribute { presence, ty, declarations } = member_of(&solver(), &reached, name);
            let path = format!("{}{}{name}", reached.name, solver().dialect().separator);
            reached = match presence {
                Presence::Declared => {
                    let import = reached.module.as_ref().map(|module| semantics.import_statement(module, name));
                    let is_module = declarations.module().is_some() && !solver().dialect().is_structural();
                    let module = reached.module.filter(|_| is_module).map(|_| path.clone());
                    Reached { name: path, declarations, ty, import: import.or(reached.import), module }
                }
                _ if is_anywhere
                    && depth == 0
                    && let Some(found) = self.anywhere(language, &reached, name) =>
                {
                    found
                }
                Presence::Unknown(reason) | Presence::Foreign(reason) => return Described::Unknown(reason.to_string()),
                Presence::Undeclared if let Some(reason) = solver().why_open(values_of(&solver(), &reached), name) => {
                    return Described::Unknown(reason.to_string());
                }
                Presence::Undeclared => {
                    let homes = reached.module.iter().flat_map(|_| self.homes(language, module, name).to_vec());
                    let homes = homes.map(|home| format!("{}{}{name}", home.module, solver().dialect().separator));
                    return missing(&path, homes.chain(near(name, &names_in(&solver(), &reached))).collect());
                }
            };
        }
        let member = |name: String| {
            // A list must not cost the bodies of all its functions.
            let solver = Solver { inference: Inference::Declarations, ..solver() };
            let Attribute { presence, ty, declarations } = member_of(&solver, &reached, &name);
            (!presence.is_undeclared()).then(|| Member::of(&solver, name, &declarations, ty))
        };
        let below = reached.module.iter().flat_map(|module| self.modules_below(language, module));
        let names = BTreeSet::from_iter(names_in(&solver(), &reached).into_iter().chain(below));
        let members = names.into_iter().filter_map(member).collect();
        let own = Member::of(&solver(), reached.name, &reached.declarations, reached.ty);
        Described::Found(Description { release, own, import: reached.import, members })
    }

    /// The last name of each module that is right below `module`.
    fn modules_below(&self, language: Language, module: &str) -> Vec<String> {
        let prefix = format!("{module}{}", self.model.solver(language).dialect().separator);
        let all = semantics(language).modules_beside(self, &format!("{prefix}_"));
        all.iter().filter_map(|below| below.strip_prefix(&prefix)).map(str::to_owned).collect()
    }

    /// What some public module of the package has as `name`, or else some file declares.
    fn anywhere(&self, language: Language, package: &Reached<'t>, name: &str) -> Option<Reached<'t>> {
        let (model, semantics, solver) = (self.model, semantics(language), self.model.solver(language));
        let reached = |name, declarations: Answer<'t>, import| Reached {
            name,
            ty: solver.type_of(&declarations),
            declarations,
            import,
            module: None,
        };
        if let Some(home) = self.homes(language, &package.name, name).first() {
            let path = format!("{}{}{name}", home.module, solver.dialect().separator);
            return Some(reached(path, home.found.clone(), Some(semantics.import_statement(&home.module, name))));
        }
        let entry = package.declarations.module()?.file()?;
        let tree = model.tree_of(entry);
        let paths = tree.listing_below(semantics.package_folder(model, entry)).paths.into_iter();
        let files = paths.filter(|path| Language::of(path).map(Language::family) == Some(language));
        let declared = |file: &'t SourceFile| {
            let all = file.text().spells(name).then(|| Symbol::all_named(file, "", name))?;
            Some(Answer::from_iter(all.into_iter().filter(|it| it.definition.kind.is_declaration())))
                .filter(Answer::is_found)
        };
        let all: Vec<_> = files.filter_map(|path| declared(tree.file(path).ok()?)).collect();
        // Built JavaScript has the name too, without its types.
        let is_typed = |found: &Answer<'t>| found.declarations().any(|it| semantics.is_type_checked(it.language()));
        Some(reached(name.to_owned(), all.into_iter().min_by_key(|found| !is_typed(found))?, None))
    }
}

fn near(name: &str, names: &[String]) -> Vec<String> {
    near_names(name, names.iter().map(String::as_str)).into_iter().map(str::to_owned).collect()
}

/// The instances of a type, or else the value itself. One name may be both.
fn values_of<'t>(solver: &Solver<'t>, reached: &Reached<'t>) -> Type<'t> {
    let is_type = reached.declarations.declarations().any(|symbol| symbol.definition.kind.is_type());
    solver.declared_as(&reached.declarations, &[], None).filter(|_| is_type).unwrap_or(reached.ty)
}

fn member_of<'t>(solver: &Solver<'t>, owner: &Reached<'t>, name: &str) -> Attribute<'t> {
    let on_values = attribute_for_reader(solver, values_of(solver, owner), name);
    if on_values.presence.is_undeclared() { attribute_for_reader(solver, owner.ty, name) } else { on_values }
}

fn names_in<'t>(solver: &Solver<'t>, owner: &Reached<'t>) -> Vec<String> {
    public_members(solver, solver.union([values_of(solver, owner), owner.ty]))
}

impl<'t> Member<'t> {
    fn of(solver: &Solver<'t>, name: String, found: &Answer<'t>, ty: Type<'t>) -> Self {
        let (declaration, file) = (found.declaration(), found.module().and_then(|module| module.file()));
        let kind = match declaration.map(|symbol| symbol.definition) {
            Some(definition) if definition.is_property => "property",
            Some(definition) if definition.kind == Kind::Function && !definition.owner.is_empty() => "method",
            Some(definition) => definition.kind.name(),
            None if found.module().is_some() => "module",
            None => "attribute",
        };
        let last = name.rsplit(['.', ':']).next().unwrap_or_default();
        let form = if solver.is_class_object(ty) && solver.dialect().is_structural() {
            CallForm::New
        } else {
            CallForm::Plain
        };
        let overloads = if kind == "property" { Vec::new() } else { solver.callables(ty, form).overloads };
        let has_shown = overloads.iter().any(|overload| !overload.is_hidden);
        let shown = overloads.iter().filter(|overload| overload.is_hidden != has_shown);
        let mut signatures: Vec<_> = shown.map(|overload| overload.display(last)).collect();
        signatures.dedup();
        if signatures.is_empty() {
            signatures.extend(declaration.and_then(|symbol| declared(symbol, last)));
        }
        // It stands at any one of its overloads, or only in the source behind a stub.
        let twins = declaration.into_iter().flat_map(|symbol| symbol.semantics().twins(solver.model, symbol));
        let documentation =
            found.declarations().chain(twins).map(|it| it.documentation()).find(|lines| !lines.is_empty());
        Self {
            kind,
            signatures,
            documentation: documentation.unwrap_or_default(),
            declaration,
            file,
            is_deprecated: is_deprecated(found),
            name,
        }
    }
}

/// `name: Type`, or else `name = value`.
fn declared(symbol: Symbol<'_>, name: &str) -> Option<String> {
    let typed = symbol.annotation().map(|annotation| (":", annotation.text));
    let (sign, code) = typed.or_else(|| Some((" =", symbol.value()?)))?;
    let code = one_line(symbol.language(), code);
    let shown = &code[..code.floor_char_boundary(LONGEST)];
    let optional = if symbol.definition.is_optional { "?" } else { "" };
    Some(format!("{name}{optional}{sign} {shown}{}", if shown.len() < code.len() { " …" } else { "" }))
}
