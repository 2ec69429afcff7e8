//! The text in JSX, as it is rendered.

use codelore_facts::{CanonicalBuilder, Span};
use oxc_ast::ast::{JSXAttribute, JSXAttributeValue, JSXChild, JSXExpression};
use oxc_span::GetSpan;

use super::span;

/// Makes one token of each run of text, of which `{" "}` and comments are a part.
pub(super) fn children(code: &mut CanonicalBuilder<'_>, children: &[JSXChild<'_>]) {
    let mut run: Option<(Span, String)> = None;
    for child in children.iter().map(Some).chain([None]) {
        let text = child.and_then(|child| Some((span(child.span()), text_of(child)?)));
        match (text, &mut run) {
            (Some((last, text)), Some((whole, joined))) => {
                whole.end = last.end;
                *joined += &text;
            }
            (Some(first), None) => run = Some(first),
            (None, _) => match run.take() {
                Some((whole, joined)) if joined.is_empty() => code.remove(whole),
                Some((whole, joined)) => code.replace(whole, format!("jsx\"{joined}")),
                None => {}
            },
        }
    }
}

/// A string there has no escapes, so a formatter that changes its quotes uses entities.
pub(super) fn attribute(code: &mut CanonicalBuilder<'_>, attribute: &JSXAttribute<'_>) {
    if let Some(JSXAttributeValue::StringLiteral(string)) = &attribute.value {
        let text = string.value.replace("&quot;", "\"").replace("&apos;", "'");
        code.replace(span(string.span), format!("jsx\"{text}"));
    }
}

fn text_of(child: &JSXChild<'_>) -> Option<String> {
    match child {
        JSXChild::Text(text) => Some(rendered(&text.value)),
        JSXChild::ExpressionContainer(container) => match &container.expression {
            JSXExpression::EmptyExpression(_) => Some(String::new()),
            JSXExpression::StringLiteral(string) if string.value == " " => Some(" ".to_owned()),
            _ => None,
        },
        _ => None,
    }
}

/// White space beside a line break is dropped, and the lines that are left are joined by a space.
fn rendered(text: &str) -> String {
    const BLANKS: [char; 3] = [' ', '\t', '\r'];
    let last = text.matches('\n').count();
    let lines = text.split('\n').enumerate().map(|(index, line)| {
        let line = if index == 0 { line } else { line.trim_start_matches(BLANKS) };
        if index == last { line } else { line.trim_end_matches(BLANKS) }
    });
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}
