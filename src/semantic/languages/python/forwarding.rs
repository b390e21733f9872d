//! Whether the code of a decorator lets callers pass just what the decorated function declares.

use crate::base::memo::{Memo, address};
use crate::base::regex;
use crate::base::text::{collapse, is_identifier};
use crate::semantic::model::Symbol;
use crate::semantic::signature::parse::parameters;
use crate::syntax::Kind;
use crate::syntax::fingerprint::{Mark, fingerprint};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Treatment {
    /// It returns the function, or a wrapper that hands on exactly the arguments that it is given.
    Transparent,
    /// It may do anything that its own code shows.
    Altered,
    /// What it returns comes from these other functions or classes.
    HandedTo(Vec<String>),
}

/// What is known of the decorators of one file, each of which may decorate thousands of functions.
#[derive(Default)]
struct Studied {
    is_typed_to_keep: Memo<usize, bool>,
    treatments: Memo<usize, Treatment>,
}

/// Whether it is declared to return what it takes: `(f: F) -> F`, or `-> Callable[[F], F]` where it takes options.
/// The function that it returns may say so in its place.
pub(super) fn is_typed_to_keep_signature(decorator: Symbol<'_>) -> bool {
    let studied = decorator.file.note(Studied::default);
    studied.is_typed_to_keep.get_or(address(decorator.definition), || returns_what_it_takes(decorator))
}

fn returns_what_it_takes(decorator: Symbol<'_>) -> bool {
    let plain = |written: &str| collapse(written).replace([' ', '"', '\''], "");
    let is_specific =
        |written: &str| !written.contains("...") && !matches!(written, "Any" | "Callable" | "object" | "type");
    let Some(result) = decorator.annotation().map(plain) else { return false };
    let list = decorator.text(decorator.definition.parameters.as_ref()).unwrap_or_default();
    let takes =
        parameters(decorator.language(), list).into_iter().find_map(|parameter| parameter.annotation.map(plain));
    let inner = regex!(r"^(?:\w+\.)*Callable\[\[(.+)\]$").captures(&result).and_then(|inner| inner.get(1));
    let halves = inner.and_then(|inner| inner.as_str().split_at_checked(inner.len().checked_sub(2)? / 2));
    let mut nested = regex!(r"\sdef (\w+)\(\s*\w+ *:([^()=]+?),?\s*\) *->([^:]+):").captures_iter(decorator.code());
    let is_returned = |name: &str| decorator.code().trim_end().ends_with(&format!("return {name}"));
    takes.is_some_and(|taken| taken == result && is_specific(&taken))
        || nested
            .any(|head| is_returned(&head[1]) && plain(&head[2]) == plain(&head[3]) && is_specific(&plain(&head[2])))
        || halves.is_some_and(|(taken, rest)| rest.strip_prefix("],") == Some(taken) && is_specific(taken))
}

/// A `def` of the decorator, the decorator itself too.
struct Function<'m> {
    name: &'m str,
    /// As a call would hand them on: `self`, `*args`, `**kwargs`.
    parameters: Vec<String>,
    /// The first parameters of the functions around it, one of which is the decorated function.
    outer: Vec<String>,
    /// Its own statements, without those of the functions in it.
    statements: Vec<Vec<&'m str>>,
}

pub(super) fn treatment(decorator: Symbol<'_>) -> Treatment {
    let studied = decorator.file.note(Studied::default);
    studied.treatments.get_or(address(decorator.definition), || read_treatment(decorator))
}

fn read_treatment(decorator: Symbol<'_>) -> Treatment {
    if decorator.definition.kind != Kind::Function {
        return Treatment::Altered;
    }
    let marks = fingerprint(decorator.language(), decorator.file.text().as_str(), &decorator.definition.span);
    let functions = functions(&marks);
    let is_inner = |name: &str| functions.iter().skip(1).any(|function| function.name == name);
    let (mut is_altered, mut helpers) = (false, Vec::new());
    for function in &functions {
        let calls = function.calls_of_decorated();
        if !calls.is_empty() {
            is_altered |= !function.forwards(&calls);
            continue;
        }
        let is_given = |name: &str| function.parameters.iter().chain(&function.outer).any(|given| given == name);
        is_altered |= function
            .statements
            .iter()
            .any(|words| matches!(words[..], [name, "=", ..] if is_given(name)) || words.contains(&"__init__"));
        for value in function.statements.iter().filter_map(|words| words.strip_prefix(&["return"])) {
            match without_copying(value) {
                [name] if is_given(name) && function.takes_one() || is_inner(name) => {}
                [name, "(", _, ")"] if is_inner(name) => {}
                other => helpers.push(function.maker_of(other)),
            }
        }
    }
    let returns =
        functions.first().is_some_and(|outermost| outermost.statements.iter().any(|words| words[0] == "return"));
    match helpers.is_empty() {
        false => Treatment::HandedTo(helpers),
        true if is_altered || !returns => Treatment::Altered,
        true => Treatment::Transparent,
    }
}

