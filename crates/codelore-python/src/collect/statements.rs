//! Statements: the blocks that they make and the names that they bind.

use codelore_facts::{Draft, ReferenceKind, ScopeId, ScopeKind, Space, Term};
use ruff_python_ast::{self as ast, CmpOp, ExceptHandler, Expr, Pattern, Stmt, UnaryOp};

use super::{Collector, Context, text};
use ruff_text_size::Ranged;

impl Collector<'_, '_> {
    pub(super) fn statements(&mut self, statements: &[Stmt]) {
        for (index, statement) in statements.iter().enumerate() {
            self.statement(statement, &statements[index + 1..]);
        }
    }

    fn statement(&mut self, statement: &Stmt, following: &[Stmt]) {
        match statement {
            Stmt::FunctionDef(function) => self.function(function),
            Stmt::ClassDef(class) => self.class(class),
            Stmt::TypeAlias(alias) => self.type_alias(alias, following),
            Stmt::Assign(assignment) => self.assignment(assignment, following),
            Stmt::AnnAssign(assignment) => self.annotated_assignment(assignment, following),
            Stmt::AugAssign(assignment) => {
                self.note_exports(&assignment.target, &assignment.value);
                self.note_loading_setting(&assignment.target, &assignment.value);
                self.expression(&assignment.target);
                self.expression(&assignment.value);
            }
            Stmt::Import(import) => self.import(import),
            Stmt::ImportFrom(import) => self.import_from(import),
            Stmt::If(choice) => self.choice(choice),
            Stmt::For(each) => {
                let items = self.expression(&each.iter);
                let (element, branch) =
                    (self.element(items, each.is_async), self.open_branch(true));
                self.assign(&each.target, element, None);
                self.statements(&each.body);
                self.close_branch(branch);
                self.block(&each.orelse);
            }
            Stmt::While(repeat) => {
                let branch = self.open_branch(true);
                self.assume(&repeat.test);
                self.statements(&repeat.body);
                self.close_branch(branch);
                self.block(&repeat.orelse);
            }
            Stmt::With(with) => self.with(with),
            Stmt::Try(attempt) => self.attempt(attempt),
            Stmt::Match(choice) => {
                let (subject, name) =
                    (self.expression(&choice.subject), self.subject(&choice.subject));
                for case in &choice.cases {
                    let branch = self.open_branch(false);
                    let matched = self.pattern(&case.pattern, subject);
                    self.narrow(name.zip(Some(matched)).as_slice());
                    case.guard.iter().for_each(|guard| self.assume(guard));
                    self.statements(&case.body);
                    self.close_branch(branch);
                }
            }
            Stmt::Return(exit) => {
                let value = self.optional(exit.value.as_deref());
                self.seen.returned.push(value);
            }
            Stmt::Global(global) => {
                for name in &global.names {
                    self.drafts.scopes.hand_over(self.spelling(name), ScopeId::FILE);
                }
            }
            Stmt::Nonlocal(nonlocal) => nonlocal.names.iter().for_each(|name| self.nonlocal(name)),
            Stmt::Expr(statement) => {
                if let Expr::Call(call) = &*statement.value {
                    self.note_module_call(call);
                }
                let from = self.function_adjusted_by(&statement.value).or(self.context.from);
                self.within(Context { from, ..self.context }, |this| {
                    this.expression(&statement.value)
                });
            }
            Stmt::Delete(delete) => drop(self.expressions(&delete.targets)),
            Stmt::Raise(raise) => {
                self.expressions(raise.exc.iter().chain(&raise.cause).map(|part| &**part));
            }
            Stmt::Assert(assert) => {
                self.optional(assert.msg.as_deref());
                self.assume(&assert.test);
            }
            Stmt::IpyEscapeCommand(command) => self.note_command(command),
            Stmt::Pass(_) | Stmt::Break(_) | Stmt::Continue(_) => {}
        }
    }

    fn block(&mut self, statements: &[Stmt]) {
        self.branch(&[], |this| this.statements(statements));
    }

    /// The name belongs to the nearest function that has bound it, or else will be the nearest's.
    fn nonlocal(&mut self, name: &ast::Identifier) {
        let (name, scopes) = (self.spelling(name), &mut self.drafts.scopes);
        let outer = scopes.outward(scopes.current()).skip(1);
        let functions = outer.filter(|&scope| scopes.kind(scope) == ScopeKind::Function);
        let owners = functions.map(|function| scopes.owner(function, name));
        if let Some(owner) =
            owners.min_by_key(|&it| scopes.latest_in(it, name, Space::Any).is_none())
        {
            scopes.hand_over(name, owner);
        }
    }

