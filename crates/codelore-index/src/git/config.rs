//! The few settings of git that decide which files it sees.

use std::path::PathBuf;

use super::Checkout;
use super::program::Git;
use crate::source;

pub(crate) struct IgnoreSettings {
    /// The user's own ignore file.
    pub(crate) excludes_file: Option<PathBuf>,
    pub(crate) ignores_case: bool,
}

impl IgnoreSettings {
    /// Git is asked only where the user's main settings may be overruled, as starting it takes
    /// longer than some commands do.
    pub(crate) fn of(checkout: &Checkout) -> IgnoreSettings {
        let read =
            |file: PathBuf| source::read_text(&file).unwrap_or_default().to_ascii_lowercase();
        let own = read(checkout.common_folder.join("config"))
            + &read(checkout.git_folder.join("config.worktree"));
        let variable = |name| std::env::var_os(name).map(PathBuf::from);
        let home = dirs::home_dir().unwrap_or_default();
        let folder = variable("XDG_CONFIG_HOME").unwrap_or(home.join(".config"));
        let global = [
            variable("GIT_CONFIG_GLOBAL").unwrap_or(home.join(".gitconfig")),
            folder.join("git/config"),
        ];
        let may_be_overruled = own.contains("excludesfile")
            || own.contains("[include")
            || global.into_iter().any(|file| read(file).contains("[include"));
        let asked =
            may_be_overruled.then(|| Git::path_setting(checkout, "core.excludesFile")).flatten();
        IgnoreSettings {
            excludes_file: asked.or_else(ignore::gitignore::gitconfig_excludes_path),
            ignores_case: values(&own, "ignorecase").last() == Some("true"),
        }
    }
}

/// The values of a key in any section of a file in git's configuration syntax.
pub(super) fn values<'a>(text: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    let settings = text.lines().filter_map(|line| line.split_once('='));
    settings.filter(move |(name, _)| name.trim().eq_ignore_ascii_case(key)).filter_map(
        |(_, value)| match value.trim().strip_prefix('"') {
            Some(quoted) => quoted.split('"').next(),
            None => value.split(['#', ';']).next().map(str::trim),
        },
    )
}
