//! A primal heuristic: flip the column that lowers the weighted violation most, and raise the weights of
//! the rows that stay violated. The cost is always held below the incumbent's.

use gridproof_program::Request;

use super::domains::Domains;
use super::model::Range;

/// How many columns are compared when any cheaper flip will do.
const TOURNAMENT: usize = 50;

/// An unordered set of indices.
struct SparseSet {
    items: Vec<usize>,
    positions: Vec<usize>,
}

impl SparseSet {
    fn new(universe: usize, items: impl Iterator<Item = usize>) -> Self {
        let mut bag = Self { items: Vec::new(), positions: vec![0; universe] };
        items.for_each(|item| bag.toggle(item));
        bag
    }

    fn toggle(&mut self, item: usize) {
        let position = self.positions[item];
        if self.items.get(position) == Some(&item) {
            self.positions[self.items[self.items.len() - 1]] = position;
            self.items.swap_remove(position);
        } else {
            self.positions[item] = self.items.len();
            self.items.push(item);
        }
    }
}

pub(super) struct Jump<'a> {
    matrix: Domains<'a>,
    values: Vec<bool>,
    cost: i64,
    sums: Vec<i64>,
    /// For each row, its largest weight in absolute value.
    reaches: Vec<i64>,
    penalties: Vec<f64>,
    /// For each column, how much a flip would lower the weighted violation.
    gains: Vec<f64>,
    violated: SparseSet,
    /// The columns whose flip lowers the cost.
    savers: SparseSet,
    last_flips: Vec<u64>,
    step: u64,
    work: usize,
    random: u64,
}

fn violation(row: &Range, sum: i64) -> i64 {
    row.lower.map_or(0, |low| (low - sum).max(0)) + row.upper.map_or(0, |up| (sum - up).max(0))
}

impl<'a> Jump<'a> {
    pub fn new(matrix: Domains<'a>, values: Vec<bool>, seed: u64) -> Self {
        let model = matrix.model;
        let (height, width) = (model.rows.len(), model.width());
        let sums: Vec<i64> = model.rows.iter().map(|row| row.sum(&values)).collect();
        let saves =
            |&column: &usize| model.costs[column].signum() == [-1, 1][values[column] as usize];
        let reach = |row: &Range| row.terms.iter().map(|term| term.1.abs()).max().unwrap_or(0);
        let mut jump = Self {
            cost: model.cost(&values),
            reaches: model.rows.iter().map(reach).collect(),
            penalties: vec![1.0; height],
            gains: vec![0.0; width],
            violated: SparseSet::new(
                height,
                (0..height).filter(|&at| !model.rows[at].admits(sums[at])),
            ),
            savers: SparseSet::new(width, (0..width).filter(saves)),
            last_flips: vec![0; width],
            step: 1,
            work: 0,
            random: seed,
            matrix,
            sums,
            values,
        };
        (0..height).for_each(|row| jump.credit(row, 1.0));
        jump
    }

    /// The best solution that turns up while it looks at about `effort` terms, with a cost in the `gap` between
    /// the bound and the incumbent.
    pub fn run(
        &mut self,
        gap: std::ops::Range<i64>,
        effort: usize,
        request: &Request<'_>,
    ) -> Option<Vec<bool>> {
        let (mut best, mut cutoff, end) = (None, gap.end, self.work + effort);
        while self.work < end && !(self.step.is_multiple_of(256) && request.should_stop()) {
            if self.cost >= cutoff {
                let Some(column) = self.best_saver() else { break };
                self.flip(column);
            } else if self.violated.items.is_empty() {
                cutoff = self.cost;
                best = Some(self.values.clone());
                if cutoff <= gap.start {
                    break;
                }
                self.work += self.values.len() / 32;
            } else {
                self.repair();
            }
        }
        best
    }

    fn best_saver(&mut self) -> Option<usize> {
        let count = self.savers.items.len();
        let start = self.draw(count);
        self.work += count.min(TOURNAMENT);
        // A stride that is prime to most lengths spreads the sample out.
        let stride = if count > TOURNAMENT { 7919 } else { 1 };
        let sample = (0..count.min(TOURNAMENT)).map(|at| (start + at * stride) % count);
        self.best_of(sample.map(|at| self.savers.items[at]))
    }

    fn repair(&mut self) {
        let pick = self.draw(self.violated.items.len());
        let at = self.violated.items[pick];
        let row = &self.matrix.model.rows[at];
        let must_rise = row.lower.is_some_and(|lower| self.sums[at] < lower);
        let helps =
            row.terms.iter().filter(|&&(c, weight)| ((weight > 0) != self.values[c]) == must_rise);
        self.work += 1 + row.terms.len();
        if let Some(column) = self.best_of(helps.map(|&(column, _)| column)) {
            self.flip(column);
        }
        for at in 0..self.violated.items.len().min(TOURNAMENT) {
            let row = self.violated.items[at];
            self.penalties[row] += 1.0;
            self.credit(row, 1.0);
        }
    }

    /// The greatest gain for its cost, and then the longest unmoved. It avoids undoing the last flip.
    fn best_of(&self, columns: impl Iterator<Item = usize>) -> Option<usize> {
        let ranked = columns.map(|column| {
            let age = self.step - self.last_flips[column];
            let price = self.matrix.model.costs[column].abs().max(1) as f64;
            (age > 0, self.gains[column] / price, age, column)
        });
        ranked.reduce(|best, next| if next > best { next } else { best }).map(|best| best.3)
    }

    fn flip(&mut self, column: usize) {
        let sign = if self.values[column] { -1 } else { 1 };
        let length = self.matrix.column(column).len();
        for at in 0..length {
            let (row, _) = self.matrix.column(column)[at];
            self.credit(row, -self.penalties[row]);
        }
        self.values[column] ^= true;
        for at in 0..length {
            let (row, weight) = self.matrix.column(column)[at];
            let range = &self.matrix.model.rows[row];
            if range.admits(self.sums[row]) != range.admits(self.sums[row] + sign * weight) {
                self.violated.toggle(row);
            }
            self.sums[row] += sign * weight;
            self.credit(row, self.penalties[row]);
        }
        let cost = self.matrix.model.costs[column];
        self.cost += sign * cost;
        if cost != 0 {
            self.savers.toggle(column);
        }
        self.step += 1;
        self.last_flips[column] = self.step;
        self.work += 1;
    }

    /// Adds a row's share to the gains of its columns, `factor` times.
    fn credit(&mut self, at: usize, factor: f64) {
        let (row, sum, reach) = (&self.matrix.model.rows[at], self.sums[at], self.reaches[at]);
        self.work += 1;
        if row.admits(sum - reach) && row.admits(sum + reach) {
            return;
        }
        let now = violation(row, sum);
        for &(column, weight) in &row.terms {
            let flipped = if self.values[column] { sum - weight } else { sum + weight };
            self.gains[column] += factor * (now - violation(row, flipped)) as f64;
        }
        self.work += row.terms.len();
    }

    /// Knuth's linear congruential generator is random enough to break ties.
    fn draw(&mut self, count: usize) -> usize {
        self.random = self.random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (((self.random >> 32) * count as u64) >> 32) as usize
    }
}
