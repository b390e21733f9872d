//! Visits the nodes of a tree in source order. Lowering has bounded its depth.

use super::nodes::{
    Class, Expr, ExprKind, Function, Member, MemberKey, MemberValue, Stmt, StmtKind, TypeForm, Variable,
};

#[derive(Clone, Copy)]
pub(crate) enum Node<'a> {
    Stmt(&'a Stmt),
    Expr(&'a Expr),
    Function(&'a Function),
    Class(&'a Class),
}

/// Calls `visit` on each statement, and on the parts of each node for which it returns true.
pub(crate) fn walk<'a>(body: &'a [Stmt], visit: &mut impl FnMut(Node<'a>) -> bool) {
    Walker(visit).block(body);
}

impl<'a> Node<'a> {
    /// Like [`walk`], from this node.
    pub(crate) fn walk(self, visit: &mut impl FnMut(Node<'a>) -> bool) {
        Walker(visit).node(self);
    }

    pub(crate) fn expr(self) -> Option<&'a Expr> {
        if let Self::Expr(expr) = self { Some(expr) } else { None }
    }

    /// Whether it has variables of its own.
    pub(crate) fn is_scope(self) -> bool {
        matches!(self, Self::Function(_) | Self::Class(_))
    }

    /// The names, attributes and subscripts that this node itself stores to.
    pub(crate) fn targets(self) -> Vec<&'a Expr> {
        let patterns: Vec<&Expr> = match self {
            Self::Stmt(statement) => match &statement.kind {
                StmtKind::Variable(variable) => variable.targets.iter().collect(),
                StmtKind::Loop(repeated) => repeated.target.iter().collect(),
                StmtKind::With(items, _) => items.iter().filter_map(|(_, target)| target.as_ref()).collect(),
                StmtKind::Try(tried) => tried.handlers.iter().filter_map(|handler| handler.target.as_ref()).collect(),
                _ => Vec::new(),
            },
            Self::Expr(Expr { kind: ExprKind::Assign(parts), .. }) => vec![&parts[0]],
            _ => return Vec::new(),
        };
        patterns.into_iter().flat_map(Expr::targets).collect()
    }

    /// The names that it binds in the scope around it, other than by an import.
    pub(crate) fn bound_names(self) -> Vec<&'a str> {
        match self {
            Self::Stmt(Stmt { kind: StmtKind::Function(function), .. }) => Vec::from_iter(function.name.as_deref()),
            Self::Stmt(Stmt { kind: StmtKind::Class(class), .. }) => Vec::from_iter(class.name.as_deref()),
            Self::Stmt(Stmt { kind: StmtKind::Alias(alias), .. }) => vec![&alias.name],
            _ => self.targets().into_iter().filter_map(Expr::name).collect(),
        }
    }
}

impl Expr {
    /// Whether the variable `name` stands anywhere in it.
    pub(crate) fn mentions(&self, name: &str) -> bool {
        let mut is_found = false;
        Node::Expr(self).walk(&mut |node| {
            is_found |= node.expr().and_then(Self::name) == Some(name);
            !is_found
        });
        is_found
    }
}

struct Walker<'v, 'a>(&'v mut dyn FnMut(Node<'a>) -> bool);

