//! A revised dual simplex on sparse rows, which goes on from its basis when variables are fixed or rows are added.
//!
//! Costs are over the largest cost, and rows over their largest weight. Nothing here is trusted: it only suggests multipliers.

mod inverse;
mod matrix;
mod pivoting;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use inverse::Inverse;
use matrix::{Matrix, NONE};
use multiversion::multiversion;
use pivoting::Scratch;

use crate::problem::Problem;

/// A constraint and its multiplier, for costs and weights that are scaled to at most 1.
pub(crate) type Multiplier = (u32, f64);

const FEASIBLE: f64 = 1e-7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Optimal,
    /// The objective has passed the target.
    Beyond,
    /// The variable at this position of the basis cannot be brought within its bounds.
    Infeasible(usize),
    Unfinished,
    /// The inverse would outgrow its memory.
    TooLarge,
}

/// A basic solution whose reduced costs are feasible. The columns come first, and then each row's sum.
#[derive(Clone, Default)]
pub(crate) struct Vertex {
    values: Vec<f64>,
    reduced_costs: Vec<f64>,
    bounds: Vec<[f64; 2]>,
    /// The way in which a nonbasic variable can move, or 0.
    directions: Vec<i8>,
    is_basic: Vec<bool>,
    objective: f64,
}

/// What stays the same while columns and rows come and go.
#[derive(Clone, Copy)]
struct Scales {
    dearest: f64,
    has_costs: bool,
    /// Costs that differ by about so much keep the method from stalling on ties. All of it loses far less than a grain.
    noise: f64,
    most_entries: usize,
}

#[derive(Clone)]
pub(crate) struct Simplex {
    matrix: Arc<Matrix>,
    scales: Scales,
    /// For each column: its cost, and that with its noise.
    costs: Arc<[[f64; 2]]>,
    constant_cost: f64,
    inverse: Inverse,
    vertex: Vertex,
    /// For each position of the basis, how far its variable is above its bounds, or below them.
    excesses: Vec<f64>,
    scratch: Scratch,
    pub pivots: u64,
}

#[multiversion(targets("x86_64+avx2"))]
fn move_to(inverse: &mut Inverse, matrix: &Matrix, is_basic: &[bool]) -> bool {
    inverse.move_to(matrix, is_basic)
}

impl Simplex {
    /// For the wanted constraints, and the variables without a `value`. Its inverse stays within about `memory` bytes.
    pub fn new(
        problem: &Problem,
        value: impl Fn(usize) -> Option<bool>,
        is_wanted: impl Fn(usize) -> bool,
        memory: usize,
    ) -> Self {
        let matrix = Matrix::new(problem, &value, is_wanted);
        let dearest = problem.costs.iter().copied().fold(1, i64::max) as f64;
        let share = (0.05 / matrix.rows.len().min(matrix.vars.len()) as f64).min(1e-4);
        let noise = (share * problem.grain() as f64 / dearest).max(1e-12);
        let scales =
            Scales { dearest, has_costs: problem.has_costs(), noise, most_entries: memory / 8 };
        let inverse = Inverse::new(&matrix);
        Self::assemble(problem, &value, (matrix, inverse), scales, |_| 0.0)
    }

