//! The functions of Python itself that a program uses on its way to a parser.

use std::rc::Rc;

use crate::base::text::is_among;
use crate::semantic::programs::interpreter::run::Run;
use crate::semantic::programs::interpreter::value::{Given, Value};

/// They add nothing to a parser that they are given.
const READERS: &str = "argcomplete getattr hasattr isinstance len logging print repr shtab str sys type vars";

pub(super) fn call<'r>(run: &mut Run<'r, '_>, callee: &Value<'r>, given: &Given<'r>) -> Option<Value<'r>> {
    let first = || given.positional.first().cloned();
    if let Value::Deferred(deferred) = callee {
        let (maker, earlier) = &**deferred;
        let (function, rest) = earlier.positional.split_first()?;
        return match (maker.external()?, function, first()) {
            ("functools.partial", ..) => {
                let positional = rest.iter().chain(&given.positional).cloned().collect();
                let keywords = [&earlier.keywords[..], &given.keywords].concat();
                Some(run.call(
                    function.clone(),
                    Given { positional, keywords, has_more: earlier.has_more || given.has_more },
                ))
            }
            // The wrapper takes over all that makes a command of the function.
            ("functools.wraps", Value::Function(wrapped), Some(Value::Function(wrapper))) => {
                let more = run.functions[wrapper].attached.flags.clone();
                run.functions[*wrapped].attached.flags.extend(more);
                Some(function.clone())
            }
            _ => None,
        };
    }
    match callee.external()? {
        "functools.partial" | "functools.wraps" => Some(Value::Deferred(Rc::new((callee.clone(), given.clone())))),
        "list" | "tuple" | "sorted" | "set" | "frozenset" | "reversed" => {
            Some(first().unwrap_or(Value::List(Rc::new([]))))
        }
        "staticmethod" | "classmethod" | "functools.cache" => first(),
        "typing.cast" | "functools.update_wrapper" => given.positional.get(1).cloned(),
        "dict" if given.positional.is_empty() && !given.has_more => Some(Value::Table(given.keywords.clone().into())),
        name => is_among(READERS, name.split('.').next()?).then_some(Value::Unknown),
    }
}
