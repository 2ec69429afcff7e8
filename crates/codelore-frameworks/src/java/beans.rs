//! From each field or parameter that Spring or CDI fills to the beans that can fill it.

use std::rc::Rc;

use codelore_facts::{Found, Kind, SymbolId, Term, TermIndex, Types, Value};
use rustc_hash::FxHashMap;

use super::annotated::{Annotated, decapitalized, has_modifier};
use super::spring_controllers::{CONTROLLER, REST_CONTROLLER};
use crate::application::{Link, LinkKind};
use crate::findings::{Findings, sorted};
use crate::run::Declaration;

/// The first five may give their bean a name.
pub(super) const COMPONENTS: &[&str] = &[
    "org.springframework.stereotype.Component",
    "org.springframework.stereotype.Service",
    "org.springframework.stereotype.Repository",
    "org.springframework.context.annotation.Configuration",
    NAMED,
    CONTROLLER,
    REST_CONTROLLER,
    "org.springframework.boot.autoconfigure.AutoConfiguration",
    "org.springframework.boot.autoconfigure.SpringBootApplication",
    "org.springframework.web.bind.annotation.ControllerAdvice",
    "org.springframework.web.bind.annotation.RestControllerAdvice",
    "jakarta.ejb.Singleton",
    "jakarta.ejb.Stateless",
    "jakarta.enterprise.context.ApplicationScoped",
    "jakarta.enterprise.context.Dependent",
    "jakarta.enterprise.context.RequestScoped",
    "jakarta.inject.Singleton",
];
const FACTORIES: [&str; 2] =
    ["org.springframework.context.annotation.Bean", "jakarta.enterprise.inject.Produces"];
pub(super) const INJECTED: [&str; 4] = [
    "org.springframework.beans.factory.annotation.Autowired",
    "jakarta.inject.Inject",
    "jakarta.ejb.EJB",
    RESOURCE,
];
const RESOURCE: &str = "jakarta.annotation.Resource";
const NAMED: &str = "jakarta.inject.Named";
const QUALIFIERS: [&str; 3] =
    ["org.springframework.beans.factory.annotation.Qualifier", "jakarta.inject.Qualifier", NAMED];
/// The types that ask for the beans of their last argument, each with whether it takes all of them.
const HOLDERS: [(&str, bool); 10] = [
    ("$array", true),
    ("Collection", true),
    ("List", true),
    ("Map", true),
    ("Set", true),
    ("org.springframework.beans.factory.ObjectProvider()", true),
    ("jakarta.enterprise.inject.Instance()", true),
    ("Optional", false),
    ("org.springframework.beans.factory.ObjectFactory()", false),
    ("jakarta.inject.Provider()", false),
];

#[derive(Clone, PartialEq, Eq, Hash)]
enum Class {
    Own(SymbolId),
    Outside(Rc<str>),
}

struct Container<'r, 'run, 'a> {
    annotated: &'r Annotated<'run, 'a>,
    /// By each type that they are of: a class or a method, and what it makes.
    beans: FxHashMap<Class, Vec<(SymbolId, Value)>>,
    primary: Vec<SymbolId>,
}

pub(super) fn read(annotated: &Annotated<'_, '_>, found: &mut Findings) {
    let mut components = annotated.bearers(COMPONENTS);
    components.retain(|&symbol| annotated.definition(symbol).kind == Kind::Class);
    let (factories, injected) = (annotated.bearers(&FACTORIES), annotated.bearers(&INJECTED));
    let primary = annotated.bearers(&["org.springframework.context.annotation.Primary"]);
    let mut container = Container { annotated, beans: FxHashMap::default(), primary };
    let declared = annotated.declared(&components);
    for &class in components.iter().filter(|&&class| annotated.is_concrete(class)) {
        container.add(class, Value::Instance(class, Types::NONE));
    }
    for &factory in &factories {
        let made = annotated.run.binder().type_of(factory.file, container.types(factory).1);
        made.values.into_iter().for_each(|made| container.add(factory, made));
    }
    let made_with =
        declared.into_iter().flat_map(|(_, class)| given_at_construction(annotated, class));
    let takers = sorted(made_with.chain(factories).chain(injected).collect());
    for (symbol, taker) in annotated.declared(&takers) {
        let (parameters, own) = container.types(symbol);
        let points = if taker.is_function() {
            taker.parts().into_iter().zip(parameters.iter().copied()).collect()
        } else {
            vec![(taker, own)]
        };
        for (point, term) in points {
            let wanted = annotated.run.binder().type_of(symbol.file, term);
            let beans =
                wanted.values.iter().flat_map(|&wanted| container.fill(wanted, [point, taker]));
            found.links.extend(beans.map(|to| Link {
                from: point.place(),
                to,
                kind: LinkKind::Injection,
            }));
        }
    }
}

