//! Every way to name another module, and the exports of an ES module.

use std::ops::Range;

use codelore_facts::{
    Draft, Import, ImportIndex, LoadForm, ReferenceKind, ScopeId, Space, Takes, Term, Visibility,
};
use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::expressions::dotted_path;
use super::{Collector, Site, VALUE_AND_TYPE, loads, span_of};
use crate::syntax::tokens::{Token, Tokens};
use crate::{FRONTEND, Form, Pattern};

/// A computed specifier is quoted in reports, up to this many bytes.
const LONGEST_QUOTE: usize = 60;

impl<'a> Collector<'a, '_, '_> {
    pub(super) fn module_declaration(&mut self, declaration: &ModuleDeclaration<'a>) {
        let site = || Site { visibility: Visibility::Public, ..self.site(declaration.span()) };
        match declaration {
            ModuleDeclaration::ImportDeclaration(it) => self.import_declaration(it),
            ModuleDeclaration::ExportFromDeclaration(it) => self.export_from(it),
            ModuleDeclaration::ExportAllDeclaration(it) => {
                let takes = if it.exported.is_some() { Takes::Module } else { Takes::Everything };
                let import = self.import(&it.source.value, takes, form_of(it.export_kind), it.span);
                if let Some(name) = &it.exported {
                    self.export(name.name().as_str(), import);
                }
            }
            ModuleDeclaration::ExportNamedDeclaration(it) => {
                for specifier in &it.specifiers {
                    let (name, local) = (specifier.exported.name(), specifier.local.name());
                    self.export_name(name.as_str(), local.as_str(), specifier.span.start);
                }
            }
            ModuleDeclaration::ExportDeclaration(it) => {
                self.declaration(&it.declaration, site());
                self.export_declared(&it.declaration);
            }
            ModuleDeclaration::ExportDefaultDeclaration(it) => self.export_default(it, site()),
            ModuleDeclaration::TSExportAssignment(it) if self.context.namespace.is_none() => {
                self.assign_module(&it.expression, site());
            }
            ModuleDeclaration::TSExportAssignment(it) => self.visit_expression(&it.expression),
            ModuleDeclaration::TSNamespaceExportDeclaration(_) => {}
        }
    }

    pub(super) fn import(
        &mut self,
        specifier: &str,
        takes: Takes,
        form: Form,
        span: Span,
    ) -> Draft {
        let is_type_only = form == Form::Type || self.context.is_ambient;
        let import = Import {
            is_type_only,
            is_lazy: !is_type_only && (form == Form::Dynamic || self.context.is_lazy),
            ..Import::new(self.facts.name(specifier), takes, span_of(span))
        };
        let form = match form {
            Form::Static | Form::Require if self.context.is_ambient => Form::Type,
            // Flow takes types from the code, and knows no declaration files of TypeScript.
            Form::Type if self.is_flow => Form::Static,
            _ => form,
        };
        self.add_import(import, form)
    }

    fn add_import(&mut self, import: Import, form: Form) -> Draft {
        let offset = import.span.start;
        self.details.forms.push(form);
        let draft =
            self.drafts.add(Term::Import { import: self.facts.import(import), space: Space::Any });
        self.refer(draft, ReferenceKind::Import, offset)
    }

    fn amend(&mut self, import: Draft, change: impl FnOnce(&mut Import)) {
        if let Some(Term::Import { import: index, .. }) = self.drafts.node(import) {
            change(self.facts.import_mut(index));
        }
    }

    /// The import, if `value` comes straight from a `require` or an `import()`.
    pub(super) fn whole_module(&self, value: Draft) -> Option<ImportIndex> {
        let Term::Import { import: index, .. } = self.drafts.node(value)? else { return None };
        (self.facts.facts().import(index).takes == Takes::Module).then_some(index)
    }

    /// Narrows the import of a module to one name. Further names get imports of their own.
    pub(super) fn take_name(&mut self, index: ImportIndex, name: &str, is_first: bool) -> Draft {
        let takes = Takes::Name(self.facts.name(name));
        if is_first {
            self.facts.import_mut(index).takes = takes;
            return self.drafts.add(Term::Import { import: index, space: Space::Any });
        }
        let import = Import { takes, local: None, ..self.facts.facts().import(index).clone() };
        self.add_import(import, self.details.forms[index.0 as usize])
    }

