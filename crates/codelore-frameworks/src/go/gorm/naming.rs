//! The names that GORM gives to tables and columns.

/// GORM takes each for one word. Of two that start alike, the first counts.
const INITIALISMS: &str = "API ASCII CPU CSS DNS EOF GUID HTML HTTP HTTPS ID IP JSON LHS QPS RAM \
    RHS RPC SLA SMTP SSH TLS TTL UID UI UUID URI URL UTF8 VM XML XSRF XSS";

/// `user_id`, for `UserID`.
pub(super) fn column(name: &str) -> String {
    let letters: Vec<char> = with_initialisms_as_words(name).chars().collect();
    let mut column = String::new();
    for (position, &letter) in letters.iter().enumerate() {
        let (before, after) =
            (position.checked_sub(1).map(|at| letters[at]), letters.get(position + 1));
        let starts_word = match (before, after) {
            (None, _) => false,
            (Some(before), None) => !before.is_ascii_uppercase(),
            (Some(before), Some(&after)) => {
                let continues = before.is_ascii_uppercase()
                    && (after.is_ascii_uppercase() || after.is_ascii_digit());
                !continues && before != '_' && after != '_'
            }
        };
        column.extend((starts_word && letter.is_ascii_uppercase()).then_some('_'));
        column.push(letter.to_ascii_lowercase());
    }
    column
}

fn with_initialisms_as_words(name: &str) -> String {
    let (mut changed, mut rest) = (String::new(), name);
    while let Some(first) = rest.chars().next() {
        let initialism = INITIALISMS.split(' ').find(|word| rest.starts_with(word));
        let length = initialism.map_or(first.len_utf8(), str::len);
        changed.push(first);
        changed.push_str(&rest[first.len_utf8()..length].to_ascii_lowercase());
        rest = &rest[length..];
    }
    changed
}
