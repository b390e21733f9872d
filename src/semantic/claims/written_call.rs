//! A call that a page writes outside a fence. It goes through the same binder as one inside.

use super::comparison::{Comparison, Difference};
use crate::base::text::near_names;
use crate::semantic::callable::Callable;
use crate::semantic::calls::arguments::{Argument, Arguments, Passing, Written};
use crate::semantic::languages::dialect::ArgumentStyle;
use crate::semantic::site::Site;
use crate::syntax::ast::CallForm;
use crate::syntax::signature::Parameter;

pub(super) fn compare<'t>(written: &[Parameter<'_>], callable: &Callable<'t>, site: Site<'t>, result: &mut Comparison) {
    let by_name = site.dialect().arguments == ArgumentStyle::ByName;
    let argument =
        |(index, own): (usize, &Parameter<'_>)| (index, own.is_variadic() || matches!(own.text, "..." | "…"));
    let list = written.iter().enumerate().map(argument).map(|(index, is_many)| {
        let passing = match written[index].name.filter(|_| by_name && written[index].default.is_some()) {
            _ if is_many => Passing::Many,
            Some(keyword) => Passing::Keyword(keyword),
            None => Passing::Position,
        };
        Argument { place: index..index + 1, passing, ty: None, value: Written::Other }
    });
    let binding = site.solver().bind(callable, &Arguments::new(list.collect(), CallForm::Plain));
    result.is_proved |= binding.slots.iter().any(Option::is_some);
    binding.doubts.iter().for_each(|(_, reason)| result.doubt(reason.to_string()));
    for mismatch in binding.mismatches {
        let unwritten =
            mismatch.accepted.iter().copied().filter(|name| written.iter().all(|own| own.name != Some(name)));
        let near = mismatch.kind.word().filter(|word| word.len() > 2).map(|word| near_names(word, unwritten));
        let hint = near.iter().flatten().next().map(|name| format!(" (did you mean `{name}`?)")).unwrap_or_default();
        let explanation = format!("it {}{hint}", mismatch.describe());
        match mismatch.place {
            Some(place) => result.blame(&written[place.start], Difference::Mismatch, explanation),
            None => result.add(Difference::Mismatch, explanation),
        }
    }
}
