//! The members or values that a page lists for a type, in a declaration or a table.

use super::evaluation::Evaluation;
use super::meanings::Meaning;
use super::members::Access;
use super::uses::{Ending, Fault, FaultKind, Sought, Use};
use super::values::Evaluated;
use crate::base::text::{Span, folded, words};
use crate::semantic::reason::Reason;
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::{Type, TypeKind};
use crate::syntax::Kind;
use crate::syntax::ast::{CallForm, Literal};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Listed {
    /// Fields, methods, or the members of an enum.
    Members,
    /// Those of a component, or the members of a type.
    Props,
    /// The strings of a union, or the members or values of an enum.
    Values,
}

pub(crate) struct Item<'e> {
    pub(crate) text: &'e str,
    pub(crate) span: Span,
}

impl<'e, 't> Evaluation<'_, 'e, 't> {
    /// A use for each of the `items` that are `listed` for `subject`. `None` if that has nothing of the kind.
    pub(crate) fn run_listing(
        mut self,
        subject: &Meaning<'e, 't>,
        listed: Listed,
        items: &[Item<'_>],
    ) -> Option<Vec<Use<'t>>> {
        let subject = self.assume(subject)?;
        let declaration = subject.trail.as_ref()?.declarations.declaration()?;
        let instance = self.instance_of_type(&subject);
        let is_enum = instance.is_some() && self.is_enum(declaration);
        for item in items {
            let name = (item.text, &item.span);
            match (listed, instance) {
                _ if is_enum && is_variant(declaration, item.text) => {
                    self.record(&item.span, subject.trail.as_ref()?, Some(declaration), Ending::Holds);
                }
                (Listed::Values, Some(union)) if !is_enum => self.literal_of(&subject, union, item)?,
                (_, Some(_)) => _ = self.member_in_prose(&subject, name, Access::Attribute),
                (Listed::Props, None) => _ = self.member(&self.props_of(&subject)?, name, Access::Attribute),
                (_, None) => return None,
            }
        }
        self.doubt_listing(declaration, listed);
        self.weigh_premises();
        Some(self.uses)
    }

    fn is_enum(&self, class: Symbol<'t>) -> bool {
        class.definition.kind == Kind::Enum || class.definition.kind == Kind::Class && self.model().mro(class).is_enum()
    }

    fn props_of(&self, component: &Evaluated<'t>) -> Option<Evaluated<'t>> {
        let solver = self.solver();
        let overloads = solver.callables(component.ty, CallForm::Element).overloads;
        let all: Option<Vec<_>> = overloads.iter().map(|one| solver.parameter_type(one, (0, 0), one.scope)).collect();
        let all = all.filter(|all| !all.is_empty() && self.dialect().is_structural())?;
        Some(component.giving(solver.union(all), ""))
    }

    /// `None` unless `union` has a string among its alternatives.
    fn literal_of(&mut self, subject: &Evaluated<'t>, union: Type<'t>, item: &Item<'_>) -> Option<()> {
        let (solver, trail) = (self.solver(), subject.trail.as_ref()?);
        let alternatives = solver.present_alternatives(union);
        let text = |one: &Type<'t>| {
            if let TypeKind::Literal(Literal::Text(text), _) = one.0 { Some(text.as_str()) } else { None }
        };
        let accepted = Some(Vec::from_iter(alternatives.iter().filter_map(text))).filter(|all| !all.is_empty())?;
        let is_open = accepted.len() < alternatives.len();
        let ending = match solver.invalid_value((item.text, &item.span), accepted) {
            None => Ending::Holds,
            Some(_) if is_open => {
                Ending::Unverifiable(format!("`{}` has other values besides its strings", trail.label))
            }
            Some(mismatch) => {
                let explanation = format!("`{}` {}", trail.label, mismatch.describe());
                Ending::Fails(Fault::new(FaultKind::Value, explanation, Some(Sought::Name(mismatch.accepted))))
            }
        };
        self.record(&item.span, trail, trail.declarations.declaration(), ending);
        Some(())
    }

    /// A list that is mostly wrong is about something else, and a name that the type spells may be an alias.
    fn doubt_listing(&mut self, declaration: Symbol<'t>, listed: Listed) {
        let verified =
            self.uses.iter().filter(|used| matches!(used.ending, Ending::Holds | Ending::Deprecated)).count();
        let is_foreign = verified < self.uses.iter().filter(|used| used.fails()).count();
        for used in &mut self.uses {
            let name = || folded(self.example.slice(&used.at));
            match used.ending {
                Ending::Deprecated => used.ending = Ending::Holds,
                Ending::Fails(_) if is_foreign => {
                    let subject = declaration.name();
                    used.ending = Ending::Unverifiable(format!(
                        "`{subject}` lacks most of what is listed, so another may be meant"
                    ));
                }
                Ending::Fails(_)
                    if listed != Listed::Values && words(declaration.code()).any(|word| folded(word) == name()) =>
                {
                    used.ending = Reason::Spelled(declaration.file.path.clone()).into();
                }
                _ => {}
            }
        }
    }
}

/// By its name or by its value.
fn is_variant(class: Symbol<'_>, written: &str) -> bool {
    let has_value =
        |member: &Symbol<'_>| member.value().is_some_and(|value| value.trim_matches(['"', '\'']) == written);
    let is_word = written.contains(char::is_lowercase) && !written.contains(char::is_uppercase);
    class.children().any(|member| {
        member.name() == written || has_value(&member) || is_word && folded(member.name()) == folded(written)
    })
}
