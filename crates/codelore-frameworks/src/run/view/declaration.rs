//! What a rule can ask of a function, a class, a field or a parameter.

use codelore_facts::{Op, SymbolId};

use super::{Call, Run, Value};
use crate::application::Place;
use crate::run::machine::declarations::{DeclarationId, Declared};
use crate::run::machine::heap::Site;
use crate::run::seeds::outside_path;

#[derive(Clone, Copy)]
pub(crate) struct Declaration<'run, 'a> {
    pub(super) run: &'run Run<'a>,
    pub(super) id: DeclarationId,
}

/// What a name in a type leads to.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Named {
    Own(SymbolId),
    Outside(String),
}

impl Named {
    pub(super) fn inside(run: &Run<'_>, site: Site) -> Vec<Named> {
        let values = run.machine.borrow().named_in(site).into_iter();
        let named = values.filter_map(|value| match outside_path(run.stage.binder, value) {
            Some(path) => Some(Named::Outside(path)),
            None => value.symbol().map(Named::Own),
        });
        named.collect()
    }

    pub(crate) fn symbol(&self) -> Option<SymbolId> {
        if let Named::Own(symbol) = *self { Some(symbol) } else { None }
    }

    pub(crate) fn is(&self, path: &str) -> bool {
        matches!(self, Named::Outside(own) if own == path)
    }
}

impl<'run, 'a> Declaration<'run, 'a> {
    pub(crate) fn name(self) -> &'a str {
        self.run.stage.library.code(self.site().file).script.text(self.site().node)
    }

    pub(crate) fn symbol(self) -> Option<SymbolId> {
        self.read(|declared| declared.symbol)
    }

    pub(crate) fn is_function(self) -> bool {
        self.op() == Op::Function
    }

    pub(crate) fn is_class(self) -> bool {
        self.op() == Op::Class
    }

    pub(crate) fn is_field(self) -> bool {
        matches!(self.op(), Op::Field | Op::InstanceField)
    }

    /// Whether it is a field that each instance has for itself, in a language that says so.
    pub(crate) fn is_instance_field(self) -> bool {
        self.op() == Op::InstanceField
    }

    /// In the order in which they are written.
    pub(crate) fn decorators(self) -> Vec<Call<'run, 'a>> {
        self.read(|declared| {
            declared.decorators.iter().map(|&id| Call { run: self.run, id }).collect()
        })
    }

    pub(crate) fn decorator(self, path: &str) -> Option<Call<'run, 'a>> {
        self.decorators().into_iter().find(|decorator| decorator.is(path))
    }

    /// A function's parameters, or the fields, methods and classes of a class.
    pub(crate) fn parts(self) -> Vec<Declaration<'run, 'a>> {
        self.read(|declared| {
            declared.parts.iter().map(|&id| Declaration { run: self.run, id }).collect()
        })
    }

    /// The last with that name.
    pub(crate) fn part(self, name: &str) -> Option<Declaration<'run, 'a>> {
        self.parts().into_iter().rfind(|part| part.name() == name)
    }

    /// The direct ones, as they are written.
    pub(crate) fn bases(self) -> Vec<Value<'run, 'a>> {
        let bases = self.read(|declared| declared.bases.clone()).into_iter();
        bases.filter(|base| base.keyword.is_none()).map(|base| self.run.value(base.value)).collect()
    }

    /// One that is given among the bases, as in `class User(SQLModel, table=True)`.
    pub(crate) fn keyword(self, keyword: &str) -> Option<Value<'run, 'a>> {
        let mut bases = self.read(|declared| declared.bases.clone()).into_iter();
        bases
            .find(|base| base.keyword.as_deref() == Some(keyword))
            .map(|base| self.run.value(base.value))
    }

    /// A function or a class itself, and the default of a field or a parameter.
    pub(crate) fn value(self) -> Option<Value<'run, 'a>> {
        self.read(|declared| declared.value).map(|id| self.run.value(id))
    }

    /// The type of a field, a parameter or a function's result, as it is written.
    pub(crate) fn type_text(self) -> Option<String> {
        self.read(|declared| declared.written_type).map(|(site, _)| self.run.written(site))
    }

    /// What the names in that type lead to: for `List<Pet>`, first the list and then the pet.
    pub(crate) fn types(self) -> Vec<Named> {
        let written = self.read(|declared| declared.written_type);
        written.map(|(site, _)| Named::inside(self.run, site)).unwrap_or_default()
    }

    /// That type as a value, in a language where it is one.
    pub(crate) fn annotation(self) -> Option<Value<'run, 'a>> {
        self.read(|declared| declared.written_type?.1).map(|id| self.run.value(id))
    }

    /// That of its name.
    pub(crate) fn place(self) -> Place {
        self.run.place(self.site())
    }

    /// Its first and last line.
    pub(crate) fn lines(self) -> [u32; 2] {
        let code = self.run.stage.library.code(self.site().file);
        let span = code.script.node(self.site().node).span;
        [span.start, span.end.saturating_sub(1)].map(|offset| code.lines.line_of(offset))
    }

    /// From its first modifier up to its body. It is empty for a function with no name.
    pub(crate) fn signature(self) -> &'a str {
        let (project, library) = (self.run.stage.binder.project(), self.run.stage.library);
        self.symbol()
            .map_or("", |it| project.definition(it).signature.of(&library.code(it.file).source))
    }

    /// The text of its doc comment.
    pub(crate) fn doc(self) -> Option<String> {
        let symbol = self.symbol()?;
        let doc = self.run.stage.binder.project().definition(symbol).doc?;
        Some(codelore_facts::prose::doc_text(
            doc.of(&self.run.stage.library.code(symbol.file).source),
        ))
    }

    /// The first sentence of that.
    pub(crate) fn summary(self) -> Option<String> {
        codelore_facts::prose::first_sentence(&self.doc()?)
    }

    fn op(self) -> Op {
        self.run.stage.library.code(self.site().file).script.node(self.site().node).op
    }

    fn site(self) -> Site {
        self.read(|declared| declared.context.site)
    }

    fn read<T>(self, part: impl FnOnce(&Declared) -> T) -> T {
        part(&self.run.machine.borrow().declarations[self.id.0])
    }
}
