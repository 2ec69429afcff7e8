//! Modules that strings name, and the names of modules.

use codelore_facts::{Facts, FileId, SymbolId, Takes, Term, TermIndex, paths};
use rustc_hash::FxHashMap;

use crate::codebase::Codebase;

pub(super) struct Modules<'a> {
    codebase: Codebase<'a>,
    /// Each module by its last name, with its path less the extension or `/__init__.py`.
    by_name: FxHashMap<&'a str, Vec<(&'a str, FileId)>>,
}

impl<'a> Modules<'a> {
    pub(super) fn new(codebase: Codebase<'a>) -> Modules<'a> {
        let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (id, file) in codebase.project.files() {
            if let Some(module) = module_path(file.path) {
                by_name.entry(paths::file_name(module)).or_default().push((module, id));
            }
        }
        Modules { codebase, by_name }
    }

    /// The module that `from` means by a dotted name, which may be relative.
    pub(super) fn find(&self, from: FileId, dotted: &str) -> Option<FileId> {
        let (from, rest) = (self.codebase.project.path(from), dotted.trim_start_matches('.'));
        let wanted = rest.replace('.', "/");
        if let Some(levels) = (dotted.len() - rest.len()).checked_sub(1) {
            let folder = paths::ancestors(paths::parent(from)).nth(levels)?;
            let path =
                if rest.is_empty() { folder.to_owned() } else { paths::child(folder, &wanted) };
            let namesakes = self.by_name.get(paths::file_name(&path))?;
            return namesakes.iter().find(|module| module.0 == path).map(|module| module.1);
        }
        let rooted =
            self.by_name.get(paths::file_name(&wanted))?.iter().filter_map(|&(module, file)| {
                let root = module.strip_suffix(&wanted)?;
                let root = if root.is_empty() { root } else { root.strip_suffix('/')? };
                let is_top = !self.is_package(root);
                (is_top || self.is_imported_as(wanted.split('/').next()?))
                    .then(|| ((is_top, paths::common_folder(root, from).len()), file))
            });
        let rooted: Vec<_> = rooted.collect();
        let best = rooted.iter().map(|&(nearness, _)| nearness).max()?;
        let mut nearest = rooted.iter().filter(|&&(nearness, _)| nearness == best);
        nearest.next().map(|&(_, file)| file).filter(|_| nearest.next().is_none())
    }

    /// The definition at the top of a module that `shop.views.home` or `shop.views:home` names.
    pub(super) fn definition(&self, from: FileId, dotted: &str) -> Option<SymbolId> {
        let (module, name) = dotted.rsplit_once(['.', ':'])?;
        top_level(self.codebase, self.find(from, module)?, name)
    }

    /// The modules of ours that a file takes all names from.
    pub(super) fn starred(&self, file: FileId) -> Vec<FileId> {
        let facts = self.codebase.project.facts(file);
        let stars = facts.imports.iter().filter(|import| import.takes == Takes::Everything);
        stars.filter_map(|import| self.find(file, facts.name(import.specifier))).collect()
    }

    fn is_package(&self, folder: &str) -> bool {
        self.codebase.project.file_at(&paths::child(folder, "__init__.py")).is_some()
    }

    /// Whether the project imports something of its own by that top name. A package's folder is on
    /// the search path only then.
    fn is_imported_as(&self, top: &str) -> bool {
        self.codebase.own_files().any(|(file, _)| {
            let facts = self.codebase.project.facts(file);
            let mut specifiers = facts.imports.iter().map(|import| facts.name(import.specifier));
            specifiers.any(|specifier| specifier.split('.').next() == Some(top))
                && !imports(self.codebase, file, &[top])
        })
    }
}

fn module_path(path: &str) -> Option<&str> {
    path.strip_suffix("/__init__.py").or_else(|| path.strip_suffix(".py"))
}

/// What `__name__` is in a file.
pub(super) fn dotted_name(codebase: Codebase<'_>, file: FileId) -> String {
    let module = module_path(codebase.project.path(file)).unwrap_or_default();
    let is_root =
        |folder: &&str| codebase.project.file_at(&paths::child(folder, "__init__.py")).is_none();
    let root = paths::ancestors(paths::parent(module)).find(is_root).unwrap_or_default();
    paths::below(root, module).unwrap_or(module).replace('/', ".")
}

/// Whether a file imports one of some packages from outside.
pub(super) fn imports(codebase: Codebase<'_>, file: FileId, packages: &[&str]) -> bool {
    codebase.imports[file.index()]
        .external
        .iter()
        .any(|package| packages.contains(&package.as_str()))
}

pub(super) fn is_imported(codebase: Codebase<'_>, package: &str) -> bool {
    codebase.project.files().any(|(file, _)| imports(codebase, file, &[package]))
}

/// The last definition of a name at the top of a file.
pub(super) fn top_level(codebase: Codebase<'_>, file: FileId, name: &str) -> Option<SymbolId> {
    let facts = codebase.project.facts(file);
    let named = facts
        .indexed_definitions()
        .filter(|(_, own)| own.parent.is_none() && facts.name(own.name) == name);
    named.last().map(|(definition, _)| SymbolId { file, definition })
}

/// The dotted path of a term by the file's own imports, which needs no binder.
pub(super) fn imported_path(facts: &Facts, term: TermIndex) -> Option<String> {
    let mut names = Vec::new();
    let mut term = facts.term(term);
    while let Term::Member { of, name, .. } = term {
        names.push(facts.name(name));
        term = facts.term(of);
    }
    let Term::Import { import, .. } = term else { return None };
    if let Takes::Name(name) = facts.import(import).takes {
        names.push(facts.name(name));
    }
    names.push(facts.name(facts.import(import).specifier));
    names.reverse();
    Some(names.join("."))
}

/// What a term calls, and with what. One that is no call has no arguments.
pub(super) fn call_parts(facts: &Facts, term: TermIndex) -> (TermIndex, &[TermIndex]) {
    match facts.term(term) {
        Term::Call { callee, arguments } | Term::Construct { callee, arguments } => {
            (callee, facts.list(arguments))
        }
        _ => (term, &[]),
    }
}

/// A string, a number or a truth value that is written out.
pub(super) fn literal(facts: &Facts, term: TermIndex) -> Option<&str> {
    match facts.term(term) {
        Term::Literal { kind, text } if kind != codelore_facts::LiteralKind::SomeText => {
            Some(facts.literal(text))
        }
        _ => None,
    }
}
