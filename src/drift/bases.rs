//! What a type extends, and whether that could give it a member.

use super::change::{ChangeCategory, Difference};
use crate::api::signature::{ObjectType, Site, is_same_type};
use crate::api::{Meaning, Resolver, Symbol};
use crate::base::regex;
use crate::base::text::{collapse, mentions};
use crate::source::Tree;
use crate::syntax::{Definition, Kind, Language, Target};

/// The generations of bases that are searched.
const DEPTH: usize = 6;

/// The name of a base, and its arguments.
fn split(base: &str) -> (&str, &str) {
    base.split_at(base.find(['[', '<', '(']).unwrap_or(base.len()))
}

fn last_name(base: &str) -> &str {
    split(base).0.rsplit('.').next().unwrap_or_default().trim()
}

/// Its bases, without those that only declare type variables or nothing at all.
fn written<'t>(symbol: Symbol<'t>) -> Vec<&'t str> {
    let listed = || symbol.definition.bases.iter().map(|base| symbol.file.slice(base)).collect();
    let mut bases = ObjectType::of(symbol).map_or_else(listed, |it| it.bases);
    if symbol.file.language == Some(Language::Python) {
        bases.retain(|base| !matches!(last_name(base), "object" | "Generic"));
    }
    bases
}

/// A base under the name that its own module gives it.
fn unaliased(symbol: Symbol<'_>, base: &str) -> String {
    let (name, arguments) = split(base);
    let original = |it: &Definition| match &it.target {
        Some(Target::Item { name, .. }) if it.kind == Kind::Import && name != "default" => Some(name.clone()),
        _ => None,
    };
    let imported = symbol.file.outline().ok().and_then(|it| it.named(name.trim()).find_map(original));
    let name = imported.unwrap_or_else(|| name.to_owned());
    match last_name(&name) {
        "Protocol" => name,
        last if last.ends_with("ABCMeta") => "ABC".into(),
        _ => name + arguments,
    }
}

pub(super) fn difference<'t>(trees: [&'t Tree; 2], [old, new]: [Symbol<'t>; 2]) -> Option<Difference> {
    let is_comparable = match [old, new].map(|it| ObjectType::of(it).is_some()) {
        [false, false] => old.definition.kind == new.definition.kind,
        [was_object, is_object] => was_object && is_object,
    };
    let (before, after) = (written(old), written(new));
    let sites = [Site::of(trees[0], old), Site::of(trees[1], new)];
    let is_same =
        |a: &str, b: &str| is_same_type(a, b, sites) || is_same_type(&unaliased(old, a), &unaliased(new, b), sites);
    // Only a class looks its members up in the order of its bases.
    let keeps_all = match new.definition.kind {
        Kind::Class => before.iter().zip(&after).all(|(a, b)| is_same(a, b)),
        _ => before.iter().all(|a| after.iter().any(|b| is_same(a, b))),
    };
    let is_unchanged = keeps_all && before.len() == after.len();
    let [from, to] = [&before, &after]
        .map(|all| if all.is_empty() { "nothing".into() } else { collapse(&format!("`{}`", all.join(", "))) });
    (is_comparable && !is_unchanged)
        .then(|| Difference::changed(ChangeCategory::Inheritance, format!("it extends {to}, not {from}")))
}

/// Whether `owner` provably has no member `name`, also where it is an alias or has a well-known base.
pub(super) fn lacks<'t>(tree: &'t Tree, owner: &Meaning<'t>, name: &str) -> bool {
    lacks_within(tree, owner, name, DEPTH)
}

fn lacks_within<'t>(tree: &'t Tree, owner: &Meaning<'t>, name: &str, depth: usize) -> bool {
    let inherits_none = |symbol: Symbol<'t>| {
        written(symbol).into_iter().all(|base| {
            let meaning = Resolver::new(tree).name(symbol.file, &symbol.definition.owner, split(base).0);
            let is_standard = symbol.file.language == Some(Language::Python) && is_well_known(&meaning, base);
            match standard_members(last_name(base)).filter(|_| is_standard) {
                Some(members) => !mentions(members, name) && !name.starts_with("model_"),
                None => depth > 0 && lacks_within(tree, &meaning, name, depth - 1),
            }
        })
    };
    !owner.symbols.is_empty()
        && !owner.uncertain
        && !name.starts_with("__")
        && owner.symbols.iter().all(|&it| declares_none(it, name) && inherits_none(it))
}

fn declares_none(owner: Symbol<'_>, name: &str) -> bool {
    let (definition, Ok(outline)) = (owner.definition, owner.file.outline()) else { return false };
    if outline.damaged || outline.members(&definition.path()).any(|it| it.name == name) {
        return false;
    } else if let Some(object) = ObjectType::of(owner) {
        return object.indexes.is_empty();
    }
    let is_plain = |decorator| {
        ["dataclass", "final", "runtime_checkable"].iter().any(|it| mentions(owner.file.slice(decorator), it))
    };
    let text = owner.file.text().as_str();
    let opens = regex!(r#"__getattr(ibute)?__|metaclass|extra *= *(["']|Extra\.)allow"#);
    let code = owner.file.slice(&definition.span);
    owner.file.language == Some(Language::Python)
        && definition.kind == Kind::Class
        && definition.decorators.iter().all(is_plain)
        && !mentions(code, name)
        && !opens.is_match(code)
        && !text.contains("setattr(")
        && !text.contains(&format!("{}.{name}", definition.name))
}

/// Whether a base is built into Python, or comes from a module whose classes are known.
fn is_well_known(meaning: &Meaning<'_>, base: &str) -> bool {
    let is_known = |module| matches!(module, "typing" | "typing_extensions" | "abc" | "builtins" | "pydantic");
    let is_builtin = meaning.is_absent() && !split(base).0.contains('.');
    meaning.symbols.is_empty() && meaning.external.map_or(is_builtin, is_known)
}

/// The public members that a well-known Python class hands down.
fn standard_members(class: &str) -> Option<&'static str> {
    Some(match class {
        "TypedDict" | "Protocol" | "ABC" => "",
        "NamedTuple" | "tuple" | "Tuple" => "count index",
        "list" | "List" => "append clear copy count extend index insert pop remove reverse sort",
        "dict" | "Dict" => "clear copy fromkeys get items keys pop popitem setdefault update values",
        "set" | "Set" | "frozenset" => {
            "add clear copy difference difference_update discard intersection intersection_update isdisjoint issubset \
             issuperset pop remove symmetric_difference symmetric_difference_update union update"
        }
        "BaseModel" => {
            "Config construct copy dict from_orm json parse_file parse_obj parse_raw schema schema_json \
             update_forward_refs validate"
        }
        "Exception"
        | "BaseException"
        | "ValueError"
        | "TypeError"
        | "RuntimeError"
        | "KeyError"
        | "LookupError"
        | "IndexError"
        | "NotImplementedError"
        | "AssertionError"
        | "Warning"
        | "UserWarning" => "add_note args with_traceback",
        _ => return None,
    })
}
