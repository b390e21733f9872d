//! Whether two types are one, in a language where a type is its name.

use crate::base::limits;
use crate::semantic::answer::Answer;
use crate::semantic::claims::type_match::Likeness;
use crate::semantic::model::Solver;
use crate::semantic::reason::{Origin, Reason};
use crate::semantic::site::Site;
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::{External, ParameterPlace, Type, TypeKind};
use crate::syntax::Kind;

pub(super) struct Identity<'t> {
    solvers: [Solver<'t>; 2],
    sites: [Site<'t>; 2],
}

impl<'t> Identity<'t> {
    pub(super) fn new(sites: [Site<'t>; 2]) -> Self {
        Self { solvers: sites.map(|site| site.solver()), sites }
    }

    /// Through aliases and constants, and private types that show their users nothing but what they are defined as.
    pub(super) fn opened(&self, types: [Type<'t>; 2]) -> [Type<'t>; 2] {
        [0, 1].map(|side| {
            let solver = &self.solvers[side];
            let is_transparent = |class: Symbol<'t>| {
                !class.definition.exported
                    && !solver.model.own_members(&class.into()).iter().any(|it| it.definition.exported)
            };
            let open = |ty: &Type<'t>| match ty.0 {
                TypeKind::Alias(..) => solver.opened(*ty),
                // Build tags and features may give a name several declarations.
                TypeKind::Union(parts) if parts.iter().all(|part| part.name() == parts[0].name()) => {
                    parts.first().copied()
                }
                TypeKind::Instance(own)
                    if let Some(value) = own.class.aliased().filter(|_| is_transparent(own.class)) =>
                {
                    Some(solver.resolve_annotation(value, solver.specialised(own.class, &own.arguments)))
                }
                _ => None,
            };
            std::iter::successors(Some(types[side]), open).take(limits::CHAIN).last().unwrap_or(types[side])
        })
    }

    /// `None` if they are the same. Else, how sure it is that they differ at the first place where they seem to.
    pub(super) fn divergence(&self, types: [Type<'t>; 2]) -> Option<Likeness> {
        let compare = || {
            let [old, new] = self.opened(types);
            if !self.have_one_head(old, new) {
                let is_private = matches!(old.0, TypeKind::Instance(own) if !own.class.definition.exported);
                // A struct without a name can be assigned to any that has its fields.
                let is_now_named = old.is_builtin(&["struct"]) && new.class_type().is_some();
                let is_unsure = is_private || is_now_named || self.may_hide(old, new) || self.may_hide(new, old);
                return Some(if is_unsure { Likeness::Unknown } else { Likeness::Different });
            }
            let [before, after] = [old, new].map(arguments_in_order);
            let first = before.iter().zip(&after).find_map(|(&old, &new)| self.divergence([old, new]));
            // What is left out may be a default, or be filled in by an alias that is not in the source.
            let may_be_omitted = self.sites[1].language().has_angle_brackets()
                && old.name().is_some_and(|it| it.starts_with(char::is_uppercase));
            first.or_else(|| {
                (before.len() != after.len()).then_some(if may_be_omitted {
                    Likeness::Unknown
                } else {
                    Likeness::Different
                })
            })
        };
        self.solvers[1].deeper(compare).unwrap_or(Some(Likeness::Unknown))
    }

    fn have_one_head(&self, old: Type<'t>, new: Type<'t>) -> bool {
        match (old.0, new.0) {
            (TypeKind::Instance(old), TypeKind::Instance(new)) => self.has_become(old.class, new.class),
            // It has not moved to or from another package, if the library declares it at both commits.
            (TypeKind::Instance(own), _) if origin_of(new).is_some() && self.is_declared_at(1, own.class) => false,
            (_, TypeKind::Instance(own)) if origin_of(old).is_some() && self.is_declared_at(0, own.class) => false,
            // The variables of a type may be listed in another order by each block that adds to it.
            (TypeKind::Parameter(old), TypeKind::Parameter(new)) => {
                old.place == new.place
                    || old.name == new.name
                        && [old, new].iter().all(|it| matches!(it.place, Some(ParameterPlace::OfOwner(_))))
            }
            (TypeKind::Parameter(_), _) | (_, TypeKind::Parameter(_)) => false,
            (TypeKind::Union(_), TypeKind::Union(_)) | (TypeKind::Intersection(_), TypeKind::Intersection(_)) => true,
            (TypeKind::Literal(old, _), TypeKind::Literal(new, _)) => old == new,
            (TypeKind::Deferred(..), TypeKind::Deferred(..)) => {
                self.solvers[0].describe(old) == self.solvers[1].describe(new)
            }
            // Only a path from the top names its module for sure.
            _ if let Some((before, after)) = origin_of(old).zip(origin_of(new)) => {
                old.name() == new.name() && (self.sites[1].dialect().imports_see_scope || before.module == after.module)
            }
            _ => old.name().is_some() && old.name() == new.name(),
        }
    }

    /// Whether a type of the other commit is a type of its own at `side` too, in the same place.
    fn is_declared_at(&self, side: usize, class: Symbol<'t>) -> bool {
        let (site, is_own) = (self.sites[side], |own: Symbol<'t>| own.definition.kind == class.definition.kind);
        let file = site.model.tree_of(site.scope.symbol.file).file(&class.file.path);
        let named = file.map_or(Answer::Absent, |file| site.model.name(file, &class.definition.owner, class.name()));
        class.definition.kind != Kind::TypeAlias && named.doubt().is_none() && named.declarations().any(is_own)
    }

    /// Whether `own` may be another name for `other`.
    fn may_hide(&self, own: Type<'t>, other: Type<'t>) -> bool {
        let dialect = self.sites[1].dialect();
        let TypeKind::External(external) = own.0 else { return own.reason().is_some() };
        let is_known = external.is_builtin && dialect.builtin(&external.name).is_some()
            || origin_of(own).is_some_and(|it| dialect.is_standard_type(it));
        let may_be_alias = !is_known && (origin_of(own).is_some() || external.name.starts_with(char::is_uppercase));
        may_be_alias && parts_of(other).all(|part| part.name() != own.name())
    }

    /// Whether code that names `old` gets `new` at the later commit.
    fn has_become(&self, old: Symbol<'t>, new: Symbol<'t>) -> bool {
        let (site, model) = (self.sites[1], self.sites[1].model);
        let types = |answer: Answer<'t>| model.unaliased(answer).filter(|value| value.class().is_some());
        let old_file = model.tree_of(site.scope.symbol.file).file(&old.file.path).ok();
        let in_place =
            types(old_file.map_or(Answer::Absent, |file| model.name(file, &old.definition.owner, old.name())));
        if in_place.is_found() {
            return in_place.holds(&new);
        }
        let elsewhere = || [site.name(old.name()), model.language_of(new).at_root(model, new.file, old.name())];
        let (old_model, owner) = (self.solvers[0].model, &old.definition.owner);
        let was_an_alias = || {
            old_model.unaliased(old_model.name(old.file, owner, new.name())).holds(&old)
                || old_model.unaliased(old_model.language_of(old).at_root(old_model, old.file, new.name())).holds(&old)
        };
        old.name() == new.name() || was_an_alias() || elsewhere().into_iter().any(|answer| types(answer).holds(&new))
    }
}

fn origin_of(ty: Type<'_>) -> Option<&Origin> {
    if let TypeKind::External(External { unseen: Some(Reason::Imported(origin)), .. }) = ty.0 {
        Some(origin)
    } else {
        None
    }
}

/// The order of bounds means nothing.
fn arguments_in_order(ty: Type<'_>) -> Vec<Type<'_>> {
    let mut arguments = ty.0.arguments().to_vec();
    if ty.is_builtin(&["impl"]) || matches!(ty.0, TypeKind::Intersection(_)) {
        arguments.sort_by_key(|bound| bound.0.name());
    }
    arguments
}

/// A type and all that is written inside it.
pub(super) fn parts_of(ty: Type<'_>) -> impl Iterator<Item = Type<'_>> {
    let mut pending = vec![ty];
    std::iter::from_fn(move || pending.pop().inspect(|part| pending.extend(part.arguments()))).take(limits::TYPE_STEPS)
}

fn are_alike(a: Type<'_>, b: Type<'_>) -> bool {
    parts_of(a)
        .map(|part| (part.0.name(), part.arguments().len()))
        .eq(parts_of(b).map(|part| (part.0.name(), part.arguments().len())))
}

/// Whether a call converts what has the type `narrow` by itself, where `wide` is asked for.
pub(super) fn coerces<'t>(narrow: Type<'t>, wide: Type<'t>) -> Likeness {
    let form = |ty: Type<'t>| (ty.0.name().unwrap_or_default(), ty.0.arguments());
    let derefs = |owner: Type<'t>, target: Type<'t>| match (form(owner), form(target)) {
        (("String", _), ("str", _)) | (("PathBuf", _), ("Path", _)) => true,
        (("Vec", &[item]), ("[]", &[same])) => are_alike(item, same),
        _ => are_alike(owner, target),
    };
    let is_sure = match (form(narrow), form(wide)) {
        (_, ("any", _)) => true,
        (("&" | "&mut", &[owner]), ("&", &[target])) => derefs(owner, target),
        (("chan", &[item]), ("<-chan" | "chan<-", &[same])) => are_alike(item, same),
        (("impl", more), ("impl", fewer)) => fewer.iter().all(|&bound| more.iter().any(|&own| are_alike(own, bound))),
        (given, ("impl", &[bound])) => match (given, form(bound)) {
            (_, ("Into", &[target])) => are_alike(narrow, target),
            (("&", &[own]), ("AsRef", &[target])) => {
                matches!(own.name(), Some("str" | "Path" | "[]")) && are_alike(own, target)
            }
            _ => false,
        },
        _ => false,
    };
    let has_bounds = |ty| parts_of(ty).any(|part| part.is_builtin(&["impl"]));
    // By convention, the name of an interface ends in "er".
    let is_interface = match (wide.class_type(), form(wide)) {
        (Some(declared), _) => declared.class.definition.kind == Kind::Interface,
        (None, (name, arguments)) => {
            let is_named_so = name == "error" || name.ends_with("er") && arguments.is_empty();
            is_named_so
                && matches!(wide.0, TypeKind::External(own) if !own.language.has_angle_brackets())
                && form(narrow).0.starts_with(|first: char| first.is_uppercase() || first == '*')
        }
    };
    match is_interface
        || has_bounds(wide) && (!has_bounds(narrow) || form(narrow).0 == form(wide).0 && wide.is_builtin(&["impl"]))
    {
        _ if is_sure => Likeness::Same,
        true => Likeness::Unknown,
        false => Likeness::Different,
    }
}
