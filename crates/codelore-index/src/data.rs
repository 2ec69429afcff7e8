//! Who loads the files that are no nodes of the graph: templates, styles and other data.

use std::collections::BTreeMap;

use codelore_lang::{Edge, FileId, LoadForm, Templates, paths};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::FileMap;

impl FileMap {
    /// The edges from a source file to the files that it loads and that are no source, sorted.
    /// A template brings those that it extends or includes.
    pub fn data_loaded_by(&self, file: FileId) -> &[Edge] {
        let has_any = !starting_at(&self.connections.data_edges, file).is_empty();
        if has_any { starting_at(self.data_edges(), file) } else { &[] }
    }

    /// The edges to a file that is no source from the source files that load it, sorted.
    ///
    /// Code can open a file by a path that it computes, so none is no proof that it is unused.
    pub fn loaders_of(&self, file: FileId) -> Vec<Edge> {
        self.data_edges().iter().filter(|edge| edge.to == file).copied().collect()
    }

    /// Templates are read only now, as linking would have to check each of them in every run.
    fn data_edges(&self) -> &[Edge] {
        self.data_edges.get_or_init(|| {
            let (direct, includes) = (&self.connections.data_edges, self.includes());
            let mut edges = Vec::new();
            for own in direct.chunk_by(|a, b| a.from == b.from) {
                let mut seen: FxHashSet<FileId> = own.iter().map(|edge| edge.to).collect();
                let mut pending = own.to_vec();
                pending.sort_by_key(|edge| std::cmp::Reverse(edge.line));
                while let Some(edge) = pending.pop() {
                    let inner = includes.get(&edge.to).into_iter().flatten();
                    pending.extend(
                        inner.filter(|&&to| seen.insert(to)).map(|&to| Edge { to, ..edge }),
                    );
                    edges.push(edge);
                }
            }
            edges.sort_by_key(|edge| (edge.from, edge.to));
            edges
        })
    }

    /// What each template that code reaches takes in.
    fn includes(&self) -> BTreeMap<FileId, Vec<FileId>> {
        let others = self.all_files().filter(|(_, file)| file.source.is_none());
        let templates = Templates::new(others.map(|(id, file)| (id, file.path.as_str())));
        let read = |file: FileId| {
            let (path, text) =
                (self.path(file), self.text(file).ok().flatten().unwrap_or_default());
            let named = included_names(&text).flat_map(|name| {
                let beside = paths::join(paths::parent(path), name).unwrap_or_default();
                [name, &beside].map(|name| templates.named(path, LoadForm::View, name))
            });
            (file, named.flatten().collect::<Vec<_>>())
        };
        let mut includes = BTreeMap::new();
        let mut next: Vec<FileId> = self.connections.data_edges.iter().map(|it| it.to).collect();
        while !next.is_empty() {
            next.sort_unstable();
            next.dedup();
            next.retain(|&file| templates.has(file) && !includes.contains_key(&file));
            let found: Vec<_> = next.into_par_iter().map(read).collect();
            next = found.iter().flat_map(|(_, inner)| inner).copied().collect();
            includes.extend(found);
        }
        includes
    }
}

/// The names after the words by which the usual engines take in another template, as in
/// `{% extends "base.html" %}`, `include('head')`, `{{> menu}}` and `~{layout :: main}`.
fn included_names(text: &str) -> impl Iterator<Item = &str> {
    const BEFORE_QUOTES: [&str; 9] = [
        "embed", "extends", "from", "import", "include", "inherit", "layout", "render", "template",
    ];
    const BEFORE_BARE_NAMES: [&str; 4] = ["{{>", "~{", "\nextends ", " include "];
    let after = move |mark: &'static str| {
        text.match_indices(mark).map(move |(at, _)| &text[at + mark.len()..])
    };
    let quoted = BEFORE_QUOTES.into_iter().flat_map(after).filter_map(|rest| {
        let rest = rest.trim_start_matches([' ', '(']);
        rest.strip_prefix("file=").unwrap_or(rest).strip_prefix(['"', '\''])
    });
    let bare = BEFORE_BARE_NAMES.into_iter().flat_map(after).chain(text.strip_prefix("extends "));
    let is_in_name = |letter: char| letter.is_alphanumeric() || "/._-".contains(letter);
    let names = quoted.chain(bare).filter_map(move |rest| {
        let rest = &rest[..rest.floor_char_boundary(codelore_lang::LONGEST_LOAD)];
        rest.trim_start().split(|letter| !is_in_name(letter)).next()
    });
    names.filter(|name| !name.is_empty())
}

/// The part of sorted `edges` that starts at `file`.
pub(crate) fn starting_at(edges: &[Edge], file: FileId) -> &[Edge] {
    let edges = &edges[edges.partition_point(|edge| edge.from < file)..];
    &edges[..edges.partition_point(|edge| edge.from == file)]
}
