//! Functions, classes and interfaces, and their members.

use std::sync::Arc;

use oxc_ast::ast as js;
use oxc_span::GetSpan;

use super::state::Lowering;
use crate::syntax::ast::{
    Argument, Class, Declaration, Expr, ExprKind, Function, Ident, Member, MemberKey, MemberValue, Parameter,
    ParameterKind, Stmt, StmtKind, Store, Variable,
};
use crate::syntax::lowering::Lower;

/// What all the nodes that have parameters share.
pub(super) struct Head<'j, 'a> {
    pub(super) type_parameters: Option<&'j js::TSTypeParameterDeclaration<'a>>,
    pub(super) this: Option<&'j js::TSThisParameter<'a>>,
    pub(super) parameters: &'j js::FormalParameters<'a>,
    pub(super) returns: Option<&'j js::TSTypeAnnotation<'a>>,
}

macro_rules! head {
    ($node:expr, $this:expr) => {
        Head {
            type_parameters: $node.type_parameters.as_deref(),
            this: $this,
            parameters: &$node.params,
            returns: $node.return_type.as_deref(),
        }
    };
}

fn field(annotation: Option<Expr>, value: Option<Expr>) -> MemberValue {
    MemberValue::Field(Arc::new(Variable { targets: Vec::new(), annotation, value, store: Store::Bind }))
}

impl Lowering {
    pub(super) fn signature(&mut self, head: Head<'_, '_>) -> Function {
        let mut parameters = Vec::with_capacity(head.parameters.items.len());
        let plain = |span, pattern, kind, annotation| Parameter {
            span,
            pattern,
            kind,
            annotation,
            default: None,
            is_optional: false,
        };
        if let Some(this) = head.this {
            let annotation = self.annotation(this.type_annotation.as_deref());
            parameters.push(plain(
                self.span(this),
                self.name(&this.this_span, "this"),
                ParameterKind::Receiver,
                annotation,
            ));
        }
        for own in &head.parameters.items {
            let (pattern, annotation) = (self.pattern(&own.pattern), self.annotation(own.type_annotation.as_deref()));
            let default = own.initializer.as_deref().map(|default| self.expr(default));
            let parameter = plain(self.span(own), pattern, ParameterKind::Plain, annotation);
            parameters.push(Parameter { default, is_optional: own.optional, ..parameter });
        }
        if let Some(rest) = head.parameters.rest.as_deref() {
            let pattern = self.pattern(&rest.rest.argument);
            let annotation = self.annotation(rest.type_annotation.as_deref());
            parameters.push(plain(self.span(rest), pattern, ParameterKind::Variadic, annotation));
        }
        let (type_parameters, returns) = (self.type_parameters(head.type_parameters), self.annotation(head.returns));
        Function { type_parameters, parameters, returns, ..Function::default() }
    }

    fn with_body(&mut self, function: &js::Function<'_>) -> Function {
        Function {
            name: function.id.as_ref().map(|name| self.ident(name, &name.name)),
            is_async: function.r#async,
            body: function.body.as_ref().map(|body| self.in_function(|this| this.block(&body.statements))),
            ..self.signature(head!(function, function.this_param.as_deref()))
        }
    }

    pub(super) fn function(&mut self, function: &js::Function<'_>) -> Arc<Function> {
        let lowered = Arc::new(self.with_body(function));
        if let Some(name) = &lowered.name {
            self.progress.declare(&name.span, || Declaration::Function(Arc::clone(&lowered)));
        }
        lowered
    }

