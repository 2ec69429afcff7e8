//! TypeScript's types: their declarations, and the values that they describe.

use codelore_facts::{
    DefinitionIndex, Draft, Kind, LiteralKind, ParameterKind, ScopeKind, Space, Takes, Term,
};
use oxc_ast::ast::*;
use oxc_ast_visit::walk;
use oxc_span::GetSpan;
use smallvec::SmallVec;

use super::expressions::ANY_FIELD;
use super::values::Named;
use super::{Collector, Site, TYPE};
use crate::Form;

pub(super) type Arguments = SmallVec<[Draft; 4]>;

impl<'a> Collector<'a, '_, '_> {
    pub(super) fn annotation(
        &mut self,
        annotation: Option<&TSTypeAnnotation<'a>>,
    ) -> Option<Draft> {
        annotation.map(|it| self.value_of_type(&it.type_annotation))
    }

    /// Reads the names in a type, and returns a value that has the type.
    pub(super) fn value_of_type(&mut self, written: &TSType<'a>) -> Draft {
        match written {
            _ if written.is_const_type_reference() => Draft::UNKNOWN,
            TSType::TSTypeReference(it) => {
                let name = self.type_name(&it.type_name);
                let arguments = self.type_arguments(it.type_arguments.as_deref());
                self.value_of_generic(name, &arguments)
            }
            TSType::TSImportType(it) => {
                let class = self.import_type(it, Space::Type);
                self.drafts.instance(class, &[])
            }
            TSType::TSTypeQuery(it) => {
                self.type_arguments(it.type_arguments.as_deref());
                match &it.expr_name {
                    TSTypeQueryExprName::TSImportType(it) => self.import_type(it, Space::Value),
                    name => self.entity_name(name.to_ts_type_name(), Space::Value, Space::Value),
                }
            }
            TSType::TSArrayType(it) => {
                let element = self.value_of_type(&it.element_type);
                self.sequence(&[element], false)
            }
            TSType::TSTupleType(it) => {
                let entries: Arguments =
                    it.element_types.iter().map(|entry| self.tuple_entry(entry)).collect();
                let has_rest = it
                    .element_types
                    .iter()
                    .any(|entry| matches!(entry, TSTupleElement::TSRestType(_)));
                self.sequence(&entries, !has_rest)
            }
            TSType::TSNamedTupleMember(it) => self.tuple_entry(&it.element_type),
            TSType::TSUnionType(it) => self.any_of(&it.types),
            TSType::TSIntersectionType(it) => self.any_of(&it.types),
            TSType::TSConditionalType(it) => self.scoped(ScopeKind::Block, |this| {
                this.any_of([&it.check_type, &it.extends_type]);
                this.any_of([&it.true_type, &it.false_type])
            }),
            TSType::TSFunctionType(it) => {
                let (generics, this) = (it.type_parameters.as_deref(), it.this_param.as_deref());
                self.function_type(generics, this, &it.params, Some(&it.return_type), None)
            }
            TSType::TSConstructorType(it) => {
                let generics = it.type_parameters.as_deref();
                let function =
                    self.function_type(generics, None, &it.params, Some(&it.return_type), None);
                let made = self.drafts.call(function, &[]);
                self.drafts.add(Term::ClassOf(made))
            }
            TSType::TSTypePredicate(it) => {
                let value = self.annotation(it.type_annotation.as_deref()).unwrap_or_default();
                self.drafts.add(Term::Keyword { name: self.text(it.parameter_name.span()), value })
            }
            TSType::TSTypeLiteral(it) => self.signatures(None, &it.members),
            TSType::TSIndexedAccessType(it) => {
                let [of, key] =
                    [&it.object_type, &it.index_type].map(|part| self.value_of_type(part));
                match self.drafts.node(key) {
                    Some(Term::Literal { text, .. }) => self.drafts.member(of, text, Space::Value),
                    _ => self.subscript(of),
                }
            }
            TSType::TSParenthesizedType(it) => self.value_of_type(&it.type_annotation),
            TSType::JSDocNullableType(it) => self.value_of_type(&it.type_annotation),
            TSType::TSTypeOperatorType(it) if it.operator == TSTypeOperatorOperator::Readonly => {
                self.value_of_type(&it.type_annotation)
            }
            TSType::TSMappedType(it) => self.scoped(ScopeKind::Block, |this| {
                this.drafts.scopes.bind(it.key.name.as_str(), Space::Type, Draft::UNKNOWN);
                this.any_of(it.name_type.iter().chain([&it.constraint]));
                let value = this.any_of(&it.type_annotation);
                let field = this.drafts.add(Term::Keyword { name: ANY_FIELD, value });
                this.record(&[field])
            }),
            TSType::TSThisType(_) => self.context.this,
            TSType::TSNullKeyword(_)
            | TSType::TSUndefinedKeyword(_)
            | TSType::TSVoidKeyword(_)
            | TSType::TSNeverKeyword(_) => Draft::NOTHING,
            TSType::TSStringKeyword(_) => self.drafts.standard("String", &[]),
            TSType::TSNumberKeyword(_) => self.drafts.standard("Number", &[]),
            TSType::TSBooleanKeyword(_) => self.drafts.standard("Boolean", &[]),
            TSType::TSLiteralType(it) => match &it.literal {
                TSLiteral::StringLiteral(text) => {
                    self.drafts.literal(LiteralKind::Text, text.value.as_str())
                }
                _ => Draft::EXTERNAL,
            },
            _ => {
                walk::walk_ts_type(self, written);
                Draft::UNKNOWN
            }
        }
    }

