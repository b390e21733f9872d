//! Statements, imports and exports.

use std::sync::Arc;

use oxc_ast::ast as js;

use super::state::Lowering;
use crate::syntax::ast::{
    Alias, Branch, Class, Declaration, Expr, ExprKind, Handler, Ident, Import, ImportBinding, Loader, Loop, Operator,
    Stmt, StmtKind, Store, Try, Variable,
};
use crate::syntax::lowering::Lower;

impl Lowering {
    pub(super) fn block(&mut self, body: &[js::Statement<'_>]) -> Vec<Stmt> {
        let mut lowered = Vec::with_capacity(body.len());
        for statement in body {
            let kinds = self.nested(|this| this.stmt(statement)).unwrap_or_default();
            lowered.extend(kinds.into_iter().map(|kind| Stmt { span: self.span(statement), kind }));
        }
        lowered
    }

    fn single(&mut self, body: &js::Statement<'_>) -> Vec<Stmt> {
        self.block(std::slice::from_ref(body))
    }

    fn stmt(&mut self, statement: &js::Statement<'_>) -> Vec<StmtKind> {
        use js::Statement as S;
        vec![match statement {
            _ if let Some(declaration) = statement.as_declaration() => return self.declaration(declaration),
            S::ExportDeclaration(export) => return self.declaration(&export.declaration),
            S::ExportDefaultDeclaration(export) => self.default_export(export),
            S::ImportDeclaration(import) => StmtKind::Import(self.imports(import)),
            S::ExportFromDeclaration(export) => {
                let names = export.specifiers.iter().map(|item| self.ident(&item.local, &item.local.name()));
                self.passed_on(&export.source, names.collect())
            }
            S::ExportAllDeclaration(export) => self.passed_on(&export.source, Vec::new()),
            S::TSExportAssignment(export) => StmtKind::Expr(self.expr(&export.expression)),
            S::ExpressionStatement(it) => match &it.expression {
                js::Expression::AssignmentExpression(assignment) => self.assignment(assignment),
                other => StmtKind::Expr(self.expr(other)),
            },
            S::BlockStatement(block) => StmtKind::Block(self.block(&block.body)),
            S::LabeledStatement(it) => StmtKind::Block(self.single(&it.body)),
            S::WithStatement(it) => StmtKind::Block(self.single(&it.body)),
            S::ReturnStatement(exit) => StmtKind::Return(exit.argument.as_ref().map(|value| self.expr(value))),
            S::ThrowStatement(it) => StmtKind::Raise(vec![self.expr(&it.argument)]),
            S::BreakStatement(_) | S::ContinueStatement(_) => StmtKind::Jump,
            S::IfStatement(it) => StmtKind::If(self.branches(it)),
            S::TryStatement(it) => StmtKind::Try(Box::new(self.tried(it))),
            S::WhileStatement(it) => self.repeated(None, Some(&it.test), &it.body),
            S::DoWhileStatement(it) => self.repeated(None, Some(&it.test), &it.body),
            S::ForOfStatement(it) => self.for_each(&it.left, &it.right, &it.body),
            S::ForInStatement(it) => self.for_keys(it),
            S::ForStatement(it) => self.counted(it),
            S::SwitchStatement(it) => {
                let subject = self.expr(&it.discriminant);
                let case = |case: &js::SwitchCase<'_>| {
                    let test = case.test.as_ref().map(|test| self.expr(test).into());
                    test.into_iter().chain(self.block(&case.consequent)).collect()
                };
                StmtKind::Match(subject, it.cases.iter().map(case).collect())
            }
            _ => return Vec::new(),
        }]
    }

    fn declaration(&mut self, declaration: &js::Declaration<'_>) -> Vec<StmtKind> {
        use js::Declaration as D;
        vec![match declaration {
            D::VariableDeclaration(list) => return list.declarations.iter().map(|it| self.declarator(it)).collect(),
            D::FunctionDeclaration(function) => StmtKind::Function(self.function(function)),
            D::ClassDeclaration(class) => StmtKind::Class(self.class(class)),
            D::TSInterfaceDeclaration(interface) => StmtKind::Class(self.interface(interface)),
            D::TSEnumDeclaration(enumeration) => StmtKind::Class(self.enumeration(enumeration)),
            D::TSNamespaceDeclaration(namespace) => self.namespace(namespace),
            D::TSGlobalDeclaration(global) => StmtKind::Augmentation(self.block(&global.body.body)),
            D::TSExternalModuleDeclaration(module) => {
                StmtKind::Augmentation(module.body.as_ref().map(|block| self.block(&block.body)).unwrap_or_default())
            }
            D::TSTypeAliasDeclaration(alias) => {
                let lowered = Arc::new(Alias {
                    name: self.ident(&alias.id, &alias.id.name),
                    type_parameters: self.type_parameters(alias.type_parameters.as_deref()),
                    value: self.ty(&alias.type_annotation),
                });
                self.progress.declare(&lowered.name.span, || Declaration::Alias(Arc::clone(&lowered)));
                StmtKind::Alias(lowered)
            }
            D::TSImportEqualsDeclaration(import) => {
                let name = self.ident(&import.id, &import.id.name);
                match &import.module_reference {
                    js::TSModuleReference::ExternalModuleReference(module) => {
                        required(self.unquoted(&module.expression), vec![(None, name)])
                    }
                    _ => Variable::unknown(name.into()).kind,
                }
            }
        }]
    }

