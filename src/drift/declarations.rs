//! What differs between the declarations behind one name at two commits.

use rustc_hash::FxHashSet;

use super::bases;
use super::change::{ChangeCategory, ChangeType, Difference};
use super::deprecation::is_deprecated;
use crate::api::signature::{ObjectType, Shift, Site, callables, evolution, is_same_type};
use crate::api::{Meaning, Resolver, Symbol};
use crate::base::regex;
use crate::base::text::mentions;
use crate::source::Tree;
use crate::syntax::fingerprint::{Mark, fingerprint};
use crate::syntax::tokens::{one_line, tokenize};
use crate::syntax::{Definition, Kind, Language};

/// The bytes of a declaration that are shown.
const HEADLINE: usize = 200;

/// The members that have entries of their own, by address.
pub(super) type Mapped = FxHashSet<usize>;

pub(super) fn address(definition: &Definition) -> usize {
    std::ptr::from_ref(definition).addr()
}

/// One name's declarations, old and new. Neither list is empty.
pub(super) struct Declarations<'m, 't> {
    pub(super) trees: [&'t Tree; 2],
    pub(super) old: &'m Meaning<'t>,
    pub(super) new: &'m Meaning<'t>,
}

#[derive(Default)]
pub(super) struct Contrast {
    pub(super) differences: Vec<Difference>,
    /// Old and new.
    pub(super) signatures: [Option<String>; 2],
}

/// The code of a declaration without its name and `export`, so that it can be recognised under another name.
pub(super) fn code<'t>(symbol: &Symbol<'t>) -> Vec<Mark<'t>> {
    let Some(language) = symbol.file.language else { return Vec::new() };
    let mut marks = fingerprint(language, symbol.file.text().as_str(), &symbol.definition.span);
    marks.retain(|mark| !(language.is_ecma() && mark.text == "export"));
    marks.iter_mut().filter(|mark| mark.text == symbol.definition.name).for_each(|mark| mark.text = "".into());
    marks
}

pub(super) fn has_same_code(a: &Symbol<'_>, b: &Symbol<'_>) -> bool {
    a.file.slice(&a.definition.span) == b.file.slice(&b.definition.span) || code(a) == code(b)
}

