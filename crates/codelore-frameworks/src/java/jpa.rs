//! The entities of JPA, as Hibernate and EclipseLink map them.

use codelore_facts::{Kind, SymbolId};

use super::annotated::{Annotated, has_modifier, property_name};
use super::annotation::Annotation;
use super::queries;
use crate::application::{Entity, EntityRelation, Field};
use crate::findings::Findings;
use crate::run::{Declaration, Named, Value};

const ENTITY: &str = "jakarta.persistence.Entity";
const EMBEDDABLE: &str = "jakarta.persistence.Embeddable";
const KEYS: [&str; 2] = ["jakarta.persistence.Id", "jakarta.persistence.EmbeddedId"];
/// Each with whether it leads to many.
const RELATIONS: [(&str, bool); 4] =
    [("ManyToOne", false), ("OneToOne", false), ("OneToMany", true), ("ManyToMany", true)];
/// An embeddable cannot hold itself, but broken code may say so.
const MOST_EMBEDDING: usize = 4;

struct Reader<'r, 'run, 'a> {
    annotated: &'r Annotated<'run, 'a>,
    /// Each of these is sorted.
    entities: Vec<SymbolId>,
    embeddables: Vec<SymbolId>,
    /// The classes whose attributes are stored.
    mapped: Vec<SymbolId>,
    keys: Vec<SymbolId>,
    is_spring_boot: bool,
}

/// An attribute, by its field or its getter.
struct Attribute<'run, 'a> {
    name: String,
    declaration: Declaration<'run, 'a>,
}

/// What is around the attributes of a class.
#[derive(Clone, Default)]
struct Surrounding {
    /// The embedded attributes that lead here.
    path: Vec<String>,
    is_key: bool,
    has_property_access: bool,
    /// The columns that `@AttributeOverride` gives, by the attribute's whole name. The first counts.
    columns: Vec<(String, String)>,
}

pub(super) fn read(annotated: &Annotated<'_, '_>, found: &mut Findings) {
    let reader = Reader {
        annotated,
        entities: annotated.bearers(&[ENTITY]),
        embeddables: annotated.bearers(&[EMBEDDABLE]),
        mapped: annotated.bearers(&[ENTITY, EMBEDDABLE, "jakarta.persistence.MappedSuperclass"]),
        keys: annotated.bearers(&KEYS),
        is_spring_boot: annotated.imports(&["org.springframework.boot"]),
    };
    let declared = annotated.declared(&reader.entities).into_iter();
    let mut entities: Vec<Entity> = declared.map(|(class, it)| reader.entity(class, it)).collect();
    queries::add_accesses(annotated, &mut entities, found);
    found.entities.extend(entities);
}

/// What queries call an entity.
pub(super) fn query_name(annotated: &Annotated<'_, '_>, class: SymbolId) -> String {
    let given = annotated.find_first(&[class], ENTITY).and_then(|entity| entity.text(&["name"]));
    given.unwrap_or_else(|| annotated.name(class).to_owned())
}

