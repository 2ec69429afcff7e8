//! The folder of run logs. They are appended to while a run lasts, so they stand outside the
//! transactions, and nothing reads them back.

use std::fs::{self, File};
use std::io::Write;

use super::{Wiki, failed};
use crate::Error;

const FOLDER: &str = ".lore/logs";

impl Wiki {
    /// Makes the log of a run, and removes the oldest so that `kept` remain. It also gives its path.
    pub fn start_log(&self, run_id: &str, kept: usize) -> Result<(File, String), Error> {
        let (folder, path) = (self.checked(FOLDER)?, format!("{FOLDER}/{run_id}.jsonl"));
        fs::create_dir_all(&folder).map_err(failed("create", &folder))?;
        // Logs hold questions and answers, and must not be committed along with a folder of Lore's.
        if !self.is_taken(".lore/.gitignore") {
            let _ = File::create_new(folder.join(".gitignore"))
                .and_then(|mut file| file.write_all(b"*\n"));
        }
        let logs = self.files(FOLDER)?.into_iter().filter(|name| is_log(name));
        logs.rev()
            .skip(kept.saturating_sub(1))
            .for_each(|name| drop(fs::remove_file(folder.join(name))));
        let file = self.checked(&path)?;
        let mut options = File::options();
        // It will hold questions and replies, which other users of the machine must not read.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        Ok((
            options.write(true).create_new(true).open(&file).map_err(failed("create", &file))?,
            path,
        ))
    }
}

fn is_log(name: &str) -> bool {
    const FORM: &str = "0000-00-00T00-00-00-000Z-";
    let fits = |(form, byte): (u8, u8)| form == byte || form == b'0' && byte.is_ascii_digit();
    name.len() > FORM.len() && name.ends_with(".jsonl") && FORM.bytes().zip(name.bytes()).all(fits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_oldest_logs_are_removed() {
        let root = tempfile::tempdir().unwrap();
        let wiki = Wiki::at(root.path());
        let new = codelore_llm::RunLog::none().id().to_owned();
        let old = |day| format!("2020-01-0{day}T00-00-00-000Z-abcdefgh");
        for id in [old(1), old(2), old(3), "1-mine".into()] {
            wiki.start_log(&id, 9).unwrap();
        }
        wiki.start_log(&new, 2).unwrap();
        let kept = [
            ".gitignore".to_owned(),
            "1-mine.jsonl".into(),
            old(3) + ".jsonl",
            format!("{new}.jsonl"),
        ];
        assert_eq!(wiki.files(FOLDER).unwrap(), kept);
        assert!(is_log(&kept[3]));
    }

    #[cfg(unix)]
    #[test]
    fn nothing_is_written_through_a_link() {
        for link in [".lore", FOLDER] {
            let (root, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
            fs::create_dir_all(root.path().join(link).parent().unwrap()).unwrap();
            std::os::unix::fs::symlink(elsewhere.path(), root.path().join(link)).unwrap();
            assert!(Wiki::at(root.path()).start_log("run", 2).is_err());
            assert_eq!(fs::read_dir(elsewhere.path()).unwrap().count(), 0);
        }
    }
}
