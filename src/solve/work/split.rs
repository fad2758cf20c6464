//! Splits a subproblem into pieces of about equal difficulty.
//!
//! Where symmetries leave a subproblem as it is, the pieces are "this variable is true" and "its whole orbit is
//! false", as in the orbital branching of Ostrowski, Linderoth, Rossi and Smriglio.

use std::collections::BTreeSet;

use gridproof_native::symmetry_generators;
use gridproof_program::{Assignment, Limit, Literal, Meter, Program, Relation, Request, Row, Var};

use super::fact::{Piece, Symmetries, WHOLE_SHARE};
use super::residual::{Inequalities, Residual};
use crate::cube::{Cube, restrict};

/// The attempt that comes before a split is wasted, so a split must be wide.
const PIECES: usize = 32;

/// A piece while the split is made.
struct Draft {
    fixes: Cube,
    share: f64,
    is_divisible: bool,
    /// Fixing more rarely makes a symmetry, so none is sought below a piece that has none.
    may_be_symmetric: bool,
}

/// How a piece is split in two.
struct Branching {
    var: Var,
    /// At its chance to be true.
    guess: f64,
    generators: Vec<Vec<Var>>,
}

/// The pieces, and the symmetries that they rest on. There is no piece at all if nothing is left to choose. `best` tells
/// how often variables are true. Once the `limits` stop it, the pieces are those that it has by then.
pub(super) fn split(
    program: &Program,
    cube: &Cube,
    best: Option<&Assignment>,
    uses_symmetry: bool,
    limits: Request<'_>,
) -> (Vec<Piece>, Vec<Symmetries>) {
    let meter = &mut Meter::new(limits, 0);
    let Ok(inequalities) = Inequalities::new(program, meter) else { return Default::default() };
    let density = best.map(|it| it.true_vars().count() as f64 / it.len().max(1) as f64);
    let may_be_symmetric = uses_symmetry && program.graphs().is_empty();
    let whole = Draft { fixes: Cube::default(), share: 1.0, is_divisible: true, may_be_symmetric };
    let (mut pieces, mut used) = (vec![whole], Vec::new());
    while pieces.len() < PIECES {
        let divisible = pieces.iter_mut().filter(|piece| piece.is_divisible);
        let Some(piece) = divisible.max_by(|a, b| a.share.total_cmp(&b.share)) else { break };
        let cube = cube.and(&piece.fixes);
        let branched = branch((program, &inequalities), &cube, piece.may_be_symmetric, meter);
        let Ok(branched) = branched else { break };
        let Some(Branching { var, guess, generators }) = branched else {
            piece.is_divisible = false;
            continue;
        };
        let orbit = orbit(program, var, &generators);
        piece.may_be_symmetric = !generators.is_empty();
        used.extend((orbit.len() > 1).then_some(Symmetries { cube, generators }));
        let chance = density.unwrap_or(guess).clamp(0.03, 0.7);
        let fixes = piece.fixes.and(&Cube::of([Literal { var, value: true }]));
        let taken = Draft { fixes, share: piece.share * chance, ..*piece };
        piece.share *= (1.0 - chance).powi(orbit.len() as i32);
        piece.fixes =
            piece.fixes.and(&Cube::of(orbit.into_iter().map(|var| Literal { var, value: false })));
        pieces.push(taken);
    }
    if pieces.len() == 1 {
        return Default::default();
    }
    // The large ones go first, so that no worker is left alone with one at the end.
    pieces.sort_by(|a, b| b.share.total_cmp(&a.share));
    let all: f64 = pieces.iter().map(|piece| piece.share).sum();
    let piece = |it: Draft| Piece { fixes: it.fixes, share: (WHOLE_SHARE / all * it.share) as u32 };
    (pieces.into_iter().map(piece).collect(), used)
}

/// `None` if nothing is left to choose.
fn branch(
    (program, inequalities): (&Program, &Inequalities<'_>),
    cube: &Cube,
    seeks_symmetry: bool,
    meter: &mut Meter<'_>,
) -> Result<Option<Branching>, Limit> {
    meter.check()?;
    let Some(rest) = inequalities.residual(cube, meter)? else { return Ok(None) };
    let Some((var, guess)) = choose(program, &rest, meter)? else { return Ok(None) };
    let mut generators = Vec::new();
    if seeks_symmetry {
        let found = symmetry_generators(&restrict(program, cube, None), &meter.request);
        // A detection that was cut short would cost the piece its symmetry for good.
        meter.check()?;
        if !found.is_empty() {
            // Only those that the check of the cover will accept.
            generators.extend(rest.symmetries_among(&found, meter)?.into_iter().cloned());
        }
    }
    Ok(Some(Branching { var, guess, generators }))
}

/// The variable, and then its images that a subproblem may fix.
fn orbit(program: &Program, var: Var, generators: &[Vec<Var>]) -> Vec<Var> {
    let (mut orbit, mut seen, mut next) = (vec![var], BTreeSet::from([var]), 0);
    while let Some(&member) = orbit.get(next) {
        let images = generators.iter().map(|images| images[member.index()]);
        orbit.extend(images.filter(|&image| tells_apart(program, image) && seen.insert(image)));
        next += 1;
    }
    orbit
}

/// Solutions that differ only in the other variables are one, and would be counted in two pieces.
fn tells_apart(program: &Program, var: Var) -> bool {
    program.distinguishing().is_none_or(|it| it.binary_search(&var).is_ok())
}

/// The busiest free variable of the shortest open row, with a guess at its chance to be true. A row that asks for
/// something goes before one that only forbids.
fn choose(
    program: &Program,
    Residual { values, .. }: &Residual<'_>,
    meter: &mut Meter<'_>,
) -> Result<Option<(Var, f64)>, Limit> {
    let is_free = |var: &Var| values[var.index()].is_none() && tells_apart(program, *var);
    let free = |row: Row<'_>| row.vars().iter().filter(|var| is_free(var)).count();
    let mut scores = vec![0.0; program.num_vars()];
    let mut open = Vec::new();
    for row in program.rows() {
        meter.spend(4 * row.vars().len())?;
        let (length, range) = (free(row), Range::of(row, values));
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
    let var = candidates.into_iter().rev().filter(is_free).max_by(by_score);
    Ok(var.map(|var| (var, 1.0 / shortest.map_or(2, |it| it.1) as f64)))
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