    /// Notes that nothing is done with a value.
    pub(super) fn discard(&mut self, value: Draft) {
        if self.whole_module(value).is_some() {
            self.amend(value, |import| import.takes = Takes::Nothing);
        }
    }

    fn import_declaration(&mut self, declaration: &ImportDeclaration<'a>) {
        let (source, span) = (declaration.source.value.as_str(), declaration.span);
        let form = form_of(declaration.import_kind);
        let specifiers = declaration.specifiers.as_ref().map_or(&[][..], |it| it);
        if specifiers.is_empty() {
            self.import(source, Takes::Nothing, form, span);
        }
        for specifier in specifiers {
            let (name, is_type) = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(it) => {
                    (Some(it.imported.name().as_str()), it.import_kind.is_type())
                }
                ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => (Some("default"), false),
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => (None, false),
            };
            let takes = name.map_or(Takes::Module, |name| Takes::Name(self.facts.name(name)));
            let import = self.import(source, takes, form, span);
            self.amend(import, |import| import.is_type_only |= is_type);
            self.bind_import(self.scope(), specifier.local().name.as_str(), import);
        }
    }

    pub(super) fn bind_import(&mut self, scope: ScopeId, local: &'a str, import: Draft) {
        let name = self.facts.name(local);
        self.amend(import, |import| import.local = Some(name));
        for &space in VALUE_AND_TYPE {
            self.drafts.scopes.bind_in(scope, local, space, import, true);
        }
    }

    pub(super) fn import_equals(&mut self, declaration: &TSImportEqualsDeclaration<'a>) {
        let value = match &declaration.module_reference {
            TSModuleReference::ExternalModuleReference(it) => {
                let form =
                    if declaration.import_kind.is_type() { Form::Type } else { Form::Require };
                self.import(&it.expression.value, Takes::Module, form, declaration.span)
            }
            TSModuleReference::IdentifierReference(it) => {
                self.mention(it.name.as_str(), Space::Value, it.span.start)
            }
            TSModuleReference::QualifiedName(it) => {
                self.qualified_name(it, Space::Value, Space::Any)
            }
        };
        self.bind_import(self.scope(), declaration.id.name.as_str(), value);
    }

    fn export_from(&mut self, declaration: &ExportFromDeclaration<'a>) {
        let (source, form) = (declaration.source.value.as_str(), form_of(declaration.export_kind));
        if declaration.specifiers.is_empty() {
            self.import(source, Takes::Nothing, form, declaration.span);
        }
        for specifier in &declaration.specifiers {
            let takes = Takes::Name(self.facts.name(&specifier.local.name()));
            let import = self.import(source, takes, form, declaration.span);
            self.amend(import, |import| import.is_type_only |= specifier.export_kind.is_type());
            self.export(specifier.exported.name().as_str(), import);
        }
    }

    /// What a namespace exports is reached as its members, and is not the file's.
    pub(super) fn export(&mut self, name: &'a str, value: Draft) {
        if self.context.namespace.is_none() {
            self.drafts.export(name, value);
        }
    }

    /// Exports both the type and the value that `local` may be.
    pub(super) fn export_name(&mut self, name: &'a str, local: &'a str, offset: u32) {
        for &space in VALUE_AND_TYPE {
            let value = self.name(local, space);
            self.refer(value, ReferenceKind::Import, offset);
            self.export(name, value);
        }
    }

    fn export_declared(&mut self, declaration: &Declaration<'a>) {
        let (ids, space) = match declaration {
            Declaration::VariableDeclaration(it) => {
                let patterns = it.declarations.iter();
                (patterns.flat_map(|it| it.id.get_binding_identifiers()).collect(), Space::Value)
            }
            Declaration::TSInterfaceDeclaration(it) => (vec![&it.id], Space::Type),
            Declaration::TSTypeAliasDeclaration(it) => (vec![&it.id], Space::Type),
            _ => (Vec::from_iter(declaration.id()), Space::Value),
        };
        for id in ids {
            let value = self.name(id.name.as_str(), space);
            self.export(id.name.as_str(), value);
        }
    }

    fn export_default(&mut self, export: &ExportDefaultDeclaration<'a>, site: Site) {
        let index = match &export.declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(it) => {
                self.function_declaration(it, site)
            }
            ExportDefaultDeclarationKind::ClassDeclaration(it) => self.class_declaration(it, site),
            ExportDefaultDeclarationKind::TSInterfaceDeclaration(it) => self.interface(it, site),
            value => {
                match self.component {
                    Some(component) => {
                        self.owned_value(component, value.to_expression(), Draft::UNKNOWN)
                    }
                    None => self.export_value("default", value.to_expression(), site),
                };
                return;
            }
        };
        let value = self.drafts.definition(index);
        self.export("default", value);
    }

    /// A declaration file offers all that it declares, unless it lists its exports. If it is not
    /// a module, it offers them to every file.
    pub(super) fn export_declarations(&mut self, program: &Program<'a>) {
        let lists_exports = program.body.iter().any(|statement| {
            matches!(
                statement,
                Statement::ExportNamedDeclaration(_) | Statement::TSExportAssignment(_)
            )
        });
        if !self.is_module {
            for index in self.children(None) {
                self.facts.definition_mut(index).visibility = Visibility::Public;
                self.details.globals.push(index);
            }
        } else if !lists_exports {
            for declaration in program.body.iter().filter_map(Statement::as_declaration) {
                self.export_declared(declaration);
            }
        }
    }

    /// Gives the module, and not the promise of it.
    pub(super) fn dynamic_import(&mut self, import: &ImportExpression<'a>) -> Draft {
        self.import_argument(&import.source, Form::Dynamic, import.span)
    }

    /// The type of function that `import("x").then`, which has just been read, hands the module to.
    pub(super) fn module_handler(&mut self, callee: &Expression<'a>) -> Option<Draft> {
        let Expression::StaticMemberExpression(member) = callee else { return None };
        (member.property.name == "then" && matches!(member.object, Expression::ImportExpression(_)))
            .then(|| {
                let import = ImportIndex(self.details.forms.len() as u32 - 1);
                let module = self.drafts.add(Term::Import { import, space: Space::Any });
                self.drafts.function(&[module], Draft::UNKNOWN)
            })
    }

    /// The value of a call, if it loads or locates a module.
    pub(super) fn import_call(
        &mut self,
        callee: &[&str],
        call: &CallExpression<'a>,
    ) -> Option<Draft> {
        let argument = call.arguments.first()?.as_expression()?;
        self.note_templates(call, argument);
        match callee {
            ["require"] | ["jest", "requireActual"] if call.arguments.len() == 1 => {
                Some(self.import_argument(argument, Form::Require, call.span))
            }
            ["require" | "import.meta", "resolve"] => {
                let form = if callee[0] == "require" { Form::Require } else { Form::Dynamic };
                let import = self.import(literal(argument)?, Takes::Nothing, form, call.span);
                self.amend(import, |import| import.is_lazy = true);
                Some(Draft::EXTERNAL)
            }
            // This is what the TypeScript compiler makes of `export *`.
            [.., "__exportStar"] => {
                let module = self.expression(argument);
                self.export_everything(module);
                Some(Draft::UNKNOWN)
            }
            ["import.meta", "glob" | "globEager"] | ["Astro", "glob"] => {
                self.computed_import(argument, loads::glob_pattern(call), call.span);
                Some(Draft::EXTERNAL)
            }
            ["require", "context"] => {
                self.computed_import(argument, loads::context_pattern(call), call.span);
                Some(Draft::EXTERNAL)
            }
            _ => None,
        }
    }

    fn import_argument(&mut self, argument: &Expression<'a>, form: Form, span: Span) -> Draft {
        match literal(argument) {
            Some(specifier) => {
                let import = self.import(specifier, Takes::Module, form, span);
                self.drafts.point_at(argument.span().start, import);
                import
            }
            None => self.computed_import(argument, loads::joined_pattern(argument), span),
        }
    }

    fn computed_import(
        &mut self,
        argument: &Expression<'a>,
        pattern: Option<Pattern>,
        span: Span,
    ) -> Draft {
        self.expression(argument);
        let text = self.text(argument.span());
        let quote = text[..text.floor_char_boundary(LONGEST_QUOTE)].lines().next();
        let import = self.import(quote.unwrap_or_default(), Takes::Module, Form::Computed, span);
        self.note_pattern(import, pattern);
        import
    }

    /// `new URL("./worker.js", import.meta.url)` is how bundlers are told of a worker or an asset.
    pub(super) fn url_import(&mut self, new: &NewExpression<'a>) {
        if let [path, base] = &new.arguments[..]
            && new.callee.is_specific_id("URL")
            && base.as_expression().is_some_and(|it| dotted_path(it)[..] == ["import.meta", "url"])
            && let Some(path) = path.as_expression().and_then(literal)
        {
            if !FRONTEND.reads(path) {
                return self.facts.load(LoadForm::Path, path, new.span.start);
            }
            let import = self.import(path, Takes::Nothing, Form::Path, new.span);
            self.amend(import, |import| import.is_lazy = true);
        }
    }

    /// Reads each `/// <reference path="...">` at the top of the file.
    pub(super) fn reference_directives(&mut self, program: &Program<'a>) {
        let end = program.body.first().map_or(u32::MAX, |first| first.span().start);
        for comment in program.comments.iter().take_while(|comment| comment.span.end <= end) {
            let directive = self.text(comment.span).strip_prefix("///").map(str::trim_start);
            let attributes = directive.and_then(|it| it.strip_prefix("<reference"));
            let tokens: Vec<Token<'_>> = Tokens::new(attributes.unwrap_or_default()).collect();
            if let [name, _, value, ..] = tokens[..]
                && let Some(path) = value.string().filter(|_| name.text == "path")
            {
                let import = self.import(path, Takes::Nothing, Form::Path, comment.span);
                self.amend(import, |import| import.is_type_only = true);
            }
        }
    }

    /// Finds the imports in a part of the text that did not parse.
    pub(super) fn scan_imports(&mut self, gap: Range<usize>) {
        let mut before = [""; 3];
        let (mut statement, mut form) = (0, Form::Static);
        for token in Tokens::new(&self.code[gap.clone()]) {
            match (before, token.text) {
                (_, "import" | "export") => (statement, form) = (token.start, Form::Static),
                ([.., "import" | "export"], "type" | "typeof") => form = Form::Type,
                _ => {}
            }
            let found = match before {
                [".", ..] if before[2] == "(" => None,
                [.., "from" | "import"] => Some((form, statement)),
                [_, "import", "("] => Some((Form::Dynamic, token.start)),
                [_, "require", "("] => Some((Form::Require, token.start)),
                _ => None,
            };
            if let (Some((form, start)), Some(specifier)) = (found, token.string()) {
                let span = Span::new((gap.start + start) as u32, (gap.start + token.end()) as u32);
                self.import(specifier, Takes::Nothing, form, span);
            }
            before = [before[1], before[2], token.text];
        }
    }
}

fn form_of(kind: ImportOrExportKind) -> Form {
    if kind.is_type() { Form::Type } else { Form::Static }
}

pub(super) fn literal<'a>(expression: &Expression<'a>) -> Option<&'a str> {
    match expression.without_parentheses() {
        Expression::StringLiteral(it) => Some(it.value.as_str()),
        Expression::TemplateLiteral(it) => it.single_quasi().map(|text| text.as_str()),
        _ => None,
    }
}

/// Whether a value is a module that is loaded on the spot, or a member of one.
pub(super) fn is_import(mut value: &Expression<'_>) -> bool {
    loop {
        value = match value.get_inner_expression() {
            Expression::StaticMemberExpression(member) => &member.object,
            Expression::CallExpression(call) => return call.callee.is_specific_id("require"),
            Expression::AwaitExpression(it) => {
                return matches!(it.argument, Expression::ImportExpression(_));
            }
            _ => return false,
        };
    }
}
