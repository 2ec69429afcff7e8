//! Fonts that draw something else than the letter that is stored, as Symbol draws μ for `m`.

/// Word stores the code of a symbol as it is, or raised by this into the area for private use.
const PRIVATE: u32 = 0xF000;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SymbolFont {
    Symbol,
    ZapfDingbats,
    Wingdings,
    Wingdings2,
    Wingdings3,
    Webdings,
}

/// The marks that documents use for their meaning: ticks, boxes, bullets, faces and arrows.
const WINGDINGS: &[(u8, &str)] = &[
    (0x22, "✂"),
    (0x28, "☎"),
    (0x2A, "✉"),
    (0x43, "👍👎☜☞☝☟"),
    (0x4A, "☺😐☹"),
    (0x6C, "●❍■□◻❑❒⬧⧫◆❖⬥⌧"),
    (0x81, "①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿"),
    (0x9E, "·•▪○"),
    (0xA7, "▪☐"),
    (0xAB, "★"),
    (0xD8, "➢"),
    (0xDF, "←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳"),
    (0xFB, "✗✓☒☑"),
];
const WINGDINGS_2: &[(u8, &str)] = &[(0x4F, "✗✓☒☑☒☒"), (0xA3, "☐")];
const WEBDINGS: &[(u8, &str)] = &[(0x61, "✓"), (0x63, "□"), (0x72, "✗")];

impl SymbolFont {
    pub(crate) fn named(name: &str) -> Option<SymbolFont> {
        match &*name.to_ascii_lowercase().replace([' ', '"', '\''], "") {
            "symbol" | "symbolmt" => Some(SymbolFont::Symbol),
            "zapfdingbats" | "itczapfdingbats" | "monotypesorts" => Some(SymbolFont::ZapfDingbats),
            "wingdings" => Some(SymbolFont::Wingdings),
            "wingdings2" => Some(SymbolFont::Wingdings2),
            "wingdings3" => Some(SymbolFont::Wingdings3),
            "webdings" => Some(SymbolFont::Webdings),
            _ => None,
        }
    }

    /// What a reader sees. A picture that has no character here is named by its code.
    pub(crate) fn read(self, text: &str) -> String {
        let mut seen = String::new();
        for stored in text.chars() {
            let code = u32::from(stored);
            match u8::try_from(code.checked_sub(PRIVATE).unwrap_or(code)) {
                Ok(b' ') => seen.push(' '),
                Ok(code) if !stored.is_whitespace() => match self.character(code) {
                    Some(character) => seen.push(character),
                    None => seen.push_str(&unknown(code.into())),
                },
                _ => seen.push(stored),
            }
        }
        seen
    }

    fn character(self, code: u8) -> Option<char> {
        let among = |runs: &[(u8, &str)]| {
            runs.iter().find_map(|(first, run)| run.chars().nth(code.checked_sub(*first)?.into()))
        };
        match (self, code) {
            // Adobe's table has characters for private use here, and signs in place of two letters.
            (SymbolFont::Symbol, 0xD2..=0xD4) => among(&[(0xD2, "®©™")]),
            (SymbolFont::Symbol, 0xE2..=0xE4) => among(&[(0xE2, "®©™")]),
            (SymbolFont::Symbol, b'D') => Some('Δ'),
            (SymbolFont::Symbol, b'W') => Some('Ω'),
            (SymbolFont::Symbol, _) => pdf_encoding::SYMBOL.get(code),
            (SymbolFont::ZapfDingbats, _) => pdf_encoding::ZDINGBAT.get(code),
            (SymbolFont::Wingdings, _) => among(WINGDINGS),
            (SymbolFont::Wingdings2, _) => among(WINGDINGS_2),
            (SymbolFont::Wingdings3, _) => None,
            (SymbolFont::Webdings, _) => among(WEBDINGS),
        }
    }
}

/// The character with this code in any font.
pub(crate) fn symbol(font: &str, code: u32) -> String {
    match (SymbolFont::named(font), char::from_u32(code)) {
        (Some(font), Some(stored)) => font.read(&stored.to_string()),
        (None, Some(stored)) if code & !0xFF != PRIVATE => stored.to_string(),
        _ => unknown(code),
    }
}

fn unknown(code: u32) -> String {
    format!("(symbol {code:X})")
}
