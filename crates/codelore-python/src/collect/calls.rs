//! Calls: their arguments, and the standard functions that no stub can describe.

use codelore_facts::{Draft, ParameterKind, ReferenceKind, Term};
use ruff_python_ast::{self as ast, Expr};
use smallvec::SmallVec;

use super::{Collector, text};

impl Collector<'_, '_> {
    pub(super) fn call(&mut self, call: &ast::ExprCall) -> Draft {
        self.note_loading_call(call);
        let standard = ast::name::Name::new(self.standard_name(&call.func).unwrap_or_default());
        let is_type_variable = matches!(&*standard, "TypeVar" | "ParamSpec" | "TypeVarTuple");
        let (callee, mut arguments) = (self.value(&call.func), SmallVec::<[Draft; 4]>::new());
        for written in call.arguments.iter_source_order() {
            let name = written
                .as_keyword()
                .map(|keyword| keyword.arg.as_ref().map(|name| self.spelling(name)));
            let argument = |this: &mut Self, value| match name {
                Some(Some(name)) => this.drafts.add(Term::Keyword { name, value }),
                Some(None) => this.drafts.add(Term::Spread(value)),
                None => value,
            };
            let value = match (&*standard, u8::try_from(arguments.len()), written.value()) {
                ("cast", Ok(0), class) | ("NewType", Ok(1), class) => self.annotation(class),
                (_, Ok(1..), limit) if is_type_variable => self.annotation(limit),
                (_, Ok(position), Expr::Lambda(lambda)) => {
                    let stand_in = argument(self, Draft::UNKNOWN);
                    let call = self.drafts.call(callee, &[&arguments[..], &[stand_in]].concat());
                    let wanted =
                        Term::Expected { call, argument: position, result: Draft::UNKNOWN };
                    self.lambda(lambda, wanted)
                }
                (.., value) => self.expression(value),
            };
            arguments.push(argument(self, value));
        }
        // From outside, a class gives nothing that the repository defines, and nor do these.
        let is_plain =
            matches!(&*standard, "bytes" | "float" | "getLogger" | "compile" | "open" | "repr");
        let result = match is_plain || text::is_capitalized(&call.func) {
            true => self.drafts.construct(callee, &arguments),
            false => self.drafts.call(callee, &arguments),
        };
        self.refer(result, ReferenceKind::Call, text::last_name_start(&call.func));
        let generic = call.func.as_subscript_expr().map(|generic| &*generic.value);
        let term = match (&*standard, &arguments[..]) {
            ("cast", &[value, ..]) | ("NewType", &[_, value]) => return value,
            ("import_module" | "__import__", _) => return self.dynamic_import(call),
            (_, [_, limits @ ..]) if is_type_variable => return self.type_variable(limits),
            ("type", &[value]) => Term::ClassOf(value),
            ("super", &[class, ..]) => Term::Super(class),
            ("super", []) => Term::Super(self.self_type()),
            (_, &[class, ..]) if text::last_name(&call.func) == "__new__" => Term::Instance(class),
            // `list[Item]` has been read as a value of that type.
            _ if generic.is_some_and(|class| self.is_standard_generic(class)) => return callee,
            _ => return result,
        };
        self.drafts.add(term)
    }

    /// Makes the variable that `TypeVar(...)` is assigned to the owner of one type parameter.
    fn type_variable(&mut self, limits: &[Draft]) -> Draft {
        let (mut bounds, mut default) = (Vec::new(), Draft::UNKNOWN);
        for &limit in limits {
            match self.drafts.node(limit) {
                Some(Term::Keyword { name: "default", value }) => default = value,
                Some(Term::Keyword { name, .. }) if name != "bound" => {}
                _ => bounds.push(limit),
            }
        }
        let value = self.drafts.union(&bounds);
        let is_variable = |&owner: &_| self.facts.facts().definition(owner).kind.is_data();
        let Some(owner) = self.context.from.filter(is_variable) else { return value };
        let (name, kind) = ("", ParameterKind::Type);
        let parameter = self.drafts.add(Term::Parameter { name, kind, value, default });
        self.drafts.typing(owner).type_parameters = self.drafts.list(&[parameter]);
        self.drafts.add(Term::TypeParameter { owner, position: 0 })
    }
}
