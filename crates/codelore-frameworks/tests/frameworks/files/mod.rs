//! The rules for schemas, task files and configuration.

mod configuration;
mod prisma;
mod saved;
mod services;
mod sql;
mod tasks;
