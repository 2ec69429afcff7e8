//! The parameters and results of functions and lambdas.

use codelore_facts::{Draft, Node, ParameterKind, ScopeKind, Space, Term};
use ruff_python_ast::{self as ast, AnyParameterRef, Expr};
use ruff_text_size::Ranged;

use super::{Collector, Context};

impl<'source> Collector<'_, 'source> {
    /// Reads a function from its parameters on. It gives those, and the result.
    pub(super) fn signature(
        &mut self,
        function: &ast::StmtFunctionDef,
        is_method: bool,
        decorators: &[&str],
    ) -> (Vec<Draft>, Draft) {
        let has = |decorator| decorators.contains(&decorator);
        let (name, own) = (self.spelling(&function.name), self.self_type());
        let takes_class = matches!(name, "__new__" | "__init_subclass__" | "__class_getitem__")
            || has("classmethod")
            || has("classproperty");
        let receiver = (is_method && !has("staticmethod"))
            .then(|| if takes_class { self.drafts.add(Term::ClassOf(own)) } else { own });
        // A parameter with no annotation has the type that it has in the overridden method.
        let mut overridden = Draft::UNKNOWN;
        if let Some((receiver, class)) = receiver.zip(self.context.class) {
            self.seen.receivers.insert(receiver, class);
            if !name.starts_with("__") && self.drafts.typing(class).bases != Default::default() {
                let bases = self.drafts.add(Term::Super(own));
                overridden = self.drafts.member(bases, name, Space::Any);
            }
        }
        let mut declared = self.optional_annotation(function.returns.as_deref());
        // `def copy(self: T) -> T` is the old way to write `Self`.
        let first = function.parameters.iter().next().and_then(AnyParameterRef::annotation);
        let first = first.map(|first| match first {
            Expr::Subscript(class) if takes_class => &*class.slice,
            _ => first,
        });
        let spellings =
            [first, function.returns.as_deref()].map(|it| it.map(|it| self.spelling(it)));
        if receiver.is_some() && first.is_some() && spellings[0] == spellings[1] {
            declared = Some(own);
        }
        let body = |this: &mut Self| this.statements(&function.body);
        let (mut parameters, returned, yielded) =
            self.function_scope(Some(&function.parameters), receiver, overridden, body);
        // A class method is bound however it is reached.
        parameters.drain(..parameters.len().min(usize::from(receiver.is_some() && takes_class)));
        let iterator = if function.is_async { "AsyncIterator" } else { "Iterator" };
        let result = declared
            .or_else(|| yielded.map(|item| self.drafts.standard(iterator, &[item])))
            .unwrap_or(returned);
        let result = if has("contextmanager") || has("asynccontextmanager") {
            let manager = if function.is_async { "AsyncContextManager" } else { "ContextManager" };
            let entered = self.element(result, function.is_async);
            self.drafts.standard(manager, &[entered])
        } else if function.is_async && yielded.is_none() {
            self.drafts.standard("Awaitable", &[result])
        } else {
            result
        };
        (parameters, result)
    }

    /// `wanted` is the type of function that is expected where it stands.
    pub(super) fn lambda(&mut self, lambda: &ast::ExprLambda, wanted: Node<'source>) -> Draft {
        let (written, wanted) = (lambda.parameters.as_deref(), self.drafts.add(wanted));
        let mut result = Draft::UNKNOWN;
        let body = |this: &mut Self| result = this.expression(&lambda.body);
        let (parameters, ..) = self.function_scope(written, None, wanted, body);
        self.drafts.function(&parameters, result)
    }

    /// Reads a body with its parameters in scope, which are like those of `model` unless annotated.
    /// It gives them, what the body returns, and what it yields if it does.
    fn function_scope(
        &mut self,
        written: Option<&ast::Parameters>,
        receiver: Option<Draft>,
        model: Draft,
        body: impl FnOnce(&mut Self),
    ) -> (Vec<Draft>, Draft, Option<Draft>) {
        let (mut parameters, mut locals) = (Vec::new(), Vec::new());
        let positional = written.map_or(0, |all| all.posonlyargs.len() + all.args.len());
        let keywords = written.and_then(|all| Some(all.kwarg.as_ref()?.range));
        for (index, parameter) in written.into_iter().flatten().enumerate() {
            let default = parameter.default().map(|default| self.expression(default));
            let declared = self.optional_annotation(parameter.annotation());
            let (name, value) = (self.spelling(parameter.name()), declared.unwrap_or_default());
            let kind = match receiver {
                _ if keywords == Some(parameter.range()) => ParameterKind::Keywords,
                _ if parameter.is_variadic() => ParameterKind::Rest,
                Some(_) if index == 0 => ParameterKind::Receiver,
                _ => default.map_or(ParameterKind::Required, |_| ParameterKind::Optional),
            };
            let local = match (kind, u8::try_from(index.saturating_sub(receiver.iter().len()))) {
                (ParameterKind::Keywords, _) => {
                    self.drafts.standard("dict", &[Draft::EXTERNAL, value])
                }
                (ParameterKind::Rest, _) => self.drafts.standard("AnyTuple", &[value]),
                (ParameterKind::Receiver, _) => receiver.unwrap_or_default(),
                (_, Ok(position)) if declared.is_none() && index < positional => {
                    let inherited =
                        self.drafts.add(Term::ParameterOf { function: model, position });
                    self.drafts.union(&[inherited, default.unwrap_or(inherited)])
                }
                _ => value,
            };
            let default = default.unwrap_or_default();
            parameters.push(self.drafts.add(Term::Parameter { name, kind, value, default }));
            locals.push((name, local, declared.filter(|&declared| declared == local)));
        }
        // Each keyword of a call is sought among them.
        parameters.truncate(u8::MAX.into());
        self.drafts.scopes.enter(ScopeKind::Function);
        for (name, value, declared) in locals {
            self.bind_local(name, value, declared);
        }
        let outer_counts = (self.seen.returned.len(), self.seen.yielded.len());
        let narrowed = std::mem::take(&mut self.seen.narrowed_attributes);
        self.within(Context { is_in_function: true, ..self.context }, body);
        self.drafts.scopes.leave();
        self.seen.narrowed_attributes = narrowed;
        let returned = self.drafts.union(self.seen.returned.drain(outer_counts.0..).as_slice());
        let yielded = self.seen.yielded.split_off(outer_counts.1);
        (parameters, returned, (!yielded.is_empty()).then(|| self.drafts.union(&yielded)))
    }
}
