//! Annotations: from a type as it is written to a value of that type.

use codelore_facts::{Draft, ParameterKind, Term};
use ruff_python_ast::{self as ast, Expr, Operator};

use super::{Collector, text};
use crate::stubs;

/// A longer string is no type that somebody wrote, and nothing has bounded its nesting.
const LONGEST_QUOTED_TYPE: usize = 2048;

/// Each is its first argument, with something said about it.
const QUALIFIERS: &[&str] =
    &["Annotated", "ClassVar", "Final", "InitVar", "NotRequired", "ReadOnly", "Required"];
/// The other generics of the standard library that no class can describe.
const FORMS: &[&str] =
    &["Callable", "Literal", "Optional", "Union", "tuple", "Tuple", "type", "Type"];

impl Collector<'_, '_> {
    pub(super) fn annotation(&mut self, annotation: &Expr) -> Draft {
        match annotation {
            Expr::NoneLiteral(_) => Draft::NOTHING,
            Expr::StringLiteral(quoted) => self.quoted_annotation(quoted),
            Expr::BinOp(union) if union.op == Operator::BitOr => {
                let members = [self.annotation(&union.left), self.annotation(&union.right)];
                self.drafts.union(&members)
            }
            Expr::Subscript(subscript) => self.generic(subscript),
            Expr::List(parameters) => {
                let types = self.annotations(&parameters.elts);
                self.drafts.tuple(&types)
            }
            Expr::Name(_) | Expr::Attribute(_) => {
                let class = self.expression(annotation);
                match self.standard_name(annotation) {
                    Some("Any" | "object" | "type" | "Type" | "Callable") => Draft::UNKNOWN,
                    // Many projects import it from a module of their own.
                    _ if text::last_name(annotation) == "Self" => self.self_type(),
                    _ => {
                        let instance = self.drafts.instance(class, &[]);
                        self.seen.type_names.push(instance);
                        instance
                    }
                }
            }
            _ => {
                self.expression(annotation);
                Draft::UNKNOWN
            }
        }
    }

    pub(super) fn optional_annotation(&mut self, annotation: Option<&Expr>) -> Option<Draft> {
        annotation.map(|annotation| self.annotation(annotation))
    }

    pub(super) fn self_type(&mut self) -> Draft {
        self.context.class.map_or(Draft::UNKNOWN, |class| self.drafts.add(Term::SelfType(class)))
    }

    pub(super) fn is_standard_generic(&self, expression: &Expr) -> bool {
        let is_container = |name| stubs::container_named(name).is_some();
        self.standard_name(expression)
            .is_some_and(|name| form(name).is_some() || is_container(name))
    }

    /// A value of a type such as `list[Item]`.
    pub(super) fn generic(&mut self, subscript: &ast::ExprSubscript) -> Draft {
        let special = match text::last_name(&subscript.value) {
            // These two take values, which are not to be read as types wherever the names come from.
            name @ ("Literal" | "Annotated") => form(name),
            _ => self.standard_name(&subscript.value).and_then(form),
        };
        let class = self.expression(&subscript.value);
        let arguments = text::type_arguments(subscript);
        let type_count = match special {
            Some("Literal") => 0,
            Some(name) if QUALIFIERS.contains(&name) => arguments.len().min(1),
            _ => arguments.len(),
        };
        let types = self.annotations(&arguments[..type_count]);
        let values = self.expressions(&arguments[type_count..]);
        let is_open_ended = arguments.last().is_some_and(Expr::is_ellipsis_literal_expr);
        match (special.unwrap_or_default(), &types[..]) {
            ("Literal", _) => self.drafts.union(&values),
            ("Optional" | "Union", _) => self.drafts.union(&types),
            (name, _) if QUALIFIERS.contains(&name) => self.drafts.union(&types),
            ("type" | "Type", &[instance]) => self.drafts.add(Term::ClassOf(instance)),
            ("tuple" | "Tuple", _) if !is_open_ended => self.drafts.tuple(&types),
            ("Callable", &[parameters, result]) => match self.drafts.node(parameters) {
                Some(Term::Tuple(parameters)) => {
                    self.drafts.add(Term::Function { parameters, result })
                }
                _ => {
                    let any = self.drafts.parameter("", ParameterKind::Rest, Draft::UNKNOWN);
                    self.drafts.function(&[any], result)
                }
            },
            _ => self.drafts.instance(class, &types),
        }
    }

    pub(super) fn annotations(&mut self, annotations: &[Expr]) -> Vec<Draft> {
        annotations.iter().map(|annotation| self.annotation(annotation)).collect()
    }

    fn quoted_annotation(&mut self, quoted: &ast::ExprStringLiteral) -> Draft {
        // The parser reads the text in place, which works only if that is the string's value.
        let is_readable = |text: &str| (1..=LONGEST_QUOTED_TYPE).contains(&text.len());
        let literal = quoted.as_single_part_string();
        let literal = literal.filter(|_| self.verbatim(quoted).is_some_and(is_readable));
        match literal.map(|text| ruff_python_parser::parse_string_annotation(self.source, text)) {
            Some(Ok(parsed)) => self.annotation(parsed.expr()),
            _ => Draft::UNKNOWN,
        }
    }
}

fn form(name: &str) -> Option<&'static str> {
    QUALIFIERS.iter().chain(FORMS).copied().find(|&form| form == name)
}
