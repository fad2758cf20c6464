//! The linear relaxation at each node: a bound, fixed variables, and advice on where to branch.

use std::sync::Arc;

use super::gradient::Gradient;
use super::lagrange::{Lagrange, Multiplier};
use super::pseudocosts::Pseudocosts;
use super::tableau::{Status, Tableau};
use crate::problem::Lit;
use crate::problem::index::Index;
use crate::thresholds::LARGEST_TABLEAU;
use crate::tree::state::State;

#[derive(Clone)]
enum Solver {
    /// A tableau for each depth, after the one for the whole problem.
    Simplex(Arc<Tableau>, Vec<Tableau>),
    Gradient(Gradient),
}

/// What the relaxation says of a node.
pub(super) struct Advice {
    pub bound: i64,
    /// Another call would raise the bound further.
    pub is_unfinished: bool,
}

#[derive(Clone)]
pub(crate) struct Relaxation {
    solver: Solver,
    lagrange: Lagrange,
    pseudocosts: Pseudocosts,
    multipliers: Vec<Multiplier>,
    /// The relaxed value of each free variable.
    point: Vec<f32>,
    /// The relaxed cost, scaled.
    pub objective: f32,
    /// How often the current node was solved further.
    calls: u32,
}

impl Relaxation {
    /// Whether the problem suits the simplex, and a stack of tableaux fits in so many bytes.
    pub fn fits_simplex(index: &Index<'_>, memory: usize) -> bool {
        let num_vars = index.problem.num_vars();
        let entries = (num_vars + 8).saturating_mul(index.problem.num_constraints() + 8);
        entries <= LARGEST_TABLEAU && entries * size_of::<f32>() <= memory / (num_vars + 2)
    }

    pub fn new(state: &mut State<'_>, simplex: bool) -> Self {
        let (index, num_vars) = (state.index, state.index.problem.num_vars());
        let solver = if simplex {
            let mut whole = Tableau::new(index);
            whole.optimise(f32::INFINITY, 3_000);
            state.work += whole.work;
            Solver::Simplex(Arc::new(whole), vec![Tableau::default()])
        } else {
            Solver::Gradient(Gradient::new(index))
        };
        Self {
            solver,
            lagrange: Lagrange::new(index),
            pseudocosts: Pseudocosts::new(num_vars),
            multipliers: Vec::with_capacity(index.problem.num_constraints()),
            point: vec![0.0; num_vars],
            objective: 0.0,
            calls: 0,
        }
    }

    pub fn restart(&mut self) {
        self.calls = 0;
        self.pseudocosts.forget_branch();
        if let Solver::Simplex(whole, stack) = &mut self.solver {
            stack[0].copy_from(whole);
        }
    }

    /// Moves to the first branch of a node at `depth`.
    pub fn descend(&mut self, depth: usize) {
        if let Solver::Simplex(_, stack) = &mut self.solver {
            if stack.len() == depth + 1 {
                stack.push(Tableau::default());
            }
            let (above, below) = stack.split_at_mut(depth + 1);
            below[0].copy_from(&above[depth]);
        }
    }

    /// Notes that a literal is made true at a node that had this objective and this value for it.
    pub fn enter_branch(&mut self, lit: Lit, objective: f32, value: f32) {
        self.calls = 0;
        self.pseudocosts.expect(lit, objective, value);
    }

    pub fn value(&self, lit: Lit) -> f32 {
        if lit.is_positive() { self.point[lit.var()] } else { 1.0 - self.point[lit.var()] }
    }

    /// Bounds the cost below a propagated state, and fixes what would take it to `limit`.
    pub(super) fn tighten(
        &mut self,
        state: &mut State<'_>,
        depth: usize,
        at_root: bool,
        limit: i64,
    ) -> Advice {
        let index = state.index;
        let target = match index.has_costs() {
            true => (index.round_up(limit) - index.grain) as f32 / index.dearest as f32,
            false => f32::INFINITY,
        };
        self.calls += 1;
        let is_unfinished = match &mut self.solver {
            Solver::Simplex(_, stack) => {
                let tableau = &mut stack[depth];
                tableau.follow(state);
                let margin = 0.01 * self.calls.pow(2) as f32;
                let status = tableau.optimise(target + margin, 200);
                state.work += std::mem::take(&mut tableau.work);
                tableau.write_multipliers(status, &mut self.multipliers);
                if let Status::Infeasible(_) = status
                    && self.lagrange.refutes(state, &self.multipliers)
                {
                    self.pseudocosts.learn(target.min(tableau.objective + 1.0));
                    return Advice { bound: limit, is_unfinished: false };
                }
                tableau.write_point(&mut self.point);
                self.objective = tableau.objective;
                matches!(status, Status::Beyond | Status::Unfinished) && self.calls < 5
            }
            Solver::Gradient(gradient) => {
                let steps = (20_000_000 / index.size()).clamp(2, 30) as u32;
                self.objective =
                    gradient.improve(state, steps, &mut self.point, &mut self.multipliers);
                let primal = index.problem.costs.iter().zip(&self.point).enumerate();
                let free = primal.filter(|&(var, _)| state.is_free(Lit::new(var, true)));
                let relaxed: f32 = free.map(|(_, (&cost, value))| cost as f32 * value).sum();
                let relaxed = (relaxed + state.cost as f32) / index.dearest as f32;
                // The point's cost shows roughly where the bound is heading.
                match at_root {
                    true => self.calls * steps < 3_000 && (relaxed - self.objective).abs() > 0.03,
                    false => self.calls < 5 && relaxed > target,
                }
            }
        };
        self.pseudocosts.learn(self.objective);
        let bound = self.lagrange.tighten(state, &self.multipliers, limit);
        Advice { bound, is_unfinished }
    }

    /// Whether the relaxed point agrees with the literals fixed from `start` on.
    pub fn agrees(&self, state: &State<'_>, start: usize) -> bool {
        state.trail[start..].iter().all(|&lit| self.value(lit) > 0.99)
    }

    /// The literal to branch on, unless the point is integral.
    pub fn branch(&mut self, state: &mut State<'_>, depth: usize) -> Option<Lit> {
        if let Solver::Simplex(_, stack) = &mut self.solver {
            stack[depth].write_stiffness(&mut self.pseudocosts.stiffness);
        }
        state.work += 3 * self.point.len() as u64;
        let choices = state.free_lits().map(|lit| state.index.chosen(lit.var()));
        self.pseudocosts.best(choices.map(|lit| (lit, self.value(lit))))
    }

    /// The state's values, with the point's rounded values for the free variables.
    pub fn write_rounded(&self, state: &State<'_>, values: &mut Vec<bool>) {
        state.write_values(values);
        state.free_lits().for_each(|lit| values[lit.var()] = self.value(lit) > 0.5);
    }
}
