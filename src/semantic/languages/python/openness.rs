//! The members that a class may have without declaring them: by its hooks, its metaclass and its decorators.

use std::sync::Arc;

use super::attributes::set_names;
use super::blocks::{Block, Usage, only_reads, parameter_name};
use super::constants::fits;
use super::decorators::Decorator;
use super::forwarding::without_copying;
use super::hooks;
use super::hooks::Served;
use super::resolution::{head_arguments, metaclass, outside, readable, resolve};
use crate::base::memo::{Memo, address};
use crate::base::regex;
use crate::semantic::model::Model;
use crate::semantic::reason::Reason;
use crate::semantic::symbol::Symbol;
use crate::syntax::Kind;
use crate::syntax::ast::{Call, Expr, ExprKind, Function, Node, Stmt, StmtKind, keyword_among};

/// How far the bases of a metaclass are followed.
const DEPTH: usize = 4;

const HOOKS: [&str; 2] = ["__getattr__", "__getattribute__"];

/// Names in which `*` stands for any text.
type Names = Vec<String>;

/// What the code in and around a class sets on it.
#[derive(Default)]
struct Made {
    names: Names,
    /// It is an array, and a method stores data under a name that cannot be told.
    has_more_data: bool,
}

/// For each class of a file, by its definition's address.
#[derive(Default)]
struct MadeByClass(Memo<usize, Arc<Result<Made, Reason>>>);

/// Why `class` may have `name` without a declaration.
pub(super) fn may_have<'t>(model: &'t Model<'t>, class: Symbol<'t>, name: &str) -> Option<Reason> {
    let open = || Reason::Open(class.name().to_owned());
    let work = || {
        let Made { mut names, has_more_data } =
            made_by_body(model, class).filter(|_| !allows_extra(class)).ok_or_else(open)?;
        names.extend(made_by_helpers(model, class).ok_or_else(open)?);
        for decorator in Decorator::all(model, class).filter(|decorator| !decorator.adds_no_members()) {
            names.extend(Decorating::of(&decorator).and_then(|it| it.made(model)).ok_or_else(|| decorator.reason())?);
        }
        Ok(Made { names, has_more_data })
    };
    let made = model.note(class.file, MadeByClass::default).0.get_or(address(class.definition), || Arc::new(work()));
    let mut served = match &*made {
        Err(reason) => return Some(reason.clone()),
        Ok(made) if made.has(name) => return Some(Reason::Spelled(class.file.path.clone())),
        Ok(made) => Vec::from_iter(made.has_more_data.then_some(Served::Item)),
    };
    served.extend(served_by_hooks(model, class, name));
    for decorator in Decorator::all(model, class).filter(|decorator| !decorator.adds_no_members()) {
        served.extend(
            Decorating::of(&decorator).and_then(|it| it.served(model, name)).unwrap_or_else(|| vec![Served::Unknown]),
        );
    }
    let is_lent = |meta: &Symbol<'t>| {
        let is_made = made_by_body(model, *meta).is_none_or(|made| made.has(name));
        is_made
            || name == "register"
            || meta.file.text().spells_in(name, meta.definition.span.clone())
            || !served_by_hooks(model, *meta, name).is_empty()
    };
    if metaclasses(model, class).is_none_or(|all| all.iter().any(is_lent))
        || served.iter().any(|it| !matches!(it, Served::Item))
    {
        return Some(open());
    }
    (!served.is_empty()).then(|| if is_array(model, class) { Reason::Item(class.name().to_owned()) } else { open() })
}

impl Made {
    fn has(&self, name: &str) -> bool {
        self.names.iter().any(|pattern| fits(pattern, name))
    }
}

/// The items of a mapping may well be functions, and those of an array are not.
fn is_array<'t>(model: &'t Model<'t>, class: Symbol<'t>) -> bool {
    model.mro(class).bodies().any(|body| !body.named("__array__").is_empty())
}

fn served_by_hooks<'t>(model: &'t Model<'t>, class: Symbol<'t>, name: &str) -> Vec<Served<'t>> {
    HOOKS
        .iter()
        .flat_map(|hook| class.children_named(hook))
        .flat_map(|hook| hooks::served_by(model, hook, name))
        .collect()
}

