//! Tokens whose issuers gave them a recognizable start.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::randomness::{key_at, looks_random};
use super::scan::{after_inline_tag, head, range_in, searcher, split_run, tail};

/// How a token goes on after its start.
#[derive(Clone, Copy, PartialEq)]
enum Body {
    /// Capitals and digits.
    Capitals,
    /// Letters and digits, which no name has so many of after this start.
    Plain,
    /// Random letters and digits, with `-` and `_`.
    Random,
    /// The same, with dots between its parts.
    Dotted,
    /// Any random key. The start is no part of it, and stays.
    Apart,
}

/// Starts with `|` between them, and the least length of what follows.
const FORMS: &[(&str, usize, Body)] = &[
    ("AKIA|ASIA|ABIA|ACCA", 16, Body::Capitals),
    (
        "ghp_|gho_|ghu_|ghs_|ghr_|dop_v1_|doo_v1_|dor_v1_|shpat_|shpca_|shppa_|shpss_",
        30,
        Body::Plain,
    ),
    ("sk_live_|sk_test_|rk_live_|rk_test_|whsec_|AGE-SECRET-KEY-1", 16, Body::Plain),
    ("github_pat_|gldt-|glrt-|glptt-|glcbt-|gloas-|glsoat-|ATBB|dckr_pat_", 20, Body::Random),
    ("xoxa-|xoxb-|xoxe-|xoxp-|xoxr-|xoxs-|xapp-", 10, Body::Random),
    ("sk-|GOCSPX-|sq0atp-|sq0csp-|NRAK-|PMAK-|LTAI|tskey-|sb_secret_|tvly-", 20, Body::Random),
    (
        "AIza|npm_|pypi-AgE|rubygems_|CLOJARS_|hf_|gsk_|r8_|xai-|pplx-|nvapi-|pcsk_",
        30,
        Body::Random,
    ),
    ("lsv2_pt_|lsv2_sk_|dapi|sbp_|lin_api_|ntn_|figd_|pul-|nfp_|glsa_|xkeysib-", 30, Body::Random),
    ("pscale_tkn_|pscale_pw_|pscale_oauth_|sntryu_|CFPAT-|bkua_|CCIPAT_|AKCp", 30, Body::Random),
    ("ATATT3|glc_eyJ|sntrys_eyJ|ops_eyJ|EAAC|EAAG|ABSK|fm2_", 60, Body::Random),
    ("glpat-", 20, Body::Dotted),
    ("ya29.|SG.|hvs.|hvb.|dp.pt.|dp.st.|sk.eyJ|eyJ", 30, Body::Dotted),
    ("Bearer |bearer |Basic ", 12, Body::Apart),
    (
        "hooks.slack.com/services/|hooks.slack.com/workflows/|hooks.slack.com/triggers/",
        20,
        Body::Apart,
    ),
    ("discord.com/api/webhooks/|discordapp.com/api/webhooks/|.atlasv1.", 30, Body::Apart),
    // A Telegram bot's token, after the bot's number.
    (":AA", 32, Body::Apart),
];

