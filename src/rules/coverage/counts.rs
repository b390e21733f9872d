//! The counts in `metadata.json`, against each other and against what the skill's pages spell.

use super::{Pages, listed, some_of};
use crate::base::text::Span;
use crate::rules::finding::Finding;
use crate::rules::registry::Rule;
use crate::skill::{Metadata, Skill};

/// The share of the largest count by which the smallest may fall short of it.
const TOLERANCE: f64 = 0.1;

/// One way in which the skill counts its exports.
struct Figure {
    what: &'static str,
    value: usize,
    span: Option<Span>,
}

pub(super) fn findings(skill: &Skill, pages: &Pages<'_>, compare_counts: bool) -> Vec<Finding> {
    let Some(metadata) = &skill.metadata else { return Vec::new() };
    let counts = Counts { skill, metadata };
    let mut findings = Vec::from_iter(counts.inflated_numerator(pages));
    if compare_counts {
        let (barrel, documented) = (counts.of_barrel(), counts.of_documented());
        let maxima = [largest(&barrel), largest(&documented)];
        let drift = |figures: &[Figure], title| counts.divergence(Rule::MetadataDrift, figures.iter().collect(), title);
        findings.extend(drift(&barrel, "metadata drift — barrel export counts diverge"));
        findings.extend(drift(&documented, "metadata drift — documented-surface export counts diverge"));
        findings.extend(counts.divergence(
            Rule::MultiDenominator,
            maxima.into_iter().flatten().collect(),
            "multi-denominator reporting — barrel vs documented surface",
        ));
    }
    findings
}

fn largest(figures: &[Figure]) -> Option<&Figure> {
    figures.iter().rev().max_by_key(|figure| figure.value)
}

struct Counts<'a> {
    skill: &'a Skill,
    metadata: &'a Metadata,
}

impl Counts<'_> {
    fn stored(&self, key: &'static str) -> Option<Figure> {
        self.metadata.count(key).map(|count| Figure { what: key, value: count.value, span: Some(count.span.clone()) })
    }

    fn of_barrel(&self) -> Vec<Figure> {
        let exports = &self.metadata.exports;
        let listed = exports.first().map(|(_, span)| Figure {
            what: "the length of exports",
            value: exports.len(),
            span: Some(span.clone()),
        });
        self.stored("exports_public_api").into_iter().chain(listed).collect()
    }

    fn of_documented(&self) -> Vec<Figure> {
        let tiers = ["t1", "t1_low", "t2", "t3"].map(|tier| self.metadata.count(tier));
        let sum = tiers.iter().flatten().fold(0, |sum, tier| tier.value.saturating_add(sum));
        // SKF leaves `Type::method` out of this count, but not out of the distribution.
        let entries = self.skill.entries();
        let entries = entries.iter().filter(|entry| sum == entries.len() || !entry.name.contains("::")).count();
        let derived = [
            Figure { what: "the number of map entries", value: entries, span: None },
            Figure {
                what: "the sum of confidence_distribution",
                value: sum,
                span: tiers.iter().flatten().next().map(|tier| tier.span.clone()),
            },
        ];
        self.stored("exports_documented")
            .into_iter()
            .chain(derived.into_iter().filter(|figure| figure.value > 0))
            .collect()
    }

    fn finding(&self, rule: Rule, span: Option<&Span>, message: String) -> Finding {
        let document = &self.metadata.document;
        Finding::new(rule, self.skill, document, span.unwrap_or(&(0..0)), message)
            .recorded_at(self.skill.shown(&document.path))
    }

    fn divergence(&self, rule: Rule, figures: Vec<&Figure>, title: &str) -> Option<Finding> {
        let values = || figures.iter().map(|figure| figure.value);
        let (least, most) = (values().min()?, values().max()?);
        ((most - least) as f64 / most.max(1) as f64 > TOLERANCE).then(|| {
            let told: Vec<_> = figures.iter().map(|figure| format!("{} is {}", figure.what, figure.value)).collect();
            let span = figures.iter().find_map(|figure| figure.span.as_ref());
            self.finding(rule, span, format!("the counts are over 10% apart: {}", told.join(", ")))
                .with_verbatim_title(title)
        })
    }

    /// The metadata says that every export is documented, and no page so much as spells some of them.
    fn inflated_numerator(&self, pages: &Pages<'_>) -> Option<Finding> {
        let claimed = self.stored("exports_documented")?;
        let whole = self.stored("effective_denominator").or_else(|| self.stored("exports_public_api"))?;
        let declared = Some(listed::in_metadata(self.skill)).filter(|names| !names.is_empty());
        let declared = listed::fold(&declared.unwrap_or_else(|| listed::in_map(self.skill)), |name| pages.spell(name));
        let absent: Vec<_> = declared.iter().copied().filter(|name| !pages.spell(name)).collect();
        let is_inflated =
            claimed.value == whole.value && !absent.is_empty() && declared.len() - absent.len() < claimed.value;
        is_inflated.then(|| {
            let names = some_of(absent.into_iter());
            let message =
                format!("all {} exports are said to be documented, but no page spells {names}", claimed.value);
            self.finding(Rule::NumeratorInflation, claimed.span.as_ref(), message).titled_after(&self.skill.layout.name)
        })
    }
}
