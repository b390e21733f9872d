//! The names that a module only gets when it runs: from its `__getattr__`, and from writes to its namespace.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::blocks::{Block, Context, Usage, only_reads, parameter_name};
use super::constants::{Constants, fits};
use super::hooks::Served;
use super::lazy_tables::LazyTable;
use super::resolution::outside;
use super::{hooks, lazy_tables, modules};
use crate::base::regex;
use crate::base::text::{is_identifier, mentions};
use crate::semantic::answer::Answer;
use crate::semantic::model::{Effort, Lookup, Model};
use crate::semantic::reason::Reason;
use crate::semantic::symbol::Symbol;
use crate::source::SourceFile;
use crate::syntax::Kind;
use crate::syntax::ast::{ArgumentKind, Expr, ExprKind, Stmt, StmtKind};

/// What is written to the namespace of a module.
enum Writes {
    Names(Vec<String>),
    Any,
    /// Other code is given the module, and may also register modules below it.
    HandedOn,
}

/// The places where code may reach its own namespace. They only tell which statements to parse.
fn hints(file: &SourceFile) -> impl Iterator<Item = usize> {
    let hint = regex!(
        r"globals\(\)|locals\(\)|vars\(\)|exec\(|[(\[,=]\s*__name__\s*[,)\]]|current_module\(|_getframe\(|currentframe\(|global_enum"
    );
    hint.find_iter(file.text().as_str()).map(|found| found.start())
}

fn hooks_of(file: &SourceFile) -> Vec<Symbol<'_>> {
    Symbol::all_named(file, "", "__getattr__")
}

/// Like [`makes_names`], for a shallow lookup. It errs toward yes.
pub(super) fn may_make_names(file: &SourceFile) -> bool {
    struct MayMakeNames(bool);
    let is_logger = |&at: &usize| file.text().as_str()[..at].ends_with("ogger");
    file.note(|| MayMakeNames(!hooks_of(file).is_empty() || hints(file).any(|at| !is_logger(&at)))).0
}

/// Whether `file` may have names that it does not define.
pub(super) fn makes_names<'t>(model: &'t Model<'t>, file: &'t SourceFile) -> bool {
    !hooks_of(file).is_empty()
        || has_lazy_table(model, file)
        || !matches!(&*writes(model, file), Writes::Names(names) if names.is_empty())
}

fn has_lazy_table<'t>(model: &'t Model<'t>, file: &'t SourceFile) -> bool {
    struct HasLazyTable(bool);
    let has_one = |block: &Block<'t>| !LazyTable::all_in(model, block).is_empty();
    model.note(file, || HasLazyTable(Block::all_at(file, hints(file)).is_some_and(|all| all.iter().any(has_one)))).0
}

pub(super) fn is_handed_on<'t>(model: &'t Model<'t>, file: &'t SourceFile) -> bool {
    matches!(*writes(model, file), Writes::HandedOn)
}

/// What an importer of `file` may get for a name that it does not define.
pub(super) fn undeclared<'t>(lookup: &mut Lookup<'t>, file: &'t SourceFile, name: &str) -> Answer<'t> {
    let model = lookup.model;
    let (computed, spelled) = (
        || Answer::Unknown(Reason::Computed(file.path.clone())),
        || Answer::Unknown(Reason::Spelled(file.path.clone())),
    );
    if modules::submodule(model, file, name).is_found() {
        return Answer::Absent;
    } else if lookup.effort == Effort::Shallow {
        return if may_make_names(file) { computed() } else { Answer::Absent };
    }
    let of_hook = |hook: Symbol<'t>| lookup.step(file, hook.definition, |lookup| served(lookup, hook, name));
    let served: Answer<'t> = hooks_of(file).into_iter().map(of_hook).collect();
    served.or_else(|| in_lazy_table(lookup, file, name)).or_else(|| match &*writes(model, file) {
        Writes::Names(names) if names.iter().any(|made| made == name) || is_bound_elsewhere(file, name) => spelled(),
        Writes::Names(names) if !names.iter().any(|made| fits(made, name)) => Answer::Absent,
        _ => computed(),
    })
}

fn served<'t>(lookup: &mut Lookup<'t>, hook: Symbol<'t>, name: &str) -> Answer<'t> {
    let (model, file) = (lookup.model, hook.file);
    if is_attached_stub(hook) && modules::twin(model, file).is_some() || lazy_tables::is_resolver(model, hook) {
        return Answer::Absent;
    }
    let follow = |served: Served<'t>| match served {
        Served::Import(importer, module, None)
            if module.strip_prefix('.').is_some_and(is_identifier) && modules::is_package(importer) =>
        {
            modules::submodule(model, importer, &module[1..])
        }
        Served::Import(importer, module, own) => lookup.imported(importer, &module, own.as_deref()),
        Served::Item | Served::Unknown => Answer::Unknown(Reason::Computed(file.path.clone())),
    };
    // A hook that refuses a name by itself may be waiting for another module to put it there.
    let is_spelled = || {
        Block::all_of(hook)
            .is_some_and(|all| all.iter().any(|it| it.flow.expressions().any(|expr| expr.text() == Some(name))))
    };
    let answer: Answer<'t> = hooks::served_by(model, hook, name).into_iter().map(follow).collect();
    answer.or_else(|| if is_spelled() { Answer::Unknown(Reason::Spelled(file.path.clone())) } else { Answer::Absent })
}

