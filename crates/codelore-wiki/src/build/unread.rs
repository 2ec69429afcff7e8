//! What a page can say of code in a language that is not read: that it is there, and where.

use std::collections::BTreeMap;

use codelore_context::domains::DomainId;
use codelore_lang::FileId;
use codelore_pages::markdown;

use super::draft::{Cited, Draft, Quota};

const LARGEST: Quota = Quota { most: 8, floor: 0.05 };
/// Below this share of the files, such code is a few scripts beside the real thing.
const NOTABLE: f64 = 0.1;

pub(super) fn is_notable(unread: usize, read: usize) -> bool {
    unread > 0 && unread as f64 >= NOTABLE * (unread + read) as f64
}

impl<'a> Draft<'a> {
    /// The languages of these files with how many each has, most first.
    pub(super) fn census(&self, files: &[FileId]) -> Vec<(&'static str, usize)> {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        let names = files.iter().filter_map(|&file| self.atlas.repo.unread_language(file));
        names.for_each(|name| *counts.entry(name).or_default() += 1);
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        counts
    }

    /// The line of the overview.
    pub(super) fn unread_in_project(&mut self, files: &[FileId]) {
        let counted = |(name, count): (&str, usize)| {
            let noun = if count == 1 { "file" } else { "files" };
            Cited::plain(format!("{count} {} {noun}", markdown::text(name)))
        };
        let counts = self.census(files).into_iter().map(counted).collect();
        let after = ". This wiki tells where that code is, and not what it defines or uses.";
        Cited::list("**Not read:** ", counts, after)
            .into_iter()
            .for_each(|it| self.add("unread", it));
    }

    /// The names of a domain's languages that are not read, if they are much of it.
    pub(super) fn unread_in(&self, domain: DomainId, before: &str, after: &str) -> Option<Cited> {
        let files = &self.atlas.unread_members[domain];
        let names = self.census(files).into_iter().map(|it| Cited::plain(markdown::text(it.0)));
        let is_notable = is_notable(files.len(), self.atlas.own_members[domain].len());
        Cited::list(before, names.filter(|_| is_notable).collect(), after)
    }

    /// With no ranks to go by, size tells best where the work is done.
    pub(super) fn largest_unread_files(&mut self, domain: DomainId, home: &str) {
        let (repo, files) = (self.atlas.repo, &self.atlas.unread_members[domain]);
        if !is_notable(files.len(), self.atlas.own_members[domain].len()) {
            return;
        }
        let size = |path| repo.root().join(path).metadata().map_or(0.0, |it| it.len() as f64);
        let sized = files.iter().map(|&file| repo.path(file)).map(|path| (path, size(path)));
        let describe = |draft: &Draft<'_>, path: &&str, _: &str| draft.path_link(path, home);
        self.list("Largest files that are not read", LARGEST, sized, |it| it.to_string(), describe);
    }
}
