//! The lines of a stored requirement that a model wrote, and the requirement without some of them.

/// The lists whose items start with a name, which stays whatever becomes of its meaning.
const NAMED_LISTS: [&str; 3] = ["**Fields**:", "**Relationships**:", "**Request**:"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Statement,
    Meaning,
    /// A rule, a consequence or the response.
    Sentence,
    Outcome,
}

/// A model's words, and what stands before them on their line.
#[derive(Debug, PartialEq)]
pub(super) struct Claim<'a> {
    pub(super) kind: Kind,
    pub(super) start: &'a str,
    pub(super) text: &'a str,
}

/// Each line of a requirement's body, with its claim if it has one.
pub(super) fn lines(body: &str) -> Vec<(&str, Option<Claim<'_>>)> {
    let mut heading = "";
    let mut claim_in = |index: usize, line| {
        let line: &str = line;
        heading = if line.starts_with(['*', '#']) && line.ends_with(':') || line.starts_with('#') {
            line
        } else {
            heading
        };
        let item = line.strip_prefix(['-', '*', '+']).filter(|it| it.starts_with(' '));
        let item = item.map(str::trim_start);
        let is_step = line.starts_with(|it: char| it.is_ascii_digit());
        let (kind, text) = match item {
            _ if index == 0 => (Kind::Statement, line),
            Some(item) if heading.starts_with('#') => {
                (Kind::Outcome, item.strip_prefix("**THEN** ")?)
            }
            Some(item) if !NAMED_LISTS.contains(&heading) => (Kind::Sentence, item),
            None if !is_step => (Kind::Sentence, line.strip_prefix("**Response**: ")?),
            _ => (Kind::Meaning, meaning_in(line)?),
        };
        Some(Claim { kind, start: &line[..line.len() - text.len()], text })
    };
    body.lines().enumerate().map(|(index, line)| (line, claim_in(index, line))).collect()
}

/// What follows the first colon that is outside of code.
fn meaning_in(item: &str) -> Option<&str> {
    let mut colons = item.match_indices(": ").map(|it| it.0);
    colons.find(|&at| item[..at].matches('`').count().is_multiple_of(2)).map(|at| &item[at + 2..])
}

/// The body with each claim's text as `revise` gives it, or without the claim. There is none if its
/// statement or all of its scenarios go.
pub(super) fn revised(
    body: &str,
    mut revise: impl FnMut(&Claim<'_>) -> Option<String>,
) -> Option<String> {
    let mut kept: Vec<String> = Vec::new();
    let mut has_statement = true;
    for (line, claim) in lines(body) {
        let Some(claim) = claim else {
            kept.push(line.to_owned());
            continue;
        };
        match (revise(&claim), claim.kind) {
            (Some(text), _) => kept.push(format!("{}{text}", claim.start)),
            (None, Kind::Statement) => has_statement = false,
            (None, Kind::Meaning) => kept.push(claim.start.trim_end_matches(": ").to_owned()),
            (None, Kind::Sentence) => {}
            (None, Kind::Outcome) => {
                kept.truncate(kept.iter().rposition(|it| it.starts_with('#')).unwrap_or(kept.len()))
            }
        }
    }
    let text = kept.join("\n");
    let blocks = Vec::from_iter(text.split("\n\n").map(str::trim).filter(|it| !it.is_empty()));
    let is_bare_heading = |at: usize| {
        blocks[at].ends_with("**:")
            && !blocks
                .get(at + 1)
                .is_some_and(|it| it.starts_with(['-', '+']) || it.starts_with("* "))
    };
    let blocks = (0..blocks.len()).filter(|&at| !is_bare_heading(at)).map(|at| blocks[at]);
    let body = Vec::from_iter(blocks).join("\n\n");
    (has_statement && body.contains("\n#### Scenario: ")).then_some(body)
}

#[cfg(test)]
mod tests {
    use super::*;

    const BODY: &str = "It SHALL weigh.\n\n**Fields**:\n\n- `at` (`(a): b`): When.\n- `id`\n\n**Rules**:\n\n\
        - `a`: never.\n\n**Source**: `a.py`\n\n#### Scenario: A\n\n- **WHEN** b\n- **THEN** c\n\n\
        #### Scenario: D\n\n- **WHEN** e\n- **THEN** f";

    #[test]
    fn only_a_models_words_are_claims_and_their_frames_go_with_them() {
        let texts = Vec::from_iter(lines(BODY).into_iter().filter_map(|it| Some(it.1?.text)));
        assert_eq!(texts, ["It SHALL weigh.", "When.", "`a`: never.", "c", "f"]);
        let without =
            |gone: &[&str]| revised(BODY, |it| (!gone.contains(&it.text)).then(|| it.text.into()));
        assert_eq!(without(&[]).unwrap(), BODY);
        assert_eq!(
            without(&["When.", "`a`: never.", "c"]).unwrap(),
            "It SHALL weigh.\n\n**Fields**:\n\n- `at` (`(a): b`)\n- `id`\n\n**Source**: `a.py`\n\n\
             #### Scenario: D\n\n- **WHEN** e\n- **THEN** f"
        );
        assert_eq!((without(&["c", "f"]), without(&["It SHALL weigh."])), (None, None));
    }
}
