//! The commands that every Rails application has.

use codelore_facts::paths;

use super::TaskFile;
use crate::application::TaskKind;

/// The file is its `config.ru`.
pub(super) fn rails(file: &mut TaskFile) {
    let has_folder = |name| file.codebase.project.is_folder(&paths::child(file.folder, name));
    let (has_tests, has_specs) = (has_folder("test"), has_folder("spec"));
    if file.is_beside(&["bin/rails"]) {
        file.add_standard(TaskKind::Run, "server", 1, "bin/rails server");
        if has_tests {
            file.add_standard(TaskKind::Test, "test", 1, "bin/rails test");
        }
        if has_specs {
            file.add_standard(TaskKind::Test, "rspec", 1, "bundle exec rspec");
        }
    }
}
