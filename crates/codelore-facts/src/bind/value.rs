//! What terms stand for, and the table that interns the compound ones.

use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::project::{FileId, SymbolId};
use crate::term::TermIndex;

/// A module or package, in the resolver's own numbering.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModuleId(pub u32);

/// One thing that a term can stand for. Only `External`, `Module` and `Symbol` mean the same to every
/// [`super::Binder`], so a resolver keeps no other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// Something else, beside the values that are known.
    Unknown,
    Nothing,
    /// Something from outside the repository that has no name.
    External,
    /// Something from there that has one: see [`super::Binder::path_of`]. It is open if it may be, or
    /// lead to, something of the repository's.
    Outside {
        path: PathId,
        arguments: Types,
        is_open: bool,
    },
    Module(ModuleId),
    /// The definition itself.
    Symbol(SymbolId),
    /// A definition with what it was reached through, and with its own type arguments.
    Bound {
        symbol: SymbolId,
        receiver: Option<ValueId>,
        arguments: Types,
    },
    /// A value of that type. With no arguments, its type parameters stay as they are.
    Instance(SymbolId, Types),
    /// The type of that value, itself as a value.
    Class(ValueId),
    /// That value, seen as its bases.
    Super(ValueId),
    /// A value whose type is a type parameter.
    Variable(Variable),
    Tuple(Types),
    Record(Closure),
    Function(Closure),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    pub owner: SymbolId,
    /// Among the owner's type parameters. `Self` has none.
    pub position: Option<u8>,
}

/// A record or a function, whose parts are evaluated only when they are needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Closure {
    pub(super) file: FileId,
    pub(super) term: TermIndex,
    pub(super) substitution: Id,
    /// Whether a type parameter may be among its parts.
    pub(super) is_generic: bool,
}

/// A position in one of the tables of an [`Interner`]. The default is that of an empty entry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Id(u32);

/// A list of types: see [`super::Binder::types`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Types(pub(super) Id);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ValueId(pub(super) Id);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PathId(pub(super) Id);

/// The types that some type parameters stand for.
pub(super) type Substitution = SmallVec<[(Variable, Found); 2]>;

pub(super) struct Interner {
    pub(super) values: Table<Value>,
    pub(super) types: Table<Rc<[Found]>>,
    pub(super) substitutions: Table<Rc<[(Variable, Found)]>>,
    pub(super) paths: Table<Rc<str>>,
}

pub(super) struct Table<T> {
    entries: Vec<(T, Measure)>,
    ids: FxHashMap<T, Id>,
}

/// What is worth knowing of an entry without going through it.
#[derive(Clone, Copy, Default)]
pub(super) struct Measure {
    /// How many values it has, with repeats.
    pub(super) size: u32,
    pub(super) has_variables: bool,
}

impl Types {
    pub const NONE: Types = Types(Id(0));
}

impl Interner {
    pub(super) fn new() -> Interner {
        Interner {
            values: Table::new(Value::Unknown),
            types: Table::new(Rc::default()),
            substitutions: Table::new(Rc::default()),
            paths: Table::new(Rc::default()),
        }
    }

    pub(super) fn measure(&self, values: impl Iterator<Item = Value>) -> Measure {
        let mut all = Measure::default();
        for value in values {
            let of_types = |types: Types| self.types.entries[types.0.0 as usize].1;
            let of_value = |id: ValueId| self.values.entries[id.0.0 as usize].1;
            let open = |measure| Measure { has_variables: true, ..measure };
            let parts = match value {
                Value::Instance(_, types)
                | Value::Tuple(types)
                | Value::Outside { arguments: types, .. } => [of_types(types), Measure::default()],
                Value::Bound { receiver, arguments, .. } => {
                    [of_types(arguments), receiver.map(of_value).unwrap_or_default()]
                }
                Value::Class(id) | Value::Super(id) => [of_value(id), Measure::default()],
                Value::Record(Closure { is_generic: false, .. }) => [Measure::default(); 2],
                Value::Record(closure) | Value::Function(closure) => [
                    open(self.substitutions.entries[closure.substitution.0 as usize].1),
                    Measure::default(),
                ],
                Value::Variable(_) => [open(Measure::default()); 2],
                _ => [Measure::default(); 2],
            };
            all.size += 1 + parts[0].size + parts[1].size;
            all.has_variables |= parts[0].has_variables || parts[1].has_variables;
        }
        all
    }
}

