//! Text in code that may name a file which no import loads.

use serde::{Deserialize, Serialize};

use crate::facts::Name;
use crate::{FactsBuilder, paths};

/// A string that may name a file. Linking tells whether it does, and drops it if not.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Load {
    pub form: LoadForm,
    pub text: Name,
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum LoadForm {
    /// A file in a folder of templates. A `*` stands for what is computed.
    Template,
    /// The same without its extension.
    View,
    /// A path or a pattern of paths, by the language's own rules.
    Path,
    /// A module, or something in one.
    Name,
    /// A package, of which a framework loads the modules that have certain names.
    Application,
}

/// A longer string is neither a name nor a path.
pub const LONGEST_LOAD: usize = 256;

impl FactsBuilder<'_> {
    pub fn load(&mut self, form: LoadForm, text: &str, offset: u32) {
        if !text.is_empty() && text.len() <= LONGEST_LOAD {
            let load = Load { form, text: self.name(text), line: self.line_of(offset) };
            self.facts_mut().loads.push(load);
        }
    }

    /// Notes a string if it is spelled like the name of a template, and tells whether it is.
    pub fn load_if_template(&mut self, text: &str, offset: u32) -> bool {
        let is_template = text.len() <= LONGEST_LOAD
            && has_template_extension(text)
            && !text.contains(char::is_whitespace);
        if is_template {
            self.load(LoadForm::Template, text, offset);
        }
        is_template
    }
}

pub fn has_template_extension(path: &str) -> bool {
    paths::extension(path).is_some_and(|extension| {
        matches!(extension, "html" | "htm" | "xml" | "txt" | "md" | "svg" | "sql" | "eml" | "tex")
            || matches!(extension, "j2" | "jinja" | "jinja2" | "mako" | "tera" | "mjml" | "njk")
            || matches!(extension, "tmpl" | "tpl" | "gohtml" | "gotmpl" | "ftl" | "ftlh" | "vm")
            || matches!(extension, "ejs" | "eta" | "hbs" | "handlebars" | "jade" | "pug")
            || matches!(extension, "liquid" | "mustache" | "twig" | "jsp" | "jte")
    })
}