/// The metaclass of `class` and its bases, which lend it their members; `None` if one takes part in making the class,
/// and so may put anything in it.
pub(super) fn metaclasses<'t>(model: &'t Model<'t>, class: Symbol<'t>) -> Option<Vec<Symbol<'t>>> {
    let (mut pending, mut all) = (Vec::from_iter(metaclass(model, class)), Vec::new());
    while let Some(answer) = pending.pop() {
        for meta in readable(&answer, &[Kind::Class]).filter(|_| all.len() < DEPTH)? {
            let builds = |member: Symbol<'_>| matches!(member.name(), "__new__" | "__init__" | "__prepare__" | "mro");
            (!meta.children().any(builds) && meta.definition.decorators.is_empty()).then_some(())?;
            for base in head_arguments(meta).iter().map(|base| &base.value) {
                let answer = resolve(model, meta, base);
                pending.extend(
                    (!matches!(outside(&answer, base), Some(("builtins", "type") | ("abc", "ABCMeta"))))
                        .then_some(answer.clone()),
                );
            }
            all.push(meta);
        }
    }
    Some(all)
}

/// Whether a pydantic model keeps the keywords that are none of its fields.
pub(super) fn allows_extra(class: Symbol<'_>) -> bool {
    let allows = |value: &Expr| value.text().or(value.last_name()) == Some("allow");
    let mut is_allowed = false;
    let Some(tree) =
        (class.code().contains("extra") && class.code().contains("allow")).then(|| class.whole()?.class()).flatten()
    else {
        return false;
    };
    Node::Class(tree).walk(&mut |node| {
        is_allowed |= match node {
            Node::Class(own) => keyword_among(&own.bases, "extra").is_some_and(allows),
            Node::Stmt(Stmt { kind: StmtKind::Variable(it), .. }) => {
                node.bound_names() == ["extra"] && it.value.as_ref().is_some_and(allows)
            }
            Node::Expr(Expr { kind: ExprKind::Call(call), .. }) => call.keyword("extra").is_some_and(allows),
            Node::Expr(Expr { kind: ExprKind::Object(entries), .. }) => {
                entries.iter().any(|it| it.name() == Some("extra") && allows(&it.value))
            }
            _ => false,
        };
        true
    });
    is_allowed
}

/// What the functions that its file hands the class to may set.
fn made_by_helpers<'t>(model: &'t Model<'t>, class: Symbol<'t>) -> Option<Names> {
    let text = class.file.text();
    let is_argument = |&at: &usize| {
        text.as_str()[..at].trim_end().ends_with('(') && !text.line(text.line_of(at)).starts_with("class ")
    };
    let blocks = Block::all_at(class.file, text.find_word(class.name(), 0..text.as_str().len()).filter(is_argument))?;
    let calls = blocks
        .iter()
        .flat_map(Block::calls)
        .filter(|call| call.positional().next().and_then(Expr::name) == Some(class.name()));
    let helpers = calls.flat_map(|call| Vec::from_iter(resolve(model, class, &call.callee).declarations()));
    let setters =
        helpers.filter(|helper| helper.definition.kind == Kind::Function && helper.code().contains("setattr"));
    setters
        .map(|helper| set_names(model, &Block::all_of(helper)?, ""))
        .collect::<Option<Vec<_>>>()
        .map(|names| names.concat())
}

fn made_by_body<'t>(model: &'t Model<'t>, class: Symbol<'t>) -> Option<Made> {
    if !regex!(r"setattr|__dict__|vars *\(|locals *\(|\.__getattr").is_match(class.code()) {
        return Some(Made::default());
    }
    let blocks = Block::all_of(class)?;
    let mut made = Made::default();
    let is_plain_method =
        |method: &&Function| parameter_name(method, 0) == Some("self") && method.name.as_deref() != Some("__init__");
    match set_names(model, &blocks, class.name()) {
        Some(names) => made.names = names,
        None if is_array(model, class) => {
            let mut builders = Block::all_of(class)?;
            builders.retain(|block| !block.context.functions.first().is_some_and(is_plain_method));
            made = Made { names: set_names(model, &builders, class.name())?, has_more_data: true };
        }
        None => return None,
    }
    // A hook may also be put there by a method.
    let assigned = blocks.iter().flat_map(Block::targets).filter_map(|target| Some(target.attribute()?.1));
    (!assigned.chain(made.names.iter().map(String::as_str)).any(|name| HOOKS.contains(&name))).then_some(made)
}

