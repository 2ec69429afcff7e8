//! Reads one source file, and tells whether it has to be read again.

use std::fs::{self, Metadata};
use std::io::{self, Read};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use codelore_lang::{Facts, Language, Problem, Reading, paths};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use crate::role::{self, Signs};
use codelore_text::decode;

/// Hand-written files stay far below this, and larger ones are data or bundles.
pub(crate) const MOST_BYTES: u64 = 4 << 20;

/// What is remembered of a source file between runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    /// Absent while the file is so fresh that another write could leave its stamp unchanged.
    pub(crate) stamp: Option<Stamp>,
    /// The summary, which is absent if the file has proved to be no source, or why it cannot be used.
    pub(crate) content: Result<Option<Summary>, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Summary {
    pub(crate) language: Language,
    pub(crate) hash: u128,
    pub(crate) line_count: u32,
    pub(crate) signs: Signs,
    pub(crate) problem: Option<Problem>,
}

/// Reads and parses a file, unless its bytes are those of `known`. Facts come only from parsing.
pub(crate) fn load(
    path: &str,
    stamp: Stamp,
    known: Option<&Summary>,
    read: impl FnOnce() -> Result<Option<Vec<u8>>, String>,
) -> (Record, Option<Facts>) {
    let stamp = stamp.is_settled(SystemTime::now()).then_some(stamp);
    let without_facts = |content| (Record { stamp, content }, None);
    let bytes = match read() {
        Ok(Some(bytes)) => bytes,
        Ok(None) => return without_facts(Ok(None)),
        Err(reason) => return (Record { stamp: None, content: Err(reason) }, None),
    };
    if let Some(known) = known.filter(|known| known.hash == xxh3_128(&bytes)) {
        return without_facts(Ok(Some(known.clone())));
    }
    match parse(path, bytes) {
        Ok(Some((summary, facts))) => (Record { stamp, content: Ok(Some(summary)) }, Some(facts)),
        other => without_facts(other.map(|_| None)),
    }
}

/// Nothing for a file that proves to be no source, or why it cannot be used.
pub(crate) fn parse(path: &str, bytes: Vec<u8>) -> Result<Option<(Summary, Facts)>, String> {
    let hash = xxh3_128(&bytes);
    let text = decode(bytes).ok_or_else(|| format!("it is {}", codelore_text::NOT_TEXT))?;
    let reading = codelore_lang::read(path, text).map_err(|damage| damage.to_string())?;
    Ok(reading.map(|Reading { language, text, facts }| {
        let summary = Summary {
            language,
            hash,
            line_count: facts.line_count,
            signs: role::signs(path, language, &text, &facts),
            problem: facts.problems.first().cloned(),
        };
        (summary, facts)
    }))
}

/// Whether a file's name leaves it to its first line to say what it is. Each such file costs a
/// call to the system in every walk, so names like `LICENSE`, `.npmrc` and hashes are left out.
pub(crate) fn may_be_program(path: &str) -> bool {
    let name = paths::file_name(path);
    let is_hash = name.len() >= 16 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
    !name.contains('.') && name.contains(char::is_lowercase) && !is_hash
}

/// A file's bytes. Of one with no extension, only the start is read unless that names a language.
pub(crate) fn read_if_source(root: &Path, path: &str) -> Result<Option<Vec<u8>>, String> {
    /// Linux reads no more of a program's first line.
    const LONGEST_SHEBANG: u64 = 256;
    let is_program = || {
        let mut start = Vec::new();
        fs::File::open(root.join(path)).ok()?.take(LONGEST_SHEBANG).read_to_end(&mut start).ok()?;
        Language::of_text(path, String::from_utf8_lossy(&start).trim_start_matches('\u{feff}'))
    };
    Language::of(path).or_else(is_program).map(|_| read_bytes(&root.join(path))).transpose()
}

/// Opening a pipe would wait for ever, so only a plain file is read.
pub(crate) fn read_text(path: &Path) -> Option<String> {
    decode(path.is_file().then(|| read_bytes(path))?.ok()?)
}

/// A file's bytes, or the reason why they cannot be had.
pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>, String> {
    let file = fs::File::open(path).map_err(|error| unreadable(&error))?;
    let size = file.metadata().map_err(|error| unreadable(&error))?.len();
    if size > MOST_BYTES {
        return Err(format!("it is larger than the limit of {} MiB", MOST_BYTES >> 20));
    }
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(size).read_to_end(&mut bytes).map_err(|error| unreadable(&error))?;
    Ok(bytes)
}

pub(crate) fn unreadable(error: &io::Error) -> String {
    format!("it cannot be read: {}", error.kind())
}

/// What the file system says of a file. Times are in nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub(crate) struct Stamp {
    pub(crate) size: u64,
    modified: u64,
    /// On Unix, unlike the time of modification, a program cannot set this one back.
    changed: u64,
    inode: u64,
}

const SECOND: u64 = 1_000_000_000;

impl Stamp {
    pub(crate) fn of(metadata: &Metadata) -> Stamp {
        let modified = metadata.modified().map_or(u64::MAX, nanoseconds);
        #[cfg(unix)]
        let (changed, inode) = {
            use std::os::unix::fs::MetadataExt;
            let seconds = (metadata.ctime() as u64).saturating_mul(SECOND);
            (seconds.saturating_add(metadata.ctime_nsec() as u64), metadata.ino())
        };
        #[cfg(not(unix))]
        let (changed, inode) = (modified, 0);
        Stamp { size: metadata.len(), modified, changed, inode }
    }

    /// Whether a write after `now` must give another stamp. File systems round their clocks: the
    /// old ones to two seconds, and the others to a tick of the kernel.
    pub(crate) fn is_settled(self, now: SystemTime) -> bool {
        let rounding = if self.changed.is_multiple_of(SECOND) { 2 * SECOND } else { SECOND / 20 };
        self.changed.saturating_add(rounding) < nanoseconds(now)
    }
}

fn nanoseconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as u64)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_stamp_is_trusted_only_once_its_clock_has_moved_on() {
        let stamp = |changed| Stamp { size: 1, modified: changed, changed, inode: 1 };
        let at = |milliseconds| UNIX_EPOCH + Duration::from_millis(milliseconds);
        assert!(!stamp(100 * SECOND).is_settled(at(101_900)));
        assert!(stamp(100 * SECOND).is_settled(at(102_100)));
        assert!(!stamp(100 * SECOND + 7).is_settled(at(100_004)));
        assert!(stamp(100 * SECOND + 7).is_settled(at(100_100)));
    }
}
