//! A change between two commits, in SKF's types and categories.

use schemars::JsonSchema;
use serde::Serialize;

use super::Claim;
use crate::base::severity::Severity;
use crate::rules::finding::{Excerpt, Location};
use crate::rules::registry::Rule;
use crate::semantic::changes::{Note, Shift, Subject};
use crate::skill::Skill;
use crate::source::Since;

/// What happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub(crate) enum ChangeType {
    /// It is gone, or no longer public.
    Removed,
    /// The same code has another name.
    Renamed,
    /// It is declared in another file.
    Moved,
    /// It differs as the category says.
    Changed,
    /// It is newly marked as deprecated, or hidden from the docs.
    Deprecated,
    /// It is newly public.
    Added,
}

/// What it happened to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub(crate) enum ChangeCategory {
    /// An export as a whole.
    Export,
    /// A module as a whole.
    Module,
    /// A script, asset or document that the skill copies.
    File,
    /// A skill of a composed stack.
    Constituent,
    /// The kind of export, async-ness, or the order, names or passing of parameters.
    Signature,
    /// A parameter that is gone.
    ParameterCount,
    /// A parameter's type.
    ParameterType,
    /// The return type.
    ReturnType,
    /// The bases of a type, or the traits that it implements.
    Inheritance,
    /// The public members of a type, or what an alias stands for.
    Interface,
    /// A parameter's default.
    DefaultValue,
    /// A parameter that is newly required.
    RequiredParameter,
    /// A parameter that is new and optional, or newly optional.
    OptionalParameter,
    /// The code, or a part of the declaration that is not known to break its users.
    Implementation,
    /// The line alone.
    Location,
}

/// How far a skill has drifted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub(crate) enum DriftScore {
    /// No change.
    Clean,
    /// Only Low changes.
    Minor,
    /// A Medium or High change.
    Significant,
    /// A Critical change.
    Critical,
}

impl DriftScore {
    pub(crate) fn of(changes: &[Change]) -> Self {
        match changes.iter().map(|change| change.severity).max() {
            None | Some(Severity::Info) => Self::Clean,
            Some(Severity::Low) => Self::Minor,
            Some(Severity::Medium | Severity::High) => Self::Significant,
            Some(Severity::Critical) => Self::Critical,
        }
    }

    /// The name in reports.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Clean => "CLEAN",
            Self::Minor => "MINOR",
            Self::Significant => "SIGNIFICANT",
            Self::Critical => "CRITICAL",
        }
    }
}

/// Where something stands at one commit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub(crate) struct Place {
    /// The path as the skill would cite it.
    pub file: String,
    /// The line of the name; null for a whole file.
    pub line: Option<u32>,
    /// The declaration, on one line.
    pub signature: Option<String>,
}

/// A line of the skill's Markdown.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub(crate) struct SkillLine {
    /// Where the name stands.
    #[serde(flatten)]
    pub location: Location,
    /// The line, or the part of a long one around the name.
    pub text: String,
}

impl SkillLine {
    /// The lines of some places, in order and once each.
    pub(super) fn all<'t>(skill: &Skill, places: impl IntoIterator<Item = Claim<'t>>) -> Vec<Self> {
        let mut places: Vec<_> = places.into_iter().collect();
        places.sort_by_key(|(document, span)| (&document.path, span.start));
        places.dedup_by_key(|(document, span)| (&document.path, document.text.line_of(span.start)));
        let line = |(document, span): Claim<'t>| Self {
            location: Location::of(skill, document, span.start),
            text: Excerpt::of(&document.text, &span).text,
        };
        places.into_iter().map(line).collect()
    }
}

/// The gravest change of one export, copied file or constituent.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub(crate) struct Change {
    /// Its name in the skill.
    pub export: String,
    /// What happened.
    #[serde(rename = "type")]
    pub kind: ChangeType,
    /// What it happened to.
    pub category: ChangeCategory,
    /// How grave it is.
    pub severity: Severity,
    /// The rule of the finding that reports it.
    pub rule: Rule,
    /// The index of its entry in the map.
    pub entry_index: Option<usize>,
    /// Each thing that differs, gravest first.
    pub details: Vec<String>,
    /// The other exports that have this change too, since they inherit what it is about.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reaches: Vec<String>,
    /// At the pin.
    pub old: Option<Place>,
    /// At the later commit.
    pub new: Option<Place>,
    /// The lines of the skill that mean it.
    pub mentions: Vec<SkillLine>,
    /// The lines of examples that fail because of it.
    pub broken_examples: Vec<SkillLine>,
    /// What made a Critical or High change; null where the history is not at hand.
    pub since: Option<Since>,
    /// What `details` puts into words.
    #[serde(skip)]
    pub(super) differences: Vec<Difference>,
}

/// One thing that differs.
#[derive(Clone, Debug)]
pub(super) struct Difference {
    pub(super) kind: ChangeType,
    pub(super) category: ChangeCategory,
    pub(super) subject: Subject,
    pub(super) detail: String,
    /// It may break users, though it is not graded so.
    pub(super) is_unproved: bool,
}

impl Difference {
    pub(super) fn new(kind: ChangeType, category: ChangeCategory, detail: impl Into<String>) -> Self {
        Self { kind, category, subject: Subject::default(), detail: detail.into(), is_unproved: false }
    }

