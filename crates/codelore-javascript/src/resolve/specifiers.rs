//! Where a specifier leads: by relative path, by alias, or through a package.

use codelore_facts::{FileId, ImportTarget, Project, paths};
use rustc_hash::FxHashMap;

use super::bundlers::Bundlers;
use super::exports;
use super::files::{Files, Wanted};
use super::glob;
use super::import_maps::{ImportMaps, Mapped};
use super::nuxt::Layers;
use super::outside::{by_scheme, is_builtin, is_package_name};
use super::packages::{Installed, Package, Packages, split_specifier};
use super::search::Search;
use super::tsconfig::{Config, Configs, Resolution};
use crate::{Details, Form};

/// All that the manifests of a repository say about finding modules.
pub(super) struct Layout<'a> {
    pub(super) files: Files<'a>,
    pub(super) packages: Packages<'a>,
    pub(super) configs: Configs<'a>,
    pub(super) import_maps: ImportMaps<'a>,
    pub(super) layers: Layers<'a>,
    bundlers: Bundlers<'a>,
}

impl<'a> Layout<'a> {
    pub(super) fn new(project: &'a Project<'a>, modules: &[(FileId, &Details)]) -> Layout<'a> {
        let packages = Packages::new(project);
        let configs = Configs::new(project, &packages);
        let layers = Layers::new(project, &packages, modules);
        let bundlers = Bundlers::new(project, &packages, &layers, modules);
        let import_maps = ImportMaps::new(project);
        Layout { files: Files { project }, packages, configs, import_maps, layers, bundlers }
    }

    /// The folder that a pattern in `file` starts at, which may be written with an alias.
    pub(super) fn folder(&self, file: FileId, written: &str) -> Option<String> {
        let project = self.files.project;
        let (path, folder) = (project.path(file), paths::parent(project.path(file)));
        if is_relative(written) {
            return paths::join(folder, written);
        }
        let config = self.configs.around(folder).find(|config| config.owns(path));
        let request = Request { layout: self, path, folder, config, form: Form::Computed };
        let (written, config) = (format!("{written}/"), config.or_else(|| request.nearby_config()));
        let mut found = mapped_paths(config.into_iter().flat_map(|it| &it.paths), &written);
        found.extend(request.bundler_paths(written.strip_suffix("//").map_or(&written, |_| "/")));
        found.extend(config.and_then(|it| paths::join(it.base_url.as_ref()?, &written)));
        found.extend(self.bundlers.rooted(folder, &written));
        found.into_iter().find(|folder| project.is_folder(folder))
    }

    /// Where each import of a file leads.
    pub(super) fn targets(&self, file: FileId, forms: &[Form]) -> Vec<ImportTarget> {
        let (facts, path) = (self.files.project.facts(file), self.files.project.path(file));
        let folder = paths::parent(path);
        let config = self.configs.around(folder).find(|config| config.owns(path));
        let mut known = FxHashMap::default();
        let imports = facts.imports.iter().zip(forms);
        let target = |(import, &form): (&codelore_facts::Import, &Form)| {
            let request = Request { layout: self, path, folder, config, form };
            let resolve = || request.target(facts.name(import.specifier));
            known.entry((import.specifier, form)).or_insert_with(resolve).clone()
        };
        imports.map(target).collect()
    }
}

/// One import, with all that decides its meaning.
struct Request<'request, 'a> {
    layout: &'request Layout<'a>,
    path: &'a str,
    folder: &'a str,
    /// The configuration that owns the importing file.
    config: Option<&'request Config>,
    form: Form,
}

