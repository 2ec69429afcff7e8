//! The plurals by which Mongoose and Sequelize name a model's collection or table.

/// An ending, and what takes its place. The first that fits counts.
type Endings = &'static [(&'static str, &'static str)];

const SHARED: Endings = &[
    ("person", "people"),
    ("child", "children"),
    ("alias", "aliases"),
    ("status", "statuses"),
    ("virus", "viruses"),
    ("bus", "buses"),
    ("tomato", "tomatoes"),
    ("potato", "potatoes"),
    ("tum", "ta"),
    ("ium", "ia"),
    ("sis", "ses"),
    ("lf", "lves"),
    ("rf", "rves"),
    ("ife", "ives"),
    ("quiz", "quizzes"),
    ("mouse", "mice"),
    ("x", "xes"),
    ("ch", "ches"),
    ("ss", "sses"),
    ("sh", "shes"),
    ("s", "s"),
];

pub(super) fn of_mongoose(model: &str) -> String {
    const UNCOUNTED: &str = "advice energy equipment expertise fish health information justice \
        machinery media money news paper rain rice series sheep species status";
    let word = model.to_lowercase();
    match UNCOUNTED.split(' ').any(|it| it == word) || !word.ends_with(char::is_alphabetic) {
        true => word,
        false => plural(&word, &[("human", "humans"), ("man", "men")]),
    }
}

pub(super) fn of_sequelize(model: &str) -> String {
    const UNCOUNTED: &str = "advice aircraft cash education equipment evidence food fuel furniture \
        hardware health help homework information knowledge luggage management money music \
        research safety sheep shopping sleep software traffic weather";
    const OWN: Endings = &[
        ("people", "people"),
        ("children", "children"),
        ("ta", "ta"),
        ("ia", "ia"),
        ("campus", "campuses"),
        ("canvas", "canvases"),
        ("bonus", "bonuses"),
        ("index", "indices"),
    ];
    match UNCOUNTED.split(' ').any(|word| word.eq_ignore_ascii_case(model)) {
        true => model.to_owned(),
        false => plural(model, OWN),
    }
}

fn plural(word: &str, own: Endings) -> String {
    let lower = word.to_ascii_lowercase();
    if let Some((old, new)) = own.iter().chain(SHARED).find(|(old, _)| lower.ends_with(old)) {
        // The letters that stay keep their case.
        let kept = old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count();
        return format!("{}{}", &word[..word.len() - old.len() + kept], &new[kept..]);
    }
    match word.strip_suffix('y').filter(|start| !start.ends_with(['a', 'e', 'i', 'o', 'u'])) {
        Some(start) => format!("{start}ies"),
        None => format!("{word}s"),
    }
}