    pub(super) fn changed(category: ChangeCategory, detail: impl Into<String>) -> Self {
        Self::new(ChangeType::Changed, category, detail)
    }

    /// `None` if the line is the same.
    pub(super) fn of_lines(old: u32, new: u32) -> Option<Self> {
        (old != new).then(|| Self::changed(ChangeCategory::Location, format!("it is on line {new}, not {old}")))
    }

    pub(super) fn of_note(Note { shift, subject, words }: Note) -> Self {
        Self { subject, ..Self::of_shift(shift, words) }
    }

    /// The same, for something that was never part of the library's API.
    pub(super) fn of_hidden(self) -> Self {
        let detail = format!("{}, though it was hidden from the docs", self.detail);
        Self { subject: self.subject, ..Self::changed(ChangeCategory::Implementation, detail) }
    }

    /// Whether `other`, which was found at another commit, may be this on its way to what it now is.
    pub(super) fn is_stage_of(&self, other: &Self) -> bool {
        let (own, others) = (&self.subject, &other.subject);
        match self.rule() {
            // An export that was renamed may be removed later.
            Rule::ExportRemoved => other.rule() == Rule::ExportRemoved,
            _ if (self.kind, self.category, &own.parameter) != (other.kind, other.category, &others.parameter) => false,
            _ if !own.members.is_empty() => own.members.iter().any(|member| others.members.contains(member)),
            _ if !others.members.is_empty() => false,
            _ => own.parameter.is_some() || self.category == ChangeCategory::ReturnType || self.detail == other.detail,
        }
    }

    /// Whether it may make a use ill-typed: it is about a parameter's type, or about the type parameters.
    pub(super) fn may_reject_types(&self) -> bool {
        matches!(self.category, ChangeCategory::ParameterType | ChangeCategory::Signature)
            || self.is_unproved && (self.subject.parameter.is_some() || self.subject.members.is_empty())
    }

    pub(super) fn is_about(&self, name: &str) -> bool {
        self.subject.parameter.as_deref() == Some(name) || self.subject.members.iter().any(|it| it.name == name)
    }

    fn of_shift(shift: Shift, detail: String) -> Self {
        let category = match shift {
            Shift::Hidden | Shift::Deprecated => {
                return Self::new(ChangeType::Deprecated, ChangeCategory::Export, detail);
            }
            Shift::Unproved => {
                return Self { is_unproved: true, ..Self::changed(ChangeCategory::Implementation, detail) };
            }
            Shift::Harmless => ChangeCategory::Implementation,
            Shift::OptionalParameter => ChangeCategory::OptionalParameter,
            Shift::DefaultValue => ChangeCategory::DefaultValue,
            Shift::RequiredParameter => ChangeCategory::RequiredParameter,
            Shift::Inheritance => ChangeCategory::Inheritance,
            Shift::Interface => ChangeCategory::Interface,
            Shift::Shape => ChangeCategory::Signature,
            Shift::ReturnType => ChangeCategory::ReturnType,
            Shift::ParameterType => ChangeCategory::ParameterType,
            Shift::ParameterGone => ChangeCategory::ParameterCount,
        };
        Self::changed(category, detail)
    }

    pub(super) fn rule(&self) -> Rule {
        use {ChangeCategory as Of, ChangeType as Type};
        match (self.kind, self.category) {
            (Type::Removed, Of::File) => Rule::FileRemoved,
            (_, Of::File) => Rule::FileChanged,
            (Type::Removed, Of::Constituent) => Rule::ConstituentRemoved,
            (_, Of::Constituent) => Rule::ConstituentChanged,
            (Type::Removed | Type::Renamed, _) => Rule::ExportRemoved,
            (Type::Moved, _) => Rule::ExportMoved,
            (Type::Deprecated, _) => Rule::ExportDeprecated,
            (Type::Added, _) => Rule::ExportAdded,
            (Type::Changed, Of::DefaultValue | Of::RequiredParameter) => Rule::ArgumentsChanged,
            (Type::Changed, Of::OptionalParameter) => Rule::OptionAdded,
            (Type::Changed, Of::Implementation) => Rule::ImplementationChanged,
            (Type::Changed, Of::Location) => Rule::LocationChanged,
            (Type::Changed, _) => Rule::ContractChanged,
        }
    }
}

impl Change {
    /// Whether nothing differs but its file or line.
    pub(crate) fn is_place_only(&self) -> bool {
        self.differences.iter().all(|difference| matches!(difference.rule(), Rule::ExportMoved | Rule::LocationChanged))
    }

    /// `None` if nothing differs. Of two differences that are as grave, the first names the change.
    pub(super) fn of(export: &str, mut differences: Vec<Difference>) -> Option<Self> {
        differences.sort_by_key(|difference| std::cmp::Reverse(difference.rule().severity()));
        let gravest = differences.first()?;
        Some(Self {
            export: export.to_owned(),
            kind: gravest.kind,
            category: gravest.category,
            severity: gravest.rule().severity(),
            rule: gravest.rule(),
            entry_index: None,
            old: None,
            new: None,
            mentions: Vec::new(),
            broken_examples: Vec::new(),
            since: None,
            reaches: Vec::new(),
            details: differences.iter().map(|difference| difference.detail.clone()).collect(),
            differences,
        })
    }
}
