//! Groups the code of languages that are not read. Only its folders tell what belongs together.

use std::collections::BTreeMap;

use codelore_index::Role;
use codelore_lang::{FileId, paths};
use rustc_hash::FxHashMap;

use super::naming::{free_name, is_bland};
use super::split::{FEWEST_FILES_TO_DIVIDE, MOST_LEVELS};
use super::{Domain, DomainId, Domains, Evidence};

/// At the top and below it: the fewest files of a domain, and their least share of those around.
const LEAST: [(usize, f64); 2] = [(2, 0.02), (5, 0.04)];

impl Evidence<'_> {
    /// The project's own files in languages that are not read, sorted.
    pub fn unread_files(self) -> Vec<FileId> {
        let languages = self.repo.unread_languages().into_iter();
        let mut files: Vec<FileId> = languages.flat_map(|language| language.files).collect();
        let is_main = |&file: &FileId| Role::of_path(self.repo.path(file)) == Role::Main;
        if self.repo.source_count() > 0 || files.iter().any(is_main) {
            files.retain(is_main);
        }
        files.sort_unstable();
        files
    }

    /// Whether a file that is not read is a schema or a script, which serves the code beside it.
    pub fn is_auxiliary(self, file: FileId) -> bool {
        matches!(self.repo.unread_language(file), Some("SQL" | "Shell" | "Batch" | "PowerShell"))
    }
}

impl Domains {
    /// Gives domains to those of `files` that are more than a few scripts beside other code.
    pub(super) fn group_unread(&mut self, evidence: Evidence<'_>, mut files: Vec<FileId>) {
        if files.is_empty() {
            return;
        }
        let (repo, nodes) = (evidence.repo, evidence.deciding_nodes());
        if 4 * nodes.len() >= files.len() {
            files.retain(|&file| !evidence.is_auxiliary(file));
        }
        let mut lead: FxHashMap<&str, i64> = FxHashMap::default();
        let read = nodes.iter().map(|&node| (evidence.path(node), -1));
        for (path, vote) in read.chain(files.iter().map(|&file| (repo.path(file), 1))) {
            *lead.entry(paths::parent(path)).or_default() += vote;
        }
        files.retain(|&file| lead[paths::parent(repo.path(file))] > 0);
        if files.is_empty() {
            return;
        }
        let total = nodes.len() + self.unread.len() + files.len();
        self.add_folders(evidence, &files, None, total);
        // A part has taken its files from the domain around it.
        self.unread.reverse();
        self.unread.sort_by_key(|&(file, _)| file);
        self.unread.dedup_by_key(|&mut (file, _)| file);
    }

    fn add_folders(
        &mut self,
        evidence: Evidence<'_>,
        files: &[FileId],
        parent: Option<DomainId>,
        total: usize,
    ) {
        let (fewest, share) = LEAST[usize::from(parent.is_some())];
        let least = fewest.max((share * total as f64) as usize).min(total.div_ceil(2));
        let mut groups = Vec::new();
        divide(evidence, files, (least, total), &mut groups);
        // The files that no part takes are the parent's own.
        let own_folder = common_folder(evidence, files);
        groups.retain(|&(folder, _)| parent.is_none() || folder != own_folder);
        for (folder, files) in groups {
            let named =
                paths::ancestors(folder).find(|it| !is_bland(it)).filter(|_| parent.is_none());
            let name = Some(paths::file_name(named.unwrap_or(folder))).filter(|it| !it.is_empty());
            let name = name.or(evidence.repo.unread_language(files[0])).unwrap_or_default();
            let name = paths::child(parent.map_or("", |parent| &self.list[parent].name), name);
            let taken = self.list.iter().map(|domain| domain.name.as_str());
            let name = free_name([name, folder.to_owned()], taken);
            self.list.push(Domain { name, parent });
            let id = self.list.len() - 1;
            self.unread.extend(files.iter().map(|&file| (file, id)));
            let level = self.ancestry(id).count();
            if level < MOST_LEVELS && files.len() >= FEWEST_FILES_TO_DIVIDE * level {
                self.add_folders(evidence, &files, Some(id), files.len());
            }
        }
    }
}

/// A subfolder with enough files is a group, unless it holds most of all and is opened. What is
/// left of the folder is one more.
fn divide<'a>(
    evidence: Evidence<'a>,
    files: &[FileId],
    (least, total): (usize, usize),
    groups: &mut Vec<(&'a str, Vec<FileId>)>,
) {
    let folder = common_folder(evidence, files);
    let mut by_subfolder: BTreeMap<&str, Vec<FileId>> = BTreeMap::new();
    for &file in files {
        let mut around = paths::ancestors(paths::parent(evidence.repo.path(file)));
        let subfolder = around.find(|it| *it != folder && paths::parent(it) == folder);
        by_subfolder.entry(subfolder.unwrap_or(folder)).or_default().push(file);
    }
    let mut rest = Vec::new();
    for (subfolder, files) in by_subfolder {
        let is_loose = |&&file: &&FileId| paths::parent(evidence.repo.path(file)) == subfolder;
        let is_flat = 2 * files.iter().filter(is_loose).count() > files.len();
        if subfolder == folder || files.len() < least {
            rest.extend(files);
        } else if !is_flat && (2 * files.len() > total || is_bland(subfolder)) {
            divide(evidence, &files, (least, total), groups);
        } else {
            groups.push((common_folder(evidence, &files), files));
        }
    }
    if rest.len() >= least.max(1) {
        rest.sort_unstable();
        groups.push((folder, rest));
    }
}

fn common_folder<'a>(evidence: Evidence<'a>, files: &[FileId]) -> &'a str {
    let folders = files.iter().map(|&file| paths::parent(evidence.repo.path(file)));
    folders.reduce(paths::common_folder).unwrap_or_default()
}
