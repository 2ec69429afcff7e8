//! Values and defaults other than those that the code gives.

use codelore_lang::{Kind, SymbolId};

use super::sentence::{Sentence, Token, path_of};
use super::{Proof, mentions};

#[derive(Debug, PartialEq)]
enum Literal<'a> {
    Number(f64),
    Truth(bool),
    Nothing,
    Text(&'a str),
    Name(&'a str),
}

const ROLES: &str =
    "parameter argument option field attribute property flag setting constant variable";

impl Proof<'_> {
    /// Reads "`a` defaults to 1", "the `a` parameter of `f` is 1 by default" and "`A` is 1".
    pub(super) fn check_values(&self, sentence: &Sentence<'_>) -> Result<(), String> {
        const DEFAULTS: [&str; 6] = [
            "defaults to",
            "has a default of",
            "has a default value of",
            "starts as",
            "starts at",
            "has the value",
        ];
        for (at, name) in sentence.spans().filter(|&(at, _)| !sentence.is_supposed(at)) {
            let mut verb = sentence.skip(at + 1, ROLES);
            let holder = sentence.code(verb + 1).filter(|_| sentence.is(verb, "of in"));
            verb += if holder.is_some() { 2 } else { 0 };
            // In "the `a` of `f` defaults to", nothing is said of `f`.
            if at > 0 && sentence.is(at - 1, "of in") && !sentence.follows(at, "default") {
                continue;
            }
            let plainly = sentence.after(verb, &["is set to", "is", "equals"]);
            let Some(object) = sentence.after(verb, &DEFAULTS).or(plainly) else { continue };
            let is_of_default = plainly.is_none()
                || sentence.follows(at, "default")
                || sentence.after(object + 1, &["by default"]).is_some()
                || sentence.after(0, &["by default"]).is_some() && at <= 4;
            let Some(stated) = stated_at(sentence, object) else { continue };
            let given = self.given(name, holder, is_of_default);
            if let Some(first) =
                given.first().filter(|_| given.iter().all(|it| self.differ(&stated, it)))
            {
                return Err(format!(
                    "`{name}` is `{}` in the code",
                    codelore_text::secrets::mask(first)
                ));
            }
        }
        Ok(())
    }

    /// What each thing of that name is first given, as it is written. Nothing, if one is not known.
    fn given(&self, name: &str, holder: Option<&str>, is_of_default: bool) -> Vec<&str> {
        let code = self.exhibit.code;
        let shown = self.exhibit.symbols.iter().map(|it| it.symbol);
        let functions = holder.map_or_else(|| shown.collect(), |it| self.meanings(it));
        let with_constructors = |&it: &SymbolId| {
            let members = code.repo.symbols_of(it.file).filter(move |(_, member)| {
                member.parent == Some(it.definition) && member.kind == Kind::Constructor
            });
            members.map(|(symbol, _)| symbol).chain([it])
        };
        let heads =
            functions.iter().flat_map(with_constructors).filter(|&it| self.kind(it).is_callable());
        let heads = heads
            .filter(|&it| {
                code.repo.definition(it).body.is_some() && !code.repo.definition(it).is_overload
            })
            .map(|it| self.head(it));
        let heads = heads
            .filter_map(|it| it.split_once('('))
            .filter(|it| is_of_default && mentions(it.1, name));
        let mut given: Vec<Option<&str>> = heads.map(|(_, list)| assigned(list, name)).collect();
        let whole = holder.map_or(name.to_owned(), |it| format!("{it}.{name}"));
        for symbol in self.meanings(&whole) {
            let is_fixed = self.kind(symbol) == Kind::Constant
                || !code.repo.name(symbol).contains(char::is_lowercase);
            let is_told = self.kind(symbol).is_data() && (is_fixed || is_of_default);
            given.push(self.initial_value(symbol).filter(|_| is_told));
        }
        given.into_iter().collect::<Option<_>>().unwrap_or_default()
    }

    fn initial_value(&self, symbol: SymbolId) -> Option<&str> {
        let code = self.exhibit.code;
        let definition = code.repo.definition(symbol);
        let end = definition.body.map_or(definition.span.end, |it| it.end);
        let source =
            code.text(symbol.file)?.get(definition.signature.start as usize..end as usize)?;
        assigned(source, code.repo.name(symbol)).filter(|_| definition.kind != Kind::Property)
    }

    /// `None` as a default mostly stands for one that is worked out later.
    fn differ(&self, stated: &Literal<'_>, written: &str) -> bool {
        let value_of = |name: &str| match self.meanings(name)[..] {
            [only] if self.kind(only).is_data() => self.initial_value(only),
            _ => None,
        };
        match (stated, literal(written)) {
            (_, None | Some(Literal::Nothing)) => false,
            (Literal::Name(stated), Some(Literal::Name(written))) => {
                let is_alias = |a, b: &str| value_of(a).is_none_or(|it| mentions(it, b));
                stated.rsplit('.').next() != written.rsplit('.').next()
                    && !is_alias(stated, written)
                    && !is_alias(written, stated)
            }
            (Literal::Name(stated), Some(Literal::Text(written))) => {
                *stated != written && self.meanings(stated).is_empty()
            }
            (Literal::Name(_), _) => false,
            (_, Some(Literal::Name("Infinity"))) => matches!(stated, Literal::Number(_)),
            (_, Some(Literal::Name(name))) => value_of(name).and_then(literal).is_some_and(|it| {
                !matches!(it, Literal::Name(_) | Literal::Nothing) && it != *stated
            }),
            (Literal::Number(stated), Some(Literal::Text(written))) => {
                written.parse().is_ok_and(|it: f64| it != *stated)
            }
            (_, Some(written)) => *stated != written,
        }
    }
}

