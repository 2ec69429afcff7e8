//! Calls: what they run, what they give, and what they want for their arguments.

use smallvec::SmallVec;

use super::generics::add_new;
use super::value::Substitution;
use super::{Binder, Found, Types, Value};
use crate::facts::Kind;
use crate::frontend::Overloads;
use crate::project::{FileId, SymbolId};
use crate::term::{ParameterKind, Space, Term, TermIndex, TermList};

/// One way to call a value.
#[derive(Clone)]
pub(super) struct Signature<'a> {
    /// The value that was called.
    pub(super) callee: Value,
    pub(super) file: FileId,
    /// Without a receiver that the callee has already.
    pub(super) parameters: &'a [TermIndex],
    pub(super) result: TermIndex,
    /// What the type parameters around it stand for, unless the callee tells that.
    pub(super) outer: Option<Substitution>,
}

pub(super) type Signatures<'a> = SmallVec<[Signature<'a>; 1]>;

/// The arguments of one call.
#[derive(Clone, Copy)]
pub(super) struct Arguments<'a> {
    pub(super) file: FileId,
    pub(super) terms: &'a [TermIndex],
    /// Whether more may follow.
    pub(super) is_partial: bool,
}

impl<'a> Binder<'a> {
    /// The definitions that a call runs: of overloads, those that its arguments select.
    pub fn callees(&self, file: FileId, callee: TermIndex, arguments: TermList) -> Found {
        let mut found = self.evaluate(file, callee);
        let has_implementation =
            || found.symbols().any(|it| !self.project.definition(it).is_overload);
        match self.rules.overloads {
            Overloads::FirstMatch if has_implementation() => {
                found = found.filter(|it| {
                    it.symbol().is_none_or(|it| !self.project.definition(it).is_overload)
                });
            }
            Overloads::MostSpecific => {
                found = self.select_callees(found, self.arguments(file, arguments))
            }
            _ => {}
        }
        // To call the class of a value, as `cls()` does, is to call that class.
        if found.values.iter().any(|value| matches!(value, Value::Class(_))) {
            found = found.and_then(|callee| match callee {
                Value::Class(id) => self.bounds_or_itself(self.value(id)).and_then(|it| match it {
                    Value::Instance(class, _) => Value::Symbol(class).into(),
                    _ => callee.into(),
                }),
                _ => callee.into(),
            });
        }
        if let Some(name) = self.rules.call_member {
            let values =
                self.settle_all(&found).filter(|value| matches!(value, Value::Instance(..)));
            let methods = values.and_then(|value| self.member(file, value, name, Space::Any));
            found.extend(methods.values.into_iter().filter(|method| method.symbol().is_some()));
        }
        found
    }

    /// `is_open` says whether a function from outside may return something of ours.
    pub(super) fn result_of_call(
        &self,
        file: FileId,
        callee: TermIndex,
        arguments: TermList,
        is_open: bool,
    ) -> Found {
        let arguments = self.arguments(file, arguments);
        let callees = self.evaluate(file, callee);
        let (mut results, mut signatures) = (SmallVec::<[Found; 1]>::new(), Signatures::new());
        for &value in &callees.values {
            if self.rules.calls_accessors
                && value.symbol().is_some_and(|it| self.project.definition(it).kind.is_data())
            {
                results.push(self.result_of_accessor(value, arguments));
                continue;
            }
            let is_alias =
                value.symbol().is_some_and(|it| self.project.definition(it).kind == Kind::Alias);
            for value in self.settle(value).or_else(|| Value::Unknown.into()).values {
                match (value, self.class_called(value)) {
                    _ if is_alias && value.symbol().is_none() => {
                        results.push(self.instance_of(value))
                    }
                    (_, Some(instance)) => results.push(self.construct(instance, arguments)),
                    (Value::Outside { arguments, is_open: was_open, .. }, _) => {
                        let is_open = is_open || was_open || self.holds_own_types(arguments);
                        results.push(self.outside_with(
                            &format!("{}()", self.path_of(value).unwrap_or_default()),
                            arguments,
                            is_open,
                        ))
                    }
                    (Value::External, _) if !is_open => results.push(value.into()),
                    (Value::Nothing, _) => {}
                    _ => match self.signatures(value) {
                        own if own.is_empty() => results.push(Found::default()),
                        own => signatures.extend(own),
                    },
                }
            }
        }
        for signature in self.select(signatures, arguments) {
            let result = self.type_of(signature.file, signature.result);
            results.push(self.substitute_with(result, || {
                let mut substitution = self.infer(&signature, arguments);
                signature
                    .callee
                    .symbol()
                    .into_iter()
                    .for_each(|it| self.add_defaults(it, &mut substitution));
                substitution
            }));
        }
        Found::any_of(results)
    }

