//! Calls that load many modules by a pattern, and those that name a template or an asset.

use codelore_facts::{Draft, LONGEST_LOAD, LoadForm, Term};
use oxc_ast::ast::*;

use super::Collector;
use super::literals::{literal, property, strings};
use crate::{HOLE, Pattern};

impl<'a> Collector<'a, '_, '_> {
    /// Says which files the computed `import` can load.
    pub(super) fn note_pattern(&mut self, import: Draft, pattern: Option<Pattern>) {
        if let (Some(Term::Import { import, .. }), Some(pattern)) =
            (self.drafts.node(import), pattern)
        {
            self.details.patterns.push((import, pattern));
        }
    }

    /// Reads `response.render("page")`, Nest's `@Render("page")` and Angular's `@Component({})`.
    pub(super) fn note_templates(&mut self, call: &CallExpression<'a>, first: &Expression<'a>) {
        match (call.callee_name(), literal(first)) {
            (Some("render" | "renderFile" | "view" | "Render"), Some(name))
                if !name.contains(char::is_whitespace) =>
            {
                self.facts.load(LoadForm::View, name, call.span.start);
            }
            (Some("Component"), None) => {
                let values =
                    ["templateUrl", "styleUrl", "styleUrls"].map(|key| property(first, key));
                for value in values.into_iter().flatten() {
                    let offset = oxc_span::GetSpan::span(value).start;
                    strings(value).for_each(|path| self.facts.load(LoadForm::Path, path, offset));
                }
            }
            _ => {}
        }
    }
}

/// The pattern of `import.meta.glob(globs, { base })`.
pub(super) fn glob_pattern(call: &CallExpression<'_>) -> Option<Pattern> {
    let argument = |position: usize| call.arguments.get(position)?.as_expression();
    let base = argument(1).and_then(|options| literal(property(options, "base")?));
    let based = |glob: &str| match base {
        Some(base) if glob.starts_with('.') => format!("{base}/{glob}"),
        _ => glob.to_owned(),
    };
    let (mut included, mut excluded) = (Vec::new(), Vec::new());
    for glob in strings(argument(0)?).filter(|glob| glob.len() <= LONGEST_LOAD) {
        match glob.strip_prefix('!') {
            Some(glob) => excluded.push(based(glob)),
            None => included.push(based(glob)),
        }
    }
    (!included.is_empty()).then_some(Pattern::Globs { included, excluded })
}

/// The pattern of `require.context(folder, isDeep, /filter/)`.
pub(super) fn context_pattern(call: &CallExpression<'_>) -> Option<Pattern> {
    let argument = |position: usize| call.arguments.get(position)?.as_expression();
    let is_deep = match argument(1) {
        Some(Expression::BooleanLiteral(flag)) => flag.value,
        Some(_) => return None,
        None => true,
    };
    let filter = match argument(2) {
        Some(Expression::RegExpLiteral(filter)) => {
            let flags = if filter.regex.flags.contains(RegExpFlags::I) { "(?i)" } else { "" };
            format!("{flags}{}", filter.regex.pattern.text)
        }
        Some(_) => return None,
        None => String::new(),
    };
    Some(Pattern::Context { folder: literal(argument(0)?)?.to_owned(), is_deep, filter })
}

/// The pattern of `` `./locales/${code}.js` `` or of `"./locales/" + code`.
pub(super) fn joined_pattern(specifier: &Expression<'_>) -> Option<Pattern> {
    let (mut text, mut pending) = (String::new(), vec![specifier]);
    while let Some(part) = pending.pop() {
        match part.get_inner_expression() {
            Expression::StringLiteral(string) => text.push_str(&string.value),
            Expression::TemplateLiteral(template) => {
                for quasi in &template.quasis {
                    text.push_str(&quasi.value.raw);
                    text.extend((!quasi.tail).then_some(HOLE));
                }
            }
            Expression::BinaryExpression(sum) if sum.operator == BinaryOperator::Addition => {
                pending.extend([&sum.right, &sum.left]);
            }
            _ => text.push(HOLE),
        }
    }
    let starts_with_folder = text.split(HOLE).next()?.contains('/');
    (starts_with_folder && text.len() <= LONGEST_LOAD).then_some(Pattern::Joined(text))
}
