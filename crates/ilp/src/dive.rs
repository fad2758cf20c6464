//! A first solution before any LP is solved: fix one column after another, and propagate.

use super::domains::{Conflict, Domains};
use super::model::Model;

/// Each step searches the graphs anew, so the dive looks at them only up to this much work, and at the end.
const EFFORT_ON_GRAPHS: usize = 20_000_000;

/// Gives each column its cheap value, starting with those that fewest rows mind. It never backtracks, but
/// takes the dear value where the cheap one cuts a graph.
pub(super) fn dive(model: &Model) -> Option<Vec<bool>> {
    let mut domains = Domains::new(model).ok()?;
    let cheap = |column: usize| model.costs[column] < 0;
    let mut order: Vec<usize> = (0..model.width()).collect();
    order.sort_by_cached_key(|&column| {
        let locks = |value| domains.locks(column, value).count() as i64;
        (-model.costs[column].abs(), locks(cheap(column)) - locks(!cheap(column)))
    });
    for column in order {
        let mark = domains.fixed().len();
        if domains.is_free(column) && step(&mut domains, column, cheap(column)).is_err() {
            if model.graphs.is_empty() {
                return None;
            }
            domains.undo(mark);
            step(&mut domains, column, !cheap(column)).ok()?;
        }
    }
    Some(domains.point()).filter(|point| model.meets_graphs_at(point))
}

fn step(domains: &mut Domains<'_>, column: usize, value: bool) -> Result<(), Conflict> {
    domains.fix(column, value)?;
    if domains.work < EFFORT_ON_GRAPHS { domains.connect() } else { Ok(()) }
}
