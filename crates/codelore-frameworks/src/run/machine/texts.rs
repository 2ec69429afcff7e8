//! The strings that a value may be.

use super::heap::{MOST_ALTERNATIVES, Object, ValueId};
use super::{Machine, with_stack};
use crate::application::UNKNOWN_PART;

/// A string that is joined to itself doubles at each step.
const LONGEST_JOINED: usize = 16 << 10;

impl Machine<'_> {
    /// There is at least one. Where a value is unknown or else has a default, it is the default.
    pub(in crate::run) fn texts(&mut self, value: ValueId) -> Vec<String> {
        self.steps += 1;
        let value = self.force(value);
        let mut texts = match self.object(value) {
            _ if self.steps >= self.last_step => Vec::new(),
            Object::Text(text) | Object::Constant(text) => vec![text.to_string()],
            Object::Outside { path, .. } => {
                let known = self.stage.idioms.constants.iter().filter(|(own, _)| **own == *path);
                known.map(|&(_, text)| text.to_owned()).collect()
            }
            Object::Either(all) => {
                let mut texts: Vec<String> =
                    with_stack(|| all.iter().flat_map(|&one| self.texts(one)).collect());
                texts.retain(|text| text != UNKNOWN_PART);
                texts
            }
            Object::Joined(parts) => parts.iter().fold(vec![String::new()], |starts, &part| {
                let ends = with_stack(|| self.texts(part));
                let pairs =
                    starts.iter().flat_map(|start| ends.iter().map(move |end| (start, end)));
                let joined = pairs.map(|(start, end)| {
                    match end == UNKNOWN_PART && start.ends_with(UNKNOWN_PART) {
                        true => start.clone(),
                        false => format!("{start}{end}"),
                    }
                });
                joined.filter(|text| text.len() <= LONGEST_JOINED).take(MOST_ALTERNATIVES).collect()
            }),
            _ => Vec::new(),
        };
        self.steps += texts.iter().map(|text| text.len() as u64 / 16).sum::<u64>();
        if self.steps >= self.last_step {
            texts.clear();
        }
        let mut seen = rustc_hash::FxHashSet::default();
        texts.retain(|text| seen.insert(text.clone()));
        texts.truncate(MOST_ALTERNATIVES);
        if texts.is_empty() { vec![UNKNOWN_PART.to_owned()] } else { texts }
    }

    /// The first string that has no unknown part.
    pub(in crate::run) fn known_text(&mut self, value: ValueId) -> Option<String> {
        self.texts(value).into_iter().find(|text| !text.contains(UNKNOWN_PART))
    }
}
