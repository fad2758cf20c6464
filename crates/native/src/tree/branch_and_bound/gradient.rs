//! Multipliers for problems of any size, by the primal-dual gradient method of Chambolle and Pock.
//!
//! Each step costs two passes over the open rows. A node goes on from the point that the last one reached.

use crate::problem::Lit;
use crate::problem::index::Index;
use crate::simplex::Multiplier;
use crate::tree::state::State;

/// The multipliers' step size against the variables'.
const BALANCE: f32 = 0.3;

#[derive(Clone)]
pub(super) struct Gradient {
    multipliers: Vec<f32>,
    costs: Vec<f32>,
    /// For each literal: its value a step ahead, and then what the multipliers pay for it.
    ahead: Vec<f32>,
    rewards: Vec<f32>,
    var_steps: Vec<f32>,
    /// The open rows, each with its step size and its need, and where its free terms end.
    rows: Vec<(u32, f32, f32, u32)>,
    terms: Vec<(Lit, f32)>,
    free: Vec<Lit>,
}

impl Gradient {
    pub fn new(index: &Index<'_>) -> Self {
        let (num_vars, num_rows) = (index.problem.num_vars(), index.problem.num_constraints());
        Self {
            multipliers: vec![0.0; num_rows],
            costs: index
                .problem
                .costs
                .iter()
                .map(|&cost| cost as f32 / index.dearest as f32)
                .collect(),
            ahead: vec![0.0; 2 * num_vars],
            rewards: vec![0.0; 2 * num_vars],
            var_steps: vec![0.0; num_vars],
            rows: Vec::with_capacity(num_rows),
            terms: Vec::with_capacity(index.problem.num_terms()),
            free: Vec::with_capacity(num_vars),
        }
    }

    /// Takes some steps from `point`. Returns the scaled cost that the multipliers prove.
    pub fn improve(
        &mut self,
        state: &mut State<'_>,
        steps: u32,
        point: &mut [f32],
        multipliers: &mut Vec<Multiplier>,
    ) -> f32 {
        self.start(state, point);
        let proved = (0..steps).fold(0.0, |_, _| self.step(point));
        state.work += 2 * state.index.size() + u64::from(steps) * self.step_work();
        multipliers.clear();
        multipliers
            .extend(self.rows.iter().map(|row| (row.0, self.multipliers[row.0 as usize].into())));
        proved as f32 + state.cost as f32 / state.index.dearest as f32
    }

    /// Readies it for steps from a point, on what the state has left of the problem.
    fn start(&mut self, state: &State<'_>, point: &[f32]) {
        self.gather(state);
        for &lit in &self.free {
            self.ahead[lit.index()] = point[lit.var()];
            self.ahead[(!lit).index()] = 1.0 - point[lit.var()];
        }
    }

    /// Returns the scaled cost of the free variables that the new multipliers prove.
    fn step(&mut self, point: &mut [f32]) -> f64 {
        let mut proved = self.move_multipliers();
        for &lit in &self.free {
            let [yes, no] = [lit, !lit].map(|l| std::mem::take(&mut self.rewards[l.index()]));
            let (cost, old) = (self.costs[lit.var()], point[lit.var()]);
            proved += f64::from((cost - yes).min(-no));
            let new = (old - self.var_steps[lit.var()] * (cost - yes + no)).clamp(0.0, 1.0);
            point[lit.var()] = new;
            self.ahead[lit.index()] = 2.0 * new - old;
            self.ahead[(!lit).index()] = 1.0 - (2.0 * new - old);
        }
        proved
    }

    fn step_work(&self) -> u64 {
        (2 * self.terms.len() + 5 * (self.rows.len() + self.free.len())) as u64
    }

    /// Copies out what is left of the problem, with step sizes that make the method converge.
    fn gather(&mut self, state: &State<'_>) {
        let index = state.index;
        self.rows.clear();
        self.terms.clear();
        self.free.clear();
        self.free.extend(state.free_lits());
        self.var_steps.fill(0.0);
        for id in (0..state.residuals.len()).filter(|&id| state.is_open(id)) {
            let (scale, mut sum) = (1.0 / index.heaviest[id] as f32, 0.0);
            for (lit, weight) in index.problem.constraint(id).terms() {
                if state.is_free(lit) {
                    self.terms.push((lit, weight as f32 * scale));
                    self.var_steps[lit.var()] += weight as f32 * scale;
                    sum += weight as f32 * scale;
                }
            }
            let need = state.residuals[id].need as f32 * scale;
            self.rows.push((id as u32, BALANCE / sum, need, self.terms.len() as u32));
        }
        self.var_steps.iter_mut().for_each(|step| *step = 1.0 / (BALANCE * step.max(1.0)));
    }

    /// Returns the weighted sum of the needs.
    fn move_multipliers(&mut self) -> f64 {
        let (mut start, mut needed) = (0, 0.0);
        for &(id, step, need, end) in &self.rows {
            let terms = &self.terms[start..end as usize];
            start = end as usize;
            let held: f32 = terms.iter().map(|&(lit, w)| w * self.ahead[lit.index()]).sum();
            let multiplier = &mut self.multipliers[id as usize];
            *multiplier = (*multiplier + step * (need - held)).max(0.0);
            if *multiplier > 0.0 {
                needed += f64::from(*multiplier) * f64::from(need);
                terms.iter().for_each(|&(lit, w)| self.rewards[lit.index()] += w * *multiplier);
            }
        }
        needed
    }
}
