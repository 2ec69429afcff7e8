//! Asks git what changed, without letting the repository's configuration run anything.

use std::io::{BufRead, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use codelore_text::decode;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot run git: {0}")]
    Missing(std::io::Error),
    #[error("git failed: {0}")]
    Failed(String),
    #[error("git knows no revision `{0}`")]
    Revision(String),
}

/// The files below `root` that may differ from a commit, each with its text in that commit, or with
/// none if it is new. Staged, unstaged and untracked changes all count.
///
/// The commit is `HEAD`, or else where `HEAD` branched off from `since`.
pub fn changes(root: &Path, since: Option<&str>) -> Result<Vec<(String, Option<String>)>, Error> {
    let mut git = Git { root, settings: vec![("core.fsmonitor".to_owned(), "false")] };
    git.run(&["rev-parse", "--git-dir"], b"")?;
    git.switch_off_filters();
    let mut new = git.run(&["ls-files", "-z", "--others", "--exclude-standard"], b"")?;
    let mut old = Vec::new();
    if let Some(base) = git.base(since)? {
        let raw = [
            "diff-index",
            "-z",
            "--raw",
            "--relative",
            "--no-renames",
            "--ignore-submodules",
            &base,
            "--",
        ];
        let listing = git.run(&raw, b"")?;
        let fields: Vec<&[u8]> = listing.split(|&byte| byte == 0).collect();
        for [entry, path] in fields.as_chunks::<2>().0 {
            let entry = String::from_utf8_lossy(entry);
            match entry.split(' ').collect::<Vec<_>>()[..] {
                [":000000", ..] => new.extend(path.iter().chain(&[0])),
                [":100644" | ":100755", _, blob, ..] => {
                    old.push((String::from_utf8_lossy(path).into_owned(), blob.to_owned()))
                }
                _ => {}
            }
        }
    } else {
        new.extend(git.run(&["ls-files", "-z"], b"")?);
    }
    let texts = git.blobs(old.iter().map(|(_, blob)| blob.as_str()))?;
    let old = old.into_iter().zip(texts).map(|((path, _), text)| (path, Some(text)));
    let new = new.split(|&byte| byte == 0).filter(|path| !path.is_empty());
    let mut changes: Vec<_> =
        old.chain(new.map(|path| (String::from_utf8_lossy(path).into_owned(), None))).collect();
    // A file that was only taken out of git's index is listed as both, and keeps its old text.
    changes.sort_by(|a, b| a.0.cmp(&b.0));
    changes.dedup_by(|later, kept| later.0 == kept.0);
    Ok(changes)
}

struct Git<'a> {
    root: &'a Path,
    settings: Vec<(String, &'static str)>,
}

impl Git<'_> {
    /// Git runs a clean filter when it compares a file that was touched a moment ago.
    fn switch_off_filters(&mut self) {
        let keys = self.run(&["config", "-z", "--name-only", "--get-regexp", r"^filter\."], b"");
        for key in String::from_utf8_lossy(&keys.unwrap_or_default()).split('\0') {
            let Some((filter, _)) = key.rsplit_once('.') else { continue };
            let parts = [("clean", ""), ("smudge", ""), ("process", ""), ("required", "false")];
            self.settings.extend(parts.map(|(part, value)| (format!("{filter}.{part}"), value)));
        }
    }

    /// None in a repository that has no commit yet.
    fn base(&self, since: Option<&str>) -> Result<Option<String>, Error> {
        let word = |arguments: &[&str]| {
            Some(String::from_utf8_lossy(&self.run(arguments, b"").ok()?).trim().to_owned())
        };
        let commit = |name| {
            word(&["rev-parse", "--verify", "--end-of-options", &format!("{name}^{{commit}}")])
        };
        let Some(since) = since else { return Ok(commit("HEAD")) };
        let named = commit(since).filter(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit()));
        let named = named.ok_or_else(|| Error::Revision(since.to_owned()))?;
        Ok(word(&["merge-base", &named, "HEAD"]).or(Some(named)))
    }

    /// The text of each blob, which is empty for a binary one.
    fn blobs<'id>(&self, ids: impl Iterator<Item = &'id str>) -> Result<Vec<String>, Error> {
        let request: String = ids.flat_map(|id| [id, "\n"]).collect();
        let output = self.run(&["cat-file", "--batch"], request.as_bytes())?;
        let (mut rest, mut texts) = (&output[..], Vec::new());
        let mut header = String::new();
        while rest.read_line(&mut header).is_ok_and(|length| length > 0) {
            let size =
                header.trim_end().rsplit(' ').next().and_then(|size| size.parse::<u64>().ok());
            let size =
                size.ok_or_else(|| Error::Failed(format!("the object {}", header.trim_end())))?;
            let mut bytes = Vec::new();
            // Reading from memory cannot fail. A line end follows the content.
            let _ = (&mut rest).take(size + 1).read_to_end(&mut bytes);
            bytes.pop();
            texts.push(decode(bytes).unwrap_or_default());
            header.clear();
        }
        Ok(texts)
    }

    fn run(&self, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, Error> {
        let mut command = Command::new("git");
        command.arg("-C").arg(self.root).args(arguments);
        command.envs([
            ("GIT_OPTIONAL_LOCKS", "0"),
            ("GIT_NO_LAZY_FETCH", "1"),
            ("GIT_ALLOW_PROTOCOL", ""),
        ]);
        command.env("GIT_CONFIG_COUNT", self.settings.len().to_string());
        for (index, (key, value)) in self.settings.iter().enumerate() {
            command
                .env(format!("GIT_CONFIG_KEY_{index}"), key)
                .env(format!("GIT_CONFIG_VALUE_{index}"), value);
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().map_err(Error::Missing)?;
        let stdin = child.stdin.take();
        let output = std::thread::scope(|scope| {
            // If git stops reading, its exit status says why.
            scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
            child.wait_with_output().map_err(Error::Missing)
        })?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        match output.status.success() {
            true => Ok(output.stdout),
            false => Err(Error::Failed(
                complaint
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .trim_start_matches("fatal: ")
                    .to_owned(),
            )),
        }
    }
}
