//! Which SQL files make one database, and in which order they are applied.

use std::collections::BTreeMap;

use codelore_facts::{FileId, paths};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::codebase::Codebase;
use crate::findings::sorted;

/// The names of each database. Where a project has its schema for several, the first one's is
/// shown.
const DATABASES: [&[&str]; 11] = [
    &["postgres", "postgresql", "pg", "pgsql", "psql"],
    &["mysql"],
    &["mariadb"],
    &["sqlite", "sqlite3"],
    &["mssql", "sqlserver"],
    &["oracle"],
    &["h2"],
    &["hsqldb"],
    &["db2"],
    &["cockroach", "cockroachdb"],
    &["clickhouse"],
];
/// All that lies below a folder with such a word in its name is one series.
const SERIES: &str = "migrations migration migrate changelog changelogs changes changesets \
    evolutions updates upgrade upgrades patches versions up deploy";
/// The name of a folder, or a dotted part of a file's, for scripts that undo others.
const UNDOING: &str = "down undo rollback revert downgrade downgrades verify";
/// A script with no version and one of these words empties a database.
const CLEARING: &str = "drop teardown uninstall destroy";
/// One with one of these comes before the others that have no version.
const FOUNDING: &str = "schema init create table tables structure latest install setup";

/// The scripts of one database, each list in order.
pub(super) struct History<'a> {
    pub(super) folder: &'a str,
    /// Those that have no version.
    pub(super) schemas: Vec<FileId>,
    pub(super) migrations: Vec<FileId>,
}

struct Script {
    file: FileId,
    /// Its position in `DATABASES`, unless it is for all.
    database: Option<usize>,
    /// What it has in common with its twins for other databases.
    likeness: String,
    order: Order,
}

/// Its stage, its versions, and the runs of letters and of digits in its path.
type Order = (Stage, Vec<Vec<u128>>, Vec<(String, u128)>);

/// Of those that are in one folder, the preferred database comes first.
pub(super) fn histories(codebase: Codebase<'_>) -> Vec<History<'_>> {
    let is_sql =
        |path: &str| paths::extension(path).is_some_and(|end| end.eq_ignore_ascii_case("sql"));
    let files = codebase.own_files().filter(|&(_, path)| is_sql(path) && !is_left_out(path));
    let files: Vec<_> = files.map(|(file, path)| (file, path, without_database(path))).collect();
    let mut twins: FxHashMap<String, usize> = FxHashMap::default();
    files.iter().for_each(|(.., likeness)| *twins.entry(likeness.clone()).or_default() += 1);
    let mut folders: BTreeMap<&str, Vec<Script>> = BTreeMap::new();
    for (file, path, likeness) in files {
        let (folder, database) = (root(path), database_of(path, twins[&likeness] > 1));
        let order = order(paths::below(folder, path).unwrap_or(path));
        folders.entry(folder).or_default().push(Script { file, database, likeness, order });
    }
    folders.into_iter().flat_map(|(folder, scripts)| in_folder(folder, scripts)).collect()
}

fn in_folder(folder: &str, mut scripts: Vec<Script>) -> Vec<History<'_>> {
    scripts.sort_by(|a, b| a.order.cmp(&b.order));
    let mut databases = sorted(scripts.iter().filter_map(|script| script.database).collect());
    if databases.is_empty() {
        databases.push(0);
    }
    let history = |database: usize| {
        let own = scripts.iter().filter(|script| script.database == Some(database));
        // A script for all databases gives way to its twin for this one.
        let replaced: FxHashSet<&String> = own.map(|script| &script.likeness).collect();
        let applied = scripts.iter().filter(|script| match script.database {
            Some(own) => own == database,
            None => !replaced.contains(&script.likeness),
        });
        let (mut schemas, mut migrations) = (Vec::new(), Vec::new());
        for script in applied {
            let list =
                if script.order.0 < Stage::Versioned { &mut schemas } else { &mut migrations };
            list.push(script.file);
        }
        History { folder, schemas, migrations }
    };
    databases.into_iter().map(history).collect()
}

