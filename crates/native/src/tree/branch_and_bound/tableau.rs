//! A dense dual simplex in single precision, which shrinks as variables are fixed and rows are met.
//!
//! Each line says `basic = value + Σ entry·nonbasic`. Every nonbasic variable stands at 0: one at its
//! upper bound is replaced by its negation. Nothing here is trusted; see [`super::lagrange`].

use multiversion::multiversion;

use crate::problem::Lit;
use crate::problem::index::Index;
use crate::simplex::{Multiplier, Status};
use crate::tree::state::State;

const LANES: usize = 8;
type Block = [f32; LANES];

const FEASIBLE: f32 = 1e-4;
const SMALLEST_PIVOT: f32 = 1e-3;
/// How far a reduced cost may go below 0 for the sake of a larger pivot.
const LEEWAY: f32 = 1e-5;

#[derive(Clone, Copy)]
enum Label {
    Lit(Lit),
    /// A constraint's true weight beyond its degree.
    Surplus(u32),
    /// A fixed variable, which must come to 0 and is then dropped.
    Fixed,
}

impl Label {
    #[inline(always)]
    fn upper_bound(self) -> f32 {
        match self {
            Self::Lit(_) => 1.0,
            Self::Surplus(_) => f32::INFINITY,
            Self::Fixed => 0.0,
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Tableau {
    basic: Vec<Label>,
    values: Vec<f32>,
    nonbasic: Vec<Label>,
    /// These and each line are `stride` blocks, padded with zeros.
    reduced_costs: Vec<Block>,
    lines: Vec<Block>,
    pivot_line: Vec<Block>,
    stride: usize,
    pub objective: f32,
    pub work: u64,
}

#[multiversion(targets("x86_64+avx2"))]
fn optimise(tableau: &mut Tableau, target: f32, pivots: u32) -> Status {
    for _ in 0..pivots {
        if tableau.objective > target {
            return Status::Beyond;
        }
        let Some(line) = tableau.leaving() else { return Status::Optimal };
        let Some(column) = tableau.entering(line) else { return Status::Infeasible(line) };
        tableau.pivot(line, column);
    }
    Status::Unfinished
}

impl Tableau {
    pub fn new(index: &Index<'_>) -> Self {
        let problem = index.problem;
        let stride = problem.num_vars().div_ceil(LANES);
        let mut tableau = Self {
            nonbasic: (0..problem.num_vars()).map(|var| Label::Lit(Lit::new(var, true))).collect(),
            reduced_costs: vec![[0.0; LANES]; stride],
            lines: vec![[0.0; LANES]; stride * problem.num_constraints()],
            stride,
            ..Self::default()
        };
        // Costs that differ a little keep the method from stalling on ties. Where nothing costs, any will do.
        let mut rng = fastrand::Rng::with_seed(0);
        let (reduced_costs, has_costs) =
            (tableau.reduced_costs.as_flattened_mut(), index.has_costs());
        for (reduced, &cost) in reduced_costs.iter_mut().zip(&problem.costs) {
            let noise = 2e-4 * (rng.f32() - 0.5);
            *reduced = if has_costs {
                (cost as f32 / index.dearest as f32 + noise).abs()
            } else {
                1.0 + noise
            };
        }
        for (id, constraint) in problem.constraints().enumerate() {
            let (scale, mut surplus) = (1.0 / index.heaviest[id] as f32, -constraint.degree);
            let line = tableau.lines[id * stride..].as_flattened_mut();
            for (lit, weight) in constraint.terms() {
                line[lit.var()] = scale * if lit.is_positive() { weight } else { -weight } as f32;
                surplus += if lit.is_positive() { 0 } else { weight };
            }
            tableau.basic.push(Label::Surplus(id as u32));
            tableau.values.push(surplus as f32 * scale);
        }
        tableau
    }

    /// Copies another tableau without the room that it no longer uses.
    pub fn copy_from(&mut self, other: &Self) {
        self.basic.clone_from(&other.basic);
        self.values.clone_from(&other.values);
        self.nonbasic.clone_from(&other.nonbasic);
        (self.stride, self.objective) = (other.width(), other.objective);
        self.reduced_costs.clear();
        self.reduced_costs.extend_from_slice(&other.reduced_costs[..self.stride]);
        self.lines.clear();
        (0..other.basic.len()).for_each(|line| self.lines.extend_from_slice(other.line(line)));
        self.work += 50 + (self.lines.len() + 4 * self.basic.len()) as u64;
    }

    /// The blocks in use.
    #[inline(always)]
    fn width(&self) -> usize {
        self.nonbasic.len().div_ceil(LANES)
    }

    #[inline(always)]
    fn line(&self, line: usize) -> &[Block] {
        &self.lines[line * self.stride..][..self.width()]
    }

    /// Takes over the state's fixed variables, and drops the rows that it has met.
    pub fn follow(&mut self, state: &State<'_>) {
        self.work += 3 * (self.basic.len() + self.nonbasic.len()) as u64;
        for line in (0..self.basic.len()).rev() {
            match self.basic[line] {
                Label::Surplus(id) if !state.is_open(id as usize) => self.drop_line(line),
                Label::Lit(lit) if !state.is_free(lit) => {
                    self.values[line] -= f32::from(state.value(lit) == Some(true));
                    self.basic[line] = Label::Fixed;
                }
                _ => {}
            }
        }
        for column in (0..self.nonbasic.len()).rev() {
            let Label::Lit(lit) = self.nonbasic[column] else { continue };
            let Some(value) = state.value(lit) else { continue };
            if value {
                self.objective += self.reduced_costs.as_flattened()[column];
                for line in 0..self.basic.len() {
                    self.values[line] += self.line(line).as_flattened()[column];
                }
            }
            self.drop_column(column);
        }
    }

    fn drop_line(&mut self, line: usize) {
        self.basic.swap_remove(line);
        self.values.swap_remove(line);
        let last = self.basic.len() * self.stride;
        self.lines.copy_within(last..last + self.stride, line * self.stride);
        self.lines.truncate(last);
    }

    fn drop_column(&mut self, column: usize) {
        self.nonbasic.swap_remove(column);
        let last = self.nonbasic.len();
        for line in self.lines.chunks_exact_mut(self.stride).chain([&mut self.reduced_costs[..]]) {
            let line = line.as_flattened_mut();
            line[column] = line[last];
            line[last] = 0.0;
        }
        self.work += self.basic.len() as u64;
    }

    /// Pivots towards the optimum, but not past `target`.
    pub fn optimise(&mut self, target: f32, pivots: u32) -> Status {
        optimise(self, target, pivots)
    }

    /// The line that is furthest out of bounds for its length, turned so that its value is negative.
    #[inline(always)]
    fn leaving(&mut self) -> Option<usize> {
        let (mut best, mut steepest) = (None, 0.0);
        for (line, (&value, label)) in self.values.iter().zip(&self.basic).enumerate() {
            let excess = (-value).max(value - label.upper_bound());
            if excess > FEASIBLE && excess * excess > steepest {
                let mut squares = [0.0; LANES];
                for block in self.line(line) {
                    (0..LANES).for_each(|lane| squares[lane] += block[lane] * block[lane]);
                }
                let slope = excess * excess / (1.0 + squares.iter().sum::<f32>());
                self.work += 10 + self.stride as u64;
                if slope > steepest {
                    (best, steepest) = (Some(line), slope);
                }
            }
        }
        let line = best?;
        if self.values[line] > 0.0 {
            self.values[line] = self.basic[line].upper_bound() - self.values[line];
            if let Label::Lit(lit) = &mut self.basic[line] {
                *lit = !*lit;
            }
            let entries = self.lines[line * self.stride..][..self.stride].as_flattened_mut();
            entries.iter_mut().for_each(|entry| *entry = -*entry);
        }
        Some(line)
    }

    /// Harris's ratio test: the largest entry among those whose ratio is about the least.
    #[inline(always)]
    fn entering(&self, line: usize) -> Option<usize> {
        let (entries, costs) = (self.line(line), &self.reduced_costs);
        let mut least = [f32::INFINITY; LANES];
        for (entries, costs) in entries.iter().zip(costs) {
            for lane in 0..LANES {
                let ratio = (costs[lane] + LEEWAY) / entries[lane];
                let is_less = (entries[lane] > SMALLEST_PIVOT) & (ratio < least[lane]);
                least[lane] = if is_less { ratio } else { least[lane] };
            }
        }
        let step = least.into_iter().fold(f32::INFINITY, f32::min);
        let (mut best, mut largest) = (None, SMALLEST_PIVOT);
        let pairs = entries.as_flattened().iter().zip(costs.as_flattened());
        for (column, (&entry, &cost)) in pairs.enumerate() {
            if (entry > largest) & (cost <= step * entry) {
                (best, largest) = (Some(column), entry);
            }
        }
        best
    }

    #[inline(always)]
    fn pivot(&mut self, line: usize, column: usize) {
        let (stride, width) = (self.stride, self.width());
        let entries = &mut self.lines[line * stride..][..width];
        let inverse = 1.0 / entries.as_flattened()[column];
        entries.as_flattened_mut()[column] = -1.0;
        entries.as_flattened_mut().iter_mut().for_each(|entry| *entry *= -inverse);
        let step = -self.values[line] * inverse;
        self.values[line] = step;
        // With 1 less in the pivot's place, one sum also replaces the old entry of that column.
        self.pivot_line.clear();
        self.pivot_line.extend_from_slice(entries);
        self.pivot_line.as_flattened_mut()[column] -= 1.0;

        let mut touched = 0;
        let lines = self.lines.chunks_exact_mut(stride).zip(&mut self.values);
        for (other, (entries, value)) in lines.enumerate() {
            let factor = entries.as_flattened()[column];
            if factor.abs() > 1e-7 && other != line {
                *value += factor * step;
                add_multiple(entries, factor, &self.pivot_line);
                touched += 1;
            }
        }
        let factor = self.reduced_costs.as_flattened()[column];
        self.objective += factor * step;
        add_multiple(&mut self.reduced_costs, factor, &self.pivot_line);
        let costs = self.reduced_costs.as_flattened_mut();
        costs.iter_mut().for_each(|cost| *cost = if *cost > 0.0 { *cost } else { 0.0 });
        self.work += (100 + 5 * self.basic.len() + (touched + 20) * (width + 4) * 2 / 3) as u64;

        std::mem::swap(&mut self.basic[line], &mut self.nonbasic[column]);
        if let Label::Fixed = self.nonbasic[column] {
            self.drop_column(column);
        }
    }

    /// The dual solution, or for an infeasible line the rows that add up to it.
    pub fn write_multipliers(&self, status: Status, multipliers: &mut Vec<Multiplier>) {
        multipliers.clear();
        let (source, sign) = match status {
            Status::Infeasible(line) => {
                if let Label::Surplus(id) = self.basic[line] {
                    multipliers.push((id, 1.0));
                }
                (self.line(line), -1.0)
            }
            _ => (&self.reduced_costs[..], 1.0),
        };
        for (label, &entry) in self.nonbasic.iter().zip(source.as_flattened()) {
            if let Label::Surplus(id) = *label {
                multipliers.push((id, (sign * entry).into()));
            }
        }
    }

    /// For each basic variable, how hard it looks to move: less so the more of its line is cheap to use.
    pub fn write_stiffness(&mut self, stiffness: &mut [f32]) {
        self.pivot_line.clear();
        let ease = |block: &Block| block.map(|cost| 1.0 / (cost + 0.1));
        self.pivot_line.extend(self.reduced_costs.iter().map(ease));
        for (line, label) in self.basic.iter().enumerate() {
            let Label::Lit(lit) = *label else { continue };
            let mut squares = [0.0; LANES];
            for (entries, ease) in self.line(line).iter().zip(&self.pivot_line) {
                (0..LANES).for_each(|lane| squares[lane] += (entries[lane] * ease[lane]).powi(2));
            }
            stiffness[lit.var()] = 1.0 / (0.1 + squares.iter().sum::<f32>()).sqrt().sqrt();
            self.work += 10 + 2 * self.stride as u64;
        }
    }

    /// The value of each free variable.
    pub fn write_point(&self, point: &mut [f32]) {
        let nonbasic = self.nonbasic.iter().zip(std::iter::repeat(&0.0));
        for (label, &value) in self.basic.iter().zip(&self.values).chain(nonbasic) {
            if let Label::Lit(lit) = *label {
                point[lit.var()] = if lit.is_positive() { value } else { 1.0 - value };
            }
        }
    }
}

#[inline(always)]
fn add_multiple(target: &mut [Block], factor: f32, source: &[Block]) {
    for (target, source) in target.iter_mut().zip(source) {
        *target = std::array::from_fn(|lane| target[lane] + factor * source[lane]);
    }
}
