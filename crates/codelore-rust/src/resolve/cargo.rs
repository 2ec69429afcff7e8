//! The packages of a repository, with their targets and dependencies, as Cargo finds them.

use codelore_facts::{FileId, Project, paths};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use toml::Value;

use super::manifest::Manifest;

pub(super) struct Cargo<'a> {
    pub(super) packages: Vec<Package<'a>>,
    pub(super) problems: Vec<(FileId, String)>,
    by_folder: FxHashMap<&'a str, PackageId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct PackageId(pub(super) usize);

pub(super) struct Package<'a> {
    pub(super) manifest: FileId,
    pub(super) folder: &'a str,
    pub(super) name: String,
    pub(super) library_name: String,
    pub(super) description: Option<String>,
    pub(super) is_edition_2015: bool,
    /// The library comes first.
    pub(super) targets: Vec<Target>,
    /// By the name that the code uses.
    pub(super) dependencies: FxHashMap<String, Dependency>,
}

pub(super) struct Target {
    pub(super) kind: TargetKind,
    pub(super) name: String,
    pub(super) root: FileId,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TargetKind {
    Library,
    Binary,
    Example,
    Test,
    Benchmark,
    BuildScript,
}

pub(super) enum Dependency {
    Local(PackageId),
    /// A package from elsewhere, by its published name.
    External(String),
    /// A folder of the repository that ought to hold a package.
    Missing(String),
}

impl<'a> Cargo<'a> {
    pub(super) fn new(project: &Project<'a>) -> Cargo<'a> {
        let files: Vec<FileId> = project.files_named("Cargo.toml").collect();
        let manifests: Vec<_> =
            files.par_iter().map(|&file| Manifest::read(project, file)).collect();
        let members: Vec<_> = manifests.iter().filter(|it| it.declares_package()).collect();
        let workspaces = manifests.iter().filter(|manifest| manifest.declares_workspace());
        let reader = Reader {
            project,
            workspaces: workspaces.map(|manifest| (manifest.folder, manifest)).collect(),
            by_folder: members.iter().map(|it| it.folder).zip((0..).map(PackageId)).collect(),
            members: &members,
        };
        Cargo {
            packages: members.par_iter().map(|manifest| reader.package(manifest)).collect(),
            problems: manifests
                .iter()
                .filter_map(|it| Some((it.file, it.problem.clone()?)))
                .collect(),
            by_folder: reader.by_folder,
        }
    }

    /// The innermost package whose folder holds the file.
    pub(super) fn package_around(&self, path: &str) -> Option<PackageId> {
        paths::ancestors(paths::parent(path)).find_map(|folder| self.by_folder.get(folder).copied())
    }
}

struct Reader<'reader, 'a> {
    project: &'reader Project<'a>,
    workspaces: FxHashMap<&'a str, &'reader Manifest<'a>>,
    members: &'reader [&'reader Manifest<'a>],
    by_folder: FxHashMap<&'a str, PackageId>,
}

impl<'a> Reader<'_, 'a> {
    fn package(&self, manifest: &Manifest<'a>) -> Package<'a> {
        let workspace = self.workspace_of(manifest);
        let field = |key: &str| match manifest.get(&["package", key])? {
            Value::String(text) => Some(text.as_str()),
            _ => workspace?.text(&["workspace", "package", key]),
        };
        let has_edition = manifest.get(&["package", "edition"]).is_some();
        let mut dependencies = FxHashMap::default();
        for (key, written) in manifest.dependencies() {
            let (name, dependency) = self.dependency(manifest, workspace, key, written);
            dependencies.entry(name).or_insert(dependency);
        }
        Package {
            manifest: manifest.file,
            folder: manifest.folder,
            name: manifest.package_name().to_owned(),
            library_name: manifest.library_name(),
            description: field("description").map(|text| text.trim().to_owned()),
            is_edition_2015: field("edition") == Some("2015")
                || !has_edition && manifest.problem.is_none(),
            targets: self.targets(manifest),
            dependencies,
        }
    }

    fn workspace_of(&self, manifest: &Manifest<'a>) -> Option<&Manifest<'a>> {
        let at = |folder: &str| self.workspaces.get(folder).copied();
        match manifest.text(&["package", "workspace"]) {
            Some(path) => at(&paths::join(manifest.folder, path)?),
            None => paths::ancestors(manifest.folder).find_map(at),
        }
    }

    fn dependency(
        &self,
        manifest: &Manifest<'a>,
        workspace: Option<&Manifest<'a>>,
        key: &str,
        written: &Value,
    ) -> (String, Dependency) {
        let is_inherited = written.get("workspace").and_then(Value::as_bool) == Some(true);
        let inherited = workspace.filter(|_| is_inherited).and_then(|workspace| {
            Some((workspace, workspace.get(&["workspace", "dependencies", key])?))
        });
        let (declarer, written) = inherited.unwrap_or((manifest, written));
        let renamed = written.get("package").and_then(Value::as_str);
        let package = renamed.unwrap_or(key);
        let root = workspace.unwrap_or(manifest);
        let folder = match written.get("path").and_then(Value::as_str) {
            Some(path) => paths::join(declarer.folder, path),
            None if is_inherited && workspace.is_none() => self.only_member_named(package),
            None => root.patched_path(package).and_then(|path| paths::join(root.folder, path)),
        };
        let local = folder.as_ref().and_then(|it| self.by_folder.get(&*self.project.real_path(it)));
        let name = match local {
            Some(id) if renamed.is_none() => self.members[id.0].library_name(),
            _ => key.replace('-', "_"),
        };
        let dependency = match (local, folder) {
            (Some(&id), _) => Dependency::Local(id),
            (None, Some(folder)) => Dependency::Missing(folder),
            (None, None) => Dependency::External(package.to_owned()),
        };
        (name, dependency)
    }

    /// Stands in for a workspace whose manifest is above the root. Its members' names are unique.
    fn only_member_named(&self, package: &str) -> Option<String> {
        let mut named = self.members.iter().filter(|member| member.package_name() == package);
        named.next().filter(|_| named.next().is_none()).map(|member| member.folder.to_owned())
    }

    fn targets(&self, manifest: &Manifest<'a>) -> Vec<Target> {
        let target = |kind, name: &str, path: &str| {
            let root = self.project.file_at(&paths::join(manifest.folder, path)?)?;
            Some(Target { kind, name: name.to_owned(), root })
        };
        let library = manifest.text(&["lib", "path"]).unwrap_or("src/lib.rs");
        let mut targets =
            Vec::from_iter(target(TargetKind::Library, manifest.package_name(), library));
        for (kind, section, switch, folder) in [
            (TargetKind::Binary, "bin", "autobins", "src/bin"),
            (TargetKind::Example, "example", "autoexamples", "examples"),
            (TargetKind::Test, "test", "autotests", "tests"),
            (TargetKind::Benchmark, "bench", "autobenches", "benches"),
        ] {
            let mut found = self.discover(kind, &paths::child(manifest.folder, folder));
            if kind == TargetKind::Binary {
                found.extend(target(kind, manifest.package_name(), "src/main.rs"));
            }
            for listed in manifest.get(&[section]).and_then(Value::as_array).into_iter().flatten() {
                let name = listed.get("name").and_then(Value::as_str).unwrap_or_default();
                targets.extend(match listed.get("path").and_then(Value::as_str) {
                    Some(path) => target(kind, name, path),
                    None => found.iter().position(|it| it.name == name).map(|at| found.remove(at)),
                });
            }
            if manifest.get(&["package", switch]).and_then(Value::as_bool) != Some(false) {
                let listed: FxHashSet<FileId> = targets.iter().map(|target| target.root).collect();
                targets.extend(found.into_iter().filter(|target| !listed.contains(&target.root)));
            }
        }
        let build = manifest.get(&["package", "build"]);
        if build.and_then(Value::as_bool) != Some(false) {
            let path = build.and_then(Value::as_str).unwrap_or("build.rs");
            targets.extend(target(TargetKind::BuildScript, "build", path));
        }
        targets
    }

    /// Each `NAME.rs` and `NAME/main.rs` in `folder`.
    fn discover(&self, kind: TargetKind, folder: &str) -> Vec<Target> {
        let folder = self.project.real_path(folder);
        let targets = self.project.files_below(&folder).filter_map(|root| {
            let path = paths::below(&folder, self.project.path(root))?;
            let name = path.strip_suffix("/main.rs").or(path.strip_suffix(".rs"))?;
            (!name.contains('/')).then(|| Target { kind, name: name.to_owned(), root })
        });
        targets.collect()
    }
}
