//! Seeded programs that are too large to enumerate, and large enough to need every technique.

use fastrand::Rng;
use gridproof_conformance::programs::{Generator, with_costs};
use gridproof_program::Relation::{AtLeast, AtMost, Equal};
use gridproof_program::{Program, Relation, Var};

pub const GENERATORS: &[Generator] =
    &[covering, packing, partitioning, counting, knapsacks, toroidal, twins, balanced];

fn subset(rng: &mut Rng, num_vars: usize, size: usize) -> Vec<Var> {
    let mut vars = rng.choose_multiple((0..num_vars).map(Var::new), size);
    vars.sort();
    vars
}

fn add_rows(rng: &mut Rng, program: &mut Program, count: usize, size: usize, relation: Relation) {
    for _ in 0..count {
        let size = rng.usize(2.max(size / 2)..=size);
        program.add_unit_row(&subset(rng, program.num_vars(), size), relation, 1);
    }
}

/// All costs are the same multiple of `sign`, or all differ.
fn priced(rng: &mut Rng, num_vars: usize, sign: i64) -> Program {
    let (spread, grain) = [(1, 1), (1, 1), (1, 6), (9, 1), (1000, 3)][rng.usize(..5)];
    with_costs((0..num_vars).map(|_| sign * grain * rng.i64(1..=spread)))
}

fn covering(rng: &mut Rng) -> Program {
    let (mut program, size, conflicts) = (priced(rng, 28, 1), rng.usize(4..10), rng.usize(..3));
    add_rows(rng, &mut program, 70, size, AtLeast);
    add_rows(rng, &mut program, 6 * conflicts, 3, AtMost);
    program
}

fn packing(rng: &mut Rng) -> Program {
    let mut program = priced(rng, 26, -1);
    add_rows(rng, &mut program, 100, 2, AtMost);
    add_rows(rng, &mut program, 4, 5, AtMost);
    program
}

/// Several hidden partitions of 14 items, among other subsets.
fn partitioning(rng: &mut Rng) -> Program {
    let mut subsets: Vec<Vec<usize>> = Vec::new();
    for _ in 0..14 {
        let mut items: Vec<usize> = (0..14).collect();
        rng.shuffle(&mut items);
        subsets.extend(items.chunks(rng.usize(2..=4)).skip(rng.usize(..2)).map(<[_]>::to_vec));
    }
    let sign = rng.i64(-1..=2) / 2;
    let mut program = priced(rng, subsets.len(), sign);
    for item in 0..14 {
        let holders = (0..subsets.len()).filter(|&at| subsets[at].contains(&item));
        program.add_unit_row(&holders.map(Var::new).collect::<Vec<_>>(), Equal, 1);
    }
    program
}

/// Exact counts of a hidden assignment, of which one may be wrong.
fn counting(rng: &mut Rng) -> Program {
    let hidden: Vec<bool> = (0..30).map(|_| rng.bool()).collect();
    let mut program = with_costs(vec![0; 30]);
    for row in 0..15 {
        let vars = subset(rng, 30, 8);
        let count = vars.iter().filter(|var| hidden[var.index()]).count() as i64;
        program.add_unit_row(&vars, Equal, count + i64::from(row == 0 && rng.bool()));
    }
    program
}

fn knapsacks(rng: &mut Rng) -> Program {
    let scale = [1, 1_000_003, 10_000_000_000_001][rng.usize(..3)];
    let mut program = with_costs((0..20).map(|_| rng.i64(-40 * scale..=15 * scale)));
    for _ in 0..6 {
        let vars = subset(rng, 20, 12);
        let weight =
            |rng: &mut Rng| rng.i64(1..=30 * scale) * if rng.usize(..5) == 0 { -1 } else { 1 };
        let terms: Vec<_> = vars.into_iter().map(|var| (var, weight(rng))).collect();
        program.add_row(&terms, AtMost, rng.i64(20..70) * scale);
    }
    program
}

