//! Django's models.

use codelore_facts::{FileId, SymbolId, paths};
use rustc_hash::FxHashMap;

use super::fields::{self, Targets};
use super::settings::Settings;
use crate::accesses::{self, Verbs};
use crate::application::{Entity, EntityRelation, Field};
use crate::findings::Findings;
use crate::python::classes::{self, name_in};
use crate::python::modules::imports;
use crate::run::{Declaration, Run, Value};

const VERBS: Verbs = Verbs {
    packages: &[
        "django.db",
        "django.shortcuts",
        "django.contrib.auth",
        "django.contrib.gis",
        "model_utils",
        "mptt",
        "polymorphic",
    ],
    reads: &[
        "all",
        "filter",
        "exclude",
        "get",
        "aget",
        "first",
        "afirst",
        "last",
        "latest",
        "earliest",
        "count",
        "acount",
        "exists",
        "aexists",
        "values",
        "values_list",
        "aggregate",
        "annotate",
        "order_by",
        "select_related",
        "prefetch_related",
        "select_for_update",
        "only",
        "in_bulk",
        "raw",
        "refresh_from_db",
        "get_object_or_404",
        "aget_object_or_404",
        "get_list_or_404",
    ],
    writes: &[
        "save",
        "asave",
        "delete",
        "adelete",
        "create",
        "acreate",
        "update",
        "aupdate",
        "get_or_create",
        "aget_or_create",
        "update_or_create",
        "aupdate_or_create",
        "bulk_create",
        "bulk_update",
        "create_user",
        "create_superuser",
    ],
};

pub(super) fn read(run: &Run<'_>, settings: &Settings<'_, '_>, found: &mut Findings) {
    let all = classes::heirs(run, &["django"], |class| is_model(run, class));
    let user = settings.values("AUTH_USER_MODEL").into_iter().find_map(Value::text);
    let targets = Targets::new(run, &all, user);
    let (mut entities, mut labels, mut proxies) = (Vec::new(), FxHashMap::default(), Vec::new());
    for &class in &all {
        let lineage = classes::lineage(run, class);
        let Some(&own) = lineage.first().filter(|&&own| !has_option(own, "abstract")) else {
            continue;
        };
        if has_option(own, "proxy") {
            proxies.push(class);
            continue;
        }
        let label = option(own, "app_label").and_then(Value::text);
        let label = label.unwrap_or_else(|| {
            labels.entry(class.file).or_insert_with(|| app_label(run, class.file)).clone()
        });
        let is_stored = |base: &&Declaration| {
            base.symbol().is_some_and(|it| all.binary_search(&it).is_ok())
                && !has_option(**base, "abstract")
                && !has_option(**base, "proxy")
        };
        entities.push(entity(
            run,
            (class, &lineage),
            lineage[1..].iter().find(is_stored),
            &label,
            &targets,
        ));
    }
    let position = |class: SymbolId| {
        entities.binary_search_by_key(&Some(class), |entity: &Entity| entity.symbol).ok()
    };
    let stand_ins: Vec<_> = proxies
        .into_iter()
        .filter_map(|proxy| Some((proxy, run.lineage(proxy).into_iter().find_map(position)?)))
        .collect();
    accesses::add(run, &VERBS, &mut entities, &stand_ins);
    found.entities.extend(entities);
}

/// A model is known by its base, or else by its fields where it builds on another library's model.
fn is_model(run: &Run<'_>, class: SymbolId) -> bool {
    let (bases, path) = (run.outside_bases(class), run.codebase().project.path(class.file));
    let names = || bases.iter().filter_map(|base| name_in(&["django"], base));
    if names().any(|name| {
        matches!(name, "Model" | "AbstractUser" | "AbstractBaseUser" | "PermissionsMixin")
    }) {
        return !path.contains("migrations/");
    }
    let is_library_model =
        |base: &String| base.contains(".models.") && !base.starts_with("django.db.");
    bases.iter().any(is_library_model)
        && run
            .declaration(class)
            .is_some_and(|own| own.parts().into_iter().any(|part| fields::is_djangos(run, part)))
}

fn entity(
    run: &Run<'_>,
    (class, lineage): (SymbolId, &[Declaration<'_, '_>]),
    parent: Option<&Declaration<'_, '_>>,
    label: &str,
    targets: &Targets,
) -> Entity {
    let (name, place) = (lineage[0].name(), lineage[0].place());
    let (mut fields, mut relations) = (Vec::new(), Vec::new());
    // Django collects fields only from the bases that are models themselves.
    let models: Vec<Declaration> = lineage
        .iter()
        .copied()
        .filter(|base| base.symbol().is_some_and(|it| !run.outside_bases(it).is_empty()))
        .collect();
    for member in classes::members(&models) {
        let (field, relation) = fields::read(run, member, name, targets);
        fields.extend(field);
        relations.extend(relation);
    }
    if !fields.iter().any(|field| field.is_key) {
        fields.insert(
            0,
            Field { name: "id".to_owned(), type_name: None, column: None, is_key: true, place },
        );
    }
    relations.extend(parent.map(|parent| EntityRelation {
        field: format!("{}_ptr", parent.name().to_lowercase()),
        to: parent.name().to_owned(),
        is_to_many: false,
    }));
    let table = match option(lineage[0], "db_table") {
        Some(table) => table.text(),
        None => Some(format!("{label}_{}", name.to_lowercase())),
    };
    let framework = "Django".to_owned();
    Entity {
        name: name.to_owned(),
        table,
        place,
        symbol: Some(class),
        framework,
        fields,
        relations,
        accesses: Vec::new(),
    }
}

/// What a model's own `Meta` says.
fn option<'run, 'a>(model: Declaration<'run, 'a>, name: &str) -> Option<Value<'run, 'a>> {
    model.part("Meta")?.part(name)?.value()
}

fn has_option(model: Declaration<'_, '_>, name: &str) -> bool {
    option(model, name).is_some_and(Value::is_true)
}

/// The label that the nearest `apps.py` gives, or else the name of the application's folder.
fn app_label(run: &Run<'_>, file: FileId) -> String {
    let (codebase, path) = (run.codebase(), run.codebase().project.path(file));
    let has = |folder, name| codebase.project.file_at(&paths::child(folder, name));
    let is_app = |folder: &&str| {
        paths::file_name(folder) != "models"
            && ["apps.py", "models.py", "models/__init__.py"]
                .iter()
                .any(|name| codebase.project.file_at(&paths::child(folder, name)).is_some())
    };
    let folder = paths::ancestors(paths::parent(path)).find(is_app).unwrap_or(paths::parent(path));
    let declared = has(folder, "apps.py")
        .filter(|&apps| imports(codebase, apps, &["django"]))
        .and_then(|apps| {
            let facts = codebase.project.facts(apps);
            let (definition, _) = facts
                .indexed_definitions()
                .find(|(_, own)| own.parent.is_some() && facts.name(own.name) == "label")?;
            run.value_of(SymbolId { file: apps, definition })?.text()
        });
    declared.unwrap_or_else(|| paths::file_name(folder).to_owned())
}
