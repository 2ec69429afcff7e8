//! Which files suit each stage, and which of their definitions.

mod interface;
mod substance;

use std::collections::BTreeSet;

use codelore_context::{Significance, readme_in, significance};
use codelore_index::Repo;
use codelore_lang::{EntryKind, FileId, Language, SymbolId, paths};
use codelore_pages::drift::CurrentCode;

pub(crate) use interface::is_command_line;
pub(crate) use substance::is_properties;

use crate::area::Area;
use crate::{Project, Stage};

/// A file that a stage should read.
#[derive(Clone, Debug)]
pub(crate) struct Pick {
    pub(crate) file: FileId,
    /// The most needed first. None means the whole file.
    pub(crate) symbols: Vec<SymbolId>,
    pub(crate) reason: &'static str,
}

pub(crate) struct Selector<'a> {
    project: Project<'a>,
    repo: &'a Repo,
    code: &'a CurrentCode<'a>,
    areas: &'a [Area],
    held_out: &'a BTreeSet<FileId>,
    /// By node.
    significance: Vec<Significance>,
}

/// Files that compete for a number of places.
struct Contest {
    places: usize,
    entrants: Vec<(f64, Pick)>,
}

/// A file of no more lines is shown whole, which also shows its constants and its imports.
pub(crate) const SHORT_FILE: u32 = 120;
const MOST_SYMBOLS: usize = 6;

