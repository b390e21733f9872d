//! Whether one overload takes the arguments of a call. Names and numbers are checked, and never types.

use super::Sought;
use crate::base::text::{counted, mentions, words};
use crate::semantic::languages::{Arguments, Typing};
use crate::semantic::model::{Model, Reason};
use crate::semantic::signature::{Callable, Effect, Parameter, Role, Site, Wrapper};
use crate::syntax::example::{Argument, Call, Listing, Node};

pub(super) enum Fit<'a, 't> {
    Fits,
    Doubtful(Reason),
    Misfits(Vec<Misfit<'a, 't>>),
}

pub(super) struct Misfit<'a, 't> {
    /// The argument at fault; `None` for one that is missing.
    pub(super) at: Option<&'a str>,
    /// The keyword or option that is not taken.
    pub(super) key: Option<&'a str>,
    /// What the callee does, without its name.
    pub(super) explanation: String,
    pub(super) sought: Option<Sought<'t>>,
}

impl<'a, 't> Fit<'a, 't> {
    pub(super) fn misfits(&self) -> Option<&[Misfit<'a, 't>]> {
        if let Self::Misfits(misfits) = self { Some(misfits) } else { None }
    }

    pub(super) fn doubt(&self) -> Option<&Reason> {
        if let Self::Doubtful(reason) = self { Some(reason) } else { None }
    }
}

struct Fitting<'c, 'a, 't> {
    callable: &'c Callable<'t>,
    site: Site<'t>,
    wrappers: Vec<Wrapper<'t>>,
    misfits: Vec<Misfit<'a, 't>>,
    doubt: Option<Reason>,
}

/// `is_on_class` says that a method is reached through its class, and so is given its receiver as an argument.
pub(super) fn fit<'a, 't>(
    model: &'t Model<'t>,
    callable: &Callable<'t>,
    call: &Call<'a>,
    is_on_class: bool,
) -> Fit<'a, 't> {
    let (symbol, dialect) = (callable.symbol, callable.symbol.dialect());
    let wrappers = symbol.semantics().wrappers(model, callable);
    let mut fitting = Fitting { callable, site: callable.site(model), wrappers, misfits: Vec::new(), doubt: None };
    let is_unbound = is_on_class
        && callable.receiver.is_some()
        && callable.constructs.is_none()
        && !symbol.definition.is_static
        && dialect.typing != Typing::Structural;
    let mut positional: Vec<_> = call.arguments.iter().filter(|argument| argument.name.is_none()).collect();
    let keywords: Vec<_> = call.arguments.iter().filter_map(|argument| argument.name).collect();
    if is_unbound && positional.is_empty()
        || callable.signature.parameters.iter().any(|parameter| parameter.role == Role::Unreadable)
    {
        return Fit::Doubtful(Reason::Arguments(symbol.name().to_owned()));
    }
    positional.drain(..usize::from(is_unbound));
    let is_whole = call.listing == Listing::Whole;
    keywords.iter().for_each(|keyword| fitting.keyword(keyword));
    if dialect.has_option_objects && (is_whole || positional.len() == 1) {
        fitting.options(&positional);
    }
    if is_whole {
        fitting.count(&positional, &keywords);
    }
    match (fitting.misfits.is_empty(), callable.doubt.clone(), fitting.doubt) {
        (false, None, _) => Fit::Misfits(fitting.misfits),
        (false, Some(reason), _) | (true, _, Some(reason)) => Fit::Doubtful(reason),
        (true, _, None) => Fit::Fits,
    }
}

impl<'c, 'a, 't> Fitting<'c, 'a, 't> {
    fn plain(&self) -> impl Iterator<Item = &'c Parameter<'t>> + Clone + use<'c, 't> {
        self.callable.signature.parameters.iter().filter(|parameter| parameter.role == Role::Plain)
    }

    fn has(&self, role: Role) -> bool {
        self.callable.signature.parameters.iter().any(|parameter| parameter.role == role)
    }

    fn unknown_key(&mut self, key: &'a str, explanation: String, sought: Option<Sought<'t>>) {
        self.misfits.push(Misfit { at: Some(key), key: Some(key), explanation, sought });
    }

