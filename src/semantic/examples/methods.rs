//! The methods that a Rust value has or lacks. Any trait may add one, so this counts only where commits are compared.

use super::evaluation::Evaluation;
use super::uses::{Ending, Fault, FaultKind, Sought};
use crate::base::regex;
use crate::base::text::is_among;
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::{Type, TypeKind};
use crate::semantic::types::attributes::Presence;
use crate::source::SourceFile;
use crate::syntax::ast::Ident;
use crate::syntax::{Kind, Language};

/// The first words of the methods of Rust's `Result` and `Option`, such as `unwrap` of `unwrap_or`.
const OF_WRAPPERS: &str = "and as borrow clone cloned cmp context copied eq err expect filter flatten fmt ge get gt hash \
                           insert inspect into is iter le lt map max min ne ok or partial replace take to transpose try \
                           unwrap unzip with xor zip";

/// Whether a method is named as those of the standard library are, which may be what a value from there is asked for.
fn may_be_standard(name: &str) -> bool {
    let compound = regex!(
        "^(and|as|binary|by|contains|copy|extend|filter|find|flat|for|from|has|into|is|iter|map|max|min|ok|or|pop|push\
         |read|set|size|skip|sort|split|step|strip|take|then|to|trim|try|unwrap|with|write)_\
         |_(by|key|mut|ref|with)$|^(checked|overflowing|saturating|wrapping)_"
    );
    !name.contains('_') || compound.is_match(name)
}

impl<'t> Evaluation<'_, '_, 't> {
    pub(super) fn missing_method(&self, owner: Type<'t>, name: &str) -> Option<Fault<'t>> {
        let receivers = (self.is_paired() && self.dialect().has_extensions).then(|| self.solver().receivers(owner))?;
        let [owner] = receivers[..] else { return None };
        match owner.0 {
            TypeKind::Instance(own) if self.is_associated(own.class, name) => {
                let explanation = format!("`{}::{name}` takes no `self`, so it is no method", own.class.name());
                Some(Fault::new(FaultKind::Arguments(None), explanation, None))
            }
            TypeKind::Instance(own) => self.lacks(own.class, name).then(|| {
                let explanation = format!("there is no `{}::{name}`", own.class.name());
                Fault::new(FaultKind::Member, explanation, Some(Sought::Member(owner)))
            }),
            TypeKind::External(_) => self.missing_unwrap(owner, name),
            _ => None,
        }
    }

    /// Records a method that is called on a value from elsewhere, if just one of the imported traits declares it.
    pub(super) fn note_trait_method(&mut self, name: &Ident) {
        let is_telling = self.is_paired() && self.dialect().has_extensions && !may_be_standard(name);
        if !is_telling || self.surroundings.assigned.contains(&**name) || self.variables.stars().next().is_some() {
            return;
        }
        let method_of = |imported: &str| {
            let trail = self.variables.get(imported).filter(|local| local.import.is_some())?.value?.trail?;
            let owner = trail.declarations.declaration().filter(|own| own.definition.kind == Kind::Interface)?;
            let method = *owner.children_named(name).first()?;
            Some((trail.leading_to(&format!("{}::{}", owner.name(), &**name), method.into()), method))
        };
        if let [(trail, method)] = &Vec::from_iter(self.surroundings.imported().filter_map(method_of))[..] {
            self.record(&name.span, trail, Some(*method), Ending::Holds);
        }
    }

    /// Whether all that `class` has of this name are functions without a receiver, and no trait may give it another.
    fn is_associated(&self, class: Symbol<'t>, name: &str) -> bool {
        let found = self.model().member(&class.into(), name);
        let is_plain = |own: Symbol<'t>| self.solver().declared_callable(own).is_some_and(|it| it.receiver.is_none());
        found.is_found()
            && found.declarations().all(is_plain)
            && !self.model().has_unseen_base(class)
            && self.semantics().may_supply(self.model(), class, name).is_none()
    }

    /// Whether nothing in its crate, in the skill or in what the skill imports gives `class` such a member.
    fn lacks(&self, class: Symbol<'t>, name: &str) -> bool {
        !self.model().may_have_member(class, name)
            && !self.surroundings.supplied.contains(name)
            && self.added_by_an_import(class, name).is_none()
    }

    /// The fault of asking a `Result` or an `Option` for a member that only its value has.
    fn missing_unwrap(&self, owner: Type<'t>, name: &str) -> Option<Fault<'t>> {
        let wrapper = owner.name().filter(|own| self.dialect().has_wrappers && matches!(*own, "Result" | "Option"))?;
        let member = self.look_up(self.solver().unwrapped(owner), name);
        let is_inherent = member.presence == Presence::Declared
            && member.declarations.declarations().all(|it| it.implemented_trait().is_none());
        let explanation = format!("the `{wrapper}` must be unwrapped before `{name}` is used");
        let is_of_wrapper = is_among(OF_WRAPPERS, name.split('_').next()?);
        (is_inherent && !is_of_wrapper && !self.may_extend_wrappers(member.declarations.declaration()?.file, name))
            .then(|| Fault::new(FaultKind::Member, explanation, None))
    }

    /// Whether some file in the tree of `beside` implements a trait for a `Result` or an `Option`, and spells `name`.
    fn may_extend_wrappers(&self, beside: &'t SourceFile, name: &str) -> bool {
        let extends = |file: &SourceFile| regex!(r"for +(\w+::)*(Result|Option)<").is_match(file.text().as_str());
        let tree = self.model().tree_of(beside);
        let mut files = tree.listing().paths.into_iter().filter(|path| Language::of(path) == beside.language);
        files.any(|path| tree.file(path).is_ok_and(|file| file.text().spells(name) && extends(file)))
    }
}