    fn result_of_accessor(&self, field: Value, arguments: Arguments<'_>) -> Found {
        let facts = self.project.facts(arguments.file);
        // A reference to a method has a spread in place of its arguments.
        let reads = arguments.terms.iter().all(|&term| matches!(facts.term(term), Term::Spread(_)));
        match field {
            _ if reads => self.settle(field),
            Value::Bound { receiver: Some(owner), .. } => self.value(owner).into(),
            _ => Found::default(),
        }
    }

    /// The value that calling a type makes.
    pub(super) fn class_called(&self, callee: Value) -> Option<Value> {
        let is_type = |symbol| {
            let kind = self.project.definition(symbol).kind;
            kind.is_type() && kind != Kind::Alias
        };
        match callee {
            Value::Class(id) => Some(self.value(id)),
            Value::Symbol(class) if is_type(class) => Some(Value::Instance(class, Types::NONE)),
            Value::Bound { symbol, arguments, .. } if is_type(symbol) => {
                Some(Value::Instance(symbol, arguments))
            }
            _ => None,
        }
    }

    /// Fills in the type arguments that were not written, from those of the constructor.
    fn construct(&self, instance: Value, arguments: Arguments<'a>) -> Found {
        let Value::Instance(class, Types::NONE) = instance else { return instance.into() };
        let variables = self.variables_of(class);
        if variables.is_empty() {
            return instance.into();
        }
        let mut substitution = Substitution::new();
        let constructors = self.select(self.constructors(class), arguments);
        for (argument, &term) in arguments.terms.iter().enumerate() {
            let wanted = match constructors.first() {
                Some(constructor) => {
                    self.wanted(constructor, arguments, argument, &self.outer_of(constructor))
                }
                None => self.field_for(class, arguments, argument),
            };
            if self.has_variables(&wanted) {
                self.unify(&wanted, &self.type_of(arguments.file, term), &mut substitution);
            }
        }
        self.add_defaults(class, &mut substitution);
        let type_of = |variable| {
            substitution
                .iter()
                .find(|it| it.0 == variable)
                .map_or_else(|| self.bounds_of(variable), |it| it.1.clone())
        };
        Value::Instance(class, self.intern_types(variables.into_iter().map(type_of))).into()
    }

