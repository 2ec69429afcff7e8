//! Keeps the other users of the machine, who can all reach loopback, away from the code.

use axum::http::request::Parts;
use axum::http::{Method, header};
use codelore_api::{Error, ErrorKind};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use subtle::ConstantTimeEq;

const PARAMETER: &str = "token=";
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

pub(super) struct Token(String);

pub(super) enum Access {
    Granted,
    /// A browser is to keep the token as a cookie, and go on to the address without it.
    Trade {
        location: String,
        cookie: String,
    },
    Denied,
}

impl Token {
    /// The one that the user chose, or else a random one.
    pub(super) fn new(chosen: Option<&str>) -> Result<Token, Error> {
        match chosen.map(str::trim).filter(|chosen| !chosen.is_empty()) {
            Some(chosen) if chosen.bytes().all(|byte| byte.is_ascii_graphic()) => {
                Ok(Token(chosen.to_owned()))
            }
            Some(_) => Err(Error::new(
                ErrorKind::Argument,
                "CODELORE_SERVE_TOKEN has a character that cannot be sent in a header",
                "use ASCII letters, digits and punctuation, or unset it for a random token",
            )),
            None => {
                let mut bytes = [0; 16];
                getrandom::fill(&mut bytes).map_err(|cause| {
                    let message = format!("cannot make a random token: {cause}");
                    Error::new(ErrorKind::Io, message, "set CODELORE_SERVE_TOKEN to one")
                })?;
                Ok(Token(format!("{:032x}", u128::from_le_bytes(bytes))))
            }
        }
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }

    /// As it stands in an address.
    pub(super) fn query(&self) -> String {
        format!("{PARAMETER}{}", self.encoded())
    }

    pub(super) fn access(&self, request: &Parts) -> Access {
        let values = |name| request.headers.get_all(name).iter().flat_map(|value| value.to_str());
        let is_bearer = values(header::AUTHORIZATION)
            .filter_map(|value| value.split_once(' '))
            .any(|(scheme, given)| scheme.eq_ignore_ascii_case("bearer") && self.is(given.trim()));
        // A browser sends a host's cookies to all its ports, so each server has a name of its own.
        // The port is the one that the browser sees, which may be a tunnel's.
        let port = values(header::HOST).find_map(|host| host.rsplit_once(':')?.1.parse().ok());
        let name = format!("codelore-{}=", port.unwrap_or(80_u16));
        let has_cookie = values(header::COOKIE)
            .flat_map(|cookies| cookies.split(';'))
            .filter_map(|cookie| cookie.trim().strip_prefix(&name))
            .any(|given| self.is_encoded(given));
        let pairs = request.uri.query().unwrap_or_default().split('&');
        let (given, others): (Vec<&str>, Vec<&str>) =
            pairs.filter(|pair| !pair.is_empty()).partition(|pair| pair.starts_with(PARAMETER));
        let is_in_address = given.iter().any(|pair| self.is_encoded(&pair[PARAMETER.len()..]));
        let is_reading = matches!(request.method, Method::GET | Method::HEAD);
        if is_reading && (is_in_address || has_cookie && !given.is_empty()) {
            // To a browser, a path that starts with two slashes names another host.
            let path = request.uri.path().trim_start_matches(['/', '\\']);
            let mark = if others.is_empty() { "" } else { "?" };
            Access::Trade {
                location: format!("/{path}{mark}{}", others.join("&")),
                // With `Strict`, a link from a web page would arrive without the cookie.
                cookie: format!("{name}{}; Path=/; HttpOnly; SameSite=Lax", self.encoded()),
            }
        } else if is_bearer || has_cookie {
            Access::Granted
        } else {
            Access::Denied
        }
    }

    fn encoded(&self) -> String {
        utf8_percent_encode(&self.0, RESERVED).to_string()
    }

    fn is_encoded(&self, given: &str) -> bool {
        self.is(&percent_decode_str(given).decode_utf8_lossy())
    }

    fn is(&self, given: &str) -> bool {
        self.0.as_bytes().ct_eq(given.as_bytes()).into()
    }
}