/// A class's only constructor, or the fields that Lombok makes one for.
fn given_at_construction<'run, 'a>(
    annotated: &Annotated<'run, 'a>,
    class: Declaration<'run, 'a>,
) -> Vec<SymbolId> {
    let has = |name: &str| class.decorator(&format!("lombok.{name}")).is_some();
    let (takes_all, takes_final) =
        (has("AllArgsConstructor"), has("RequiredArgsConstructor") || has("Data"));
    let mut constructors = class.parts();
    constructors.retain(|part| {
        part.symbol().is_some_and(|it| annotated.definition(it).kind == Kind::Constructor)
    });
    if constructors.is_empty() {
        let is_final = |field| has_modifier(field, "final") || has("experimental.FieldDefaults");
        let is_given = |&field: &Declaration<'run, 'a>| {
            let is_open = field.is_instance_field() && field.value().is_none();
            is_open
                && (takes_all
                    || takes_final
                        && (is_final(field) || field.decorator("lombok.NonNull").is_some()))
        };
        return class
            .parts()
            .into_iter()
            .filter(is_given)
            .filter_map(Declaration::symbol)
            .collect();
    }
    constructors
        .iter()
        .filter(|_| constructors.len() == 1)
        .filter_map(|only| only.symbol())
        .collect()
}

