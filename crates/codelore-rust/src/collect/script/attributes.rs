//! Attributes and derives, as decorators.
//!
//! In `#[name(flag, key = value, group(word, inner = 1), "text")]`, the flag is the keyword `flag`
//! with the value `true`, and the group is a keyword whose value is a list. In that list a word in
//! lower case is a string, and a key with its value is a record.

use std::ops::Range;

use codelore_facts::Op;
use ra_ap_parser::{T, TopEntryPoint};

use super::Writer;
use crate::collect::attributes::{MOST_NESTING, is_inert};
use crate::collect::is_capitalized;
use crate::syntax::Tree;

impl Writer<'_> {
    pub(super) fn decorators(&mut self, start: usize) {
        self.attributes_at(start).into_iter().for_each(|inside| self.attribute(inside, 0));
    }

    /// The tokens between the brackets of each attribute that stands at `start`.
    pub(super) fn attributes_at(&self, mut start: usize) -> Vec<Range<usize>> {
        let (tokens, mut all) = (self.tokens, Vec::new());
        while tokens.kind(start) == T![#] && tokens.kind(start + 1) == T!['['] {
            all.push(tokens.inside(start + 1));
            start = tokens.after(start + 1);
        }
        all
    }

    fn attribute(&mut self, inside: Range<usize>, nesting: u32) {
        let parts = self.tokens.comma_separated(self.tokens.inside(inside.start + 1));
        match self.tokens.word(inside.start) {
            "cfg_attr" if nesting < MOST_NESTING => {
                parts.skip(1).for_each(|part| self.attribute(part, nesting + 1))
            }
            "derive" => parts.for_each(|part| self.decorator(part)),
            name if name == "cfg" || is_inert(name) => {}
            _ => self.decorator(inside),
        }
    }

    fn decorator(&mut self, at: Range<usize>) {
        let tokens = self.tokens;
        let names = tokens.path_at(at.start);
        let Some(&last) = names.last() else { return };
        self.node(Op::Decorator, at.clone(), |this| {
            this.node(Op::Call, at.clone(), |this| {
                // The reference at the name is narrowed to our functions, so the path is at its
                // end.
                let (span, offset) = (tokens.span_of(at.start..last + 1), tokens.span(last).end);
                let text = this.dotted(&names);
                this.script.close_named(this.script.mark(), Op::Name, span, &text, offset);
                this.attribute_arguments(last + 1..at.end, 0);
            })
        });
    }

    /// `rest` is what follows a name: nothing, `= value` or `(arguments)`.
    fn attribute_arguments(&mut self, rest: Range<usize>, nesting: u32) {
        match self.tokens.kind(rest.start) {
            _ if rest.is_empty() || nesting > MOST_NESTING => {}
            T![=] => self.attribute_value(rest.start + 1..rest.end),
            _ => (self.tokens.comma_separated(self.tokens.inside(rest.start)))
                .for_each(|part| self.attribute_argument(part, nesting)),
        }
    }

    fn attribute_argument(&mut self, part: Range<usize>, nesting: u32) {
        let (name, rest) = (part.start, part.start + 1..part.end);
        let is_word = self.tokens.word(name).starts_with(char::is_alphabetic)
            && !self.tokens.kind(name).is_literal()
            && !matches!(self.tokens.kind(name), T![true] | T![false]);
        let keyword = |this: &mut Self| {
            this.worded(Op::Keyword, part.clone(), name, |this| {
                match this.tokens.kind(rest.start) {
                    _ if rest.is_empty() => this.leaf(Op::Constant, part.clone(), "true"),
                    T![=] => this.attribute_value(rest.start + 1..rest.end),
                    _ => this.node(Op::List, rest.clone(), |this| {
                        this.attribute_arguments(rest.clone(), nesting + 1)
                    }),
                }
            })
        };
        let has_value = matches!(self.tokens.kind(rest.start), T![=] | T!['(']);
        match (is_word && (rest.is_empty() || has_value), nesting) {
            (false, _) => self.attribute_value(part),
            (true, 0) => keyword(self),
            _ if rest.is_empty() && is_capitalized(self.tokens.word(name)) => {
                self.attribute_value(part)
            }
            _ if rest.is_empty() => self.leaf(Op::Text, part, self.tokens.word(name)),
            _ => self.node(Op::Record, part.clone(), keyword),
        }
    }

    fn attribute_value(&mut self, range: Range<usize>) {
        match Tree::parse_exactly(self.tokens, range.clone(), TopEntryPoint::Expr) {
            Some(tree) => self.expression(tree.root()),
            None => self.leaf(Op::Unknown, range, ""),
        }
    }
}
