//! The folders that a file adds to `sys.path`, where they can be told without running it.

use ruff_python_ast::{self as ast, Expr, Operator};
use rustc_hash::FxHashMap;

use super::text;

/// No real path is longer, and this keeps `path = path / path` from doubling without end.
const LONGEST_PATH: usize = 512;

/// Paths are relative to the file's folder, which is also taken to be the working directory.
pub(super) struct SearchPath {
    is_mentioned: bool,
    variables: FxHashMap<String, String>,
    added: Vec<String>,
}

impl SearchPath {
    pub(super) fn new(source: &str) -> SearchPath {
        SearchPath {
            is_mentioned: memchr::memmem::find(source.as_bytes(), b"sys.path").is_some(),
            variables: FxHashMap::default(),
            added: Vec::new(),
        }
    }

    pub(super) fn note_assignment(&mut self, target: &Expr, value: &Expr) {
        if let Some(name) = target.as_name_expr().filter(|_| self.is_mentioned) {
            match self.path(value) {
                Some(path) => self.variables.insert(name.id.to_string(), path),
                None => self.variables.remove(name.id.as_str()),
            };
        }
    }

    pub(super) fn note_call(&mut self, call: &ast::ExprCall) {
        if self.is_mentioned
            && let Expr::Attribute(method) = &*call.func
            && matches!(method.attr.as_str(), "insert" | "append" | "extend")
            && let Expr::Attribute(list) = &*method.value
            && (text::last_name(&list.value), list.attr.as_str()) == ("sys", "path")
            && let Some(added) = call.arguments.args.last()
        {
            for folder in text::items(added).unwrap_or(std::slice::from_ref(added)) {
                self.added.extend(self.path(folder));
            }
        }
    }

    pub(super) fn into_added(self) -> Vec<String> {
        self.added
    }

    fn path(&self, expression: &Expr) -> Option<String> {
        let path = match expression {
            Expr::StringLiteral(literal) => literal.value.to_str().to_owned(),
            Expr::Name(name) if name.id == "__file__" => name.id.to_string(),
            Expr::Name(name) => self.variables.get(name.id.as_str())?.clone(),
            Expr::Attribute(attribute) => match attribute.attr.as_str() {
                "parent" => self.path(&attribute.value)? + "/..",
                "pardir" => "..".to_owned(),
                _ => return None,
            },
            Expr::Subscript(subscript) => {
                let parents =
                    subscript.value.as_attribute_expr().filter(|it| &it.attr == "parents")?;
                let levels = usize::from(text::small_number(&subscript.slice)?) + 1;
                self.path(&parents.value)? + &"/..".repeat(levels)
            }
            Expr::BinOp(both) => match both.op {
                Operator::Div => self.path(&both.left)? + "/" + &self.path(&both.right)?,
                Operator::Add => self.path(&both.left)? + &self.path(&both.right)?,
                _ => return None,
            },
            Expr::Call(call) => self.result(call)?,
            _ => return None,
        };
        (path.len() <= LONGEST_PATH).then_some(path)
    }

    fn result(&self, call: &ast::ExprCall) -> Option<String> {
        let arguments = || {
            let parts: Option<Vec<_>> =
                call.arguments.args.iter().map(|it| self.path(it)).collect();
            Some(parts?.join("/"))
        };
        let receiver = || self.path(&call.func.as_attribute_expr()?.value);
        match text::last_name(&call.func) {
            "str" | "Path" | "join" | "abspath" | "realpath" | "normpath" | "fspath" => arguments(),
            "getcwd" | "cwd" => Some(".".to_owned()),
            "dirname" => Some(arguments()? + "/.."),
            "resolve" | "absolute" | "as_posix" => receiver(),
            "joinpath" => Some(receiver()? + "/" + &arguments()?),
            _ => None,
        }
    }
}
