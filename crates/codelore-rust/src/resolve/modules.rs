//! The crates of a repository, their modules, and what each module declares.

use codelore_facts::{FileId, ImportIndex, ImportTarget, ModuleId, Project, SymbolId};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::cargo::{Cargo, PackageId};
use crate::details::{Details, Namespace};

pub(super) struct Modules<'a> {
    pub(super) project: &'a Project<'a>,
    pub(super) cargo: Cargo<'a>,
    pub(super) crates: Vec<Crate<'a>>,
    /// The root of each package's library.
    pub(super) libraries: Vec<Option<ModuleId>>,
    pub(super) modules: Vec<Module>,
    /// Indexed by [`FileId`]: each place that a file has in a module tree.
    pub(super) placements: Vec<Vec<Placement>>,
    pub(super) bindings: FxHashMap<(ModuleId, &'a str), SmallVec<[Binding; 1]>>,
    /// Every name that some module declares. No glob import can bring in any other.
    pub(super) declared_names: FxHashSet<&'a str>,
    pub(super) variants: FxHashMap<(SymbolId, &'a str), SymbolId>,
    pub(super) uses: Vec<Use<'a>>,
    /// Where each import leads, in the first place of its file where it leads anywhere.
    pub(super) import_targets: FxHashMap<(FileId, ImportIndex), ImportTarget>,
}

pub(super) struct Crate<'a> {
    pub(super) root: ModuleId,
    pub(super) package: Option<PackageId>,
    pub(super) is_edition_2015: bool,
    /// Whether its first file is only the top of what could be found, so that `crate::` is unknown.
    pub(super) lacks_root: bool,
    /// The names that an `extern crate` in the root gives to all modules, and their crates' names.
    pub(super) extern_aliases: FxHashMap<&'a str, &'a str>,
    /// The crates that `#[macro_use] extern crate` names.
    pub(super) macro_sources: Vec<&'a str>,
    /// The `macro_rules!` of each name, in the order of the text.
    pub(super) textual_macros: FxHashMap<&'a str, SmallVec<[TextualMacro; 1]>>,
}

/// A module, or a block that declares items.
pub(super) struct Module {
    pub(super) crate_: usize,
    pub(super) file: FileId,
    pub(super) parent: Option<ModuleId>,
    /// The number of modules and blocks around it.
    pub(super) depth: u32,
    /// One of those, chosen so that any other is a logarithmic number of steps away.
    pub(super) shortcut: ModuleId,
    pub(super) is_block: bool,
    pub(super) globs: Vec<Binding>,
    /// The last moment at which a `macro_rules!` that is defined in it can be seen.
    pub(super) macros_end: Moment,
}

/// A position in the text of all crates, as if each `mod x;` were replaced by its file.
pub(super) type Moment = u32;

pub(super) struct TextualMacro {
    pub(super) symbol: SymbolId,
    pub(super) defined_at: Moment,
    /// The innermost module or block around it that has no `#[macro_use]`.
    pub(super) confined_to: ModuleId,
    pub(super) is_conditional: bool,
}

pub(super) struct Placement {
    /// The open module and the moment before each of the file's entries, and after the last.
    pub(super) sites: Vec<(ModuleId, Moment)>,
    /// The position in [`Modules::uses`] of each of the file's imports that is a `use`.
    pub(super) uses: Vec<Option<usize>>,
    pub(super) is_test: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Binding {
    pub(super) source: Source,
    /// The module inside which it can be seen, or none if it is public.
    pub(super) visible_in: Option<ModuleId>,
    pub(super) is_conditional: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Source {
    Item(SymbolId, Namespace),
    Module(ModuleId),
    /// A position in [`Modules::uses`].
    Use(usize),
    /// A macro call in this file mentions the name, and may define it.
    Generated(FileId),
    /// A `mod x;` whose file is missing.
    MissingModule,
}

/// A leaf of a `use`, or an `extern crate`.
pub(super) struct Use<'a> {
    pub(super) file: FileId,
    pub(super) import: ImportIndex,
    pub(super) module: ModuleId,
    pub(super) moment: Moment,
    pub(super) is_extern_crate: bool,
    pub(super) is_reexport: bool,
    /// The dotted path of what it brings in from outside the repository.
    pub(super) outside_path: String,
    /// What it brings into each namespace, once that is known.
    pub(super) targets: Option<[Vec<Target<'a>>; 3]>,
}

/// What a name can stand for. Several are `cfg` twins.
pub(super) type Targets<'a> = SmallVec<[Target<'a>; 1]>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target<'a> {
    Module(ModuleId),
    Item(SymbolId),
    /// Something in the crate that the code calls by this name, and the `use` whose
    /// [`Use::outside_path`] it has, unless it is the crate itself.
    External(&'a str, Option<usize>),
    /// Something that a macro call in this file makes.
    Generated(FileId),
    /// What an unresolved import stands for.
    Unknown,
}

impl Target<'_> {
    pub(super) fn item(self) -> Option<SymbolId> {
        if let Target::Item(symbol) = self { Some(symbol) } else { None }
    }

