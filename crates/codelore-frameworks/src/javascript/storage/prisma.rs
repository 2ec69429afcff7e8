//! What the Prisma client reads and writes. Its models come from the schema file.

use codelore_facts::Op;

use super::registry;
use crate::accesses::Verbs;
use crate::application::{Topic, UNKNOWN_PART};
use crate::findings::Findings;
use crate::javascript::written;
use crate::rule::Rule;
use crate::run::{Run, Watch};

const VERBS: Verbs = Verbs {
    packages: &["@prisma/", ".prisma/", "nestjs-prisma"],
    reads: &[
        "findMany",
        "findFirst",
        "findFirstOrThrow",
        "findUnique",
        "findUniqueOrThrow",
        "findOne",
        "count",
        "aggregate",
        "groupBy",
    ],
    writes: &[
        "create",
        "createMany",
        "createManyAndReturn",
        "update",
        "updateMany",
        "updateManyAndReturn",
        "upsert",
        "delete",
        "deleteMany",
    ],
};

const RAW: &[&str] = &["$queryRaw", "$queryRawUnsafe", "$executeRaw", "$executeRawUnsafe"];

pub(in crate::javascript) const RULE: Rule =
    Rule { watch: Watch { packages: &["@prisma/client", "prisma"], ..Watch::NOTHING }, apply };

fn apply(run: &Run<'_>, in_files: &Findings, found: &mut Findings) {
    let models = in_files.entities.iter().enumerate().filter(|(_, it)| it.framework == "Prisma");
    let members = models.filter_map(|(index, model)| {
        let (first, rest) = model.name.split_at_checked(1)?;
        Some((first.to_lowercase() + rest, index))
    });
    for (index, access) in registry::accesses(run, &VERBS, &members.collect()) {
        found.accesses.push((in_files.entities[index].name.clone(), access));
    }
    for file in registry::own_scripts(run, |facts| facts.names().any(|name| RAW.contains(&name))) {
        let script = run.script(file);
        for (call, _) in written::calls(script).filter(|&(_, it)| RAW.contains(&script.text(it))) {
            let Some(&given) = script.children(call).get(1) else { continue };
            // The statement may have the tag `Prisma.sql`.
            let tagged =
                script.children(given).get(1).filter(|_| script.node(given).op == Op::Call);
            let place = run.place_in_script(file, call);
            match written::text(script, *tagged.unwrap_or(&given)) {
                unknown if unknown == UNKNOWN_PART => {
                    found.not_followed(Topic::Entities, "SQL that is not known", place)
                }
                statement => found.statements.push((statement, place)),
            }
        }
    }
}
