//! Values that are written out, as they are in configuration.

use oxc_ast::ast::*;

pub(super) use super::modules::literal;

/// The value of a key in an object.
pub(super) fn property<'node, 'a>(
    object: &'node Expression<'a>,
    key: &str,
) -> Option<&'node Expression<'a>> {
    let Expression::ObjectExpression(object) = object.get_inner_expression() else { return None };
    let mut properties = object.properties.iter().filter_map(|property| property.as_property());
    Some(&properties.find(|property| property.key.is_specific_static_name(key))?.value)
}

/// The items of an array, or the one value that stands in its place.
pub(super) fn items<'node, 'a>(value: &'node Expression<'a>) -> Vec<&'node Expression<'a>> {
    match value.get_inner_expression() {
        Expression::ArrayExpression(array) => {
            array.elements.iter().filter_map(|element| element.as_expression()).collect()
        }
        only => vec![only],
    }
}

/// Those of the [`items`] that are strings.
pub(super) fn strings<'a>(value: &Expression<'a>) -> impl Iterator<Item = &'a str> {
    items(value).into_iter().filter_map(literal)
}

pub(super) fn is_false(value: &Expression<'_>) -> bool {
    matches!(value, Expression::BooleanLiteral(flag) if !flag.value)
}
