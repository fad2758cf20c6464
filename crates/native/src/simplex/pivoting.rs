//! One step of the dual simplex: the steepest edge leaves, and a ratio test that flips bounds chooses what enters.

use multiversion::multiversion;

use super::inverse::ZERO;
use super::matrix::Matrix;
use super::{FEASIBLE, Simplex, Status};

const SMALLEST_PIVOT: f64 = 1e-7;
/// The inverse is checked at one pivot in so many, and built anew beyond that error.
const PIVOTS_PER_CHECK: u64 = 64;
const LARGEST_ERROR: f64 = 1e-9;

/// A variable that would bring the leaving one towards its bound.
#[derive(Clone, Copy)]
struct Candidate {
    variable: u32,
    /// The dual step at which its reduced cost comes to 0.
    ratio: f64,
    size: f64,
    /// How much of the excess it takes up on the way to its other bound.
    capacity: f64,
}

#[derive(Clone)]
pub(super) struct Scratch {
    /// What moved variables have added to each row, and the basic ones have yet to take up.
    shifts: Vec<f64>,
    has_shifts: bool,
    sums: Vec<f64>,
    /// The leaving variable in terms of the nonbasic ones.
    line: Vec<(u32, f64)>,
    candidates: Vec<Candidate>,
}

impl Scratch {
    pub fn new(matrix: &Matrix) -> Self {
        let (shifts, sums) = (vec![0.0; matrix.rows.len()], vec![0.0; matrix.vars.len()]);
        Self { shifts, has_shifts: false, sums, line: Vec::new(), candidates: Vec::new() }
    }