/// An import under `TYPE_CHECKING` never runs. The hook serves its names, perhaps from another of the modules it names.
pub(super) fn served_instead<'t>(
    lookup: &mut Lookup<'t>,
    file: &'t SourceFile,
    name: &str,
    declared: &Answer<'t>,
) -> Answer<'t> {
    let is_imported = declared.declaration().is_some_and(|symbol| !std::ptr::eq(symbol.file, file));
    let hooks = if is_imported && lookup.effort > Effort::Shallow { hooks_of(file) } else { Vec::new() };
    let hands_on = |hook: &Symbol<'t>| hook.code().contains("getattr(") && file.text().spells("TYPE_CHECKING");
    let mut served = Vec::new();
    for hook in hooks.into_iter().filter(hands_on) {
        let blocks = Block::all_of(hook).unwrap_or_default();
        for variable in blocks.iter().flat_map(|block| block.flow.expressions()).filter(|it| it.name().is_some()) {
            served.push(lookup.step(file, hook.definition, |lookup| {
                let module = lookup.model.shallow_lookup().expr(file, "", variable);
                if module.module().is_some() { lookup.descend(module, &[name]) } else { Answer::Absent }
            }));
        }
    }
    served.into_iter().filter(Answer::is_found).collect()
}

fn in_lazy_table<'t>(lookup: &mut Lookup<'t>, file: &'t SourceFile, name: &str) -> Answer<'t> {
    if !may_make_names(file) || !has_lazy_table(lookup.model, file) {
        return Answer::Absent;
    }
    let blocks = Block::all_at(file, hints(file)).unwrap_or_default();
    let tables: Vec<_> = blocks.iter().flat_map(|block| LazyTable::all_in(lookup.model, block)).collect();
    let spells = |block: &Block<'t>| block.flow.expressions().filter_map(Expr::text).any(|text| mentions(text, name));
    let is_spelled = Block::all_spelling(file, name).is_none_or(|all| all.iter().any(spells));
    let mut listed_by = |module: &'t Expr| {
        lookup.step(file, module, |lookup| {
            let module = lookup.expr(file, "", module);
            lookup.descend(module, &[name])
        })
    };
    let is_listed =
        is_spelled || tables.iter().flat_map(|table| &table.modules).any(|module| !listed_by(module).is_absent());
    if is_listed { Answer::Unknown(Reason::Spelled(file.path.clone())) } else { Answer::Absent }
}

/// `lazy_loader` serves just what the stub beside the file imports.
fn is_attached_stub(hook: Symbol<'_>) -> bool {
    let attaches = |block: &Block<'_>| block.calls().any(|call| call.callee.last_name() == Some("attach_stub"));
    hook.definition.kind == Kind::Variable
        && Block::all_at(hook.file, [hook.definition.offset]).is_some_and(|all| all.iter().any(attaches))
}

/// By `global` in a function, or by `:=`.
fn is_bound_elsewhere(file: &SourceFile, name: &str) -> bool {
    let text = file.text();
    let hinted = text
        .find_word(name, 0..text.as_str().len())
        .filter(|&at| ["global ", ":="].iter().any(|it| text.line(text.line_of(at)).contains(it)));
    let binds = |block: &Block<'_>| {
        let is_global =
            |it: &Stmt| matches!(&it.kind, StmtKind::Global(names) if names.iter().any(|own| own.text == name));
        block.statements().any(is_global) || block.context.is_module() && !block.flow.bindings(name).is_empty()
    };
    Block::all_at(file, hinted).is_none_or(|all| all.iter().any(binds))
}

fn writes<'t>(model: &'t Model<'t>, file: &'t SourceFile) -> Arc<Writes> {
    model.note(file, || {
        let calls = regex!(r"(?m)^[\w.]+\(").find_iter(file.text().as_str()).map(|found| found.start());
        let Some(mut blocks) = Block::all_at(file, hints(file).chain(calls)) else { return Writes::Any };
        for block in &mut blocks {
            let tables = LazyTable::all_in(model, block);
            block
                .flow
                .statements
                .retain(|reached| tables.iter().all(|it| !std::ptr::eq(it.statement, reached.statement)));
        }
        if blocks.iter().filter(|block| block.context.is_module()).any(hands_itself_on) {
            return Writes::HandedOn;
        }
        let own = blocks.iter().map(|block| written_in(model, block, &|expr| is_own_namespace(expr, &block.context)));
        let all: Option<Vec<_>> =
            own.chain(std::iter::once_with(|| written_by_helpers(model, file, &blocks))).collect();
        all.map_or(Writes::Any, |names| Writes::Names(names.concat()))
    })
}

