//! What code that was written for the earlier commit gets where it leaves something out.

use crate::base::text::is_identifier;
use crate::base::{limits, regex};
use crate::semantic::claims::constant::Constant;
use crate::semantic::reason::Reason;
use crate::semantic::site::Site;
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::TypeKind;
use crate::syntax::Kind;
use crate::syntax::signature::TypeParameter;

/// What a parameter's default comes to, behind the variables that only give it another name.
pub(super) enum Meant<'t> {
    Literal(&'t str),
    Declared(Symbol<'t>),
}

/// Whether `new` is `old` at the later commit: in its place, or moved as it was.
pub(super) fn is_same_declaration(old: Symbol<'_>, new: Symbol<'_>) -> bool {
    old.definition.path() == new.definition.path() && (old.file.path == new.file.path || old.code() == new.code())
}

pub(super) fn meant<'t>(mut default: &'t str, mut site: Site<'t>) -> Option<Meant<'t>> {
    let is_literal = |text: &str, site: Site<'t>| Constant::parse(site.language(), text).is_some();
    let is_path = |text: &str| text.split('.').all(is_identifier);
    for _ in 0..limits::CHAIN {
        if is_literal(default, site) {
            return Some(Meant::Literal(default));
        }
        let named = is_path(default).then(|| site.name(default))?;
        let [only] = named.values() else { return None };
        let symbol = only.declaration()?;
        // A member of an enum is not its value.
        let is_alias = matches!(symbol.definition.kind, Kind::Variable | Kind::TypeAlias) && symbol.owner().is_none();
        match symbol.value().filter(|value| is_alias && (is_path(value) || is_literal(value, site))) {
            Some(value) => (default, site) = (value, Site::of(site.model, symbol)),
            None => return Some(Meant::Declared(symbol)),
        }
    }
    None
}

/// What a member of an enum is given, behind those that only give another a second name.
pub(super) fn value_of_variant(variant: Symbol<'_>) -> Option<&str> {
    let owner = variant.owner()?;
    let chain = std::iter::successors(Some(variant), |own| owner.children_named(own.value()?).pop());
    chain.take(limits::CHAIN).last()?.value()
}

/// Whether a default only says that no argument was given.
pub(super) fn is_sentinel<'t>(default: &'t str, site: Site<'t>) -> bool {
    let (name, value) = match meant(default, site) {
        Some(Meant::Literal(_)) => return false,
        // A public class, or a member of a public enum, is a choice that users make.
        Some(Meant::Declared(symbol)) if is_public_type(symbol.owner().unwrap_or(symbol)) => return false,
        Some(Meant::Declared(symbol)) => (symbol.name(), symbol.value()),
        None => (default, None),
    };
    value == Some("object()")
        || regex!(r"(?i)^[\w.]*(unset|undefined|missing|sentinel|not_?(set|given)|no_?default)\w*$").is_match(name)
}

fn is_public_type(symbol: Symbol<'_>) -> bool {
    symbol.definition.kind.is_type() && !symbol.name().starts_with('_')
}

/// The sites of a member, where each type parameter that its type has at only one commit stands for its default.
pub(super) fn with_new_defaults<'t>([old, new]: [Site<'t>; 2]) -> [Site<'t>; 2] {
    let is_generic = !old.scope.arguments.is_empty() || !new.scope.arguments.is_empty();
    let Some((before, after)) = is_generic.then(|| owner(old).zip(owner(new))).flatten() else { return [old, new] };
    let listed =
        |site: Site<'t>, class| site.model.type_parameters(class).iter().filter(|it| !it.is_lifetime()).count();
    let shared = listed(old, before).min(listed(new, after));
    [with_defaults(old, before, shared), with_defaults(new, after, shared)]
}

/// One without a default is not known: an alias may be all that users wrote, and give it any type.
fn with_defaults<'t>(site: Site<'t>, class: Symbol<'t>, shared: usize) -> Site<'t> {
    // A block that adds to the type has names of its own for them.
    let in_block = site.scope.symbol.implemented_for().map(|written| site.resolve_text(written));
    let with_default = |(index, parameter): (usize, &TypeParameter<'t>)| {
        let name = match in_block {
            None => parameter.name,
            Some(own) if let TypeKind::Parameter(variable) = own.arguments().get(index)?.0 => variable.name,
            Some(_) => return None,
        };
        let default = parameter.default.map(|default| Site::of(site.model, class).resolve(default));
        Some((name, default.unwrap_or_else(|| site.solver().unknown(Reason::TypeArgument(name.to_owned())))))
    };
    let all = site.model.type_parameters(class);
    let own = all.iter().filter(|it| !it.is_lifetime()).enumerate().skip(shared);
    Site { scope: site.solver().with_arguments(site.scope, own.filter_map(with_default)), ..site }
}

/// The type that the declaration at `site` is a member of.
fn owner(site: Site<'_>) -> Option<Symbol<'_>> {
    let name = site.scope.symbol.definition.owner.rsplit('.').next().filter(|name| !name.is_empty())?;
    site.name(name).declarations().find(|class| class.definition.kind.is_type())
}
