//! `setup.cfg`, and the files of the same format that hold the settings of pytest and mypy.

use super::Manifest;

pub(super) fn read(manifest: &mut Manifest, text: &str) -> Result<(), String> {
    let mut settings: Vec<Setting<'_>> = Vec::new();
    let (mut section, mut key_indent, mut outcome) = ("", None, Ok(()));
    for (number, line) in (1..).zip(text.lines()) {
        let content = line.trim();
        let indent = line.len() - line.trim_start().len();
        if content.is_empty() || content.starts_with(['#', ';']) {
            continue;
        }
        if key_indent.is_some_and(|key_indent| indent > key_indent) {
            settings.last_mut().into_iter().for_each(|setting| setting.lines.push(content));
        } else if let Some((name, _)) = content.strip_prefix('[').and_then(|it| it.split_once(']'))
        {
            (section, key_indent) = (name, None);
        } else if let Some((key, value)) = content.split_once(['=', ':']) {
            let lines = Vec::from_iter(Some(value.trim()).filter(|value| !value.is_empty()));
            settings.push(Setting { section, key: key.trim(), lines });
            key_indent = Some(indent);
        } else if outcome.is_ok() {
            outcome = Err(format!("line {number} is neither a section nor a setting"));
        }
    }
    settings.iter().for_each(|setting| setting.apply(manifest));
    outcome
}

struct Setting<'a> {
    section: &'a str,
    key: &'a str,
    lines: Vec<&'a str>,
}

impl Setting<'_> {
    fn apply(&self, manifest: &mut Manifest) {
        let lines = self.lines.iter();
        let text = || {
            let text = self.lines.join(" ");
            let is_elsewhere = text.starts_with("file:") || text.starts_with("attr:");
            (!text.is_empty() && !is_elsewhere).then_some(text)
        };
        match (self.section, self.key) {
            ("metadata", "name") => manifest.name = manifest.name.take().or_else(text),
            ("metadata", "description" | "summary") => {
                manifest.description = manifest.description.take().or_else(text);
            }
            ("options", "package_dir") => {
                for (package, folder) in lines.filter_map(|line| line.split_once('=')) {
                    manifest.place_package(package.trim(), folder.trim());
                }
            }
            ("options" | "files", "packages" | "py_modules") => {
                manifest.packages.extend(self.items(&[',']).filter(|it| !it.ends_with(':')));
            }
            ("options", "scripts") => manifest.script_files.extend(self.items(&[','])),
            ("options.packages.find", "where") => manifest.roots.extend(self.items(&[','])),
            ("options", "install_requires" | "tests_require") | ("options.extras_require", _) => {
                lines.for_each(|line| manifest.require(line));
            }
            ("options.entry_points" | "entry_points", "console_scripts" | "gui_scripts") => {
                lines.for_each(|line| manifest.add_command_line(line));
            }
            ("pytest" | "tool:pytest", "pythonpath" | "python_paths") => {
                manifest.local_roots.extend(self.items(&[' ']));
            }
            ("mypy", "mypy_path") => manifest.local_roots.extend(self.items(&[',', ':'])),
            _ => {}
        }
    }

    fn items(&self, separators: &[char]) -> impl Iterator<Item = String> {
        let items = self.lines.iter().flat_map(move |line| line.split(separators)).map(str::trim);
        items.filter(|item| !item.is_empty()).map(str::to_owned)
    }
}
