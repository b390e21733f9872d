//! The types in a library's own code: of an initialiser, and of what a function without an annotation returns.
//!
//! Only what a result depends on is looked at. A variable has the types of all the assignments that may reach it.

use std::cell::{OnceCell, RefCell};

use rustc_hash::FxHashMap;

use super::attributes::{Attribute, Presence};
use super::flow::{Bound, Facts, Flow};
use crate::base::interner::ById;
use crate::base::memo::address;
use crate::base::text::is_among;
use crate::semantic::answer::Answer;
use crate::semantic::calls::arguments::Arguments;
use crate::semantic::class::Ancestor;
use crate::semantic::model::{Inference, Query, Solver};
use crate::semantic::reason::Reason;
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::{ClassType, Overload, Record, Scope, Spelling, Type, TypeKind};
use crate::syntax::ast::{
    Call, Collection, Expr, ExprKind, Function, Import, ImportBinding, Literal, Node, Operator, ParameterKind, Stmt,
    StmtKind, walk,
};

/// What it costs to enter a function. A result that lies behind many calls is seldom known in the end.
const STEPS_A_CALL: usize = 500;

/// One run of a function, or the top of a module or a class.
pub(in crate::semantic) struct Frame<'t> {
    pub(in crate::semantic) scope: Scope<'t>,
    function: Option<&'t Function>,
    /// What each parameter of the function is given, where that is known.
    arguments: Vec<Option<Type<'t>>>,
    pub(in crate::semantic) flow: Flow<'t>,
    /// The values that its variables are given, by their addresses.
    values: RefCell<FxHashMap<usize, Type<'t>>>,
    /// The variables that are given attributes which it does not spell, or another class.
    written_blindly: OnceCell<Vec<&'t str>>,
}

impl<'t> Frame<'t> {
    fn new(scope: Scope<'t>, function: Option<&'t Function>, arguments: Vec<Option<Type<'t>>>, flow: Flow<'t>) -> Self {
        Self { scope, function, arguments, flow, values: RefCell::default(), written_blindly: OnceCell::new() }
    }
}

/// What the arguments of a call say of the tests in its function.
struct Given<'f, 't> {
    function: &'t Function,
    arguments: &'f [Option<Type<'t>>],
}

impl<'t> Facts<'t> for Given<'_, 't> {
    fn holds(&self, test: &'t Expr, before: &Flow<'t>) -> Option<bool> {
        let given = |expr: &Expr| {
            let index = self
                .function
                .parameters
                .iter()
                .position(|it| it.pattern.name() == expr.name() && expr.name().is_some())?;
            let is_kept = before.bindings(expr.name()?).is_empty() && !before.is_in_loop();
            self.arguments.get(index).copied().flatten().filter(|_| is_kept)
        };
        match &test.kind {
            ExprKind::Operation(Operator::Equal, parts) if let [subject, other] = &parts[..] => {
                match (given(subject)?.0, other.literal()?) {
                    (value, Literal::Null) if value.is_nothing() => Some(true),
                    (TypeKind::Literal(..) | TypeKind::Class(_), Literal::Null) => Some(false),
                    (TypeKind::Instance(class), Literal::Null) if class.is_exact() => Some(false),
                    (TypeKind::Literal(Literal::Text(a), _), Literal::Text(b)) => Some(a == b),
                    _ => None,
                }
            }
            _ => match given(test)?.0 {
                TypeKind::Literal(Literal::Boolean(holds), _) => Some(*holds),
                other => other.is_nothing().then_some(false),
            },
        }
    }
}

