//! One step of a sweep: from a state to those that follow it.
//!
//! A step names no variable, row or node, but only places in the keys. So it equals the step one row of a board later.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::bits::Field;
use super::groups::{GraphStep, Groups};
use super::rows::{Choice, Choices, RowStep};

/// Beyond so many, the remembered choices are more trouble than they save.
const MOST_REMEMBERED: usize = 1 << 16;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Step {
    /// Those of a key before it, and after.
    pub words: [usize; 2],
    /// Stretches of the key that only move.
    pub moves: Vec<[Field; 2]>,
    /// The bits that `rows` reads.
    pub mask: Vec<u64>,
    pub rows: RowStep,
    pub graphs: Vec<GraphStep>,
}

/// What one thread needs for one step.
#[derive(Default)]
pub(super) struct Scratch {
    remembered: FxHashMap<Box<[u64]>, Range<usize>>,
    choices: Choices,
    groups: Groups,
    keys: [Vec<u64>; 3],
}

impl Step {
    #[inline]
    pub fn follow(
        &self,
        key: &[u64],
        scratch: &mut Scratch,
        mut visit: impl FnMut(&[u64], Choice),
    ) {
        let (Scratch { remembered, choices, groups, keys: [read, moved, next] }, words) =
            (scratch, self.words[1]);
        read.clear();
        read.extend(key.iter().zip(&self.mask).map(|(word, mask)| word & mask));
        let range = remembered.get(&read[..]).cloned().unwrap_or_else(|| {
            if choices.all.len() + remembered.len() > MOST_REMEMBERED {
                (*remembered, *choices) = Default::default();
            }
            let start = choices.all.len();
            self.rows.choose(key, words, choices);
            remembered.entry(read[..].into()).or_insert(start..choices.all.len()).clone()
        });
        moved.clear();
        moved.resize(words, 0);
        self.moves.iter().for_each(|[from, to]| to.put(moved, from.get(key)));
        for at in range {
            let choice = choices.all[at];
            next.clear();
            next.extend(moved.iter().zip(&choices.words[at * words..]).map(|(old, new)| old | new));
            if self.graphs.iter().all(|graph| graph.apply(groups, (key, choice.values), next)) {
                visit(next, choice);
            }
        }
    }
}
