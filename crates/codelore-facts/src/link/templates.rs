//! From the name of a template to its file.
//!
//! Engines are given their folders when the program runs, so the usual names stand in for those.

use rustc_hash::FxHashMap;

use crate::loads::{LoadForm, has_template_extension};
use crate::paths;
use crate::project::{FileId, glob};

const FOLDERS: [&str; 4] = ["templates", "template", "jinja2", "views"];

/// The files in the folders of templates.
pub struct Templates<'a> {
    all: Vec<(FileId, &'a str)>,
    by_stem: FxHashMap<&'a str, Vec<(FileId, &'a str)>>,
}

impl<'a> Templates<'a> {
    /// `files` are those that are no source, in order.
    pub fn new(files: impl Iterator<Item = (FileId, &'a str)>) -> Templates<'a> {
        let is_template = |&(_, path): &(FileId, &str)| {
            has_template_extension(path) && path.split('/').any(|part| FOLDERS.contains(&part))
        };
        let all: Vec<_> = files.filter(is_template).collect();
        let mut by_stem: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for &(file, path) in &all {
            by_stem.entry(paths::stem(path)).or_default().push((file, path));
        }
        Templates { all, by_stem }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn has(&self, file: FileId) -> bool {
        self.all.binary_search_by_key(&file, |&(file, _)| file).is_ok()
    }

    /// The templates that `name` can mean in the file at `from`.
    ///
    /// Those in a folder beside the file or above it hide the others. Of the others, any may be
    /// installed, so all count, unless the name is so short that they share it by chance.
    pub fn named(&self, from: &str, form: LoadForm, name: &str) -> Vec<FileId> {
        let name = name.trim_start_matches(['.', '/']);
        let is_view = form == LoadForm::View && !has_template_extension(name);
        // A pattern that starts with a star, as in a filter of files, would fit nearly all.
        let pattern = name.find('*').filter(|&star| star > 0).and_then(|_| glob(name));
        let candidates = match &pattern {
            Some(_) => &self.all[..],
            None => {
                let stem = if is_view { paths::file_name(name) } else { paths::stem(name) };
                self.by_stem.get(stem).map_or(&[][..], Vec::as_slice)
            }
        };
        let fits = |inner: &str| match &pattern {
            Some(pattern) => pattern.is_match(inner),
            None if is_view => inner.rsplit_once('.').is_some_and(|(stem, _)| stem == name),
            None => inner == name,
        };
        let found = candidates.iter().filter_map(|&(file, path)| Some((file, owner(path, fits)?)));
        let (own, others): (Vec<_>, Vec<_>) =
            found.partition(|(_, owner)| paths::below(owner, from).is_some());
        let is_document = matches!(paths::extension(name), Some("md" | "txt" | "xml"));
        let is_telling =
            name.contains('/') || others.len() == 1 && pattern.is_none() && !is_document;
        let chosen = if own.is_empty() && is_telling { others } else { own };
        chosen.into_iter().map(|(file, _)| file).collect()
    }
}

/// The folder that holds the folder of templates, if an end of `path` fits that has all that lies
/// below the latter.
fn owner(path: &str, fits: impl Fn(&str) -> bool) -> Option<&str> {
    let folders = paths::ancestors(paths::parent(path));
    let mut roots = folders.filter(|folder| FOLDERS.contains(&paths::file_name(folder)));
    let root = roots.find(|root| {
        paths::ancestors(root).filter_map(|start| paths::below(start, path)).any(&fits)
    })?;
    // Maven keeps the code and its resources in two folders side by side.
    let owner = paths::parent(root);
    Some(owner.strip_suffix("/resources").unwrap_or(owner))
}
