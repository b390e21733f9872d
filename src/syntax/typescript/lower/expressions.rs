//! Expressions, patterns and JSX.

use std::sync::Arc;

use oxc_ast::ast::{self as js, BinaryOperator, LogicalOperator, UnaryOperator};
use oxc_span::GetSpan;

use super::state::{Lowering, key_text};
use crate::syntax::ast::{
    Argument, ArgumentKind, Call, CallForm, Collection, Declaration, Entry, Expr, ExprKind, Literal, Operator,
};

impl Lowering {
    pub(super) fn expr(&mut self, expr: &js::Expression<'_>) -> Expr {
        use js::Expression as E;
        self.below(expr, |this| match expr {
            E::ParenthesizedExpression(it) => this.expr(&it.expression),
            E::TSNonNullExpression(it) => this.expr(&it.expression),
            E::TSInstantiationExpression(it) => this.expr(&it.expression),
            E::TSSatisfiesExpression(it) => this.expr(&it.expression),
            E::TSAsExpression(it) if it.type_annotation.is_const_type_reference() => this.expr(&it.expression),
            E::ChainExpression(it) => this.chain(&it.expression),
            _ if let Some(member) = expr.as_member_expression() => this.member(member),
            _ => {
                let kind = this.expr_kind(expr);
                this.node(expr, kind)
            }
        })
    }

