//! Grows each crate's module tree from its root file, in the order of the text.

use codelore_facts::{
    DefinitionIndex, Facts, FileId, ImportIndex, ImportTarget, Kind, ModuleId, SymbolId, Takes,
    paths,
};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::cargo::{PackageId, TargetKind};
use super::lookup::MOST_TWINS;
use super::modules::{
    Binding, Crate, Module, Modules, Moment, Placement, Source, TextualMacro, Use,
};
use crate::details::{Declaration, Details, Entry, FileModule, MANIFEST_FOLDER, Namespace, Reach};

/// `#[path]` can put one file in a crate many times, and a chain of those doubles at each step.
const MOST_PLACES_IN_A_CRATE: usize = 8;

pub(super) fn build(modules: &mut Modules<'_>, files: &[FileId], details: &[Details]) {
    let mut builder = Builder {
        is_open: vec![false; details.len()],
        modules,
        details,
        moment: 0,
        folder_modules: FxHashMap::default(),
    };
    for package in (0..builder.modules.cargo.packages.len()).map(PackageId) {
        let targets = builder.modules.cargo.packages[package.0].targets.iter();
        for (kind, file) in targets.map(|target| (target.kind, target.root)).collect::<Vec<_>>() {
            let root = builder.add_crate(Some(package), file, false);
            if kind == TargetKind::Library {
                builder.modules.libraries[package.0] = Some(root);
            }
            let folder = paths::parent(builder.modules.project.path(file)).to_owned();
            if matches!(paths::stem(builder.modules.project.path(file)), "lib" | "main") {
                builder.folder_modules.entry(folder.clone()).or_insert(root);
            }
            builder.grow(file, Frame::new(root, folder, kind == TargetKind::Test));
        }
    }
    builder.place_strays(files);
    files.iter().for_each(|&file| add_variants(modules, file));
}

/// Whether the file has a `fn main`.
pub(super) fn has_main(facts: &Facts) -> bool {
    let mut top = facts.definitions.iter().filter(|definition| definition.parent.is_none());
    top.any(|definition| definition.kind == Kind::Function && facts.name(definition.name) == "main")
}

fn add_variants(modules: &mut Modules<'_>, file: FileId) {
    let facts = modules.project.facts(file);
    for (definition, variant) in facts.indexed_definitions().filter(|it| it.1.kind == Kind::Variant)
    {
        let name = facts.name(variant.name);
        let owner = variant.parent.map(|definition| SymbolId { file, definition });
        modules.variants.extend(owner.map(|owner| ((owner, name), SymbolId { file, definition })));
        modules.declared_names.insert(name);
    }
}

struct Builder<'builder, 'a> {
    modules: &'builder mut Modules<'a>,
    details: &'builder [Details],
    moment: Moment,
    /// Whether each file is being read, so that it cannot be its own module.
    is_open: Vec<bool>,
    /// The module whose children's files are in a folder.
    folder_modules: FxHashMap<String, ModuleId>,
}

/// A scope that is being read.
#[derive(Clone)]
struct Frame {
    module: ModuleId,
    /// Where the files of its `mod x;` are.
    folder: String,
    /// The module at whose end its `macro_rules!` are forgotten.
    macro_owner: ModuleId,
    /// Whether its `macro_rules!` may be left out, for the sake of a twin in another module.
    is_conditional: bool,
    is_test: bool,
}

impl Frame {
    fn new(module: ModuleId, folder: String, is_test: bool) -> Frame {
        Frame { module, folder, macro_owner: module, is_conditional: false, is_test }
    }
}

/// A file that is being read.
struct Reading {
    file: FileId,
    placement: Placement,
    /// The file's own frame, and those of the scopes that are open in it.
    frames: Vec<Frame>,
}

impl Reading {
    fn frame(&self) -> &Frame {
        &self.frames[self.frames.len() - 1]
    }
}

