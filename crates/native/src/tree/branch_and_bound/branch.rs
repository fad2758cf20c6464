//! Which literal to try next, where there is no relaxation to ask.

use crate::problem::Lit;
use crate::tree::state::State;

/// A literal of the open row with the fewest free literals: first among the rows that demand a
/// choice, then among those that hold up the bound, then among all. `None` if every row is met.
pub(super) fn most_constrained(
    state: &mut State<'_>,
    demanding: &[u32],
    claimants: &[u32],
) -> Option<Lit> {
    let index = state.index;
    if let Some(id) = narrowest(state, demanding.iter().copied()) {
        return most_useful(state, id, |lit| lit);
    }
    let all = 0..state.residuals.len() as u32;
    let id = narrowest(state, claimants.iter().copied()).or_else(|| narrowest(state, all))?;
    most_useful(state, id, |lit| index.chosen(lit.var()))
}

fn narrowest(state: &mut State<'_>, ids: impl Iterator<Item = u32>) -> Option<usize> {
    let (mut best, mut fewest) = (None, i64::MAX);
    for id in ids.map(|id| id as usize) {
        state.work += 2;
        let residual = state.residuals[id];
        if residual.need > 0 && residual.need + residual.slack < fewest {
            (best, fewest) = (Some(id), residual.need + residual.slack);
            if fewest <= 2 {
                break;
            }
        }
    }
    best
}

/// Of a row's free literals, each turned by `orient`, the one that helps most open rows for its cost.
fn most_useful(state: &mut State<'_>, id: usize, orient: impl Fn(Lit) -> Lit) -> Option<Lit> {
    let index = state.index;
    let (mut best, mut highest) = (None, f32::MIN);
    for lit in index.problem.constraint(id).lits.iter().map(|&lit| orient(lit)) {
        if state.is_free(lit) {
            let rows = index.occurrences.of(lit);
            state.work += 4 + rows.len() as u64;
            let helped = rows.iter().filter(|&&id| state.is_open(id as usize)).count() as f32;
            let price = index.problem.price(lit) as f32;
            let merit = if price > 0.0 { helped / price } else { helped - price };
            if merit > highest {
                (best, highest) = (Some(lit), merit);
            }
        }
    }
    best
}
