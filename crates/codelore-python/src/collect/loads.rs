//! Strings that may name a module or a template, which a framework then loads.

use codelore_facts::{LONGEST_LOAD, LoadForm};
use ruff_python_ast::{self as ast, Expr, InterpolatedStringElement, Operator};
use ruff_text_size::Ranged;

use super::{Collector, text};

/// `config.json` is a file, even where `config.py` imports `json`.
const FILE_EXTENSIONS: &[&str] = &[
    "cfg", "conf", "css", "csv", "db", "env", "ini", "js", "json", "lock", "log", "pickle", "py",
    "sqlite", "sqlite3", "toml", "yaml", "yml", "zip",
];

impl Collector<'_, '_> {
    pub(super) fn note_string(&mut self, string: &ast::ExprStringLiteral) {
        let (offset, text) = (string.start().into(), string.value.to_str());
        // This runs for every string, and nearly all are single words or sentences.
        let Some(mark) = memchr::memchr3(b'.', b':', b' ', text.as_bytes()) else { return };
        if text.len() > LONGEST_LOAD || memchr::memchr(b' ', &text.as_bytes()[mark..]).is_some() {
            return;
        }
        let after = &text[mark + 1..];
        if self.facts.load_if_template(text, offset) && !after.contains('.') {
            return;
        }
        if is_dotted_name(text)
            && !FILE_EXTENSIONS.contains(&after)
            && !self.seen.explained_strings.contains(&offset)
        {
            self.facts.load(LoadForm::Name, text, offset);
        }
    }

    /// Notes a template such as `f"mail/welcome.{language}.html"`.
    pub(super) fn note_formatted_string(&mut self, string: &ast::ExprFString) {
        if let Some(pattern) = pattern(string) {
            self.facts.load_if_template(&pattern, string.start().into());
        }
    }

    /// Reads the strings whose meaning a call settles, before its arguments are read.
    pub(super) fn note_loading_call(&mut self, call: &ast::ExprCall) {
        let Some(first) = call.arguments.args.first() else { return };
        let offset = first.start().into();
        match (text::last_name(&call.func), first) {
            // A logger is named for a module, and does not load it.
            ("getLogger" | "get_logger" | "get_task_logger" | "assertLogs" | "assertNoLogs", _) => {
                self.seen.explained_strings.insert(offset);
            }
            // What is replaced need not exist, as with a built-in.
            ("patch" | "setattr", Expr::StringLiteral(target)) => {
                let target = Some(target.value.to_str()).filter(|text| is_dotted_name(text));
                if let Some((owner, _)) = target.and_then(|text| text.rsplit_once('.')) {
                    self.seen.explained_strings.insert(offset);
                    self.facts.load(LoadForm::Name, owner, offset);
                }
            }
            ("import_module" | "__import__", Expr::FString(name)) => {
                if let Some(pattern) = pattern(name) {
                    self.facts.load(LoadForm::Name, &pattern, offset);
                }
            }
            _ => {}
        }
    }

    /// Reads a notebook's `%run helpers.py` and `!python train.py`.
    pub(super) fn note_command(&mut self, command: &ast::StmtIpyEscapeCommand) {
        let mut words = command.value.split_whitespace().filter(|word| !word.starts_with('-'));
        if let (Some("run" | "python" | "python3"), Some(path)) = (words.next(), words.next()) {
            self.facts.load(LoadForm::Path, path.trim_matches(['"', '\'']), command.start().into());
        }
    }

    /// The keys under `loggers`, in a configuration of `logging`, are names of loggers.
    pub(super) fn note_loggers(&mut self, dict: &ast::ExprDict) {
        for item in &dict.items {
            if let Expr::Dict(loggers) = &item.value
                && item.key.as_ref().and_then(text::string) == Some("loggers")
            {
                let keys = loggers.iter_keys().flatten();
                self.seen.explained_strings.extend(keys.map(|key| u32::from(key.start())));
            }
        }
    }

    /// Reads the settings of Django and pytest in which even one word names a module.
    pub(super) fn note_loading_setting(&mut self, target: &Expr, value: &Expr) {
        let form = match text::last_name(target) {
            "ROOT_URLCONF" | "pytest_plugins" => LoadForm::Name,
            name if name.ends_with("_APPS") => LoadForm::Application,
            _ => return,
        };
        let mut pending = vec![value];
        while let Some(part) = pending.pop() {
            match (part, text::string(part)) {
                (_, Some(name)) => self.facts.load(form, name, part.start().into()),
                (Expr::BinOp(sum), _) if sum.op == Operator::Add => {
                    pending.extend([&*sum.left, &*sum.right]);
                }
                _ => pending.extend(text::items(part).unwrap_or_default()),
            }
        }
    }
}

/// Whether it is `a.b.c` or `a.b:c.d`.
fn is_dotted_name(text: &str) -> bool {
    let is_name = |name: &str| {
        name.starts_with(|first: char| !first.is_ascii_digit())
            && name.chars().all(|letter| letter == '_' || letter.is_alphanumeric())
    };
    text.splitn(2, ':').flat_map(|part| part.split('.')).all(is_name)
}

/// The string with a `*` for each part that is computed, if it starts with plain text.
fn pattern(string: &ast::ExprFString) -> Option<String> {
    let only =
        string.as_single_part_fstring().filter(|it| it.range.len().to_usize() < LONGEST_LOAD)?;
    only.elements.first()?.as_literal()?;
    let parts = only.elements.iter().map(|element| match element {
        InterpolatedStringElement::Literal(literal) => &*literal.value,
        InterpolatedStringElement::Interpolation(_) => "*",
    });
    Some(parts.collect::<String>().replace("**", "*"))
}
