//! Whether an anchor still holds.

use codelore_index::{Repo, Unseen};
use codelore_lang::{FileId, Fingerprint, SymbolId};
use rayon::prelude::*;

use super::code::{CurrentCode, bare_name};
use super::{Moves, Redraft, UnseenCode};
use crate::anchor::{Anchor, Basis, Hash, HashVersion, HashedPart, Target};
use crate::page::Passage;

pub struct AnchorChecker<'a> {
    pub code: CurrentCode<'a>,
    /// Anchors without a hash follow these.
    pub moves: Moves,
    /// Whether code that the wiki was written from is out of sight.
    pub unseen: Option<UnseenCode>,
    /// While it is empty, a generated line is stale by its anchors alone.
    pub redraft: Redraft,
}

/// What has become of an anchor that does not hold.
#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    pub state: State,
    /// The anchor for the same code as it is now, where that code can be told.
    pub now: Option<Anchor>,
}

/// From the mildest to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    /// The code is out of sight or does not parse, so nothing can be said.
    Unknown,
    /// The same code is in another file.
    Moved,
    Changed,
    /// It was deleted or renamed.
    Gone,
}

/// Why nothing can be said of an anchor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    OutOfSight(Unseen),
    DoesNotParse,
    /// The anchor is mistyped, or its comment is broken.
    Unreadable,
    LaterVersion,
}

type Check = Result<(), Verdict>;

fn fails(state: State, now: Option<Anchor>) -> Check {
    Err(Verdict { state, now })
}

impl<'a> AnchorChecker<'a> {
    pub fn new(repo: &'a Repo) -> AnchorChecker<'a> {
        let (moves, unseen, redraft) = Default::default();
        AnchorChecker { code: CurrentCode::new(repo), moves, unseen, redraft }
    }

    /// Notes the moves that these anchors prove.
    pub fn learn_from(mut self, anchors: &[Anchor]) -> AnchorChecker<'a> {
        if anchors.iter().any(|anchor| matches!(anchor.basis, Basis::Fact(..))) {
            self.code.facts();
        }
        let hashed = anchors.par_iter().filter(|anchor| matches!(anchor.basis, Basis::Hash(..)));
        let moved = |anchor: &Anchor| {
            let verdict = self.verdict(anchor).filter(|verdict| verdict.state == State::Moved)?;
            Some((anchor.target.clone(), verdict.now?.target))
        };
        let moves: Vec<(Target, Target)> = hashed.filter_map(moved).collect();
        for (from, to) in moves {
            self.moves.note(&self.code, from, to);
        }
        self
    }

    /// Where a file or folder that is no more has gone.
    pub fn destination(&self, path: &str) -> Option<String> {
        let has = |path: &str| self.code.has_path(path);
        let is_gone = || !has(path) && self.code.repo.out_of_sight(path).is_none();
        self.moves.destination(path).filter(|new| is_gone() && has(new))
    }

    /// Nothing if the anchor holds.
    pub fn verdict(&self, anchor: &Anchor) -> Option<Verdict> {
        let Anchor { target, basis } = anchor;
        let check = match (basis, &target.symbol) {
            (Basis::Other(_), _) => fails(State::Unknown, None),
            (&Basis::Hash(part, hash), Some(local_id)) => {
                self.symbol_hash(target, local_id, part, hash)
            }
            (&Basis::Hash(part, hash), None) => self.file_hash(target, part, hash),
            (Basis::Presence, _) => self.follow(target, Basis::Presence),
            (Basis::UsedBy(user), _) => self.usage(user, target),
            (Basis::Imports(package), _) => self.import(target, package),
            (Basis::Fact(key, hash), _) => self.fact(target, key, *hash),
        };
        check.err()
    }

    /// The anchors of a passage that do not hold.
    pub fn verdicts(&self, passage: &Passage) -> Vec<(Anchor, Verdict)> {
        let anchors = passage.provenance.anchors.iter().map(|stored| Anchor::parse(stored));
        anchors
            .filter_map(|anchor| self.verdict_in(passage, &anchor).map(|verdict| (anchor, verdict)))
            .collect()
    }

    /// Nothing, too, if `build` would write the passage as it stands.
    pub fn verdict_in(&self, passage: &Passage, anchor: &Anchor) -> Option<Verdict> {
        self.verdict(anchor)
            .filter(|verdict| verdict.state == State::Unknown || !self.redraft.confirms(passage))
    }

    /// Whether the code has changed under a passage, so that it may no longer be true.
    pub fn is_stale(&self, passage: &Passage) -> bool {
        self.verdicts(passage).iter().any(|(_, verdict)| verdict.state > State::Moved)
    }

    /// Whether a passage rests on something of which nothing can be said, and so must stay as it is.
    pub fn is_unknown(&self, passage: &Passage) -> bool {
        self.verdicts(passage).iter().any(|(_, verdict)| verdict.state == State::Unknown)
    }

