//! Why a bound holds: the technique that raised it, which can run again and write its reasoning.

use std::sync::Arc;

use super::{Id, Log, Obligation, TRIVIAL, Unproved};
use crate::budget::Budget;
use crate::pipeline::{self, Preparation};
use crate::{backtrack, cost_splitting, dp, matching};

/// A task takes no bound without one of these. It costs nothing until a proof is wanted.
#[derive(Clone, Debug, Default)]
pub(crate) enum Justification {
    /// No cost is negative.
    #[default]
    Zero,
    /// A technique that writes no proof, and so does not run where a task wants one.
    Unwritten,
    CostSplitting,
    Matching,
    Tables(dp::Settings),
    Search(backtrack::Settings),
    /// Clause learning has found nothing cheaper.
    Learning {
        has_counters: bool,
        eliminates: bool,
    },
    /// A packing's bound, or clause learning on the rows that a solution of that cost meets exactly.
    Tightening(backtrack::Settings),
    /// A sum of the rows cannot hold.
    CountingArgument,
    /// The reductions, and the bound of each part that they leave.
    Parts(Preparation, Arc<[(i64, Self)]>),
    /// The bound of the relaxation that prices the linking rows, and keeps the constraints that are marked.
    Priced(Budget, Arc<[bool]>, Arc<Self>),
}

impl Justification {
    /// Derives the obligation term for term. Its bound may be lower than the one that was raised.
    pub fn derive(&self, log: &mut Log<'_>, obligation: Obligation<'_>) -> Result<Id, Unproved> {
        if obligation.bound <= 0 {
            return Ok(TRIVIAL);
        }
        log.check(obligation.request)?;
        log.scope(|log| {
            let stronger = self.derive_stronger(log, obligation)?;
            Ok(log.implied(obligation.cost_terms(), obligation.bound.into(), stronger))
        })
    }

    /// Derives a constraint that plainly implies the obligation.
    pub(super) fn derive_stronger(
        &self,
        log: &mut Log<'_>,
        obligation: Obligation<'_>,
    ) -> Result<Id, Unproved> {
        match self {
            _ if obligation.bound <= 0 => Ok(log.sum([])),
            Self::Zero => Err(Unproved::Refuted),
            Self::Unwritten => {
                Err(Unproved::Unsolved("the bound rests on no written proof".into()))
            }
            Self::CostSplitting => Ok(cost_splitting::derive(log, obligation)),
            Self::Matching => matching::derive(log, obligation),
            Self::Tables(settings) => dp::derive(log, obligation, *settings),
            Self::Search(settings) => backtrack::derive(log, obligation, settings),
            Self::Learning { has_counters, eliminates } => {
                backtrack::derive_by_learning(log, obligation, *has_counters, *eliminates)
            }
            Self::Tightening(settings) => {
                backtrack::derive_by_tightening(log, obligation, settings)
            }
            Self::CountingArgument => backtrack::derive_by_counting(log, obligation),
            Self::Parts(preparation, bounds) => {
                pipeline::derive(log, obligation, *preparation, bounds)
            }
            Self::Priced(budget, enforced, relaxation) => {
                budget.derive(log, obligation, enforced, relaxation)
            }
        }
    }
}