    fn choice(&mut self, choice: &ast::StmtIf) {
        let later = choice.elif_else_clauses.iter().map(|it| (it.test.as_ref(), &it.body[..]));
        let (mut remaining, mut rest) = (self.context, None);
        for (test, body) in [(Some(&*choice.test), &choice.body[..])].into_iter().chain(later) {
            let [if_false, if_true] = test.map(|test| self.condition(test).1).unwrap_or_default();
            let is_main_guard = !remaining.is_in_function && test.is_some_and(is_main_test);
            self.details.has_main_guard |= is_main_guard;
            if let Some((first, last)) = body.first().zip(body.last()).filter(|_| is_main_guard) {
                let [first, last] = [first, last].map(super::text::span);
                self.facts.set_script_part(codelore_facts::Span::new(first.start, last.end));
            }
            let context = Context {
                is_type_only: remaining.is_type_only || test.is_some_and(needs_type_checking),
                is_in_main_guard: remaining.is_in_main_guard || is_main_guard,
                ..remaining
            };
            self.within(context, |this| this.branch(&if_true, |this| this.statements(body)));
            // As long as every body leaves, what follows the statement knows that the tests failed.
            let leaves = matches!(
                body.last(),
                Some(Stmt::Return(_) | Stmt::Raise(_) | Stmt::Continue(_) | Stmt::Break(_))
            );
            rest = rest.or_else(|| (!leaves).then(|| self.open_branch(false)));
            self.narrow(&if_false);
            if let Some(Expr::UnaryOp(negation)) = test {
                remaining.is_type_only |=
                    negation.op == UnaryOp::Not && needs_type_checking(&negation.operand);
            }
        }
        rest.into_iter().for_each(|branch| self.close_branch(branch));
    }

    fn with(&mut self, with: &ast::StmtWith) {
        let enter = if with.is_async { "__aenter__" } else { "__enter__" };
        for item in &with.items {
            let manager = self.expression(&item.context_expr);
            if let Some(target) = &item.optional_vars {
                let entered = self.drafts.method_result(manager, enter);
                let entered = if with.is_async { self.awaited(entered) } else { entered };
                self.assign(target, entered, None);
            }
        }
        self.statements(&with.body);
    }

    fn attempt(&mut self, attempt: &ast::StmtTry) {
        self.block(&attempt.body);
        for ExceptHandler::ExceptHandler(handler) in &attempt.handlers {
            let caught = self.optional(handler.type_.as_deref());
            let error = if attempt.is_star { Draft::EXTERNAL } else { self.instances(caught) };
            self.branch(&[], |this| {
                this.capture(handler.name.as_ref(), error);
                this.statements(&handler.body);
            });
        }
        self.block(&attempt.orelse);
        self.statements(&attempt.finalbody);
    }

    /// Binds the names that a pattern captures, and gives the value that it matches.
    fn pattern(&mut self, pattern: &Pattern, subject: Draft) -> Draft {
        match pattern {
            Pattern::MatchValue(value) => drop(self.expressions([&*value.value])),
            Pattern::MatchSingleton(_) => {}
            Pattern::MatchSequence(sequence) => self.inner_patterns(&sequence.patterns),
            Pattern::MatchOr(choice) => {
                let all: Vec<_> =
                    choice.patterns.iter().map(|one| self.pattern(one, subject)).collect();
                return self.drafts.union(&all);
            }
            Pattern::MatchMapping(mapping) => {
                self.expressions(&mapping.keys);
                self.inner_patterns(&mapping.patterns);
                self.capture(mapping.rest.as_ref(), Draft::EXTERNAL);
            }
            Pattern::MatchStar(star) => self.capture(star.name.as_ref(), Draft::EXTERNAL),
            Pattern::MatchClass(class) => {
                let named = self.expression(&class.cls);
                let to = self.drafts.instance(named, &[]);
                let instance = self.drafts.add(Term::Narrowed { value: subject, to, holds: true });
                self.inner_patterns(&class.arguments.patterns);
                for keyword in &class.arguments.keywords {
                    let field =
                        self.drafts.member(instance, self.spelling(&keyword.attr), Space::Any);
                    self.refer(field, ReferenceKind::Mention, keyword.start());
                    self.pattern(&keyword.pattern, field);
                }
                return instance;
            }
            Pattern::MatchAs(capture) => {
                let value =
                    capture.pattern.as_ref().map_or(subject, |it| self.pattern(it, subject));
                self.capture(capture.name.as_ref(), value);
                return value;
            }
        }
        subject
    }

    fn inner_patterns(&mut self, patterns: &[Pattern]) {
        for pattern in patterns {
            self.pattern(pattern, Draft::UNKNOWN);
        }
    }

    fn capture(&mut self, name: Option<&ast::Identifier>, value: Draft) {
        if let Some(name) = name {
            self.assign_name(name, value, None);
        }
    }
}

/// Whether a condition holds only for a type checker.
fn needs_type_checking(test: &Expr) -> bool {
    match test {
        Expr::BoolOp(both) if both.op.is_and() => both.values.iter().any(needs_type_checking),
        _ => matches!(text::last_name(test), "TYPE_CHECKING" | "MYPY"),
    }
}

/// Whether a condition holds only when the file is run as a script.
fn is_main_test(test: &Expr) -> bool {
    let is_pair = |name: &Expr, value: &Expr| {
        let values = text::items(value).unwrap_or(std::slice::from_ref(value));
        text::last_name(name) == "__name__"
            && values.iter().any(|value| text::string(value) == Some("__main__"))
    };
    match test {
        Expr::BoolOp(both) if both.op.is_and() => both.values.iter().any(is_main_test),
        Expr::Compare(comparison) => match (&*comparison.ops, &*comparison.comparators) {
            ([CmpOp::Eq | CmpOp::In], [right]) => {
                is_pair(&comparison.left, right) || is_pair(right, &comparison.left)
            }
            _ => false,
        },
        _ => false,
    }
}
