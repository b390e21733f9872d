//! The members that a class may have without declaring them: by its hooks, its metaclass and its decorators.

use std::sync::Arc;

use super::classes::{allows_extra, last_name, metaclass, outside, resolve};
use super::decorators::Decorator;
use super::modules;
use crate::base::memo::{Memo, address};
use crate::base::regex;
use crate::base::text::words;
use crate::semantic::model::{Answer, Model, Reason, Symbol};
use crate::syntax::Kind;

/// How far helpers and the bases of a metaclass are followed.
const DEPTH: usize = 4;

const HOOKS: [&str; 2] = ["__getattr__", "__getattribute__"];

/// Names in which `*` stands for any text.
type Names = Vec<String>;

/// For each class of a file, by its definition's address.
#[derive(Default)]
struct Undeclared(Memo<usize, Arc<Result<Names, Reason>>>);

/// The names that `class` may make for itself, or why it may make any.
pub(super) fn undeclared<'t>(model: &'t Model<'t>, class: Symbol<'t>) -> Arc<Result<Names, Reason>> {
    let work = || {
        let open = || Reason::Open(class.name().to_owned());
        let is_open = allows_extra(class) || is_patched(model, class);
        let mut names = made_by_body(model, class, DEPTH).filter(|_| !is_open).ok_or_else(open)?;
        if let Some(metaclass) = metaclass(model, class) {
            names.extend(made_by_metaclass(model, &metaclass, DEPTH).ok_or_else(open)?);
        }
        for decorator in Decorator::all(model, class).filter(|decorator| !decorator.adds_no_members()) {
            let made = of_each(&decorator.answer, Kind::Function, |function| made_by_decorator(model, function));
            names.extend(made.ok_or_else(|| decorator.reason())?);
        }
        Ok(names)
    };
    model.note(class.file, Undeclared::default).0.get_or(address(class.definition), || Arc::new(work()))
}

pub(super) fn fits(pattern: &str, name: &str) -> bool {
    match pattern.split_once('*').zip(pattern.rsplit_once('*')) {
        Some(((start, _), (_, end))) => name.starts_with(start) && name.ends_with(end),
        None => pattern == name,
    }
}

/// What all that `answer` stands for make together; `None` unless each is of this kind, and has its code in sight.
fn of_each<'t>(answer: &Answer<'t>, kind: Kind, made_by: impl Fn(Symbol<'t>) -> Option<Names>) -> Option<Names> {
    let is_readable = |symbol: &Symbol<'_>| symbol.definition.kind == kind && !modules::is_stub(symbol.file);
    let made = answer.values().iter().map(|value| made_by(value.declaration().filter(is_readable)?));
    made.collect::<Option<Vec<_>>>().filter(|_| answer.is_found()).map(|names| names.concat())
}

/// Whether its file hands the class to `setattr`, or to a function that calls that.
fn is_patched<'t>(model: &'t Model<'t>, class: Symbol<'t>) -> bool {
    let text = class.file.text();
    text.find_word(class.name(), 0..text.as_str().len()).any(|at| {
        let Some(before) = text.as_str()[..at].trim_end().strip_suffix('(') else { return false };
        let callee = before.rsplit(|c: char| !c.is_alphanumeric() && !"_.".contains(c)).next().unwrap_or_default();
        let sets = |helper: Symbol<'_>| helper.definition.kind == Kind::Function && helper.code().contains("setattr(");
        callee.ends_with("setattr") || resolve(model, class, callee).declarations().any(sets)
    })
}

fn made_by_body<'t>(model: &'t Model<'t>, class: Symbol<'t>, depth: usize) -> Option<Names> {
    let hooks: Vec<_> = HOOKS.iter().flat_map(|hook| class.children_named(hook)).collect();
    // Reading every statement of a large class is dear.
    let may_set = regex!(r"setattr|__dict__|vars *\(|locals *\(").is_match(class.code());
    let mut names =
        if may_set { class.definition.block(class.file.text()).set_names(class.name())? } else { Vec::new() };
    for hook in hooks {
        names.extend(served(model, hook, (hook.name(), 1, None), depth)?);
    }
    // A hook may also be put there by a method.
    let is_assigned = regex!(r#"\.__getattr(ibute)?__ *=[^=]"#).is_match(class.code());
    (!is_assigned && !names.iter().any(|name| HOOKS.contains(&name.as_str()))).then_some(names)
}

/// What the `function` in `symbol` answers to. It takes the name at `place`, and the class's ancestor is `ancestor`.
fn served<'t>(
    model: &'t Model<'t>,
    symbol: Symbol<'t>,
    (function, place, ancestor): (&str, usize, Option<usize>),
    depth: usize,
) -> Option<Names> {
    let (block, depth) = (symbol.definition.block(symbol.file.text()), depth.checked_sub(1)?);
    let ([outer], [function]) = (&block.functions(symbol.name())[..], &block.functions(function)[..]) else {
        return None;
    };
    let ancestor = ancestor.and_then(|ancestor| block.parameters(*outer).get(ancestor).copied());
    let served = block.served(*function, block.parameters(*function).get(place)?, ancestor.or(Some("")))?;
    let mut names = served.names;
    for helper in served.helpers {
        let made_by = |function: Symbol<'t>| {
            self::served(model, function, (function.name(), helper.name, helper.ancestor), depth)
        };
        names.extend(of_each(&resolve(model, symbol, &helper.path), Kind::Function, made_by)?);
    }
    for path in served.classes {
        let made_by = |class: Symbol<'t>| {
            class.children_named("__getattr__").first().and_then(|_| made_by_body(model, class, depth))
        };
        names.extend(of_each(&resolve(model, symbol, &path), Kind::Class, made_by)?);
    }
    Some(names)
}

/// One that takes part in making the class may put anything in it. Any other lends it its own members.
fn made_by_metaclass<'t>(model: &'t Model<'t>, metaclass: &Answer<'t>, depth: usize) -> Option<Names> {
    let depth = depth.checked_sub(1)?;
    of_each(metaclass, Kind::Class, |class| {
        let builds = |member: Symbol<'_>| matches!(member.name(), "__new__" | "__init__" | "__prepare__" | "mro");
        if class.children().any(builds) || class.decorators().next().is_some() {
            return None;
        }
        let mut names = made_by_body(model, class, DEPTH)?;
        names.extend(words(class.code()).map(str::to_owned));
        for base in class.heritage() {
            let answer = resolve(model, class, base);
            match outside(&answer, base) {
                Some(("builtins", "type")) => {}
                Some(("abc", _)) if last_name(base) == "ABCMeta" => names.push("register".to_owned()),
                _ => names.extend(made_by_metaclass(model, &answer, depth)?),
            }
        }
        Some(names)
    })
}

fn made_by_decorator<'t>(model: &'t Model<'t>, decorator: Symbol<'t>) -> Option<Names> {
    let block = decorator.definition.block(decorator.file.text());
    let mut names = block.set_names("").filter(|_| decorator.decorators().next().is_none())?;
    let assigned = regex!(r"\.(\w+)").captures_iter(decorator.code());
    names.extend(assigned.map(|attribute| attribute[1].to_owned()));
    for maker in block.hook_makers(decorator.name())? {
        let made_by = |maker: Symbol<'t>| served(model, maker, ("__getattr__", 1, Some(0)), DEPTH);
        names.extend(of_each(&resolve(model, decorator, &maker), Kind::Function, made_by)?);
    }
    Some(names)
}
