//! What a project offers to the outside: routes, commands, and a library's public definitions.

use std::collections::{BTreeMap, BTreeSet};

use codelore_context::application::entity_of_route;
use codelore_context::lookup;
use codelore_index::{Repo, Role};
use codelore_lang::{EntryKind, FileId, Kind, Relation, SymbolId, Visibility, paths};

use super::{Contest, Pick, Selector};

const ROUTE_FILES: usize = 60;
const COMMAND_FILES: usize = 8;
const LIBRARY_FILES: usize = 16;
const COMMAND_PARSERS: &[&str] = &[
    "argparse",
    "click",
    "typer",
    "clap",
    "structopt",
    "argh",
    "commander",
    "yargs",
    "cac",
    "cobra",
    "simplecobra",
    "urfave",
    "kong",
    "picocli",
];
const HIDDEN_FOLDERS: &[&str] = &["internal", "impl", "private", "util", "utils"];

/// Whether a file starts a program, or reads its arguments.
pub(crate) fn is_command_line(repo: &Repo, file: FileId) -> bool {
    let is_parser =
        |package: &String| package.split(['/', '.']).any(|part| COMMAND_PARSERS.contains(&part));
    repo.imports(file).external.iter().any(is_parser)
        || repo.entry_points().iter().any(|it| it.file == file && it.kind == EntryKind::Program)
}

impl Selector<'_> {
    pub(super) fn interface(&self) -> Vec<Contest> {
        let routes = Contest { places: ROUTE_FILES, entrants: self.routes() };
        let files = self.files().filter(|&file| is_command_line(self.repo, file));
        let commands = self.contest(COMMAND_FILES, files, "command line", |it| self.importance(it));
        let has_entry = |kind| {
            self.repo
                .entry_points()
                .iter()
                .any(|it| it.kind == kind && self.repo.role(it.file) == Some(Role::Main))
        };
        let is_application = !routes.entrants.is_empty() || has_entry(EntryKind::Program);
        let is_library = has_entry(EntryKind::Library) || !is_application;
        let places = if is_library { LIBRARY_FILES } else { 0 };
        // A package with routes is a service, which nobody imports.
        let servers = routes.entrants.iter().map(|it| it.1.file);
        let services: Vec<Option<&str>> = servers.map(|it| self.package_of(it)).collect();
        let mut entrants = self.public_definitions();
        entrants.retain(|it| !services.contains(&self.package_of(it.1.file)));
        vec![routes, commands, Contest { places, entrants }]
    }

    /// The files that answer routes, each with its handlers.
    fn routes(&self) -> Vec<(f64, Pick)> {
        let own: BTreeSet<FileId> = self.files().collect();
        let mut handlers: BTreeMap<FileId, Vec<Option<SymbolId>>> = BTreeMap::new();
        let entities = self.project.application.routes.iter().map(entity_of_route);
        for entity in entities.filter(|entity| own.contains(&entity.file)) {
            let holder =
                entity.lines.map(|[first, _]| lookup::at_line(self.repo, entity.file, first));
            let symbol = holder.as_ref().unwrap_or(&entity).symbols.first().copied();
            handlers.entry(entity.file).or_default().push(symbol);
        }
        let pick = |(file, handlers): (FileId, Vec<Option<SymbolId>>)| {
            let weight = (2.0 + handlers.len() as f64).ln() * self.importance(file);
            // A route outside any definition can only be shown with its file.
            let symbols: Option<BTreeSet<SymbolId>> = handlers.into_iter().collect();
            let is_long = self.repo.facts(file).line_count > super::SHORT_FILE;
            let symbols = symbols.filter(|_| is_long).into_iter().flatten().collect();
            (weight, Pick { file, symbols, reason: "routes" })
        };
        handlers.into_iter().map(pick).collect()
    }

    /// Public definitions count as far as they are re-exported, named in the README, and used the
    /// way that outsiders would: by tests and examples.
    fn public_definitions(&self) -> Vec<(f64, Pick)> {
        let usage = self.project.evidence.usage;
        let (mut outsiders, mut reexports) = (BTreeMap::new(), BTreeMap::new());
        for (file, source) in self.repo.sources() {
            if matches!(source.role, Role::Test | Role::Example) {
                let used = usage.used_by(source.node).iter();
                used.for_each(|&symbol| *outsiders.entry(symbol).or_insert(0.0) += 1.0);
            } else if source.language.is_folder_index(self.repo.path(file)) {
                let uses = self.repo.uses(file).uses.iter();
                let imports = uses.filter(|it| it.relation == Relation::Imports);
                reexports.extend(imports.map(|it| (it.to, 1.5)));
            }
        }
        let enter = |file| {
            let public = self.repo.symbols_of(file).filter(|(symbol, it)| {
                let is_offered = it.kind.is_type() || it.kind.is_callable();
                is_offered
                    && (it.parent.is_none()
                        || it.kind == Kind::Method && outsiders.contains_key(symbol))
                    && it.visibility == Visibility::Public
                    && !it.is_test
            });
            let weigh = |symbol| {
                let outside = 1.0 + outsiders.get(&symbol).copied().unwrap_or(0.0_f64);
                let has_methods = self.repo.definition(symbol).kind.is_callable()
                    || self.repo.symbols_of(file).any(|(member, it)| {
                        it.kind.is_callable() && self.repo.owner(member) == Some(symbol)
                    });
                self.weight(symbol).sqrt()
                    * outside.sqrt()
                    * (1.0 + usage.fame(symbol))
                    * reexports.get(&symbol).unwrap_or(&1.0)
                    * if has_methods { 1.0 } else { 0.3 }
            };
            let weighed = public.map(|(symbol, _)| (weigh(symbol), symbol)).collect();
            let (weight, pick) = self.pick(file, weighed, "public interface");
            let mut folders = paths::parent(self.repo.path(file)).split('/');
            let standing = if folders.any(|it| HIDDEN_FOLDERS.contains(&it)) { 0.3 } else { 1.0 };
            (weight > 0.0).then(|| (weight * standing * self.importance(file), pick))
        };
        // Beside libraries, a workspace may hold applications, whose definitions nobody imports.
        let entries = self.repo.entry_points().iter().filter(|it| it.kind == EntryKind::Library);
        let libraries: Vec<Option<&str>> = entries.map(|it| self.package_of(it.file)).collect();
        let is_offered =
            |&file: &FileId| libraries.is_empty() || libraries.contains(&self.package_of(file));
        self.files().filter(is_offered).filter_map(enter).collect()
    }

    /// The folder of the nearest manifest above a file.
    fn package_of(&self, file: FileId) -> Option<&str> {
        let has_manifest = |folder: &&str| {
            self.repo
                .packages()
                .iter()
                .any(|it| paths::parent(self.repo.path(it.manifest)) == *folder)
        };
        paths::ancestors(paths::parent(self.repo.path(file))).find(has_manifest)
    }
}
