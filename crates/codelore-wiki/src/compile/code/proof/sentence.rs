//! A sentence as its words and its pieces of code, and the little grammar that the checks need.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    /// What stands between backticks.
    Code(&'a str),
    /// A word, a number, or something in double quotes with them.
    Word(&'a str),
    /// A mark that ends a clause.
    Stop,
}

pub(super) struct Sentence<'a> {
    pub(super) tokens: Vec<Token<'a>>,
}

const ADVERBS: &str = "also always then first finally directly simply just only still now itself";
const NEGATIONS: &str =
    "no not never without neither nor than instead unlike nothing cannot don't doesn't isn't";
const CONDITIONS: &str =
    "if when whenever unless while until once whether where after because since";
const EXAMPLES: &str = "example e.g say suppose imagine";

impl<'a> Sentence<'a> {
    pub(super) fn new(text: &'a str) -> Sentence<'a> {
        let mut tokens = Vec::new();
        for (part, at) in text.split('`').zip(0..) {
            if at % 2 == 1 {
                tokens.push(Token::Code(part.trim()));
                continue;
            }
            for written in part.split_whitespace() {
                let word = written.trim_end_matches([',', ';', ':', '.', ')', '!', '?']);
                let inner = word.trim_start_matches('(');
                tokens.extend((inner.len() < word.len()).then_some(Token::Stop));
                tokens.extend((!inner.is_empty()).then_some(Token::Word(inner)));
                tokens.extend((word.len() < written.len()).then_some(Token::Stop));
            }
        }
        // The mark of a list's item is no part of it.
        if matches!(text.split_whitespace().next(), Some(first) if !first.contains(|it: char| it.is_alphabetic() || it == '`') && !first.ends_with(char::is_numeric))
        {
            let length = 1 + usize::from(tokens.get(1) == Some(&Token::Stop));
            tokens.drain(..length.min(tokens.len()));
        }
        Sentence { tokens }
    }

    /// Each piece of code with its position.
    pub(super) fn spans(&self) -> impl Iterator<Item = (usize, &'a str)> {
        (0..self.tokens.len()).filter_map(|at| Some((at, self.code(at)?)))
    }

    pub(super) fn code(&self, at: usize) -> Option<&'a str> {
        match self.tokens.get(at)? {
            Token::Code(span) => Some(span),
            _ => None,
        }
    }

    pub(super) fn word(&self, at: usize) -> Option<&'a str> {
        match self.tokens.get(at)? {
            Token::Word(word) => Some(word),
            _ => None,
        }
    }

    /// Whether the token is one of some words, which spaces separate.
    pub(super) fn is(&self, at: usize, words: &str) -> bool {
        self.word(at).is_some_and(|word| words.split(' ').any(|it| it.eq_ignore_ascii_case(word)))
    }

    pub(super) fn has(&self, words: &str) -> bool {
        (0..self.tokens.len()).any(|at| self.is(at, words))
    }

    /// The first position from `at` on that has none of some words.
    pub(super) fn skip(&self, at: usize, words: &str) -> usize {
        (at..).find(|&it| !self.is(it, words)).unwrap_or(at)
    }

    /// The position after the first of some phrases that starts at `at`, or after adverbs there.
    pub(super) fn after(&self, at: usize, phrases: &[&str]) -> Option<usize> {
        let start = self.skip(at, ADVERBS);
        phrases.iter().find_map(|phrase| {
            phrase.split(' ').try_fold(start, |at, word| self.is(at, word).then_some(at + 1))
        })
    }

    /// Whether what follows the piece of code at `at` is said of it, and as a fact. It is not in
    /// "the caller of `a` calls", nor in "if `a` calls".
    pub(super) fn is_subject(&self, at: usize) -> bool {
        let is_opening = |it: usize| self.is(it, "the and but so then class function method type");
        let start = (0..at).rev().find(|&it| !is_opening(it));
        let opens_clause = start.is_none_or(|it| self.tokens[it] == Token::Stop);
        opens_clause && !self.is_supposed(at)
    }

    /// Whether its clause only supposes, denies or contrasts what stands at `at`.
    pub(super) fn is_supposed(&self, at: usize) -> bool {
        self.follows(at, CONDITIONS) || self.is_denied(at)
    }

    pub(super) fn is_denied(&self, at: usize) -> bool {
        self.follows(at, NEGATIONS)
    }

    /// Whether one of some words stands before `at` in its clause.
    pub(super) fn follows(&self, at: usize, words: &str) -> bool {
        let mut clause = (0..at).rev().take_while(|&it| self.tokens[it] != Token::Stop);
        clause.any(|it| self.is(it, words))
    }

    pub(super) fn has_condition(&self) -> bool {
        self.has(CONDITIONS) || self.has("for on in with without except before again twice")
    }

    /// Whether the writer has made up what stands at `at`.
    pub(super) fn is_example(&self, at: usize) -> bool {
        let is_name_of_choice = at >= 2 && self.is(at - 1, "named") && self.follows(at, "a an");
        let start = (0..at).rev().find(|&it| {
            self.code(it).is_none() && !self.is(it, "and or") && self.tokens[it] != Token::Stop
        });
        is_name_of_choice
            || start.is_some_and(|it| it > 0 && self.after(it - 1, &["such as"]).is_some())
            || (0..at)
                .any(|it| self.is(it, EXAMPLES) || self.after(it, &["for instance"]).is_some())
    }

    /// The pieces of code that are listed from `at` on, but for one that starts a clause of its own.
    pub(super) fn list(&self, at: usize) -> Vec<&'a str> {
        let mut at = self.skip(at, "the both");
        let mut listed = Vec::from_iter(self.code(at).filter(|_| !self.is(at + 1, "'s ’s")));
        while !listed.is_empty() && self.is(at + 1, "and") {
            at += 2;
            let ends_clause = self.tokens.get(at + 1).is_none_or(|&it| it == Token::Stop);
            let Some(next) = self.code(at).filter(|_| ends_clause) else { break };
            listed.push(next);
        }
        listed
    }
}

/// The names in `a.b`, `a::b` or `a#b(c)`, if the code is no more than that.
pub(super) fn path_of(span: &str) -> Option<Vec<&str>> {
    let name = span.split_once('(').filter(|_| span.ends_with(')')).map_or(span, |it| it.0);
    let parts: Vec<&str> = name.split("::").flat_map(|it| it.split(['.', '#'])).collect();
    let is_name = |part: &&str| {
        part.starts_with(|first: char| !first.is_numeric())
            && part.chars().all(|letter| letter.is_alphanumeric() || "_$".contains(letter))
    };
    parts.iter().all(is_name).then_some(parts)
}
