//! Assignments: the variables and fields that they define, and the values that they give.

use codelore_facts::{
    Definition, DefinitionIndex, Draft, Kind, ParameterKind, ReferenceKind, ScopeId, ScopeKind,
    Space, Span, Term,
};
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::Ranged;

use super::text::{self, span};
use super::{Collector, Context};

/// A module's variable or a class's field.
#[derive(Clone, Copy)]
pub(super) struct Variable {
    named: Draft,
    slot: Draft,
}

/// A statement that can define a variable.
#[derive(Clone, Copy)]
pub(super) struct Site {
    whole: Span,
    signature: Span,
    doc: Option<Span>,
    initializer: Option<Span>,
    declared: Option<Draft>,
    /// What the statement defines, where its form tells.
    kind: Option<Kind>,
}

/// An assignment to `self.name` or to a `global` name. Whether it defines the name is known only
/// when all of the class or module has been read.
pub(super) struct OutsideAssignment<'source> {
    name: &'source str,
    value: Draft,
    site: Option<Site>,
    is_in_constructor: bool,
}

impl<'source> Collector<'_, 'source> {
    pub(super) fn assignment(&mut self, assignment: &ast::StmtAssign, following: &[Stmt]) {
        if let Some(class) = self.class_given_attribute(assignment) {
            let context = Context { from: Some(class), ..self.context };
            return self.within(context, |this| this.assignment(assignment, following));
        }
        let (Some(last), value) = (assignment.targets.last(), &*assignment.value) else { return };
        let mut site = self.site(span(assignment), last.end().into(), Some(value), following);
        if value.as_subscript_expr().is_some_and(|it| self.is_standard_generic(&it.value)) {
            site.kind = Some(Kind::Alias);
        }
        let from = self.introduce(&assignment.targets[0], Some(value), &site);
        let names_before = self.seen.type_names.len();
        let node = self.within(Context { from, ..self.context }, |this| this.expression(value));
        self.take_type_variables(from.filter(|_| site.kind.is_some()), names_before);
        for target in &assignment.targets {
            self.note_module_assignment(target, value);
            self.assign(target, node, Some(&site));
        }
    }

    /// `Parser.node_class = Node` below a class is how it gets a variable that is defined after it.
    fn class_given_attribute(&self, assignment: &ast::StmtAssign) -> Option<DefinitionIndex> {
        let [Expr::Attribute(target)] = &assignment.targets[..] else { return None };
        self.top_definition(&target.value, Kind::Class).filter(|_| assignment.value.is_name_expr())
    }

    /// `serve.params.append(option)` below a function finishes it, and does not run it.
    pub(super) fn function_adjusted_by(&self, statement: &Expr) -> Option<DefinitionIndex> {
        let method = statement.as_call_expr()?.func.as_attribute_expr()?;
        self.top_definition(&method.value.as_attribute_expr()?.value, Kind::Function)
    }

    /// The definition of this file that a name at the top level stands for.
    fn top_definition(&self, name: &Expr, kind: Kind) -> Option<DefinitionIndex> {
        let name = self.spelling(name.as_name_expr().filter(|_| self.context.from.is_none())?);
        let latest = self.drafts.scopes.latest(name, Space::Any)?.0;
        let Term::Definition(index) = self.drafts.node(latest)? else { return None };
        (self.facts.facts().definition(index).kind == kind).then_some(index)
    }

    pub(super) fn annotated_assignment(
        &mut self,
        assignment: &ast::StmtAnnAssign,
        following: &[Stmt],
    ) {
        let (annotation, value) = (&*assignment.annotation, assignment.value.as_deref());
        let mut site = self.site(span(assignment), annotation.end().into(), value, following);
        site.kind = match text::last_name(annotation) {
            "TypeAlias" => Some(Kind::Alias),
            "Final" => Some(Kind::Constant),
            _ => None,
        };
        let leaves_type_open = !annotation.is_subscript_expr()
            && matches!(text::last_name(annotation), "TypeAlias" | "Final" | "ClassVar");
        let from = self.introduce(&assignment.target, None, &site);
        let names_before = self.seen.type_names.len();
        let node = self.within(Context { from, ..self.context }, |this| {
            site.declared = Some(this.annotation(annotation)).filter(|_| !leaves_type_open);
            match value {
                Some(value) if site.kind == Some(Kind::Alias) => this.annotation(value),
                _ => this.optional(value),
            }
        });
        self.take_type_variables(from.filter(|_| site.kind == Some(Kind::Alias)), names_before);
        if let Some(value) = value {
            self.note_module_assignment(&assignment.target, value);
        }
        self.assign(&assignment.target, node, Some(&site));
    }

    /// Gives `value` to a target. Without a `site`, as in a loop, no variable is defined.
    pub(super) fn assign(&mut self, target: &Expr, value: Draft, site: Option<&Site>) {
        self.widen(self.spelling(target));
        match target {
            Expr::Name(name) => self.assign_name(name, value, site),
            Expr::Attribute(attribute) => {
                self.expression(target);
                if let Some(class) = self.class_of_receiver(&attribute.value) {
                    self.assign_from_outside(
                        Some(class),
                        self.spelling(&attribute.attr),
                        value,
                        site,
                    );
                }
            }
            Expr::Tuple(ast::ExprTuple { elts: targets, .. })
            | Expr::List(ast::ExprList { elts: targets, .. }) => {
                let star = targets.iter().position(Expr::is_starred_expr).unwrap_or(usize::MAX);
                for (index, target) in targets.iter().enumerate() {
                    let part = match u8::try_from(index) {
                        Ok(position) if index < star => {
                            self.entry(value, position, |this, items| this.element(items, false))
                        }
                        _ => Draft::UNKNOWN,
                    };
                    self.assign(target, part, site);
                }
            }
            Expr::Starred(rest) => self.assign(&rest.value, Draft::EXTERNAL, site),
            _ => drop(self.expressions([target])),
        }
    }

    pub(super) fn assign_name(&mut self, target: &impl Ranged, value: Draft, site: Option<&Site>) {
        let name = self.spelling(target);
        let current = self.drafts.scopes.current();
        let scope = self.drafts.scopes.owner(current, name);
        if scope == ScopeId::FILE && scope != current {
            let global = self.drafts.read(name, Space::Any);
            self.refer(global, ReferenceKind::Mention, target.start());
            return self.assign_from_outside(None, name, value, site);
        }
        if let Some(site) = site {
            self.define_variable(name, value == Draft::NOTHING, site);
        }
        let (mut value, mut declared) = (value, site.and_then(|site| site.declared));
        if scope != ScopeId::FILE && self.can_define() {
            value = self.through_descriptor(value);
            declared = declared.map(|declared| self.through_descriptor(declared));
        }
        if let Some(named) = self.store(scope, name, value, declared) {
            self.bind_item(name, named);
        } else if site.is_none() || !self.can_define() {
            self.bind_local(name, value, declared);
        }
    }

    /// Binds a name to a definition or an import.
    pub(super) fn bind_item(&mut self, name: &'source str, item: Draft) {
        self.drafts.scopes.bind_in(self.drafts.scopes.current(), name, Space::Any, item, true);
    }

    pub(super) fn bind_local(&mut self, name: &'source str, value: Draft, declared: Option<Draft>) {
        let key = (self.drafts.scopes.owner(self.drafts.scopes.current(), name), name);
        let declared = declared.filter(|&declared| declared != Draft::UNKNOWN);
        self.seen.declared_locals.extend(declared.map(|declared| (key, declared)));
        let value = match (self.seen.declared_locals.get(&key), self.drafts.node(value)) {
            // What it is given later may be of a narrower type.
            (Some(&wider), Some(Term::Call { .. } | Term::Construct { .. }))
                if declared.is_none() =>
            {
                self.with_known(value, wider)
            }
            (declared, _) => *declared.unwrap_or(&value),
        };
        self.drafts.scopes.bind(name, Space::Any, value);
    }

    /// What reading a class's variable gives, as it may be a descriptor.
    fn through_descriptor(&mut self, value: Draft) -> Draft {
        if !matches!(
            self.drafts.node(value),
            Some(Term::Call { .. } | Term::Construct { .. } | Term::Instance(_))
        ) {
            return value;
        }
        let (get, owner) = (self.drafts.member(value, "__get__", Space::Any), self.self_type());
        let got = self.drafts.call(get, &[owner, Draft::UNKNOWN]);
        self.with_known(got, value)
    }

    pub(super) fn site(
        &self,
        statement: Span,
        header_end: u32,
        value: Option<&Expr>,
        following: &[Stmt],
    ) -> Site {
        let signature_end = text::past_parentheses(self.source, header_end, statement.end);
        let doc =
            text::docstring(following).or_else(|| text::doc_comment(self.source, statement.start));
        let documented = doc.unwrap_or(statement);
        Site {
            whole: Span::new(
                statement.start.min(documented.start),
                statement.end.max(documented.end),
            ),
            signature: Span::new(statement.start, signature_end),
            doc,
            initializer: value
                .map(|value| text::initializer(self.source, signature_end, value, statement.end)),
            declared: None,
            kind: None,
        }
    }

    pub(super) fn define_at(
        &mut self,
        site: &Site,
        name: &str,
        kind: Kind,
        parent: Option<DefinitionIndex>,
    ) -> DefinitionIndex {
        let definition = Definition {
            parent,
            visibility: self.visibility(name),
            signature: site.signature,
            doc: site.doc,
            body: site.initializer,
            ..Definition::new(self.facts.name(name), kind, site.whole)
        };
        self.facts.define(definition)
    }

    /// Defines what methods or functions assign to in the scope that has now been read.
    pub(super) fn settle_outside_assignments(&mut self, class: Option<DefinitionIndex>) {
        let scope = self.drafts.scopes.current();
        let mut assignments = self.seen.outside_assignments.remove(&class).unwrap_or_default();
        assignments.sort_by_key(|it| (it.site.is_none(), !it.is_in_constructor));
        for OutsideAssignment { name, value, site, .. } in assignments {
            let is_new = self.drafts.scopes.latest_in(scope, name, Space::Any).is_none();
            if let Some(site) = site.filter(|_| is_new) {
                let kind = if class.is_some() { Kind::Field } else { Kind::Variable };
                let (index, Variable { named, slot }) = self.add_variable(&site, name, kind, class);
                // This form tells the resolver that a base may declare the field.
                self.drafts.typing(index).yields =
                    self.drafts.add(Term::Keyword { name, value: slot });
                self.bind_item(name, named);
            }
            self.store(scope, name, value, site.and_then(|site| site.declared));
        }
    }

    /// Defines a plain target before its value is read, and gives what the value belongs to.
    fn introduce(
        &mut self,
        target: &Expr,
        value: Option<&Expr>,
        site: &Site,
    ) -> Option<DefinitionIndex> {
        let is_none = value.is_some_and(Expr::is_none_literal_expr);
        let name = target.as_name_expr().map(|name| self.spelling(name));
        name.and_then(|name| self.define_variable(name, is_none, site)).or(self.context.from)
    }

    /// The variable that `site` defines, if it is the first to assign to it.
    fn define_variable(
        &mut self,
        name: &'source str,
        is_none: bool,
        site: &Site,
    ) -> Option<DefinitionIndex> {
        if !self.can_define() {
            return None;
        }
        let scope = self.drafts.scopes.current();
        let latest = self.drafts.scopes.latest_in(scope, name, Space::Any).unwrap_or_default();
        if self.seen.variables.contains_key(&(scope, name))
            // `run = cached(run)` is how a function is decorated by hand.
            || matches!(self.drafts.node(latest), Some(Term::Definition(_)))
            // `except ImportError: yaml = None` only marks an import as missing.
            || is_none && self.import_behind(latest).is_some()
        {
            return None;
        }
        let class = self.context.from;
        let is_in_enum =
            class.is_some_and(|it| self.facts.facts().definition(it).kind == Kind::Enum);
        let is_capitals = name.contains(char::is_uppercase) && !name.contains(char::is_lowercase);
        let kind = site.kind.unwrap_or(match class {
            _ if is_in_enum && site.initializer.is_some() && !name.starts_with('_') => {
                Kind::Variant
            }
            _ if is_capitals => Kind::Constant,
            Some(_) => Kind::Field,
            None => Kind::Variable,
        });
        Some(self.add_variable(site, name, kind, class).0)
    }

    fn add_variable(
        &mut self,
        site: &Site,
        name: &'source str,
        kind: Kind,
        class: Option<DefinitionIndex>,
    ) -> (DefinitionIndex, Variable) {
        let index = self.define_at(site, name, kind, class);
        let variable = Variable { named: self.drafts.definition(index), slot: self.drafts.slot() };
        self.drafts.typing(index).yields =
            if kind == Kind::Variant { self.self_type() } else { variable.slot };
        self.seen.variables.insert((self.drafts.scopes.current(), name), variable);
        (index, variable)
    }

    /// Whether a variable here is more than a local one. No importer sees those of a main guard.
    fn can_define(&self) -> bool {
        match self.drafts.scopes.current() {
            ScopeId::FILE => !self.context.is_in_main_guard,
            scope => self.drafts.scopes.kind(scope) == ScopeKind::Class,
        }
    }

    /// Notes a value of a variable that is a definition, and gives what names that.
    fn store(
        &mut self,
        scope: ScopeId,
        name: &'source str,
        value: Draft,
        declared: Option<Draft>,
    ) -> Option<Draft> {
        let &Variable { named, slot } = self.seen.variables.get(&(scope, name))?;
        self.drafts.fill(slot, value);
        if let Some(declared) = declared {
            // This form tells the resolver that the field has an annotation.
            let declared = self.drafts.parameter(name, ParameterKind::Optional, declared);
            self.drafts.declare(slot, declared);
        }
        Some(named)
    }

    fn assign_from_outside(
        &mut self,
        class: Option<DefinitionIndex>,
        name: &'source str,
        value: Draft,
        site: Option<&Site>,
    ) {
        let method = self.context.from.map(|from| self.facts.facts().definition(from));
        let is_in_constructor = method.is_some_and(|method| method.kind == Kind::Constructor);
        let assignment = OutsideAssignment { name, value, site: site.copied(), is_in_constructor };
        self.seen.outside_assignments.entry(class).or_default().push(assignment);
    }

    /// The class, if `expression` is the `self` or `cls` of one of its methods.
    fn class_of_receiver(&self, expression: &Expr) -> Option<DefinitionIndex> {
        let name = self.spelling(expression.as_name_expr()?);
        self.seen.receivers.get(&self.drafts.scopes.latest(name, Space::Any)?.0).copied()
    }
}
