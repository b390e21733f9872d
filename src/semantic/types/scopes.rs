//! What type parameters stand for: in a declaration, in an instance, and in the bases of its class.

use std::sync::Arc;

use crate::base::interner::ById;
use crate::semantic::model::{Model, Solver};
use crate::semantic::reason::Reason;
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::{ClassType, ParameterPlace, Scope, ScopeData, Type, TypeKind, TypeVariable};
use crate::syntax::signature::{TypeParameter, type_parameters};

impl<'t> Model<'t> {
    /// Those that `symbol` lists, or has by the rules of its language.
    pub(in crate::semantic) fn type_parameters(&'t self, symbol: Symbol<'t>) -> Arc<[TypeParameter<'t>]> {
        let work = || match (symbol.text(symbol.definition.generics.as_ref()), symbol.definition.kind) {
            (Some(written), _) => {
                match symbol.head().map(|head| head.type_parameters()).filter(|list| !list.is_empty()) {
                    Some(list) => TypeParameter::all_of(list, symbol.source()),
                    None => type_parameters(symbol.language(), written),
                }
            }
            (None, _) => self.language_of(symbol).implicit_type_parameters(self, symbol),
        };
        let may_have_some = symbol.definition.generics.is_some()
            || symbol.dialect().types_are_values && symbol.definition.parameters.is_none();
        if may_have_some { self.memos.type_parameters.get_or(symbol, || work().into()) } else { Arc::default() }
    }
}

