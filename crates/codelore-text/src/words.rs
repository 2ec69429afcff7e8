//! The words inside a name, and how telling a word is.

/// BM25's weight for a word that `holders` of all `documents` have.
pub fn rarity(holders: usize, documents: usize) -> f64 {
    let (without, with) = (documents.saturating_sub(holders) as f64, holders as f64);
    (1.0 + (without + 0.5) / (with + 0.5)).ln()
}

/// Splits at punctuation, digits and changes of case: `HTTPServer_v2` gives `HTTP`, `Server`, `v`.
pub fn split(name: &str) -> impl Iterator<Item = &str> {
    name.split(|character: char| !character.is_alphabetic()).flat_map(|mut run| {
        std::iter::from_fn(move || {
            let word;
            (word, run) = run.split_at(first_word_length(run)?);
            Some(word)
        })
    })
}

fn first_word_length(run: &str) -> Option<usize> {
    let mut characters = run.char_indices().peekable();
    let (_, mut previous) = characters.next()?;
    while let Some((at, current)) = characters.next() {
        // The `s` of `URLs` starts no word.
        let lower_follows =
            characters.peek().is_some_and(|&(at, next)| next.is_lowercase() && &run[at..] != "s");
        if current.is_uppercase() && (!previous.is_uppercase() || lower_follows) {
            return Some(at);
        }
        previous = current;
    }
    Some(run.len())
}