    #[inline(always)]
    pub fn shift(&mut self, matrix: &Matrix, variable: usize, amount: f64) {
        if amount != 0.0 {
            matrix.for_column(variable, |row, entry| self.shifts[row] += entry * amount);
            self.has_shifts = true;
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn optimise(simplex: &mut Simplex, target: f64, pivots: u64, work: u64) -> Status {
    let (last_pivot, until) =
        (simplex.pivots.saturating_add(pivots), simplex.inverse.work.saturating_add(work));
    loop {
        if simplex.vertex.objective > target {
            return Status::Beyond;
        }
        let Some(position) = simplex.leaving() else { return Status::Optimal };
        if simplex.pivots >= last_pivot || simplex.inverse.work >= until {
            return Status::Unfinished;
        }
        if simplex.inverse.num_entries() > simplex.scales.most_entries {
            return Status::TooLarge;
        }
        simplex.load_line(position);
        let Some(entering) = simplex.entering(position) else {
            return Status::Infeasible(position);
        };
        simplex.pivot(position, entering);
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn absorb_shifts(simplex: &mut Simplex) {
    let Simplex { scratch, inverse, .. } = simplex;
    inverse.clear_moves();
    for (row, shift) in scratch.shifts.iter_mut().enumerate().filter(|it| *it.1 != 0.0) {
        inverse.absorb(row, std::mem::take(shift));
    }
    inverse.list_moved();
    simplex.move_basic(1.0);
}

impl Simplex {
    /// Pivots towards the optimum, but not past `target`, and at most so often and for about so much work.
    pub fn optimise(&mut self, target: f64, pivots: u64, work: u64) -> Status {
        optimise(self, target, pivots, work)
    }

    /// Gives a nonbasic variable another value. The basic ones follow at [`Self::absorb_shifts`].
    #[inline(always)]
    pub(super) fn shift(&mut self, variable: usize, value: f64) {
        let amount = value - std::mem::replace(&mut self.vertex.values[variable], value);
        self.vertex.objective += amount * self.vertex.reduced_costs[variable];
        self.scratch.shift(&self.matrix, variable, amount);
    }

    pub(super) fn absorb_shifts(&mut self) {
        if std::mem::take(&mut self.scratch.has_shifts) {
            absorb_shifts(self);
        }
    }

    #[inline(always)]
    fn move_basic(&mut self, step: f64) {
        for at in 0..self.inverse.moved.len() {
            let position = self.inverse.moved[at] as usize;
            self.vertex.values[self.inverse.basic[position] as usize] +=
                step * self.inverse.moves[position];
            self.find_excess(position);
        }
        self.inverse.work += 4 * self.inverse.moved.len() as u64;
    }

    #[inline(always)]
    fn leaving(&mut self) -> Option<usize> {
        let (mut best, mut steepest) = (None, 0.0);
        for (position, (excess, weight)) in
            self.excesses.iter().zip(&self.inverse.weights).enumerate()
        {
            if excess * excess > steepest * weight {
                (best, steepest) = (Some(position), excess * excess / weight);
            }
        }
        self.inverse.work += 100 + self.excesses.len() as u64;
        best
    }

    /// Of the columns it takes only those that can move.
    #[inline(always)]
    fn load_line(&mut self, position: usize) {
        let Self { matrix, inverse, scratch: Scratch { sums, line, .. }, vertex, .. } = self;
        inverse.load_row(position);
        let mut terms = 0;
        for &(row, factor) in &inverse.row {
            let entries = matrix.by_row.of(row as usize);
            terms += entries.len();
            entries.for_each(|(column, entry)| sums[column] -= factor * entry);
        }
        line.clear();
        line.resize(terms.min(sums.len()) + 1, (0, 0.0));
        let (mut len, is_sparse) = (0, 2 * terms < sums.len());
        let mut take = |column: usize, sum: &mut f64| {
            line[len] = (column as u32, std::mem::take(sum));
            len += usize::from((line[len].1.abs() > ZERO) & (vertex.directions[column] != 0));
        };
        if is_sparse {
            let columns = inverse.row.iter().flat_map(|it| matrix.by_row.of(it.0 as usize));
            columns.for_each(|(column, _)| take(column, &mut sums[column]));
        } else {
            sums.iter_mut().enumerate().for_each(|(column, sum)| take(column, sum));
        }
        line.truncate(len);
        let rows = inverse.row.iter().map(|&(row, entry)| (sums.len() as u32 + row, entry));
        line.extend(rows.filter(|it| !vertex.is_basic[it.0 as usize]));
        inverse.work +=
            (terms + 2 * terms.min(sums.len()) + 5 * (line.len() + inverse.row.len())) as u64;
    }

    /// Passes the candidates that cannot take up the excess, and flips them. Of about equal ratios the largest entry wins (Harris).
    #[inline(always)]
    fn entering(&mut self, position: usize) -> Option<usize> {
        let Self { scratch: Scratch { line, candidates, .. }, vertex, .. } = self;
        let (way, mut excess) = (-self.excesses[position].signum(), self.excesses[position].abs());
        let (leeway, mut farthest) = (self.scales.noise / 256.0, f64::INFINITY);
        candidates.clear();
        for &(variable, entry) in line.iter() {
            let direction = f64::from(vertex.directions[variable as usize]);
            let (size, cost) =
                (way * direction * entry, direction * vertex.reduced_costs[variable as usize]);
            if (size > SMALLEST_PIVOT) & (cost <= farthest * size) {
                let [least, most] = vertex.bounds[variable as usize];
                let capacity = size * (most - least);
                candidates.push(Candidate { variable, ratio: cost / size, size, capacity });
                if capacity >= excess {
                    farthest = farthest.min((cost + leeway) / size);
                }
            }
        }
        candidates.retain(|it| it.ratio <= farthest);
        candidates.sort_unstable_by(|one, other| one.ratio.total_cmp(&other.ratio));
        self.inverse.work += 30 * candidates.len() as u64;
        let mut passed = candidates.iter().position(|it| {
            excess -= it.capacity;
            excess <= FEASIBLE
        })?;
        let rest = &candidates[passed..];
        let step = rest.iter().map(|it| it.ratio + leeway / it.size).fold(f64::INFINITY, f64::min);
        let near = rest.iter().take_while(|it| it.ratio <= step);
        let mut best =
            *near.max_by(|one, other| one.size.total_cmp(&other.size)).unwrap_or(&rest[0]);
        // A shorter step is better than a pivot that spoils the inverse.
        if let Some(at) = candidates[..passed].iter().rposition(|it| it.size > 1e3 * best.size) {
            (passed, best) = (at, candidates[at]);
        }
        for at in 0..passed {
            let variable = self.scratch.candidates[at].variable as usize;
            self.vertex.directions[variable] *= -1;
            self.shift(
                variable,
                self.vertex.bounds[variable][usize::from(self.vertex.directions[variable] < 0)],
            );
        }
        Some(best.variable as usize)
    }

    #[inline(always)]
    fn pivot(&mut self, position: usize, entering: usize) {
        let (leaving, is_above) =
            (self.inverse.basic[position] as usize, self.excesses[position] > 0.0);
        self.absorb_shifts();
        self.inverse.load_column(&self.matrix, entering);
        self.pivots += 1;
        let Self { matrix, inverse, vertex, scratch, .. } = self;
        let pivot = inverse.moves[position];
        if pivot == 0.0 {
            return self.reinvert();
        }
        let is_checked = self.pivots.is_multiple_of(PIVOTS_PER_CHECK) || pivot.abs() < 1e-5;
        let is_spoilt =
            is_checked && inverse.error(matrix, entering, &mut scratch.shifts) > LARGEST_ERROR;

        let [least, most] = vertex.bounds[leaving];
        let bound = if is_above { most } else { least };
        let (step, dual_step) =
            ((bound - vertex.values[leaving]) / pivot, vertex.reduced_costs[entering] / pivot);
        vertex.objective += step * vertex.reduced_costs[entering];
        for &(variable, entry) in &scratch.line {
            let (reduced, direction) = (
                &mut vertex.reduced_costs[variable as usize],
                vertex.directions[variable as usize],
            );
            let new = *reduced - dual_step * entry;
            *reduced = if new * f64::from(direction) < 0.0 { 0.0 } else { new };
        }
        (vertex.reduced_costs[entering], vertex.reduced_costs[leaving]) = (0.0, dual_step);
        vertex.directions[entering] = 0;
        vertex.directions[leaving] = if least >= most {
            0
        } else if is_above {
            -1
        } else {
            1
        };
        (vertex.is_basic[entering], vertex.is_basic[leaving]) = (true, false);
        vertex.values[entering] += step;
        self.move_basic(step);
        self.vertex.values[leaving] = bound;
        self.inverse.pivot(position, entering as u32);
        self.find_excess(position);
        if is_spoilt {
            self.reinvert();
        }
    }
}
