//! What a state carries besides its cost: the way back to one solution, or the number of them.

use num_bigint::BigUint;

pub(super) trait Semiring: Default {
    type Mark: Clone;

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
