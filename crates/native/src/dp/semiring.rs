//! What a state carries besides its cost: the way back to one solution, or the number of them.

use num_bigint::BigUint;

use super::table::Table;

pub(super) trait Semiring: Default {
    type Mark: Clone + Send + Sync;

    /// Whether every optimal solution must survive, which rules out dominance and repairs.
    const KEEPS_ALL: bool;

    /// The mark of no variables, or of one that is false.
    fn blank() -> Self::Mark;

    /// The mark of one variable that is true.
    fn chosen(var: usize) -> Self::Mark;

    /// The mark of two states together.
    fn pair(one: &Self::Mark, other: &Self::Mark) -> Self::Mark;

    /// Another way to reach a state at the same cost.
    fn add(mark: &mut Self::Mark, another: impl FnOnce() -> Self::Mark);

    /// Readies the mark of a state that survived its join for the next join.
    fn seal(&mut self, _mark: &mut Self::Mark) {}

    /// Frees what only the marks of dropped states needed, once that may be `slack` links. These tables are all that stand.
    fn collect_garbage(&mut self, _tables: &mut [Option<Table<Self::Mark>>], _slack: usize) {}

    fn bytes(&self) -> usize {
        0
    }
}

const NOTHING: u32 = u32::MAX;
const VARIABLE: u32 = 1 << 31;

/// Sets of true variables that share their subsets. A link is nothing, a variable, or a pair of links.
#[derive(Default)]
pub(super) struct Trail {
    pub pairs: Vec<[u32; 2]>,
    /// How many of them the latest collection kept.
    kept: usize,
}

impl Trail {
    pub fn read(&self, mark: [u32; 2], values: &mut [bool]) {
        let mut links = mark.to_vec();
        while let Some(link) = links.pop() {
            match link {
                NOTHING => {}
                VARIABLE.. => values[(link - VARIABLE) as usize] = true,
                _ => links.extend(self.pairs[link as usize]),
            }
        }
    }
}

impl Semiring for Trail {
    /// Two links, of which a sealed mark uses only the first.
    type Mark = [u32; 2];

    const KEEPS_ALL: bool = false;

    fn blank() -> Self::Mark {
        [NOTHING; 2]
    }

    fn chosen(var: usize) -> Self::Mark {
        [VARIABLE + var as u32, NOTHING]
    }

    #[inline]
    fn pair(one: &Self::Mark, other: &Self::Mark) -> Self::Mark {
        [one[0].min(other[0]), one[0].max(other[0])]
    }

    fn add(_: &mut Self::Mark, _: impl FnOnce() -> Self::Mark) {}

    #[inline]
    fn seal(&mut self, mark: &mut Self::Mark) {
        if mark[1] != NOTHING {
            self.pairs.push(*mark);
            *mark = [self.pairs.len() as u32 - 1, NOTHING];
        }
    }

    fn collect_garbage(&mut self, tables: &mut [Option<Table<Self::Mark>>], slack: usize) {
        if self.pairs.len() < 2 * self.kept + slack {
            return;
        }
        const UNUSED: u32 = u32::MAX;
        let mut places = vec![UNUSED; self.pairs.len()];
        let keep =
            |places: &mut [u32], link: u32| places.get_mut(link as usize).map(|place| *place = 0);
        tables
            .iter()
            .flatten()
            .flat_map(|table| &table.states)
            .for_each(|state| _ = keep(&mut places, state.mark[0]));
        // A pair links only to earlier ones.
        for at in (0..self.pairs.len()).rev() {
            if places[at] != UNUSED {
                self.pairs[at].iter().for_each(|&link| _ = keep(&mut places, link));
            }
        }
        let moved = |places: &[u32], link: u32| places.get(link as usize).copied().unwrap_or(link);
        self.kept = 0;
        for at in 0..self.pairs.len() {
            if places[at] != UNUSED {
                self.pairs[self.kept] = self.pairs[at].map(|link| moved(&places, link));
                places[at] = self.kept as u32;
                self.kept += 1;
            }
        }
        self.pairs.truncate(self.kept);
        for state in tables.iter_mut().flatten().flat_map(|table| &mut table.states) {
            state.mark[0] = moved(&places, state.mark[0]);
        }
    }

    fn bytes(&self) -> usize {
        // Links would run into the variables' numbers.
        if self.pairs.len() > VARIABLE as usize / 2 {
            return usize::MAX / 2;
        }
        self.pairs.len() * size_of::<[u32; 2]>()
    }
}

/// Counts the cheapest ways to each state.
#[derive(Default)]
pub(super) struct Counting;

impl Semiring for Counting {
    type Mark = BigUint;

    const KEEPS_ALL: bool = true;

    fn blank() -> BigUint {
        1_u8.into()
    }

    fn chosen(_: usize) -> BigUint {
        Self::blank()
    }

    fn pair(one: &BigUint, other: &BigUint) -> BigUint {
        one * other
    }

    fn add(mark: &mut BigUint, another: impl FnOnce() -> BigUint) {
        *mark += another();
    }
}
