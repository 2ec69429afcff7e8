//! What `nuxt.config.ts` says about where code lies.

use oxc_ast::ast::*;

use super::literals::{is_false, items, literal, property};
use crate::{ComponentFolder, NuxtConfig};

/// `path` reads a path, however it is put together.
pub(super) fn read<'a>(
    program: &Program<'a>,
    path: impl Fn(&Expression<'a>) -> Option<String>,
) -> NuxtConfig {
    let options = program.body.iter().find_map(|statement| {
        let Statement::ExportDefaultDeclaration(export) = statement else { return None };
        match export.declaration.as_expression()?.get_inner_expression() {
            Expression::CallExpression(call) => call.arguments.first()?.as_expression(),
            object => Some(object),
        }
    });
    let at = |keys: &[&str]| keys.iter().try_fold(options?, |object, key| property(object, key));
    let listed = |keys: &[&str]| at(keys).map(items).unwrap_or_default().into_iter();
    let folder = |entry: &Expression<'a>| {
        Some(ComponentFolder {
            path: path(property(entry, "path").unwrap_or(entry))?,
            prefix: property(entry, "prefix").and_then(literal).unwrap_or_default().to_owned(),
            has_path_prefix: !property(entry, "pathPrefix").is_some_and(is_false),
        })
    };
    let components = at(&["components", "dirs"]).or(at(&["components"]));
    let components = components.filter(|value| {
        is_false(value) || matches!(value.get_inner_expression(), Expression::ArrayExpression(_))
    });
    NuxtConfig {
        source_folder: at(&["srcDir"]).and_then(&path),
        // A layer may come with its options, as `[path, options]`.
        extends: listed(&["extends"]).filter_map(|layer| path(items(layer).first()?)).collect(),
        import_folders: listed(&["imports", "dirs"]).filter_map(&path).collect(),
        scans_imports: !at(&["imports", "scan"]).is_some_and(is_false),
        component_folders: components
            .map(|all| items(all).into_iter().filter_map(folder).collect()),
    }
}
