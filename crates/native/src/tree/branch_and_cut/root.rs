//! The root of branch and cut: the linear relaxation, and rounds of cuts while they raise its bound.

use super::pool::Pool;
use super::separation::Separator;
use crate::problem::index::Index;
use crate::problem::{Lit, Problem};
use crate::simplex::{Simplex, Status};
use crate::thresholds::WORK_PER_SLICE;
use crate::tree::state::State;

/// A round that gains less than this share of all before it is fruitless, and so many of those in a row are the last.
const LEAST_GAIN: f64 = 0.05;
const FRUITLESS_ROUNDS: u32 = 2;
const MOST_ROUNDS: u32 = 30;

pub(super) struct Root {
    pub pool: Pool,
    pub simplex: Simplex,
    first_cut: usize,
    /// The objective after each round.
    objectives: Vec<f64>,
    fruitless: u32,
    pub work: u64,
    /// That of the first relaxation.
    solving_work: u64,
}

impl Root {
    pub fn new(problem: &Problem, memory: usize) -> Self {
        let pool = Pool::new(problem);
        let simplex = Simplex::new(&pool.problem, |_| None, |_| true, memory);
        let first_cut = problem.num_constraints();
        Self {
            pool,
            simplex,
            first_cut,
            objectives: Vec::new(),
            fruitless: 0,
            work: 0,
            solving_work: 0,
        }
    }

    /// Takes a slice of pivots.
    pub fn optimise(&mut self, target: f64) -> Status {
        let status = self.simplex.optimise(target, u64::MAX, 2 * WORK_PER_SLICE);
        self.work += self.simplex.take_work();
        status
    }

    /// Adds a round of cuts to the solved relaxation, unless those have stopped paying.
    pub fn cut(&mut self) -> bool {
        let objective = self.simplex.objective();
        if let [first, .., last] | [first @ last] = self.objectives[..] {
            self.fruitless = if objective - last <= LEAST_GAIN * (objective - first) + 1e-9 {
                self.fruitless + 1
            } else {
                0
            };
        } else {
            self.solving_work = self.work;
        }
        self.objectives.push(objective);
        if self.fruitless == FRUITLESS_ROUNDS || self.objectives.len() > MOST_ROUNDS as usize {
            return false;
        }
        let point = self.simplex.point().map(|(_, value)| value.clamp(0.0, 1.0)).collect();
        let (mut separator, problem) = (Separator::new(point), &self.pool.problem);
        (0..self.first_cut).for_each(|id| separator.round_row(problem, id));
        separator.round_basis(
            problem,
            &mut self.simplex,
            self.solving_work / 4 + 3 * WORK_PER_SLICE,
        );
        self.drop_slack_cuts();
        let taken = separator.select(&mut self.pool);
        self.work += separator.work + self.simplex.take_work();
        self.simplex = self.simplex.carried(
            &self.pool.problem,
            |_| None,
            |id| self.pool.is_needed[id],
            |id| id,
        );
        taken > 0
    }

    /// The rows of the simplex are needed, but for the cuts that are not tight.
    pub fn drop_slack_cuts(&mut self) {
        for (id, twin, is_tight) in self.simplex.rows() {
            let is_needed = is_tight || id < self.first_cut;
            [id].into_iter().chain(twin).for_each(|id| self.pool.is_needed[id] = is_needed);
        }
    }

    /// That before the cuts, and with them.
    pub fn objectives(&self) -> [f64; 2] {
        [
            self.objectives.first().copied().unwrap_or(self.simplex.objective()),
            self.simplex.objective(),
        ]
    }

    pub fn num_cuts(&self) -> usize {
        self.pool.is_needed[self.first_cut..].iter().filter(|&&is_needed| is_needed).count()
    }

    /// The simplex for the problem of the needed rows.
    pub fn simplex_for(&self, index: &Index<'_>) -> Simplex {
        let (mut state, problem) = (State::new(index, true), index.problem);
        let _ = state.reset() && state.propagate();
        let earlier = |id: usize| problem.constraint(id).source as usize;
        let value = |var: usize| state.value(Lit::new(var, true));
        self.simplex.carried(problem, value, |id| state.is_open(id), earlier)
    }
}
