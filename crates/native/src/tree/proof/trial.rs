//! Chooses the tree for a proof.
//!
//! A tree that is quick to search may be slow to check, so each is tried first, in turns, and without writing. The trial
//! also shows which orbits the winner skips. Those must be settled before anything is derived that is not symmetric itself.

use gridproof_program::Limit;

use crate::problem::Problem;
use crate::problem::index::Index;
use crate::proof::Unproved;
use crate::search::AnyTree;
use crate::search::advance;
use crate::search::journal::Event;
use crate::search::orbits::{Breaker, Orbits};
use crate::symmetry::Symmetries;
use crate::thresholds::{SPARE_SYMMETRY_CHECKING, TRIAL_WEIGHT, WORK_PER_SLICE};
use crate::tree::plan::Planner;

/// About the checker's nanoseconds for a node, for a row in a sum, and for each term of that row.
const CHECKING_PER_NODE: u64 = 5_000;
const CHECKING_PER_ROW: u64 = 300;
const CHECKING_PER_TERM: u64 = 40;

struct Trial<'a> {
    /// Its place among the planner's trees, and the depth to which it uses symmetry.
    kind: (usize, usize),
    tree: AnyTree<'a>,
    orbits: Orbits<'a>,
    /// The checker's time for its sums and nodes so far.
    checking: u64,
    has_shallower_rival: bool,
}

impl Trial<'_> {
    /// Each clause is checked against the whole problem, and against all clauses before it.
    fn symmetry_checking(&self, index: &Index<'_>) -> u64 {
        let clauses = self.orbits.clauses.len() as u64;
        clauses * (CHECKING_PER_TERM * index.size() + CHECKING_PER_NODE * clauses / 2)
    }

    fn cost(&self, index: &Index<'_>) -> u64 {
        TRIAL_WEIGHT * self.tree.work() + self.checking + self.symmetry_checking(index)
    }
}

/// A tree at its root, and the clauses that its use of symmetry needs.
pub(super) fn cheapest_tree<'a>(
    mut planner: Planner<'a, '_>,
    symmetries: &'a Symmetries,
    limit: i64,
) -> Result<(AnyTree<'a>, Vec<Breaker<'a>>), Unproved> {
    let (index, request, trees) = (planner.index, planner.request, planner.all_trees());
    let mut fresh_tree = |(at, depth)| {
        planner.stabiliser.depth = depth;
        planner.all_trees().swap_remove(at)
    };
    let begin = |kind: (usize, usize), tree| Trial {
        kind,
        tree,
        orbits: Orbits::new(symmetries, kind.1),
        checking: 0,
        has_shallower_rival: false,
    };
    let mut trials: Vec<_> =
        (0..).zip(trees).map(|(at, tree)| begin((at, usize::MAX), tree)).collect();
    while !request.should_stop()
        && let Some(trial) = trials.iter_mut().min_by_key(|trial| trial.cost(index))
    {
        let (events, is_done) = advance(trial.tree.as_mut(), limit, WORK_PER_SLICE)?;
        trial.checking +=
            events.iter().map(|event| checking_time(index.problem, event)).sum::<u64>();
        events.iter().for_each(|event| trial.orbits.follow(event));
        if is_done {
            return Ok((fresh_tree(trial.kind), std::mem::take(&mut trial.orbits.clauses)));
        }
        let shallower = (trial.kind.0, trial.orbits.deepest);
        if trial.symmetry_checking(index) > SPARE_SYMMETRY_CHECKING + trial.checking
            && shallower.1 > 0
            && !std::mem::replace(&mut trial.has_shallower_rival, true)
        {
            trials.push(begin(shallower, fresh_tree(shallower)));
        }
    }
    Err(Unproved::Stopped(Limit::Time))
}

fn checking_time(problem: &Problem, event: &Event) -> u64 {
    match event {
        Event::Hint(id) | Event::Row(id, _) | Event::RoundedRow(id, ..) => {
            CHECKING_PER_ROW
                + CHECKING_PER_TERM * problem.constraint(*id as usize).lits.len() as u64
        }
        Event::Sum(_) => CHECKING_PER_TERM * problem.num_vars() as u64,
        Event::Decided(_) | Event::Forgotten(_) | Event::Cut(_) => 0,
        _ => CHECKING_PER_NODE,
    }
}
