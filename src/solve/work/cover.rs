//! Checks that subproblems cover a program, without overlap. It trusts nothing of the split, and knows no tree.
//!
//! It is linear in the literals of the subproblems, and makes a pass over the program for each generator of a symmetry.

use gridproof_program::{Limit, Meter, Program, Var};

use super::Cube;
use super::fact::Symmetries;
use super::residual::{Inequalities, is_permutation};

/// Why a cover is not confirmed.
#[derive(Debug, PartialEq)]
pub(super) enum Unconfirmed {
    Stopped,
    Wrong(String),
}

impl From<Limit> for Unconfirmed {
    fn from(_: Limit) -> Self {
        Self::Stopped
    }
}

/// The symmetries that are checked so far. A run checks them as they come, so that little is left when it is stopped.
#[derive(Default)]
pub(super) struct Cover(Vec<Orbits>);

/// Under the symmetries of a subproblem.
struct Orbits {
    cube: Cube,
    /// For each variable, the first of its orbit.
    leaders: Vec<Option<Var>>,
}

/// The subproblems and the symmetries whose first `depth` literals are the same.
struct Branch<'a> {
    depth: usize,
    /// The last of those literals.
    literal: Option<i32>,
    subproblems: Vec<&'a [i32]>,
    orbits: Vec<&'a Orbits>,
}

impl Cover {
    /// Checks those that were added to the list since the last call.
    pub fn learn(
        &mut self,
        program: &Program,
        symmetries: &[Symmetries],
        meter: &mut Meter<'_>,
    ) -> Result<(), Unconfirmed> {
        let new = &symmetries[self.0.len()..];
        if new.is_empty() {
            return Ok(());
        }
        let inequalities = Inequalities::new(program, meter)?;
        for Symmetries { cube, generators } in new {
            let holds = cube.fits(program)
                && generators.iter().all(|images| is_permutation(images, program.num_vars()))
                && match inequalities.residual(cube, meter)? {
                    Some(rest) => {
                        rest.symmetries_among(generators, meter)?.len() == generators.len()
                    }
                    // Without a solution, none can be left out.
                    None => true,
                };
            if !holds {
                let cause = "the split rests on a symmetry that the board does not have";
                return Err(Unconfirmed::Wrong(cause.into()));
            }
            self.0.push(Orbits::new(cube, generators, program.num_vars()));
        }
        Ok(())
    }

    /// Each subproblem is its literals: variables that count from 1, negative where false. Where a part of the search is
    /// in none, one of the `symmetries` must map its solutions into a part that is covered before it.
    pub fn check(
        &mut self,
        program: &Program,
        subproblems: &[&[i32]],
        symmetries: &[Symmetries],
        meter: &mut Meter<'_>,
    ) -> Result<(), Unconfirmed> {
        let wrong = |cause: String| Err(Unconfirmed::Wrong(cause));
        self.learn(program, symmetries, meter)?;
        let mut is_shown = vec![program.distinguishing().is_none(); program.num_vars()];
        program.distinguishing().into_iter().flatten().for_each(|var| is_shown[var.index()] = true);
        if !subproblems.iter().copied().flatten().all(|&it| is_shown.get(index(it)) == Some(&true))
        {
            return wrong("a subproblem fixes a variable that tells no solutions apart".into());
        }
        // `above` are the symmetries of the beginnings of `path`. A variable's true side is done before its false one.
        let (mut path, mut above) = (Vec::new(), Vec::<&Orbits>::new());
        let (subproblems, orbits) = (subproblems.to_vec(), self.0.iter().collect());
        let mut open = vec![Branch { depth: 0, literal: None, subproblems, orbits }];
        while let Some(Branch { depth, literal, subproblems, mut orbits }) = open.pop() {
            meter.spend(16 + subproblems.len() + orbits.len())?;
            path.truncate(depth.saturating_sub(1));
            path.extend(literal);
            above.truncate(above.partition_point(|it| it.cube.0.len() < depth));
            above.extend(orbits.extract_if(.., |it| it.cube.0.len() == depth));
            let var = match subproblems[..] {
                [] if above.iter().rev().any(|it| it.covers_earlier(&path)) => continue,
                [] => return wrong(format!("no subproblem covers the case {path:?}")),
                [only] if only.len() == depth => continue,
                [first, ..] => first.get(depth).map(|literal| literal.abs()),
            };
            let branches_on = |var: &i32| {
                subproblems.iter().all(|it| it.get(depth).map(|it| it.abs()) == Some(*var))
            };
            let Some(var) = var.filter(branches_on) else {
                return wrong(format!("subproblems overlap in the case {path:?}"));
            };
            open.extend([-var, var].map(|literal| Branch {
                depth: depth + 1,
                literal: Some(literal),
                subproblems:
                    subproblems.iter().copied().filter(|it| it[depth] == literal).collect(),
                orbits: orbits.iter().copied().filter(|it| it.cube.0[depth] == literal).collect(),
            }));
        }
        Ok(())
    }
}

impl Orbits {
    fn new(cube: &Cube, generators: &[Vec<Var>], num_vars: usize) -> Self {
        let (mut leaders, mut open) = (vec![None; num_vars], Vec::new());
        for leader in (0..num_vars).map(Var::new) {
            open.push(leader);
            while let Some(var) = open.pop() {
                if leaders[var.index()].is_none() {
                    leaders[var.index()] = Some(leader);
                    open.extend(generators.iter().map(|images| images[var.index()]));
                }
            }
        }
        Self { cube: cube.clone(), leaders }
    }

    /// The variable that a path from this subproblem makes true at its end may be left out if it is in the orbit of the
    /// first that the path makes false: each solution then has an image in which that one is true.
    fn covers_earlier(&self, path: &[i32]) -> bool {
        matches!(path[self.cube.0.len()..], [first @ i32::MIN..0, .., last @ 1..=i32::MAX]
            if self.leaders[index(first)] == self.leaders[index(last)])
    }
}

fn index(literal: i32) -> usize {
    (literal.unsigned_abs() as usize).wrapping_sub(1)
}
