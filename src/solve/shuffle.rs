//! The same program with its variables and rows in another order.

use std::sync::Arc;

use gridproof_program::{Limit, Meter, Program, RowId, Var};
use gridproof_puzzle::dice::Dice;

/// A shuffled program, and where each variable of the original went.
pub(crate) type Shuffled = (Arc<Program>, Vec<Var>);

pub(crate) fn shuffled(
    program: &Program,
    seed: u64,
    mut meter: Meter<'_>,
) -> Result<Shuffled, Limit> {
    meter.take(program.bytes() + (program.num_vars() + program.num_rows()) * size_of::<Var>())?;
    let mut dice = Dice::new(seed);
    let mut moved: Vec<_> = (0..program.num_vars()).map(Var::new).collect();
    let mut order: Vec<_> = (0..program.num_rows()).map(RowId::new).collect();
    dice.shuffle(&mut moved);
    dice.shuffle(&mut order);

    let mut copy = Program::default();
    copy.set_objective(program.objective().sense, program.objective().offset);
    copy.add_vars(program.num_vars());
    for (var, &cost) in moved.iter().zip(program.costs()) {
        copy.costs_mut()[var.index()] = cost;
    }
    let mut terms = Vec::new();
    for row in order.into_iter().map(|id| program.row(id)) {
        meter.spend(row.vars().len())?;
        terms.clear();
        terms.extend(row.terms().map(|(var, weight)| (moved[var.index()], weight)));
        terms.sort_unstable();
        copy.add_row(&terms, row.relation(), row.rhs());
    }
    for graph in program.graphs() {
        copy.add_graph(graph.renamed(|var| moved[var.index()]));
    }
    let mut shown = program
        .distinguishing()
        .map(|vars| Vec::from_iter(vars.iter().map(|var| moved[var.index()])));
    shown.iter_mut().for_each(|vars| vars.sort_unstable());
    copy.set_distinguishing(shown);
    Ok((Arc::new(copy), moved))
}
