//! The types that a JavaScript file declares in its comments. TypeScript ignores these in its own.

use codelore_facts::{
    DefinitionIndex, Draft, Kind, ScopeId, ScopeKind, Space, Takes, Term, Visibility,
};
use oxc_span::Span;

use super::comments::{Doc, declares_type};
use super::types::Arguments;
use super::{Collector, Site, span_of};
use crate::Form;
use crate::syntax::tokens::{Token, TokenKind, Tokens, is_word_byte};

/// What the tags of a comment say about the code below it.
#[derive(Default)]
pub(super) struct Tags<'a> {
    pub(super) declared: Option<Draft>,
    pub(super) parameters: Vec<(&'a str, Draft)>,
    pub(super) returns: Option<Draft>,
    pub(super) this: Option<Draft>,
    pub(super) extends: Draft,
    pub(super) implements: Vec<Draft>,
}

/// `@keyword {type} name and more`.
struct Tag<'a> {
    keyword: &'a str,
    written_type: Option<Span>,
    name: &'a str,
    /// From the `@` to the end of the name.
    span: Span,
    /// What follows the type, up to the next tag.
    rest: &'a str,
}

impl<'a> Collector<'a, '_, '_> {
    /// Reads the comment of a definition or a statement. Its `@template` tags go to `generic`.
    pub(super) fn tags(&mut self, doc: Option<Doc>, generic: Option<DefinitionIndex>) -> Tags<'a> {
        doc.map(|doc| self.read_comment(doc.position, generic)).unwrap_or_default()
    }

    /// The type in `/** @type {Cart} */ (value)`.
    pub(super) fn cast_before(&mut self, start: u32) -> Option<Draft> {
        if !self.comments.has_unread_before(start) || self.source_type.is_typescript() {
            return None;
        }
        self.tags(self.comments.doc_before(start), None).declared
    }

    /// Reads the comments above `start`, but for the one that documents what starts there.
    pub(super) fn read_comments_above(&mut self, start: u32) {
        if self.source_type.is_javascript() && self.comments.has_unread_before(start) {
            let doc = self.comments.doc_before(start);
            self.read_comments_before(doc.map_or(start, |doc| doc.span.start));
        }
    }

    /// Reads the comments that nothing has asked for, as they may still name types and modules.
    pub(super) fn read_comments_before(&mut self, end: u32) {
        while let Some(position) = self.comments.next_before(end) {
            self.read_comment(position, None);
        }
    }

    fn read_comment(&mut self, position: usize, generic: Option<DefinitionIndex>) -> Tags<'a> {
        let comment = self.comments.take_jsdoc(position);
        let Some(span) = comment.filter(|_| self.source_type.is_javascript()) else {
            return Tags::default();
        };
        let (doc, scope) = (Doc { span, position }, self.scope());
        if scope == ScopeId::FILE || declares_type(span.of(self.code)) {
            self.scoped(ScopeKind::Block, |this| this.read_tags(doc, scope, None))
        } else {
            self.read_tags(doc, scope, generic)
        }
    }

    /// `scope` is the one around the comment.
    fn read_tags(
        &mut self,
        doc: Doc,
        scope: ScopeId,
        generic: Option<DefinitionIndex>,
    ) -> Tags<'a> {
        let (mut tags, mut templates, outer) =
            (Tags::default(), Vec::new(), self.context.definition);
        let (mut typedef, mut callback, mut fields) = (None, None, Vec::new());
        for tag in split_tags(doc.span.of(self.code), doc.span.start) {
            let mut written = || tag.written_type.map(|span| self.jsdoc_type(span));
            match tag.keyword {
                "typedef" | "callback" if !tag.name.is_empty() => {
                    self.context.definition = outer;
                    typedef = self.typedef(&tag, doc, scope);
                    callback = callback.or(typedef.filter(|_| tag.keyword == "callback"));
                    self.context.definition = typedef.or(outer);
                }
                "property" | "prop" if let Some(owner) = typedef => self.typedef_field(owner, &tag),
                "import" => self.import_tag(&tag, scope),
                "template" => templates.push((tag.rest, written().unwrap_or_default())),
                "param" | "arg" | "argument" => match (written(), tag.name.split_once('.')) {
                    (Some(value), None) => tags.parameters.push((tag.name, value)),
                    (Some(value), Some((_, name))) => {
                        fields.push((
                            tags.parameters.len(),
                            self.drafts.add(Term::Keyword { name, value }),
                        ));
                    }
                    (None, _) => {}
                },
                "type" => tags.declared = written(),
                "returns" | "return" => tags.returns = written(),
                "this" => tags.this = written(),
                "extends" | "augments" => tags.extends = written().unwrap_or_default(),
                "implements" => tags.implements.extend(written()),
                "property" | "prop" | "satisfies" | "throws" => _ = written(),
                _ => {}
            }
        }
        // `@param options.name` gives a field to the parameter above it.
        for run in fields.chunk_by(|a, b| a.0 == b.0) {
            if let Some(parameter) = tags.parameters[..run[0].0].last_mut() {
                parameter.1 = self.record(&run.iter().map(|field| field.1).collect::<Arguments>());
            }
        }
        for (names, bound) in templates {
            for part in names.lines().next().unwrap_or_default().split(',') {
                let name = first_name(part.trim_start().trim_start_matches('['));
                self.bind_type_parameter(name, bound, Draft::UNKNOWN, typedef.or(generic));
            }
        }
        if let Some(index) = callback.filter(|_| callback == typedef) {
            let parameters: Arguments =
                tags.parameters.iter().map(|parameter| parameter.1).collect();
            self.drafts.typing(index).yields =
                self.function_value(&parameters, tags.returns.unwrap_or_default());
        }
        tags
    }

    /// A `@typedef` of an imported type is only an import, and makes no definition.
    fn typedef(&mut self, tag: &Tag<'a>, doc: Doc, scope: ScopeId) -> Option<DefinitionIndex> {
        let written = tag.written_type.map_or("", |span| self.text(span)).trim();
        let is_import = written.starts_with("import(") && !written.contains(['|', '&', '[']);
        let index = (!is_import).then(|| {
            let is_object = matches!(written, "object" | "Object");
            let site = Site { doc: Some(doc), ..tag_site(tag, doc.span) };
            let index =
                self.define(tag.name, if is_object { Kind::Type } else { Kind::Alias }, site, None);
            self.facts.definition_mut(index).signature = span_of(tag.span);
            index
        });
        let value = self.nested(|this| {
            this.context.definition = index.or(this.context.definition);
            tag.written_type.map_or(Draft::UNKNOWN, |span| this.jsdoc_type(span))
        });
        let named = match (index, self.drafts.node(value)) {
            (Some(index), _) => {
                self.drafts.typing(index).yields = value;
                self.drafts.definition(index)
            }
            (None, Some(Term::Instance(class))) => class,
            (None, _) => value,
        };
        if self.drafts.scopes.latest_in(scope, tag.name, Space::Type).is_none() {
            self.drafts.scopes.bind_in(scope, tag.name, Space::Type, named, true);
        }
        if scope == ScopeId::FILE {
            self.export(tag.name, named);
        }
        index
    }

    fn typedef_field(&mut self, owner: DefinitionIndex, tag: &Tag<'a>) {
        let is_own = !tag.name.is_empty() && !tag.name.contains('.');
        let site = tag_site(tag, span_of(tag.span));
        let field = is_own.then(|| self.define(tag.name, Kind::Field, site, None));
        let written = tag.written_type;
        let value =
            self.inside(field.unwrap_or(owner), |this| written.map(|it| this.jsdoc_type(it)));
        if let Some((field, value)) = field.zip(value) {
            self.drafts.typing(field).yields = value;
        }
    }

    /// Reads `@import Default, { Name as Local } from "module"`.
    fn import_tag(&mut self, tag: &Tag<'a>, scope: ScopeId) {
        let braces = tag.written_type.map_or("", |span| self.text(span));
        let tokens: Vec<Token<'a>> = Tokens::new(tag.rest).collect();
        let Some(end) = tokens.iter().position(|token| token.string().is_some()) else { return };
        let specifier = tokens[end].string().unwrap_or_default();
        let outside = &tag.rest[..tokens[end.saturating_sub(1)].start];
        let (default, listed) = outside.split_once('{').unwrap_or((outside, braces));
        let entries =
            std::iter::once((default, true)).chain(listed.split(',').map(|it| (it, false)));
        for (entry, is_default) in entries {
            let words = Tokens::new(entry).filter(|token| token.kind == TokenKind::Word);
            let (name, local) = match words.map(|token| token.text).collect::<Vec<_>>()[..] {
                ["as", local] => (None, local),
                [local] if is_default => (Some("default"), local),
                [local] => (Some(local), local),
                [name, "as", local] => (Some(name), local),
                _ => continue,
            };
            let takes = name.map_or(Takes::Module, |name| Takes::Name(self.facts.name(name)));
            let import = self.import(specifier, takes, Form::Type, tag.span);
            self.bind_import(scope, local, import);
        }
    }
}

