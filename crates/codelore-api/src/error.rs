//! Failures, each with its cause and the next step.

use std::io;

/// Why an operation failed.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
    hint: String,
    /// Whether a source file no longer matches the snapshot.
    is_outdated: bool,
}

/// The sort of an [`Error`], for programs that react to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument is invalid, ambiguous, or names nothing.
    Argument,
    /// The tree holds no source file in a supported language.
    NoSource,
    /// Something in `.lore/` must be mended first.
    Wiki,
    /// No model is set, or its provider failed or refused.
    Model,
    /// Reading or writing failed.
    Io,
    /// A file changed during the operation, which may succeed if it is run again.
    Changed,
}

impl Error {
    /// For the front ends, whose own failures are shown like these.
    #[doc(hidden)]
    pub fn new(kind: ErrorKind, message: impl ToString, hint: impl Into<String>) -> Error {
        Error { kind, message: message.to_string(), hint: hint.into(), is_outdated: false }
    }

    /// For a front end that shows or drops a failure. It must pass on the outer one, which a new
    /// snapshot mends.
    #[doc(hidden)]
    pub fn unless_outdated<T>(result: Result<T, Error>) -> Result<Result<T, Error>, Error> {
        match result {
            Err(error) if error.is_outdated => Err(error),
            other => Ok(other),
        }
    }

    /// The sort of failure.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What the user can do about it.
    pub fn hint(&self) -> &str {
        &self.hint
    }
}

// These are functions and not `From`, which would make the inner crates' types part of ours.

pub(crate) fn from_index(error: codelore_index::Error) -> Error {
    use codelore_index::Error::{Changed, Pattern, Root};
    let (kind, hint) = match &error {
        Root { cause, .. } if cause.kind() == io::ErrorKind::PermissionDenied => {
            (ErrorKind::Io, "check the folder's permissions")
        }
        Root { .. } => (ErrorKind::Argument, "give the path of a repository's folder"),
        Pattern { .. } => {
            (ErrorKind::Argument, "write it as in .gitignore, such as `docs/` or `*.min.js`")
        }
        Changed { .. } => (ErrorKind::Changed, "nothing was written: run the command again"),
    };
    Error { is_outdated: kind == ErrorKind::Changed, ..Error::new(kind, error, hint) }
}

pub(crate) fn from_wiki(error: codelore_pages::Error) -> Error {
    use codelore_pages::Error::{
        Conflict, Encoding, Index, Interrupted, Io, Link, NewerFormat, NotCheckedOut, OutOfSight,
        Outside, Project, Settings,
    };
    const REPAIR: &str = "run `codelore index --repair`";
    let (kind, hint) = match error {
        Settings { path, cause } if path == codelore_wiki::sources::MANIFEST => {
            let cause = cause.rsplit_once("; ").map_or(&*cause, |it| it.0);
            return Error::new(ErrorKind::Wiki, format!("{path} is damaged: {cause}"), REPAIR);
        }
        Conflict { ref path, .. } if path == codelore_pages::store::INDEX => {
            (ErrorKind::Wiki, REPAIR)
        }
        NotCheckedOut { folder } => {
            return Error::new(
                ErrorKind::Wiki,
                error,
                format!("run `git sparse-checkout add {folder}`"),
            );
        }
        Project { cause, hint } => return Error::new(ErrorKind::Wiki, cause, hint),
        Index(error) => return from_index(error),
        Io { .. } => (
            ErrorKind::Io,
            "check that the disk has room and that .lore/ is a folder that you may write to",
        ),
        Link { .. } => (ErrorKind::Wiki, "replace the link with a real file or folder"),
        Outside { .. } => (ErrorKind::Wiki, "use a name without `..` or a leading `/`"),
        Encoding { .. } => (ErrorKind::Wiki, "save it as UTF-8"),
        Conflict { .. } => {
            (ErrorKind::Wiki, "resolve the conflict; for generated lines, either side will do")
        }
        Settings { .. } => {
            (ErrorKind::Wiki, "mend the file, or delete it to forget the remembered filters")
        }
        OutOfSight(_) => (
            ErrorKind::Wiki,
            "check that code out and clear the filters with --include '' --exclude '', or add --prune to drop it from the wiki",
        ),
        Interrupted => (ErrorKind::Changed, "nothing was written: try again when git has finished"),
        NewerFormat { .. } => (ErrorKind::Wiki, "upgrade codelore"),
    };
    Error::new(kind, error, hint)
}

pub(crate) fn from_git(error: codelore_index::git::Error) -> Error {
    use codelore_index::git::Error::{
        Failed, Missing, NoRepository, Partial, Revision, Shallow, SubmoduleCommit, Untrusted,
    };
    let hint = match &error {
        Missing(_) => "install git, or name an entity instead of --diff".to_owned(),
        NoRepository { .. } => {
            "--diff needs a git repository; elsewhere, name an entity".to_owned()
        }
        Untrusted { top } => format!(
            "if you trust it, run `git config --global --add safe.directory \"{}\"`",
            top.display()
        ),
        Failed { .. } => "mend what `git status` reports there, or name an entity".to_owned(),
        Revision { .. } => "give a branch, tag or commit such as `main` or `HEAD~3`, or a range such as `main...topic`".to_owned(),
        Shallow { .. } => "run `git fetch --unshallow` there, and fetch the branch if the clone \
                           has only one; with actions/checkout, set `fetch-depth: 0`"
            .to_owned(),
        SubmoduleCommit { commit, .. } => format!("run `git fetch origin {commit}` there"),
        Partial { commit, .. } => format!(
            "run `git diff --stat {commit}` there, which fetches it; codelore itself never fetches"
        ),
    };
    let kind = if matches!(error, Revision { .. }) { ErrorKind::Argument } else { ErrorKind::Io };
    Error::new(kind, error, hint)
}