    /// Whether a passage rests on code that is filtered out or not checked out.
    pub fn is_out_of_sight(&self, passage: &Passage) -> bool {
        let unknown = self
            .verdicts(passage)
            .into_iter()
            .filter(|(_, verdict)| verdict.state == State::Unknown);
        unknown
            .map(|(anchor, _)| self.obstacle(&anchor))
            .any(|obstacle| matches!(obstacle, Obstacle::OutOfSight(_)))
    }

    /// For an anchor whose state is unknown.
    pub(super) fn obstacle(&self, anchor: &Anchor) -> Obstacle {
        let user = if let Basis::UsedBy(user) = &anchor.basis { Some(user) } else { None };
        let paths = || user.into_iter().chain([&anchor.target.path]);
        let unseen = paths().find_map(|path| self.code.repo.out_of_sight(path));
        let is_broken = || paths().any(|path| self.code.is_unreadable(path, None));
        match unseen.or(self.unseen.as_ref().map(|code| code.cause).filter(|_| !is_broken())) {
            _ if matches!(anchor.basis, Basis::Other(_)) => Obstacle::LaterVersion,
            Some(cause) => Obstacle::OutOfSight(cause),
            None => Obstacle::DoesNotParse,
        }
    }

    /// An anchor with a hash of an earlier version that still holds, with that of the newest.
    pub(super) fn in_newest_version(&self, anchor: &Anchor) -> Option<Anchor> {
        let (Anchor { target, basis }, code) = (anchor, &self.code);
        let &Basis::Hash(part, Some(old)) = basis else { return None };
        let value = match target.symbol {
            _ if old.version == HashVersion::NEWEST => return None,
            Some(_) => {
                let mut overloads = self.overloads(target).into_iter();
                let same = overloads
                    .find(|&symbol| code.hash_of_symbol(symbol, part, old.version) == Some(old))?;
                code.hash_of_symbol(same, part, HashVersion::NEWEST)?.value
            }
            None => {
                let hashes = |version| Some(code.hashes_of_file(self.file(target)?, part, version));
                let same = hashes(old.version)?.iter().position(|&hash| hash == old)?;
                hashes(HashVersion::NEWEST)?.get(same)?.value
            }
        };
        Some(target.clone().hashed(part, value))
    }

    /// The definition that a target names.
    pub fn symbol(&self, target: &Target) -> Option<SymbolId> {
        self.overloads(target).first().copied()
    }

    fn file(&self, target: &Target) -> Option<FileId> {
        self.code.repo.file_at(&target.path)
    }

    fn overloads(&self, target: &Target) -> Vec<SymbolId> {
        let place = self.file(target).zip(target.symbol.as_deref());
        place.map(|(file, local_id)| self.code.overloads(file, local_id)).unwrap_or_default()
    }

    fn symbol_hash(
        &self,
        target: &Target,
        local_id: &str,
        part: HashedPart,
        hash: Option<Hash>,
    ) -> Check {
        let code = &self.code;
        let version = hash.map_or(HashVersion::NEWEST, |hash| hash.version);
        let is_same = |&symbol: &SymbolId| {
            hash.is_some() && code.hash_of_symbol(symbol, part, version) == hash
        };
        let anchor = |symbol| code.anchor_on(symbol, part);
        // A new overload gives the old one a tag, which is no change to it.
        let overloads = self.overloads(target);
        if let Some(same) = overloads.iter().copied().find(is_same) {
            let is_new = |_: &SymbolId| !local_id.contains('~');
            let replacement = code.replacement(same, &overloads).filter(is_new);
            return replacement.map_or(Ok(()), |later| fails(State::Changed, anchor(later)));
        } else if code.is_unreadable(&target.path, overloads.first().copied()) {
            return fails(State::Unknown, None);
        } else if let Some(&symbol) = overloads.first() {
            let now = anchor(symbol);
            return fails(if now.is_some() { State::Changed } else { State::Unknown }, now);
        }
        let same_named = code.same_named(&target.path, local_id);
        if let Some(symbol) = same_named.iter().copied().find(is_same) {
            return fails(State::Moved, anchor(symbol));
        }
        let neighbours = self.file(target).into_iter().flat_map(|file| code.repo.symbols_of(file));
        let renamed = neighbours.map(|(symbol, _)| symbol).filter(|&symbol| {
            hash.is_some() && code.hash_as(symbol, part, version, bare_name(local_id)) == hash
        });
        let successor = only(renamed).or_else(|| self.successor(target, &same_named));
        fails(State::Gone, successor.and_then(anchor))
    }

    fn file_hash(&self, target: &Target, part: HashedPart, hash: Option<Hash>) -> Check {
        let (place, has_moved) = self.locate(target)?;
        let hashes = |version| {
            self.file(&place)
                .map(|file| self.code.hashes_of_file(file, part, version))
                .unwrap_or_default()
        };
        let same = hash.and_then(|old| hashes(old.version).iter().position(|&hash| hash == old));
        let now = || {
            let newest = *hashes(HashVersion::NEWEST).get(same.unwrap_or(0))?;
            Some(place.clone().hashed(part, newest.value))
        };
        match same {
            Some(_) if has_moved => fails(State::Moved, now()),
            Some(_) => Ok(()),
            None if self.code.is_unreadable(&place.path, None) => fails(State::Unknown, None),
            None => fails(State::Changed, now()),
        }
    }

