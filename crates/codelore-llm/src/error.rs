//! Why a call failed, and what that means for the run.

use serde::{Deserialize, Serialize};

/// A failed call, after all the retries that could help. The message holds no key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ErrorKind {
    /// The prompt exceeds the window, by our count or by the server's.
    Overflow,
    /// The reply reached a limit on its length.
    CutOff,
    /// The reply was empty, could not be parsed, or failed the caller's check.
    Invalid,
    /// The model or a moderation filter declined this prompt.
    Refused,
    /// The server rejected this request, or kept failing on it.
    Failed,
    /// The reply was not complete by the deadline.
    Timeout,
    /// The key is wrong, or may not be used for this. This and all below are fatal.
    Key,
    /// The account has no credit or quota left.
    Credit,
    /// The endpoint knows no such model or path.
    NotFound,
    /// Nothing answers at the endpoint, or one call after another fails.
    Unreachable,
    /// The model's program cannot be run.
    Command,
    /// What is left of the run's spending limit does not cover the next call.
    SpendingLimit,
    /// All of the limit does not, so another run would get no further.
    LimitTooLow,
    /// The client was made for a dry run.
    DryRun,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Error {
        Error { kind, message: message.into() }
    }

    /// Whether the run must end. Every later call of the same client fails in the same way.
    pub fn is_fatal(&self) -> bool {
        use ErrorKind::*;
        self.is_of_limit()
            || matches!(self.kind, Key | Credit | NotFound | Unreachable | Command | DryRun)
    }

    /// Whether the spending limit ended the run.
    pub fn is_of_limit(&self) -> bool {
        matches!(self.kind, ErrorKind::SpendingLimit | ErrorKind::LimitTooLow)
    }

    /// Whether the same work may succeed in smaller parts.
    pub fn wants_less_input(&self) -> bool {
        matches!(self.kind, ErrorKind::Overflow | ErrorKind::CutOff)
    }

    /// What the user can do about it.
    pub fn hint(&self) -> &'static str {
        match self.kind {
            ErrorKind::Overflow => {
                "give the model's true window with --context-window, or use a model with a larger one"
            }
            ErrorKind::CutOff => {
                "raise maxTokens with `codelore config`, or use a model with a larger window"
            }
            ErrorKind::Invalid => "run the command again, or use a stronger model",
            ErrorKind::Refused => "reword or leave out what was declined, or use another model",
            ErrorKind::Failed => "run the command again later, or use another model",
            ErrorKind::Timeout => "allow more time with `codelore config set timeout SECONDS`",
            ErrorKind::Key => "check the key; `codelore config list` says where it comes from",
            ErrorKind::Credit => {
                "add credit or raise the account's limit, and run the command again"
            }
            ErrorKind::NotFound => {
                "check the model and the endpoint in `codelore config list`; Ollama needs `ollama pull MODEL` first"
            }
            ErrorKind::Unreachable => {
                "check that the server is up, and the endpoint in `codelore config list`"
            }
            ErrorKind::Command => {
                "check CODELORE_MODEL_COMMAND; it runs in an empty folder, so give paths in full"
            }
            ErrorKind::SpendingLimit => {
                "run the same command again to go on, or raise --max-spend: finished work is not paid for twice"
            }
            ErrorKind::LimitTooLow => {
                "raise --max-spend to at least what that call may take; with this limit, another run gets no further"
            }
            ErrorKind::DryRun => "run the command without --dry-run",
        }
    }
}