impl<'a> Selector<'a> {
    pub(crate) fn new(
        project: Project<'a>,
        code: &'a CurrentCode<'a>,
        areas: &'a [Area],
        held_out: &'a BTreeSet<FileId>,
    ) -> Selector<'a> {
        let repo = project.evidence.repo;
        Selector { project, repo, code, areas, held_out, significance: significance(repo) }
    }

    /// The files that a stage has yet to read. One that it has read keeps its place, so that a
    /// shift in the ranks causes no new work.
    pub(crate) fn picks(&self, stage: Stage, is_read: impl Fn(FileId) -> bool) -> Vec<Pick> {
        let by_area = |enter: fn(&Self, FileId) -> Option<(f64, Pick)>| {
            let contest = |area: &Area| Contest {
                places: places(area.files.len()),
                entrants: self.visible(&area.files).filter_map(|it| enter(self, it)).collect(),
            };
            self.areas.iter().map(contest).collect()
        };
        let contests: Vec<Contest> = match stage {
            Stage::Survey => self.survey(),
            Stage::Entities => by_area(Self::data_types),
            Stage::Services => by_area(Self::operations),
            Stage::Api => self.interface(),
            Stage::Architecture => self.architecture(),
        };
        let mut picks: Vec<Pick> = Vec::new();
        for Contest { places, mut entrants } in contests {
            entrants.retain(|(_, it)| picks.iter().all(|earlier| earlier.file != it.file));
            let taken = entrants.extract_if(.., |(_, it)| is_read(it.file)).count();
            entrants.sort_by(|a, b| b.0.total_cmp(&a.0));
            picks.extend(entrants.into_iter().take(places.saturating_sub(taken)).map(|it| it.1));
        }
        picks
    }

    /// What the project says of itself, where it starts, and its core.
    fn survey(&self) -> Vec<Contest> {
        let whole = |score, file, reason| (score, Pick { file, symbols: Vec::new(), reason });
        let readme = readme_in(self.repo, "").map(|file| whole(0.0, file, "readme"));
        let manifests = self.repo.packages().iter().filter_map(|package| {
            let folder = paths::parent(self.repo.path(package.manifest));
            // Projects in other languages often have one for their linters.
            let is_npm = self.repo.path(package.manifest).ends_with("package.json");
            let holds = |file: &FileId| {
                let path = self.repo.path(*file);
                let is_script = Language::of(path).map(Language::family)
                    == Language::of("index.js").map(Language::family);
                is_script == is_npm && (folder.is_empty() || paths::below(folder, path).is_some())
            };
            let weight: f64 = self.files().filter(holds).map(|it| self.importance(it)).sum();
            (weight > 0.0).then(|| whole(weight, package.manifest, "manifest"))
        });
        let mut manifests: Vec<(f64, Pick)> = manifests.collect();
        let best = manifests.iter().map(|it| it.0).fold(0.0, f64::max);
        manifests.retain(|it| it.0 >= best / 5.0);
        let central = self.files().filter(|&file| self.has_logic(file));
        vec![
            Contest { places: 1, entrants: readme.into_iter().collect() },
            Contest { places: 2, entrants: manifests },
            self.entry_points(3),
            self.contest(4, central, "central", |file| self.importance(file)),
        ]
    }

    /// Where the project starts, and in each domain the files that tie it to the others.
    fn architecture(&self) -> Vec<Contest> {
        const PLACES: usize = 14;
        let areas = &self.areas[..self.areas.len().min(PLACES)];
        let hubs = areas.iter().enumerate().map(|(rank, area)| {
            let reach = |file| {
                let edges = self.repo.edges_from(file).iter().filter(|it| !it.is_test_only);
                let reach = edges.map(|it| if area.files.contains(&it.to) { 0.5 } else { 1.0 });
                self.importance(file).powi(2) * (1.0 + reach.sum::<f64>()).ln_1p()
            };
            let files = self.visible(&area.files).filter(|&file| self.has_logic(file));
            let places = PLACES / areas.len() + if rank < 3 { 1 } else { 0 };
            self.contest(places, files, "connects", reach)
        });
        [self.entry_points(2)].into_iter().chain(hubs).collect()
    }

    fn entry_points(&self, places: usize) -> Contest {
        let is = |kind, file| {
            self.repo.entry_points().iter().any(|it| it.file == file && it.kind == kind)
        };
        let files =
            self.files().filter(|&it| is(EntryKind::Program, it) || is(EntryKind::Library, it));
        let score = |it| self.importance(it) + if is(EntryKind::Program, it) { 0.5 } else { 0.0 };
        self.contest(places, files, "entry point", score)
    }

    /// A file that only gathers the names of others has many edges, and tells little.
    fn has_logic(&self, file: FileId) -> bool {
        self.repo.symbols_of(file).any(|(_, it)| it.kind.is_callable() && !it.is_test)
    }

    /// Each file enters with its main definitions.
    fn contest(
        &self,
        places: usize,
        files: impl Iterator<Item = FileId>,
        reason: &'static str,
        score: impl Fn(FileId) -> f64,
    ) -> Contest {
        let enter = |file| {
            let symbols = self.repo.symbols_of(file).filter(|(_, it)| {
                it.parent.is_none() && !it.is_test && (it.kind.is_type() || it.kind.is_callable())
            });
            let weighed = symbols.map(|(symbol, _)| (self.weight(symbol), symbol)).collect();
            (score(file), self.pick(file, weighed, reason).1)
        };
        let has_code = |&file: &FileId| {
            let facts = self.repo.facts(file);
            !facts.definitions.is_empty() || !facts.imports.is_empty()
        };
        Contest { places, entrants: files.filter(has_code).map(enter).collect() }
    }

    /// A file's best definitions, and what they weigh together.
    fn pick(
        &self,
        file: FileId,
        mut weighed: Vec<(f64, SymbolId)>,
        reason: &'static str,
    ) -> (f64, Pick) {
        weighed.sort_by(|a, b| b.0.total_cmp(&a.0));
        weighed.truncate(MOST_SYMBOLS);
        let is_long = self.repo.facts(file).line_count > SHORT_FILE;
        let symbols = weighed.iter().filter(|_| is_long).map(|it| it.1).collect();
        (weighed.iter().map(|it| it.0).sum(), Pick { file, symbols, reason })
    }

    fn files(&self) -> impl Iterator<Item = FileId> {
        self.areas.iter().flat_map(|area| self.visible(&area.files))
    }

    fn visible(&self, files: &[FileId]) -> impl Iterator<Item = FileId> {
        let is_telling = |file: &FileId| {
            !self.held_out.contains(file) && !paths::is_stock(self.repo.path(*file))
        };
        files.iter().copied().filter(is_telling)
    }

    fn importance(&self, file: FileId) -> f64 {
        self.project.importance(file)
    }

    fn weight(&self, symbol: SymbolId) -> f64 {
        self.project.evidence.usage.weight(self.repo, symbol)
    }
}

/// How many of a domain's files a stage reads: all of a few, and 20 of 300.
fn places(files: usize) -> usize {
    (files.isqrt() + 3).clamp(8, 24)
}