/// A name such as `V2__fix_mysql_index.sql` may only speak of a database, unless it has a twin.
fn database_of(path: &str, has_twin: bool) -> Option<usize> {
    let name = paths::file_name(path);
    let in_name = words(name).filter(|_| has_twin || version(name).is_none());
    name.split('.').chain(in_name).chain(words(paths::parent(path)).rev()).find_map(database_named)
}

fn database_named(word: &str) -> Option<usize> {
    DATABASES.iter().position(|names| names.iter().any(|name| name.eq_ignore_ascii_case(word)))
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn is_among(known: &str, word: &str) -> bool {
    known.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

fn has_word(text: &str, known: &str) -> bool {
    words(text).any(|word| is_among(known, word))
}

fn without_database(path: &str) -> String {
    words(path).filter(|word| database_named(word).is_none()).collect::<Vec<_>>().join(" ")
}

/// Whether a script undoes others, or is only a sample for tests.
fn is_left_out(path: &str) -> bool {
    let (name, folders) = (paths::stem(path), || paths::parent(path).rsplit('/'));
    let is_flyway = |prefix| {
        name.strip_prefix(prefix).is_some_and(|rest| version(rest).is_some() && rest.contains("__"))
    };
    // Flyway's `V3__scale_down` is applied like any other.
    let ends_so = !is_flyway('V')
        && words(name).next_back().is_some_and(|last| is_among("down rollback undo", last));
    is_flyway('U')
        || ends_so
        || folders().take(2).chain(name.split('.')).any(|part| is_among(UNDOING, part))
        || folders().any(|folder| is_among("fixtures stub stubs", folder))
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
            || words(name).any(|word| database_named(word).is_some())
            || is_among(SERIES, name)
    };
    folders.find(|folder| !is_part(paths::file_name(folder))).unwrap_or_default()
}

/// The numbers that a name starts with, as in `V1_2__users` and `2024-01-31-users`.
fn version(name: &str) -> Option<Vec<u128>> {
    let start = name.split("__").next()?.trim_start_matches(['V', 'v']);
    let parts: Vec<&str> = words(start).take_while(|word| word.parse::<u128>().is_ok()).collect();
    // Diesel has written its times both with and without dashes.
    if let [year, month, day, ..] = parts[..]
        && [year.len(), month.len(), day.len()] == [4, 2, 2]
        && start.starts_with(&format!("{year}-"))
    {
        let time = format!("{:0<14}", parts.concat());
        return Some(
            [time.get(..14)?, &time[14..]].iter().filter_map(|part| part.parse().ok()).collect(),
        );
    }
    let numbers: Vec<u128> = parts.iter().filter_map(|part| part.parse().ok()).collect();
    (!numbers.is_empty()).then_some(numbers)
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Founding,
    Loose,
    Versioned,
    /// Flyway's `R__` scripts.
    Repeatable,
}

fn order(path: &str) -> Order {
    let name = paths::file_name(path);
    let versions: Vec<Vec<u128>> = match name.contains("__") && name.starts_with('V') {
        true => version(name).into_iter().collect(),
        false => path.split('/').filter_map(version).collect(),
    };
    let stage = match versions.is_empty() {
        true if name.starts_with("R__") => Stage::Repeatable,
        true if has_word(name, FOUNDING) => Stage::Founding,
        true => Stage::Loose,
        false => Stage::Versioned,
    };
    (stage, versions, natural(path))
}

/// Sorts `change-9` before `change-10`.
fn natural(text: &str) -> Vec<(String, u128)> {
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let runs = runs.map(|run| String::from_utf8_lossy(run).into_owned());
    runs.map(|run| run.parse().map_or((run, 0), |number| (String::new(), number))).collect()
}
