use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const ALPHANUMERIC: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

/// Made here, so that scanners find no key in these files.
fn invented(alphabet: &str, length: usize, seed: u64) -> String {
    let pick = |at: usize| {
        let number = xxhash_rust::xxh3::xxh3_64_with_seed(&at.to_le_bytes(), seed);
        char::from(alphabet.as_bytes()[number as usize % alphabet.len()])
    };
    (0..length).map(pick).collect()
}

/// One case a line, in which `⏎` is a line end and `§` the place of the secret.
fn cases(list: &str) -> impl Iterator<Item = String> {
    let cases = list.lines().filter(|line| !line.is_empty() && !line.starts_with("== "));
    cases.map(|case| case.replace('⏎', "\n") + "\n")
}

fn check_masked(cases: impl Iterator<Item = String>, secrets: &[String]) {
    let mut wrong = Vec::new();
    for case in cases.flat_map(|case| [case.replace('\n', "\r\n"), case]) {
        let results = secrets.iter().map(|secret| mask(&case.replace('§', secret)).into_owned());
        wrong.extend(results.into_iter().find(|masked| *masked != case.replace('§', MASK)));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

const PASSWORDS: &str = include_str!("cases/passwords.txt");
const MIXED: &str = include_str!("cases/mixed.txt");
const KEYS: &str = include_str!("cases/keys.txt");
const PLAIN: &str = include_str!("cases/plain.txt");

#[test]
fn a_generated_key_is_masked_wherever_it_stands_beside_its_name() {
    let base64 = format!("{ALPHANUMERIC}+/");
    let hex = |length, seed| invented("0123456789abcdef", length, seed);
    let keys = (0..4).flat_map(|seed| {
        [
            invented(ALPHANUMERIC, 28, seed),
            invented(&ALPHANUMERIC[..26], 32, seed),
            invented(&ALPHANUMERIC[26..], 20, seed),
            invented(&base64, 42, seed) + "==",
            hex(32, seed),
            [8, 4, 4, 4, 12].map(|length| hex(length, seed + length as u64)).join("-"),
        ]
    });
    check_masked([PASSWORDS, MIXED, KEYS].into_iter().flat_map(cases), &keys.collect::<Vec<_>>());
}

#[test]
fn a_password_with_digits_or_symbols_is_masked() {
    let passwords = ["hunter2", "Summer2024!", "Tr0ub4dor*3", "P@ssw0rd"].map(String::from);
    check_masked([PASSWORDS, MIXED].into_iter().flat_map(cases), &passwords);
}

#[test]
fn a_plain_word_is_masked_where_it_can_only_be_a_password() {
    check_masked(cases(PASSWORDS), &["sunshine", "Marigold", "blue-heron-lamp"].map(String::from));
}

#[test]
fn a_password_is_masked_to_its_end() {
    let key = invented(ALPHANUMERIC, 28, 1);
    let punctuated = invented("abcdefghijklmnopqrstuvwxyz0123456789!@#$%^&*(-_=+)", 50, 1);
    let long = invented(ALPHANUMERIC, 3000, 1);
    let secrets = [
        key + "!#x",
        punctuated,
        long,
        "correct horse battery staple".into(),
        "Blue Heron Lamp".into(),
        "keyboard cat".into(),
        "739184".into(),
    ];
    check_masked(cases("db:⏎  password: §  # live\nSECRET_KEY = '§'"), &secrets);
}

#[test]
fn a_setting_is_masked_even_if_it_looks_like_code() {
    let passwords = ["blue.heron.lamp", "Sp4(rkle)99", "/Sp4rkle99x", "Example2024", "$ecret99!"];
    check_masked(cases("db:⏎  password: §"), &passwords.map(String::from));
    check_masked(cases("DB_PASSWORD=§"), &["shop_password".to_owned()]);
}

#[test]
fn a_passphrase_is_masked_whole() {
    let places = "Recovery passphrase: §\nSeed phrase: §\n| Passphrase | § |\n## Recovery passphrase⏎⏎§\n\
        PASSWORD = \"§\"\nPASSWORD=§\npassword: '§'\npasswords:⏎  - §";
    let phrases = ["correct horse battery staple", "my dog has fleas 42"];
    check_masked(cases(places), &phrases.map(String::from));
    let assignments = "PASSWORD = \"§\"\npassword: str = '§'\nuser, password = 'ann', '§'";
    check_masked(cases(assignments), &["The cat is on the mat!".to_owned()]);
}

#[test]
fn a_map_of_secrets_is_masked_whatever_its_items_are_named() {
    let secrets = ["Tr0ub4dor!x9".to_owned(), invented(ALPHANUMERIC, 24, 1)];
    check_masked(cases("secrets:⏎  stripe: §⏎  file: ./a.txt⏎  mailer: '§'⏎port: 80"), &secrets);
}

#[test]
fn a_token_is_masked_across_the_markup_in_it() {
    let (first, second) = (invented(ALPHANUMERIC, 18, 1), invented(ALPHANUMERIC, 18, 2));
    for (open, close) in
        [("<b>", "</b>"), ("**", "**"), ("<span class=a>", "</span>"), ("<wbr>", "")]
    {
        for body in [format!("{open}{first}{second}"), format!("{first}{open}{second}")] {
            assert_eq!(
                mask(&format!("use ghp_{body}{close} now")),
                format!("use {MASK}{close} now")
            );
        }
    }
}

#[test]
fn data_that_is_named_for_a_secret_is_a_file_of_secrets() {
    let secret = "secrets/db_password.txt secrets/stripe .secrets/prod/mailer.json token.txt .token \
        scripts/github_token.txt api-key.txt api_keys.txt refresh_token.txt db_password password.txt.bak \
        secrets.yml config/secrets.production.yaml app-secrets.json passwords.csv credentials.toml";
    let plain = "secrets/mod.rs secrets/Vault.java secrets/main.tf secrets/README secrets/package.json \
        secrets/src/words.json token.py token.c token.md docs/token.txt docs/auth/passwords.txt \
        tokens.txt tokens.json public_key.txt reset_password.txt bin/token secrets.example.yml \
        chart/templates/secrets.yaml locales/en/passwords.json password.yml authorization.txt";
    assert_eq!(secret.split(' ').find(|path| !is_secret_file(path)), None);
    assert_eq!(plain.split(' ').find(|path| is_secret_file(path)), None);
}

#[test]
fn no_random_key_is_taken_for_a_name() {
    for (alphabet, length) in
        [(ALPHANUMERIC, 28), ("0123456789abcdef", 32), (&ALPHANUMERIC[..26], 32)]
    {
        let texts =
            (0..2000).map(|seed| format!("token = \"{}\"", invented(alphabet, length, seed)));
        let missed: Vec<String> = texts.filter(|text| mask(text) == *text).collect();
        assert!(missed.is_empty(), "{missed:?}");
    }
}

#[test]
fn a_token_of_a_known_form_needs_no_name() {
    let body = |length| invented(ALPHANUMERIC, length, 7);
    let tokens = [
        format!("AKIA{}", body(16).to_uppercase()),
        format!("ghp_{}", body(36)),
        format!("sk-proj-{}", body(40)),
        format!("glpat-{}", body(20)),
        format!("xoxb-1234-5678-{}", body(24)),
        format!("SG.{}.{}", body(22), body(43)),
        format!("eyJ{}.eyJ{}.{}", body(17), body(30), body(43)),
    ];
    check_masked(cases("use § here.\nid = '§'\n\"a\\n§\"\nhttps://example.com/§?a"), &tokens);
}

#[test]
fn a_private_key_is_masked_however_it_is_quoted() {
    let fence = |word| format!("-----{word} RSA PRIVATE KEY-----");
    let (line, last) = (invented(ALPHANUMERIC, 64, 3), "q7Zp2A==");
    for joint in ["\n", "\r\n    ", "\\n\" +\n  \"", "\\n\",\n \"", "\n# ", "\");\nkey.append(\""] {
        let key = |lines: [&str; 3]| {
            [&fence("BEGIN"), lines[0], lines[1], lines[2], &fence("END")].join(joint)
        };
        assert_eq!(mask(&key([&line, &"A".repeat(64), last])), key([MASK; 3]));
    }
    let json = |body: &str| format!("\"{}\\n{body}\\n{}\\n\"", fence("BEGIN"), fence("END"));
    assert_eq!(mask(&json(&format!("{line}\\n{line}\\n{last}"))), json(MASK));
    let cut = |body: &str| format!("{}\nProc-Type: 4,ENCRYPTED\n\n{body}\n\nrun()", fence("BEGIN"));
    assert_eq!(mask(&cut(&line)), cut(MASK));
}

#[test]
fn plain_code_is_left_alone() {
    let header = format!("-----{} PRIVATE KEY-----", "BEGIN");
    let hash = invented("0123456789abcdef", 40, 1);
    let texts = cases(PLAIN).map(|case| case.replace("HEADER", &header).replace('§', &hash));
    let wrong: Vec<String> = texts
        .filter_map(|text| Some(mask(&text).into_owned()).filter(|masked| *masked != text))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn files_of_secrets_are_known_by_their_paths() {
    let secret = ".env app/.env.local prod.env .kube/config ops/prod.kubeconfig kubeconfig.yaml \
        .docker/config.json gcp/service-account.json serviceAccountKey.json client_secret_12.json \
        shop-firebase-adminsdk-1.json .aws/credentials terraform.tfstate.backup prod.tfvars.json ann_accessKeys.csv";
    let plain = ".env.example .env.ts config.json docker/config.json k8s/serviceaccount.yaml \
        kubeconfig.go credentials.py id_rsa.pub service-account.example.json secrets.rs docs/.env.md";
    assert_eq!(secret.split(' ').find(|path| !is_secret_file(path)), None);
    assert_eq!(plain.split(' ').find(|path| is_secret_file(path)), None);
}

/// Pieces of all the cases, and what is awkward to cut.
fn jumble() -> impl Strategy<Value = String> {
    let all = [PASSWORDS, MIXED, KEYS, PLAIN].into_iter().flat_map(cases);
    let mut pieces: Vec<String> = all
        .flat_map(|case| {
            let halves = case.split_at(case.floor_char_boundary(case.len() / 2));
            [halves.0.to_owned(), halves.1.to_owned(), case.trim_end().to_owned()]
        })
        .collect();
    let marks = ["§", "\n", "\r\n", "é", "税", " ", "\"", "\\", "=", ": ", "password", "HEADER\n"];
    pieces.extend(marks.iter().cycle().take(pieces.len()).map(|mark| mark.to_string()));
    let secrets = vec!["hunter2".to_owned(), "größe1".to_owned(), invented(ALPHANUMERIC, 40, 1)];
    (prop::collection::vec(prop::sample::select(pieces), 0..12), prop::sample::select(secrets))
        .prop_map(|(pieces, secret)| {
            pieces
                .concat()
                .replace('§', &secret)
                .replace("HEADER", &format!("-----{} PRIVATE KEY-----", "BEGIN"))
        })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn masking_keeps_every_line_and_is_done_in_one_go(text in jumble()) {
        let masked = mask(&text);
        prop_assert_eq!(masked.split('\n').count(), text.split('\n').count());
        prop_assert!(matches!(mask(&masked), Cow::Borrowed(_)), "{masked}");
    }
}
