//! Call sites and outlines.

use codelore_api::wording::on_one_line;
use codelore_api::{CallSite, Callers, Outline};

use crate::layout::Column::{Aside, Left, Right};
use crate::layout::{Text, number};

pub(crate) fn callers(callers: &Callers) -> Text {
    let (mut text, summary) = (Text::default(), &callers.summary);
    callers.headline().iter().for_each(|sentence| text.line(sentence));
    let (certain, possible) =
        callers.calls.split_at(callers.calls.partition_point(|call| call.certain));
    let (through, by_name) =
        possible.split_at(possible.partition_point(|call| call.through.is_some()));
    sites(&mut text, "Calls", certain, summary.certain - certain.len());
    let left = summary.possible - possible.len();
    sites(
        &mut text,
        "Possible: of a method that it overrides or implements",
        through,
        if by_name.is_empty() { left } else { 0 },
    );
    sites(&mut text, "Possible: on receivers of unknown type", by_name, left);
    sites(
        &mut text,
        "Named and not called",
        &callers.mentions,
        summary.mentions - callers.mentions.len(),
    );
    sites(
        &mut text,
        "Implementations",
        &callers.implementations,
        summary.implementations - callers.implementations.len(),
    );
    sites(
        &mut text,
        "Overrides and subclasses",
        &callers.overrides,
        summary.overrides - callers.overrides.len(),
    );
    text
}

fn sites(text: &mut Text, heading: &str, sites: &[CallSite], left_out: usize) {
    if sites.is_empty() {
        return;
    }
    text.heading(heading);
    let rows = sites.iter().map(|site| {
        let inside = site.symbol[site.path.len()..].trim_start_matches('#');
        [format!("{}:{}", site.path, site.line), inside.to_owned(), on_one_line(&site.text, 100)]
    });
    text.narrow_table(50, "  ", [Left, Aside, Left], rows);
    if left_out > 0 {
        text.line(&format!("  and {} more (--top 0 or --json lists all)", number(left_out)));
    }
}

pub(crate) fn outline(outline: &Outline) -> Text {
    let (mut text, mut around) = (Text::default(), Vec::<(&str, u32)>::new());
    let rows = outline.symbols.iter().map(|symbol| {
        let is_inside = |&(name, last): &(&str, u32)| {
            symbol.lines[1] <= last
                && symbol
                    .qualified_name
                    .strip_prefix(name)
                    .is_some_and(|rest| rest.starts_with('.'))
        };
        while around.pop_if(|outer| !is_inside(outer)).is_some() {}
        let indent = "  ".repeat(around.len());
        around.push((&symbol.qualified_name, symbol.lines[1]));
        [symbol.line.to_string(), format!("{indent}{}", on_one_line(&symbol.signature, 140))]
    });
    text.table("", [Right, Left], rows);
    if outline.symbols.is_empty() {
        text.note(format!("{} defines nothing", outline.path));
    }
    text.notes.extend(
        outline
            .problem
            .iter()
            .map(|it| format!("definitions may be missing, for a syntax error on {it}")),
    );
    text
}
