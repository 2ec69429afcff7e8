//! All that exists only to read a folder that Lore wrote.

mod index;
mod lines;
mod names;
mod upgrade;

pub use self::index::take_over_index;
pub(crate) use self::lines::{
    could_have_written, is_prefix, is_reference, mark_edited, split_prefix, without_prefixes,
};
pub(crate) use self::names::file_stem;
pub use self::names::{absolute_path, is_in_other_checkout};
pub(crate) use self::upgrade::protect_lines;
