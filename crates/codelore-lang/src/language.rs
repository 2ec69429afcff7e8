//! What a language must provide, and how a file finds its language.

use std::ops::Range;
use std::sync::Mutex;

use crate::builder::FactsBuilder;
use crate::canonical::{CanonicalBuilder, CanonicalFile};
use crate::facts::{Definition, Facts, Span};
use crate::fingerprint::Fingerprint;
use crate::highlight::Shade;
use crate::link::Resolver;
use crate::project::{FileId, Project};
use crate::scanner::Syntax;
use crate::{FRONTENDS, paths, prose};

/// A family of languages whose files import each other, such as JavaScript and TypeScript.
pub(crate) struct Frontend {
    pub(crate) dialects: &'static [Dialect],
    pub(crate) syntax: Syntax,
    pub(crate) customs: Customs,
    /// Reads one file. Facts depend only on its path and content, and are cached by both.
    pub(crate) collect: fn(path: &str, facts: &mut FactsBuilder<'_>),
    /// Lists one file's tokens, and says which are layout and how the rest nest.
    pub(crate) canonicalize: fn(path: &str, code: &mut CanonicalBuilder<'_>),
    /// Prepares to bind the names of `files`, which are the family's, sorted by path.
    pub(crate) resolver:
        for<'a> fn(project: &'a Project<'a>, files: &[FileId]) -> Box<dyn Resolver + 'a>,
}

/// How a language's code is laid out and loaded.
pub(crate) struct Customs {
    /// Whether importing a file runs it.
    pub(crate) runs_imports: bool,
    /// Whether each folder is a package of its own.
    pub(crate) has_folder_packages: bool,
    /// The names, without their extension, of files that stand for their folder.
    pub(crate) index_stems: &'static [&'static str],
    /// Whether an external package comes with the language.
    pub(crate) is_standard: fn(package: &str) -> bool,
}

pub(crate) struct Dialect {
    pub(crate) name: &'static str,
    pub(crate) title: &'static str,
    pub(crate) extensions: &'static [&'static str],
}

/// The language of a source file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Language {
    family: u8,
    dialect: u8,
}

/// The parsers recurse, at worst once for each byte, and their frames stay below this size.
const STACK_PER_BYTE: usize = 4096;
/// A collector must keep a file that is too long for this stack from nesting too deeply for it.
const MOST_STACK: usize = 512 << 20;

impl Language {
    /// The language that a file's name announces.
    pub fn of(path: &str) -> Option<Language> {
        let extension = paths::extension(path)?;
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

    /// Whether importing a file runs it, so that a loop of imports can fail.
    pub fn runs_imports(self) -> bool {
        self.frontend().customs.runs_imports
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
        with_stack_for(source, || {
            let mut builder = FactsBuilder::new(source);
            (self.frontend().collect)(path, &mut builder);
            builder.finish(&self.frontend().syntax)
        })
    }

    /// Parses a file into the form that its hashes are taken from.
    pub fn canonical(self, path: &str, source: &str) -> CanonicalFile {
        with_stack_for(source, || {
            let mut builder = CanonicalBuilder::new(source);
            (self.frontend().canonicalize)(path, &mut builder);
            builder.finish()
        })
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

    /// Equal for languages whose files can use each other.
    pub fn family(self) -> usize {
        usize::from(self.family)
    }

    fn frontend(self) -> &'static Frontend {
        FRONTENDS[self.family()]
    }

    fn dialect(self) -> &'static Dialect {
        &self.frontend().dialects[usize::from(self.dialect)]
    }
}

fn with_stack_for<T>(source: &str, parse: impl FnOnce() -> T) -> T {
    let stack = source.len().saturating_mul(STACK_PER_BYTE).clamp(1 << 20, MOST_STACK);
    // Windows commits all of a stack at once, so the large ones take turns there.
    static LARGE: Mutex<()> = Mutex::new(());
    let _turn = (cfg!(windows) && stack > MOST_STACK / 8).then(|| LARGE.lock());
    stacker::maybe_grow(stack, stack, parse)
}
