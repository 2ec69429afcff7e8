//! From a name as someone typed it to the definitions that it means.

use codelore_index::{Repo, Role};
use codelore_lang::{FileId, Kind, Relation, SymbolId, paths};
use rayon::prelude::*;

use crate::words;

/// A file, or some of its definitions or lines.
#[derive(Clone, Debug, PartialEq)]
pub struct Entity {
    pub file: FileId,
    /// None means the whole file. Several are overloads or twins with one qualified name.
    pub symbols: Vec<SymbolId>,
    /// The first and the last, for what is no definition: a handler with no name, or a table in a
    /// schema. It has no symbols then.
    pub lines: Option<[u32; 2]>,
}

impl Entity {
    pub fn whole(file: FileId) -> Entity {
        Entity { file, symbols: Vec::new(), lines: None }
    }

    pub fn definition(symbol: SymbolId) -> Entity {
        Entity { symbols: vec![symbol], ..Entity::whole(symbol.file) }
    }

    pub fn lines(file: FileId, lines: [u32; 2]) -> Entity {
        Entity { lines: Some(lines), ..Entity::whole(file) }
    }
}

/// How well a definition fits what was typed, from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Exact,
    /// The name is right, and the qualifiers are parts of its path or its package's name.
    ThroughModules,
    /// It differs only in case or in underscores.
    Spelling,
    /// The name holds what was typed.
    Part,
    /// A typing error or an abbreviation away.
    Fuzzy,
}

/// All definitions that fit `typed`, in the order of the tree.
pub fn matches(
    repo: &Repo,
    typed: &str,
    admits: impl Fn(Kind) -> bool + Sync,
) -> Vec<(SymbolId, Fit)> {
    if let Some(symbol) = repo.symbol_with_id(typed) {
        return vec![(symbol, Fit::Exact)];
    }
    let Some(query) = Query::new(typed) else { return Vec::new() };
    let files: Vec<FileId> = repo.sources().map(|(file, _)| file).collect();
    let in_file = |&file: &FileId| {
        let symbols = repo
            .symbols_of(file)
            .filter(|(_, it)| it.kind != Kind::Implementation && admits(it.kind));
        symbols
            .filter_map(|(symbol, _)| Some((symbol, query.fit(repo, symbol)?)))
            .collect::<Vec<_>>()
    };
    let mut found: Vec<(SymbolId, Fit)> = files.par_iter().flat_map_iter(in_file).collect();
    if found.iter().all(|&(_, fit)| fit > Fit::ThroughModules) {
        let inherited =
            query.inherited(repo).into_iter().filter(|&it| admits(repo.definition(it).kind));
        found.extend(inherited.map(|symbol| (symbol, Fit::ThroughModules)));
    }
    found
}

/// The entities that a name may mean: the best fits, and those outside the tests if there are any.
pub fn candidates(repo: &Repo, found: &[(SymbolId, Fit)]) -> Vec<Entity> {
    // A Java constructor has its class's name, and a declaration file repeats its source.
    let is_echo = |symbol: SymbolId| {
        let path = repo.path(symbol.file);
        repo.definition(symbol).kind == Kind::Constructor
            || [".pyi", ".d.ts", ".d.mts", ".d.cts"].iter().any(|it| path.ends_with(it))
    };
    let rank = |&(symbol, fit): &(SymbolId, Fit)| (is_aside(repo, symbol), fit, is_echo(symbol));
    let right = || found.iter().filter(|(_, fit)| *fit <= Fit::ThroughModules);
    let best = right().map(rank).min();
    let mut entities: Vec<Entity> = Vec::new();
    for &(symbol, _) in right().filter(|it| Some(rank(it)) == best) {
        let name = repo.qualified_name(symbol);
        let mut in_file = entities.iter_mut().rev().take_while(|entity| entity.file == symbol.file);
        match in_file.find(|entity| repo.qualified_name(entity.symbols[0]) == name) {
            Some(entity) => entity.symbols.push(symbol),
            None => entities.push(Entity::definition(symbol)),
        }
    }
    entities
}

