//! The parser of a program that is built with commander.

use std::rc::Rc;

use elsa::FrozenVec;

use crate::base::regex;
use crate::base::text::is_among;
use crate::semantic::model::Model;
use crate::semantic::programs::interpreter::run::{Frameworks, Run};
use crate::semantic::programs::interpreter::value::{Given, Value};
use crate::semantic::programs::parser::{
    Arity, COMPUTED, CUSTOM, Command, CommandId, Flag, Library, PASSES_ON, Parser, Takes,
};
use crate::source::{Contents, SourceFile};

/// The methods of a command that only describe it, or say what it does.
const DESCRIBING: &str = "action addHelpText allowExcessArguments configureHelp configureOutput description \
    enablePositionalOptions error exitOverride help helpGroup hook opts optionsGroup commandsGroup outputHelp \
    showHelpAfterError showSuggestionAfterError storeOptionsAsProperties summary usage";

pub(super) fn parser<'t>(
    model: &'t Model<'t>,
    package: Option<&Contents<'t>>,
    file: &'t SourceFile,
) -> Option<(Parser, CommandId)> {
    let commander = Commander::default();
    Run::new(model, &commander, package, &FrozenVec::new()).read(file, None)
}

#[derive(Default)]
struct Commander {
    /// The one that the library exports as `program`.
    program: std::cell::OnceCell<CommandId>,
}

fn own_name<'v>(value: &'v Value<'_>) -> Option<&'v str> {
    let name = value.external()?;
    name.strip_prefix("commander")
        .or(name.strip_prefix("@commander-js/extra-typings"))
        .map(|rest| rest.trim_start_matches('.'))
}

impl Frameworks for Commander {
    fn call<'r>(&self, run: &mut Run<'r, '_>, callee: &Value<'r>, given: &Given<'r>) -> Option<Value<'r>> {
        match (callee, own_name(callee)) {
            (_, Some("Command" | "createCommand")) => {
                let command = new_command(run);
                run.parser[command].names.extend(given.positional.first().and_then(Value::text).map(str::to_owned));
                Some(Value::Command(command))
            }
            (_, Some("Option" | "createOption")) => Some(Value::Flag(Rc::new(flag(given.positional.first()?.text()?)))),
            (_, Some(path)) => {
                let program = *self.program.get_or_init(|| new_command(run));
                Some(method(run, program, path.trim_start_matches("program."), given))
            }
            (Value::Method(owner, name), _) => match &**owner {
                Value::Command(command) => Some(method(run, *command, name, given)),
                Value::Flag(flag) if *name == "choices" => {
                    let takes = Takes { choices: given.positional.first()?.texts(), ..flag.takes };
                    Some(Value::Flag(Rc::new(Flag { takes, ..Flag::clone(flag) })))
                }
                flag @ Value::Flag(_) => Some(flag.clone()),
                _ => None,
            },
            _ if callee.external() == Some("console.log") => Some(Value::Unknown),
            _ => None,
        }
    }

    fn declarations(&self) -> &'static regex::Regex {
        regex!(r"\.(addCommand|addOption|alias|command|option|requiredOption)\(")
    }

    fn is_ready_made(&self, value: &Value<'_>) -> bool {
        matches!(own_name(value), Some("" | "program"))
    }

    fn may_register(&self, code: &str) -> bool {
        code.contains("import") || code.contains("require(")
    }
}

fn new_command(run: &mut Run<'_, '_>) -> CommandId {
    run.parser.add(Command { flags: vec![Flag::switch(["-h", "--help"])], ..Command::of(Library::Commander) })
}

/// `-s, --speed <name>`. A command also takes the flags of those above it.
fn flag(declared: &str) -> Flag {
    let names = declared.split([' ', ',', '|']).filter(|word| word.starts_with('-')).map(str::to_owned).collect();
    let arity = match () {
        () if declared.contains('[') || declared.contains("...") => Arity::Any,
        () => Arity::Exactly(usize::from(declared.contains('<'))),
    };
    Flag { names, takes: Takes { arity, choices: None }, is_inherited: true }
}

fn method<'r>(run: &mut Run<'r, '_>, id: CommandId, name: &str, given: &Given<'r>) -> Value<'r> {
    let (first, second) = (given.positional.first(), given.positional.get(1));
    let (text, command) = (first.and_then(Value::text), &mut run.parser[id]);
    match (name, text, first) {
        ("option" | "requiredOption" | "helpOption", Some(declared), _) => command.flags.push(flag(declared)),
        ("addOption", _, Some(Value::Flag(flag))) => command.flags.push(Flag::clone(flag)),
        ("version", ..) => {
            command.flags.push(flag(second.map_or(Some("-V, --version"), Value::text).unwrap_or_default()))
        }
        ("option" | "requiredOption" | "addOption", ..) => command.other_flags = Some(COMPUTED),
        ("argument" | "arguments" | "addArgument", ..) => command.positionals.push(Takes::default()),
        ("name", Some(own), _) => command.names.insert(0, own.to_owned()),
        ("alias", Some(alias), _) => command.names.push(alias.to_owned()),
        ("aliases", _, Some(list)) if let Some(aliases) = list.texts() => command.names.extend(aliases),
        ("alias" | "aliases", ..) => run.parser.opening = Some(COMPUTED),
        ("allowUnknownOption" | "passThroughOptions", ..) => command.other_flags = Some(PASSES_ON),
        ("command", ..) => return add_command(run, id, text, given),
        ("addCommand", _, Some(Value::Command(child))) => {
            let names = Some(run.parser[*child].names.clone()).filter(|names| !names.is_empty());
            attach(run, id, *child, names, second);
        }
        ("addCommand", ..) => command.other_commands = Some(COMPUTED),
        ("parse" | "parseAsync", ..) => run.parse(id, first),
        ("on", Some(event), _) if !event.starts_with("command:") => {}
        ("helpCommand" | "addHelpCommand", Some(_), _) => command.other_commands = Some(CUSTOM),
        ("name" | "helpOption" | "helpCommand" | "addHelpCommand", ..) => {}
        _ if is_among(DESCRIBING, name) => {}
        _ => command.open(CUSTOM),
    }
    Value::Command(id)
}

/// With a description, it is a program of its own, and the chain goes on with its parent.
fn add_command<'r>(run: &mut Run<'r, '_>, parent: CommandId, declared: Option<&str>, given: &Given<'r>) -> Value<'r> {
    let (child, mut words) = (new_command(run), declared.unwrap_or_default().split_whitespace());
    let names = words.next().filter(|name| *name != "*").map(|name| vec![name.to_owned()]);
    run.parser[child].positionals.extend(words.map(|_| Takes::default()));
    let is_program = given.positional.get(1).is_some_and(|second| !matches!(second, Value::Table(_)));
    attach(run, parent, child, names, given.positional.last().filter(|last| matches!(last, Value::Table(_))));
    if is_program {
        run.parser[child].open("it is a program of its own");
        // An alias that follows is the child's.
        run.parser[parent].other_commands = Some("some of its commands are programs of their own");
    }
    Value::Command(if is_program { parent } else { child })
}

fn attach<'r>(
    run: &mut Run<'r, '_>,
    parent: CommandId,
    child: CommandId,
    names: Option<Vec<String>>,
    options: Option<&Value<'r>>,
) {
    if run.parser[parent].commands.is_empty() {
        run.parser.add_help_command(parent);
    }
    run.parser.attach(parent, child, names);
    if options.is_some_and(|options| !matches!(options, Value::Table(_)) || options.entry("isDefault").is_some()) {
        run.parser[parent].open("it has a default command");
    }
}
