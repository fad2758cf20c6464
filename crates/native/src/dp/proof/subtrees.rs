//! States of the smaller side of a join as a binary tree, so that one step rules out many of its states beside a state of the other.

use super::Mark;
use crate::dp::forest::Joined;
use crate::dp::table::{Key, State};

/// Some states of the smaller table. As in the join's own trie, they are sorted by their shared fields, and then by waste.
#[derive(Clone, Copy)]
pub(super) struct Subtree {
    /// The bits that every shared key below has, and that some has.
    pub all: Key,
    pub any: Key,
    pub least_waste: i64,
    pub below: Below,
}

#[derive(Clone, Copy)]
pub(super) enum Below {
    State(usize),
    Halves([usize; 2]),
}

/// What becomes of a subtree beside one state of the larger table.
#[derive(Clone, Copy)]
pub(super) enum Fate {
    Divided,
    /// It clashes with the state, or wastes too much.
    RuledOut,
    /// Its one state pairs with that one, with this result unless their partitions clash.
    Paired {
        key: Key,
        cost: i64,
        waste: i64,
    },
}

/// A state's shared key, its waste and its place.
pub(super) type Item = (Key, i64, usize);

/// Appends the subtrees of some sorted states, each after its halves, and returns the root.
pub(super) fn grow(sorted: &[Item], all: &mut Vec<Subtree>) -> usize {
    let ((key, least_waste, state), last) = (sorted[0], sorted[sorted.len() - 1].0);
    let mut subtree = Subtree { all: key, any: key, least_waste, below: Below::State(state) };
    if sorted.len() > 1 {
        let by_bit = |bit| sorted.partition_point(|item| item.0 >> bit & 1 == 0);
        let (low, high) =
            sorted.split_at((key ^ last).checked_ilog2().map_or(sorted.len() / 2, by_bit));
        let halves = [grow(low, all), grow(high, all)];
        let [low, high] = halves.map(|at| all[at]);
        let least_waste = low.least_waste.min(high.least_waste);
        let below = Below::Halves(halves);
        subtree = Subtree { all: low.all & high.all, any: low.any | high.any, least_waste, below };
    }
    all.push(subtree);
    all.len() - 1
}

/// Shows `visit` the fates beside `state`, each subtree before its halves. Unless `is_nested`, only single states are ruled out.
pub(super) fn walk(
    join: &Joined<'_, Mark>,
    (subtrees, root): (&[Subtree], Option<usize>),
    state: &State<Mark>,
    is_nested: bool,
    mut visit: impl FnMut(usize, Fate),
) {
    let Joined { sides: [_, small], seam, gap } = *join;
    let (shared, own) = (seam.shared_key(0, state.key), seam.own[0].apply(state.key));
    let mut waiting = smallvec::SmallVec::<[usize; 32]>::from_iter(root);
    while let Some(at) = waiting.pop() {
        let Subtree { all, any, least_waste, below } = subtrees[at];
        let spare = gap - state.waste - least_waste;
        let waste = (spare >= 0).then(|| seam.least_waste(shared, all, any, spare)).flatten();
        let fate = match below {
            Below::Halves(_) if is_nested && waste.is_none() => Fate::RuledOut,
            Below::Halves(halves) => {
                waiting.extend(halves);
                Fate::Divided
            }
            Below::State(other) => {
                let (other, met) =
                    (&small.states[other], waste.and_then(|waste| seam.meet(shared, all, waste)));
                met.filter(|met| met.waste <= spare).map_or(Fate::RuledOut, |met| Fate::Paired {
                    key: own | met.key | seam.own[1].apply(other.key),
                    cost: state.cost + met.cost + other.cost,
                    waste: state.waste + met.waste + other.waste,
                })
            }
        };
        visit(at, fate);
    }
}
