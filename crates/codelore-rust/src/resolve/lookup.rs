//! Finds a name in a module or from a scope, by rustc's order of precedence.

use codelore_facts::{ModuleId, Space, SymbolId};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::cargo::Dependency;
use super::modules::{Binding, Modules, Moment, Source, Target, Targets};
use crate::details::Namespace;

/// More `cfg` twins than this are no longer an answer.
pub(super) const MOST_TWINS: usize = 32;

/// One or more lookups, and what they met on their way.
pub(super) struct Lookup<'modules, 'a> {
    modules: &'modules Modules<'a>,
    /// The `use` that is being resolved, which cannot see itself.
    asking_use: Option<usize>,
    /// A `use` that is not resolved yet and might have changed the answer.
    pub(super) waits_for: Option<usize>,
    /// Whether a `use` made the name visible.
    pub(super) is_imported: bool,
    /// What the name may be if it is nothing else: made by a macro, or from an external glob.
    pub(super) last_resort: Option<Target<'a>>,
    /// Something external that a name stands for under some `cfg`.
    pub(super) external_twin: Option<Target<'a>>,
}

/// The module from which a binding must be visible. With none, it must be public.
type Viewer = Option<ModuleId>;

impl<'modules, 'a> Lookup<'modules, 'a> {
    pub(super) fn new(modules: &'modules Modules<'a>, asking_use: Option<usize>) -> Self {
        Lookup {
            modules,
            asking_use,
            waits_for: None,
            is_imported: false,
            last_resort: None,
            external_twin: None,
        }
    }