/// Whether a definition is in a test, an example or the like, and not in the project's own code.
pub fn is_aside(repo: &Repo, symbol: SymbolId) -> bool {
    repo.role(symbol.file) != Some(Role::Main) || repo.definition(symbol).is_test
}

/// The innermost definition around a line, or the whole file if the line is in none.
pub fn at_line(repo: &Repo, file: FileId, line: u32) -> Entity {
    let around =
        repo.symbols_of(file).filter(|(_, it)| (it.lines[0]..=it.lines[1]).contains(&line));
    // A field that a method assigns on this line is not what the line is in.
    let innermost =
        around.min_by_key(|(_, it)| (!it.kind.is_callable(), it.span.end - it.span.start));
    innermost.map_or(Entity::whole(file), |(symbol, _)| Entity::definition(symbol))
}

/// The source files that a dotted or `::` module name, such as `shop.cart`, can mean.
pub fn modules(repo: &Repo, typed: &str) -> Vec<FileId> {
    let wanted = typed.trim_start_matches("crate::").replace("::", "/").replace('.', "/");
    let is_it = |(file, source): &(FileId, &codelore_index::Source)| {
        let path = repo.path(*file);
        let module = match source.language.is_folder_index(path) {
            true => paths::parent(path),
            false => path.rsplit_once('.').map_or(path, |(module, _)| module),
        };
        module.strip_suffix(&wanted).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
    };
    repo.sources().filter(is_it).map(|(file, _)| file).collect()
}

struct Query<'a> {
    /// From `path#name`.
    path: Option<&'a str>,
    qualifiers: Vec<&'a str>,
    name: &'a str,
    letters: String,
}

