//! The gems of the repository, and the load path that they make.

use codelore_facts::{FileId, ImportTarget, Package, Project, paths};
use rustc_hash::FxHashMap;

/// Bundler and the test runners put these on the load path.
const ROOTS: [&str; 3] = ["lib", "test", "spec"];

pub(super) struct Gems<'a> {
    pub(super) packages: Vec<Package>,
    /// By what follows a root in their paths: the files, each with the folder that has that root.
    features: FxHashMap<&'a str, Vec<(FileId, &'a str)>>,
}

impl<'a> Gems<'a> {
    pub(super) fn read(project: &'a Project<'a>, files: &[FileId]) -> Gems<'a> {
        let specifications = project.files().filter(|(_, file)| file.path.ends_with(".gemspec"));
        let packages = Vec::from_iter(specifications.map(|(manifest, file)| {
            let text = project.read(manifest).unwrap_or_default();
            let name = attribute(&text, "name").unwrap_or(paths::stem(file.path)).to_owned();
            Package { manifest, name, description: attribute(&text, "summary").map(str::to_owned) }
        }));
        let mut features = FxHashMap::<_, Vec<_>>::default();
        for &file in files {
            let path = project.path(file);
            for root in paths::ancestors(paths::parent(path))
                .filter(|it| ROOTS.contains(&paths::file_name(it)))
            {
                let feature = paths::below(root, path).unwrap_or(path).trim_end_matches(".rb");
                features.entry(feature).or_default().push((file, root));
            }
        }
        Gems { packages, features }
    }

    pub(super) fn required(&self, project: &Project<'_>, user: FileId, path: &str) -> ImportTarget {
        let feature = path.trim_end_matches(".rb");
        let found = match feature.strip_prefix('/').or(feature.strip_prefix("./")) {
            Some(whole) => paths::join("", whole)
                .and_then(|it| project.file_at(&format!("{it}.rb")).or(project.file_at(&it))),
            None => self.on_load_path(project, user, feature),
        };
        match found {
            Some(file) => ImportTarget::Files([file].into()),
            None if path.starts_with(['/', '.']) => {
                ImportTarget::Unresolved("there is no such file".to_owned())
            }
            None => ImportTarget::External(feature.split('/').next().unwrap_or(feature).to_owned()),
        }
    }

    /// The nearest. Of another project, only what lies in `lib` is seen, and never a file of Ruby's own name.
    fn on_load_path(&self, project: &Project<'_>, user: FileId, feature: &str) -> Option<FileId> {
        let own = project.path(user);
        let is_seen = |&&(file, root): &&(FileId, &str)| {
            let is_around = paths::below(paths::parent(root), own).is_some();
            let is_library = paths::file_name(root) == "lib"
                && !codelore_facts::has_word(crate::STANDARD, feature);
            file != user && (is_around || is_library)
        };
        let seen = self.features.get(feature)?.iter().rev().filter(is_seen);
        seen.max_by_key(|(_, root)| {
            paths::common_folder(paths::parent(root), paths::parent(own)).len()
        })
        .map(|it| it.0)
    }
}

/// A specification is code, and is not run. This reads `spec.name = "text"`.
fn attribute<'text>(text: &'text str, name: &str) -> Option<&'text str> {
    text.lines().find_map(|line| {
        let (target, value) = line.split_once('=')?;
        let value = Some(value.trim())
            .filter(|_| target.trim().rsplit_once('.').is_some_and(|it| it.1 == name))?;
        let quote = value.chars().next().filter(|it| ['"', '\''].contains(it))?;
        value[1..].split(quote).next().filter(|text| !text.contains("#{"))
    })
}
