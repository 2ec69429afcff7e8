//! Conditions: what they show of the types of the names and attributes that they test.

use codelore_facts::{Draft, Kind, Kinds, Space, Term};
use ruff_python_ast::{Expr, UnaryOp};

use super::{Collector, text};

/// Only so many tests are remembered at once, or a long run of them would take quadratic time.
const MOST_NARROWINGS: usize = 16;

/// Names or attributes as they are spelled, each with its value.
pub(super) type Narrowings<'source> = Vec<(&'source str, Draft)>;

impl<'source> Collector<'_, 'source> {
    /// Reads a test. It gives its value, and what holds where it is false and where it is true.
    pub(super) fn condition(&mut self, test: &Expr) -> (Draft, [Narrowings<'source>; 2]) {
        match test {
            Expr::UnaryOp(negation) if negation.op == UnaryOp::Not => {
                let [if_false, if_true] = self.condition(&negation.operand).1;
                (Draft::UNKNOWN, [if_true, if_false])
            }
            Expr::BoolOp(chain) => {
                let (mut values, mut shown) = (Vec::new(), [Vec::new(), Vec::new()]);
                let (goes_on, branch) = (usize::from(chain.op.is_and()), self.open_branch(false));
                for operand in &chain.values {
                    let (value, own) = self.condition(operand);
                    self.narrow(&own[goes_on]);
                    shown[goes_on].extend(&own[goes_on]);
                    values.push(value);
                }
                self.close_branch(branch);
                shown[goes_on].truncate(MOST_NARROWINGS);
                // Where `and` gives an earlier operand, that is empty or `None`.
                (self.drafts.union(&values[values.len().saturating_sub(1) * goes_on..]), shown)
            }
            _ => {
                let value = self.expression(test);
                (value, self.shown_by(test, value).unwrap_or_default())
            }
        }
    }

    /// Reads a test that is true for the rest of the branch.
    pub(super) fn assume(&mut self, test: &Expr) {
        let [_, if_true] = self.condition(test).1;
        self.narrow(&if_true);
    }

    /// For a call of `isinstance`, `issubclass` or a type guard, which has been read as `result`.
    fn shown_by(&mut self, test: &Expr, result: Draft) -> Option<[Narrowings<'source>; 2]> {
        let subject = self.subject(test.as_call_expr()?.arguments.args.first()?)?;
        let Term::Call { arguments, .. } = self.drafts.node(result)? else { return None };
        let narrowed = match (text::last_name(test), self.drafts.items(arguments)) {
            ("isinstance", &[value, classes]) => {
                let to = self.instances(classes);
                [false, true].map(|holds| self.drafts.add(Term::Narrowed { value, to, holds }))
            }
            ("issubclass", &[value, classes]) => {
                let instance = self.instances(classes);
                [value, self.drafts.add(Term::ClassOf(instance))]
            }
            (name, &[value]) if name.contains("is_") => {
                let guarded = self.drafts.member(result, "__guarded__", Space::Any);
                let of =
                    self.drafts.add(Term::Only { of: guarded, kinds: Kinds::of(&[Kind::Field]) });
                [value, self.drafts.add(Term::Otherwise(of, value))]
            }
            _ => return None,
        };
        Some(narrowed.map(|value| vec![(subject, value)]))
    }

    /// `value`, and `extra` too wherever anything is known of that.
    pub(super) fn with_known(&mut self, extra: Draft, value: Draft) -> Draft {
        let then = self.drafts.union(&[extra, value]);
        let both = self.drafts.add(Term::When { condition: extra, then });
        self.drafts.add(Term::Otherwise(both, value))
    }

    /// The spelling of something that a test can narrow.
    pub(super) fn subject(&self, tested: &Expr) -> Option<&'source str> {
        let tested = tested.as_named_expr().map_or(tested, |walrus| &walrus.target);
        (tested.is_name_expr() || tested.is_attribute_expr()).then(|| self.spelling(tested))
    }

    /// A value of a class, or of any in a tuple of them.
    pub(super) fn instances(&mut self, classes: Draft) -> Draft {
        let class = match self.drafts.node(classes) {
            Some(Term::Tuple(parts)) => self.drafts.add(Term::Union(parts)),
            _ => classes,
        };
        self.drafts.instance(class, &[])
    }

    pub(super) fn narrow(&mut self, narrowings: &[(&'source str, Draft)]) {
        for &(subject, value) in narrowings {
            if !subject.contains('.') {
                self.drafts.scopes.narrow(subject, value);
            } else if self.seen.narrowed_attributes.len() < MOST_NARROWINGS {
                self.seen.narrowed_attributes.push((subject, value));
            }
        }
    }

    /// Forgets what was known of `target` and its attributes, as it is assigned to.
    pub(super) fn widen(&mut self, target: &str) {
        for (subject, _) in &mut self.seen.narrowed_attributes {
            if subject
                .strip_prefix(target)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
            {
                *subject = "";
            }
        }
    }

    /// It gives what `close_branch` takes.
    pub(super) fn open_branch(&mut self, is_loop: bool) -> usize {
        self.drafts.scopes.open_branch(is_loop);
        self.seen.narrowed_attributes.len()
    }

    pub(super) fn close_branch(&mut self, narrowed_before: usize) {
        self.drafts.scopes.close_branch();
        self.seen.narrowed_attributes.truncate(narrowed_before);
    }

    pub(super) fn branch<T>(
        &mut self,
        narrowings: &[(&'source str, Draft)],
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let branch = self.open_branch(false);
        self.narrow(narrowings);
        let result = read(self);
        self.close_branch(branch);
        result
    }
}