impl<'a> Query<'a> {
    fn new(typed: &'a str) -> Option<Query<'a>> {
        let typed = typed.trim().trim_end_matches("()").trim_end_matches('!');
        let (path, dotted) = match typed.split_once('#') {
            Some((path, dotted)) if paths::extension(path).is_some() => (Some(path), dotted),
            _ => (None, typed),
        };
        let mut qualifiers: Vec<&str> =
            dotted.split(['.', ':']).filter(|it| !matches!(*it, "" | "crate" | "self")).collect();
        // `Cart#total` is Javadoc's spelling, but `#total` alone is a private name.
        if let Some((class, member)) =
            qualifiers.last().and_then(|it| it.split_once('#')).filter(|it| !it.0.is_empty())
        {
            qualifiers.pop();
            qualifiers.extend([class, member]);
        }
        let name = qualifiers.pop()?;
        Some(Query { path, qualifiers, name, letters: letters(name).collect() })
    }

    fn fit(&self, repo: &Repo, symbol: SymbolId) -> Option<Fit> {
        let by_name = self.fit_of_name(repo.name(symbol))?;
        if self.path.is_some_and(|path| !repo.path(symbol.file).ends_with(path)) {
            return None;
        }
        Some(by_name.max(self.fit_of_qualifiers(repo, symbol)))
    }

    fn fit_of_name(&self, name: &str) -> Option<Fit> {
        if name == self.name {
            return Some(Fit::Exact);
        }
        // Most names fail here, before anything is allocated for them.
        let length = self.letters.len();
        let shared =
            self.letters.chars().filter(|&it| letters(name).any(|other| other == it)).count();
        if length == 0 || shared + 2 < self.letters.chars().count() {
            return None;
        }
        let theirs: String = letters(name).collect();
        let mistakes = if length < 5 { 0 } else { 1 + usize::from(length >= 9) };
        let is_typo = || {
            theirs.len().abs_diff(length) <= mistakes
                && strsim::osa_distance(&theirs, &self.letters) <= mistakes
        };
        if theirs == self.letters {
            Some(Fit::Spelling)
        } else if theirs.contains(&self.letters) && length >= 3 {
            Some(Fit::Part)
        } else {
            (is_typo() || length >= 3 && abbreviates(&self.letters, name)).then_some(Fit::Fuzzy)
        }
    }

    fn fit_of_qualifiers(&self, repo: &Repo, symbol: SymbolId) -> Fit {
        if self.qualifiers.is_empty() {
            return Fit::Exact;
        }
        let qualified = repo.qualified_name(symbol);
        let mut owners: Vec<&str> = qualified.split('.').collect();
        owners.pop();
        if owners.ends_with(&self.qualifiers) {
            return Fit::Exact;
        }
        // Re-exports shorten a path, so the modules that were typed need only come in order.
        let Some(modules) = self.qualifiers.strip_suffix(&owners[..]) else { return Fit::Fuzzy };
        let path = repo.path(symbol.file);
        let is_around = |it: &&codelore_lang::Package| {
            paths::below(paths::parent(repo.path(it.manifest)), path).is_some()
        };
        let packages = repo.packages().iter().filter(is_around).map(|package| package.short_name());
        let is_package =
            |name: &str| packages.clone().any(|package| letters(package).eq(letters(name)));
        let modules =
            modules.split_first().filter(|(first, _)| is_package(first)).map_or(modules, |it| it.1);
        let mut parts = paths::parent(path).split('/').chain([paths::stem(path)]);
        if modules.iter().all(|module| parts.any(|part| part == *module)) {
            Fit::ThroughModules
        } else {
            Fit::Fuzzy
        }
    }

    /// For `Class.method`, the nearest definitions that the class inherits under that name.
    fn inherited(&self, repo: &Repo) -> Vec<SymbolId> {
        if self.qualifiers.is_empty() {
            return Vec::new();
        }
        let owners = matches_exactly(repo, &self.qualifiers);
        let mut classes: Vec<SymbolId> =
            candidates(repo, &owners).into_iter().flat_map(|it| it.symbols).collect();
        let mut next = 0;
        while let Some(&class) = classes.get(next) {
            let members = repo.symbols_of(class.file).map(|(symbol, _)| symbol);
            let found: Vec<_> = members
                .filter(|&it| repo.name(it) == self.name && repo.owner(it) == Some(class))
                .collect();
            if !found.is_empty() {
                return found;
            }
            for it in &repo.uses(class.file).uses {
                let is_base = it.from == Some(class.definition)
                    && matches!(it.relation, Relation::Extends | Relation::Implements);
                if is_base && !classes.contains(&it.to) {
                    classes.push(it.to);
                }
            }
            next += 1;
        }
        Vec::new()
    }
}

/// The types with this qualified name.
fn matches_exactly(repo: &Repo, parts: &[&str]) -> Vec<(SymbolId, Fit)> {
    let Some((&name, qualifiers)) = parts.split_last() else { return Vec::new() };
    let query = Query { path: None, qualifiers: qualifiers.to_vec(), name, letters: String::new() };
    let all = repo
        .sources()
        .flat_map(|(file, _)| repo.symbols_of(file))
        .filter(|(_, it)| it.kind.is_type());
    all.filter_map(|(symbol, _)| Some((symbol, query.fit(repo, symbol)?))).collect()
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase)
}

/// Whether `typed` is made of the starts of two or more of a name's words, in order, as `httpresp`
/// is of `HttpResponse`.
fn abbreviates(typed: &str, name: &str) -> bool {
    let (mut rest, mut used) = (typed, 0);
    for word in words::split(name) {
        let shared = letters(word).zip(rest.chars()).take_while(|(a, b)| a == b);
        let length: usize = shared.map(|(letter, _)| letter.len_utf8()).sum();
        used += usize::from(length > 0);
        rest = &rest[length..];
    }
    rest.is_empty() && used >= 2
}