impl<'run, 'a> Container<'_, 'run, 'a> {
    /// The types of a function's parameters and of its result, or that of a field.
    fn types(&self, symbol: SymbolId) -> (&'a [TermIndex], TermIndex) {
        let (facts, yields) = (
            self.annotated.run.binder().project().facts(symbol.file),
            self.annotated.definition(symbol).yields,
        );
        match facts.term(yields) {
            Term::Function { parameters, result } => (facts.list(parameters), result),
            _ => (&[], yields),
        }
    }

    fn class_of(&self, value: Value) -> Option<(Class, Types)> {
        let binder = self.annotated.run.binder();
        match value {
            Value::Instance(class, arguments) => Some((Class::Own(class), arguments)),
            Value::Outside { arguments, .. } => {
                Some((Class::Outside(binder.path_of(value)?), arguments))
            }
            _ => None,
        }
    }

    fn add(&mut self, bean: SymbolId, made: Value) {
        let (binder, mut all) = (self.annotated.run.binder(), Vec::new());
        match made {
            Value::Instance(class, _) if !class.file.is_stub() => {
                for owner in self.annotated.run.lineage(class) {
                    all.push((Class::Own(owner), made));
                    let bases = binder
                        .project()
                        .facts(owner.file)
                        .list(self.annotated.definition(owner).bases)
                        .iter();
                    let bases = bases.flat_map(|&base| {
                        binder
                            .evaluate(owner.file, base)
                            .and_then(|it| binder.instance_of(it))
                            .values
                    });
                    all.extend(
                        bases
                            .filter(|base| base.is_outside())
                            .filter_map(|base| Some((self.class_of(base)?.0, base))),
                    );
                }
            }
            Value::Outside { .. } => {
                all.extend(self.class_of(made).map(|(class, _)| (class, made)))
            }
            _ => {}
        }
        all.into_iter()
            .for_each(|(class, made)| self.beans.entry(class).or_default().push((bean, made)));
    }

    /// The beans for a field or a parameter. `around` is that, and the declaration that it is part of.
    fn fill(&self, wanted: Value, around: [Declaration<'run, 'a>; 2]) -> Vec<SymbolId> {
        let Some((class, arguments)) = self.class_of(wanted) else { return Vec::new() };
        let name = match &class {
            Class::Own(stub) if stub.file.is_stub() => self.annotated.name(*stub).to_owned(),
            Class::Own(_) => String::new(),
            Class::Outside(path) => path.replacen("javax.", "jakarta.", 1),
        };
        let Some(&(_, takes_all)) = HOLDERS.iter().find(|(holder, _)| *holder == name) else {
            return self.choose(wanted, around, false);
        };
        let held = self.annotated.run.binder().types(arguments).last().cloned().unwrap_or_default();
        held.values.into_iter().flat_map(|held| self.choose(held, around, takes_all)).collect()
    }

    fn choose(
        &self,
        wanted: Value,
        around: [Declaration<'run, 'a>; 2],
        takes_all: bool,
    ) -> Vec<SymbolId> {
        let Some((class, arguments)) = self.class_of(wanted) else { return Vec::new() };
        let (point, owner) =
            (around[0], around[1].symbol().and_then(|it| self.annotated.parent(it)));
        let is_candidate = |&&(bean, made): &&(SymbolId, Value)| {
            Some(bean) != owner
                && Some(bean) != around[1].symbol()
                && self.annotated.configuration.sees(point.place().file, bean.file)
                && self.has_arguments(made, &class, arguments)
        };
        let mut beans = sorted(
            self.beans
                .get(&class)
                .into_iter()
                .flatten()
                .filter(is_candidate)
                .map(|it| it.0)
                .collect(),
        );
        let takers = &around[..if self.is_bean_itself(around[1]) { 1 } else { 2 }];
        let asked: Vec<String> = takers
            .iter()
            .filter(|_| !beans.is_empty())
            .flat_map(|&it| self.qualifiers(it))
            .collect();
        beans.retain(|&bean| {
            asked.is_empty() || self.names(bean).iter().any(|name| asked.contains(name))
        });
        if beans.len() > 1 && !takes_all {
            let is_primary = |bean: &SymbolId| self.primary.binary_search(bean).is_ok();
            let is_named =
                |bean: &SymbolId| self.names(*bean).iter().any(|name| name == point.name());
            let by_name_first =
                self.annotated.find(around[1], RESOURCE).is_some() && beans.iter().any(is_named);
            if beans.iter().any(is_primary) && !by_name_first {
                beans.retain(is_primary);
            } else if beans.iter().any(is_named) {
                beans.retain(is_named);
            }
        }
        // The code names a bean that is its declared class, and needs no link to it.
        beans.retain(|&bean| class != Class::Own(bean));
        beans
    }

    /// The qualifier on a factory is that of its result, and not of its parameters.
    fn is_bean_itself(&self, taker: Declaration<'run, 'a>) -> bool {
        FACTORIES.iter().any(|path| self.annotated.find(taker, path).is_some())
    }

    /// A `Handler<Paid>` is no `Handler<Sent>`. An argument that is not a plain class fits any.
    fn has_arguments(&self, made: Value, class: &Class, wanted: Types) -> bool {
        let binder = self.annotated.run.binder();
        let given = match class {
            _ if wanted == Types::NONE => return true,
            Class::Own(class) => binder.arguments_as(made, *class),
            Class::Outside(_) => self.class_of(made).map(|(_, arguments)| arguments),
        };
        let only =
            |found: &Found| found.values.first().and_then(|&it| self.class_of(it)).map(|it| it.0);
        let (wanted, given) = (binder.types(wanted), binder.types(given.unwrap_or(Types::NONE)));
        wanted.iter().zip(given.iter()).all(|(wanted, given)| match (only(wanted), only(given)) {
            // The facts do not tell `? extends Event` from `Event`.
            (Some(Class::Own(base)), Some(Class::Own(own))) => {
                base == own || binder.hierarchy().ancestors(own).contains(&base)
            }
            (Some(wanted), Some(given)) => wanted == given,
            _ => true,
        })
    }

    /// The names that qualifiers give, and the qualifiers that are annotations of the repository.
    fn qualifiers(&self, on: Declaration<'run, 'a>) -> Vec<String> {
        let all = QUALIFIERS.iter().filter_map(|path| self.annotated.find(on, path));
        let mut names: Vec<String> =
            all.map(|it| it.text(&["value"]).unwrap_or_else(|| it.shown())).collect();
        names.extend(self.annotated.find(on, RESOURCE).and_then(|it| it.text(&["name"])));
        names
    }

    /// All that a bean answers to.
    fn names(&self, bean: SymbolId) -> Vec<String> {
        let Some(declaration) = self.annotated.run.declaration(bean) else { return Vec::new() };
        let makers = COMPONENTS[..5]
            .iter()
            .chain(&FACTORIES)
            .filter_map(|path| self.annotated.find(declaration, path));
        let mut names: Vec<String> =
            makers.flat_map(|maker| maker.texts(&["value", "name"])).collect();
        names.extend(names.is_empty().then(|| decapitalized(declaration.name())));
        names.extend(self.qualifiers(declaration));
        names
    }
}
