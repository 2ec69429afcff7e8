//! What a name says of the value that it is given.

use super::scan::is_among;
use crate::words;

/// How little a value needs to look like a secret, the least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Strength {
    /// Such as `key`, which has many meanings. Only a generated value counts.
    Hint,
    /// Such as `token`. A value counts if it is no word or name.
    Key,
    /// People choose these, so a plain word counts too.
    Password,
    /// A password where no name can be meant, as in `PASSWORD=shop_password`.
    Variable,
}

/// Each name of a secret has one of these in it, in some case.
pub(super) const KEYWORDS: &[&str] = &[
    "pass",
    "phrase",
    "pw",
    "secret",
    "token",
    "key",
    "auth",
    "cred",
    "salt",
    "pepper",
    "sig",
    "cookie",
    "session",
    "appid",
    "psk",
    "jwt",
    "_pat",
    "kennwort",
    "senha",
    "contrasena",
    "fernet",
    "пароль",
    "Пароль",
    "密码",
    "密碼",
    "パスワード",
    "비밀번호",
];

/// Endings, since these are also run together with another word, as in `PGPASSWORD`.
const PASSWORDS: &[&str] = &[
    "password",
    "passwd",
    "passphrase",
    "passcode",
    "passwort",
    "kennwort",
    "senha",
    "contrasena",
    "requirepass",
    "masterauth",
    "storepass",
    "keypass",
    "dbpass",
    "sshpass",
    "rootpw",
    "bindpw",
    "apikey",
    "secretkey",
];
/// After one of these, `pass` is a password, and a `secret` is no Kubernetes object.
const OWNERS: &str = "db database mysql postgres pg redis mongo rabbitmq smtp mail email ftp ssh ldap \
    admin root user login auth proxy wifi default become jwt client app session cookie api \
    webhook signing consumer shared nextauth oauth";
const KEY_KINDS: &str = "access private priv auth signing encryption crypto account master license licence \
    subscription shared app application client consumer service session hmac aes jwt admin deploy tls";
/// A key or a token of these kinds is public, or only points at something.
const OPEN_KINDS: &str = "public pub publishable site cache primary foreign sort partition row object \
    idempotency gpg pgp host lookup map translation storage page continuation next sync contract";
/// After the word for a secret, these change nothing.
const VARIANTS: &str = "prod production live dev development staging stage test local old new base \
    value val data b hex str string bytes raw plain plaintext text default v confirm confirmation";
/// After the word for a secret, these name some fact about it.
const FACTS: &str = "hash hashes hashed digest sha md checksum fingerprint id ids name names ref arn url uri \
    path file dir type kind pattern regex re chars alphabet charset format prefix length version \
    address field label class header endpoint";
/// Beside the word for a secret, these name a message about it or something done with it.
const TOPICS: &str = "invalid wrong incorrect bad weak missing empty expired error err msg message label \
    hint help prompt title enter forgot forgotten reset change changed update show hide get fetch \
    set create generate gen make rotate refresh check verify validate scan detect common about no \
    if external sealed";

/// Whether a word says whose secret follows, as in "Admin password".
pub(super) fn is_owner(word: &str) -> bool {
    [OWNERS, KEY_KINDS, VARIANTS, "the your my our recovery backup seed pass wi fi server vault"]
        .iter()
        .any(|list| is_among(list, word))
}

/// Whether a word, such as `prod`, only tells one secret from another of its kind.
pub(super) fn is_variant(word: &str) -> bool {
    is_among(VARIANTS, word)
}

/// Whether a name such as `reset_password` is about a secret, and so is not that of one.
pub(super) fn is_topic(name: &str) -> bool {
    words::split(name).any(|word| is_among(TOPICS, word))
}

/// The strength of a name such as `db.password`, `stripeApiKey` or `API_KEY_PROD`, if it has any.
pub(super) fn strength(name: &str) -> Option<Strength> {
    let words: Vec<&str> = words::split(name).collect();
    let (at, strength) = (0..words.len()).rev().find_map(|at| {
        let before = at.checked_sub(1).map_or("", |before| words[before]);
        Some((at, of_word(before, words[at])?))
    })?;
    let after = &words[at + 1..];
    if at > 0 && strength < Strength::Password && is_among(OPEN_KINDS, words[at - 1]) {
        None
    } else if after.iter().all(|word| is_among(VARIANTS, word)) {
        Some(strength)
    } else {
        let is_fact = after.iter().any(|word| is_among(FACTS, word));
        (!is_fact && strength > Strength::Hint).then_some(Strength::Hint)
    }
}

fn of_word(before: &str, word: &str) -> Option<Strength> {
    let lower_case = word.to_ascii_lowercase();
    let is_plural = lower_case.ends_with('s') && !lower_case.ends_with("ss");
    let word = &lower_case[..lower_case.len() - usize::from(is_plural)];
    let strength = match word {
        _ if PASSWORDS.iter().any(|end| word.ends_with(end)) => Strength::Password,
        "pass" | "pw" | "pwd" | "secret" if is_among(OWNERS, before) => Strength::Password,
        "secret" if before.is_empty() => Strength::Password,
        "phrase" if is_among("pass seed recovery secret backup", before) => Strength::Password,
        "key" if is_among("api secret", before) => Strength::Password,
        "token" if is_among("api auth admin secret", before) => Strength::Password,
        "key" if is_among(KEY_KINDS, before) => Strength::Key,
        "pass" | "pw" | "pwd" | "psk" | "authorization" | "credential" | "cred" | "fernet" => {
            Strength::Key
        }
        _ if ["ароль", "密码", "密碼", "パスワード", "비밀번호"]
            .iter()
            .any(|end| word.ends_with(end)) =>
        {
            Strength::Key
        }
        _ if word.ends_with("secret") || word.ends_with("token") => Strength::Key,
        "auth" | "salt" | "pepper" | "sig" | "cookie" | "session" | "sessionid" | "jsessionid"
        | "appid" | "jwt" | "pat" => Strength::Hint,
        "signature" if is_among("amz goog", before) => Strength::Hint,
        _ if word.strip_suffix("key").is_some_and(|kind| is_among(KEY_KINDS, kind)) => {
            Strength::Key
        }
        "key" | "presharedkey" | "phrase" => Strength::Hint,
        _ => return None,
    };
    Some(if is_plural { strength.min(Strength::Key) } else { strength })
}
