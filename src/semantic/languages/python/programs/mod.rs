//! The parsers of Python's programs.

mod argparse;
mod click;
mod standard;
mod typer;

use elsa::FrozenVec;

use crate::base::regex;
use crate::semantic::model::Model;
use crate::semantic::programs::interpreter::run::{Frameworks, Run};
use crate::semantic::programs::interpreter::value::{Given, Value};
use crate::semantic::programs::parser::{CommandId, Parser, Start};

pub(super) fn parser<'t>(model: &'t Model<'t>, start: Start<'_, 't>) -> Option<(Parser, CommandId)> {
    let (package, file, entry) = match start {
        Start::Entry(package, entry) => {
            // An entry may name the extras that it needs.
            let (module, function) = entry.split('[').next()?.split_once(':')?;
            (Some(package), package.module_file(module.trim(), "__init__")?, Some(function.trim()))
        }
        Start::Module(package, file) => (Some(package), file, None),
        Start::Script(file) => (None, file, None),
    };
    Run::new(model, &Libraries, package, &FrozenVec::new()).read(file, entry)
}

struct Libraries;

impl Frameworks for Libraries {
    fn call<'r>(&self, run: &mut Run<'r, '_>, callee: &Value<'r>, given: &Given<'r>) -> Option<Value<'r>> {
        [argparse::call, click::call, typer::call, standard::call].into_iter().find_map(|call| call(run, callee, given))
    }

    fn declarations(&self) -> &'static regex::Regex {
        regex!(r"(?-u)\.(add_argument|add_parser|add_command|add_typer|command|option|Option)\(|@[\w.]+\.group\(")
    }

    fn may_register(&self, code: &str) -> bool {
        regex!(r"\.(command|group|callback|add_command|add_typer)\b").is_match(code)
    }
}
