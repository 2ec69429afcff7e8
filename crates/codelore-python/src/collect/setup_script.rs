//! What a `setup.py` declares, as far as it is written in literals.

use ruff_python_ast::{self as ast, Expr, Stmt};
use rustc_hash::FxHashMap;

use super::text;
use crate::manifest::Manifest;

pub(super) fn read(module: &[Stmt]) -> Option<Manifest> {
    let mut script = Script::default();
    script.scan(module);
    let mut manifest = Manifest::default();
    for keyword in &script.setup?.arguments.keywords {
        match &keyword.arg {
            Some(key) => script.read_setting(&mut manifest, key, &keyword.value),
            None => {
                for (key, value) in script.entries(&keyword.value) {
                    script.read_setting(&mut manifest, key, value);
                }
            }
        }
    }
    Some(manifest)
}

#[derive(Default)]
struct Script<'tree> {
    variables: FxHashMap<&'tree str, &'tree Expr>,
    setup: Option<&'tree ast::ExprCall>,
}

impl<'tree> Script<'tree> {
    fn scan(&mut self, statements: &'tree [Stmt]) {
        for statement in statements {
            match statement {
                Stmt::Assign(assignment) => {
                    let names = assignment.targets.iter().filter_map(Expr::as_name_expr);
                    self.variables.extend(names.map(|name| (name.id.as_str(), &*assignment.value)));
                }
                Stmt::Expr(call) if text::last_name(&call.value) == "setup" => {
                    self.setup = self.setup.or(call.value.as_call_expr());
                }
                Stmt::If(ast::StmtIf { body, .. })
                | Stmt::Try(ast::StmtTry { body, .. })
                | Stmt::With(ast::StmtWith { body, .. })
                | Stmt::FunctionDef(ast::StmtFunctionDef { body, .. }) => self.scan(body),
                _ => {}
            }
        }
    }

    fn read_setting(&self, manifest: &mut Manifest, key: &str, value: &'tree Expr) {
        match key {
            "name" => manifest.name = self.string(value).map(str::to_owned),
            "description" => manifest.description = self.string(value).map(str::to_owned),
            "package_dir" => {
                for (package, folder) in self.entries(value) {
                    self.string(folder).inspect(|folder| manifest.place_package(package, folder));
                }
            }
            "packages" | "py_modules" => {
                let search = self.value(value).as_call_expr();
                let search = search.filter(|call| text::last_name(&call.func).starts_with("find_"));
                let folder = search.and_then(|call| call.arguments.find_argument_value("where", 0));
                manifest.roots.extend(folder.and_then(|it| self.string(it)).map(str::to_owned));
                manifest.packages.extend(self.strings(value).map(str::to_owned));
            }
            "scripts" => manifest.script_files.extend(self.strings(value).map(str::to_owned)),
            "install_requires" | "tests_require" => {
                self.strings(value).for_each(|line| manifest.require(line));
            }
            "extras_require" => {
                let extras = self.entries(value).into_iter();
                extras.flat_map(|(_, it)| self.strings(it)).for_each(|line| manifest.require(line));
            }
            "entry_points" => {
                for (group, commands) in self.entries(value) {
                    if matches!(group, "console_scripts" | "gui_scripts") {
                        self.strings(commands).for_each(|line| manifest.add_command_line(line));
                    }
                }
            }
            _ => {}
        }
    }

    /// What a variable was given, or else the expression itself.
    fn value(&self, expression: &'tree Expr) -> &'tree Expr {
        let name = expression.as_name_expr();
        name.and_then(|name| self.variables.get(name.id.as_str())).map_or(expression, |value| value)
    }

    fn string(&self, expression: &'tree Expr) -> Option<&'tree str> {
        text::string(self.value(expression))
    }

    /// The strings of a list, or the lines of a string.
    fn strings(&self, expression: &'tree Expr) -> impl Iterator<Item = &'tree str> {
        let value = self.value(expression);
        let items = text::items(value).unwrap_or(std::slice::from_ref(value));
        items.iter().filter_map(|item| self.string(item)).flat_map(str::lines)
    }

    /// The entries of `{"key": value}`, or of `dict(key=value)` and helpers that are called like it.
    fn entries(&self, expression: &'tree Expr) -> Vec<(&'tree str, &'tree Expr)> {
        match self.value(expression) {
            Expr::Dict(dict) => (dict.iter())
                .filter_map(|item| Some((self.string(item.key.as_ref()?)?, &item.value)))
                .collect(),
            Expr::Call(call) => (call.arguments.keywords)
                .iter()
                .filter_map(|keyword| Some((keyword.arg.as_deref()?, &keyword.value)))
                .collect(),
            _ => Vec::new(),
        }
    }
}
