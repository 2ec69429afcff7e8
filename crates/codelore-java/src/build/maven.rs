//! Reads a `pom.xml`.

use roxmltree::{Document, Node, ParsingOptions};

use super::{Dependency, Module};

/// The XML parser recurses once for each open element.
const MOST_NESTING: usize = 100;

pub(super) fn module(text: &str) -> Result<Module<'static>, String> {
    if nesting(text) > MOST_NESTING {
        return Err("its elements are nested too deeply".to_owned());
    }
    let text = without_named_entities(text.trim_start());
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(&text, options).map_err(|it| it.to_string())?;
    let pom = document.root_element();
    let parent = child(pom, "parent");
    let profiles = child(pom, "profiles").into_iter().flat_map(|it| it.children());
    let lists = [pom].into_iter().chain(profiles).filter_map(|it| child(it, "dependencies"));
    let dependencies = lists.flat_map(|list| list.children()).chain(parent).filter_map(|it| {
        Some(Dependency { group: group(pom, it), name: value(pom, child(it, "artifactId")?)? })
    });
    let main_classes = pom.descendants().filter(|it| {
        let name = it.tag_name().name();
        matches!(name, "mainClass" | "Main-Class" | "start-class" | "exec.mainClass")
    });
    Ok(Module {
        name: child(pom, "artifactId").and_then(|it| value(pom, it)).unwrap_or_default(),
        description: child(pom, "description").and_then(|it| value(pom, it)),
        group: group(pom, pom).or_else(|| group(pom, parent?)),
        dependencies: dependencies.collect(),
        main_classes: main_classes.filter_map(|it| value(pom, it)).collect(),
        ..Module::default()
    })
}

fn child<'a, 'input>(node: Node<'a, 'input>, name: &str) -> Option<Node<'a, 'input>> {
    node.children().find(|child| child.tag_name().name() == name)
}

fn group(pom: Node<'_, '_>, owner: Node<'_, '_>) -> Option<String> {
    value(pom, child(owner, "groupId")?).filter(|group| !group.contains('$'))
}

/// An element's text on one line, or that of the file's own property which it names.
fn value(pom: Node<'_, '_>, element: Node<'_, '_>) -> Option<String> {
    let text = element.text()?.trim();
    let name = text.strip_prefix("${").and_then(|text| text.strip_suffix('}'));
    let property = name.and_then(|name| match name.strip_prefix("project.") {
        Some(field) => child(pom, field)?.text(),
        None => child(child(pom, "properties")?, name)?.text(),
    });
    let words: Vec<&str> = property.unwrap_or(text).split_whitespace().collect();
    (!words.is_empty()).then(|| words.join(" "))
}

/// Maven knows the entities of HTML, such as `&oslash;`, which XML does not.
fn without_named_entities(text: &str) -> String {
    let mut parts = text.split('&');
    let mut result = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let is_xml =
            ["#", "amp;", "lt;", "gt;", "quot;", "apos;"].iter().any(|it| part.starts_with(it));
        result.extend([if is_xml { "&" } else { "&amp;" }, part]);
    }
    result
}

/// How deep the elements nest.
fn nesting(mut text: &str) -> usize {
    let (mut depth, mut deepest) = (0_usize, 0);
    while let Some((_, rest)) = text.split_once('<') {
        let closer = match rest.as_bytes() {
            [b'!', b'-', ..] => "-->",
            [b'!', b'[', ..] => "]]>",
            _ => ">",
        };
        let (tag, after) = rest.split_once(closer).unwrap_or((rest, ""));
        // A `/>` inside an attribute's value closes nothing.
        let is_in_value = ['"', '\''].iter().any(|&quote| tag.matches(quote).count() % 2 == 1);
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.starts_with(['!', '?']) && (is_in_value || !tag.ends_with('/')) {
            depth += 1;
        }
        deepest = deepest.max(depth);
        text = after;
    }
    deepest
}
