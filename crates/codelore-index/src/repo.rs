//! The snapshot: what the index knows of a repository at one moment.

use std::hash::Hash;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use codelore_graph::{Graph, Node};
use codelore_lang::{
    Definition, Edge, EntryPoint, Facts, FileId, FileImports, FileUses, Language, Links, Package,
    Problem, SymbolId, paths,
};
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use crate::cache::{Blob, Cache, Key};
use crate::role::{Judge, Signs};
use crate::sight::Sight;
use crate::source::Summary;
use crate::walk::Repository;
use crate::{Error, Filters, NamedApplication, Role, data, source};
use codelore_text::decode;
use codelore_text::notebook::Listing;

/// The files of a repository and the edges between them.
pub struct FileMap {
    pub(crate) root: PathBuf,
    pub(crate) filters: Filters,
    pub(crate) files: Vec<File>,
    /// The file of each node of the graph, in order.
    pub(crate) sources: Vec<FileId>,
    pub(crate) skipped: Vec<Skipped>,
    pub(crate) symlinks: Vec<(String, String)>,
    pub(crate) sight: Arc<Sight>,
    /// The checkout around the root and those inside it, sorted by folder.
    pub(crate) repositories: Vec<Repository>,
    /// The files in languages that are not read, in order.
    pub(crate) unread: OnceLock<Vec<(FileId, &'static str)>>,
    pub(crate) connections: Connections,
    pub(crate) graph: OnceLock<Graph>,
    /// Those of the connections, and those that pass through templates.
    pub(crate) data_edges: OnceLock<Vec<Edge>>,
    pub(crate) cache: Arc<Cache>,
    /// A digest of everything that the snapshot was computed from.
    pub(crate) state: u64,
    /// 0 for the files on disk. Each other state of the tree has its own slots in the cache.
    pub(crate) generation: u8,
    /// The paths that are on disk and not in this state, sorted.
    pub(crate) absent: Vec<String>,
    /// The bytes of the few source files that had just changed, as they were parsed, and of all that
    /// differs from the disk in this state.
    pub(crate) kept: rustc_hash::FxHashMap<FileId, Vec<u8>>,
}

/// The part of linking's result that every command needs.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Connections {
    pub(crate) edges: Vec<Edge>,
    pub(crate) data_edges: Vec<Edge>,
    pub(crate) imports: Vec<FileImports>,
    pub(crate) packages: Vec<Package>,
    pub(crate) entry_points: Vec<EntryPoint>,
    pub(crate) test_files: Vec<FileId>,
    pub(crate) manifest_problems: Vec<(FileId, String)>,
    /// The manifests that linking read, with a digest of each.
    pub(crate) manifests: Vec<(FileId, u64)>,
}

impl Connections {
    pub(crate) fn of(links: Links, manifests: Vec<(FileId, u64)>) -> (Connections, Vec<FileUses>) {
        let connections = Connections {
            edges: links.edges,
            data_edges: links.data_edges,
            imports: links.imports,
            packages: links.packages,
            entry_points: links.entry_points,
            test_files: links.test_files,
            manifest_problems: links.manifest_problems,
            manifests,
        };
        (connections, links.uses)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct File {
    pub path: String,
    /// Present for a source file that could be read.
    pub source: Option<Source>,
    /// Whether it passes the filters. The others are known only so that imports resolve.
    pub is_included: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub language: Language,
    pub role: Role,
    /// Its node in [`FileMap::graph`].
    pub node: Node,
    pub line_count: u32,
    /// The first thing that kept it from being parsed whole.
    pub problem: Option<Problem>,
    pub(crate) hash: u128,
    signs: Signs,
}

impl Source {
    /// By file: its source, if it is one. Beside that, the file of each node.
    pub(crate) fn all(
        files: &[(&str, Option<&Summary>)],
        tests: &[FileId],
    ) -> (Vec<Option<Source>>, Vec<FileId>) {
        let judge =
            Judge::new(files.iter().filter_map(|&(path, summary)| Some((path, summary?.signs))));
        let mut sources = Vec::new();
        let describe = |(file, &(path, summary)): (FileId, &(&str, Option<&Summary>))| {
            let Summary { language, hash, line_count, signs, problem } = summary?.clone();
            let is_test = tests.binary_search(&file).is_ok();
            let role = if is_test { Role::Test } else { judge.role(path, signs) };
            sources.push(file);
            Some(Source {
                language,
                role,
                node: sources.len() as u32 - 1,
                line_count,
                problem,
                hash,
                signs,
            })
        };
        ((0..).map(FileId).zip(files).map(describe).collect(), sources)
    }

    /// Whether it is minified, or put out by a bundler or a compiler.
    pub fn is_bundle(&self) -> bool {
        self.signs.is_bundle
    }

    pub(crate) fn summary(&self) -> Summary {
        let Source { language, hash, line_count, signs, problem, .. } = self.clone();
        Summary { language, hash, line_count, signs, problem }
    }
}

/// A file or folder that could not be used.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Skipped {
    /// A folder's path ends in `/`.
    pub path: String,
    pub reason: String,
}

impl Skipped {
    pub(crate) fn new(path: String, reason: impl Into<String>) -> Skipped {
        Skipped { path, reason: reason.into() }
    }
}

impl FileMap {
    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn filters(&self) -> &Filters {
        &self.filters
    }

