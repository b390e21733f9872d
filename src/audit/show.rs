//! `show`: what a library really has under a name.

use schemars::JsonSchema;
use serde::Serialize;

use super::results::{InstalledPackage, SkillReport};
use super::selection::Selection;
use super::session::Session;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::outcome::Outcome;
use crate::base::text::words;
use crate::rules::context::Context;
use crate::rules::placement;
use crate::semantic::examples::{Described, Description, Libraries, Member};
use crate::skill::{Layout, Skill};
use crate::source::SourceOptions;

/// The lines of its documentation that are given for the name itself. A member gets one.
const DOCUMENTED: usize = 8;

/// What [`show`] looks up.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ShowOptions {
    /// A module with any path behind it, as in `kiln.Oven.load`, or `PACKAGE:NAME` for a name anywhere in a package.
    pub name: String,
    /// The sources and packages, as for [`verify`](crate::verify).
    pub source: SourceOptions,
}

/// What a library has under one name.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Shown {
    /// `pass` if it is there, `fail` if it is not, `inconclusive` if that cannot be told, or `halted`.
    pub result: Outcome,
    /// Why there is nothing to show.
    pub error: Option<Error>,
    /// What may be meant in its place, the likeliest first.
    pub(crate) candidates: Vec<String>,
    /// The release that was read.
    pub(crate) package: Option<InstalledPackage>,
    /// The statement that imports it, or what it is a member of.
    pub(crate) import: Option<String>,
    /// The thing itself.
    pub(crate) declaration: Option<Declaration>,
    /// Its public members, by name.
    pub(crate) members: Vec<Declaration>,
}

/// One thing that a library declares.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub(crate) struct Declaration {
    /// Its name.
    pub name: String,
    /// Such as `class`, `method` or `module`.
    pub kind: &'static str,
    /// Its overloads, or else how it is declared.
    pub signatures: Vec<String>,
    /// The first lines of its documentation.
    pub documentation: Vec<String>,
    /// Whether every way to use it is marked so.
    pub deprecated: bool,
    /// The file in the library.
    pub file: Option<String>,
    /// The line in that file.
    pub line: Option<u32>,
}

/// Looks a name up in the libraries that [`verify`](crate::verify) would read: those of the skills in `selection` if
/// it names some, and else those that are at hand, or that any skill of the project has.
pub fn show(selection: &Selection, options: &ShowOptions) -> Shown {
    let session = Session::new(selection, selection.scope(), &options.source);
    let (name, is_named) = (options.name.trim(), !selection.skills.is_empty());
    let look = |layout: &Layout, load: &dyn Fn(&Layout) -> Result<Option<Skill>>| {
        let mut shown = None;
        let report = session.one(&Ok(layout.clone()), |layout, report| {
            shown = load(layout)?.map(|skill| look_up(&session, skill, name, report)).transpose()?.flatten();
            Ok(())
        });
        shown.or(report.error.map(|error| Shown::of(Outcome::Halted, error)))
    };
    let at_hand = || match Layout::blank(&session.folder) {
        _ if is_named => None,
        Ok(layout) => look(&layout, &|layout| Ok(Some(Skill::blank(layout.clone())))),
        Err(error) => Some(Shown::of(Outcome::Halted, error)),
    };
    let is_about_it = |skill: &Skill| {
        is_named || words(name).next().is_some_and(|first| skill.pages_and_files().any(|it| it.text().spells(first)))
    };
    let of_skills = || {
        let mut all = session.skills.iter().filter_map(|skill| match skill {
            Ok(layout) => look(layout, &|layout| Skill::load_any(layout).map(|it| Some(it).filter(is_about_it))),
            Err((_, error)) => is_named.then(|| Shown::of(Outcome::Halted, error.clone())),
        });
        // If one skill halts, the others are still asked.
        let first = all.next()?;
        if first.result == Outcome::Halted {
            all.find(|it| it.result != Outcome::Halted).or(Some(first))
        } else {
            Some(first)
        }
    };
    // Only a skill tells `--fetch` which release to get.
    let is_up_to_skills = options.source.fetch && options.source.packages.is_empty();
    let shown = if is_up_to_skills { of_skills().or_else(at_hand) } else { at_hand().or_else(of_skills) };
    shown.unwrap_or_else(|| {
        let cure = "start with the name that its package is imported by, and pass --package, --environment or --source";
        Shown::of(
            Outcome::Halted,
            Error::new(ErrorKind::InputMissing, format!("no library at hand has `{name}`"), cure),
        )
    })
}

/// `None` if its package is not among the libraries of `skill`.
fn look_up(session: &Session<'_>, skill: Skill, name: &str, report: &mut SkillReport) -> Result<Option<Shown>> {
    let opened = session.open(skill, report)?;
    let context = Context::new(&opened.skill, &opened.sources, session.options).with(&opened.supply);
    let cited = placement::parse_cited(&context).into_iter().map(|(_, file)| file).collect();
    let libraries =
        Libraries::new(context.model_for_examples(), cited, &context.libraries, Vec::new(), Default::default());
    let described = libraries.describe(name);
    opened.supply.downloads.require_named()?;
    let missing = |problem: String, cure: &str| Error::new(ErrorKind::InputMissing, problem, cure);
    Ok(Some(match described {
        Described::NotAtHand => return Ok(None),
        Described::Absent(problem, candidates) => {
            let near = (!candidates.is_empty()).then(|| format!("did you mean `{}`?", candidates.join("`, `")));
            let cure = near.as_deref().unwrap_or("leave out the last name to see what there is");
            Shown { error: Some(missing(problem, cure)), candidates, ..Shown::empty(Outcome::Fail) }
        }
        Described::Unknown(reason) => {
            let problem = format!("`{name}` can be neither found nor ruled out: {reason}");
            Shown::of(Outcome::Inconclusive, missing(problem, "leave out the last name to see what is declared"))
        }
        Described::Found(Description { release, own, import, members }) => Shown {
            package: Some(InstalledPackage::of(&release, opened.supply.wishes())),
            import,
            declaration: Some(Declaration::of(own, DOCUMENTED)),
            members: members.into_iter().map(|member| Declaration::of(member, 1)).collect(),
            ..Shown::empty(Outcome::Pass)
        },
    }))
}

impl Shown {
    fn empty(result: Outcome) -> Self {
        let (error, candidates, package, import, declaration, members) = Default::default();
        Self { result, error, candidates, package, import, declaration, members }
    }

    fn of(result: Outcome, error: Error) -> Self {
        Self { error: Some(error), ..Self::empty(result) }
    }
}

impl Declaration {
    fn of(member: Member<'_>, lines: usize) -> Self {
        let Member { name, kind, signatures, documentation, declaration, file, is_deprecated } = member;
        let first_paragraph =
            documentation.into_iter().skip_while(|line| line.is_empty()).take_while(|line| !line.is_empty());
        Self {
            name,
            kind,
            signatures,
            documentation: first_paragraph.take(lines).map(str::to_owned).collect(),
            deprecated: is_deprecated,
            file: declaration.map(|symbol| symbol.file).or(file).map(|file| file.path.clone()),
            line: declaration.map(|symbol| symbol.definition.line),
        }
    }
}