    fn usage(&self, user: &str, target: &Target) -> Check {
        let (used, has_moved) = self.locate(target)?;
        let (user, has_user_moved) =
            self.locate(&Target::file(user)).map_err(|verdict| match verdict.state {
                State::Gone => Verdict { state: State::Changed, now: None },
                _ => verdict,
            })?;
        let is_used =
            self.file(&user).zip(self.file(&used)).is_some_and(|(from, to)| match used.symbol {
                Some(_) => {
                    self.overloads(&used).into_iter().any(|symbol| self.code.uses(from, symbol))
                }
                None => self.code.repo.edge(from, to).is_some(),
            });
        match is_used {
            true if has_moved || has_user_moved => {
                fails(State::Moved, Some(used.anchor(Basis::UsedBy(user.path))))
            }
            true => Ok(()),
            false if self.code.is_unreadable(&user.path, None) => fails(State::Unknown, None),
            // The name may reach the file by way of one that is out of sight.
            false if self.unseen.is_some() && self.may_name(&user, &used) => {
                fails(State::Unknown, None)
            }
            false => fails(State::Changed, None),
        }
    }

    fn may_name(&self, user: &Target, used: &Target) -> bool {
        let text = self.file(user).and_then(|file| self.code.text(file)).unwrap_or_default();
        used.symbol.as_deref().is_none_or(|local_id| text.contains(bare_name(local_id)))
    }

    fn import(&self, target: &Target, package: &String) -> Check {
        let (place, _) = self.locate(target)?;
        match self.file(&place).is_some_and(|file| self.code.imports(file, package)) {
            true => self.follow(target, Basis::Imports(package.clone())),
            false if self.code.is_unreadable(&place.path, None) => fails(State::Unknown, None),
            false => fails(State::Changed, None),
        }
    }

    fn fact(&self, target: &Target, key: &str, hash: Fingerprint) -> Check {
        let Some(facts) = self.code.facts() else { return fails(State::Unknown, None) };
        let (file, namesakes) = (self.file(target), facts.get(key).map_or(&[][..], Vec::as_slice));
        let nearest = namesakes.iter().max_by_key(|it| (Some(it.0) == file, it.1 == hash));
        let now = nearest.map(|&(file, hash)| {
            Target::file(self.code.repo.path(file)).anchor(Basis::Fact(key.to_owned(), hash))
        });
        match nearest {
            Some(&(place, same)) if Some(place) == file && same == hash => Ok(()),
            // A prefix or a base class may be in any file.
            _ if self.unseen.is_some() || self.code.is_unreadable(&target.path, None) => {
                fails(State::Unknown, None)
            }
            Some(&(_, same)) if same == hash => fails(State::Moved, now),
            Some(_) => fails(State::Changed, now),
            None => fails(State::Gone, None),
        }
    }

    fn follow(&self, target: &Target, basis: Basis) -> Check {
        match self.locate(target)? {
            (place, true) => fails(State::Moved, Some(place.anchor(basis))),
            (_, false) => Ok(()),
        }
    }

    /// Where a target is now, and whether that is somewhere else.
    fn locate(&self, target: &Target) -> Result<(Target, bool), Verdict> {
        if self.exists(target) {
            return Ok((target.clone(), false));
        } else if self.code.is_unreadable(&target.path, None) {
            return Err(Verdict { state: State::Unknown, now: None });
        }
        let with_its_file = || {
            let path = self.destination(&target.path)?;
            Some(Target { path, ..target.clone() }).filter(|moved| self.exists(moved))
        };
        let by_name = || {
            let same_named = self.code.same_named(&target.path, target.symbol.as_deref()?);
            self.successor(target, &same_named).map(|symbol| self.code.target(symbol))
        };
        let place = self.moves.targets.get(target).cloned().or_else(with_its_file).or_else(by_name);
        place.map(|place| (place, true)).ok_or(Verdict { state: State::Gone, now: None })
    }

    fn exists(&self, target: &Target) -> bool {
        match target.symbol {
            Some(_) => !self.overloads(target).is_empty(),
            None => self.code.has_path(&target.path),
        }
    }

    /// A name alone proves no move, but the old file taking it from its new place does, and so
    /// does another anchor that shows a move between the same two files.
    fn successor(&self, target: &Target, same_named: &[SymbolId]) -> Option<SymbolId> {
        let is_successor = |&symbol: &SymbolId| {
            let path = self.code.repo.path(symbol.file);
            self.file(target).is_some_and(|old| self.code.uses(old, symbol))
                || self
                    .moves
                    .targets
                    .iter()
                    .any(|(from, to)| from.path == target.path && to.path == path)
        };
        only(same_named.iter().copied().filter(is_successor))
    }
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