impl<'t> Solver<'t> {
    /// The type of an expression that stands outside all functions.
    pub(in crate::semantic) fn infer_in(&self, expr: &'t Expr, scope: Scope<'t>) -> Type<'t> {
        self.infer(expr, &Frame::new(scope, None, Vec::new(), Flow::default()))
    }

    /// A run of `function`. Its receiver is that of `scope`, and `arguments` are for its other parameters.
    pub(in crate::semantic) fn frame(
        &self,
        function: &'t Function,
        scope: Scope<'t>,
        arguments: &[Option<Type<'t>>],
    ) -> Frame<'t> {
        let definition = scope.symbol.definition;
        let takes_class = definition.is_static || definition.name == "__new__";
        let has_receiver = self.dialect().types_are_values && definition.takes_receiver
            || function.parameters.first().is_some_and(|first| first.kind == ParameterKind::Receiver);
        let receiver = scope.receiver.map(|it| if takes_class { self.class_of(it) } else { self.instance_of(it) });
        let arguments: Vec<_> = has_receiver.then_some(receiver).into_iter().chain(arguments.iter().copied()).collect();
        let flow = Flow::of(function.body.as_deref().unwrap_or_default(), &Given { function, arguments: &arguments });
        self.spend(STEPS_A_CALL + flow.statements.len());
        Frame::new(scope, Some(function), arguments, flow)
    }

    /// What all its `return`s give.
    pub(in crate::semantic) fn inferred_result(&self, frame: &Frame<'t>) -> Type<'t> {
        let unknown = self.unknown(Reason::Result(frame.scope.symbol.name().to_owned()));
        if frame.flow.expressions().any(|expr| matches!(expr.kind, ExprKind::Operation(Operator::Yield, _))) {
            return self.builtin("Iterator", [unknown]);
        }
        let results = self.union(frame.flow.returns().flatten().map(|value| self.infer(value, frame)));
        let known = self
            .present_alternatives(results)
            .into_iter()
            .map(|one| if one.reason().is_some_and(|it| !it.is_supplier()) { unknown } else { one });
        // One that returns nothing may be there to be overridden.
        Some(self.union(known)).filter(|all| *all != self.never()).unwrap_or(unknown)
    }

    pub(in crate::semantic) fn infer(&self, expr: &'t Expr, frame: &Frame<'t>) -> Type<'t> {
        self.deeper_type(|| self.infer_kind(expr, frame))
    }

    fn infer_kind(&self, expr: &'t Expr, frame: &Frame<'t>) -> Type<'t> {
        let unknown = || self.unknown(Reason::Value(frame.scope.symbol.name().to_owned()));
        match &expr.kind {
            ExprKind::Name(name) => {
                self.local(name, expr.span.start, frame).unwrap_or_else(|| self.type_of(&self.global(expr, frame)))
            }
            ExprKind::Module(module) => self.type_of(&self.model.import(frame.scope.symbol.file, module)),
            ExprKind::Literal(literal) => self.literal(literal, Spelling::Inferred),
            ExprKind::Template(_) => self.builtin(if self.dialect().is_structural() { "string" } else { "str" }, []),
            ExprKind::Attribute(owner, name) => self.inferred_attribute(owner, name, frame),
            ExprKind::Subscript(owner, key) => self.subscript(self.infer(owner, frame), self.infer(key, frame)),
            ExprKind::Call(call) => self.inferred_call(call, frame),
            ExprKind::Cast(parts) => self.resolve(&parts[1], frame.scope),
            ExprKind::Assign(parts) => self.infer(&parts[1], frame),
            ExprKind::Conditional(parts) => {
                let holds = frame
                    .function
                    .and_then(|function| frame.flow.truth(&parts[0], &Given { function, arguments: &frame.arguments }));
                let branches = [(&parts[1], true), (&parts[2], false)].into_iter();
                self.union(branches.filter(|(_, side)| holds != Some(!side)).map(|(value, _)| self.infer(value, frame)))
            }
            ExprKind::Operation(operator, parts) => {
                let operands = Vec::from_iter(parts.iter().map(|part| self.infer(part, frame)));
                match frame.function {
                    Some(_) => self.declared_operation(*operator, operands),
                    None => self.operated(*operator, &operands),
                }
            }
            ExprKind::Sequence(Collection::Tuple, items) if !items.iter().any(is_spread) => {
                self.builtin("tuple", items.iter().map(|item| self.infer(item, frame)).collect::<Vec<_>>())
            }
            // Later code may add any items.
            ExprKind::Sequence(Collection::List, _) => self.builtin(self.dialect().list, [unknown()]),
            ExprKind::Object(_) if !self.dialect().is_structural() => self.builtin("dict", [unknown(), unknown()]),
            ExprKind::Object(entries) => {
                // A spread may replace what stands before it.
                let last =
                    &entries[entries.iter().rposition(|entry| entry.key.is_none()).map_or(0, |spread| spread + 1)..];
                let entries = last
                    .iter()
                    .filter_map(|entry| Some((entry.name()?.into(), self.infer(&entry.value, frame))))
                    .collect();
                self.intern(TypeKind::Record(Record {
                    entries,
                    opening: Reason::Value(frame.scope.symbol.name().to_owned()),
                }))
            }
            // Inside a function, it could use variables that its scope does not have.
            ExprKind::Function(function) if frame.function.is_none() => {
                let overload = Overload { node: Some(ById(function)), scope: frame.scope, is_unbound: false };
                self.intern(TypeKind::Function([overload].into()))
            }
            ExprKind::Class(_) if frame.scope.symbol.initialiser().is_some_and(|value| std::ptr::eq(value, expr)) => {
                self.intern(TypeKind::Class(ClassType::exactly(frame.scope.symbol)))
            }
            _ => unknown(),
        }
    }

    /// Arithmetic on arrays has many overloads, so its answers are shared. That reads no body, and so cannot lead here.
    fn declared_operation(&self, operator: Operator, operands: Vec<Type<'t>>) -> Type<'t> {
        let solver = Self { inference: Inference::Declarations, ..self.fresh() };
        let work = || solver.deeper_type(|| solver.operated(operator, &operands));
        self.model.memos.queries.get_or(Query::Operation(operator, operands.clone()), work)
    }

    /// `None` if the function does not bind `name`.
    fn local(&self, name: &str, offset: usize, frame: &Frame<'t>) -> Option<Type<'t>> {
        if name == "this" {
            return Some(frame.scope.receiver.unwrap_or_else(|| self.unknown(Reason::Value(name.to_owned()))));
        }
        let function = frame.function?;
        let binds = |pattern: &Expr| pattern.targets().iter().any(|target| target.name() == Some(name));
        let parameter = function.parameters.iter().position(|parameter| binds(&parameter.pattern));
        let ((bindings, may_be_initial), unknown) =
            (frame.flow.reaching(name, offset), self.unknown(Reason::Value(name.to_owned())));
        if parameter.is_none() && bindings.is_empty() {
            return (!frame.flow.bindings(name).is_empty()).then_some(unknown);
        }
        let initial =
            parameter.filter(|_| may_be_initial).map(|index| self.parameter_value(index, frame).unwrap_or(unknown));
        let of_binding = |bound: Bound<'t>| match bound {
            Bound::Value(value) => {
                let known = frame.values.borrow().get(&address(value)).copied();
                let ty = known.unwrap_or_else(|| self.infer(value, frame));
                frame.values.borrow_mut().insert(address(value), ty);
                ty
            }
            Bound::Item(items) => self.iterated(self.infer(items, frame)),
            Bound::By(Stmt { kind: StmtKind::Import(imports), .. }) => {
                let own = imports.iter().find(|import| import.bound_name().is_some_and(|bound| bound.text == name));
                own.map_or(unknown, |import| self.type_of(&self.imported(import, frame)))
            }
            Bound::By(_) => unknown,
        };
        let ty = self.union(initial.into_iter().chain(bindings.into_iter().map(of_binding)));
        // Computed attributes of `self` are dealt with where its class is found to be open.
        let is_receiver = parameter == Some(0) && frame.scope.receiver.is_some();
        Some(if !is_receiver && frame.written_blindly.get_or_init(|| written_blindly(&frame.flow)).contains(&name) {
            self.union([ty, unknown])
        } else {
            ty
        })
    }

    fn parameter_value(&self, index: usize, frame: &Frame<'t>) -> Option<Type<'t>> {
        let parameter = frame.function?.parameters.get(index).filter(|it| it.pattern.name().is_some())?;
        let given = frame.arguments.get(index).copied().flatten().filter(|given| given.reason().is_none());
        let is_single = !matches!(parameter.kind, ParameterKind::Variadic | ParameterKind::KeywordVariadic);
        given
            .or_else(|| Some(self.resolve(parameter.annotation.as_ref()?, self.closed(frame.scope))))
            .filter(|_| is_single)
    }

    /// What an import inside a function binds.
    pub(in crate::semantic) fn imported(&self, import: &Import, frame: &Frame<'t>) -> Answer<'t> {
        let module = match &import.binding {
            ImportBinding::Package(package) => package,
            _ => &import.module,
        };
        self.model.lookup().imported(frame.scope.symbol.file, module, import.names.first().map(|name| &**name))
    }

    /// What a name stands for that the function does not bind. A class is a scope only for what stands right in it.
    fn global(&self, name: &'t Expr, frame: &Frame<'t>) -> Answer<'t> {
        let symbol = frame.scope.symbol;
        if !self.dialect().types_are_values || symbol.definition.owner.is_empty() {
            return self.model.resolve_name(symbol, name);
        }
        let mut earlier = Symbol::all_named(symbol.file, &symbol.definition.owner, name.name().unwrap_or_default());
        earlier.retain(|member| frame.function.is_none() && member.definition.line < symbol.definition.line);
        self.model.follow(earlier).or_else(|| self.model.lookup().expr(symbol.file, "", name))
    }

    /// The name of what `callee` is, if that is built in or from the standard library.
    fn standard_name(&self, callee: &'t Expr, frame: &Frame<'t>) -> Option<String> {
        let (root, symbol) = (callee.path()?[0], frame.scope.symbol);
        let is_parameter =
            frame.function.is_some_and(|it| it.parameters.iter().any(|own| own.pattern.name() == Some(root)));
        if is_parameter || !frame.flow.bindings(root).is_empty() {
            return None;
        }
        let answer = self.model.shallow_lookup().expr(symbol.file, "", callee);
        match answer.origin() {
            _ if answer.is_found() => None,
            Some(origin) => origin.name.clone().filter(|name| {
                self.dialect().builtin_packages.contains(&origin.package()) || self.semantics().passes_through(name)
            }),
            None => callee.name().map(str::to_owned),
        }
    }

    fn inferred_attribute(&self, owner: &'t Expr, name: &str, frame: &Frame<'t>) -> Type<'t> {
        let is_super = owner.call().is_some_and(|call| call.callee.name() == Some("super"));
        match (frame.scope.receiver, frame.scope.symbol.owner()) {
            (Some(receiver), Some(class)) if is_super => self.after(class, receiver, name).ty,
            _ if name == "__class__" => self.class_of(self.infer(owner, frame)),
            _ => {
                let owner = self.infer(owner, frame);
                let attribute = self.attribute(owner, name);
                // An alternative that lacks it may still be given it at run time.
                let is_everywhere = || {
                    self.receivers(owner).iter().all(|&one| self.attribute(one, name).presence != Presence::Undeclared)
                };
                if self.receivers(owner).len() < 2 || is_everywhere() {
                    attribute.ty
                } else {
                    self.or_unknown(attribute.ty, Reason::Value(name.to_owned()))
                }
            }
        }
    }

    /// What `super()` gives in a method of `class`.
    pub(in crate::semantic) fn after(&self, class: Symbol<'t>, receiver: Type<'t>, name: &str) -> Attribute<'t> {
        let mro = self.model.mro(receiver.class_type().map_or(class, |own| own.class));
        let place = mro.ancestors.iter().position(|it| matches!(it, Ancestor::Declared(body) if body.class == class));
        let found = place.map(|place| self.model.lookup().inherited(&mro.ancestors[place + 1..], name));
        self.declared(found.unwrap_or(Answer::Unknown(Reason::Hierarchy(class.name().to_owned()))), |found| {
            self.type_on(found, receiver)
        })
    }

    fn inferred_call(&self, call: &'t Call, frame: &Frame<'t>) -> Type<'t> {
        let argument = |index: usize| call.positional().nth(index);
        let callee = match (self.standard_name(&call.callee, frame).as_deref(), argument(0)) {
            (Some("cast"), Some(ty)) => return self.resolve(ty, self.closed(frame.scope)),
            (Some("type"), Some(only)) if call.arguments.len() == 1 => return self.class_of(self.infer(only, frame)),
            (Some(name), Some(first)) if self.semantics().passes_through(name) => return self.infer(first, frame),
            (Some(name), _) => {
                self.builtin_function(name, "").unwrap_or_else(|| self.unknown(Reason::Result(name.to_owned())))
            }
            (None, _) => self.infer(&call.callee, frame),
        };
        if callee.reason().is_some() {
            // No `__new__` is in sight, so this is `object`'s, or that of a built-in base.
            let class = argument(0).filter(|_| call.callee.last_name() == Some("__new__"));
            return class.map_or(callee, |class| self.instance_of(self.infer(class, frame)));
        }
        let explicit = self.resolve_all(&call.type_arguments, frame.scope);
        // What is computed for this call seldom decides its result, and is dear to work out.
        let given = |value: &'t Expr| match frame.function {
            Some(_) if is_computed(value, &frame.flow) => self.unknown(Reason::Unsolved),
            _ => self.infer(value, frame),
        };
        self.call(callee, &Arguments::of_call(call, explicit.into(), given))
    }

    /// Whether a function of its file says `global` of a variable.
    pub(super) fn is_rebound(&self, variable: Symbol<'t>) -> bool {
        let text = variable.file.text();
        let places = text.find_word("global", 0..text.as_str().len());
        let trees = variable
            .file
            .trees()
            .map(|trees| trees.at(places.filter(|&at| text.line(text.line_of(at)).contains(variable.name()))));
        let mut is_rebound = false;
        for tree in trees.into_iter().flatten().filter(|_| variable.definition.owner.is_empty()) {
            walk(&tree.body, &mut |node| {
                is_rebound |= matches!(node, Node::Stmt(Stmt { kind: StmtKind::Global(names), .. }) if names.iter().any(|name| name.text == variable.name()));
                true
            });
        }
        is_rebound
    }
}

