//! Whether a written default is the declared one.

use super::constant::Constant;
use super::type_match::Likeness;
use crate::base::regex;
use crate::base::text::has_lost_bytes;
use crate::semantic::site::Site;
use crate::semantic::symbol::Symbol;
use crate::syntax::Kind;

/// `None` unless both are literals, or members of one type.
pub(super) fn compare_defaults(written: &str, real: &str, site: Site<'_>) -> Option<Likeness> {
    compare_literals(written, real, site).or_else(|| compare_members(written, real, site))
}

fn compare_literals(written: &str, real: &str, site: Site<'_>) -> Option<Likeness> {
    if has_lost_bytes(written) || has_lost_bytes(real) {
        return Some(Likeness::Unknown);
    }
    let (written, real) = Constant::parse(site.language(), written).zip(Constant::parse(site.language(), real))?;
    Some(if written == real { Likeness::Same } else { Likeness::Different })
}

/// `Mode.FAST` against `Mode.SLOW`. Two members with one value are the same default.
fn compare_members(written: &str, real: &str, site: Site<'_>) -> Option<Likeness> {
    let is_path = |text: &&str| regex!(r"^[[:word:]]+(\.[[:word:]]+)+$").is_match(text);
    let (written_owner, written) = Some(written).filter(is_path)?.rsplit_once('.')?;
    let (real_owner, real) = Some(real).filter(is_path)?.rsplit_once('.')?;
    if written == real || written_owner.rsplit('.').next() != real_owner.rsplit('.').next() {
        return None;
    }
    let owner = site.name(real_owner);
    if !owner.declaration().is_some_and(|owner| owner.definition.kind.is_type()) {
        return Some(Likeness::Unknown);
    }
    let (written, real) = (site.model.member(&owner, written), site.model.member(&owner, real));
    Some(match (written.declaration(), real.declaration()) {
        (Some(written), Some(real)) => compare_values(written, real, site),
        (None, Some(_)) if written.is_absent() => Likeness::Different,
        _ => Likeness::Unknown,
    })
}

fn compare_values(written: Symbol<'_>, real: Symbol<'_>, site: Site<'_>) -> Likeness {
    let is_numbered = |member: Symbol<'_>| match member.value() {
        Some(value) => value.ends_with("auto()"),
        None => member.definition.owner_kind == Some(Kind::Enum),
    };
    if written == real {
        Likeness::Same
    } else if is_numbered(written) && is_numbered(real) {
        Likeness::Different
    } else {
        let values = written.value().zip(real.value());
        values.and_then(|(written, real)| compare_literals(written, real, site)).unwrap_or(Likeness::Unknown)
    }
}
