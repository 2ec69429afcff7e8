//! What sort of file has changed, and whether its effect can be followed.

use std::fmt;

use codelore_facts::has_word;
use codelore_index::{Repo, Role, Unseen};
use codelore_lang::{Language, paths};
use codelore_text::tool_output;

/// In the order in which a reviewer wants them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChangeKind {
    Migration,
    Code,
    /// Manifests, settings and data.
    Other,
    Test,
    Documentation,
    /// Also vendored files and lock files.
    Generated,
}

/// Why the effect of a change is not known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unknown {
    OutOfSight(Unseen),
    Unread(&'static str),
    Submodule,
    /// Code may use it by SQL or by generated code that no rule follows.
    Schema,
    NotSource,
}

impl fmt::Display for Unknown {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Unknown::OutOfSight(unseen) => unseen.fmt(formatter),
            Unknown::Unread(language) => write!(formatter, "{language} is not read"),
            Unknown::Submodule => formatter.write_str("a submodule"),
            Unknown::Schema => formatter.write_str("a schema"),
            Unknown::NotSource => formatter.write_str("not source"),
        }
    }
}

fn role_of(repo: &Repo, path: &str) -> Role {
    repo.file_at(path).and_then(|file| repo.role(file)).unwrap_or_else(|| Role::of_path(path))
}

fn is_source(repo: &Repo, path: &str) -> bool {
    repo.file_at(path).map_or(Language::of(path).is_some(), |file| repo.source(file).is_some())
}

pub(super) fn kind_of(repo: &Repo, path: &str) -> ChangeKind {
    let is_in = |names: &str| paths::parent(path).split('/').any(|it| has_word(names, it));
    let is_runnable = is_source(repo, path) || paths::extension(path) == Some("sql");
    let is_migration = is_runnable && is_in("migrations migration migrate alembic drizzle")
        || path.contains("db/changelog/");
    match role_of(repo, path) {
        Role::Test => ChangeKind::Test,
        Role::Vendored => ChangeKind::Generated,
        _ if is_migration => ChangeKind::Migration,
        Role::Generated => ChangeKind::Generated,
        _ if tool_output::is_named_so(path) => ChangeKind::Generated,
        _ if is_source(repo, path) => ChangeKind::Code,
        _ if is_documentation(path) => ChangeKind::Documentation,
        _ => ChangeKind::Other,
    }
}

/// Prose among the code may be a template or a prompt, unless it has a name such as `README`.
fn is_documentation(path: &str) -> bool {
    let (stem, extension) = (paths::stem(path), paths::extension(path).unwrap_or_default());
    let is_in_docs =
        path.split('/').rev().skip(1).any(|it| has_word("docs doc .github .changeset", it));
    let is_titled = stem.len() > 3
        && !stem.contains(char::is_lowercase)
        && !has_word("BUILD WORKSPACE VERSION", stem);
    has_word("md mdx markdown rst adoc", extension)
        && (is_in_docs || is_titled || !path.contains('/'))
        || has_word("txt png jpg jpeg gif svg webp pdf", extension)
            && is_in_docs
            && !stem.contains("requirements")
        || matches!(extension, "" | "txt") && is_titled
}

pub(super) fn why_unknown(repo: &Repo, path: &str) -> Option<Unknown> {
    let file = repo.file_at(path);
    if let Some(unseen) = repo.out_of_sight(path) {
        return Some(Unknown::OutOfSight(unseen));
    } else if path.ends_with('/') {
        return Some(Unknown::Submodule);
    } else if is_source(repo, path) {
        return None;
    } else if matches!(paths::extension(path), Some("sql" | "prisma" | "proto")) {
        return Some(Unknown::Schema);
    } else if let Some(language) = file.and_then(|file| repo.unread_language(file)) {
        return Some(Unknown::Unread(language));
    }
    // Tools read a manifest, whoever else does, and tests often find their data by a pattern.
    let is_followed = match kind_of(repo, path) {
        ChangeKind::Documentation => true,
        ChangeKind::Test => false,
        _ => file.is_some_and(|file| {
            !repo.loaders_of(file).is_empty()
                && repo.packages().iter().all(|it| it.manifest != file)
        }),
    };
    (!is_followed).then_some(Unknown::NotSource)
}
