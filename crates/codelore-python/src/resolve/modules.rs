//! The folders and files of the repository as a tree of packages and modules.

use codelore_facts::{FileId, ModuleId, Project, Term, TermIndex, paths};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::details::Details;
use crate::top_name;

/// From the most to the least telling. A module is the first of these files that it has.
const EXTENSIONS: &[&str] = &["py", "pyw", "pyi", "pyx", "so", "pyd", "c", "cc", "cpp"];

pub(super) struct Modules<'a> {
    project: &'a Project<'a>,
    all: Vec<Module<'a>>,
    by_name: FxHashMap<(ModuleId, &'a str), Namesakes>,
    /// The children that a link or a manifest gives a package, each with its name there.
    placed: FxHashMap<ModuleId, Vec<(String, ModuleId)>>,
    folders: FxHashMap<&'a str, ModuleId>,
    /// The Python files, sorted, each with its folder.
    sources: Vec<(FileId, ModuleId)>,
    /// Indexed by file.
    details: Vec<Details>,
}

#[derive(Default)]
pub(super) struct Module<'a> {
    pub(super) name: &'a str,
    pub(super) parent: Option<ModuleId>,
    /// The path, if it is a folder of the repository.
    pub(super) folder: Option<&'a str>,
    /// Its code: `name.py` or `name/__init__.py`, or else a stub or an extension's source.
    pub(super) file: Option<FileId>,
    /// The stub beside that code.
    pub(super) stub: Option<FileId>,
    children: Vec<ModuleId>,
    /// Whether it is a file, and so has no submodules.
    pub(super) is_plain_module: bool,
}

impl Module<'_> {
    pub(super) fn is_regular_package(&self) -> bool {
        !self.is_plain_module && self.file.is_some()
    }
}

/// `name/` and `name.py` can lie side by side.
#[derive(Clone, Copy, Default)]
struct Namesakes {
    folder: Option<ModuleId>,
    module: Option<ModuleId>,
}

impl<'a> Modules<'a> {
    pub(super) const ROOT: ModuleId = ModuleId(0);

    pub(super) fn new(project: &'a Project<'a>, files: &[FileId]) -> Self {
        let details_of = |file| match files.binary_search(&FileId(file)) {
            Ok(_) => project.facts(FileId(file)).details(),
            Err(_) => Details::default(),
        };
        let mut modules = Modules {
            project,
            all: vec![Module { folder: Some(""), ..Module::default() }],
            by_name: FxHashMap::with_capacity_and_hasher(files.len(), Default::default()),
            placed: FxHashMap::default(),
            folders: FxHashMap::from_iter([("", Modules::ROOT)]),
            sources: Vec::with_capacity(files.len()),
            details: (0..project.file_count() as u32).into_par_iter().map(details_of).collect(),
        };
        for &file in files {
            let folder = modules.add_folder(paths::parent(project.path(file)));
            modules.sources.push((file, folder));
            // Nothing can import a notebook, or a program with no extension.
            if paths::extension(project.path(file)).is_some_and(|it| EXTENSIONS.contains(&it)) {
                modules.add_file(folder, file);
            }
        }
        for (file, entry) in project.files().filter(|(_, entry)| entry.facts.is_none()) {
            if let Some(extension) = paths::extension(entry.path).filter(|it| EXTENSIONS.contains(it))
                && let Some(folder) = modules.folder(paths::parent(entry.path))
                // Outside of a package, a C file is seldom a Python extension.
                && (!extension.starts_with('c') || modules.get(folder).is_regular_package())
            {
                modules.add_file(folder, file);
            }
        }
        for link in project.symlinks() {
            modules.add_link(link);
        }
        modules
    }

