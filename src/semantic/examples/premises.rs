//! How far a guess at a name holds: at a variable of an earlier fence, or at a name in a sentence.

use rustc_hash::{FxHashMap, FxHashSet};

use super::evaluation::Evaluation;
use super::uses::{Ending, Use};
use super::values::{Evaluated, Premise};
use super::variables::{Bound, Imports};
use crate::base::regex;
use crate::base::text::{is_among, words};
use crate::semantic::ty::Type;

/// Libraries that skills set beside their own, with variables and classes of the same names.
const RIVALS: &str = "pandas polars pyspark spark dask cudf modin dplyr numpy jax torch pytorch tensorflow keras \
    requests httpx aiohttp flask django fastapi express fastify koa hono jest vitest mocha puppeteer playwright \
    selenium cypress prisma drizzle typeorm sequelize mongoose moment dayjs matplotlib plotly networkx igraph \
    openai anthropic yup joi zod valibot redux react vue svelte angular browser";

/// A framework hands its handlers values of these names, so in another section they are seldom the same.
const HANDED_IN: &str = "request req response res ctx context event error";

impl<'t> Evaluation<'_, '_, 't> {
    pub(super) fn note_binding(&mut self, name: &str, value: &Evaluated<'t>) {
        if !self.variables.is_awaited(name) {
            return;
        }
        let solver = self.solver();
        let plain = |ty: Type<'t>| ty.class_type().map_or(ty, |it| solver.instance_of_symbol(it.class));
        let known =
            Vec::from_iter(solver.receivers(value.ty).into_iter().filter(|ty| ty.reason().is_none()).map(plain));
        let bound = match value.trail {
            None => Bound::Differently,
            Some(_) if known.is_empty() => Bound::Nothing,
            Some(_) => Bound::To(known),
        };
        self.variables.note(name, bound);
    }

    /// A variable of another page that is asked for one common word, as in `client.close()`, may be anything.
    fn drop_bare_guesses(&mut self) {
        let guessed = |used: &Use<'t>| {
            used.premises.all().iter().find(|it| it.holds_until == Premise::OF_ANOTHER_PAGE).map(|it| it.name.clone())
        };
        let mut asked = FxHashMap::<_, FxHashSet<_>>::default();
        for used in &self.uses {
            guessed(used)
                .into_iter()
                .for_each(|name| _ = asked.entry(name).or_default().insert(self.example.slice(&used.at)));
        }
        let is_compound = |word: &&str| regex!("[a-z]_?[A-Z]|[a-z]_[a-z]").is_match(word);
        let is_telling = |words: &FxHashSet<&str>| words.len() > 1 || words.iter().any(is_compound);
        self.uses.retain(|used| guessed(used).is_none_or(|name| is_telling(&asked[&name])));
    }

    /// Takes back each accusation that rests on a guess which this piece of code does not bear out.
    pub(super) fn weigh_premises(&mut self) {
        self.drop_bare_guesses();
        let is_guessed = |used: &Use<'t>| used.fails() && !used.premises.all().is_empty();
        if !self.uses.iter().any(is_guessed) {
            return;
        }
        let verified = self.uses.iter().filter(|used| matches!(used.ending, Ending::Holds));
        let supported = FxHashSet::from_iter(verified.flat_map(|used| used.premises.all()).map(|it| it.name.clone()));
        let is_unsupported = |it: &&Premise| {
            self.setting.line >= it.holds_until && (!supported.contains(&it.name) || is_among(HANDED_IN, &it.name))
        };
        let around =
            format!("{} {}", (self.setting.words)(), self.example.comments().collect::<String>()).to_lowercase();
        let rivals = FxHashSet::from_iter(words(&around).filter(|word| is_among(RIVALS, word)));
        for used in self.uses.iter_mut().filter(|used| is_guessed(used)) {
            let rival = rivals.iter().filter(|rival| !used.release.name.contains(*rival)).min();
            if let Some(premise) = used.premises.all().iter().find(is_unsupported) {
                let name = &premise.name;
                used.ending =
                    Ending::Unverifiable(format!("`{name}` is of an earlier section, and may be another here"));
            } else if let Some(rival) = rival {
                used.ending = Ending::Unverifiable(format!("it may be code for `{rival}`, which the page names there"));
            }
        }
    }
}

impl<'t> Imports<'_, 't> {
    /// Once all of its page has run: takes back the verdict on a use of a variable that the page binds in two ways.
    pub(crate) fn review(&self, used: &mut Use<'t>) {
        if let Some(premise) = used.premises.all().iter().find(|premise| self.is_bound_differently(&premise.name)) {
            used.ending = Ending::Unverifiable(format!("the page binds `{}` in several ways", premise.name));
            used.awaiting = None;
        }
    }
}