    /// Every file that passes the filters, source or not, sorted by path.
    pub fn files(&self) -> impl Iterator<Item = (FileId, &File)> {
        self.all_files().filter(|(_, file)| file.is_included)
    }

    /// The same, with the manifests outside the filters, which still tell how names resolve.
    pub fn all_files(&self) -> impl Iterator<Item = (FileId, &File)> {
        (0..).map(FileId).zip(&self.files)
    }

    /// Whether it is a source file that stands for its folder, as `__init__.py` does.
    pub fn is_folder_index(&self, file: FileId) -> bool {
        self.source(file).is_some_and(|it| it.language.is_folder_index(self.path(file)))
    }

    /// The files in a folder and below it.
    pub fn files_in(&self, folder: &str) -> impl Iterator<Item = &File> {
        let prefix = codelore_lang::paths::child(folder, "");
        let start = self.files.partition_point(|file| file.path < prefix);
        self.files[start..].iter().take_while(move |file| file.path.starts_with(&prefix))
    }

    /// The source files, sorted by path, which is also the order of their nodes.
    pub fn sources(&self) -> impl Iterator<Item = (FileId, &Source)> {
        self.sources.iter().filter_map(|&file| Some((file, self.source(file)?)))
    }

    pub fn source_count(&self) -> usize {
        self.sources.len()
    }

    pub fn source(&self, file: FileId) -> Option<&Source> {
        self.files[file.index()].source.as_ref()
    }

    pub fn path(&self, file: FileId) -> &str {
        &self.files[file.index()].path
    }

    pub fn role(&self, file: FileId) -> Option<Role> {
        self.source(file).map(|source| source.role)
    }

    pub fn file_at(&self, path: &str) -> Option<FileId> {
        let index = self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok()?;
        Some(FileId(index as u32))
    }

    pub fn node_of(&self, file: FileId) -> Option<Node> {
        self.source(file).map(|source| source.node)
    }

    pub fn file_of(&self, node: Node) -> FileId {
        self.sources[node as usize]
    }

    /// Sorted by both ends.
    pub fn edges(&self) -> &[Edge] {
        &self.connections.edges
    }

    pub fn edges_from(&self, file: FileId) -> &[Edge] {
        data::starting_at(self.edges(), file)
    }

    pub fn edge(&self, from: FileId, to: FileId) -> Option<&Edge> {
        let edges = self.edges_from(from);
        edges.binary_search_by_key(&to, |edge| edge.to).ok().map(|index| &edges[index])
    }

    /// The source files and their edges, by weight.
    pub fn graph(&self) -> &Graph {
        self.graph.get_or_init(|| self.graph_with(|edge| Some(f64::from(edge.weight))))
    }

    /// The same without the dynamic edges, which say nothing of how the code is arranged.
    pub fn static_graph(&self) -> Graph {
        self.graph_with(|edge| (!edge.is_dynamic()).then_some(f64::from(edge.weight)))
    }

