//! The packages of a repository, and which of them an install would link to each other.

use codelore_facts::{FileId, Project, paths};
use globset::GlobSet;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::glob::{self, strings};

pub(super) struct Packages<'a> {
    pub(super) all: Vec<Package<'a>>,
    pub(super) problems: Vec<(FileId, String)>,
    by_folder: FxHashMap<&'a str, usize>,
    by_name: FxHashMap<String, Vec<usize>>,
    /// For the root of each workspace, its members by name.
    workspaces: FxHashMap<&'a str, FxHashMap<String, usize>>,
}

pub(super) struct Package<'a> {
    pub(super) manifest: FileId,
    pub(super) folder: &'a str,
    pub(super) json: Json,
}

/// What a package's name stands for in some folder.
pub(super) enum Installed<'packages, 'a> {
    Package(&'packages Package<'a>),
    /// A linked folder without a manifest.
    Folder(String),
    /// The manifest says that it is local, but it is not there.
    Missing,
    External,
}

impl Package<'_> {
    pub(super) fn name(&self) -> Option<&str> {
        self.text("name").filter(|name| !name.is_empty())
    }

    pub(super) fn text(&self, field: &str) -> Option<&str> {
        self.json[field].as_str()
    }

    pub(super) fn dependency(&self, name: &str) -> Option<&str> {
        let tables =
            ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"];
        tables.iter().find_map(|table| self.json[table][name].as_str())
    }
}

impl<'a> Packages<'a> {
    pub(super) fn new(project: &Project<'a>) -> Packages<'a> {
        let is_manifest = |path| {
            matches!(
                paths::file_name(path),
                "package.json" | "pnpm-workspace.yaml" | "lerna.json" | "rush.json"
            ) || is_deno_manifest(path)
        };
        let manifests: Vec<_> =
            project.files().filter(|(_, file)| is_manifest(file.path)).collect();
        let read = |(id, file): (FileId, codelore_facts::ProjectFile<'a>)| {
            let json = match paths::extension(file.path) {
                Some("yaml") => Ok(pnpm_globs(&project.read(id).unwrap_or_default())),
                _ => read_json(project, id),
            };
            (id, file.path, json)
        };
        let mut packages = Packages {
            all: Vec::new(),
            problems: Vec::new(),
            by_folder: FxHashMap::default(),
            by_name: FxHashMap::default(),
            workspaces: FxHashMap::default(),
        };
        let mut globs: FxHashMap<&str, Vec<String>> = FxHashMap::default();
        for (manifest, path, json) in manifests.into_par_iter().map(read).collect::<Vec<_>>() {
            let json = json.unwrap_or_else(|problem| {
                packages.problems.push((manifest, problem));
                Json::Null
            });
            let folder = paths::parent(path);
            for glob in member_globs(paths::file_name(path), &json) {
                globs.entry(folder).or_default().push(glob.to_owned());
            }
            let is_alone = || project.file_at(&paths::child(folder, "package.json")).is_none();
            if paths::file_name(path) == "package.json" || is_deno_manifest(path) && is_alone() {
                packages.add(Package { manifest, folder, json });
            }
        }
        packages.gather_workspaces(&globs);
        packages
    }

    fn add(&mut self, package: Package<'a>) {
        self.by_folder.insert(package.folder, self.all.len());
        if let Some(name) = package.name() {
            self.by_name.entry(name.to_owned()).or_default().push(self.all.len());
        }
        self.all.push(package);
    }

    fn gather_workspaces(&mut self, globs: &FxHashMap<&'a str, Vec<String>>) {
        let mut matchers = FxHashMap::default();
        for (index, package) in self.all.iter().enumerate() {
            for (&root, globs) in
                paths::ancestors(package.folder).filter_map(|it| globs.get_key_value(it))
            {
                let members = self.workspaces.entry(root).or_default();
                let inner = paths::below(root, package.folder).unwrap_or_default();
                let [included, excluded] = matchers.entry(root).or_insert_with(|| {
                    ["", "!"].map(|mark| {
                        glob::set_of(
                            globs
                                .iter()
                                .filter_map(|glob| paths::join("", glob.strip_prefix(mark)?)),
                        )
                    })
                });
                // With the slash, `test/**` takes the package in `test` itself too.
                let matches =
                    |set: &GlobSet| set.is_match(inner) || set.is_match(format!("{inner}/"));
                let is_member = matches(included) && !matches(excluded);
                if let Some(name) = package.name().filter(|_| is_member) {
                    members.entry(name.to_owned()).or_insert(index);
                }
            }
        }
    }

    pub(super) fn at(&self, folder: &str) -> Option<&Package<'a>> {
        self.by_folder.get(folder).map(|&index| &self.all[index])
    }

