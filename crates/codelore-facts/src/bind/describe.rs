//! Values in words, for tests and for looking into a resolver.

use super::{Binder, Found, Types, Value};

impl Binder<'_> {
    /// Such as `Box<Cat> | fastapi.APIRouter()`. What is not known is `?`.
    pub fn describe(&self, found: &Found) -> String {
        let all: Vec<String> =
            found.values.iter().map(|&value| self.describe_value(value)).collect();
        if all.is_empty() { "?".to_owned() } else { all.join(" | ") }
    }

    fn describe_value(&self, value: Value) -> String {
        let listed = |types: Types, [open, close]: [&str; 2]| {
            let all: Vec<String> =
                self.types(types).iter().map(|found| self.describe(found)).collect();
            if all.is_empty() { String::new() } else { format!("{open}{}{close}", all.join(", ")) }
        };
        let name = |symbol: crate::SymbolId| {
            self.project.facts(symbol.file).qualified_name(symbol.definition)
        };
        match value {
            Value::Unknown => "?".to_owned(),
            Value::Nothing => "nothing".to_owned(),
            Value::External => "external".to_owned(),
            Value::Outside { arguments, .. } => format!(
                "{}{}",
                self.path_of(value).unwrap_or_default(),
                listed(arguments, ["<", ">"])
            ),
            Value::Module(_) => "a module".to_owned(),
            Value::Symbol(symbol) | Value::Bound { symbol, .. } => format!("#{}", name(symbol)),
            Value::Instance(class, arguments) => name(class) + &listed(arguments, ["<", ">"]),
            Value::Class(id) => format!("the class of {}", self.describe_value(self.value(id))),
            Value::Super(id) => format!("the bases of {}", self.describe_value(self.value(id))),
            Value::Variable(it) => format!(
                "{}::{}",
                name(it.owner),
                it.position.map_or("Self".to_owned(), |it| it.to_string())
            ),
            Value::Tuple(parts) => listed(parts, ["(", ")"]),
            Value::Record(_) => "a record".to_owned(),
            Value::Function(_) => "a function".to_owned(),
        }
    }
}
