//! Figures that neither stand in the code nor follow from those that do.

use super::sentence::Sentence;
use crate::operations::words::Words;

/// From one unit of time or size to another.
const FACTORS: [f64; 11] =
    [1.0, 7.0, 8.0, 24.0, 60.0, 100.0, 1000.0, 1024.0, 3600.0, 86400.0, 1048576.0];
/// With more, nearly any figure is the product of two.
const MOST_OPERANDS: usize = 40;

pub(super) fn check<'a>(
    sentence: &Sentence<'_>,
    footing: impl Iterator<Item = &'a str>,
) -> Result<(), String> {
    // A worked example has figures of its own.
    if sentence.spans().any(|(_, span)| {
        span.contains(|it: char| it.is_ascii_digit()) && span.contains(['=', '(', '['])
    }) || sentence.after(0, &["for a", "for an", "given", "with a"]).is_some()
    {
        return Ok(());
    }
    let mut known = Words::default();
    footing.for_each(|text| known.absorb(&Words::of(text)));
    for at in
        (0..sentence.tokens.len()).filter(|&at| !sentence.is_denied(at) && !sentence.is_example(at))
    {
        let Some(word) =
            sentence.word(at).filter(|it| it.starts_with(|it: char| it.is_ascii_digit()))
        else {
            continue;
        };
        // As in ISO 8601, Python 3.11 and a 32-bit number.
        let before = at.checked_sub(1).filter(|&it| it > 0).and_then(|it| sentence.word(it));
        if before.is_some_and(|it| it.starts_with(char::is_uppercase)) || word.ends_with("-bit") {
            continue;
        }
        let (stated, is_amount) = (
            Words::of(word),
            sentence
                .is(at + 1, "seconds minutes milliseconds ms bytes characters items rows times"),
        );
        let is_borne_out = |figure: &&str| {
            known.has_figure(figure)
                || !is_amount && is_status(figure)
                || figure.parse().is_ok_and(|it| follows_from(it, &known))
        };
        if let Some(figure) = stated.figures().into_iter().find(|it| !is_borne_out(it)) {
            return Err(format!("what it cites does not have the figure {figure}"));
        }
    }
    Ok(())
}

/// Of HTTP. A framework sends most of them, with no figure in the code.
fn is_status(figure: &str) -> bool {
    matches!(figure.parse(), Ok(101 | 200..=206 | 301..=308 | 400..=431 | 451 | 500..=505))
}

fn follows_from(figure: f64, known: &Words) -> bool {
    let mut sizes: Vec<f64> = known.numbers.iter().filter_map(|it| it.parse().ok()).collect();
    sizes.sort_by(f64::total_cmp);
    let is_it = |size: f64| (size - figure).abs() < 1e-6;
    let in_some_unit = |size: f64| FACTORS.iter().any(|it| is_it(size * it) || is_it(size / it));
    let operands = &sizes[..sizes.len().min(MOST_OPERANDS)];
    let mut pairs = operands.iter().flat_map(|&a| operands.iter().map(move |&b| (a, b)));
    sizes.iter().any(|&it| in_some_unit(it) || is_it(it.exp2()))
        || pairs.any(|(a, b)| in_some_unit(a * b) || is_it(a / b))
}
