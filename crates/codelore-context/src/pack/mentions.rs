//! The files and definitions that a task names: in prose, in code, in links and in stack traces.

use codelore_index::{Repo, Role};
use codelore_lang::{FileId, Kind, SymbolId, paths};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::application::{RouteName, entity_of_route, entity_of_table, is_method, tables_named};
use crate::{Entity, words};

/// Each mention has a strength of 1 at most, which is shared among all that it could mean.
#[derive(Default)]
pub(super) struct Mentions {
    pub(super) files: FxHashMap<FileId, f64>,
    /// From 1.
    pub(super) lines: FxHashSet<(FileId, u32)>,
    pub(super) symbols: FxHashMap<SymbolId, f64>,
}

/// A name that could mean more than this says nothing.
const MOST_MEANINGS: usize = 12;
/// The strength of a module, which any import names, and of a definition outside the title.
const IN_PASSING: f64 = 0.5;

impl Mentions {
    pub(super) fn new(repo: &Repo, task: &str, title: &str) -> Mentions {
        let mut mentions = Mentions::default();
        let mut by_stem: FxHashMap<&str, Vec<FileId>> = FxHashMap::default();
        for (file, _) in repo.files() {
            by_stem.entry(module_of(repo, file).last().unwrap_or_default()).or_default().push(file);
            if repo.is_folder_index(file) {
                by_stem.entry(paths::stem(repo.path(file))).or_default().push(file);
            }
        }
        let mut qualifiers: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
        let mut rest = task;
        while let Some(start) = rest.find(is_in_name) {
            let length = rest[start..].find(|it| !is_in_name(it)).unwrap_or(rest.len() - start);
            let name = rest[start..start + length].trim_end_matches(['.', ':']);
            rest = &rest[start + length..];

            if !mentions.add_path(repo, &by_stem, name, rest) && !name.contains(['/', '\\']) {
                let parts: Vec<&str> =
                    name.split(['.', ':', '#']).filter(|it| !it.is_empty()).collect();
                mentions.add_module(repo, &by_stem, &parts);
                parts.windows(2).for_each(|it| qualifiers.entry(it[1]).or_default().push(it[0]));
                if parts.len() > 1 {
                    qualifiers.entry(parts[0]).or_default();
                }
            }
        }
        for name in words::code_names(task) {
            qualifiers.entry(name).or_default();
        }
        // A capital inside a sentence marks the name of a type.
        for name in title.split(|it: char| !it.is_alphanumeric()).skip(1) {
            if name.starts_with(char::is_uppercase) {
                qualifiers.entry(name).or_default();
            }
        }
        mentions.add_symbols(repo, &qualifiers, title);
        mentions
    }

    /// Adds the routes that a task names, and the tables that it calls so. The application is worked
    /// out only for a task that seems to name one.
    pub(super) fn add_application(
        &mut self,
        repo: &Repo,
        task: &str,
    ) -> Result<(), codelore_index::Error> {
        let is_around = |letter: char| "`'\"(),.;:!?".contains(letter);
        let words: Vec<&str> =
            task.split_whitespace().map(|word| word.trim_matches(is_around)).collect();
        let is_table =
            |at: usize| words.get(at).is_some_and(|word| word.eq_ignore_ascii_case("table"));
        for (at, &word) in words.iter().enumerate() {
            let before = at.wrapping_sub(1);
            let method = words.get(before).filter(|word| is_method(word));
            let is_url =
                word.len() > 1 && word.starts_with('/') && paths::extension(word).is_none();
            let entities: Vec<Entity> = if method.is_some() || is_url {
                let typed = format!("{} {word}", method.unwrap_or(&""));
                let routes = &repo.application()?.routes;
                let named = RouteName::parse(&typed).map(|name| name.best_of(routes));
                named.into_iter().flatten().map(entity_of_route).collect()
            } else if is_table(before) || is_table(at + 1) {
                tables_named(repo.application()?, word).into_iter().map(entity_of_table).collect()
            } else {
                continue;
            };
            let strength = 1.0 / entities.len() as f64;
            for entity in entities.iter().filter(|_| entities.len() <= MOST_MEANINGS) {
                raise(self.files.entry(entity.file).or_default(), strength);
                let lines = entity.symbols.first().map(|&symbol| repo.definition(symbol).lines);
                let [first, last] = entity.lines.or(lines).unwrap_or_default();
                self.lines.extend([first, last].map(|line| (entity.file, line)));
                entity
                    .symbols
                    .iter()
                    .for_each(|&it| raise(self.symbols.entry(it).or_default(), strength));
            }
        }
        Ok(())
    }

