//! The keys of an object and the strings that a call is given, against the types of their places.

use super::arguments::{Arguments, Binding, Mismatch, MismatchKind, Passing, Written, WrittenObject};
use crate::base::regex;
use crate::base::text::{Span, listed, mentions};
use crate::semantic::callable::Callable;
use crate::semantic::model::Solver;
use crate::semantic::object::{ObjectType, Property};
use crate::semantic::reason::Reason;
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::{Spelling, Type, TypeKind};
use crate::syntax::ast::{CallForm, Literal};

/// Built-in types that neither a string nor an object literal is.
const OTHERS: [&str; 14] = [
    "number", "bigint", "boolean", "symbol", "Array", "tuple", "RegExp", "Date", "URL", "int", "float", "bool", "list",
    "dict",
];

impl<'t> Solver<'t> {
    pub(super) fn check_values<'a>(
        &self,
        callable: &Callable<'t>,
        arguments: &Arguments<'a, 't>,
        binding: &mut Binding<'a, 't>,
    ) {
        let scope = self.with_explicit(callable, &arguments.type_arguments);
        for (argument, slot) in arguments.list.iter().zip(binding.slots.clone()) {
            let slot = slot.filter(|_| !matches!(argument.value, Written::Other));
            let key = if let Passing::Keyword(keyword) = argument.passing { Some(keyword) } else { None };
            let mut check = Check { solver: self, callable: Some(callable), binding, form: arguments.form, key };
            match (slot.and_then(|slot| self.parameter_type(callable, slot, scope)), &argument.value) {
                (Some(ty), value) => check.value(value, ty),
                // JavaScript does not say which keys it reads.
                (None, Written::Object(_)) if slot.is_some() => {
                    check.value(&argument.value, self.unknown(Reason::Keys))
                }
                (None, _) => {}
            }
        }
    }

    /// How an object literal misses the type that its variable is declared with.
    pub(in crate::semantic) fn check_literal<'a>(&self, literal: &WrittenObject<'a>, ty: Type<'t>) -> Binding<'a, 't> {
        let mut binding = Binding::default();
        Check { solver: self, callable: None, binding: &mut binding, form: CallForm::Plain, key: None }
            .object(literal, ty);
        binding
    }

    /// The strings that an enum can be called with; `None` if it may take others.
    pub(in crate::semantic) fn enum_values(&self, callee: Type<'t>) -> Option<Vec<&'t str>> {
        let TypeKind::Class(class) = callee.0 else { return None };
        let mro = self.model.mro(class.class);
        let has_hook = ["_missing_", "__new__", "_generate_next_value_"]
            .iter()
            .any(|hook| mro.bodies().any(|it| !it.named(hook).is_empty()));
        let is_plain =
            mro.is_enum() && mro.gap().is_none() && !has_hook && mro.bodies().all(|body| body.opening.is_none());
        let variants =
            class.class.children().filter(|member| self.model.is_variant(*member) && !member.name().starts_with('_'));
        let values: Option<Vec<_>> = variants.map(|variant| variant.initialiser()?.text()).collect();
        values.filter(|values| is_plain && !values.is_empty())
    }

    /// A string that is none of `accepted`, unless it only stands for one.
    pub(in crate::semantic) fn invalid_value<'a>(
        &self,
        (text, place): (&'a str, &Span),
        accepted: Vec<&'t str>,
    ) -> Option<Mismatch<'a, 't>> {
        let is_placeholder = text.is_empty()
            || text.contains(['<', '{', '[', '|', '$', '*', '…', ' ']) && !accepted.iter().any(|it| it.contains(' '))
            || text.contains("...")
            || regex!(r"(?i-u)^(your|my|some|example|xxx|foo$|value$|todo$)").is_match(text)
            || text.contains('_')
                && !text.contains(char::is_lowercase)
                && accepted.iter().all(|it| it.contains(char::is_lowercase));
        if is_placeholder || accepted.contains(&text) {
            return None;
        }
        let (kind, explanation) = (MismatchKind::Value(text), format!("does not take `{text}`"));
        Some(Mismatch { place: Some(place.clone()), kind, explanation, accepted })
    }
}