    /// The source files and those edges to which `weigh` gives a positive weight.
    pub fn graph_with(&self, weigh: impl Fn(&Edge) -> Option<f64>) -> Graph {
        let edges = self.edges().iter().filter_map(|edge| {
            let weight = weigh(edge).filter(|weight| weight.is_normal() && *weight > 0.0)?;
            Some((self.node_of(edge.from)?, self.node_of(edge.to)?, weight))
        });
        Graph::from_edges(self.sources.len(), edges).unwrap_or_default()
    }

    pub fn imports(&self, file: FileId) -> &FileImports {
        &self.connections.imports[file.index()]
    }

    pub fn packages(&self) -> &[Package] {
        &self.connections.packages
    }

    /// The folder of the innermost package around a path, or the root.
    pub fn package_folder<'path>(&self, path: &'path str) -> &'path str {
        let folders =
            self.packages().iter().map(|package| paths::parent(self.path(package.manifest)));
        let around = folders.filter(|folder| paths::below(folder, paths::parent(path)).is_some());
        &path[..around.map(str::len).max().unwrap_or(0)]
    }

    pub fn entry_points(&self) -> &[EntryPoint] {
        &self.connections.entry_points
    }

    /// Manifests that could not be understood, each with the cause.
    pub fn manifest_problems(&self) -> &[(FileId, String)] {
        &self.connections.manifest_problems
    }

    /// Each link inside the root, with its real path.
    pub fn symlinks(&self) -> impl Iterator<Item = (&str, &str)> {
        self.symlinks.iter().map(|(link, target)| (link.as_str(), target.as_str()))
    }

    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    /// Why the cache could not be used, which makes the next run as slow as this one.
    pub fn cache_trouble(&self) -> Option<String> {
        self.cache.trouble()
    }

    /// A file's decoded text, or nothing if it is no text or one that we exported. For a source file it is the very text
    /// that the spans of its facts refer to.
    pub fn text(&self, file: FileId) -> Result<Option<String>, Error> {
        match self.source(file) {
            Some(_) => Ok(self.listing(file)?.map(|listing| listing.text)),
            None => self.stored_text(file),
        }
    }

    /// What a reader is shown of a file, which for a notebook is its cells.
    pub fn listing(&self, file: FileId) -> Result<Option<Listing>, Error> {
        Ok(self.stored_text(file)?.map(|text| Listing::of_file(self.path(file), text)))
    }

    /// A file's decoded text as it is on disk, which for a notebook is JSON.
    pub fn stored_text(&self, file: FileId) -> Result<Option<String>, Error> {
        let read = || source::read_bytes(&self.root.join(self.path(file))).ok();
        let bytes = self.kept.get(&file).cloned().or_else(read);
        match self.source(file) {
            Some(source) if bytes.as_deref().map(xxh3_128) != Some(source.hash) => {
                Err(Error::Changed { path: self.path(file).to_owned() })
            }
            Some(_) => Ok(bytes.and_then(decode)),
            None => Ok(bytes.and_then(decode).filter(|text| !is_export(text))),
        }
    }

    /// A costly result that depends only on the source files, the manifests and `name`.
    pub fn cached<T: Serialize + DeserializeOwned>(
        &self,
        name: impl Hash,
        compute: impl FnOnce() -> T,
    ) -> T {
        let key = Key::new(("derived", self.generation, name), self.state);
        self.cache.get(key).unwrap_or_else(|| {
            let value = compute();
            self.cache.put(&[Blob::encode(key, &value)]);
            value
        })
    }

    /// For each of [`FileMap::sources`], a costly result that depends only on that file and `name`.
    pub fn cached_by_source<T: Serialize + DeserializeOwned + Send>(
        &self,
        name: &str,
        compute: impl Fn(FileId, &Source) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        let sources: Vec<(FileId, &Source)> = self.sources().collect();
        let keys: Vec<Key> =
            sources.iter().map(|&(file, it)| Key::new((name, self.path(file)), it.hash)).collect();
        let stored = self.cache.get_all(&keys).into_par_iter().zip(keys).zip(sources);
        let all =
            stored.map(|((blob, key), (file, source))| match blob.and_then(|blob| blob.decode()) {
                Some(value) => Ok((None, value)),
                None => compute(file, source).map(|value| (Some(Blob::encode(key, &value)), value)),
            });
        let (new, values): (Vec<Option<Blob>>, Vec<T>) = all.collect::<Result<_, Error>>()?;
        let new: Vec<Blob> = new.into_iter().flatten().collect();
        if !new.is_empty() {
            self.cache.put(&new);
        }
        Ok(values)
    }
}