    pub(super) fn get(&self, module: ModuleId) -> &Module<'a> {
        &self.all[module.0 as usize]
    }

    /// Every module, after its parent.
    pub(super) fn iter(&self) -> impl Iterator<Item = (ModuleId, &Module<'a>)> {
        (0..).map(ModuleId).zip(&self.all)
    }

    pub(super) fn sources(&self) -> &[(FileId, ModuleId)] {
        &self.sources
    }

    pub(super) fn details(&self, file: FileId) -> &Details {
        &self.details[file.index()]
    }

    /// The folder at `path`, if it has Python files at any depth.
    pub(super) fn folder(&self, path: &str) -> Option<ModuleId> {
        self.folders.get(&*self.project.real_path(path)).copied()
    }

    /// `module` and the folders around it, innermost first.
    pub(super) fn ancestors(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        std::iter::successors(Some(module), |&inner| self.get(inner).parent)
    }

    /// A package wins over a module of its name, and a module over a folder with no `__init__`.
    pub(super) fn child(&self, package: ModuleId, name: &str) -> Option<ModuleId> {
        let Some(&Namesakes { folder, module }) = self.by_name.get(&(package, name)) else {
            return self.placed.get(&package)?.iter().find(|it| it.0 == name).map(|it| it.1);
        };
        folder.filter(|&folder| self.get(folder).file.is_some()).or(module).or(folder)
    }

    /// The children that an import can name, each with that name.
    pub(super) fn children(&self, package: ModuleId) -> impl Iterator<Item = (&str, ModuleId)> {
        let placed = self.placed.get(&package).into_iter().flatten();
        let placed = placed.map(|(name, child)| (name.as_str(), *child));
        let own = self.get(package).children.iter().map(|&child| (self.get(child).name, child));
        own.filter(|(name, _)| !name.contains(['.', '-', ' '])).chain(placed)
    }

    pub(super) fn descendant(&self, package: ModuleId, dotted: &str) -> Option<ModuleId> {
        dotted.split('.').try_fold(package, |package, name| self.child(package, name))
    }

    /// Whether other roots can add submodules to it.
    pub(super) fn is_namespace(&self, module: ModuleId) -> bool {
        self.get(module).file.is_none_or(|file| self.details(file).extends_path)
    }

    /// Whether it defines more than the `__path__` that makes it a namespace.
    pub(super) fn has_definitions(&self, module: ModuleId) -> bool {
        self.get(module).file.map(|file| self.project.facts(file)).is_some_and(|facts| {
            facts.definitions.iter().any(|definition| facts.name(definition.name) != "__path__")
        })
    }

    /// What a name that `file` itself binds stands for.
    pub(super) fn global(&self, file: FileId, name: &str) -> Option<TermIndex> {
        let (facts, globals) = (self.project.facts(file), &self.details(file).globals);
        let entry = |&global| match facts.term(facts.kept(global)) {
            Term::Keyword { name, value } => (facts.name(name), value),
            _ => Default::default(),
        };
        let index = globals.binary_search_by_key(&name, |global| entry(global).0).ok()?;
        Some(entry(&globals[index]).1)
    }

    /// The module's file that binds `name`, and what to.
    pub(super) fn binding(&self, module: ModuleId, name: &str) -> Option<(FileId, TermIndex)> {
        let &Module { file, stub, .. } = self.get(module);
        file.into_iter().chain(stub).find_map(|file| Some((file, self.global(file, name)?)))
    }

    /// Whether the module can have names that its text does not bind.
    pub(super) fn has_hidden_names(&self, module: ModuleId) -> bool {
        self.get(module).file.is_some_and(|file| {
            !self.project.is_source(file)
                || self.global(file, "__getattr__").is_some()
                || !self.details(file).star_imports.is_empty()
        })
    }

    /// Makes a root that is no folder, in which `dotted` leads to `package`.
    pub(super) fn add_root_for(&mut self, dotted: &str, package: ModuleId) -> ModuleId {
        dotted.rsplit('.').fold(package, |inner, name| {
            let outer = self.add(Module::default());
            self.placed.insert(outer, vec![(name.to_owned(), inner)]);
            outer
        })
    }

    fn add(&mut self, module: Module<'a>) -> ModuleId {
        let id = ModuleId(self.all.len() as u32);
        if let Some(parent) = module.parent {
            self.all[parent.0 as usize].children.push(id);
        }
        self.all.push(module);
        id
    }

    fn add_folder(&mut self, path: &'a str) -> ModuleId {
        let missing: Vec<&str> =
            paths::ancestors(path).take_while(|path| !self.folders.contains_key(path)).collect();
        for path in missing.into_iter().rev() {
            let (parent, name) = (self.folders[paths::parent(path)], paths::file_name(path));
            let folder = self.add(Module {
                name,
                parent: Some(parent),
                folder: Some(path),
                ..Module::default()
            });
            self.folders.insert(path, folder);
            self.by_name.entry((parent, name)).or_default().folder = Some(folder);
        }
        self.folders[path]
    }

    /// Makes what a link leads to importable under the link's name as well.
    fn add_link(&mut self, link: &'a str) -> Option<()> {
        let (name, target) = match self.project.file_at(link) {
            Some(file) => {
                paths::extension(link).filter(|extension| EXTENSIONS.contains(extension))?;
                let real = self.project.path(file);
                (
                    paths::stem(link),
                    self.child(self.folder(paths::parent(real))?, paths::stem(real))?,
                )
            }
            None => (paths::file_name(link), self.folder(link)?),
        };
        let folder = self.add_folder(paths::parent(link));
        if name == "__init__" {
            self.all[folder.0 as usize].file = self.get(target).file;
        }
        self.placed.entry(folder).or_default().push((name.to_owned(), target));
        Some(())
    }

    fn add_file(&mut self, folder: ModuleId, file: FileId) {
        let project = self.project;
        let path = project.path(file);
        let name = match paths::extension(path) {
            // A built extension is named like `name.cpython-313-darwin.so`.
            Some("so" | "pyd") => top_name(paths::file_name(path)),
            _ => paths::stem(path),
        };
        let module = match self.by_name.get(&(folder, name)).and_then(|it| it.module) {
            _ if name == "__init__" => folder,
            Some(module) => module,
            None => self.add(Module {
                name,
                parent: Some(folder),
                is_plain_module: true,
                ..Module::default()
            }),
        };
        self.by_name.entry((folder, name)).or_default().module = Some(module);
        let rank = |&file: &FileId| {
            EXTENSIONS.iter().position(|&it| paths::extension(project.path(file)) == Some(it))
        };
        let module = &mut self.all[module.0 as usize];
        module.file = module.file.into_iter().chain([file]).min_by_key(rank);
        module.stub = module.stub.or(path.ends_with(".pyi").then_some(file));
    }
}