fn tag_site(tag: &Tag<'_>, span: codelore_facts::Span) -> Site {
    Site { span, signature_start: tag.span.start, doc: None, visibility: Visibility::Public }
}

/// The tags of a comment that starts at `start`.
fn split_tags(comment: &str, start: u32) -> impl Iterator<Item = Tag<'_>> {
    let comment = comment.strip_suffix("*/").unwrap_or(comment);
    let mut starts = memchr::memchr_iter(b'@', comment.as_bytes())
        .filter(|&at| comment[..at].ends_with([' ', '\t', '\n', '*']))
        .peekable();
    std::iter::from_fn(move || {
        let at = starts.next()?;
        let end = starts.peek().copied().unwrap_or(comment.len());
        let offset_of = |rest: &str| start + (end - rest.len()) as u32;
        let keyword = first_name(&comment[at + 1..end]);
        let mut rest = comment[at + 1 + keyword.len()..end].trim_start();
        let written_type = closing_brace(rest).map(|brace| {
            let span = Span::sized(offset_of(rest) + 1, brace as u32 - 1);
            rest = &rest[brace + 1..];
            span
        });
        let from_name = rest.trim_start_matches([' ', '\t', '\n', '*', '[']);
        let name = first_name(from_name);
        let after_name = &from_name[name.len()..];
        let name_end = offset_of(after_name.strip_prefix(']').unwrap_or(after_name));
        Some(Tag {
            keyword,
            written_type,
            name,
            span: Span::new(start + at as u32, name_end),
            rest,
        })
    })
}

/// Where the brace that starts `text` is closed.
fn closing_brace(text: &str) -> Option<usize> {
    let mut depth = 0;
    text.starts_with('{').then_some(())?;
    text.bytes().position(|byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    })
}

fn first_name(text: &str) -> &str {
    &text[..text.bytes().take_while(|&byte| is_word_byte(byte) || byte == b'.').count()]
}
