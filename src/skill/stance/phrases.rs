//! `phrases.toml`, compiled one list at a time.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use regex_automata::meta::{Config, Regex};
use regex_automata::nfa::thompson::WhichCaptures;
use regex_automata::util::syntax;
use serde::Deserialize;

use crate::base::regex;

pub(super) static VOCABULARY: LazyLock<Vocabulary> =
    LazyLock::new(|| toml::from_str(include_str!("phrases.toml")).expect("phrases.toml is tested"));

#[derive(Deserialize)]
pub(super) struct Vocabulary {
    pub(super) symbols: Symbols,
    pub(super) directives: Directives,
    phrases: BTreeMap<String, Vec<String>>,
}

#[derive(Deserialize)]
pub(super) struct Symbols {
    pub(super) cross: String,
    pub(super) tick: String,
}

#[derive(Deserialize)]
pub(super) struct Directives {
    pub(super) fence_tag: Vec<String>,
    pub(super) whole_fence: Vec<String>,
    pub(super) one_statement: Vec<String>,
    pub(super) misuse: Vec<String>,
}

/// One list of `phrases.toml`.
pub(super) struct Phrases {
    name: &'static str,
    compiled: OnceLock<Regex>,
}

macro_rules! lists {
    ($($list:ident)*) => {
        $(pub(super) static $list: Phrases = Phrases { name: stringify!($list), compiled: OnceLock::new() };)*

        #[test]
        fn every_list_compiles() {
            $(assert!(!$list.occur_in("zebra crossing"), "{}", $list.name);)*
        }
    };
}

lists!(
    WRONG_LABEL TROUBLE_LABEL PREDECESSOR OLD_LABEL RIGHT_LABEL
    FAILS IS_GONE ABOUT_CODE SURELY_FAILS SURELY_GONE ERROR_OUTPUT CONDITION NO_CONDITION CURE CONTRAST
    ADVICE NO_ADVICE BEFORE_A_NAME
    BELOW_VERSION SINCE_VERSION ONLY_VERSION VERSION_ASIDE OTHER_VERSION BEFORE_A_VERSION
    HISTORY MISTAKES NO_HISTORY BEFORE_A_DATE HINT_OF_OLD
    HEDGE_BEFORE HEDGE_AFTER INSTRUCTION OF_THE_PAST
);

impl Phrases {
    pub(super) fn occur_in(&self, spelling: &str) -> bool {
        self.pattern().is_match(spelling.as_bytes())
    }

    pub(super) fn first_in(&self, spelling: &str) -> Option<Range<usize>> {
        self.all_in(spelling).next()
    }

    pub(super) fn all_in(&self, spelling: &str) -> impl Iterator<Item = Range<usize>> {
        self.pattern().find_iter(spelling.as_bytes()).map(|found| found.range())
    }

    fn pattern(&self) -> &Regex {
        self.compiled.get_or_init(|| {
            let whole_words = format!("(?:^| ){}(?: |$)", any_of(&self.name.to_lowercase()));
            // A list is long and a sentence short, so compiling costs more than all searches together.
            let plain = Config::new().which_captures(WhichCaptures::Implicit).auto_prefilter(false).onepass(false);
            let of_bytes = syntax::Config::new().unicode(false).utf8(false);
            Regex::builder()
                .configure(plain.utf8_empty(false))
                .syntax(of_bytes)
                .build(&whole_words)
                .expect("phrases.toml is tested")
        })
    }
}

/// The list as one expression, with the lists that it names written out.
fn any_of(list: &str) -> String {
    let alternatives = VOCABULARY.phrases[list].join("|");
    let expanded = regex!(r"\{([a-z_]+)\}").replace_all(&alternatives, |name: &regex::Captures<'_>| any_of(&name[1]));
    format!("(?:{expanded})")
}
