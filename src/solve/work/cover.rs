//! Checks that subproblems cover a program, without overlap. It shares no code with the split, and knows no tree.

use std::collections::HashSet;

use gridproof_program::{Program, Relation, Var};

use super::fact::Symmetries;

/// Each subproblem is its literals: variables that count from 1, negative where false. Where a part of the search is in
/// none, one of the `symmetries` must map its solutions into a part that is covered before it.
pub(super) fn check(
    program: &Program,
    subproblems: &[&[i32]],
    symmetries: &[Symmetries],
) -> Result<(), String> {
    let holds = |Symmetries { cube, generators }: &Symmetries| {
        let residual = cube.fits(program).then(|| Residual::new(program, &cube.0));
        residual.is_some_and(|it| generators.iter().all(|images| it.is_kept_by(images)))
    };
    if !symmetries.iter().all(holds) {
        return Err("the split rests on a symmetry that the board does not have".into());
    }
    let is_shown = |literal: &i32| {
        let var = index(*literal);
        var < program.num_vars()
            && program.distinguishing().is_none_or(|it| it.contains(&Var::new(var)))
    };
    if !subproblems.iter().copied().flatten().all(is_shown) {
        return Err("a subproblem fixes a variable that tells no solutions apart".into());
    }
    // Each group agrees in its first literals, which are the `path`. A variable's true side is done before its false one.
    let mut open = vec![(Vec::new(), subproblems.to_vec())];
    while let Some((path, group)) = open.pop() {
        let depth = path.len();
        let Some(first) = group.first() else {
            if symmetries.iter().any(|it| is_covered_earlier(&path, it)) {
                continue;
            }
            return Err(format!("no subproblem covers the case {path:?}"));
        };
        if group.len() == 1 && first.len() == depth {
            continue;
        }
        let var = first.get(depth).map(|literal| literal.abs());
        let branches_on =
            |var: &i32| group.iter().all(|it| it.get(depth).map(|it| it.abs()) == Some(*var));
        let var = var
            .filter(branches_on)
            .ok_or_else(|| format!("subproblems overlap in the case {path:?}"))?;
        for literal in [-var, var] {
            let side = group.iter().copied().filter(|it| it[depth] == literal).collect();
            open.push(([&path[..], &[literal]].concat(), side));
        }
    }
    Ok(())
}

/// The variable that the path makes true at its end may be left out if it is in the orbit of the first that the path
/// makes false below the symmetric subproblem: each solution then has an image in which that one is true.
fn is_covered_earlier(path: &[i32], Symmetries { cube, generators }: &Symmetries) -> bool {
    let Some(&[first @ i32::MIN..0, .., last @ 1..=i32::MAX]) = path.strip_prefix(&cube.0[..])
    else {
        return false;
    };
    let (mut orbit, mut open) = (HashSet::new(), vec![index(first)]);
    while let Some(var) = open.pop() {
        if orbit.insert(var) {
            open.extend(generators.iter().map(|images| images[var].index()));
        }
    }
    orbit.contains(&index(last))
}

fn index(literal: i32) -> usize {
    (literal.unsigned_abs() as usize).wrapping_sub(1)
}

/// A row as `Σ weight·variable >= least`.
type Inequality = (Vec<(Var, i64)>, i64);

/// What is left of a program once some variables are fixed, and with them all that a single row then forces.
pub(super) struct Residual<'a> {
    program: &'a Program,
    values: Vec<Option<bool>>,
    /// Those that can still fail, over the free variables.
    rows: HashSet<Inequality>,
}

impl<'a> Residual<'a> {
    /// The program has the variables of the `literals`.
    pub fn new(program: &'a Program, literals: &[i32]) -> Self {
        let (mut values, mut rows) = (vec![None; program.num_vars()], Vec::<Inequality>::new());
        literals.iter().for_each(|&literal| values[index(literal)] = Some(literal > 0));
        for row in program.rows() {
            let signs = [(1, Relation::AtMost), (-1, Relation::AtLeast)];
            for (sign, _) in signs.into_iter().filter(|it| it.1 != row.relation()) {
                let terms = row.terms().map(|(var, weight)| (var, sign * weight));
                rows.push((terms.collect(), sign * row.rhs()));
            }
        }
        let mut has_fixed = true;
        while std::mem::take(&mut has_fixed) {
            rows.retain_mut(|(terms, least)| {
                terms.retain(|&(var, weight)| {
                    *least -= weight * i64::from(values[var.index()] == Some(true));
                    values[var.index()].is_none()
                });
                let slack = terms.iter().map(|term| term.1.max(0)).sum::<i64>() - *least;
                for &(var, weight) in terms.iter().filter(|term| term.1.abs() > slack) {
                    (values[var.index()], has_fixed) = (Some(weight > 0), true);
                }
                terms.iter().map(|term| term.1.min(0)).sum::<i64>() < *least
            });
        }
        Self { program, values, rows: rows.into_iter().collect() }
    }

    /// Whether it permutes the free variables, and keeps the costs and the rows.
    pub fn is_kept_by(&self, images: &[Var]) -> bool {
        let (costs, distinct) = (self.program.costs(), images.iter().collect::<HashSet<_>>());
        let is_alike = |(var, image): (usize, &Var)| {
            costs.get(image.index()) == Some(&costs[var])
                && self.values[image.index()] == self.values[var]
        };
        let has_image = |(terms, least): &Inequality| {
            let mut moved = Vec::from_iter(terms.iter().map(|it| (images[it.0.index()], it.1)));
            moved.sort_unstable();
            self.rows.contains(&(moved, *least))
        };
        self.program.graphs().is_empty()
            && [images.len(), distinct.len()] == [costs.len(); 2]
            && images.iter().enumerate().all(is_alike)
            && self.rows.iter().all(has_image)
    }
}
