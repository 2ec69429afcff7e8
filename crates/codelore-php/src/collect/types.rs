//! Types, as declarations and doc comments write them.

use codelore_facts::{Draft, Term};

use super::docs::split_outside_brackets;
use super::{Collector, Node, is_name};
use crate::details::Table;

/// The types whose values hold nothing of the repository's.
const PLAIN: &str =
    "int integer float double bool boolean true false string void never resource numeric scalar";
/// Those that say nothing of what a value is.
const OPEN: &str = "mixed object callable array iterable list closure";
const MOST_NESTING: usize = 8;

impl<'source> Collector<'_, 'source> {
    /// A value of the declared type or, where that says little, of the documented one.
    pub(super) fn stated_type(
        &mut self,
        declared: Option<Node<'_, 'source>>,
        documented: Option<&'source str>,
    ) -> Option<Draft> {
        let declared =
            declared.map(|node| self.declared_type(node)).filter(|&it| it != Draft::UNKNOWN);
        let documented = documented.map(|text| self.documented_type(text, MOST_NESTING));
        declared.or(documented.filter(|&it| it != Draft::UNKNOWN))
    }

    pub(super) fn declared_type(&mut self, node: Node<'_, 'source>) -> Draft {
        let Some(first) = node.children().next() else {
            return self.built_in(node.text()).unwrap_or_default();
        };
        if is_name(first) {
            return self.built_in(first.text()).unwrap_or_else(|| {
                let class = self.class_named(first);
                self.drafts.instance(class, &[])
            });
        }
        let parts = Vec::from_iter(node.children().map(|part| self.declared_type(part)));
        self.any_of(&parts)
    }

    /// The class that a name stands for, as `new` and `::` see it.
    pub(super) fn class_named(&mut self, name: Node<'_, 'source>) -> Draft {
        let own = self.class.as_ref().map(|class| class.index);
        match (&*name.text().to_ascii_lowercase(), own) {
            ("self", Some(class)) => {
                let class = self.drafts.definition(class);
                self.mention(class, name)
            }
            ("static", Some(_)) => {
                let this = self.this();
                self.drafts.add(Term::ClassOf(this))
            }
            ("parent", Some(_)) => {
                let this = self.this();
                self.drafts.add(Term::Super(this))
            }
            _ => {
                let class = self.global(name.text(), Table::Class);
                self.mention(class, name)
            }
        }
    }

    pub(super) fn this(&mut self) -> Draft {
        let class = self.class.as_ref().map(|class| class.index);
        class.map_or(Draft::UNKNOWN, |class| self.drafts.add(Term::SelfType(class)))
    }

    /// An array whose values are these.
    pub(super) fn array_of(&mut self, value: Draft) -> Draft {
        if value == Draft::UNKNOWN { value } else { self.drafts.tuple(&[value]) }
    }

    pub(super) fn item_of(&mut self, array: Draft) -> Draft {
        self.drafts.add(Term::Position { of: array, position: 0 })
    }

    fn built_in(&mut self, name: &str) -> Option<Draft> {
        let is_among = |words: &str| words.split(' ').any(|word| word.eq_ignore_ascii_case(name));
        match () {
            _ if is_among("self static $this") => Some(self.this()),
            _ if is_among("null") => Some(Draft::NOTHING),
            _ if is_among(PLAIN) || name.contains('-') => Some(Draft::EXTERNAL),
            _ if is_among(OPEN) => Some(Draft::UNKNOWN),
            _ => None,
        }
    }

    /// A doc comment names no file, so its classes are no references.
    fn documented_type(&mut self, text: &'source str, depth: usize) -> Draft {
        let (text, Some(depth)) = (text.trim().trim_start_matches('?'), depth.checked_sub(1))
        else {
            return Draft::UNKNOWN;
        };
        let parts = Vec::from_iter(split_outside_brackets(text, |sign| "|&".contains(sign)));
        if parts.len() > 1 {
            let parts =
                Vec::from_iter(parts.into_iter().map(|part| self.documented_type(part, depth)));
            return self.any_of(&parts);
        }
        let (name, arguments) =
            text.strip_suffix('>').and_then(|it| it.split_once('<')).unwrap_or((text, ""));
        let is_array =
            ["array", "iterable", "list"].iter().any(|it| name.rsplit('-').next() == Some(it));
        let last = || split_outside_brackets(arguments, |sign| sign == ',').last();
        if let Some(item) = text.strip_suffix("[]").or_else(|| last().filter(|_| is_array)) {
            let item = self.documented_type(item.trim_matches(['(', ')']), depth);
            return self.array_of(item);
        }
        let is_class = name.starts_with(|it: char| it.is_alphabetic() || "\\_".contains(it))
            && name.chars().all(|it| it.is_alphanumeric() || "\\_".contains(it));
        // By custom, such a name is that of a `@template`.
        let is_parameter = name.strip_prefix('T').is_some_and(|rest| {
            rest.is_empty()
                || rest.starts_with(char::is_uppercase) && rest.contains(char::is_lowercase)
        });
        match self.built_in(name) {
            Some(known) => known,
            None if is_class && !is_parameter => {
                let class = self.global(name, Table::Class);
                self.drafts.instance(class, &[])
            }
            None => Draft::UNKNOWN,
        }
    }

    fn any_of(&mut self, parts: &[Draft]) -> Draft {
        let says_nothing = parts.iter().all(|&it| it == Draft::UNKNOWN || it == Draft::NOTHING);
        if says_nothing { Draft::UNKNOWN } else { self.drafts.union(parts) }
    }
}
