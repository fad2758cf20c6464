//! A bound that is one weighted sum of rows, such as a König cover.

use gridproof_program::{Program, Relation, RowId, Witness};

use super::log::{Id, Log};
use super::rows::RowIds;
use crate::problem::{Lit, Source};

/// Derives that no solution costs less than `cost`, from a witness that shows it.
pub(super) fn derive(
    log: &mut Log<'_>,
    ids: &RowIds,
    program: &Program,
    witness: &Witness,
    cost: i64,
) -> Id {
    let multiples = multiples(ids, witness);
    if witness.scale == 1 {
        return log.sum(multiples);
    }
    let costs = program.costs().iter().enumerate().filter(|&(_, &cost)| cost != 0);
    let cheaper = log.suppose_not(costs.map(|(var, &cost)| (Lit::new(var, true), cost)), cost);
    let contradiction = log.sum(multiples.chain([(cheaper, witness.scale.into())]));
    log.refute(contradiction)
}

/// Derives a contradiction from a witness that every solution costs more than the row `cutoff` allows.
pub(super) fn refute(
    log: &mut Log<'_>,
    ids: &RowIds,
    program: &Program,
    witness: &Witness,
    cutoff: RowId,
) -> Id {
    let at_most = program.row(cutoff).relation() == Relation::AtMost;
    let cutoff = ids.of(Source { row: cutoff, at_most });
    log.sum(multiples(ids, witness).chain([(cutoff, witness.scale.into())]))
}

fn multiples(ids: &RowIds, witness: &Witness) -> impl Iterator<Item = (Id, i128)> {
    witness.multipliers.iter().map(|&(row, multiplier)| {
        (ids.of(Source { row, at_most: multiplier < 0 }), i128::from(multiplier).abs())
    })
}