    /// The same with this one's basis, for a problem over the same variables. `earlier` gives a constraint's number in this
    /// one's problem. Tight rows and basic variables stay in any case.
    pub fn carried(
        &self,
        problem: &Problem,
        value: impl Fn(usize) -> Option<bool>,
        is_wanted: impl Fn(usize) -> bool,
        earlier: impl Fn(usize) -> usize,
    ) -> Self {
        let (old, is_basic) = (&*self.matrix, &self.vertex.is_basic);
        let mut columns = vec![NONE; problem.num_vars()];
        (0..).zip(&old.vars).for_each(|(column, &var)| columns[var as usize] = column);
        let row = |id: usize| {
            let at = old.rows.binary_search_by_key(&earlier(id), |row| row.id as usize);
            at.ok().map(|at| old.vars.len() + at)
        };
        let constant =
            |var: usize| value(var).filter(|_| is_basic.get(columns[var] as usize) != Some(&true));
        let matrix = Matrix::new(problem, constant, |id| {
            is_wanted(id) || row(id).is_some_and(|it| !is_basic[it])
        });
        let rows = matrix.rows.iter().map(|it| row(it.id as usize).map_or(NONE, |at| at as u32));
        let numbers =
            Vec::from_iter(matrix.vars.iter().map(|&var| columns[var as usize]).chain(rows));
        let inverse = self.inverse.carried(&matrix, &numbers);
        let direction = |it: usize| {
            self.vertex.directions.get(numbers[it] as usize).map_or(0.0, |&it| it.into())
        };
        let mut new = Self::assemble(problem, &constant, (matrix, inverse), self.scales, direction);
        new.follow(value);
        Self { pivots: self.pivots, ..new }
    }

    fn assemble(
        problem: &Problem,
        constant: &dyn Fn(usize) -> Option<bool>,
        (matrix, mut inverse): (Matrix, Inverse),
        scales: Scales,
        direction: impl Fn(usize) -> f64,
    ) -> Self {
        let cost = |var: usize| problem.costs[var] as f64 / scales.dearest;
        let costs = matrix.vars.iter().map(|&var| {
            let noise = scales.noise * (0.5 + fastrand::Rng::with_seed(var.into()).f64());
            // Where nothing costs, any costs will do. These keep the point near the origin.
            [cost(var as usize), noise + if scales.has_costs { cost(var as usize) } else { 1.0 }]
        });
        let bounds =
            matrix.vars.iter().map(|_| [0.0, 1.0]).chain(matrix.rows.iter().map(|row| row.bounds));
        let (bounds, len) = (Vec::from_iter(bounds), inverse.positions.len());
        let directions = (0..len).map(|it| if direction(it) < 0.0 { -1 } else { 1 }).collect();
        let (values, reduced_costs) = (vec![0.0; len], vec![0.0; len]);
        inverse.work += 2 * problem.size() + 10 * matrix.by_row.num_entries() as u64;
        let mut simplex = Self {
            costs: costs.collect(),
            constant_cost: (0..problem.num_vars())
                .filter(|&var| constant(var) == Some(true))
                .map(cost)
                .sum(),
            vertex: Vertex {
                values,
                reduced_costs,
                bounds,
                directions,
                is_basic: Vec::new(),
                objective: 0.0,
            },
            excesses: vec![0.0; matrix.rows.len()],
            scratch: Scratch::new(&matrix),
            matrix: matrix.into(),
            scales,
            inverse,
            pivots: 0,
        };
        simplex.recompute();
        simplex
    }

    /// Works the vertex out from the basis. A variable whose reduced cost has the wrong sign moves to its other bound.
    fn recompute(&mut self) {
        let Self { matrix, inverse, vertex, costs, scratch, .. } = self;
        let first_row = matrix.vars.len();
        vertex.is_basic = inverse.positions.iter().map(|&at| at != NONE).collect();
        vertex.reduced_costs.fill(0.0);
        vertex
            .reduced_costs
            .iter_mut()
            .zip(costs.iter())
            .for_each(|(reduced, cost)| *reduced = cost[1]);
        let basic_costs =
            Vec::from_iter(inverse.basic.iter().map(|&it| vertex.reduced_costs[it as usize]));
        for (row, column) in &inverse.columns {
            let multiplier: f64 =
                column.iter().zip(&basic_costs).map(|(entry, cost)| entry * cost).sum();
            vertex.reduced_costs[first_row + *row as usize] = multiplier;
            matrix
                .by_row
                .of(*row as usize)
                .for_each(|(at, entry)| vertex.reduced_costs[at] -= multiplier * entry);
        }
        for variable in 0..vertex.values.len() {
            let (reduced, direction) =
                (&mut vertex.reduced_costs[variable], &mut vertex.directions[variable]);
            if vertex.is_basic[variable] {
                (*reduced, *direction, vertex.values[variable]) = (0.0, 0, 0.0);
                continue;
            }
            let [least, most] = vertex.bounds[variable];
            let leaning = if *direction < 0 { self.scales.noise } else { -self.scales.noise };
            let is_at_most = *reduced < leaning && most.is_finite();
            *direction = if least >= most {
                0
            } else if is_at_most {
                -1
            } else {
                1
            };
            *reduced = if *reduced * f64::from(*direction) < 0.0 { 0.0 } else { *reduced };
            vertex.values[variable] = if is_at_most { most } else { least };
            scratch.shift(matrix, variable, vertex.values[variable]);
        }
        inverse.work += (inverse.num_entries()
            + 3 * matrix.by_row.num_entries()
            + 10 * vertex.values.len()) as u64;
        self.absorb_shifts();
        self.find_excesses();
        let costs = self.costs.iter().zip(&self.vertex.values).map(|(cost, value)| cost[0] * value);
        self.vertex.objective = self.constant_cost + costs.sum::<f64>();
    }

