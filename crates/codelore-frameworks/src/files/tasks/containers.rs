//! Dockerfiles and Compose files.

use codelore_facts::paths;
use codelore_formats::tree::Node;
use codelore_formats::{recipes, shell};

use super::{Reader, TaskFile, file_in, has_word};
use crate::application::TaskKind;

/// Those that Compose finds of itself.
const COMPOSE_FILES: [&str; 4] =
    ["compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"];

pub(super) fn reader(path: &str) -> Option<Reader> {
    let (name, extension) = (paths::file_name(path), paths::extension(path).unwrap_or_default());
    let is_image = ["Dockerfile", "Containerfile"].iter().any(|start| name.starts_with(start))
        && !has_word("dockerignore md j2 jinja tmpl template tpl in", extension)
        || extension.eq_ignore_ascii_case("dockerfile");
    let is_compose =
        ["compose.", "compose-", "docker-compose"].iter().any(|start| name.starts_with(start))
            && has_word("yml yaml", extension);
    match (is_image, is_compose) {
        // Those in folders such as `.devcontainer` and `.github` are for other programs to start.
        (false, false) => None,
        _ if path.split('/').any(|part| part.starts_with('.') && part != ".docker") => None,
        (true, _) => Some(image),
        (_, true) => Some(compose),
    }
}

fn image(file: &mut TaskFile) {
    let (image, project) = (recipes::dockerfile(&file.text()), file.codebase.project);
    // The context is not written down. It is the nearest folder that has most of what is copied.
    let present = |folder: &&str| {
        let copied = image
            .sources
            .iter()
            .filter_map(|source| paths::join(folder, source.trim_start_matches('/')));
        let count = copied
            .filter(|path| project.file_at(path).is_some() || project.is_folder(path))
            .count();
        (count, folder.len())
    };
    // A Java module copies what its build has made, which is not in the repository.
    let module =
        file.folder.strip_suffix("src/main/docker").map(|module| module.trim_end_matches('/'));
    file.folder =
        module.or_else(|| paths::ancestors(file.folder).max_by_key(present)).unwrap_or_default();
    let command = match paths::below(file.folder, file.path()).unwrap_or_default() {
        "Dockerfile" => "docker build .".to_owned(),
        other => format!("docker build -f {} .", shell::quoted(other)),
    };
    file.add(TaskKind::Build, file.name(), 1, &command, &image.command);
}

fn compose(file: &mut TaskFile) {
    let (compose, name) = (file.yaml(), file.name());
    let Some(services) = compose.get("services").filter(|_| !name.contains(".override.")) else {
        return;
    };
    // A file whose services lack an image or each other only changes those of the main one.
    let is_whole = services.entries().all(|(_, service)| {
        let needs = service.get("depends_on").into_iter().flat_map(|needs| {
            needs.entries().map(|(name, _)| name).chain(needs.items().iter().filter_map(Node::text))
        });
        ["image", "build", "extends"].iter().any(|key| service.get(key).is_some()) && { needs }
            .all(|need| services.get(need).is_some())
    });
    let main = file_in(file.codebase, file.folder, &COMPOSE_FILES);
    let files = match main.map(|main| paths::file_name(file.codebase.project.path(main))) {
        Some(main) if main == name => String::new(),
        _ if is_whole || compose.get("include").is_some() => format!(" -f {}", shell::quoted(name)),
        Some(main) => format!(" -f {main} -f {}", shell::quoted(name)),
        None => return,
    };
    let started = services.entries().filter(|(_, service)| service.get("profiles").is_none());
    let started: Vec<&str> = started.map(|(name, _)| name).collect();
    file.add(
        TaskKind::Run,
        name,
        services.line,
        &format!("docker compose{files} up"),
        &started.join(", "),
    );
}
