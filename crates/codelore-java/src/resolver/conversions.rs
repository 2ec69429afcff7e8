//! How an argument suits a parameter, where subtyping does not settle that (JLS 5.3).

use codelore_facts::{Binder, Fit, Kind, Types, Value};

use super::JavaResolver;
use crate::primitives::{ARRAY, Primitive};

const TO_LIBRARY_BASE: Fit = Fit::Yes(1000);
/// The compiler boxes or unboxes only if no other overload suits.
const BOXING: usize = 4000;

#[derive(Clone, Copy, PartialEq)]
enum Form<'a> {
    Unknown,
    Null,
    Function,
    Plain(Primitive),
    Array(Types),
    /// `Object`, or a method's type variable with no bound.
    Any,
    /// A class that a literal has, by its simple name. None can be extended.
    Final(&'a str),
    /// Any other class of the repository or the stubs.
    Seen,
    /// A class of a library, of which only the simple name is sure.
    Unseen(&'a str),
}

impl JavaResolver<'_> {
    pub(super) fn conversion(
        &self,
        binder: &Binder<'_>,
        argument: Value,
        parameter: Value,
    ) -> Option<Fit> {
        use Form::*;
        let paths = [argument, parameter].map(|value| binder.path_of(value));
        let given = self.form(argument, paths[0].as_deref());
        let wanted = match parameter {
            Value::Variable(variable)
                if self.project.definition(variable.owner).kind.is_callable()
                    && given != Function
                    && binder.bounds_of(variable).is_unknown() =>
            {
                Any
            }
            _ => self.form(parameter, paths[1].as_deref()),
        };
        let is_plain_enum = |class| {
            self.project.definition(class).kind == Kind::Enum
                && !binder.hierarchy().has_external_base(class)
        };
        Some(match (given, wanted) {
            (Null | Function, Plain(_)) | (Function, Any | Final(_)) => Fit::No,
            (Unknown | Null | Function, _) | (_, Unknown) => return None,
            (Array(given), Array(wanted)) => {
                let [given, wanted] =
                    [given, wanted].map(|types| self.primitive_element(binder, types));
                return (given != wanted).then_some(Fit::No);
            }
            (Seen, Seen) => return None,
            _ if given == wanted => Fit::Yes(0),
            (Plain(from), Plain(to)) => widening(from, to, 0),
            (Final(class), Plain(to)) => {
                Primitive::boxed_in(class).map_or(Fit::No, |from| widening(from, to, BOXING))
            }
            (Plain(from), Final(class)) if Primitive::boxed_in(class) == Some(from) => {
                Fit::Yes(BOXING)
            }
            (Plain(_), Any) => Fit::Yes(2 * BOXING),
            (_, Any) => Fit::TO_ANY,
            (Array(_), Unseen(base)) => Fit::maybe_if(matches!(base, "Serializable" | "Cloneable")),
            (Any | Array(_), _) | (_, Plain(_) | Array(_) | Final(_)) => Fit::No,
            (Final("String"), Unseen("CharSequence")) | (Final("Class"), Unseen("Type")) => {
                TO_LIBRARY_BASE
            }
            (Plain(_) | Final(_), Unseen(base)) => Fit::maybe_if(is_base_of_final(base)),
            (Seen, Unseen(base)) if matches!(argument, Value::Instance(class, _) if is_plain_enum(class)) => {
                Fit::maybe_if(is_base_of_final(base))
            }
            (Seen, Unseen("Record" | "Annotation")) | (Unseen(_), Unseen(_)) => Fit::Maybe,
            (Unseen(_), Seen) => Fit::maybe_if(
                matches!(parameter, Value::Instance(class, _) if class.file.is_stub()),
            ),
            _ => return None,
        })
    }

    fn form<'a>(&'a self, value: Value, path: Option<&'a str>) -> Form<'a> {
        let name = match value {
            Value::Nothing => return Form::Null,
            Value::Function(_) => return Form::Function,
            Value::Instance(class, _) => Some(self.project.name_of(class)),
            _ => path.and_then(class_of_path),
        };
        let Some(name) = name else { return Form::Unknown };
        // These are known by name, also in the repository that defines them.
        match (name, value) {
            ("Object", _) => Form::Any,
            (ARRAY, Value::Instance(_, element)) => Form::Array(element),
            _ if matches!(name, "String" | "Class") || Primitive::boxed_in(name).is_some() => {
                Form::Final(name)
            }
            (_, Value::Instance(..)) => {
                name.strip_prefix('$').and_then(Primitive::named).map_or(Form::Seen, Form::Plain)
            }
            _ => Form::Unseen(name),
        }
    }

    /// An array of these suits only one of the same.
    fn primitive_element(&self, binder: &Binder<'_>, element: Types) -> Option<Primitive> {
        match self.form(*binder.types(element).first()?.values.first()?, None) {
            Form::Plain(primitive) => Some(primitive),
            _ => None,
        }
    }
}

/// The `File` of `java.io.File()`. Only custom tells a value of a class from a method's result.
fn class_of_path(path: &str) -> Option<&str> {
    let name = path.strip_suffix("()")?.rsplit('.').next()?;
    name.starts_with(char::is_uppercase).then_some(name)
}

fn widening(from: Primitive, to: Primitive, extra: usize) -> Fit {
    let widens = (Primitive::Byte..to).contains(&from) && to != Primitive::Char;
    if from == to || widens { Fit::Yes(extra + to as usize - from as usize) } else { Fit::No }
}

fn is_base_of_final(name: &str) -> bool {
    matches!(name, "Number" | "CharSequence" | "Comparable" | "Serializable" | "Constable")
        || matches!(name, "ConstantDesc" | "Type" | "AnnotatedElement" | "GenericDeclaration")
}
