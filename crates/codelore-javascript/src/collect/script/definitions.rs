//! The functions, classes and exports of a script.

use codelore_facts::{Op, ParameterKind};
use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::Writer;
use crate::collect::functions::Callable;
use crate::collect::span_of;

impl<'w> Writer<'w> {
    pub(super) fn declaration(&mut self, declaration: &Declaration<'_>, is_top: bool) {
        match declaration {
            Declaration::VariableDeclaration(variables) => self.variables(variables, is_top),
            Declaration::FunctionDeclaration(function) => self.function_declaration(function),
            Declaration::ClassDeclaration(class) => self.class(class),
            Declaration::TSEnumDeclaration(enumeration) => {
                let id = &enumeration.id;
                self.named(Op::Class, declaration, &id.name, id.span.start, |this| {
                    for member in &enumeration.body.members {
                        let name = member.id.static_name();
                        this.named(Op::Field, member, &name, member.span.start, |this| {
                            this.default(member.initializer.as_ref())
                        });
                    }
                })
            }
            Declaration::TSNamespaceDeclaration(namespace) => {
                if let TSNamespaceDeclarationBody::TSModuleBlock(block) = &namespace.body {
                    let id = &namespace.id;
                    self.named(Op::Class, declaration, &id.name, id.span.start, |this| {
                        this.top_statements(&block.body)
                    })
                }
            }
            _ => {}
        }
    }