impl<'a> Builder<'_, 'a> {
    /// Places the files that no target reaches, parents before their children. One that is among
    /// a module's files becomes its child, and any other starts a crate of its own.
    fn place_strays(&mut self, files: &[FileId]) {
        let project = self.modules.project;
        let is_index = |path| matches!(paths::stem(path), "lib" | "main" | "mod");
        let mut strays = files.to_vec();
        strays.retain(|file| self.modules.placements[file.index()].is_empty());
        strays.sort_by_cached_key(|&file| {
            let path = project.path(file);
            let is_root = is_index(path) || has_main(project.facts(file));
            (path.matches('/').count(), !is_index(path), !is_root, file)
        });
        let template_modules: FxHashSet<&str> = (files.iter())
            .flat_map(|&file| {
                self.details[file.index()]
                    .template_modules
                    .iter()
                    .map(move |&name| project.facts(file).name(name))
            })
            .collect();
        for file in strays {
            if !self.modules.placements[file.index()].is_empty() {
                continue;
            }
            let path = project.path(file);
            let (stem, mut folder) = (paths::stem(path), paths::parent(path).to_owned());
            let is_root = matches!(stem, "lib" | "main") || has_main(project.facts(file));
            let outer = if stem == "mod" { paths::parent(&folder) } else { &folder };
            let parent = self.folder_modules.get(outer).copied().filter(|_| !is_root);
            let package = self.modules.cargo.package_around(path);
            let module = match parent {
                Some(parent) => {
                    let name =
                        if stem == "mod" { paths::file_name(paths::parent(path)) } else { stem };
                    self.adopt(parent, file, name, template_modules.contains(name))
                }
                None => self.add_crate(package, file, !is_root && package.is_none()),
            };
            let own_folder = paths::child(&folder, stem);
            let has_own_folder = !is_root && stem != "mod" && project.is_folder(&own_folder);
            if has_own_folder {
                folder = own_folder;
            }
            if has_own_folder || is_index(path) {
                self.folder_modules.entry(folder.clone()).or_insert(module);
            }
            self.grow(file, Frame::new(module, folder, false));
        }
    }

    /// Others can name the stray only if a macro of another file may have declared it.
    fn adopt(
        &mut self,
        parent: ModuleId,
        file: FileId,
        name: &'a str,
        is_in_template: bool,
    ) -> ModuleId {
        let module = self.add_module(parent, file, false);
        let is_argument = |binding: &Binding| matches!(binding.source, Source::Generated(_));
        let bindings = self.modules.bindings.get(&(parent, name));
        if bindings.map_or(is_in_template, |bindings| bindings.iter().all(is_argument)) {
            let binding =
                Binding { source: Source::Module(module), visible_in: None, is_conditional: true };
            self.add_binding(parent, name, binding);
        }
        module
    }

    fn add_crate(
        &mut self,
        package: Option<PackageId>,
        file: FileId,
        lacks_root: bool,
    ) -> ModuleId {
        let root = self.push_module(self.modules.crates.len(), file, None, false);
        let packages = &self.modules.cargo.packages;
        self.modules.crates.push(Crate {
            root,
            package,
            is_edition_2015: package.is_some_and(|package| packages[package.0].is_edition_2015),
            lacks_root,
            extern_aliases: FxHashMap::default(),
            macro_sources: Vec::new(),
            textual_macros: FxHashMap::default(),
        });
        root
    }

    fn add_module(&mut self, parent: ModuleId, file: FileId, is_block: bool) -> ModuleId {
        self.push_module(self.modules.module(parent).crate_, file, Some(parent), is_block)
    }

    fn push_module(
        &mut self,
        crate_: usize,
        file: FileId,
        parent: Option<ModuleId>,
        is_block: bool,
    ) -> ModuleId {
        let depth = parent.map_or(0, |parent| self.modules.module(parent).depth + 1);
        let id = ModuleId(self.modules.modules.len() as u32);
        let shortcut = parent.map_or(id, |parent| self.modules.shortcut_below(parent));
        let (globs, macros_end) = (Vec::new(), Moment::MAX);
        self.modules.modules.push(Module {
            crate_,
            file,
            parent,
            depth,
            shortcut,
            is_block,
            globs,
            macros_end,
        });
        id
    }

    /// Reads a file and all below it, with a stack of its own since chains can be long.
    fn grow(&mut self, file: FileId, frame: Frame) {
        let mut stack = vec![self.open(file, frame)];
        while let Some(reading) = stack.last_mut() {
            let position = reading.placement.sites.len();
            reading.placement.sites.push((reading.frame().module, self.moment));
            self.moment += 1;
            let file = reading.file;
            if let Some(entry) = self.details[file.index()].entries.get(position) {
                let children = self.read_entry(reading, entry);
                stack
                    .extend(children.into_iter().rev().map(|(file, frame)| self.open(file, frame)));
            } else if let Some(reading) = stack.pop() {
                // The root's macros stay, for the strays below it. An included file ends no module.
                let module = self.modules.module(reading.frame().module);
                if module.file == file && module.parent.is_some() {
                    self.close(reading.frame());
                }
                self.is_open[file.index()] = false;
                self.modules.placements[file.index()].push(reading.placement);
            }
        }
    }

    fn open(&mut self, file: FileId, mut frame: Frame) -> Reading {
        self.is_open[file.index()] = true;
        frame.is_test |= self.details[file.index()].is_test;
        let placement = Placement {
            sites: Vec::with_capacity(self.details[file.index()].entries.len() + 1),
            uses: vec![None; self.modules.project.facts(file).imports.len()],
            is_test: frame.is_test,
        };
        Reading { file, placement, frames: vec![frame] }
    }

    fn close(&mut self, frame: &Frame) {
        self.modules.modules[frame.module.0 as usize].macros_end = self.moment;
    }

    /// Returns the files to read before the next entry.
    fn read_entry(&mut self, reading: &mut Reading, entry: &Entry) -> Vec<(FileId, Frame)> {
        let (file, module) = (reading.file, reading.frame().module);
        let facts = self.modules.project.facts(file);
        match entry.declaration {
            Declaration::Item { name, definition, namespace } => {
                let source = Source::Item(SymbolId { file, definition }, namespace);
                self.bind(module, facts.name(name), source, entry);
            }
            Declaration::Generated(name) => {
                self.bind(module, facts.name(name), Source::Generated(file), entry);
            }
            Declaration::MacroRules { definition, is_exported } => {
                self.macro_rules(reading, entry, definition, is_exported);
            }
            Declaration::Use(import) => self.add_use(reading, entry, import),
            Declaration::ExternCrate { import, takes_macros } => {
                self.add_use(reading, entry, import);
                let name = facts.name(facts.import(import).specifier);
                let crate_ = self.modules.module(module).crate_;
                let crate_ = &mut self.modules.crates[crate_];
                let local = facts.import(import).local.filter(|_| crate_.root == module);
                crate_.extern_aliases.extend(local.map(|local| (facts.name(local), name)));
                crate_.macro_sources.extend(takes_macros.then_some(name));
            }
            Declaration::FileModule(ref module) => return self.file_module(reading, entry, module),
            Declaration::Include(import) => return Vec::from_iter(self.include(reading, import)),
            Declaration::InlineModule { name, path, keeps_macros } => {
                let inner = self.add_module(module, file, false);
                self.bind(module, facts.name(name), Source::Module(inner), entry);
                let folder = path.and_then(|path| self.attribute_path(reading, facts.name(path)));
                let folder = folder
                    .unwrap_or_else(|| paths::child(&reading.frame().folder, facts.name(name)));
                reading.frames.push(inner_frame(
                    reading.frame(),
                    entry,
                    inner,
                    folder,
                    keeps_macros,
                ));
            }
            Declaration::Block => {
                let block = self.add_module(module, file, true);
                let folder = reading.frame().folder.clone();
                reading.frames.push(inner_frame(reading.frame(), entry, block, folder, false));
            }
            Declaration::End => {
                self.close(reading.frame());
                reading.frames.pop();
            }
        }
        Vec::new()
    }

    fn bind(&mut self, module: ModuleId, name: &'a str, source: Source, entry: &Entry) {
        self.add_binding(module, name, self.binding(module, source, entry));
    }

    fn add_binding(&mut self, module: ModuleId, name: &'a str, binding: Binding) {
        let bindings = self.modules.bindings.entry((module, name)).or_default();
        let is_generated = |binding: &Binding| matches!(binding.source, Source::Generated(_));
        let is_repeat = is_generated(&binding) && bindings.iter().any(is_generated);
        if !is_repeat && bindings.len() < MOST_TWINS {
            bindings.push(binding);
        }
        self.modules.declared_names.insert(name);
    }

    fn binding(&self, module: ModuleId, source: Source, entry: &Entry) -> Binding {
        let root = self.modules.crate_of(module).root;
        let visible_in = match entry.reach {
            Reach::Module => Some(self.modules.named_module(module)),
            Reach::Parent => self.modules.parent_module(module).or(Some(root)),
            Reach::Crate => Some(root),
            Reach::Everywhere => None,
        };
        Binding { source, visible_in, is_conditional: entry.is_conditional }
    }

    fn macro_rules(
        &mut self,
        reading: &Reading,
        entry: &Entry,
        definition: DefinitionIndex,
        is_exported: bool,
    ) {
        let (symbol, frame) = (SymbolId { file: reading.file, definition }, reading.frame());
        let name = self.modules.project.name_of(symbol);
        let is_conditional = entry.is_conditional || frame.is_conditional;
        let crate_ = self.modules.module(frame.module).crate_;
        self.modules.crates[crate_].textual_macros.entry(name).or_default().push(TextualMacro {
            symbol,
            defined_at: self.moment,
            confined_to: frame.macro_owner,
            is_conditional,
        });
        if is_exported {
            let source = Source::Item(symbol, Namespace::Macro);
            let binding = Binding { source, visible_in: None, is_conditional };
            self.add_binding(self.modules.crates[crate_].root, name, binding);
        }
    }

    fn add_use(&mut self, reading: &mut Reading, entry: &Entry, import: ImportIndex) {
        let (file, module) = (reading.file, reading.frame().module);
        let index = self.modules.uses.len();
        reading.placement.uses[import.0 as usize] = Some(index);
        self.modules.uses.push(Use {
            file,
            import,
            module,
            moment: self.moment,
            is_extern_crate: matches!(entry.declaration, Declaration::ExternCrate { .. }),
            is_reexport: entry.reach != Reach::Module,
            outside_path: String::new(),
            targets: None,
        });
        let facts = self.modules.project.facts(file);
        if facts.import(import).takes == Takes::Everything {
            let glob = self.binding(module, Source::Use(index), entry);
            self.modules.modules[module.0 as usize].globs.push(glob);
        } else if let Some(local) = facts.import(import).local {
            self.bind(module, facts.name(local), Source::Use(index), entry);
        }
    }

    fn file_module(
        &mut self,
        reading: &Reading,
        entry: &Entry,
        module: &FileModule,
    ) -> Vec<(FileId, Frame)> {
        let FileModule { import, paths: ref attributes, keeps_macros, is_possible } = *module;
        let (project, outer) = (self.modules.project, reading.frame());
        let facts = project.facts(reading.file);
        let name = facts.name(facts.import(import).specifier);
        // Each candidate is a path and the folder of its own modules.
        let mut candidates: SmallVec<[(String, String); 2]> = SmallVec::new();
        for attribute in attributes {
            let path = self.attribute_path(reading, facts.name(attribute.path));
            candidates.extend(path.map(|path| (path.clone(), paths::parent(&path).to_owned())));
        }
        if attributes.iter().all(|attribute| attribute.is_conditional) {
            let folder = paths::child(&outer.folder, name);
            candidates.push((format!("{folder}.rs"), folder.clone()));
            candidates.push((format!("{folder}/mod.rs"), folder));
        }
        let (mut files, mut children) = (SmallVec::new(), Vec::new());
        for (path, folder) in &candidates {
            let Some(file) = project.file_at(path).filter(|file| !files.contains(file)) else {
                continue;
            };
            files.push(file);
            if self.may_place(file, outer.module) {
                let inner = self.add_module(outer.module, file, false);
                self.bind(outer.module, name, Source::Module(inner), entry);
                self.folder_modules.entry(folder.clone()).or_insert(inner);
                let keeps_macros = keeps_macros || self.details[file.index()].keeps_macros;
                let mut frame = inner_frame(outer, entry, inner, folder.clone(), keeps_macros);
                frame.is_conditional |= !attributes.is_empty();
                children.push((file, frame));
            }
        }
        if files.is_empty() && is_possible {
            return children;
        }
        if children.is_empty() {
            self.bind(outer.module, name, Source::MissingModule, entry);
        }
        let target = if files.is_empty() {
            no_file(candidates.iter().map(|(path, _)| path.as_str()))
        } else {
            ImportTarget::Files(files)
        };
        self.modules.note_import(reading.file, import, target);
        children
    }

    fn include(&mut self, reading: &Reading, import: ImportIndex) -> Option<(FileId, Frame)> {
        let (project, outer) = (self.modules.project, reading.frame());
        let facts = project.facts(reading.file);
        let written = facts.name(facts.import(import).specifier);
        let path = match written.strip_prefix(MANIFEST_FOLDER) {
            Some(rest) => self.modules.crate_of(outer.module).package.and_then(|package| {
                paths::join(
                    self.modules.cargo.packages[package.0].folder,
                    rest.trim_start_matches('/'),
                )
            }),
            None => paths::join(paths::parent(project.path(reading.file)), written),
        };
        let file = path.as_ref().and_then(|path| project.file_at(path));
        let target =
            file.map_or_else(|| no_file(path.as_deref()), |it| ImportTarget::Files(smallvec![it]));
        self.modules.note_import(reading.file, import, target);
        let file = file.filter(|&file| self.may_place(file, outer.module))?;
        Some((
            file,
            Frame { folder: paths::parent(project.path(file)).to_owned(), ..outer.clone() },
        ))
    }

    /// `#[path]` starts at the file's own folder, unless it is inside an inline module.
    fn attribute_path(&self, reading: &Reading, written: &str) -> Option<String> {
        let mut inner = reading.frames[1..].iter();
        if inner.all(|frame| self.modules.module(frame.module).is_block) {
            paths::join(paths::parent(self.modules.project.path(reading.file)), written)
        } else {
            paths::join(&reading.frame().folder, written)
        }
    }

    fn may_place(&self, file: FileId, parent: ModuleId) -> bool {
        let crate_of = |module| self.modules.module(module).crate_;
        let latest = self.modules.placements[file.index()].iter().rev();
        let here =
            latest.take_while(|placement| crate_of(placement.sites[0].0) == crate_of(parent));
        !self.is_open[file.index()] && here.count() < MOST_PLACES_IN_A_CRATE
    }
}

fn inner_frame(
    outer: &Frame,
    entry: &Entry,
    module: ModuleId,
    folder: String,
    keeps_macros: bool,
) -> Frame {
    Frame {
        module,
        folder,
        macro_owner: if keeps_macros { outer.macro_owner } else { module },
        is_conditional: keeps_macros && (outer.is_conditional || entry.is_conditional),
        is_test: outer.is_test || entry.is_test,
    }
}

fn no_file<'path>(tried: impl IntoIterator<Item = &'path str>) -> ImportTarget {
    let tried: Vec<&str> = tried.into_iter().collect();
    ImportTarget::Unresolved(match tried[..] {
        [] => "the path leads out of the repository".to_owned(),
        _ => format!("there is no file {}", tried.join(" or ")),
    })
}
