//! Splits a subproblem into pieces of about equal difficulty.
//!
//! Where symmetries leave a subproblem as it is, the pieces are "this variable is true" and "its whole orbit is
//! false", as in the orbital branching of Ostrowski, Linderoth, Rossi and Smriglio.

use std::collections::BTreeSet;

use gridproof_program::{Assignment, Literal, Program, Relation, Row, Var};

use super::Cube;
use super::fact::{Piece, WHOLE_SHARE};

/// The attempt that comes before a split is wasted, so a split must be wide.
const PIECES: usize = 32;
/// Each round is a pass over the program, and serves only to choose well.
const PROPAGATION_ROUNDS: usize = 8;

/// Each variable's image.
pub(super) type Symmetry = Vec<Var>;

/// No piece at all if nothing is left to choose. `best` tells how often variables are true.
pub(super) fn split(
    program: &Program,
    cube: &Cube,
    symmetries: &[Symmetry],
    best: Option<&Assignment>,
) -> Vec<Piece> {
    let density = best.map(|it| it.true_vars().count() as f64 / it.len().max(1) as f64);
    // Each has its share, and whether it may be split further.
    let mut pieces = vec![(Cube::default(), 1.0_f64, true)];
    while pieces.len() < PIECES {
        let divisible = pieces.iter_mut().filter(|piece| piece.2);
        let Some((fixes, share, is_divisible)) = divisible.max_by(|a, b| a.1.total_cmp(&b.1))
        else {
            break;
        };
        let fixed: BTreeSet<_> = cube.and(fixes).literals().collect();
        let Some((var, guess)) = choose(program, &fixed) else {
            *is_divisible = false;
            continue;
        };
        let keeps = |images: &&Symmetry| {
            fixed.iter().all(|it| fixed.contains(&Literal { var: images[it.var.index()], ..*it }))
        };
        let mut orbit: BTreeSet<_> =
            symmetries.iter().filter(keeps).map(|it| it[var.index()]).collect();
        orbit.remove(&var);
        let chance = density.unwrap_or(guess).clamp(0.03, 0.7);
        let taken = (fixes.and(&Cube::of([Literal { var, value: true }])), *share * chance, true);
        *share *= (1.0 - chance).powi(1 + orbit.len() as i32);
        let left = [var].into_iter().chain(orbit).map(|var| Literal { var, value: false });
        *fixes = fixes.and(&Cube::of(left));
        pieces.push(taken);
    }
    if pieces.len() == 1 {
        return Vec::new();
    }
    // The large ones go first, so that no worker is left alone with one at the end.
    pieces.sort_by(|a, b| b.1.total_cmp(&a.1));
    let all: f64 = pieces.iter().map(|piece| piece.1).sum();
    let piece = |(fixes, share, _)| Piece { fixes, share: (WHOLE_SHARE / all * share) as u32 };
    pieces.into_iter().map(|it: (Cube, f64, bool)| piece(it)).collect()
}

/// The busiest free variable of the shortest open row, with a guess at its chance to be true. A row that asks for
/// something goes before one that only forbids.
fn choose(program: &Program, fixed: &BTreeSet<Literal>) -> Option<(Var, f64)> {
    let mut values = vec![None; program.num_vars()];
    fixed.iter().for_each(|it| values[it.var.index()] = Some(it.value));
    for _ in 0..PROPAGATION_ROUNDS {
        if !propagate(program, &mut values) {
            break;
        }
    }
    // Solutions that differ only in the other variables are one, and would be counted in two pieces.
    let tells_apart =
        |var: &Var| program.distinguishing().is_none_or(|it| it.binary_search(var).is_ok());
    let is_free = |var: &Var| values[var.index()].is_none() && tells_apart(var);
    let free = |row: Row<'_>| row.vars().iter().filter(|var| is_free(var)).count();
    let mut scores = vec![0.0; program.num_vars()];
    let mut open = Vec::new();
    for row in program.rows() {
        let (length, range) = (free(row), Range::of(row, &values));
        if length > 0 && !(meets(row, range.least) && meets(row, range.most)) {
            row.vars().iter().for_each(|var| scores[var.index()] += 1.0 / length as f64);
            open.push(((meets(row, range.taken), length), row));
        }
    }
    let shortest = open.iter().map(|it| it.0).min();
    let mut candidates: Vec<_> = (open.iter().filter(|it| Some(it.0) == shortest))
        .flat_map(|it| it.1.vars().iter().copied())
        .collect();
    if open.is_empty() {
        candidates.extend((0..program.num_vars()).map(Var::new));
    }
    let by_score = |a: &Var, b: &Var| f64::total_cmp(&scores[a.index()], &scores[b.index()]);
    let var = candidates.into_iter().rev().filter(is_free).max_by(by_score)?;
    Some((var, 1.0 / shortest.map_or(2, |it| it.1) as f64))
}

fn meets(row: Row<'_>, sum: i64) -> bool {
    match row.relation() {
        Relation::AtMost => sum <= row.rhs(),
        Relation::AtLeast => sum >= row.rhs(),
        Relation::Equal => sum == row.rhs(),
    }
}

/// What a row's sum can still be, and what it is with all free variables false.
struct Range {
    least: i64,
    most: i64,
    taken: i64,
}

impl Range {
    fn of(row: Row<'_>, values: &[Option<bool>]) -> Self {
        let (mut taken, mut down, mut up) = (0, 0, 0);
        for (var, weight) in row.terms() {
            match values[var.index()] {
                Some(value) => taken += weight * i64::from(value),
                None => (down, up) = (down + weight.min(0), up + weight.max(0)),
            }
        }
        Self { least: taken + down, most: taken + up, taken }
    }
}

/// Fixes what the rows force, and says whether there was any.
fn propagate(program: &Program, values: &mut [Option<bool>]) -> bool {
    let mut has_fixed = false;
    for row in program.rows() {
        let Range { least, most, .. } = Range::of(row, values);
        let room_up = (row.relation() != Relation::AtLeast).then(|| row.rhs() - least);
        let room_down = (row.relation() != Relation::AtMost).then(|| most - row.rhs());
        for (var, weight) in row.terms() {
            let exceeds = |room: Option<i64>| room.is_some_and(|room| weight.abs() > room);
            if values[var.index()].is_none() && (exceeds(room_up) || exceeds(room_down)) {
                values[var.index()] = Some(exceeds(room_up) == (weight < 0));
                has_fixed = true;
            }
        }
    }
    has_fixed
}
