//! The patterns that leave files out: those of ignore files, and the user's filters.

use std::path::{Path, PathBuf};

use codelore_lang::paths;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::{Deserialize, Serialize};

use crate::git::{Checkout, IgnoreSettings};
use crate::{Error, source};

/// Patterns in `.gitignore` syntax that narrow the walk.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Filters {
    /// If there are any, only files that match one are indexed.
    pub include: Vec<String>,
    pub exclude: Vec<String>,
}

/// Some patterns in `.gitignore` syntax, for other uses than the walk.
pub struct Patterns(Gitignore);

impl Patterns {
    pub fn new(patterns: &[String]) -> Result<Patterns, Error> {
        compile(patterns).map(Patterns)
    }

    /// Whether they match a file, or a folder above it.
    pub fn matches(&self, path: &str) -> bool {
        self.0.matched_path_or_any_parents(path, false).is_ignore()
    }
}

pub(crate) struct CompiledFilters {
    include: Gitignore,
    exclude: Gitignore,
}

impl CompiledFilters {
    pub(crate) fn new(filters: &Filters) -> Result<CompiledFilters, Error> {
        Ok(CompiledFilters {
            include: compile(&filters.include)?,
            exclude: compile(&filters.exclude)?,
        })
    }

    /// Says nothing of the folders above `path`.
    pub(crate) fn excludes(&self, path: &str, is_folder: bool) -> bool {
        self.exclude.matched(path, is_folder).is_ignore()
    }

    pub(crate) fn includes(&self, path: &str, is_folder: bool) -> bool {
        self.include.is_empty()
            || self.include.matched_path_or_any_parents(path, is_folder).is_ignore()
    }
}

/// The ignore files of one folder, and those around it.
pub(super) struct Rules<'a> {
    folder: &'a str,
    git: Option<Gitignore>,
    lore: Option<Gitignore>,
    /// Present at the top of a checkout, where the `.gitignore` files of outer folders end.
    beyond: Option<Vec<OuterRules>>,
    outer: Option<&'a Rules<'a>>,
    ignores_case: bool,
}

/// Patterns of git that count in a folder, and come from no file in it.
struct OuterRules {
    /// The way from where the patterns start to that folder.
    lead: PathBuf,
    patterns: Gitignore,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Kept,
    /// Unless it is tracked.
    IgnoredByGit,
    IgnoredByLore,
}

impl<'a> Rules<'a> {
    /// Reads those ignore files of `folder` for which `is_present` holds. `checkout` is the one that
    /// the walk enters there.
    pub(super) fn read(
        root: &Path,
        folder: &'a str,
        is_present: impl Fn(&str) -> bool,
        checkout: Option<&Checkout>,
        outer: Option<&'a Rules<'a>>,
    ) -> Option<Rules<'a>> {
        let settings = checkout.map(IgnoreSettings::of);
        let ignores_case = settings
            .as_ref()
            .map_or(outer.is_some_and(|outer| outer.ignores_case), |own| own.ignores_case);
        let beyond = checkout
            .zip(settings)
            .map(|(checkout, settings)| OuterRules::of(checkout, settings, &root.join(folder)));
        let read = |name| {
            is_present(name).then(|| read_patterns(&root.join(folder).join(name), ignores_case))?
        };
        let (git, lore) = (read(".gitignore"), read(".loreignore"));
        let has_any = git.is_some() || lore.is_some() || beyond.is_some();
        has_any.then_some(Rules { folder, git, lore, beyond, outer, ignores_case })
    }

    /// The nearest pattern decides, and `.loreignore` comes before the `.gitignore` beside it.
    pub(super) fn judge(&self, path: &str, is_folder: bool) -> Verdict {
        let (mut is_ignored_by_git, mut is_in_checkout) = (false, true);
        for rules in self.outwards() {
            let below = paths::below(rules.folder, path).unwrap_or(path);
            match rules.lore.as_ref().and_then(|lore| ignores(lore, below, is_folder)) {
                Some(true) => return Verdict::IgnoredByLore,
                Some(false) if is_ignored_by_git => break,
                Some(false) => return Verdict::Kept,
                None if is_ignored_by_git || !is_in_checkout => continue,
                None => {}
            }
            match rules.git_ignores(below, is_folder) {
                Some(true) => is_ignored_by_git = true,
                Some(false) => return Verdict::Kept,
                None => is_in_checkout = rules.beyond.is_none(),
            }
        }
        if is_ignored_by_git { Verdict::IgnoredByGit } else { Verdict::Kept }
    }

    /// Whether a `.loreignore` takes this folder back by its name, and not by a mere `!*/`.
    pub(super) fn asks_for(&self, folder: &str) -> bool {
        let mut verdicts = self.outwards().filter_map(|rules| {
            let verdict = rules.lore.as_ref()?.matched(paths::below(rules.folder, folder)?, true);
            verdict.inner().copied()
        });
        verdicts.next().is_some_and(|pattern| {
            pattern.is_whitelist() && pattern.original().contains(paths::file_name(folder))
        })
    }

    /// The folders that git ignores, and that this folder's `.loreignore` takes back by their path.
    pub(super) fn taken_back(&self, root: &Path) -> Vec<String> {
        let file = root.join(self.folder).join(".loreignore");
        let text = self.lore.as_ref().and_then(|_| source::read_text(&file)).unwrap_or_default();
        let named =
            text.lines().filter_map(|line| line.trim_end().strip_prefix("!/")?.strip_suffix('/'));
        let named = named.filter(|path| !path.contains(['*', '?', '[', '\\']));
        let is_ignored = |folder: &String| {
            let mut verdicts = self
                .outwards()
                .filter_map(|rules| rules.git_ignores(paths::below(rules.folder, folder)?, true));
            verdicts.next() == Some(true)
        };
        named.filter_map(|path| paths::join(self.folder, path)).filter(is_ignored).collect()
    }

    /// For a path from this folder. None if no pattern matches.
    fn git_ignores(&self, path: &str, is_folder: bool) -> Option<bool> {
        let own = self.git.as_ref().and_then(|git| ignores(git, path, is_folder));
        let mut beyond = self.beyond.iter().flatten();
        own.or_else(|| {
            beyond.find_map(|outer| ignores(&outer.patterns, outer.lead.join(path), is_folder))
        })
    }

    fn outwards(&self) -> impl Iterator<Item = &Rules<'a>> {
        std::iter::successors(Some(self), |rules| rules.outer)
    }
}

