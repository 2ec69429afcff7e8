//! What the collector hands to the resolver besides the common facts.

use codelore_facts::{DefinitionIndex, ImportIndex};
use serde::{Deserialize, Serialize};

/// What the resolver needs to know of a file besides its facts.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Details {
    /// One for each import.
    pub(crate) forms: Vec<Form>,
    /// Whether the default export is the module itself, by `module.exports =` or `export =`.
    pub(crate) is_assigned: bool,
    pub(crate) is_executable: bool,
    /// What the file declares for the whole program.
    pub(crate) globals: Vec<DefinitionIndex>,
    /// Present only in the configuration of a bundler.
    pub(crate) aliases: Vec<Alias>,
    /// Present only in the configuration of Nuxt.
    pub(crate) nuxt: Option<Box<NuxtConfig>>,
    /// What some of the computed imports can load.
    pub(crate) patterns: Vec<(ImportIndex, Pattern)>,
    /// The components that a Vue template has as tags, sorted.
    pub(crate) tags: Vec<String>,
}

/// How an import is written, which decides where it leads.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Form {
    /// `import` and `export from`.
    Static,
    /// `import()`.
    Dynamic,
    Require,
    /// `import type`, and imports inside types and JSDoc. These prefer a declaration file.
    Type,
    /// A path that needs no `./`, as in `/// <reference path>` and `new URL()`.
    Path,
    /// The specifier is an expression.
    Computed,
}

/// A name that a bundler replaces by a path. With the empty name, the path is a root for any.
#[derive(Serialize, Deserialize)]
pub(crate) struct Alias {
    pub(crate) name: String,
    pub(crate) path: String,
    /// Whether the path starts at the configuration's own folder, and not at its package's.
    pub(crate) is_beside_file: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct NuxtConfig {
    pub(crate) source_folder: Option<String>,
    pub(crate) extends: Vec<String>,
    pub(crate) import_folders: Vec<String>,
    pub(crate) scans_imports: bool,
    /// Absent if they are the usual ones.
    pub(crate) component_folders: Option<Vec<ComponentFolder>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ComponentFolder {
    pub(crate) path: String,
    pub(crate) prefix: String,
    /// Whether the folders inside it are part of a component's name.
    pub(crate) has_path_prefix: bool,
}

/// Many files, of which the code loads some or all.
#[derive(Serialize, Deserialize)]
pub(crate) enum Pattern {
    /// `import.meta.glob`.
    Globs { included: Vec<String>, excluded: Vec<String> },
    /// `require.context`. The filter is a regular expression.
    Context { folder: String, is_deep: bool, filter: String },
    /// A specifier with a [`HOLE`] for each part that is computed.
    Joined(String),
}

/// No path has this character.
pub(crate) const HOLE: char = '\0';

impl Alias {
    /// Takes off the marks with which the tools say how much of a specifier a name must match.
    pub(crate) fn new(name: &str, path: &str, is_beside_file: bool) -> Alias {
        let trimmed = |text: &str, rests: &[&str]| {
            let text = text.trim_start_matches('^').trim_end_matches('$');
            let text = rests.iter().find_map(|rest| text.strip_suffix(rest)).unwrap_or(text);
            text.trim_end_matches(['/', '*']).to_owned()
        };
        let path = trimmed(path.trim_start_matches('/'), &["\\1", "$1"]);
        Alias { name: trimmed(name, &["(.+)", "(.*)"]), path, is_beside_file }
    }
}
