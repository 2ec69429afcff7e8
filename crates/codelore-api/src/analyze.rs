//! The repository at a glance, with all that could not be read or resolved.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use codelore_index::{FileMap, Role};
use codelore_lang::{FileId, Language, paths};
use serde::Serialize;

use crate::cycles::cycles_of;
use crate::rank::top_files;
use crate::{Codelore, Cycle, Domain, Error, FileRole, Grouping, RankedFile, Snapshot};

/// A summary of the repository.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// Program code that codelore does not read, and that no other count holds. Most files first.
    pub unread_languages: Vec<UnreadLanguage>,
    /// How many source files there are.
    pub files: usize,
    /// How many edges there are between them.
    pub edges: usize,
    /// How many definitions they hold.
    pub symbols: usize,
    /// How many source files have each role.
    pub roles: BTreeMap<FileRole, usize>,
    /// Largest first.
    pub languages: Vec<LanguageShare>,
    /// Those of the project's own code: programs, then libraries, then scripts.
    pub entry_points: Vec<EntryPoint>,
    /// The ten most important files.
    pub top_files: Vec<RankedFile>,
    /// The top level of domains.
    pub domains: Vec<Domain>,
    /// The most harmful first.
    pub cycles: Vec<Cycle>,
    /// Where the imports lead.
    pub imports: ImportCounts,
    /// The packages that external imports name, the most used first.
    pub external: Vec<ExternalPackage>,
    /// Every import that leads nowhere.
    pub unresolved: Vec<UnresolvedImport>,
    /// Files and folders that could not be used, or are not checked out.
    pub skipped: Vec<Skipped>,
    /// Source files and manifests that were only partly understood.
    pub problems: Vec<Problem>,
}

/// How much of the repository is in one language.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LanguageShare {
    /// In lower case.
    pub language: &'static str,
    /// How many files.
    pub files: usize,
    /// How many lines in them.
    pub lines: u64,
}

/// How much of the repository is in a language that codelore does not read.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct UnreadLanguage {
    /// As people write it, such as `C++`.
    pub language: &'static str,
    /// How many files.
    pub files: usize,
}

/// Where a program or a library starts.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EntryPoint {
    /// From the root.
    pub path: String,
    /// `program`, `library` or `script`.
    pub kind: &'static str,
    /// The command or package, where it has a name.
    pub name: Option<String>,
}

/// Every import is of exactly one of these three sorts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ImportCounts {
    /// They lead to something in the repository.
    pub internal: usize,
    /// They name a package from elsewhere, or the standard library.
    pub external: usize,
    /// They lead nowhere.
    pub unresolved: usize,
}

/// A package from outside the repository.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ExternalPackage {
    /// As the code names it.
    pub name: String,
    /// How many imports name it.
    pub imports: usize,
}

/// An import that leads nowhere.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct UnresolvedImport {
    /// The importing file.
    pub path: String,
    /// From 1.
    pub line: u32,
    /// The module, as written.
    pub specifier: String,
    /// Why it was not found.
    pub reason: String,
}

/// A file or folder that could not be used.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Skipped {
    /// A folder's path ends in `/`.
    pub path: String,
    /// Why.
    pub reason: String,
}

/// The first thing in a file that was not understood.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Problem {
    /// From the root.
    pub path: String,
    /// From 1, where it is known.
    pub line: Option<u32>,
    /// What is wrong.
    pub message: String,
}

impl Codelore {
    /// Sums up the repository.
    pub fn analyze(&self) -> Result<Analysis, Error> {
        self.with_snapshot(|snapshot| snapshot.analyze())
    }
}

impl Snapshot {
    /// See [`Codelore::analyze`].
    pub fn analyze(&self) -> Result<Analysis, Error> {
        let repo = self.any_repo()?;
        let evidence = self.weigh(repo);
        let files = || repo.sources().map(|(file, _)| file);
        let (external, unresolved) =
            (external_packages(repo, files()), unresolved_imports(repo, files()));
        let mut roles = BTreeMap::new();
        repo.sources()
            .for_each(|(_, source)| *roles.entry(FileRole::of(source.role)).or_default() += 1);
        Ok(Analysis {
            unread_languages: unread_languages(repo),
            files: repo.source_count(),
            edges: repo.edges().len(),
            symbols: files().map(|file| repo.facts(file).definitions.len()).sum(),
            roles,
            languages: languages(repo),
            entry_points: entry_points(repo),
            top_files: top_files(repo, evidence.importance, &[], 10),
            domains: self.group(evidence, Grouping::Architecture).domains,
            cycles: cycles_of(repo),
            imports: ImportCounts {
                internal: files().map(|file| repo.imports(file).internal as usize).sum(),
                external: external.iter().map(|package| package.imports).sum(),
                unresolved: unresolved.len(),
            },
            external,
            unresolved,
            skipped: skipped(repo),
            problems: problems(repo),
        })
    }
}

