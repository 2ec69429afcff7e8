//! The files that exist to hold secrets.

use super::names::{self, Strength};
use super::scan::is_among;
use crate::words;

const NAMES: &str = ".envrc .flaskenv .netrc _netrc .authinfo .npmrc .pypirc .pgpass pgpass.conf \
    .my.cnf .mylogin.cnf .htpasswd .htdigest .git-credentials .dockercfg .dockerconfigjson .s3cfg \
    .boto .vault-token .vault_pass .vault-password .vault_pass.txt .terraformrc .dev.vars .secrets \
    credentials credentials.json credentials.csv .credentials.json credentials.tfrc.json \
    application_default_credentials.json kubeconfig .kubeconfig id_rsa id_dsa id_ecdsa id_ed25519 \
    id_ecdsa_sk id_ed25519_sk secring.gpg";
const EXTENSIONS: &str =
    "env pem key p8 p12 pfx ppk jks keystore keytab kdbx ovpn tfvars tfstate kubeconfig secret";
const PATHS: &[&str] = &[
    ".kube/config",
    ".docker/config.json",
    ".cargo/credentials.toml",
    ".composer/auth.json",
    ".streamlit/secrets.toml",
    "gh/hosts.yml",
    "rclone/rclone.conf",
];
/// Variants of a name, which say nothing of what the file holds.
const COPIES: &str = "bak backup old orig local json";
const TEMPLATES: &str = "example examples sample template tmpl dist schema";
/// A `.env.js` is code that reads the environment.
const CODE_AND_PROSE: &str = "js mjs cjs ts mts cts py rb go rs md";
const SETTINGS: &str = "yml yaml json toml ini cfg conf properties xml csv";
/// In these folders, a file that is named for a secret describes, translates or handles one.
const ABOUT_SECRETS: &str = "doc docs documentation man manual guide guides template templates views \
    locale locales lang i18n translations workflows schema schemas";
/// What a folder named `secrets` also holds if it is a package of code.
const PROJECT_FILES: &str = "readme license licence notice changelog owners codeowners makefile \
    dockerfile build package tsconfig project cargo pyproject pom cmakelists requirements \
    kustomization chart gitignore gitkeep gitattributes keep";

/// Whether a file exists to hold secrets, as `.env` does, so that none of it may be quoted.
pub fn is_secret_file(path: &str) -> bool {
    let path = path.to_lowercase();
    let name = path.rsplit('/').next().unwrap_or(&path);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    if is_among(CODE_AND_PROSE, extension) {
        return false;
    }
    let is_at = |known: &&str| {
        path.strip_suffix(known).is_some_and(|above| above.is_empty() || above.ends_with('/'))
    };
    let is_copy = || is_among(COPIES, extension) && stem.contains('.') && is_known(stem);
    (is_known(name)
        || is_copy()
        || PATHS.iter().any(is_at)
        || is_cloud_key(stem, extension)
        || is_data_of_secrets(&path, name))
        && !name.split(['.', '-', '_']).any(|part| is_among(TEMPLATES, part))
}

/// Data that is in a folder of secrets or is named for one, where a value needs no name beside it.
fn is_data_of_secrets(path: &str, name: &str) -> bool {
    let name = name.trim_start_matches('.');
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, "txt"));
    let is_settings = is_among(SETTINGS, extension);
    let is_data = is_settings || extension == "txt" || is_among(COPIES, extension);
    if !is_data && !names::is_variant(extension) {
        return false;
    }
    let folders = || path.rsplit('/').skip(1);
    let is_in_folder = folders()
        .take_while(|folder| *folder != "src")
        .any(|folder| is_among("secrets secret credentials", folder.trim_start_matches('.')));
    let is_project_file = || is_among(PROJECT_FILES, words::split(stem).next().unwrap_or(stem));
    let is_program = !name.contains('.') && folders().any(|folder| is_among("bin scripts", folder));
    (is_in_folder && !is_project_file() || is_named_for_secret(stem, is_settings))
        && !is_program
        && !folders().any(|folder| is_among(ABOUT_SECRETS, folder))
}

/// `db_password.txt` or `secrets.yml`. A `password.yml` is a form's, and `tokens.txt` a lexer's.
fn is_named_for_secret(stem: &str, is_settings: bool) -> bool {
    let words = words::split(stem).filter(|word| !names::is_variant(word) && *word != "txt");
    let Some(last) = words.last() else { return false };
    let is_named = is_among("secrets passwords credentials creds", last)
        || !is_settings
            && match names::strength(stem.trim_end_matches(".txt")) {
                Some(Strength::Password) => true,
                Some(Strength::Key) if is_among("keys tokens", last) => stem.contains("api"),
                Some(_) => is_among("token secret key pw pwd", last),
                None => false,
            };
    is_named && !names::is_topic(&stem.replace("refresh", ""))
}

fn is_known(name: &str) -> bool {
    [".env.", ".env-", ".env_"].iter().any(|start| name.starts_with(start))
        || is_among(NAMES, name)
        || name.rsplit_once('.').is_some_and(|(_, extension)| is_among(EXTENSIONS, extension))
}

/// The names under which consoles hand out keys. In YAML, a service account is Kubernetes's, and
/// holds no key.
fn is_cloud_key(stem: &str, extension: &str) -> bool {
    let letters = || stem.replace(['-', '_', '.'], "");
    match extension {
        "json" => {
            ["serviceaccount", "serviceaccountkey"].iter().any(|end| letters().ends_with(end))
                || stem.starts_with("client_secret")
                || stem.contains("firebase-adminsdk")
        }
        "csv" => stem.ends_with("accesskeys") || stem.ends_with("_credentials"),
        "yaml" | "yml" | "conf" => stem.ends_with("kubeconfig"),
        _ => false,
    }
}
