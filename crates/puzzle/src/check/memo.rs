//! The referee's own memory of the loops in `let`s. It lasts for one verdict.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::evaluate::{Evaluator, Scope};
use super::groups;
use crate::board::Cell;
use crate::model::Memo;

/// With more than this in it, all is forgotten.
const MOST_BYTES: usize = 8 << 20;

/// A loop's id, its numbers, and its groups of cells.
type Question = ([usize; 2], SmallVec<[i128; 2]>, Vec<Vec<Cell>>);

#[derive(Default)]
pub(super) struct Answers {
    known: FxHashMap<Question, i128>,
    bytes: usize,
    pub divisions: FxHashMap<groups::Question, Rc<groups::Division>>,
}

impl Evaluator<'_> {
    pub fn recall(
        &mut self,
        memo: &Memo,
        scope: &Scope<'_>,
        find: impl FnOnce(&mut Self) -> i128,
    ) -> i128 {
        let numbers = memo.numbers.iter().map(|it| self.compound_value(it, scope)).collect();
        let groups = memo.groups.iter().map(|&it| scope.get(it).cells.to_vec()).collect();
        let question: Question = (memo.id, numbers, groups);
        if let Some(&answer) = self.answers.known.get(&question) {
            return answer;
        }
        let answer = find(self);
        if self.answers.bytes > MOST_BYTES {
            self.answers = Answers::default();
        }
        let cells: usize = question.2.iter().map(|group| size_of_val(&group[..])).sum();
        self.answers.bytes += size_of::<Question>() + size_of_val(&question.1[..]) + cells;
        self.answers.known.insert(question, answer);
        answer
    }
}