    fn any_of<'node>(&mut self, types: impl IntoIterator<Item = &'node TSType<'a>>) -> Draft
    where
        'a: 'node,
    {
        let parts: Arguments = types.into_iter().map(|part| self.value_of_type(part)).collect();
        self.drafts.union(&parts)
    }

    fn tuple_entry(&mut self, entry: &TSTupleElement<'a>) -> Draft {
        match entry {
            TSTupleElement::TSOptionalType(it) => self.value_of_type(&it.type_annotation),
            TSTupleElement::TSRestType(it) => {
                let rest = self.value_of_type(&it.type_annotation);
                self.element_of(rest)
            }
            _ => self.value_of_type(entry.to_ts_type()),
        }
    }

    /// A value of the type `name<arguments>`. Three standard types cannot be written as stubs.
    pub(super) fn value_of_generic(&mut self, name: Draft, arguments: &[Draft]) -> Draft {
        let own = self.drafts.instance(name, arguments);
        let standard = match (self.drafts.name_read(name), arguments) {
            (Some("ReturnType"), &[function]) => self.drafts.call(function, &[]),
            (Some("InstanceType"), &[class]) => self.drafts.instance(class, &[]),
            (Some("Awaited"), &[promise]) => self.awaited(promise),
            _ => return own,
        };
        self.drafts.add(Term::Otherwise(own, standard))
    }

    pub(super) fn type_arguments(
        &mut self,
        arguments: Option<&TSTypeParameterInstantiation<'a>>,
    ) -> Arguments {
        let types = arguments.into_iter().flat_map(|it| &it.params);
        types.map(|it| self.value_of_type(it)).collect()
    }

    pub(super) fn type_parameters(
        &mut self,
        all: Option<&TSTypeParameterDeclaration<'a>>,
        owner: Option<DefinitionIndex>,
    ) {
        all.into_iter().flat_map(|all| &all.params).for_each(|one| self.type_parameter(one, owner));
    }

    pub(super) fn type_parameter(
        &mut self,
        parameter: &TSTypeParameter<'a>,
        owner: Option<DefinitionIndex>,
    ) {
        let [bound, default] =
            [&parameter.constraint, &parameter.default].map(|part| self.any_of(part));
        self.bind_type_parameter(parameter.name.name.as_str(), bound, default, owner);
    }