    /// The first name of a path that is written in `scope`.
    pub(super) fn in_scope(
        &mut self,
        scope: ModuleId,
        name: &'a str,
        namespace: Namespace,
    ) -> Targets<'a> {
        let modules = self.modules;
        match name {
            "crate" if modules.crate_of(scope).lacks_root => {
                return Targets::from([Target::Unknown]);
            }
            "crate" => return Targets::from([Target::Module(modules.crate_of(scope).root)]),
            "self" => return Targets::from([Target::Module(modules.named_module(scope))]),
            "super" => return self.parent_of(scope),
            _ => {}
        }
        let crate_named =
            || modules.extern_crate(scope, name).filter(|_| namespace == Namespace::Type);
        for module in modules.ancestry(scope) {
            // In a `use`, a glob cannot hide a crate, so there is no need to wait for the globs.
            if self.asking_use.is_some()
                && !modules.module(module).is_block
                && !modules.bindings.contains_key(&(module, name))
                && let Some(target) = crate_named()
            {
                return Targets::from([target]);
            }
            let found = self.in_module(module, name, namespace, Some(module));
            if !found.is_empty() {
                return found;
            }
            if !modules.module(module).is_block {
                break;
            }
        }
        crate_named().into_iter().collect()
    }

    /// The first name of a path that starts with `::`, or of a `use` in the 2015 edition.
    pub(super) fn global(
        &mut self,
        scope: ModuleId,
        name: &'a str,
        namespace: Namespace,
    ) -> Targets<'a> {
        let crate_ = self.modules.crate_of(scope);
        let mut found = Targets::new();
        if crate_.is_edition_2015 {
            found = self.in_module(crate_.root, name, namespace, Some(crate_.root));
        }
        if found.is_empty() && namespace == Namespace::Type {
            found.extend(self.modules.extern_crate(scope, name));
        }
        found
    }

    /// A macro that is named alone at `moment`.
    pub(super) fn macro_in_scope(
        &mut self,
        scope: ModuleId,
        moment: Moment,
        name: &'a str,
    ) -> Targets<'a> {
        let modules = self.modules;
        let mut found = self.textual_macros(scope, moment, name);
        if found.is_empty() {
            found = self.in_scope(scope, name, Namespace::Macro);
        }
        for &source in &modules.crate_of(scope).macro_sources {
            if found.is_empty()
                && let Some(Target::Module(root)) = modules.dependency(scope, source)
            {
                found = self.in_module(root, name, Namespace::Macro, None);
            }
        }
        found
    }

    /// A name inside whatever `owner` is. Only modules and enums have names for a `use` to take.
    pub(super) fn inside(
        &mut self,
        owner: Target<'a>,
        name: &'a str,
        namespace: Namespace,
        viewer: Option<ModuleId>,
    ) -> Targets<'a> {
        match owner {
            Target::Module(module) if name == "super" => self.parent_of(module),
            Target::Module(module) => {
                self.in_module(module, name, namespace, viewer.or(Some(module)))
            }
            Target::Item(owner) => self.variant(owner, name, namespace).into_iter().collect(),
            _ => Targets::from([owner]),
        }
    }

    fn parent_of(&self, scope: ModuleId) -> Targets<'a> {
        Targets::from([self.modules.parent_module(scope).map_or(Target::Unknown, Target::Module)])
    }

    /// The latest `macro_rules!` of that name that is in view, and those that it may not replace.
    fn textual_macros(&self, scope: ModuleId, moment: Moment, name: &'a str) -> Targets<'a> {
        let mut found = Targets::new();
        let all = self.modules.crate_of(scope).textual_macros.get(name).map_or(&[][..], |all| all);
        for it in all[..all.partition_point(|it| it.defined_at <= moment)].iter().rev() {
            if moment < self.modules.module(it.confined_to).macros_end {
                add(&mut found, Target::Item(it.symbol));
                if !it.is_conditional {
                    break;
                }
            }
        }
        found
    }

    /// A module's own bindings of the name, or else those that its globs lead to.
    fn in_module(
        &mut self,
        start: ModuleId,
        name: &'a str,
        namespace: Namespace,
        viewer: Viewer,
    ) -> Targets<'a> {
        let modules = self.modules;
        let mut found = Targets::new();
        if self.asking_use.is_none() && !modules.declared_names.contains(name) {
            return found;
        }
        let mut pending: SmallVec<[(ModuleId, Viewer); 8]> =
            SmallVec::from_slice(&[(start, viewer)]);
        let mut seen = FxHashSet::default();
        while let Some((module, viewer)) = pending.pop() {
            let before = found.len();
            let hidden = self.own(module, name, namespace, viewer, &mut found);
            self.is_imported |= module != start && found.len() > before;
            let globs = modules.module(module).globs.iter();
            for glob in globs.filter(|glob| !hidden.hides(glob) && modules.can_see(viewer, glob)) {
                let Source::Use(index) = glob.source else { continue };
                for &target in self.use_targets(index, Namespace::Type) {
                    match target {
                        Target::Module(next) => {
                            // Each module on the way imports only what it can see itself.
                            let viewer = viewer.and_then(|it| modules.common_module(it, module));
                            if seen.insert((next, viewer)) {
                                pending.push((next, viewer));
                            }
                        }
                        Target::Item(owner) => {
                            if let Some(variant) = self.variant(owner, name, namespace) {
                                self.is_imported = true;
                                add(&mut found, variant);
                            }
                        }
                        _ => _ = self.last_resort.get_or_insert(target),
                    }
                }
            }
        }
        found
    }

    /// Adds the visible bindings of the module itself, and says which of its globs they hide.
    fn own(
        &mut self,
        module: ModuleId,
        name: &'a str,
        namespace: Namespace,
        viewer: Viewer,
        found: &mut Targets<'a>,
    ) -> Hidden {
        let modules = self.modules;
        let mut hidden = Hidden::None;
        for binding in modules.bindings.get(&(module, name)).into_iter().flatten() {
            let targets = match binding.source {
                Source::Item(symbol, own) if own == namespace => &[Target::Item(symbol)][..],
                Source::Module(inner) if namespace == Namespace::Type => &[Target::Module(inner)],
                Source::MissingModule if namespace == Namespace::Type => &[Target::Unknown],
                Source::Use(index) => self.use_targets(index, namespace),
                Source::Generated(file) => {
                    self.last_resort = Some(Target::Generated(file));
                    continue;
                }
                _ => continue,
            };
            if targets.is_empty() {
                continue;
            }
            hidden = hidden.max(if binding.is_conditional {
                Hidden::Unconditional
            } else {
                Hidden::All
            });
            if modules.can_see(viewer, binding) {
                self.is_imported |= matches!(binding.source, Source::Use(_));
                if let [external @ Target::External(..)] = *targets
                    && binding.is_conditional
                {
                    self.external_twin = Some(external);
                }
                targets.iter().for_each(|&target| add(found, target));
            }
        }
        if hidden == Hidden::None && modules.bindings.contains_key(&(module, "*")) {
            self.last_resort.get_or_insert(Target::Generated(modules.module(module).file));
        }
        hidden
    }

    fn use_targets(&mut self, index: usize, namespace: Namespace) -> &'modules [Target<'a>] {
        let targets = self.modules.uses[index].targets.as_ref();
        if targets.is_none() && self.asking_use != Some(index) {
            self.waits_for = self.waits_for.max(Some(index));
        }
        targets.map_or(&[], |targets| &targets[namespace as usize])
    }

    fn variant(&self, owner: SymbolId, name: &'a str, namespace: Namespace) -> Option<Target<'a>> {
        let variant = self.modules.variants.get(&(owner, name));
        variant.filter(|_| namespace != Namespace::Macro).copied().map(Target::Item)
    }
}

