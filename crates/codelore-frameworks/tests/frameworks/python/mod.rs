//! The rules for Python.

mod commands;
mod django;
mod drivers;
mod fastapi;
mod flask;
mod jobs;
mod links;
mod settings;
mod sqlalchemy;
