//! How a collector writes down [`Facts`].

use rustc_hash::FxHashMap;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use crate::LineIndex;
use crate::facts::{Definition, DefinitionIndex, Facts, Import, ImportIndex, Name, Problem, Span};
use crate::namesakes;
use crate::scanner::Syntax;
use crate::script::Script;

/// One error often causes many more, and only the first few help.
const MOST_PROBLEMS: usize = 5;

pub struct FactsBuilder<'source> {
    /// A collector writes it only if [`Script::is_wanted`].
    pub script: Script,
    source: &'source str,
    lines: LineIndex,
    /// For each line of the source, the line of the file that holds it. Empty if they are the same.
    pub(crate) file_lines: &'source [u32],
    facts: Facts,
    /// Keyed by hash, so that a name is looked up without being copied.
    names: FxHashMap<u64, Name>,
}

impl<'source> FactsBuilder<'source> {
    pub(crate) fn new(source: &'source str) -> Self {
        let expected = source.len() / 96;
        FactsBuilder {
            script: Script::default(),
            source,
            lines: LineIndex::new(source),
            file_lines: &[],
            facts: Facts::default(),
            names: FxHashMap::with_capacity_and_hasher(expected, Default::default()),
        }
    }

    pub fn source(&self) -> &'source str {
        self.source
    }

    /// What has been written down so far.
    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    pub(crate) fn facts_mut(&mut self) -> &mut Facts {
        &mut self.facts
    }

    /// From 1.
    pub fn line_of(&self, offset: u32) -> u32 {
        self.file_line(self.lines.line_of(offset))
    }

    fn file_line(&self, line: u32) -> u32 {
        self.file_lines.get(line as usize - 1).copied().unwrap_or(line)
    }

    pub fn name(&mut self, text: &str) -> Name {
        let mut key = xxh3_64(text.as_bytes());
        while let Some(&name) = self.names.get(&key) {
            if self.facts.name(name) == text {
                return name;
            }
            key = key.wrapping_add(1);
        }
        let name = Name(self.facts.name_ends.len() as u32);
        self.facts.name_text.push_str(text);
        self.facts.name_ends.push(self.facts.name_text.len() as u32);
        self.names.insert(key, name);
        name
    }

    /// Adds a definition, after its parent.
    pub fn define(&mut self, definition: Definition) -> DefinitionIndex {
        self.facts.definitions.push(definition);
        DefinitionIndex(self.facts.definitions.len() as u32 - 1)
    }

    pub fn definition_mut(&mut self, index: DefinitionIndex) -> &mut Definition {
        &mut self.facts.definitions[index.0 as usize]
    }

    pub fn import(&mut self, mut import: Import) -> ImportIndex {
        import.line = self.line_of(import.span.start);
        self.facts.imports.push(import);
        ImportIndex(self.facts.imports.len() as u32 - 1)
    }

    pub fn import_mut(&mut self, index: ImportIndex) -> &mut Import {
        &mut self.facts.imports[index.0 as usize]
    }

    pub fn problem(&mut self, offset: u32, message: impl Into<String>) {
        if self.facts.problems.len() < MOST_PROBLEMS {
            let line = self.line_of(offset);
            self.facts.problems.push(Problem { line, message: message.into() });
        }
    }

    pub fn set_doc(&mut self, doc: Span) {
        self.facts.doc = Some(doc);
    }

    pub fn set_script_part(&mut self, part: Span) {
        let lines = [part.start, part.end].map(|offset| self.line_of(offset));
        self.facts_mut().script_part = Some((part, lines));
    }

    pub fn set_package(&mut self, package: &str) {
        self.facts.package = Some(self.name(package));
    }

    /// Keeps what only this language's resolver needs: see `Facts::details`.
    pub fn set_details(&mut self, details: &impl Serialize) {
        self.facts.details = postcard::to_stdvec(details).unwrap_or_default();
    }

    pub(crate) fn finish(mut self, syntax: &Syntax) -> Facts {
        for index in 0..self.facts.definitions.len() {
            let Definition { parent, span, .. } = self.facts.definitions[index];
            let in_test = parent.is_some_and(|parent| self.facts.definition(parent).is_test);
            let lines = self.lines.lines_of(span).map(|line| self.file_line(line));
            let definition = &mut self.facts.definitions[index];
            definition.is_test |= in_test;
            definition.lines = lines;
        }
        namesakes::tell_apart(&mut self, syntax);
        self.facts.problems.sort_by_key(|problem| problem.line);
        let last = self.file_lines.iter().max();
        self.facts.line_count = last.copied().unwrap_or(self.lines.line_count());
        self.facts
    }
}
