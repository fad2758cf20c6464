//! The trait of all engines.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::{Assignment, Limit, Outcome, Program, Request};

/// A way of solving. An answer is cross-checked once two families have proved it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Family {
    /// Clause learning: SAT, MaxSAT and pseudo-Boolean solvers.
    Sat,
    /// Branch and cut on the linear relaxation.
    Ilp,
    /// Combinatorial algorithms on the program's own structure.
    Native,
}

/// Why counting or listing ended before the last solution.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Unfinished {
    /// A limit came first.
    Stopped(Limit),
    /// The engine does not do this for this program, for this reason.
    Declined(String),
    /// The engine broke, in this way.
    Failed(String),
}

/// Receives solutions one by one, and says whether it wants more.
pub type Visitor<'a> = dyn FnMut(&Assignment) -> ControlFlow<()> + 'a;

/// For each cost that a solution has, how many have it.
pub type CountsByCost = BTreeMap<i64, BigUint>;

/// A solver of 0-1 linear programs.
pub trait Engine: Send + Sync {
    /// The name under which its results are shown.
    fn name(&self) -> &str;

    /// The family whose code and ideas it shares.
    fn family(&self) -> Family;

    /// The name and version of the solver behind it, if that is not this crate.
    fn backend(&self) -> Option<String> {
        None
    }

    /// Whether it heeds [`Program::graphs`] and [`Program::distinguishing`]. Any other engine is handed rows
    /// in place of the graphs, and is not asked to count or list solutions that have helpers.
    #[doc(hidden)]
    fn takes_graphs(&self) -> bool {
        false
    }

    /// Minimises the program's cost. It returns soon after [`Request::should_stop`] turns true.
    fn solve(&self, program: &Program, request: &Request<'_>) -> Outcome;

    /// Shows `visit` each solution of the program once, given that `optimum` is the least cost of any,
    /// and leaving out those that cost more. It is `Ok` when there are no more, or `visit` has had enough.
    fn enumerate(
        &self,
        program: &Program,
        optimum: i64,
        request: &Request<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Unfinished> {
        let _ = (program, optimum, request, visit);
        Err(Unfinished::Declined("it does not list solutions".into()))
    }

    /// The number of solutions that [`enumerate`](Self::enumerate) would show.
    fn count(
        &self,
        program: &Program,
        optimum: i64,
        request: &Request<'_>,
    ) -> Result<BigUint, Unfinished> {
        let mut seen = 0_u64;
        self.enumerate(program, optimum, request, &mut |_| {
            seen += 1;
            ControlFlow::Continue(())
        })?;
        Ok(seen.into())
    }

    /// Counts all solutions, optimal or not. Unless an engine knows better, it lists them as those of the program without its costs.
    fn count_by_cost(
        &self,
        program: &Program,
        request: &Request<'_>,
    ) -> Result<CountsByCost, Unfinished> {
        list_by_cost(self, program, request)
    }
}

/// [`Engine::count_by_cost`] by way of [`Engine::enumerate`].
pub fn list_by_cost(
    engine: &(impl Engine + ?Sized),
    program: &Program,
    request: &Request<'_>,
) -> Result<CountsByCost, Unfinished> {
    let (mut free, mut counts) = (program.clone(), CountsByCost::new());
    free.costs_mut().fill(0);
    engine.enumerate(&free, 0, request, &mut |solution| {
        *counts.entry(program.cost(solution)).or_default() += 1_u8;
        ControlFlow::Continue(())
    })?;
    Ok(counts)
}
