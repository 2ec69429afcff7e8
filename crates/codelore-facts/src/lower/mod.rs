//! What a collector notes while it walks a file, before any local name is looked up.
//!
//! A name may be used above its declaration, and a variable may be assigned again below its use.
//! So the walk only notes drafts and scopes, and [`Drafts::finish`] turns them into terms.

mod lowering;
mod scopes;

use smallvec::SmallVec;

use self::scopes::Place;
pub use self::scopes::{ScopeId, ScopeKind, Scopes};
use crate::facts::{DefinitionIndex, Kept};
use crate::term::{LiteralKind, ParameterKind, ReferenceKind, Scope, Space, Term};

/// A longer string is text for people, and no name, path or pattern.
const LONGEST_LITERAL: usize = 256;

/// A term whose names are not looked up yet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Draft(u32);

impl Draft {
    pub const UNKNOWN: Draft = Draft(0);
    pub const EXTERNAL: Draft = Draft(1);
    pub const NOTHING: Draft = Draft(2);
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DraftList {
    start: u32,
    length: u32,
}

/// A term as a collector writes it.
pub type Node<'a> = Term<Draft, DraftList, &'a str, &'a str>;

#[derive(Clone, Copy)]
enum Entry<'a> {
    Node(Node<'a>),
    /// A name that may be a local variable.
    Read {
        name: &'a str,
        space: Space,
        place: Place,
    },
    Slot(u32),
}

#[derive(Default)]
struct Slot {
    declared: Option<Draft>,
    values: SmallVec<[Draft; 2]>,
}

/// The terms of a definition. [`crate::Definition`] says what each means.
#[derive(Clone, Copy, Default)]
pub struct Typing {
    pub owner: Draft,
    pub yields: Draft,
    pub bases: DraftList,
    pub type_parameters: DraftList,
    pub decorators: DraftList,
}

struct Mention {
    from: Option<DefinitionIndex>,
    draft: Draft,
    kind: ReferenceKind,
    offset: u32,
}

pub struct Drafts<'a> {
    pub scopes: Scopes<'a>,
    entries: Vec<Entry<'a>>,
    listed: Vec<Draft>,
    slots: Vec<Slot>,
    /// By definition.
    typings: Vec<Typing>,
    mentions: Vec<Mention>,
    /// What the script may ask for besides the mentions, by offset.
    pointed_at: Vec<(u32, Draft)>,
    exports: Vec<(&'a str, Draft)>,
    kept: Vec<Draft>,
}

impl Default for Drafts<'_> {
    fn default() -> Self {
        let entries = [Term::Unknown, Term::External, Term::Nothing].map(Entry::Node).to_vec();
        let (scopes, listed, slots, typings, mentions, exports, kept) = Default::default();
        let pointed_at = Vec::new();
        Drafts { scopes, entries, listed, slots, typings, mentions, pointed_at, exports, kept }
    }
}

impl<'a> Drafts<'a> {
    #[inline]
    pub fn add(&mut self, node: Node<'a>) -> Draft {
        self.push(Entry::Node(node))
    }

    pub fn list(&mut self, drafts: &[Draft]) -> DraftList {
        let list = DraftList { start: self.listed.len() as u32, length: drafts.len() as u32 };
        self.listed.extend_from_slice(drafts);
        list
    }

    pub fn items(&self, list: DraftList) -> &[Draft] {
        &self.listed[list.start as usize..][..list.length as usize]
    }

    /// What was added. There is none for a read or a slot.
    pub fn node(&self, draft: Draft) -> Option<Node<'a>> {
        match self.entries[draft.0 as usize] {
            Entry::Node(node) => Some(node),
            _ => None,
        }
    }

    /// A name as it is read here. It stands for the bindings that can reach this place once all of
    /// them are known, and else becomes a `Term::Name` in [`Scope::FILE`]. A language whose
    /// variables are declared before their use, and keep their type, asks [`Scopes::latest`] instead.
    pub fn read(&mut self, name: &'a str, space: Space) -> Draft {
        self.push(Entry::Read { name, space, place: self.scopes.here() })
    }

    /// The name that a draft reads, if it is a read.
    pub fn name_read(&self, draft: Draft) -> Option<&'a str> {
        match self.entries[draft.0 as usize] {
            Entry::Read { name, .. } => Some(name),
            _ => None,
        }
    }

    /// A value that is told later, as that of a field or a result is: its declared type, or else any
    /// of the things that it is filled with.
    pub fn slot(&mut self) -> Draft {
        self.slots.push(Slot::default());
        self.push(Entry::Slot(self.slots.len() as u32 - 1))
    }

    pub fn fill(&mut self, slot: Draft, value: Draft) {
        if let Entry::Slot(index) = self.entries[slot.0 as usize] {
            self.slots[index as usize].values.push(value);
        }
    }

    /// The first declaration counts.
    pub fn declare(&mut self, slot: Draft, declared: Draft) {
        if let Entry::Slot(index) = self.entries[slot.0 as usize] {
            self.slots[index as usize].declared.get_or_insert(declared);
        }
    }

    pub fn typing(&mut self, definition: DefinitionIndex) -> &mut Typing {
        let index = definition.0 as usize;
        self.typings.resize(self.typings.len().max(index + 1), Typing::default());
        &mut self.typings[index]
    }

    /// Notes that the code at `offset`, inside `from`, names or calls something. A read that turns
    /// out to be of a local variable is no reference unless it is called.
    pub fn refer(
        &mut self,
        from: Option<DefinitionIndex>,
        draft: Draft,
        kind: ReferenceKind,
        offset: u32,
    ) {
        if draft.0 > Draft::NOTHING.0 {
            self.mentions.push(Mention { from, draft, kind, offset });
        }
    }

    /// Lets a script's node at `offset` find a draft that is no reference, such as a loaded module.
    /// The draft must be part of something else that is noted.
    pub fn point_at(&mut self, offset: u32, draft: Draft) {
        self.pointed_at.push((offset, draft));
    }

    pub fn export(&mut self, name: &'a str, draft: Draft) {
        self.exports.push((name, draft));
    }

    /// For a term that the language's resolver needs: see [`crate::Facts::kept`].
    pub fn keep(&mut self, draft: Draft) -> Kept {
        self.kept.push(draft);
        Kept(self.kept.len() as u32 - 1)
    }

    #[inline]
    fn push(&mut self, entry: Entry<'a>) -> Draft {
        self.entries.push(entry);
        Draft(self.entries.len() as u32 - 1)
    }
}

