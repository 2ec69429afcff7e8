//! Which of the application's definitions bear which annotations, by the facts alone.

use codelore_facts::{Definition, FileId, Kind, Relation, SymbolId, Term, TermIndex};
use rustc_hash::{FxHashMap, FxHashSet};

use super::annotation::Annotation;
use super::configuration::Configuration;
use crate::findings::{Findings, sorted};
use crate::run::{Declaration, Run};

pub(super) struct Annotated<'run, 'a> {
    pub(super) run: &'run Run<'a>,
    pub(super) configuration: Configuration<'run>,
    /// The application's Java files.
    pub(super) files: Vec<FileId>,
    /// By the path of a library's annotation. One in `javax` is listed under `jakarta`.
    by_path: FxHashMap<String, Vec<SymbolId>>,
    /// By an annotation of the repository.
    by_symbol: FxHashMap<SymbolId, Vec<SymbolId>>,
}

impl<'run, 'a> Annotated<'run, 'a> {
    pub(super) fn new(run: &'run Run<'a>, in_files: &'run Findings) -> Self {
        let codebase = run.codebase();
        let files = codebase.own_files().filter(|(_, path)| path.ends_with(".java"));
        let files = files.map(|(file, _)| file).filter(|&file| codebase.project.is_source(file));
        let (by_path, by_symbol) = Default::default();
        let configuration = Configuration::new(run, in_files);
        let mut index =
            Annotated { run, configuration, files: files.collect(), by_path, by_symbol };
        for file in index.files.clone() {
            let facts = codebase.project.facts(file);
            for (definition, bearer) in facts.indexed_definitions().filter(|it| !it.1.is_test) {
                for &decorator in facts.list(bearer.decorators) {
                    index.note(SymbolId { file, definition }, decorator);
                }
            }
        }
        index
    }

    fn note(&mut self, bearer: SymbolId, decorator: TermIndex) {
        let (binder, facts) = (self.run.binder(), self.run.codebase().project.facts(bearer.file));
        let class = match facts.term(decorator) {
            Term::Construct { callee, .. } => callee,
            _ => decorator,
        };
        // It is by far the commonest, and tells nothing.
        if matches!(facts.term(class), Term::Name { name, .. } if facts.name(name) == "Override") {
            return;
        }
        for value in binder.evaluate(bearer.file, class).values {
            match (binder.path_of(value), value.symbol()) {
                (Some(path), _) => {
                    let path = path.replacen("javax.", "jakarta.", 1);
                    self.by_path.entry(path).or_default().push(bearer)
                }
                (_, Some(own)) => self.by_symbol.entry(own).or_default().push(bearer),
                _ => {}
            }
        }
    }

    /// The definitions that bear one of some annotations, or an annotation that does. It is sorted.
    pub(super) fn bearers(&self, paths: &[&str]) -> Vec<SymbolId> {
        let direct = paths.iter().filter_map(|path| self.by_path.get(*path));
        let (mut pending, mut seen) = (Vec::from_iter(direct.flatten()), FxHashSet::default());
        while let Some(bearer) = pending.pop() {
            if seen.insert(*bearer) {
                pending.extend(self.by_symbol.get(bearer).into_iter().flatten());
            }
        }
        let retained = self.by_path.get("java.lang.annotation.Retention");
        let is_annotation = |symbol: &SymbolId| {
            self.by_symbol.contains_key(symbol)
                || retained.is_some_and(|all| all.binary_search(symbol).is_ok())
        };
        sorted(seen.into_iter().filter(|symbol| !is_annotation(symbol)).collect())
    }

    /// The same as declarations.
    pub(super) fn declarations(&self, paths: &[&str]) -> Vec<(SymbolId, Declaration<'run, 'a>)> {
        self.declared(&self.bearers(paths))
    }

    pub(super) fn declared(&self, symbols: &[SymbolId]) -> Vec<(SymbolId, Declaration<'run, 'a>)> {
        self.run.read_ahead(&sorted(symbols.iter().map(|symbol| symbol.file).collect()));
        symbols.iter().filter_map(|&symbol| Some((symbol, self.run.declaration(symbol)?))).collect()
    }

    /// Each place where an annotation is written, even on a parameter, which the facts do not show.
    pub(super) fn uses_of(&self, path: &str) -> Vec<Annotation<'run, 'a>> {
        let (project, package) =
            (self.run.codebase().project, path.rsplit_once('.').map(|it| it.0));
        let mut all = self.bearers(&[path]);
        for &file in &self.files {
            let facts = project.facts(file);
            let mut specifiers = facts.imports.iter().map(|import| facts.name(import.specifier));
            if specifiers.any(|specifier| specifier == path || Some(specifier) == package) {
                let functions = facts.indexed_definitions().filter(|it| it.1.kind.is_callable());
                all.extend(functions.map(|(definition, _)| SymbolId { file, definition }));
            }
        }
        let declared = self.declared(&sorted(all)).into_iter().map(|(_, declaration)| declaration);
        let with_parts = declared.flat_map(|bearer| bearer.parts().into_iter().chain([bearer]));
        with_parts.flat_map(|bearer| Annotation::all_on(self.run, bearer, path)).collect()
    }

