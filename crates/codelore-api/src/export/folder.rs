//! Writes an exported site into a folder, in place of an earlier one.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::Path;

use codelore_index::EXPORT_LIST;
use codelore_pages::store::Change;

use super::{Export, unwritable};
use crate::error::from_wiki;
use crate::{Codelore, Error, ErrorKind};

const USUAL_FOLDER: &str = ".lore/exports/site";

impl Codelore {
    /// For `codelore-web`, which makes the files. Their names have no folder part.
    #[doc(hidden)]
    pub fn save_site(
        &self,
        files: Vec<(String, String)>,
        out: Option<&Path>,
    ) -> Result<Export, Error> {
        let count = files.len();
        match out {
            Some(folder) => replace_site(self.root(), folder, files)?,
            None => {
                let wiki = self.wiki();
                let lock = wiki.lock().map_err(from_wiki)?;
                let mut changes = wiki.scaffold().map_err(from_wiki)?;
                let old = wiki.files(USUAL_FOLDER).map_err(from_wiki)?;
                let old = old.iter().filter(|name| is_of_a_site(name));
                changes.extend(old.map(|name| Change::remove(format!("{USUAL_FOLDER}/{name}"))));
                changes.push(Change::write(format!("{USUAL_FOLDER}/.gitignore"), "*\n"));
                let write = |(name, text)| Change::write(format!("{USUAL_FOLDER}/{name}"), text);
                changes.extend(files.into_iter().map(write));
                lock.apply_rebuildable(&changes).map_err(from_wiki)?;
            }
        }
        let path = out.unwrap_or(Path::new(USUAL_FOLDER)).display().to_string();
        Ok(Export { path: Some(path), files: count, text: None })
    }
}

fn replace_site(root: &Path, folder: &Path, files: Vec<(String, String)>) -> Result<(), Error> {
    let refused = |message: String| {
        Err(Error::new(ErrorKind::Argument, message, "give --out a new or an empty folder"))
    };
    fs::create_dir_all(folder).map_err(unwritable(folder))?;
    let list = folder.join(EXPORT_LIST);
    let listed = list.is_file().then(|| fs::read_to_string(&list).ok()).flatten();
    // The list keeps its whole folder out of the index.
    let is_indexed =
        listed.is_none() && dunce::canonicalize(folder).is_ok_and(|it| it.starts_with(root));
    if is_indexed && folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        return refused(format!("{} holds other files of the repository", folder.display()));
    }
    let old: BTreeSet<&str> =
        listed.iter().flat_map(|it| it.lines()).filter(|name| is_of_a_site(name)).collect();
    let new: BTreeSet<&str> = files.iter().map(|it| it.0.as_str()).collect();
    if let Some(name) = new.difference(&old).find(|it| folder.join(it).symlink_metadata().is_ok()) {
        return refused(format!("{} is not from an earlier export", folder.join(name).display()));
    }
    let write_list = |names: &BTreeSet<&str>| {
        write(&list, &names.iter().flat_map(|it| [it, "\n"]).collect::<String>())
    };
    // While both sites' files may be there, the list names both.
    write_list(&(&old | &new))?;
    // One that stayed might hold code, and be published with the rest.
    for path in old.difference(&new).map(|name| folder.join(name)) {
        match fs::remove_file(&path) {
            Err(cause) if cause.kind() != std::io::ErrorKind::NotFound => {
                return Err(unwritable(&path)(cause));
            }
            _ => {}
        }
    }
    files.iter().try_for_each(|(name, text)| write(&folder.join(name), text))?;
    write_list(&new)
}

fn is_of_a_site(name: &str) -> bool {
    let path = Path::new(name);
    path.file_name().is_some_and(|bare| bare == name)
        && path.extension().is_some_and(|extension| {
            ["html", "css", "js", "svg"].iter().any(|own| extension == *own)
        })
}

/// A link in the file's place is replaced, and not followed.
fn write(path: &Path, text: &str) -> Result<(), Error> {
    let _ = fs::remove_file(path);
    fs::File::create_new(path)
        .and_then(|mut it| it.write_all(text.as_bytes()))
        .map_err(unwritable(path))
}
