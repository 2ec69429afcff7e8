//! The names that GORM gives to tables and columns.

/// GORM takes each for one word. Of two that start alike, the first counts.
const INITIALISMS: &str = "API ASCII CPU CSS DNS EOF GUID HTML HTTP HTTPS ID IP JSON LHS QPS RAM \
    RHS RPC SLA SMTP SSH TLS TTL UID UI UUID URI URL UTF8 VM XML XSRF XSS";

const UNCOUNTABLE: &str = "art cash equipment fish food help information jeans luck milk money \
    music oil paper police progress rain research rice salt sheep shopping software time traffic water";

/// Words, and their plurals.
const WORDS: &[(&str, &str)] = &[
    ("axis", "axes"),
    ("lice", "lice"),
    ("louse", "lice"),
    ("mice", "mice"),
    ("mouse", "mice"),
    ("ox", "oxen"),
    ("oxen", "oxen"),
    ("testis", "testes"),
];

/// Endings, and what the plural has in their place. The first that fits counts.
const ENDINGS: &str = "person:people man:men child:children goose:geese foot:feet moose:moose \
    tooth:teeth leaf:leaves chassis:chassis quiz:quizzes matrix:matrices vertex:vertices \
    index:indices x:xes ch:ches ss:sses sh:shes quy:quies ay:ays ey:eys iy:iys oy:oys uy:uys y:ies \
    ffe:ffes fe:ves lf:lves rf:rves sis:ses ta:ta ia:ia tum:ta ium:ia buffalo:buffaloes \
    tomato:tomatoes bus:buses alias:aliases status:statuses campus:campuses octopus:octopi \
    virus:viri s:s";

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

pub(super) fn plural(word: &str) -> String {
    if let Some((_, plural)) = WORDS.iter().find(|(singular, _)| *singular == word) {
        return (*plural).to_owned();
    } else if UNCOUNTABLE.split(' ').any(|uncountable| uncountable == word)
        || !word.ends_with(|last: char| last.is_ascii_alphabetic())
    {
        return word.to_owned();
    }
    let mut endings = ENDINGS.split(' ').filter_map(|pair| pair.split_once(':'));
    let changed = endings.find_map(|(old, new)| Some(format!("{}{new}", word.strip_suffix(old)?)));
    changed.unwrap_or_else(|| format!("{word}s"))
}
