//! The parser of a program that derives it with clap.

use crate::base::text::mentions;
use crate::base::{limits, regex};
use crate::semantic::model::Model;
use crate::semantic::programs::parser::{
    Arity, COMPUTED, Command, CommandId, Flag, HANDED_ON, PASSES_ON, Parser, Takes,
};
use crate::semantic::symbol::Symbol;
use crate::source::{Contents, SourceFile};
use crate::syntax::{Code, Kind, Language};

/// The settings that let a command take words which it does not declare.
const OPENING: [&str; 8] = [
    "allow_external_subcommands",
    "allow_hyphen_values",
    "external_subcommand",
    "ignore_errors",
    "infer_long_args",
    "infer_subcommands",
    "multicall",
    "trailing_var_arg",
];

pub(super) fn parser<'t>(model: &'t Model<'t>, package: &Contents<'t>, entry: &str) -> Option<(Parser, CommandId)> {
    let main = package.tree.file_in(&package.folder, entry)?;
    let is_own = |path: &&str| path.ends_with(".rs") && !regex!(r"(^|/)(tests|benches|examples|bin)/").is_match(path);
    let others = package.files().0.into_iter().filter(is_own).filter_map(|path| package.tree.file(path).ok());
    let files: Vec<_> = [main].into_iter().chain(others.filter(|file| !std::ptr::eq(*file, main))).collect();
    let parses = regex!(r"(?-u)\b([A-Z][\w]*)::(?:try_)?parse(_from)?\(");
    let parsed = |file: &'t SourceFile| {
        let found = parses.captures_iter(file.text().as_str());
        // Behind a path, as in `cli::Options::parse()`, it is declared in another file.
        let elsewhere = |name: &str| {
            files
                .iter()
                .find_map(|other| Symbol::all_named(other, "", name).into_iter().find(|it| derives(*it, "Parser")))
        };
        found.filter_map(move |it| {
            Some((model.name(file, "", &it[1]).declaration().or_else(|| elsewhere(&it[1]))?, it.get(2).is_some()))
        })
    };
    let mut roots = files.iter().copied().flat_map(parsed).filter(|(root, _)| derives(*root, "Parser"));
    let (root, is_given_words) = roots.next()?;
    let mut reader = Reader { model, parser: Parser::default(), steps: 0 };
    let is_built_on = regex!(r"augment_(args|subcommands)|from_arg_matches");
    let is_changed = is_given_words
        || roots.any(|(other, _)| other != root)
        || files.iter().any(|it| is_built_on.is_match(it.text().as_str()));
    reader.parser.opening = is_changed.then_some(HANDED_ON);
    let top = reader.new_command();
    reader.add_type(top, root);
    (reader.steps <= limits::NAMESAKES).then_some((reader.parser, top))
}

fn derives(ty: Symbol<'_>, name: &str) -> bool {
    ty.decorators().any(|attribute| attribute.contains("derive") && mentions(attribute, name))
}

/// What the attributes of clap say of one item: each key, with the strings and characters of its value.
struct Settings(Vec<(String, Option<Vec<String>>)>);

impl Settings {
    fn of<'a>(attributes: impl Iterator<Item = &'a str>) -> Self {
        let mut all = Vec::new();
        for attribute in
            attributes.filter(|it| regex!(r"^#\[\s*(cfg_attr.*\b)?(arg|clap|command|value)\s*\(").is_match(it))
        {
            Code::read(Language::Rust, attribute, |code| {
                let open = (1..code.len()).find(|&at| {
                    code.word(at) == "(" && matches!(code.word(at - 1), "arg" | "clap" | "command" | "value")
                });
                let inside = open.map(|open| code.part(open + 1, code.closing(open).unwrap_or_default()));
                for item in inside.into_iter().flat_map(|inside| inside.split(",")) {
                    let value = item.after(1);
                    let words = (0..value.len()).map(|at| value.word(at)).filter(|word| !"=&[](),".contains(word));
                    let unquoted =
                        |word: &str| word.starts_with(['"', '\'']).then(|| word.trim_matches(['"', '\'']).to_owned());
                    all.push((item.word(0).to_owned(), words.map(unquoted).collect()));
                }
            });
        }
        Self(all)
    }

    fn has(&self, key: &str) -> bool {
        self.0.iter().any(|(own, _)| own == key)
    }

    /// Those of all keys that fit; `None` if one is computed.
    fn texts(&self, keys: &regex::Regex) -> Option<Vec<String>> {
        let values = self.0.iter().filter(|(key, _)| keys.is_match(key)).map(|(_, texts)| texts.clone());
        values.collect::<Option<Vec<_>>>().map(|all| all.concat())
    }

    /// The name and the aliases of a command or a value.
    fn names(&self, item: &str) -> Option<Vec<String>> {
        let own = self.texts(regex!("^name$"))?;
        Some(
            [if own.is_empty() { vec![kebab(item)] } else { own }, self.texts(regex!("^(visible_)?alias(es)?$"))?]
                .concat(),
        )
    }
}

