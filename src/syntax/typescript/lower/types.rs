//! Types.

use std::sync::Arc;

use oxc_ast::ast as js;

use super::state::Lowering;
use crate::syntax::ast::{Expr, ExprKind, Literal, Mapped, Operator, TypeForm, TypeParameter};

fn builtin(name: &'static str, parts: Vec<Expr>) -> ExprKind {
    TypeForm::Builtin(name, parts).into()
}

impl Lowering {
    pub(super) fn annotation(&mut self, annotation: Option<&js::TSTypeAnnotation<'_>>) -> Option<Expr> {
        annotation.map(|annotation| self.ty(&annotation.type_annotation))
    }

    pub(super) fn ty(&mut self, ty: &js::TSType<'_>) -> Expr {
        self.below(ty, |this| Expr { span: this.span(ty), kind: this.type_kind(ty) })
    }

    fn types(&mut self, types: &[js::TSType<'_>]) -> Vec<Expr> {
        types.iter().map(|ty| self.ty(ty)).collect()
    }

    fn type_kind(&mut self, ty: &js::TSType<'_>) -> ExprKind {
        use js::TSType as T;
        match ty {
            _ if let Some(keyword) = keyword(ty) => builtin(keyword, Vec::new()),
            T::TSThisType(_) => ExprKind::Name("this".into()),
            T::TSParenthesizedType(it) => self.ty(&it.type_annotation).kind,
            T::TSTypeReference(it) => {
                let name = self.type_name(&it.type_name);
                self.generic(name, it.type_arguments.as_deref()).kind
            }
            T::TSImportType(it) => self.import_type(it).kind,
            T::TSLiteralType(it) => self.literal_type(&it.literal),
            T::TSTemplateLiteralType(it) => ExprKind::Template(self.types(&it.types)),
            T::TSArrayType(it) => builtin("Array", vec![self.ty(&it.element_type)]),
            T::TSTupleType(it) => builtin("tuple", it.element_types.iter().map(|item| self.tuple_item(item)).collect()),
            T::TSNamedTupleMember(it) if it.optional => builtin("?", vec![self.tuple_item(&it.element_type)]),
            T::TSNamedTupleMember(it) => self.tuple_item(&it.element_type).kind,
            T::TSUnionType(it) => TypeForm::Union(self.types(&it.types)).into(),
            T::TSIntersectionType(it) => TypeForm::Intersection(self.types(&it.types)).into(),
            T::TSTypeLiteral(it) => TypeForm::Object(self.signatures(&it.members)).into(),
            T::TSFunctionType(it) => ExprKind::Function(Arc::new(self.function_type(it))),
            T::TSConstructorType(it) => TypeForm::Object(vec![self.constructor_type(it)]).into(),
            T::TSIndexedAccessType(it) => {
                ExprKind::Subscript(Box::new(self.ty(&it.object_type)), Box::new(self.ty(&it.index_type)))
            }
            T::TSTypeOperatorType(it) => match it.operator {
                js::TSTypeOperatorOperator::Keyof => TypeForm::KeyOf(self.ty(&it.type_annotation)).into(),
                _ => self.ty(&it.type_annotation).kind,
            },
            T::TSTypeQuery(it) => TypeForm::TypeOf(match &it.expr_name {
                js::TSTypeQueryExprName::TSImportType(import) => self.import_type(import),
                other => self.type_name(other.to_ts_type_name()),
            })
            .into(),
            T::TSConditionalType(it) => {
                let parts = [&it.check_type, &it.extends_type, &it.true_type, &it.false_type];
                TypeForm::Conditional(parts.map(|part| self.ty(part))).into()
            }
            T::TSInferType(it) => {
                TypeForm::Infer(self.ident(&it.type_parameter.name, &it.type_parameter.name.name)).into()
            }
            T::TSMappedType(it) => TypeForm::Mapped(Mapped {
                key: self.ident(&it.key, &it.key.name),
                keys: self.ty(&it.constraint),
                rename: it.name_type.as_ref().map(|name| self.ty(name)),
                value: it.type_annotation.as_ref().map(|value| self.ty(value)),
                is_optional: it.optional.map(|sign| sign != js::TSMappedTypeModifierOperator::Minus),
            })
            .into(),
            T::TSTypePredicate(it) => match self.annotation(it.type_annotation.as_deref()) {
                Some(narrowed) if !it.asserts => TypeForm::Predicate(narrowed).into(),
                _ => builtin("void", Vec::new()),
            },
            _ => ExprKind::Other(Vec::new()),
        }
    }

    fn literal_type(&self, literal: &js::TSLiteral<'_>) -> ExprKind {
        ExprKind::Literal(match literal {
            js::TSLiteral::StringLiteral(text) => Literal::Text(text.value.as_str().into()),
            js::TSLiteral::NumericLiteral(number) => Literal::Number(number.raw_str().as_ref().into()),
            js::TSLiteral::BooleanLiteral(boolean) => Literal::Boolean(boolean.value),
            js::TSLiteral::UnaryExpression(it) if let js::Expression::NumericLiteral(number) = &it.argument => {
                Literal::Number(format!("-{}", number.raw_str()).into())
            }
            _ => return ExprKind::Other(Vec::new()),
        })
    }

    fn tuple_item(&mut self, item: &js::TSTupleElement<'_>) -> Expr {
        let kind = match item {
            js::TSTupleElement::TSOptionalType(it) => builtin("?", vec![self.ty(&it.type_annotation)]),
            js::TSTupleElement::TSRestType(it) => {
                ExprKind::Operation(Operator::Spread, vec![self.ty(&it.type_annotation)])
            }
            other => return self.ty(other.to_ts_type()),
        };
        self.node(item, kind)
    }

    pub(super) fn type_name(&mut self, name: &js::TSTypeName<'_>) -> Expr {
        self.below(name, |this| match name {
            js::TSTypeName::IdentifierReference(it) => this.name(name, &it.name),
            js::TSTypeName::ThisExpression(_) => this.name(name, "this"),
            js::TSTypeName::QualifiedName(it) => {
                let owner = this.type_name(&it.left);
                this.attribute(name, owner, this.ident(&it.right, &it.right.name))
            }
        })
    }

    fn import_type(&mut self, import: &js::TSImportType<'_>) -> Expr {
        let module = self.node(import, ExprKind::Module(Box::new(self.unquoted(&import.source))));
        let named = match &import.qualifier {
            Some(qualifier) => self.qualified(module, qualifier),
            None => module,
        };
        self.generic(named, import.type_arguments.as_deref())
    }

    fn qualified(&mut self, module: Expr, qualifier: &js::TSImportTypeQualifier<'_>) -> Expr {
        let (owner, name) = match qualifier {
            js::TSImportTypeQualifier::Identifier(name) => (module, &**name),
            js::TSImportTypeQualifier::QualifiedName(it) => {
                (self.below(qualifier, |this| this.qualified(module, &it.left)), &it.right)
            }
        };
        self.attribute(qualifier, owner, self.ident(name, &name.name))
    }

    /// `name` with its type arguments, if it has any.
    pub(super) fn generic(&mut self, name: Expr, list: Option<&js::TSTypeParameterInstantiation<'_>>) -> Expr {
        let Some(arguments) = list else { return name };
        let span = name.span.start..self.span(arguments).end;
        Expr { span, kind: TypeForm::Generic(name, self.type_arguments(list)).into() }
    }

    pub(super) fn type_arguments(&mut self, list: Option<&js::TSTypeParameterInstantiation<'_>>) -> Vec<Expr> {
        list.map(|list| self.types(&list.params)).unwrap_or_default()
    }

    pub(super) fn type_parameters(&mut self, list: Option<&js::TSTypeParameterDeclaration<'_>>) -> Vec<TypeParameter> {
        let lower = |parameter: &js::TSTypeParameter<'_>| TypeParameter {
            name: self.ident(&parameter.name, &parameter.name.name),
            bound: parameter.constraint.as_ref().map(|bound| self.ty(bound)),
            default: parameter.default.as_ref().map(|default| self.ty(default)),
        };
        list.iter().flat_map(|list| &list.params).map(lower).collect()
    }
}

fn keyword(ty: &js::TSType<'_>) -> Option<&'static str> {
    use js::TSType as T;
    Some(match ty {
        T::TSAnyKeyword(_) => "any",
        T::TSBigIntKeyword(_) => "bigint",
        T::TSBooleanKeyword(_) => "boolean",
        T::TSNeverKeyword(_) => "never",
        T::TSNullKeyword(_) => "null",
        T::TSNumberKeyword(_) => "number",
        T::TSObjectKeyword(_) => "object",
        T::TSStringKeyword(_) => "string",
        T::TSSymbolKeyword(_) => "symbol",
        T::TSUndefinedKeyword(_) => "undefined",
        T::TSUnknownKeyword(_) => "unknown",
        T::TSVoidKeyword(_) => "void",
        _ => return None,
    })
}
