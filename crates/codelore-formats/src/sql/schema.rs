//! The tables that are left once scripts have been applied in order.

use std::collections::{BTreeMap, BTreeSet};

use super::key_of;

#[derive(Debug, Default)]
pub struct Schema {
    /// By `key_of` their names, since a script may leave the schema out.
    tables: BTreeMap<String, Vec<Table>>,
    /// The names that tables have lost, by being renamed or dropped.
    lost: BTreeSet<String>,
    /// The number of each dropped table whose name is still free.
    vacant: BTreeMap<String, usize>,
    /// For a dropped table, the one that took its name, as SQLite changes a table by making
    /// another.
    heirs: BTreeMap<usize, usize>,
    created: usize,
    /// The names of the tables that were changed although no script had made them.
    presupposed: BTreeSet<String>,
}

/// A line of the script that the caller has given this number.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    pub script: usize,
    pub line: u32,
}

#[derive(Clone, Debug)]
pub struct Table {
    /// With its schema, unless that is the default one.
    pub name: String,
    pub origin: Origin,
    pub columns: Vec<Column>,
    pub foreign_keys: Vec<ForeignKey>,
    /// Whether it has more columns, which a query or a table that is not known gives it.
    pub is_incomplete: bool,
    pub(super) key_constraint: Option<String>,
    /// It stays the same when the table is renamed.
    number: usize,
}

#[derive(Clone, Debug)]
pub struct Column {
    pub name: String,
    pub type_name: Option<String>,
    pub is_key: bool,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub struct ForeignKey {
    pub columns: Vec<String>,
    pub to: String,
    /// The names by which it can be dropped: its own, or else those that databases give it.
    names: Vec<String>,
    /// The number of its table.
    target: Option<usize>,
}

impl Schema {
    /// Its tables, whose foreign keys name tables as they are called in the end.
    pub fn tables(&self) -> Vec<Table> {
        let all = || self.tables.values().flatten();
        let names: BTreeMap<usize, &String> =
            all().map(|table| (table.number, &table.name)).collect();

        let last_name = |key: &ForeignKey| {
            let mut line =
                std::iter::successors(key.target, |number| self.heirs.get(number).copied());
            let same = line.find_map(|number| names.get(&number).copied());
            let name = same.or_else(|| self.table(&key.to).map(|table| &table.name));
            name.or(Some(&key.to).filter(|to| !self.lost.contains(&key_of(to)))).cloned()
        };
        let mut tables: Vec<Table> = all().cloned().collect();
        for table in &mut tables {
            table.foreign_keys.retain_mut(|key| last_name(key).map(|to| key.to = to).is_some());
        }
        tables
    }

    /// Ties a table's new foreign keys to their tables, which they follow through renamings.
    pub(super) fn bind_keys(&mut self, name: &str) -> Option<()> {
        let keys = self.table(name)?.foreign_keys.iter();
        let targets: Vec<_> =
            keys.map(|key| key.target.or_else(|| Some(self.table(&key.to)?.number))).collect();
        let keys = self.table_mut(name)?.foreign_keys.iter_mut();
        keys.zip(targets).for_each(|(key, target)| key.target = target);
        Some(())
    }

    /// Every name that a table has or once had, as `key_of` gives it.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.tables.keys().map(String::as_str)
    }

    /// For migrations that do not reach back to the start, the scripts that `whole` shows the
    /// effect of, by having a table which they are the first to make.
    pub fn scripts_shown_by(&self, whole: &Schema) -> impl Iterator<Item = usize> {
        let is_new = |key: &String| !self.presupposed.contains(key) && !self.lost.contains(key);
        let new =
            self.tables.iter().filter(move |(key, _)| !self.presupposed.is_empty() && is_new(key));
        let shared =
            new.flat_map(|(_, tables)| tables).filter(|table| whole.table(&table.name).is_some());
        shared.map(|table| table.origin.script)
    }

    /// Notes that a script takes a table to be there.
    pub(super) fn presuppose(&mut self, name: &str) {
        if !self.tables.contains_key(&key_of(name)) {
            self.presupposed.insert(key_of(name));
        }
    }

    pub(super) fn table(&self, name: &str) -> Option<&Table> {
        let namesakes = self.tables.get(&key_of(name))?;
        namesakes.get(position(namesakes, name)?)
    }

    pub(super) fn table_mut(&mut self, name: &str) -> Option<&mut Table> {
        let namesakes = self.tables.get_mut(&key_of(name))?;
        position(namesakes, name).map(|index| &mut namesakes[index])
    }

    pub(super) fn add(&mut self, table: Table) {
        self.created += 1;
        let name = table.name.clone();
        self.insert(Table { number: self.created, ..table });
        self.bind_keys(&name);
    }

