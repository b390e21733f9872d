//! The calls of a program: of its own functions, of the language, and of what is out of sight.

use std::rc::Rc;

use super::run::{EXPORTS, REWRITTEN, Run};
use super::value::{Given, Value};
use crate::base::regex;
use crate::base::text::is_among;
use crate::semantic::programs::parser::COMPUTED;
use crate::syntax::ast::{ArgumentKind, Call, Expr, ParameterKind};

/// The methods by which a list or a table changes.
const MUTATORS: &str = "add append extend insert pop push remove setdefault shift splice unshift update";

impl<'r> Run<'r, '_> {
    pub(super) fn written_call(&mut self, call: &'r Call, scope: usize) -> Value<'r> {
        let (callee, given) = (self.value(&call.callee, scope), self.given(call, scope));
        let name = call.callee.last_name().unwrap_or_default();
        if let Some((holder, _)) = call.callee.attribute().filter(|_| is_among(MUTATORS, name)) {
            match &callee {
                Value::Method(owner, _) if matches!(**owner, Value::List(_) | Value::Table(_)) => {
                    self.forget(holder, owner, scope)
                }
                _ if holder.last_name() == Some("choices") => self.parser.opening = Some(COMPUTED),
                _ => {}
            }
        }
        if !matches!(callee, Value::Unknown) {
            self.followed.insert((self.scopes[scope].module, call.callee.span.end));
        } else if self.frameworks.declarations().is_match(&format!(".{name}("))
            && (given.has_more || given.positional.iter().any(|first| matches!(first, Value::Unknown)))
        {
            // With a spelled name, it counts as a declaration that was not followed.
            self.parser.opening = Some(COMPUTED);
        }
        self.call(callee, given)
    }

    fn given(&mut self, call: &'r Call, scope: usize) -> Given<'r> {
        let mut given = Given::default();
        for argument in &call.arguments {
            match (&argument.kind, self.value(&argument.value, scope)) {
                (ArgumentKind::Positional, value) => given.positional.push(value),
                (ArgumentKind::Keyword(keyword), value) => given.keywords.push((keyword.to_string(), value)),
                (ArgumentKind::KeywordSpread, Value::Table(entries)) => given.keywords.extend(entries.iter().cloned()),
                (ArgumentKind::KeywordSpread, _) => given.has_more = true,
                (ArgumentKind::Spread, value) => given.positional.extend(value.items().unwrap_or(vec![Value::Unknown])),
            }
        }
        given
    }

    pub(in crate::semantic) fn call(&mut self, callee: Value<'r>, given: Given<'r>) -> Value<'r> {
        self.deeper(|run| {
            let frameworks = run.frameworks;
            frameworks.call(run, &callee, &given).or_else(|| run.own_call(&callee, &given)).unwrap_or_else(|| {
                given.values().for_each(|value| run.hand_on(value));
                Value::Unknown
            })
        })
    }

    fn own_call(&mut self, callee: &Value<'r>, given: &Given<'r>) -> Option<Value<'r>> {
        match callee {
            Value::Function(function) => Some(self.enter(*function, None, given)),
            Value::Class(_, scope, _) => {
                let object = self.new_scope(self.scopes[*scope].module, None);
                self.scopes[object].variables.insert("__class__", callee.clone());
                match ["__init__", "constructor"].into_iter().find_map(|name| self.member(callee, name)) {
                    Some(Value::Function(constructor)) => {
                        drop(self.enter(constructor, Some(Value::Object(object)), given))
                    }
                    _ => given.values().for_each(|value| self.hand_on(value)),
                }
                Some(Value::Object(object))
            }
            Value::Module(module) => {
                let exported = self.module_attribute(*module, EXPORTS);
                Some(self.call(exported, given.clone()))
            }
            Value::Method(owner, name) => self.method(owner, name, given),
            _ => None,
        }
    }

    fn method(&mut self, owner: &Value<'r>, name: &str, given: &Given<'r>) -> Option<Value<'r>> {
        let texts = given.texts();
        Some(match (owner, name, texts.as_deref()) {
            (Value::Object(_) | Value::Class(..), ..) => {
                let Value::Function(method) = self.member(owner, name)? else { return None };
                self.enter(method, Some(owner.clone()), given)
            }
            (Value::Arguments, "slice" | "copy" | "lower" | "toLowerCase", _) => Value::Arguments,
            (Value::Arguments, ..) if is_among(MUTATORS, name) => {
                self.parser.opening = Some(REWRITTEN);
                Value::Unknown
            }
            (Value::Arguments, ..) => {
                given.values().filter(|value| !matches!(value, Value::Unknown)).for_each(|value| self.look_for(value));
                Value::Unknown
            }
            (Value::List(items), "forEach" | "map", _) => {
                let visit =
                    |item: &Value<'r>| Some(self.call(given.positional.first()?.clone(), Given::one(item.clone())));
                Value::List(items.iter().map(visit).collect::<Option<_>>()?)
            }
            (Value::Table(_), "keys", _) => Value::List(owner.items()?.into()),
            (Value::Table(entries), "values", _) => {
                Value::List(entries.iter().map(|(_, value)| value.clone()).collect())
            }
            (Value::Table(entries), "items", _) => {
                let pair =
                    |(key, value): &(String, Value<'r>)| Value::List(Rc::new([Value::of_text(key), value.clone()]));
                Value::List(entries.iter().map(pair).collect())
            }
            (_, "replace", Some([old, new])) if new.len() <= old.len() => {
                Value::of_text(&owner.text()?.replace(old, new))
            }
            (_, "lower", _) => Value::of_text(&owner.text()?.to_lowercase()),
            _ => return None,
        })
    }

    fn enter(&mut self, function: usize, receiver: Option<Value<'r>>, given: &Given<'r>) -> Value<'r> {
        let (tree, outer) = (self.functions[function].tree, self.functions[function].scope);
        let module = self.scopes[outer].module;
        // Most of what a program calls before it parses has nothing to do with that.
        let is_plain = |value: &Value<'r>| {
            matches!(value, Value::Unknown | Value::Literal(_) | Value::External(_))
                && !self.frameworks.is_ready_made(value)
        };
        let may_parse = regex!(r"(?i-u)parse|click|typer|command|\bcli\b|main\b|argv");
        if given.values().all(is_plain) && !may_parse.is_match(self.modules[module].0.text().as_str()) {
            return Value::Unknown;
        }
        let scope = self.new_scope(module, Some(outer));
        let is_static = tree.decorators.iter().any(|decorator| decorator.name() == Some("staticmethod"));
        let takes_receiver = self.modules[module].0.language.is_some_and(|it| it.has_indented_blocks()) && !is_static;
        self.scopes[scope].variables.extend(receiver.clone().map(|receiver| ("this", receiver)));
        let mut positional = receiver.filter(|_| takes_receiver).into_iter().chain(given.positional.iter().cloned());
        let is_named = |keyword: &str| tree.parameters.iter().any(|own| own.pattern.name() == Some(keyword));
        for parameter in &tree.parameters {
            let named = || given.keywords.iter().find(|(keyword, _)| parameter.pattern.name() == Some(keyword));
            let passed = match parameter.kind {
                ParameterKind::Variadic => Some(Value::List(positional.by_ref().collect())),
                ParameterKind::KeywordVariadic if given.has_more => Some(Value::Unknown),
                ParameterKind::KeywordVariadic => Some(Value::Table(
                    given.keywords.iter().filter(|(keyword, _)| !is_named(keyword)).cloned().collect(),
                )),
                ParameterKind::KeywordOnly => named().map(|(_, value)| value.clone()),
                _ => positional.next().or_else(|| Some(named()?.1.clone())),
            };
            let default: Option<&'r Expr> = parameter.default.as_ref().filter(|_| !given.has_more);
            let value = passed.or_else(|| Some(self.value(default?, outer))).unwrap_or_default();
            self.assign(&parameter.pattern, value, scope, false);
        }
        self.block(tree.body.as_deref().unwrap_or_default(), scope);
        self.scopes[scope].result.take().unwrap_or(Value::NOTHING)
    }
}
