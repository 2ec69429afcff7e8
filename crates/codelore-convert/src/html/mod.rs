//! The main content of a web page, without what surrounds it on every page of its site.

mod code;
mod controls;
mod folds;
mod formulas;
mod katex;
mod mathjax;
mod mathml;
mod split_secrets;
mod squeeze;
mod styles;
mod tables;
mod tabs;
mod targets;

use dom_query::{NodeRef, Selection};
use htmd::HtmlToMarkdown;
use htmd::element_handler::{Element, HandlerResult, Handlers};
use htmd::options::{BulletListMarker, HrStyle, Options};

use self::formulas::Formulas;
use self::squeeze::squeezed;
use self::styles::Classes;
use self::targets::Targets;
use crate::{Document, Error, format, markup, scripts};

const UNSEEN: &str = "script, style, noscript, template, svg, canvas, iframe, object, dialog, \
    button, select, input, [hidden]:not([hidden=until-found]), \
    [style*='display:none'], [style*='display: none']";
const FURNITURE: &str = "nav, [role=navigation], [role=search], [role=banner], [role=contentinfo], \
    [role=dialog], .navbar, .navheader, .navfooter, .breadcrumb, .breadcrumbs, .sphinxsidebar, \
    .headerlink, .mw-editsection, .skip-link, .cookie-banner, #cookie-banner";
/// Furniture around an article, and part of the text inside one.
const SURROUNDINGS: &str = "header, footer, aside, #header, #footer, .footer, #sidebar, .sidebar";
/// What sites mark their content with, the surest first.
const CONTENT: [&str; 3] = ["main, [role=main]", "article", "#content, #main, #main-content"];
/// Elements whose end tag may be left out, or that have none.
const FLAT: &str = "area base br col embed hr img input link meta param source track wbr \
    a dd dt li option p td th tr";

/// The charset of a `<meta>` element near the start.
pub(crate) fn declared_charset(bytes: &[u8]) -> Option<String> {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(4096)]).to_ascii_lowercase();
    let tags = start.split("<meta").skip(1);
    tags.filter_map(|tag| tag.split('>').next()).find_map(format::charset_in)
}

pub(crate) fn convert(html: &str) -> Result<Document, Error> {
    markup::check_nesting(html, |name| FLAT.split(' ').any(|it| it.eq_ignore_ascii_case(name)))?;
    let page = dom_query::Document::from(html);
    // The parser also nests where no tag says so.
    let mut pending = vec![(page.root(), 0)];
    while let Some((node, depth)) = pending.pop() {
        markup::check_depth(depth)?;
        pending.extend(node.children_it(false).map(|child| (child, depth + 1)));
    }
    let has_scripts = page.select("script").exists();
    let own_title = markup::one_line(&page.select_single("head > title").text());
    let body = page.select("body");
    let formulas = Formulas::take_from(&body);
    let (classes, targets) = (Classes::of(&page), Targets::new(&body));
    tabs::open(&body, &targets);
    folds::open(&body, &targets);
    controls::spell_out(&body);
    body.select(UNSEEN).remove();
    remove_minor(&body, FURNITURE);
    let content = main_content(&body);
    content.nodes().iter().for_each(|node| classes.apply(node, None));
    tidy(&content);

    let options = Options {
        bullet_list_marker: BulletListMarker::Dash,
        hr_style: HrStyle::Dashes,
        ul_bullet_spacing: 1,
        ol_number_spacing: 1,
        ..Options::default()
    };
    let converter =
        HtmlToMarkdown::builder().options(options).add_handler(vec!["del", "s", "strike"], struck);
    let converted = converter.build().convert(&*content.inner_html());
    let damaged =
        |error: std::io::Error| Error::Damaged { kind: "web page", cause: error.to_string() };
    let markdown = scripts::written_out(&squeezed(&converted.map_err(damaged)?));
    let mut markdown = formulas.clone().restore(&split_secrets::joined(&markdown));
    if markdown.trim().is_empty() {
        return Err(if has_scripts { Error::NeedsScripts } else { Error::Empty });
    }
    // The page's title often carries the site's name, and the heading does not.
    let heading = scripts::written_out(&content.select_single("h1").text());
    let heading = markup::one_line(&formulas.restore(&heading));
    if heading.is_empty() && !own_title.is_empty() {
        markdown = format!("# {own_title}\n\n{markdown}");
    }
    let is_same = !heading.is_empty() && (own_title.is_empty() || own_title.contains(&heading));
    Ok(Document {
        title: Some(if is_same { heading } else { own_title }),
        markdown,
        ..Document::default()
    })
}

/// The element that is marked as the content and holds much of the text, or else the whole body.
fn main_content<'a>(body: &Selection<'a>) -> Selection<'a> {
    let total: usize = body.nodes().iter().map(NodeRef::normalized_char_count).sum();
    for (selector, share) in CONTENT.into_iter().zip([10, 2, 2]) {
        let marked = body.select(selector);
        let Some(&largest) = marked.nodes().iter().max_by_key(|it| it.normalized_char_count())
        else {
            continue;
        };
        // Several articles side by side, as in a thread, are the content together.
        let is_alone = marked.nodes().iter().all(|other| {
            other.id == largest.id || other.ancestors_it(None).any(|it| it.id == largest.id)
        });
        if (is_alone || selector != "article") && largest.normalized_char_count() * share > total {
            return Selection::from(largest);
        }
    }
    let is_inside = |node: &NodeRef<'_>| {
        node.ancestors_it(None).any(|it| it.has_name("article") || it.has_name("section"))
    };
    for node in body.select(SURROUNDINGS).nodes() {
        let has_title = Selection::from(*node).select_single("h1").exists();
        if !is_inside(node) && !has_title && node.normalized_char_count() * 2 < total {
            node.remove_from_parent();
        }
    }
    body.clone()
}

/// An unclosed `<nav>` swallows the page, so an element with a top heading and paragraphs stays.
fn remove_minor(body: &Selection<'_>, selector: &str) {
    for element in body.select(selector).iter() {
        if !element.select_single("main, article, h1 ~ p").exists() {
            element.remove();
        }
    }
}

/// Rewrites what the converter would garble or fill with noise.
fn tidy(content: &Selection<'_>) {
    for link in content.select("a").nodes() {
        let target = link.attr_or("href", "");
        if target.is_empty() || target.starts_with('#') || target.starts_with("javascript:") {
            let is_mark = matches!(link.text().trim(), "#" | "¶" | "§" | "🔗");
            if is_mark { link.remove_from_parent() } else { link.rename("span") }
        }
        link.remove_attr("title");
    }
    for image in content.select("img").nodes() {
        if image.attr_or("alt", "").trim().is_empty() {
            image.remove_from_parent();
        } else if image.attr_or("src", "").starts_with("data:") {
            image.set_attr("src", "");
        }
    }
    content.select("tt, kbd, samp").rename("code");
    content.select("dt, dd").rename("p");
    code::tidy(content);
    tables::tidy(content);
}

fn struck(handlers: &dyn Handlers, element: &Element<'_>) -> Option<HandlerResult> {
    let text = handlers.walk_children_content(element.node, element.context);
    let mark = |line: &str| match line.trim() {
        "" => line.to_owned(),
        words => line.replacen(words, &format!("~~{words}~~"), 1),
    };
    Some(text.split_inclusive('\n').map(mark).collect::<String>().into())
}
