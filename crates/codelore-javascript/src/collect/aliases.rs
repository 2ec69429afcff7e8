//! The aliases in a bundler's configuration, as far as they can be read without running it.

use codelore_facts::paths;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use rustc_hash::FxHashMap;

use super::expressions::dotted_path;
use super::literals::{items, literal, property};
use super::nuxt;
use crate::{Alias, Details};

const TOOLS: &str = "astro babel craco nuxt rsbuild rspack svelte vite vitest vue webpack";

pub(super) fn read(path: &str, program: &Program<'_>, details: &mut Details) {
    let stem = paths::stem(path);
    let is_tool = |(tool, _)| TOOLS.split(' ').any(|known| known == tool);
    if stem != ".babelrc" && !stem.split_once('.').is_some_and(is_tool) {
        return;
    }
    let mut reader = Reader::default();
    reader.visit_program(program);
    if stem == "nuxt.config" {
        details.nuxt = Some(Box::new(nuxt::read(program, |value| Some(reader.path(value)?.0))));
    }
    details.aliases = reader.aliases;
}

/// A path, and whether it starts beside the configuration and not where the bundler is run.
type Path = (String, bool);

/// Constants made from each other could otherwise double in length with each line.
const LONGEST_PATH: usize = 1024;

#[derive(Default)]
struct Reader<'a> {
    constants: FxHashMap<&'a str, Path>,
    aliases: Vec<Alias>,
}

impl<'a> Visit<'a> for Reader<'a> {
    fn visit_variable_declarator(&mut self, declarator: &VariableDeclarator<'a>) {
        if let (Some(id), Some(value)) = (declarator.id.get_binding_identifier(), &declarator.init)
        {
            if let Some(path) = self.path(value).filter(|path| path.0.len() < LONGEST_PATH) {
                self.constants.insert(id.name.as_str(), path);
            } else if id.name == "alias" {
                self.table(value);
            }
        }
        walk::walk_variable_declarator(self, declarator);
    }

    fn visit_object_property(&mut self, entry: &ObjectProperty<'a>) {
        if entry.key.is_specific_static_name("alias") {
            self.table(&entry.value);
        } else if entry.key.is_specific_static_name("resolve") {
            self.roots(property(&entry.value, "modules"));
        }
        walk::walk_object_property(self, entry);
    }

    /// Babel lists a plugin with its options, as `["module-resolver", { root }]`.
    fn visit_array_expression(&mut self, array: &ArrayExpression<'a>) {
        if let [name, options] = &array.elements[..]
            && let Some((name, options)) = name.as_expression().zip(options.as_expression())
        {
            let name = match name {
                Expression::CallExpression(call) => {
                    call.arguments.first().and_then(Argument::as_expression)
                }
                _ => Some(name),
            };
            if name.and_then(literal).is_some_and(|name| name.ends_with("module-resolver")) {
                self.roots(property(options, "root"));
            }
        }
        walk::walk_array_expression(self, array);
    }
}

impl<'a> Reader<'a> {
    /// Reads `{ name: path }` or `[{ find: name, replacement: path }]`.
    fn table(&mut self, table: &Expression<'a>) {
        match table.get_inner_expression() {
            Expression::ObjectExpression(object) => {
                for property in object.properties.iter().filter_map(|it| it.as_property()) {
                    self.add(property.key.static_name().as_deref(), Some(&property.value));
                }
            }
            list => {
                for entry in items(list) {
                    let name = property(entry, "find").and_then(literal);
                    self.add(name, property(entry, "replacement"));
                }
            }
        }
    }

    fn roots(&mut self, list: Option<&Expression<'a>>) {
        list.into_iter().flat_map(items).for_each(|root| self.add(Some(""), Some(root)));
    }

    fn add(&mut self, name: Option<&str>, value: Option<&Expression<'a>>) {
        if let (Some(name), Some((path, is_beside_file))) =
            (name, value.and_then(|it| self.path(it)))
        {
            self.aliases.push(Alias::new(name, &path, is_beside_file));
        }
    }

    fn path(&self, expression: &Expression<'a>) -> Option<Path> {
        if let Some(text) = literal(expression) {
            return Some((text.to_owned(), false));
        }
        match dotted_path(expression)[..] {
            ["__dirname"] | ["import.meta", "dirname"] => return Some((".".to_owned(), true)),
            ["__filename"] | ["import.meta", "url" | "filename"] => {
                return Some(("file".to_owned(), true));
            }
            [name] => return self.constants.get(name).cloned(),
            _ => {}
        }
        match expression.get_inner_expression() {
            Expression::StaticMemberExpression(it) if it.property.name == "pathname" => {
                self.path(&it.object)
            }
            Expression::BinaryExpression(it) => {
                let ((head, is_beside_file), tail) = (self.path(&it.left)?, literal(&it.right)?);
                Some((head + tail, is_beside_file))
            }
            Expression::TemplateLiteral(it) => match (&it.expressions[..], &it.quasis[..]) {
                ([head], [before, after]) if before.value.raw.is_empty() => {
                    self.path(head).map(|(head, is_beside)| (head + &after.value.raw, is_beside))
                }
                _ => None,
            },
            Expression::NewExpression(it) if it.callee.is_specific_id("URL") => {
                Some((literal(it.arguments.first()?.as_expression()?)?.to_owned(), true))
            }
            Expression::CallExpression(call) => {
                let mut parts = call.arguments.iter().map(|it| self.path(it.as_expression()?));
                let suffix = match dotted_path(&call.callee)[..] {
                    ["process", "cwd"] => return Some((".".to_owned(), false)),
                    ["require", _] => return None,
                    [.., "dirname"] => "/..",
                    [.., "resolve" | "join" | "fileURLToPath" | "normalizePath"] => "",
                    _ => return None,
                };
                let (first, is_beside_file) = parts.next()??;
                let joined = parts.try_fold(first, |path, part| Some(path + "/" + &part?.0))?;
                Some((joined + suffix, is_beside_file))
            }
            _ => None,
        }
    }
}
