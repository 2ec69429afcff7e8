//! The values of a run.

use std::rc::Rc;

use codelore_facts::{FileId, ModuleId, NodeId, SymbolId};
use smallvec::SmallVec;

use super::log::{Argument, CallId};
use super::{Context, Machine};
use crate::run::machine::declarations::DeclarationId;
use crate::run::watch::Interest;

/// A value that may be more things than this is any of the first ones.
pub(in crate::run) const MOST_ALTERNATIVES: usize = 8;
/// A list is cut here, as one that is joined to itself doubles at each step.
pub(super) const MOST_ITEMS: usize = 4096;
/// A chain of calls keeps only the start and the end of a longer path.
const LONGEST_PATH: usize = 160;

/// The same in each place that the value has been passed to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ValueId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::run) struct Site {
    pub(in crate::run) file: FileId,
    pub(in crate::run) node: NodeId,
}

#[derive(Clone)]
pub(in crate::run) enum Object {
    Unknown,
    Nothing,
    Text(Rc<str>),
    Constant(Rc<str>),
    Joined(Rc<[ValueId]>),
    Either(Rc<[ValueId]>),
    List(Rc<Vec<ValueId>>),
    /// Keys and values. The last entry for a key counts.
    Record(Rc<Vec<(ValueId, ValueId)>>),
    /// A function or a class of ours, whose file may not have been read.
    Symbol {
        symbol: SymbolId,
        receiver: Option<ValueId>,
    },
    Function {
        declaration: DeclarationId,
        receiver: Option<ValueId>,
    },
    /// `unbuilt` is the construction, until something needs a field.
    Instance {
        class: SymbolId,
        unbuilt: Option<CallId>,
    },
    /// An instance, seen as the bases of a class.
    Super {
        class: SymbolId,
        instance: ValueId,
    },
    Module(ModuleId),
    /// `of` is what it is a member of.
    Outside {
        path: Rc<str>,
        of: Option<ValueId>,
        interest: Interest,
    },
    /// A generic type or function with its arguments.
    Indexed {
        of: ValueId,
        keys: Rc<[ValueId]>,
    },
    /// It is worked out once something needs it.
    Deferred(Rc<(Pending, Context)>),
    /// What a deferred value has turned out to be.
    Forced(ValueId),
}

pub(in crate::run) enum Pending {
    Global(SymbolId),
    Member(ValueId, Rc<str>),
    Index(ValueId, ValueId),
    Position(ValueId, usize),
    Sum(ValueId, ValueId),
    Call(ValueId, Rc<[Argument]>),
    Method(ValueId, Rc<str>, Rc<[Argument]>),
}

pub(in crate::run) struct Entry {
    pub(in crate::run) object: Object,
    /// Where it was made.
    pub(in crate::run) site: Site,
    pub(in crate::run) made_by: Option<CallId>,
    /// Whether it is or holds a router, or another thing that the rules follow.
    pub(super) is_followed: bool,
    /// The function that was run with no caller, and whose parameter it comes from.
    pub(super) parameter_of: Option<SymbolId>,
}

