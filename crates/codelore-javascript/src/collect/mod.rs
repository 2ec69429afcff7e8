//! One walk over a file's syntax tree that writes down its facts.

mod aliases;
mod assignments;
mod calls;
mod classes;
mod comments;
mod component;
mod declarations;
mod expressions;
mod functions;
mod jsdoc;
mod jsdoc_types;
mod literals;
mod loads;
mod modules;
mod narrowing;
mod nuxt;
mod script;
mod types;
mod values;
mod walk;

use codelore_facts::{
    Definition, DefinitionIndex, Draft, Drafts, FactsBuilder, ImportIndex, Kind, Node,
    ReferenceKind, ScopeId, ScopeKind, Space, Span, Term, Visibility, paths,
};
use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_ast_visit::Visit;
use oxc_span::SourceType;
use rustc_hash::{FxHashMap, FxHashSet};

use self::comments::{Comments, Doc};
use self::component::Component;
use super::syntax::{self, Output};
use super::{Details, Form};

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
    aliases::read(path, &parsed.program, &mut collector.details);
    if let Some(component) = &component {
        collector.component(component, paths::stem(path));
    }
    collector.program(&parsed.program);
    for gap in parsed.gaps {
        collector.scan_imports(gap);
    }
    collector.finish();
    if facts.script.is_wanted() {
        script::write(&parsed.program, code, facts);
    }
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
    /// The definition that stands for the whole of a component's file.
    component: Option<DefinitionIndex>,
    /// Whether the file's names are its own, as those of a plain script are not.
    is_module: bool,
    /// The slot of each member of a class, by its name.
    fields: FxHashMap<(DefinitionIndex, &'a str), Draft>,
    /// The last signature without a body, which the next declaration may continue.
    overload: Option<DefinitionIndex>,
    pending: Pending<'a>,
}