fn functions<'m>(marks: &'m [Mark<'_>]) -> Vec<Function<'m>> {
    let (mut functions, mut open) = (Vec::<Function<'m>>::new(), Vec::<(usize, usize)>::new());
    for statement in marks.chunk_by(|_, next| next.depth.is_none()) {
        let (depth, words) =
            (statement[0].depth.unwrap_or(0), Vec::from_iter(statement.iter().map(|mark| &*mark.text)));
        open.retain(|&(outer_depth, _)| outer_depth < depth);
        let around = open.last().map(|&(_, index)| &mut functions[index]);
        match (words.strip_prefix(&["async"]).unwrap_or(&words), around) {
            (["def", name, head @ ..], around) => {
                let given =
                    |around: &mut Function<'_>| around.outer.iter().cloned().chain(around.first_given()).collect();
                let list = arguments(&head[head.iter().position(|word| *word == "(").unwrap_or(0)..]);
                let parameters = list.iter().map(|item| item.split([':', '=']).next().unwrap_or_default().to_owned());
                let parameters = parameters.filter(|name| name != "/").collect();
                let outer = around.map(given).unwrap_or_default();
                open.push((depth, functions.len()));
                functions.push(Function { name, parameters, outer, statements: Vec::new() });
            }
            (_, Some(around)) => around.statements.push(words),
            (_, None) => {}
        }
    }
    functions
}

/// The items between the brackets that `words` start with, each without spaces.
fn arguments(words: &[&str]) -> Vec<String> {
    let (mut items, mut depth) = (vec![String::new()], 0_usize);
    for &word in words.iter().skip(1) {
        match word {
            ")" | "]" | "}" if depth == 0 => break,
            "," if depth == 0 => items.push(String::new()),
            _ => {
                depth =
                    depth + usize::from(matches!(word, "(" | "[" | "{")) - usize::from(matches!(word, ")" | "]" | "}"));
                items.last_mut().into_iter().for_each(|item| item.push_str(word));
            }
        }
    }
    items.retain(|item| !item.is_empty());
    items
}

/// `wrapper` in `wraps(f)(wrapper)`, `update_wrapper(wrapper, f)` and `cast(F, wrapper)`.
fn without_copying<'w, 'm>(value: &'w [&'m str]) -> &'w [&'m str] {
    let call = if let [_, ".", rest @ ..] = value { rest } else { value };
    match call {
        ["wraps", "(", _, ")", "(", _, ")"] => &call[5..6],
        ["update_wrapper", "(", _, ",", ..] => &call[2..3],
        ["cast", "(", .., ",", _, ")"] => &call[call.len() - 2..call.len() - 1],
        _ => value,
    }
}

impl Function<'_> {
    fn first_given(&self) -> Option<String> {
        self.parameters.iter().find(|name| *name != "self").filter(|name| is_identifier(name)).cloned()
    }

    /// Whether it may be what receives the decorated function, and so is no wrapper that never calls it.
    fn takes_one(&self) -> bool {
        self.first_given().is_some()
    }

    /// The arguments of each call that it makes of the decorated function.
    fn calls_of_decorated(&self) -> Vec<Vec<String>> {
        let calls_in = |words: &Vec<&str>| -> Vec<_> {
            let is_call = |&at: &usize| {
                words[at] == "("
                    && self.outer.iter().any(|name| name == words[at - 1])
                    && (at < 2 || words[at - 2] != ".")
            };
            (1..words.len()).filter(is_call).map(|at| arguments(&words[at..])).collect()
        };
        self.statements.iter().flat_map(calls_in).collect()
    }

    /// Whether it takes any arguments, and hands them on untouched in each of these calls.
    fn forwards(&self, calls: &[Vec<String>]) -> bool {
        let rests: Vec<_> = self
            .parameters
            .iter()
            .filter(|name| name.starts_with('*'))
            .map(|name| name.trim_start_matches('*'))
            .collect();
        let touches = |words: &Vec<&str>| {
            (0..words.len()).any(|at| rests.contains(&words[at]) && (at == 0 || !words[at - 1].starts_with('*')))
        };
        rests.len() == 2 && calls.iter().all(|call| *call == self.parameters) && !self.statements.iter().any(touches)
    }

    /// The name that is called to make `value`, also where it is first put in a variable.
    fn maker_of(&self, value: &[&str]) -> String {
        let assigned = self.statements.iter().find_map(|words| match (&words[..], value) {
            ([variable, "=", assigned @ ..], [returned]) if variable == returned => Some(assigned),
            _ => None,
        });
        let value = match assigned.unwrap_or(value) {
            ["lambda", _, ":", result @ ..] => result,
            other => other,
        };
        let value = match value {
            ["partial", "(", function, ",", ..] | ["functools", ".", "partial", "(", function, ",", ..] => &[*function],
            other => other,
        };
        value.iter().copied().take_while(|word| *word != "(").collect()
    }
}
