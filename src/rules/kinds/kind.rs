//! What every kind of claim has.

use super::case::Case;
use super::examined::Examined;

pub(super) trait Kind {
    /// Some piece of the skill that claims something.
    type Claim<'c, 'a: 'c>;

    /// Finds the claims. It asks no library.
    fn read<'c, 'a>(case: &'c Case<'c, 'a>) -> Vec<Self::Claim<'c, 'a>>;

    /// Gives each one its verdict, and the false ones their findings. Not called if `read` found no claims.
    fn judge<'c, 'a>(case: &'c Case<'c, 'a>, claims: Vec<Self::Claim<'c, 'a>>) -> Examined<'a>;
}

/// What the claims of a kind are about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Subject {
    /// The source at the skill's pin.
    Pin,
    /// How a library is used. `drift` and `lock` look at these too.
    Use,
    /// What a registry has.
    Registry,
}

pub(super) fn run<'c, 'a, K: Kind>(case: &'c Case<'c, 'a>) -> Examined<'a> {
    let claims = K::read(case);
    if claims.is_empty() { Examined::default() } else { K::judge(case, claims) }
}
