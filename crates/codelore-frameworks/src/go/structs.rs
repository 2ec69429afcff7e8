//! The fields of structs, with their tags.

use codelore_facts::{Found, Kind, SymbolId};

use crate::application::Place;
use crate::run::{Declaration, Run, Value};

/// How deep structs are followed into each other. They may hold themselves.
pub(super) const MOST_NESTING: usize = 6;

pub(super) struct StructField<'run, 'a> {
    pub(super) name: &'a str,
    pub(super) type_text: String,
    pub(super) is_embedded: bool,
    /// The struct of ours that it holds, by a pointer, in a slice or as it is.
    pub(super) holds: Option<Held>,
    pub(super) declaration: Declaration<'run, 'a>,
    tag: String,
}

#[derive(Clone, Copy)]
pub(super) struct Held {
    /// A struct with no name goes by its field or variable.
    pub(super) owner: SymbolId,
    pub(super) is_many: bool,
}

/// Those that reflection can set: the exported and the embedded ones.
pub(super) fn fields<'run, 'a>(run: &'run Run<'a>, owner: SymbolId) -> Vec<StructField<'run, 'a>> {
    let all = field_symbols(run, owner).into_iter().filter_map(|symbol| {
        let declaration = run.declaration(symbol)?;
        let (type_text, signature) =
            (declaration.type_text()?, run.codebase().project.definition(symbol).signature);
        let tag = declaration.decorators().first().and_then(|tag| tag.callee().text());
        Some(StructField {
            name: declaration.name(),
            is_embedded: (signature.end - signature.start) as usize == type_text.len(),
            holds: held_by(run, symbol),
            type_text,
            declaration,
            tag: tag.unwrap_or_default(),
        })
    });
    all.filter(|field| field.is_embedded || field.name.starts_with(char::is_uppercase)).collect()
}

pub(super) fn field_symbols(run: &Run<'_>, owner: SymbolId) -> Vec<SymbolId> {
    let is_field = |&child: &SymbolId| run.codebase().project.definition(child).kind == Kind::Field;
    run.codebase().children(owner).filter(is_field).collect()
}

/// The struct that a value is one of. Where the run does not know it, the names in its source may.
pub(super) fn struct_of(run: &Run<'_>, value: Value<'_, '_>) -> Option<SymbolId> {
    let project = run.codebase().project;
    value.class().or_else(|| {
        let named = value.named().into_iter().filter_map(|named| named.symbol());
        let variable = value.entries().and(value.place().symbol());
        named.rev().chain(variable).find_map(|symbol| match project.definition(symbol).kind {
            Kind::Struct => Some(symbol),
            Kind::Field | Kind::Variable => Some(held_by(run, symbol)?.owner),
            _ => None,
        })
    })
}

/// The method of a type that has a name, whether it is its own or promoted.
pub(super) fn method(run: &Run<'_>, owner: SymbolId, name: &str) -> Option<SymbolId> {
    let found = run.binder().inherited_member(owner, name, codelore_facts::Space::Any);
    found.symbols().find(|&symbol| run.codebase().project.definition(symbol).kind == Kind::Method)
}

fn held_by(run: &Run<'_>, variable: SymbolId) -> Option<Held> {
    if !field_symbols(run, variable).is_empty() {
        return Some(Held { owner: variable, is_many: false });
    }
    let yields = run.codebase().project.definition(variable).yields;
    held_in(run, &run.binder().evaluate(variable.file, yields), MOST_NESTING)
}

fn held_in(run: &Run<'_>, found: &Found, depth: usize) -> Option<Held> {
    let (binder, depth) = (run.binder(), depth.checked_sub(1)?);
    binder.settle_all(found).values.iter().find_map(|&value| {
        let codelore_facts::Value::Instance(owner, arguments) = value else { return None };
        match binder.project().definition(owner).kind {
            _ if owner.file.is_stub() => {
                let is_slice = binder.project().name_of(owner) == "slice";
                let element =
                    held_in(run, binder.types(arguments).first().filter(|_| is_slice)?, depth)?;
                Some(Held { is_many: true, ..element })
            }
            Kind::Struct => Some(Held { owner, is_many: false }),
            Kind::Type => held_in(run, &binder.underlying(value), depth),
            _ => None,
        }
    })
}

impl StructField<'_, '_> {
    /// What `reflect.StructTag.Lookup` gives.
    pub(super) fn tag(&self, key: &str) -> Option<String> {
        let mut rest = self.tag.as_str();
        loop {
            let (own_key, quoted) = rest.split_once(":\"")?;
            let (mut value, mut letters) = (String::new(), quoted.chars());
            loop {
                match letters.next()? {
                    '"' => break,
                    '\\' => value.push(letters.next()?),
                    letter => value.push(letter),
                }
            }
            if own_key.trim() == key {
                return Some(value);
            }
            rest = letters.as_str();
        }
    }

    /// The one struct that it holds.
    pub(super) fn nested(&self) -> Option<SymbolId> {
        self.holds.filter(|held| !held.is_many).map(|held| held.owner)
    }

    pub(super) fn place(&self) -> Place {
        self.declaration.place()
    }
}