/// The module runs some text, finds itself, or tells a helper its name.
fn hands_itself_on(block: &Block<'_>) -> bool {
    let finds_itself = |name: &str| name.ends_with("current_module") || matches!(name, "_getframe" | "currentframe");
    let is_told = |statement: &Stmt| match &statement.kind {
        StmtKind::Expr(Expr { kind: ExprKind::Call(call), .. }) => {
            let path = call.callee.path().unwrap_or_default().join(".").to_lowercase();
            call.arguments.iter().any(|it| it.value.name() == Some("__name__"))
                && !path.contains("log")
                && !path.contains("warn")
        }
        _ => false,
    };
    block.statements().any(is_told)
        || block
            .calls()
            .any(|call| call.callee.name() == Some("exec") || call.callee.last_name().is_some_and(finds_itself))
}

fn is_own_namespace(expr: &Expr, context: &Context<'_>) -> bool {
    match &expr.kind {
        ExprKind::Call(call) => match (call.callee.name(), &call.arguments[..]) {
            (Some("globals"), []) => true,
            (Some("locals" | "vars"), []) => context.is_module(),
            (_, [only]) => call.callee.last_name() == Some("import_module") && only.value.name() == Some("__name__"),
            _ => false,
        },
        ExprKind::Subscript(owner, key) => owner.last_name() == Some("modules") && key.name() == Some("__name__"),
        _ => false,
    }
}

/// The names that `block` adds to a namespace or a module; `None` for any.
fn written_in<'t>(
    model: &'t Model<'t>,
    block: &Block<'t>,
    is_namespace: &dyn Fn(&Expr) -> bool,
) -> Option<Vec<String>> {
    let constants = Constants::new(model);
    // `__getattr__` may cache the name that it was asked for, which adds no other.
    let hook = block.context.function().filter(|it| it.name.as_deref() == Some("__getattr__"));
    let keys = |key: &'t Expr| match hook.and_then(|hook| parameter_name(hook, 0)) {
        asked @ Some(_) if key.name() == asked => Some(Vec::new()),
        _ => constants.names(key, block.at()),
    };
    let of_usage = |usage: Usage<'t>| match usage {
        Usage::SetItem(key) => keys(key),
        Usage::SetAttribute(name) => (name != "__class__").then(|| vec![name.to_owned()]),
        Usage::Passed(call, _) if call.callee.name() == Some("setattr") => keys(call.positional().nth(1)?),
        Usage::Passed(call, own) => {
            (only_reads(call) || matches!(own.kind, ArgumentKind::KeywordSpread)).then(Vec::new)
        }
        Usage::Method("update", call) => {
            call.arguments.iter().map(|it| it.keyword().map(|name| name.to_string())).collect()
        }
        Usage::GetAttribute(name) => (name != "__dict__").then(Vec::new),
        Usage::Method("copy" | "get" | "items" | "keys" | "pop" | "values", _)
        | Usage::GetItem(_)
        | Usage::Contains(_)
        | Usage::Read => Some(Vec::new()),
        _ => None,
    };
    block.usages(is_namespace).into_iter().map(of_usage).collect::<Option<Vec<_>>>().map(|names| names.concat())
}

/// By its decorators and by the functions that it calls, which may find it through `sys.modules` or their caller.
fn written_by_helpers<'t>(model: &'t Model<'t>, file: &'t SourceFile, blocks: &[Block<'t>]) -> Option<Vec<String>> {
    let (mut names, mut seen) = (Vec::new(), FxHashSet::default());
    let top_level = file.outline().ok()?.members("").map(|definition| Symbol { file, definition });
    let decorators = top_level.flat_map(|own| {
        own.decorator_trees().iter().map(move |it| (it.call().map_or(it, |call| &call.callee), Some(own)))
    });
    let called =
        blocks.iter().filter(|block| block.context.is_module()).flat_map(Block::calls).map(|call| (&call.callee, None));
    let is_any_namespace = |expr: &Expr| match &expr.kind {
        ExprKind::Subscript(owner, key) => {
            owner.last_name() == Some("modules") && key.name() != Some("__name__") && key.text().is_none()
        }
        _ => matches!(expr.attribute(), Some((_, "f_globals" | "f_locals" | "__globals__"))),
    };
    for (path, decorated) in decorators.chain(called) {
        let answer = model.shallow_lookup().expr(file, "", path);
        if let Some((("enum", "global_enum"), class)) = outside(&answer, path).zip(decorated) {
            names.extend(class.children().map(|member| member.name().to_owned()));
        }
        let may_write =
            |helper: &Symbol<'t>| regex!(r"modules\[|f_globals|f_locals|__globals__").is_match(helper.code());
        for helper in answer
            .declarations()
            .filter(|it| it.definition.kind == Kind::Function && seen.insert(*it))
            .filter(may_write)
        {
            for block in Block::all_of(helper)? {
                names.extend(written_in(model, &block, &is_any_namespace)?);
            }
        }
    }
    Some(names)
}