    /// Builds the inverse anew, once round-off has spoilt it.
    fn reinvert(&mut self) {
        let spoilt = std::mem::replace(&mut self.inverse, Inverse::new(&self.matrix));
        self.inverse.work = spoilt.work;
        move_to(&mut self.inverse, &self.matrix, &self.vertex.is_basic);
        self.recompute();
    }

    fn find_excesses(&mut self) {
        (0..self.excesses.len()).for_each(|position| self.find_excess(position));
        self.inverse.work += 3 * self.excesses.len() as u64;
    }

    #[inline(always)]
    fn find_excess(&mut self, position: usize) {
        let variable = self.inverse.basic[position] as usize;
        let (value, [least, most]) = (self.vertex.values[variable], self.vertex.bounds[variable]);
        let excess = if value < least {
            value - least
        } else if value > most {
            value - most
        } else {
            0.0
        };
        self.excesses[position] = if excess.abs() > FEASIBLE { excess } else { 0.0 };
    }

    /// Fixes the variables that have a value.
    pub fn follow(&mut self, value: impl Fn(usize) -> Option<bool>) {
        for column in 0..self.matrix.vars.len() {
            let value = value(self.matrix.vars[column] as usize);
            value
                .filter(|_| self.vertex.bounds[column] == [0.0, 1.0])
                .inspect(|&it| self.bound(column, it));
        }
        self.inverse.work += 3 * self.matrix.vars.len() as u64;
        self.absorb_shifts();
    }

    /// How much of it would be [carried](Self::carried) over.
    pub fn needed_share(
        &self,
        value: impl Fn(usize) -> Option<bool>,
        is_wanted: impl Fn(usize) -> bool,
    ) -> f64 {
        let columns = self.matrix.vars.iter().zip(&self.vertex.is_basic);
        let columns =
            columns.filter(|&(&var, &is_basic)| is_basic || value(var as usize).is_none());
        let rows = self.rows().filter(|&(id, twin, is_tight)| {
            is_tight || is_wanted(id) || twin.is_some_and(&is_wanted)
        });
        (columns.count() + 2 * rows.count()) as f64
            / (self.matrix.vars.len() + 2 * self.matrix.rows.len()) as f64
    }

    pub fn fix(&mut self, var: usize, value: bool) {
        if let Ok(column) = self.matrix.vars.binary_search(&(var as u32)) {
            self.bound(column, value);
            self.absorb_shifts();
        }
    }

    fn bound(&mut self, column: usize, value: bool) {
        (self.vertex.bounds[column], self.vertex.directions[column]) = ([value.into(); 2], 0);
        match self.inverse.positions[column] {
            NONE => self.shift(column, value.into()),
            position => self.find_excess(position as usize),
        }
    }

    pub fn save(&mut self, vertex: &mut Vertex) {
        vertex.copy_from(&self.vertex);
        self.inverse.work += 50 + 2 * vertex.values.len() as u64;
    }