/// Short ways to write the commonest nodes.
impl<'a> Drafts<'a> {
    pub fn definition(&mut self, index: DefinitionIndex) -> Draft {
        self.add(Term::Definition(index))
    }

    pub fn name(&mut self, name: &'a str, space: Space, scope: Scope) -> Draft {
        self.add(Term::Name { name, space, scope })
    }

    pub fn member(&mut self, of: Draft, name: &'a str, space: Space) -> Draft {
        self.add(Term::Member { of, name, space })
    }

    pub fn call(&mut self, callee: Draft, arguments: &[Draft]) -> Draft {
        let arguments = self.list(arguments);
        self.add(Term::Call { callee, arguments })
    }

    pub fn construct(&mut self, callee: Draft, arguments: &[Draft]) -> Draft {
        let arguments = self.list(arguments);
        self.add(Term::Construct { callee, arguments })
    }

    /// `of.name()`, as a loop or a subscript calls it.
    pub fn method_result(&mut self, of: Draft, name: &'a str) -> Draft {
        let method = self.member(of, name, Space::Any);
        self.call(method, &[])
    }

    /// `of<arguments>`, or `of` itself if there are none.
    pub fn specialized(&mut self, of: Draft, arguments: &[Draft]) -> Draft {
        let arguments = self.list(arguments);
        if arguments.length == 0 { of } else { self.add(Term::Specialized { of, arguments }) }
    }

    /// A value of `class<arguments>`.
    pub fn instance(&mut self, class: Draft, arguments: &[Draft]) -> Draft {
        let class = self.specialized(class, arguments);
        self.add(Term::Instance(class))
    }

    /// A value of a type of the stubs.
    pub fn standard(&mut self, name: &'a str, arguments: &[Draft]) -> Draft {
        let class = self.add(Term::Standard(name));
        self.instance(class, arguments)
    }

    pub fn union(&mut self, parts: &[Draft]) -> Draft {
        if let [only] = *parts {
            return only;
        }
        let parts = self.list(parts);
        self.add(Term::Union(parts))
    }

    pub fn tuple(&mut self, parts: &[Draft]) -> Draft {
        let parts = self.list(parts);
        self.add(Term::Tuple(parts))
    }

    pub fn record(&mut self, fields: &[Draft]) -> Draft {
        let fields = self.list(fields);
        self.add(Term::Record(fields))
    }

    pub fn function(&mut self, parameters: &[Draft], result: Draft) -> Draft {
        let parameters = self.list(parameters);
        self.add(Term::Function { parameters, result })
    }

    /// One with no default.
    pub fn parameter(&mut self, name: &'a str, kind: ParameterKind, value: Draft) -> Draft {
        self.add(Term::Parameter { name, kind, value, default: Draft::UNKNOWN })
    }

    pub fn literal(&mut self, kind: LiteralKind, text: &'a str) -> Draft {
        self.add(match kind {
            LiteralKind::Text if text.len() > LONGEST_LITERAL => {
                Term::Literal { kind: LiteralKind::SomeText, text: "" }
            }
            _ => Term::Literal { kind, text: if text.len() > LONGEST_LITERAL { "" } else { text } },
        })
    }

    /// The type that `callee` wants for the argument after `before`. `count` is how many parameters
    /// that has if it is a closure, and `result` is as in `Term::Expected`.
    pub fn expected(
        &mut self,
        callee: Draft,
        before: &[Draft],
        count: Option<usize>,
        result: Draft,
    ) -> Draft {
        let parameters: SmallVec<[Draft; 4]> =
            SmallVec::from_elem(Draft::UNKNOWN, count.unwrap_or(0));
        let stand_in = count.map_or(Draft::UNKNOWN, |_| self.function(&parameters, Draft::UNKNOWN));
        let Ok(argument) = u8::try_from(before.len()) else { return Draft::UNKNOWN };
        let mut arguments = self.list(before);
        self.listed.push(stand_in);
        arguments.length += 1;
        let call = self.add(Term::Call { callee, arguments });
        self.add(Term::Expected { call, argument, result })
    }
}