fn kebab(name: &str) -> String {
    let name = regex!("([a-z0-9])([A-Z])").replace_all(name.trim_start_matches("r#"), "$1-$2");
    regex!("([A-Z])([A-Z][a-z])").replace_all(&name, "$1-$2").trim_matches('_').replace('_', "-").to_lowercase()
}

/// A field or a variant.
struct Item<'t> {
    settings: Settings,
    name: &'t str,
    /// A field's type, or what stands in a variant's brackets.
    rest: &'t str,
    has_braces: bool,
}

fn items(list: &str) -> Vec<Item<'_>> {
    fn item<'t>(mut code: Code<'t, '_>) -> Item<'t> {
        let mut attributes = Vec::new();
        while let Some(close) = code.closing(1).filter(|_| code.word(0) == "#") {
            attributes.extend(code.part(0, close + 1).text());
            code = code.after(close + 1);
        }
        if code.word(0) == "pub" {
            code = code.after(code.closing(1).filter(|_| code.word(1) == "(").unwrap_or(0) + 1);
        }
        let is_listed = matches!(code.word(1), "(" | "{");
        let rest = if is_listed { code.part(2, code.closing(1).unwrap_or_default()) } else { code.after(2) };
        let (settings, rest) = (Settings::of(attributes.into_iter()), rest.text().unwrap_or_default());
        Item { settings, name: code.word(0), rest, has_braces: code.word(1) == "{" }
    }
    Code::read(Language::Rust, list, |code| code.split(",").into_iter().filter(|it| it.len() > 0).map(item).collect())
}

fn items_of(ty: Symbol<'_>) -> Vec<Item<'_>> {
    let code = ty.file.slice(&(ty.definition.offset..ty.definition.span.end));
    items(code.split_once('{').and_then(|(_, inside)| Some(inside.rsplit_once('}')?.0)).unwrap_or_default())
}

struct Reader<'t> {
    model: &'t Model<'t>,
    parser: Parser,
    /// The types that have been entered.
    steps: usize,
}

impl<'t> Reader<'t> {
    fn new_command(&mut self) -> CommandId {
        self.parser.add(Command { flags: vec![Flag::switch(["-h", "--help"])], ..Command::default() })
    }

