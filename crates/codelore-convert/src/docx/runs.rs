//! The formats of a run of text that change what it says.

use roxmltree::Node;

use super::{attribute, child, value};
use crate::scripts::Script;
use crate::symbol_fonts::{self, SymbolFont};

/// In half points. Converters from PDF shift text by less, only to align it.
const LEAST_SHIFT: f32 = 2.0;

/// Each field is absent where a run or a style leaves it to the style below.
#[derive(Clone, Copy, Default)]
pub(super) struct RunFormat {
    alignment: Option<Option<Script>>,
    shift: Option<Option<Script>>,
    font: Option<Option<SymbolFont>>,
    strike: Option<bool>,
    double_strike: Option<bool>,
    vanish: Option<bool>,
}

impl RunFormat {
    /// What a run or a style sets itself.
    pub(super) fn of(owner: Node<'_, '_>) -> RunFormat {
        let Some(properties) = child(owner, &["rPr"]) else { return RunFormat::default() };
        let flag = |name| {
            let flag = child(properties, &[name])?;
            Some(!matches!(attribute(flag, "val"), Some("0" | "false" | "off")))
        };
        let font = child(properties, &["rFonts"]).and_then(|fonts| {
            ["asciiTheme", "ascii", "hAnsi"].iter().find_map(|name| attribute(fonts, name))
        });
        RunFormat {
            alignment: value(properties, &["vertAlign"]).map(|alignment| match alignment {
                "superscript" => Some(Script::Raised),
                "subscript" => Some(Script::Lowered),
                _ => None,
            }),
            shift: value(properties, &["position"]).map(shifted),
            font: font.map(SymbolFont::named),
            strike: flag("strike"),
            double_strike: flag("dstrike"),
            vanish: flag("vanish"),
        }
    }

    pub(super) fn over(self, base: RunFormat) -> RunFormat {
        RunFormat {
            alignment: self.alignment.or(base.alignment),
            shift: self.shift.or(base.shift),
            font: self.font.or(base.font),
            strike: self.strike.or(base.strike),
            double_strike: self.double_strike.or(base.double_strike),
            vanish: self.vanish.or(base.vanish),
        }
    }

    pub(super) fn script(self) -> Option<Script> {
        self.alignment.flatten().or(self.shift.flatten())
    }

    pub(super) fn font(self) -> Option<SymbolFont> {
        self.font.flatten()
    }

    pub(super) fn is_struck(self) -> bool {
        self.strike == Some(true) || self.double_strike == Some(true)
    }

    pub(super) fn is_hidden(self) -> bool {
        self.vanish == Some(true)
    }
}

/// The character of a `sym` element.
pub(super) fn symbol(element: Node<'_, '_>) -> Option<String> {
    let code = u32::from_str_radix(attribute(element, "char")?, 16).ok()?;
    Some(symbol_fonts::symbol(attribute(element, "font").unwrap_or_default(), code))
}

/// The box of a form field, given the element that begins the field.
pub(super) fn check_box(field: Node<'_, '_>) -> Option<char> {
    let settings = child(field, &["ffData", "checkBox"])?;
    let state = child(settings, &["checked"]).or_else(|| child(settings, &["default"]));
    let is_on = |state| !matches!(attribute(state, "val"), Some("0" | "false" | "off"));
    Some(if state.is_some_and(is_on) { '☑' } else { '☐' })
}

/// A position is in half points, or in points if it says so.
fn shifted(position: &str) -> Option<Script> {
    let (number, scale) =
        position.strip_suffix("pt").map_or((position, 1.0), |points| (points, 2.0));
    let shift = number.parse::<f32>().ok()? * scale;
    (shift.abs() >= LEAST_SHIFT).then_some(if shift > 0.0 {
        Script::Raised
    } else {
        Script::Lowered
    })
}
