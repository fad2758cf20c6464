//! Checks that subproblems cover a program, without overlap. It shares no code with the split, and knows no tree.

use std::collections::HashSet;

use gridproof_program::{Program, Row, Var};

/// Each subproblem is its literals: variables that count from 1, negative where false. Where a part of the search is in
/// none, one of the `symmetries` must map its solutions into a part that is covered before it.
pub(super) fn check(
    program: &Program,
    subproblems: &[&[i32]],
    symmetries: &[Vec<Var>],
) -> Result<(), String> {
    if !symmetries.iter().all(|images| is_symmetry(program, images)) {
        return Err("the split rests on a symmetry that the board does not have".into());
    }
    let is_shown = |literal: &i32| {
        let var = (literal.unsigned_abs() as usize).wrapping_sub(1);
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
            if symmetries.iter().any(|images| is_covered_earlier(&path, images)) {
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

/// Whether the path implies the image of the true side of some variable that it has made false.
fn is_covered_earlier(path: &[i32], images: &[Var]) -> bool {
    let has_image = |literal: i32| {
        let image = images[literal.unsigned_abs() as usize - 1].index() as i32 + 1;
        path.contains(&(image * literal.signum()))
    };
    let kept = path.iter().take_while(|&&literal| has_image(literal)).count();
    path.iter().take(kept + 1).any(|&literal| literal < 0 && has_image(-literal))
}

/// Whether it permutes the variables, and keeps the costs and the rows.
fn is_symmetry(program: &Program, images: &[Var]) -> bool {
    let (costs, distinct) = (program.costs(), images.iter().collect::<HashSet<_>>());
    let keeps_cost = |(image, cost): (&Var, &i64)| costs.get(image.index()) == Some(cost);
    let is_permutation = images.len() == costs.len() && distinct.len() == costs.len();
    if !is_permutation || !images.iter().zip(costs).all(keeps_cost) || !program.graphs().is_empty()
    {
        return false;
    }
    let written = |row: Row<'_>, name: &dyn Fn(Var) -> Var| {
        let mut terms: Vec<_> = row.terms().map(|(var, weight)| (name(var), weight)).collect();
        terms.sort_unstable();
        (terms, row.relation(), row.rhs())
    };
    let rows: HashSet<_> = program.rows().map(|row| written(row, &|var| var)).collect();
    program.rows().all(|row| rows.contains(&written(row, &|var| images[var.index()])))
}
