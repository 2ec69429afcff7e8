//! The LaTeX that Word's equations and MathML are both written as. Symbols stay as they are.

use crate::markup;

/// Names that LaTeX has a command for.
const FUNCTIONS: &str = "arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd inf \
    ker lg lim ln log max min sec sin sinh sup tan tanh";
/// Each accent as a spacing and as a combining character.
const ACCENTS: [(&str, &str); 11] = [
    ("^ˆ\u{302}", r"\hat"),
    ("~˜\u{303}", r"\tilde"),
    ("¯‾ˉ―\u{304}\u{305}", r"\overline"),
    ("→\u{20d7}", r"\vec"),
    ("´\u{301}", r"\acute"),
    ("`\u{300}", r"\grave"),
    ("˙\u{307}", r"\dot"),
    ("¨\u{308}", r"\ddot"),
    ("ˇ\u{30c}", r"\check"),
    ("⏞︷", r"\overbrace"),
    ("⏟︸", r"\underbrace"),
];

/// A formula as Markdown has it, on one line. An empty one is nothing.
pub(crate) fn delimited(latex: &str, is_display: bool) -> String {
    let (latex, mark) = (markup::one_line(latex), if is_display { "$$" } else { "$" });
    if latex.is_empty() { latex } else { format!("{mark}{latex}{mark}") }
}

/// Numbers, letters and operators, or the name of a function.
pub(crate) fn symbols(text: &str) -> String {
    if FUNCTIONS.split(' ').any(|name| name == text.trim()) {
        return format!("\\{} ", text.trim());
    }
    let mut latex = String::new();
    for character in text.chars() {
        match character {
            '{' | '}' | '%' | '#' | '$' | '&' | '_' => latex.extend(['\\', character]),
            '\\' => latex.push_str(r"\backslash "),
            // Function application and the like, which are not drawn.
            '\u{2061}'..='\u{2064}' | '\u{200b}' => {}
            _ => latex.push(character),
        }
    }
    latex
}

pub(crate) fn words(text: &str) -> String {
    if text.trim().is_empty() { " ".to_owned() } else { format!(r"\text{{{}}}", symbols(text)) }
}

pub(crate) fn fraction(above: &str, below: &str, has_bar: bool) -> String {
    let (above, below) = (above.trim(), below.trim());
    match has_bar {
        true => format!(r"\frac{{{above}}}{{{below}}}"),
        false => format!(r"{{{above} \atop {below}}}"),
    }
}

pub(crate) fn root(body: &str, degree: &str) -> String {
    match degree.trim() {
        "" => format!(r"\sqrt{{{body}}}"),
        degree => format!(r"\sqrt[{degree}]{{{body}}}"),
    }
}

/// `base` with whichever of the two is not empty.
pub(crate) fn scripts(base: &str, lower: &str, upper: &str) -> String {
    let base = base.trim();
    let is_unit = base.chars().count() == 1
        || base.ends_with([')', ']', '|'])
        || !base.is_empty() && base.trim_start_matches('\\').chars().all(char::is_alphanumeric)
        || base.starts_with(r"\underbrace")
        || base.starts_with(r"\overbrace");
    let mut latex = if is_unit { base.to_owned() } else { format!("{{{base}}}") };
    for (mark, script) in [('_', lower.trim()), ('^', upper.trim())] {
        match script.chars().count() {
            0 => {}
            1 => latex += &format!("{mark}{script}"),
            _ => latex += &format!("{mark}{{{script}}}"),
        }
    }
    // What follows must not read as part of the script, as 10^3 and 2 would.
    if latex.ends_with('}') { latex } else { latex + " " }
}

/// `base` with an accent, a brace or a limit above or below it.
pub(crate) fn marked(base: &str, mark: &str, is_above: bool) -> String {
    let mark = mark.trim();
    let is_mark = |marks: &str| marks.chars().any(|known| mark.chars().eq([known]));
    match ACCENTS.iter().find(|(marks, _)| is_mark(marks)).map(|(_, command)| *command) {
        _ if mark == r"\_" && !is_above => format!(r"\underline{{{base}}}"),
        Some(r"\overline") if !is_above => format!(r"\underline{{{base}}}"),
        Some(command) if is_above || command == r"\underbrace" => format!("{command}{{{base}}}"),
        _ if is_above => scripts(base, "", mark),
        _ => scripts(base, mark, ""),
    }
}

pub(crate) fn matrix(rows: impl Iterator<Item = Vec<String>>) -> String {
    let rows: Vec<String> = rows.map(|cells| cells.join(" & ")).collect();
    format!(r"\begin{{matrix}} {} \end{{matrix}}", rows.join(r" \\ "))
}

/// A letter in the style that MathML's `mathvariant` or Word's `scr` names, if that tells it apart.
pub(crate) fn styled(latex: String, style: &str) -> String {
    match style {
        // ℝ and its like have the style already.
        _ if !latex.is_ascii() => latex,
        "double-struck" => format!(r"\mathbb{{{latex}}}"),
        "script" => format!(r"\mathcal{{{latex}}}"),
        "fraktur" => format!(r"\mathfrak{{{latex}}}"),
        _ => latex,
    }
}
