//! Learns how far each literal raises the relaxed cost, and branches where both sides raise it most.

use crate::problem::Lit;

/// Values this close to 0 or 1 count as integral.
const INTEGRAL: f32 = 0.01;
/// How much a literal's record starts with of the average one.
const PRIOR: f32 = 0.5;

#[derive(Clone, Copy, Default)]
struct Record {
    rise: f32,
    distance: f32,
}

#[derive(Clone)]
pub(super) struct Pseudocosts {
    /// For each literal.
    records: Vec<Record>,
    /// For each variable, a factor for the current node.
    pub stiffness: Vec<f32>,
    /// For all positive literals, and all negative ones.
    overall: [Record; 2],
    /// The literal just made true, the objective before that, and how far the literal had to move.
    pending: Option<(Lit, f32, f32)>,
}

impl Pseudocosts {
    pub fn new(num_vars: usize) -> Self {
        let overall = [Record { rise: 0.1, distance: 1.0 }; 2];
        Self {
            stiffness: vec![1.0; num_vars],
            records: vec![Record::default(); 2 * num_vars],
            overall,
            pending: None,
        }
    }

    pub fn expect(&mut self, lit: Lit, objective: f32, value: f32) {
        self.pending = (value < 1.0 - INTEGRAL).then_some((lit, objective, 1.0 - value));
    }

    pub fn forget_branch(&mut self) {
        self.pending = None;
    }

    /// Takes the objective that the latest branch led to.
    pub fn learn(&mut self, objective: f32) {
        let Some((lit, before, distance)) = self.pending.take() else { return };
        for record in [&mut self.records[lit.index()], &mut self.overall[lit.index() % 2]] {
            record.rise += (objective - before).max(0.0);
            record.distance += distance;
        }
    }

    /// Of literals with their values, the best one to branch on.
    pub fn best(&self, lits: impl Iterator<Item = (Lit, f32)>) -> Option<Lit> {
        let usual = self.overall.map(|record| record.rise / record.distance);
        let rate = |lit: Lit| {
            let record = self.records[lit.index()];
            let learned =
                (record.rise + PRIOR * usual[lit.index() % 2]) / (record.distance + PRIOR);
            learned * self.stiffness[lit.var()]
        };
        let (mut best, mut highest) = (None, -1.0);
        for (lit, value) in lits.filter(|(_, value)| (INTEGRAL..1.0 - INTEGRAL).contains(value)) {
            let merit = rate(lit) * (1.0 - value) * rate(!lit) * value;
            if merit > highest {
                (best, highest) = (Some(lit), merit);
            }
        }
        best
    }
}
