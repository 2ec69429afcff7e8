//! Which optional fields a server takes. We keep no list of models, and learn from rejections.

use super::Attempt;
use crate::{Provider, Settings};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Dialect {
    pub(super) format: Format,
    pub(super) streams: bool,
    pub(super) asks_for_usage: bool,
    pub(super) sends_temperature: bool,
    pub(super) forbids_compression: bool,
    pub(super) sends_cap: bool,
    has_overrun: bool,
    prefers_new_cap_name: bool,
    has_renamed_cap: bool,
}

/// How the shape of a reply is enforced, from the strictest down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Format {
    Schema,
    Json,
    PromptAlone,
}

/// None can be undone, so a server that rejects everything is not asked for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Loosen(Format),
    DropStream,
    DropStreamOptions,
    DropTemperature,
    DropPlugins,
    RenameCap,
    DropCap,
    /// The server has written past what was reserved for it.
    DistrustCap,
}

impl Dialect {
    pub(crate) fn new(settings: &Settings) -> Dialect {
        let provider = settings.provider;
        Dialect {
            format: Format::Schema,
            streams: settings.stream,
            asks_for_usage: matches!(provider, Provider::OpenAi | Provider::OpenRouter),
            sends_temperature: settings.temperature.is_some() && provider != Provider::Anthropic,
            forbids_compression: provider == Provider::OpenRouter,
            sends_cap: true,
            has_overrun: false,
            // Some compatible servers ignore the new name without a word.
            prefers_new_cap_name: settings.base_url == Provider::OpenAi.usual_url(),
            has_renamed_cap: false,
        }
    }

    /// Whether neither the server nor we can end a reply early.
    pub(crate) fn is_uncapped(&self) -> bool {
        self.has_overrun || !self.sends_cap && !self.streams
    }

    pub(super) fn cap_name(&self) -> &'static str {
        match self.prefers_new_cap_name != self.has_renamed_cap {
            true => "max_completion_tokens",
            false => "max_tokens",
        }
    }

    pub(crate) fn apply(&mut self, change: Change) {
        match change {
            Change::Loosen(format) => self.format = self.format.max(format),
            Change::DropStream => self.streams = false,
            Change::DropStreamOptions => self.asks_for_usage = false,
            Change::DropTemperature => self.sends_temperature = false,
            Change::DropPlugins => self.forbids_compression = false,
            Change::RenameCap => self.has_renamed_cap = true,
            Change::DropCap => self.sends_cap = false,
            Change::DistrustCap => self.has_overrun = true,
        }
    }
}

/// What to do without, if a complaint (in lower case) names something that the attempt sent.
pub(super) fn change_for(attempt: &Attempt<'_>, complaint: &str) -> Option<Change> {
    let Attempt { settings, request, dialect, .. } = attempt;
    let words = || complaint.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
    let names = |fields: &str| words().any(|word| fields.split(' ').any(|field| field == word));
    let looser = match (dialect.format, settings.provider) {
        (Format::Schema, Provider::Anthropic) | (Format::Json, _) => Format::PromptAlone,
        _ => Format::Json,
    };
    let has_format = request.schema.is_some() && dialect.format != Format::PromptAlone;
    let has_cap = attempt.cap().is_some()
        && matches!(settings.provider, Provider::OpenAi | Provider::OpenRouter);
    let can_rename = has_cap && !dialect.has_renamed_cap;
    // Only under a spending limit do we end a reply ourselves.
    let can_drop = has_cap && attempt.allowance.is_some();
    let formats =
        "response_format json_schema json_object output_config format schema grammar structured";
    let has_options = dialect.streams && dialect.asks_for_usage;
    let changes = [
        (dialect.sends_temperature, "temperature", Change::DropTemperature),
        (can_rename, dialect.cap_name(), Change::RenameCap),
        (can_drop, dialect.cap_name(), Change::DropCap),
        (has_options, "stream_options include_usage", Change::DropStreamOptions),
        (dialect.forbids_compression, "plugins", Change::DropPlugins),
        (has_format, formats, Change::Loosen(looser)),
        (dialect.streams, "stream streaming", Change::DropStream),
    ];
    changes.into_iter().find(|&(was_sent, fields, _)| was_sent && names(fields)).map(|it| it.2)
}
