//! The fields of Django's models, and the models that they lead to.

use codelore_facts::SymbolId;
use rustc_hash::FxHashMap;

use super::settings::OBJECT;
use crate::application::{EntityRelation, Field, UNKNOWN_PART};
use crate::python::classes::made_as;
use crate::run::{Declaration, Run, Value};

/// The names of the models, which a string may write in any case.
pub(super) struct Targets {
    names: FxHashMap<String, String>,
    user: String,
}

impl Targets {
    pub(super) fn new(run: &Run<'_>, models: &[SymbolId], user: Option<String>) -> Targets {
        let names = models.iter().map(|&model| run.codebase().project.name_of(model));
        let names = names.map(|name| (name.to_lowercase(), name.to_owned())).collect();
        Targets { names, user: user.unwrap_or_else(|| "User".to_owned()) }
    }

    fn name(&self, run: &Run<'_>, target: Value<'_, '_>, own: &str) -> String {
        let is_user = target.is("django.contrib.auth.get_user_model()")
            || target.is(&format!("{OBJECT}.AUTH_USER_MODEL"));
        let dotted = match target.symbol() {
            Some(class) => return run.codebase().project.name_of(class).to_owned(),
            None if is_user => Some(self.user.clone()),
            None => target.text().or_else(|| target.path().filter(|path| !path.ends_with(')'))),
        };
        match dotted.as_deref().and_then(|dotted| dotted.rsplit('.').next()).unwrap_or(UNKNOWN_PART)
        {
            "self" => own.to_owned(),
            name => self.names.get(&name.to_lowercase()).map_or(name, String::as_str).to_owned(),
        }
    }
}

pub(super) fn is_djangos(run: &Run<'_>, member: Declaration<'_, '_>) -> bool {
    kind_of(run, member).is_some_and(|path| path.starts_with("django.db.models."))
}

/// The path of the library's class that a field is or builds on.
fn kind_of(run: &Run<'_>, member: Declaration<'_, '_>) -> Option<String> {
    let is_field = |path: &String| {
        (path.ends_with("Field") || path.ends_with("ForeignKey") || path.ends_with("ParentalKey"))
            && !path.ends_with("GenericForeignKey")
            && !path.contains("forms.")
    };
    made_as(run, member.value().filter(|_| member.is_field())?).into_iter().find(is_field)
}

/// The column that a member of a model is, and the relation.
pub(super) fn read(
    run: &Run<'_>,
    member: Declaration<'_, '_>,
    model: &str,
    targets: &Targets,
) -> (Option<Field>, Option<EntityRelation>) {
    let Some((kind, call)) = kind_of(run, member).zip(member.value().and_then(Value::call)) else {
        return (None, None);
    };
    let (name, is_to_many) = (member.name().to_owned(), kind.ends_with("ManyToManyField"));
    let is_to_one = kind.ends_with("Key") || kind.ends_with("OneToOneField");
    let target = call.argument(0, "to").filter(|_| is_to_many || is_to_one);
    let relation = target.map(|to| EntityRelation {
        field: name.clone(),
        to: targets.name(run, to, model),
        is_to_many,
    });
    let column = call
        .keyword("db_column")
        .and_then(Value::text)
        .or_else(|| is_to_one.then(|| format!("{name}_id")));
    let field = Field {
        type_name: Some(call.name()),
        column: column.filter(|column| *column != name),
        is_key: call.keyword("primary_key").is_some_and(Value::is_true),
        place: member.place(),
        name,
    };
    ((!is_to_many).then_some(field), relation)
}
