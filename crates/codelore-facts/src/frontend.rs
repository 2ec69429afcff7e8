//! What a language must provide.

use std::borrow::Cow;
use std::sync::{Mutex, OnceLock};

use crate::builder::FactsBuilder;
use crate::canonical::{CanonicalBuilder, CanonicalFile, Extent, Outline, outline};
use crate::facts::Facts;
use crate::link::Resolver;
use crate::project::{FileId, Project, ProjectFile};
use crate::scanner::Syntax;
use crate::script::Script;
use crate::unwritten::Unwritten;
use crate::{paths, shebang};

/// The parsers recurse, at worst once for each byte, and their frames stay below this size.
const STACK_PER_BYTE: usize = 4096;
/// A collector must keep a file that is too long for this stack from nesting too deeply for it.
const MOST_STACK: usize = 512 << 20;

/// A family of languages whose files import each other, such as JavaScript and TypeScript.
pub struct Frontend {
    pub dialects: &'static [Dialect],
    pub syntax: Syntax,
    pub customs: Customs,
    pub types: TypeRules,
    pub stubs: Stubs,
    /// Reads one file. Facts depend only on its path and content, and are cached by both.
    pub collect: fn(path: &str, facts: &mut FactsBuilder<'_>),
    /// Lists one file's tokens, and says which are layout and how the rest nest.
    pub canonicalize: fn(path: &str, code: &mut CanonicalBuilder<'_>),
    /// Prepares to bind the names of `files`, which are the family's, sorted by path.
    pub resolver: for<'a> fn(project: &'a Project<'a>, files: &[FileId]) -> Box<dyn Resolver + 'a>,
}

pub struct Dialect {
    /// In lower case, as in JSON and on a Markdown fence.
    pub name: &'static str,
    /// As people write it.
    pub title: &'static str,
    pub extensions: &'static [&'static str],
}

/// How a language's code is laid out and loaded.
pub struct Customs {
    /// Whether importing a file runs it, so that a loop of imports can fail.
    pub runs_imports: bool,
    /// Whether each folder is a package of its own.
    pub has_folder_packages: bool,
    /// Whether the folders above a file spell the dotted name of its package.
    pub spells_packages_in_folders: bool,
    /// The file that makes its folder a package.
    pub package_marker: Option<&'static str>,
    /// The names, without their extension, of files that stand for their folder.
    pub index_stems: &'static [&'static str],
    /// Whether an external package comes with the language.
    pub is_standard: fn(package: &str) -> bool,
    /// Whether a file is a test, in whichever folder it lies.
    pub is_test_file: fn(path: &str, defines_tests: bool) -> bool,
    pub test_place: TestPlace,
    /// The programs that a first line with `#!` may name, each with the extension that it implies.
    pub interpreters: &'static [(&'static str, &'static str)],
    /// Whether a file drives the project's tools.
    pub is_tool_file: fn(path: &str) -> bool,
    /// How the statements start that name a file's package or list what it exports.
    pub heading_statements: &'static [&'static str],
    /// How a field starts that a method declares by assigning to it.
    pub own_field_prefixes: &'static [&'static str],
    /// The names that need no import, which prose may use though the code does not. Spaces separate them.
    pub built_in_names: &'static str,
    pub unwritten: Unwritten,
}

impl Customs {
    /// Those of a language that has none.
    pub const PLAIN: Customs = Customs {
        runs_imports: false,
        has_folder_packages: false,
        spells_packages_in_folders: false,
        package_marker: None,
        index_stems: &[],
        is_standard: |_| false,
        is_test_file: |path, _| paths::has_test_part(path),
        test_place: TestPlace::Either,
        interpreters: &[],
        is_tool_file: |_| false,
        heading_statements: &[],
        own_field_prefixes: &[],
        built_in_names: "",
        unwritten: Unwritten::NOTHING,
    };
}

/// Where a language keeps its test files, and so what one says of its folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestPlace {
    BesideTheCode,
    /// So a folder that is mostly tests is all for tests, whatever its name.
    InOwnFolders,
    Either,
}

/// What the binder must know of a language's types.
pub struct TypeRules {
    pub overloads: Overloads,
    /// Whether a value is of an interface without saying so.
    pub is_structural: bool,
    /// The name of constructors, unless it is their type's.
    pub constructor: Option<&'static str>,
    /// The method that runs when a value is called.
    pub call_member: Option<&'static str>,
    /// Whether to call a field is to call an accessor that the compiler makes for it. With no
    /// argument that gives the field's value, and with any it gives its owner.
    pub calls_accessors: bool,
    /// The type of the stubs that has the members of a tuple, and that rest arguments make.
    pub sequence: &'static str,
    /// The types of the stubs that strings, numbers and booleans are of.
    pub literals: [&'static str; 3],
    /// The name in the stubs of what a dotted path from outside the repository may lead to.
    pub stub_of: fn(path: &str) -> Option<&str>,
}

impl TypeRules {
    pub const PLAIN: TypeRules = TypeRules {
        overloads: Overloads::None,
        is_structural: false,
        constructor: None,
        call_member: None,
        calls_accessors: false,
        sequence: "Array",
        literals: ["String", "Number", "Boolean"],
        stub_of: |_| None,
    };
}

/// How a call chooses among functions of one name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overloads {
    /// It does not, as they are twins of which a build has one.
    None,
    /// The first signature that suits gives the result, and there is one body.
    FirstMatch,
    /// Each has a body, and the one that suits best runs.
    MostSpecific,
}

