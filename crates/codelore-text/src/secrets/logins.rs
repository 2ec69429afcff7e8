//! Passwords that have no name, but a place: in an address, a command or a call that logs in.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::names::Strength;
use super::pairs;
use super::randomness::{is_key, key_at};
use super::scan::{
    BLANKS, QUOTES, first_line, head, is_word_character, last_line, literal, range_in, searcher,
    split_run,
};
use super::values::{is_mixed, is_no_name, is_secret};

/// Finds the password, given the texts before and after a keyword.
type Rule = for<'a> fn(&'a str, &'a str) -> Option<&'a str>;

const SHORT_FLAGS: &[&str] = &[" -p", " -P", " -a ", " -w "];
const RULES: &[(&[&str], Rule)] = &[
    (&["://"], |before, after| in_address(after).or_else(|| in_webhook(before, after))),
    (&["@tcp(", "@unix("], |before, _| {
        after_user(last_line(before, 120).rsplit([' ', '"', '\'', '`']).next()?)
    }),
    (&[":thin:", "sqlplus "], |_, after| {
        let (login, _) = argument(after).split_once('@')?;
        Some(login.split_once('/')?.1).filter(|password| is_password(password))
    }),
    (&[" -u", "\t-u", " --user", " --proxy-user", " --auth"], |before, after| {
        let is_client = command_has(before, &["curl", "http"]);
        after_user(argument(after.trim_start_matches([' ', '=']))).filter(|_| is_client)
    }),
    (SHORT_FLAGS, after_short_flag),
    (&["Login", "Log in ", "log in ", "ign in "], |_, after| pairs::after_label(after)),
    (&["login:"], |_, after| pairs::after_user(first_line(after, 200).trim_start())),
    (&["| chpasswd", "| sudo chpasswd"], |before, _| after_user(echoed(before)?)),
    (&["--password-stdin", "| sudo -S"], |before, _| {
        echoed(before).filter(|password| is_password(password))
    }),
    (&["IDENTIFIED ", "identified "], |_, after| {
        let line = first_line(after, 120);
        let by = line.find("BY ").or(line.find("by "))?;
        let quoted = Some(&after[by + 3..]).filter(|rest| !rest.starts_with('`'))?;
        Some(literal(quoted)?.0).filter(|password| is_password(password))
    }),
    (
        &[
            "auth=(",
            "auth = (",
            "Auth(",
            "auth(",
            "Credential(",
            "Credentials(",
            "login(",
            "Connection(",
            "Authentication(",
            "Credentials.basic(",
            "Password(",
            "_connect(",
            "new PDO(",
            "new mysqli(",
            "jwt.sign(",
            "jwt.verify(",
            "jwt.encode(",
            "jwt.decode(",
            "createHmac(",
        ],
        |_, after| later_argument(after),
    ),
];

static KEYWORDS: LazyLock<Vec<(&str, Rule)>> = LazyLock::new(|| {
    RULES.iter().flat_map(|&(words, rule)| words.iter().map(move |&word| (word, rule))).collect()
});

static SEARCHER: LazyLock<Option<AhoCorasick>> =
    LazyLock::new(|| searcher(KEYWORDS.iter().map(|&(word, _)| word)));

pub(super) fn find(text: &str, secrets: &mut Vec<Range<usize>>) {
    for found in SEARCHER.iter().flat_map(|searcher| searcher.find_iter(text)) {
        let (keyword, rule) = KEYWORDS[found.pattern()];
        // The rule for short flags needs to know which one it is.
        let end = if SHORT_FLAGS.contains(&keyword) { found.start() } else { found.end() };
        let password = rule(&text[..found.start()], &text[end..]);
        secrets.extend(password.map(|password| range_in(text, password)));
    }
}

fn is_password(value: &str) -> bool {
    is_secret(value, Strength::Password)
}