/// Which globs of a module cannot supply a name, because the module binds it itself.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Hidden {
    None,
    /// A glob under a `cfg` may be the twin of a binding under another.
    Unconditional,
    All,
}

impl Hidden {
    fn hides(self, glob: &Binding) -> bool {
        self == Hidden::All || self == Hidden::Unconditional && !glob.is_conditional
    }
}

/// An external import is taken to be in all namespaces, so it gives way to what is written.
pub(super) fn add<'a>(targets: &mut Targets<'a>, target: Target<'a>) {
    if target.is_written() {
        targets.retain(|kept| kept.is_written());
    }
    let is_new = targets.is_empty() || target.is_written() && !targets.contains(&target);
    if is_new && targets.len() < MOST_TWINS {
        targets.push(target);
    }
}

impl<'a> Modules<'a> {
    /// The crate that all modules around `scope` know by this name.
    pub(super) fn extern_crate(&self, scope: ModuleId, name: &'a str) -> Option<Target<'a>> {
        match self.crate_of(scope).extern_aliases.get(name) {
            Some(&original) => Some(self.declared_crate(scope, original)),
            None => self.dependency(scope, name),
        }
    }

    /// The crate that `extern crate name` loads. One that is not listed comes with the compiler.
    pub(super) fn declared_crate(&self, scope: ModuleId, name: &'a str) -> Target<'a> {
        self.dependency(scope, name).unwrap_or(Target::External(name, None))
    }

    /// The crate that Cargo or the compiler provides under this name.
    pub(super) fn dependency(&self, scope: ModuleId, name: &'a str) -> Option<Target<'a>> {
        let crate_ = self.crate_of(scope);
        if name == "self" {
            return Some(Target::Module(crate_.root));
        }
        let listed = crate_.package.and_then(|id| {
            let package = &self.cargo.packages[id.0];
            match package.dependencies.get(name) {
                Some(Dependency::Local(other)) => {
                    Some(self.libraries[other.0].map_or(Target::Unknown, Target::Module))
                }
                Some(Dependency::External(_)) => Some(Target::External(name, None)),
                Some(Dependency::Missing(_)) => Some(Target::Unknown),
                None if package.library_name == name => self.libraries[id.0].map(Target::Module),
                None => None,
            }
        });
        let is_standard = matches!(name, "std" | "core" | "alloc" | "proc_macro" | "test");
        listed.or_else(|| is_standard.then_some(Target::External(name, None)))
    }

    /// The outside modules that globs bring into `scope`, and for macros those of `#[macro_use]`.
    pub(super) fn outside_globs(&self, scope: ModuleId, space: Space) -> Vec<&str> {
        let blocks = self.ancestry(scope).take_while(|&module| self.module(module).is_block);
        let mut pending: Vec<ModuleId> = blocks.chain([self.named_module(scope)]).collect();
        let (mut seen, mut paths) = (FxHashSet::default(), Vec::new());
        while let Some(module) = pending.pop() {
            let globs = self.module(module).globs.iter();
            for glob in globs.filter(|glob| self.can_see(Some(scope), glob)) {
                let Source::Use(index) = glob.source else { continue };
                let targets = self.uses[index].targets.iter();
                for &target in targets.flat_map(|all| &all[Namespace::Type as usize]) {
                    match target {
                        Target::Module(next) => pending.extend(seen.insert(next).then_some(next)),
                        _ => paths.extend(self.outside_path(target)),
                    }
                }
            }
        }
        paths.extend(self.crate_of(scope).macro_sources.iter().filter(|_| space == Space::Macro));
        paths
    }

    fn can_see(&self, viewer: Viewer, binding: &Binding) -> bool {
        binding.visible_in.is_none_or(|limit| {
            viewer.is_some_and(|viewer| self.common_module(viewer, limit) == Some(limit))
        })
    }
}
