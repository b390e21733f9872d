//! typer, which makes flags of a function's parameters.

use std::rc::Rc;

use super::click::{choices, flag_names, new_command};
use crate::semantic::programs::interpreter::run::Run;
use crate::semantic::programs::interpreter::value::{Given, Value};
use crate::semantic::programs::parser::{Arity, COMPUTED, Command, CommandId, Flag, Library, Takes};
use crate::syntax::ast::Parameter;

fn own_name<'v>(value: &'v Value<'_>) -> Option<&'v str> {
    value.external()?.strip_prefix("typer.")?.rsplit('.').next()
}

pub(super) fn call<'r>(run: &mut Run<'r, '_>, callee: &Value<'r>, given: &Given<'r>) -> Option<Value<'r>> {
    let deferred = || Some(Value::Deferred(Rc::new((callee.clone(), given.clone()))));
    let app_of = |value: &Value<'r>| match value {
        Value::Command(app) if run.parser[*app].library == Library::Typer => Some(*app),
        _ => None,
    };
    match (callee, own_name(callee)) {
        (_, Some("Option" | "Argument")) => return deferred(),
        (_, Some("Typer")) => {
            let app = new_app(run, given);
            run.parser[app].names.extend(given.keyword("name").and_then(Value::text).map(str::to_owned));
            given.keyword("callback").into_iter().for_each(|callback| add_parameters(run, app, callback));
            return Some(Value::Command(app));
        }
        (_, Some("run")) => {
            let app = new_app(run, &Given::default());
            add_parameters(run, app, given.positional.first()?);
            start(run, app, &Given::default());
        }
        (Value::Command(_), _) => start(run, app_of(callee)?, given),
        (Value::Method(owner, "command" | "callback"), _) => return app_of(owner).and_then(|_| deferred()),
        (Value::Method(owner, "add_typer"), _) => {
            add_typer(run, app_of(owner)?, given.positional.first().and_then(app_of), given)
        }
        (Value::Deferred(made), _) if let (Value::Method(owner, name), options) = &**made => {
            let (app, function) = (app_of(owner)?, given.positional.first()?);
            let command = new_app(run, options);
            add_parameters(run, command, function);
            if *name == "callback" {
                merge(run, app, command);
            } else {
                let own = if let Value::Function(index) = function {
                    run.functions[*index].tree.name.as_deref()
                } else {
                    None
                };
                let name = options.at(0, "name").map_or(own.map(dashed), |name| name.text().map(str::to_owned));
                run.parser.attach(app, command, name.map(|name| vec![name]));
            }
            return Some(function.clone());
        }
        _ => return None,
    }
    Some(Value::Unknown)
}

fn dashed(name: &str) -> String {
    name.to_lowercase().replace('_', "-")
}

fn new_app<'r>(run: &mut Run<'r, '_>, options: &Given<'r>) -> CommandId {
    let app = new_command(run, Command::default(), options);
    run.parser[app].library = Library::Typer;
    app
}

/// Gives `app` all that `other` takes.
fn merge(run: &mut Run<'_, '_>, app: CommandId, other: CommandId) {
    let other = run.parser[other].clone();
    let app = &mut run.parser[app];
    app.flags.extend(other.flags);
    app.positionals.extend(other.positionals);
    app.commands.extend(other.commands);
    (app.other_flags, app.other_commands) =
        (app.other_flags.or(other.other_flags), app.other_commands.or(other.other_commands));
}

fn add_typer<'r>(run: &mut Run<'r, '_>, app: CommandId, child: Option<CommandId>, given: &Given<'r>) {
    let Some(child) = child else { return run.parser[app].other_commands = Some(COMPUTED) };
    let own = run.parser[child].names.first().cloned();
    let name = given.keyword("name").map_or(own, |name| name.text().map(str::to_owned));
    if name.is_none() {
        merge(run, app, child);
    }
    // One app may be added under several names.
    let names = name.map(|name| [run.parser[child].names.clone(), vec![name]].concat());
    run.parser.attach(app, child, names);
    let options = new_app(run, given);
    given.keyword("callback").into_iter().for_each(|callback| add_parameters(run, options, callback));
    merge(run, child, options);
}

fn start<'r>(run: &mut Run<'r, '_>, app: CommandId, given: &Given<'r>) {
    // With one command and no callback, the app is that command.
    if let [only] = run.parser[app].commands[..]
        && run.parser[only].commands.is_empty()
    {
        merge(run, app, only);
        run.parser[app].positionals.push(Takes::default());
    }
    run.parser[app].flags.push(Flag::switch(["--install-completion", "--show-completion"]));
    run.parse(app, given.at(0, "args"));
}