    /// Whether any file imports from one of some packages.
    pub(super) fn imports(&self, packages: &[&str]) -> bool {
        let mut imported = self.run.codebase().imports.iter().flat_map(|file| &file.external);
        imported.any(|path| packages.iter().any(|top| crate::run::below(top, path).is_some()))
    }

    /// An annotation on a declaration, or on one of its annotations.
    pub(super) fn find(
        &self,
        on: Declaration<'run, 'a>,
        path: &str,
    ) -> Option<Annotation<'run, 'a>> {
        Annotation::all_on(self.run, on, path).into_iter().next()
    }

    /// The same on the first of some definitions that has one.
    pub(super) fn find_first(
        &self,
        among: &[SymbolId],
        path: &str,
    ) -> Option<Annotation<'run, 'a>> {
        among.iter().find_map(|&symbol| self.find(self.run.declaration(symbol)?, path))
    }

    pub(super) fn definition(&self, symbol: SymbolId) -> &'a Definition {
        self.run.binder().project().definition(symbol)
    }

    pub(super) fn name(&self, symbol: SymbolId) -> &'a str {
        self.run.binder().project().name_of(symbol)
    }

    pub(super) fn parent(&self, symbol: SymbolId) -> Option<SymbolId> {
        self.run.binder().project().parent_of(symbol)
    }

    /// Whether the application can have instances of exactly this class.
    pub(super) fn is_concrete(&self, class: SymbolId) -> bool {
        self.definition(class).kind == Kind::Class
            && self.files.binary_search(&class.file).is_ok()
            && self.run.declaration(class).is_some_and(|class| !has_modifier(class, "abstract"))
    }

    /// The concrete classes among a type and those below it.
    pub(super) fn implementations(&self, class: SymbolId) -> Vec<SymbolId> {
        let all = [class].into_iter().chain(self.run.descendants(class));
        all.filter(|&class| self.is_concrete(class)).collect()
    }

    /// Each method that a class has or inherits, followed by those that it overrides.
    pub(super) fn methods(&self, class: SymbolId) -> Vec<Vec<SymbolId>> {
        let (codebase, mut covered) = (self.run.codebase(), FxHashSet::default());
        let members =
            self.run.lineage(class).into_iter().flat_map(|owner| codebase.children(owner));
        let mut all = Vec::new();
        for method in members.filter(|&member| self.definition(member).kind == Kind::Method) {
            let (mut chain, mut next) =
                (Vec::from_iter(covered.insert(method).then_some(method)), 0);
            while let Some(&heir) = chain.get(next) {
                chain.extend(self.overridden(heir).filter(|&original| covered.insert(original)));
                next += 1;
            }
            all.extend((!chain.is_empty()).then_some(chain));
        }
        all
    }

    fn overridden(&self, method: SymbolId) -> impl Iterator<Item = SymbolId> + use<'a> {
        let (uses, from) =
            (&self.run.codebase().uses[method.file.index()].uses, Some(method.definition));
        let own = uses[uses.partition_point(|used| used.from < from)..].iter();
        own.take_while(move |used| used.from == from)
            .filter(|used| matches!(used.relation, Relation::Overrides | Relation::Implements))
            .map(|used| used.to)
    }
}

/// The script keeps `abstract`, `final` and `transient` as decorators that are texts.
pub(super) fn has_modifier(declaration: Declaration<'_, '_>, modifier: &str) -> bool {
    let mut texts =
        declaration.decorators().into_iter().map(|it| it.callee()).filter(|it| it.is_text());
    texts.any(|text| text.text().as_deref() == Some(modifier))
}

/// What a getter is called without its `get` or `is`, as JavaBeans has it.
pub(super) fn property_name(getter: &str) -> Option<String> {
    let rest = getter.strip_prefix("get").or_else(|| getter.strip_prefix("is"))?;
    rest.starts_with(char::is_uppercase).then(|| decapitalized(rest))
}

/// A name that starts with two capitals stays as it is.
pub(super) fn decapitalized(name: &str) -> String {
    let mut rest = name.chars();
    match rest.next() {
        Some(first) if !rest.as_str().starts_with(char::is_uppercase) => {
            first.to_lowercase().chain(rest).collect()
        }
        _ => name.to_owned(),
    }
}