/// Starts the last line of a text export. It is a comment in Markdown and in XML alike.
pub const EXPORT_SEAL: &str = "<!-- codelore-export sum:";

fn is_export(text: &str) -> bool {
    text.trim_end().rsplit('\n').next().is_some_and(|last| last.starts_with(EXPORT_SEAL))
}

/// A [`FileMap`] with every file's facts and the symbol graph.
pub struct Repo {
    pub(crate) map: FileMap,
    /// Indexed by file, and empty for a file that is not source.
    pub(crate) facts: Vec<Facts>,
    pub(crate) uses: Vec<FileUses>,
    pub(crate) application: OnceLock<NamedApplication>,
}

impl Repo {
    pub fn facts(&self, file: FileId) -> &Facts {
        &self.facts[file.index()]
    }

    /// What the definitions of a file use.
    pub fn uses(&self, file: FileId) -> &FileUses {
        &self.uses[file.index()]
    }

    pub fn definition(&self, symbol: SymbolId) -> &Definition {
        self.facts(symbol.file).definition(symbol.definition)
    }

    pub fn symbols_of(&self, file: FileId) -> impl Iterator<Item = (SymbolId, &Definition)> {
        let definitions = self.facts(file).indexed_definitions();
        definitions.map(move |(definition, facts)| (SymbolId { file, definition }, facts))
    }

    /// The definition that a symbol belongs to: its parent, or the type that its `impl` block or
    /// receiver names, which may be in another file.
    pub fn owner(&self, symbol: SymbolId) -> Option<SymbolId> {
        let named_by = |extension| {
            let owners = &self.uses(symbol.file).owners;
            let first = owners.partition_point(|&(definition, _)| definition < extension);
            owners.get(first).filter(|it| it.0 == extension).map(|it| it.1)
        };
        match self.definition(symbol).parent {
            Some(parent) => named_by(parent).or(Some(SymbolId { definition: parent, ..symbol })),
            None => named_by(symbol.definition),
        }
    }

    pub fn name(&self, symbol: SymbolId) -> &str {
        self.facts(symbol.file).name(self.definition(symbol).name)
    }

    pub fn qualified_name(&self, symbol: SymbolId) -> String {
        self.facts(symbol.file).qualified_name(symbol.definition)
    }

    /// The id that lasts, such as `shop/cart.py#Cart.total`.
    pub fn id(&self, symbol: SymbolId) -> String {
        format!(
            "{}#{}",
            self.path(symbol.file),
            self.facts(symbol.file).local_id(symbol.definition)
        )
    }

    /// The symbol with that id. Paths and private names can both hold `#`, so each is tried.
    pub fn symbol_with_id(&self, id: &str) -> Option<SymbolId> {
        id.match_indices('#').find_map(|(at, _)| {
            let (file, local_id) = (self.file_at(&id[..at])?, &id[at + 1..]);
            let mut symbols = self.symbols_of(file).map(|(symbol, _)| symbol);
            symbols.find(|&symbol| {
                local_id.contains(self.name(symbol))
                    && self.facts(file).local_id(symbol.definition) == local_id
            })
        })
    }
}

impl Drop for Repo {
    fn drop(&mut self) {
        discard((std::mem::take(&mut self.facts), std::mem::take(&mut self.uses)));
    }
}

/// Frees many small values on another thread, since a command that is about to exit need not wait.
pub(crate) fn discard(value: impl Send + 'static) {
    rayon::spawn(move || drop(value));
}

impl Deref for Repo {
    type Target = FileMap;

    fn deref(&self) -> &FileMap {
        &self.map
    }
}
