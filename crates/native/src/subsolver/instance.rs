//! A problem, and what several subsolvers read off it. Each of these is worked out once, when one first asks.

use std::sync::{Arc, OnceLock};

use gridproof_program::{Limit, Request};
use num_bigint::BigUint;

use crate::problem::Problem;
use crate::problem::index::{Index, Indexed};
use crate::proof::Why;
use crate::settings::Settings;
use crate::simplify::packings::Packings;
use crate::simplify::{Elimination, cliques, eliminate};
use crate::symmetry::Symmetries;
use crate::task::{Halt, Task};
use crate::thresholds::MOST_SYMMETRY_EFFORT;

pub(crate) struct Instance {
    pub problem: Arc<Problem>,
    pub settings: Settings,
    pub has_costs: bool,
    /// Where the solutions are to be counted.
    pub census: Option<Arc<Census>>,
    plain: OnceLock<Indexed>,
    with_cliques: OnceLock<Option<Indexed>>,
    with_cuts: OnceLock<Indexed>,
    symmetries: [OnceLock<Symmetries>; 2],
    decision: OnceLock<Option<Decision>>,
}

/// A count of the solutions that cost the optimum. The subsolver that finds it settles its task.
pub(crate) struct Census {
    pub optimum: i64,
    /// For each variable, whether it tells solutions apart.
    pub is_distinguishing: Vec<bool>,
    pub count: OnceLock<BigUint>,
}

/// A problem without costs, whose solutions are the instance's cheapest: the instance itself, or its tight packing.
pub(crate) struct Decision {
    /// It lacks the variables that were eliminated.
    pub problem: Problem,
    pub elimination: Option<Elimination>,
    /// No solution of the instance costs less.
    pub bound: i64,
    /// Without a solution of its own, none does less than this.
    pub limit: i64,
}

impl Instance {
    pub fn new(problem: Arc<Problem>, settings: Settings) -> Self {
        let (census, plain, with_cliques, with_cuts, symmetries, decision) = Default::default();
        Self {
            has_costs: problem.has_costs(),
            problem,
            settings,
            census,
            plain,
            with_cliques,
            with_cuts,
            symmetries,
            decision,
        }
    }

    pub fn index(&self) -> &Index<'_> {
        self.plain.get_or_init(|| Indexed::of(self.problem.clone())).borrow_dependent()
    }

    /// That of the problem with its cliques merged, if any can be.
    pub fn clique_index(&self) -> Option<&Index<'_>> {
        let merged = || self.settings.cliques.then(|| cliques::merge(self.index())).flatten();
        let indexed = self.with_cliques.get_or_init(|| Some(Indexed::of(merged()?.into())));
        indexed.as_ref().map(Indexed::borrow_dependent)
    }

    /// Holds the problem with its cuts, for a search that borrows it.
    pub fn keep(&self, with_cuts: Problem) -> &Index<'_> {
        self.with_cuts.get_or_init(|| Indexed::of(with_cuts.into())).borrow_dependent()
    }

    pub fn check_memory(&self, request: &Request<'_>) -> Result<(), Halt> {
        let fits = Index::bytes_for(&self.problem) <= request.memory_limit;
        if fits { Ok(()) } else { Err(Halt::Limit(Limit::Memory)) }
    }

    /// The index that searches do best on, if there is the memory for a search.
    pub fn search_index(&self, request: &Request<'_>) -> Result<&Index<'_>, Halt> {
        self.check_memory(request)?;
        Ok(self.clique_index().unwrap_or_else(|| self.index()))
    }

    /// Those of the search index that a quick look finds, or a thorough one.
    pub fn symmetries(&self, task: &Task<'_>, is_thorough: bool) -> Result<&Symmetries, Halt> {
        let index = self.search_index(task.request)?;
        let quick = 200 * index.size() + 500_000;
        let effort =
            if is_thorough { MOST_SYMMETRY_EFFORT } else { MOST_SYMMETRY_EFFORT.min(quick) };
        Ok(self.symmetries[usize::from(is_thorough)].get_or_init(|| match self.settings.symmetry {
            true => Symmetries::find(index, effort, task.request),
            false => Symmetries::default(),
        }))
    }

    /// There is none where a packing's bound is below the task's.
    pub fn decision(&self, task: &Task<'_>) -> Result<Option<&Decision>, Halt> {
        let index = self.search_index(task.request)?;
        let decide = || {
            let packings = (self.has_costs && self.settings.packing).then(|| Packings::find(index));
            let (problem, bound, limit) =
                match packings.filter(|it| it.bound >= task.known().bound.max(1)) {
                    Some(it) => (it.without_costs(index.problem), it.bound, it.bound + index.grain),
                    None if self.has_costs => return None,
                    None => (index.problem.clone(), 0, i64::MAX),
                };
            let (smaller, elimination) = (bound < task.cutoff())
                .then(|| eliminate(&problem, task.request))
                .flatten()
                .unzip();
            Some(Decision { problem: smaller.unwrap_or(problem), elimination, bound, limit })
        };
        Ok(self.decision.get_or_init(decide).as_ref())
    }
}

impl Census {
    pub fn has_helpers(&self) -> bool {
        self.is_distinguishing.contains(&false)
    }

    pub fn conclude(&self, count: BigUint, task: &mut Task<'_>) {
        self.count.get_or_init(|| count);
        // Nobody asks why: the bound of this task says only that the count is there.
        task.settle(Why::default());
    }
}