    /// It binds a name and has names of its own, as a class that is a block does.
    fn namespace(&mut self, namespace: &js::TSNamespaceDeclaration<'_>) -> StmtKind {
        let body = match &namespace.body {
            js::TSNamespaceDeclarationBody::TSModuleBlock(block) => self.block(&block.body),
            js::TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => {
                let kind = self.nested(|this| this.namespace(inner));
                Vec::from_iter(kind.map(|kind| Stmt { span: self.span(&**inner), kind }))
            }
        };
        let name = Some(self.ident(&namespace.id, &namespace.id.name));
        StmtKind::Class(Arc::new(Class { name, body, ..Class::default() }))
    }

    fn declarator(&mut self, declarator: &js::VariableDeclarator<'_>) -> StmtKind {
        let (target, value) = (self.pattern(&declarator.id), declarator.init.as_ref().map(|value| self.expr(value)));
        if let Some(Expr { kind: ExprKind::Module(module), .. }) = &value
            && let Some(names) = imported_names(&target)
        {
            return required((**module).clone(), names);
        }
        let annotation = self.annotation(declarator.type_annotation.as_deref());
        self.declared(Variable { targets: vec![target], annotation, value, store: Store::Bind })
    }

    fn assignment(&mut self, first: &js::AssignmentExpression<'_>) -> StmtKind {
        let (mut targets, mut last) = (vec![self.target(&first.left)], first);
        while let js::Expression::AssignmentExpression(next) = &last.right {
            targets.push(self.target(&next.left));
            last = next;
        }
        let store = if first.operator.is_assign() { Store::Overwrite } else { Store::Update(Operator::Add) };
        let value = Some(self.expr(&last.right));
        self.declared(Variable { targets, annotation: None, value, store })
    }

    fn declared(&mut self, variable: Variable) -> StmtKind {
        let variable = Arc::new(variable);
        for target in variable.targets.iter().filter(|target| target.last_name().is_some()) {
            let name = if let ExprKind::Attribute(_, name) = &target.kind { &name.span } else { &target.span };
            self.progress.declare(name, || Declaration::Variable(Arc::clone(&variable)));
        }
        StmtKind::Variable(variable)
    }

    fn default_export(&mut self, export: &js::ExportDefaultDeclaration<'_>) -> StmtKind {
        use js::ExportDefaultDeclarationKind as D;
        let value = match &export.declaration {
            D::TSInterfaceDeclaration(interface) => return StmtKind::Class(self.interface(interface)),
            D::FunctionDeclaration(function) if function.id.is_some() => {
                return StmtKind::Function(self.function(function));
            }
            D::ClassDeclaration(class) if class.id.is_some() => return StmtKind::Class(self.class(class)),
            D::FunctionDeclaration(function) => {
                let kind = ExprKind::Function(self.function(function));
                self.node(&**function, kind)
            }
            D::ClassDeclaration(class) => {
                let kind = ExprKind::Class(self.class(class));
                self.node(&**class, kind)
            }
            other => self.expr(other.to_expression()),
        };
        // It has no name to be found by, and so goes by the start of its statement.
        let target = self.name(export, "default");
        self.declared(Variable { targets: vec![target], annotation: None, value: Some(value), store: Store::Bind })
    }

