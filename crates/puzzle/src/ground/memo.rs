//! The values of the loops in `let`s, each worked out once for a board and its inputs.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Pass;
use super::budget::Grounded;
use crate::model::Memo;

/// The table starts afresh when its keys have so many numbers together, which bounds its memory.
const MOST_NUMBERS: usize = 1 << 19;

#[derive(Default)]
pub(super) struct Memos {
    values: FxHashMap<SmallVec<[i64; 4]>, i64>,
    numbers: usize,
}

impl Pass<'_> {
    pub fn memoized(
        &mut self,
        memo: &Memo,
        work: impl FnOnce(&mut Self) -> Grounded<i64>,
    ) -> Grounded<i64> {
        let mut key = SmallVec::from_iter(memo.id.map(|part| part as i64));
        for input in &memo.numbers {
            // The loop may guard what it reads, so only the loop can tell whether this is a fault.
            let Ok(number) = self.number(input) else { return work(self) };
            key.push(number);
        }
        for &group in &memo.groups {
            key.extend(self.tables.scope.cells(group).iter().map(|cell| cell.0.into()).chain([-1]));
        }
        self.budget.spend(key.len())?;
        if let Some(&value) = self.memos.values.get(&key) {
            return Ok(value);
        }
        let value = work(self)?;
        if self.memos.numbers > MOST_NUMBERS {
            self.memos = Memos::default();
        }
        self.memos.numbers += key.len();
        self.memos.values.insert(key, value);
        Ok(value)
    }
}
