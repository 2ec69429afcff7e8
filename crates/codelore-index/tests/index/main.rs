//! The index on real folders.

#![cfg(test)]

mod cache;
mod cases;
mod data;
mod git;
mod incremental;
mod notebooks;
mod programs;
mod sight;
mod unread;
mod walk;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use codelore_index::{FileMap, Filters, Indexer, Progress, Repo};
use tempfile::TempDir;

/// A tree in a temporary folder, with a cache beside it.
struct Tree {
    folder: TempDir,
    filters: Filters,
}

impl Tree {
    fn new(files: &[(&str, &str)]) -> Tree {
        let tree = Tree { folder: tempfile::tempdir().unwrap(), filters: Filters::default() };
        fs::create_dir(tree.path("")).unwrap();
        files.iter().for_each(|(path, text)| tree.write(path, text));
        tree
    }

    fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join("tree").join(path)
    }

    fn cache(&self) -> PathBuf {
        self.folder.path().join("cache")
    }

    fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    /// Runs git in a folder of the tree, and says whether it succeeded.
    fn try_git(&self, folder: &str, arguments: &str) -> bool {
        let settings = ["user.name=A", "user.email=a@example.com", "protocol.file.allow=always"];
        let mut command = Command::new("git");
        command.env_clear().envs(std::env::vars_os().filter(|(name, _)| {
            !name.to_string_lossy().starts_with("GIT_") && name != "XDG_CONFIG_HOME"
        }));
        command.env("HOME", self.folder.path()).env("GIT_CONFIG_NOSYSTEM", "1");
        command.args(settings.iter().flat_map(|setting| ["-c", setting]));
        command.current_dir(self.path(folder)).args(arguments.split(' '));
        command.output().unwrap().status.success()
    }

    fn git(&self, folder: &str, arguments: &str) {
        assert!(self.try_git(folder, arguments), "git {arguments}");
    }

    /// Makes a folder a repository that tracks all that it holds, ignored or not.
    fn commit(&self, folder: &str) {
        ["init -b main", "add --all --force", "commit -m Start"]
            .iter()
            .for_each(|arguments| self.git(folder, arguments));
    }

    fn map_of(&self, folder: &str) -> FileMap {
        let (root, filters) = (&self.path(folder), &self.filters);
        Indexer { root, filters, cache_folder: None, on_progress: &|_| {} }.map().unwrap()
    }

    fn index<T>(
        &self,
        is_cached: bool,
        on_progress: &(dyn Fn(Progress) + Sync),
        load: impl Fn(&Indexer<'_>) -> T,
    ) -> T {
        let (root, cache) = (&self.path(""), self.cache());
        load(&Indexer {
            root,
            filters: &self.filters,
            cache_folder: is_cached.then_some(&cache),
            on_progress,
        })
    }

    fn repo(&self) -> Repo {
        self.index(true, &|_| {}, |indexer| indexer.repo().unwrap())
    }

    fn fresh_repo(&self) -> Repo {
        self.index(false, &|_| {}, |indexer| indexer.repo().unwrap())
    }
}

fn edges(map: &FileMap) -> Vec<String> {
    map.edges()
        .iter()
        .map(|edge| format!("{} -> {}", map.path(edge.from), map.path(edge.to)))
        .collect()
}
