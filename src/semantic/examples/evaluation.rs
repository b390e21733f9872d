//! The state of one fence while it is run, and the uses that it has met.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::awaiting::Handlings;
use super::idioms::is_placeholder;
use super::libraries::Libraries;
use super::pairing::Pairing;
use super::surroundings::Surroundings;
use super::uses::{Ending, Evidence, Use};
use super::values::{Evaluated, Trail};
use super::variables::{Imports, Meaning, Variables, looked_into};
use crate::base::text::Span;
use crate::semantic::languages::dialect::{Dialect, dialect};
use crate::semantic::languages::{Home, semantics};
use crate::semantic::model::{Inference, Model, Solver};
use crate::semantic::reason::Reason;
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::Type;
use crate::syntax::example::Example;

/// Why some code, which uses these names, is not meant to work with the library of this name and version.
type Stance<'i> = &'i dyn Fn(&str, &[&str], (&str, Option<&str>)) -> Option<String>;

/// Where some code stands on its page, and what the page says of it.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'i> {
    pub(crate) stance: Stance<'i>,
    /// Its line, and the first that is behind its section.
    pub(crate) line: u32,
    pub(crate) section_end: u32,
    /// Its headings, and the words beside it.
    pub(crate) words: &'i dyn Fn() -> String,
    pub(crate) pairing: Pairing,
}

impl Setting<'_> {
    /// For code that is not the page's own, of which the page says nothing.
    pub(crate) fn unmarked(self) -> Self {
        Self { stance: &|_, _, _| None, ..self }
    }
}

const GUARDED: &str = "the example allows for it to fail";

/// `'e` is the life of the examples' trees.
pub(crate) struct Evaluation<'i, 'e, 't> {
    pub(super) libraries: &'i Libraries<'t>,
    pub(super) surroundings: &'i Surroundings<'e>,
    pub(super) example: &'e Example<'e>,
    pub(super) setting: Setting<'i>,
    pub(super) variables: Variables<'i, 'e, 't>,
    /// The type of all that is the reader's own.
    own: Type<'t>,
    /// What `super` is an instance of, in a method of the reader's class.
    pub(super) base: Option<Evaluated<'t>>,
    /// The variables that are more than handed on: a member, an item or a call of them is used.
    pub(super) looked_into: FxHashSet<&'e str>,
    pub(super) inference: Inference,
    /// The values that the present block may give; `None` where nothing takes them.
    pub(super) tails: Option<Vec<Evaluated<'t>>>,
    /// How many guards stand around the present node.
    guards: usize,
    /// Where names have been judged. Those of one import share their module.
    judged: FxHashSet<usize>,
    /// The calls that are a whole statement, or a link without arguments in one, by their addresses.
    pub(super) bare_calls: FxHashSet<usize>,
    pub(super) handlings: Handlings<'e>,
    pub(super) uses: Vec<Use<'t>>,
    pub(super) not_at_hand: Vec<String>,
}

impl<'i, 'e, 't> Evaluation<'i, 'e, 't> {
    pub(crate) fn new(
        (libraries, surroundings): (&'i Libraries<'t>, &'i Surroundings<'e>),
        example: &'e Example<'e>,
        imports: &'i mut Imports<'e, 't>,
        setting: Setting<'i>,
    ) -> Self {
        let (language, body) = (example.language, &example.ast.body);
        Self {
            libraries,
            surroundings,
            example,
            setting,
            variables: Variables::new(imports, body, dialect(language)),
            own: libraries.model.solver(language).unknown(Reason::Reader),
            base: None,
            looked_into: looked_into(body),
            inference: Inference::Bodies,
            tails: None,
            guards: 0,
            judged: FxHashSet::default(),
            bare_calls: FxHashSet::default(),
            handlings: Handlings::of(body),
            uses: Vec::new(),
            not_at_hand: Vec::new(),
        }
    }

    /// The uses in a fence, and the packages that it imports and that are not at hand.
    pub(crate) fn run(mut self) -> (Vec<Use<'t>>, Vec<String>) {
        let (libraries, surroundings, language) = (self.libraries, self.surroundings, self.example.language);
        self.block(&self.example.ast.body);
        self.weigh_premises();
        let is_paired = self.is_paired();
        let meaning = |name: &str| {
            // Where all code stands in functions, a later fence may go on with one of their variables.
            let may_be_variable = dialect(language).is_fully_typed() && surroundings.assigned.contains(name);
            match may_be_variable || surroundings.is_ambiguous(libraries, language, name) {
                _ if dialect(language).is_global(name) => Meaning::Open,
                true if is_paired => Meaning::Likely,
                true => Meaning::Open,
                false => Meaning::Sure,
            }
        };
        let lost = self.solver().unknown(Reason::Namesake);
        self.variables.finish(self.setting.section_end, meaning, lost);
        (self.uses, self.not_at_hand)
    }