    fn insert(&mut self, table: Table) {
        self.heirs.extend(self.vacant.remove(&key_of(&table.name)).map(|old| (old, table.number)));
        let namesakes = self.tables.entry(key_of(&table.name)).or_default();
        namesakes.retain(|other| !other.name.eq_ignore_ascii_case(&table.name));
        namesakes.push(table);
    }

    pub(super) fn remove(&mut self, name: &str) {
        if let Some(table) = self.take(name) {
            self.vacant.insert(key_of(name), table.number);
        }
    }

    fn take(&mut self, name: &str) -> Option<Table> {
        self.presuppose(name);
        let namesakes = self.tables.get_mut(&key_of(name))?;
        let table = namesakes.remove(position(namesakes, name)?);
        self.lost.insert(key_of(name));
        Some(table)
    }

    pub(super) fn rename(&mut self, old: &str, new: &str) {
        let Some(table) = self.take(old) else { return };
        let name = match table.name.rsplit_once('.') {
            Some((schema, _)) if !new.contains('.') => format!("{schema}.{new}"),
            _ => new.to_owned(),
        };
        self.insert(Table { name, ..table });
    }
}

/// A name with no schema also means the only table of that name in any.
fn position(namesakes: &[Table], name: &str) -> Option<usize> {
    let exact = namesakes.iter().position(|table| table.name.eq_ignore_ascii_case(name));
    exact.or((namesakes.len() == 1 && !name.contains('.')).then_some(0))
}

impl Table {
    pub(super) fn new(name: String, origin: Origin) -> Table {
        let (columns, foreign_keys) = (Vec::new(), Vec::new());
        Table {
            name,
            origin,
            columns,
            foreign_keys,
            is_incomplete: false,
            key_constraint: None,
            number: 0,
        }
    }

    pub(super) fn column(&mut self, name: &str) -> Option<&mut Column> {
        self.columns.iter_mut().find(|column| column.name.eq_ignore_ascii_case(name))
    }

    /// A column that is there already stays as it is.
    pub(super) fn add_column(&mut self, column: Column) {
        // No database allows more, and each is compared with the others.
        const MOST_COLUMNS: usize = 2000;
        self.is_incomplete |= self.columns.len() == MOST_COLUMNS;
        if self.columns.len() < MOST_COLUMNS && self.column(&column.name).is_none() {
            self.columns.push(column);
        }
    }

    pub(super) fn drop_column(&mut self, name: &str) {
        let is_it = |other: &String| other.eq_ignore_ascii_case(name);
        if self.column(name).is_some_and(|column| column.is_key) {
            self.set_key(&[]);
        }
        self.columns.retain(|column| !is_it(&column.name));
        self.foreign_keys.retain(|key| !key.columns.iter().any(is_it));
    }

    pub(super) fn rename_column(&mut self, old: &str, new: &str) {
        if self.column(old).is_some() && !old.eq_ignore_ascii_case(new) {
            self.drop_column(new);
        }
        let in_keys = self.foreign_keys.iter_mut().flat_map(|key| &mut key.columns);
        let names = self.columns.iter_mut().map(|column| &mut column.name).chain(in_keys);
        names.filter(|name| name.eq_ignore_ascii_case(old)).for_each(|name| *name = new.to_owned());
    }

    pub(super) fn set_key(&mut self, names: &[String]) {
        for column in &mut self.columns {
            column.is_key = names.iter().any(|name| name.eq_ignore_ascii_case(&column.name));
        }
    }

    pub(super) fn add_foreign_key(&mut self, name: Option<&str>, columns: Vec<String>, to: String) {
        let (table, number) = (key_of(&self.name), self.foreign_keys.len() + 1);
        let names = match name {
            Some(name) => vec![name.to_owned()],
            None => vec![
                format!("{table}_{}_fkey", columns.join("_")),
                format!("{table}_ibfk_{number}"),
            ],
        };
        self.foreign_keys.retain(|key| key.columns != columns);
        self.foreign_keys.push(ForeignKey { columns, to, names, target: None });
    }

    pub(super) fn drop_constraint(&mut self, name: &str) {
        self.foreign_keys.retain(|key| !key.names.iter().any(|own| own.eq_ignore_ascii_case(name)));
        if self.key_constraint.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(name)) {
            self.set_key(&[]);
        }
    }

    pub(super) fn rename_constraint(&mut self, old: &str, new: &str) {
        let names = self.foreign_keys.iter_mut().flat_map(|key| &mut key.names);
        let names = names.chain(&mut self.key_constraint);
        names.filter(|name| name.eq_ignore_ascii_case(old)).for_each(|name| *name = new.to_owned());
    }
}
