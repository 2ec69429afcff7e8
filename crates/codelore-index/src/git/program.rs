//! Runs git, without letting the repository's configuration run anything.

use std::io::{BufRead, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::{Checkout, Error};

/// A hook inherits these for the repository that ran it, and they would hold in any other too.
const REPOSITORY_VARIABLES: &[&str] = &[
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_PREFIX",
];

/// Git in one folder of a checkout.
pub(crate) struct Git<'a> {
    pub(super) folder: PathBuf,
    checkout: &'a Checkout,
    /// Settings that name a program to run.
    switched_off: Vec<String>,
}

impl<'a> Git<'a> {
    pub(crate) fn open(folder: &Path, checkout: &'a Checkout) -> Result<Git<'a>, Error> {
        let switched_off = vec!["core.fsmonitor".to_owned()];
        let mut git = Git { folder: folder.components().collect(), checkout, switched_off };
        git.run(&["rev-parse", "--git-dir"], b"")?;
        // Git runs a clean filter when it compares a file that was touched a moment ago.
        let keys = git.run(&["config", "-z", "--name-only", "--list"], b"")?;
        for key in keys.split(|&byte| byte == 0).filter(|key| key.starts_with(b"filter.")) {
            let key = str::from_utf8(key)
                .map_err(|_| git.failed("the name of a filter is not valid Unicode"))?;
            let filter = key.rsplit_once('.').map_or(key, |(filter, _)| filter);
            let parts = ["clean", "smudge", "process", "required"];
            git.switched_off.extend(parts.map(|part| format!("{filter}.{part}")));
        }
        Ok(git)
    }

    /// Reading a setting runs nothing, so nothing need be switched off.
    pub(super) fn path_setting(checkout: &'a Checkout, key: &str) -> Option<PathBuf> {
        let git = Git { folder: checkout.top.clone(), checkout, switched_off: Vec::new() };
        Some(checkout.top.join(git.answer(&["config", "--type=path", "--get", key])?))
    }

    /// The one line that a command prints, or none if it fails.
    pub(crate) fn answer(&self, arguments: &[&str]) -> Option<String> {
        Some(String::from_utf8_lossy(&self.run(arguments, b"").ok()?).trim().to_owned())
    }

    /// The fields that a command prints with `-z`.
    pub(crate) fn fields(&self, arguments: &[&str]) -> Result<Vec<String>, Error> {
        self.fields_for(arguments, b"")
    }

    pub(crate) fn fields_for(
        &self,
        arguments: &[&str],
        input: &[u8],
    ) -> Result<Vec<String>, Error> {
        let output = self.run(arguments, input)?;
        Ok(String::from_utf8_lossy(&output).split_terminator('\0').map(str::to_owned).collect())
    }

    pub(crate) fn blobs<'id>(
        &self,
        ids: impl Iterator<Item = &'id str>,
    ) -> Result<Vec<Vec<u8>>, Error> {
        let request: String = ids.flat_map(|id| [id, "\n"]).collect();
        if request.is_empty() {
            return Ok(Vec::new());
        }
        let output = self.run(&["cat-file", "--batch"], request.as_bytes())?;
        let (mut rest, mut blobs) = (&output[..], Vec::new());
        let mut header = String::new();
        while rest.read_line(&mut header).is_ok_and(|length| length > 0) {
            let size =
                header.trim_end().rsplit(' ').next().and_then(|size| size.parse::<u64>().ok());
            let size = size.ok_or_else(|| self.failed(&format!("the object {header}")))?;
            let mut bytes = Vec::new();
            // Reading from memory cannot fail. A line end follows the content.
            let _ = (&mut rest).take(size + 1).read_to_end(&mut bytes);
            bytes.pop();
            blobs.push(bytes);
            header.clear();
        }
        Ok(blobs)
    }

    fn run(&self, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, Error> {
        let mut child = self.command().args(arguments).spawn().map_err(Error::Missing)?;
        let stdin = child.stdin.take();
        let output = std::thread::scope(|scope| {
            // If git stops reading, its exit status says why.
            scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
            child.wait_with_output().map_err(Error::Missing)
        })?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        match output.status.success() {
            true => Ok(output.stdout),
            false if complaint.contains("safe.directory") => {
                Err(Error::Untrusted { top: self.checkout.top.clone() })
            }
            false => Err(self.failed(&complaint)),
        }
    }

    fn command(&self) -> Command {
        let mut command = Command::new("git");
        command.arg("-C").arg(&self.folder);
        for variable in REPOSITORY_VARIABLES {
            command.env_remove(variable);
        }
        let Checkout { top, git_folder, .. } = self.checkout;
        if !top.join(".git").exists() {
            command.env("GIT_DIR", git_folder).env("GIT_WORK_TREE", top);
        }
        // A fetch would run whatever the repository names as its transport.
        command.envs([
            ("GIT_OPTIONAL_LOCKS", "0"),
            ("GIT_NO_LAZY_FETCH", "1"),
            ("GIT_ALLOW_PROTOCOL", ""),
            ("CODELORE_EMPTY", ""),
        ]);
        // These win over the caller's `GIT_CONFIG_COUNT`, and leave the rest of it in force.
        for key in &self.switched_off {
            match key.contains('=') {
                true => command.arg(format!("--config-env={key}=CODELORE_EMPTY")),
                false => command.arg("-c").arg(format!("{key}=")),
            };
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn failed(&self, complaint: &str) -> Error {
        let fatal = complaint.lines().find_map(|line| line.strip_prefix("fatal: "));
        let cause = fatal.or(complaint.lines().next()).unwrap_or_default().to_owned();
        Error::Failed { folder: self.folder.clone(), cause }
    }
}
