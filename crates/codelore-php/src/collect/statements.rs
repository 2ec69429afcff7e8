//! Statements, namespaces and `use`.

use codelore_facts::{Draft, Import, Kind, ReferenceKind, Scope, Space, Takes, Term};

use super::docs::Doc;
use super::{Collector, Node, is_name};
use crate::details::{Imported, Table};

/// Each link of a chain of `&&` assumes those before it, which would be quadratic without a limit.
const LONGEST_ASSUMED: usize = 500;

impl<'source> Collector<'_, 'source> {
    pub(super) fn top_level(&mut self, node: Node<'_, 'source>) {
        for statement in node.children() {
            let kind = statement.kind();
            self.details.runs_code |= kind.ends_with("_statement") && kind != "declare_statement";
            self.statement(statement);
        }
    }

    pub(super) fn statement(&mut self, node: Node<'_, 'source>) {
        match node.kind() {
            "namespace_definition" => self.namespace(node),
            "namespace_use_declaration" => self.uses(node),
            "class_declaration" => _ = self.class(node, Kind::Class),
            "interface_declaration" => _ = self.class(node, Kind::Interface),
            "trait_declaration" => _ = self.class(node, Kind::Trait),
            "enum_declaration" => _ = self.class(node, Kind::Enum),
            "function_definition" => self.function(node),
            "const_declaration" => self.constants(node),
            "expression_statement" => {
                self.each_child(node);
                self.take_stated_variables(node);
            }
            "return_statement" => {
                let value = node.children().next().map_or(Draft::NOTHING, |it| self.value(it));
                self.result.into_iter().for_each(|result| self.drafts.fill(result, value));
            }
            "if_statement" | "else_if_clause" => self.conditional(node),
            "foreach_statement" => self.foreach(node),
            "for_statement" | "while_statement" | "do_statement" => {
                self.in_branch(true, |this| this.each_child(node))
            }
            "else_clause" | "case_statement" | "default_statement" | "try_statement" => {
                self.in_branch(false, |this| this.each_child(node))
            }
            "catch_clause" => self.in_branch(false, |this| {
                let caught = node.field("type").map_or(Draft::UNKNOWN, |it| this.declared_type(it));
                node.field("name").into_iter().for_each(|it| this.assign(it, caught));
                node.field("body").into_iter().for_each(|it| this.statement(it));
            }),
            "static_variable_declaration" => {
                self.value_of(node.field("value"));
                node.field("name").into_iter().for_each(|it| self.assign(it, Draft::UNKNOWN));
            }
            // Their names are no constants.
            "goto_statement"
            | "named_label_statement"
            | "declare_directive"
            | "global_declaration" => {}
            kind if kind.ends_with("statement")
                || kind.ends_with("block")
                || kind.ends_with("clause") =>
            {
                self.each_child(node)
            }
            "function_static_declaration" | "ERROR" => {
                node.children().filter(|it| !is_name(*it)).for_each(|it| self.statement(it))
            }
            _ => _ = self.value(node),
        }
    }

    fn each_child(&mut self, node: Node<'_, 'source>) {
        node.children().for_each(|child| self.statement(child));
    }

    pub(super) fn in_branch<T>(&mut self, is_loop: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        self.drafts.scopes.open_branch(is_loop);
        let result = work(self);
        self.drafts.scopes.close_branch();
        result
    }

    /// `/** @var Cart $cart */` gives the type that the statement after it leaves in the variable.
    fn take_stated_variables(&mut self, statement: Node<'_, 'source>) {
        for (written, name) in
            Doc::before(statement).tagged("@var").filter(|it| it.1.starts_with('$'))
        {
            let stated = self.stated_type(None, Some(written));
            stated
                .into_iter()
                .for_each(|stated| self.drafts.scopes.bind(name, Space::Value, stated));
        }
    }

    fn conditional(&mut self, node: Node<'_, 'source>) {
        let condition = node.field("condition");
        self.value_of(condition);
        self.in_branch(false, |this| {
            condition.into_iter().for_each(|it| this.assume(it));
            node.field("body").into_iter().for_each(|body| this.statement(body));
        });
        node.children()
            .filter(|it| it.kind().starts_with("else"))
            .for_each(|it| self.statement(it));
    }

    /// Narrows the variables that a condition tests with `instanceof`.
    pub(super) fn assume(&mut self, condition: Node<'_, 'source>) {
        let (left, right) = (condition.field("left"), condition.field("right"));
        match (condition.kind(), condition.field("operator").map(Node::kind), left.zip(right)) {
            ("parenthesized_expression", ..) => condition.children().for_each(|it| self.assume(it)),
            (_, Some("&&" | "and"), Some((left, right))) => [left, right]
                .into_iter()
                .filter(|it| it.text().len() < LONGEST_ASSUMED)
                .for_each(|it| self.assume(it)),
            (_, Some("instanceof"), Some((variable, class)))
                if variable.kind() == "variable_name" && is_name(class) =>
            {
                let (value, class) = (self.value(variable), self.class_named(class));
                let to = self.drafts.instance(class, &[]);
                let narrowed = self.drafts.add(Term::Narrowed { value, to, holds: true });
                self.drafts.scopes.narrow(variable.text(), narrowed);
            }
            _ => {}
        }
    }

    fn foreach(&mut self, node: Node<'_, 'source>) {
        let mut parts = node.children();
        let array = self.value_of(parts.next());
        let item = self.item_of(array);
        self.in_branch(true, |this| {
            match parts.next() {
                Some(pair) if pair.kind() == "pair" => pair
                    .children()
                    .zip([Draft::UNKNOWN, item])
                    .for_each(|(target, value)| this.assign(target, value)),
                target => target.into_iter().for_each(|target| this.assign(target, item)),
            }
            this.take_stated_variables(node);
            parts.for_each(|body| this.statement(body));
        });
    }

    fn namespace(&mut self, node: Node<'_, 'source>) {
        let name = node.field("name").map_or("", Node::text);
        if self.details.namespaces.len() == 1 && !name.is_empty() {
            self.facts.set_package(name);
        }
        self.scope = Scope(self.details.namespaces.len() as u32);
        self.details.namespaces.push(name.to_owned());
        node.field("body").into_iter().for_each(|body| self.top_level(body));
    }

    fn uses(&mut self, node: Node<'_, 'source>) {
        let prefix =
            node.part("namespace_name").map(|it| format!("{}\\", it.text())).unwrap_or_default();
        let mut table_of_all = node.field("type");
        for clause in node
            .field("body")
            .unwrap_or(node)
            .children()
            .filter(|it| it.kind() == "namespace_use_clause")
        {
            let Some(written) = clause.children().next() else { continue };
            // In `use function a, b`, the grammar gives the keyword to the first clause.
            table_of_all = table_of_all.or(clause.field("type").filter(|_| prefix.is_empty()));
            let table = match clause.field("type").or(table_of_all).map(Node::kind) {
                Some("function") => Table::Function,
                Some(_) => Table::Constant,
                None => Table::Class,
            };
            let whole = format!("{prefix}{}", written.text());
            let last = whole.rsplit('\\').next().unwrap_or_default();
            let local = Some(self.facts.name(clause.field("alias").map_or(last, Node::text)));
            let (specifier, taken) =
                (self.facts.name(whole.trim_start_matches('\\')), self.facts.name(last));
            let import = Import {
                local,
                scope: self.scope,
                ..Import::new(specifier, Takes::Name(taken), clause.span())
            };
            let import = self.facts.import(import);
            self.details.imports.push(Imported::Use(table));
            let imported = self.drafts.add(Term::Import { import, space: table.space() });
            self.refer(imported, ReferenceKind::Import, clause);
        }
    }
}