/// `user:password@host`, or a key in place of both.
fn in_address(after: &str) -> Option<&str> {
    let belongs = |letter: char| !letter.is_whitespace() && !"\"'`<>\\".contains(letter);
    let (address, _) = split_run(head(after, 400), belongs);
    let authority = address.split('/').next()?;
    let login = match authority.rsplit_once('@') {
        Some((login, _)) => login,
        // A password in base 64 is often pasted with its slashes.
        None => Some(address.split_once('@')?.0).filter(|login| {
            let key = login.split_once(':').map_or(*login, |(_, password)| password);
            key_at(key) == key && is_key(key)
        })?,
    };
    after_user(login).or(login.split(':').next().filter(|user| is_key(user)))
}

/// Whoever knows the address of a webhook can call it, so its random end is a key.
fn in_webhook<'a>(before: &str, after: &'a str) -> Option<&'a str> {
    let name = last_line(before, 30);
    let address =
        ["ebhook", "EBHOOK"].iter().any(|word| name.contains(word)).then(|| argument(after))?;
    address
        .rsplit('/')
        .next()
        .filter(|end| key_at(end) == *end && is_key(end) && !address.contains("/commit"))
}

fn after_user(login: &str) -> Option<&str> {
    let (user, password) = login.split_once(':')?;
    (!user.contains(['[', '(']) && !user.ends_with('{') && is_password(password))
        .then_some(password)
}

/// One argument of a command, without its quotes.
fn argument(text: &str) -> &str {
    let bare = || {
        split_run(head(text, 200), |letter| !letter.is_whitespace() && !QUOTES.contains(&letter)).0
    };
    literal(text).map_or_else(bare, |(content, _)| content)
}

/// Whether the command that `before` ends in, which may be continued over lines, has such a word.
fn command_has(before: &str, programs: &[&str]) -> bool {
    let mut lines = super::scan::tail(before, 400).rsplit('\n');
    let last = lines.next();
    let command = last.into_iter().chain(lines.take_while(|line| line.trim_end().ends_with('\\')));
    let command = command.flat_map(|line| line.rsplit([' ', '\t']));
    let mut words = command.take_while(|word| !["&&", "|"].contains(word));
    words.any(|word| {
        word.split(|letter| !is_word_character(letter)).any(|part| programs.contains(&part))
    })
}

/// Most programs mean a port or a path by `-p`, so the program decides.
fn after_short_flag<'a>(before: &'a str, flag: &'a str) -> Option<&'a str> {
    let (flag, rest) = flag.split_at(3);
    let programs: &[&str] = match (flag, rest.starts_with(' ')) {
        (" -p", false) => &["mysql", "mysqldump", "mysqladmin", "mariadb", "sshpass"],
        (" -p", true) if command_has(before, &["ssh", "run"]) => &[],
        (" -p", true) => &["login", "sshpass", "mongo", "mongosh", "mongodump", "mongorestore"],
        (" -P", _) => &["sqlcmd", "mosquitto_pub", "mosquitto_sub", "ipmitool"],
        (" -a", _) => &["redis", "valkey"],
        _ => &["ldapsearch", "ldapadd", "ldapmodify"],
    };
    let password = argument(rest.trim_start_matches(BLANKS));
    (command_has(before, programs) && !password.starts_with('-') && is_password(password))
        .then_some(password)
}

/// What `echo` hands to the command.
fn echoed(before: &str) -> Option<&str> {
    let (_, echoed) = last_line(before, 200).rsplit_once("echo ")?;
    Some(argument(echoed.strip_prefix("-n ").unwrap_or(echoed)))
}

/// The password in a call such as `login("ann", "…")`.
fn later_argument(arguments: &str) -> Option<&str> {
    let line = first_line(arguments, 240);
    let mut literals = line.match_indices(',').filter_map(|(at, _)| {
        let (content, after) = literal(line[at + 1..].trim_start().trim_start_matches("Some("))?;
        (after.starts_with([')', ',']) && !line[..at].contains(')')).then_some(content)
    });
    literals.rfind(|value| {
        (is_mixed(value) && is_no_name(value) || is_key(value)) && is_password(value)
    })
}
