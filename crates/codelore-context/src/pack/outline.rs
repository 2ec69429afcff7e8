//! The lines that declare things: imports, exports and signatures.

use std::ops::Range;

use codelore_lang::{Definition, DefinitionIndex, Facts, Language, Span, Visibility};

use super::sheet::{Lines, Sheet};
use crate::search::passages::{self, Passage};

pub(super) struct Outliner<'a> {
    sheet: &'a Sheet<'a>,
    facts: &'a Facts,
    language: Option<Language>,
}

/// A longer signature holds data, such as a decorator's table or a default value.
const LONGEST_SIGNATURE: usize = 16;
const LONGEST_SUMMARY: usize = 3;
/// A value of no more lines is shown, since a mark for it would save nothing.
const LONGEST_VALUE: usize = 2;

impl<'a> Outliner<'a> {
    pub(super) fn new(sheet: &'a Sheet<'a>, facts: &'a Facts) -> Outliner<'a> {
        Outliner { sheet, facts, language: Language::of_facts(sheet.path, facts) }
    }

    /// A file's imports, exports and signatures.
    pub(super) fn file(&self) -> Lines {
        let mut lines = self.imports_and_exports();
        lines.extend(self.members(None).into_iter().flat_map(|it| self.signature(it)));
        lines
    }

    /// A definition with the start of its documentation, and the signatures of its members.
    pub(super) fn definition(&self, index: DefinitionIndex) -> Lines {
        let mut lines = self.declaration(index);
        lines.extend(self.members(Some(index)).into_iter().flat_map(|it| self.signature(it)));
        lines
    }

    /// A signature with the start of its documentation, inside the signatures around it.
    pub(super) fn declaration(&self, index: DefinitionIndex) -> Lines {
        let mut lines = self.context(Some(index));
        lines.extend(self.summary(self.facts.definition(index).doc));
        lines
    }

    /// All of a definition, inside the signatures around it.
    pub(super) fn in_full(&self, index: DefinitionIndex) -> Lines {
        let mut lines = self.context(Some(index));
        lines.push(self.lines(index));
        lines
    }

    /// A passage inside the signatures around it. Of a long comment, the start may do.
    pub(super) fn passage(&self, passage: &Passage, is_unabridged: bool) -> Lines {
        let Passage { lines: all, definition, long_comment, .. } = passage.clone();
        let mut lines = self.context(definition);
        match definition.filter(|_| !is_unabridged && !long_comment.is_empty()) {
            None => lines.push(all),
            Some(definition) => {
                lines.extend(self.summary(self.facts.definition(definition).doc));
                lines.extend([all.start..long_comment.start, long_comment.end..all.end]);
            }
        }
        lines
    }

    /// The lines of a definition, or of the file.
    pub(super) fn extent(&self, index: Option<DefinitionIndex>) -> Range<usize> {
        index.map_or(0..self.sheet.line_count(), |index| self.lines(index))
    }

    /// The lines of a README or a manifest, without logos, badges and the comment that opens it.
    pub(super) fn substance(&self) -> Lines {
        const ORNAMENTS: &[&str] = &[
            "[![",
            "![",
            "<img",
            "<a ",
            "<p ",
            "</",
            "<div",
            "<picture",
            "<source",
            ".. image::",
            ".. |",
            ":target:",
            ":alt:",
        ];
        let is_xml = self.sheet.path.ends_with(".xml");
        let is_ornament = |line: &str| {
            let is_link_target = line.starts_with('[') && line.contains("]: ");
            !is_xml && (is_link_target || ORNAMENTS.iter().any(|it| line.starts_with(it)))
        };
        let lines = self.sheet.source.lines().map(str::trim).enumerate();
        let lines =
            lines.skip_while(|it| self.sheet.path.ends_with(".toml") && it.1.starts_with('#'));
        let kept = lines.filter(|(_, line)| !line.is_empty() && !is_ornament(line));
        kept.map(|(line, _)| line..line + 1).collect()
    }

    /// A key that sorts outer and public definitions first, and tests last.
    pub(super) fn prominence(&self, index: DefinitionIndex) -> impl Ord + use<> {
        let definition = self.facts.definition(index);
        let is_private = definition.visibility == Visibility::Private;
        (definition.is_test, is_private, self.facts.ancestry(index).count())
    }

    fn lines(&self, index: DefinitionIndex) -> Range<usize> {
        let lines = self.sheet.line_index.lines_of(self.facts.definition(index).span);
        passages::lines_of(lines, self.sheet.line_count())
    }

    /// The signatures of a definition and of those around it.
    pub(super) fn context(&self, index: Option<DefinitionIndex>) -> Lines {
        let ancestry = index.into_iter().flat_map(|index| self.facts.ancestry(index));
        ancestry.flat_map(|it| self.signature(it)).collect()
    }

    /// The definitions that can be reached through `outer`, or through the file, at any depth.
    pub(super) fn members(&self, outer: Option<DefinitionIndex>) -> Vec<DefinitionIndex> {
        if outer.is_some_and(|outer| !self.facts.definition(outer).kind.has_members()) {
            return Vec::new();
        }
        let mut is_member = vec![false; self.facts.definitions.len()];
        let members = self.facts.indexed_definitions().filter(|(index, definition)| {
            is_member[index.0 as usize] = match definition.parent {
                None => outer.is_none(),
                Some(parent) => {
                    (Some(parent) == outer || is_member[parent.0 as usize])
                        && self.facts.definition(parent).kind.has_members()
                        && !self.is_in_method(definition)
                }
            };
            is_member[index.0 as usize]
        });
        members.map(|(index, _)| index).collect()
    }

    /// Python and JavaScript declare fields by assigning to them in a method.
    fn is_in_method(&self, definition: &Definition) -> bool {
        let text = definition.span.of(&self.sheet.source);
        let prefixes =
            self.language.map_or(&[][..], |language| language.customs().own_field_prefixes);
        definition.kind.is_data() && prefixes.iter().any(|prefix| text.starts_with(prefix))
    }

    /// The first sentence or two of a comment, with its last line if that is what closes it.
    pub(super) fn summary(&self, doc: Option<Span>) -> Lines {
        let Some(doc) = doc else { return Lines::new() };
        let (text, lines) = (doc.of(&self.sheet.source).trim_end(), self.lines_of(doc));
        let has_words = |line: &&str| line.contains(char::is_alphanumeric);
        let opening = text.lines().take_while(|line| !has_words(line)).count();
        let length = text.lines().skip(opening).take_while(has_words).take(LONGEST_SUMMARY).count();
        let is_closed = text.ends_with("*/") || !text.starts_with(['/', '#']);
        vec![
            lines.start..lines.start + opening + length,
            lines.end - usize::from(is_closed)..lines.end,
        ]
    }

    /// From the decorators up to the body, and the bracket that closes the body.
    fn signature(&self, index: DefinitionIndex) -> Lines {
        let (definition, source) = (self.facts.definition(index), &self.sheet.source);
        let (all, mut head) = (self.lines(index), self.lines_of(definition.signature));
        let doc = definition.doc.filter(|doc| doc.start < definition.signature.start);
        let start = doc.map_or(all.start, |doc| self.lines_of(doc).end).min(head.start);
        if head.start - start < LONGEST_SIGNATURE {
            head.start = start;
        }
        let body = definition.body.filter(|body| body.of(source).starts_with(['{', '[', '(']));
        head.end = head.end.max(body.map_or(0, |body| self.sheet.line_of(body.start) + 1));
        head.end = head.end.min(head.start + 2 * LONGEST_SIGNATURE);
        if definition.kind.is_data()
            && definition.kind.has_members()
            && all.end <= head.end + LONGEST_VALUE
        {
            head.end = all.end;
        }
        let last_line =
            definition.span.of(source).trim_end().rsplit('\n').next().unwrap_or_default();
        let is_closed = last_line.trim_start().starts_with(['}', ']', ')'])
            && (self.language.is_some_and(Language::has_braces)
                || definition.kind.is_data() && definition.kind.has_members());
        vec![head, all.end.saturating_sub(usize::from(is_closed))..all.end]
    }

    pub(super) fn imports_and_exports(&self) -> Lines {
        let openings =
            self.language.map_or(&[][..], |language| language.customs().heading_statements);
        let mut is_defined = vec![false; self.sheet.line_count()];
        for (index, _) in self.facts.indexed_definitions().filter(|(_, it)| it.parent.is_none()) {
            is_defined[self.lines(index)].fill(true);
        }
        let imports = self.facts.imports.iter().map(|import| self.lines_of(import.span));
        let mut lines: Lines =
            imports.filter(|it| is_defined.get(it.start) == Some(&false)).collect();
        // The facts do not say where these statements are. Each runs until its brackets are closed.
        let mut depth = 0;
        for (line, text) in self.sheet.source.lines().enumerate() {
            if depth > 0
                || !is_defined[line] && openings.iter().any(|opening| text.starts_with(opening))
            {
                depth += text.matches(['(', '[', '{']).count();
                depth = depth.saturating_sub(text.matches([')', ']', '}']).count());
                lines.extend((!is_defined[line]).then_some(line..line + 1));
            }
        }
        lines
    }

    fn lines_of(&self, span: Span) -> Range<usize> {
        let length = span.of(&self.sheet.source).trim_end().len() as u32;
        self.sheet.line_of(span.start)
            ..self.sheet.line_of(span.start + length.saturating_sub(1)) + 1
    }
}
