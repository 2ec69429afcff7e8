//! The decorators of a library, seen through those that a project makes of them.

use codelore_facts::SymbolId;
use rustc_hash::FxHashMap;

use crate::javascript::shared::flattened;
use crate::run::{Call, Declaration, Run};

const MOST_DEPTH: u32 = 4;

pub(in crate::javascript) struct Decorators<'run, 'a> {
    /// What the project's decorators have returned, by what they decorate.
    returned: FxHashMap<SymbolId, Vec<Call<'run, 'a>>>,
}

impl<'run, 'a> Decorators<'run, 'a> {
    pub(in crate::javascript) fn new(run: &'run Run<'a>) -> Self {
        let mut returned = FxHashMap::<_, Vec<_>>::default();
        for call in run.all_calls() {
            if let Some(target) = call.decorated().and_then(|target| target.symbol()) {
                returned.entry(target).or_default().push(call);
            }
        }
        Decorators { returned }
    }

    pub(in crate::javascript) fn of(&self, target: Declaration<'run, 'a>) -> Vec<Call<'run, 'a>> {
        let logged = target.symbol().and_then(|symbol| self.returned.get(&symbol));
        let logged = logged.map_or(&[][..], Vec::as_slice);
        let mut all = Vec::new();
        for decorator in target.decorators() {
            let maker = decorator.callee().symbol();
            // It was entered with its arguments if those matter.
            let entered =
                logged.iter().find(|call| maker.is_some() && call.place().symbol() == maker);
            let inner = || decorator.callee().result()?.call();
            expand(entered.copied().or_else(inner).unwrap_or(decorator), MOST_DEPTH, &mut all);
        }
        all
    }

    pub(in crate::javascript) fn find(
        &self,
        target: Declaration<'run, 'a>,
        path: &str,
    ) -> Option<Call<'run, 'a>> {
        self.of(target).into_iter().find(|decorator| decorator.is(path))
    }
}

fn expand<'run, 'a>(decorator: Call<'run, 'a>, depth: u32, all: &mut Vec<Call<'run, 'a>>) {
    if depth == 0 || !decorator.is("@nestjs/common.applyDecorators") {
        return all.push(decorator);
    }
    let parts = flattened(&decorator.arguments()).into_iter().rev();
    parts.filter_map(|part| part.call()).for_each(|part| expand(part, depth - 1, all));
}
