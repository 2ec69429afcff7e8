//! Resolves every `use`, each after those that it depends on.

use codelore_facts::{ImportTarget, Takes};
use smallvec::SmallVec;

use super::cargo::Dependency;
use super::lookup::{Lookup, add};
use super::modules::{Modules, Target, Targets, Use};

use crate::details::Namespace;

/// Each round ends the waiting of every `use` that has an answer so far, so few are ever needed.
const MOST_ROUNDS: usize = 64;
const LONGEST_PATH: usize = 256;

struct Attempt<'a> {
    targets: [Targets<'a>; 3],
    outcome: ImportTarget,
    outside_path: String,
    waits_for: Option<usize>,
}

impl<'a> Modules<'a> {
    pub(super) fn resolve_uses(&mut self) {
        let mut waiters: Vec<Vec<usize>> = vec![Vec::new(); self.uses.len()];
        let mut ready: Vec<usize> = (0..self.uses.len()).rev().collect();
        // Globs go first. A name that comes through many would else be looked for anew after each.
        ready.sort_by_cached_key(|&index| {
            let Use { file, import, .. } = self.uses[index];
            self.project.facts(file).import(import).takes == Takes::Everything
        });
        for round in 0..=MOST_ROUNDS {
            while let Some(index) = ready.pop() {
                if self.uses[index].targets.is_none() {
                    let attempt = self.attempt(index);
                    match attempt.waits_for {
                        Some(other) => waiters[other].push(index),
                        None => {
                            self.settle(index, attempt);
                            ready.append(&mut waiters[index]);
                        }
                    }
                }
            }
            // The rest wait for each other, as globs often do. The surest answers go first.
            let stuck = (0..self.uses.len()).filter(|&index| self.uses[index].targets.is_none());
            let attempts: Vec<_> = stuck.map(|index| (index, self.attempt(index))).collect();
            let Some(best) = attempts.iter().map(|(_, attempt)| attempt.certainty()).max() else {
                break;
            };
            for (index, attempt) in attempts {
                if attempt.certainty() == best || round == MOST_ROUNDS {
                    self.settle(index, attempt);
                    ready.append(&mut waiters[index]);
                }
            }
        }
    }

    /// Whether it is an outside module of which a `use` takes all names.
    pub(super) fn is_glob(&self, target: Target<'a>) -> bool {
        let Target::External(_, Some(index)) = target else { return false };
        let Use { file, import, .. } = self.uses[index];
        self.project.facts(file).import(import).takes == Takes::Everything
    }

    fn settle(&mut self, index: usize, mut attempt: Attempt<'a>) {
        for target in attempt.targets.iter_mut().flatten() {
            if let Target::External(_, named_by) = target {
                *named_by = Some(index);
            }
        }
        self.uses[index].outside_path = attempt.outside_path;
        self.uses[index].targets = Some(attempt.targets.map(Targets::into_vec));
        self.note_import(self.uses[index].file, self.uses[index].import, attempt.outcome);
    }

    fn attempt(&self, index: usize) -> Attempt<'a> {
        let use_ = &self.uses[index];
        let lookup = Lookup::new(self, Some(index));
        let mut walk = Walk { modules: self, use_, lookup, outside_path: String::new() };
        let (targets, outcome) = walk.run().unwrap_or_else(|reason| {
            (
                Namespace::ALL.map(|_| Targets::from([Target::Unknown])),
                ImportTarget::Unresolved(reason),
            )
        });
        Attempt {
            targets,
            outcome,
            outside_path: walk.outside_path,
            waits_for: walk.lookup.waits_for,
        }
    }
}

impl Attempt<'_> {
    fn certainty(&self) -> u8 {
        match self.outcome {
            ImportTarget::Unresolved(_) => 0,
            _ if self.targets.iter().flatten().any(|target| target.is_written()) => 2,
            _ => 1,
        }
    }
}

/// Follows the path of one `use`.
struct Walk<'modules, 'a> {
    modules: &'modules Modules<'a>,
    use_: &'modules Use<'a>,
    lookup: Lookup<'modules, 'a>,
    /// Empty until the path has left the repository.
    outside_path: String,
}

