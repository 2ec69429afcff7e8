//! What one file says, whatever its language.
//!
//! Facts hold spans and not copies of the text, and each name once, so they stay small enough to
//! be stored and loaded for every file after every edit.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::loads::Load;
use crate::paths;
use crate::term::{Reference, Scope, Term, TermIndex, TermList};
use crate::term_table::{Bodies, Lazy, TermTable};

/// The imports, exports, definitions and references of one file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Facts {
    /// The documentation of the file, or of its package.
    pub doc: Option<Span>,
    /// The package that the file declares itself to be in.
    pub package: Option<Name>,
    pub imports: Vec<Import>,
    pub loads: Vec<Load>,
    /// What the file exports by a statement. Elsewhere, see [`Definition::visibility`].
    pub exports: Vec<Export>,
    /// A parent comes before its children.
    pub definitions: Vec<Definition>,
    /// Why the facts may be incomplete.
    pub problems: Vec<Problem>,
    pub line_count: u32,
    /// The part of the top level that runs only if the file is the program, with its first and last line.
    pub script_part: Option<(Span, [u32; 2])>,
    /// The extension that the first line of a program stands for, if its name has none.
    pub(crate) implied_extension: Option<Name>,
    /// The terms that other files can reach.
    pub(crate) interface: Lazy<TermTable>,
    pub(crate) bodies: Lazy<Bodies>,
    pub(crate) kept: Vec<TermIndex>,
    pub(crate) name_text: String,
    pub(crate) name_ends: Vec<u32>,
    /// Whatever else the language's resolver needs, in its own encoding.
    pub(crate) details: Vec<u8>,
}

impl Facts {
    #[inline]
    pub fn name(&self, name: Name) -> &str {
        let index = name.0 as usize;
        let start = index.checked_sub(1).map_or(0, |before| self.name_ends[before]);
        &self.name_text[start as usize..self.name_ends[index] as usize]
    }

    /// The extension that tells the file's language, although a program may not have it in `path`.
    pub fn extension<'a>(&'a self, path: &'a str) -> Option<&'a str> {
        paths::extension(path).or_else(|| Some(self.name(self.implied_extension?)))
    }

    /// Every name that the file has.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        (0..self.name_ends.len() as u32).map(|index| self.name(Name(index)))
    }

    #[inline]
    pub fn definition(&self, index: DefinitionIndex) -> &Definition {
        &self.definitions[index.0 as usize]
    }

    pub fn indexed_definitions(&self) -> impl Iterator<Item = (DefinitionIndex, &Definition)> {
        (0..).map(DefinitionIndex).zip(&self.definitions)
    }

    /// The definition and those around it, innermost first.
    pub fn ancestry(&self, index: DefinitionIndex) -> impl Iterator<Item = DefinitionIndex> {
        std::iter::successors(Some(index), |&inner| self.definition(inner).parent)
    }

    /// The dotted name inside the file, such as `Cart.total`.
    pub fn qualified_name(&self, index: DefinitionIndex) -> String {
        let mut parts = Vec::new();
        for definition in self.ancestry(index).map(|index| self.definition(index)) {
            parts.push(self.name(definition.name));
            parts.extend(definition.receiver.map(|name| self.name(name)));
        }
        parts.reverse();
        parts.join(".")
    }

    /// What follows `#` in a symbol id: the qualified name, and `~tag` where it has namesakes.
    pub fn local_id(&self, index: DefinitionIndex) -> String {
        let name = self.qualified_name(index);
        match self.definition(index).tag {
            Some(tag) => format!("{name}~{}", self.name(tag)),
            None => name,
        }
    }

    #[inline]
    pub fn term(&self, index: TermIndex) -> Term {
        let (index, shown) = (index.0 as usize, &self.interface.get().terms);
        let term =
            shown.get(index).or_else(|| self.bodies.get().table.terms.get(index - shown.len()));
        term.copied().unwrap_or(Term::Unknown)
    }

    #[inline]
    pub fn list(&self, list: TermList) -> &[TermIndex] {
        let (start, shown) = (list.start as usize, &self.interface.get().listed);
        match start.checked_sub(shown.len()).filter(|_| !list.is_empty()) {
            None => &shown[start..][..list.len()],
            Some(start) => &self.bodies.get().table.listed[start..][..list.len()],
        }
    }

    /// The text of a `Term::Literal`.
    pub fn literal(&self, text: Span) -> &str {
        let shown = &self.interface.get().texts;
        match text.start.checked_sub(shown.len() as u32) {
            None => text.of(shown),
            Some(start) => {
                Span::new(start, start + text.end - text.start).of(&self.bodies.get().table.texts)
            }
        }
    }

    pub fn kept(&self, kept: Kept) -> TermIndex {
        self.kept[kept.0 as usize]
    }

    pub fn references(&self) -> &[Reference] {
        &self.bodies.get().references
    }

    /// Every term of the file, each after those that it is made of.
    pub fn terms(&self) -> impl Iterator<Item = Term> {
        self.interface.get().terms.iter().chain(&self.bodies.get().table.terms).copied()
    }

    pub fn indexed_terms(&self) -> impl Iterator<Item = (TermIndex, Term)> {
        (0..).map(TermIndex).zip(self.terms())
    }

    /// The name that a term ends in, or that it calls: `get` for `app.get("/")`.
    pub fn last_name(&self, mut term: TermIndex) -> Option<&str> {
        loop {
            term = match self.term(term) {
                Term::Call { callee: of, .. } | Term::Construct { callee: of, .. } => of,
                Term::Specialized { of, .. } | Term::Only { of, .. } | Term::Otherwise(of, _) => of,
                Term::Instance(of) => of,
                Term::Name { name, .. } | Term::Member { name, .. } | Term::Standard(name) => {
                    return Some(self.name(name));
                }
                Term::Definition(own) => return Some(self.name(self.definition(own).name)),
                Term::Import { import, .. } => {
                    let Import { takes, local, .. } = *self.import(import);
                    let taken =
                        if let Takes::Name(name) = takes { Some(self.name(name)) } else { None };
                    return taken.filter(|&it| it != "default").or(local.map(|it| self.name(it)));
                }
                _ => return None,
            }
        }
    }

    /// The name that a chain of members and calls starts with: `it` for `it.each(rows)("adds")`.
    pub fn first_name(&self, mut term: TermIndex) -> Option<&str> {
        while let Term::Call { callee: of, .. } | Term::Member { of, .. } = self.term(term) {
            term = of;
        }
        self.last_name(term)
    }

    /// Whether a variable's value comes from a call that does more than wrap a function.
    pub fn is_made_by_call(&self, variable: &Definition) -> bool {
        let is_function = |&given: &TermIndex| matches!(self.term(given), Term::Function { .. });
        matches!(self.term(variable.yields), Term::Call { arguments, .. } | Term::Construct { arguments, .. }
            if !self.list(arguments).iter().any(is_function))
    }

    pub fn import(&self, index: ImportIndex) -> &Import {
        &self.imports[index.0 as usize]
    }

    pub fn indexed_imports(&self) -> impl Iterator<Item = (ImportIndex, &Import)> {
        (0..).map(ImportIndex).zip(&self.imports)
    }

    /// What the collector gave to `FactsBuilder::set_details`.
    pub fn details<T: DeserializeOwned + Default>(&self) -> T {
        postcard::from_bytes(&self.details).unwrap_or_default()
    }
}

