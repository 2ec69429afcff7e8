//! Imports, and the statements by which a module steers the import system.

use codelore_facts::{
    Draft, Import, ImportIndex, ReferenceKind, Scope, ScopeId, Space, Span, Takes, Term,
};
use ruff_python_ast::{self as ast, Expr, Operator};
use ruff_text_size::Ranged;

use super::Collector;
use super::text::{self, span};
use crate::{standard_library, top_name};

const LONGEST_MODULE_NAME: usize = 256;

/// What is put into `__all__`.
#[derive(Default)]
pub(super) struct ExportList<'source> {
    /// Each name with its offset.
    names: Vec<(&'source str, u32)>,
    exists: bool,
    has_computed_part: bool,
}

impl<'source> ExportList<'source> {
    pub(super) fn is_complete(&self) -> bool {
        self.exists && !self.has_computed_part
    }

    pub(super) fn into_sorted(mut self) -> Vec<(&'source str, u32)> {
        self.names.sort_unstable();
        self.names.dedup_by_key(|&mut (name, _)| name);
        self.names
    }
}

impl Collector<'_, '_> {
    pub(super) fn import(&mut self, statement: &ast::StmtImport) {
        for alias in statement.names.iter().filter(|alias| !alias.name.is_empty()) {
            let local = alias.asname.as_ref().unwrap_or(&alias.name);
            let index = self.add_import(&alias.name, Takes::Module, span(statement));
            self.name_import(index, local, statement.is_lazy);
            let (dotted, mut value) = (self.spelling(local), self.imported(index));
            let top = top_name(dotted).trim_end();
            if local.contains('.') {
                self.seen.dotted_imports.insert(dotted, value);
                // The scope tells the resolver which import the top package is that of.
                value = self.drafts.name(top, Space::Any, Scope(index.0 + 1));
            }
            self.bind_item(top, value);
        }
    }

    pub(super) fn import_from(&mut self, statement: &ast::StmtImportFrom) {
        let module = statement.module.as_deref().unwrap_or_default();
        let specifier = ".".repeat(statement.level as usize) + module;
        if specifier.is_empty() {
            return;
        }
        if statement.names.is_empty() {
            self.add_import(&specifier, Takes::Nothing, span(statement));
        }
        for alias in &statement.names {
            if &alias.name == "*" {
                let index = self.add_import(&specifier, Takes::Everything, span(statement));
                self.details.star_imports.push(index);
                continue;
            }
            let local = alias.asname.as_ref().unwrap_or(&alias.name);
            let takes = Takes::Name(self.facts.name(&alias.name));
            let index = self.add_import(&specifier, takes, span(statement));
            self.name_import(index, local, statement.is_lazy);
            let value = self.imported(index);
            self.refer(value, ReferenceKind::Import, alias.start());
            self.bind_item(self.spelling(local), value);
        }
    }

    /// The import that `a.b` means after `import a.b`, so that its names count toward that edge.
    pub(super) fn dotted_import(&self, attribute: &Expr) -> Option<Draft> {
        let dotted =
            Some(self.spelling(attribute)).filter(|text| text.len() <= LONGEST_MODULE_NAME)?;
        let &import = self.seen.dotted_imports.get(dotted)?;
        let (top, _) = self.drafts.scopes.latest(top_name(dotted), Space::Any)?;
        self.import_behind(top).and(Some(import))
    }

    pub(super) fn import_behind(&self, binding: Draft) -> Option<ImportIndex> {
        match self.drafts.node(binding)? {
            Term::Import { import, .. } => Some(import),
            Term::Name { scope, .. } => scope.0.checked_sub(1).map(ImportIndex),
            _ => None,
        }
    }

    /// The original name of a built-in, or of something imported from the standard library.
    pub(super) fn standard_name(&self, expression: &Expr) -> Option<&str> {
        let (mut head, mut last) = (expression, None);
        for _ in 0..2 {
            if let Expr::Attribute(attribute) = head {
                last.get_or_insert(self.spelling(&attribute.attr));
                head = &attribute.value;
            }
        }
        let (head, facts) = (self.spelling(head.as_name_expr()?), self.facts.facts());
        let Some((binding, _)) = self.drafts.scopes.latest(head, Space::Any) else {
            return last.is_none().then_some(head);
        };
        let import = facts.import(self.import_behind(binding)?);
        let package = top_name(facts.name(import.specifier));
        match import.takes {
            _ if !standard_library::contains(package) && package != "typing_extensions" => None,
            Takes::Name(name) => last.or(Some(facts.name(name))),
            _ => last,
        }
    }