struct Check<'c, 'a, 't> {
    solver: &'c Solver<'t>,
    /// `None` for the value of a variable.
    callable: Option<&'c Callable<'t>>,
    binding: &'c mut Binding<'a, 't>,
    /// Of the call, until a value inside its argument is reached.
    form: CallForm,
    /// The keyword or key whose value is being looked at.
    key: Option<&'a str>,
}

impl<'a, 't> Check<'_, 'a, 't> {
    fn value(&mut self, value: &Written<'a>, ty: Type<'t>) {
        let solver = self.solver;
        match value {
            Written::Other => {}
            Written::Text(text, place) => self.text(text, place, ty),
            Written::Object(object) => self.object(object, ty),
            Written::List(items) => {
                let is_list = |one: &Type<'t>| {
                    !matches!(one.0, TypeKind::Literal(..) | TypeKind::Function(_))
                        && !one.is_builtin(&["string", "str", "number", "int", "boolean", "bool"])
                };
                let lists = solver.union(solver.present_alternatives(ty).into_iter().filter(is_list));
                items.iter().enumerate().for_each(|(index, item)| self.value(item, solver.item_at(lists, Some(index))));
            }
        }
    }

    fn text(&mut self, text: &'a str, place: &Span, ty: Type<'t>) {
        let mut accepted = Vec::new();
        for one in self.solver.present_alternatives(ty) {
            match one.0 {
                TypeKind::Literal(Literal::Text(value), Spelling::Declared) => accepted.push(value.as_str()),
                TypeKind::Literal(Literal::Number(_) | Literal::Boolean(_), _) | TypeKind::Function(_) => {}
                TypeKind::Deferred(..) | TypeKind::Instance(_)
                    if self.solver.is_assignable(self.solver.builtin("null", []), one) == Some(false)
                        && self.solver.dialect().is_structural() => {}
                _ if one.is_builtin(&OTHERS) => {}
                _ => return,
            }
        }
        let Some(mut mismatch) =
            Some(accepted).filter(|all| !all.is_empty()).and_then(|all| self.solver.invalid_value((text, place), all))
        else {
            return;
        };
        mismatch.explanation.extend(self.key.map(|key| format!(" for `{key}`")));
        // Python's annotations lag behind its code, so a value that the function's file spells is not refuted.
        let own = self.callable.map(|callable| callable.symbol);
        let files = own
            .into_iter()
            .flat_map(|own| [own].into_iter().chain(self.solver.semantics().twins(self.solver.model, own)));
        let spells = |symbol: &Symbol<'t>| {
            let source = symbol.source();
            [text.to_owned(), text.to_lowercase(), text.to_uppercase()].iter().any(|it| mentions(source, it))
        };
        match files.filter(|_| !self.solver.dialect().is_structural()).find(|symbol| spells(symbol)) {
            Some(symbol) => self.binding.doubts.push((mismatch.place, Reason::Spelled(symbol.file.path.clone()))),
            None => self.binding.mismatches.push(mismatch),
        }
    }

    /// Where the present object stands, as a message says it.
    fn under(&self) -> String {
        self.key.map(|outer| format!(" under `{outer}`")).unwrap_or_default()
    }

    /// Whether another argument may settle a type parameter too.
    fn is_shared(&self, name: &str) -> bool {
        let written =
            self.callable.iter().flat_map(|it| &it.signature.parameters).filter_map(|own| own.annotation?.tree);
        written.filter(|tree| tree.mentions(name)).count() != 1
    }

    /// The alternatives of `ty` that an object literal may be.
    fn objects(&self, ty: Type<'t>) -> Vec<Type<'t>> {
        let mut all = self.solver.present_alternatives(ty);
        all.retain(|one| {
            !matches!(one.0, TypeKind::Literal(..)) && !one.is_builtin(&OTHERS) && !one.is_builtin(&["string"])
        });
        if !all.iter().all(|one| matches!(one.0, TypeKind::Function(_))) {
            all.retain(|one| !matches!(one.0, TypeKind::Function(_)));
        }
        all
    }

    fn object(&mut self, written: &WrittenObject<'a>, ty: Type<'t>) {
        let (solver, alternatives) = (self.solver, self.objects(ty));
        let is_element = std::mem::replace(&mut self.form, CallForm::Plain) == CallForm::Element;
        let noun = if is_element { "prop" } else { "option" };
        let takes_any = |one: &Type<'t>| {
            one.is_any()
                || one.is_builtin(&["object", "Object"])
                || matches!(one.0, TypeKind::Parameter(free) if free.bound.is_none() && !self.is_shared(free.name))
        };
        if alternatives.iter().any(takes_any) {
            return;
        }
        let whole = solver.object_of(solver.union(alternatives.iter().copied()));
        let is_unused = |name: &&str| !written.entries.iter().any(|(key, ..)| key == name);
        let faults = self.binding.mismatches.len();
        for (key, place, value) in &written.entries {
            let why_open = |one: &Type<'t>| {
                solver.object_of(*one).property(key).is_none().then(|| solver.why_object_is_open(*one, key))?
            };
            let doubt =
                || alternatives.iter().find_map(why_open).or_else(|| alternatives.is_empty().then_some(Reason::Keys));
            match whole.property(key) {
                Some(_) if matches!(value, Written::Other) => {}
                Some(property) => {
                    let others = alternatives
                        .iter()
                        .filter(|one| alternatives.len() > 1 && solver.object_of(**one).property(key).is_none());
                    let open = others
                        .filter_map(|one| solver.object_of(*one).opening.clone())
                        .map(|reason| solver.unknown(reason));
                    let outer = self.key.replace(key);
                    self.value(value, solver.union([solver.property_type(property)].into_iter().chain(open)));
                    self.key = outer;
                }
                None if is_element && (key.contains('-') || matches!(*key, "key" | "ref" | "children")) => {}
                None if !whole.indexed.is_empty() && matches!(whole.opening, Some(Reason::Open(_))) => {}
                // Styling libraries give every element these.
                None if is_element && matches!(*key, "class" | "className" | "css" | "slot" | "sx" | "tw") => {
                    self.binding.doubts.push((Some(place.clone()), Reason::Implicit));
                }
                None if let Some(reason) = doubt() => self.binding.doubts.push((Some(place.clone()), reason)),
                None => self.binding.mismatches.push(Mismatch {
                    place: Some(place.clone()),
                    kind: if whole.classes.is_empty() {
                        MismatchKind::Name(key)
                    } else {
                        MismatchKind::InterfaceKey(key)
                    },
                    explanation: format!("takes no {noun} `{key}`{}", self.under()),
                    accepted: whole.properties().iter().map(|property| property.name).filter(is_unused).collect(),
                }),
            }
        }
        // An unknown key is most often the missing one, by another name.
        if self.binding.mismatches.len() == faults {
            self.required_keys(written, &whole, noun);
        }
    }

    fn required_keys(&mut self, written: &WrittenObject<'a>, whole: &ObjectType<'t>, noun: &str) {
        let solver = self.solver;
        let is_needed = |property: &&Property<'t>| {
            let is_given = written.entries.iter().any(|(key, ..)| *key == property.name);
            let takes_nothing = || {
                let all = solver.alternatives(solver.property_type(property));
                all.is_empty() || all.iter().any(|one| one.is_builtin(&["undefined"]) || one.is_any())
            };
            property.is_required && !is_given && property.name != "children" && !takes_nothing()
        };
        let missing: Vec<_> = whole.properties().iter().filter(is_needed).map(|property| property.name).collect();
        match (missing.is_empty(), written.is_whole) {
            (true, _) => {}
            (false, false) => {
                self.binding.doubts.push((Some(written.place.clone()), Reason::Elided(missing[0].to_owned())))
            }
            (false, true) => self.binding.mismatches.push(Mismatch {
                place: Some(written.place.clone()),
                kind: MismatchKind::MissingKey,
                explanation: format!(
                    "also requires the {noun}{} {}{}",
                    if missing.len() > 1 { "s" } else { "" },
                    listed(&missing),
                    self.under()
                ),
                accepted: Vec::new(),
            }),
        }
    }
}