/// The types of the standard library that pass values on, in the language's own syntax.
pub struct Stubs {
    path: &'static str,
    source: &'static str,
    facts: OnceLock<Facts>,
}

impl Stubs {
    /// `path` is the name under which the language's collector reads them.
    pub const fn new(path: &'static str, source: &'static str) -> Stubs {
        Stubs { path, source, facts: OnceLock::new() }
    }
}

impl Frontend {
    /// Whether the file's name announces one of its dialects.
    pub fn reads(&self, path: &str) -> bool {
        paths::extension(path).is_some_and(|extension| self.has_extension(extension))
    }

    /// Whether it is a source file in one of its dialects, by its name or by its first line.
    pub fn owns(&self, file: ProjectFile<'_>) -> bool {
        let extension = file.facts.and_then(|facts| facts.extension(file.path));
        extension.is_some_and(|extension| self.has_extension(extension))
    }

    fn has_extension(&self, extension: &str) -> bool {
        self.dialects.iter().any(|dialect| dialect.extensions.contains(&extension))
    }

    /// The extension that a file with none would have, if its first line names an interpreter.
    pub fn implied_extension(&self, path: &str, source: &str) -> Option<&'static str> {
        let program = shebang::interpreter(source).filter(|_| paths::extension(path).is_none())?;
        let mut known = self.customs.interpreters.iter();
        known.find(|(name, _)| *name == program).map(|&(_, extension)| extension)
    }

    /// The path under which a file is parsed, which always tells its dialect.
    fn full_path<'path>(&self, path: &'path str, source: &str) -> Cow<'path, str> {
        match self.implied_extension(path, source) {
            Some(extension) => Cow::Owned(format!("{path}.{extension}")),
            None => Cow::Borrowed(path),
        }
    }

    /// Reads a file's facts. Broken code yields what could be read, and its problems.
    pub fn facts_of(&self, path: &str, source: &str) -> Facts {
        self.facts_of_listing(path, source, &[])
    }

    /// The same for text that was taken out of a file, with the line there of each of its lines.
    pub fn facts_of_listing(&self, path: &str, source: &str, file_lines: &[u32]) -> Facts {
        with_stack_for(source, || {
            let mut builder = FactsBuilder::new(source);
            builder.file_lines = file_lines;
            (self.collect)(&self.full_path(path, source), &mut builder);
            let implied = self.implied_extension(path, source);
            builder.facts_mut().implied_extension = implied.map(|it| builder.name(it));
            builder.finish(&self.syntax)
        })
    }

    /// Reads a file's script, whose terms are those of its facts.
    pub fn script_of(&self, path: &str, source: &str) -> Script {
        with_stack_for(source, || {
            let mut builder = FactsBuilder::new(source);
            builder.script = Script::wanted();
            (self.collect)(&self.full_path(path, source), &mut builder);
            builder.script
        })
    }

    /// Parses a file into the form that the hashes of whole definitions are taken from.
    pub fn canonical(&self, path: &str, source: &str) -> CanonicalFile {
        self.canonical_from(path, CanonicalBuilder::new(source, Extent::Body), source)
    }

    /// The same for signatures. A build hashes those all over the tree, so bodies are not parsed.
    pub fn canonical_signatures(
        &self,
        path: &str,
        source: &str,
        facts: &Facts,
        depth: Outline,
    ) -> CanonicalFile {
        let outline = outline(source, facts, &self.syntax, depth);
        self.canonical_from(path, CanonicalBuilder::new(&outline, Extent::Signature), source)
    }

    fn canonical_from(
        &self,
        path: &str,
        mut builder: CanonicalBuilder<'_>,
        source: &str,
    ) -> CanonicalFile {
        with_stack_for(source, || {
            (self.canonicalize)(&self.full_path(path, source), &mut builder);
            builder.finish(source)
        })
    }

    pub fn stub_facts(&self) -> &Facts {
        self.stubs.facts.get_or_init(|| self.facts_of(self.stubs.path, self.stubs.source))
    }
}

fn with_stack_for<T>(source: &str, parse: impl FnOnce() -> T) -> T {
    let stack = source.len().saturating_mul(STACK_PER_BYTE).clamp(1 << 20, MOST_STACK);
    // Windows commits all of a stack at once, so the large ones take turns there.
    static LARGE: Mutex<()> = Mutex::new(());
    let _turn = (cfg!(windows) && stack > MOST_STACK / 8).then(|| LARGE.lock());
    stacker::maybe_grow(stack, stack, parse)
}