    /// One that belongs to no definition stands for its bound. Overloads share those of one name.
    pub(super) fn bind_type_parameter(
        &mut self,
        name: &'a str,
        bound: Draft,
        default: Draft,
        owner: Option<DefinitionIndex>,
    ) {
        let variable = owner.and_then(|owner| {
            let earlier = self.drafts.typing(owner).type_parameters;
            let mut all = Arguments::from_slice(self.drafts.items(earlier));
            let shared = all.iter().enumerate().find_map(|(position, &other)| {
                match self.drafts.node(other)? {
                    Term::Parameter { name: own, value, .. } if own == name => {
                        Some((position, value))
                    }
                    _ => None,
                }
            });
            let (position, value) = shared.unwrap_or_else(|| (all.len(), self.drafts.slot()));
            let position = u8::try_from(position).ok()?;
            self.drafts.fill(value, bound);
            if shared.is_none() {
                all.push(self.drafts.add(Term::Parameter {
                    name,
                    kind: ParameterKind::Type,
                    value,
                    default,
                }));
                self.drafts.typing(owner).type_parameters = self.drafts.list(&all);
            }
            Some(self.drafts.add(Term::TypeParameter { owner, position }))
        });
        self.drafts.scopes.bind(name, Space::Type, variable.unwrap_or(bound));
    }

    pub(super) fn type_name(&mut self, name: &TSTypeName<'a>) -> Draft {
        self.entity_name(name, Space::Type, Space::Type)
    }

    /// Reads a dotted name, whose first word is looked up in `first` and the others in `rest`.
    fn entity_name(&mut self, name: &TSTypeName<'a>, first: Space, rest: Space) -> Draft {
        match name {
            TSTypeName::IdentifierReference(it) => {
                self.mention(it.name.as_str(), first, it.span.start)
            }
            TSTypeName::QualifiedName(it) => self.qualified_name(it, first, rest),
            TSTypeName::ThisExpression(_) => self.context.this,
        }
    }

    pub(super) fn qualified_name(
        &mut self,
        name: &TSQualifiedName<'a>,
        first: Space,
        rest: Space,
    ) -> Draft {
        let of = self.entity_name(&name.left, first, rest);
        self.mention_member(of, name.right.name.as_str(), rest, name.right.span.start)
    }

    fn import_type(&mut self, import: &TSImportType<'a>, space: Space) -> Draft {
        let arguments = self.type_arguments(import.type_arguments.as_deref());
        let module = self.import(&import.source.value, Takes::Module, Form::Type, import.span);
        let named =
            import.qualifier.as_ref().map_or(module, |it| self.import_qualifier(module, it, space));
        self.drafts.specialized(named, &arguments)
    }

    fn import_qualifier(
        &mut self,
        module: Draft,
        qualifier: &TSImportTypeQualifier<'a>,
        space: Space,
    ) -> Draft {
        let (of, name) = match qualifier {
            TSImportTypeQualifier::Identifier(name) => (module, &**name),
            TSImportTypeQualifier::QualifiedName(it) => {
                (self.import_qualifier(module, &it.left, space), &it.right)
            }
        };
        self.type_member(of, name.name.as_str(), space, name.span.start)
    }

    /// `of.name` in a type, where `of` may be an `import()`.
    pub(super) fn type_member(
        &mut self,
        of: Draft,
        name: &'a str,
        space: Space,
        offset: u32,
    ) -> Draft {
        match self.whole_module(of) {
            Some(import) => self.take_name(import, name, true),
            None => self.mention_member(of, name, space, offset),
        }
    }

    pub(super) fn interface(
        &mut self,
        interface: &TSInterfaceDeclaration<'a>,
        site: Site,
    ) -> DefinitionIndex {
        let name = interface.id.name.as_str();
        let index = self.define(name, Kind::Interface, site, Some(interface.body.span));
        self.bind(name, index, TYPE);
        self.inside(index, |this| {
            this.type_parameters(interface.type_parameters.as_deref(), Some(index));
            for base in &interface.extends {
                let name = this.type_name(&base.type_name);
                let arguments = this.type_arguments(base.type_arguments.as_deref());
                let base = this.value_of_generic(name, &arguments);
                this.add_bases(index, [base]);
            }
            this.drafts.typing(index).yields = this.signatures(Some(index), &interface.body.body);
        });
        index
    }

