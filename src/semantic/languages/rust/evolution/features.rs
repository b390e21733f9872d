//! The Cargo features that an item needs.

use super::super::modules;
use crate::base::text::listed;
use crate::base::{limits, regex};
use crate::semantic::changes::versions::{Shift, Shifts, Versions};
use crate::semantic::model::Model;
use crate::semantic::symbol::Symbol;
use crate::source::{Ecosystem, SourceFile};
use crate::syntax::{Code, Language};

/// The `cfg` attributes of an item, and of all that it lies in.
fn conditions<'t>(model: &'t Model<'t>, item: Symbol<'t>) -> Vec<&'t str> {
    let mut around: Vec<_> = std::iter::successors(Some(item), Symbol::owner).take(limits::CHAIN).collect();
    let files: Vec<_> =
        std::iter::successors(Some(item.file), |file| modules::parent(model, file)).take(limits::CHAIN).collect();
    for pair in files.windows(2) {
        let loads =
            |module: &Symbol<'t>| modules::children(model, *module).iter().any(|&child| std::ptr::eq(child, pair[0]));
        around.extend(top_level(pair[1]).filter(|module| module.definition.is_file_module()).filter(loads).take(1));
    }
    let inner = files.iter().flat_map(|file| regex!(r"(?m)^#!\[cfg\(.*").find_iter(file.text().as_str()));
    let outer =
        around.into_iter().flat_map(|symbol| symbol.decorators()).filter(|attribute| attribute.starts_with("#[cfg("));
    outer.chain(inner.map(|attribute| attribute.as_str())).collect()
}

fn top_level(file: &SourceFile) -> impl Iterator<Item = Symbol<'_>> {
    file.outline()
        .into_iter()
        .flat_map(|outline| outline.members(""))
        .map(move |definition| Symbol { file, definition })
}

/// The features without which a condition cannot hold.
fn needed<'t>(condition: Code<'t, '_>) -> Vec<&'t str> {
    match (condition.word(0), condition.after(1).inside("(")) {
        ("feature", _) => vec![condition.word(2).trim_matches('"')],
        ("cfg" | "all", Some(parts)) => parts.split(",").into_iter().flat_map(needed).collect(),
        _ => Vec::new(),
    }
}

fn needed_by(language: Language, attribute: &str) -> Vec<&str> {
    let inner = attribute.trim_start_matches(['#', '!', '[']).trim_end().trim_end_matches(']');
    Code::read(language, inner, needed)
}

pub(super) fn note(versions: Versions<'_>, shifts: &mut Shifts) {
    let Versions { models, old, new } = versions;
    // Under several conditions, one of its declarations may always be there.
    if Symbol::all_named(new.file, &new.definition.owner, new.name()).len() > 1 {
        return;
    }
    let mut wanted: Vec<_> =
        conditions(models[1], new).into_iter().flat_map(|own| needed_by(new.language(), own)).collect();
    if wanted.is_empty() {
        return;
    }
    let [Some(old_crate), Some(new_crate)] =
        versions.both(|model, item| model.environment.packages_around(Ecosystem::Cargo, item.file).into_iter().next())
    else {
        return;
    };
    // Users of the old item had the defaults, and whatever it, its type or a re-export of either asked for.
    let subject = old.definition.owner.rsplit('.').next().unwrap_or_default();
    let root = modules::crate_root(models[0], old.file).unwrap_or(old.file);
    let passed_on = top_level(root).filter(|other| [old.name(), subject].contains(&other.name()));
    let owner = models[0].name(old.file, &old.definition.owner, subject).declaration();
    let asked = [old].into_iter().chain(owner).chain(passed_on).flat_map(|item| conditions(models[0], item));
    let named =
        asked.flat_map(|own| regex!(r#"feature\s*=\s*"([^"]+)""#).captures_iter(own)).filter_map(|found| found.get(1));
    let defaults = old_crate.features_of(vec!["default"]);
    let chosen = named.map(|name| name.as_str()).filter(|name| !defaults.contains(name));
    let enabled = new_crate.features_of(chosen.chain(["default"]).collect());
    wanted.retain(|feature| !enabled.contains(feature));
    wanted.dedup();
    let what = format!("it now needs the feature {}, which is off by default", listed(&wanted));
    shifts.note_if(!wanted.is_empty(), Shift::Shape, what);
}
