//! The value of each expression of an example.

use super::arguments::has_function;
use super::calls::Need;
use super::evaluation::Evaluation;
use super::idioms;
use super::members::Access;
use super::protocols::Protocol;
use super::values::{Evaluated, Trail};
use crate::base::text::Span;
use crate::semantic::model::{Inference, Solver};
use crate::semantic::reason::Reason;
use crate::semantic::ty::{Record, Spelling, Type, TypeKind};
use crate::syntax::ast::{
    Collection, Comprehension, Entry, Expr, ExprKind, Ident, Import, ImportBinding, Loader, Node, Operator, Stmt,
};
use crate::syntax::example::Framing;

impl<'e, 't> Evaluation<'_, 'e, 't> {
    /// What `convert` makes of a library's value. Anything else stays the reader's own.
    pub(super) fn derived(
        &self,
        from: &Evaluated<'t>,
        convert: impl FnOnce(&Solver<'t>, Type<'t>) -> Type<'t>,
    ) -> Evaluated<'t> {
        if from.trail.is_some() { from.giving(convert(&self.solver(), from.ty), "") } else { self.own() }
    }

    /// What a loop over `items`, which is `written` so, is given.
    pub(super) fn item_of(&mut self, items: &Evaluated<'t>, written: &Expr) -> Evaluated<'t> {
        self.check_protocol(items, &written.span, Protocol::Iteration);
        self.derived(items, Solver::iterated)
    }

    /// Meets the uses in an expression whose value is not needed.
    pub(super) fn discard(&mut self, expr: &'e Expr) {
        match &expr.kind {
            ExprKind::Name(_) if !self.is_paired() => {}
            ExprKind::Literal(_) => {}
            ExprKind::Block(body) => drop(self.block_giving(body, None)),
            ExprKind::Operation(Operator::Equal, _) if self.is_paired() => drop(self.value(expr)),
            ExprKind::Call(call) => drop(self.call(expr, call, Need::Nothing)),
            ExprKind::Operation(
                Operator::Await | Operator::Try | Operator::Add | Operator::Equal | Operator::Overloadable(_),
                parts,
            )
            | ExprKind::Sequence(_, parts) => self.discard_all(parts),
            _ => drop(self.reading(Inference::Declarations, |this| this.value(expr))),
        }
    }

    fn discard_all(&mut self, parts: &'e [Expr]) {
        self.guarded(false, |this| parts.iter().for_each(|part| this.discard(part)));
    }

    fn block_giving(&mut self, body: &'e [Stmt], tails: Option<Vec<Evaluated<'t>>>) -> Option<Vec<Evaluated<'t>>> {
        let outer = std::mem::replace(&mut self.tails, tails);
        self.reading(Inference::Bodies, |this| this.optional_block(body));
        std::mem::replace(&mut self.tails, outer)
    }

    pub(super) fn tail(&mut self, expr: &'e Expr) {
        if self.tails.is_none() {
            return self.discard(expr);
        }
        let value = self.value(expr);
        self.tails.get_or_insert_default().push(value);
    }

    pub(super) fn test(&mut self, test: &'e Expr) {
        self.discard(test);
        self.narrow(test);
    }

    fn narrow(&mut self, test: &'e Expr) {
        idioms::narrowed_in(test, self.dialect()).into_iter().for_each(|name| self.variables.doubt(name));
    }

    pub(super) fn value(&mut self, expr: &'e Expr) -> Evaluated<'t> {
        self.expecting(expr, &self.own())
    }

    /// The functions in `expr` take the types of their parameters from what is `expected` of it.
    pub(super) fn expecting(&mut self, expr: &'e Expr, expected: &Evaluated<'t>) -> Evaluated<'t> {
        self.guarded(false, |this| this.evaluate(expr, expected)).unwrap_or_else(|| self.own())
    }

    fn evaluate(&mut self, expr: &'e Expr, expected: &Evaluated<'t>) -> Option<Evaluated<'t>> {
        let plain = |ty| Some(Evaluated { ty, trail: None });
        match &expr.kind {
            ExprKind::Name(name) => return self.name(name).inspect(|value| self.note_imported_name(expr, value)),
            ExprKind::Literal(literal) => return plain(self.solver().literal(literal, Spelling::Inferred)),
            ExprKind::Attribute(owner, name) => return self.attribute(owner, name, Access::Attribute),
            ExprKind::Call(call) => return self.call(expr, call, Need::Result),
            ExprKind::Module(module) => {
                return self.import(&Import {
                    module: (**module).clone(),
                    names: Vec::new(),
                    binding: ImportBinding::Nothing,
                    loader: Loader::Require,
                });
            }
            ExprKind::Operation(Operator::Macro, parts) => {
                let (name, arguments) = parts.split_first()?;
                if name.name() == Some("vec") && self.variables.get("vec").is_none() {
                    let items =
                        self.reading(Inference::Bodies, |this| arguments.iter().map(|it| this.value(it)).collect());
                    return Some(self.readers_list(items));
                }
                self.reading(Inference::Bodies, |this| this.discard_all(arguments));
                return self.expansion(name);
            }
            ExprKind::Operation(Operator::Cases, variants) if self.is_paired() => {
                self.check_coverage(&expr.span, variants)
            }
            ExprKind::Operation(Operator::Cases, _) => {}
            ExprKind::Operation(operator, parts) => return self.operation(*operator, parts),
            ExprKind::Object(entries) => return plain(self.object(entries, expected)),
            ExprKind::Class(class) => return self.class(class),
            ExprKind::Type(_) => return Some(self.declared(expr)),
            ExprKind::Subscript(owner, key) => {
                let (at, owner, key) = (&owner.span, self.value(owner), self.value(key));
                self.check_protocol(&owner, at, Protocol::Subscript);
                return Some(self.derived(&owner, |solver, ty| solver.subscript(ty, key.ty)));
            }
            ExprKind::Conditional(parts) => {
                let both = self.guarded(idioms::tests_release(&parts[0]), |this| {
                    this.test(&parts[0]);
                    [this.expecting(&parts[1], expected), this.expecting(&parts[2], expected)]
                });
                return Some(self.either(&both));
            }
            ExprKind::Assign(parts) => {
                let value = self.value(&parts[1]);
                self.assign(&parts[0], value.clone());
                return Some(value);
            }
            ExprKind::Cast(parts) => {
                // A cast is how an example passes what the types do not allow.
                self.guarded(false, |this| this.discard(&parts[0]));
                let declared = Some(self.declared(&parts[1])).filter(|declared| declared.trail.is_some());
                let scalar = parts[1].name().filter(|name| self.dialect().is_scalar(name));
                return declared.or_else(|| plain(self.solver().builtin(scalar?, [])));
            }
            ExprKind::Sequence(Collection::Tuple, items)
                if !items.iter().any(|it| matches!(it.kind, ExprKind::Operation(Operator::Spread, _))) =>
            {
                let items: Vec<_> = items.iter().map(|item| self.value(item)).collect();
                return Some(
                    self.either(&items).giving(self.solver().builtin("tuple", items.iter().map(|item| item.ty)), ""),
                );
            }
            // Where only declarations are read, nothing looks into it.
            ExprKind::Sequence(Collection::List, items)
                if self.inference == Inference::Bodies && !has_function(expr) =>
            {
                let items: Vec<_> = items.iter().map(|item| self.value(item)).collect();
                return Some(self.readers_list(items));
            }
            ExprKind::Sequence(collection, items) => {
                for (index, item) in items.iter().enumerate() {
                    match has_function(item) {
                        true => drop(
                            self.expecting(item, &self.derived(expected, |solver, ty| solver.item_at(ty, Some(index)))),
                        ),
                        false => self.discard(item),
                    }
                }
                return plain(self.solver().builtin(self.dialect().list, [self.own().ty]))
                    .filter(|_| *collection == Collection::List);
            }
            ExprKind::Template(parts) | ExprKind::Other(parts) => self.discard_all(parts),
            ExprKind::Block(body) => {
                // All ways through it give one type, so those that give the reader's own value say nothing.
                let mut given = self.block_giving(body, Some(Vec::new()))?;
                given.retain(|value| value.trail.is_some());
                return (!given.is_empty()).then(|| self.either(&given));
            }
            ExprKind::Function(function) => self.reading(Inference::Bodies, |this| {
                this.function(function, this.parameters_expected(function, expected))
            }),
            ExprKind::Comprehension(comprehension) => {
                return self.reading(Inference::Bodies, |this| this.comprehension(expr, comprehension));
            }
        }
        None
    }

    fn name(&self, name: &str) -> Option<Evaluated<'t>> {
        if let Some(local) = self.variables.get(name) {
            let value = local.value?;
            return Some(if local.is_changed {
                Evaluated { ty: self.solver().or_unknown(value.ty, Reason::Changed), ..value }
            } else {
                value
            });
        }
        // A fragment may leave out what another example defines. A whole program does not.
        let may_be_readers = self.surroundings.assigned.contains(name);
        let is_program = || self.dialect().is_fully_typed() && self.example.ast.body.iter().any(idioms::is_main);
        if may_be_readers && !(self.is_paired() && is_program()) {
            return None;
        }
        let from_star = |module: &Trail<'t>| {
            let found = self.model().member(&module.declarations, name);
            let is_given =
                found.is_found() && self.semantics().is_given_by_star(self.model(), &module.declarations, name);
            is_given.then(|| module.leading_to(name, found))
        };
        let mapped = || {
            self.libraries
                .export(self.example.language, name)
                .map(|(release, found)| Trail::named(name, found, &release))
        };
        // A fragment may leave out the import of its own `Result`, or one that another example has.
        let may_be_another = || {
            self.dialect().is_fully_typed()
                && (self.dialect().is_global(name)
                    || self.surroundings.is_imported_from_elsewhere(self.libraries, self.example.language, name)
                    || self.surroundings.is_ambiguous(self.libraries, self.example.language, name))
        };
        self.variables
            .stars()
            .find_map(from_star)
            .filter(|_| !may_be_another())
            .or_else(|| (!may_be_readers).then(mapped)?)
            .map(|trail| self.read(trail))
    }

    /// The value that a name stands for.
    pub(super) fn read(&self, trail: Trail<'t>) -> Evaluated<'t> {
        let ty = self.solver().type_of(&trail.declarations);
        trail.to(ty)
    }

    pub(super) fn attribute(&mut self, owner: &'e Expr, name: &'e Ident, access: Access) -> Option<Evaluated<'t>> {
        let is_super = owner.call().map_or(owner, |call| &call.callee).name() == Some("super");
        let value = if is_super {
            self.base.clone()?
        } else if let (ExprKind::Type(_), (generic, _)) = (&owner.kind, owner.applied())
            && !std::ptr::eq(generic, owner)
        {
            let class = self.value(generic);
            self.count_type_arguments(owner, &class);
            class
        } else {
            self.unimported_package(owner, name)
                .unwrap_or_else(|| self.reading(Inference::Bodies, |this| this.value(owner)))
        };
        if value.trail.is_none() && access == Access::Method {
            self.note_trait_method(name);
        }
        let value = self.as_receiver(value, name, &(owner.span.end..name.span.start));
        let member = if self.example.framing == Framing::Span { Self::member_in_prose } else { Self::member };
        (value.trail.is_some() && self.example.is_whole_name(&owner.span, name))
            .then(|| member(self, &value, (name, &name.span), access))
    }

    /// Where paths have a separator of their own, a dot looks through pointers, and a type before it is a unit struct.
    fn as_receiver(&self, owner: Evaluated<'t>, name: &str, separator: &Span) -> Evaluated<'t> {
        let is_value = self.dialect().separator != "." && self.example.slice(separator).ends_with('.');
        let solver = self.solver();
        if is_value { Evaluated { ty: solver.autoderef(solver.instance_of(owner.ty), name), ..owner } } else { owner }
    }

    /// What a library's macro gives. It is not expanded, so each use of that is unverifiable.
    fn expansion(&mut self, name: &'e Expr) -> Option<Evaluated<'t>> {
        let named = self.value(name);
        let trail = named.trail.as_deref().filter(|trail| trail.declarations.has_only_macros())?;
        Some(named.giving(self.solver().unknown(Reason::Value(format!("{}!", trail.label))), "!()"))
    }

    fn operation(&mut self, operator: Operator, parts: &'e [Expr]) -> Option<Evaluated<'t>> {
        let mut operands = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            operands.push(self.guarded(operator == Operator::TypeOf, |this| this.value(part)));
            match (operator, index) {
                (Operator::And | Operator::Or, _) if index + 1 < parts.len() && self.dialect().is_structural() => {
                    self.narrow(part)
                }
                (Operator::InstanceOf, 0) | (Operator::In, 1) if self.dialect().is_structural() => {
                    part.root_name().into_iter().for_each(|name| self.variables.doubt(name));
                }
                _ => {}
            }
        }
        if let (Operator::Equal, [left, right]) = (operator, parts) {
            self.check_comparison(&operands[0], right);
            self.check_comparison(&operands[1], left);
        }
        let (source, types) = (self.either(&operands), Vec::from_iter(operands.iter().map(|operand| operand.ty)));
        (source.trail.is_some() || operator == Operator::Overloadable("slice"))
            .then(|| source.giving(self.solver().operated(operator, &types), ""))
    }

    fn object(&mut self, entries: &'e [Entry], expected: &Evaluated<'t>) -> Type<'t> {
        let mut known = Vec::new();
        for entry in entries {
            entry.key.iter().for_each(|key| self.discard(key));
            let wanted = match entry.name().filter(|_| has_function(&entry.value)) {
                Some(name) => self.derived(expected, |solver, ty| solver.attribute(ty, name).ty),
                None => self.own(),
            };
            let value = self.expecting(&entry.value, &wanted);
            match entry.name() {
                Some(name) => known.push((name.into(), value.ty)),
                // A spread may replace what stands before it.
                None => known.clear(),
            }
        }
        match self.dialect().is_structural() {
            true => self.solver().intern(TypeKind::Record(Record { entries: known.into(), opening: Reason::Reader })),
            false => self.solver().builtin("dict", [self.own().ty; 2]),
        }
    }

    /// The reader may put anything else into it, so its items refute nothing.
    fn readers_list(&self, mut items: Vec<Evaluated<'t>>) -> Evaluated<'t> {
        items.retain(|item| item.trail.is_some());
        items.push(self.own());
        let item = self.either(&items);
        item.giving(self.solver().builtin(self.dialect().list, [item.ty]), "")
    }

    fn comprehension(&mut self, whole: &'e Expr, comprehension: &'e Comprehension) -> Option<Evaluated<'t>> {
        let mut first = comprehension.clauses.first().map(|clause| self.value(&clause.items));
        self.variables.enter(Node::Expr(whole), &[]);
        for clause in &comprehension.clauses {
            let items = first.take().unwrap_or_else(|| self.value(&clause.items));
            let item = self.item_of(&items, &clause.items);
            self.assign(&clause.target, item);
            clause.conditions.iter().for_each(|condition| self.test(condition));
        }
        let results: Vec<_> = comprehension.results.iter().map(|result| self.value(result)).collect();
        self.variables.leave();
        (results.len() == 1).then(|| self.readers_list(results)).filter(|list| list.trail.is_some())
    }
}
