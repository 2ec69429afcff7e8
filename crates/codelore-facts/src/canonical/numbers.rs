//! One spelling for a number.

/// The literal in lower case, without separators, and without the zeros and the `+` that
/// formatters add or drop. Its base, its suffix and whether it has a point all stay.
pub fn plain_number(literal: &str) -> String {
    let number = literal.replace('_', "").to_ascii_lowercase();
    if number.starts_with("0x") {
        return number;
    }
    let number = number.replace("e+", "e");
    let Some((whole, after_point)) = number.split_once('.') else { return number };
    let suffix = after_point.trim_start_matches(|character: char| character.is_ascii_digit());
    let fraction = &after_point[..after_point.len() - suffix.len()];
    format!("0{}.{}{suffix}", whole.trim_start_matches('0'), fraction.trim_end_matches('0'))
}
