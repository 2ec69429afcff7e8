//! The simple commands of a shell script.

#[derive(Debug)]
pub struct Command<'a> {
    /// As it is written, with its redirections.
    pub text: &'a str,
    /// Without their quotes.
    pub words: Vec<String>,
}

/// The commands between line ends, `;`, `&&`, `||` and pipes. Comments and here-documents are left
/// out.
pub fn commands(script: &str) -> Vec<Command<'_>> {
    let (mut all, mut rest, mut document_end) = (Vec::new(), script, None);
    while !rest.is_empty() {
        let (text, after) = rest.split_at(command_length(rest));
        rest = match after.starts_with('#') {
            true => &after[after.find('\n').unwrap_or(after.len())..],
            false => after,
        };
        let words = shlex::split(text).unwrap_or_default();
        document_end = document_end.or_else(|| here_document_end(text));
        all.extend((!words.is_empty()).then_some(Command { text: text.trim(), words }));
        if let Some(end) = document_end.take_if(|_| rest.starts_with('\n')) {
            let lines = rest.split_inclusive('\n').take_while(|line| line.trim() != end);
            rest = &rest[lines.map(str::len).sum()..];
        }
        rest = rest.strip_prefix(['\n', ';', '&', '|']).unwrap_or(rest);
    }
    all
}

fn command_length(script: &str) -> usize {
    let (mut quote, mut depth, mut before) = (None, 0_usize, ' ');
    let mut letters = script.char_indices();
    while let Some((at, letter)) = letters.next() {
        match letter {
            '\\' if quote != Some('\'') => _ = letters.next(),
            _ if quote == Some(letter) => quote = None,
            _ if quote.is_some() => {}
            '\'' | '"' | '`' => quote = Some(letter),
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            '&' if before == '>' || script[at..].starts_with("&>") => {}
            '\n' | ';' | '&' | '|' => return at,
            '#' if before.is_whitespace() => return at,
            _ => {}
        }
        before = letter;
    }
    script.len()
}

fn here_document_end(command: &str) -> Option<&str> {
    let word = command.split_once("<<")?.1.trim_start_matches('-').split_whitespace().next()?;
    Some(word.trim_matches(['\'', '"'])).filter(|word| word.starts_with(char::is_alphabetic))
}

/// A word as it must be typed.
pub fn quoted(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| word.to_owned(), String::from)
}
