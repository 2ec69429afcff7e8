//! What a library offers to other programs.

use codelore_facts::Term;
use codelore_index::{Repo, Role};
use codelore_lang::{EntryKind, FileId, Kind, SymbolId, Visibility, paths};

use crate::domains::Evidence;
use crate::{readme_in, words};

/// The public definitions, each with how much its users need it. Of several libraries, those that
/// the README names stand for the project.
pub fn public_api(evidence: Evidence<'_>) -> Vec<(SymbolId, f64)> {
    let Evidence { repo, usage, .. } = evidence;
    let mut files: Vec<FileId> =
        evidence.deciding_nodes().into_iter().map(|node| repo.file_of(node)).collect();
    files.retain(|&file| is_for_others(repo, file));
    let readme = readme_in(repo, "").and_then(|file| repo.text(file).ok()?).unwrap_or_default();
    let is_in_name = |letter: char| letter.is_alphanumeric() || "-_@/".contains(letter);
    let spans = readme.split('`').skip(1).step_by(2).filter(|span| span.chars().all(is_in_name));
    let spans: Vec<&str> = spans.chain(words::code_names(&readme)).collect();
    let named = repo.packages().iter().filter(|package| spans.contains(&&*package.name));
    let named: Vec<&str> =
        named.map(|package| paths::parent(repo.path(package.manifest))).collect();
    let is_named = |file: &FileId| named.contains(&repo.package_folder(repo.path(*file)));
    if files.iter().any(is_named) {
        files.retain(is_named);
    }
    let offered =
        files.into_iter().flat_map(|file| repo.symbols_of(file)).filter(|(symbol, it)| {
            let is_thing = it.kind.is_type() || matches!(it.kind, Kind::Function | Kind::Macro);
            let is_top = it.parent.is_none() && it.receiver.is_none();
            is_thing && is_top && is_offered(repo, *symbol)
        });
    // Tests and examples use a library as its users do.
    let weigh =
        |(symbol, _)| (symbol, usage.weight(repo, symbol) * (0.3 + usage.testers(symbol)).sqrt());
    offered.map(weigh).collect()
}

/// Whether a definition is public, and not only because a macro needs it.
pub fn is_offered(repo: &Repo, symbol: SymbolId) -> bool {
    let (facts, definition) = (repo.facts(symbol.file), repo.definition(symbol));
    let hides = |&decorator| match facts.term(decorator) {
        Term::Call { callee, arguments, .. } => {
            facts.last_name(callee) == Some("doc")
                && facts.list(arguments).iter().any(|&it| facts.last_name(it) == Some("hidden"))
        }
        _ => false,
    };
    definition.visibility == Visibility::Public
        && !definition.is_test
        && !definition.is_overload
        && !repo.name(symbol).starts_with('_')
        && !facts.list(definition.decorators).iter().any(hides)
}

/// Whether code outside the repository may use the file. A package of JavaScript says so in its manifest.
pub(crate) fn is_for_others(repo: &Repo, file: FileId) -> bool {
    let (path, facts) = (repo.path(file), repo.facts(file));
    let is_hidden = path
        .split('/')
        .any(|part| part == "internal" || part.starts_with('_') && !part.starts_with("__"));
    let folder = repo.package_folder(path);
    let is_library = || {
        let mut entries =
            repo.entry_points().iter().filter(|entry| entry.kind == EntryKind::Library);
        entries.any(|entry| repo.package_folder(repo.path(entry.file)) == folder)
    };
    let has_manifest = |name| repo.file_at(&paths::child(folder, name)).is_some();
    let says_so = match paths::extension(path) {
        Some("py" | "go" | "java" | "php" | "rb") => false,
        _ => has_manifest("package.json") || has_manifest("Cargo.toml"),
    };
    repo.role(file) == Some(Role::Main)
        && !is_hidden
        && facts.package.is_none_or(|package| facts.name(package) != "main")
        && (!says_so || is_library())
}