/// A number before a word may be in another unit.
fn stated_at<'a>(sentence: &Sentence<'a>, at: usize) -> Option<Literal<'a>> {
    let stands_alone =
        sentence.word(at + 1).is_none() || sentence.is(at + 1, "by and so which but until unless");
    match *sentence.tokens.get(at).filter(|_| stands_alone)? {
        Token::Code(written) => literal(written),
        Token::Word(written) => literal(written).filter(|it| !matches!(it, Literal::Name(_))),
        Token::Stop => None,
    }
}

fn literal(written: &str) -> Option<Literal<'_>> {
    let quoted = ['"', '\''].into_iter().find_map(|mark| {
        written.strip_prefix(mark)?.strip_suffix(mark).filter(|it| !it.contains([mark, '\\']))
    });
    let digits = written.replace(['_', ','], "");
    let is_number =
        digits.trim_start_matches('-').starts_with(|first: char| first.is_ascii_digit());
    match written {
        _ if quoted.is_some() => quoted.map(Literal::Text),
        _ if is_number => digits.parse().ok().map(Literal::Number),
        "true" | "True" => Some(Literal::Truth(true)),
        "false" | "False" => Some(Literal::Truth(false)),
        "None" | "null" | "nil" | "undefined" => Some(Literal::Nothing),
        _ => path_of(written).filter(|_| !written.ends_with(')')).map(|_| Literal::Name(written)),
    }
}

/// What follows the `=` of `name: type = value`, in a declaration or a list of parameters.
fn assigned<'a>(code: &'a str, name: &str) -> Option<&'a str> {
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (at, _) = code.match_indices(name).find(|&(at, _)| {
        !code[..at].ends_with(is_in_name) && !code[at + name.len()..].starts_with(is_in_name)
    })?;
    let (rest, mut depth, mut start, mut quote) = (&code[at + name.len()..], 0, None, None);
    for (at, sign) in rest.char_indices() {
        match sign {
            _ if quote.is_some() => quote = quote.filter(|&it| it != sign),
            '"' | '\'' if start.is_some() => quote = Some(sign),
            '(' | '[' | '{' | '<' => depth += 1,
            '>' if rest[..at].ends_with(['=', '-']) => {}
            ')' | ']' | '}' | '>' if depth > 0 => depth -= 1,
            '=' if depth == 0 && start.is_none() && !rest[at..].starts_with("=>") => {
                start = Some(at + 1)
            }
            ',' | ';' | ')' | '}' | '\n' | '#' if depth == 0 => {
                return Some(rest[start?..at].trim());
            }
            _ => {}
        }
    }
    Some(rest[start?..].trim())
}
