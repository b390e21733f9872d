//! click, and the libraries that stand in for it.

use std::rc::Rc;

use crate::base::text::is_among;
use crate::semantic::programs::interpreter::run::Run;
use crate::semantic::programs::interpreter::value::{Given, Value};
use crate::semantic::programs::parser::{Arity, COMPUTED, CUSTOM, Command, CommandId, Flag, Library, PASSES_ON, Takes};

const DECORATORS: &str = "argument command confirmation_option group help_option make_pass_decorator option \
                          password_option version_option";

/// `option` in `click.option`.
fn own_name<'v>(value: &'v Value<'_>) -> Option<&'v str> {
    let (package, path) = value.external()?.split_once('.')?;
    is_among("click rich_click asyncclick", package).then(|| path.rsplit('.').next())?
}

pub(super) fn call<'r>(run: &mut Run<'r, '_>, callee: &Value<'r>, given: &Given<'r>) -> Option<Value<'r>> {
    let deferred = || Some(Value::Deferred(Rc::new((callee.clone(), given.clone()))));
    let function = given.positional.first().filter(|first| matches!(first, Value::Function(_)));
    let is_own = |id: &CommandId| run.parser[*id].library == Library::Click;
    match (callee, own_name(callee)) {
        (_, Some("pass_context" | "pass_obj")) => given.positional.first().cloned(),
        (_, Some("command" | "group")) if let Some(function) = function => {
            decorate(run, callee, &Given::default(), function)
        }
        (_, Some(name)) if is_among(DECORATORS, name) || name == "Choice" => deferred(),
        (_, Some("Group")) if !given.may_set("commands") && !given.may_set("params") => {
            let group = new_command(run, Command::default(), given);
            run.parser[group].names.extend(given.at(0, "name").and_then(Value::text).map(str::to_owned));
            Some(Value::Command(group))
        }
        (_, Some("Context")) => Some(Value::Unknown),
        (Value::Deferred(made), _) => decorate(run, &made.0, &made.1, given.positional.first()?),
        (Value::Command(command), _) if is_own(command) => start(run, *command, given),
        (Value::Method(owner, name), _) => match (&**owner, *name) {
            (Value::Command(command), "main") if is_own(command) => start(run, *command, given),
            (Value::Command(group), "command" | "group") if is_own(group) => match function {
                Some(function) => decorate(run, callee, &Given::default(), function),
                None => deferred(),
            },
            (Value::Command(group), "add_command") if is_own(group) => {
                let Some(Value::Command(child)) = given.at(0, "cmd") else {
                    run.parser[*group].other_commands = Some(COMPUTED);
                    return Some(Value::Unknown);
                };
                let mut child = run.parser[*child].clone();
                let names = given
                    .at(1, "name")
                    .map_or(Some(std::mem::take(&mut child.names)), |name| Some(vec![name.text()?.to_owned()]));
                let same = given.at(0, "cmd").filter(|_| given.at(1, "name").is_none());
                let child = if let Some(Value::Command(same)) = same { *same } else { run.parser.add(child) };
                run.parser.attach(*group, child, names.filter(|names| !names.is_empty()));
                Some(Value::Unknown)
            }
            (Value::Command(group), "result_callback") if is_own(group) => Some(Value::Unknown),
            _ => None,
        },
        _ => None,
    }
}

fn start<'r>(run: &mut Run<'r, '_>, command: CommandId, given: &Given<'r>) -> Option<Value<'r>> {
    apply_settings(run, command, &Value::Table(given.keywords.clone().into()));
    run.parse(command, given.at(0, "args"));
    Some(Value::Unknown)
}

/// Applies the decorator that `maker` has made from `options`.
fn decorate<'r>(
    run: &mut Run<'r, '_>,
    maker: &Value<'r>,
    options: &Given<'r>,
    target: &Value<'r>,
) -> Option<Value<'r>> {
    let (name, group) = match maker {
        Value::Method(owner, name) if let Value::Command(group) = **owner => (*name, Some(group)),
        _ => (own_name(maker)?, None),
    };
    if group.is_some_and(|group| run.parser[group].library != Library::Click) {
        return None;
    } else if matches!(name, "command" | "group") {
        return Some(Value::Command(command_of(run, group, options, target)));
    }
    let holder = match target {
        Value::Function(function) => &mut run.functions[*function].attached,
        Value::Command(command) => &mut run.parser[*command],
        _ => return None,
    };
    // `version_option` takes the version first.
    let written = Given {
        positional: options.positional.iter().skip(usize::from(name == "version_option")).cloned().collect(),
        ..options.clone()
    };
    let usual = [
        ("version_option", "--version"),
        ("help_option", "--help"),
        ("confirmation_option", "--yes"),
        ("password_option", "--password"),
    ];
    match (name, written.texts()) {
        ("make_pass_decorator", _) => {}
        ("argument", _) => holder.positionals.insert(0, takes(options, false)),
        (_, Some(mut names)) => {
            names.extend(usual.iter().filter(|(own, _)| *own == name).map(|(_, flag)| (*flag).to_owned()));
            let is_switch = name != "option" && name != "password_option" || names.iter().any(|own| own.contains('/'));
            holder.flags.push(Flag {
                names: flag_names(&names),
                takes: takes(options, is_switch),
                is_inherited: false,
            });
        }
        (_, None) => holder.other_flags = Some(COMPUTED),
    }
    Some(target.clone())
}

