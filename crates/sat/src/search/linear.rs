//! Linear search: demand a cheaper solution until there is none.

use rustsat::types::Lit;

use super::{Formula, Halt, Search};

/// The search must have a solution already.
pub(super) fn minimise(
    search: &mut Search<'_, '_>,
    formula: &mut Formula<'_>,
    softs: &[(Lit, i64)],
) -> Result<(), Halt> {
    let losses: Vec<(Lit, i64)> = softs.iter().map(|&(lit, weight)| (!lit, weight)).collect();
    let base = search.bound;
    let mut counter = formula.counter(&losses, search.best_cost() - 1 - base)?;
    while !search.is_done() {
        let to_beat = search.best_cost();
        for lit in formula.limit(&mut counter, to_beat - 1 - base)? {
            formula.clause(&[lit]);
        }
        if search.core(formula, &[])?.is_some() {
            search.raise_bound(to_beat - base);
        } else if search.best_cost() == to_beat {
            return Err(Halt::Broken("the SAT solver's solution is no cheaper".into()));
        }
    }
    Ok(())
}
