//! Vue, Svelte and Astro files, each of which defines one component by its scripts and its template.

use std::collections::BTreeSet;
use std::ops::Range;

use codelore_facts::{Kind, ReferenceKind, Space, Span, Takes, Visibility, paths};
use rustc_hash::FxHashSet;

use super::{Collector, Site};
use crate::syntax::markup::{Markup, Tag};
use crate::syntax::tokens::{Token, TokenKind, Tokens};
use crate::{Form, capitalized};

pub(super) struct Component<'a> {
    source: &'a str,
    pub(super) markup: Markup<'a>,
    is_vue: bool,
    /// The name of each tag as a script would spell it, which for `seat-map` is `SeatMap`.
    tag_names: Vec<String>,
}

impl<'a> Component<'a> {
    pub(super) fn new(path: &str, source: &'a str) -> Option<Component<'a>> {
        let markup = Markup::of_component(path, source)?;
        let is_vue = paths::extension(path) == Some("vue");
        let spelling = |tag: &Tag<'_>| match is_vue && tag.name.contains('-') {
            true => tag.name.split('-').map(capitalized).collect(),
            false => tag.name.to_owned(),
        };
        let tag_names = markup.tags.iter().map(spelling).collect();
        Some(Component { source, markup, is_vue, tag_names })
    }

    /// The expressions of the template, if they see the names of the scripts.
    fn expressions(&self) -> Vec<Range<usize>> {
        let has_setup = self.markup.scripts.iter().any(|it| it.tag.attribute("setup").is_some());
        if self.is_vue && !has_setup && !self.markup.scripts.is_empty() {
            return Vec::new();
        }
        let attributes = self.markup.tags.iter().flat_map(|tag| &tag.attributes);
        let directives = attributes
            .filter(|it| {
                self.is_vue && (it.name.starts_with([':', '@']) || it.name.starts_with("v-"))
            })
            .map(|it| it.value_start..it.value_start + it.value.len());
        directives.chain(self.markup.expressions.iter().cloned()).collect()
    }

    /// The names that the template declares anywhere, by loops, slots, blocks and arrows.
    fn template_locals(&self, expressions: &[Range<usize>]) -> FxHashSet<&'a str> {
        let mut patterns = Vec::new();
        for attribute in self.markup.tags.iter().flat_map(|tag| &tag.attributes) {
            let (name, value) = (attribute.name, attribute.value);
            if name == "v-for" {
                patterns
                    .extend(value.split_once(" in ").or(value.split_once(" of ")).map(|it| it.0));
            } else if name.starts_with('#') || name.starts_with("v-slot") {
                patterns.push(value);
            }
            patterns.extend(name.strip_prefix("let:"));
        }
        for text in expressions.iter().map(|range| &self.source[range.clone()]) {
            let after = |mark| text.split_once(mark).map(|(_, after)| after);
            patterns.extend(match text.split_whitespace().next() {
                Some("#each") => after(" as "),
                Some("#await") => after(" then "),
                Some("#snippet" | ":then" | ":catch") => Some(text),
                Some("@const") => text.split('=').next(),
                _ => text.rsplit_once("=>").and_then(|(head, _)| head.rsplit('(').next()),
            });
        }
        patterns.into_iter().flat_map(Tokens::new).map(|token| token.text).collect()
    }
}

impl<'a> Collector<'a, '_, '_> {
    /// Defines the component around all that follows, and reads its template.
    pub(super) fn component(&mut self, component: &'a Component<'a>, name: &str) {
        let Markup { scripts, tags, .. } = &component.markup;
        let span = Span::new(0, component.source.trim_end().len() as u32);
        let site = Site { span, signature_start: 0, doc: None, visibility: Visibility::Public };
        let index = self.define(name, Kind::Class, site, None);
        let head = scripts.last().map(|script| &script.tag).or(tags.first());
        self.facts.definition_mut(index).signature = head
            .map_or(Span::default(), |tag| Span::new(tag.range.start as u32, tag.range.end as u32));
        let value = self.drafts.definition(index);
        self.export("default", value);
        (self.component, self.context.definition) = (Some(index), Some(index));
        for tag in scripts.iter().map(|script| &script.tag) {
            if let Some(source) = tag.attribute("src").filter(|source| !source.is_empty()) {
                let span = oxc_span::Span::new(tag.range.start as u32, tag.range.end as u32);
                self.import(source, Takes::Everything, Form::Static, span);
            }
        }
        let expressions = component.expressions();
        let locals = component.template_locals(&expressions);
        for (tag, name) in tags.iter().zip(&component.tag_names) {
            let mut words = name.split('.');
            let first = words.next().filter(|first| !locals.contains(first));
            if let Some(first) =
                first.filter(|it| it.starts_with(char::is_uppercase) || name.contains('.'))
            {
                let value = words.fold(self.name(first, Space::Value), |of, name| {
                    self.drafts.member(of, name, Space::Value)
                });
                self.refer(value, ReferenceKind::Call, tag.range.start as u32);
            }
        }
        if component.is_vue {
            let names = component.tag_names.iter().filter(|it| it.starts_with(char::is_uppercase));
            self.details.tags = names.cloned().collect::<BTreeSet<_>>().into_iter().collect();
        }
        for range in expressions {
            self.template_expression(&component.source[range.clone()], range.start, &locals);
        }
    }

    fn template_expression(&mut self, text: &'a str, start: usize, locals: &FxHashSet<&str>) {
        let tokens: Vec<Token<'a>> = Tokens::new(text).collect();
        for (position, token) in tokens.iter().enumerate() {
            let before = position.checked_sub(1).map_or("", |before| tokens[before].text);
            let after = tokens.get(position + 1).map_or("", |after| after.text);
            let is_key = after == ":" && before != "?";
            let is_name = token.kind == TokenKind::Word && !matches!(before, "." | "#" | "@");
            if let [word, open, specifier, close, ..] = tokens[position..]
                && (is_name, word.text, open.text, close.text) == (true, "import", "(", ")")
                && let Some(specifier) = specifier.string()
            {
                let [start, end] = [word.start, close.end()].map(|offset| (start + offset) as u32);
                self.import(
                    specifier,
                    Takes::Module,
                    Form::Dynamic,
                    oxc_span::Span::new(start, end),
                );
            } else if is_name && !is_key && !locals.contains(token.text) {
                let name = self.name(token.text, Space::Value);
                let is_tag = before == "<" && tokens[position - 1].end() == token.start;
                let kind = if after == "(" || is_tag {
                    ReferenceKind::Call
                } else {
                    ReferenceKind::Mention
                };
                self.refer(name, kind, (start + token.start) as u32);
            }
        }
    }
}
