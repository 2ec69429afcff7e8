//! Finds keys, tokens and passwords in text that is about to be quoted, and masks them.
//!
//! Ordinary code must never be masked, so a value counts only if its form is that of a known kind
//! of token, or if it looks random and is given to something that is named like a secret.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

/// What stands in for a secret.
pub const MASK: &str = "[masked]";

/// Tokens whose issuers gave them a recognizable form.
const TOKENS: &str = r"(?x) \b(
      (?:AKIA|ASIA)[0-9A-Z]{16}
    | gh[pousr]_[A-Za-z0-9]{30,} | github_pat_\w{30,} | glpat-[\w-]{20,}
    | xox[abeprs]-[A-Za-z0-9-]{10,} | hooks\.slack\.com/services/[A-Za-z0-9/]{20,}
    | sk-[\w-]{20,} | [sr]k_(?:live|test)_[A-Za-z0-9]{16,} | whsec_[A-Za-z0-9]{24,}
    | AIza[\w-]{35} | ya29\.[\w-]{30,} | GOCSPX-[\w-]{20,}
    | (?:npm|hf|gsk|dop_v1)_[A-Za-z0-9]{30,} | pypi-AgE[\w-]{30,} | SG\.[\w-]{20,}\.[\w-]{20,}
    | eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}
)";
/// The lines of base 64 in a private key, with whatever quoting joins them.
const PRIVATE_KEY: &str =
    r#"-----BEGIN[A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----((?:[^-]|-[^-])*[A-Za-z0-9+/]{24}[^-]*)"#;