    /// An object type or an intersection is a type with members. Any other is an alias.
    pub(super) fn type_alias(&mut self, alias: &TSTypeAliasDeclaration<'a>, site: Site) {
        let (name, target) = (alias.id.name.as_str(), &alias.type_annotation);
        let parts = match target {
            TSType::TSTypeLiteral(_) => std::slice::from_ref(target),
            TSType::TSIntersectionType(it) => &it.types,
            _ => &[],
        };
        let kind = if parts.is_empty() { Kind::Alias } else { Kind::Type };
        let index = self.define(name, kind, site, Some(target.span()));
        self.bind(name, index, TYPE);
        self.inside(index, |this| {
            this.type_parameters(alias.type_parameters.as_deref(), Some(index));
            for part in parts {
                if let TSType::TSTypeLiteral(it) = part {
                    this.drafts.typing(index).yields = this.signatures(Some(index), &it.members);
                } else {
                    let base = this.value_of_type(part);
                    this.add_bases(index, [base]);
                }
            }
            if parts.is_empty() {
                this.drafts.typing(index).yields = this.value_of_type(target);
            }
        });
    }

    /// Defines the members in `owner`, if there is one. Returns a value that has all the rest.
    fn signatures(&mut self, owner: Option<DefinitionIndex>, members: &[TSSignature<'a>]) -> Draft {
        if let Some(owner) = owner {
            self.context.this = self.drafts.add(Term::SelfType(owner));
        }
        let (mut fields, mut others, mut parts) = (Arguments::new(), None, Arguments::new());
        for member in members {
            match member {
                TSSignature::TSPropertySignature(it) => {
                    let (name, annotation) =
                        (self.member_name(&it.key), it.type_annotation.as_deref());
                    if owner.is_some() {
                        let named = Named::new(
                            name,
                            Kind::Field,
                            self.member_site(name, it.span, &[], None),
                        );
                        let slot = self.drafts.slot();
                        self.define_value(Named { annotation, ..named }, None, slot);
                    } else {
                        let value = self.annotation(annotation).unwrap_or_default();
                        fields.push(self.drafts.add(Term::Keyword { name, value }));
                    }
                }
                TSSignature::TSMethodSignature(it) => {
                    fields.extend(self.method_signature(it, owner.is_some()))
                }
                TSSignature::TSIndexSignature(it) => {
                    self.annotation(Some(&it.parameter.type_annotation));
                    let value = self.value_of_type(&it.type_annotation.type_annotation);
                    others = Some(self.drafts.add(Term::Keyword { name: ANY_FIELD, value }));
                }
                TSSignature::TSCallSignatureDeclaration(it) => {
                    let (generics, this) =
                        (it.type_parameters.as_deref(), it.this_param.as_deref());
                    parts.push(self.function_type(
                        generics,
                        this,
                        &it.params,
                        it.return_type.as_deref(),
                        None,
                    ));
                }
                TSSignature::TSConstructSignatureDeclaration(it) => {
                    let generics = it.type_parameters.as_deref();
                    parts.push(self.function_type(
                        generics,
                        None,
                        &it.params,
                        it.return_type.as_deref(),
                        None,
                    ));
                }
            }
        }
        fields.insert_many(0, others);
        if !fields.is_empty() {
            parts.push(self.record(&fields));
        }
        self.drafts.union(&parts)
    }

    /// Makes a definition of it, or else returns it as a field.
    fn method_signature(
        &mut self,
        method: &TSMethodSignature<'a>,
        is_defined: bool,
    ) -> Option<Draft> {
        let name = self.member_name(&method.key);
        let is_accessor = method.kind != TSMethodSignatureKind::Method;
        let kind = if is_accessor { Kind::Property } else { Kind::Method };
        let read = |collector: &mut Self, owner| {
            let (generics, this) =
                (method.type_parameters.as_deref(), method.this_param.as_deref());
            collector.function_type(
                generics,
                this,
                &method.params,
                method.return_type.as_deref(),
                owner,
            )
        };
        if !is_defined {
            let (value, function) = (self.drafts.slot(), read(self, None));
            self.add_signature(value, kind, function);
            return Some(self.drafts.add(Term::Keyword { name, value }));
        }
        let site = self.member_site(name, method.span, &[], None);
        let (index, slot) = self.define_signature(name, kind, site, None);
        if method.kind == TSMethodSignatureKind::Set {
            self.tag(index, "set");
        }
        let function = self.inside(index, |this| read(this, Some(index)));
        self.add_signature(slot, kind, function);
        None
    }
}