fn add_parameters<'r>(run: &mut Run<'r, '_>, command: CommandId, function: &Value<'r>) {
    let Value::Function(index) = function else { return run.parser[command].open(COMPUTED) };
    let closure = run.functions[*index].clone();
    // A decorator that was followed may still have given it another signature.
    let is_decorated = closure.tree.decorators.len() > 1
        && closure
            .tree
            .decorators
            .iter()
            .any(|it| it.last_name().is_some() || it.call().is_some_and(|call| call.callee.name().is_some()));
    run.parser[command].other_flags =
        run.parser[command].other_flags.or(closure.attached.other_flags).or(is_decorated.then_some(COMPUTED));
    for parameter in &closure.tree.parameters {
        add_parameter(run, command, parameter, closure.scope);
    }
}

fn add_parameter<'r>(run: &mut Run<'r, '_>, command: CommandId, parameter: &'r Parameter, scope: usize) {
    let [annotation, default] =
        [&parameter.annotation, &parameter.default].map(|it| it.as_ref().map(|it| run.value(it, scope)));
    let (ty, notes) = unwrapped(annotation.clone().unwrap_or(Value::External("str".into())));
    let made = |value: &Value<'r>| match value {
        Value::Deferred(made) => Some((own_name(&made.0)?.to_owned(), made.1.clone())),
        _ => None,
    };
    // As a default, it takes the value's own default first.
    let info = notes.iter().find_map(made).map(|it| (it, 0)).or_else(|| Some((made(default.as_ref()?)?, 1)));
    let is_unseen = |value: &Value<'r>| matches!(value, Value::Unknown) || value.text().is_some();
    let may_hide_info = annotation.iter().chain(&notes).any(is_unseen)
        || matches!(ty.external(), Some(name) if name.contains('.') && !name.starts_with("typing.") && !name.starts_with("pathlib.") && !name.ends_with("Context"))
        || matches!(default, Some(Value::Unknown));
    let (command, name) = (&mut run.parser[command], dashed(parameter.pattern.name().unwrap_or_default()));
    command.other_flags = command.other_flags.or((info.is_none() && may_hide_info).then_some(COMPUTED));
    let is_switch = ty.external() == Some("bool")
        || annotation.is_none()
            && default.as_ref().is_some_and(|it| it.text().is_none() && !it.is_nothing() && it.truth().is_some());
    let ((kind, options), skipped) = match info {
        Some(info) => info,
        None if ty.external().is_some_and(|name| name.ends_with("Context")) => return,
        None => ((if default.is_some() { "Option" } else { "Argument" }.to_owned(), Given::default()), 0),
    };
    let is_single =
        matches!(ty, Value::Class(..)) || matches!(ty.external(), Some("str" | "int" | "float" | "pathlib.Path"));
    let arity = match () {
        () if is_switch || options.may_set("count") => Arity::Exactly(0),
        () if is_single && annotation.is_some() && options.keyword("flag_value").is_none() => Arity::Exactly(1),
        () => Arity::Any,
    };
    let listed = options.keyword("click_type").map_or_else(|| enum_values(&ty), choices);
    let takes = Takes { arity, choices: listed.filter(|_| !options.may_set("parser")) };
    let declared: Option<Vec<_>> =
        options.positional.iter().skip(skipped).map(|it| it.text().map(str::to_owned)).collect();
    match declared.map(|declared| flag_names(&declared)) {
        _ if kind == "Argument" => command.positionals.push(takes),
        Some(names) if names.is_empty() => {
            let negative = (arity != Arity::Exactly(1)).then(|| format!("--no-{name}"));
            let names = [format!("--{name}")].into_iter().chain(negative).collect();
            command.flags.push(Flag { names, takes, is_inherited: false });
        }
        Some(names) => command.flags.push(Flag { names, takes, is_inherited: false }),
        None => command.other_flags = Some(COMPUTED),
    }
}

/// The type inside `Optional` and `Annotated`, and what the latter adds.
fn unwrapped(ty: Value<'_>) -> (Value<'_>, Vec<Value<'_>>) {
    let Value::Deferred(made) = &ty else { return (ty, Vec::new()) };
    let inner = made.1.positional.first().cloned().unwrap_or_default();
    match (made.0.external().and_then(|name| name.rsplit('.').next()), inner.items().as_deref()) {
        (Some("Optional"), _) => unwrapped(inner),
        (Some("Annotated"), Some([first, notes @ ..])) => {
            let (ty, earlier) = unwrapped(first.clone());
            (ty, [notes, &earlier].concat())
        }
        _ => (ty, Vec::new()),
    }
}

/// The strings of an enum or of `Literal[…]`.
fn enum_values(ty: &Value<'_>) -> Option<Vec<String>> {
    match ty {
        Value::Class(..) => ty.texts(),
        Value::Deferred(made) if made.0.external()?.ends_with(".Literal") => made.1.positional.first()?.texts(),
        _ => None,
    }
}
