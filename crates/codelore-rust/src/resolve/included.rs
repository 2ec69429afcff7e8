//! The files that `include_str!`, `include_bytes!` and `include_dir!` take in.

use codelore_facts::{FileId, LoadForm, Project, paths};

use super::cargo::Cargo;
use crate::details::MANIFEST_FOLDER;

pub(super) fn by(project: &Project<'_>, cargo: &Cargo<'_>, file: FileId) -> Vec<(FileId, u32)> {
    let (facts, from) = (project.facts(file), project.path(file));
    let locate = |written: &str| match written.strip_prefix(MANIFEST_FOLDER) {
        Some(rest) => {
            let package = &cargo.packages[cargo.package_around(from)?.0];
            paths::join(package.folder, rest.trim_start_matches('/'))
        }
        None => paths::join(paths::parent(from), written),
    };
    let mut included = Vec::new();
    for load in facts.loads.iter().filter(|load| load.form == LoadForm::Path) {
        let Some(path) = locate(facts.name(load.text)) else { continue };
        let files = project.file_at(&path).into_iter().chain(project.files_below(&path));
        included.extend(files.map(|to| (to, load.line)));
    }
    included
}
