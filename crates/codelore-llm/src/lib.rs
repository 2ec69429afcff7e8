//! Model providers for codelore: typed replies, retries, spending and run logs.
//!
//! A [`Client`] serves one run. A caller builds a [`Request`] that [`Client::fits`], and gets prose
//! from [`Client::text`] or a checked value from [`Client::typed`]. [`Client::each`] runs many such
//! calls at once. After an [`Error`], [`Error::is_fatal`] says whether to end the run, and
//! [`Error::wants_less_input`] whether to split the work. Nothing here knows what a prompt is about.

mod allowance;
mod cache;
mod checkpoint;
mod client;
pub mod config;
mod error;
mod ledger;
mod log;
mod parallel;
mod reply;
mod request;
pub mod schema;
mod settings;
#[doc(hidden)]
pub mod testing;
mod transport;
mod window;
mod wire;

pub use client::{Client, Estimate};
pub use error::{Error, ErrorKind};
pub use ledger::Spending;
pub use log::RunLog;
pub use request::Request;
pub use settings::{Key, Provider, Settings};
pub use window::{DEFAULT_WINDOW, count_tokens, split_to_fit};