    /// Runs code of another fence for its value alone.
    pub(super) fn unrecorded<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let kept = (std::mem::take(&mut self.uses), std::mem::take(&mut self.judged));
        let stance = std::mem::replace(&mut self.setting.stance, &|_, _, _| None);
        let result = run(self);
        ((self.uses, self.judged), self.setting.stance) = (kept, stance);
        result
    }

    pub(super) fn model(&self) -> &'t Model<'t> {
        self.libraries.model
    }

    /// A new one, with all of its limits.
    pub(super) fn solver(&self) -> Solver<'t> {
        Solver { inference: self.inference, ..self.model().solver(self.example.language) }
    }

    pub(super) fn reading<T>(&mut self, inference: Inference, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.inference, inference);
        let result = run(self);
        self.inference = outer;
        result
    }

    pub(super) fn semantics(&self) -> &'static dyn Home {
        semantics(self.example.language)
    }

    pub(super) fn dialect(&self) -> &'static Dialect {
        dialect(self.example.language)
    }

    pub(super) fn own(&self) -> Evaluated<'t> {
        Evaluated { ty: self.own, trail: None }
    }

    /// A value that may be any of these.
    pub(super) fn either(&self, all: &[Evaluated<'t>]) -> Evaluated<'t> {
        let excused = all.iter().find(|value| value.excuse().is_some());
        let trail = excused.into_iter().chain(all).find_map(|value| value.trail.clone());
        Evaluated { ty: self.solver().union(all.iter().map(|value| value.ty)), trail }
    }

    pub(super) fn guarded<T>(&mut self, is_guarded: bool, run: impl FnOnce(&mut Self) -> T) -> T {
        self.guards += usize::from(is_guarded);
        let result = stacker::maybe_grow(256 << 10, 4 << 20, || run(self));
        self.guards -= usize::from(is_guarded);
        result
    }

    pub(super) fn is_paired(&self) -> bool {
        self.setting.pairing == Pairing::Paired
    }

    pub(super) fn is_guarded(&self) -> bool {
        self.guards > 0
    }

    /// Why the code at `span`, which uses `names` of a library, need not work.
    pub(super) fn excuse(&self, span: &Span, names: &[&str], trail: &Trail<'t>) -> Option<String> {
        self.marked(span, names, trail).or_else(|| self.is_guarded().then(|| GUARDED.to_owned()))
    }

    /// The same, as far as the skill's words say so.
    pub(super) fn marked(&self, span: &Span, names: &[&str], trail: &Trail<'t>) -> Option<String> {
        let library = (trail.release.name.as_str(), trail.release.version.as_deref());
        (self.setting.stance)(self.example.slice(span), names, library).or_else(|| trail.excuse.clone())
    }

    /// Notes the use of a name, unless it has been noted.
    pub(super) fn record(&mut self, at: &Span, trail: &Trail<'t>, declaration: Option<Symbol<'t>>, ending: Ending<'t>) {
        if self.judged.insert(at.start) {
            self.add_use(at, trail, declaration, ending, false);
        }
    }

    pub(super) fn record_call(
        &mut self,
        at: &Span,
        callee: &Trail<'t>,
        declaration: Option<Symbol<'t>>,
        ending: Ending<'t>,
    ) {
        self.add_use(at, callee, declaration, ending, true);
    }

    fn add_use(
        &mut self,
        at: &Span,
        trail: &Trail<'t>,
        declaration: Option<Symbol<'t>>,
        ending: Ending<'t>,
        is_call: bool,
    ) {
        let (word, is_at_fault) = (self.example.slice(at), matches!(ending, Ending::Fails(_) | Ending::Deprecated));
        let ending = match (ending, is_at_fault.then(|| self.excuse(at, &[word], trail)).flatten()) {
            (Ending::Deprecated, Some(_)) => Ending::Holds,
            (_, Some(excuse)) => Ending::Unverifiable(excuse),
            (Ending::Fails(_), None) if !word.contains(['{', '(']) && is_placeholder(word) => {
                Ending::Unverifiable("it may stand for another name".into())
            }
            (ending, None) => ending,
        };
        let (export, release) = (trail.export().to_owned(), Arc::clone(&trail.release));
        let (path, premises) = (trail.path.clone(), trail.premises.clone());
        let evidence = if trail.follows_fault { Evidence::AfterFault } else { Evidence::None };
        let (at, callee, awaiting) = (at.clone(), None, None);
        self.uses.push(Use {
            at,
            export,
            path,
            is_call,
            evidence,
            giver: trail.giver.clone(),
            callee,
            awaiting,
            release,
            declaration,
            ending,
            premises,
        });
    }
}
