//! Tabs, code and tables in the markup that site generators write.

use super::converted;

#[track_caller]
fn check(page: &str, expected: &str) {
    assert_eq!(converted("a.html", page).unwrap().markdown.trim_end(), expected, "{page}");
}

#[test]
fn every_tab_is_kept_below_its_name() {
    for page in [
        // Docusaurus
        "<ul role=tablist><li role=tab>Linux<li role=tab>Windows</ul>\
         <div><div role=tabpanel>apt</div><div role=tabpanel hidden>winget</div></div><p hidden>Copied",
        // sphinx-tabs, here with its tabs in another order than its panels
        "<div role=tablist><button role=tab aria-controls=w>Windows</button>\
         <button role=tab aria-controls=l>Linux</button></div>\
         <div role=tabpanel id=l>apt</div><div role=tabpanel id=w hidden=true>winget</div>",
        // sphinx-design
        "<div><input><label class=sd-tab-label>Linux</label><div class=sd-tab-content>apt</div>\
         <input><label class=sd-tab-label>Windows</label><div class=sd-tab-content>winget</div></div>",
        // MkDocs
        "<div><div class=tabbed-labels><label>Linux</label><label>Windows</label></div>\
         <div><div class=tabbed-block>apt</div><div class=tabbed-block>winget</div></div></div>",
        // Bootstrap
        "<nav><a data-toggle=tab href=#l>Linux</a><a data-toggle=tab href=#w>Windows</a></nav>\
         <div class=tab-pane id=l>apt</div><div class=tab-pane id=w style='display: none'>winget</div>",
    ] {
        check(page, "**Linux**\n\napt\n\n**Windows**\n\nwinget");
    }
}

#[test]
fn tabs_in_tabs_and_repeated_ids_keep_their_names() {
    let set = |first: &str, second: &str, inner: &str| {
        format!(
            "<div><div><b role=tab aria-controls=a>{first}</b><b role=tab aria-controls=b>{second}</b></div>\
             <div role=tabpanel id=a>{inner}</div><div role=tabpanel id=b hidden>end</div></div>"
        )
    };
    check(
        &set("Linux", "Windows", &set("Debian", "Fedora", "apt")),
        "**Linux**\n\n**Debian**\n\napt\n\n**Fedora**\n\nend\n\n**Windows**\n\nend",
    );
}

#[test]
fn an_accordion_is_opened_and_a_menu_is_not() {
    check(
        "<h3><button aria-expanded=false aria-controls=a>Returns?</button></h3><p id=a hidden>30 days.</p>\
         <button aria-expanded=false aria-controls=m>Share</button><p id=m hidden>Copy link</p>",
        "### Returns?\n\n30 days.",
    );
}

#[test]
fn code_keeps_its_lines_and_loses_their_numbers() {
    for page in [
        // Expressive Code
        "<pre><code><div><div class=gutter><div class=ln>1</div></div><div>if a:</div></div>\
         <div><div>\n</div></div><div><div>  7</div></div></code></pre>",
        // Docusaurus, old and new
        "<pre><code><span class=token-line>if a:<br></span><span class=token-line><br></span>\
         <div class=token-line>  7<br></div></code></pre>",
        // Shiki, with and without line ends
        "<pre><code><span class=line>if a:</span>\n<span class=line></span>\n<span class=line>  7</span></code></pre>",
        "<pre><code><span class=line>if a:</span><span class=line></span><span class=line>  7</span></code></pre>",
        // Pygments and Chroma
        "<pre><span class=linenos> 9</span>if a:\n<span class=linenos>10</span>\n<span class=linenos>11</span>  7\n</pre>",
        "<pre><span class=line><span class=ln>1</span><span>if a:\n</span></span>\
         <span class=line><span class=ln>2</span>\n</span><span class=line><span class=ln>3</span>  7</span></pre>",
        "<table><tr><td><pre>1\n2\n3</pre><td><pre>if a:\n\n  7</pre></table>",
        // Rouge
        "<pre><code><table><tr><td class=rouge-gutter><pre>1\n2\n3\n</pre><td><pre>if a:\n\n  7\n</pre></table></code></pre>",
        // GitHub
        "<table><tr><td class=blob-num></td>\n<td>if a:</td><tr><td class=blob-num><td>\n<tr><td class=blob-num><td>  7</table>",
        // Confluence
        "<table><tr><td class=gutter><div class=line>1</div><div class=line>2</div><div class=line>3</div>\
         <td><div><div class=line><code>if</code> <code>a:</code></div><div class=line></div>\
         <div class=line><code>&nbsp;&nbsp;</code><code>7</code></div></div></table>",
        // Prism marks the code itself.
        "<pre class=line-numbers><code>if a:\n\n<span class='code-line line-number'>  7\n</span></code></pre>",
    ] {
        check(page, "```\nif a:\n\n  7\n```");
    }
}

