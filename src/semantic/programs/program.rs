//! One program, and what is known of the words that it takes.

use std::cell::OnceCell;

use super::invocation::{Ending, Fault, Hint, Step, follow, is_flag, is_placeholder};
use super::parser::{CommandId, Parser, Start};
use super::spelling::Spelling;
use crate::base::regex;
use crate::base::text::is_among;
use crate::semantic::languages::dialect::dialect;
use crate::semantic::languages::semantics;
use crate::semantic::model::Model;
use crate::source::{Contents, SourceFile};
use crate::syntax::Language;
use crate::syntax::shell::{HOLE, Word};

/// What the libraries for parsers add without a program spelling it.
const USUAL_FLAGS: &str = "help version color colors completion verbose quiet debug interactive trace separator";

/// The signs of code that takes its flags from other packages, or hands them on.
const FOREIGN_FLAGS: [&str; 14] = [
    "parse_known_args",
    "ignore_unknown_options",
    "allowUnknownOption",
    "entry_points(",
    "import pluggy",
    "HfArgumentParser",
    "jsonargparse",
    "Fire(",
    "import hydra",
    "import tyro",
    "import absl",
    "from absl",
    "add_cli_args",
    "os.exec",
];

/// A package with none of these leaves its command line to another.
const READS_FLAGS: [&str; 8] =
    ["argv", "parseArgs", "add_argument", "add_option", "option(", "Option(", "env::args", "Arg::"];

pub(crate) struct Program<'t> {
    parser: Option<(Parser, CommandId)>,
    code: Code<'t>,
    spelling: OnceCell<Spelling>,
}

enum Code<'t> {
    Package(Contents<'t>),
    /// A script of a skill, and the files beside it.
    Files(Vec<&'t str>),
}

impl<'t> Program<'t> {
    /// The one that `package` declares with this `entry`.
    pub(crate) fn of_entry(model: &'t Model<'t>, package: Contents<'t>, entry: &str) -> Self {
        let mut languages = Language::FAMILIES.into_iter().filter(|it| dialect(*it).ecosystem == package.ecosystem);
        let parser = languages.find_map(|language| semantics(language).parser(model, Start::Entry(&package, entry)));
        Self { parser, code: Code::Package(package), spelling: OnceCell::new() }
    }

    pub(crate) fn of_module(model: &'t Model<'t>, package: Contents<'t>, file: &'t SourceFile) -> Self {
        let parser =
            file.language.and_then(|language| semantics(language).parser(model, Start::Module(&package, file)));
        Self { parser, code: Code::Package(package), spelling: OnceCell::new() }
    }

    /// `beside` are the texts of the files that it may use.
    pub(crate) fn of_script(model: &'t Model<'t>, script: &'t SourceFile, beside: &[&'t str]) -> Self {
        let parser = script.language.and_then(|language| semantics(language).parser(model, Start::Script(script)));
        let texts = [script.text().as_str()].into_iter().chain(beside.iter().copied()).collect();
        Self { parser, code: Code::Files(texts), spelling: OnceCell::new() }
    }

    /// `name` is what a message calls it.
    pub(crate) fn follow(&self, name: &str, words: &[Word]) -> Vec<Step> {
        match &self.parser {
            Some((parser, root)) => follow(parser, *root, name, words),
            None => self.by_spelling(name, words),
        }
    }

    fn by_spelling(&self, program: &str, words: &[Word]) -> Vec<Step> {
        // What follows a script, or a command that runs one, may be that script's.
        let hands_on = regex!(r"^(--|run|exec|launch|x|dlx|start|python3?|node)$|\.(py|[cm]?[jt]s|sh)$");
        let (mut steps, mut is_handed_on) = (Vec::new(), false);
        for word in words {
            is_handed_on |= hands_on.is_match(&word.text);
            let name = word.text.split('=').next().unwrap_or_default();
            if steps.is_empty() && regex!("^[a-z][a-z-]*$").is_match(&word.text) {
                let ending = Ending::Unverifiable(format!("the parser of `{program}` cannot be read"));
                steps.push(Step { at: word.span.clone(), name: format!("{program} {name}"), ending });
            }
            if is_flag(word) && !name.contains(HOLE) {
                let ending = match self
                    .why_possible(name)
                    .or(is_handed_on.then_some("it may be for what the program runs"))
                {
                    Some(why) => Ending::Unverifiable(format!("the parser of `{program}` cannot be read, and {why}")),
                    None => Ending::Fails(
                        Fault::Flag,
                        format!("`{program}` has no flag `{name}`"),
                        Hint::note("its code spells no such word"),
                    ),
                };
                let at = word.span.start..word.span.end.min(word.span.start + name.len());
                steps.push(Step { at, name: format!("{program} {name}"), ending });
            }
        }
        steps
    }

    fn why_possible(&self, flag: &str) -> Option<&'static str> {
        let Some(name) = flag.strip_prefix("--") else { return Some("a letter proves nothing") };
        let (name, spelling) = (name.strip_prefix("no-").unwrap_or(name), self.spelling.get_or_init(|| self.read()));
        // `--coverage.enabled` sets a key of an option.
        if name.split('.').take(1).all(|part| spelling.has(part) || is_among(USUAL_FLAGS, part)) {
            Some("its code spells such a word")
        } else if is_placeholder(flag) {
            Some("it may stand for another flag")
        } else {
            spelling.gap.or_else(|| self.is_launcher(spelling).then_some("it may hand its flags to code elsewhere"))
        }
    }

    fn read(&self) -> Spelling {
        match &self.code {
            Code::Package(package) => Spelling::of_package(package),
            Code::Files(texts) => Spelling::of_texts(texts),
        }
    }

    fn is_launcher(&self, spelling: &Spelling) -> bool {
        FOREIGN_FLAGS.iter().any(|sign| spelling.behind(sign).next().is_some())
            || match &self.code {
                Code::Package(package) => {
                    let reads_flags = READS_FLAGS.iter().any(|sign| spelling.behind(sign).next().is_some());
                    !reads_flags || package.has_parts_elsewhere() || spelling.forwards_command_line()
                }
                Code::Files(texts) => texts.first().is_some_and(|script| may_take_any_flag(script)),
            }
    }
}

/// A script refutes a flag only if it compares its arguments with flags that it spells, or never looks at them.
fn may_take_any_flag(script: &str) -> bool {
    let passes_on =
        regex!(r"\$\{?[@*]|\[@\]|subprocess|child_process|Bun\.spawn|os\.system|\.main\(|(?m)^\s*(source|\.) ");
    let takes_any_name = regex!(r#"[\]a-z]\.(slice|substring)\(2\) *[\];,.]|\[2:\]|/\^--|strip\(["']-|#--\}"#);
    let looks_at_them = regex!(r"argv|Deno\.args|parseArgs|\$\{?[1-9]").is_match(script);
    let spells_flags = regex!(r#"["' |]--[a-z][a-z-]*(["')|]|=["'*])"#).is_match(script);
    passes_on.is_match(script)
        || takes_any_name.is_match(&script.replace("argv.slice(2)", ""))
        || looks_at_them && !spells_flags
}
