//! From the text of a Python file to its facts, in one walk over its syntax tree.

mod annotations;
mod assignments;
mod calls;
mod conditions;
mod definitions;
mod expressions;
mod imports;
mod loads;
mod script;
mod search_path;
mod setup_script;
mod signatures;
mod statements;
mod text;

use codelore_facts::{
    DefinitionIndex, Draft, Drafts, FactsBuilder, ReferenceKind, ScopeId, Space, Term, Visibility,
    paths,
};
use rustc_hash::{FxHashMap, FxHashSet};

use self::assignments::{OutsideAssignment, Variable};
use self::conditions::Narrowings;
use self::imports::ExportList;
use self::search_path::SearchPath;
use super::details::Details;

pub(super) fn collect(path: &str, facts: &mut FactsBuilder<'_>) {
    let source = facts.source();
    let code = super::syntax::notebook::code(path, source);
    let report = |offset, message| facts.problem(offset, message);
    let Some((parsed, _)) = super::syntax::parse(path, &code, report) else { return };
    let module = parsed.into_syntax();
    if let Some(doc) = text::docstring(&module.body).filter(|doc| !text::is_licence(doc.of(source)))
    {
        facts.set_doc(doc);
    }
    let is_type_only = paths::extension(path) == Some("pyi");
    let mut collector = Collector {
        facts,
        source,
        stem: paths::stem(path),
        is_test_file: super::is_test_file(path),
        context: Context { is_type_only, ..Context::default() },
        drafts: Drafts::default(),
        seen: Seen::default(),
        search_path: SearchPath::new(source),
        details: Details::default(),
    };
    if paths::file_name(path) == "setup.py" {
        collector.details.setup = setup_script::read(&module.body).map(Box::new);
    }
    collector.statements(&module.body);
    collector.finish();
    if facts.script.is_wanted() {
        script::write(&module.body, source, &mut facts.script);
    }
}

struct Collector<'a, 'source> {
    facts: &'a mut FactsBuilder<'source>,
    source: &'source str,
    /// The file's name without its extension.
    stem: &'a str,
    is_test_file: bool,
    context: Context,
    drafts: Drafts<'source>,
    seen: Seen<'source>,
    search_path: SearchPath,
    details: Details,
}

/// What the walk has met, and later code needs.
#[derive(Default)]
struct Seen<'source> {
    variables: FxHashMap<(ScopeId, &'source str), Variable>,
    declared_locals: FxHashMap<(ScopeId, &'source str), Draft>,
    /// By class, or with none for the module.
    outside_assignments: FxHashMap<Option<DefinitionIndex>, Vec<OutsideAssignment<'source>>>,
    /// Each `self` or `cls`, with its class.
    receivers: FxHashMap<Draft, DefinitionIndex>,
    /// What `a.b` means after `import a.b`.
    dotted_imports: FxHashMap<&'source str, Draft>,
    /// What tests have shown of attributes such as `self.pet`, which have no scope.
    narrowed_attributes: Narrowings<'source>,
    /// The `@overload` functions right above, each with its name and its signature.
    overloads: Vec<(&'source str, Draft)>,
    /// Each name that was read as a type. Some are type variables.
    type_names: Vec<Draft>,
    /// What the functions that are being read return and yield, the innermost last.
    returned: Vec<Draft>,
    yielded: Vec<Draft>,
    exports: ExportList<'source>,
    /// Where the strings start that look like names of modules, and are known to be something else.
    explained_strings: FxHashSet<u32>,
}

/// What is true of the code that is being read.
#[derive(Clone, Copy, Default)]
struct Context {
    /// The innermost definition.
    from: Option<DefinitionIndex>,
    is_type_only: bool,
    is_in_function: bool,
    is_in_main_guard: bool,
    /// The innermost class, whether directly or through its methods.
    class: Option<DefinitionIndex>,
}

impl Collector<'_, '_> {
    fn refer(&mut self, draft: Draft, kind: ReferenceKind, offset: impl Into<u32>) {
        self.drafts.refer(self.context.from, draft, kind, offset.into());
    }

    /// Runs `read` in a context, and then goes back to the present one.
    fn within<T>(&mut self, context: Context, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, context);
        let result = read(self);
        self.context = outer;
        result
    }

    fn finish(mut self) {
        self.settle_outside_assignments(None);
        self.details.lists_all_exports = self.seen.exports.is_complete();
        let exports = std::mem::take(&mut self.seen.exports).into_sorted();
        if self.details.lists_all_exports {
            self.hide_unlisted(&exports);
        }
        for (name, offset) in exports {
            let value = self.drafts.read(name, Space::Any);
            self.refer(value, ReferenceKind::Import, offset);
            self.drafts.export(name, value);
        }
        for name in self.drafts.scopes.names_in(ScopeId::FILE) {
            let value = self.drafts.read(name, Space::Any);
            let global = self.drafts.add(Term::Keyword { name, value });
            self.details.globals.push(self.drafts.keep(global));
        }
        self.details.added_roots = self.search_path.into_added();
        self.facts.set_details(&self.details);
        self.drafts.finish(self.facts);
    }

    /// What `__all__` leaves out is not meant for other packages.
    fn hide_unlisted(&mut self, exports: &[(&str, u32)]) {
        for index in (0..self.facts.facts().definitions.len() as u32).map(DefinitionIndex) {
            let definition = self.facts.facts().definition(index);
            let name = self.facts.facts().name(definition.name);
            if definition.parent.is_none()
                && definition.visibility == Visibility::Public
                && exports.binary_search_by_key(&name, |&(name, _)| name).is_err()
            {
                self.facts.definition_mut(index).visibility = Visibility::Internal;
            }
        }
    }
}