impl OuterRules {
    /// For a folder of `checkout`, the nearest first: the `.gitignore` files above it, the
    /// repository's `info/exclude`, and the user's own ignore file.
    fn of(checkout: &Checkout, settings: IgnoreSettings, folder: &Path) -> Vec<OuterRules> {
        let above = folder.ancestors().skip(1).take_while(|outer| outer.starts_with(&checkout.top));
        let personal = [Some(checkout.common_folder.join("info/exclude")), settings.excludes_file];
        let files = above.map(|outer| (outer, outer.join(".gitignore")));
        let files = files.chain(personal.into_iter().flatten().map(|file| (&*checkout.top, file)));
        let read = |(start, file): (&Path, PathBuf)| {
            let lead = folder.strip_prefix(start).ok()?.to_owned();
            Some(OuterRules { lead, patterns: read_patterns(&file, settings.ignores_case)? })
        };
        files.filter_map(read).collect()
    }
}

/// None if no pattern matches.
fn ignores(patterns: &Gitignore, path: impl AsRef<Path>, is_folder: bool) -> Option<bool> {
    patterns.matched(path, is_folder).inner().map(|pattern| !pattern.is_whitelist())
}

fn read_patterns(file: &Path, ignores_case: bool) -> Option<Gitignore> {
    let mut builder = GitignoreBuilder::new(".");
    builder.case_insensitive(ignores_case).ok()?;
    for line in source::read_text(file)?.lines() {
        // Git has no `{a,b}`, and passes over a line that it cannot understand.
        let line = line.replace("\\{", "{").replace("\\}", "}");
        let _ = builder.add_line(None, &line.replace('{', "\\{").replace('}', "\\}"));
    }
    builder.build().ok().filter(|patterns| !patterns.is_empty())
}

fn compile(patterns: &[String]) -> Result<Gitignore, Error> {
    let invalid = |pattern: &str, error: ignore::Error| Error::Pattern {
        pattern: pattern.to_owned(),
        cause: match error {
            ignore::Error::Glob { err, .. } => err,
            other => other.to_string(),
        },
    };
    let mut builder = GitignoreBuilder::new(".");
    builder.allow_unclosed_class(false);
    for pattern in patterns {
        let anchored = pattern.strip_prefix("./").map(|rest| format!("/{rest}"));
        let line = anchored.as_deref().unwrap_or(pattern);
        builder.add_line(None, line).map_err(|error| invalid(pattern, error))?;
    }
    builder.build().map_err(|error| invalid(&patterns.join(" "), error))
}