    fn imports(&self, import: &js::ImportDeclaration<'_>) -> Vec<Import> {
        use js::ImportDeclarationSpecifier as I;
        let module = self.unquoted(&import.source);
        let lower = |item: &I<'_>| {
            let local = self.ident(item.local(), &item.local().name);
            let (names, binding) = match item {
                I::ImportSpecifier(it) if it.imported.name() != "default" => {
                    (vec![self.ident(&it.imported, &it.imported.name())], ImportBinding::As(local))
                }
                I::ImportSpecifier(_) | I::ImportDefaultSpecifier(_) => (Vec::new(), ImportBinding::Default(local)),
                I::ImportNamespaceSpecifier(_) => (Vec::new(), ImportBinding::As(local)),
            };
            Import::new(module.clone(), names, binding)
        };
        let whole = Import::new(module.clone(), Vec::new(), ImportBinding::Nothing);
        [whole].into_iter().chain(import.specifiers.iter().flatten().map(lower)).collect()
    }

    /// `export { … } from "kiln"` takes names as an import does, and binds none.
    fn passed_on(&self, source: &js::StringLiteral<'_>, names: Vec<Ident>) -> StmtKind {
        let paths = names.into_iter().filter(|name| name.text != "default").map(|name| vec![name]).chain([Vec::new()]);
        StmtKind::Import(paths.map(|names| Import::new(self.unquoted(source), names, ImportBinding::Nothing)).collect())
    }

    fn branches(&mut self, mut next: &js::IfStatement<'_>) -> Vec<Branch> {
        let mut branches = Vec::new();
        loop {
            branches.push(Branch { test: Some(self.expr(&next.test)), body: self.single(&next.consequent) });
            match &next.alternate {
                Some(js::Statement::IfStatement(other)) => next = other,
                last => {
                    branches.extend(last.as_ref().map(|body| Branch { test: None, body: self.single(body) }));
                    return branches;
                }
            }
        }
    }

    fn tried(&mut self, tried: &js::TryStatement<'_>) -> Try {
        let body = self.block(&tried.block.body);
        let handlers = Vec::from_iter(tried.handler.as_ref().map(|handler| Handler {
            caught: None,
            target: handler.param.as_ref().map(|caught| self.pattern(&caught.pattern)),
            body: self.block(&handler.body.body),
        }));
        let finally = tried.finalizer.as_ref().map(|block| self.block(&block.body)).unwrap_or_default();
        Try { body, handlers, otherwise: Vec::new(), finally }
    }

    fn repeated(
        &mut self,
        target: Option<Expr>,
        head: Option<&js::Expression<'_>>,
        body: &js::Statement<'_>,
    ) -> StmtKind {
        let head = head.map_or(Expr::unknown(self.span(body)), |head| self.expr(head));
        StmtKind::Loop(Box::new(Loop { target, head, body: self.single(body) }))
    }

    fn loop_target(&mut self, left: &js::ForStatementLeft<'_>) -> Option<Expr> {
        match left {
            js::ForStatementLeft::VariableDeclaration(list) => Some(self.pattern(&list.declarations.first()?.id)),
            other => Some(self.target(other.to_assignment_target())),
        }
    }

    fn for_each(
        &mut self,
        left: &js::ForStatementLeft<'_>,
        items: &js::Expression<'_>,
        body: &js::Statement<'_>,
    ) -> StmtKind {
        let target = self.loop_target(left);
        let kind = self.repeated(target, Some(items), body);
        StmtKind::Block(vec![Stmt { span: self.span(body), kind }])
    }

    fn for_keys(&mut self, it: &js::ForInStatement<'_>) -> StmtKind {
        let key = self.loop_target(&it.left).map(Variable::unknown);
        let kind = self.repeated(None, Some(&it.right), &it.body);
        StmtKind::Block(key.into_iter().chain([Stmt { span: self.span(it), kind }]).collect())
    }

    fn counted(&mut self, it: &js::ForStatement<'_>) -> StmtKind {
        let mut steps = match &it.init {
            Some(js::ForStatementInit::VariableDeclaration(list)) => {
                list.declarations.iter().map(|declarator| self.declarator(declarator)).collect()
            }
            other => Vec::from_iter(other.as_ref().map(|init| StmtKind::Expr(self.expr(init.to_expression())))),
        };
        steps.extend(it.update.as_ref().map(|update| StmtKind::Expr(self.expr(update))));
        steps.push(self.repeated(None, it.test.as_ref(), &it.body));
        StmtKind::Block(steps.into_iter().map(|kind| Stmt { span: self.span(it), kind }).collect())
    }
}

/// Each name that a pattern takes from a module, or none for the module itself, with the name that it gets.
type ImportedNames = Vec<(Option<Ident>, Ident)>;

fn imported_names(pattern: &Expr) -> Option<ImportedNames> {
    let ident = |text: &str, node: &Expr| Ident { text: text.into(), span: node.span.clone() };
    match &pattern.kind {
        ExprKind::Name(name) => Some(vec![(None, ident(name, pattern))]),
        ExprKind::Object(entries) => {
            let pairs = entries.iter().map(|entry| {
                Some((Some(ident(entry.name()?, entry.key.as_ref()?)), ident(entry.value.name()?, &entry.value)))
            });
            pairs.collect()
        }
        _ => None,
    }
}

fn required(module: Ident, names: ImportedNames) -> StmtKind {
    let import = |(name, local)| Import {
        loader: Loader::Require,
        ..Import::new(module.clone(), Vec::from_iter(name), ImportBinding::As(local))
    };
    StmtKind::Import(names.into_iter().map(import).collect())
}
