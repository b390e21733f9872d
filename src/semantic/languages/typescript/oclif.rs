//! The parser of a program that is built with oclif, by the manifest that its build writes.

use serde_json::Value;

use crate::semantic::programs::parser::{Arity, Command, CommandId, Flag, PASSES_ON, Parser, Takes};
use crate::source::Contents;

pub(super) fn parser(package: &Contents<'_>) -> Option<(Parser, CommandId)> {
    let json =
        |name: &str| serde_json::from_str::<Value>(package.tree.file_in(&package.folder, name)?.text().as_str()).ok();
    let (manifest, own) = (json("oclif.manifest.json")?, json("package.json")?);
    let (settings, commands) = (&own["oclif"], manifest["commands"].as_object()?);
    // One command may be the whole program, and a hook may take any word.
    if commands.keys().any(|id| id == "." || id.contains("SINGLE_COMMAND")) {
        return None;
    }
    let mut parser = Parser::default();
    let is_open = ["plugins", "jitPlugins", "hooks", "flexibleTaxonomy"].iter().any(|key| !settings[key].is_null());
    let topic = Command {
        flags: vec![Flag { is_inherited: true, ..Flag::switch(["--help", "-h", "--version", "-v"]) }],
        other_commands: is_open.then_some("it takes plugins"),
        ..Command::default()
    };
    let root = parser.add(topic.clone());
    parser.add_help_command(root);
    for (id, declared) in commands {
        let aliases = ["aliases", "hiddenAliases"].into_iter().flat_map(|key| texts(&declared[key]));
        for id in [id.clone()].into_iter().chain(aliases) {
            // Its parts are joined by a colon, or are words of their own.
            for words in [Vec::from_iter(id.split([':', ' '])), vec![&id]] {
                let command = words.iter().fold(root, |above, word| below(&mut parser, above, word, &topic));
                add(&mut parser[command], declared);
            }
        }
    }
    Some((parser, root))
}

fn below(parser: &mut Parser, above: CommandId, word: &str, topic: &Command) -> CommandId {
    let known = parser[above].commands.iter().copied().find(|&own| parser[own].names.iter().any(|name| name == word));
    known.unwrap_or_else(|| {
        let command = parser.add(topic.clone());
        parser.attach(above, command, Some(vec![word.to_owned()]));
        command
    })
}

fn texts(list: &Value) -> impl Iterator<Item = String> {
    list.as_array().into_iter().flatten().filter_map(|item| item.as_str().map(str::to_owned))
}

fn add(command: &mut Command, declared: &Value) {
    command.positionals = vec![Takes::default()];
    command.other_flags = (declared["strict"] == false).then_some(PASSES_ON);
    command.flags.extend((declared["enableJsonFlag"] == true).then(|| Flag::switch(["--json"])));
    for (name, flag) in declared["flags"].as_object().into_iter().flatten() {
        let negative = (flag["allowNo"] == true).then(|| format!("no-{name}"));
        let long = [name.clone()].into_iter().chain(negative).chain(texts(&flag["aliases"]));
        let short = flag["char"].as_str().map(str::to_owned).into_iter().chain(texts(&flag["charAliases"]));
        let names =
            long.chain(short).map(|name| format!("{}{name}", if name.len() > 1 { "--" } else { "-" })).collect();
        let arity =
            if flag["multiple"] == true { Arity::Any } else { Arity::Exactly(usize::from(flag["type"] != "boolean")) };
        let choices = flag["options"].is_array().then(|| texts(&flag["options"]).collect());
        command.flags.push(Flag { names, takes: Takes { arity, choices }, is_inherited: false });
    }
}