/// What cannot be written down before all declarations are known.
#[derive(Default)]
struct Pending<'a> {
    /// The names that TypeScript code reads, which tell whether an import is only for types.
    reads: Vec<(ScopeId, &'a str, Space)>,
    /// The bases of each type, from all of its declarations.
    bases: FxHashMap<DefinitionIndex, Vec<Draft>>,
    /// Names that have a prototype, and so are classes, each with the base that it is given.
    constructors: Vec<(ScopeId, &'a str, Option<Draft>)>,
    /// Later declarations of an interface or a namespace, each with the first.
    merged: FxHashMap<DefinitionIndex, DefinitionIndex>,
}

/// Where in the file the walk is.
#[derive(Clone, Copy)]
struct Context {
    definition: Option<DefinitionIndex>,
    /// The scope that a `var` belongs to.
    function_scope: ScopeId,
    /// The scope of the file or namespace, whose variables are definitions.
    module_scope: ScopeId,
    this: Draft,
    /// The class that `this.name = value` adds a field to.
    class: Option<DefinitionIndex>,
    /// The slot for what is returned.
    result: Draft,
    /// The type that is wanted of what is returned.
    wanted_result: Draft,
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
            drafts: Drafts::default(),
            context: Context {
                definition: None,
                function_scope: ScopeId::FILE,
                module_scope: ScopeId::FILE,
                this: Draft::UNKNOWN,
                class: None,
                result: Draft::UNKNOWN,
                wanted_result: Draft::UNKNOWN,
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

    /// The same in a new scope.
    fn scoped<T>(&mut self, kind: ScopeKind, read: impl FnOnce(&mut Self) -> T) -> T {
        self.drafts.scopes.enter(kind);
        let result = self.nested(read);
        self.drafts.scopes.leave();
        result
    }

    /// The same inside a definition.
    fn inside<T>(&mut self, index: DefinitionIndex, read: impl FnOnce(&mut Self) -> T) -> T {
        self.scoped(ScopeKind::Block, |this| {
            this.context.definition = Some(index);
            read(this)
        })
    }

    fn scope(&self) -> ScopeId {
        self.drafts.scopes.current()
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

    /// Makes a name stand for a definition in the current scope, unless it stands for one already.
    fn bind(&mut self, name: &'a str, index: DefinitionIndex, spaces: &[Space]) {
        let (scope, value) = (self.scope(), self.drafts.definition(index));
        let has_members = self.facts.facts().definition(index).kind.has_members();
        for &space in spaces {
            match self.drafts.scopes.latest_in(scope, name, space).map(|it| self.drafts.node(it)) {
                None => self.drafts.scopes.bind_in(scope, name, space, value, true),
                Some(Some(Term::Definition(first))) if first != index && has_members => {
                    self.pending.merged.entry(index).or_insert(first);
                }
                Some(_) => {}
            }
        }
    }

    /// What a name is declared as in `scope` or around it, among the declarations seen so far.
    fn declared(&self, scope: ScopeId, name: &'a str, space: Space) -> Option<Node<'a>> {
        let scopes = &self.drafts.scopes;
        self.drafts.node(scopes.outward(scope).find_map(|at| scopes.latest_in(at, name, space))?)
    }

    fn name(&mut self, name: &'a str, space: Space) -> Draft {
        if self.source_type.is_typescript() {
            self.pending.reads.push((self.scope(), name, space));
        }
        self.drafts.read(name, space)
    }

    fn refer(&mut self, draft: Draft, kind: ReferenceKind, offset: u32) -> Draft {
        self.drafts.refer(self.context.definition, draft, kind, offset);
        draft
    }

    fn mention(&mut self, name: &'a str, space: Space, offset: u32) -> Draft {
        let draft = self.name(name, space);
        self.refer(draft, ReferenceKind::Mention, offset)
    }

    fn mention_member(&mut self, of: Draft, name: &'a str, space: Space, offset: u32) -> Draft {
        let member = self.drafts.member(of, name, space);
        self.refer(member, ReferenceKind::Mention, offset)
    }

    fn finish(mut self) {
        self.mark_elided_imports();
        self.finish_types();
        self.facts.set_details(&self.details);
        self.drafts.finish(self.facts);
        for export in self.facts.facts().exports.clone() {
            if let Term::Definition(index) = self.facts.facts().term(export.term) {
                self.facts.definition_mut(index).visibility = Visibility::Public;
            }
        }
    }

    /// TypeScript drops an import whose name is used only in types.
    fn mark_elided_imports(&mut self) {
        let mut uses = FxHashSet::default();
        for &(scope, name, space) in self.pending.reads.iter().filter(|_| self.component.is_none())
        {
            if let Some(Term::Import { import, .. }) = self.declared(scope, name, space) {
                uses.insert((import, space));
            }
        }
        for (import, form) in (0..).map(ImportIndex).zip(&self.details.forms) {
            self.facts.import_mut(import).is_type_only |= *form == Form::Static
                && uses.contains(&(import, Space::Type))
                && !uses.contains(&(import, Space::Value));
        }
    }

    fn finish_types(&mut self) {
        for (scope, name, base) in std::mem::take(&mut self.pending.constructors) {
            if let Some(Term::Definition(index)) = self.declared(scope, name, Space::Value) {
                self.make_class(index);
                self.add_bases(index, base);
            }
        }
        for index in (0..self.facts.facts().definitions.len() as u32).map(DefinitionIndex) {
            let Definition { parent, kind, .. } = *self.facts.facts().definition(index);
            if let Some(&first) = parent.and_then(|parent| self.pending.merged.get(&parent)) {
                self.drafts.typing(index).owner = self.drafts.definition(first);
            }
            if let Some(bases) = self.pending.bases.get(&index) {
                self.drafts.typing(index).bases = self.drafts.list(bases);
            }
            // The values of a function that has turned out to be a class are no functions.
            if kind == Kind::Class {
                self.drafts.typing(index).yields = Draft::UNKNOWN;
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
