//! Evaluates the terms of every language: from a name to its definition, from a value to its type's
//! members, and from a call to its result.

mod calls;
mod describe;
mod generics;
mod members;
mod memo;
mod overloads;
mod value;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::memo::Memo;
pub use self::overloads::Fit;
pub use self::value::{Closure, Found, ModuleId, PathId, Types, Value, ValueId, Variable};
use self::value::{Id, Interner, Measure};
use crate::facts::{Definition, Kind};
use crate::frontend::TypeRules;
use crate::link::{Hierarchy, Resolver};
use crate::project::{FileId, Project, SymbolId};
use crate::term::{LiteralKind, Scope, Space, Term, TermIndex, TermList};

/// A type that has grown past this many parts, as `Pair<T, T>` does in a chain, loses its arguments.
const LARGEST_TYPE: u32 = 96;
const LONGEST_PATH: usize = 200;

/// It belongs to one thread, and remembers what it has worked out.
pub struct Binder<'a> {
    project: &'a Project<'a>,
    hierarchy: &'a Hierarchy<'a>,
    resolver: &'a dyn Resolver,
    rules: &'a TypeRules,
    interner: RefCell<Interner>,
    memo: Memo,
    /// Whether a term names a type parameter.
    generic_terms: RefCell<FxHashMap<(FileId, TermIndex), bool>>,
    /// For each large record: the positions of its fields, by name.
    sorted_fields: RefCell<FxHashMap<(FileId, TermIndex), Vec<usize>>>,
    /// A string, a number and a boolean.
    literals: OnceCell<[Found; 3]>,
}