    /// Reads a call of `import_module` or `__import__`, and gives the module that it returns.
    pub(super) fn dynamic_import(&mut self, call: &ast::ExprCall) -> Draft {
        let Some(specifier) = self.dynamic_specifier(&call.arguments) else {
            return Draft::UNKNOWN;
        };
        let index = self.add_import(&specifier, Takes::Module, span(call));
        self.facts.import_mut(index).is_lazy = true;
        match text::last_name(&call.func) {
            // What this one returns depends on its other arguments.
            "__import__" => Draft::UNKNOWN,
            _ => self.imported(index),
        }
    }

    pub(super) fn note_module_assignment(&mut self, target: &Expr, value: &Expr) {
        self.note_exports(target, value);
        self.note_loading_setting(target, value);
        self.search_path.note_assignment(target, value);
        self.details.extends_path |= text::last_name(target) == "__path__";
    }

    pub(super) fn note_module_call(&mut self, call: &ast::ExprCall) {
        self.search_path.note_call(call);
        self.details.extends_path |= text::last_name(&call.func) == "declare_namespace";
        if let (Expr::Attribute(method), [added]) = (&*call.func, &*call.arguments.args)
            && matches!(method.attr.as_str(), "append" | "extend")
        {
            self.note_exports(&method.value, added);
            self.note_loading_setting(&method.value, added);
        }
    }

    pub(super) fn note_exports(&mut self, target: &Expr, added: &Expr) {
        if target.as_name_expr().is_none_or(|name| name.id != "__all__") {
            return;
        }
        self.seen.exports.exists = true;
        self.seen.exports.has_computed_part |= self.drafts.scopes.current() != ScopeId::FILE;
        let mut pending = vec![added];
        while let Some(part) = pending.pop() {
            let literal = part.as_string_literal_expr().and_then(|it| it.as_single_part_string());
            match (part, literal, text::items(part)) {
                (_, Some(name), _) => {
                    let name = self.spelling(&name.content_range());
                    self.seen.exports.names.push((name, part.start().into()));
                }
                (_, _, Some(items)) => pending.extend(items),
                (Expr::BinOp(sum), ..) if sum.op == Operator::Add => {
                    pending.extend([&*sum.left, &*sum.right]);
                }
                _ => self.seen.exports.has_computed_part = true,
            }
        }
    }

    fn dynamic_specifier(&self, arguments: &ast::Arguments) -> Option<String> {
        let name = text::string(arguments.find_argument_value("name", 0)?)?;
        let inner = name.trim_start_matches('.');
        if name.is_empty() || inner.contains(['/', ' ']) {
            return None;
        }
        let Some(levels_up) = (name.len() - inner.len()).checked_sub(1) else {
            return Some(name.to_owned());
        };
        let anchor = arguments.find_argument_value("package", 1)?;
        match text::last_name(anchor) {
            "__package__" => Some(name.to_owned()),
            "__name__" if self.stem == "__init__" => Some(name.to_owned()),
            _ => {
                let package = text::string(anchor)?.rsplitn(levels_up + 1, '.').nth(levels_up)?;
                Some(format!("{package}.{inner}").trim_end_matches('.').to_owned())
            }
        }
    }

    fn add_import(&mut self, specifier: &str, takes: Takes, statement: Span) -> ImportIndex {
        self.details.imports_namesake |= top_name(specifier) == self.stem;
        let import = Import {
            is_type_only: self.context.is_type_only,
            is_lazy: self.context.is_in_function || self.context.is_in_main_guard,
            ..Import::new(self.facts.name(specifier), takes, statement)
        };
        self.facts.import(import)
    }

    fn imported(&mut self, import: ImportIndex) -> Draft {
        self.drafts.add(Term::Import { import, space: Space::Any })
    }

    fn name_import(&mut self, index: ImportIndex, local: &str, says_lazy: bool) {
        let local = self.facts.name(local);
        let import = self.facts.import_mut(index);
        import.local = Some(local);
        import.is_lazy |= says_lazy;
    }
}