    /// A path may be absolute, or from another machine. The files that share most of its end count.
    fn add_path(
        &mut self,
        repo: &Repo,
        by_stem: &FxHashMap<&str, Vec<FileId>>,
        name: &str,
        after: &str,
    ) -> bool {
        let last_folder = name.rfind(['/', '\\']).map_or(0, |slash| slash + 1);
        let end = name[last_folder..].find([':', '#']).map_or(name.len(), |at| last_folder + at);
        let (path, position) = name.split_at(end);
        let file_name = &path[last_folder..];
        let shared = |file: FileId| {
            let pairs = repo.path(file).rsplit('/').zip(path.rsplit(['/', '\\']));
            let shared = pairs.take_while(|(ours, theirs)| ours == theirs).count();
            // The same name in another folder is another file, often of another project.
            let is_elsewhere = shared == 1 && last_folder > 0 && repo.path(file).contains('/');
            if is_elsewhere || !file_name.contains('.') { 0 } else { shared }
        };
        let files = best_of(by_stem.get(paths::stem(file_name)), shared);
        let position =
            if position.is_empty() { after.strip_prefix("\", line ") } else { Some(position) };
        let digits = position.unwrap_or_default().trim_start_matches([':', '#', 'L']);
        let line =
            digits.split(|it: char| !it.is_ascii_digit()).next().and_then(|it| it.parse().ok());
        for &file in &files {
            raise(self.files.entry(file).or_default(), 1.0 / files.len() as f64);
            self.lines.extend(line.map(|line| (file, line)));
        }
        !files.is_empty()
    }

    /// The longest start of `shop.cart.Cart.total` that ends in two parts of a file's path.
    fn add_module(&mut self, repo: &Repo, by_stem: &FxHashMap<&str, Vec<FileId>>, parts: &[&str]) {
        let files_of = |end: usize| {
            let shared = |file: FileId| {
                let pairs = module_of(repo, file).rev().zip(parts[..end].iter().rev());
                let shared = pairs.take_while(|(ours, theirs)| ours == *theirs).count();
                if shared > 1 && repo.source(file).is_some() { shared } else { 0 }
            };
            Some(best_of(by_stem.get(parts[end - 1]), shared)).filter(|files| !files.is_empty())
        };
        let files = (2..=parts.len()).rev().find_map(files_of).unwrap_or_default();
        for &file in &files {
            raise(self.files.entry(file).or_default(), IN_PASSING / files.len() as f64);
        }
    }

    /// `qualifiers` has each name, with those that stand before it somewhere.
    fn add_symbols(&mut self, repo: &Repo, qualifiers: &FxHashMap<&str, Vec<&str>>, title: &str) {
        let mut meanings: FxHashMap<&str, Vec<SymbolId>> = FxHashMap::default();
        for (file, _) in repo.sources().filter(|(_, source)| source.role != Role::Test) {
            for (symbol, definition) in repo.symbols_of(file) {
                let is_thing = !matches!(definition.kind, Kind::Implementation | Kind::Field);
                if is_thing && !definition.is_test && qualifiers.contains_key(repo.name(symbol)) {
                    meanings.entry(repo.name(symbol)).or_default().push(symbol);
                }
            }
        }
        let in_title: FxHashSet<&str> =
            title.split(|it: char| !it.is_alphanumeric() && it != '_').collect();
        for (name, symbols) in meanings {
            let fit = |symbol: SymbolId| {
                let outer = repo.owner(symbol).map(|owner| repo.name(owner));
                let scope = outer.or(module_of(repo, symbol.file).last()).unwrap_or_default();
                let is_qualified = qualifiers[name].iter().any(|it| it.eq_ignore_ascii_case(scope));
                1 + 2 * usize::from(is_qualified)
                    + usize::from(outer.is_none_or(|it| qualifiers.contains_key(it)))
            };
            let symbols = best_of(Some(&symbols), fit);
            let files = symbols.chunk_by(|a, b| a.file == b.file).count() as f64;
            let strength = if in_title.contains(name) { 1.0 } else { IN_PASSING };
            self.symbols.extend(symbols.iter().map(|&symbol| (symbol, strength / files)));
        }
    }
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || "_./\\:#-".contains(character)
}

/// The parts of a file's path, without its extension, and without a name such as `__init__`.
fn module_of(repo: &Repo, file: FileId) -> impl DoubleEndedIterator<Item = &str> {
    let path = repo.path(file);
    let is_index = repo.is_folder_index(file);
    paths::parent(path).split('/').chain((!is_index).then(|| paths::stem(path)))
}

/// The candidates with the highest fit above 0, unless they are too many.
fn best_of<T: Copy>(candidates: Option<&Vec<T>>, fit: impl Fn(T) -> usize) -> Vec<T> {
    let fits: Vec<(T, usize)> = candidates.into_iter().flatten().map(|&it| (it, fit(it))).collect();
    let most = fits.iter().map(|it| it.1).max().unwrap_or(0).max(1);
    let best: Vec<T> = fits.into_iter().filter(|it| it.1 == most).map(|it| it.0).collect();
    if best.len() > MOST_MEANINGS { Vec::new() } else { best }
}

fn raise(strength: &mut f64, to: f64) {
    *strength = strength.max(to);
}
