//! Type parameters: what they stand for in a member or a call, and putting that in their place.

use std::rc::Rc;

use smallvec::SmallVec;

use super::value::{Closure, Id, Substitution};
use super::{Binder, Found, Types, Value, Variable};
use crate::facts::{Facts, Kind, Name, Span};
use crate::project::{FileId, SymbolId};
use crate::term::{Mapper, ParameterKind, Space, Term, TermIndex, TermList};

/// Two types are compared to this depth. Each level of an interface or a bound can double the work.
const MOST_LEVELS: u32 = 8;

/// Lists the terms that a term is made of.
struct Parts<'a>(&'a Facts, SmallVec<[TermIndex; 8]>);

impl Mapper<TermIndex, TermList, Name, Span> for Parts<'_> {
    type Term = ();
    type List = ();
    type Name = ();
    type Text = ();

    fn term(&mut self, term: TermIndex) {
        self.1.push(term);
    }

    fn list(&mut self, list: TermList) {
        self.1.extend_from_slice(self.0.list(list));
    }

    fn name(&mut self, _: Name) {}

    fn text(&mut self, _: Span) {}
}

impl Binder<'_> {
    /// The type parameters of a definition, in order.
    pub fn variables_of(&self, owner: SymbolId) -> SmallVec<[Variable; 2]> {
        let (facts, mut variables) = (self.project.facts(owner.file), SmallVec::new());
        for (position, &term) in
            (0..=u8::MAX).zip(facts.list(self.project.definition(owner).type_parameters))
        {
            if let Term::Parameter { kind: ParameterKind::Type, .. } = facts.term(term) {
                variables.push(Variable { owner, position: Some(position) });
                continue;
            }
            // It names one that is declared elsewhere, as with Python's `TypeVar`.
            for value in self.type_of(owner.file, term).values {
                if let Value::Variable(variable) = value
                    && !variables.contains(&variable)
                {
                    variables.push(variable);
                }
            }
        }
        variables
    }

    /// What every value of a type parameter is.
    pub fn bounds_of(&self, Variable { owner, position }: Variable) -> Found {
        match position {
            None => self.own_type(owner),
            Some(_) => self.type_of(owner.file, self.declaration(Variable { owner, position })[0]),
        }
    }

    pub fn bounds_or_itself(&self, value: Value) -> Found {
        let Value::Variable(variable) = value else { return value.into() };
        self.bounded(|| self.bounds_of(variable).and_then(|bound| self.bounds_or_itself(bound)))
    }

    /// The terms of its bound and its default.
    fn declaration(&self, Variable { owner, position }: Variable) -> [TermIndex; 2] {
        let facts = self.project.facts(owner.file);
        let all = facts.list(self.project.definition(owner).type_parameters);
        match position
            .and_then(|position| all.get(usize::from(position)))
            .map(|&term| facts.term(term))
        {
            Some(Term::Parameter { value, default, .. }) => [value, default],
            _ => [TermIndex::UNKNOWN; 2],
        }
    }

    /// A type, or the one that an extension adds to, as it is seen from inside.
    pub(super) fn own_type(&self, holder: SymbolId) -> Found {
        let definition = self.project.definition(holder);
        // A class that is added to another from outside is still a type of its own.
        match if definition.kind == Kind::Class { TermIndex::UNKNOWN } else { definition.owner } {
            TermIndex::UNKNOWN => {
                let variables = self.variables_of(holder).into_iter();
                Value::Instance(
                    holder,
                    self.intern_types(variables.map(|it| Value::Variable(it).into())),
                )
                .into()
            }
            owner => self.evaluate(holder.file, owner).and_then(|class| self.instance_of(class)),
        }
    }

    /// What the type parameters in a definition's terms stand for, given how it was reached.
    pub(super) fn substitution_of(&self, value: Value) -> Substitution {
        let Value::Bound { symbol, receiver, arguments } = value else {
            return Substitution::new();
        };
        let given = self.types(arguments);
        let own = if given.is_empty() { SmallVec::new() } else { self.variables_of(symbol) };
        let mut substitution: Substitution = own.into_iter().zip(given.iter().cloned()).collect();
        let definition = self.project.definition(symbol);
        let holder = if definition.owner == TermIndex::UNKNOWN {
            self.project.parent_of(symbol)
        } else {
            Some(symbol)
        };
        if let Some((holder, receiver)) = holder.zip(receiver)
            && let [receiver] = self.instance_of(self.value(receiver)).values[..]
        {
            substitution.extend(self.substitution_in(holder, receiver));
        }
        substitution
    }

    /// The same for all that a type or an extension holds, in a value of that type or a subtype.
    pub(super) fn substitution_in(&self, holder: SymbolId, receiver: Value) -> Substitution {
        let mut substitution = Substitution::new();
        let definition = self.project.definition(holder);
        if !definition.type_parameters.is_empty() && definition.owner != TermIndex::UNKNOWN {
            self.unify_to(MOST_LEVELS, &self.own_type(holder), &receiver.into(), &mut substitution);
        } else if !definition.type_parameters.is_empty() {
            // Unifying would follow the bounds too, and `T extends Base<T>` leads back here.
            let given = self.types(self.arguments_as(receiver, holder).unwrap_or_default());
            let pairs = self.variables_of(holder).into_iter().zip(given.iter().cloned());
            substitution.extend(pairs.filter(|(_, found)| !found.is_unknown()));
        }
        substitution.push((Variable { owner: holder, position: None }, receiver.into()));
        substitution
    }

    pub(super) fn substitution_at(&self, closure: Closure) -> Rc<[(Variable, Found)]> {
        self.interner.borrow().substitutions.get(closure.substitution)
    }

    pub(super) fn has_variables(&self, found: &Found) -> bool {
        self.interner.borrow().measure(found.values.iter().copied()).has_variables
    }

    /// Most records name no type parameter, and then no call need go through their fields.
    pub(super) fn names_variable(&self, file: FileId, index: TermIndex) -> bool {
        if let Some(&known) = self.generic_terms.borrow().get(&(file, index)) {
            return known;
        }
        let facts = self.project.facts(file);
        let is_generic = match facts.term(index) {
            Term::TypeParameter { .. } | Term::SelfType(_) => true,
            Term::Definition(definition) => facts.is_local(definition),
            term => {
                let mut parts = Parts(facts, SmallVec::new());
                term.map(&mut parts);
                crate::with_stack(|| parts.1.iter().any(|&part| self.names_variable(file, part)))
            }
        };
        self.generic_terms.borrow_mut().insert((file, index), is_generic);
        is_generic
    }

    /// Most types have no parameter in them, and then the substitution is not worked out.
    pub(super) fn substitute_with(
        &self,
        found: Found,
        substitution: impl FnOnce() -> Substitution,
    ) -> Found {
        if self.has_variables(&found) { self.substitute(&found, &substitution()) } else { found }
    }

    /// A type parameter that the substitution lacks stays, and stands for its bounds.
    pub(super) fn substitute(&self, found: &Found, substitution: &[(Variable, Found)]) -> Found {
        if substitution.is_empty() || !self.has_variables(found) {
            return found.clone();
        }
        Found::any_of(found.values.iter().map(|&value| self.substitute_value(value, substitution)))
    }

    fn substitute_value(&self, value: Value, substitution: &[(Variable, Found)]) -> Found {
        let types = |types: Types| match types {
            Types::NONE => types,
            _ => self
                .intern_types(self.types(types).iter().map(|it| self.substitute(it, substitution))),
        };
        let inner = |id| self.substitute(&self.value(id).into(), substitution);
        match value {
            Value::Variable(variable) => {
                // `Self` is the same type in all that a value inherits.
                let is_it = |other: &Variable| {
                    *other == variable || other.position.or(variable.position).is_none()
                };
                match substitution.iter().find(|(other, _)| is_it(other)) {
                    Some((_, found))
                        if found.is_unknown() && !self.bounds_of(variable).is_unknown() =>
                    {
                        value.into()
                    }
                    Some((_, found)) => found.clone(),
                    None => value.into(),
                }
            }
            Value::Instance(class, arguments) => Value::Instance(class, types(arguments)).into(),
            Value::Tuple(parts) => Value::Tuple(types(parts)).into(),
            Value::Outside { path, arguments, is_open } => {
                Value::Outside { path, arguments: types(arguments), is_open }.into()
            }
            Value::Class(id) => inner(id).and_then(|value| self.class_of(value)),
            Value::Super(id) => inner(id).and_then(|value| Value::Super(self.intern(value)).into()),
            Value::Bound { symbol, receiver: None, arguments } => {
                Value::Bound { symbol, receiver: None, arguments: types(arguments) }.into()
            }
            Value::Bound { symbol, receiver: Some(id), arguments } => {
                inner(id).and_then(|receiver| {
                    match self.project.definition(symbol).kind {
                        // An associated type is whatever the type that is now known makes it.
                        Kind::Alias if receiver != self.value(id) => self.bounded(|| {
                            self.settle_all(&self.member(
                                symbol.file,
                                receiver,
                                self.project.name_of(symbol),
                                Space::Type,
                            ))
                        }),
                        _ => Value::Bound {
                            symbol,
                            receiver: Some(self.intern(receiver)),
                            arguments: types(arguments),
                        }
                        .into(),
                    }
                })
            }
            Value::Record(closure) if closure.is_generic => {
                Value::Record(self.compose(closure, substitution)).into()
            }
            Value::Function(closure) => Value::Function(self.compose(closure, substitution)).into(),
            _ => value.into(),
        }
    }

    fn compose(&self, closure: Closure, later: &[(Variable, Found)]) -> Closure {
        let earlier = self.substitution_at(closure);
        let changed =
            earlier.iter().map(|(variable, found)| (*variable, self.substitute(found, later)));
        let added = later.iter().filter(|(variable, _)| earlier.iter().all(|it| it.0 != *variable));
        let all: Rc<[(Variable, Found)]> = changed.chain(added.cloned()).collect();
        let mut interner = self.interner.borrow_mut();
        let substitution =
            match interner.measure(all.iter().flat_map(|it| it.1.values.iter().copied())) {
                measure if measure.size > super::LARGEST_TYPE => Id::default(),
                measure => interner.substitutions.intern(all, measure),
            };
        Closure { substitution, ..closure }
    }

    /// Gives the defaults to those of a definition's type parameters that nothing else has filled.
    pub(super) fn add_defaults(&self, owner: SymbolId, substitution: &mut Substitution) {
        for variable in self.variables_of(owner) {
            let default = self.declaration(variable)[1];
            if default != TermIndex::UNKNOWN && substitution.iter().all(|it| it.0 != variable) {
                let found =
                    self.substitute(&self.type_of(variable.owner.file, default), substitution);
                substitution.push((variable, found));
            }
        }
    }

    /// The type arguments that a value has as a value of `class`, if it is one.
    pub fn arguments_as(&self, value: Value, class: SymbolId) -> Option<Types> {
        let among =
            |found: Found| found.values.iter().find_map(|&value| self.arguments_as(value, class));
        match value {
            Value::Instance(own, arguments) if own == class => Some(arguments),
            Value::Instance(own, _) if self.hierarchy.ancestors(own).contains(&class) => {
                let leads_there = |base: Value| matches!(base, Value::Instance(it, _) if it == class || self.hierarchy.ancestors(it).contains(&class));
                self.bounded(|| among(self.direct_bases(value, own).filter(leads_there)))
                    .or(Some(Types::NONE))
            }
            Value::Instance(..) => self.bounded(|| among(self.underlying(value))),
            Value::Variable(variable) => self.bounded(|| among(self.bounds_of(variable))),
            Value::Tuple(parts) => among(self.as_sequence(parts)),
            _ => {
                let bounds = self.written_bases(self.associated_type(value)?);
                self.bounded(|| among(self.substitute_with(bounds, || self.substitution_of(value))))
            }
        }
    }

    /// The associated type that a value is of, while that is only declared.
    pub(super) fn associated_type(&self, value: Value) -> Option<SymbolId> {
        value.symbol().filter(|&symbol| {
            let definition = self.project.definition(symbol);
            definition.kind == Kind::Alias && definition.yields == TermIndex::UNKNOWN
        })
    }

    fn written_bases(&self, holder: SymbolId) -> Found {
        let terms = self.project.facts(holder.file).list(self.project.definition(holder).bases);
        let base = |&term| self.evaluate(holder.file, term).and_then(|it| self.instance_of(it));
        terms.iter().flat_map(|term| base(term).values).collect()
    }

    /// The value as each type that its own type, or an extension of that, names as a base.
    fn direct_bases(&self, value: Value, class: SymbolId) -> Found {
        let mut bases = Found::default();
        for &holder in [class].iter().chain(self.hierarchy.extensions(class)) {
            let written = self.written_bases(holder);
            bases.extend(
                self.substitute_with(written, || self.substitution_in(holder, value)).values,
            );
        }
        bases
    }

    /// Finds what the type parameters in `pattern` must stand for to make it `actual`. One that the
    /// substitution has already keeps its type.
    pub(super) fn unify(&self, pattern: &Found, actual: &Found, substitution: &mut Substitution) {
        let mut found = Substitution::new();
        self.unify_to(MOST_LEVELS, pattern, actual, &mut found);
        add_new(substitution, found);
    }

    fn unify_to(
        &self,
        levels: u32,
        pattern: &Found,
        actual: &Found,
        substitution: &mut Substitution,
    ) {
        if levels == 0 || actual.is_unknown() || !self.has_variables(pattern) {
            return;
        }
        let is_variable = |value: &&Value| matches!(value, Value::Variable(_));
        // In `T | Promise<T>`, the bare parameter takes only what the other parts do not.
        let mut rest = actual.clone().filter(|value| value != Value::Nothing);
        for &part in pattern.values.iter().filter(|part| !is_variable(part)) {
            rest = rest.filter(|value| {
                !self.bounded(|| self.unify_values(levels - 1, part, value, substitution))
            });
        }
        for part in pattern.values.iter().filter(is_variable).filter(|_| !rest.is_unknown()) {
            let Value::Variable(variable @ Variable { position: Some(_), .. }) = *part else {
                continue;
            };
            if let Some((_, known)) = substitution.iter_mut().find(|known| known.0 == variable) {
                known.extend(rest.values.iter().copied());
            } else {
                substitution.push((variable, rest.clone()));
                // With `F: Fn(T) -> U`, the closure tells `U` too.
                self.unify_to(levels - 1, &self.bounds_of(variable), &rest, substitution);
            }
        }
    }

    /// Says whether the two have the same form.
    fn unify_values(
        &self,
        levels: u32,
        pattern: Value,
        actual: Value,
        substitution: &mut Substitution,
    ) -> bool {
        let mut unify =
            |pattern: &Found, actual: &Found| self.unify_to(levels, pattern, actual, substitution);
        let pairs = match (pattern, actual) {
            (Value::Instance(class, wanted), _) => {
                let given = self.arguments_as(actual, class);
                // An interface of the stubs, such as `Iterable`, is told by its first method.
                if given.is_none()
                    && self.rules.is_structural
                    && class.file.is_stub()
                    && self.project.definition(class).kind == Kind::Interface
                    && let facts = self.project.facts(class.file)
                    && let Some(first) = facts.definitions.get(class.definition.0 as usize + 1)
                    && first.parent == Some(class.definition)
                    && let name = facts.name(first.name)
                    && let method = self.member(class.file, actual, name, Space::Any)
                    && method.symbols().next().is_some()
                {
                    unify(&self.member(class.file, pattern, name, Space::Any), &method);
                    return true;
                }
                given.map(|given| (wanted, given))
            }
            (Value::Tuple(wanted), Value::Tuple(given)) => Some((wanted, given)),
            (
                Value::Outside { path, arguments, .. },
                Value::Outside { path: other, arguments: given, .. },
            ) => (path == other).then_some((arguments, given)),
            (Value::Class(wanted), _) => {
                let is_class =
                    matches!(actual, Value::Class(_) | Value::Symbol(_) | Value::Bound { .. });
                is_class.then(|| unify(&self.value(wanted).into(), &self.instance_of(actual)));
                return is_class;
            }
            (Value::Record(record), _) if !record.is_generic => {
                return matches!(actual, Value::Record(_));
            }
            (Value::Record(record), _) => {
                let facts = self.project.facts(record.file);
                let Term::Record(fields) = facts.term(record.term) else { return false };
                for &field in facts.list(fields) {
                    if let Term::Keyword { name, .. } = facts.term(field) {
                        let of = |value| {
                            self.settle_all(&self.member(
                                record.file,
                                value,
                                facts.name(name),
                                Space::Any,
                            ))
                        };
                        let wanted = of(pattern);
                        // The fields of a recursive record multiply the work, so it takes three levels.
                        if levels > 2 && self.has_variables(&wanted) {
                            self.unify_to(levels - 2, &wanted, &of(actual), substitution);
                        }
                    }
                }
                return matches!(actual, Value::Record(_));
            }
            _ => None,
        };
        if let Some((wanted, given)) = pairs {
            self.types(wanted)
                .iter()
                .zip(&*self.types(given))
                .for_each(|(wanted, given)| unify(wanted, given));
            return true;
        }
        let Some(wanted) = self.signatures(pattern).into_iter().next() else { return false };
        if let Some(instance) = self.class_called(actual) {
            unify(&self.result_type(&wanted), &instance.into());
            return true;
        }
        let Some(given) = self.signatures(actual).into_iter().next() else { return false };
        unify(&self.result_type(&wanted), &self.result_type(&given));
        // What a function takes tells only what nothing else has.
        for position in 0..wanted.parameters.len().min(given.parameters.len()) {
            let mut taken = Substitution::new();
            self.unify_to(
                levels,
                &self.parameter_type(&wanted, position),
                &self.parameter_type(&given, position),
                &mut taken,
            );
            add_new(substitution, taken);
        }
        true
    }

    /// What is left of a value once it is known to be, or not to be, of a type.
    pub(super) fn narrowed(&self, value: Found, to: Found, holds: bool) -> Found {
        let is_one = |value: Value| {
            let mut classes = to.values.iter();
            classes.any(|&wanted| match wanted {
                Value::Instance(class, _) => self.arguments_as(value, class).is_some(),
                Value::Function(_) => !self.signatures(value).is_empty(),
                // Anything may have some fields, and be more besides.
                Value::Record(_) => holds,
                _ => wanted == value,
            })
        };
        match (value.clone().filter(|value| is_one(value) == holds), holds) {
            _ if to.is_unknown() => value,
            (left, false) => left,
            // Each other value may be of a base of that type.
            (left, true) if left.values.len() == value.values.len() || to.values.len() == 1 => {
                left.or_else(|| to)
            }
            (left, true) => {
                Found::any_of([left, to].into_iter().filter(|found| !found.is_unknown()))
            }
        }
    }
}

pub(super) fn add_new(substitution: &mut Substitution, mut more: Substitution) {
    more.retain(|(variable, _)| substitution.iter().all(|known| known.0 != *variable));
    substitution.extend(more);
}
