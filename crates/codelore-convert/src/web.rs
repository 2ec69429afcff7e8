//! Fetches a URL, within limits on size, time and redirects.

use std::borrow::Cow;
use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use codelore_text::secrets;
use ureq::ResponseExt;
use ureq::http::Uri;
use ureq::tls::{TlsConfig, TlsProvider};

use crate::MOST_BYTES;

const MOST_REDIRECTS: u32 = 10;
const MOST_SECONDS: u64 = 60;
const MOST_SECONDS_TO_CONNECT: u64 = 15;
/// Query parameters that grant access, by the last word of their name.
const SECRET_WORDS: &str = "token key apikey secret password passwd pwd auth authorization \
    credential credentials sig signature jwt session sessionid accesstoken";

/// A URL as it was typed. It is only ever shown without its credentials.
pub struct Url {
    typed: String,
    public: String,
}

pub struct Page {
    pub bytes: Vec<u8>,
    pub media_type: Option<String>,
    /// The last part of the path that the redirects led to.
    pub name: String,
}

impl Url {
    /// Gives nothing for what is not written as `scheme://…`.
    pub fn parse(typed: &str) -> Option<Url> {
        let (scheme, rest) = typed.trim().split_once("://")?;
        if scheme.len() < 2 || !scheme.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return None;
        }
        let (scheme, rest) = (scheme.to_lowercase(), rest.split('#').next().unwrap_or(rest));
        let (authority, rest) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
        let host = authority.rsplit('@').next().unwrap_or(authority).to_lowercase();
        let (path, query) = rest.split_once('?').unwrap_or((rest, ""));
        let kept: Vec<String> = query.split('&').filter_map(public_parameter).collect();
        let query = if kept.is_empty() { String::new() } else { format!("?{}", kept.join("&")) };
        let public = masked(format!("{scheme}://{host}{path}{query}"));
        Some(Url { typed: format!("{scheme}://{authority}{}", encoded(rest)), public })
    }

    /// Without a user, a password, a fragment, or parameters that grant access, and with tokens masked.
    pub fn public(&self) -> &str {
        &self.public
    }

    /// The error says what went wrong and what may help, and never holds the URL.
    pub fn fetch(&self) -> Result<Page, String> {
        self.fetch_within(Duration::from_secs(MOST_SECONDS), MOST_BYTES)
    }

    pub(crate) fn fetch_within(&self, time: Duration, most_bytes: u64) -> Result<Page, String> {
        let uri: Uri = self.typed.parse().map_err(|_| "it is not a valid URL")?;
        if !matches!(uri.scheme_str(), Some("http" | "https")) {
            return Err("only http and https URLs are fetched; give a file by its path".to_owned());
        }
        #[allow(deprecated, reason = "ring has no post-quantum key exchange, and compiles quickly")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder().provider(TlsProvider::Rustls);
        let agent = ureq::Agent::config_builder()
            .tls_config(tls.unversioned_rustls_crypto_provider(provider).build())
            .timeout_global(Some(time))
            .timeout_connect(Some(Duration::from_secs(MOST_SECONDS_TO_CONNECT)))
            .max_redirects(MOST_REDIRECTS)
            .user_agent(concat!("codelore/", env!("CARGO_PKG_VERSION")))
            .accept("text/markdown, text/html;q=0.9, */*;q=0.8")
            .build()
            .new_agent();
        let mut response = agent.get(uri).call().map_err(explain)?;
        if !response.status().is_success() {
            return Err(explain(ureq::Error::StatusCode(response.status().as_u16())));
        }
        let name = response.get_uri().path().rsplit('/').next().unwrap_or_default().to_owned();
        let media_type = response.headers().get("content-type").and_then(|it| it.to_str().ok());
        let media_type = media_type.map(str::to_owned);
        let announced = response.body().content_length().unwrap_or(0);
        let mut bytes = Vec::new();
        if announced <= most_bytes {
            // The limit is on what is unpacked, which a small compressed reply can far exceed.
            let mut reader = response.body_mut().as_reader().take(most_bytes + 1);
            reader.read_to_end(&mut bytes).map_err(|error| explain(error.into()))?;
        }
        if announced.max(bytes.len() as u64) > most_bytes {
            return Err(crate::Error::TooLarge.to_string());
        }
        Ok(Page { bytes, media_type, name })
    }
}

/// A token may also be in the path, or under any name. It may name the page, so its sum is kept.
fn masked(url: String) -> String {
    match secrets::mask(&url) {
        Cow::Owned(masked) if masked != url => format!("{masked}#{}", sum_of(&url)),
        _ => url,
    }
}

/// Enough to tell pages apart, and far too little to find the text again.
fn sum_of(text: &str) -> String {
    let mut sum = flate2::Crc::new();
    sum.update(text.as_bytes());
    format!("~{:06x}", sum.sum() >> 8)
}

fn public_parameter(parameter: &str) -> Option<String> {
    let is_sum = |value: &str| value.len() == "~000000".len() && value.starts_with('~');
    match parameter.split_once('=') {
        // This is a credential on one site and names the page on another. A sum tells the pages apart.
        Some((name, value)) if name.eq_ignore_ascii_case("key") => Some(if is_sum(value) {
            parameter.to_owned()
        } else {
            format!("{name}={}", sum_of(value))
        }),
        _ => (!parameter.is_empty() && !is_secret(parameter)).then(|| parameter.to_owned()),
    }
}

fn is_secret(parameter: &str) -> bool {
    let name = parameter.split('=').next().unwrap_or(parameter).to_lowercase();
    let last_word = name.rsplit(['_', '-', '.']).next().unwrap_or(&name);
    // All of a signed URL's parameters change with its signature.
    name.starts_with("x-amz-")
        || name.starts_with("x-goog-")
        || ["token", "secret", "password", "accesskeyid"].iter().any(|it| name.ends_with(it))
        || SECRET_WORDS.split(' ').any(|word| word == last_word)
}

/// A path as a browser shows it, with spaces and any letters, made fit to send.
fn encoded(path: &str) -> String {
    let encode = |byte: u8| match byte.is_ascii_graphic() && !b"\"<>`".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    path.bytes().map(encode).collect()
}

fn explain(error: ureq::Error) -> String {
    use ureq::Error::{
        BadUri, HostNotFound, Http, Io, RedirectFailed, StatusCode, Timeout, TooManyRedirects,
    };
    match error {
        StatusCode(status) => {
            let phrase =
                ureq::http::StatusCode::from_u16(status).ok().and_then(|it| it.canonical_reason());
            let remedy = match status {
                401 | 403 => "save the page from a browser and ingest the file",
                429 | 500.. => "try again later",
                _ => "check the address",
            };
            format!("the server answered {status} {}; {remedy}", phrase.unwrap_or("and no page"))
        }
        Timeout(_) => {
            "the server took too long; try again, or download the page and ingest the file"
                .to_owned()
        }
        TooManyRedirects => {
            format!("it redirects more than {MOST_REDIRECTS} times; check the address")
        }
        HostNotFound => "its host was not found; check the address and the network".to_owned(),
        BadUri(_) | Http(_) | RedirectFailed => {
            "it is not a valid URL, or redirects to none".to_owned()
        }
        Io(cause) => format!("the connection failed ({cause}); check the address and the network"),
        other => format!("it cannot be fetched ({other})"),
    }
}
