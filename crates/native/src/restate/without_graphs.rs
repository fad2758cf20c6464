//! A problem's rows without its graphs, which only CDCL and the tables can see.
//!
//! CDCL has no bound to show until it is done, and is poor at counting arguments. The other searches' bounds on the rows
//! hold, and so do those of their solutions that happen to be connected.

use std::sync::Arc;

use crate::problem::Problem;
use crate::proof::Why;
use crate::subsolver::{Instance, Portfolio, Restated, Restatement, Started};
use crate::task::Task;

struct WithoutGraphs(Arc<Problem>);

pub(crate) fn start<'a>(
    instance: &'a Instance,
    _: &mut Task<'_>,
    portfolio: Portfolio,
) -> Started<'a> {
    let mut rows = Problem::clone(&instance.problem);
    rows.connections.clear();
    Ok(Some(Box::new(Restated::new(WithoutGraphs(rows.into()), |rows| portfolio.start(rows)))))
}

impl Restatement for WithoutGraphs {
    fn problem(&self) -> &Arc<Problem> {
        &self.0
    }

    fn lift(&self, values: &[bool]) -> Vec<bool> {
        values.to_vec()
    }

    fn lift_bound(&self, bound: i64, why: &Why) -> Option<(i64, Why)> {
        Some((bound, why.clone()))
    }

    fn lower(&self, values: &[bool]) -> Option<Vec<bool>> {
        Some(values.to_vec())
    }
}