impl Machine<'_> {
    pub(in crate::run) fn entry(&self, value: ValueId) -> &Entry {
        &self.heap[self.current(value).0 as usize]
    }

    /// Where a value was made. For one that was deferred, that is where it was asked for.
    pub(in crate::run) fn site_of(&self, value: ValueId) -> Site {
        self.heap[value.0 as usize].site
    }

    pub(super) fn entry_mut(&mut self, value: ValueId) -> &mut Entry {
        let index = self.current(value).0 as usize;
        &mut self.heap[index]
    }

    pub(in crate::run) fn object(&self, value: ValueId) -> Object {
        self.entry(value).object.clone()
    }

    /// What a value has turned out to be so far.
    pub(super) fn current(&self, mut value: ValueId) -> ValueId {
        while let Object::Forced(result) = self.heap[value.0 as usize].object {
            value = result;
        }
        value
    }

    pub(super) fn make(&mut self, object: Object, site: Site) -> ValueId {
        let mut parts: SmallVec<[ValueId; 4]> = SmallVec::new();
        match &object {
            Object::Joined(all) | Object::Either(all) => parts.extend_from_slice(all),
            Object::List(items) => parts.extend_from_slice(items),
            Object::Record(entries) => parts.extend(entries.iter().map(|entry| entry.1)),
            _ => {}
        }
        let is_followed = matches!(object, Object::Outside { interest, .. } if interest.is_followed)
            || parts.iter().any(|&part| self.entry(part).is_followed);
        let parameter_of = parts.iter().find_map(|&part| self.entry(part).parameter_of);
        self.steps += parts.len() as u64;
        self.heap.push(Entry { object, site, made_by: None, is_followed, parameter_of });
        ValueId(self.heap.len() as u32 - 1)
    }

    /// A value that depends on whichever parameter `source` depends on.
    pub(super) fn make_from(&mut self, source: ValueId, object: Object, site: Site) -> ValueId {
        let value = self.make(object, site);
        self.entry_mut(value).parameter_of = self.entry(source).parameter_of;
        value
    }

    pub(super) fn unknown(&mut self, site: Site) -> ValueId {
        self.make(Object::Unknown, site)
    }

    pub(super) fn text(&mut self, text: &str, site: Site) -> ValueId {
        self.make(Object::Text(text.into()), site)
    }

    pub(super) fn list(&mut self, mut items: Vec<ValueId>, site: Site) -> ValueId {
        items.truncate(MOST_ITEMS);
        self.make(Object::List(Rc::new(items)), site)
    }

    pub(super) fn defer(&mut self, pending: Pending, context: Context) -> ValueId {
        let mut parts: SmallVec<[ValueId; 4]> = SmallVec::new();
        match &pending {
            Pending::Global(_) => {}
            Pending::Member(of, _) | Pending::Position(of, _) => parts.push(*of),
            Pending::Index(first, second) | Pending::Sum(first, second) => {
                parts.extend([*first, *second])
            }
            Pending::Call(of, arguments) | Pending::Method(of, _, arguments) => {
                parts.extend([*of].into_iter().chain(arguments.iter().map(|given| given.value)))
            }
        }
        let value = self.make(Object::Deferred(Rc::new((pending, context))), context.site);
        self.entry_mut(value).parameter_of =
            parts.iter().find_map(|&part| self.entry(part).parameter_of);
        value
    }

    pub(super) fn outside_object(&mut self, path: &str, of: Option<ValueId>) -> Object {
        let short = (path.len() > LONGEST_PATH).then(|| {
            let start = path.find("()").map_or("", |end| &path[..end + 2]);
            format!("{start}.….{}", path.rsplit('.').next().unwrap_or_default())
        });
        let path = short.as_deref().unwrap_or(path);
        let (path, interest) = match self.interests.get_key_value(path) {
            Some((path, &interest)) => (path.clone(), interest),
            None => {
                let (path, interest) =
                    (Rc::<str>::from(path), Interest::of(self.stage.watches, path));
                self.interests.insert(path.clone(), interest);
                (path, interest)
            }
        };
        Object::Outside { path, of, interest }
    }

    pub(super) fn outside(&mut self, path: &str, of: Option<ValueId>, site: Site) -> ValueId {
        let object = self.outside_object(path, of);
        match of {
            Some(of) => self.make_from(of, object, site),
            None => self.make(object, site),
        }
    }

    pub(in crate::run) fn alternatives(&self, value: ValueId) -> SmallVec<[ValueId; 2]> {
        match &self.entry(value).object {
            Object::Either(all) => all.iter().map(|&one| self.current(one)).collect(),
            _ => [self.current(value)].into_iter().collect(),
        }
    }

    pub(super) fn is_plain(&self, value: ValueId) -> bool {
        match &self.entry(value).object {
            Object::Deferred(deferred) => matches!(deferred.0, Pending::Global(_)),
            object => matches!(object, Object::Text(_) | Object::Constant(_) | Object::Joined(_)),
        }
    }

    /// Any of some values. A plain one among them is what the others fall back on.
    pub(super) fn either(&mut self, values: &[ValueId], site: Site) -> ValueId {
        let mut all: SmallVec<[ValueId; 4]> = SmallVec::new();
        for one in values.iter().flat_map(|&value| self.alternatives(value)) {
            let is_nothing = matches!(self.entry(one).object, Object::Nothing);
            if !is_nothing && !all.contains(&one) && all.len() < MOST_ALTERNATIVES {
                all.push(one);
            }
        }
        if let Some(plain) = all.iter().copied().find(|&one| self.is_plain(one)) {
            for call in all.iter().filter_map(|&one| self.heap[one.0 as usize].made_by) {
                self.calls[call.0].fallback.get_or_insert(plain);
            }
        }
        match all[..] {
            [] => self.make(Object::Nothing, site),
            [only] => only,
            _ => self.make(Object::Either(all[..].into()), site),
        }
    }

    /// Does the same to each thing that a value may be.
    pub(super) fn for_each(
        &mut self,
        value: ValueId,
        site: Site,
        mut step: impl FnMut(&mut Self, ValueId) -> ValueId,
    ) -> ValueId {
        let all = self.alternatives(value);
        let results: SmallVec<[ValueId; 2]> = all.into_iter().map(|one| step(self, one)).collect();
        if let [only] = results[..] { only } else { self.either(&results, site) }
    }

    /// Notes that a container has been given a value.
    pub(super) fn hold(&mut self, container: ValueId, value: ValueId) {
        if self.entry(value).is_followed {
            self.entry_mut(container).is_followed = true;
            self.wanted.extend(self.entry(container).parameter_of);
        }
    }
}
