//! Which model is used, and the settings that choose it.

mod choice;
mod config;
mod files;
mod run;

pub use choice::ModelChoice;
pub use config::{Config, ConfigScope, Setting, SettingOrigin};
pub use run::RunSummary;
pub(crate) use run::{HOW_TO_SET_A_MODEL, from_llm};
