//! What may lead to what while a test runs, and which of many starts arrive somewhere.

use rayon::prelude::*;

pub(super) type Node = u32;

/// Whoever has come to `from`, and to `gate` if there is one, may come to `to`.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) from: Node,
    pub(super) to: Node,
    /// It is `from` where there is none.
    pub(super) gate: Node,
    /// Whether only the lack of any other way to `to` speaks for it.
    pub(super) is_guess: bool,
}

#[derive(Default)]
pub(super) struct Steps(pub(super) Vec<Step>);

impl Steps {
    pub(super) fn add(&mut self, from: Node, to: Node) {
        self.gated([from, from], to);
    }

    pub(super) fn gated(&mut self, [from, gate]: [Node; 2], to: Node) {
        self.0.push(Step { from, to, gate, is_guess: false });
    }

    pub(super) fn guess(&mut self, [from, gate]: [Node; 2], to: Node) {
        self.0.push(Step { from, to, gate, is_guess: true });
    }
}

/// For each node, a list of pairs of nodes.
struct Lists {
    starts: Vec<u32>,
    pairs: Vec<[Node; 2]>,
}

impl Lists {
    fn new(count: usize, entries: impl Iterator<Item = (Node, [Node; 2])> + Clone) -> Lists {
        let mut starts = vec![0_u32; count + 2];
        entries.clone().for_each(|(node, _)| starts[node as usize + 2] += 1);
        (2..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut pairs = vec![[0; 2]; starts[count + 1] as usize];
        for (node, pair) in entries {
            let next = &mut starts[node as usize + 1];
            pairs[*next as usize] = pair;
            *next += 1;
        }
        Lists { starts, pairs }
    }

    /// Each step under both of its conditions, as the other one and where it leads.
    fn forward(count: usize, steps: impl Iterator<Item = Step> + Clone) -> Lists {
        let gated = steps.clone().filter(|step| step.gate != step.from);
        let entries = steps.map(|step| (step.from, [step.gate, step.to]));
        Lists::new(count, entries.chain(gated.map(|step| (step.gate, [step.from, step.to]))))
    }

    fn of(&self, node: Node) -> &[[Node; 2]] {
        &self.pairs[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }
}

pub(super) struct Graph {
    pub(super) count: usize,
    pub(super) steps: Vec<Step>,
}

const WORDS: usize = 4;
/// One bit for each of the starts that are followed together.
type Bits = [u64; WORDS];

impl Graph {
    /// By start, which is a set of nodes: if it can come to any of `ends`, roughly in how many steps.
    pub(super) fn arrivals(&self, starts: &[Vec<Node>], ends: &[Node]) -> Vec<Option<u32>> {
        if ends.is_empty() {
            return vec![None; starts.len()];
        }
        let before =
            Lists::new(self.count, self.steps.iter().map(|it| (it.to, [it.from, it.gate])));
        let ((numbers, count), distances) =
            rayon::join(|| self.numbered(&before, ends), || self.distances(&before, ends));
        let number = |node: Node| Some(numbers[node as usize]).filter(|&it| it != Node::MAX);
        let steps = self.steps.iter().filter_map(|step| {
            let (to, from, gate) = (number(step.to)?, number(step.from)?, number(step.gate)?);
            Some(Step { from, to, gate, ..*step })
        });
        let steps: Vec<Step> = steps.collect();
        let next = Lists::forward(count, steps.iter().copied());
        let follow = |starts: &[Vec<Node>]| {
            let mut bits = vec![Bits::default(); count];
            for (at, start) in starts.iter().enumerate() {
                for node in start.iter().filter_map(|&node| number(node)) {
                    bits[node as usize][at / 64] |= 1 << (at % 64);
                }
            }
            spread(&next, &mut bits);
            let at_ends = ends.iter().filter_map(|&end| Some(bits[number(end)? as usize]));
            let all = at_ends.fold(Bits::default(), |a, b| std::array::from_fn(|i| a[i] | b[i]));
            (0..starts.len()).map(move |at| all[at / 64] >> (at % 64) & 1 == 1)
        };
        let arrives: Vec<bool> = starts.par_chunks(64 * WORDS).flat_map_iter(follow).collect();
        let nearest = |start: &Vec<Node>| start.iter().map(|&node| distances[node as usize]).min();
        starts
            .iter()
            .zip(arrives)
            .map(|(start, arrives)| nearest(start).filter(|_| arrives))
            .collect()
    }

    /// By node, as if either condition of a step were enough.
    fn distances(&self, before: &Lists, ends: &[Node]) -> Vec<u32> {
        let mut distances = vec![u32::MAX; self.count];
        ends.iter().for_each(|&end| distances[end as usize] = 0);
        let mut pending: std::collections::VecDeque<Node> = ends.iter().copied().collect();
        while let Some(node) = pending.pop_front() {
            for &earlier in before.of(node).as_flattened() {
                if distances[earlier as usize] == u32::MAX {
                    distances[earlier as usize] = distances[node as usize] + 1;
                    pending.push_back(earlier);
                }
            }
        }
        distances
    }

    /// By node: whether the starts, taken as one, come to it with no guess.
    pub(super) fn reached_without_guesses(&self, starts: &[Vec<Node>]) -> Vec<bool> {
        let next = Lists::forward(self.count, self.steps.iter().copied().filter(|it| !it.is_guess));
        let (mut is_reached, mut pending) = (vec![false; self.count], starts.concat());
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut is_reached[node as usize], true) {
                let open = next.of(node).iter().filter(|[gate, _]| is_reached[*gate as usize]);
                pending.extend(open.map(|[_, to]| to));
            }
        }
        is_reached
    }

