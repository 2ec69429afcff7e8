//! One walk over a file's syntax tree that writes down its facts.

mod aliases;
mod assignments;
mod classes;
mod comments;
mod component;
mod declarations;
mod drafts;
mod expressions;
mod functions;
mod jsdoc;
mod modules;
mod types;
mod values;
mod walk;

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_ast_visit::Visit;
use oxc_span::SourceType;
use rustc_hash::{FxHashMap, FxHashSet};

use self::comments::{Comments, Doc};
use self::component::Component;
use self::drafts::{Binding, Draft, Drafts, ScopeId, Shape};
use super::syntax::{self, Output};
use super::{Details, Form};
use crate::builder::FactsBuilder;
use crate::facts::{Definition, DefinitionIndex, ImportIndex, Kind, Span, Visibility};
use crate::paths;
use crate::term::{ReferenceKind, Scope, Space, Term, TermIndex};

pub(super) fn collect(path: &str, facts: &mut FactsBuilder<'_>) {
    let source = facts.source();
    let allocator = Allocator::default();
    let component = Component::new(path, source);
    let (code, source_type) = match &component {
        Some(component) => {
            (allocator.alloc_str(&component.markup.code(source)), component.markup.source_type())
        }
        None => (source, syntax::source_type_of(path)),
    };
    let parsed = syntax::parse(&allocator, code, source_type, Output::Tree);
    for error in parsed.errors {
        facts.problem(error.offset as u32, error.message);
    }
    let mut collector = Collector::new(facts, code, &parsed.program, source_type);
    collector.details.aliases = aliases::read(path, &parsed.program);
    if let Some(component) = &component {
        collector.component(component, paths::stem(path));
    }
    collector.program(&parsed.program);
    for gap in parsed.gaps {
        collector.scan_imports(gap);
    }
    collector.finish();
}

struct Collector<'a, 'facts, 'source> {
    facts: &'facts mut FactsBuilder<'source>,
    code: &'a str,
    source_type: SourceType,
    is_flow: bool,
    comments: Comments<'a>,
    drafts: Drafts<'a>,
    context: Context,
    details: Details,
    /// The definition that stands for the whole of a Vue or Svelte file.
    component: Option<DefinitionIndex>,
    /// Whether the file's names are its own, as those of a plain script are not.
    is_module: bool,
    /// The slot of each member of a class, by its name.
    fields: FxHashMap<(DefinitionIndex, &'a str), Draft>,
    /// The last signature without a body, which the next declaration may continue.
    overload: Option<(DefinitionIndex, Draft)>,
    pending: Pending<'a>,
}

/// What cannot be written down before all declarations are known.
#[derive(Default)]
struct Pending<'a> {
    references: Vec<(Option<DefinitionIndex>, Draft, ReferenceKind, u32)>,
    exports: Vec<(&'a str, Draft)>,
    yields: Vec<(DefinitionIndex, Draft)>,
    /// Pairs of a type and one of its bases.
    bases: Vec<(Draft, Draft)>,
    /// Members that are assigned to a name from outside of its declaration.
    owners: Vec<(DefinitionIndex, Draft)>,
    /// Names that have a prototype, and so are classes.
    constructors: Vec<Draft>,
    /// Later declarations of an interface or a namespace, each with the first.
    merged: FxHashMap<DefinitionIndex, DefinitionIndex>,
}

/// Where in the file the walk is.
#[derive(Clone, Copy)]
struct Context {
    definition: Option<DefinitionIndex>,
    scope: ScopeId,
    /// The scope that a `var` belongs to.
    function_scope: ScopeId,
    /// The scope of the file or namespace, whose variables are definitions.
    module_scope: ScopeId,
    this: Draft,
    /// The class that `this.name = value` adds a field to.
    class: Option<DefinitionIndex>,
    /// The slot for what is returned.
    result: Draft,
    /// The function being read, if it is a definition.
    function: Option<DefinitionIndex>,
    namespace: Option<DefinitionIndex>,
    is_lazy: bool,
    is_test: bool,
    is_ambient: bool,
}

/// Where a definition stands, with its `export` and decorators.
#[derive(Clone, Copy)]
struct Site {
    span: Span,
    signature_start: u32,
    doc: Option<Doc>,
    visibility: Visibility,
}