    fn keyword(&mut self, keyword: &'a str) {
        let named = self.plain().find(|parameter| parameter.name == Some(keyword));
        if named.is_some_and(|parameter| !parameter.positional_only) || self.has(Role::RestKeywords) {
            return;
        }
        let may_take = |wrapper: &&Wrapper<'t>| match &wrapper.effect {
            _ if mentions(wrapper.text, keyword) => true,
            Effect::Keywords(code) | Effect::Seen(code) => code.iter().any(|code| mentions(code, keyword)),
            Effect::Unseen | Effect::Dispatch => true,
        };
        match (self.wrappers.iter().find(may_take), named) {
            (Some(wrapper), _) => self.doubt = Some(wrapper.reason()),
            (None, Some(_)) => self.unknown_key(keyword, format!("takes `{keyword}` only by position"), None),
            (None, None) => {
                let known = Sought::Parameter(self.plain().filter_map(|parameter| parameter.name).collect());
                self.unknown_key(keyword, format!("takes no argument `{keyword}`"), Some(known));
            }
        }
    }

    fn count(&mut self, positional: &[&Argument<'a>], keywords: &[&str]) {
        let (symbol, dialect) = (self.callable.symbol, self.callable.symbol.dialect());
        let places = self.plain().filter(|parameter| !parameter.keyword_only).count();
        let takes_more = self.has(Role::Rest) || symbol.semantics().takes_more(self.callable);
        let surplus = positional.get(places).filter(|_| !takes_more);
        let is_given = |parameter: &&Parameter<'t>| parameter.name.is_some_and(|name| keywords.contains(&name));
        let missing = self.plain().skip(positional.len().min(places)).filter(|parameter| !is_given(parameter));
        let missing: Vec<_> = missing.filter(|parameter| self.is_required(parameter)).map(Parameter::label).collect();
        let (at, explanation) = match surplus {
            Some(argument) => {
                let noun = if dialect.arguments == Arguments::ByName { "positional argument" } else { "argument" };
                let most =
                    if places == 0 { format!("no {noun}") } else { format!("at most {}", counted(places, noun)) };
                (Some(argument.text), format!("takes {most}, but is given {}", positional.len()))
            }
            // An unknown keyword is most often the missing one, by another name.
            None if missing.is_empty() || !self.misfits.is_empty() || self.doubt.is_some() => return,
            None => (None, format!("also requires `{}`", missing.join("`, `"))),
        };
        match self.wrappers.iter().find(|wrapper| wrapper.may_change_count()) {
            Some(wrapper) => self.doubt = Some(wrapper.reason()),
            None => self.misfits.push(Misfit { at, key: None, explanation, sought: None }),
        }
    }

    /// Where types are structural, a parameter whose type may be `void` can be left out.
    fn is_required(&self, parameter: &Parameter<'t>) -> bool {
        let may_be_void = |written: &str| {
            let is_of_class = |word: &str| {
                self.site.has_type_parameter(word)
                    && !self.callable.signature.generics.is_some_and(|own| mentions(own, word))
            };
            let is_whole_type = words(written).count() == 1 || written.contains('|') && !written.contains("=>");
            is_whole_type && words(written).any(|word| matches!(word, "void" | "undefined") || is_of_class(word))
        };
        parameter.is_required()
            && (self.callable.symbol.dialect().typing != Typing::Structural
                || parameter.annotation.is_some_and(|written| !may_be_void(written)))
    }

    fn options(&mut self, positional: &[&Argument<'a>]) {
        for (argument, parameter) in positional.iter().zip(self.plain()) {
            if let Some(written) = parameter.annotation {
                self.keys(&argument.value, &[(self.site, written)]);
            }
        }
    }

    /// Checks an object literal that may be of any of these types, and the literals inside it.
    fn keys(&mut self, value: &Node<'a>, types: &[(Site<'t>, &'t str)]) {
        let Node::Object(entries) = value else { return };
        let Some(keys) = self.callable.symbol.semantics().keys(types) else {
            self.doubt = (!entries.is_empty()).then_some(Reason::Keys).or(self.doubt.take());
            return;
        };
        for (name, entry) in entries.iter().filter_map(|entry| Some((entry.name?, entry))) {
            let matching: Vec<_> = keys.iter().filter(|key| key.name == name).collect();
            if matching.is_empty() {
                self.unknown_key(name, format!("takes no option `{name}`"), Some(Sought::Key(types.to_vec())));
            } else if let Some(types) =
                matching.iter().map(|key| Some((key.site, key.written?))).collect::<Option<Vec<_>>>()
            {
                self.keys(&entry.value, &types);
            }
        }
    }
}