impl<'t> Solver<'t> {
    pub(in crate::semantic) fn change(&self, scope: Scope<'t>, change: impl FnOnce(&mut ScopeData<'t>)) -> Scope<'t> {
        let mut data = scope.0.clone();
        change(&mut data);
        self.model.scopes.intern(data)
    }

    /// The declaration of `symbol`, where no type parameter is known.
    pub(in crate::semantic) fn bare_scope(&self, symbol: Symbol<'t>) -> Scope<'t> {
        let source = ById(symbol.source());
        self.model.scopes.intern(ScopeData { symbol, source, arguments: Vec::new(), receiver: None, is_solved: false })
    }

    /// The declaration of `symbol` as it is written: each type parameter around it stands for itself.
    pub(in crate::semantic) fn scope_of(&self, symbol: Symbol<'t>) -> Scope<'t> {
        let block =
            symbol.file.outline().ok().and_then(|outline| outline.implementation_at(symbol.definition.span.start));
        let of_owner = match (block, symbol.definition.receiver.is_some()) {
            (Some(block), _) => {
                type_parameters(symbol.language(), symbol.text(block.generics.as_ref()).unwrap_or_default())
            }
            (None, false) if !symbol.definition.owner.is_empty() => {
                let listing = symbol.owner().filter(|owner| owner.definition.generics.is_some());
                listing.map(|owner| self.model.type_parameters(owner).to_vec()).unwrap_or_default()
            }
            (None, _) => Vec::new(),
        };
        let scope = self.with_parameters(self.bare_scope(symbol), &of_owner, ParameterPlace::OfOwner);
        match symbol.definition.generics {
            Some(_) => self.with_parameters(scope, &self.model.type_parameters(symbol), ParameterPlace::Own),
            None => scope,
        }
    }

    /// `scope`, where each of `list` stands for itself.
    pub(in crate::semantic) fn with_parameters(
        &self,
        scope: Scope<'t>,
        list: &[TypeParameter<'t>],
        place: fn(usize) -> ParameterPlace,
    ) -> Scope<'t> {
        if list.is_empty() {
            return scope;
        }
        // A bound may name the parameters themselves.
        let outside = self.with_arguments(scope, list.iter().map(|own| (own.name, self.unsolved(own.name))));
        let parameter = |(index, own): (usize, &TypeParameter<'t>)| {
            let bound = own.bound.and_then(|bound| bound.tree).map(|tree| self.deferred(tree, outside));
            (
                own.name,
                self.intern(TypeKind::Parameter(TypeVariable { name: own.name, place: Some(place(index)), bound })),
            )
        };
        self.with_arguments(scope, list.iter().filter(|own| !own.is_lifetime()).enumerate().map(parameter))
    }

    pub(in crate::semantic) fn with_arguments(
        &self,
        scope: Scope<'t>,
        arguments: impl IntoIterator<Item = (&'t str, Type<'t>)>,
    ) -> Scope<'t> {
        let arguments: Vec<_> = arguments.into_iter().collect();
        self.change(scope, |scope| {
            scope.arguments.retain(|(old, _)| arguments.iter().all(|(new, _)| new != old));
            scope.arguments.extend(arguments);
        })
    }

    pub(in crate::semantic) fn unsolved(&self, parameter: &str) -> Type<'t> {
        self.unknown(Reason::TypeArgument(parameter.to_owned()))
    }

    /// The declaration of a generic class or alias, where it is given `arguments`.
    pub(in crate::semantic) fn specialised(&self, generic: Symbol<'t>, arguments: &[Type<'t>]) -> Scope<'t> {
        let (mut scope, list) = (self.bare_scope(generic), self.model.type_parameters(generic));
        for (index, own) in list.iter().filter(|own| !own.is_lifetime()).enumerate() {
            let default = || {
                let written = own.default?;
                Some(
                    written
                        .tree
                        .map_or_else(|| self.resolve_annotation(written, scope), |tree| self.deferred(tree, scope)),
                )
            };
            let argument = arguments.get(index).copied().or_else(default).unwrap_or_else(|| self.unsolved(own.name));
            scope = self.change(scope, |scope| scope.arguments.push((own.name, argument)));
        }
        scope
    }

    /// The declaration of `member`, as `receiver` has it. Its own type parameters are still open.
    pub(in crate::semantic) fn member_scope(&self, member: Symbol<'t>, receiver: Type<'t>) -> Scope<'t> {
        let generic_owner = member.owner().filter(|owner| !self.model.type_parameters(*owner).is_empty());
        // Each `impl` block names the parameters of its type anew.
        let inherited = generic_owner.filter(|_| !member.dialect().is_fully_typed()).map(|owner| {
            let arguments = receiver.class_type().and_then(|class| self.arguments_for(class, owner));
            self.specialised(owner, &arguments.unwrap_or_else(|| self.all_unsolved(owner)))
        });
        let scope = self.change(self.bare_scope(member), |scope| {
            scope.arguments.extend(inherited.iter().flat_map(|inherited| &inherited.arguments));
            scope.receiver = Some(receiver);
        });
        match inherited {
            Some(_) => scope,
            None => self.change(self.scope_of(member), |scope| scope.receiver = Some(receiver)),
        }
    }

    pub(in crate::semantic) fn all_unsolved(&self, generic: Symbol<'t>) -> Vec<Type<'t>> {
        self.model.type_parameters(generic).iter().map(|own| self.unsolved(own.name)).collect()
    }

    /// What `class` extends, with its own type arguments filled in.
    pub(in crate::semantic) fn bases(&self, class: &ClassType<'t>) -> Vec<Type<'t>> {
        let of_declaration = |symbol: Symbol<'t>| {
            let scope = self.specialised(symbol, &class.arguments);
            let written = symbol.class_head().into_iter().flat_map(|head| &head.bases);
            written.filter(|base| base.keyword().is_none()).map(move |base| self.resolve(&base.value, scope))
        };
        self.model.merged(class.class).iter().copied().flat_map(of_declaration).collect()
    }

    /// The type arguments that `class` gives its ancestor.
    pub(in crate::semantic) fn arguments_for(
        &self,
        class: &ClassType<'t>,
        ancestor: Symbol<'t>,
    ) -> Option<Vec<Type<'t>>> {
        if class.class == ancestor {
            return Some(class.arguments.to_vec());
        }
        let of_base = |base: Type<'t>| self.arguments_for(base.class_type()?, ancestor);
        let search = || self.bases(class).into_iter().flat_map(|base| self.alternatives(base)).find_map(of_base);
        self.model.mro(class.class).includes(ancestor).then(|| self.deeper(search))??
    }
}