#[test]
fn a_table_in_a_cell_leaves_the_rows_whole() {
    let inner = "<table> <tr> <td><p>day </p> </td> <td>10 </tr> <tr><td>night<td>20</table>";
    for header in ["<th>Plan<th>Fee", "<td>Plan<td>Fee"] {
        check(
            &format!(
                "<table><tr>{header}<tr><td>Basic<td>4<tr><td>Pro<td><div>{inner}</div></table>"
            ),
            "| Plan | Fee |\n| --- | --- |\n| Basic | 4 |\n| Pro | day, 10; night, 20 |",
        );
    }
    check(
        "<table><tr><th><h3>Plan</h3><th>Fee<tr><td>Basic<td>4</table>",
        "| Plan | Fee |\n| --- | --- |\n| Basic | 4 |",
    );
}

#[test]
fn a_formula_is_written_once_whatever_drew_it() {
    let mathml = "<mfrac><mn>1</mn><msub><mi>x</mi><mi>i</mi></msub></mfrac>";
    let stack = |parts: &str| {
        format!("<span class='vlist-t vlist-t2'><span class=vlist>{parts}</span></span>")
    };
    let lowered =
        format!("<span><span>x</span><span class=msupsub>{}</span></span>", stack("<i>i</i>"));
    let drawn = format!("<span class=mfrac>{}</span>", stack(&format!("{lowered}<i></i><i>1</i>")));
    for formula in [
        format!("<math>{mathml}</math>"),
        format!("<mjx-container><svg></svg><mjx-assistive-mml><math>{mathml}</math></mjx-assistive-mml></mjx-container>"),
        "<mjx-container><svg><g data-mml-node=math><g data-mml-node=mfrac><g data-mml-node=mn><use data-c=31 /></g>\
         <g data-mml-node=msub><g data-mml-node=mi><use data-c=1D465 /></g><g data-mml-node=mi><use data-c=1D456 /></g></g>\
         <rect /></g></g></svg></mjx-container>".to_owned(),
        "<mjx-container><mjx-math><mjx-mfrac><mjx-frac><mjx-num><mjx-mn><mjx-c class=mjx-c31></mjx-num><mjx-den><mjx-msub>\
         <mjx-mi><mjx-c class=mjx-c1D465></mjx-mi><mjx-script><mjx-mi><mjx-c class=mjx-c1D456></mjx-container>".to_owned(),
        format!("<span class=katex><span class=katex-html>{drawn}</span></span>"),
        r"<span class=katex><math><semantics><mi>?</mi><annotation encoding=application/x-tex>\frac{1}{x_i}% half
</annotation></semantics></math><span class=katex-html>xi1</span></span>".to_owned(),
        r"<span class=math><span class=MathJax>1xi</span><script type=math/tex>\frac{1}{x_i}</script></span>".to_owned(),
        r"<span class=mwe-math-element><span style='display: none'><math alttext='\frac{1}{x_i}'></math></span><img alt=x></span>".to_owned(),
        r"<span class='math notranslate'>\(\frac{1}{x_i}\)</span>".to_owned(),
        r"<img class=math alt='\frac{1}{x_i}'>".to_owned(),
        r"<math-renderer>$\frac{1}{x_i}$</math-renderer>".to_owned(),
        "<!--[if gte msEquation 12]><m:oMath><m:f><m:fPr><span><m:ctrlPr></m:ctrlPr></span></m:fPr><m:num>\
         <i><span lang=EN><m:r>1</m:r></span></i></m:num><m:den><m:sSub><m:e><m:r>x</m:r></m:e>\
         <m:sub><m:r>i</m:r></m:sub></m:sSub></m:den></m:f></m:oMath><![endif]--><img src=1.png>".to_owned(),
    ] {
        check(&format!("<p>It is {formula} now."), r"It is $\frac{1}{x_i}$ now.");
    }
    check("<div class=math><p>Algebra costs $5$.</p><p>Yes</p></div>", "Algebra costs $5$.\n\nYes");
    check(
        "<table><tr><th>A<th>B<tr><td><math><mo>|</mo><mi>x</mi><mo>|</mo></math><td>1</table>",
        "| A | B |\n| --- | --- |\n| $\\|x\\|$ | 1 |",
    );
}