impl<'a> Walker<'_, 'a> {
    fn node(&mut self, node: Node<'a>) {
        if (self.0)(node) {
            match node {
                Node::Stmt(statement) => self.statement(statement),
                Node::Expr(expr) => self.expr(expr),
                Node::Function(function) => self.function(function),
                Node::Class(class) => self.class(class),
            }
        }
    }

    fn block(&mut self, body: &'a [Stmt]) {
        body.iter().for_each(|statement| self.node(Node::Stmt(statement)));
    }

    fn all(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) {
        exprs.into_iter().for_each(|expr| self.node(Node::Expr(expr)));
    }

    fn statement(&mut self, statement: &'a Stmt) {
        match &statement.kind {
            StmtKind::Import(_) | StmtKind::Jump | StmtKind::Global(_) => {}
            StmtKind::Expr(expr) | StmtKind::Tail(expr) => self.all([expr]),
            StmtKind::Variable(variable) => self.variable(variable),
            StmtKind::Function(function) => self.node(Node::Function(function)),
            StmtKind::Class(class) => self.node(Node::Class(class)),
            StmtKind::Alias(alias) => self.all([&alias.value]),
            StmtKind::Return(value) => self.all(value),
            StmtKind::Raise(parts) | StmtKind::Delete(parts) | StmtKind::Assert(parts) => self.all(parts),
            StmtKind::Block(body) | StmtKind::Augmentation(body) => self.block(body),
            StmtKind::If(branches) => {
                for branch in branches {
                    self.all(&branch.test);
                    self.block(&branch.body);
                }
            }
            StmtKind::Match(subject, cases) => {
                self.all([subject]);
                cases.iter().for_each(|case| self.block(case));
            }
            StmtKind::Loop(repeated) => {
                self.all(repeated.target.iter().chain([&repeated.head]));
                self.block(&repeated.body);
            }
            StmtKind::With(items, body) => {
                items.iter().for_each(|(manager, target)| self.all([manager].into_iter().chain(target)));
                self.block(body);
            }
            StmtKind::Try(tried) => {
                self.block(&tried.body);
                for handler in &tried.handlers {
                    self.all(handler.caught.iter().chain(&handler.target));
                    self.block(&handler.body);
                }
                self.block(&tried.otherwise);
                self.block(&tried.finally);
            }
        }
    }

    fn variable(&mut self, variable: &'a Variable) {
        self.all(variable.targets.iter().chain(&variable.annotation).chain(&variable.value));
    }

    fn function(&mut self, function: &'a Function) {
        self.all(&function.decorators);
        for parameter in &function.parameters {
            self.all(parameter.annotation.iter().chain(&parameter.default));
        }
        self.all(&function.returns);
        self.block(function.body.as_deref().unwrap_or_default());
    }

    fn class(&mut self, class: &'a Class) {
        self.all(class.decorators.iter().chain(class.bases.iter().map(|base| &base.value)));
        self.members(&class.members);
        self.block(&class.body);
    }

    fn members(&mut self, members: &'a [Member]) {
        for member in members {
            if let MemberKey::Computed(key) | MemberKey::Index(key) = &member.key {
                self.all([key]);
            }
            match &member.value {
                MemberValue::Field(field) => self.variable(field),
                MemberValue::Method(function) | MemberValue::Getter(function) | MemberValue::Setter(function) => {
                    self.node(Node::Function(function));
                }
            }
        }
    }

    fn expr(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Name(_) | ExprKind::Literal(_) | ExprKind::Module(_) => {}
            ExprKind::Template(parts) | ExprKind::Other(parts) => self.all(parts),
            ExprKind::Operation(_, parts) | ExprKind::Sequence(_, parts) => self.all(parts),
            ExprKind::Attribute(owner, _) => self.all([&**owner]),
            ExprKind::Subscript(owner, index) => self.all([&**owner, index]),
            ExprKind::Conditional(parts) => self.all(parts.iter()),
            ExprKind::Assign(parts) | ExprKind::Cast(parts) => self.all(parts.iter()),
            ExprKind::Function(function) => self.node(Node::Function(function)),
            ExprKind::Class(class) => self.node(Node::Class(class)),
            ExprKind::Block(body) => self.block(body),
            ExprKind::Type(form) => self.type_form(form),
            ExprKind::Object(entries) => {
                entries.iter().for_each(|entry| self.all(entry.key.iter().chain([&*entry.value])));
            }
            ExprKind::Call(call) => {
                self.all([&call.callee].into_iter().chain(&call.type_arguments));
                self.all(call.arguments.iter().map(|argument| &argument.value));
            }
            ExprKind::Comprehension(comprehension) => {
                for clause in &comprehension.clauses {
                    self.all([&clause.target, &clause.items].into_iter().chain(&clause.conditions));
                }
                self.all(&comprehension.results);
            }
        }
    }

    fn type_form(&mut self, form: &'a TypeForm) {
        match form {
            TypeForm::Infer(_) => {}
            TypeForm::WithLifetimes(ty, _) => self.all([ty]),
            TypeForm::Generic(generic, arguments) => self.all([generic].into_iter().chain(arguments)),
            TypeForm::Builtin(_, parts) | TypeForm::Union(parts) | TypeForm::Intersection(parts) => self.all(parts),
            TypeForm::Object(members) => self.members(members),
            TypeForm::KeyOf(inner) | TypeForm::TypeOf(inner) | TypeForm::Predicate(inner) => self.all([inner]),
            TypeForm::Conditional(parts) => self.all(parts),
            TypeForm::Mapped(mapped) => self.all([&mapped.keys].into_iter().chain(&mapped.rename).chain(&mapped.value)),
        }
    }
}
