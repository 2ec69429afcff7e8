//! What to say of an index that lacks much of the code, or all of it.

use std::collections::BTreeMap;

use codelore_index::{FileMap, Filters, Role};
use codelore_lang::{Language, paths};
use codelore_pages::markdown::listed;

use crate::analyze::{UnreadLanguage, unread_languages};
use crate::{Codelore, Error, ErrorKind};

impl Codelore {
    /// For an answer from the graph, which misleads if much of the code is not in it.
    pub(crate) fn check_graph(&self, map: &FileMap) -> Result<(), Error> {
        /// A few scripts beside a small program hide nothing.
        const FEW: usize = 5;
        self.check(map)?;
        let languages = unread_languages(map);
        let unread: usize = languages.iter().map(|language| language.files).sum();
        let all = unread + map.source_count();
        if 2 * unread > all || 5 * unread >= all && unread > FEW {
            self.warn(&format!(
                "this leaves out {unread} of {all} code files, in languages that are not read: {}",
                some_languages(&languages)
            ));
        }
        Ok(())
    }

    pub(crate) fn check(&self, map: &FileMap) -> Result<(), Error> {
        if let Some(trouble) = map.cache_trouble() {
            self.warn(&format!(
                "{trouble}; set CODELORE_CACHE_DIR to a writable folder to make later runs quick"
            ));
        }
        if map.source_count() == 0 {
            return Err(self.no_source(map));
        }
        let unread = map.skipped().iter().filter(|file| Language::of(&file.path).is_some());
        let broken =
            map.sources().filter(|(_, source)| source.problem.is_some()).map(|(file, _)| file);
        let broken = broken.chain(map.manifest_problems().iter().map(|problem| problem.0));
        let paths = broken.map(|file| map.path(file)).chain(unread.map(|file| file.path.as_str()));
        // Fixtures are often broken on purpose. `analyze` lists those too.
        let mut paths = paths.filter(|path| Role::of_path(path) != Role::Test);
        if let Some(first) = paths.next() {
            let others = match paths.count() {
                0 => String::new(),
                count => format!(" and {count} more"),
            };
            self.warn(&format!(
                "could not fully read {first}{others}; `codelore analyze` says why"
            ));
        }
        Ok(())
    }

    /// Says what the tree holds instead of source files.
    fn no_source(&self, map: &FileMap) -> Error {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for (_, file) in map.files() {
            let name = paths::file_name(&file.path);
            *counts.entry(&name[name.rfind('.').unwrap_or(0)..]).or_default() += 1;
        }
        let mut kinds: Vec<(&str, usize)> = counts.into_iter().collect();
        kinds.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let mut seen: Vec<String> =
            kinds.iter().take(5).map(|(kind, count)| format!("{count} {kind}")).collect();
        seen.extend(
            map.skipped()
                .iter()
                .take(3)
                .map(|file| format!("{} (skipped: {})", file.path, file.reason)),
        );
        let root = self.root().display();
        let is_empty = self.root().read_dir().is_ok_and(|mut entries| {
            entries.all(|entry| entry.is_ok_and(|entry| entry.file_name() == ".git"))
        });
        let unread = unread_languages(map);
        let message = match seen.is_empty() {
            _ if !unread.is_empty() => {
                format!(
                    "no code in {root} is in a language that is read: {}",
                    some_languages(&unread)
                )
            }
            _ if is_empty => format!("{root} is empty"),
            true => format!("every file in {root} is ignored or filtered out"),
            false => format!("no source files in {root}, only {}", listed(&seen)),
        };
        let languages: Vec<String> =
            Language::all().map(|language| language.title().to_owned()).collect();
        let filters = self.filters().unwrap_or_default();
        let hint = match filters == Filters::default() {
            true if !unread.is_empty() => {
                "`analyze`, `build`, `search` and `pack` work on any code"
            }
            true => "point -C at a repository's root, and check its .gitignore and .loreignore",
            false => {
                "check --include and --exclude, which `build` remembers (an empty pattern clears them)"
            }
        };
        Error::new(
            ErrorKind::NoSource,
            message,
            format!("{hint}; codelore reads {}", listed(&languages)),
        )
    }
}

/// Such as `C (262), Shell (9) and 2 more`.
fn some_languages(languages: &[UnreadLanguage]) -> String {
    const MOST: usize = 3;
    let shown =
        languages.iter().take(MOST).map(|unread| format!("{} ({})", unread.language, unread.files));
    let more = (languages.len() > MOST).then(|| format!("{} more", languages.len() - MOST));
    listed(&shown.chain(more).collect::<Vec<_>>())
}
