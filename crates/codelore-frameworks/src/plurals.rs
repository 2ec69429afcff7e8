//! English plurals by the rules of Rails, which GORM and Laravel follow.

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

pub(crate) fn plural(word: &str) -> String {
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

pub(crate) fn singular(word: &str) -> String {
    const SINGULARS: &str = "people:person children:child news:news series:series movies:movie cookies:cookie \
        caches:cache statuses:status aliases:alias indices:index analyses:analysis media:medium ies:y lves:lf xes:x \
        ches:ch sses:ss shes:sh ss:ss us:us s:";
    let mut endings = SINGULARS.split(' ').filter_map(|pair| pair.split_once(':'));
    let changed = endings.find_map(|(old, new)| Some(format!("{}{new}", word.strip_suffix(old)?)));
    changed.unwrap_or_else(|| word.to_owned())
}
