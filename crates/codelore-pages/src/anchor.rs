//! A piece of code that a line rests on, and its stored form.

use std::fmt;

use codelore_lang::Fingerprint;

use crate::escape::{escape, unescape};

#[derive(Clone, Debug, PartialEq)]
pub struct Anchor {
    pub target: Target,
    pub basis: Basis,
}

/// A folder (with a final `/`), a file, or a symbol in a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Target {
    pub path: String,
    pub symbol: Option<String>,
}

/// What must stay the same about the target for the line to hold.
#[derive(Clone, Debug, PartialEq)]
pub enum Basis {
    /// It exists.
    Presence,
    /// A part of it has this hash. A person may leave the hash out, for `drift --accept` to add.
    Hash(HashedPart, Option<Hash>),
    /// The named file uses it.
    UsedBy(String),
    /// It imports the named outside package.
    Imports(String),
    /// The file declares or does what this key names, with this hash: see [`crate::drift::Fact`].
    Fact(String, Fingerprint),
    /// One that a later version wrote, as it is stored.
    Other(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hash {
    pub version: HashVersion,
    pub value: Fingerprint,
}

/// How a hash was made. Only the newest is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HashVersion {
    /// From a guess at the tokens.
    First = 1,
    /// From what the parsers know.
    Second = 2,
}

impl HashVersion {
    pub const NEWEST: HashVersion = HashVersion::Second;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HashedPart {
    /// A symbol's signature and doc comment.
    Signature,
    /// All of a symbol, or of a source file.
    Body,
    /// The statements of a source file that are in no function and no type.
    TopLevel,
    /// A file's own doc comment.
    Doc,
    /// The opening words of any passage of a document or a manifest.
    Text,
}

const PARTS: [(HashedPart, &str); 5] = [
    (HashedPart::Signature, "s"),
    (HashedPart::Body, "b"),
    (HashedPart::TopLevel, "m"),
    (HashedPart::Doc, "d"),
    (HashedPart::Text, "t"),
];

impl Anchor {
    /// Reads what follows `code:`. Any text is an anchor, and one with no basis asks for presence.
    pub fn parse(stored: &str) -> Anchor {
        // A confidence may follow, and brackets are escaped everywhere else.
        let stored = stored.split('(').next().unwrap_or_default();
        let (target, basis) = stored.rsplit_once('@').unwrap_or((stored, "p1"));
        let (kind, value) = basis.split_once(':').unwrap_or((basis, ""));
        let letter = kind.trim_end_matches(|character: char| character.is_ascii_digit());
        let version = match &kind[letter.len()..] {
            "1" => Some(HashVersion::First),
            "2" => Some(HashVersion::Second),
            _ => None,
        };
        // With no hash there is no version either, whatever digit was typed.
        let part = PARTS
            .iter()
            .find(|(_, name)| *name == letter && (version.is_some() || value.is_empty()));
        match (kind, part, target.split_once(',')) {
            (_, Some(&(part, _)), _) => {
                let value = u32::from_str_radix(value, 16).ok().map(Fingerprint);
                let hash = version.zip(value).map(|(version, value)| Hash { version, value });
                Target::parse(target).anchor(Basis::Hash(part, hash))
            }
            ("u1", _, Some((user, used))) => {
                Target::parse(used).anchor(Basis::UsedBy(unescape(user)))
            }
            _ if letter == "p" && value.is_empty() => Target::parse(target).anchor(Basis::Presence),
            ("x1", ..) => Target::parse(target).anchor(Basis::Imports(unescape(value))),
            ("f1", ..) if let Some(fact) = parse_fact(value) => Target::parse(target).anchor(fact),
            _ => Target::parse(target).anchor(Basis::Other(basis.to_owned())),
        }
    }

    /// Whether what follows `code:` names something, and has a basis that this or a later version
    /// could have written.
    pub fn is_readable(stored: &str) -> bool {
        let Anchor { target, basis } = Anchor::parse(stored);
        let has_basis = match basis {
            Basis::Hash(_, None) => !stored.rsplit('@').next().unwrap_or_default().contains(':'),
            Basis::Other(basis) => matches!(
                basis.split(':').next().unwrap_or_default().as_bytes(),
                [b'p' | b's' | b'b' | b'm' | b'd' | b't' | b'u' | b'x' | b'f', b'2'..=b'9']
            ),
            _ => true,
        };
        has_basis && !target.path.is_empty()
    }

