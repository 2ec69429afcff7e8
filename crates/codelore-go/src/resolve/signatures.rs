//! Whether two methods have the same name and signature.

use std::hash::{Hash, Hasher};

use codelore_facts::{Binder, FileId, Kind, ParameterKind, Space, SymbolId, Term, TermIndex};
use rustc_hash::FxHasher;

use super::GoResolver;
use crate::is_exported;

/// A method with a longer signature implements nothing. This also ends a loop of aliases.
const MOST_TERMS: u32 = 512;

/// A hash of a method's name and signature, with each name replaced by what it stands for.
pub(super) type MethodKey = u64;

struct Speller<'s, 'a> {
    resolver: &'s GoResolver<'a>,
    binder: &'s Binder<'s>,
    hasher: FxHasher,
    terms_left: u32,
}

pub(super) fn key_of(
    resolver: &GoResolver<'_>,
    binder: &Binder<'_>,
    method: SymbolId,
) -> Option<MethodKey> {
    let mut speller =
        Speller { resolver, binder, hasher: FxHasher::default(), terms_left: MOST_TERMS };
    let name = resolver.project.name_of(method);
    let package = resolver.packages.file(method.file).package;
    speller.add(
        (name, (!is_exported(name)).then_some(package)),
        method.file,
        &[resolver.project.definition(method).yields],
    )?;
    Some(speller.hasher.finish())
}

impl Speller<'_, '_> {
    fn add(&mut self, mark: impl Hash, file: FileId, parts: &[TermIndex]) -> Option<()> {
        (mark, parts.len()).hash(&mut self.hasher);
        parts.iter().try_for_each(|&part| self.spell(file, part))
    }

    fn spell(&mut self, file: FileId, index: TermIndex) -> Option<()> {
        self.terms_left = self.terms_left.checked_sub(1)?;
        let facts = self.resolver.project.facts(file);
        match facts.term(index) {
            Term::Instance(of) => match facts.term(of) {
                Term::Name { .. }
                | Term::Member { space: Space::Any, .. }
                | Term::Definition(_)
                | Term::Specialized { .. } => self.spell(file, of),
                _ => self.add("pointer", file, &[of]),
            },
            Term::Specialized { of, arguments } => {
                self.spell(file, of)?;
                self.add("arguments", file, facts.list(arguments))
            }
            Term::Function { parameters, result } => {
                self.add("function", file, facts.list(parameters))?;
                self.spell(file, result)
            }
            // A single result may have a name too.
            Term::Parameter { kind: ParameterKind::Required, value, .. } => self.spell(file, value),
            Term::Parameter { value, .. } | Term::Spread(value) => self.add("...", file, &[value]),
            Term::Tuple(parts) | Term::Record(parts) | Term::Union(parts) => {
                self.add("list", file, facts.list(parts))
            }
            Term::Keyword { name, value } => self.add(facts.name(name), file, &[value]),
            Term::Literal { text, .. } => self.add(facts.literal(text), file, &[]),
            Term::Standard(name) => self.add(facts.name(name), file, &[]),
            Term::TypeParameter { .. } | Term::Member { space: Space::Type, .. } => {
                self.add("parameter", file, &[])
            }
            Term::External => self.add("any", file, &[]),
            Term::Name { name, .. } | Term::Member { name, .. } => {
                self.named(file, index, facts.name(name))
            }
            Term::Definition(_) => self.named(file, index, ""),
            _ => self.add("nothing", file, &[]),
        }
    }

    fn named(&mut self, file: FileId, term: TermIndex, written: &str) -> Option<()> {
        let GoResolver { project, packages, .. } = self.resolver;
        let found = self.binder.evaluate(file, term);
        if let Some(class) = found.symbols().next() {
            return match project.definition(class) {
                alias if alias.kind == Kind::Alias => self.spell(class.file, alias.yields),
                // Twins are one type, whichever of them a file sees.
                _ => {
                    let package =
                        (!class.file.is_stub()).then(|| packages.file(class.file).package);
                    self.add((package, project.name_of(class)), file, &[])
                }
            };
        }
        let path = found.values.first().and_then(|&value| self.binder.path_of(value));
        let name = match path.as_deref().unwrap_or(written) {
            "byte" => "uint8",
            "rune" => "int32",
            "io/fs.FileInfo" => "os.FileInfo",
            "io/fs.FileMode" => "os.FileMode",
            "io/fs.DirEntry" => "os.DirEntry",
            "io/fs.PathError" => "os.PathError",
            name => name,
        };
        self.add(name, file, &[])
    }
}
