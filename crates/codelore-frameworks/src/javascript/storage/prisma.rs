//! What the Prisma client reads and writes. Its models come from the schema file.

use super::registry;
use crate::accesses::Verbs;
use crate::findings::Findings;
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

pub(in crate::javascript) const RULE: Rule =
    Rule { watch: Watch { packages: &["@prisma/client"], ..Watch::NOTHING }, apply };

fn apply(run: &Run<'_>, in_files: &Findings, found: &mut Findings) {
    let models = in_files.entities.iter().enumerate().filter(|(_, it)| it.framework == "Prisma");
    let members = models.filter_map(|(index, model)| {
        let (first, rest) = model.name.split_at_checked(1)?;
        Some((first.to_lowercase() + rest, index))
    });
    for (index, access) in registry::accesses(run, &VERBS, &members.collect()) {
        found.accesses.push((in_files.entities[index].name.clone(), access));
    }
}
