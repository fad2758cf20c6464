//! Matching on one part of a program.

use gridproof_program::{Claim, Program, Relation, Sense, Var};

use super::solve;
use crate::problem::Problem;
use crate::proof::{Id, Justification, Log, Obligation, Unproved};
use crate::subsolver::Instance;
use crate::task::{Halt, Task};

/// Settles a part that is a bipartite graph, and leaves any other as it is.
pub(crate) fn try_part(_: &Instance, task: &mut Task<'_>) -> Result<u64, Halt> {
    let problem = task.problem;
    let positive = problem.constraints().all(|c| c.lits.iter().all(|lit| lit.is_positive()));
    let covering = problem.constraints().all(|constraint| constraint.is_clause());
    if !positive || !covering && !problem.constraints().all(|c| c.is_at_most_one()) {
        return Ok(0);
    }
    match solve(&restate(problem, covering), task.request).map(|outcome| outcome.claim) {
        Ok(Claim::Optimal(solution)) => {
            task.offer(
                &solution.values().iter().map(|&value| value == covering).collect::<Vec<_>>(),
            );
            task.settle(Witnessed);
            Ok(20 * problem.size())
        }
        _ => task.check_time().map(|()| 5 * problem.size()),
    }
}

/// Adds up the witness.
struct Witnessed;

impl Justification for Witnessed {
    fn derive(&self, log: &mut Log<'_>, obligation: Obligation<'_>) -> Result<Id, Unproved> {
        let Obligation { problem, rows, request, .. } = obligation;
        let covering = problem.constraints().all(|constraint| constraint.is_clause());
        let witness = solve(&restate(problem, covering), request).ok().and_then(|it| it.witness);
        log.check(request)?;
        let witness = witness.ok_or(Unproved::Refuted)?;
        log.stats.add("witness rows", witness.multipliers.len() as u64);
        let multiples =
            witness.multipliers.iter().map(|&(row, times)| (rows[row.index()], times.abs().into()));
        Ok(obligation.by_sum(log, multiples, witness.scale.into()))
    }
}

/// Clauses as they are, or else at-most-one rows over the negated variables.
fn restate(problem: &Problem, covering: bool) -> Program {
    let (sign, relation) = if covering { (1, Relation::AtLeast) } else { (-1, Relation::AtMost) };
    let mut program = Program::default();
    program.set_objective(Sense::Minimize, 0);
    program.add_vars(problem.num_vars());
    program.costs_mut().iter_mut().zip(&problem.costs).for_each(|(to, cost)| *to = sign * cost);
    let mut vars = Vec::new();
    for constraint in problem.constraints() {
        vars.clear();
        vars.extend(constraint.lits.iter().map(|lit| Var::new(lit.var())));
        program.add_unit_row(&vars, relation, 1);
    }
    program
}