/// Whether it is the result of an operator, a subscript or a call, or a variable that holds only such results.
/// A variable that holds a new instance is none, since it is often handed back.
fn is_computed<'t>(value: &'t Expr, flow: &Flow<'t>) -> bool {
    let is_result =
        |it: &Expr| matches!(it.kind, ExprKind::Operation(..) | ExprKind::Subscript(..) | ExprKind::Call(_));
    let is_instance = |it: &Expr| {
        it.call()
            .and_then(|call| call.callee.last_name())
            .is_some_and(|name| name == "cls" || name.contains(char::is_uppercase))
    };
    let Some(name) = value.name() else { return is_result(value) };
    let (bindings, may_be_parameter) = flow.reaching(name, value.span.start);
    let holds_result = |bound: &Bound<'t>| matches!(bound, Bound::Value(it) if is_result(it) && !is_instance(it));
    !may_be_parameter && !bindings.is_empty() && bindings.iter().all(holds_result)
}

fn is_spread(item: &Expr) -> bool {
    matches!(item.kind, ExprKind::Operation(Operator::Spread, _))
}

fn written_blindly<'t>(flow: &Flow<'t>) -> Vec<&'t str> {
    let written = |expr: &'t Expr| match (expr.call(), expr.attribute()) {
        (_, Some((owner, "__dict__" | "__class__"))) => owner.name(),
        (Some(call), _)
            if is_among("setattr vars assign defineProperty defineProperties", call.callee.last_name()?) =>
        {
            call.positional().next()?.name()
        }
        _ => None,
    };
    flow.expressions().filter_map(written).collect()
}