    /// Numbers the nodes that matter to `ends`, each after those that lead to it as far as loops
    /// allow, and says how many there are. The others get `Node::MAX`.
    fn numbered(&self, before: &Lists, ends: &[Node]) -> (Vec<Node>, usize) {
        let (mut numbers, mut is_seen) = (vec![Node::MAX; self.count], vec![false; self.count]);
        let mut pending: Vec<(Node, bool)> = ends.iter().map(|&end| (end, false)).collect();
        let mut count = 0;
        while let Some((node, is_finished)) = pending.pop() {
            if is_finished {
                numbers[node as usize] = count;
                count += 1;
            } else if !std::mem::replace(&mut is_seen[node as usize], true) {
                pending.push((node, true));
                let new =
                    before.of(node).as_flattened().iter().filter(|&&it| !is_seen[it as usize]);
                pending.extend(new.map(|&it| (it, false)));
            }
        }
        (numbers, count as usize)
    }
}

/// Sweeps in the order of the nodes until nothing changes. Only a step that leads back needs another.
fn spread(next: &Lists, bits: &mut [Bits]) {
    let mut is_due: Vec<bool> = bits.iter().map(|it| *it != Bits::default()).collect();
    while let Some(first) = is_due.iter().position(|&it| it) {
        for node in first..bits.len() {
            if !std::mem::take(&mut is_due[node]) {
                continue;
            }
            for &[gate, to] in next.of(node as Node) {
                let (own, gate, old) = (bits[node], bits[gate as usize], bits[to as usize]);
                let new: Bits = std::array::from_fn(|i| old[i] | own[i] & gate[i]);
                if new != old {
                    (bits[to as usize], is_due[to as usize]) = (new, true);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 32, ..Default::default() })]

        #[test]
        fn many_starts_arrive_where_each_does_alone(
            steps in prop::collection::vec((0..24_u32, 0..24_u32, prop::option::of(0..24_u32)), 0..50),
            starts in prop::collection::vec(prop::collection::vec(0..24_u32, 0..3), 0..300),
            end in 0..24_u32,
        ) {
            let step = |(from, to, gate): (_, _, Option<_>)| Step { from, to, gate: gate.unwrap_or(from), is_guess: false };
            let graph = Graph { count: 24, steps: steps.into_iter().map(step).collect() };
            let alone = |start: &Vec<Node>| graph.reached_without_guesses(std::slice::from_ref(start))[end as usize];
            let together: Vec<bool> = graph.arrivals(&starts, &[end]).iter().map(Option::is_some).collect();
            prop_assert_eq!(together, starts.iter().map(alone).collect::<Vec<_>>());
        }
    }
}
