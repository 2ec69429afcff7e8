//! The names that the code of a Nuxt application uses with no import.

use codelore_facts::{Binder, FileId, Found, Project, Space, Takes, Term, TermIndex, glob, paths};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Modules;
use super::nuxt::{Layer, is_scanned, words};
use crate::capitalized;

/// What one layer offers, and whose offers it sees.
#[derive(Default)]
pub(super) struct Offers<'a> {
    /// A component may have one file for the server and one for the browser.
    components: FxHashMap<String, SmallVec<[FileId; 1]>>,
    /// To the application and to the server: each name's file, and what it is exported as.
    imports: [FxHashMap<String, (FileId, &'a str)>; 2],
    visible: Vec<usize>,
}

type Providers<'a> = SmallVec<[(FileId, &'a str); 1]>;

impl<'a> Modules<'a> {
    pub(super) fn find_offers(&self) -> Vec<Offers<'a>> {
        let offers = |(layer, visible): (&Layer<'a>, Vec<usize>)| {
            let imports = [false, true].map(|is_on_server| self.exports_of(layer, is_on_server));
            let mut offers = Offers { imports, visible, ..Offers::default() };
            for (name, file) in layer.components(self.project) {
                offers.components.entry(name).or_default().push(file);
            }
            offers
        };
        self.layout.layers.all.iter().zip(self.layout.layers.visible()).map(offers).collect()
    }

    fn exports_of(
        &self,
        layer: &Layer<'a>,
        is_on_server: bool,
    ) -> FxHashMap<String, (FileId, &'a str)> {
        let mut found = FxHashMap::default();
        let places = layer.import_places(is_on_server);
        for file in places.iter().flat_map(|place| scanned(self.project, place)) {
            let Some(module) = self.modules.get(&file) else { continue };
            let starred = &module.starred.get_or_init(|| self.starred(file)).providers;
            let starred = starred.iter().map(|(&name, &provider)| (name, provider));
            for (name, provider) in starred.filter(|(name, _)| *name != "default") {
                found.insert(name.to_owned(), (provider, name));
            }
            for &(name, _) in &module.exports {
                let local = if name == "default" {
                    default_name(self.project.path(file))
                } else {
                    name.to_owned()
                };
                found.insert(local, (file, name));
            }
        }
        found
    }

    /// The files that give `file` a name that it does not declare, each with its name there.
    fn providers(&self, file: FileId, name: &str, is_component: bool) -> Providers<'a> {
        let path = self.project.path(file);
        let Some(own) = self.layout.layers.around(path) else { return Providers::new() };
        let side = usize::from(self.layout.layers.all[own].is_on_server(path));
        let layers = || self.offers[own].visible.iter().map(|&layer| &self.offers[layer]);
        let component = |name: &str| layers().find_map(|offers| offers.components.get(name));
        let files =
            is_component.then(|| component(name).or_else(|| component(name.strip_prefix("Lazy")?)));
        match files.flatten() {
            Some(files) => files.iter().map(|&file| (file, "default")).collect(),
            None => {
                layers().find_map(|it| it.imports[side].get(name).copied()).into_iter().collect()
            }
        }
    }

    /// The same for a free name, which means a component only if the file has it as a tag.
    fn providers_of_free(&self, file: FileId, name: &str) -> Providers<'a> {
        let tags = &self.modules[&file].details.tags;
        self.providers(file, name, tags.binary_search_by(|tag| tag.as_str().cmp(name)).is_ok())
    }

    /// The value of a free name or, with a `specifier`, of one that is taken from Nuxt's own modules.
    pub(super) fn auto_imported(
        &self,
        binder: &Binder<'_>,
        (file, specifier): (FileId, Option<&str>),
        name: &str,
        space: Space,
    ) -> Found {
        let providers = match specifier {
            _ if self.offers.is_empty() => Providers::new(),
            Some(specifier) => self.providers_of_imported(file, specifier, name),
            None => self.providers_of_free(file, name),
        };
        // Two composables can hand one name to each other.
        let value =
            |(provider, name)| binder.bounded(|| self.export(binder, provider, name, space));
        providers.into_iter().flat_map(|provider| value(provider).values).collect()
    }

    fn providers_of_imported(&self, file: FileId, specifier: &str, name: &str) -> Providers<'a> {
        match specifier {
            "#imports" | "#components" => self.providers(file, name, specifier == "#components"),
            _ => Providers::new(),
        }
    }

    /// The files that Nuxt imports for `file`, each with a line that needs it.
    pub(super) fn auto_imported_files(&self, file: FileId) -> Vec<(FileId, u32)> {
        let (facts, mut files) = (self.project.facts(file), Vec::new());
        if self.layout.layers.around(self.project.path(file)).is_none() {
            return files;
        }
        let mut add = |providers: Providers<'_>, line| {
            files.extend(providers.into_iter().map(|(provider, _)| (provider, line)));
        };
        for import in &facts.imports {
            if let Takes::Name(name) = import.takes {
                let specifier = facts.name(import.specifier);
                add(self.providers_of_imported(file, specifier, facts.name(name)), import.line);
            }
        }
        let head = |&term: &TermIndex| match facts.term(term) {
            Term::Call { callee: of, .. }
            | Term::Construct { callee: of, .. }
            | Term::Specialized { of, .. } => Some(of),
            _ => None,
        };
        for reference in facts.references() {
            let first = std::iter::successors(Some(reference.term), head).last();
            if let Some(Term::Name { name, .. }) = first.map(|term| facts.term(term)) {
                add(self.providers_of_free(file, facts.name(name)), reference.line);
            }
        }
        files
    }
}

/// The scripts at a place, which is a file, a glob, or a folder without the folders in it.
fn scanned(project: &Project<'_>, place: &str) -> Vec<FileId> {
    if let Some(file) = project.file_at(place) {
        return vec![file];
    }
    let folder = paths::fixed_part(place);
    let matcher = (folder != place).then(|| glob(place)).flatten();
    let is_there = |path: &str| {
        path == place || matcher.as_ref().is_some_and(|matcher| matcher.is_match(path))
    };
    let is_wanted = |&file: &FileId| {
        let path = project.path(file);
        is_scanned(project, file)
            && !path.ends_with(".vue")
            && (is_there(paths::parent(path)) || is_there(path))
    };
    project.files_below(folder).filter(is_wanted).collect()
}

/// The default export of `use-cart.ts` or `use-cart/index.ts` is `useCart`.
fn default_name(path: &str) -> String {
    let name = Some(paths::stem(path)).filter(|&stem| stem != "index");
    let mut words = words(name.unwrap_or(paths::file_name(paths::parent(path)))).into_iter();
    words.next().map(str::to_owned).into_iter().chain(words.map(capitalized)).collect()
}
