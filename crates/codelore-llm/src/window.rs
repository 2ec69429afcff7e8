//! How much fits in a model's context.

pub use codelore_text::tokens::count as count_tokens;

/// The window of a model whose user and server both say nothing of it.
pub const DEFAULT_WINDOW: usize = 32_768;

/// Kept free in every prompt for the reason that a retry gives.
pub(crate) const CORRECTION_TOKENS: usize = 200;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    pub(crate) size: usize,
    /// The longest reply that the user or the server allows.
    pub(crate) longest_reply: Option<usize>,
    /// How many of the model's tokens one of ours may become.
    pub(crate) inflation: f64,
}

impl Window {
    pub(crate) fn new(size: usize, longest_reply: Option<usize>) -> Window {
        // Other vocabularies than ours are mostly smaller, and need more tokens for the same text.
        Window { size, longest_reply, inflation: 1.25 }
    }

    /// The tokens that are kept free for the reply.
    pub(crate) fn reply(&self) -> usize {
        self.longest_reply.map_or((self.size / 4).min(16_384), |it| it.min(self.size / 2))
    }

    /// The largest prompt, by our count.
    pub(crate) fn prompt(&self) -> usize {
        ((self.size - self.reply()) as f64 / self.inflation) as usize
    }

    /// Takes in what a server said when it found a prompt too long.
    pub(crate) fn learn(&mut self, size: Option<usize>, theirs: Option<usize>, ours: usize) {
        self.size = size.map_or(self.size, |size| size.min(self.size));
        let seen = theirs.map_or(0.0, |theirs| theirs as f64 / ours.max(1) as f64);
        self.inflation = self.inflation.max(seen.min(4.0));
    }
}

/// Parts of at most `tokens` each that join to give `text` again. They end at a heading, a
/// paragraph, a line, a sentence or a word, whichever is the first to keep a part half full.
pub fn split_to_fit(text: &str, tokens: usize) -> Vec<&str> {
    let (mut parts, mut rest) = (Vec::new(), text);
    while !rest.is_empty() {
        let (part, after) = rest.split_at(first_part(rest, tokens.max(1)));
        parts.push(part);
        rest = after;
    }
    parts
}

fn first_part(text: &str, tokens: usize) -> usize {
    // Few texts have more bytes to a token, and this spares counting all of a long one each time.
    let mut end = text.floor_char_boundary(tokens.saturating_mul(8));
    let mut is_at_break = end == text.len();
    loop {
        let counted = count_tokens(&text[..end]);
        if end == 0 || counted <= tokens && is_at_break {
            return end.max(text.ceil_char_boundary(1));
        }
        is_at_break = counted <= tokens;
        end = match is_at_break {
            true => last_break(&text[..end]),
            false => {
                text.floor_char_boundary((end as f64 * tokens as f64 / counted as f64) as usize)
            }
        };
    }
}

fn last_break(text: &str) -> usize {
    let breaks = [("\n#", 1), ("\n\n", 2), ("\n", 1), (". ", 2), ("。", 3), (" ", 1)];
    let ends = breaks.into_iter().filter_map(|(mark, kept)| Some(text.rfind(mark)? + kept));
    ends.into_iter().find(|end| end * 2 >= text.len()).unwrap_or(text.len())
}
