//! The gate's verdict.

use codelore_api::{Check, Rule, Violation};

use crate::layout::Column::{Aside, Left};
use crate::layout::{Text, counted};

pub(crate) fn check(check: &Check) -> Text {
    let mut text = Text::default();
    text.line(&check.headline());
    for same in check.violations.chunk_by(|a, b| a.rule == b.rule) {
        text.heading(title(same[0].rule));
        let rows = same.iter().map(|it| {
            [
                format!("{}:{}", it.from, it.line),
                subject(it).trim_end_matches(": ").to_owned(),
                it.reason.clone(),
            ]
        });
        text.narrow_table(60, "  ", [Left, Left, Aside], rows);
    }
    if check.violations.iter().any(|violation| violation.rule < Rule::Drift) {
        text.note("`codelore check --accept` accepts the present violations of the rules, so that only new ones fail");
    }
    if check.mended > 0 {
        let count = counted(check.mended, "accepted violation");
        text.note(format!(
            "{count} no longer found; `codelore check --accept` drops what is mended from the list"
        ));
    }
    text.notes.extend(check.unchecked.iter().cloned());
    text
}

pub(super) fn title(rule: Rule) -> &'static str {
    match rule {
        Rule::Forbid => "Forbidden dependency",
        Rule::Layers => "Dependency on a higher layer",
        Rule::Cycle => "Import cycle",
        Rule::Link => "Broken link",
        Rule::Drift => "Stale line",
        _ => "Page out of date",
    }
}

/// What stands before the reason.
pub(super) fn subject(violation: &Violation) -> String {
    match violation.rule {
        Rule::Build => String::new(),
        Rule::Drift if violation.to.is_empty() => String::new(),
        Rule::Link => format!("links to {}: ", violation.to),
        Rule::Drift => format!("rests on {}: ", violation.to),
        _ => format!("uses {}: ", violation.to),
    }
}
