//! The code that a model is shown, and which of its symbols may be cited.

use std::collections::BTreeMap;

use codelore_context::pack::{Pack, PackedFile};
use codelore_lang::{FileId, Kind, SymbolId};
use codelore_llm::{count_tokens, schema};
use codelore_pages::anchor::Anchor;
use codelore_pages::drift::CurrentCode;
use codelore_text::secrets;
use serde_json::Value;

const MOST_CITATIONS: usize = 4;

pub struct Exhibit<'a> {
    pub code: &'a CurrentCode<'a>,
    /// The pack.
    pub text: String,
    /// In the order of the pack.
    pub symbols: Vec<Citable>,
    /// Those of which statements outside any definition are shown. They are cited by their paths.
    pub files: Vec<FileId>,
}

pub struct Citable {
    pub symbol: SymbolId,
    /// Its qualified name, or its whole id if another in the pack has that name.
    pub label: String,
}

impl<'a> Exhibit<'a> {
    pub fn new(code: &'a CurrentCode<'a>, pack: Pack) -> Exhibit<'a> {
        let (repo, mut symbols) = (code.repo, Vec::new());
        for packed in &pack.files {
            let is_shown = |line: &u32| packed.shown.iter().any(|it| it.contains(line));
            for (symbol, definition) in repo.symbols_of(packed.file) {
                let lines = definition.lines[0]..=definition.lines[1];
                let Some(before) = lines
                    .clone()
                    .any(|it| is_shown(&it))
                    .then(|| code.text(packed.file))
                    .flatten()
                    .and_then(|it| it.get(..definition.signature.start as usize))
                else {
                    continue;
                };
                let signature_line =
                    before.bytes().filter(|&byte| byte == b'\n').count() as u32 + 1;
                if definition.kind == Kind::Implementation || !is_shown(&signature_line) {
                    continue;
                }
                // What did not parse has no hash to rest on.
                let label = repo.qualified_name(symbol);
                symbols.extend(code.anchor(symbol).map(|_| Citable { symbol, label }));
            }
        }
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        symbols.iter().for_each(|it| *counts.entry(it.label.clone()).or_default() += 1);
        for citable in symbols.iter_mut().filter(|it| counts[&it.label] > 1) {
            citable.label = repo.id(citable.symbol);
        }
        let files =
            pack.files.iter().filter(|it| shows_statements(code, it)).map(|it| it.file).collect();
        Exhibit { code, text: pack.text, symbols, files }
    }

    pub fn empty(code: &'a CurrentCode<'a>) -> Exhibit<'a> {
        Exhibit { code, text: String::new(), symbols: Vec::new(), files: Vec::new() }
    }

    /// For a prompt.
    pub fn quoted(&self) -> String {
        let labels: Vec<&str> = self.labels().collect();
        format!("{}<symbols>\n{}\n</symbols>\n", element("code", "", &self.text), labels.join(", "))
    }

    /// A list of citations, which may also name `others`.
    pub fn schema(&self, others: impl Iterator<Item = String>) -> Value {
        schema::at_most(
            MOST_CITATIONS,
            schema::one_of(self.labels().map(str::to_owned).chain(others)),
        )
    }

    /// The symbol that a model means by a label, an id, or a name that only one symbol has.
    pub fn find(&self, cited: &str) -> Option<&Citable> {
        let cited = cited.trim().trim_matches('`').trim_end_matches("()").replace("::", ".");
        let is_exact = |it: &&Citable| it.label == cited || self.code.repo.id(it.symbol) == cited;
        let mut by_name = self.symbols.iter().filter(|it| self.code.repo.name(it.symbol) == cited);
        self.symbols
            .iter()
            .find(is_exact)
            .or_else(|| by_name.next().filter(|_| by_name.next().is_none()))
    }

    pub fn find_file(&self, cited: &str) -> Option<FileId> {
        self.code.repo.file_at(cited.trim().trim_matches('`')).filter(|it| self.files.contains(it))
    }

    /// All of a symbol, as it is written.
    pub fn source(&self, symbol: SymbolId) -> &'a str {
        self.code
            .text(symbol.file)
            .map_or("", |text| self.code.repo.definition(symbol).span.of(text))
    }

    /// Fields may be cited, but are too many to list.
    fn labels(&self) -> impl Iterator<Item = &str> {
        let is_listed = |it: &&Citable| {
            !matches!(self.code.repo.definition(it.symbol).kind, Kind::Field | Kind::Variant)
        };
        let paths = self.files.iter().map(|&file| self.code.repo.path(file));
        self.symbols.iter().filter(is_listed).map(|it| it.label.as_str()).chain(paths)
    }
}

/// What changed definitions were when these anchors were written, as far as git has that.
pub fn as_they_were<'a>(
    code: &CurrentCode<'_>,
    anchors: impl Iterator<Item = &'a Anchor>,
    mut budget: usize,
) -> String {
    let (mut seen, mut text) = (Vec::new(), String::new());
    for anchor in anchors {
        let old = (!seen.contains(&anchor)).then(|| code.as_it_was(anchor)).flatten();
        seen.push(anchor);
        if let Some(old) = old
            && let Some(left) = budget.checked_sub(count_tokens(&old))
        {
            text += &element(
                "before",
                &format!(" of={:?}", anchor.target.to_string()),
                &secrets::mask(&old),
            );
            budget = left;
        }
    }
    text
}

/// Imports and comments say nothing that a sentence could rest on.
fn shows_statements(code: &CurrentCode<'_>, packed: &PackedFile) -> bool {
    let facts = code.repo.facts(packed.file);
    let is_shown = |line: u32| packed.shown.iter().any(|it| it.contains(&line));
    let is_declared = |line: u32| {
        facts.definitions.iter().any(|it| (it.lines[0]..=it.lines[1]).contains(&line))
            || facts.imports.iter().any(|it| it.line == line)
    };
    let acts = |text: &str| {
        let text = text.trim_start();
        text.starts_with(char::is_alphabetic)
            && text.contains(['(', '='])
            && !text.starts_with("import")
    };
    let text = code.text(packed.file).filter(|_| code.repo.source(packed.file).is_some());
    text.unwrap_or_default()
        .lines()
        .zip(1..)
        .any(|(text, line)| is_shown(line) && acts(text) && !is_declared(line))
}

/// Material for a prompt, which cannot end its own element.
pub fn element(name: &str, attributes: &str, text: &str) -> String {
    let text = text.replace(&format!("</{name}"), &format!("<\\/{name}"));
    format!("<{name}{attributes}>\n{}\n</{name}>\n", text.trim_end())
}
