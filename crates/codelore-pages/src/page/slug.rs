//! The name of an article's file.

use std::fmt;

/// The folder of the articles, from the root.
pub const ARTICLES: &str = ".lore/wiki/articles";

/// A file name without `.md`. It is one name and never a path, so it cannot leave its folder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slug(String);

impl Slug {
    /// The name for a title, which every system accepts: its words in lower case, in any script,
    /// joined by hyphens. A title with no word gives `_`.
    pub fn new(title: &str) -> Slug {
        let words = title.split(|character| !is_word_character(character));
        let slug =
            words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").to_lowercase();
        let slug = &slug[..slug.floor_char_boundary(100)];
        let is_device = matches!(slug, "con" | "prn" | "aux" | "nul")
            || matches!(
                slug.as_bytes(),
                [b'c', b'o', b'm', b'1'..=b'9'] | [b'l', b'p', b't', b'1'..=b'9']
            );
        Slug(if is_device || slug.is_empty() { format!("{slug}_") } else { slug.to_owned() })
    }

    /// The slug of a file that exists, whatever a person named it.
    pub fn of_file(name: &str) -> Option<Slug> {
        let stem = name.strip_suffix(".md")?;
        (!stem.is_empty() && !stem.contains(['/', '\\', '\0'])).then(|| Slug(stem.to_owned()))
    }

    /// This slug, or else the first of `slug-2`, `slug-3` and so on, that is free.
    pub fn first_free(&self, is_taken: impl Fn(&Slug) -> bool) -> Slug {
        let numbered = (2_u64..).map(|number| Slug(format!("{self}-{number}")));
        std::iter::once(self.clone())
            .chain(numbered)
            .find(|slug| !is_taken(slug))
            .unwrap_or(self.clone())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether the title that it was made from had any word.
    pub fn has_words(&self) -> bool {
        self.0 != "_"
    }

    /// The path of the article from the root.
    pub fn path(&self) -> String {
        format!("{ARTICLES}/{self}.md")
    }
}

impl fmt::Display for Slug {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// Letters and digits, with the marks that accents, Indic scripts, Thai and kana attach to them.
fn is_word_character(character: char) -> bool {
    character.is_alphanumeric()
        || matches!(character, '\u{300}'..='\u{36f}' | '\u{900}'..='\u{963}' | '\u{981}'..='\u{dff}')
        || matches!(character, '\u{e47}'..='\u{e4e}' | '\u{3099}' | '\u{309a}')
}
