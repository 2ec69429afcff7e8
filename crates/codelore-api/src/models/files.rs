//! The two settings files: the user's, and the repository's.

use std::io::Write;
use std::path::PathBuf;
use std::{fs, io};

use codelore_llm::config::{Layers, Problem};
use codelore_pages::store::Change;
use serde_json::{Map, Value};

use crate::error::from_wiki;
use crate::{Codelore, Error, ErrorKind};

pub(super) const REPOSITORY_FILE: &str = ".lore/config.json";

pub(super) struct SettingsFile {
    path: PathBuf,
    /// What people know it as.
    pub(super) title: String,
}

impl Codelore {
    pub(super) fn layers(&self) -> Result<Layers<'_>, Error> {
        Ok(Layers {
            flags: &self.model.values,
            environment: &variable,
            user: SettingsFile::of_user().map_or(Ok(Map::new()), |file| file.read())?,
            repository: self.repository_file()?.read()?,
        })
    }

    /// Writes only if `edit` changes something, so that unsetting nothing makes no `.lore/`.
    pub(super) fn edit_repository_file(
        &self,
        edit: impl Fn(&mut Map<String, Value>),
    ) -> Result<(), Error> {
        let (wiki, file) = (self.wiki(), self.repository_file()?);
        if file.edited(&edit)?.is_none() {
            return Ok(());
        }
        let lock = wiki.lock().map_err(from_wiki)?;
        let mut changes = wiki.scaffold().map_err(from_wiki)?;
        changes.extend(file.edited(&edit)?.map(|text| Change::write(REPOSITORY_FILE, text)));
        lock.apply(&changes).map_err(from_wiki)
    }

    fn repository_file(&self) -> Result<SettingsFile, Error> {
        let path = self.wiki().checked(REPOSITORY_FILE).map_err(from_wiki)?;
        Ok(SettingsFile { path, title: REPOSITORY_FILE.into() })
    }
}

impl SettingsFile {
    pub(super) fn of_user() -> Option<SettingsFile> {
        let chosen = std::env::var_os("CODELORE_CONFIG").filter(|path| !path.is_empty());
        let usual = || Some(dirs::config_dir()?.join("codelore").join("config.json"));
        let path = std::path::absolute(chosen.map(PathBuf::from).or_else(usual)?).ok()?;
        Some(SettingsFile { title: path.display().to_string(), path })
    }

    pub(super) fn edit_user_file(edit: impl FnOnce(&mut Map<String, Value>)) -> Result<(), Error> {
        let file = SettingsFile::of_user().ok_or_else(|| {
            let hint = "set CODELORE_CONFIG to the path of a file";
            Error::new(ErrorKind::Io, "you have no folder for settings", hint)
        })?;
        let Some(text) = file.edited(edit)? else { return Ok(()) };
        // People link this file into a folder of dotfiles, and the link must stay.
        let path = dunce::canonicalize(&file.path).unwrap_or_else(|_| file.path.clone());
        let write = || {
            let folder = path.parent().unwrap_or(&path);
            fs::create_dir_all(folder)?;
            // Only its owner may read a temporary file, which suits one that holds keys.
            let mut staged = tempfile::NamedTempFile::new_in(folder)?;
            staged.write_all(text.as_bytes())?;
            staged.as_file().sync_all()?;
            staged.persist(&path).map(drop).map_err(io::Error::from)
        };
        write().map_err(|cause| file.failed("write", &cause))
    }

    /// The new text, if it differs in meaning. Keys that we do not know stay where they are.
    fn edited(&self, edit: impl FnOnce(&mut Map<String, Value>)) -> Result<Option<String>, Error> {
        let old = self.read()?;
        let mut new = old.clone();
        edit(&mut new);
        Ok((new != old).then(|| format!("{:#}\n", Value::Object(new))))
    }

    /// A file that is absent or blank holds no settings.
    fn read(&self) -> Result<Map<String, Value>, Error> {
        use io::ErrorKind::{NotADirectory, NotFound};
        let bytes = match self.path.metadata() {
            Err(error) if matches!(error.kind(), NotFound | NotADirectory) => return Ok(Map::new()),
            Ok(metadata) if !metadata.is_file() => {
                Err(io::Error::other("it is not a regular file"))
            }
            _ => fs::read(&self.path),
        };
        let text = codelore_text::decode(bytes.map_err(|cause| self.failed("read", &cause))?);
        let cause = match text.as_deref().map(|text| (text.trim(), serde_json::from_str(text))) {
            Some(("", _)) => return Ok(Map::new()),
            Some((_, Ok(Value::Object(settings)))) => return Ok(settings),
            Some((_, Ok(_))) => "it is not a JSON object".to_owned(),
            Some((text, _)) if text.contains("<<<<<<< ") => "it has a merge conflict".to_owned(),
            Some((_, Err(error))) => error.to_string(),
            None => "it is not text".to_owned(),
        };
        let message = format!("{} cannot be understood: {cause}", self.title);
        Err(Error::new(
            ErrorKind::Model,
            message,
            "mend its JSON, or delete it to forget its settings",
        ))
    }

    fn failed(&self, action: &str, cause: &io::Error) -> Error {
        let message = format!("cannot {action} {}: {cause}", self.title);
        Error::new(ErrorKind::Io, message, "check the file, its folder and their permissions")
    }
}

pub(super) fn variable(name: &str) -> Option<String> {
    std::env::var_os(name).map(|value| value.to_string_lossy().into_owned())
}

pub(super) fn from_problem(problem: Problem) -> Error {
    Error::new(ErrorKind::Model, problem.message, problem.hint)
}
