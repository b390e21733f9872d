//! What an author has said of some code.

use std::fmt;

use crate::base::text::{collapse, mentions};

/// The characters of an author's words that a reason repeats.
const QUOTED: usize = 60;

/// Its `Display` is the reason why a claim under it is not refuted.
#[derive(Clone, Debug)]
pub(crate) struct Mark {
    pub(super) kind: Kind,
    /// The word before a bare number. The number is a version of the library only if this is its name.
    pub(super) owner: Option<String>,
    /// What holds in its place if that word names no library.
    otherwise: Option<Box<Mark>>,
    quote: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// It is meant to work, whatever was said before.
    Right,
    Wrong,
    /// It worked once.
    Old,
    /// It stands in a section that sets old or wrong code beside good code.
    History,
    /// Advice names it as what not to write.
    Named,
    /// Its sentence may deny it, or set it against other code.
    Hedged,
    /// The author asks that it be passed over.
    Ignored,
    For(Versions),
}

/// The versions that some code is for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Versions {
    /// Those that start so, as opposed to others on the same page.
    Only(Vec<u64>),
    /// Those that start so, which the whole page is about.
    Covered(Vec<u64>),
    Below(Vec<u64>),
    Since(Vec<u64>),
}

/// The leading numbers of `v1.2.x`.
pub(super) fn numbers(version: &str) -> Vec<u64> {
    let parts = version.trim_start_matches(|c: char| !c.is_ascii_digit()).split('.');
    parts.map_while(|part| part.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()).collect()
}

impl Versions {
    /// Whether they may leave out the version that was read. An unknown one is taken to be recent.
    fn may_exclude(&self, read: Option<&str>) -> bool {
        let Some(read) = read.map(numbers).filter(|read| !read.is_empty()) else {
            return matches!(self, Self::Only(_) | Self::Below(_));
        };
        match self {
            Self::Only(start) | Self::Covered(start) => !read.starts_with(start),
            Self::Below(bound) => read >= *bound,
            Self::Since(first) => read < *first,
        }
    }
}

impl Mark {
    pub(super) fn new(kind: Kind, words: &str) -> Self {
        let words = collapse(&words[..words.floor_char_boundary(8 * QUOTED)]);
        let cut = words.char_indices().nth(QUOTED).map(|(end, _)| format!("{}…", &words[..end]));
        Self { kind, owner: None, otherwise: None, quote: cut.unwrap_or(words) }
    }

    pub(super) fn about(self, owner: Option<String>) -> Self {
        Self { owner, ..self }
    }

    /// What holds where it stands inside the reach of `outer`.
    pub(super) fn within(self, outer: Option<&Self>) -> Self {
        match outer.filter(|outer| self.is_aside() && outer.may_excuse()) {
            Some(outer) if matches!(self.kind, Kind::For(Versions::Since(_))) => outer.clone(),
            Some(outer) => Self { otherwise: Some(outer.otherwise.clone().unwrap_or(Box::new(outer.clone()))), ..self },
            None => self,
        }
    }

    /// As the title or the name of a page has it, where a version is set against no other.
    pub(super) fn of_whole_page(self) -> Self {
        match self.kind {
            Kind::For(Versions::Only(series)) => Self { kind: Kind::For(Versions::Covered(series)), ..self },
            _ => self,
        }
    }

    /// Why its code need not work with this version of the library that goes by these names.
    pub(crate) fn excuse(&self, names: &[&str], version: Option<&str>) -> Option<&Self> {
        let is_library =
            |owner: &String| names.iter().any(|name| mentions(&name.to_lowercase().replace('_', "-"), owner));
        if self.owner.as_ref().is_none_or(is_library) {
            self.excuses_version(version).then_some(self)
        } else {
            self.otherwise.as_ref()?.excuse(names, version)
        }
    }

    /// Whether it excuses its code from some library.
    pub(super) fn may_excuse(&self) -> bool {
        self.otherwise.is_some() || self.excuses_version(None)
    }

    fn excuses_version(&self, version: Option<&str>) -> bool {
        match &self.kind {
            Kind::Right => false,
            Kind::For(versions) => versions.may_exclude(version),
            Kind::Wrong | Kind::Old | Kind::History | Kind::Named | Kind::Hedged | Kind::Ignored => true,
        }
    }

    /// A note on the version that brought a feature, or a number that may be no version, ends no other mark.
    pub(super) fn is_aside(&self) -> bool {
        matches!(self.kind, Kind::For(Versions::Since(_))) || self.owner.is_some()
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self.kind {
            Kind::Right => "it is marked as right",
            Kind::Wrong => "it is marked as wrong",
            Kind::Old => "it is marked as old",
            Kind::History => "its section may show old or wrong code",
            Kind::Named => "the skill advises against it",
            Kind::Hedged => "its sentence may not mean it to work",
            Kind::Ignored => "it is marked to be ignored",
            Kind::For(_) => "it is marked as for another version",
        };
        write!(f, "{what} (\"{}\")", self.quote)
    }
}