impl<'a> Binder<'a> {
    pub(crate) fn new(
        project: &'a Project<'a>,
        hierarchy: &'a Hierarchy<'a>,
        resolver: &'a dyn Resolver,
        rules: &'a TypeRules,
    ) -> Binder<'a> {
        Binder {
            project,
            hierarchy,
            resolver,
            rules,
            interner: RefCell::new(Interner::new()),
            memo: Memo::default(),
            generic_terms: RefCell::default(),
            sorted_fields: RefCell::default(),
            literals: OnceCell::new(),
        }
    }

    /// With the language's stubs.
    pub fn project(&self) -> &'a Project<'a> {
        self.project
    }

    pub fn hierarchy(&self) -> &'a Hierarchy<'a> {
        self.hierarchy
    }

    /// What a term of `file` stands for. A variable's name gives its definition.
    pub fn evaluate(&self, file: FileId, index: TermIndex) -> Found {
        let closure = Closure { file, term: index, substitution: Id::default(), is_generic: true };
        match self.project.facts(file).term(index) {
            Term::Unknown | Term::Member { of: TermIndex::UNKNOWN, .. } => Found::default(),
            Term::External => Value::External.into(),
            Term::Nothing => Value::Nothing.into(),
            Term::Definition(definition) => Value::Symbol(SymbolId { file, definition }).into(),
            Term::Literal { kind, .. } => {
                let of_class = |name| self.standard_instance(name, Types::NONE);
                let [text, number, boolean] =
                    self.literals.get_or_init(|| self.rules.literals.map(of_class));
                match kind {
                    LiteralKind::Text | LiteralKind::SomeText => text.clone(),
                    LiteralKind::Number => number.clone(),
                    LiteralKind::Boolean => boolean.clone(),
                }
            }
            Term::Record(_) => {
                Value::Record(Closure { is_generic: self.names_variable(file, index), ..closure })
                    .into()
            }
            Term::Function { .. } => Value::Function(closure).into(),
            Term::Keyword { value, .. } | Term::Parameter { value, .. } => {
                self.evaluate(file, value)
            }
            term => self.memo.value_of((file, index), || self.step(file, term)),
        }
    }

    /// The same, with variables and aliases seen through.
    pub fn type_of(&self, file: FileId, term: TermIndex) -> Found {
        self.settle_all(&self.evaluate(file, term))
    }

    /// Frees what was worked out for a file that has been linked.
    pub(crate) fn leave(&self, file: FileId) {
        self.memo.forget_bodies(file, self.project.facts(file).interface.get().terms.len());
    }

    /// Runs one step of a lookup that might otherwise never end.
    pub fn bounded<T: Default>(&self, lookup: impl FnOnce() -> T) -> T {
        self.memo.bounded(lookup)
    }

    fn step(&self, file: FileId, term: Term) -> Found {
        let (facts, is_stub) = (self.project.facts(file), file.is_stub());
        let variable = |definition, position| {
            Value::Variable(Variable { owner: SymbolId { file, definition }, position })
        };
        match term {
            Term::Import { .. } if is_stub => Value::External.into(),
            Term::Import { import, space } => {
                self.resolver.imported(self, file, import, space).through_import()
            }
            Term::Name { name, space, scope } if !is_stub => {
                self.resolver.name(self, file, scope, facts.name(name), space)
            }
            Term::Name { name, space, .. } => self.standard(facts.name(name), space),
            Term::Standard(name) => self.standard(facts.name(name), Space::Any),
            Term::Member { of, name, space } => {
                let owner = self.evaluate(file, of);
                let found = owner.and_then(|of| self.member(file, of, facts.name(name), space));
                Found { is_imported: owner.is_imported, ..found }
            }
            Term::Position { of, position } => {
                self.type_of(file, of).and_then(|value| self.position(value, position))
            }
            Term::Call { callee, arguments } => self.result_of_call(file, callee, arguments, true),
            Term::Construct { callee, arguments } => {
                self.result_of_call(file, callee, arguments, false)
            }
            Term::Specialized { of, arguments } => {
                let (generic, arguments) =
                    (self.evaluate(file, of), self.types_of(file, arguments));
                Found {
                    is_imported: generic.is_imported,
                    ..generic.and_then(|it| self.specialize(it, arguments))
                }
            }
            Term::Instance(class) => {
                self.evaluate(file, class).and_then(|class| self.instance_of(class))
            }
            Term::ClassOf(of) => self.type_of(file, of).and_then(|value| self.class_of(value)),
            Term::Super(of) => {
                let values = self.evaluate(file, of).and_then(|class| self.instance_of(class));
                values.and_then(|value| Value::Super(self.intern(value)).into())
            }
            Term::TypeParameter { owner, position } => variable(owner, Some(position)).into(),
            Term::SelfType(class) => variable(class, None).into(),
            Term::Tuple(parts) => Value::Tuple(self.types_of(file, parts)).into(),
            Term::Union(parts) => {
                Found::any_of(facts.list(parts).iter().map(|&part| self.evaluate(file, part)))
            }
            Term::Expected { call, argument, result } => {
                self.expected(file, call, argument, result)
            }
            Term::ParameterOf { function, position } => {
                self.parameter_of(&self.type_of(file, function), position)
            }
            Term::Narrowed { value, to, holds } => {
                self.narrowed(self.type_of(file, value), self.type_of(file, to), holds)
            }
            Term::Otherwise(first, second) => match self.evaluate(file, first) {
                found if self.is_known(&found) => found,
                found => self.evaluate(file, second).or_else(|| found),
            },
            Term::When { condition, then } if self.is_known(&self.evaluate(file, condition)) => {
                self.evaluate(file, then)
            }
            Term::Only { of, kinds } => {
                let has_kind = |symbol| kinds.contains(self.project.definition(symbol).kind);
                self.evaluate(file, of).filter(|value| value.symbol().is_some_and(has_kind))
            }
            _ => Found::default(),
        }
    }

    /// That a nameless thing from outside has some member says nothing.
    fn is_known(&self, found: &Found) -> bool {
        found
            .values
            .iter()
            .any(|value| !matches!(value, Value::Unknown | Value::External | Value::Outside { .. }))
    }

    /// Something from outside the repository by its dotted path, such as `fastapi.APIRouter`. If the
    /// stubs describe it, it is their item.
    pub fn outside(&self, path: &str) -> Found {
        self.outside_with(path, Types::NONE, false)
    }

    /// See [`Resolver::outside_wildcards`].
    pub fn outside_wildcards(&self, file: FileId, scope: Scope, space: Space) -> Vec<&'a str> {
        self.resolver.outside_wildcards(file, scope, space)
    }

    /// The path of a value from outside. That of a call's result or of an instance ends in `()`.
    pub fn path_of(&self, value: Value) -> Option<Rc<str>> {
        let Value::Outside { path, .. } = value else { return None };
        Some(self.interner.borrow().paths.get(path.0))
    }

    fn outside_with(&self, path: &str, arguments: Types, is_open: bool) -> Found {
        let described =
            (self.rules.stub_of)(path).map_or(&[][..], |name| self.hierarchy.standard_items(name));
        if !described.is_empty() {
            return described.iter().copied().map(Value::Symbol).collect();
        } else if path.len() > LONGEST_PATH {
            return if is_open { Found::default() } else { Value::External.into() };
        }
        let path = PathId(self.interner.borrow_mut().paths.intern_text(path));
        Value::Outside { path, arguments, is_open }.into()
    }

    /// The items of the stubs that have this name. With none, it is something from outside.
    pub fn standard(&self, name: &str, space: Space) -> Found {
        let items = self.hierarchy.standard_items(name).iter().copied();
        let admitted = items.filter(|&item| space.admits(self.project.definition(item)));
        admitted.map(Value::Symbol).collect::<Found>().or_else(|| Value::External.into())
    }

    pub fn standard_instance(&self, name: &str, arguments: Types) -> Found {
        self.standard(name, Space::Type)
            .and_then(|class| self.specialize(class, arguments))
            .and_then(|it| self.instance_of(it))
    }

    /// What a value is once aliases and variables are seen through.
    pub fn settle(&self, value: Value) -> Found {
        self.settle_once(value, &mut Found::default())
    }

    /// A variable that is met again, as after `old = self.x; self.x = old`, adds nothing.
    fn settle_once(&self, value: Value, met: &mut Found) -> Found {
        match value.symbol().filter(|&symbol| self.stands_for_another(symbol)) {
            Some(_) if met.values.contains(&value) => Value::Nothing.into(),
            // The list is full, and could no longer keep paths that join from multiplying.
            Some(_) if met.values.contains(&Value::Unknown) => Value::Unknown.into(),
            Some(symbol) => self.bounded(|| {
                met.extend([value]);
                let found = self.evaluate(symbol.file, self.project.definition(symbol).yields);
                let found = self.substitute_with(found, || self.substitution_of(value));
                Found::any_of(found.values.iter().map(|&inner| self.settle_once(inner, met)))
            }),
            None => value.into(),
        }
    }

    pub fn settle_all(&self, found: &Found) -> Found {
        match found.values[..] {
            [only] => Found { is_imported: false, ..self.settle(only) },
            _ => Found::any_of(found.values.iter().map(|&value| self.settle(value))),
        }
    }

    /// One with no known value can still have members, as an object literal does. An associated type
    /// that is only declared waits for the type that defines it.
    fn stands_for_another(&self, symbol: SymbolId) -> bool {
        let &Definition { kind, yields, .. } = self.project.definition(symbol);
        let is_associated = || {
            let parent = self.project.parent_of(symbol);
            parent.is_some_and(|parent| self.project.definition(parent).kind == Kind::Trait)
        };
        match yields {
            TermIndex::UNKNOWN => kind == Kind::Alias && !is_associated(),
            _ => kind == Kind::Alias || kind.is_data(),
        }
    }

    /// A value of a type. An alias of a type such as `list[Item]` is a value already.
    pub fn instance_of(&self, class: Value) -> Found {
        let is_type = |symbol| {
            let kind = self.project.definition(symbol).kind;
            kind != Kind::Alias && !kind.is_data()
        };
        self.settle(class).and_then(|class| match class {
            Value::Symbol(class) if is_type(class) => Value::Instance(class, Types::NONE).into(),
            Value::Bound { symbol, arguments, .. } if is_type(symbol) => {
                Value::Instance(symbol, arguments).into()
            }
            Value::Class(id) => self.value(id).into(),
            Value::Outside { arguments, is_open, .. } => {
                let path = self.path_of(class).unwrap_or_default();
                let is_instance = path.ends_with("()");
                // What it was given, it may hand out again.
                let is_open = is_open || self.holds_own_types(arguments);
                if is_instance {
                    class.into()
                } else {
                    self.outside_with(&format!("{path}()"), arguments, is_open)
                }
            }
            Value::Module(_) => Found::default(),
            _ => class.into(),
        })
    }

    fn holds_own_types(&self, types: Types) -> bool {
        let is_foreign = |value: &Value| match *value {
            Value::Instance(class, inner) => class.file.is_stub() && !self.holds_own_types(inner),
            _ => value.is_outside() || *value == Value::Nothing,
        };
        self.types(types)
            .iter()
            .any(|found| found.values.is_empty() || !found.values.iter().all(is_foreign))
    }

    fn class_of(&self, value: Value) -> Found {
        match value {
            Value::Instance(..) | Value::Variable(_) => Value::Class(self.intern(value)).into(),
            _ if value.is_outside() => Value::External.into(),
            _ => Value::Unknown.into(),
        }
    }

    /// A variable may name a generic type or function too.
    fn specialize(&self, generic: Value, arguments: Types) -> Found {
        match generic {
            Value::Symbol(symbol) => Value::Bound { symbol, receiver: None, arguments }.into(),
            Value::Bound { symbol, receiver, .. } => {
                Value::Bound { symbol, receiver, arguments }.into()
            }
            Value::Outside { path, is_open, .. } => {
                Value::Outside { path, arguments, is_open }.into()
            }
            Value::External if self.holds_own_types(arguments) => Found::default(),
            _ => generic.into(),
        }
    }

    pub fn types(&self, types: Types) -> Rc<[Found]> {
        self.interner.borrow().types.get(types.0)
    }

    pub fn intern_types(&self, types: impl IntoIterator<Item = Found>) -> Types {
        let mut types: Rc<[Found]> =
            types.into_iter().map(|found| Found { is_imported: false, ..found }).collect();
        let mut interner = self.interner.borrow_mut();
        let mut measure =
            interner.measure(types.iter().flat_map(|found| found.values.iter().copied()));
        if measure.size > LARGEST_TYPE {
            let bare = |value| match value {
                Value::Instance(class, _) => Value::Instance(class, Types::NONE).into(),
                _ => value.into(),
            };
            types = types.iter().map(|found| found.and_then(bare)).collect();
            measure = interner.measure(types.iter().flat_map(|found| found.values.iter().copied()));
        }
        if measure.size > LARGEST_TYPE {
            (types, measure) =
                (types.iter().map(|_| Found::default()).collect(), Measure::default());
        }
        Types(interner.types.intern(types, measure))
    }

    fn types_of(&self, file: FileId, terms: TermList) -> Types {
        self.intern_types(
            self.project.facts(file).list(terms).iter().map(|&term| self.type_of(file, term)),
        )
    }

    pub fn value(&self, id: ValueId) -> Value {
        self.interner.borrow().values.get(id.0)
    }

    fn intern(&self, value: Value) -> ValueId {
        let mut interner = self.interner.borrow_mut();
        match interner.measure([value].into_iter()) {
            measure if measure.size > 2 * LARGEST_TYPE => ValueId(Id::default()),
            measure => ValueId(interner.values.intern(value, measure)),
        }
    }
}
