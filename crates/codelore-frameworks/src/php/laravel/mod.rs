//! The rules for Laravel.

mod migrations;
pub(super) mod models;
mod resources;
pub(super) mod routes;
