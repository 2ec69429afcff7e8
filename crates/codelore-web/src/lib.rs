//! The site: the wiki, the map and the code as HTML, served on loopback or exported as files.
//!
//! A [`route::Route`] names a page, [`views`] makes it from a snapshot, and a [`site::Site`] knows
//! which pages exist and how to link to them. Markup comes only from `maud` templates, which escape
//! all that is put into them. The script adds search, pan and zoom to pages that work without it.

mod diagram;
mod export;
mod frame;
mod markdown;
mod route;
mod search_index;
mod server;
mod site;
mod views;

pub use export::{Included, export};
pub use server::Server;

/// Each with its name and its media type.
const ASSETS: [(&str, &str, &str); 3] = [
    ("site.css", "text/css", include_str!("assets/site.css")),
    ("site.js", "text/javascript", include_str!("assets/site.js")),
    ("icon.svg", "image/svg+xml", include_str!("assets/icon.svg")),
];
