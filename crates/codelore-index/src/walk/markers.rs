//! Tells the folders that tools make from those that people write.

/// The file in which an exported site lists its own files.
pub const EXPORT_LIST: &str = ".codelore-export";

pub(super) const VERSION_CONTROL: &[&str] = &[".git", ".hg", ".svn", ".jj", ".bzr"];
pub(super) const INSTALLED_PACKAGES: &str = "node_modules";
/// Our own output, at the root.
pub(super) const OUTPUT_FOLDERS: &[&str] = &[".lore", "openspec"];

/// Entries that tools put only into folders of their own making.
const MARKERS: &[(&str, &str)] = &[
    ("pyvenv.cfg", "a Python virtual environment"),
    ("conda-meta", "a conda environment"),
    ("CACHEDIR.TAG", "a build or cache folder"),
    (".rustc_info.json", "a Cargo build folder"),
    ("CMakeCache.txt", "a CMake build folder"),
    ("maven-status", "a Maven build folder"),
    ("build-manifest.json", "a Next.js build folder"),
    (EXPORT_LIST, "an exported site"),
];

/// The entry that shows a tool to have made the folder with these names, and the reason to give.
pub(super) fn find<'a>(
    mut names: impl Iterator<Item = &'a str> + Clone,
) -> Option<(&'a str, String)> {
    match MARKERS.iter().find(|(marker, _)| names.clone().any(|name| name == *marker)) {
        Some((marker, kind)) => Some((marker, format!("it is {kind} (it holds {marker})"))),
        None => {
            let marker = names.find(|name| name.starts_with("bdist."))?;
            Some((marker, "it is a setuptools build folder".to_owned()))
        }
    }
}

/// Whether a path lies in the wiki or the specs.
pub fn is_own_output(path: &str) -> bool {
    match path.split('/').next() {
        Some("openspec") => !crate::unread::is_code(path),
        top => top == Some(".lore"),
    }
}