impl<'run, 'a> Reader<'_, 'run, 'a> {
    fn find(&self, on: Declaration<'run, 'a>, name: &str) -> Option<Annotation<'run, 'a>> {
        self.annotated.find(on, &format!("jakarta.persistence.{name}"))
    }

    fn entity(&self, class: SymbolId, declaration: Declaration<'run, 'a>) -> Entity {
        let mut entity = Entity {
            name: declaration.name().to_owned(),
            table: Some(self.physical(class, &self.table(class))),
            place: declaration.place(),
            symbol: Some(class),
            framework: "JPA".to_owned(),
            fields: Vec::new(),
            relations: Vec::new(),
            accesses: Vec::new(),
        };
        let has_property_access = self.key(class).is_some_and(|key| key.is_function());
        self.add_class(
            &mut entity,
            class,
            Surrounding { has_property_access, ..Surrounding::default() },
        );
        entity
    }

    /// Unless the topmost entity says otherwise, all below it share its table.
    fn table(&self, class: SymbolId) -> String {
        let mut classes = self.annotated.run.lineage(class);
        let strategy = self.annotated.find_first(&classes, "jakarta.persistence.Inheritance");
        let is_shared = strategy
            .is_none_or(|it| it.constants(&["strategy"]).iter().all(|it| it == "SINGLE_TABLE"));
        classes.retain(|class| self.entities.binary_search(class).is_ok());
        let owner = classes.last().copied().filter(|_| is_shared).unwrap_or(class);
        let table = self.annotated.find_first(&[owner], "jakarta.persistence.Table");
        table
            .and_then(|table| table.text(&["name"]))
            .unwrap_or_else(|| query_name(self.annotated, owner))
    }

    /// Spring Boot writes even a name that is given in snake case, unless it is quoted.
    fn physical(&self, class: SymbolId, name: &str) -> String {
        let key = "spring.jpa.hibernate.naming.physical-strategy";
        let strategy = self.annotated.configuration.value(class.file, key);
        let is_kept = strategy.is_some_and(|it| it.ends_with("PhysicalNamingStrategyStandardImpl"));
        match name.trim_matches(['"', '`', '[', ']']) {
            bare if bare.len() < name.len() || is_kept || !self.is_spring_boot => bare.to_owned(),
            _ => snake_case(name),
        }
    }

    fn key(&self, class: SymbolId) -> Option<Declaration<'run, 'a>> {
        let run = self.annotated.run;
        let mut members =
            run.lineage(class).into_iter().flat_map(|owner| run.codebase().children(owner));
        run.declaration(members.find(|member| self.keys.binary_search(member).is_ok())?)
    }

    fn add_class(&self, entity: &mut Entity, class: SymbolId, mut around: Surrounding) {
        let mut classes = self.annotated.run.lineage(class);
        classes.retain(|it| *it == class || self.mapped.binary_search(it).is_ok());
        let classes = self.annotated.declared(&classes);
        classes.iter().for_each(|&(_, class)| self.add_overrides(class, &mut around));
        let mut attributes: Vec<Attribute<'_, '_>> = Vec::new();
        for attribute in
            classes.iter().rev().flat_map(|&(_, class)| self.attributes(class, &around))
        {
            match attributes.iter_mut().find(|earlier| earlier.name == attribute.name) {
                Some(earlier) if attribute.declaration.decorators().len() > 1 => {
                    *earlier = attribute
                }
                Some(_) => {}
                None => attributes.push(attribute),
            }
        }
        attributes.into_iter().for_each(|attribute| self.add_attribute(entity, attribute, &around));
    }

    fn add_overrides(&self, on: Declaration<'run, 'a>, around: &mut Surrounding) {
        let mut all =
            Annotation::all_on(self.annotated.run, on, "jakarta.persistence.AttributeOverride");
        all.extend(
            self.find(on, "AttributeOverrides").into_iter().flat_map(|it| it.nested(&["value"])),
        );
        for one in all {
            let column = one.nested(&["column"]).first().and_then(|column| column.text(&["name"]));
            let name =
                one.text(&["name"]).map(|name| [&around.path[..], &[name]].concat().join("."));
            around.columns.extend(name.zip(column));
        }
    }

    /// `@Access` on a class or a member says whether fields or getters are stored.
    fn attributes(
        &self,
        class: Declaration<'run, 'a>,
        around: &Surrounding,
    ) -> Vec<Attribute<'run, 'a>> {
        let by_property =
            |on| self.find(on, "Access").map(|it| it.constants(&["value"]) == ["PROPERTY"]);
        let of_class = by_property(class).unwrap_or(around.has_property_access);
        let attribute = |member: Declaration<'run, 'a>| {
            let name = match by_property(member).unwrap_or(of_class) {
                true if member.is_function() && member.parts().is_empty() => {
                    property_name(member.name())?
                }
                false if member.is_instance_field() => member.name().to_owned(),
                _ => return None,
            };
            let is_stored =
                !has_modifier(member, "transient") && self.find(member, "Transient").is_none();
            is_stored.then_some(Attribute { name, declaration: member })
        };
        class.parts().into_iter().filter_map(attribute).collect()
    }

    fn add_attribute(
        &self,
        entity: &mut Entity,
        attribute: Attribute<'run, 'a>,
        around: &Surrounding,
    ) {
        let Attribute { name: own_name, declaration } = attribute;
        let path = [&around.path[..], std::slice::from_ref(&own_name)].concat();
        let (name, types) = (path.join("."), declaration.types());
        let is_key =
            around.is_key || KEYS.iter().any(|key| self.annotated.find(declaration, key).is_some());
        let is_embedded = |class: &SymbolId| {
            self.embeddables.binary_search(class).is_ok()
                || self.find(declaration, "Embedded").is_some()
        };
        let relation =
            RELATIONS.iter().find_map(|&(kind, many)| Some((self.find(declaration, kind)?, many)));
        let given =
            |annotation| self.find(declaration, annotation).and_then(|it| it.text(&["name"]));
        let column = if let Some((relation, is_to_many)) = relation {
            let target = relation.element(&["targetEntity"]).map(Value::named).unwrap_or(types);
            let Some((to, class)) = self.target(&target) else { return };
            entity.relations.push(EntityRelation { field: name.clone(), to, is_to_many });
            let is_elsewhere = ["JoinTable", "MapsId", "PrimaryKeyJoinColumn"]
                .map(|it| self.find(declaration, it));
            if is_to_many
                || relation.text(&["mappedBy"]).is_some()
                || is_elsewhere.iter().any(Option::is_some)
            {
                return;
            }
            given("JoinColumn").or_else(|| Some(format!("{own_name}_{}", self.key_column(class?)?)))
        } else if let Some(class) = types.first().and_then(Named::symbol).filter(is_embedded)
            && path.len() <= MOST_EMBEDDING
        {
            let mut inner = Surrounding { path, is_key, ..around.clone() };
            self.add_overrides(declaration, &mut inner);
            return self.add_class(entity, class, inner);
        } else if self.find(declaration, "ElementCollection").is_some() {
            None
        } else {
            let overridden = around.columns.iter().find(|(attribute, _)| *attribute == name);
            overridden.map(|it| it.1.clone()).or_else(|| given("Column")).or(Some(own_name))
        };
        let column = column.zip(entity.symbol).map(|(column, class)| self.physical(class, &column));
        let (column, type_name) =
            (column.filter(|column| *column != name), declaration.type_text());
        entity.fields.push(Field { name, type_name, column, is_key, place: declaration.place() });
    }

    /// The entity that a relation's type leads to: the last name in it that is no collection.
    fn target(&self, names: &[Named]) -> Option<(String, Option<SymbolId>)> {
        names.iter().rev().find_map(|named| match named {
            Named::Own(class) if self.annotated.definition(*class).kind != Kind::Enum => {
                Some((self.annotated.name(*class).to_owned(), Some(*class)))
            }
            Named::Outside(path) if !path.starts_with("java.") => {
                Some((path.rsplit_once('.')?.1.to_owned(), None))
            }
            _ => None,
        })
    }

    fn key_column(&self, class: SymbolId) -> Option<String> {
        let key = self.key(class)?;
        let given = self.find(key, "Column").and_then(|column| column.text(&["name"]));
        given.or_else(|| {
            if key.is_function() { property_name(key.name()) } else { Some(key.name().to_owned()) }
        })
    }
}

/// As Hibernate has it, a word starts at a capital between two letters that are none.
fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.replace('.', "_").chars().collect();
    let is_small =
        |at: usize| letters.get(at).is_some_and(|it| it.is_lowercase() || it.is_ascii_digit());
    let mut snake = String::new();
    for (at, letter) in letters.iter().enumerate() {
        snake.extend(
            (at > 0 && letter.is_uppercase() && is_small(at - 1) && is_small(at + 1))
                .then_some('_'),
        );
        snake.extend(letter.to_lowercase());
    }
    snake
}
