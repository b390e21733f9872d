//! `argparse`.

use std::rc::Rc;

use crate::base::regex;
use crate::semantic::programs::interpreter::run::Run;
use crate::semantic::programs::interpreter::value::{Given, Value};
use crate::semantic::programs::parser::{Arity, COMPUTED, CUSTOM, Command, CommandId, Flag, Library, PASSES_ON, Takes};
use crate::syntax::ast::{Class, Node};

pub(super) fn call<'r>(run: &mut Run<'r, '_>, callee: &Value<'r>, given: &Given<'r>) -> Option<Value<'r>> {
    match callee {
        Value::External(name) if &**name == "argparse.ArgumentParser" => Some(Value::Command(new_parser(run, given))),
        Value::Class(class, _, bases) if matches!(&bases[..], [only] if only.external() == Some("argparse.ArgumentParser")) =>
        {
            let parser = new_parser(run, given);
            run.parser.opening = run.parser.opening.or(changes_parsing(class).then_some(CUSTOM));
            Some(Value::Command(parser))
        }
        Value::Method(owner, name) => match **owner {
            Value::Command(parser) if run.parser[parser].library == Library::Argparse => {
                Some(method(run, parser, name, given))
            }
            _ => None,
        },
        _ => None,
    }
}

/// Most subclasses only word their errors or their help.
fn changes_parsing(class: &Class) -> bool {
    let mut names = class.body.iter().flat_map(|statement| Node::Stmt(statement).bound_names());
    names.any(|name| !regex!("^(error|exit|_print_message|(print|format)_(help|usage))$").is_match(name))
}

fn new_parser<'r>(run: &mut Run<'r, '_>, given: &Given<'r>) -> CommandId {
    let is_on = |option: &str| given.keyword(option).is_none_or(|value| value.truth() != Some(false));
    let mut command = Command { takes_abbreviations: is_on("allow_abbrev"), ..Command::of(Library::Argparse) };
    command.flags.extend(is_on("add_help").then(|| Flag::switch(["-h", "--help"])));
    for parent in given.keyword("parents").map_or(Vec::new(), |all| all.items().unwrap_or(vec![Value::Unknown])) {
        let Value::Command(parent) = parent else {
            command.open(COMPUTED);
            continue;
        };
        let parent = &run.parser[parent];
        command.flags.extend_from_slice(&parent.flags);
        command.positionals.extend_from_slice(&parent.positionals);
        command.commands.extend_from_slice(&parent.commands);
        command.other_flags = command.other_flags.or(parent.other_flags);
    }
    if given.may_set("prefix_chars") {
        command.open(CUSTOM);
    }
    run.parser.add(command)
}

/// A group of arguments, and what `add_subparsers` gives, stand for their parser.
fn method<'r>(run: &mut Run<'r, '_>, parser: CommandId, name: &str, given: &Given<'r>) -> Value<'r> {
    match name {
        "add_argument" => add_argument(&mut run.parser[parser], given),
        "add_argument_group" | "add_mutually_exclusive_group" => return Value::Command(parser),
        "add_subparsers" => {
            let is_custom = |option: &str| {
                given
                    .keyword(option)
                    .is_some_and(|it| !matches!(it, Value::Class(class, ..) if !changes_parsing(class)))
            };
            run.parser.opening =
                run.parser.opening.or((is_custom("parser_class") || given.may_set("action")).then_some(CUSTOM));
            return Value::Command(parser);
        }
        "add_parser" => {
            let child = new_parser(run, given);
            let aliases = given.keyword("aliases").map_or(Some(Vec::new()), Value::texts);
            let own = given.at(0, "name").and_then(Value::text).map(str::to_owned);
            run.parser.attach(parser, child, own.zip(aliases).map(|(own, aliases)| [vec![own], aliases].concat()));
            return Value::Command(child);
        }
        "parse_args" | "parse_intermixed_args" => run.parse(parser, given.at(0, "args")),
        "parse_known_args" | "parse_known_intermixed_args" => {
            run.parser.opening = Some(PASSES_ON);
            run.parse(parser, None);
            return Value::List(Rc::new([Value::Unknown, Value::Arguments]));
        }
        _ if regex!("^(error|exit|[gs]et_defaults?|register|(print|format)_(help|usage))$").is_match(name) => {}
        _ => run.parser[parser].open(CUSTOM),
    }
    Value::Unknown
}

fn add_argument(parser: &mut Command, given: &Given<'_>) {
    let Some(mut names) = given.texts() else { return parser.open(COMPUTED) };
    let action = given.keyword("action").map_or(Some("store"), |action| action.text().or(action.external()));
    let arity = match (action, given.keyword("nargs")) {
        (_, Some(count)) if count.text() == Some("...") || count.external() == Some("argparse.REMAINDER") => {
            Arity::Rest
        }
        (_, Some(count)) => count.number().map_or(Arity::Any, Arity::Exactly),
        (Some("store" | "append" | "extend"), None) => Arity::Exactly(1),
        (Some("argparse.BooleanOptionalAction"), None) => {
            let long = names.iter().filter_map(|name| name.strip_prefix("--"));
            names.extend(long.map(|name| format!("--no-{name}")).collect::<Vec<_>>());
            Arity::Exactly(0)
        }
        (Some(name), None) if !name.contains('.') => Arity::Exactly(0),
        // An action of its own may give the flag a second name, as the standard one for truth values does.
        _ => {
            let long = names.iter().filter_map(|name| name.strip_prefix("--"));
            names.extend(long.map(|name| format!("--no-{name}")).collect::<Vec<_>>());
            Arity::Any
        }
    };
    // The choices hold for what `type` has made of the word.
    let is_plain = given
        .keyword("type")
        .is_none_or(|ty| matches!(ty.external(), Some("str" | "str.lower" | "str.upper")) || is_plain_enum(ty));
    let takes = Takes {
        arity,
        choices: given.keyword("choices").map(|all| all.texts().filter(|_| is_plain).unwrap_or_default()),
    };
    match names.first() {
        Some(first) if first.starts_with('-') => parser.flags.push(Flag { names, takes, is_inherited: false }),
        _ => parser.positionals.push(takes),
    }
}

/// One with `_missing_` may take other words than its values.
fn is_plain_enum(ty: &Value<'_>) -> bool {
    let has_hook =
        |class: &Class| class.body.iter().any(|statement| Node::Stmt(statement).bound_names().contains(&"_missing_"));
    matches!(ty, Value::Class(class, ..) if !has_hook(class)) && ty.texts().is_some()
}
