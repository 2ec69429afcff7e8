//! The files that a glob, a context or a half-computed specifier can load.

use codelore_facts::{FileId, ImportIndex, ImportTarget, Project, glob, paths};
use regex::bytes::RegexBuilder;

use super::specifiers::Layout;
use crate::{FRONTEND, HOLE, Pattern};

/// Gives the files that the patterns of `file` match, each with a line. An import whose pattern
/// matches anything is no longer unresolved.
pub(super) fn settle(
    layout: &Layout<'_>,
    file: FileId,
    patterns: &[(ImportIndex, Pattern)],
    targets: &mut [ImportTarget],
) -> Vec<(FileId, u32)> {
    let (project, mut matched) = (layout.files.project, Vec::new());
    for (import, pattern) in patterns {
        let files = matching(&Finder { project, layout, file }, pattern).unwrap_or_default();
        if !files.is_empty() {
            targets[import.0 as usize] = ImportTarget::Internal;
        }
        let line = project.facts(file).import(*import).line;
        matched.extend(files.into_iter().map(|to| (to, line)));
    }
    matched
}

/// There is no result for a pattern that is not understood.
fn matching(finder: &Finder<'_, '_>, pattern: &Pattern) -> Option<Vec<FileId>> {
    match pattern {
        Pattern::Globs { included, excluded } => {
            let mut files = Vec::new();
            for glob in included {
                files.extend(finder.globbed(glob)?);
            }
            for written in excluded {
                if written.starts_with("**") {
                    let matcher = glob(&with_braces(written))?;
                    files.retain(|&file| !matcher.is_match(finder.project.path(file)));
                } else {
                    let unwanted = finder.globbed(written)?;
                    files.retain(|file| unwanted.binary_search(file).is_err());
                }
            }
            Some(files)
        }
        Pattern::Context { folder, is_deep, filter } => {
            let filter = RegexBuilder::new(filter).unicode(false).build().ok()?;
            finder.below(folder, |inner| {
                (*is_deep || !inner.contains('/'))
                    && filter.is_match(format!("./{inner}").as_bytes())
            })
        }
        Pattern::Joined(text) => finder.joined(text.split('?').next()?),
    }
}

struct Finder<'finder, 'a> {
    project: &'finder Project<'a>,
    layout: &'finder Layout<'a>,
    file: FileId,
}

impl Finder<'_, '_> {
    /// The files whose paths fit, as seen from the folder. They are in order.
    fn below(&self, written: &str, fits: impl Fn(&str) -> bool) -> Option<Vec<FileId>> {
        let folder = self.layout.folder(self.file, written)?;
        let folder = self.project.real_path(&folder);
        let is_wanted =
            |&file: &FileId| paths::below(&folder, self.project.path(file)).is_some_and(&fits);
        Some(self.project.files_below(&folder).filter(is_wanted).collect())
    }

    fn globbed(&self, written: &str) -> Option<Vec<FileId>> {
        let pattern = with_braces(written);
        let fixed = paths::fixed_part(&pattern);
        let folder = if fixed == pattern { paths::parent(fixed) } else { fixed };
        let rest = pattern[folder.len()..].trim_start_matches('/');
        let matcher = glob(rest)?;
        let is_hidden = |path: &str| path.split('/').any(|name| name.starts_with('.'));
        let folder = if folder.is_empty() && pattern.starts_with('/') { "/" } else { folder };
        self.below(folder, |inner| {
            matcher.is_match(inner) && (is_hidden(rest) || !is_hidden(inner))
        })
    }

    /// A hole stands for a name. At the start of a path below a folder that is named, it may also
    /// stand for several, as webpack and Node allow.
    fn joined(&self, text: &str) -> Option<Vec<FileId>> {
        let folder = paths::parent(text.split(HOLE).next()?);
        let rest = &text[folder.len() + 1..];
        let is_named = !matches!(paths::file_name(folder), "" | "." | "..");
        if !is_named && rest.chars().all(|letter| letter == HOLE || letter == '/') {
            return None;
        }
        let pieces: Vec<String> = rest.split(HOLE).map(globset::escape).collect();
        let depth = if is_named && rest.starts_with(HOLE) { "**/" } else { "" };
        let matcher = glob(&format!("{depth}{}", pieces.join("*").replace("**", "*")))?;
        let has_extension = paths::file_name(rest).contains('.');
        self.below(folder, |inner| {
            let is_module = FRONTEND.reads(inner) || inner.ends_with(".json");
            let bare = inner.rsplit_once('.').map_or(inner, |(bare, _)| bare);
            let package = bare.strip_suffix("/index").unwrap_or(bare);
            matcher.is_match(inner) && (has_extension || is_module || is_named)
                || is_module && (matcher.is_match(bare) || matcher.is_match(package))
        })
    }
}

/// Respells `@(a|b)` and `(a|b)` as `{a,b}`.
fn with_braces(glob: &str) -> String {
    let (mut respelled, mut rest) = (String::new(), glob);
    while let Some((before, inside)) = rest.split_once('(')
        && let Some((choices, after)) = inside.split_once(')')
        && choices.contains('|')
    {
        respelled.extend([
            before.trim_end_matches(['@', '+']),
            "{",
            &choices.replace('|', ","),
            "}",
        ]);
        rest = after;
    }
    respelled + rest
}
