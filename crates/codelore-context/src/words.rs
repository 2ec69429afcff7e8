//! The words inside names.

pub use codelore_text::words::split;

/// The names of code in a document. `Form` and `render` are ordinary words too, so they count only
/// where they are set as code, called, or part of a path.
pub fn code_names(text: &str) -> impl Iterator<Item = &str> {
    let bytes = text.as_bytes();
    let mut end = 0;
    bytes.split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_').filter_map(move |word| {
        let start = end;
        end += word.len() + 1;
        let is_code = word.len() > 2
            && (matches!(bytes[..start], [.., b'`'] | [.., b':', b':'])
                || matches!(bytes[end - 1..], [b'(', ..] | [b':', b':', ..])
                || word[1..].iter().any(|&byte| byte.is_ascii_uppercase() || byte == b'_'));
        is_code.then(|| &text[start..end - 1])
    })
}

/// The words of a name in lower case and in the singular, so that `Entities` meets `entity`.
pub fn normalized(name: &str) -> impl Iterator<Item = String> {
    split(name).map(|word| singular(word.to_lowercase()))
}

fn singular(mut word: String) -> String {
    if word.len() > 4 && word.ends_with("ies") {
        word.replace_range(word.len() - 3.., "y");
    } else if word.len() > 3 && word.ends_with('s') && !word.ends_with("ss") {
        word.pop();
    }
    word
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_split_into_whole_words() {
        let words = |name| normalized(name).collect::<Vec<_>>().join(" ");
        assert_eq!(words("HTTPServer_v2"), "http server v");
        assert_eq!(words("user-entities.service"), "user entity service");
        assert_eq!(words("ÜberClass"), "über class");
    }
}