    /// What follows `code:`.
    pub fn stored(&self) -> String {
        let mut target = escape(&self.target.path);
        target.extend(self.target.symbol.iter().map(|symbol| format!("#{}", escape(symbol))));
        match &self.basis {
            Basis::Presence => format!("{target}@p1"),
            Basis::Hash(part, hash) => {
                let kind =
                    PARTS.iter().find(|(known, _)| known == part).map_or("", |(_, name)| name);
                let version = hash.map_or(HashVersion::NEWEST, |hash| hash.version) as u8;
                let value = hash.map(|hash| format!(":{}", hash.value)).unwrap_or_default();
                format!("{target}@{kind}{version}{value}")
            }
            Basis::UsedBy(user) => format!("{},{target}@u1", escape(user)),
            Basis::Imports(package) => format!("{target}@x1:{}", escape(package)),
            // Behind a key such as `env:PASSWORD`, a hash would look like its value.
            Basis::Fact(key, hash) => format!("{target}@f1:{hash}:{}", escape(key)),
            Basis::Other(basis) => format!("{target}@{basis}"),
        }
    }
}

fn parse_fact(stored: &str) -> Option<Basis> {
    let (hash, key) = stored.split_once(':')?;
    Some(Basis::Fact(unescape(key), Fingerprint(u32::from_str_radix(hash, 16).ok()?)))
}

impl Target {
    pub fn file(path: &str) -> Target {
        Target { path: path.to_owned(), symbol: None }
    }

    pub fn anchor(self, basis: Basis) -> Anchor {
        Anchor { target: self, basis }
    }

    /// With a hash of the newest version.
    pub fn hashed(self, part: HashedPart, value: Fingerprint) -> Anchor {
        self.anchor(Basis::Hash(part, Some(Hash { version: HashVersion::NEWEST, value })))
    }

    fn parse(stored: &str) -> Target {
        let (path, symbol) =
            stored.split_once('#').map_or((stored, None), |(path, symbol)| (path, Some(symbol)));
        Target { path: unescape(path), symbol: symbol.map(unescape) }
    }
}

/// The field of a provenance comment.
impl fmt::Display for Anchor {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "code:{}", self.stored())
    }
}

/// The path, or the symbol id.
impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.path)?;
        self.symbol.iter().try_for_each(|symbol| write!(formatter, "#{symbol}"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_typed_anchor_may_be_short() {
        assert_eq!(Anchor::parse("a.py#f").stored(), "a.py#f@p1");
        assert_eq!(Anchor::parse("a.py#f@b1").basis, Basis::Hash(HashedPart::Body, None));
        assert_eq!(Anchor::parse("a.py#f@b1:9f2c41d0(inferred)").stored(), "a.py#f@b1:9f2c41d0");
        assert_eq!(Anchor::parse("a.py#f@b3:1").stored(), "a.py#f@b3:1");
        for typed in ["a.py#f@b1", "a.py#f@b7", "a.py#f@b"] {
            assert_eq!(Anchor::parse(typed).stored(), "a.py#f@b2");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn an_anchor_is_read_back(names in prop::array::uniform3("[-a é%#@,():0-9]{0,8}"), hash: u32) {
            let [path, symbol, other] = names;
            let hashed = Basis::Hash(HashedPart::Body, Some(Hash { version: HashVersion::NEWEST, value: Fingerprint(hash) }));
            let fact = Basis::Fact(other.clone(), Fingerprint(hash));
            for basis in [Basis::Presence, hashed, fact, Basis::UsedBy(other.clone()), Basis::Imports(other)] {
                let anchor = Target { path: path.clone(), symbol: Some(symbol.clone()) }.anchor(basis);
                prop_assert_eq!(Anchor::parse(&anchor.stored()), anchor);
            }
        }
    }
}
