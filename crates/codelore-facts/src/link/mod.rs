//! Binds the facts of a whole project into file edges and a symbol graph.

mod dynamic;
mod edges;
mod hierarchy;
mod output;
mod references;
mod resolver;
mod templates;
mod uses;

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use self::hierarchy::Declared;
pub use self::hierarchy::Hierarchy;
pub use self::output::{
    Edge, EdgeKind, EntryKind, EntryPoint, FileImports, FileUses, Links, OtherUses, Package,
    PossibleCall, Relation, UnresolvedImport, Use,
};
pub use self::resolver::{EdgeRule, ImportTarget, Resolver};
pub use self::templates::Templates;
use crate::bind::Binder;
use crate::frontend::Frontend;
use crate::project::{FileId, Project};

#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// Without the symbol graph, so every file's `uses` is empty.
    Files,
    Symbols,
}

/// Resolves every import and name in those files of `project` that one of `frontends` reads.
pub fn link(project: &Project<'_>, frontends: &[&Frontend], depth: Depth) -> Links {
    let mut links = Links {
        imports: vec![FileImports::default(); project.file_count()],
        uses: vec![FileUses::default(); project.file_count()],
        ..Links::default()
    };
    let others = project.files().filter(|(_, file)| file.facts.is_none());
    let templates = Templates::new(others.map(|(id, file)| (id, file.path)));
    for frontend in frontends {
        let files = files_of(project, frontend);
        if !files.is_empty() {
            link_family(depth, project, frontend, &files, &templates, &mut links);
        }
    }
    links.edges.sort_by_key(|edge| (edge.from, edge.to));
    links.data_edges.sort_by_key(|edge| (edge.from, edge.to));
    links.packages.sort();
    links.entry_points.sort();
    links.entry_points.dedup();
    links.test_files.sort();
    links.manifest_problems.sort();
    links
}

/// Lends a binder for the files of one family, to evaluate any of their terms.
pub fn with_binder<T>(
    project: &Project<'_>,
    frontend: &Frontend,
    ask: impl FnOnce(&Binder<'_>) -> T,
) -> T {
    let (project, files) =
        (&project.with_stubs(frontend.stub_facts()), files_of(project, frontend));
    let resolver = (frontend.resolver)(project, &files);
    let hierarchy =
        Hierarchy::new(project, &*resolver, &frontend.types, Declared::new(project, &files));
    ask(&Binder::new(project, &hierarchy, &*resolver, &frontend.types))
}

fn files_of(project: &Project<'_>, frontend: &Frontend) -> Vec<FileId> {
    let sources = project.files().filter(|&(_, file)| frontend.owns(file));
    sources.map(|(id, _)| id).collect()
}

/// Maps `items` in order. Each thread calls `start` once, so that its binder remembers all that it
/// has worked out.
fn map_on_threads<T: Sync, U: Send, State>(
    items: &[T],
    start: impl Fn() -> State + Sync,
    map: impl Fn(&State, &T) -> U + Sync,
) -> Vec<U> {
    let next = AtomicUsize::new(0);
    let work = |_| {
        let (state, mut done) = (start(), Vec::new());
        while let index = next.fetch_add(1, Ordering::Relaxed)
            && let Some(item) = items.get(index)
        {
            done.push((index, map(&state, item)));
        }
        done
    };
    let threads = rayon::current_num_threads().min(items.len());
    let mut all: Vec<(usize, U)> = (0..threads).into_par_iter().flat_map_iter(work).collect();
    all.sort_by_key(|(index, _)| *index);
    all.into_iter().map(|(_, mapped)| mapped).collect()
}

fn link_family(
    depth: Depth,
    project: &Project<'_>,
    frontend: &Frontend,
    files: &[FileId],
    templates: &Templates<'_>,
    links: &mut Links,
) {
    let (has_symbols, runs_imports) = (depth == Depth::Symbols, frontend.customs.runs_imports);
    // Where edges are imports, the members of types play no part in them, and are costly to find.
    let needs_members = has_symbols || !runs_imports;
    let project =
        &if needs_members { project.with_stubs(frontend.stub_facts()) } else { project.clone() };
    let (resolver, declared) = rayon::join(
        || (frontend.resolver)(project, files),
        || needs_members.then(|| Declared::new(project, files)),
    );
    let (resolver, rules, no_members) = (&*resolver, &frontend.types, &Hierarchy::default());
    let hierarchy =
        &declared.map(|it| Hierarchy::new(project, resolver, rules, it)).unwrap_or_default();
    let binders = || {
        let binder = Binder::new(project, hierarchy, resolver, rules);
        // The same at either depth, so that the edges are too.
        let importer = runs_imports.then(|| Binder::new(project, no_members, resolver, rules));
        (binder, importer)
    };
    let link_file = |(binder, importer): &(Binder<'_>, Option<Binder<'_>>), &file: &FileId| {
        let importer = importer.as_ref().unwrap_or(binder);
        let bound =
            if needs_members { references::bind(project, binder, file) } else { Vec::new() };
        let imports = project.facts(file).indexed_imports();
        let targets: Vec<ImportTarget> =
            imports.map(|(import, _)| resolver.import_target(importer, file, import)).collect();
        let mut edges =
            edges::of_file(project, importer, resolver.edge_rule(), file, &targets, &bound);
        let loads = dynamic::of_file(project, resolver, templates, file, &targets, &edges);
        let (to_sources, to_data): (Vec<Edge>, Vec<Edge>) =
            loads.into_iter().partition(|edge| project.is_source(edge.to));
        if !to_sources.is_empty() {
            edges.extend(to_sources);
            edges.sort_by_key(|edge| edge.to);
        }
        let modules = if runs_imports { &targets[..] } else { &[] };
        let uses = has_symbols.then(|| uses::of_file(project, binder, file, &bound, modules));
        ((edges, to_data), edges::count_imports(project.facts(file), targets), uses)
    };
    let (linked, implied) = rayon::join(
        || map_on_threads(files, binders, link_file),
        || {
            has_symbols.then(|| {
                resolver.implied_implementations(&Binder::new(project, hierarchy, resolver, rules))
            })
        },
    );
    for (file, ((edges, data_edges), imports, uses)) in files.iter().zip(linked) {
        links.edges.extend(edges);
        links.data_edges.extend(data_edges);
        links.imports[file.index()] = imports;
        links.uses[file.index()] = uses.unwrap_or_default();
    }
    uses::add_implementations(project, implied.unwrap_or_default(), &mut links.uses);
    links.packages.extend(resolver.packages());
    links.entry_points.extend(resolver.entry_points());
    links.test_files.extend(resolver.test_files());
    links.manifest_problems.extend(resolver.manifest_problems());
}
