//! Takes out of the converter's Markdown what costs tokens and says nothing.

/// Without the padding in tables, which costs tokens, and without runs of blank lines.
pub(super) fn squeezed(markdown: &str) -> String {
    let (mut squeezed, mut fence) = (String::new(), None::<&str>);
    for line in markdown.lines() {
        let start = line.trim_start();
        let ticks = &start[..start.len() - start.trim_start_matches('`').len()];
        match fence {
            Some(open) => fence = fence.filter(|_| ticks.len() < open.len()),
            None if ticks.len() >= 3 && !start[ticks.len()..].contains('`') => fence = Some(ticks),
            None if start.is_empty() => {
                squeezed
                    .extend((!squeezed.is_empty() && !squeezed.ends_with("\n\n")).then_some('\n'));
                continue;
            }
            None if line.starts_with("| ") => {
                let is_rule =
                    line.bytes().all(|byte| b"|- ".contains(&byte)) && line.contains("--");
                let words =
                    line.split_whitespace().map(|it| if is_rule && it != "|" { "---" } else { it });
                squeezed.extend([&unescaped(&words.collect::<Vec<_>>().join(" ")), "\n"]);
                continue;
            }
            None => {
                squeezed.extend([&unescaped(line), "\n"]);
                continue;
            }
        }
        squeezed.extend([line, "\n"]);
    }
    squeezed.trim_end().to_owned() + "\n"
}

/// Without the backslashes that change nothing in how a line renders. They would hide `max_size`
/// from a search, and a token from the check for secrets.
fn unescaped(line: &str) -> String {
    let (mut plain, mut rest) = (String::with_capacity(line.len()), line);
    while let Some(start) = rest.find(['\\', '`']) {
        plain.push_str(&rest[..start]);
        rest = &rest[start..];
        let ticks = &rest[..rest.len() - rest.trim_start_matches('`').len()];
        let escaped = rest[1..].chars().next();
        let end = match ticks.len() {
            0 => 1 + escaped.map_or(0, char::len_utf8),
            count => rest[count..].find(ticks).map_or(count, |inside| inside + 2 * count),
        };
        let after = &rest[end..];
        let is_needless = match escaped.filter(|_| ticks.is_empty()) {
            Some('_') => {
                plain.trim_end_matches('_').ends_with(char::is_alphanumeric)
                    && after.trim_start_matches("\\_").starts_with(char::is_alphanumeric)
            }
            Some('&') => !after
                .trim_start_matches(|it: char| it.is_alphanumeric() || it == '#')
                .starts_with(';'),
            Some('=' | '-' | '+') => plain.ends_with(char::is_alphanumeric),
            other => other == Some('$'),
        };
        plain.push_str(&rest[if is_needless { 1 } else { 0 }..end]);
        rest = after;
    }
    plain + rest
}