/// A decorator that returns the class which it is given, and hands it to no other code.
pub(super) struct Decorating<'t> {
    function: Symbol<'t>,
    blocks: Vec<Block<'t>>,
    /// The parameter that takes the class.
    class: &'t str,
}

impl<'t> Decorating<'t> {
    pub(super) fn of(decorator: &Decorator<'t>) -> Option<Self> {
        let [function] = readable(&decorator.answer, &[Kind::Function])?[..] else { return None };
        let blocks = Block::all_of(function).filter(|_| function.definition.decorators.is_empty())?;
        let returns_only = |block: &Block<'t>, name: Option<&str>| {
            !block.flow.falls_through
                && block
                    .flow
                    .returns()
                    .all(|it| it.is_some_and(|it| without_copying(it).name() == name && name.is_some()))
        };
        // One that takes options returns the function that takes the class.
        let inner = blocks
            .iter()
            .skip(1)
            .find(|it| returns_only(&blocks[0], it.context.function().and_then(|own| own.name.as_deref())));
        let taker = inner.unwrap_or(&blocks[0]);
        let class = parameter_name(taker.context.function()?, 0).filter(|&class| returns_only(taker, Some(class)))?;
        let is_maker = |block: &Block<'t>, call: &Call| {
            hooks_assigned(block).any(|it| it.call().is_some_and(|own| std::ptr::eq(own, call)))
        };
        let stays = |block: &Block<'t>| {
            block.usages_of(class).into_iter().all(|usage| match usage {
                Usage::Passed(call, _) => {
                    only_reads(call)
                        || matches!(call.callee.last_name(), Some("add" | "append" | "cast" | "setattr" | "vars"))
                        || is_maker(block, call)
                }
                Usage::SetAttribute(name) => !matches!(name, "__getattribute__" | "__bases__"),
                other => !matches!(other, Usage::Rebound),
            })
        };
        blocks.iter().all(stays).then_some(Self { function, blocks, class })
    }

    fn made(&self, model: &'t Model<'t>) -> Option<Names> {
        let mut names = set_names(model, &self.blocks, "")
            .filter(|names| !names.iter().any(|name| HOOKS.contains(&name.as_str())))?;
        names.extend(
            self.blocks.iter().flat_map(Block::targets).filter_map(|target| Some(target.attribute()?.1.to_owned())),
        );
        Some(names)
    }

    /// By the `__getattr__` that a helper makes for the class.
    fn served(&self, model: &'t Model<'t>, name: &str) -> Option<Vec<Served<'t>>> {
        let mut served = Vec::new();
        for made in self.blocks.iter().flat_map(hooks_assigned) {
            let call = made.call().filter(|call| call.positional().next().and_then(Expr::name) == Some(self.class))?;
            for maker in readable(&resolve(model, self.function, &call.callee), &[Kind::Function])? {
                let is_hook = |block: &Block<'t>| {
                    block.context.function().is_some_and(|it| it.name.as_deref() == Some("__getattr__"))
                };
                let hook = Block::all_of(maker)?.into_iter().find(is_hook)?;
                served.extend(hooks::run(model, hook.context, (1, parameter_name(maker.function()?, 0)), name));
            }
        }
        Some(served)
    }
}

fn hooks_assigned<'t>(block: &Block<'t>) -> impl Iterator<Item = &'t Expr> {
    block.statements().filter_map(|statement| match &statement.kind {
        StmtKind::Variable(it)
            if it.targets.iter().any(|target| matches!(target.attribute(), Some((_, "__getattr__")))) =>
        {
            it.value.as_ref()
        }
        _ => None,
    })
}