    /// The type inside any `Option`, `Box` or `Vec`, as `owner` means it.
    fn named(&self, owner: Symbol<'t>, written: &str) -> Option<Symbol<'t>> {
        let path = written.rsplit('<').next()?.trim_end_matches(['>', ' ', ',', '\n']);
        self.model.name(owner.file, &owner.definition.owner, path).declaration()
    }

    fn apply(&mut self, command: CommandId, settings: &Settings) {
        if OPENING.iter().any(|key| settings.has(key)) {
            self.parser[command].open(PASSES_ON);
        }
        let is_other =
            settings.texts(regex!("^rename_all$")).is_none_or(|all| all.iter().any(|case| !case.starts_with("kebab")));
        self.parser.opening = self
            .parser
            .opening
            .or((is_other || settings.has("long_flag") || settings.has("short_flag")).then_some(COMPUTED));
        let version = Flag { is_inherited: settings.has("propagate_version"), ..Flag::switch(["-V", "--version"]) };
        self.parser[command].flags.extend((settings.has("version") || settings.has("long_version")).then_some(version));
    }

    /// Adds the fields of a struct, or the variants of an enum.
    fn add_type(&mut self, command: CommandId, ty: Symbol<'t>) {
        self.steps += 1;
        self.apply(command, &Settings::of(ty.decorators()));
        match ty.definition.kind {
            _ if self.steps > limits::NAMESAKES => {}
            Kind::Enum if derives(ty, "Subcommand") || derives(ty, "Parser") => {
                self.parser.add_help_command(command);
                items_of(ty).iter().for_each(|variant| self.add_variant(command, ty, variant));
            }
            Kind::Class if derives(ty, "Args") || derives(ty, "Parser") => {
                items_of(ty).iter().for_each(|field| self.add_field(command, ty, field));
            }
            _ => self.parser[command].open(COMPUTED),
        }
    }

    fn add_named(&mut self, command: CommandId, owner: Symbol<'t>, written: &str) {
        match self.named(owner, written) {
            Some(ty) => self.add_type(command, ty),
            // It may have flags that hold for every command.
            None => self.parser.opening = Some("some of its parser is declared elsewhere"),
        }
    }

    fn add_variant(&mut self, parent: CommandId, owner: Symbol<'t>, variant: &Item<'t>) {
        if variant.settings.has("external_subcommand") {
            return self.parser[parent].other_commands = Some("it takes plugins");
        }
        let command = if variant.settings.has("flatten") { parent } else { self.new_command() };
        if command != parent {
            self.parser.attach(parent, command, variant.settings.names(variant.name));
        }
        self.apply(command, &variant.settings);
        if variant.has_braces {
            items(variant.rest).iter().for_each(|field| self.add_field(command, owner, field));
        } else if !variant.rest.is_empty() {
            self.add_named(command, owner, variant.rest);
        }
    }

    fn add_field(&mut self, command: CommandId, owner: Symbol<'t>, field: &Item<'t>) {
        let settings = &field.settings;
        if settings.has("flatten") || settings.has("subcommand") {
            return self.add_named(command, owner, field.rest);
        }
        let is_counted = settings.has("num_args")
            || settings.has("action")
            || settings.has("default_missing_value")
            || field.rest.matches("Option").count() > 1;
        let is_flag = settings.has("long") || settings.has("short");
        let arity = match field.rest {
            _ if OPENING.iter().any(|key| settings.has(key)) && !is_flag => Arity::Rest,
            _ if is_counted || !is_flag && field.rest.contains("Vec") => Arity::Any,
            ty => Arity::Exactly(usize::from(ty != "bool")),
        };
        let takes = Takes { arity, choices: self.choices(owner, field) };
        let spelled = |own: &regex::Regex, aliases: &regex::Regex, key: &str, usual: String| {
            let written = settings.texts(own)?;
            let is_usual = written.is_empty() && settings.has(key);
            Some([written, Vec::from_iter(is_usual.then_some(usual)), settings.texts(aliases)?].concat())
        };
        let name = settings
            .texts(regex!("^(id|name)$"))
            .and_then(|mut all| all.pop())
            .unwrap_or_else(|| field.name.to_owned());
        let long = spelled(regex!("^long$"), regex!("^(visible_)?alias(es)?$"), "long", kebab(&name));
        let short = spelled(
            regex!("^short$"),
            regex!("^(visible_)?short_alias(es)?$"),
            "short",
            kebab(&name).chars().take(1).collect(),
        );
        let command = &mut self.parser[command];
        match long.zip(short) {
            _ if settings.has("skip") || settings.has("from_global") => {}
            _ if !is_flag => command.positionals.push(takes),
            Some((long, short)) => {
                let names =
                    long.iter().map(|name| format!("--{name}")).chain(short.iter().map(|name| format!("-{name}")));
                command.flags.push(Flag { names: names.collect(), takes, is_inherited: settings.has("global") });
            }
            None => self.parser.opening = Some(COMPUTED),
        }
    }

    fn choices(&self, owner: Symbol<'t>, field: &Item<'t>) -> Option<Vec<String>> {
        if field.settings.has("value_parser") || field.settings.has("value_delimiter") {
            return field.settings.texts(regex!("^value_parser$"));
        }
        let ty = self
            .named(owner, field.rest)
            .filter(|ty| derives(*ty, "ValueEnum") && !Settings::of(ty.decorators()).has("rename_all"))?;
        let names = items_of(ty).into_iter().map(|variant| variant.settings.names(variant.name));
        names.collect::<Option<Vec<_>>>().map(|all| all.concat())
    }
}
