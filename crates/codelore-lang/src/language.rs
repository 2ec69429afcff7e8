//! How a file finds its language.

use std::ops::Range;

use codelore_facts::{
    CanonicalFile, Customs, Definition, Dialect, Facts, Fingerprint, Frontend, Outline, Shade,
    Span, paths, prose,
};
use serde::{Deserialize, Serialize};

use crate::FRONTENDS;

/// The language of a source file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Language {
    family: u8,
    dialect: u8,
}

impl Language {
    /// The language that a file's name announces.
    pub fn of(path: &str) -> Option<Language> {
        Language::with_extension(paths::extension(path)?)
    }

    /// The language of a file that starts with `text`. A program with no extension says it there.
    pub fn of_text(path: &str, text: &str) -> Option<Language> {
        let implied = || FRONTENDS.iter().find_map(|it| it.implied_extension(path, text));
        Language::with_extension(paths::extension(path).or_else(implied)?)
    }

    /// The language of a file whose facts are known.
    pub fn of_facts(path: &str, facts: &Facts) -> Option<Language> {
        Language::with_extension(facts.extension(path)?)
    }

    fn with_extension(extension: &str) -> Option<Language> {
        Language::all().find(|language| language.dialect().extensions.contains(&extension))
    }

    pub fn all() -> impl Iterator<Item = Language> {
        (0..).zip(FRONTENDS).flat_map(|(family, frontend)| {
            (0..).zip(frontend.dialects).map(move |(dialect, _)| Language { family, dialect })
        })
    }

    /// The lower-case name, as in JSON and on a Markdown fence.
    pub fn name(self) -> &'static str {
        self.dialect().name
    }

    /// The name as people write it.
    pub fn title(self) -> &'static str {
        self.dialect().title
    }

    /// What starts a comment that runs to the end of the line.
    pub fn line_comment(self) -> &'static str {
        self.frontend().syntax.line_comment
    }

    /// Whether blocks end in a bracket, and not where their indentation does.
    pub fn has_braces(self) -> bool {
        !self.frontend().syntax.has_significant_indentation
    }

    pub fn customs(self) -> &'static Customs {
        &self.frontend().customs
    }

    /// Whether importing a file runs it, so that a loop of imports can fail.
    pub fn runs_imports(self) -> bool {
        self.frontend().customs.runs_imports
    }

    /// Whether loading a file runs code in those that it imports.
    pub fn loads_imports(self) -> bool {
        self.runs_imports() || !self.customs().unwritten.load_hooks.is_empty()
    }

    /// Whether each folder is a package of its own.
    pub fn has_folder_packages(self) -> bool {
        self.frontend().customs.has_folder_packages
    }

    /// Whether the file stands for its folder, as `__init__.py` and `mod.rs` do.
    pub fn is_folder_index(self, path: &str) -> bool {
        self.frontend().customs.index_stems.contains(&paths::stem(path))
    }

    /// Whether an external package, as linking names it, comes with the language.
    pub fn is_standard(self, package: &str) -> bool {
        (self.frontend().customs.is_standard)(package)
    }

    /// Reads a file's facts. Broken code yields what could be read, and its problems.
    pub fn collect(self, path: &str, source: &str) -> Facts {
        self.frontend().facts_of(path, source)
    }

    /// Parses a file into the form that the hashes of whole definitions are taken from.
    pub fn canonical(self, path: &str, source: &str) -> CanonicalFile {
        self.frontend().canonical(path, source)
    }

    /// The same for signatures.
    pub fn canonical_signatures(
        self,
        path: &str,
        source: &str,
        facts: &Facts,
        depth: Outline,
    ) -> CanonicalFile {
        self.frontend().canonical_signatures(path, source, facts, depth)
    }

    /// The text of a doc comment or docstring, without its markers and indentation.
    pub fn doc_text(self, source: &str, doc: Span) -> String {
        prose::doc_text(doc.of(source))
    }

    /// The first sentence of a doc comment or docstring, on one line.
    pub fn doc_summary(self, source: &str, doc: Span) -> Option<String> {
        prose::first_sentence(&self.doc_text(source, doc))
    }

    /// A definition's signature on one line, without comments.
    pub fn signature(self, source: &str, definition: &Definition) -> String {
        self.frontend().syntax.one_line(definition.signature.of(source))
    }

    /// The version 1 hash of the tokens in `code` and the words in `doc`, which may lie inside it.
    /// It misses real changes, and is only for stored anchors: see [`Language::canonical`].
    pub fn fingerprint(self, source: &str, code: Span, doc: Option<Span>) -> Fingerprint {
        self.frontend().syntax.fingerprint(source, code, doc)
    }

    /// The comments, strings, numbers and keywords of any text, in order.
    pub fn highlight(self, source: &str) -> Vec<(Range<usize>, Shade)> {
        self.frontend().syntax.highlight(source)
    }

    /// Where the strings of any text are, with their quotes.
    pub fn strings(self, source: &str) -> impl Iterator<Item = Range<usize>> + use<> {
        self.frontend().syntax.strings(source)
    }

    /// Equal for languages whose files can use each other.
    pub fn family(self) -> usize {
        usize::from(self.family)
    }

    pub fn frontend(self) -> &'static Frontend {
        FRONTENDS[self.family()]
    }

    fn dialect(self) -> &'static Dialect {
        &self.frontend().dialects[usize::from(self.dialect)]
    }
}

#[cfg(test)]
mod tests {
    use super::Language;
    use expect_test::{Expect, expect};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn check(path: &str, source: &str, expected: Expect) {
        let shades = Language::of(path).unwrap().highlight(source).into_iter();
        let shown: Vec<_> =
            shades.map(|(at, shade)| format!("{shade:?} {}", &source[at])).collect();
        expected.assert_eq(&shown.join(" | "));
    }

    #[test]
    fn each_language_has_its_own_words_and_literals() {
        check(
            "a.py",
            "def f(): return x.pass_ + 'é#' # fn 1",
            expect!["Keyword def | Keyword return | String 'é#' | Comment # fn 1"],
        );
        check(
            "a.rs",
            r##"fn f<'a>() { r#"a "b" //"#; 0xF }"##,
            expect![[r##"Keyword fn | String r#"a "b" //"# | Number 0xF"##]],
        );
        check(
            "a.js",
            "s.split(/[/`\"]/).catch(a / 2 / b)",
            expect![[r#"String /[/`"]/ | Number 2"#]],
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn stretches_are_whole_characters_in_order(source in "[r#\"'`/*\\\\(é1 \n\\[]{0,24}") {
            for language in Language::all() {
                let mut end = 0;
                for (range, _) in language.highlight(&source) {
                    prop_assert!(end <= range.start && source.get(range.clone()).is_some());
                    end = range.end;
                }
            }
        }
    }
}