impl<T: Clone + Eq + Hash> Table<T> {
    fn new(empty: T) -> Table<T> {
        Table {
            entries: vec![(empty.clone(), Measure::default())],
            ids: [(empty, Id(0))].into_iter().collect(),
        }
    }

    pub(super) fn get(&self, id: Id) -> T {
        self.entries[id.0 as usize].0.clone()
    }

    pub(super) fn intern(&mut self, entry: T, measure: Measure) -> Id {
        *self.ids.entry(entry).or_insert_with_key(|entry| {
            self.entries.push((entry.clone(), measure));
            Id(self.entries.len() as u32 - 1)
        })
    }
}

impl Table<Rc<str>> {
    pub(super) fn intern_text(&mut self, text: &str) -> Id {
        self.ids.get(text).copied().unwrap_or_else(|| self.intern(text.into(), Measure::default()))
    }
}

impl Value {
    /// The definition that it names.
    pub fn symbol(self) -> Option<SymbolId> {
        match self {
            Value::Symbol(symbol) | Value::Bound { symbol, .. } => Some(symbol),
            _ => None,
        }
    }

    /// Whether it may be anything.
    pub fn is_open(self) -> bool {
        matches!(self, Value::Unknown | Value::Outside { is_open: true, .. })
    }

    pub fn is_outside(self) -> bool {
        matches!(self, Value::External | Value::Outside { is_open: false, .. })
    }
}

/// The values of a term: none if it is unknown, and several for a union, overloads or `cfg` twins.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Found {
    pub values: SmallVec<[Value; 1]>,
    /// Whether an import statement made the name visible.
    pub is_imported: bool,
}

impl Found {
    /// More values than this are no longer an answer, and would make chains exponential.
    const MOST_VALUES: usize = 64;

    /// Whether nothing at all is known of it.
    pub fn is_unknown(&self) -> bool {
        self.values.iter().all(|value| *value == Value::Unknown)
    }

    /// Whether it may be something other than its values.
    pub fn is_open(&self) -> bool {
        self.values.is_empty() || self.values.iter().any(|value| value.is_open())
    }

    pub fn through_import(self) -> Found {
        Found { is_imported: true, ..self }
    }

    pub fn or_else(self, other: impl FnOnce() -> Found) -> Found {
        if self.is_unknown() { other() } else { self }
    }

    pub fn symbols(&self) -> impl Iterator<Item = SymbolId> {
        self.values.iter().filter_map(|value| value.symbol())
    }

    /// Everything that `step` finds from any of the values.
    pub fn and_then(&self, mut step: impl FnMut(Value) -> Found) -> Found {
        match self.values[..] {
            [only] => step(only),
            _ => self.values.iter().flat_map(|&value| step(value).values).collect(),
        }
    }

    /// Any of the parts. One that is unknown keeps the whole open.
    pub fn any_of(parts: impl IntoIterator<Item = Found>) -> Found {
        let mut all = Found::default();
        for part in parts {
            all.is_imported |= part.is_imported;
            all.extend(
                part.values.iter().copied().chain(part.values.is_empty().then_some(Value::Unknown)),
            );
        }
        if all.values.len() > 1 {
            all.values.retain(|value| *value != Value::Nothing);
        }
        all.or_else(Found::default)
    }

    pub fn filter(mut self, mut keeps: impl FnMut(Value) -> bool) -> Found {
        self.values.retain(|value| keeps(*value));
        self
    }
}

// `SmallVec` would clone one value at a time.
impl Clone for Found {
    #[inline]
    fn clone(&self) -> Found {
        let values = match self.values[..] {
            [only] => SmallVec::from_buf([only]),
            ref all => SmallVec::from_slice(all),
        };
        Found { values, is_imported: self.is_imported }
    }
}

impl From<Value> for Found {
    fn from(value: Value) -> Found {
        Found { values: SmallVec::from_buf([value]), is_imported: false }
    }
}

impl Extend<Value> for Found {
    fn extend<Values: IntoIterator<Item = Value>>(&mut self, values: Values) {
        for value in values {
            // What is dropped leaves the rest open.
            let value = if self.values.len() < Found::MOST_VALUES { value } else { Value::Unknown };
            if !self.values.contains(&value) {
                self.values.push(value);
            }
        }
    }
}

impl FromIterator<Value> for Found {
    fn from_iter<Values: IntoIterator<Item = Value>>(values: Values) -> Found {
        let mut found = Found::default();
        found.extend(values);
        found
    }
}
