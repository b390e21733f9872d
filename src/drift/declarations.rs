//! What differs between the declarations behind one name at two commits.

use rustc_hash::FxHashSet;

use super::bases;
use super::change::{ChangeCategory, ChangeType, Difference};
use crate::api::signature::{Callable, Shift, Site, evolution, is_same_type, without_twins};
use crate::api::{Answer, Model, Symbol, SymbolId};
use crate::syntax::Kind;
use crate::syntax::fingerprint::{Mark, fingerprint};
use crate::syntax::tokens::one_line;

/// The bytes of a declaration that are shown.
const HEADLINE: usize = 200;

/// The members that have entries of their own.
pub(super) type Mapped = FxHashSet<SymbolId>;

/// One name, old and new. Both have a declaration.
pub(super) struct Declarations<'m, 't> {
    pub(super) models: [&'t Model<'t>; 2],
    pub(super) old: &'m Answer<'t>,
    pub(super) new: &'m Answer<'t>,
}

#[derive(Default)]
pub(super) struct Contrast {
    pub(super) differences: Vec<Difference>,
    /// Old and new.
    pub(super) signatures: [Option<String>; 2],
    /// Why a change of the signature may or may not break callers.
    doubt: Option<String>,
}

/// The code of a declaration without its name and `export`, so that it can be recognised under another name.
pub(super) fn code<'t>(symbol: &Symbol<'t>) -> Vec<Mark<'t>> {
    let mut marks = fingerprint(symbol.language(), symbol.file.text().as_str(), &symbol.definition.span);
    marks.retain(|mark| mark.text != "export");
    marks.iter_mut().filter(|mark| mark.text == symbol.definition.name).for_each(|mark| mark.text = "".into());
    marks
}

pub(super) fn has_same_code(a: &Symbol<'_>, b: &Symbol<'_>) -> bool {
    a.code() == b.code() || code(a) == code(b)
}

/// A declaration up to its body, on one line.
pub(super) fn headline(symbol: &Symbol<'_>) -> String {
    let (definition, text) = (symbol.definition, symbol.file.text());
    let start = text.line_span(definition.line).start.max(definition.span.start);
    let head = text.slice(&(start..definition.body.as_ref().map_or(definition.span.end, |body| body.start)));
    let head = one_line(symbol.language(), head);
    let head = head.trim_end_matches([':', ';', ' ']);
    let shown = &head[..head.floor_char_boundary(HEADLINE)];
    format!("{shown}{}", if shown.len() < head.len() { "..." } else { "" })
}

fn category(shift: Shift) -> ChangeCategory {
    match shift {
        Shift::OptionalParameter => ChangeCategory::OptionalParameter,
        Shift::DefaultValue => ChangeCategory::DefaultValue,
        Shift::RequiredParameter => ChangeCategory::RequiredParameter,
        Shift::Shape => ChangeCategory::Signature,
        Shift::ReturnType => ChangeCategory::ReturnType,
        Shift::ParameterType => ChangeCategory::ParameterType,
        Shift::ParameterGone => ChangeCategory::ParameterCount,
    }
}

fn is_primitive(alias: &Symbol<'_>) -> bool {
    alias.value().is_some_and(|value| alias.dialect().is_scalar(value))
}

/// A member that is reached in another way, or that must now be given.
fn modifiers(old: &Symbol<'_>, new: &Symbol<'_>) -> Option<Difference> {
    let (before, after, reaches_statics) = (old.definition, new.definition, new.dialect().instances_reach_statics);
    if ![before, after].iter().all(|member| member.owner_kind.is_some_and(Kind::is_type)) {
        return None;
    }
    let needs_instance = !reaches_statics || after.kind == Kind::Function && after.decorators.is_empty();
    let (category, detail) = match (before.is_static, after.is_static) {
        (true, false) if needs_instance => (ChangeCategory::Signature, "it is no longer static"),
        (false, true) if !reaches_statics => (ChangeCategory::Signature, "it is now static"),
        _ if before.is_optional && !after.is_optional && after.owner_kind != Some(Kind::Class) => {
            (ChangeCategory::Interface, "it is now required")
        }
        _ => return None,
    };
    Some(Difference::changed(category, detail))
}

fn overloads<'t>(model: &'t Model<'t>, callee: &Answer<'t>) -> Vec<Callable<'t>> {
    without_twins(model, model.call(callee).unwrap_or_default())
}

/// What `owner` now has in the place of `old`, which was its member.
pub(super) fn member_now<'t>(models: [&'t Model<'t>; 2], old: Symbol<'t>, owner: &Answer<'t>) -> Answer<'t> {
    if models[0].is_variant(old) { models[1].variant(owner, old.name()) } else { models[1].member(owner, old.name()) }
}

