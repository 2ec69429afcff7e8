//! The files that the patterns of `//go:embed` match.

use codelore_facts::{FileId, LoadForm, Project, glob, paths};

pub(super) fn by(project: &Project<'_>, file: FileId) -> Vec<(FileId, u32)> {
    let (facts, folder) = (project.facts(file), paths::parent(project.path(file)));
    let directives = facts.loads.iter().filter(|load| load.form == LoadForm::Path);
    let embedded = directives.flat_map(|load| {
        let files = matching(project, folder, facts.name(load.text)).unwrap_or_default();
        files.into_iter().map(|to| (to, load.line))
    });
    embedded.collect()
}

/// A folder brings all that is below it, but for hidden names, which need `all:`.
fn matching(project: &Project<'_>, folder: &str, written: &str) -> Option<Vec<FileId>> {
    let pattern = written.strip_prefix("all:").unwrap_or(written);
    if let Some(file) = project.file_at(&paths::join(folder, pattern)?) {
        return Some(vec![file]);
    }
    // To Go, two stars are no more than one.
    let matcher = glob(&pattern.replace("**", "*"))?;
    let is_shown = |rest: &str| {
        pattern != written || !rest.split('/').any(|name| name.starts_with(['.', '_']))
    };
    let is_embedded = |&file: &FileId| {
        let inner = paths::below(folder, project.path(file)).unwrap_or_default();
        let mut matches = paths::ancestors(inner).filter(|head| matcher.is_match(head));
        matches.any(|head| paths::below(head, inner).is_some_and(is_shown))
    };
    let start = paths::join(folder, paths::fixed_part(pattern))?;
    Some(project.files_below(&start).filter(is_embedded).collect())
}