    pub(super) fn default_export(&mut self, export: &ExportDefaultDeclaration<'_>) {
        match &export.declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(function) => {
                self.function_declaration(function)
            }
            ExportDefaultDeclarationKind::ClassDeclaration(class) => self.class(class),
            other => other.as_expression().into_iter().for_each(|it| self.exported("default", it)),
        }
    }

    /// The value of `module.exports`. Each field of an object is an export of its own.
    pub(super) fn whole_export(&mut self, value: &Expression<'_>) {
        match value.get_inner_expression() {
            Expression::ObjectExpression(object) => self.record(object, Self::exported),
            _ => self.exported("default", value),
        }
    }

    /// Exported data is a definition, and so a variable of the file.
    pub(super) fn exported(&mut self, name: &str, value: &Expression<'_>) {
        let inner = value.get_inner_expression();
        if inner.is_identifier_reference() || inner.is_void() || Callable::of(inner).is_some() {
            return self.expression(value);
        }
        self.named(Op::Field, value, name, value.span().start, |this| this.default(Some(value)));
    }

    fn function_declaration(&mut self, function: &Function<'_>) {
        match &function.id {
            _ if function.body.is_none() => {}
            Some(id) => self.node(Op::Declare, function, |this| {
                this.leaf(Op::Name, id, &id.name);
                this.function(Callable::Function(function), function.span, id.span.start, &[]);
            }),
            None => {
                self.function(Callable::Function(function), function.span, function.span.start, &[])
            }
        }
    }

    /// `offset` is where its name is, or else where it starts.
    pub(super) fn function(
        &mut self,
        function: Callable<'_, '_>,
        span: Span,
        offset: u32,
        decorators: &[Decorator<'_>],
    ) {
        let (parameters, result) = match function {
            Callable::Function(function) => (&function.params, &function.return_type),
            Callable::Arrow(arrow) => (&arrow.params, &arrow.return_type),
        };
        let was_lazy = std::mem::replace(&mut self.is_lazy, true);
        self.named(Op::Function, &span, self.name_of(function.body()), offset, |this| {
            this.decorators(decorators);
            this.parameters(parameters);
            this.written_type(result.as_deref());
            match function {
                Callable::Function(function) => {
                    function.body.iter().for_each(|body| this.statements(&body.statements))
                }
                Callable::Arrow(arrow) => match &arrow.body {
                    ArrowFunctionBody::FunctionBody(body) => this.statements(&body.statements),
                    body => this.node(Op::Return, body, |it| it.expression(body.to_expression())),
                },
            }
        });
        self.is_lazy = was_lazy;
    }

    fn name_of(&self, body: Option<Span>) -> &'w str {
        body.and_then(|body| self.names.get(&body)).map_or("", String::as_str)
    }

    fn parameters(&mut self, parameters: &FormalParameters<'_>) {
        for parameter in &parameters.items {
            let is_optional = parameter.optional || parameter.initializer.is_some();
            let kind = if is_optional { ParameterKind::Optional } else { ParameterKind::Required };
            self.parameter(kind, &parameter.pattern, |this| {
                this.decorators(&parameter.decorators);
                this.written_type(parameter.type_annotation.as_deref());
                this.default(parameter.initializer.as_deref());
            });
            // `constructor(private cart: Cart)` also sets a field.
            if let Some(id) = parameter.pattern.get_binding_identifier()
                && parameter.has_modifier()
            {
                self.node(Op::Assign, id, |this| {
                    this.implied(Op::Member, id.span, &id.name, |this| {
                        this.implied(Op::Name, id.span, "this", |_| {})
                    });
                    this.implied(Op::Name, id.span, &id.name, |_| {});
                });
            }
        }
        if let Some(rest) = &parameters.rest {
            self.parameter(ParameterKind::Rest, &rest.rest.argument, |_| {});
        }
    }

    fn parameter(
        &mut self,
        kind: ParameterKind,
        pattern: &BindingPattern<'_>,
        parts: impl FnOnce(&mut Self),
    ) {
        let name = pattern.get_binding_identifier().map_or("", |id| id.name.as_str());
        self.named(Op::Parameter(kind), pattern, name, pattern.span().start, |this| {
            parts(this);
            if name.is_empty() {
                this.pattern(pattern);
            }
        });
    }

    pub(super) fn class(&mut self, class: &Class<'_>) {
        let offset = class.id.as_ref().map_or(class.body.span.start, |id| id.span.start);
        self.named(Op::Class, class, self.name_of(Some(class.body.span)), offset, |this| {
            this.decorators(&class.decorators);
            if let Some(ClassHeritage { expression: base, .. }) = &class.heritage {
                this.node(Op::Base, base, |this| this.expression(base));
            }
            class.body.body.iter().for_each(|element| this.class_element(element));
        });
    }

    fn class_element(&mut self, element: &ClassElement<'_>) {
        let (key, decorators, annotation, value) = match element {
            ClassElement::MethodDefinition(method) if method.value.body.is_some() => {
                let (function, offset) =
                    (Callable::Function(&method.value), method.key.span().start);
                return self.function(function, method.span, offset, &method.decorators);
            }
            ClassElement::StaticBlock(block) => {
                return self.node(Op::Block, element, |this| this.statements(&block.body));
            }
            ClassElement::PropertyDefinition(field) => {
                (&field.key, &field.decorators, &field.type_annotation, &field.value)
            }
            ClassElement::AccessorProperty(field) => {
                (&field.key, &field.decorators, &field.type_annotation, &field.value)
            }
            _ => return,
        };
        let offset = key.span().start;
        if let Some(function) =
            value.as_ref().and_then(|it| Callable::of(it.get_inner_expression()))
        {
            return self.function(function, element.span(), offset, decorators);
        }
        let name = key.static_name().unwrap_or(span_of(key.span()).of(self.code).into());
        let op = if element.r#static() { Op::Field } else { Op::InstanceField };
        self.named(op, element, &name, offset, |this| {
            this.decorators(decorators);
            this.written_type(annotation.as_deref());
            this.default(value.as_ref());
        });
    }

    fn decorators(&mut self, decorators: &[Decorator<'_>]) {
        for decorator in decorators {
            self.node(Op::Decorator, decorator, |this| this.expression(&decorator.expression));
        }
    }

    pub(super) fn written_type(&mut self, annotation: Option<&TSTypeAnnotation<'_>>) {
        if let Some(annotation) = annotation {
            self.leaf(Op::Type, &annotation.type_annotation, "");
        }
    }

    fn default(&mut self, value: Option<&Expression<'_>>) {
        if let Some(value) = value {
            self.node(Op::Default, value, |this| this.expression(value));
        }
    }
}