/// A declaration up to its body, on one line.
pub(super) fn headline(symbol: &Symbol<'_>) -> String {
    let (definition, text) = (symbol.definition, symbol.file.text());
    let start = text.line_span(definition.line).start.max(definition.span.start);
    let head = text.slice(&(start..definition.body.as_ref().map_or(definition.span.end, |it| it.start)));
    let head = symbol.file.language.map(|language| one_line(language, head)).unwrap_or_default();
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

fn is_property(symbol: &Symbol<'_>) -> bool {
    symbol.has_decorator("property") || symbol.has_decorator("cached_property") || symbol.has_decorator("classproperty")
}

fn is_primitive(alias: &Symbol<'_>) -> bool {
    alias
        .text(alias.definition.value.as_ref())
        .is_some_and(|it| regex!(r"^(string|number|boolean|bigint)$").is_match(it))
}

/// Whether a member is static, and whether it is optional.
fn static_and_optional(member: &Symbol<'_>) -> (bool, bool) {
    let definition = member.definition;
    let Some(language) = member.file.language.filter(|it| it.is_ecma()) else {
        return (member.has_decorator("staticmethod") || member.has_decorator("classmethod"), false);
    };
    let start = definition.decorators.iter().map(|it| it.end).fold(definition.span.start, usize::max);
    let end = definition.body.as_ref().map_or(definition.span.end, |it| it.start);
    let tokens = tokenize(language, member.file.slice(&(start..end.max(start))));
    let name = tokens.iter().position(|it| it.unquoted().unwrap_or(it.text) == definition.name).unwrap_or(0);
    (
        tokens[..name].iter().any(|it| it.text == "static"),
        tokens.get(name + 1).is_some_and(|it| it.text.starts_with('?')),
    )
}

/// A member that is reached in another way, or that must now be given.
fn modifiers(old: &Symbol<'_>, new: &Symbol<'_>) -> Option<Difference> {
    let is_member = |it: &Symbol<'_>| it.definition.owner_kind.is_some_and(Kind::is_type);
    if !is_member(old) || !is_member(new) {
        return None;
    }
    let ((was_static, was_optional), (is_static, is_optional)) = (static_and_optional(old), static_and_optional(new));
    let is_python = new.file.language == Some(Language::Python);
    // Python reaches a static method through an instance too, and any attribute through its class.
    let needs_instance = !is_python || new.definition.kind == Kind::Function && new.definition.decorators.is_empty();
    let (category, detail) = match (was_static, is_static) {
        (true, false) if needs_instance => (ChangeCategory::Signature, "it is no longer static"),
        (false, true) if !is_python => (ChangeCategory::Signature, "it is now static"),
        _ if was_optional && !is_optional && new.definition.owner_kind != Some(Kind::Class) => {
            (ChangeCategory::Interface, "it is now required")
        }
        _ => return None,
    };
    Some(Difference::changed(category, detail))
}

impl<'t> Declarations<'_, 't> {
    /// An error says why the two cannot be compared.
    pub(super) fn contrast(&self, name: &str, mapped: &Mapped) -> Result<Contrast, String> {
        let mut contrast = self.contract(name)?;
        let (old, new) = (&self.old.symbols, &self.new.symbols);
        let has_same_code = old.len() == new.len() && old.iter().zip(new).all(|(a, b)| has_same_code(a, b));
        if !has_same_code {
            contrast.differences.extend(bases::difference(self.trees, self.leaders()));
            contrast.differences.extend(self.members(mapped));
        }
        let is_untouched = old.iter().zip(new).all(|(a, b)| a.is(b));
        if !is_untouched && is_withdrawn(new) && !is_withdrawn(old) {
            let deprecated = Difference::new(ChangeType::Deprecated, ChangeCategory::Export, "it is now deprecated");
            contrast.differences.push(deprecated);
        }
        if !has_same_code && contrast.differences.is_empty() {
            contrast.differences.push(Difference::changed(ChangeCategory::Implementation, "its code has changed"));
        }
        Ok(contrast)
    }

    /// The first declaration on each side, or the first two of one kind.
    fn leaders(&self) -> [Symbol<'t>; 2] {
        let (old, new) = (&self.old.symbols, &self.new.symbols);
        let partner = |a: &Symbol<'t>| Some([*a, *new.iter().find(|b| a.definition.kind == b.definition.kind)?]);
        old.iter().find_map(partner).unwrap_or([old[0], new[0]])
    }

    /// What callers see: the kind of thing, and its signature or type.
    fn contract(&self, name: &str) -> Result<Contrast, String> {
        let [old, new] = self.leaders();
        let mut contrast = Contrast { differences: Vec::new(), signatures: [old, new].map(|it| Some(headline(&it))) };
        let (before, after) = (callables(self.trees[0], self.old, true), callables(self.trees[1], self.new, true));
        let evolution = evolution(self.trees, &before, &after);
        let is_attribute = |it: &Symbol<'_>| is_property(it) || it.definition.kind == Kind::Variable;
        contrast.differences.extend(modifiers(&old, &new));
        if let Some(differences) = self.unnamed_members([old, new]) {
            contrast.differences.extend(differences);
            return Ok(contrast);
        }
        let mut note = |category, detail: String| contrast.differences.push(Difference::changed(category, detail));
        match (old.definition.kind, new.definition.kind) {
            (Kind::Function, Kind::Function) if is_property(&old) != is_property(&new) => {
                let now = if is_property(&new) { "now" } else { "no longer" };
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
            (from, to) if from != to => {
                note(ChangeCategory::Signature, format!("its kind is {}, not {}", to.name(), from.name()));
            }
            _ => {}
        }
        if let Some(mut evolution) = evolution.filter(|it| !it.shifts.is_empty() || !old.definition.kind.is_type()) {
            contrast.signatures = [evolution.old, evolution.new].map(|it| Some(it.display(name)));
            evolution.shifts.sort_by_key(|(shift, _)| std::cmp::Reverse(*shift));
            let shifts = evolution.shifts.into_iter();
            contrast.differences.extend(shifts.map(|(shift, detail)| Difference::changed(category(shift), detail)));
        }
        Ok(contrast)
    }

    /// A variable's annotation, or what an alias stands for.
    fn declared_type(&self, [old, new]: [Symbol<'t>; 2]) -> Option<Difference> {
        let is_alias = old.definition.kind == Kind::TypeAlias;
        let written =
            |it: &Symbol<'t>| it.text(if is_alias { &it.definition.value } else { &it.definition.annotation }.as_ref());
        let sites = [Site::of(self.trees[0], old), Site::of(self.trees[1], new)];
        let category = if is_alias { ChangeCategory::Interface } else { ChangeCategory::Signature };
        // A bare `Final` leaves the type to the value.
        let is_type = |it: &&str| !matches!(it.rsplit('.').next(), Some("Final" | "ClassVar"));
        (!is_same_type(written(&old).filter(is_type)?, written(&new).filter(is_type)?, sites))
            .then(|| Difference::changed(category, "its type has changed"))
    }

    /// What two object types have besides their named members, which are compared one by one.
    fn unnamed_members(&self, [old, new]: [Symbol<'t>; 2]) -> Option<Vec<Difference>> {
        let (before, after) = (ObjectType::of(old)?, ObjectType::of(new)?);
        let sites = [Site::of(self.trees[0], old), Site::of(self.trees[1], new)];
        let is_kept = |index: &&str| after.indexes.iter().any(|it| is_same_type(index, it, sites));
        let shifts = evolution(self.trees, &before.calls, &after.calls).into_iter().flat_map(|it| it.shifts);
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
        let has_members = |it: &&Symbol<'t>| it.definition.kind.is_type() || it.definition.kind == Kind::Namespace;
        let types = self.old.symbols.iter().chain(&self.new.symbols).filter(has_members);
        let members = types
            .flat_map(|owner| owner.file.outline().into_iter().flat_map(|it| it.members(&owner.definition.path())));
        let is_public = |it: &&Definition| it.exported && !it.name.starts_with(['_', '#']) && it.name != "constructor";
        let mut seen = FxHashSet::default();
        let distinct = members.filter(is_public).filter(|it| seen.insert(&it.name));
        distinct.filter(|it| !mapped.contains(&address(it))).flat_map(|it| self.member(&it.name)).collect()
    }

    fn member(&self, name: &str) -> Vec<Difference> {
        let old = Resolver::new(self.trees[0]).member(self.old, name);
        let new = Resolver::new(self.trees[1]).member(self.new, name);
        let is_private = |all: &Meaning<'t>| {
            all.symbols.iter().all(|it| !it.definition.exported && it.file.language.is_some_and(Language::is_ecma))
        };
        if old.symbols.is_empty() || is_private(&old) {
            return Vec::new();
        } else if new.is_absent() || self.has_dropped_variant(name, &new) || bases::lacks(self.trees[1], self.new, name)
        {
            return vec![Difference::changed(ChangeCategory::Interface, format!("its member `{name}` is gone"))];
        } else if new.symbols.is_empty() {
            return Vec::new();
        } else if is_private(&new) {
            return vec![Difference::changed(
                ChangeCategory::Interface,
                format!("its member `{name}` is no longer public"),
            )];
        }
        let contract = Declarations { trees: self.trees, old: &old, new: &new }.contract(name);
        let within = |it: Difference| Difference { detail: format!("in `{name}`, {}", it.detail), ..it };
        contract.unwrap_or_default().differences.into_iter().map(within).collect()
    }

    /// An enum's members are its own, whatever it extends.
    fn has_dropped_variant(&self, name: &str, found: &Meaning<'t>) -> bool {
        let [old, new] = self.leaders();
        let extends_enum = new.definition.bases.iter().any(|base| new.file.slice(base).ends_with("Enum"));
        let is_enum = new.definition.kind == Kind::Enum || extends_enum && new.file.language == Some(Language::Python);
        let is_variant = |it: &Definition| it.kind == Kind::Variable && it.owner == old.definition.path();
        is_enum
            && found.symbols.is_empty()
            && old.file.outline().is_ok_and(|outline| outline.named(name).any(is_variant))
            && !mentions(new.file.slice(&new.definition.span), name)
    }
}

/// Whether every way to use the name is deprecated. Callers of overloads never see the implementation.
fn is_withdrawn(symbols: &[Symbol<'_>]) -> bool {
    let (stubs, bodies): (Vec<_>, Vec<_>) = symbols.iter().partition(|it| it.definition.is_stub);
    [stubs, bodies].iter().any(|all: &Vec<&Symbol<'_>>| !all.is_empty() && all.iter().all(|it| is_deprecated(it)))
}