type Start = (&'static str, usize, Body);

static STARTS: LazyLock<Vec<Start>> = LazyLock::new(|| {
    let each =
        |&(starts, least, body): &Start| starts.split('|').map(move |start| (start, least, body));
    FORMS.iter().flat_map(each).collect()
});

/// Two searches with vector instructions are quicker than one without.
static SEARCHERS: LazyLock<Vec<(AhoCorasick, &[Start])>> = LazyLock::new(|| {
    let with_searcher =
        |starts: &'static [Start]| Some((searcher(starts.iter().map(|start| start.0))?, starts));
    STARTS.chunks(STARTS.len().div_ceil(2)).filter_map(with_searcher).collect()
});

pub(super) fn find(text: &str, secrets: &mut Vec<Range<usize>>) {
    for (searcher, starts) in SEARCHERS.iter() {
        find_some(text, searcher, starts, secrets);
    }
}

fn find_some(
    text: &str,
    searcher: &AhoCorasick,
    starts: &[Start],
    secrets: &mut Vec<Range<usize>>,
) {
    /// Only so much decides, so that a long run of starts is not read again for each.
    const JUDGED: usize = 200;
    let mut covered = 0;
    for found in searcher.find_iter(text) {
        let ((start, least, body), before) = (starts[found.pattern()], &text[..found.start()]);
        let is_placed = match start {
            ":AA" => before.bytes().rev().take(8).filter(u8::is_ascii_digit).count() == 8,
            _ => body == Body::Apart || starts_word(before),
        };
        if found.start() < covered || !is_placed {
            continue;
        }
        let rest = &text[found.end()..];
        let is_token = |sample: &str, after: &str| match body {
            _ if sample.len() < least => false,
            Body::Capitals => sample.len() == least && !after.starts_with(char::is_alphanumeric),
            Body::Plain => {
                sample.bytes().any(|byte| !byte.eq_ignore_ascii_case(&sample.as_bytes()[0]))
            }
            // Any JSON starts so in base 64. A web token has a second such part.
            _ if start == "eyJ" => {
                sample.contains(".eyJ")
                    || head(rest, 4 * JUDGED).split_once('.').is_some_and(|(first, second)| {
                        Body::Random.at(first) == first && second.starts_with("eyJ")
                    })
            }
            _ => looks_random(sample) && sample.split(['-', '_', '.']).any(|part| part.len() >= 8),
        };
        let sample = body.at(head(rest, JUDGED));
        let after = &rest[sample.len()..];
        let is_split = after_markup(after).is_some()
            && is_token(&body.pieces(head(rest, 2 * JUDGED)).collect::<String>(), "");
        let secret = if is_split {
            let pieces = body.pieces(rest).map(|piece| range_in(text, piece));
            pieces.reduce(|first, later| first.start..later.end)
        } else {
            is_token(sample, after).then(|| range_in(text, body.at(rest)))
        };
        if let Some(secret) = secret {
            covered = secret.end;
            secrets.push(if body == Body::Apart { secret.start } else { found.start() }..covered);
        }
    }
}

/// What follows emphasis, a tag, an escape or an unseen character, any of which may split a token.
fn after_markup(text: &str) -> Option<&str> {
    text.strip_prefix(['*', '\u{ad}', '\u{200b}'])
        .or(text.strip_prefix('\\').filter(|rest| rest.starts_with(['_', '-'])))
        .or_else(|| after_inline_tag(text))
}

impl Body {
    /// The parts of a token between the markup in it.
    fn pieces(self, text: &str) -> impl Iterator<Item = &str> {
        let starts = std::iter::successors(Some(text), move |rest| {
            after_markup(&rest[self.at(rest).len()..])
        });
        starts.map(move |rest| self.at(rest)).filter(|piece| !piece.is_empty())
    }

    fn at(self, text: &str) -> &str {
        let run = |others: &str| {
            split_run(text, |letter| letter.is_ascii_alphanumeric() || others.contains(letter)).0
        };
        match self {
            Body::Capitals => {
                split_run(text, |letter| letter.is_ascii_uppercase() || letter.is_ascii_digit()).0
            }
            Body::Plain => run(""),
            Body::Random => run("-_"),
            Body::Dotted => run("-_.").trim_end_matches('.'),
            Body::Apart => key_at(text),
        }
    }
}

/// Whether a word may start after this text. An escape such as `\n` or `%20` ends one too.
fn starts_word(before: &str) -> bool {
    match before.as_bytes() {
        [.., b'\\', b'n' | b't' | b'r'] | [.., b'%', b'2' | b'3', _] => true,
        // These are inside base 64, where any start turns up by chance.
        [.., last] if last.is_ascii_alphanumeric() => false,
        [.., b'+' | b'/'] => {
            let near = tail(before, 60);
            near.len() < 60
                || near.contains(|letter: char| {
                    !letter.is_ascii_alphanumeric() && !"+/\n".contains(letter)
                })
        }
        _ => true,
    }
}
