//! Learns how far each literal raises the relaxed cost, and branches where both sides raise it most.

use crate::problem::Lit;

/// How much a literal's record starts with of the average one.
const PRIOR: f32 = 0.5;
/// A variable's records are trusted once each has so many branches.
const RELIABLE: u32 = 2;

#[derive(Clone, Copy, Default)]
struct Record {
    rise: f32,
    distance: f32,
    count: u32,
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
    pending: Option<(Lit, f64, f64)>,
}

impl Pseudocosts {
    /// `rise` is the first guess at what a branch gains.
    pub fn new(num_vars: usize, rise: f32) -> Self {
        let overall = [Record { rise, distance: 1.0, count: 1 }; 2];
        Self {
            stiffness: vec![1.0; num_vars],
            records: vec![Record::default(); 2 * num_vars],
            overall,
            pending: None,
        }
    }

    pub fn expect(&mut self, lit: Lit, objective: f64, value: f32) {
        self.pending = (value < 0.99).then_some((lit, objective, (1.0 - value).into()));
    }

    pub fn forget_branch(&mut self) {
        self.pending = None;
    }

    /// Takes the objective that the latest branch led to.
    pub fn learn(&mut self, objective: f64) {
        if let Some((lit, before, distance)) = self.pending.take() {
            self.record(lit, (objective - before).max(0.0), distance);
        }
    }

    pub fn record(&mut self, lit: Lit, rise: f64, distance: f64) {
        for record in [&mut self.records[lit.index()], &mut self.overall[lit.index() % 2]] {
            record.rise += rise as f32;
            record.distance += distance as f32;
            record.count += 1;
        }
    }

    pub fn is_reliable(&self, lit: Lit) -> bool {
        self.records[lit.index()].count.min(self.records[(!lit).index()].count) >= RELIABLE
    }

    /// A smaller rise counts as this one, so that the other side still tells candidates apart.
    pub fn least_rise(&self) -> f64 {
        1e-3 * f64::from(self.overall.iter().map(|it| it.rise / it.count as f32).sum::<f32>())
    }

    /// The product of the rises that both sides of a literal with this value are expected to give.
    #[inline]
    pub fn merit(&self, lit: Lit, value: f64) -> f64 {
        let rate = |lit: Lit| {
            let (record, all) = (self.records[lit.index()], self.overall[lit.index() % 2]);
            let learned =
                (record.rise + PRIOR * all.rise / all.distance) / (record.distance + PRIOR);
            f64::from(learned * self.stiffness[lit.var()])
        };
        rate(lit) * (1.0 - value) * rate(!lit) * value
    }
}