impl<'t> Declarations<'_, 't> {
    /// An error says why the two cannot be compared.
    pub(super) fn contrast(&self, name: &str, mapped: &Mapped) -> Result<Contrast, String> {
        let mut contrast = self.contract(name)?;
        let (old, new): (Vec<_>, Vec<_>) = (self.old.declarations().collect(), self.new.declarations().collect());
        let has_same_code = old.len() == new.len() && old.iter().zip(&new).all(|(a, b)| has_same_code(a, b));
        if !has_same_code {
            contrast.differences.extend(bases::difference(self.models, self.leaders()?));
            contrast.differences.extend(self.members(mapped));
        }
        if is_withdrawn(&new) && !is_withdrawn(&old) {
            let deprecated = Difference::new(ChangeType::Deprecated, ChangeCategory::Export, "it is now deprecated");
            contrast.differences.push(deprecated);
        }
        let is_harmless = |difference: &Difference| difference.category == ChangeCategory::OptionalParameter;
        if let Some(doubt) = contrast.doubt.take().filter(|_| contrast.differences.iter().all(is_harmless)) {
            return Err(format!("its signature has changed, but {doubt}"));
        }
        if !has_same_code && contrast.differences.is_empty() {
            contrast.differences.push(Difference::changed(ChangeCategory::Implementation, "its code has changed"));
        }
        Ok(contrast)
    }

    /// The first declaration on each side, or the first two of one kind.
    fn leaders(&self) -> Result<[Symbol<'t>; 2], String> {
        let partner = |old: Symbol<'t>| {
            Some([old, self.new.declarations().find(|new| old.definition.kind == new.definition.kind)?])
        };
        let firsts = || Some([self.old.declaration()?, self.new.declaration()?]);
        self.old.declarations().find_map(partner).or_else(firsts).ok_or_else(|| "it has no declaration".to_owned())
    }

    /// What callers see: the kind of thing, and its signature or type.
    fn contract(&self, name: &str) -> Result<Contrast, String> {
        let [old, new] = self.leaders()?;
        let (before, after) = (self.old_overloads(), overloads(self.models[1], self.new));
        let evolution = evolution(self.models, &before, &after);
        let mut contrast = Contrast {
            differences: Vec::new(),
            signatures: [old, new].map(|symbol| Some(headline(&symbol))),
            doubt: evolution.as_ref().and_then(|changed| changed.doubt).map(ToString::to_string),
        };
        let is_attribute =
            |symbol: &Symbol<'_>| symbol.definition.is_property || symbol.definition.kind == Kind::Variable;
        contrast.differences.extend(modifiers(&old, &new));
        if let Some(differences) = self.unnamed_members([old, new]) {
            contrast.differences.extend(differences);
            return Ok(contrast);
        }
        let mut note = |category, detail: String| contrast.differences.push(Difference::changed(category, detail));
        match (old.definition.kind, new.definition.kind) {
            (Kind::Function, Kind::Function) if old.definition.is_property != new.definition.is_property => {
                let now = if new.definition.is_property { "now" } else { "no longer" };
                note(ChangeCategory::Signature, format!("it is {now} a property"));
            }
            (Kind::Variable, Kind::Variable) | (Kind::TypeAlias, Kind::TypeAlias) if evolution.is_none() => {
                contrast.differences.extend(self.declared_type([old, new]));
            }
            (from, Kind::Variable) if !is_attribute(&old) && evolution.is_none() => {
                return Err(format!("the {} is now a value whose signature cannot be read", from.name()));
            }
            (Kind::Variable, _) | (_, Kind::Variable) => {}
            (Kind::Interface, Kind::TypeAlias) | (Kind::TypeAlias, Kind::Interface)
                if is_primitive(&old) || is_primitive(&new) =>
            {
                note(ChangeCategory::Interface, "its type has changed".into());
            }
            (Kind::Interface, Kind::TypeAlias) | (Kind::TypeAlias, Kind::Interface) => {}
            (from, to) if from != to && !(old.is_macro() && new.is_macro()) => {
                note(ChangeCategory::Signature, format!("its kind is {}, not {}", to.name(), from.name()));
            }
            _ => {}
        }
        if let Some(mut evolution) =
            evolution.filter(|changed| !changed.shifts.is_empty() || !old.definition.kind.is_type())
        {
            contrast.signatures = [evolution.old, evolution.new].map(|overload| Some(overload.display(name)));
            evolution.shifts.sort_by_key(|(shift, _)| std::cmp::Reverse(*shift));
            let shifts = evolution.shifts.into_iter();
            contrast.differences.extend(shifts.map(|(shift, detail)| Difference::changed(category(shift), detail)));
        }
        Ok(contrast)
    }

    /// A field that is gone is reported as a member, and not again as a keyword of the constructor that is made from it.
    fn old_overloads(&self) -> Vec<Callable<'t>> {
        let mut overloads = overloads(self.models[0], self.old);
        for generated in overloads.iter_mut().filter(|overload| overload.symbol.definition.kind.is_type()) {
            let own: FxHashSet<_> = self.models[0].own_members(self.old).iter().map(Symbol::name).collect();
            let is_gone = |name: &str| own.contains(name) && self.models[1].member(self.new, name).is_absent();
            generated.signature.parameters.retain(|field| !(field.keyword_only && field.name.is_some_and(is_gone)));
        }
        overloads
    }

    /// A variable's annotation, or what an alias stands for.
    fn declared_type(&self, [old, new]: [Symbol<'t>; 2]) -> Option<Difference> {
        let is_alias = old.definition.kind == Kind::TypeAlias;
        let written = |symbol: &Symbol<'t>| {
            symbol.text(if is_alias { &symbol.definition.value } else { &symbol.definition.annotation }.as_ref())
        };
        let sites = [Site::of(self.models[0], old), Site::of(self.models[1], new)];
        let category = if is_alias { ChangeCategory::Interface } else { ChangeCategory::Signature };
        // A bare `Final` leaves the type to the value.
        let is_type = |annotation: &&str| !matches!(annotation.rsplit('.').next(), Some("Final" | "ClassVar"));
        (!is_same_type(written(&old).filter(is_type)?, written(&new).filter(is_type)?, sites))
            .then(|| Difference::changed(category, "its type has changed"))
    }

    /// What two object types have besides their named members, which are compared one by one.
    fn unnamed_members(&self, [old, new]: [Symbol<'t>; 2]) -> Option<Vec<Difference>> {
        let (before, after) = (old.semantics().object_type(old)?, new.semantics().object_type(new)?);
        let sites = [Site::of(self.models[0], old), Site::of(self.models[1], new)];
        let is_kept = |index: &&str| after.indexes.iter().any(|kept| is_same_type(index, kept, sites));
        let shifts = evolution(self.models, &before.calls, &after.calls).into_iter().flat_map(|changed| changed.shifts);
        let mut differences: Vec<_> =
            shifts.map(|(shift, detail)| Difference::changed(category(shift), detail)).collect();
        if !before.indexes.iter().all(is_kept) {
            differences.push(Difference::changed(ChangeCategory::Interface, "its index signature has changed"));
        }
        if !before.calls.is_empty() && after.calls.is_empty() && after.bases.is_empty() {
            differences.push(Difference::changed(ChangeCategory::Interface, "it can no longer be called"));
        }
        Some(differences)
    }

    /// The public members that are gone or have another contract, which a new override may give an inherited one.
    /// A member with an entry of its own is reported there.
    fn members(&self, mapped: &Mapped) -> Vec<Difference> {
        let members = [self.models[0].own_members(self.old), self.models[1].own_members(self.new)].concat();
        let is_public = |member: &Symbol<'t>| {
            let is_constructor = Some(member.name()) == member.dialect().constructor;
            member.definition.exported && !member.name().starts_with(['_', '#']) && !is_constructor
        };
        let mut seen = FxHashSet::default();
        let distinct = members.into_iter().filter(is_public).filter(|member| seen.insert(member.name()));
        distinct.filter(|member| !mapped.contains(&member.id())).flat_map(|member| self.member(member)).collect()
    }

    fn member(&self, declared: Symbol<'t>) -> Vec<Difference> {
        let (name, old) = (declared.name(), self.models[0].member(self.old, declared.name()));
        let is_private = |member: &Answer<'t>| {
            member.declarations().all(|symbol| !symbol.definition.exported && symbol.dialect().enforces_privacy)
        };
        let lost =
            |how: &str| vec![Difference::changed(ChangeCategory::Interface, format!("its member `{name}` is {how}"))];
        let Some(first) = old.declaration().filter(|_| !is_private(&old)) else { return Vec::new() };
        let new = if first.name() == name {
            member_now(self.models, first, self.new)
        } else {
            self.models[1].member(self.new, name)
        };
        match new.declaration() {
            None if new.is_absent() => lost("gone"),
            None => Vec::new(),
            Some(_) if is_private(&new) => lost("no longer public"),
            Some(_) => {
                let contract = Declarations { models: self.models, old: &old, new: &new }.contract(name);
                let within =
                    |inner: Difference| Difference { detail: format!("in `{name}`, {}", inner.detail), ..inner };
                contract.unwrap_or_default().differences.into_iter().map(within).collect()
            }
        }
    }
}

/// Whether every way to use the name is deprecated. Callers of overloads never see the implementation.
fn is_withdrawn(symbols: &[Symbol<'_>]) -> bool {
    let (stubs, bodies): (Vec<_>, Vec<_>) =
        symbols.iter().map(|symbol| symbol.definition).partition(|definition| definition.is_stub);
    [stubs, bodies].iter().any(|all| !all.is_empty() && all.iter().all(|definition| definition.is_deprecated))
}
