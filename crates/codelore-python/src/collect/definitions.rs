//! Functions, classes and `type` statements.

use codelore_facts::{
    Definition, DefinitionIndex, Draft, Kind, ParameterKind, ReferenceKind, ScopeKind, Space, Span,
    Term, Visibility,
};
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::Ranged;

use super::text::{self, span};
use super::{Collector, Context};

const MOST_DECORATORS: usize = 4;
const MOST_OVERLOADS: usize = 24;

impl Collector<'_, '_> {
    pub(super) fn function(&mut self, function: &ast::StmtFunctionDef) {
        let name = self.spelling(&function.name);
        let decorators: Vec<&str> =
            function.decorator_list.iter().map(|it| text::last_name(&it.expression)).collect();
        let is_method = self.drafts.scopes.kind(self.drafts.scopes.current()) == ScopeKind::Class;
        let kind = match name {
            _ if !is_method => Kind::Function,
            "__init__" | "__new__" => Kind::Constructor,
            _ if decorators.iter().any(|it| makes_property(it)) => Kind::Property,
            _ => Kind::Method,
        };
        let header_end = function.returns.as_ref().map_or(function.parameters.end(), |it| it.end());
        let mut definition =
            self.compound(kind, &function.name, span(function), header_end.into(), &function.body);
        definition.is_test = self.is_test_file
            && !self.context.is_in_function
            && (!is_method && name.starts_with("test") || decorators.contains(&"fixture"));
        let tag = decorators.iter().find(|it| matches!(**it, "overload" | "setter" | "deleter"));
        definition.tag = tag.map(|tag| self.facts.name(tag));
        let is_overload = decorators.contains(&"overload");
        definition.is_overload = is_overload;
        let index = self.facts.define(definition);

        let mut overloads = std::mem::take(&mut self.seen.overloads);
        overloads
            .truncate(overloads.last().filter(|last| last.0 == name).map_or(0, |_| MOST_OVERLOADS));
        self.decorators(index, &function.decorator_list);
        let read = |this: &mut Self| this.signature(function, is_method, &decorators);
        let (parameters, mut result) = self.inside(index, function.type_params.as_deref(), read);
        // A decorator may put a function with another result in its place.
        let listed = self.drafts.typing(index).decorators;
        let count = if kind == Kind::Property { 0 } else { decorators.len().min(MOST_DECORATORS) };
        for position in (0..count).rev() {
            let plain = self.drafts.function(&parameters, result);
            let decorated = self.drafts.call(self.drafts.items(listed)[position], &[plain]);
            let changed = self.drafts.call(decorated, &[]);
            result = self.with_known(changed, result);
        }
        let signature = self.drafts.function(&parameters, result);
        self.drafts.typing(index).yields = match kind {
            Kind::Property if tag.is_some() => Draft::NOTHING,
            Kind::Property => result,
            // Callers run the implementation, but the overloads say what it gives them.
            _ if is_overload || overloads.is_empty() => signature,
            _ => self.drafts.union(&Vec::from_iter(overloads.iter().map(|overload| overload.1))),
        };
        let named = self.drafts.definition(index);
        if is_overload {
            // In a branch of its own, it hides no earlier overload.
            self.branch(&[], |this| this.bind_item(name, named));
            overloads.push((name, signature));
            self.seen.overloads = overloads;
        } else {
            self.bind_item(name, named);
        }
    }

    pub(super) fn class(&mut self, class: &ast::StmtClassDef) {
        let name = self.spelling(&class.name);
        let bases = class.bases();
        let kind = bases.iter().find_map(|base| self.kind_from_base(base)).unwrap_or(Kind::Class);
        let header_end = (class.arguments.as_ref().map(|it| it.end()))
            .or(class.type_params.as_ref().map(|it| it.end()))
            .unwrap_or(class.name.end());
        let mut definition =
            self.compound(kind, &class.name, span(class), header_end.into(), &class.body);
        let has_tests = || {
            let mut methods = class.body.iter().filter_map(Stmt::as_function_def_stmt);
            methods.any(|method| method.name.starts_with("test"))
        };
        let extends_test_case = bases.iter().any(|it| text::last_name(it).ends_with("TestCase"));
        definition.is_test = (self.is_test_file || extends_test_case) && has_tests()
            || self.is_test_file && extends_test_case;
        let index = self.facts.define(definition);

        self.decorators(index, &class.decorator_list);
        self.inside(index, class.type_params.as_deref(), |this| {
            this.bases(index, class);
            this.expressions(class.keywords().iter().map(|keyword| &keyword.value));
            this.context.class = Some(index);
            this.drafts.scopes.enter(ScopeKind::Class);
            this.statements(&class.body);
            this.settle_outside_assignments(Some(index));
            if bases.iter().any(|base| text::last_name(base) == "NamedTuple") {
                let names = class.body.iter().filter_map(Stmt::as_ann_assign_stmt);
                let fields =
                    names.map(|field| this.drafts.read(this.spelling(&*field.target), Space::Any));
                let fields = Vec::from_iter(fields);
                this.drafts.typing(index).yields = this.drafts.tuple(&fields);
            }
            this.drafts.scopes.leave();
            this.seen.overloads.clear();
        });
        let named = self.drafts.definition(index);
        self.bind_item(name, named);
    }

