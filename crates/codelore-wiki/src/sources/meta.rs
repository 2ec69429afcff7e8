//! `raw/<id>/meta.json`: what a source is called, where it came from and what became of it.

use codelore_convert::web::Url;
use codelore_pages::Wiki;
use codelore_pages::store::Change;
use codelore_text::secrets::{MASK, mask};
use serde_json::{Map, Value};

use super::history::Record;
use super::{META, Origin, file_of, pretty, sha256, short, wording};

/// The file's own object, so that keys which we do not know, and their order, are kept.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Meta {
    fields: Map<String, Value>,
    /// It could not be read, so it must not be written over.
    pub(super) is_damaged: bool,
}

const ORIGIN_KEYS: [&str; 4] = ["sourcePath", "sourceUrl", "sourceFolder", "alsoAt"];

impl Meta {
    pub(super) fn new(id: &str, format: &str, title: &str, now: &str, text: &str) -> Meta {
        let fields = [
            ("sha256", id.into()),
            ("format", format.into()),
            ("title", title.into()),
            ("date", now.into()),
            ("tags", Value::Array(Vec::new())),
        ];
        let fields = fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect();
        let mut meta = Meta { fields, is_damaged: false };
        meta.set_converted(text);
        meta
    }

    pub(super) fn damaged() -> Meta {
        Meta { is_damaged: true, ..Meta::default() }
    }

    /// The error is the reason why the file cannot be understood.
    pub(super) fn load(wiki: &Wiki, id: &str) -> Result<Option<Meta>, String> {
        let bytes = wiki.read(&file_of(id, META)).map_err(|error| error.to_string())?;
        let Some(bytes) = bytes else { return Ok(None) };
        let text = codelore_text::decode(bytes).unwrap_or_default();
        if text.lines().any(|line| line.starts_with("<<<<<<<")) {
            return Err("it has a merge conflict".to_owned());
        }
        let fields = serde_json::from_str(&text).map_err(|it| format!("it is not valid: {it}"))?;
        Ok(Some(Meta { fields, is_damaged: false }))
    }

    pub(super) fn change(&self, id: &str) -> Change {
        Change::write(file_of(id, META), pretty(&self.fields))
    }

    /// The stored title, or else the text's first heading, the file's name or the id.
    pub(super) fn title(&self, id: &str, text: &str) -> String {
        let heading = || text.lines().find_map(|line| line.strip_prefix("# "));
        let stored = self.text("title").filter(|title| *title != "Untitled").or_else(heading);
        let words = stored.unwrap_or_default().split_whitespace().collect::<Vec<_>>();
        match self.origins().first() {
            _ if !words.is_empty() => words.join(" "),
            Some(origin) => origin.name().replace(char::is_control, " "),
            None => short(id).to_owned(),
        }
    }

    pub(super) fn date(&self) -> Option<&str> {
        self.text("date")
    }

    pub(super) fn format(&self) -> Option<&str> {
        self.text("format")
    }

    /// The text as it was converted, before anyone edited it. Lore records nothing of it.
    pub(super) fn converted(&self) -> Option<Record<'_>> {
        Some(Record { hash: self.text("textHash")?, words_hash: self.text("wordsHash") })
    }

    pub(super) fn set_converted(&mut self, text: &str) {
        self.fields.insert("textHash".to_owned(), sha256(text.as_bytes()).into());
        self.fields.insert("wordsHash".to_owned(), wording::hash(text).into());
    }

    pub(super) fn set_title(&mut self, title: &str) {
        self.fields.insert("title".to_owned(), title.into());
    }

    /// Takes secrets out of the title and the URLs, and says whether there were any.
    pub(super) fn mask(&mut self) -> bool {
        let before = self.fields.clone();
        if let Some(title) = before.get("title").and_then(Value::as_str) {
            self.set_title(&mask(title));
        }
        let public = |origin: &Origin| match origin {
            Origin::Url(url) if !url.contains(MASK) => {
                // Lore keeps a fragment, which is no secret.
                let public = Url::parse(url).map(|parsed| parsed.public().to_owned());
                let is_same =
                    |public: &String| url.split('#').next() == Some(public) && mask(url) == **url;
                Origin::Url(public.filter(|public| !is_same(public)).unwrap_or_else(|| url.clone()))
            }
            _ => origin.clone(),
        };
        let origins: Vec<Origin> = self.origins().iter().map(public).collect();
        if origins != self.origins() {
            self.set_origins(&origins);
        }
        self.fields != before
    }

    pub(super) fn replaced_by(&self) -> Option<String> {
        self.text("replacedBy").map(str::to_owned)
    }

    pub(super) fn is_retired(&self) -> bool {
        self.fields.contains_key("replacedBy") || self.fields.contains_key("removed")
    }

    pub(super) fn retire(&mut self, replaced_by: Option<&str>) {
        self.fields.retain(|key, _| key != "replacedBy" && key != "removed");
        match replaced_by {
            Some(id) => self.fields.insert("replacedBy".to_owned(), id.into()),
            None => self.fields.insert("removed".to_owned(), true.into()),
        };
    }

    /// Every place that had these bytes when it was last ingested.
    pub(super) fn origins(&self) -> Vec<Origin> {
        let copies = self.fields.get("alsoAt").and_then(Value::as_array).into_iter().flatten();
        let objects = std::iter::once(&self.fields).chain(copies.filter_map(Value::as_object));
        objects.filter_map(Origin::from_fields).collect()
    }

    pub(super) fn set_origins(&mut self, origins: &[Origin]) {
        self.fields.retain(|key, _| !ORIGIN_KEYS.contains(&key.as_str()));
        let Some((first, copies)) = origins.split_first() else { return };
        self.fields.extend(first.to_fields());
        if !copies.is_empty() {
            let copies = copies.iter().map(|origin| Value::Object(origin.to_fields()));
            self.fields.insert("alsoAt".to_owned(), copies.collect());
        }
    }

    fn text(&self, key: &str) -> Option<&str> {
        self.fields.get(key)?.as_str()
    }
}
