//! The edges that no compiler sees: those that a framework makes, and those to data files.

use rustc_hash::FxHashSet;

use super::output::{Edge, EdgeKind};
use super::resolver::{ImportTarget, Resolver};
use super::templates::Templates;
use crate::loads::LoadForm;
use crate::project::{FileId, Project};

/// One edge for each file that `file` loads, sorted, but for those in `ordinary`, which is sorted.
pub(super) fn of_file(
    project: &Project<'_>,
    resolver: &dyn Resolver,
    templates: &Templates<'_>,
    file: FileId,
    targets: &[ImportTarget],
    ordinary: &[Edge],
) -> Vec<Edge> {
    let facts = project.facts(file);
    let mut loaded = resolver.loaded(file);
    for (import, target) in facts.imports.iter().zip(targets) {
        let ImportTarget::Files(files) = target else { continue };
        let data = files.iter().filter(|&&to| !project.is_source(to));
        loaded.extend(data.map(|&to| (to, import.line)));
    }
    let mut seen = FxHashSet::default();
    for load in facts.loads.iter().filter(|_| !templates.is_empty()) {
        if !matches!(load.form, LoadForm::Template | LoadForm::View)
            || !seen.insert((load.form, load.text))
        {
            continue;
        }
        let named = templates.named(project.path(file), load.form, facts.name(load.text));
        loaded.extend(named.into_iter().map(|to| (to, load.line)));
    }
    loaded.retain(|&(to, _)| {
        to != file && ordinary.binary_search_by_key(&to, |edge| edge.to).is_err()
    });
    loaded.sort_unstable();
    loaded.dedup_by_key(|&mut (to, _)| to);
    let edge = |(to, line)| Edge {
        from: file,
        to,
        kind: EdgeKind::Dynamic,
        weight: 1,
        line,
        is_type_only: false,
        is_lazy: false,
        is_test_only: false,
    };
    loaded.into_iter().map(edge).collect()
}