    fn constructors(&self, class: SymbolId) -> Signatures<'a> {
        let name = self.rules.constructor.unwrap_or(self.project.name_of(class));
        let members =
            self.own_type(class).and_then(|own| self.member(class.file, own, name, Space::Any));
        let callable = members.values.into_iter().filter(|it| {
            it.symbol().is_some_and(|it| self.project.definition(it).kind.is_callable())
        });
        callable.flat_map(|constructor| self.signatures(constructor)).collect()
    }

    /// With no constructor, an argument is the field that has its name or its position.
    fn field_for(&self, class: SymbolId, arguments: Arguments<'_>, argument: usize) -> Found {
        let (caller, facts) = (self.project.facts(arguments.file), self.project.facts(class.file));
        let name = match caller.term(arguments.terms[argument]) {
            Term::Keyword { name, .. } => Some(caller.name(name)),
            _ => {
                let end = facts.definition(class.definition).span.end;
                let inside = facts.definitions[class.definition.0 as usize + 1..]
                    .iter()
                    .take_while(|it| it.span.start < end);
                let mut fields = inside
                    .filter(|it| it.parent == Some(class.definition) && it.kind == Kind::Field);
                fields.nth(argument).map(|field| facts.name(field.name))
            }
        };
        let field = name.map(|name| {
            self.own_type(class).and_then(|own| self.member(class.file, own, name, Space::Field))
        });
        self.settle_all(&field.unwrap_or_default())
    }

    /// The ways to call a function, or a value whose type is or has one.
    pub(super) fn signatures(&self, callee: Value) -> Signatures<'a> {
        let of_all = |found: Found| {
            self.bounded(|| {
                found.values.iter().flat_map(|&it| self.signatures(it)).collect::<Signatures<'a>>()
            })
        };
        let of_term = |file: FileId, term: TermIndex, outer: Option<Substitution>| {
            let facts = self.project.facts(file);
            let Term::Function { mut parameters, result } = facts.term(term) else { return None };
            let is_value = |receiver| {
                matches!(receiver, Value::Instance(..) | Value::Variable(_))
                    || self.associated_type(receiver).is_some()
            };
            let has_receiver = matches!(callee, Value::Bound { receiver: Some(id), .. } if is_value(self.value(id)));
            let first = facts.list(parameters).first().map(|&first| facts.term(first));
            if has_receiver
                && matches!(first, Some(Term::Parameter { kind: ParameterKind::Receiver, .. }))
            {
                parameters =
                    TermList { start: parameters.start + 1, length: parameters.length - 1 };
            }
            Some(Signature { callee, file, parameters: facts.list(parameters), result, outer })
        };
        match callee {
            Value::Function(it) => Signatures::from_iter(of_term(
                it.file,
                it.term,
                Some(self.substitution_at(it).iter().cloned().collect()),
            )),
            Value::Symbol(symbol) | Value::Bound { symbol, .. } => {
                let (facts, definition) =
                    (self.project.facts(symbol.file), self.project.definition(symbol));
                let terms = match facts.term(definition.yields) {
                    _ if !definition.kind.is_callable() => &[],
                    Term::Union(overloads) => facts.list(overloads),
                    _ => std::slice::from_ref(&definition.yields),
                };
                terms.iter().filter_map(|&term| of_term(symbol.file, term, None)).collect()
            }
            Value::Variable(variable) => of_all(self.bounds_of(variable)),
            Value::Instance(class, _) => {
                let member = self
                    .rules
                    .call_member
                    .map(|name| self.member(class.file, callee, name, Space::Any));
                of_all(
                    member
                        .filter(|found| self.is_known(found))
                        .unwrap_or_else(|| self.underlying(callee)),
                )
            }
            _ => Signatures::new(),
        }
    }

    pub(super) fn outer_of(&self, signature: &Signature<'_>) -> Substitution {
        signature.outer.clone().unwrap_or_else(|| self.substitution_of(signature.callee))
    }

    pub(super) fn result_type(&self, signature: &Signature<'_>) -> Found {
        self.substitute_with(self.type_of(signature.file, signature.result), || {
            self.outer_of(signature)
        })
    }

    pub(super) fn parameter_type(&self, signature: &Signature<'_>, position: usize) -> Found {
        let Some(&term) = signature.parameters.get(position) else { return Found::default() };
        self.substitute_with(self.type_of(signature.file, term), || self.outer_of(signature))
    }

    /// What all type parameters of a signature stand for in one call.
    fn infer(&self, signature: &Signature<'_>, arguments: Arguments<'_>) -> Substitution {
        let mut substitution = self.outer_of(signature);
        let outer_count = substitution.len();
        for (argument, &term) in
            arguments.terms.iter().enumerate().filter(|it| *it.1 != TermIndex::UNKNOWN)
        {
            let wanted = self.wanted(signature, arguments, argument, &[]);
            if self.has_variables(&wanted) {
                let mut given = self.type_of(arguments.file, term);
                // Where overloads compete, an array can stand for all the further arguments.
                if let [Value::Instance(class, element)] = given.values[..]
                    && self.rules.overloads == Overloads::MostSpecific
                    && self.is_sequence(class)
                    && arguments.terms.len() == signature.parameters.len()
                    && self.kind_of(signature.file, signature.parameters[argument])
                        == ParameterKind::Rest
                {
                    given = self.types(element).first().cloned().unwrap_or_default();
                }
                // Go hands the several results of one call on as arguments.
                if let [Value::Tuple(parts)] = given.values[..]
                    && arguments.terms.len() == 1
                    && !arguments.is_partial
                    && signature.parameters.get(1).is_some_and(|&second| {
                        self.kind_of(signature.file, second) == ParameterKind::Required
                    })
                {
                    given = self.types(parts).first().cloned().unwrap_or_default();
                }
                let mut own = Substitution::new();
                self.unify(&wanted, &given, &mut own);
                // In `max(cat, dog)`, the result is either.
                if let Some((_, ParameterKind::Rest)) =
                    self.parameter_for(signature, arguments, argument)
                {
                    for (variable, found) in substitution.iter_mut().skip(outer_count) {
                        let same = own.iter().filter(|other| other.0 == *variable);
                        same.for_each(|other| found.extend(other.1.values.iter().copied()));
                    }
                }
                add_new(&mut substitution, own);
            }
        }
        substitution
    }

    /// The type of the parameter that takes an argument.
    pub(super) fn wanted(
        &self,
        signature: &Signature<'_>,
        arguments: Arguments<'_>,
        argument: usize,
        substitution: &[(super::Variable, Found)],
    ) -> Found {
        let parameter = self.parameter_for(signature, arguments, argument);
        let found = parameter.map(|(term, _)| self.type_of(signature.file, term));
        self.substitute(&found.unwrap_or_default(), substitution)
    }

    pub(super) fn parameter_for(
        &self,
        signature: &Signature<'_>,
        arguments: Arguments<'_>,
        argument: usize,
    ) -> Option<(TermIndex, ParameterKind)> {
        let (caller, facts) =
            (self.project.facts(arguments.file), self.project.facts(signature.file));
        let parameters =
            signature.parameters.iter().map(|&term| (term, self.kind_of(signature.file, term)));
        let is_spread = |&term: &TermIndex| matches!(caller.term(term), Term::Spread(_));
        match caller.term(arguments.terms[argument]) {
            Term::Keyword { name, .. } => {
                let has_name = |term| matches!(facts.term(term), Term::Parameter { name: own, .. } if facts.name(own) == caller.name(name));
                { parameters }
                    .find(|&(term, kind)| kind == ParameterKind::Keywords || has_name(term))
            }
            _ if arguments.terms[..=argument]
                .iter()
                .rev()
                .take(signature.parameters.len())
                .any(is_spread) =>
            {
                None
            }
            _ => {
                let mut open =
                    parameters.enumerate().filter(|it| it.1.1 != ParameterKind::Keywords);
                open.find(|&(position, (_, kind))| {
                    position == argument || kind == ParameterKind::Rest
                })
                .map(|it| it.1)
            }
        }
    }

    pub(super) fn kind_of(&self, file: FileId, parameter: TermIndex) -> ParameterKind {
        match self.project.facts(file).term(parameter) {
            Term::Parameter { kind, .. } => kind,
            _ => ParameterKind::Required,
        }
    }

    /// The value of `Term::Expected`.
    pub(super) fn expected(
        &self,
        file: FileId,
        call: TermIndex,
        argument: u8,
        result: TermIndex,
    ) -> Found {
        let (Term::Call { callee, arguments } | Term::Construct { callee, arguments }) =
            self.project.facts(file).term(call)
        else {
            return Found::default();
        };
        let (arguments, argument) = (
            Arguments { is_partial: true, ..self.arguments(file, arguments) },
            usize::from(argument),
        );
        let of_value = |&value: &Value| match self.class_called(value) {
            Some(instance @ Value::Instance(class, _)) => {
                let mut constructors = self.constructors(class);
                for constructor in &mut constructors {
                    let own = self.substitution_in(class, instance);
                    let inherited = self
                        .outer_of(constructor)
                        .into_iter()
                        .map(|it| (it.0, self.substitute(&it.1, &own)));
                    // A parameter of the class that is still open is for the arguments to tell.
                    constructor.outer =
                        Some(inherited.filter(|it| it.1 != Value::Variable(it.0).into()).collect());
                }
                constructors
            }
            _ => self.signatures(value),
        };
        let signatures = self.type_of(file, callee).values.iter().flat_map(of_value).collect();
        let wanted = self.select(signatures, arguments).into_iter().map(|signature| {
            let wanted =
                self.wanted(&signature, arguments, argument.min(arguments.terms.len() - 1), &[]);
            if !self.has_variables(&wanted) {
                return wanted;
            }
            let mut substitution = self.infer(&signature, arguments);
            self.unify(
                &self.type_of(signature.file, signature.result),
                &self.type_of(file, result),
                &mut substitution,
            );
            // The stand-in has told nothing of `F` in `F: Fn(T)`, whose bound is what is wanted.
            let wanted = wanted.and_then(|value| match value {
                Value::Variable(it)
                    if !self.signatures(value).is_empty()
                        && self.outer_of(&signature).iter().all(|own| own.0 != it) =>
                {
                    self.bounds_of(it)
                }
                _ => value.into(),
            });
            self.substitute(&wanted, &substitution)
        });
        if arguments.terms.is_empty() { Found::default() } else { Found::any_of(wanted) }
    }

    /// Unknown unless all the signatures that have such a parameter agree.
    pub(super) fn parameter_of(&self, functions: &Found, position: u8) -> Found {
        let signatures = functions.values.iter().flat_map(|&function| self.signatures(function));
        let mut types = signatures.filter_map(|signature| {
            let last = signature.parameters.len().checked_sub(1)?;
            let takes_rest =
                self.kind_of(signature.file, signature.parameters[last]) == ParameterKind::Rest;
            let position = usize::from(position);
            (position <= last || takes_rest)
                .then(|| self.parameter_type(&signature, position.min(last)))
        });
        let first = types.next().unwrap_or_default();
        if types.all(|other| other == first) { first } else { Found::default() }
    }

    fn arguments(&self, file: FileId, terms: TermList) -> Arguments<'a> {
        Arguments { file, terms: self.project.facts(file).list(terms), is_partial: false }
    }
}