impl<'a, 'facts, 'source> Collector<'a, 'facts, 'source> {
    fn new(
        facts: &'facts mut FactsBuilder<'source>,
        code: &'a str,
        program: &'a Program<'a>,
        source_type: SourceType,
    ) -> Self {
        Collector {
            facts,
            code,
            source_type,
            is_flow: source_type.is_javascript() && program.source_type.is_typescript(),
            comments: Comments::new(code, &program.comments),
            drafts: Drafts::new(),
            context: Context {
                definition: None,
                scope: ScopeId::FILE,
                function_scope: ScopeId::FILE,
                module_scope: ScopeId::FILE,
                this: Draft::UNKNOWN,
                class: None,
                result: Draft::UNKNOWN,
                function: None,
                namespace: None,
                is_lazy: false,
                is_test: false,
                is_ambient: source_type.is_typescript_definition(),
            },
            details: Details { is_executable: program.hashbang.is_some(), ..Details::default() },
            component: None,
            is_module: program.body.iter().any(|statement| statement.is_module_declaration()),
            fields: FxHashMap::default(),
            overload: None,
            pending: Pending::default(),
        }
    }

    fn program(&mut self, program: &Program<'a>) {
        if let Some(doc) = self.comments.take_file_doc(program) {
            self.facts.set_doc(doc);
        }
        self.reference_directives(program);
        self.visit_statements(&program.body);
        self.read_comments_before(u32::MAX);
        if self.source_type.is_typescript_definition() {
            self.export_declarations(program);
        }
    }