    /// Whether its definition was read, so that its namespace is known.
    pub(super) fn is_written(self) -> bool {
        matches!(self, Target::Module(_) | Target::Item(_))
    }
}

impl<'a> Modules<'a> {
    pub(super) fn new(project: &'a Project<'a>, files: &[FileId], details: &[Details]) -> Self {
        let cargo = Cargo::new(project);
        let mut modules = Modules {
            project,
            libraries: vec![None; cargo.packages.len()],
            cargo,
            crates: Vec::new(),
            modules: Vec::new(),
            placements: std::iter::repeat_with(Vec::new).take(project.file_count()).collect(),
            bindings: FxHashMap::default(),
            declared_names: FxHashSet::default(),
            variants: FxHashMap::default(),
            uses: Vec::new(),
            import_targets: FxHashMap::default(),
        };
        super::trees::build(&mut modules, files, details);
        modules.resolve_uses();
        modules
    }

    pub(super) fn module(&self, id: ModuleId) -> &Module {
        &self.modules[id.0 as usize]
    }

    pub(super) fn crate_of(&self, module: ModuleId) -> &Crate<'a> {
        &self.crates[self.module(module).crate_]
    }

    /// The module itself and all around it, blocks too.
    pub(super) fn ancestry(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        std::iter::successors(Some(module), |&inner| self.module(inner).parent)
    }

    /// What `self` means in a module or block.
    pub(super) fn named_module(&self, scope: ModuleId) -> ModuleId {
        self.ancestry(scope).find(|&module| !self.module(module).is_block).unwrap_or(scope)
    }

    /// What `super` means in a module or block.
    pub(super) fn parent_module(&self, scope: ModuleId) -> Option<ModuleId> {
        Some(self.named_module(self.module(self.named_module(scope)).parent?))
    }

    /// The innermost module that is or holds both. Different crates have none.
    pub(super) fn common_module(
        &self,
        mut first: ModuleId,
        mut second: ModuleId,
    ) -> Option<ModuleId> {
        while first != second {
            if self.module(first).depth < self.module(second).depth {
                std::mem::swap(&mut first, &mut second);
            }
            let (deeper, other) = (self.module(first), self.module(second));
            let parent = deeper.parent?;
            if deeper.depth > other.depth {
                let overshoots = self.module(deeper.shortcut).depth < other.depth;
                first = if overshoots { parent } else { deeper.shortcut };
            } else if deeper.shortcut == other.shortcut {
                (first, second) = (parent, other.parent?);
            } else {
                (first, second) = (deeper.shortcut, other.shortcut);
            }
        }
        Some(first)
    }

    /// The shortcut of a new child of `parent`: two hops of equal length merge into one.
    pub(super) fn shortcut_below(&self, parent: ModuleId) -> ModuleId {
        let near = self.module(parent);
        let middle = self.module(near.shortcut);
        let far = self.module(middle.shortcut);
        if near.depth - middle.depth == middle.depth - far.depth { middle.shortcut } else { parent }
    }

    pub(super) fn outside_path(&self, target: Target<'a>) -> Option<&str> {
        let Target::External(name, named_by) = target else { return None };
        Some(named_by.map_or(name, |index| &self.uses[index].outside_path))
    }

    /// Keeps the best outcome of an import whose file has several places.
    pub(super) fn note_import(&mut self, file: FileId, import: ImportIndex, target: ImportTarget) {
        let kept = self.import_targets.entry((file, import)).or_insert_with(|| target.clone());
        if matches!(kept, ImportTarget::Unresolved(_))
            && !matches!(target, ImportTarget::Unresolved(_))
        {
            *kept = target;
        }
    }
}
