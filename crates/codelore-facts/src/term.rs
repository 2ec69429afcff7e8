//! The one form in which every language states its expressions and its types.
//!
//! A term never mentions a local variable, which lowering replaces by the term of its value. In
//! `cart = Cart(); cart.total()`, the second call is `Call(Member(Call(Name Cart), total))`.
//!
//! A type is written as a value of that type, so `Box<Cat>` is `Instance(Specialized(Box, [cat]))`
//! with `cat` being `Instance(Cat)`. There are no terms for loops, subscripts or `await`: a language
//! writes those as members and calls, and its stubs say what the standard types give for them.

use serde::{Deserialize, Serialize};

use crate::facts::{Definition, DefinitionIndex, ImportIndex, Kind, Name, Span};

/// The parameters are the types of an inner term, a list of them, a name and a literal's text. The
/// defaults are those of stored facts, and [`crate::Node`] has a collector's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Term<T = TermIndex, L = TermList, N = Name, X = Span> {
    /// Anything at all.
    Unknown,
    /// Something with no name that holds nothing of the repository's.
    External,
    /// `null` or `None`, which says nothing of what else a variable holds.
    Nothing,
    Literal {
        kind: LiteralKind,
        text: X,
    },
    /// A definition of this file.
    Definition(DefinitionIndex),
    /// What an import of this file brings in.
    Import {
        import: ImportIndex,
        space: Space,
    },
    /// A name that no local variable hides, for the resolver to look up.
    Name {
        name: N,
        space: Space,
        scope: Scope,
    },
    /// An item of the language's stubs, whatever the file calls by that name.
    Standard(N),
    /// `of.name` or `of::name`, on a module, a type or a value.
    Member {
        of: T,
        name: N,
        space: Space,
    },
    /// An entry of a tuple.
    Position {
        of: T,
        position: u8,
    },

    /// The result of calling a function or a type. If that is from outside, it may be anything.
    Call {
        callee: T,
        arguments: L,
    },
    /// The same, but from outside it gives nothing that the repository defines, as with `new`.
    Construct {
        callee: T,
        arguments: L,
    },
    /// An argument with a name, or a field of a record.
    Keyword {
        name: N,
        value: T,
    },
    /// Any number of arguments, or all the fields of another record.
    Spread(T),

    /// A generic type, alias or function with its type arguments.
    Specialized {
        of: T,
        arguments: L,
    },
    /// A value of a type.
    Instance(T),
    /// The type of a value, itself as a value: it has static members, and calling it makes another.
    ClassOf(T),
    /// A value seen as its bases.
    Super(T),
    /// A value of the type parameter at this position in [`Definition::type_parameters`].
    TypeParameter {
        owner: DefinitionIndex,
        position: u8,
    },
    /// A value of whichever subtype of this type a member was reached through: `self` or `Self`.
    SelfType(DefinitionIndex),
    Tuple(L),
    /// A value with no named type. Its list has `Keyword` and `Spread` terms, and the last counts.
    /// A keyword whose name is empty stands for every field.
    Record(L),
    /// A function, a closure, or a value of a function type. Each of its parameters is a
    /// `Parameter`, or else the type of one that is required.
    Function {
        parameters: L,
        result: T,
    },
    /// A parameter with its type, or a type parameter with its bound.
    Parameter {
        name: N,
        kind: ParameterKind,
        value: T,
        default: T,
    },
    /// Any of these. It also serves for all of several bounds, and for overloaded signatures.
    Union(L),

    /// The type that a call wants for one of its arguments. In `call`, that argument and any closure
    /// after it are stand-ins, and later ones may be missing. `result` is the type that is wanted
    /// of the call itself, if that is known.
    Expected {
        call: T,
        argument: u8,
        result: T,
    },
    /// The type of a parameter of a function type. With `Expected`, that of a closure's parameter.
    ParameterOf {
        function: T,
        position: u8,
    },
    /// A value after a test has shown that it is, or is not, of a type.
    Narrowed {
        value: T,
        to: T,
        holds: bool,
    },
    /// The first if it leads to anything that is known, and else the second.
    Otherwise(T, T),
    /// `then`, provided that `condition` leads to anything that is known.
    When {
        condition: T,
        then: T,
    },
    /// Those of the definitions that a term names which are of these kinds.
    Only {
        of: T,
        kinds: Kinds,
    },
}

/// Converts the parts of a term: see [`Term::map`].
pub(crate) trait Mapper<T, L, N, X> {
    type Term;
    type List;
    type Name;
    type Text;

    fn term(&mut self, term: T) -> Self::Term;
    fn list(&mut self, list: L) -> Self::List;
    fn name(&mut self, name: N) -> Self::Name;
    fn text(&mut self, text: X) -> Self::Text;
}

