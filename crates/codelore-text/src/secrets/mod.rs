//! Finds keys, tokens and passwords in text that is about to be quoted, and masks them.
//!
//! A value is a secret by its own form ([`issued`], [`private_keys`]), by its place in an address
//! or a command ([`logins`]), or by the name beside it ([`named`]). Nothing here knows a file's
//! language, since text is also masked when it is a prompt, a log or a web page.
//!
//! Each rule starts at a keyword and looks only a bounded way around it, so masking is linear.

mod assignments;
mod files;
mod issued;
mod labels;
mod logins;
mod named;
mod names;
mod pairs;
mod private_keys;
mod randomness;
mod scan;
mod tables;
#[cfg(test)]
mod tests;
mod unquoted;
mod values;

use std::borrow::Cow;
use std::ops::Range;

pub use self::files::is_secret_file;

/// What stands in for a secret.
pub const MASK: &str = "[masked]";

/// A mask is shorter than most secrets, so it can bring one more value within reach of a name.
const MOST_PASSES: usize = 4;

/// The text with each secret replaced by [`MASK`]. Every line stays a line.
///
/// Mask a whole text before cutting an excerpt from it, since a value may be lines below its name.
pub fn mask(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    for _ in 0..MOST_PASSES {
        let secrets = find(&text);
        if secrets.is_empty() {
            break;
        }
        text = Cow::Owned(replace(&text, &secrets));
    }
    text
}

/// Where the secrets are, in order and apart. None is empty or holds a line end.
fn find(text: &str) -> Vec<Range<usize>> {
    let mut secrets = Vec::new();
    for find in [issued::find, private_keys::find, logins::find, named::find, tables::find] {
        find(text, &mut secrets);
    }
    secrets.retain(|secret| !secret.is_empty() && &text[secret.clone()] != MASK);
    secrets.sort_unstable_by_key(|secret| secret.start);
    secrets.dedup_by(|later, earlier| {
        let touches = later.start <= earlier.end;
        if touches {
            earlier.end = earlier.end.max(later.end);
        }
        touches
    });
    secrets
}

fn replace(text: &str, secrets: &[Range<usize>]) -> String {
    let (mut masked, mut copied) = (String::with_capacity(text.len()), 0);
    for secret in secrets {
        masked.extend([&text[copied..secret.start], MASK]);
        copied = secret.end;
    }
    masked + &text[copied..]
}