    fn all<'j, 'a: 'j>(&mut self, exprs: impl IntoIterator<Item = &'j js::Expression<'a>>) -> Vec<Expr> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    fn expr_kind(&mut self, expr: &js::Expression<'_>) -> ExprKind {
        use js::Expression as E;
        match expr {
            E::Identifier(name) => ExprKind::Name(name.name.as_str().into()),
            E::ThisExpression(_) => ExprKind::Name("this".into()),
            E::Super(_) => ExprKind::Name("super".into()),
            E::StringLiteral(text) => ExprKind::Literal(Literal::Text(text.value.as_str().into())),
            E::NumericLiteral(number) => ExprKind::Literal(Literal::Number(number.raw_str().as_ref().into())),
            E::BooleanLiteral(boolean) => ExprKind::Literal(Literal::Boolean(boolean.value)),
            E::NullLiteral(_) => ExprKind::Literal(Literal::Null),
            E::TemplateLiteral(template) => ExprKind::Template(self.all(&template.expressions)),
            E::TaggedTemplateExpression(it) => {
                let (callee, type_arguments) = (self.expr(&it.tag), self.type_arguments(it.type_arguments.as_deref()));
                let holes = ExprKind::Template(self.all(&it.quasi.expressions));
                // The tag is given the strings and each value.
                let (span, value) = (self.span(&it.quasi), self.node(&it.quasi, holes));
                let arguments = vec![Argument { span, kind: ArgumentKind::Spread, value }];
                ExprKind::Call(Box::new(Call { callee, type_arguments, arguments, form: CallForm::Plain }))
            }
            E::CallExpression(call) => self.call(call),
            E::NewExpression(it) => {
                self.applied(&it.callee, it.type_arguments.as_deref(), &it.arguments, CallForm::New)
            }
            E::AwaitExpression(it) => match &it.argument {
                E::ImportExpression(import) if let E::StringLiteral(module) = &import.source => {
                    ExprKind::Module(Box::new(self.unquoted(module)))
                }
                other => ExprKind::Operation(Operator::Await, self.all([other])),
            },
            E::YieldExpression(it) => ExprKind::Operation(Operator::Yield, self.all(&it.argument)),
            E::UnaryExpression(it) => match (it.operator, self.all([&it.argument])) {
                (UnaryOperator::LogicalNot, operand) => ExprKind::Operation(Operator::Not, operand),
                (UnaryOperator::Typeof, operand) => ExprKind::Operation(Operator::TypeOf, operand),
                (_, operand) => ExprKind::Other(operand),
            },
            E::BinaryExpression(it) => self.binary(it),
            E::LogicalExpression(it) => {
                let operator = if it.operator == LogicalOperator::And { Operator::And } else { Operator::Or };
                ExprKind::Operation(operator, self.all([&it.left, &it.right]))
            }
            E::ConditionalExpression(it) => {
                ExprKind::Conditional(Box::new([&it.test, &it.consequent, &it.alternate].map(|part| self.expr(part))))
            }
            E::AssignmentExpression(it) => ExprKind::Assign(Box::new([self.target(&it.left), self.expr(&it.right)])),
            E::TSAsExpression(it) => {
                ExprKind::Cast(Box::new([self.expr(&it.expression), self.ty(&it.type_annotation)]))
            }
            E::TSTypeAssertion(it) => {
                ExprKind::Cast(Box::new([self.expr(&it.expression), self.ty(&it.type_annotation)]))
            }
            E::SequenceExpression(it) => ExprKind::Other(self.all(&it.expressions)),
            E::ImportExpression(it) => ExprKind::Other(self.all([&it.source])),
            E::ArrayExpression(array) => {
                ExprKind::Sequence(Collection::List, array.elements.iter().map(|item| self.item(item)).collect())
            }
            E::ObjectExpression(it) => ExprKind::Object(it.properties.iter().map(|entry| self.entry(entry)).collect()),
            E::ArrowFunctionExpression(arrow) => ExprKind::Function(self.arrow(arrow)),
            E::FunctionExpression(function) => ExprKind::Function(self.function(function)),
            E::ClassExpression(class) => ExprKind::Class(self.class(class)),
            E::JSXElement(element) => self.element(element),
            E::JSXFragment(fragment) => ExprKind::Other(self.children(&fragment.children)),
            _ => ExprKind::Other(Vec::new()),
        }
    }

    fn binary(&mut self, binary: &js::BinaryExpression<'_>) -> ExprKind {
        let operands = self.all([&binary.left, &binary.right]);
        // Beside a string, none of the rules on `null` and `undefined` comes in.
        let has_text = operands.iter().any(|operand| operand.text().is_some());
        match binary.operator {
            BinaryOperator::Equality | BinaryOperator::StrictEquality if has_text => {
                ExprKind::Operation(Operator::Equal, operands)
            }
            BinaryOperator::Inequality | BinaryOperator::StrictInequality if has_text => ExprKind::Operation(
                Operator::Not,
                vec![self.node(binary, ExprKind::Operation(Operator::Equal, operands))],
            ),
            BinaryOperator::In => ExprKind::Operation(Operator::In, operands),
            BinaryOperator::Instanceof => ExprKind::Operation(Operator::InstanceOf, operands),
            _ => ExprKind::Other(operands),
        }
    }

    fn chain(&mut self, element: &js::ChainElement<'_>) -> Expr {
        match element {
            js::ChainElement::TSNonNullExpression(it) => self.expr(&it.expression),
            js::ChainElement::CallExpression(call) => {
                let kind = self.call(call);
                self.node(element, kind)
            }
            other => self.member(other.to_member_expression()),
        }
    }

    fn member(&mut self, member: &js::MemberExpression<'_>) -> Expr {
        let owner = self.expr(member.object());
        match member {
            js::MemberExpression::StaticMemberExpression(it) => {
                self.attribute(member, owner, self.ident(&it.property, &it.property.name))
            }
            js::MemberExpression::PrivateFieldExpression(_) => self.node(member, ExprKind::Other(vec![owner])),
            js::MemberExpression::ComputedMemberExpression(it) => {
                let index = self.expr(&it.expression);
                self.node(member, ExprKind::Subscript(Box::new(owner), Box::new(index)))
            }
        }
    }

    fn call(&mut self, call: &js::CallExpression<'_>) -> ExprKind {
        match call.common_js_require() {
            Some(module) => ExprKind::Module(Box::new(self.unquoted(module))),
            None => {
                let form = if call.optional { CallForm::Optional } else { CallForm::Plain };
                self.applied(&call.callee, call.type_arguments.as_deref(), &call.arguments, form)
            }
        }
    }

    fn applied(
        &mut self,
        callee: &js::Expression<'_>,
        type_arguments: Option<&js::TSTypeParameterInstantiation<'_>>,
        arguments: &[js::Argument<'_>],
        form: CallForm,
    ) -> ExprKind {
        let (callee, type_arguments) = (self.expr(callee), self.type_arguments(type_arguments));
        let lower = |argument: &js::Argument<'_>| {
            let (kind, value) = match argument {
                js::Argument::SpreadElement(spread) => (ArgumentKind::Spread, &spread.argument),
                other => (ArgumentKind::Positional, other.to_expression()),
            };
            Argument { span: self.span(argument), kind, value: self.expr(value) }
        };
        let arguments = arguments.iter().map(lower).collect();
        ExprKind::Call(Box::new(Call { callee, type_arguments, arguments, form }))
    }

    fn spread(&self, whole: &impl GetSpan, inner: Expr) -> Expr {
        self.node(whole, ExprKind::Operation(Operator::Spread, vec![inner]))
    }

    fn item(&mut self, item: &js::ArrayExpressionElement<'_>) -> Expr {
        match item {
            js::ArrayExpressionElement::Elision(_) => Expr::unknown(self.span(item)),
            js::ArrayExpressionElement::SpreadElement(spread) => {
                let inner = self.expr(&spread.argument);
                self.spread(item, inner)
            }
            other => self.expr(other.to_expression()),
        }
    }

    pub(super) fn key(&mut self, key: &js::PropertyKey<'_>) -> Expr {
        match key {
            js::PropertyKey::StaticIdentifier(name) => key_text(self.ident(key, &name.name)),
            js::PropertyKey::PrivateIdentifier(name) => key_text(self.ident(key, &format!("#{}", name.name))),
            js::PropertyKey::StringLiteral(text) => key_text(self.unquoted(text)),
            other => self.expr(other.to_expression()),
        }
    }

    fn entry(&mut self, entry: &js::ObjectPropertyKind<'_>) -> Entry {
        match entry {
            js::ObjectPropertyKind::SpreadProperty(it) => Entry { key: None, value: self.expr(&it.argument).into() },
            js::ObjectPropertyKind::ObjectProperty(it) => {
                let (key, value) = (self.key(&it.key), Arc::new(self.expr(&it.value)));
                let name = self.span(&it.key);
                self.progress.declare(&name, || Declaration::Entry(Arc::clone(&value)));
                Entry { key: Some(key), value }
            }
        }
    }

    pub(super) fn pattern(&mut self, pattern: &js::BindingPattern<'_>) -> Expr {
        self.below(pattern, |this| {
            let kind = match pattern {
                js::BindingPattern::BindingIdentifier(name) => ExprKind::Name(name.name.as_str().into()),
                js::BindingPattern::AssignmentPattern(it) => {
                    ExprKind::Assign(Box::new([this.pattern(&it.left), this.expr(&it.right)]))
                }
                js::BindingPattern::ArrayPattern(it) => {
                    let hole = Expr::unknown(this.span(pattern));
                    let item = |item: &Option<_>| item.as_ref().map_or(hole.clone(), |item| this.pattern(item));
                    let mut items: Vec<_> = it.elements.iter().map(item).collect();
                    if let Some(rest) = &it.rest {
                        let inner = this.pattern(&rest.argument);
                        items.push(this.spread(&**rest, inner));
                    }
                    ExprKind::Sequence(Collection::List, items)
                }
                js::BindingPattern::ObjectPattern(it) => {
                    let entry = |it: &js::BindingProperty<'_>| Entry {
                        key: Some(this.key(&it.key)),
                        value: this.pattern(&it.value).into(),
                    };
                    let mut entries: Vec<_> = it.properties.iter().map(entry).collect();
                    let rest = it.rest.as_ref().map(|rest| this.pattern(&rest.argument));
                    entries.extend(rest.map(|rest| Entry { key: None, value: rest.into() }));
                    ExprKind::Object(entries)
                }
            };
            this.node(pattern, kind)
        })
    }

    /// What an assignment stores to. Of a pattern, only the targets are kept.
    pub(super) fn target(&mut self, target: &js::AssignmentTarget<'_>) -> Expr {
        use js::{AssignmentTarget as T, AssignmentTargetMaybeDefault as D, AssignmentTargetProperty as P};
        self.below(target, |this| {
            let inner = |this: &mut Self, part: &D<'_>| match part {
                D::AssignmentTargetWithDefault(it) => this.target(&it.binding),
                other => this.target(other.to_assignment_target()),
            };
            let (mut parts, rest): (Vec<_>, _) = match target {
                T::AssignmentTargetIdentifier(name) => return this.name(target, &name.name),
                _ if let Some(member) = target.as_member_expression() => return this.member(member),
                T::ArrayAssignmentTarget(it) => {
                    (it.elements.iter().flatten().map(|it| inner(this, it)).collect(), &it.rest)
                }
                T::ObjectAssignmentTarget(it) => {
                    let part = |entry: &P<'_>| match entry {
                        P::AssignmentTargetPropertyIdentifier(it) => this.name(&it.binding, &it.binding.name),
                        P::AssignmentTargetPropertyProperty(it) => inner(this, &it.binding),
                    };
                    (it.properties.iter().map(part).collect(), &it.rest)
                }
                other => return other.get_expression().map_or(Expr::unknown(this.span(target)), |it| this.expr(it)),
            };
            parts.extend(rest.as_ref().map(|rest| this.target(&rest.target)));
            this.node(target, ExprKind::Operation(Operator::Spread, parts))
        })
    }

    /// A call with one object of props.
    fn element(&mut self, element: &js::JSXElement<'_>) -> ExprKind {
        let opening = &*element.opening_element;
        let callee = match &opening.name {
            js::JSXElementName::IdentifierReference(name) => self.name(&**name, &name.name),
            js::JSXElementName::MemberExpression(member) => self.element_path(member),
            other => Expr::unknown(self.span(other)),
        };
        let mut props: Vec<_> = opening.attributes.iter().map(|attribute| self.prop(attribute)).collect();
        let mut children = self.children(&element.children);
        if element.closing_element.is_some() {
            let end = self.span(opening).end;
            let only = children.pop_if(|child| matches!(child.kind, ExprKind::Function(_)));
            let value = match only {
                Some(function) if children.is_empty() => function,
                last => self.node(element, ExprKind::Other(children.into_iter().chain(last).collect())),
            };
            // No word spells this key, so it has an empty span.
            let key = Expr { span: end..end, kind: ExprKind::Literal(Literal::Text("children".into())) };
            props.push(Entry { key: Some(key), value: value.into() });
        }
        let arguments = vec![Argument::positional(self.node(opening, ExprKind::Object(props)))];
        let type_arguments = self.type_arguments(opening.type_arguments.as_deref());
        ExprKind::Call(Box::new(Call { callee, type_arguments, arguments, form: CallForm::Element }))
    }

    fn element_path(&mut self, member: &js::JSXMemberExpression<'_>) -> Expr {
        let owner = match &member.object {
            js::JSXMemberExpressionObject::IdentifierReference(name) => self.name(&**name, &name.name),
            js::JSXMemberExpressionObject::MemberExpression(inner) => {
                self.below(member, |this| this.element_path(inner))
            }
            js::JSXMemberExpressionObject::ThisExpression(this) => self.name(&**this, "this"),
        };
        self.attribute(member, owner, self.ident(&member.property, &member.property.name))
    }

    fn prop(&mut self, attribute: &js::JSXAttributeItem<'_>) -> Entry {
        let attribute = match attribute {
            js::JSXAttributeItem::SpreadAttribute(it) => {
                return Entry { key: None, value: self.expr(&it.argument).into() };
            }
            js::JSXAttributeItem::Attribute(attribute) => attribute,
        };
        let key = match &attribute.name {
            js::JSXAttributeName::Identifier(name) => key_text(self.ident(&**name, &name.name)),
            other => Expr::unknown(self.span(other)),
        };
        let value = match &attribute.value {
            None => self.node(&**attribute, ExprKind::Literal(Literal::Boolean(true))),
            Some(js::JSXAttributeValue::StringLiteral(text)) => {
                self.node(&**text, ExprKind::Literal(Literal::Text(text.value.as_str().into())))
            }
            Some(js::JSXAttributeValue::ExpressionContainer(container)) => self.contained(container),
            Some(js::JSXAttributeValue::Element(element)) => self.nested_element(element),
            Some(js::JSXAttributeValue::Fragment(fragment)) => self.fragment(fragment),
        };
        Entry { key: Some(key), value: value.into() }
    }

    fn children(&mut self, children: &[js::JSXChild<'_>]) -> Vec<Expr> {
        let lower = |child: &js::JSXChild<'_>| match child {
            js::JSXChild::Text(_) => None,
            js::JSXChild::Element(element) => Some(self.nested_element(element)),
            js::JSXChild::Fragment(fragment) => Some(self.fragment(fragment)),
            js::JSXChild::ExpressionContainer(container) => Some(self.contained(container)),
            js::JSXChild::Spread(spread) => Some(self.expr(&spread.expression)),
        };
        children.iter().filter_map(lower).collect()
    }

    fn contained(&mut self, container: &js::JSXExpressionContainer<'_>) -> Expr {
        container.expression.as_expression().map_or(Expr::unknown(self.span(container)), |inner| self.expr(inner))
    }

    fn nested_element(&mut self, element: &js::JSXElement<'_>) -> Expr {
        self.below(element, |this| Expr { span: this.span(element), kind: this.element(element) })
    }

    fn fragment(&mut self, fragment: &js::JSXFragment<'_>) -> Expr {
        self.below(fragment, |this| Expr {
            span: this.span(fragment),
            kind: ExprKind::Other(this.children(&fragment.children)),
        })
    }
}