impl<'a> Walk<'_, 'a> {
    fn run(&mut self) -> Result<([Targets<'a>; 3], ImportTarget), String> {
        let facts = self.modules.project.facts(self.use_.file);
        let import = facts.import(self.use_.import);
        let specifier = facts.name(import.specifier);
        let mut names: SmallVec<[&str; 8]> =
            specifier.split("::").filter(|it| !it.is_empty()).collect();
        if let Takes::Name(name) = import.takes {
            names.push(facts.name(name));
        }
        let is_alone =
            import.takes == Takes::Module && names.len() == 1 && !self.use_.is_extern_crate;
        let takes_all_namespaces = is_alone || matches!(import.takes, Takes::Name(_));
        let mut targets: [Targets<'a>; 3] = Default::default();
        targets[0].push(Target::Module(self.modules.crate_of(self.use_.module).root));
        let mut package = None;
        for (position, &name) in names.iter().enumerate() {
            let is_last = position + 1 == names.len();
            let namespaces = &Namespace::ALL[..if is_last && takes_all_namespaces { 3 } else { 1 }];
            if position == 0 {
                targets = self.first(name, namespaces, specifier.starts_with("::"))?;
                let mut all = targets.iter().flatten();
                if let Some(&Target::External(name, _)) =
                    all.next().filter(|_| all.all(|it| !it.is_written()))
                {
                    package = Some(self.package_name(name));
                }
            } else {
                let owners = std::mem::take(&mut targets[0]);
                targets = self.next(&owners, name, namespaces, is_last).ok_or_else(|| {
                    let module = names[..position].join("::");
                    format!("`{module}` has no `{name}`, unless a macro makes it")
                })?;
            }
            self.follow_outside(&targets, name);
        }
        if targets.iter().flatten().all(|&target| target == Target::Unknown) {
            return Err(self.why_unknown(names.first().copied().unwrap_or_default()));
        }
        let outcome = package.map_or_else(|| self.internal(&targets), ImportTarget::External);
        Ok((targets, outcome))
    }

    fn follow_outside(&mut self, targets: &[Targets<'a>; 3], name: &str) {
        let outside = |&target: &Target<'a>| Some((target, self.modules.outside_path(target)?));
        self.outside_path = match targets.iter().flatten().find_map(outside) {
            None => String::new(),
            Some(_) if !self.outside_path.is_empty() => format!("{}.{name}", self.outside_path),
            // It is a glob's module, or the prelude, that is taken to have the name.
            Some((target, path))
                if self.modules.is_glob(target)
                    || matches!(name, "Option" | "Result") && path == "std" =>
            {
                format!("{path}.{name}")
            }
            Some((_, path)) => path.to_owned(),
        };
        // Each `use` of a chain may make it longer.
        self.outside_path.truncate(self.outside_path.floor_char_boundary(LONGEST_PATH));
    }

    fn first(
        &mut self,
        name: &'a str,
        namespaces: &[Namespace],
        is_global: bool,
    ) -> Result<[Targets<'a>; 3], String> {
        let Use { module, moment, is_extern_crate, .. } = *self.use_;
        let crate_ = self.modules.crate_of(module);
        let is_keyword = matches!(name, "self" | "super" | "crate");
        let is_global = is_global || crate_.is_edition_2015 && !is_keyword;
        let mut targets: [Targets<'a>; 3] = Default::default();
        for &namespace in namespaces {
            targets[namespace as usize] = match namespace {
                _ if is_extern_crate => Targets::from([self.modules.declared_crate(module, name)]),
                Namespace::Value | Namespace::Macro if is_keyword => continue,
                _ if is_global => self.lookup.global(module, name, namespace),
                Namespace::Macro => self.lookup.macro_in_scope(module, moment, name),
                _ => self.lookup.in_scope(module, name, namespace),
            };
        }
        if targets.iter().all(Targets::is_empty) {
            let fallback = match name {
                "Option" | "Result" => Some(Target::External("std", None)),
                // With no manifest there is no list of dependencies to check a name against.
                _ if crate_.package.is_none() && !name.starts_with(char::is_uppercase) => {
                    Some(Target::External(name, None))
                }
                _ if self.package_with_library(name).is_some() => {
                    Some(Target::External(name, None))
                }
                _ => self.lookup.last_resort,
            };
            let reason = || format!("`{name}` is neither in scope nor a dependency in Cargo.toml");
            fill(&mut targets, namespaces, fallback.ok_or_else(reason)?);
        }
        Ok(targets)
    }

    fn next(
        &mut self,
        owners: &[Target<'a>],
        name: &'a str,
        namespaces: &[Namespace],
        is_last: bool,
    ) -> Option<[Targets<'a>; 3]> {
        let mut targets: [Targets<'a>; 3] = Default::default();
        for &owner in owners {
            self.lookup.last_resort = self.lookup.external_twin;
            let mut found: [Targets<'a>; 3] = Default::default();
            // Visibility only chooses among namesakes, as a macro may have changed it.
            for viewer in [Some(self.use_.module), None].into_iter().skip(usize::from(!is_last)) {
                if found.iter().all(Targets::is_empty) {
                    for &namespace in namespaces {
                        found[namespace as usize] =
                            self.lookup.inside(owner, name, namespace, viewer);
                    }
                }
            }
            if let Some(fallback) =
                self.lookup.last_resort.filter(|_| found.iter().all(Targets::is_empty))
            {
                fill(&mut found, namespaces, fallback);
            }
            for (all, found) in targets.iter_mut().zip(found) {
                found.into_iter().for_each(|target| add(all, target));
            }
        }
        (!targets.iter().all(Targets::is_empty)).then_some(targets)
    }

    /// Items make their own edges. The files here hold what has no definition, or a module that is
    /// passed on as a whole.
    fn internal(&self, targets: &[Targets<'a>; 3]) -> ImportTarget {
        let files = targets[0].iter().filter_map(|&target| match target {
            Target::Module(module) if self.use_.is_reexport => {
                Some(self.modules.module(module).file)
            }
            Target::Generated(file) if targets.iter().flatten().all(|it| !it.is_written()) => {
                Some(file)
            }
            _ => None,
        });
        let files: SmallVec<_> = files.collect();
        if files.is_empty() { ImportTarget::Internal } else { ImportTarget::Files(files) }
    }

    fn listed_dependency(&self, name: &str) -> Option<&Dependency> {
        let package = self.modules.crate_of(self.use_.module).package?;
        self.modules.cargo.packages[package.0].dependencies.get(name)
    }

    /// A package may name its library otherwise, as `md-5` does with `md5`. Its manifest is not at
    /// hand, so this is the dependency whose name differs only by `-`, `rs`, `rust` or `lib`.
    fn package_with_library(&self, name: &str) -> Option<&str> {
        let package = self.modules.crate_of(self.use_.module).package?;
        let core = |name: &str| -> String {
            name.split(['-', '_']).filter(|word| !matches!(*word, "rs" | "rust" | "lib")).collect()
        };
        let dependencies = self.modules.cargo.packages[package.0].dependencies.values();
        let packages = dependencies.filter_map(|dependency| match dependency {
            Dependency::External(package) => Some(package.as_str()),
            _ => None,
        });
        packages.filter(|package| core(package) == core(name)).min()
    }

    fn package_name(&self, name: &str) -> String {
        match self.listed_dependency(name) {
            Some(Dependency::External(package)) => package.clone(),
            _ if matches!(name, "std" | "core" | "alloc") => name.to_owned(),
            _ => self.package_with_library(name).unwrap_or(name).to_owned(),
        }
    }

    fn why_unknown(&self, first: &str) -> String {
        let lacks_root = self.modules.crate_of(self.use_.module).lacks_root;
        match self.listed_dependency(first) {
            Some(Dependency::Missing(folder)) => format!("there is no package in {folder}"),
            Some(Dependency::Local(package)) if self.modules.libraries[package.0].is_none() => {
                format!("the package `{first}` has no library")
            }
            _ if lacks_root && matches!(first, "crate" | "super") => {
                "the root of this crate is not in the repository".to_owned()
            }
            _ => "the path goes through a missing module or an unresolved import".to_owned(),
        }
    }
}

fn fill<'a>(targets: &mut [Targets<'a>; 3], namespaces: &[Namespace], target: Target<'a>) {
    namespaces.iter().for_each(|&namespace| targets[namespace as usize].push(target));
}
