//! The members of modules, types and values.

use smallvec::SmallVec;

use super::value::Closure;
use super::{Binder, Found, Types, Value};
use crate::facts::Kind;
use crate::project::{FileId, SymbolId};
use crate::term::{Space, Term, TermIndex};

const FEW_FIELDS: usize = 32;

impl Binder<'_> {
    /// `name` inside a module, a type or a value, as `file` sees it.
    pub fn member(&self, file: FileId, of: Value, name: &str, space: Space) -> Found {
        self.member_through(file, of, of, name, space)
    }

    /// Whether any type of the repository has a member of that name.
    pub(crate) fn is_member_name(&self, name: &str) -> bool {
        self.hierarchy.is_member_name(name) || self.resolver.makes_member(name)
    }

    /// Looks in `of`, and binds what it finds to `receiver`, which is a type parameter if `of` is its bound.
    fn member_through(
        &self,
        file: FileId,
        receiver: Value,
        of: Value,
        name: &str,
        space: Space,
    ) -> Found {
        let further = |found: Found, receiver: Option<Value>| {
            self.bounded(|| {
                found.and_then(|it| {
                    self.member_through(file, receiver.unwrap_or(it), it, name, space)
                })
            })
        };
        let of_type = |class: SymbolId| match class.file.is_stub() || file.is_stub() {
            true if self.hierarchy.extensions(class).is_empty() || file.is_stub() => {
                self.inherited_member(class, name, space)
            }
            _ => self.resolver.type_member(self, file, class, name, space),
        };
        match of {
            Value::Unknown | Value::External => of.into(),
            Value::Nothing => Found::default(),
            Value::Function(_) => Value::External.into(),
            Value::Outside { is_open, arguments, .. } => self.outside_with(
                &format!("{}.{name}", self.path_of(of).unwrap_or_default()),
                Types::NONE,
                // A generic type's method is the library's, whatever its result may be.
                is_open && (arguments == Types::NONE || !matches!(space, Space::Method(_))),
            ),
            Value::Module(module) => self.resolver.module_member(self, file, module, name, space),
            Value::Symbol(symbol) | Value::Bound { symbol, .. }
                if self.stands_for_another(symbol) =>
            {
                self.own_member(symbol, name, space).or_else(|| {
                    match self.project.definition(symbol).kind {
                        Kind::Alias => {
                            further(self.settle(of).and_then(|it| self.static_side(it)), None)
                        }
                        _ => further(self.settle(of), None),
                    }
                })
            }
            // An associated type that is only declared has the members of its bounds.
            Value::Symbol(symbol) | Value::Bound { symbol, .. } => {
                match self.project.definition(symbol).kind {
                    kind if kind.is_type() => self.bind(of_type(symbol), receiver).or_else(|| {
                        let stubs_lack_it = symbol.file.is_stub();
                        stubs_lack_it.then_some(Value::External).into_iter().collect()
                    }),
                    _ => of_type(symbol),
                }
            }
            Value::Class(id) => further(self.value(id).into(), Some(receiver)),
            Value::Instance(class, _) => match of_type(class) {
                found if found.symbols().next().is_some() => self.bind(found, receiver),
                found => {
                    let delegate = self.resolver.delegate(self, file, of, name, space);
                    // What a pointer lacks is for the type behind it to lack.
                    let stubs_lack_it = delegate.values.is_empty()
                        && (class.file.is_stub()
                            || self.hierarchy.ancestors(class).iter().any(|it| it.file.is_stub()));
                    let is_open = !delegate.values.is_empty() && delegate.is_open();
                    match further(delegate, None) {
                        lent if self.is_known(&lent) || is_open => lent,
                        lent => found.or_else(|| lent).or_else(|| {
                            stubs_lack_it.then_some(Value::External).into_iter().collect()
                        }),
                    }
                }
            },
            Value::Super(id) => {
                self.bounds_or_itself(self.value(id)).and_then(|value| match value {
                    Value::Instance(class, _) => {
                        self.bind(self.member_of_bases(class, name, space), self.value(id))
                    }
                    _ => Found::default(),
                })
            }
            Value::Variable(variable) => {
                let found = further(self.bounds_of(variable), Some(receiver));
                // Of several bounds, one that is known to have the member wins over one that may.
                if self.is_known(&found) {
                    found.filter(|value| !value.is_outside())
                } else {
                    found
                }
            }
            Value::Tuple(parts) => further(self.as_sequence(parts), None),
            Value::Record(record) => self.field(file, record, name, space),
        }
    }

    fn static_side(&self, value: Value) -> Found {
        match value {
            Value::Instance(..) | Value::Variable(_) => Value::Class(self.intern(value)).into(),
            _ => value.into(),
        }
    }

    /// A nested type has type parameters of its own.
    fn bind(&self, mut members: Found, receiver: Value) -> Found {
        let receiver = Some(self.intern(receiver));
        for member in &mut members.values {
            if let Value::Symbol(symbol) = *member
                && let kind = self.project.definition(symbol).kind
                && (kind == Kind::Alias || !kind.is_type())
            {
                *member = Value::Bound { symbol, receiver, arguments: Types::NONE };
            }
        }
        members
    }

    /// The nearest member of that name in a type or its bases. If there is none, a base from
    /// outside the repository is taken to have it.
    pub fn inherited_member(&self, owner: SymbolId, name: &str, space: Space) -> Found {
        self.own_member(owner, name, space).or_else(|| self.member_of_bases(owner, name, space))
    }

    /// The members of that name that a definition has without inheriting them.
    pub fn own_member(&self, owner: SymbolId, name: &str, space: Space) -> Found {
        let members = self.hierarchy.members_named(owner, name).iter().copied();
        let admitted = members.filter(|&member| space.admits(self.project.definition(member)));
        admitted.map(Value::Symbol).collect()
    }

    fn member_of_bases(&self, owner: SymbolId, name: &str, space: Space) -> Found {
        let mut candidates =
            self.hierarchy.ancestors(owner).iter().map(|&base| self.own_member(base, name, space));
        match candidates.find(|found| !found.is_unknown()) {
            Some(found) => found,
            None if self.hierarchy.has_external_base(owner) => Value::External.into(),
            None => Found::default(),
        }
    }

    /// The nearest methods in `base` or above it that `method` replaces or fulfils.
    pub(crate) fn overridden(&self, method: SymbolId, base: SymbolId) -> Found {
        let by_name = || self.inherited_member(base, self.project.name_of(method), Space::Any);
        self.resolver.overridden(self, method, base).unwrap_or_else(by_name)
    }

    /// What a value is besides: what its type, or the nearest base that does, yields.
    pub fn underlying(&self, value: Value) -> Found {
        let Value::Instance(class, _) = value else { return Found::default() };
        let mut classes =
            [class].into_iter().chain(self.hierarchy.ancestors(class).iter().copied());
        let yielding = classes.find(|&class| {
            let definition = self.project.definition(class);
            definition.kind.is_type() && definition.yields != TermIndex::UNKNOWN
        });
        let Some(yielding) = yielding else { return Found::default() };
        let found = self.type_of(yielding.file, self.project.definition(yielding).yields);
        // It is there, even if nothing is known of it.
        let found = self.substitute_with(found, || self.substitution_in(yielding, value));
        found.or_else(|| Value::Unknown.into())
    }

    pub(super) fn position(&self, value: Value, position: u8) -> Found {
        match value {
            Value::Tuple(parts) => {
                self.types(parts).get(usize::from(position)).cloned().unwrap_or_default()
            }
            Value::Unknown | Value::External => value.into(),
            Value::Outside { arguments, is_open, .. } => self.outside_with(
                &format!("{}.{position}", self.path_of(value).unwrap_or_default()),
                Types::NONE,
                is_open || self.holds_own_types(arguments),
            ),
            _ if let Some(&sequence) =
                self.hierarchy.standard_items(self.rules.sequence).first()
                && !matches!(self.underlying(value).values[..], [Value::Tuple(_)])
                && let Some(arguments) = self.arguments_as(value, sequence) =>
            {
                self.types(arguments).first().cloned().unwrap_or_default()
            }
            _ => self.bounded(|| {
                self.underlying(value).and_then(|inner| self.position(inner, position))
            }),
        }
    }

    pub(super) fn as_sequence(&self, parts: Types) -> Found {
        let element = Found::any_of(self.types(parts).iter().cloned());
        self.standard_instance(self.rules.sequence, self.intern_types([element]))
    }

    /// The fields of a record that may give `name`, in order. A table of thousands is not searched
    /// from end to end for each of its names.
    fn fields_for(
        &self,
        record: Closure,
        fields: &[TermIndex],
        name: &str,
    ) -> SmallVec<[TermIndex; FEW_FIELDS]> {
        if fields.len() <= FEW_FIELDS {
            return fields.into();
        }
        let facts = self.project.facts(record.file);
        let name_at = |&position: &usize| match facts.term(fields[position]) {
            Term::Keyword { name, .. } => facts.name(name),
            _ => "",
        };
        let mut sorted = self.sorted_fields.borrow_mut();
        let sorted = sorted.entry((record.file, record.term)).or_insert_with(|| {
            let mut positions: Vec<usize> = (0..fields.len()).collect();
            positions.sort_by_key(name_at);
            positions
        });
        let named = |wanted| {
            let from = &sorted[sorted.partition_point(|position| name_at(position) < wanted)..];
            from[..from.partition_point(|position| name_at(position) == wanted)]
                .iter()
                .rev()
                .take(FEW_FIELDS)
        };
        let mut positions: SmallVec<[usize; FEW_FIELDS]> =
            named(name).chain(named("")).copied().collect();
        positions.sort_unstable();
        positions.into_iter().map(|position| fields[position]).collect()
    }

    fn field(&self, file: FileId, record: Closure, name: &str, space: Space) -> Found {
        let facts = self.project.facts(record.file);
        let Term::Record(fields) = facts.term(record.term) else { return Found::default() };
        let mut may_be_replaced = false;
        for field in self.fields_for(record, facts.list(fields), name).into_iter().rev() {
            let found = match facts.term(field) {
                Term::Keyword { name: own, value }
                    if facts.name(own) == name
                        || facts.name(own).is_empty() && space != Space::Type =>
                {
                    // A variable that was put into a record is not what its field refers to.
                    let is_own = matches!(facts.term(value), Term::Definition(it) if facts.name(facts.definition(it).name) == name);
                    let found = if is_own {
                        self.evaluate(record.file, value)
                    } else {
                        self.type_of(record.file, value)
                    };
                    return or_unknown(
                        self.substitute(&found, &self.substitution_at(record)),
                        may_be_replaced,
                    );
                }
                Term::Spread(other) => self
                    .substitute(&self.type_of(record.file, other), &self.substitution_at(record)),
                _ => continue,
            };
            let member =
                self.bounded(|| found.and_then(|other| self.member(file, other, name, space)));
            if self.is_known(&member) {
                return or_unknown(member, may_be_replaced);
            }
            may_be_replaced |= found.is_open();
        }
        Found::default()
    }
}

fn or_unknown(mut found: Found, may_be_other: bool) -> Found {
    found.extend(may_be_other.then_some(Value::Unknown));
    found
}