/// One or two rows in all their shifts on a torus.
fn toroidal(rng: &mut Rng) -> Program {
    let (height, width, sign) = (rng.usize(4..=5), rng.usize(5..=6), [1, 1, -1][rng.usize(..3)]);
    let mut program = with_costs(vec![sign; height * width]);
    let second = [(AtMost, 1), (AtMost, 2), (AtLeast, 1)][rng.usize(..3)];
    let first = (if sign > 0 { AtLeast } else { AtMost }, 1);
    for &(relation, rhs) in &[first, second][..rng.usize(1..=2)] {
        let size = if relation == AtLeast { rng.usize(4..8) } else { 3 };
        let pattern = subset(rng, height * width, size);
        for shift in 0..height * width {
            let moved = pattern.iter().map(|var| {
                let (row, col) = (var.index() / width + shift / width, var.index() + shift);
                Var::new(row % height * width + col % width)
            });
            let mut vars: Vec<Var> = moved.collect();
            vars.sort();
            program.add_unit_row(&vars, relation, rhs);
        }
    }
    program
}

/// Two sides in conflict, of which the second must have about as many as the first. At times a shift keeps the conflicts.
fn balanced(rng: &mut Rng) -> Program {
    let price = rng.i64(1..=2);
    let mut program = with_costs((0..22).map(|var| if var < 11 { -price } else { 0 }));
    let shifts = [1, 11][rng.usize(..2)];
    for _ in 0..rng.usize(22..55) / shifts {
        let (one, other) = (rng.usize(..11), rng.usize(..11));
        for shift in 0..shifts {
            program.add_unit_row(
                &[(one + shift) % 11, 11 + (other + shift) % 11].map(Var::new),
                AtMost,
                1,
            );
        }
    }
    add_rows(rng, &mut program, 3 * usize::from(shifts == 1), 4, AtMost);
    let terms = Vec::from_iter((0..22).map(|var| (Var::new(var), if var < 11 { -1 } else { 1 })));
    program.add_row(&terms, [Equal, AtLeast][rng.usize(..2)], rng.i64(-1..=1));
    program
}

/// Two halves that mirror each other, at times but for one cost.
fn twins(rng: &mut Rng) -> Program {
    let mut program = with_costs((0..26).map(|var| 1 + i64::from(var == 0 && rng.bool())));
    for _ in 0..25 {
        let (vars, rhs) = (subset(rng, 26, 5), 1 + i64::from(rng.usize(..20) == 0));
        let mirrored: Vec<Var> = vars.iter().rev().map(|var| Var::new(25 - var.index())).collect();
        program.add_unit_row(&vars, AtLeast, rhs);
        program.add_unit_row(&mirrored, AtLeast, rhs);
    }
    program
}

/// A variable for each square, and a row for each square that wants a piece on or attacking it.
pub fn domination(side: usize, attacks: impl Fn(usize, usize) -> bool) -> Program {
    let mut program = with_costs(vec![1; side * side]);
    for square in 0..side * side {
        let reaches = |&other: &usize| {
            let down = (square / side).abs_diff(other / side);
            square == other || attacks(down, (square % side).abs_diff(other % side))
        };
        let vars: Vec<Var> = (0..side * side).filter(reaches).map(Var::new).collect();
        program.add_unit_row(&vars, AtLeast, 1);
    }
    program
}

pub fn queen(down: usize, across: usize) -> bool {
    down == 0 || across == 0 || down == across
}

pub fn knight(down: usize, across: usize) -> bool {
    down * across == 2
}

/// The most pieces of which no two attack each other, with a row for each pair.
pub fn independence(side: usize, attacks: impl Fn(usize, usize) -> bool) -> Program {
    let mut program = with_costs(vec![-1; side * side]);
    for one in 0..side * side {
        for other in one + 1..side * side {
            if attacks(other / side - one / side, (one % side).abs_diff(other % side)) {
                program.add_unit_row(&[Var::new(one), Var::new(other)], AtMost, 1);
            }
        }
    }
    program
}