    pub(super) fn arrow(&mut self, arrow: &js::ArrowFunctionExpression<'_>) -> Arc<Function> {
        let body = self.in_function(|this| match &arrow.body {
            js::ArrowFunctionBody::FunctionBody(body) => this.block(&body.statements),
            other => {
                let result = this.expr(other.to_expression());
                vec![Stmt { span: result.span.clone(), kind: StmtKind::Return(Some(result)) }]
            }
        });
        Arc::new(Function { is_async: arrow.r#async, body: Some(body), ..self.signature(head!(arrow, None)) })
    }

    fn declared_class(&mut self, class: Class) -> Arc<Class> {
        let class = Arc::new(class);
        if let Some(name) = &class.name {
            self.progress.declare(&name.span, || Declaration::Class(Arc::clone(&class)));
        }
        class
    }

    pub(super) fn class(&mut self, class: &js::Class<'_>) -> Arc<Class> {
        let base = class.heritage.as_ref().map(|heritage| {
            let base = self.expr(&heritage.expression);
            Argument::positional(self.generic(base, heritage.type_arguments.as_deref()))
        });
        let mut members = Vec::new();
        class.body.body.iter().for_each(|element| self.class_element(element, &mut members));
        let lowered = Class {
            implements: None,
            name: class.id.as_ref().map(|name| self.ident(name, &name.name)),
            decorators: self.decorators(&class.decorators),
            type_parameters: self.type_parameters(class.type_parameters.as_deref()),
            bases: Vec::from_iter(base),
            members,
            body: Vec::new(),
        };
        self.declared_class(lowered)
    }

    fn decorators(&mut self, decorators: &[js::Decorator<'_>]) -> Vec<Expr> {
        decorators.iter().map(|decorator| self.expr(&decorator.expression)).collect()
    }

    pub(super) fn interface(&mut self, interface: &js::TSInterfaceDeclaration<'_>) -> Arc<Class> {
        let base = |heritage: &js::TSInterfaceHeritage<'_>| {
            let base = self.type_name(&heritage.type_name);
            Argument::positional(self.generic(base, heritage.type_arguments.as_deref()))
        };
        let lowered = Class {
            bases: interface.extends.iter().map(base).collect(),
            name: Some(self.ident(&interface.id, &interface.id.name)),
            type_parameters: self.type_parameters(interface.type_parameters.as_deref()),
            members: self.signatures(&interface.body.body),
            ..Class::default()
        };
        self.declared_class(lowered)
    }

    pub(super) fn enumeration(&mut self, enumeration: &js::TSEnumDeclaration<'_>) -> Arc<Class> {
        let variant = |variant: &js::TSEnumMember<'_>| {
            let value = field(None, variant.initializer.as_ref().map(|value| self.expr(value)));
            let key = MemberKey::Named(self.ident(&variant.id, &variant.id.static_name()));
            Member { is_static: true, ..self.member_at(variant, &variant.id, key, value) }
        };
        let members = enumeration.body.members.iter().map(variant).collect();
        let name = Some(self.ident(&enumeration.id, &enumeration.id.name));
        self.declared_class(Class { name, members, ..Class::default() })
    }

    fn member_at(&mut self, whole: &impl GetSpan, name: &impl GetSpan, key: MemberKey, value: MemberValue) -> Member {
        let name = self.span(name);
        self.progress.declare(&name, || match &value {
            MemberValue::Field(field) => Declaration::Variable(Arc::clone(field)),
            MemberValue::Method(function) | MemberValue::Getter(function) | MemberValue::Setter(function) => {
                Declaration::Function(Arc::clone(function))
            }
        });
        Member { span: self.span(whole), key, value, is_optional: false, is_static: false }
    }

    fn named(&mut self, whole: &impl GetSpan, key: &js::PropertyKey<'_>, value: MemberValue) -> Member {
        let lowered = self.key(key);
        let symbol = lowered.attribute().filter(|(owner, _)| owner.name() == Some("Symbol"));
        let name = lowered.text().map(str::to_owned).or_else(|| Some(format!("[Symbol.{}]", symbol?.1)));
        let named = name.map(|name| MemberKey::Named(Ident { text: name.into(), span: self.span(key) }));
        self.member_at(whole, key, named.unwrap_or(MemberKey::Computed(lowered)), value)
    }

    fn index(&mut self, index: &js::TSIndexSignature<'_>) -> Member {
        let key = MemberKey::Index(self.ty(&index.parameter.type_annotation.type_annotation));
        let value = field(self.annotation(Some(&index.type_annotation)), None);
        Member { is_static: index.r#static, ..self.member_at(index, index, key, value) }
    }

    pub(super) fn unnamed(&self, whole: &impl GetSpan, key: MemberKey, signature: Function) -> Member {
        let value = MemberValue::Method(Arc::new(signature));
        Member { span: self.span(whole), key, value, is_optional: false, is_static: false }
    }

    fn static_block(&mut self, block: &js::StaticBlock<'_>) -> Member {
        let code = Function { body: Some(self.in_function(|this| this.block(&block.body))), ..Function::default() };
        Member { is_static: true, ..self.unnamed(block, MemberKey::StaticBlock, code) }
    }

    fn class_element(&mut self, element: &js::ClassElement<'_>, members: &mut Vec<Member>) {
        let (key, value, is_optional) = match element {
            js::ClassElement::StaticBlock(block) => return members.push(self.static_block(block)),
            js::ClassElement::TSIndexSignature(index) => return members.push(self.index(index)),
            js::ClassElement::PropertyDefinition(it) => {
                let annotation = self.annotation(it.type_annotation.as_deref());
                (&it.key, field(annotation, it.value.as_ref().map(|value| self.expr(value))), it.optional)
            }
            js::ClassElement::AccessorProperty(it) => {
                let annotation = self.annotation(it.type_annotation.as_deref());
                (&it.key, field(annotation, it.value.as_ref().map(|value| self.expr(value))), false)
            }
            js::ClassElement::MethodDefinition(it) => {
                let function =
                    Arc::new(Function { decorators: self.decorators(&it.decorators), ..self.with_body(&it.value) });
                self.parameter_properties(&it.value.params, members);
                let value = match it.kind {
                    js::MethodDefinitionKind::Get => MemberValue::Getter(function),
                    js::MethodDefinitionKind::Set => MemberValue::Setter(function),
                    js::MethodDefinitionKind::Method | js::MethodDefinitionKind::Constructor => {
                        MemberValue::Method(function)
                    }
                };
                (&it.key, value, it.optional)
            }
        };
        members.push(Member { is_optional, is_static: element.r#static(), ..self.named(element, key, value) });
    }

    /// `constructor(public heat: number)` declares a field.
    fn parameter_properties(&mut self, parameters: &js::FormalParameters<'_>, members: &mut Vec<Member>) {
        for parameter in parameters.items.iter().filter(|parameter| parameter.has_modifier()) {
            if let ExprKind::Name(text) = self.pattern(&parameter.pattern).kind {
                let key = MemberKey::Named(Ident { text, span: self.span(&parameter.pattern) });
                let value = field(self.annotation(parameter.type_annotation.as_deref()), None);
                let member = self.member_at(parameter, &parameter.pattern, key, value);
                members.push(Member { is_optional: parameter.optional, ..member });
            }
        }
    }

    /// The members of an interface or an object type.
    pub(super) fn signatures(&mut self, signatures: &[js::TSSignature<'_>]) -> Vec<Member> {
        let lower = |signature: &js::TSSignature<'_>| match signature {
            js::TSSignature::TSIndexSignature(index) => self.index(index),
            js::TSSignature::TSPropertySignature(it) => {
                let value = field(self.annotation(it.type_annotation.as_deref()), None);
                Member { is_optional: it.optional, ..self.named(signature, &it.key, value) }
            }
            js::TSSignature::TSMethodSignature(it) => {
                let function = Arc::new(self.signature(head!(it, it.this_param.as_deref())));
                let value = match it.kind {
                    js::TSMethodSignatureKind::Method => MemberValue::Method(function),
                    js::TSMethodSignatureKind::Get => MemberValue::Getter(function),
                    js::TSMethodSignatureKind::Set => MemberValue::Setter(function),
                };
                Member { is_optional: it.optional, ..self.named(signature, &it.key, value) }
            }
            js::TSSignature::TSCallSignatureDeclaration(it) => {
                let function = self.signature(head!(it, it.this_param.as_deref()));
                self.unnamed(signature, MemberKey::Call, function)
            }
            js::TSSignature::TSConstructSignatureDeclaration(it) => {
                let function = self.signature(head!(it, None));
                self.unnamed(signature, MemberKey::Construct, function)
            }
        };
        signatures.iter().map(lower).collect()
    }

    pub(super) fn function_type(&mut self, it: &js::TSFunctionType<'_>) -> Function {
        let (type_parameters, this) = (it.type_parameters.as_deref(), it.this_param.as_deref());
        self.signature(Head { type_parameters, this, parameters: &it.params, returns: Some(&it.return_type) })
    }

    pub(super) fn constructor_type(&mut self, it: &js::TSConstructorType<'_>) -> Member {
        let type_parameters = it.type_parameters.as_deref();
        let head = Head { type_parameters, this: None, parameters: &it.params, returns: Some(&it.return_type) };
        let signature = self.signature(head);
        self.unnamed(it, MemberKey::Construct, signature)
    }
}
