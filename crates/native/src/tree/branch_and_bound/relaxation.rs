//! The linear relaxation at each node: a bound, fixed variables, and advice on where to branch.

use std::sync::Arc;

use super::bases::Bases;
use super::gradient::Gradient;
use super::lagrange::Lagrange;
use super::pseudocosts::Pseudocosts;
use super::reliability::Trials;
use super::tableau::Tableau;
use crate::problem::Lit;
use crate::problem::index::Index;
use crate::simplex::{Multiplier, Simplex, Status};
use crate::thresholds::LARGEST_TABLEAU;
use crate::tree::state::State;

#[derive(Clone)]
enum Solver {
    /// A tableau for each depth, after the one for the whole problem.
    Dense(Arc<Tableau>, Vec<Tableau>),
    Revised(Box<(Bases, Trials)>),
    Gradient(Gradient),
}

/// How the revised simplex chooses a literal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Branching {
    /// The choice that is nearest to 1, which soon leads to a solution.
    Diving,
    Reliability,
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
    /// The literals that may be branched on, with their values.
    candidates: Vec<(Lit, f64)>,
    /// The relaxed cost, scaled.
    pub objective: f64,
    /// The greatest that is of interest.
    target: f64,
    pub branching: Branching,
    /// How often the current node was solved further.
    calls: u32,
}

fn value_of(point: &[f32], lit: Lit) -> f32 {
    if lit.is_positive() { point[lit.var()] } else { 1.0 - point[lit.var()] }
}

impl Relaxation {
    /// Whether the problem suits the simplex, and a stack of tableaux fits in so many bytes.
    pub fn fits_simplex(index: &Index<'_>, memory: usize) -> bool {
        let num_vars = index.problem.num_vars();
        let entries = (num_vars + 8).saturating_mul(index.problem.num_constraints() + 8);
        entries <= LARGEST_TABLEAU && entries * size_of::<f32>() <= memory / (num_vars + 2)
    }

    pub fn new(state: &mut State<'_>, simplex: bool) -> Self {
        let index = state.index;
        let solver = if simplex {
            let mut whole = Tableau::new(index);
            whole.optimise(f32::INFINITY, 3_000);
            state.work += whole.work;
            Solver::Dense(Arc::new(whole), vec![Tableau::default()])
        } else {
            Solver::Gradient(Gradient::new(index))
        };
        Self::with(index, solver, 0.1)
    }

    pub fn on(index: &Index<'_>, simplex: Simplex) -> Self {
        let solver = Solver::Revised(Box::new((Bases::new(simplex), Trials::default())));
        Self::with(index, solver, 0.1 * index.grain as f32 / index.dearest as f32)
    }

    fn with(index: &Index<'_>, solver: Solver, usual_rise: f32) -> Self {
        let num_vars = index.problem.num_vars();
        Self {
            solver,
            lagrange: Lagrange::new(index),
            pseudocosts: Pseudocosts::new(num_vars, usual_rise),
            multipliers: Vec::with_capacity(index.problem.num_constraints()),
            point: vec![0.0; num_vars],
            candidates: Vec::new(),
            objective: 0.0,
            target: f64::INFINITY,
            branching: Branching::Reliability,
            calls: 0,
        }
    }

    pub fn restart(&mut self) {
        self.calls = 0;
        self.pseudocosts.forget_branch();
        match &mut self.solver {
            Solver::Dense(whole, stack) => stack[0].copy_from(whole),
            Solver::Revised(revised) => revised.0.restart(),
            Solver::Gradient(_) => {}
        }
    }

    /// Moves to the first branch of a node at `depth`.
    pub fn descend(&mut self, depth: usize) {
        match &mut self.solver {
            Solver::Dense(_, stack) => {
                if stack.len() == depth + 1 {
                    stack.push(Tableau::default());
                }
                let (above, below) = stack.split_at_mut(depth + 1);
                below[0].copy_from(&above[depth]);
            }
            Solver::Revised(revised) => revised.0.descend(depth),
            Solver::Gradient(_) => {}
        }
    }

    /// Moves to the second branch of a node at `depth`.
    pub fn backtrack(&mut self, depth: usize) {
        if let Solver::Revised(revised) = &mut self.solver {
            revised.0.backtrack(depth);
        }
    }

    /// Notes that a literal is made true at a node that had this objective and this value for it.
    pub fn enter_branch(&mut self, lit: Lit, objective: f64, value: f32) {
        self.calls = 0;
        self.pseudocosts.expect(lit, objective, value);
    }