const URL_PASSWORD: &str = r#"[a-z]://[^\s/:@"']*:([^\s/@"'{}$<>%]{4,})@"#;
const BEARER: &str = r"\b(?:Bearer|Basic) ([A-Za-z0-9+/_.=-]{20,})";
const NAMED: &str = r#"(?ix)
    (?: secret | token | passw(?:or)?d | passphrase | pwd | credentials? | (?:api|access|private|auth|signing|encryption|account)[_-]?key )
    (?: [_-]?key )? ["']? \s* (?: :\s*&?[\w.]+\s* | \s\w+\s* )? (?: :=|=>|[:=] ) \s*
    (?: [a-z]?["'`] ([^\s"'`]{8,}) ["'`] | ([A-Za-z0-9+/_=-]{16,}) [\ \t]* (?m:$) )"#;

/// Whether a match is a secret, given its value.
type Check = fn(&str) -> bool;

static PATTERNS: LazyLock<Vec<(Regex, Check)>> = LazyLock::new(|| {
    let patterns: [(&str, Check); 5] = [
        (TOKENS, |token| token.starts_with(['A', 'g']) || looks_random(token)),
        (PRIVATE_KEY, |_| true),
        (URL_PASSWORD, |password| !is_placeholder(password)),
        (BEARER, looks_random),
        (NAMED, |value| looks_random(value) && !is_placeholder(value)),
    ];
    let compile = |pattern| RegexBuilder::new(pattern).unicode(false).build().ok();
    patterns.into_iter().filter_map(|(it, check)| Some((compile(it)?, check))).collect()
});

/// Whether a file exists to hold secrets, as `.env` does, so that none of it may be quoted.
pub fn is_secret_file(path: &str) -> bool {
    const NAMES: &str = ".envrc .netrc _netrc .npmrc .pypirc .pgpass .htpasswd .git-credentials \
        .dev.vars credentials id_rsa id_dsa id_ecdsa id_ed25519";
    const EXTENSIONS: &str = "env pem key p8 ppk tfvars tfstate";
    const TEMPLATES: &str = "example sample template dist";
    /// A `.env.js` is code that reads the environment.
    const SCRIPTS: &str = "js mjs cjs ts mts cts py";
    let name = path.rsplit('/').next().unwrap_or(path).to_lowercase();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let has = |list: &str, word: &str| list.split(' ').any(|it| it == word);
    let is_environment =
        name == ".env" || [".env.", ".env-", ".env_"].iter().any(|it| name.starts_with(it));
    (is_environment || has(NAMES, &name) || has(EXTENSIONS, extension))
        && !name.split(['.', '-', '_']).any(|part| has(TEMPLATES, part))
        && !has(SCRIPTS, extension)
}

/// The text with each secret replaced by [`MASK`]. Every line stays a line.
pub fn mask(text: &str) -> Cow<'_, str> {
    let secrets = find(text);
    if secrets.is_empty() {
        return Cow::Borrowed(text);
    }
    let (mut masked, mut copied) = (String::new(), 0);
    for secret in secrets {
        // Of one that overlaps the one before, the rest still has its line ends.
        let start = secret.start.max(copied);
        if start < secret.end {
            masked.push_str(&text[copied..start]);
            let lines = text[start..secret.end].split('\n');
            let lines = lines.map(|line| if line.trim().is_empty() { line } else { MASK });
            masked.push_str(&lines.collect::<Vec<_>>().join("\n"));
        }
        copied = copied.max(secret.end);
    }
    Cow::Owned(masked + &text[copied..])
}

/// Where the secrets are, by their start. Ranges may overlap.
fn find(text: &str) -> Vec<Range<usize>> {
    let mut secrets = Vec::new();
    for (pattern, is_secret) in PATTERNS.iter() {
        let values = pattern.captures_iter(text.as_bytes());
        let values =
            values.filter_map(|groups| Some(groups.iter().skip(1).flatten().next()?.range()));
        secrets.extend(values.filter(|value| text.get(value.clone()).is_some_and(is_secret)));
    }
    secrets.sort_by_key(|secret| secret.start);
    secrets
}

/// Words and names keep to one kind of character for a while, and generated keys do not.
fn looks_random(value: &str) -> bool {
    const SEPARATOR: u8 = 3;
    let class = |byte: &u8| match byte {
        b'a'..=b'z' => 0,
        b'A'..=b'Z' => 1,
        b'0'..=b'9' => 2,
        b'_' | b'-' | b'.' => SEPARATOR,
        _ => 4,
    };
    let classes: Vec<u8> = value.as_bytes().iter().map(class).collect();
    // A capital that starts a word, and a separator, are what names have too.
    let is_switch =
        |pair: &&[u8]| pair[0] != pair[1] && pair != &[1, 0] && !pair.contains(&SEPARATOR);
    let switches = classes.windows(2).filter(is_switch).count();
    let has_digit = classes.contains(&2);
    has_digit && switches >= 2 && switches * 7 >= value.len() || switches * 3 >= value.len()
}

fn is_placeholder(value: &str) -> bool {
    let value = value.to_lowercase();
    value.contains(['{', '<', '\\'])
        || value.starts_with(['$', '%', '*'])
        || ["password", "pass", "passwd", "secret", "changeme"].contains(&value.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Put together here, so that scanners find no token in this file.
    fn invented(prefix: &str, length: usize) -> String {
        prefix.chars().chain("q7Zp2Lk9".chars().cycle().take(length)).collect()
    }

    #[test]
    fn secrets_that_overlap_keep_their_lines() {
        let line = "QUJD".repeat(16);
        let text = format!(
            "-----BEGIN {0} KEY-----AKIA{1}\n{line}\n{line}\n-----END {0} KEY-----\n",
            "PRIVATE",
            "A".repeat(16)
        );
        assert_eq!((mask(&text).lines().count(), mask(&text).contains("QUJD")), (4, false));
    }

    #[test]
    fn every_pattern_compiles() {
        assert_eq!(PATTERNS.len(), 5);
    }

    #[test]
    fn secrets_are_masked() {
        let value = invented("", 24);
        for (before, secret, after) in [
            ("id = ", invented("AKIA", 16).to_uppercase(), ""),
            ("use ", invented("ghp_", 36), " here"),
            ("def call(key='", invented("sk-proj-", 40), "')"),
            ("postgres://shop:", "hunter2".to_owned(), "@db/shop"),
            ("Authorization: Bearer ", value.clone(), ""),
            ("const API_KEY: &str = \"", value.clone(), "\";"),
            ("{\"clientSecret\": \"", value.clone(), "\"}"),
            ("def connect(password: str = \"", "Tr0ub4dor&3".to_owned(), "\")"),
            ("connect(password=\"", "hunter2secret".to_owned(), "\")"),
            ("DB_PASSWORD=", value.clone(), "\n"),
        ] {
            assert_eq!(mask(&format!("{before}{secret}{after}")), format!("{before}{MASK}{after}"));
        }
    }

    #[test]
    fn a_private_key_keeps_its_lines() {
        let fence = |word| format!("-----{word} RSA PRIVATE KEY-----");
        let key = |line: &str| format!("{}\n{line}\n{line}\n{}", fence("BEGIN"), fence("END"));
        assert_eq!(mask(&key(&invented("", 64))), key(MASK));
    }

    #[test]
    fn ordinary_code_is_left_alone() {
        for code in [
            "token = lexer.next_token()",
            "password = request.POST['password1']",
            "SESSION_TOKEN = \"_password_reset_token\"",
            "token: \"keyword.control.import\"",
            "secret = derive_secret_from_sha256_key",
            "class = \"sk-spinner-double-bounce-large\"",
            "postgres://user:password@localhost/db",
            "url = f\"redis://{user}:{password}@{host}\"",
            "if line == \"-----BEGIN RSA PRIVATE KEY-----\" { return true; }",
            "checksum = \"9f2c41d09f2c41d09f2c41d09f2c41d0\"",
        ] {
            assert_eq!(mask(code), code);
        }
    }
}