    pub(super) fn type_alias(&mut self, alias: &ast::StmtTypeAlias, following: &[Stmt]) {
        let name = self.spelling(&*alias.name);
        let header_end = alias.type_params.as_ref().map_or(alias.name.end(), |it| it.end());
        let site = self.site(span(alias), header_end.into(), Some(&alias.value), following);
        let index = self.define_at(&site, name, Kind::Alias, self.context.from);
        let read = |this: &mut Self| this.annotation(&alias.value);
        self.drafts.typing(index).yields = self.inside(index, alias.type_params.as_deref(), read);
        let named = self.drafts.definition(index);
        self.bind_item(name, named);
    }

    /// Makes the type variables that were named since `start` the parameters of a class or an alias.
    pub(super) fn take_type_variables(&mut self, owner: Option<DefinitionIndex>, start: usize) {
        let is_type =
            |&owner: &DefinitionIndex| self.facts.facts().definition(owner).kind.is_type();
        let Some(owner) = owner.filter(is_type) else { return };
        let variables = self.drafts.list(&self.seen.type_names[start..]);
        self.drafts.typing(owner).type_parameters = variables;
    }

    /// Reads the inside of a definition, with its type parameters in scope.
    fn inside<T>(
        &mut self,
        owner: DefinitionIndex,
        type_parameters: Option<&ast::TypeParams>,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.within(Context { from: Some(owner), ..self.context }, |this| {
            let Some(parameters) = type_parameters else { return read(this) };
            this.drafts.scopes.enter(ScopeKind::TypeParameters);
            let mut declared = Vec::new();
            for (position, parameter) in (0..=u8::MAX).zip(parameters.iter()) {
                let (name, kind) = (this.spelling(parameter.name()), ParameterKind::Type);
                let bound = parameter.as_type_var().and_then(|variable| variable.bound.as_deref());
                let value = this.optional_annotation(bound).unwrap_or_default();
                let default = this.optional_annotation(parameter.default()).unwrap_or_default();
                declared.push(this.drafts.add(Term::Parameter { name, kind, value, default }));
                let variable = this.drafts.add(Term::TypeParameter { owner, position });
                this.bind_local(name, variable, None);
            }
            this.drafts.typing(owner).type_parameters = this.drafts.list(&declared);
            let result = read(this);
            this.drafts.scopes.leave();
            result
        })
    }

    fn decorators(&mut self, owner: DefinitionIndex, written: &[ast::Decorator]) {
        let (outer, mut values) = (self.context.from.replace(owner), Vec::new());
        for ast::Decorator { expression, .. } in written {
            let value = self.expression(expression);
            if !expression.is_call_expr()
                && !matches!(text::last_name(expression), "setter" | "deleter")
            {
                let applied = self.drafts.call(value, &[]);
                self.refer(applied, ReferenceKind::Call, text::last_name_start(expression));
            }
            values.push(value);
        }
        self.drafts.typing(owner).decorators = self.drafts.list(&values);
        self.context.from = outer;
    }

    fn bases(&mut self, index: DefinitionIndex, class: &ast::StmtClassDef) {
        let (mut bases, mut start) = (Vec::new(), self.seen.type_names.len());
        for base in class.bases() {
            let subscript = base.as_subscript_expr();
            let (named, before) =
                (subscript.map_or(base, |it| &it.value), self.seen.type_names.len());
            let arguments = self.annotations(subscript.map_or(&[], text::type_arguments));
            match self.standard_name(named) {
                // These add no members, so they must not be taken to have the ones that are missing.
                Some("object" | "Generic" | "Protocol" | "ABC") if arguments.is_empty() => {}
                // This list gives the order of the parameters.
                Some("Generic" | "Protocol") => start = before,
                _ => {
                    let generic = self.expression(named);
                    bases.push(self.drafts.specialized(generic, &arguments));
                }
            }
        }
        self.drafts.typing(index).bases = self.drafts.list(&bases);
        self.take_type_variables(class.type_params.is_none().then_some(index), start);
    }

    fn kind_from_base(&self, base: &Expr) -> Option<Kind> {
        match self.standard_name(base.as_subscript_expr().map_or(base, |it| &it.value))? {
            "Enum" | "IntEnum" | "StrEnum" | "ReprEnum" | "Flag" | "IntFlag" => Some(Kind::Enum),
            "Protocol" => Some(Kind::Interface),
            _ => None,
        }
    }

    /// The definition that a `def` or a `class` statement makes.
    fn compound(
        &mut self,
        kind: Kind,
        name: &ast::Identifier,
        whole: Span,
        header_end: u32,
        body: &[Stmt],
    ) -> Definition {
        let signature = Span::new(
            text::keywords_start(self.source, name.start().into()),
            text::past_parentheses(self.source, header_end, whole.end),
        );
        Definition {
            parent: self.context.from,
            visibility: self.visibility(name),
            signature,
            doc: text::docstring(body),
            body: body.first().map(|first| Span::new(first.start().into(), whole.end)),
            ..Definition::new(self.facts.name(name), kind, whole)
        }
    }

    pub(super) fn visibility(&self, name: &str) -> Visibility {
        let is_special = name.starts_with("__") && name.ends_with("__");
        match self.context.is_in_function || name.starts_with('_') && !is_special {
            true => Visibility::Private,
            false => Visibility::Public,
        }
    }
}

/// Libraries have many variants of `property`, and name them after it.
fn makes_property(decorator: &str) -> bool {
    decorator.ends_with("property") || matches!(decorator, "getter" | "setter" | "deleter")
}
