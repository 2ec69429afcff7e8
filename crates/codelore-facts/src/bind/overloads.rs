//! Chooses among overloads by their arguments, as far as the types of those are known.

use std::cell::OnceCell;

use smallvec::SmallVec;

use super::calls::{Arguments, Signature, Signatures};
use super::{Binder, Found, Types, Value};
use crate::facts::{Facts, Kind};
use crate::frontend::Overloads;
use crate::project::FileId;
use crate::project::SymbolId;
use crate::term::{ParameterKind, Term, TermIndex};

/// How well an argument suits a parameter, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// With the length of the conversion, which is 0 for the same type.
    Yes(usize),
    Maybe,
    No,
}

struct Candidate<'a> {
    signature: Signature<'a>,
    /// For each argument, the erased type of its parameter and how they suit.
    fits: SmallVec<[(Found, Fit); 4]>,
    /// Whether it gathers some arguments into its last parameter.
    gathers: bool,
}

impl Fit {
    /// To the type that every value is of.
    pub const TO_ANY: Fit = Fit::Yes(2000);

    pub fn maybe_if(is_possible: bool) -> Fit {
        if is_possible { Fit::Maybe } else { Fit::No }
    }
}

impl<'a> Binder<'a> {
    /// Keeps every definition that the arguments do not rule out.
    pub(super) fn select_callees(&self, callees: Found, arguments: Arguments<'a>) -> Found {
        let has_unseen = self.resolver.has_unseen_overloads(self, &callees);
        if !has_unseen && callees.symbols().nth(1).is_none() {
            return callees;
        }
        let signatures: Signatures<'a> =
            callees.values.iter().flat_map(|&it| self.signatures(it)).collect();
        let called: SmallVec<[Value; 4]> =
            signatures.iter().map(|signature| signature.callee).collect();
        let chosen = self.best_of_each_family(signatures, arguments, has_unseen);
        let left = callees
            .filter(|value| !called.contains(&value) || chosen.iter().any(|it| it.callee == value));
        left.or_else(|| Value::External.into())
    }