fn languages(map: &FileMap) -> Vec<LanguageShare> {
    let share = |language: Language| {
        let sources = map.sources().filter(|(_, source)| source.language == language);
        let lines: Vec<u64> = sources.map(|(_, source)| u64::from(source.line_count)).collect();
        LanguageShare { language: language.name(), files: lines.len(), lines: lines.iter().sum() }
    };
    let mut shares: Vec<LanguageShare> =
        Language::all().map(share).filter(|it| it.files > 0).collect();
    shares.sort_by_key(|share| Reverse(share.lines));
    shares
}

pub(crate) fn unread_languages(map: &FileMap) -> Vec<UnreadLanguage> {
    let languages = map.unread_languages().into_iter();
    languages
        .map(|unread| UnreadLanguage { language: unread.name, files: unread.files.len() })
        .collect()
}

fn entry_points(map: &FileMap) -> Vec<EntryPoint> {
    let own = map.entry_points().iter().filter(|entry| {
        map.role(entry.file) == Some(Role::Main)
            && !codelore_lang::paths::is_test_aid(map.path(entry.file))
    });
    let mut entries: Vec<_> = own.collect();
    entries.sort_by_key(|entry| (entry.kind, map.path(entry.file).matches('/').count()));
    let entries = entries.into_iter().map(|entry| EntryPoint {
        path: map.path(entry.file).to_owned(),
        kind: entry.kind.name(),
        name: entry.name.clone(),
    });
    entries.collect()
}

pub(crate) fn external_packages(
    map: &FileMap,
    files: impl Iterator<Item = FileId>,
) -> Vec<ExternalPackage> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    files
        .flat_map(|file| &map.imports(file).external)
        .for_each(|name| *counts.entry(name).or_default() += 1);
    let packages = counts
        .into_iter()
        .map(|(name, imports)| ExternalPackage { name: name.to_owned(), imports });
    let mut packages: Vec<ExternalPackage> = packages.collect();
    packages.sort_by_key(|package| Reverse(package.imports));
    packages
}

pub(crate) fn unresolved_imports(
    map: &FileMap,
    files: impl Iterator<Item = FileId>,
) -> Vec<UnresolvedImport> {
    let of_file = |file| {
        map.imports(file).unresolved.iter().map(move |import| UnresolvedImport {
            path: map.path(file).to_owned(),
            line: import.line,
            specifier: import.specifier.clone(),
            reason: import.reason.clone(),
        })
    };
    files.flat_map(of_file).collect()
}

/// The files whose unresolved imports could be meant for one of `files`.
pub(crate) fn possible_importers(map: &FileMap, files: &[FileId]) -> Vec<FileId> {
    let mut families: Vec<usize> =
        files.iter().filter_map(|&file| Some(map.source(file)?.language.family())).collect();
    families.dedup();
    let sources = map
        .sources()
        .filter(|(_, it)| it.role != Role::Vendored && families.contains(&it.language.family()));
    sources.map(|(file, _)| file).collect()
}

fn skipped(map: &FileMap) -> Vec<Skipped> {
    let unusable = map.skipped().iter();
    let unusable = unusable
        .map(|skipped| Skipped { path: skipped.path.clone(), reason: skipped.reason.clone() });
    let absent = not_checked_out(map).into_iter();
    let absent = absent.map(|path| Skipped { path, reason: "it is not checked out".to_owned() });
    let mut skipped: Vec<Skipped> = unusable.chain(absent).collect();
    skipped.sort_by(|a, b| a.path.cmp(&b.path));
    skipped
}

/// What the checkout lacks, with a folder standing for its files if it is missing itself.
pub(crate) fn not_checked_out(map: &FileMap) -> Vec<String> {
    let widen = |path: &String| {
        let folders = paths::ancestors(paths::parent(path));
        let is_absent = |folder: &&str| !folder.is_empty() && !map.root().join(folder).exists();
        folders.take_while(is_absent).last().map_or(path.clone(), |folder| paths::child(folder, ""))
    };
    let mut absent: Vec<String> = Vec::new();
    for path in map.not_checked_out() {
        if !absent.last().is_some_and(|last| last.ends_with('/') && path.starts_with(last)) {
            absent.push(widen(path));
        }
    }
    absent
}

fn problems(map: &FileMap) -> Vec<Problem> {
    let problem = |file, line, message: &str| Problem {
        path: map.path(file).to_owned(),
        line,
        message: message.to_owned(),
    };
    let in_sources =
        map.sources().filter_map(|(file, source)| Some((file, source.problem.as_ref()?)));
    let in_sources = in_sources.map(|(file, it)| problem(file, Some(it.line), &it.message));
    in_sources
        .chain(map.manifest_problems().iter().map(|(file, cause)| problem(*file, None, cause)))
        .collect()
}
