//! What a page says by its styles, its controls and its icons.

use codelore_text::secrets::{MASK, mask};

use super::converted;

fn markdown(page: &str) -> String {
    converted("a.html", page).unwrap().markdown.trim_end().to_owned()
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let results = cases.iter().map(|&(page, expected)| (page, markdown(page), expected));
    let wrong: Vec<_> = results.filter(|(_, result, expected)| result != expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn raised_and_lowered_text_stays_apart_from_its_neighbours() {
    check(&[
        ("log<sub>2</sub>8", "log_2 8"),
        ("a<sub>n+1</sub> = x<sup>n</sup>y", "a_(n+1) = x^n y"),
        ("<b>10</b><sup>-3</sup> and e<sup>x<sup>2</sup></sup>", "**10**^-3 and e^(x^2)"),
        ("1<sup>1</sup>/<sub>2</sub> or <sup>3</sup>&frasl;<sub>4</sub>", "1 1/2 or 3/4"),
        ("5<span style='vertical-align:super'>2</span>", "5^2"),
        ("5<span style='position:relative;top:-4.0pt'>2</span>", "5^2"),
        ("<style>.c1{vertical-align: super}</style>5<span class='c0 c1'>2</span>", "5^2"),
        (
            "5 <span style='font-family:Symbol'>m</span>g, 2 k<font face=Symbol>W</font>",
            "5 μg, 2 kΩ",
        ),
        ("<p style='font-family:Arial,Symbol'>5 mg", "5 mg"),
        ("Acme<sup>®</sup> CO<sub>2</sub> <sub>small print</sub>", "Acme® CO2 small print"),
    ]);
}

#[test]
fn a_control_is_kept_where_it_is_part_of_a_sentence() {
    check(&[
        ("Click <button>Save</button> to finish", "Click Save to finish"),
        ("<p>Click <b><input type=submit value=Save></b>.", "Click **Save**."),
        ("<p>Open <button aria-label=Settings><svg></svg></button> now", "Open Settings now"),
        ("<p>Keep <select><option>7<option selected>30</select> days", "Keep 30 days"),
        (
            "<ul><li><input type=checkbox checked> Pack<li><input type=checkbox> Ship</ul>",
            "- ☑ Pack\n- ☐ Ship",
        ),
        (
            "<h2>Limits of parcels<button>Copy</button></h2><pre>a<button>Copy</button></pre>",
            "## Limits of parcels\n\n```\na\n```",
        ),
        ("<p>Text</p><div><button>Share</button> <button>Print</button></div>", "Text"),
    ]);
}

#[test]
fn an_accordion_needs_no_roles() {
    let expected = "## Returns\n\n30 days.";
    check(&[
        ("<h2><button>Returns</button></h2><div hidden>30 days.</div>", expected),
        (
            "<div><h2><span><button>Returns</button></span></h2></div><p style='display:none'>30 days.",
            expected,
        ),
        (
            "<h2><button data-target=#a>Returns</button></h2><div><p id=a hidden>30 days.</div>",
            expected,
        ),
        ("<button><h2>Returns</h2></button><div hidden>30 days.</div>", expected),
        (
            "<button class=accordion>Returns</button><div hidden>30 days.</div>",
            "Returns\n\n30 days.",
        ),
    ]);
}

#[test]
fn hand_made_tabs_are_kept_below_their_names() {
    let expected = "**Linux**\n\napt\n\n**Windows**\n\nwinget";
    check(&[
        (
            "<div class=tab><button class=tablinks>Linux</button><button class=tablinks>Windows</button></div>\
             <div class=tabcontent>apt</div><div class=tabcontent style='display:none'>winget</div>",
            expected,
        ),
        (
            "<button class=tablink onclick=\"show(event, 'w')\">Windows</button>\
             <button class=tablink onclick=\"show(event, 'l')\">Linux</button>\
             <div id=l>apt</div><div id=w style='display:none'>winget</div>",
            expected,
        ),
        (
            "<div><button class=tab-btn>Linux</button><button class=tab-btn>Windows</button></div>\
             <div class=tab-content><div class=tab-panel>apt</div><div class=tab-panel hidden>winget</div></div>",
            expected,
        ),
    ]);
}

#[test]
fn a_tick_in_a_cell_is_its_value() {
    for (cell, expected) in [
        ("<svg aria-label=Yes><path/></svg>", "Yes"),
        ("<div><svg><title>Yes</title></svg></div>", "Yes"),
        ("<span aria-label=Yes><svg aria-hidden=true></svg></span>", "Yes"),
        ("<svg aria-hidden=true></svg><span class=sr-only>Yes</span>", "Yes"),
        ("<i class=icon aria-label=No></i>", "No"),
        ("<i class='fa fa-check-circle'></i>", "✓"),
        ("<img src=/img/cross.png>", "✗"),
        ("<svg><path/></svg>", "(icon)"),
        ("<input type=checkbox checked disabled>", "☑"),
        ("<label><input type=checkbox></label>", "☐"),
    ] {
        let table =
            markdown(&format!("<table><tr><th>Plan<th>Backups<tr><td>Pro<td>{cell}</table>"));
        assert_eq!(table.lines().last(), Some(&*format!("| Pro | {expected} |")), "{cell}");
    }
}

#[test]
fn a_secret_is_known_for_one_after_conversion() {
    let body = ["q7Zp2Ak9Xw4Lm8Rt5V", "c3Bn6Hj1Ys0Df7Gu2E"].concat();
    for page in [
        "<dl><dt>Password</dt><dd>Tr0ub4dor!x9</dd></dl>".to_owned(),
        "<b>Password</b><br>Tr0ub4dor!x9".to_owned(),
        "<h2>Password</h2><p>Tr0ub4dor*x_9".to_owned(),
        "<table><tr><th>A<th>B<tr><td><b>Password</b><br>Tr0ub4dor!x9<td>1</table>".to_owned(),
        format!("Use ghp_<b>{body}</b> now"),
        format!("Use <i>gh</i>p_{body} now"),
        format!("Use <code>ghp_</code>{body} now"),
    ] {
        let masked = mask(&markdown(&page)).into_owned();
        assert!(
            masked.contains(MASK) && !masked.contains("4dor") && !masked.contains("Hj1"),
            "{masked}"
        );
    }
}
