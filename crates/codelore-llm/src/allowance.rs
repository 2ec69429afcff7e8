//! How much of the spending limit one attempt may come to.
//!
//! The limit is in the model's tokens, which only the server can count, and only afterwards. So all
//! that we count ourselves is taken at a margin until the server has reported on it.

use crate::{Request, count_tokens};

/// The vocabularies in use need fewer than twice as many tokens as ours for ASCII text.
const USUAL_FACTOR: f64 = 2.0;
/// Above what a server has shown, since the next text may suit its vocabulary less.
const HEADROOM: f64 = 1.25;
/// No vocabulary needs more than a token for a byte, and one of ours is about four bytes.
const LARGEST_REPLY_FACTOR: f64 = 4.0;
/// For what a chat template adds, such as a date and a greeting.
const TEMPLATE_TOKENS: usize = 128;
/// A call whose reply could not be longer would only waste its prompt.
pub(crate) const SHORTEST_REPLY: usize = 256;

/// What an attempt asks for.
#[derive(Clone, Copy)]
pub(crate) struct Demand {
    pub(crate) prompt: PromptSize,
    /// The reply's share of the window, or the user's cap.
    pub(crate) longest_reply: usize,
    /// With less room than this, by our count, the attempt is not worth making.
    pub(crate) shortest_reply: usize,
    /// The window, if nothing but that would end the reply.
    pub(crate) uncapped: Option<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct PromptSize {
    pub(crate) tokens: usize,
    bytes: usize,
    /// Those outside ASCII, which a small vocabulary spells byte by byte.
    wide_bytes: usize,
}

/// What an attempt is granted.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    /// What is reserved for the prompt and the reply.
    pub(crate) total: usize,
    /// The reply's part of that.
    pub(crate) room: usize,
    /// What the server is told that the reply may have.
    pub(crate) cap: usize,
    /// How much of the reply is read, by our count, in case the server goes on.
    pub(crate) readable: usize,
}

/// Turns our counts into the most that the server may make of them.
#[derive(Clone, Copy)]
pub(crate) struct Margin {
    factor: f64,
    /// The most that the server has counted above us in one prompt.
    excess: usize,
}

impl PromptSize {
    pub(crate) fn of(request: &Request) -> PromptSize {
        let schema = request.schema.as_ref().map(ToString::to_string).unwrap_or_default();
        let bytes =
            || [&request.system, &request.user, &schema].into_iter().flat_map(|text| text.bytes());
        PromptSize {
            tokens: request.tokens(),
            bytes: bytes().count(),
            wide_bytes: bytes().filter(|byte| !byte.is_ascii()).count(),
        }
    }
}

impl Default for Margin {
    fn default() -> Margin {
        Margin { factor: USUAL_FACTOR, excess: 0 }
    }
}

impl Margin {
    /// Takes in the server's count of a prompt.
    pub(crate) fn learn(&mut self, prompt: PromptSize, reported: usize) {
        self.factor = self.factor.max(HEADROOM * reported as f64 / prompt.tokens.max(1) as f64);
        self.excess = self.excess.max(reported.saturating_sub(prompt.tokens));
    }

    pub(crate) fn prompt(&self, prompt: PromptSize) -> usize {
        let scaled = (prompt.tokens as f64 * self.factor).ceil() as usize;
        let scaled = scaled.saturating_add(prompt.wide_bytes);
        scaled.min(prompt.bytes.saturating_add(self.excess)).saturating_add(TEMPLATE_TOKENS)
    }

    pub(crate) fn reply(&self, tokens: usize) -> usize {
        (tokens as f64 * self.reply_factor()).ceil() as usize
    }

    /// What an attempt may come to if its reply has `reply` tokens by our count.
    pub(crate) fn total(&self, demand: &Demand, reply: usize) -> usize {
        let reply = self.reply(reply.min(demand.longest_reply));
        self.prompt(demand.prompt).saturating_add(reply).max(demand.uncapped.unwrap_or(0))
    }

    /// As much of the demand as `left` tokens cover.
    pub(crate) fn allowance(&self, demand: &Demand, left: usize) -> Allowance {
        let total = self.total(demand, demand.longest_reply).min(left);
        let room = total.saturating_sub(self.prompt(demand.prompt));
        let readable = (room as f64 / self.reply_factor()) as usize;
        Allowance {
            total,
            room,
            cap: room.min(demand.longest_reply),
            readable: readable.min(demand.longest_reply),
        }
    }

    fn reply_factor(&self) -> f64 {
        self.factor.min(LARGEST_REPLY_FACTOR)
    }
}

/// Counts a text that comes in pieces, in time that is in step with its length.
#[derive(Default)]
pub(crate) struct Meter {
    settled: usize,
    /// A word that is cut in two counts twice, so pieces are counted together.
    tail: String,
}

impl Meter {
    pub(crate) fn add(&mut self, piece: &str) {
        const LONGEST_TAIL: usize = 256;
        self.tail.push_str(piece);
        if self.tail.len() > LONGEST_TAIL {
            self.settled += count_tokens(&std::mem::take(&mut self.tail));
        }
    }

    pub(crate) fn tokens(&self) -> usize {
        self.settled + count_tokens(&self.tail)
    }
}