impl<'a> Request<'_, 'a> {
    fn target(&self, written: &str) -> ImportTarget {
        if self.form == Form::Computed {
            return unresolved("the path is computed when the code runs or is bundled");
        }
        // Bundlers allow `loader!./file` and `./file?query`.
        let specifier = written.rsplit('!').next().unwrap_or(written);
        let specifier = specifier.split('?').next().unwrap_or(specifier);
        if let Some((_, installed)) = specifier.rsplit_once("node_modules/") {
            ImportTarget::External(split_specifier(installed).0.to_owned())
        } else if specifier.is_empty() {
            unresolved("the specifier is empty")
        } else if is_relative(specifier)
            || self.form == Form::Path && !specifier.starts_with('/') && !specifier.contains(':')
        {
            self.relative(specifier)
        } else {
            self.by_import_map(specifier).unwrap_or_else(|| self.bare(specifier))
        }
    }

    fn by_import_map(&self, specifier: &str) -> Option<ImportTarget> {
        Some(match self.layout.import_maps.find(self.path, specifier)? {
            Mapped::Path(path) => (self.search(|search| search.path(&path)))
                .unwrap_or_else(|| unresolved(format!("no file matches `{path}`"))),
            Mapped::Address(address) => match self.bare(&address) {
                // The name in the map says more than a host such as `deno.land`.
                ImportTarget::External(_) if by_scheme(specifier).is_none() => {
                    ImportTarget::External(split_specifier(specifier).0.to_owned())
                }
                target => target,
            },
        })
    }

    /// Deno takes `jsr:@scope/name@1/part` from the workspace, if that has such a member.
    fn by_workspace(&self, specifier: &str, name: &str) -> Option<ImportTarget> {
        let inner = split_specifier(specifier.strip_prefix("jsr:")?.trim_start_matches('/')).1;
        Some(self.in_package(self.layout.packages.member(self.folder, name)?, inner))
    }

    /// Makes the searches in the order that this form of import needs.
    fn search(
        &self,
        mut find: impl FnMut(&Search<'_, 'a>) -> Option<FileId>,
    ) -> Option<ImportTarget> {
        let defaults = Config::default();
        let config = self.config.unwrap_or(&defaults);
        let is_commonjs = || match paths::extension(self.path) {
            Some("cts" | "cjs") => true,
            Some("mts" | "mjs") => false,
            _ => {
                let package = self.layout.packages.around(self.folder).next();
                config.resolution == Resolution::Node
                    && package.and_then(|it| it.text("type")) != Some("module")
            }
        };
        let is_require = self.form == Form::Require || self.form != Form::Dynamic && is_commonjs();

        let order = &[Wanted::Code, Wanted::Types, Wanted::Anything]
            [usize::from(self.form == Form::Type)..];
        let layout = self.layout;
        let mut searches =
            order.iter().map(|&wanted| Search { layout, wanted, is_require, config });
        searches.find_map(|search| find(&search)).map(|file| ImportTarget::Files([file].into()))
    }

    fn relative(&self, specifier: &str) -> ImportTarget {
        let Some(path) = paths::join(self.folder, specifier) else {
            return unresolved("the path leads out of the folder that is being read");
        };
        let names_folder = matches!(paths::file_name(specifier), "" | "." | "..");
        let found = self.search(|search| {
            let load =
                |path: &str| if names_folder { search.folder(path) } else { search.path(path) };
            load(&path).or_else(|| {
                let roots = &self.config?.root_dirs;
                let inner = roots
                    .iter()
                    .filter_map(|root| paths::below(root, &path))
                    .min_by_key(|it| it.len())?;
                roots.iter().find_map(|root| load(&paths::child(root, inner)))
            })
        });
        found.or_else(|| self.search(|search| search.unbuilt(&path))).unwrap_or_else(|| {
            if paths::stem(&path) == "$types" {
                return ImportTarget::External("@sveltejs/kit".to_owned());
            }
            unresolved(format!("no file matches `{path}`"))
        })
    }

    fn bare(&self, specifier: &str) -> ImportTarget {
        let (name, inner) = split_specifier(specifier);
        let packages = &self.layout.packages;
        if let Some(found) = self.config.and_then(|config| self.by_config(config, specifier)) {
            return found;
        } else if let Some(package) = by_scheme(specifier) {
            return self
                .by_workspace(specifier, &package)
                .unwrap_or(ImportTarget::External(package));
        }
        let local = match packages.installed(self.folder, name) {
            _ if specifier.starts_with('#') => self.by_imports_map(specifier),
            _ if is_builtin(name) => None,
            Installed::Package(package) => Some(self.in_package(package, inner)),
            Installed::Folder(folder) => Some(
                (self.search(|search| search.path(&paths::join(&folder, inner)?)))
                    .unwrap_or_else(|| unresolved(format!("no file matches it in `{folder}`"))),
            ),
            Installed::Missing => Some(unresolved(format!(
                "`{name}` is declared as local, but is not in this folder"
            ))),
            Installed::External => None,
        };
        let is_foreign = is_builtin(name) || packages.is_dependency(self.folder, name);
        match local {
            Some(ImportTarget::Unresolved(reason)) => {
                self.by_nearby_alias(specifier).unwrap_or(ImportTarget::Unresolved(reason))
            }
            Some(target) => target,
            None if is_builtin(name) => ImportTarget::External(format!("node:{name}")),
            None if is_foreign => ImportTarget::External(name.to_owned()),
            None => self.by_nearby_alias(specifier).unwrap_or_else(|| self.undeclared(specifier)),
        }
    }

    fn by_config(&self, config: &Config, specifier: &str) -> Option<ImportTarget> {
        let mapped = mapped_paths(&config.paths, specifier);
        let based = config.base_url.as_ref().and_then(|base| paths::join(base, specifier));
        if mapped.is_empty() && based.is_none() {
            return None;
        }
        self.search(|search| mapped.iter().chain(&based).find_map(|path| search.path(path)))
            .or_else(|| self.search(|search| mapped.iter().find_map(|path| search.unbuilt(path))))
    }

    fn by_imports_map(&self, specifier: &str) -> Option<ImportTarget> {
        let package = self.layout.packages.around(self.folder).next()?;
        let imports = &package.json["imports"];
        self.search(|search| {
            let targets = exports::mapped(imports, specifier, &|condition| search.holds(condition));
            let mut paths = targets.iter().filter(|target| target.starts_with('.'));
            paths.find_map(|path| search.entry(package, path))
        })
        .or_else(|| {
            let targets = exports::mapped(imports, specifier, &|_| true);
            Some(match targets.iter().find(|target| !target.starts_with(['.', '#'])) {
                Some(other) => self.bare(other),
                None => unresolved(format!("no file matches `{}` of `imports`", targets.first()?)),
            })
        })
    }

    fn in_package(&self, package: &Package<'a>, inner: &str) -> ImportTarget {
        self.search(|search| search.package(package, inner)).unwrap_or_else(|| {
            let manifest = self.layout.files.project.path(package.manifest);
            unresolved(format!("`{manifest}` leads to no file for it, built or unbuilt"))
        })
    }

    /// Tests, scripts and components often use aliases of a configuration that leaves them out.
    fn nearby_config(&self) -> Option<&Config> {
        self.layout
            .configs
            .around(self.folder)
            .find(|it| !it.paths.is_empty() || it.base_url.is_some())
    }

    fn by_nearby_alias(&self, specifier: &str) -> Option<ImportTarget> {
        self.nearby_config().and_then(|config| self.by_config(config, specifier)).or_else(|| {
            let mut paths = self.bundler_paths(specifier);
            paths.extend(self.layout.bundlers.rooted(self.folder, specifier));
            self.search(|search| paths.iter().find_map(|path| search.path(path)))
        })
    }

    fn bundler_paths(&self, specifier: &str) -> Vec<String> {
        if let Some(inner) = specifier.strip_prefix('/') {
            // A development server serves the package's folder, and its `public` folder on top.
            let root = self.layout.packages.around(self.folder).next().map_or("", |it| it.folder);
            let folders = [root.to_owned(), paths::child(root, "public")];
            return folders.iter().filter_map(|folder| paths::join(folder, inner)).collect();
        }
        self.layout.bundlers.aliased(self.folder, specifier)
    }

    /// Judges a name that no manifest lists and that leads to no file.
    fn undeclared(&self, specifier: &str) -> ImportTarget {
        let name = split_specifier(specifier).0;
        let config = self.config.or_else(|| self.nearby_config());
        // A pattern that takes every name says nothing about this one.
        let patterns = config.into_iter().flat_map(|config| &config.paths).filter(|it| it.0 != "*");
        let mapped = mapped_paths(patterns, specifier).into_iter();
        let mapped = mapped.filter(|path| !path.contains("node_modules"));
        let base = config.and_then(|config| config.base_url.as_ref());
        let is_based =
            base.is_some_and(|base| self.layout.files.project.is_folder(&paths::child(base, name)));
        if let Some(path) = mapped.chain(self.bundler_paths(specifier)).next() {
            unresolved(format!("no file matches `{path}`"))
        } else if is_based && name != specifier {
            unresolved("no file matches it under `baseUrl`")
        } else if matches!(name, "$app" | "$env" | "$service-worker") {
            ImportTarget::External("@sveltejs/kit".to_owned())
        } else if matches!(name, "#app" | "#build" | "#components" | "#imports")
            && self.layout.layers.around(self.path).is_some()
        {
            ImportTarget::External("nuxt".to_owned())
        } else if is_package_name(name) {
            ImportTarget::External(name.to_owned())
        } else {
            unresolved(
                "it looks like an alias, but no tsconfig, package.json or bundler declares it",
            )
        }
    }
}

fn is_relative(specifier: &str) -> bool {
    matches!(specifier.split(['/', '\\']).next(), Some("." | ".."))
}

fn mapped_paths<'config>(
    patterns: impl IntoIterator<Item = &'config (String, Vec<String>)>,
    specifier: &str,
) -> Vec<String> {
    let entries = patterns.into_iter().map(|(key, targets)| (key, targets));
    let Some((targets, star)) = glob::best_match(entries, specifier) else { return Vec::new() };
    targets.iter().filter_map(|target| paths::join("", &target.replacen('*', star, 1))).collect()
}

fn unresolved(reason: impl Into<String>) -> ImportTarget {
    ImportTarget::Unresolved(reason.into())
}
