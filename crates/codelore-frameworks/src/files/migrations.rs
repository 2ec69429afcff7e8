//! Which SQL files make one database, and in which order they are applied.

use std::collections::BTreeMap;

use codelore_facts::{FileId, paths};
use rustc_hash::FxHashMap;

use crate::codebase::Codebase;

/// Where a project has its schema for several, the first one's types are shown.
const DATABASES: &str = "postgres postgresql pg pgsql psql mysql mariadb sqlite sqlite3 mssql \
    sqlserver oracle h2 hsqldb derby db2 cockroach cockroachdb clickhouse";
/// All that lies below a folder with such a word in its name is one series.
const SERIES: &str = "migrations migration migrate changelog changelogs changes changesets \
    evolutions updates upgrade upgrades patches versions up deploy";
/// The whole name of a folder, or the last word of a file's, for scripts that undo others.
const UNDOING: &str = "down undo rollback revert downgrade downgrades verify";
/// A script with no version and one of these words empties a database.
const CLEARING: &str = "drop teardown uninstall destroy";
/// One with one of these comes before the others that have no version.
const FOUNDING: &str = "schema init create table tables structure latest install setup";

/// The scripts of one database, in order.
pub(super) struct History<'a> {
    pub(super) folder: &'a str,
    pub(super) scripts: Vec<FileId>,
}

struct Script<'a> {
    file: FileId,
    path: &'a str,
    /// Its position in `DATABASES`, unless it is for all.
    database: Option<usize>,
}

/// Of those that are in one folder, the preferred database comes first.
pub(super) fn histories(codebase: Codebase<'_>) -> Vec<History<'_>> {
    let is_sql =
        |path: &str| paths::extension(path).is_some_and(|end| end.eq_ignore_ascii_case("sql"));
    let files: Vec<_> =
        codebase.own_files().filter(|&(_, path)| is_sql(path) && !undoes(path)).collect();
    let mut twins: FxHashMap<String, usize> = FxHashMap::default();
    files.iter().for_each(|(_, path)| *twins.entry(without_database(path)).or_default() += 1);
    let mut folders: BTreeMap<&str, Vec<Script>> = BTreeMap::new();
    for (file, path) in files {
        // A name such as `V2__fix_mysql_index.sql` may only speak of a database.
        let is_marked =
            twins[&without_database(path)] > 1 || version(paths::file_name(path)).is_none();
        let in_name = words(paths::file_name(path)).filter(|_| is_marked);
        let database = in_name
            .chain(words(paths::parent(path)).rev())
            .find_map(|word| position(DATABASES, word));
        folders.entry(root(path)).or_default().push(Script { file, path, database });
    }
    let mut histories = Vec::new();
    for (folder, mut scripts) in folders {
        scripts.sort_by_cached_key(|script| {
            order(paths::below(folder, script.path).unwrap_or(script.path))
        });
        let mut databases =
            crate::findings::sorted(scripts.iter().filter_map(|script| script.database).collect());
        if databases.is_empty() {
            databases.push(0);
        }
        for database in databases {
            let own =
                scripts.iter().filter(|script| script.database.is_none_or(|own| own == database));
            histories.push(History { folder, scripts: own.map(|script| script.file).collect() });
        }
    }
    histories
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn position(known: &str, word: &str) -> Option<usize> {
    known.split(' ').position(|known| known.eq_ignore_ascii_case(word))
}

fn has_word(text: &str, known: &str) -> bool {
    words(text).any(|word| position(known, word).is_some())
}

fn without_database(path: &str) -> String {
    words(path).filter(|word| position(DATABASES, word).is_none()).collect::<Vec<_>>().join(" ")
}

fn undoes(path: &str) -> bool {
    let name = paths::stem(path);
    let is_flyway_undo =
        name.starts_with('U') && name[1..].starts_with(char::is_numeric) && name.contains("__");
    // Flyway's `V3__scale_down` is applied like any other.
    let is_flyway = name.starts_with('V') && name.contains("__");
    let is_undoing = |word: &str| position(UNDOING, word).is_some();
    is_flyway_undo
        || paths::parent(path).rsplit('/').take(2).any(is_undoing)
        || name.split('.').any(is_undoing)
        || !is_flyway
            && words(name)
                .next_back()
                .is_some_and(|last| position("down rollback undo", last).is_some())
        || path.split('/').all(|part| version(part).is_none()) && has_word(name, CLEARING)
}

/// The folder above those that are named for a series, a version or a database.
fn root(path: &str) -> &str {
    let starts_series = |folder: &&str| has_word(paths::file_name(folder), SERIES);
    // Such words are also the names of whole packages, far above.
    let series = paths::ancestors(paths::parent(path)).take(4).find(starts_series);
    let mut folders = paths::ancestors(series.map_or(paths::parent(path), paths::parent));
    let is_part = |name: &str| {
        version(name).is_some()
            || position(DATABASES, name).is_some()
            || position(SERIES, name).is_some()
    };
    folders.find(|folder| !is_part(paths::file_name(folder))).unwrap_or_default()
}

/// The numbers that a name starts with, as in `V1_2__users` and `2024-01-31-users`.
fn version(name: &str) -> Option<Vec<u128>> {
    let start = name.split("__").next()?.trim_start_matches(['V', 'v']);
    let numbers: Vec<u128> = words(start).map_while(|word| word.parse().ok()).collect();
    (!numbers.is_empty()).then_some(numbers)
}

/// A whole schema comes first, as the migrations beside it may not reach back to the start. Those
/// that it already reflects change nothing. Flyway's repeatable scripts come last.
fn order(path: &str) -> (u8, Vec<Vec<u128>>, Vec<(String, u128)>) {
    let name = paths::file_name(path);
    let versions: Vec<Vec<u128>> = match name.contains("__") && name.starts_with('V') {
        true => version(name).into_iter().collect(),
        false => path.split('/').filter_map(version).collect(),
    };
    let stage = match versions.is_empty() {
        true if name.starts_with("R__") => 3,
        true if has_word(name, FOUNDING) => 0,
        true => 1,
        false => 2,
    };
    (stage, versions, natural(path))
}

/// Sorts `change-9` before `change-10`.
fn natural(text: &str) -> Vec<(String, u128)> {
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let runs = runs.map(|run| String::from_utf8_lossy(run).into_owned());
    runs.map(|run| run.parse().map_or((run, 0), |number| (String::new(), number))).collect()
}
