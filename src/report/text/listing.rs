//! The skills of a project, as a table.

use crate::audit::{ListedSkill, Listing};
use crate::report::printable;

pub(super) fn table(listing: &Listing) -> String {
    let cells = |skill: &ListedSkill| {
        let or_dash = |text: Option<&str>| printable(text.unwrap_or("-")).into_owned();
        let pins: Vec<String> = skill.pins.iter().map(|pin| pin.chars().take(8).collect()).collect();
        [
            skill.kind.unwrap_or("unreadable").to_owned(),
            or_dash(Some(&skill.name)),
            or_dash(skill.version.as_deref()),
            if pins.is_empty() { "-".into() } else { pins.join(",") },
            match (&skill.map, skill.kind) {
                (Some(_), _) => skill.entries.to_string(),
                (None, Some("plain" | "document")) => "-".into(),
                (None, _) => "no map".into(),
            },
            skill.citations.to_string(),
            or_dash(skill.path.as_deref()),
        ]
    };
    let head = ["KIND", "NAME", "VERSION", "PIN", "ENTRIES", "CITATIONS", "PATH"].map(String::from);
    let table: Vec<_> =
        std::iter::once(head).chain(listing.skills.iter().filter(|skill| skill.path.is_some()).map(cells)).collect();
    let widths: Vec<_> =
        (0..7).map(|column| table.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(80)).collect();
    let line = |row: &[String; 7]| {
        let padded: String = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
        format!("{}\n", padded.trim_end())
    };
    let passed_over = listing
        .excluded
        .iter()
        .map(|exclusion| format!("Passed over {}: {}\n", printable(&exclusion.what), exclusion.reason));
    table.iter().map(line).chain(passed_over).collect()
}