    pub(super) fn select(
        &self,
        signatures: Signatures<'a>,
        arguments: Arguments<'a>,
    ) -> Signatures<'a> {
        match self.rules.overloads {
            Overloads::None => signatures,
            _ if signatures.len() < 2 => signatures,
            _ => self.best_of_each_family(signatures, arguments, false),
        }
    }

    /// The methods of two members of a union do not compete. If no overload suits, our knowledge of
    /// the types is wrong and all stay, unless one that we cannot see may be meant.
    fn best_of_each_family(
        &self,
        signatures: Signatures<'a>,
        arguments: Arguments<'a>,
        has_unseen: bool,
    ) -> Signatures<'a> {
        let family = |signature: &Signature<'_>| {
            let receiver =
                if let Value::Bound { receiver, .. } = signature.callee { receiver } else { None };
            let name = signature.callee.symbol().map(|symbol| self.project.name_of(symbol));
            (
                receiver,
                name,
                (self.rules.overloads == Overloads::FirstMatch).then_some(signature.file),
            )
        };
        let is_overload = |it: &Signature<'_>| {
            it.callee.symbol().is_some_and(|it| self.project.definition(it).is_overload)
        };
        let given: SmallVec<[OnceCell<Found>; 4]> =
            arguments.terms.iter().map(|_| OnceCell::new()).collect();
        let mut chosen = Signatures::new();
        for all in signatures.chunk_by(|a, b| family(a) == family(b)) {
            // An implementation is not among the ways to call it.
            let has_overloads = all.iter().any(is_overload);
            let all = || all.iter().filter(move |it| is_overload(it) == has_overloads);
            let mut suiting =
                all().filter_map(|signature| self.candidate(signature, arguments, &given));
            let count = chosen.len();
            if self.rules.overloads == Overloads::FirstMatch {
                chosen.extend(suiting.next().map(|first| first.signature));
            } else {
                let suiting: Vec<Candidate<'a>> = suiting.collect();
                let best = suiting.iter().filter(|it| !suiting.iter().any(|other| other.beats(it)));
                chosen.extend(best.map(|candidate| candidate.signature.clone()));
            }
            if chosen.len() == count && !has_unseen {
                chosen.extend(all().cloned());
            }
        }
        chosen
    }

    fn candidate(
        &self,
        signature: &Signature<'a>,
        arguments: Arguments<'a>,
        given: &[OnceCell<Found>],
    ) -> Option<Candidate<'a>> {
        let caller = self.project.facts(arguments.file);
        let has_spread =
            arguments.terms.iter().any(|&term| matches!(caller.term(term), Term::Spread(_)));
        let kinds = || signature.parameters.iter().map(|&term| self.kind_of(signature.file, term));
        let required = kinds()
            .filter(|kind| matches!(kind, ParameterKind::Required | ParameterKind::Receiver));
        if !has_spread && !arguments.is_partial && required.count() > arguments.terms.len() {
            return None;
        }
        let (mut fits, mut gathers) =
            (SmallVec::new(), kinds().any(|kind| kind == ParameterKind::Rest));
        for (argument, &term) in arguments.terms.iter().enumerate() {
            let Some((parameter, kind)) = self.parameter_for(signature, arguments, argument) else {
                has_spread.then_some(())?;
                continue;
            };
            let given = given[argument].get_or_init(|| self.type_of(arguments.file, term));
            let mut wanted = self.type_of(signature.file, parameter);
            let mut fit = self.fit(given, &wanted);
            // Where overloads compete, an array can stand for all the further arguments.
            if kind == ParameterKind::Rest
                && self.rules.overloads == Overloads::MostSpecific
                && arguments.terms.len() == signature.parameters.len()
            {
                let all = self
                    .standard_instance(self.rules.sequence, self.intern_types([wanted.clone()]));
                let as_array = self.fit(given, &all);
                if as_array != Fit::No {
                    (wanted, fit, gathers) = (all, as_array, false);
                }
            }
            if fit == Fit::No || self.is_other_literal((caller, term), signature.file, parameter) {
                return None;
            }
            wanted.values.iter_mut().for_each(|value| *value = self.erased(*value));
            fits.push((wanted, fit));
        }
        Some(Candidate { signature: signature.clone(), fits, gathers })
    }

    /// Only the type arguments of an array tell overloads apart.
    fn erased(&self, value: Value) -> Value {
        match value {
            Value::Instance(class, _) if !self.is_sequence(class) => {
                Value::Instance(class, Types::NONE)
            }
            Value::Outside { path, .. } => {
                Value::Outside { path, arguments: Types::NONE, is_open: false }
            }
            _ => value,
        }
    }

    pub(super) fn is_sequence(&self, class: SymbolId) -> bool {
        class.file.is_stub() && self.project.name_of(class) == self.rules.sequence
    }

    /// Whether a parameter takes only certain literals, and the argument is not written as one of them.
    fn is_other_literal(
        &self,
        argument: (&Facts, TermIndex),
        file: FileId,
        parameter: TermIndex,
    ) -> bool {
        fn literal(facts: &Facts, term: TermIndex) -> Option<&str> {
            match facts.term(term) {
                Term::Literal { text, .. } => Some(facts.literal(text)),
                Term::Keyword { value, .. } => literal(facts, value),
                _ => None,
            }
        }
        let (facts, given) = (self.project.facts(file), literal(argument.0, argument.1));
        let Term::Parameter { value, .. } = facts.term(parameter) else { return false };
        let differs =
            |&wanted: &TermIndex| literal(facts, wanted).is_some_and(|it| Some(it) != given);
        match facts.term(value) {
            Term::Union(parts) => facts.list(parts).iter().all(differs),
            _ => differs(&value),
        }
    }

    /// How well any of the values of an argument suits any of those of a parameter.
    pub fn fit(&self, argument: &Found, parameter: &Found) -> Fit {
        let fit_of = |&given: &Value| {
            let fit = |&wanted: &Value| self.bounded(|| Some(self.fit_value(given, wanted)));
            let fits = parameter.values.iter().map(|wanted| fit(wanted).unwrap_or(Fit::Maybe));
            fits.min().unwrap_or(Fit::Maybe)
        };
        let fits: SmallVec<[Fit; 2]> = argument.values.iter().map(fit_of).collect();
        match fits.iter().min().zip(fits.iter().max()) {
            None => Fit::Maybe,
            Some((&best, _)) if self.rules.overloads != Overloads::MostSpecific => best,
            // One overload must take both sides of `a ? b : c`, so a side that suits makes none sure.
            Some((&best, &worst)) => worst.min(best.max(Fit::Maybe)),
        }
    }

    fn fit_value(&self, given: Value, wanted: Value) -> Fit {
        if let Some(fit) = self.resolver.fit(self, given, wanted) {
            return fit;
        }
        let is_structural = self.rules.is_structural;
        match (given, wanted) {
            (Value::Unknown | Value::Nothing, _) | (_, Value::Unknown) => Fit::Maybe,
            (Value::Outside { path, .. }, Value::Outside { path: other, .. }) if path == other => {
                Fit::Yes(0)
            }
            _ if given.is_open() => Fit::Maybe,
            (_, Value::Variable(_)) if given == wanted => Fit::Yes(0),
            (_, Value::Variable(variable)) => {
                self.fit(&given.into(), &self.bounds_of(variable)).max(Fit::Maybe)
            }
            (Value::Variable(variable), _) => self.fit(&self.bounds_of(variable), &wanted.into()),
            (Value::Instance(own, given), Value::Instance(class, wanted)) if own == class => {
                let elements = self
                    .types(given)
                    .first()
                    .zip(self.types(wanted).first())
                    .filter(|_| self.is_sequence(class))
                    .map(|it| self.fit(it.0, it.1));
                elements.unwrap_or(Fit::Yes(0))
            }
            (Value::Instance(own, _), Value::Instance(class, _)) => {
                let place = self.hierarchy.ancestors(own).iter().position(|&it| it == class);
                let may_suit = match (own.file.is_stub(), class.file.is_stub()) {
                    (false, true) if self.hierarchy.has_external_base(own) => true,
                    _ => {
                        is_structural
                            && self.project.definition(class).kind == Kind::Interface
                            && !(own.file.is_stub() && class.file.is_stub())
                    }
                };
                place.map_or(Fit::maybe_if(may_suit), |place| Fit::Yes(place + 1))
            }
            (Value::Tuple(given), Value::Tuple(wanted)) => {
                Fit::maybe_if(self.types(given).len() == self.types(wanted).len())
            }
            (Value::Instance(own, _), Value::Tuple(_)) if self.is_sequence(own) => Fit::No,
            (Value::Tuple(parts), Value::Instance(..)) => {
                self.fit(&self.as_sequence(parts), &wanted.into())
            }
            (Value::Function(_), _) | (_, Value::Function(_)) => {
                self.fit_as_functions(given, wanted)
            }
            // The stubs do not list every base.
            (Value::Instance(own, _), Value::External | Value::Outside { .. }) => {
                let has_stub_base =
                    || self.hierarchy.ancestors(own).iter().any(|base| base.file.is_stub());
                Fit::maybe_if(
                    is_structural
                        || own.file.is_stub()
                        || self.hierarchy.has_external_base(own)
                        || has_stub_base(),
                )
            }
            (Value::External | Value::Outside { .. }, Value::Instance(class, _)) => {
                Fit::maybe_if(is_structural || class.file.is_stub())
            }
            (_, Value::Nothing) => Fit::No,
            _ => Fit::Maybe,
        }
    }

    fn fit_as_functions(&self, given: Value, wanted: Value) -> Fit {
        let takes_any_count = |signature: &Signature<'_>| {
            let last = signature.parameters.last();
            last.is_some_and(|&last| self.kind_of(signature.file, last) == ParameterKind::Rest)
        };
        let is_flexible = || self.signatures(given).iter().any(takes_any_count);
        let counts = [given, wanted]
            .map(|value| self.signatures(value).first().map(|it| it.parameters.len()));
        let is_interface = |class| self.project.definition(class).kind == Kind::Interface;
        match (counts, given, wanted) {
            ([Some(given), Some(wanted)], ..) => {
                Fit::maybe_if(given == wanted || self.rules.is_structural || is_flexible())
            }
            ([None, _], Value::Instance(class, _), _) => {
                Fit::maybe_if(self.hierarchy.has_external_base(class))
            }
            ([None, _], Value::Record(_) | Value::Tuple(_), _) => Fit::No,
            ([_, None], _, Value::Instance(class, _)) => Fit::maybe_if(
                is_interface(class) && !(self.rules.is_structural && class.file.is_stub()),
            ),
            ([_, None], _, Value::Record(_) | Value::Tuple(_) | Value::Nothing) => Fit::No,
            _ => Fit::Maybe,
        }
    }
}

impl Candidate<'_> {
    /// Whether the compiler would take this one whenever `other` applies.
    fn beats(&self, other: &Candidate<'_>) -> bool {
        let pairs = || self.fits.iter().zip(&other.fits);
        let is_sure = pairs().all(|(ours, theirs)| ours.1 != Fit::Maybe || ours.0 == theirs.0);
        if self.gathers != other.gathers {
            return other.gathers && is_sure;
        }
        let mut is_better = false;
        for (ours, theirs) in pairs().filter(|(ours, theirs)| ours.0 != theirs.0) {
            match (ours.1, theirs.1) {
                (Fit::Yes(ours), Fit::Yes(theirs)) if ours < theirs => is_better = true,
                (Fit::Yes(0), Fit::Yes(0)) => {}
                (Fit::Yes(0), Fit::Maybe) => is_better = true,
                _ => return false,
            }
        }
        is_better
    }
}