/// A string in one file's table: see [`Facts::name`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Name(pub(crate) u32);

/// A position in [`Facts::definitions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct DefinitionIndex(pub u32);

/// A position in [`Facts::imports`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ImportIndex(pub u32);

/// A term that a language's own details refer to: see [`Facts::kept`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Kept(pub(crate) u32);

/// A range of bytes in the decoded text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    #[inline]
    pub fn new(start: u32, end: u32) -> Span {
        Span { start, end: end.max(start) }
    }

    /// The spanned text, or nothing if `source` is not the text that the span was taken from.
    #[inline]
    pub fn of(self, source: &str) -> &str {
        source.get(self.start as usize..self.end as usize).unwrap_or_default()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Definition {
    pub name: Name,
    pub kind: Kind,
    pub parent: Option<DefinitionIndex>,
    pub visibility: Visibility,
    /// Whether it is a test, or is compiled only for tests. Children inherit this.
    pub is_test: bool,
    /// All of it: doc comment, decorators, signature and body.
    pub span: Span,
    /// From the first modifier up to the body, without doc comment and decorators.
    pub signature: Span,
    /// The doc comment or docstring, with its markers.
    pub doc: Option<Span>,
    /// What an outline may drop: a block with its braces, an indented suite or an initializer.
    pub body: Option<Span>,
    /// The first and last line of `span`, from 1. The builder fills them in. Like all lines, in a
    /// notebook they are those of its JSON, while spans are in its listing.
    pub lines: [u32; 2],
    /// What tells it from namesakes: parameter types, a trait, a `cfg`. A collector offers one
    /// where it can. The builder drops it if there is no namesake, and extends it if it must.
    pub tag: Option<Name>,
    /// The name of the type that a method is declared outside of, as in Go. It is part of its id.
    pub receiver: Option<Name>,
    /// The type that it adds to from outside: a Go method's receiver, the type of an `impl`.
    pub owner: TermIndex,
    /// What it stands for: the value of a variable or a property, or the target of an alias. For a
    /// function it is a `Term::Function`, or a union of them. For a type it is what its values are
    /// besides, as with Go's `type Cats []Cat`.
    pub yields: TermIndex,
    /// The types that it extends, implements or embeds, in the order of lookup.
    pub bases: TermList,
    /// Each is a `Term::Parameter`, or names type parameters that are declared elsewhere.
    pub type_parameters: TermList,
    /// Its decorators, annotations or attributes: each a name, or a call with its arguments.
    pub decorators: TermList,
    /// Whether it is only a signature of a function whose body stands elsewhere.
    pub is_overload: bool,
    /// The fewest and most arguments, in a language that overloads by them.
    pub arity: Option<[u8; 2]>,
}

impl Definition {
    /// A public definition with no parent, whose signature is all of it.
    pub fn new(name: Name, kind: Kind, span: Span) -> Definition {
        Definition {
            name,
            kind,
            parent: None,
            visibility: Visibility::Public,
            is_test: false,
            span,
            signature: span,
            doc: None,
            body: None,
            lines: [0, 0],
            tag: None,
            owner: TermIndex::UNKNOWN,
            yields: TermIndex::UNKNOWN,
            receiver: None,
            bases: TermList::default(),
            type_parameters: TermList::default(),
            decorators: TermList::default(),
            is_overload: false,
            arity: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Kind {
    /// An inline module or a namespace.
    Module,
    Class,
    Struct,
    Enum,
    Interface,
    Trait,
    /// A named type of no other kind, such as Go's `type Celsius float64`.
    Type,
    /// Another name for a type.
    Alias,
    /// A Rust `impl` block, named for its type.
    Implementation,
    Function,
    Method,
    Constructor,
    Macro,
    /// A method that is read like a field.
    Property,
    Field,
    Variant,
    Constant,
    Variable,
}

impl Kind {
    pub const ALL: [Kind; 18] = [
        Kind::Module,
        Kind::Class,
        Kind::Struct,
        Kind::Enum,
        Kind::Interface,
        Kind::Trait,
        Kind::Type,
        Kind::Alias,
        Kind::Implementation,
        Kind::Function,
        Kind::Method,
        Kind::Constructor,
        Kind::Macro,
        Kind::Property,
        Kind::Field,
        Kind::Variant,
        Kind::Constant,
        Kind::Variable,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Kind::Module => "module",
            Kind::Class => "class",
            Kind::Struct => "struct",
            Kind::Enum => "enum",
            Kind::Interface => "interface",
            Kind::Trait => "trait",
            Kind::Type => "type",
            Kind::Alias => "alias",
            Kind::Implementation => "impl",
            Kind::Function => "function",
            Kind::Method => "method",
            Kind::Constructor => "constructor",
            Kind::Macro => "macro",
            Kind::Property => "property",
            Kind::Field => "field",
            Kind::Variant => "variant",
            Kind::Constant => "constant",
            Kind::Variable => "variable",
        }
    }

    pub fn is_type(self) -> bool {
        use Kind::{Alias, Class, Enum, Interface, Struct, Trait, Type};
        matches!(self, Class | Struct | Enum | Interface | Trait | Type | Alias)
    }

    pub fn is_callable(self) -> bool {
        matches!(self, Kind::Function | Kind::Method | Kind::Constructor)
    }

    /// Whether its name stands for a value that is defined by something else.
    pub fn is_data(self) -> bool {
        use Kind::{Constant, Field, Property, Variable, Variant};
        matches!(self, Property | Field | Variant | Constant | Variable)
    }

    /// Whether its children can be reached through it, as those of a function cannot.
    pub fn has_members(self) -> bool {
        !self.is_callable() && !matches!(self, Kind::Property | Kind::Macro)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Visibility {
    /// For its own file, module or type only, by rule or by convention.
    Private,
    /// For its package, its crate or its subclasses.
    Internal,
    Public,
}

impl Visibility {
    pub fn name(self) -> &'static str {
        match self {
            Visibility::Private => "private",
            Visibility::Internal => "internal",
            Visibility::Public => "public",
        }
    }
}

/// One imported thing. A statement that lists three names makes three, with one span.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Import {
    /// The module, as written.
    pub specifier: Name,
    pub takes: Takes,
    /// The name that it gets in this file.
    pub local: Option<Name>,
    /// The statement or call.
    pub span: Span,
    /// From 1. The builder fills it in.
    pub line: u32,
    /// Whether it is gone at run time.
    pub is_type_only: bool,
    /// Whether it runs later than the file's own loading.
    pub is_lazy: bool,
    /// Whether it is Rust's `mod x;`.
    pub declares_module: bool,
    pub scope: Scope,
}

impl Import {
    pub fn new(specifier: Name, takes: Takes, span: Span) -> Import {
        Import {
            specifier,
            takes,
            local: None,
            span,
            line: 0,
            is_type_only: false,
            is_lazy: false,
            declares_module: false,
            scope: Scope::FILE,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Takes {
    /// The module is loaded for its effects.
    Nothing,
    /// The module itself.
    Module,
    Name(Name),
    /// All of its names: a star, glob, wildcard or dot import.
    Everything,
}

/// A name that the file offers to others, and what it stands for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Export {
    pub name: Name,
    pub term: TermIndex,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub line: u32,
    pub message: String,
}