    /// Runs `read`, and puts back whatever it changed of the context.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.context;
        let result = read(self);
        self.context = outer;
        result
    }

    /// Runs `read` in a new scope inside a definition.
    fn inside<T>(&mut self, index: DefinitionIndex, read: impl FnOnce(&mut Self) -> T) -> T {
        self.nested(|this| {
            this.context.definition = Some(index);
            this.open_scope();
            read(this)
        })
    }

    fn open_scope(&mut self) {
        self.context.scope = self.drafts.open_scope(self.context.scope);
    }

    fn site(&self, span: oxc_span::Span) -> Site {
        Site {
            span: span_of(span),
            signature_start: span.start,
            doc: self.comments.doc_before(span.start),
            visibility: Visibility::Private,
        }
    }

    /// Adds a definition whose signature runs up to its body, or to its end.
    fn define(
        &mut self,
        name: &str,
        kind: Kind,
        site: Site,
        body: Option<oxc_span::Span>,
    ) -> DefinitionIndex {
        let start = site.doc.map_or(site.span.start, |doc| doc.span.start.min(site.span.start));
        let definition = Definition {
            parent: self.context.definition,
            visibility: site.visibility,
            is_test: self.context.is_test,
            signature: self.signature(site, body),
            doc: site.doc.map(|doc| doc.span),
            body: body.map(span_of),
            ..Definition::new(self.facts.name(name), kind, Span::new(start, site.span.end))
        };
        self.facts.define(definition)
    }

    fn signature(&self, site: Site, body: Option<oxc_span::Span>) -> Span {
        let whole = Span::new(site.signature_start, body.map_or(site.span.end, |body| body.start));
        let text = whole.of(self.code).trim_end();
        let text = text.strip_suffix(['=', ':', ';', ',']).unwrap_or(text).trim_end();
        Span::new(whole.start, whole.start + text.len() as u32)
    }

    fn tag(&mut self, index: DefinitionIndex, tag: &str) {
        self.facts.definition_mut(index).tag = Some(self.facts.name(tag));
    }

    /// Makes a name stand for a definition in the current scope.
    fn bind(&mut self, name: &'a str, index: DefinitionIndex, spaces: &[Space]) {
        let binding = Binding { value: self.symbol(index), slot: Draft::UNKNOWN };
        let kind = self.facts.facts().definition(index).kind;
        for &space in spaces {
            if let Some(earlier) = self.drafts.declare(self.context.scope, name, space, binding)
                && let Shape::Definition(first) = self.drafts.shape(earlier.value)
                && first != index
                && kind.has_members()
            {
                self.pending.merged.entry(index).or_insert(first);
            }
        }
    }

    /// Makes a name stand for a value that is no definition, in the current scope.
    fn bind_value(&mut self, name: &'a str, value: Draft, spaces: &[Space]) {
        for &space in spaces {
            self.drafts.declare(self.context.scope, name, space, Binding { value, slot: value });
        }
    }

    fn name(&mut self, name: &'a str, space: Space) -> Draft {
        self.drafts.add(Shape::Name { name, space, scope: self.context.scope })
    }

    fn symbol(&mut self, index: DefinitionIndex) -> Draft {
        self.drafts.add(Shape::Definition(index))
    }

    fn instance(&mut self, class: DefinitionIndex) -> Draft {
        let class = self.symbol(class);
        self.drafts.add(Shape::Instance(class))
    }

    fn refer(&mut self, draft: Draft, kind: ReferenceKind, offset: u32) -> Draft {
        self.pending.references.push((self.context.definition, draft, kind, offset));
        draft
    }

    fn mention(&mut self, name: &'a str, space: Space, offset: u32) -> Draft {
        let draft = self.name(name, space);
        self.refer(draft, ReferenceKind::Mention, offset)
    }

    fn mention_member(&mut self, of: Draft, name: &'a str, space: Space, offset: u32) -> Draft {
        let member = self.drafts.add(Shape::Member { of, name, space });
        self.refer(member, ReferenceKind::Mention, offset)
    }

    fn finish(mut self) {
        self.drafts.settle_assignments();
        self.mark_elided_imports();
        self.finish_definitions();
        self.finish_exports();
        for (from, draft, kind, offset) in std::mem::take(&mut self.pending.references) {
            let mut term = self.term(draft);
            // A call on an unknown receiver is kept, to be reported as possible.
            if let Shape::Member { name, space, .. } = self.drafts.shape(draft)
                && (term, kind) == (TermIndex::UNKNOWN, ReferenceKind::Call)
            {
                let name = self.facts.name(name);
                term = self.facts.term(Term::Member { of: term, name, space });
            }
            let names_something = matches!(
                self.facts.facts().term(term),
                Term::Definition(_) | Term::Import(_) | Term::Name { .. } | Term::Member { .. }
            );
            if names_something {
                self.facts.refer(from, term, kind, offset);
            }
        }
        self.facts.set_details(&self.details);
    }

    fn term(&mut self, draft: Draft) -> TermIndex {
        self.drafts.term(self.facts, draft)
    }

    /// TypeScript drops an import whose name is used only in types.
    fn mark_elided_imports(&mut self) {
        if !self.source_type.is_typescript() || self.component.is_some() {
            return;
        }
        let references = self.pending.references.iter().map(|reference| reference.1);
        let mut uses = FxHashSet::default();
        for draft in references.chain(self.pending.exports.iter().map(|export| export.1)) {
            if let Shape::Name { space, .. } = self.drafts.shape(draft)
                && let Some(binding) = self.drafts.binding(draft)
                && let Shape::Import(import) = self.drafts.shape(binding.value)
            {
                uses.insert((import, space));
            }
        }
        for (import, form) in (0..).map(ImportIndex).zip(&self.details.forms) {
            self.facts.import_mut(import).is_type_only |= *form == Form::Static
                && uses.contains(&(import, Space::Type))
                && !uses.contains(&(import, Space::Value));
        }
    }

    fn finish_definitions(&mut self) {
        for (index, draft) in std::mem::take(&mut self.pending.yields) {
            self.facts.definition_mut(index).yields = self.term(draft);
        }
        for name in std::mem::take(&mut self.pending.constructors) {
            let function = self.drafts.definition(name).map(|it| self.facts.definition_mut(it));
            if let Some(function) = function.filter(|it| it.kind == Kind::Function) {
                function.kind = Kind::Class;
            }
        }
        for (class, base) in std::mem::take(&mut self.pending.bases) {
            let (class, base) = (self.term(class), self.term(base));
            if let Term::Definition(class) = self.facts.facts().term(class) {
                let class = self.pending.merged.get(&class).copied().unwrap_or(class);
                self.facts.definition_mut(class).bases.push(base);
            }
        }
        for (member, owner) in std::mem::take(&mut self.pending.owners) {
            if let Shape::Name { name, space, .. } = self.drafts.shape(owner) {
                let (name, scope) = (self.facts.name(name), Scope(self.term(owner).0));
                self.facts.definition_mut(member).owner =
                    self.facts.term(Term::Name { name, space, scope });
            }
        }
        for index in (0..self.facts.facts().definitions.len() as u32).map(DefinitionIndex) {
            let parent = self.facts.facts().definition(index).parent;
            if let Some(&first) = parent.and_then(|parent| self.pending.merged.get(&parent)) {
                self.facts.definition_mut(index).owner = self.facts.term(Term::Definition(first));
            }
        }
    }

    fn finish_exports(&mut self) {
        let mut seen = FxHashSet::default();
        for (name, draft) in std::mem::take(&mut self.pending.exports) {
            let term = self.term(draft);
            if let Term::Definition(index) = self.facts.facts().term(term) {
                self.facts.definition_mut(index).visibility = Visibility::Public;
            }
            // `export { name }` is tried as a type and as a value, and one may not exist.
            let is_missing =
                matches!(self.drafts.shape(draft), Shape::Name { space: Space::Type, .. })
                    && self.drafts.binding(draft).is_none();
            let term = match self.facts.facts().term(term) {
                Term::Name { scope: Scope::FILE, .. } => TermIndex::UNKNOWN,
                Term::Name { scope, .. } => TermIndex(scope.0),
                _ => term,
            };
            if !is_missing && seen.insert((name, term)) {
                let name = self.facts.name(name);
                self.facts.export(name, term);
            }
        }
    }
}

const VALUE: &[Space] = &[Space::Value];
const TYPE: &[Space] = &[Space::Type];
const VALUE_AND_TYPE: &[Space] = &[Space::Value, Space::Type];

fn span_of(span: oxc_span::Span) -> Span {
    Span::new(span.start, span.end)
}