impl<T, L, N, X> Term<T, L, N, X> {
    pub(crate) fn map<M: Mapper<T, L, N, X>>(
        self,
        to: &mut M,
    ) -> Term<M::Term, M::List, M::Name, M::Text> {
        use Term::*;
        match self {
            Unknown => Unknown,
            External => External,
            Nothing => Nothing,
            Literal { kind, text } => Literal { kind, text: to.text(text) },
            Definition(index) => Definition(index),
            Import { import, space } => Import { import, space },
            Name { name, space, scope } => Name { name: to.name(name), space, scope },
            Standard(name) => Standard(to.name(name)),
            Member { of, name, space } => Member { of: to.term(of), name: to.name(name), space },
            Position { of, position } => Position { of: to.term(of), position },
            Call { callee, arguments } => {
                Call { callee: to.term(callee), arguments: to.list(arguments) }
            }
            Construct { callee, arguments } => {
                Construct { callee: to.term(callee), arguments: to.list(arguments) }
            }
            Keyword { name, value } => Keyword { name: to.name(name), value: to.term(value) },
            Spread(of) => Spread(to.term(of)),
            Specialized { of, arguments } => {
                Specialized { of: to.term(of), arguments: to.list(arguments) }
            }
            Instance(of) => Instance(to.term(of)),
            ClassOf(of) => ClassOf(to.term(of)),
            Super(of) => Super(to.term(of)),
            TypeParameter { owner, position } => TypeParameter { owner, position },
            SelfType(class) => SelfType(class),
            Tuple(parts) => Tuple(to.list(parts)),
            Record(fields) => Record(to.list(fields)),
            Function { parameters, result } => {
                Function { parameters: to.list(parameters), result: to.term(result) }
            }
            Parameter { name, kind, value, default } => Parameter {
                name: to.name(name),
                kind,
                value: to.term(value),
                default: to.term(default),
            },
            Union(parts) => Union(to.list(parts)),
            Expected { call, argument, result } => {
                Expected { call: to.term(call), argument, result: to.term(result) }
            }
            ParameterOf { function, position } => {
                ParameterOf { function: to.term(function), position }
            }
            Narrowed { value, to: class, holds } => {
                Narrowed { value: to.term(value), to: to.term(class), holds }
            }
            Otherwise(first, second) => Otherwise(to.term(first), to.term(second)),
            When { condition, then } => When { condition: to.term(condition), then: to.term(then) },
            Only { of, kinds } => Only { of: to.term(of), kinds },
        }
    }
}

/// A position in one file's terms. Those of its interface come first.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct TermIndex(pub(crate) u32);

impl TermIndex {
    pub const UNKNOWN: TermIndex = TermIndex(0);
    pub const EXTERNAL: TermIndex = TermIndex(1);
    pub const NOTHING: TermIndex = TermIndex(2);
}

/// Some terms of one file: see [`crate::Facts::list`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TermList {
    pub(crate) start: u32,
    pub(crate) length: u32,
}

impl TermList {
    pub fn len(self) -> usize {
        self.length as usize
    }

    pub fn is_empty(self) -> bool {
        self.length == 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum LiteralKind {
    /// A string, whose text is its value.
    Text,
    /// A string whose value is not kept, as it is long or has parts that are worked out.
    SomeText,
    Number,
    Boolean,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ParameterKind {
    Required,
    Optional,
    /// It takes all further arguments, and its type is that of each.
    Rest,
    /// It takes all further keywords.
    Keywords,
    /// `self`, which takes no argument in a call on a value.
    Receiver,
    /// A type parameter.
    Type,
}

/// A set of kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Kinds(u32);

impl Kinds {
    pub fn of(kinds: &[Kind]) -> Kinds {
        Kinds(kinds.iter().fold(0, |set, &kind| set | 1 << kind as u32))
    }

    pub fn contains(self, kind: Kind) -> bool {
        self.0 & 1 << kind as u32 != 0
    }
}

/// Where a lookup starts, in the language's own numbering.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Scope(pub u32);

impl Scope {
    pub const FILE: Scope = Scope(0);
}

/// Which namesake a name means, in languages where several can coexist.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Space {
    Any,
    /// A type or a module.
    Type,
    /// Anything that can stand in an expression.
    Value,
    Macro,
    /// A field or a constant, and not a method of that name.
    Field,
    /// A method that takes this many arguments.
    Method(u8),
}

impl Space {
    pub fn admits(self, definition: &Definition) -> bool {
        let kind = definition.kind;
        match self {
            Space::Any => true,
            Space::Type => kind.is_type() || matches!(kind, Kind::Module | Kind::Variant),
            Space::Value => {
                !matches!(kind, Kind::Interface | Kind::Trait | Kind::Alias | Kind::Macro)
            }
            Space::Macro => kind == Kind::Macro,
            Space::Field => kind.is_data(),
            Space::Method(count) => {
                kind.is_callable()
                    && definition.arity.is_none_or(|[least, most]| (least..=most).contains(&count))
            }
        }
    }
}

/// A name written in the code. `a.b.c()` makes three, and a repeated mention in one definition makes none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reference {
    /// The innermost definition around it.
    pub from: Option<DefinitionIndex>,
    pub term: TermIndex,
    pub kind: ReferenceKind,
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ReferenceKind {
    /// It is called, constructed or expanded. The term is the call with its arguments, or the callee.
    Call,
    /// It is named by an import or a re-export.
    Import,
    Mention,
}
