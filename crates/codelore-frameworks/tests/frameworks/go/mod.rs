//! The rules for Go.

mod chi;
mod commands;
mod echo;
mod fiber;
mod gin;
mod gorilla;
mod gorm;
mod jobs;
mod net_http;
mod script;
mod settings;
mod sql;
