//! Seeded random programs, small enough to enumerate.

use std::ops::{Range, RangeInclusive};

use fastrand::Rng;
use gridproof_program::Relation::{AtLeast, AtMost, Equal};
use gridproof_program::{Program, Relation, Var};

pub type Generator = fn(&mut Rng) -> Program;

/// Every kind of program but [`enormous`], which an engine may decline.
pub const GENERATORS: &[(&str, Generator)] = &[
    ("general", general),
    ("lopsided", lopsided),
    ("covering", covering),
    ("packing", packing),
    ("partitioning", partitioning),
    ("matching", matching),
    ("bipartite graph", bipartite_graph),
    ("parts", parts),
    ("parts under a global row", parts_under_a_global_row),
    ("cyclic", cyclic),
    ("sums of choices", sums_of_choices),
];

/// A program with these costs and no rows yet.
pub fn with_costs(costs: impl IntoIterator<Item = i64>) -> Program {
    let costs: Vec<i64> = costs.into_iter().collect();
    let mut program = Program::default();
    program.add_vars(costs.len());
    program.costs_mut().copy_from_slice(&costs);
    program
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn relation(rng: &mut Rng) -> Relation {
    pick(rng, &[AtMost, AtMost, AtLeast, AtLeast, Equal])
}

fn subset(rng: &mut Rng, among: Range<usize>, sizes: RangeInclusive<usize>) -> Vec<Var> {
    let mut vars: Vec<Var> = among.map(Var::new).collect();
    rng.shuffle(&mut vars);
    vars.truncate(rng.usize(sizes));
    vars.sort();
    vars
}

/// Half of the time every cost is `sign`; else they are 0 to 4 times that.
fn signed_costs(rng: &mut Rng, num_vars: usize, sign: i64) -> Program {
    let equal = rng.bool();
    with_costs((0..num_vars).map(|_| sign * if equal { 1 } else { rng.i64(0..=4) }))
}

/// Most rows hold at one hidden assignment, so that most programs have a solution.
fn weighted(rng: &mut Rng, weights: &[i64]) -> Program {
    let num_vars = rng.usize(0..=9);
    let hidden: Vec<bool> = (0..num_vars).map(|_| rng.bool()).collect();
    let signed = |rng: &mut Rng| pick(rng, weights) * pick(rng, &[1, 1, -1]);
    let mut program = with_costs((0..num_vars).map(|_| signed(rng) * rng.i64(0..4).min(1)));
    for _ in 0..rng.usize(0..=7) {
        let vars = subset(rng, 0..num_vars, 0..=6);
        let terms: Vec<(Var, i64)> = vars.into_iter().map(|var| (var, signed(rng))).collect();
        let sum: i64 = terms.iter().filter(|(var, _)| hidden[var.index()]).map(|term| term.1).sum();
        program.add_row(&terms, relation(rng), sum + pick(rng, &[0, 0, 0, 0, 0, 0, 1, -1]));
    }
    program
}

/// Small weights and costs of both signs, all relations, empty rows, and at times no variables.
pub fn general(rng: &mut Rng) -> Program {
    weighted(rng, &[1, 1, 1, 2, 3, 5])
}

/// Weights of 1 and of 10⁷ side by side.
pub fn lopsided(rng: &mut Rng) -> Program {
    weighted(rng, &[1, 1, 2, 9_999_999, 10_000_000, 10_000_000])
}

/// Sums close to the largest that a program may have.
pub fn enormous(rng: &mut Rng) -> Program {
    weighted(rng, &[1, 3, 79_999_999_999_999_999, 80_000_000_000_000_000])
}

pub fn covering(rng: &mut Rng) -> Program {
    let num_vars = rng.usize(1..=12);
    let mut program = signed_costs(rng, num_vars, 1);
    for _ in 0..rng.usize(1..=16) {
        let demand = if rng.usize(..12) == 0 { 2 } else { 1 };
        program.add_unit_row(&subset(rng, 0..num_vars, 2..=4), AtLeast, demand);
    }
    program
}

pub fn packing(rng: &mut Rng) -> Program {
    let num_vars = rng.usize(1..=12);
    let mut program = signed_costs(rng, num_vars, -1);
    for _ in 0..rng.usize(1..=12) {
        let room = if rng.usize(..12) == 0 { 2 } else { 1 };
        program.add_unit_row(&subset(rng, 0..num_vars, 2..=8), AtMost, room);
    }
    program
}

/// Covering, packing and exact rows together.
pub fn partitioning(rng: &mut Rng) -> Program {
    let (num_vars, sign) = (rng.usize(1..=12), rng.i64(-1..=1));
    let mut program = signed_costs(rng, num_vars, sign);
    for _ in 0..rng.usize(1..=8) {
        let rhs = pick(rng, &[1, 1, 1, 1, 1, 1, 2, 0]);
        program.add_unit_row(&subset(rng, 0..num_vars, 2..=6), relation(rng), rhs);
    }
    program
}

/// A variable for each edge of a bipartite graph, and at most one edge at each vertex.
pub fn matching(rng: &mut Rng) -> Program {
    let edges: Vec<_> =
        (0..rng.usize(..=12)).map(|_| [rng.usize(0..5), rng.usize(5..10)]).collect();
    let mut program = with_costs(edges.iter().map(|_| -1));
    for vertex in 0..10 {
        let at = (0..edges.len()).filter(|&edge| edges[edge].contains(&vertex));
        program.add_unit_row(&at.map(Var::new).collect::<Vec<_>>(), AtMost, 1);
    }
    program
}

/// An independent set or a vertex cover in a bipartite graph.
pub fn bipartite_graph(rng: &mut Rng) -> Program {
    let (left, right) = (rng.usize(1..=6), rng.usize(1..=6));
    let (cost, relation) = pick(rng, &[(-1, AtMost), (1, AtLeast)]);
    let mut program = with_costs(vec![cost; left + right]);
    for _ in 0..rng.usize(..=16) {
        let edge = [Var::new(rng.usize(..left)), Var::new(left + rng.usize(..right))];
        program.add_unit_row(&edge, relation, 1);
    }
    program
}

/// Up to four parts of three or four variables, with no row across them.
pub fn parts(rng: &mut Rng) -> Program {
    let size = rng.usize(3..=4);
    let (count, sign) = (rng.usize(2..=12 / size), pick(rng, &[1, 1, -1]));
    let mut program = signed_costs(rng, size * count, sign);
    let usual = if sign > 0 { AtLeast } else { AtMost };
    for part in 0..count {
        for _ in 0..rng.usize(1..=5) {
            let relation = if rng.usize(..5) == 0 { relation(rng) } else { usual };
            program.add_unit_row(&subset(rng, part * size..(part + 1) * size, 2..=3), relation, 1);
        }
    }
    program
}

/// [`parts`], and one small budget that they share.
pub fn parts_under_a_global_row(rng: &mut Rng) -> Program {
    let mut program = parts(rng);
    let vars = subset(rng, 0..program.num_vars(), 4..=9);
    let heaviest = pick(rng, &[1, 1, 1, 2]);
    let terms: Vec<_> = vars.into_iter().map(|var| (var, rng.i64(1..=heaviest))).collect();
    program.add_row(&terms, pick(rng, &[AtMost, AtMost, AtMost, AtLeast, Equal]), rng.i64(0..=3));
    program
}

/// No costs. At most one variable of each group is true, or exactly one, and weighted rows run across the groups.
pub fn sums_of_choices(rng: &mut Rng) -> Program {
    let size = rng.usize(2..=4);
    let num_vars = size * rng.usize(2..=12 / size);
    let (mut program, mut hidden) = (with_costs(vec![0; num_vars]), Vec::new());
    for first in (0..num_vars).step_by(size) {
        let group: Vec<Var> = (first..first + size).map(Var::new).collect();
        for &relation in pick(rng, &[&[AtMost][..], &[Equal], &[AtMost, AtLeast]]) {
            program.add_unit_row(&group, relation, 1);
        }
        hidden.push(pick(rng, &group));
    }
    for _ in 0..rng.usize(1..=3) {
        let vars = subset(rng, 0..num_vars, num_vars - 2..=num_vars + 2);
        let weights = [-7, -2, 1, 2, 3, 4, 5, 9, 40];
        let terms: Vec<_> = vars.into_iter().map(|var| (var, pick(rng, &weights))).collect();
        let sum: i64 = terms.iter().filter(|term| hidden.contains(&term.0)).map(|it| it.1).sum();
        let relation = pick(rng, &[Equal, Equal, AtMost, AtLeast]);
        program.add_row(&terms, relation, sum + pick(rng, &[0, 0, 0, 1]));
    }
    program
}

/// One row in all its rotations, so that the program is symmetric and little can be reduced.
pub fn cyclic(rng: &mut Rng) -> Program {
    let num_vars = rng.usize(4..=12);
    let (cost, relation) = pick(rng, &[(1, AtLeast), (1, AtLeast), (-1, AtMost)]);
    let mut program = with_costs(vec![cost; num_vars]);
    let pattern = subset(rng, 0..num_vars, 2..=4);
    for shift in 0..num_vars {
        let shifted = pattern.iter().map(|var| Var::new((var.index() + shift) % num_vars));
        let mut vars: Vec<Var> = shifted.collect();
        vars.sort();
        program.add_unit_row(&vars, relation, 1);
    }
    program
}
