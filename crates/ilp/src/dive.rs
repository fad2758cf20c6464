//! A first solution before any LP is solved: fix one column after another, and propagate.

use super::domains::Domains;
use super::model::Model;

/// Gives each column its cheap value, starting with those that fewest rows mind. It never backtracks.
pub(super) fn dive(model: &Model) -> Option<Vec<bool>> {
    let mut domains = Domains::new(model).ok()?;
    let cheap = |column: usize| model.costs[column] < 0;
    let mut order: Vec<usize> = (0..model.width()).collect();
    order.sort_by_cached_key(|&column| {
        let locks = |value| domains.locks(column, value).count() as i64;
        (-model.costs[column].abs(), locks(cheap(column)) - locks(!cheap(column)))
    });
    for column in order {
        if domains.is_free(column) {
            domains.fix(column, cheap(column)).ok()?;
        }
    }
    Some(domains.point())
}
