//! Pairs claimed parameters with declared ones: by name where callers use names, and else by name and position.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::comparison::{Comparison, Difference, Form};
use super::constant::Constant;
use super::defaults::compare_defaults;
use super::props::Props;
use super::type_match::{Likeness, Position, compare_types};
use crate::base::text::{collapse, near_names};
use crate::semantic::callable::{Callable, Wrapper};
use crate::semantic::languages::dialect::ArgumentStyle;
use crate::semantic::reason::Reason;
use crate::semantic::site::Site;
use crate::syntax::ast::ParameterKind;
use crate::syntax::signature::Parameter;

pub(super) struct Pairing<'c, 'a, 't> {
    pub(super) claimed: &'c [Parameter<'a>],
    pub(super) declared: &'c [Parameter<'t>],
    pub(super) form: Form,
    pub(super) site: Site<'t>,
    pub(super) callable: &'c Callable<'t>,
    pub(super) result: &'c mut Comparison,
}

impl<'c, 't> Pairing<'c, '_, 't> {
    pub(super) fn run(mut self) {
        if self.repeats_a_name() {
            return self.result.doubt("it declares two parameters of one name".into());
        }
        let mut paired = vec![false; self.declared.len()];
        match (self.form, self.site.dialect().arguments) {
            (Form::Parameter, _) => return self.one_parameter(&mut paired),
            (Form::Names, _) | (_, ArgumentStyle::ByName) => self.by_name(&mut paired),
            (_, ArgumentStyle::ByPosition) => self.by_position(&mut paired),
        }
        self.omissions(&paired);
    }

    /// What follows a comma, as in `int, optional`, is a remark.
    fn one_parameter(&mut self, paired: &mut [bool]) {
        self.claimed = &self.claimed[..self.claimed.len().min(1)];
        let Some(claimed) = self.claimed.first() else { return };
        if self.site.dialect().arguments == ArgumentStyle::ByName || self.index_of(claimed).is_some() {
            return self.by_name(paired);
        }
        let objects = self.declared.iter().filter(|_| self.site.dialect().has_option_objects);
        let is_scalar =
            |declared: &&Parameter<'_>| declared.written_type().is_some_and(|name| self.site.dialect().is_scalar(name));
        let objects: Vec<_> = objects.filter(|declared| !is_scalar(declared)).collect();
        let holder = objects.iter().find(|declared| Props::of(declared, self.site).get(claimed.name).is_some());
        match (holder, objects.as_slice()) {
            (Some(object), _) => self.props(self.claimed, object),
            (None, [object])
                if object.fields.is_some() && self.declared.len() == 1 && !is_named_like_options(claimed) =>
            {
                self.props(self.claimed, object);
            }
            // No caller writes the name, so the row may be any parameter under another.
            (None, []) if !self.may_absorb() && self.declared.iter().all(|declared| declared.name.is_some()) => {
                self.result.add(Difference::Renamed, format!("it has no parameter `{}`", claimed.label()));
            }
            _ => self.result.doubt(format!("`{}` may stand for other arguments", claimed.label())),
        }
    }

    /// A fully typed language may repeat `_`, which goes by position.
    fn repeats_a_name(&self) -> bool {
        let names = self.declared.iter().filter_map(|parameter| parameter.name);
        let mut seen = FxHashSet::default();
        names.filter(|name| *name != "_" || !self.site.dialect().is_fully_typed()).any(|name| !seen.insert(name))
    }

    fn index_of(&self, claimed: &Parameter<'_>) -> Option<usize> {
        self.declared.iter().position(|parameter| match claimed.is_single() {
            true => parameter.name.is_some() && parameter.name == claimed.name || parameter.text == claimed.text,
            false => parameter.kind == claimed.kind,
        })
    }

    /// The declared parameter that `claimed` names. `_` and bare types can repeat, so they go by position.
    fn anchor(&self, claimed: &Parameter<'_>) -> Option<usize> {
        let is_nameless = |parameter: &Parameter<'_>| {
            self.site.dialect().is_fully_typed() && parameter.name.is_none_or(|name| name == "_")
        };
        let index = self.index_of(claimed).filter(|_| claimed.kind != ParameterKind::Unreadable)?;
        (!is_nameless(claimed) && !is_nameless(&self.declared[index])).then_some(index)
    }

    /// Whether a rest parameter may take an argument that is not declared.
    fn may_absorb(&self) -> bool {
        let is_spoken_for = self.site.dialect().is_fully_typed()
            && self.claimed.iter().any(|parameter| parameter.kind == ParameterKind::Variadic);
        self.callable.signature.has(ParameterKind::Variadic) && !is_spoken_for
            || self.site.solver().semantics().takes_more(self.callable)
    }

    /// Why a decorator may take a parameter which the function lacks.
    fn decorator_doubt(&self, claimed: &Parameter<'_>, is_positional: bool) -> Option<Reason> {
        let is_listed = |declared: &Parameter<'_>| self.claimed.iter().any(|claimed| claimed.name == declared.name);
        // A map copies the declaration, so there another name in the place of a declared one is a mistake.
        let may_be_added = self.form != Form::Subset || self.declared.iter().all(is_listed);
        let (name, is_unnamed) = (claimed.name.unwrap_or_default(), is_positional && self.form == Form::Whole);
        let may_take =
            |it: &Wrapper<'t>| is_unnamed && it.changes_count || it.spells(name) || may_be_added && it.may_take(name);
        self.site.model.wrappers(self.callable).into_iter().find(may_take).map(|wrapper| wrapper.reason)
    }

    /// A fault in how many arguments are given, which a decorator may make up for.
    fn miscounted(&mut self, explanation: String) {
        match self.site.solver().doubt_of_count(self.callable) {
            Some(reason) => self.result.doubt(reason.to_string()),
            None => self.result.add(Difference::Mismatch, explanation),
        }
    }

    fn no_such(&mut self, claimed: &Parameter<'_>) {
        let explanation = format!("it has no parameter `{}`{}", collapse(claimed.label()), self.suggestion(claimed));
        self.result.blame(claimed, Difference::Mismatch, explanation);
    }

    /// The declared name that `claimed` is most like, of those that the skill does not write.
    fn suggestion(&self, claimed: &Parameter<'_>) -> String {
        let is_written = |name: &&str| self.claimed.iter().any(|written| written.name == Some(name));
        let unwritten = self.declared.iter().filter_map(|declared| declared.name).filter(|name| !is_written(name));
        let near =
            claimed.name.filter(|name| name.len() > 2).map(|name| near_names(name, unwritten)).unwrap_or_default();
        near.first().map(|name| format!(" (did you mean `{name}`?)")).unwrap_or_default()
    }

    fn out_of_order(&mut self, earlier: usize, later: usize) {
        let (first, second) = (self.declared[earlier].label(), self.declared[later].label());
        self.result.add(Difference::Mismatch, format!("`{first}` comes before `{second}`, not after it"));
    }

    fn by_name(&mut self, paired: &mut [bool]) {
        let mut furthest = None::<usize>;
        for claimed in self.claimed.iter().filter(|parameter| parameter.kind != ParameterKind::Unreadable) {
            let Some(index) = self.index_of(claimed) else {
                let is_positional = claimed.is_positional() && !claimed.optional;
                // `**kwargs` after named parameters is also written for "and so on".
                let is_shorthand = !claimed.is_single() && self.declared.len() >= self.claimed.len();
                if let Some(reason) = self.decorator_doubt(claimed, is_positional) {
                    self.result.doubt(reason.to_string());
                } else if self.site.dialect().arguments == ArgumentStyle::ByPosition
                    || self.callable.signature.has(ParameterKind::KeywordVariadic)
                    || is_positional && self.callable.signature.has(ParameterKind::Variadic)
                    || is_shorthand
                {
                    self.result.doubt(format!("`{}` may stand for other arguments", claimed.label()));
                } else {
                    self.no_such(claimed);
                }
                continue;
            };
            paired[index] = true;
            // No caller sees the order of keywords, and a subset that gives defaults reads as keywords.
            let declared = &self.declared[index];
            let is_keyword = self.form == Form::Names || self.form == Form::Keywords && claimed.optional;
            if declared.is_positional() && !is_keyword {
                match furthest {
                    Some(later) if later > index => self.out_of_order(index, later),
                    _ => furthest = Some(index),
                }
            }
            self.details(claimed, declared, self.site);
        }
    }

    fn by_position(&mut self, paired: &mut [bool]) {
        let anchors: Vec<_> = self.claimed.iter().map(|parameter| self.anchor(parameter)).collect();
        let (mut next, mut spread_until) = (0, 0);
        for (at, claimed) in self.claimed.iter().enumerate() {
            if at < spread_until {
                continue;
            }
            let unanchored = &self.claimed[at..at + anchors[at..].iter().take_while(|anchor| anchor.is_none()).count()];
            let limit =
                anchors[at..].iter().flatten().copied().find(|&index| index >= next).unwrap_or(self.declared.len());
            let free = (next..limit).find(|index| !anchors.contains(&Some(*index)));
            let index = match (anchors[at], free) {
                _ if claimed.kind == ParameterKind::Unreadable => {
                    next += usize::from(free.is_some());
                    continue;
                }
                (Some(index), _) if index + 1 < next => {
                    self.out_of_order(index, next - 1);
                    index
                }
                (Some(index), _) => index,
                (None, Some(index)) if self.is_spread(unanchored, index..limit) => {
                    self.props(unanchored, &self.declared[index]);
                    paired[index..limit].fill(true);
                    (next, spread_until) = (limit, at + unanchored.len());
                    continue;
                }
                (None, Some(index)) if self.declared[index].has_role_of(claimed) => {
                    self.note_rename(claimed, index);
                    index
                }
                (None, _) if self.may_absorb() || claimed.kind == ParameterKind::Variadic && free.is_some() => {
                    self.result.doubt(format!("`{}` may stand for other arguments", claimed.label()));
                    continue;
                }
                // An options object may be followed by its keys.
                (None, _)
                    if self
                        .declared
                        .last()
                        .is_some_and(|parameter| Props::of(parameter, self.site).get(claimed.name).is_some()) =>
                {
                    continue;
                }
                (None, _) => {
                    self.no_such(claimed);
                    continue;
                }
            };
            (paired[index], next) = (true, next.max(index + 1));
            if anchors[at].is_none() && self.could_be_another(claimed, index..limit) {
                self.result.doubt(format!("`{}` may be a later parameter", claimed.label()));
            } else {
                self.details(claimed, &self.declared[index], self.site);
            }
        }
    }

    fn note_rename(&mut self, claimed: &Parameter<'_>, index: usize) {
        // A lone word may be the type.
        let is_lone = claimed.name == Some(claimed.text);
        let is_type = is_lone && claimed.name == self.declared[index].written_type();
        let is_unclear = is_lone && !is_type && self.site.dialect().is_fully_typed();
        if is_unclear {
            self.result.doubt(format!("`{}` may be a name or a type", claimed.text));
        }
        let is_name = !is_type && !is_unclear && claimed.name != Some("_");
        if let (Some(written), Some(real), true) = (claimed.name, self.declared[index].name, is_name)
            && !["", written.trim_start_matches('_')].contains(&real.trim_start_matches('_'))
        {
            self.result.blame(claimed, Difference::Renamed, format!("`{written}` is named `{real}` in the source"));
        }
    }

    /// In a subset, a renamed parameter may be any of those that are free.
    fn could_be_another(&self, claimed: &Parameter<'_>, free: Range<usize>) -> bool {
        let fits = |declared: &Parameter<'t>| {
            claimed
                .written_type()
                .zip(declared.annotation)
                .is_none_or(|(a, b)| compare_types(a, b, self.site, Position::OptionalParameter) != Likeness::Different)
        };
        self.claimed.len() < self.declared.len()
            && !fits(&self.declared[free.start])
            && self.declared[free].iter().any(fits)
    }

    /// Whether `claimed` are the keys of the first of the `free` parameters, written out.
    fn is_spread(&self, claimed: &[Parameter<'_>], free: Range<usize>) -> bool {
        let declared = &self.declared[free.start];
        let is_the_whole = |parameter: &Parameter<'_>| {
            parameter.fields.is_some()
                || parameter.annotation.is_some() && parameter.written_type() == declared.written_type()
        };
        if !self.site.dialect().has_option_objects || claimed.first().is_some_and(is_the_whole) {
            return false;
        }
        let is_scalar = |written: &str| self.site.dialect().is_scalar(written) || written.ends_with("[]");
        let may_be_object = declared.fields.is_some()
            || declared.written_type().map_or(is_named_like_options(declared), |written| !is_scalar(written));
        let props = Props::of(declared, self.site);
        claimed.iter().any(|parameter| props.get(parameter.name).is_some())
            || may_be_object && claimed.len() > free.len()
    }

    fn props(&mut self, claimed: &[Parameter<'_>], declared: &Parameter<'t>) {
        let props = Props::of(declared, self.site);
        for claimed in claimed.iter().filter(|parameter| parameter.is_single() && parameter.name.is_some()) {
            match props.get(claimed.name) {
                Some((member, site)) => self.details(claimed, member, *site),
                None if props.is_complete && !matches!(claimed.name, Some("key" | "ref")) => {
                    self.result.blame(
                        claimed,
                        Difference::Mismatch,
                        format!("it takes no property `{}`", claimed.label()),
                    );
                }
                None => self.result.doubt(format!("the type that may hold `{}` is out of sight", claimed.label())),
            }
        }
    }

    fn details(&mut self, claimed: &Parameter<'_>, declared: &Parameter<'t>, site: Site<'t>) {
        self.result.is_proved = true;
        if claimed.text == declared.text {
            return;
        }
        let name = collapse(declared.label());
        if let Some((written, real)) =
            claimed.written_type().zip(declared.annotation).filter(|_| claimed.has_role_of(declared))
        {
            let takes_nothing = site.dialect().takes_nothing(declared);
            let position = if takes_nothing { Position::OptionalParameter } else { Position::Parameter };
            // Docs write `ctx, name string` without meaning that `ctx` is a string.
            let is_shared = claimed.name == Some(claimed.text);
            let is_exact = declared.is_single() || is_rest_type(written, site);
            match compare_types(written, real, site, position) {
                Likeness::Same => {}
                Likeness::Different if is_exact && !is_shared => {
                    self.result.blame(
                        claimed,
                        Difference::Mismatch,
                        format!("`{name}` is `{}`, not `{}`", collapse(real.text), collapse(written)),
                    );
                }
                _ => self.result.doubt(format!(
                    "`{}` may be another name for `{}`",
                    collapse(written),
                    collapse(real.text)
                )),
            }
        }
        if let Some(fields) = claimed.fields.as_deref().filter(|_| declared.is_single()) {
            self.props(fields, declared);
        }
        self.default(claimed, declared, site);
    }

    fn default(&mut self, claimed: &Parameter<'_>, declared: &Parameter<'t>, site: Site<'t>) {
        let (name, is_row) = (collapse(declared.label()), self.form == Form::Parameter);
        let is_nothing = |value| Constant::parse(site.language(), value) == Some(Constant::Nothing);
        // A table also writes "none" for "no default", and may describe one that the caller is to pass.
        let is_stated = |value| {
            Constant::parse(site.language(), value).is_some() && !is_nothing(value) && !site.dialect().is_fully_typed()
        };
        match (claimed.default, declared.default) {
            (Some(written), Some(real)) => match compare_defaults(written, real, site) {
                // A table gives the default that takes effect, which the body may substitute for `None`.
                Some(Likeness::Different) if is_row && is_nothing(real) => {
                    self.result.doubt(format!("the function may turn {real} into {written}"));
                }
                Some(Likeness::Different) => {
                    let explanation = format!("`{name}` defaults to {real}, not {written}");
                    self.result.blame(claimed, Difference::Default, explanation);
                }
                Some(Likeness::Unknown) => self.result.doubt(format!("`{written}` may be another name for `{real}`")),
                Some(Likeness::Same) | None => {}
            },
            (Some(written), None) if is_row && !(self.is_required(declared, site) && is_stated(written)) => {
                self.result.doubt(format!("the declaration shows no default to compare {written} with"));
            }
            // `name=value` in a list of keywords may be an example.
            (written, _)
                if claimed.optional
                    && self.is_required(declared, site)
                    && matches!(self.form, Form::Subset | Form::Whole | Form::Parameter)
                    && written != Some("...") =>
            {
                self.miscounted(format!("`{name}` is required, not optional"));
            }
            _ => {}
        }
    }

    fn is_required(&self, declared: &Parameter<'t>, site: Site<'t>) -> bool {
        site.solver().is_required(declared, site.scope)
    }

    fn omissions(&mut self, paired: &[bool]) {
        if let Some(unread) = self.claimed.iter().find(|parameter| parameter.kind == ParameterKind::Unreadable) {
            if !is_ellipsis(unread) {
                self.result.doubt(format!("`{}` is no parameter", collapse(unread.text)));
            }
            return;
        }
        let omitted: Vec<_> = self
            .declared
            .iter()
            .zip(paired)
            .filter(|(declared, paired)| !**paired && declared.is_single())
            .map(|(declared, _)| declared)
            .collect();
        let names = |list: &[&Parameter<'_>]| {
            list.iter().map(|parameter| format!("`{}`", collapse(parameter.label()))).collect::<Vec<_>>().join(", ")
        };
        let required: Vec<_> =
            omitted.iter().copied().filter(|parameter| self.is_required(parameter, self.site)).collect();
        let must_be_whole = self.form == Form::Whole
            && self
                .claimed
                .iter()
                .all(|parameter| !matches!(parameter.kind, ParameterKind::Variadic | ParameterKind::KeywordVariadic));
        if self.result.has(Difference::Mismatch) {
            return;
        }
        if must_be_whole && !required.is_empty() && self.result.doubt.is_none() {
            self.miscounted(format!("it also requires {}", names(&required)));
        } else if !omitted.is_empty() && self.result.doubt.is_none() {
            self.result.add(Difference::Partial, format!("it also takes {}", names(&omitted)));
        }
    }
}

fn is_named_like_options(parameter: &Parameter<'_>) -> bool {
    matches!(parameter.name, Some("props" | "options" | "opts" | "config"))
}

/// Whether `written` is the type of a rest parameter in the form that its language writes: of the list, or of an item.
fn is_rest_type(written: &str, site: Site<'_>) -> bool {
    let dialect = site.dialect();
    dialect.types_are_values || site.resolve_text(written).is_builtin(&[dialect.list]) == dialect.is_structural()
}

fn is_ellipsis(parameter: &Parameter<'_>) -> bool {
    matches!(parameter.text, "..." | "…")
}