/// `--fan/--no-fan` is two, and a name without dashes is the parameter's.
pub(super) fn flag_names(declared: &[String]) -> Vec<String> {
    let parts = declared.iter().flat_map(|names| names.split(['/', ';'])).map(str::trim);
    parts.filter(|name| name.starts_with('-')).map(str::to_owned).collect()
}

fn takes(options: &Given<'_>, is_switch: bool) -> Takes {
    let is_set = |name: &str| options.keyword(name).and_then(Value::truth) == Some(true);
    let arity = match options.keyword("nargs") {
        _ if options.has_more || options.may_set("cls") => Arity::Any,
        _ if is_switch || is_set("is_flag") || is_set("count") => Arity::Exactly(0),
        _ if options.keyword("flag_value").is_some() || options.may_set("is_flag") => Arity::Any,
        Some(count) => count.number().map_or(Arity::Any, Arity::Exactly),
        None if matches!(options.keyword("type"), Some(Value::List(_))) => Arity::Any,
        None => Arity::Exactly(1),
    };
    Takes { arity, choices: options.keyword("type").and_then(choices) }
}

/// Those of `click.Choice([…])`.
pub(super) fn choices(ty: &Value<'_>) -> Option<Vec<String>> {
    let Value::Deferred(made) = ty else { return None };
    made.1
        .at(0, "choices")
        .filter(|_| own_name(&made.0) == Some("Choice"))
        // click goes by the names of an enum's members, and not by their values.
        .map(|all| all.texts().filter(|_| !matches!(all, Value::Class(..))).unwrap_or_default())
}

fn command_of<'r>(
    run: &mut Run<'r, '_>,
    group: Option<CommandId>,
    options: &Given<'r>,
    function: &Value<'r>,
) -> CommandId {
    let (attached, own_name) = match function {
        Value::Function(index) => (run.functions[*index].attached.clone(), run.functions[*index].tree.name.as_deref()),
        _ => (Command { other_flags: Some(COMPUTED), ..Command::default() }, None),
    };
    let command = new_command(run, attached, options);
    let names =
        options.at(0, "name").map_or_else(|| own_name.map(default_names), |name| Some(vec![name.text()?.to_owned()]));
    let names = names
        .zip(options.keyword("aliases").map_or(Some(Vec::new()), Value::texts))
        .map(|(own, more)| [own, more].concat());
    match group {
        Some(group) => run.parser.attach(group, command, names),
        None => run.parser[command].names = names.unwrap_or_default(),
    }
    command
}

/// What one release of click or another calls the command of a function.
fn default_names(function: &str) -> Vec<String> {
    let dashed = function.to_lowercase().replace('_', "-");
    let short = dashed
        .rsplit_once('-')
        .filter(|(_, last)| is_among("command cmd group grp", last))
        .map(|(start, _)| start.to_owned());
    short.into_iter().chain([dashed]).collect()
}

pub(super) fn new_command<'r>(run: &mut Run<'r, '_>, attached: Command, options: &Given<'r>) -> CommandId {
    let mut command = Command { library: Library::Click, ..attached };
    command.flags.push(Flag::switch(["--help"]));
    if options.may_set("cls") || options.may_set("params") || options.may_set("commands") {
        command.open(CUSTOM);
    }
    let command = run.parser.add(command);
    run.parser.opening = run.parser.opening.or(options.may_set("chain").then_some("it chains its commands"));
    options.keyword("context_settings").into_iter().for_each(|settings| apply_settings(run, command, settings));
    command
}

fn apply_settings<'r>(run: &mut Run<'r, '_>, command: CommandId, settings: &Value<'r>) {
    let may_be_on = |key: &str| settings.entry(key).is_some_and(|value| value.truth() != Some(false));
    // These two hold for the commands below, too.
    run.parser.opening = run.parser.opening.or(may_be_on("token_normalize_func").then_some(CUSTOM));
    let help = settings.entry("help_option_names").map(|names| names.texts().unwrap_or(vec!["-h".to_owned()]));
    let command = &mut run.parser[command];
    command.flags.extend(help.map(|names| Flag { is_inherited: true, ..Flag::switch(names) }));
    if !matches!(settings, Value::Table(_)) || may_be_on("ignore_unknown_options") {
        command.other_flags = Some(PASSES_ON);
    } else if settings.entry("allow_interspersed_args").is_some() {
        command.positionals = vec![Takes::exactly(1), Takes { arity: Arity::Rest, choices: None }];
    }
}
