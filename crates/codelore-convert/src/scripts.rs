//! Raised and lowered text, written so that it does not run into its neighbours.
//!
//! A converter puts it between two of Unicode's noncharacters, and [`written_out`] replaces those
//! once the text on both sides is known.

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Script {
    Raised,
    Lowered,
}

const RAISED: [char; 2] = ['\u{fdd2}', '\u{fdd3}'];
const LOWERED: [char; 2] = ['\u{fdd4}', '\u{fdd5}'];
const DELIMITERS: [char; 4] = [RAISED[0], RAISED[1], LOWERED[0], LOWERED[1]];
/// No real formula is nested so deep.
const MOST_DEPTH: usize = 8;

impl Script {
    /// What goes before and after the text.
    pub(crate) fn delimiters(self) -> [char; 2] {
        if self == Script::Raised { RAISED } else { LOWERED }
    }
}

/// Makes one script of those that touch, since Word splits words into runs at will.
pub(crate) fn joined(text: &str) -> String {
    let seam = |[open, close]: [char; 2]| String::from_iter([close, open]);
    text.replace(&seam(RAISED), "").replace(&seam(LOWERED), "")
}

/// The text with `10^3`, `log_2 8`, `2^(n+1)` and `1 1/2` in place of the delimiters.
pub(crate) fn written_out(text: &str) -> String {
    let (mut written, mut rest) = (String::with_capacity(text.len()), text);
    let mut starts = Vec::new();
    while let Some(at) = rest.find(DELIMITERS) {
        written.push_str(&rest[..at]);
        let mut after = rest[at..].chars();
        let delimiter = after.next();
        rest = after.as_str();
        if delimiter == Some(RAISED[0]) || delimiter == Some(LOWERED[0]) {
            starts.push(written.len());
        } else if let Some(start) = starts.pop().filter(|_| starts.len() < MOST_DEPTH) {
            let inner = written.split_off(start);
            let is_raised = delimiter == Some(RAISED[1]);
            match denominator(rest).filter(|_| is_raised && is_number(inner.trim())) {
                Some((denominator, after)) => {
                    written.extend(written.ends_with(char::is_alphanumeric).then_some(' '));
                    written.extend([inner.trim(), "/", denominator]);
                    written.extend(after.starts_with(char::is_numeric).then_some(' '));
                    rest = after;
                }
                None => write(&mut written, &inner, is_raised, rest),
            }
        }
    }
    written + rest
}

fn write(written: &mut String, inner: &str, is_raised: bool, after: &str) {
    // Emphasis does not part a script from its base.
    let before = written.trim_end_matches(['*', '~']);
    let next = after.trim_start_matches(['*', '~']).chars().next().unwrap_or('\n');
    let text = inner.trim().trim_matches(['*', '~']);
    let is_numeric =
        text.starts_with(|first: char| first.is_ascii_digit() || "-−–+".contains(first));
    let has_base = before.ends_with(|last: char| !last.is_whitespace());
    let is_whole_line = (before.is_empty() || before.ends_with('\n')) && next == '\n';
    let is_ordinal = before.ends_with(char::is_numeric) && ["st", "nd", "rd", "th"].contains(&text);
    let symbol = before.strip_suffix(|last: char| last.is_ascii_lowercase()).unwrap_or(before);
    // People search for H2O as that.
    let is_chemical = is_number(text)
        && symbol.ends_with(|last: char| last.is_ascii_uppercase())
        && !next.is_numeric()
        && !next.is_lowercase();
    let is_marked = match (is_numeric, is_raised) {
        (true, true) => !is_whole_line,
        (true, false) => has_base && !is_chemical || next.is_numeric(),
        // Without a base it is small print, and a note such as `[1]` or `®` is clear as it is.
        (false, _) => {
            let is_term = text.starts_with(|first: char| first.is_alphanumeric() || first == '(');
            has_base && is_term && !is_ordinal
        }
    };
    if !is_marked {
        return written.push_str(inner);
    }
    let is_compound = text.chars().skip(1).any(|mark| "+-−–*/=^_ ".contains(mark));
    let (open, close) = if is_compound { ("(", ")") } else { ("", "") };
    written.extend([if is_raised { "^" } else { "_" }, open, inner.trim(), close]);
    let needs_space = inner.ends_with(' ') || !is_compound && next.is_alphanumeric();
    written.extend(needs_space.then_some(' '));
}

/// The number after a stroke that makes a fraction of a raised one, and what follows it.
fn denominator(text: &str) -> Option<(&str, &str)> {
    let lowered = text.strip_prefix(['/', '⁄', '∕'])?.strip_prefix(LOWERED[0])?;
    let after = lowered.trim_start_matches(|digit: char| digit.is_ascii_digit());
    Some((&lowered[..lowered.len() - after.len()], after.strip_prefix(LOWERED[1])?))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
