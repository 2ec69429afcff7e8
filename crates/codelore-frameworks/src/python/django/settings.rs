//! Django's settings modules, and the code that reads `django.conf.settings`.

use codelore_facts::{FileId, ReferenceKind, SymbolId, Term, TermIndex};

use crate::application::{Place, Setting, SettingKind};
use crate::codebase::Codebase;
use crate::findings::{Findings, sorted};
use crate::python::environment::{declare_constant, is_constant_name};
use crate::python::modules::{Modules, call_parts, imported_path, imports, literal};
use crate::run::{Run, Value};

pub(in crate::python) const OBJECT: &str = "django.conf.settings";

/// A module that has one of these holds settings.
const TELLING_NAMES: [&str; 2] = ["INSTALLED_APPS", "ROOT_URLCONF"];

/// The variables of the settings modules, and of those that share their names through `import *`.
pub(in crate::python) fn variables(codebase: Codebase<'_>) -> Vec<SymbolId> {
    let project = codebase.project;
    let sources: Vec<FileId> =
        codebase.own_files().filter(|(_, path)| path.ends_with(".py")).map(|file| file.0).collect();
    let is_telling = |&file: &FileId| {
        let facts = project.facts(file);
        facts.definitions.iter().any(|own| TELLING_NAMES.contains(&facts.name(own.name)))
    };
    let mut files: Vec<FileId> = sources.iter().copied().filter(is_telling).collect();
    let modules = Modules::new(codebase);
    let stars: Vec<(FileId, FileId)> = sources
        .iter()
        .flat_map(|&file| modules.starred(file).into_iter().map(move |base| (file, base)))
        .collect();
    // First the variants that build on those, and then all that any of them takes in.
    for edges in [stars.iter().map(|&(file, base)| (base, file)).collect(), stars.clone()] {
        let mut next = 0;
        while let Some(&file) = files.get(next) {
            let new: Vec<FileId> = edges
                .iter()
                .filter(|(from, to)| *from == file && !files.contains(to))
                .map(|edge| edge.1)
                .collect();
            files.extend(new);
            next += 1;
        }
    }
    let of_file = |file: FileId| {
        let facts = project.facts(file);
        // With django-configurations, the settings are those of a class.
        let telling =
            facts.definitions.iter().filter(|own| TELLING_NAMES.contains(&facts.name(own.name)));
        let classes: Vec<_> = telling.filter_map(|own| own.parent).collect();
        let own = facts.indexed_definitions().filter(move |(_, own)| {
            own.kind.is_data()
                && is_constant_name(facts.name(own.name))
                && own.parent.is_none_or(|class| classes.contains(&class))
        });
        own.map(move |(definition, _)| SymbolId { file, definition })
    };
    files.into_iter().flat_map(of_file).collect()
}

pub(super) struct Settings<'run, 'a> {
    run: &'run Run<'a>,
    variables: Vec<SymbolId>,
}

impl<'run, 'a> Settings<'run, 'a> {
    pub(super) fn new(run: &'run Run<'a>) -> Self {
        Settings { run, variables: variables(run.codebase()) }
    }

    /// What each of the modules gives a setting.
    pub(super) fn values(&self, name: &str) -> Vec<Value<'run, 'a>> {
        let named = self
            .variables
            .iter()
            .filter(|&&variable| self.run.codebase().project.name_of(variable) == name);
        named.filter_map(|&variable| self.run.value_of(variable)).collect()
    }

    pub(super) fn list(&self, found: &mut Findings) {
        let codebase = self.run.codebase();
        sorted(self.variables.clone())
            .into_iter()
            .for_each(|variable| declare_constant(self.run, variable, found));
        for (file, _) in
            codebase.own_files().filter(|&(file, _)| imports(codebase, file, &["django"]))
        {
            let facts = codebase.project.facts(file);
            for reference in facts
                .references()
                .iter()
                .filter(|reference| reference.kind != ReferenceKind::Import)
            {
                let Some((name, default)) = key_read(facts, reference.term) else { continue };
                if is_constant_name(name)
                    && reference.from.is_none_or(|from| !facts.definition(from).is_test)
                {
                    let place = Place { file, line: reference.line, inside: reference.from };
                    let setting = Setting::new(SettingKind::Config, name.to_owned(), place);
                    found.settings.push(Setting { default: default.map(str::to_owned), ..setting });
                }
            }
        }
    }
}

/// The key and the default in `settings.KEY` or `getattr(settings, "KEY", default)`. A third of a
/// project's files may have one, so they are read from the facts and are not run.
fn key_read(facts: &codelore_facts::Facts, term: TermIndex) -> Option<(&str, Option<&str>)> {
    let is_object = |of| {
        matches!(facts.term(of), Term::Import { .. })
            && imported_path(facts, of).as_deref() == Some(OBJECT)
    };
    let (callee, arguments) = call_parts(facts, term);
    match (facts.term(callee), arguments) {
        (Term::Member { of, name, .. }, _) if is_object(of) => Some((facts.name(name), None)),
        (Term::Name { name, .. }, &[of, key, ref rest @ ..])
            if facts.name(name) == "getattr" && is_object(of) =>
        {
            Some((literal(facts, key)?, rest.first().and_then(|&default| literal(facts, default))))
        }
        _ => None,
    }
}