    /// Goes back to a vertex that it has saved, with the bounds that it had then.
    pub fn restore(&mut self, vertex: &Vertex) {
        self.vertex.copy_from(vertex);
        self.inverse.work += 50 + 2 * vertex.values.len() as u64;
        if move_to(&mut self.inverse, &self.matrix, &vertex.is_basic) {
            self.find_excesses();
        } else {
            self.reinvert();
        }
    }

    pub fn objective(&self) -> f64 {
        self.vertex.objective
    }

    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.inverse.work)
    }

    /// About the work of carrying it over to another problem.
    pub fn size(&self) -> u64 {
        (3 * self.inverse.num_entries() + 15 * self.matrix.by_row.num_entries()) as u64
    }

    /// Each variable that has a column, with its value.
    pub fn point(&self) -> impl Iterator<Item = (usize, f64)> + '_ {
        self.matrix.vars.iter().map(|&var| var as usize).zip(self.vertex.values.iter().copied())
    }

    /// The constraints of each row, and whether it is tight.
    pub fn rows(&self) -> impl Iterator<Item = (usize, Option<usize>, bool)> + '_ {
        let rows = self.matrix.rows.iter().zip(&self.vertex.is_basic[self.matrix.vars.len()..]);
        rows.map(|(row, is_basic)| {
            (row.id as usize, (row.twin != NONE).then_some(row.twin as usize), !is_basic)
        })
    }

    /// The dual solution, or for an infeasible position the rows that add up to it.
    pub fn write_multipliers(&mut self, status: Status, multipliers: &mut Vec<Multiplier>) {
        let Self { matrix, inverse, vertex, .. } = self;
        multipliers.clear();
        let add = |(row, multiplier): (u32, f64)| match matrix.rows[row as usize] {
            row if multiplier > 0.0 => multipliers.push((row.id, multiplier)),
            row if multiplier < 0.0 && row.twin != NONE => {
                multipliers.push((row.twin, -multiplier))
            }
            _ => {}
        };
        if let Status::Infeasible(position) = status {
            inverse.load_row(position);
            let largest = inverse.row.iter().map(|it| it.1.abs()).fold(0.0, f64::max);
            let factor = self.excesses[position].signum() / largest;
            return inverse.row.iter().map(|&(row, entry)| (row, factor * entry)).for_each(add);
        }
        let reduced_costs = &vertex.reduced_costs[matrix.vars.len()..];
        inverse.columns.iter().map(|it| (it.0, reduced_costs[it.0 as usize])).for_each(add);
    }

    /// Each basic variable, with its position and its value.
    pub fn basic_vars(&self) -> impl Iterator<Item = (usize, f64)> + '_ {
        let basic = self.inverse.basic.iter().map(|&it| it as usize).enumerate();
        basic
            .filter(|it| it.1 < self.matrix.vars.len())
            .map(|(at, it)| (at, self.vertex.values[it]))
    }

    /// The sum of tight constraints that has no basic variable but that at a position, with weight 1. Each comes with its
    /// factor, and with its twin if the two make an equality.
    pub fn isolating_sum(&mut self, position: usize) -> Vec<(u32, f64, Option<u32>)> {
        self.inverse.load_row(position);
        let directions = &self.vertex.directions[self.matrix.vars.len()..];
        let terms = self.inverse.row.iter().map(|&(at, entry)| {
            let row = self.matrix.rows[at as usize];
            match directions[at as usize] {
                -1 => (row.twin, -entry * row.scale, None),
                1 => (row.id, entry * row.scale, None),
                _ => (row.id, entry * row.scale, Some(row.twin)),
            }
        });
        terms.collect()
    }
}

impl Vertex {
    fn copy_from(&mut self, other: &Self) {
        self.values.clone_from(&other.values);
        self.reduced_costs.clone_from(&other.reduced_costs);
        self.bounds.clone_from(&other.bounds);
        self.directions.clone_from(&other.directions);
        self.is_basic.clone_from(&other.is_basic);
        self.objective = other.objective;
    }
}
