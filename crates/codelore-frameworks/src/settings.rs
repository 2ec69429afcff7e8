//! What the rules for settings share, and how the places that read one setting come together.

use codelore_text::secrets::{MASK, mask};

use crate::application::{Place, Setting, SettingKind, Topic, UNKNOWN_PART};
use crate::findings::{Findings, sorted};
use crate::run::{Call, Value};

/// A longer default is cut, as it is a document and no longer a value.
const LONGEST_DEFAULT: usize = 200;

impl Setting {
    pub(crate) fn new(kind: SettingKind, name: String, place: Place) -> Setting {
        Setting { kind, name, place, default: None, about: None, also_at: Vec::new() }
    }
}

impl Findings {
    /// Notes that a call reads the setting that `name` names. Its default is whatever the code falls
    /// back on, unless the call is given one.
    pub(crate) fn read_setting<'run, 'a>(
        &mut self,
        kind: SettingKind,
        call: Call<'run, 'a>,
        name: Value<'run, 'a>,
        default: Option<Value<'run, 'a>>,
    ) {
        let (place, default) = (call.place_of(name), default.or(call.fallback()).and_then(shown));
        for name in name.texts() {
            if name.contains(UNKNOWN_PART) {
                let what = match name.as_str() {
                    UNKNOWN_PART => "a setting whose name is not known".to_owned(),
                    _ => format!("the settings that are named `{name}`"),
                };
                self.not_followed(Topic::Settings, &what, place);
            } else if !name.is_empty() {
                self.settings
                    .push(Setting { default: default.clone(), ..Setting::new(kind, name, place) });
            }
        }
    }
}

/// A default in words, if it is a plain value or a list of them.
pub(crate) fn shown(default: Value<'_, '_>) -> Option<String> {
    default.text().or_else(|| {
        let items: Option<Vec<String>> = default.items()?.into_iter().map(Value::text).collect();
        Some(format!("[{}]", items?.join(", ")))
    })
}

pub(crate) fn merge(mut all: Vec<Setting>) -> Vec<Setting> {
    all.sort_by(|a, b| {
        let key = |it: &Setting| (it.default.is_none(), it.about.is_none());
        (a.kind, &a.name, key(a)).cmp(&(b.kind, &b.name, key(b)))
    });
    let groups = all.chunk_by(|a, b| (a.kind, &a.name) == (b.kind, &b.name));
    let merged = groups.map(|group| {
        let first = &group[0];
        let places = group.iter().flat_map(|it| it.also_at.iter().copied().chain([it.place]));
        Setting {
            default: first.default.as_deref().map(|default| masked(&first.name, default)),
            about: group.iter().find_map(|setting| setting.about.clone()),
            also_at: sorted(places.filter(|&place| place != first.place).collect()),
            ..first.clone()
        }
    });
    merged.collect()
}

/// A secret is known by the name beside it, so the two are masked together.
pub(crate) fn masked(name: &str, default: &str) -> String {
    let default = default.split_whitespace().collect::<Vec<_>>().join(" ");
    let start = format!("{} = \"", name.trim_start_matches('-').replace(['.', '-'], "_"));
    let line = mask(&format!("{start}{}\"", default.replace('"', "'"))).into_owned();
    let shown = match line.strip_prefix(&start).and_then(|rest| rest.strip_suffix('"')) {
        _ if !line.contains(MASK) => &default,
        inside => inside.unwrap_or(MASK),
    };
    match shown.char_indices().nth(LONGEST_DEFAULT) {
        Some((end, _)) => format!("{}…", &shown[..end]),
        None => shown.to_owned(),
    }
}