    /// The packages that hold `folder`, innermost first.
    pub(super) fn around(&self, folder: &str) -> impl Iterator<Item = &Package<'a>> {
        paths::ancestors(folder).filter_map(|folder| self.at(folder))
    }

    pub(super) fn is_dependency(&self, folder: &str, name: &str) -> bool {
        self.around(folder).any(|package| package.dependency(name).is_some())
    }

    /// What `node_modules/name` would be for the files in `folder`.
    pub(super) fn installed(&self, folder: &str, name: &str) -> Installed<'_, 'a> {
        let own = self.around(folder).find(|package| package.name() == Some(name));
        if let Some(own) = own.filter(|own| !own.json["exports"].is_null())
            && self
                .around(folder)
                .find(|it| it.name().is_some())
                .is_some_and(|it| it.folder == own.folder)
        {
            return Installed::Package(own);
        }
        let declared = self.around(folder).find_map(|it| Some((it.folder, it.dependency(name)?)));
        let Some((from, version)) = declared else {
            // With no manifest above two packages, the root that declares one is out of view.
            let sibling = || {
                self.nearest(folder, name).filter(|it| {
                    self.around(paths::common_folder(folder, it.folder)).next().is_none()
                })
            };
            let local = self.member(folder, name).or(own).or_else(sibling);
            return local.map_or(Installed::External, Installed::Package);
        };
        let (protocol, rest) = version.split_once(':').unwrap_or(("", version));
        match protocol {
            "file" if rest.ends_with(".tgz") || rest.ends_with(".tar.gz") => Installed::External,
            "file" | "link" | "portal" => self.linked(from, rest),
            "workspace" | "" if rest.starts_with('.') => self.linked(from, rest),
            "workspace" => {
                // `workspace:other@*` installs another member under this name.
                let name = rest.rsplit_once('@').map_or(name, |(other, _)| other);
                let member = self.member(folder, name).or_else(|| self.nearest(folder, name));
                member.map_or(Installed::Missing, Installed::Package)
            }
            "" | "catalog" => {
                // The root of the workspace may lie above the folder that is being read.
                let has_root = paths::ancestors(folder).any(|it| self.workspaces.contains_key(it));
                let sibling = || {
                    let wanted = version.trim_start_matches(['^', '~']);
                    let sibling = self.nearest(folder, name).filter(|_| !has_root)?;
                    (wanted == "*" || sibling.text("version") == Some(wanted)).then_some(sibling)
                };
                self.member(folder, name)
                    .or_else(sibling)
                    .map_or(Installed::External, Installed::Package)
            }
            _ => Installed::External,
        }
    }

    fn linked(&self, from: &str, path: &str) -> Installed<'_, 'a> {
        match paths::join(from, path) {
            Some(folder) => self.at(&folder).map_or(Installed::Folder(folder), Installed::Package),
            None => Installed::Missing,
        }
    }

    pub(super) fn member(&self, folder: &str, name: &str) -> Option<&Package<'a>> {
        let index = paths::ancestors(folder).find_map(|root| self.workspaces.get(root)?.get(name));
        index.map(|&index| &self.all[index])
    }

    /// The package of that name that is closer to `folder` than any other.
    fn nearest(&self, folder: &str, name: &str) -> Option<&Package<'a>> {
        let namesakes = self.by_name.get(name)?.iter().map(|&index| &self.all[index]);
        let closeness = |package: &&Package<'_>| paths::common_folder(folder, package.folder).len();
        let best = namesakes.clone().map(|package| closeness(&package)).max()?;
        let mut closest = namesakes.filter(|package| closeness(package) == best);
        closest.next().filter(|_| closest.next().is_none())
    }
}

pub(super) fn is_deno_manifest(path: &str) -> bool {
    matches!(paths::file_name(path), "deno.json" | "deno.jsonc")
}

/// Splits `@scope/name/sub/path` into the package's name and the path inside it.
pub(super) fn split_specifier(specifier: &str) -> (&str, &str) {
    let slash = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    slash.map_or((specifier, ""), |(slash, _)| (&specifier[..slash], &specifier[slash + 1..]))
}

/// Reads JSON that may have comments and trailing commas, or be empty.
pub(super) fn read_json(project: &Project<'_>, file: FileId) -> Result<Json, String> {
    let mut text = project.read(file).ok_or("it cannot be read")?;
    json_strip_comments::strip(&mut text).map_err(|error| format!("it is not JSON: {error}"))?;
    if text.trim().is_empty() {
        return Ok(Json::Null);
    }
    serde_json::from_str(&text).map_err(|error| format!("it is not JSON: {error}"))
}

fn member_globs<'json>(manifest: &str, json: &'json Json) -> Vec<&'json str> {
    match manifest {
        "package.json" => {
            strings(&json["workspaces"]).chain(strings(&json["workspaces"]["packages"])).collect()
        }
        "deno.json" | "deno.jsonc" => {
            strings(&json["workspace"]).chain(strings(&json["workspace"]["members"])).collect()
        }
        "lerna.json" if json["packages"].is_null() => vec!["packages/*"],
        "rush.json" => {
            let projects = json["projects"].as_array().into_iter().flatten();
            projects.filter_map(|project| project["projectFolder"].as_str()).collect()
        }
        _ => strings(&json["packages"]).collect(),
    }
}

/// The `packages` list of a `pnpm-workspace.yaml`, in block or flow style, as JSON.
fn pnpm_globs(yaml: &str) -> Json {
    let lines = yaml.lines().map(|line| line.split('#').next().unwrap_or_default());
    let mut lines = lines.skip_while(|line| !line.starts_with("packages:"));
    let first = lines.next().and_then(|line| line.strip_prefix("packages:"));
    let rest = lines.take_while(|line| !line.starts_with(char::is_alphabetic));
    let items = first.into_iter().chain(rest).flat_map(|line| line.split(','));
    let globs = items
        .map(|item| item.trim().trim_start_matches("- ").trim_matches([' ', '[', ']', '"', '\'']));
    serde_json::json!({ "packages": globs.filter(|glob| !glob.is_empty()).collect::<Vec<_>>() })
}