    pub fn value(&self, lit: Lit) -> f32 {
        value_of(&self.point, lit)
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
        let grain = index.grain as f64 / index.dearest as f64;
        self.target = match index.has_costs() {
            true => index.round_up(limit) as f64 / index.dearest as f64 - grain,
            false => f64::INFINITY,
        };
        self.calls += 1;
        let target = self.target as f32;
        let is_unfinished = match &mut self.solver {
            Solver::Dense(_, stack) => {
                let tableau = &mut stack[depth];
                tableau.follow(state);
                let margin = 0.01 * self.calls.pow(2) as f32;
                let status = tableau.optimise(target + margin, 200);
                state.work += std::mem::take(&mut tableau.work);
                tableau.write_multipliers(status, &mut self.multipliers);
                if let Status::Infeasible(_) = status
                    && self.lagrange.refutes(state, &self.multipliers)
                {
                    self.pseudocosts.learn(target.min(tableau.objective + 1.0).into());
                    return Advice { bound: limit, is_unfinished: false };
                }
                tableau.write_point(&mut self.point);
                self.objective = tableau.objective.into();
                matches!(status, Status::Beyond | Status::Unfinished) && self.calls < 5
            }
            Solver::Revised(revised) => {
                let bases = &mut revised.0;
                bases.follow(state, depth);
                self.target += 0.01 * grain * f64::from(self.calls.pow(2));
                let status = bases.optimise(state, self.target, u64::MAX);
                if status == Status::Unfinished && self.calls < 200 {
                    return Advice { bound: 0, is_unfinished: true };
                }
                let simplex = bases.simplex();
                simplex.write_multipliers(status, &mut self.multipliers);
                if let Status::Infeasible(_) = status
                    && self.lagrange.refutes(state, &self.multipliers)
                {
                    self.pseudocosts.learn(self.target.min(simplex.objective() + 1.0));
                    return Advice { bound: limit, is_unfinished: false };
                }
                simplex.point().for_each(|(var, value)| self.point[var] = value as f32);
                self.objective = simplex.objective();
                status == Status::Beyond && self.calls < 10
            }
            Solver::Gradient(gradient) => {
                let steps = (20_000_000 / index.size()).clamp(2, 30) as u32;
                self.objective =
                    gradient.improve(state, steps, &mut self.point, &mut self.multipliers).into();
                let primal = index.problem.costs.iter().zip(&self.point).enumerate();
                let free = primal.filter(|&(var, _)| state.is_free(Lit::new(var, true)));
                let relaxed: f32 = free.map(|(_, (&cost, value))| cost as f32 * value).sum();
                let relaxed = (relaxed + state.cost as f32) / index.dearest as f32;
                // The point's cost shows roughly where the bound is heading.
                match at_root {
                    true => {
                        self.calls * steps < 3_000 && (relaxed - self.objective as f32).abs() > 0.03
                    }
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
        state.work += 3 * self.point.len() as u64;
        let least = if let Solver::Revised(_) = self.solver { 1e-5 } else { 0.01 };
        let is_fractional = |lit: &Lit| (least..1.0 - least).contains(&self.point[lit.var()]);
        let choices =
            state.free_lits().filter(is_fractional).map(|lit| state.index.chosen(lit.var()));
        self.candidates.clear();
        self.candidates.extend(choices.map(|lit| (lit, value_of(&self.point, lit).into())));
        let candidates = self.candidates.iter().copied();
        let highest = |one: &(Lit, f64), other: &(Lit, f64)| other.1.total_cmp(&one.1);
        match &mut self.solver {
            Solver::Dense(_, stack) => {
                stack[depth].write_stiffness(&mut self.pseudocosts.stiffness)
            }
            Solver::Revised(_) if self.branching == Branching::Diving => {
                return Some(candidates.min_by(highest)?.0);
            }
            Solver::Revised(revised) => {
                let (bases, trials) = &mut **revised;
                bases.follow(state, depth);
                return trials.best((state, bases, &mut self.pseudocosts), candidates, self.target);
            }
            Solver::Gradient(_) => {}
        }
        Some(
            candidates
                .map(|(lit, value)| (lit, self.pseudocosts.merit(lit, value)))
                .min_by(highest)?
                .0,
        )
    }

    /// The state's values, with the point's rounded values for the free variables.
    pub fn write_rounded(&self, state: &State<'_>, values: &mut Vec<bool>) {
        state.write_values(values);
        state.free_lits().for_each(|lit| values[lit.var()] = self.value(lit) > 0.5);
    }
}
