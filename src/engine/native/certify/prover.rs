//! Chooses how to bound a program: reductions, independent parts, and a method for each part.

use super::budget::{Solver, find_price, is_global};
use super::frontier::Frontier;
use super::log::{Id, Log};
use super::multipliers::{Multipliers, Pace};
use super::rows::{RowIds, Units};
use super::{Goal, Plan, Unproved, search};
use crate::engine::Request;
use crate::engine::native::parts::split;
use crate::engine::native::problem::Problem;
use crate::engine::native::reduce::{Keep, Reason, Reduction, reduce};
use crate::program::{Program, Stats};

/// About what one state of the dynamic program adds to a proof.
const BYTES_PER_STATE: usize = 128;

/// Branch and bound is tried in memory up to this size, and after that has the last word.
const LARGEST_DRAFT: usize = 128 << 20;

pub(super) struct Prover<'a, 'b> {
    pub log: &'a mut Log<'b>,
    pub ids: RowIds,
    pub request: &'a Request<'a>,
    pub solve: &'a Solver<'a>,
    pub plan: Plan,
    pub stats: &'a mut Stats,
}

impl Prover<'_, '_> {
    /// Derives that no solution costs less than `optimum`, or without one a contradiction.
    pub fn program(&mut self, program: &Program, optimum: Option<&[bool]>) -> Result<Id, Unproved> {
        let problem = Problem::from_program(program);
        let reduction = match self.plan.reduce {
            true => reduce(&problem, Keep::AnOptimumProvably, self.request),
            false => Reduction::none(&problem),
        };
        self.stats.add("fixed", reduction.steps.len() as u64);
        let units = Units::derive(self.log, &self.ids, program, &problem, &reduction)?;
        if reduction.conflict.is_some() {
            return optimum
                .map_or_else(|| Ok(self.log.clause([], &[])), |_| Err(Unproved::Refuted));
        }
        units.restate(self.log, &mut self.ids, program, &problem, &reduction)?;
        let optimum = optimum.map(|optimum| follow(&problem, &reduction, optimum));
        let fixed = units.costs(&problem, &reduction);
        self.parts(&problem, &reduction, optimum.as_deref(), fixed)
    }

    /// Adds the parts' bounds to `multiples`. An optimum of the whole is one of each part.
    fn parts(
        &mut self,
        problem: &Problem,
        reduction: &Reduction,
        optimum: Option<&[bool]>,
        mut multiples: Vec<(Id, i128)>,
    ) -> Result<Id, Unproved> {
        let parts = split(problem, reduction, true);
        let Some(optimum) = optimum else {
            let (largest, others) = parts.split_last().ok_or(Unproved::Refuted)?;
            for part in others {
                if (self.solve)(part)?.is_none() {
                    return self.part(part, ceiling(part));
                }
            }
            return self.part(largest, ceiling(largest));
        };
        for part in &parts {
            let place = |var: usize| problem.origins.partition_point(|own| own.var() < var);
            let values = part.origins.iter().map(|origin| optimum[place(origin.var())]);
            let target = part.cost(&values.collect::<Vec<_>>());
            if target > 0 {
                multiples.push((self.part(part, target)?, 1));
            }
        }
        Ok(self.log.sum(multiples))
    }

    /// Derives that a connected problem costs at least `target`. The methods take turns, with more
    /// effort each time, so that the proof is not much longer than the shorter of theirs.
    fn part(&mut self, problem: &Problem, target: i64) -> Result<Id, Unproved> {
        let global = (0..problem.num_constraints())
            .filter(|&id| is_global(problem, problem.constraint(id), self.plan.shortest_global_row))
            .max_by_key(|&id| problem.constraint(id).lits.len());
        if let Some(id) = global
            && let Some(bound) = self.priced(problem, id, target)?
        {
            return Ok(bound);
        }

        let goal = Goal { problem, ids: &self.ids, target, request: self.request };
        let mut multipliers = Multipliers::new(problem);
        let unassigned = vec![None; problem.num_vars()];
        multipliers.improve(problem, &unassigned, target, Pace::THOROUGH, self.request);
        let mut frontier = None;
        let mut effort = self.plan.first_effort.saturating_mul(problem.num_terms() + 64);
        loop {
            let is_last = frontier.as_ref().is_some_and(|it: &Option<Frontier>| it.is_none());
            if is_last || effort <= LARGEST_DRAFT && self.plan.draft_searches {
                if !is_last {
                    self.log.begin_draft();
                }
                let allowed = if is_last { usize::MAX } else { effort };
                let bound = search::derive(self.log, &goal, &multipliers, allowed)?;
                self.log.end_draft(bound.is_some());
                if let Some(bound) = bound {
                    self.stats.add("parts by search", 1);
                    return Ok(bound);
                }
            }
            effort = effort.saturating_mul(4);
            let slot =
                frontier.get_or_insert_with(|| Frontier::new(&goal, &multipliers, self.plan));
            if let Some(frontier) = slot {
                let most = self.request.memory_limit / Frontier::PEAK_BYTES_PER_STATE;
                let states = (self.plan.states_head_start * (effort / BYTES_PER_STATE)).min(most);
                if frontier.explore(&goal, states)? {
                    self.stats.add("parts by dp", 1);
                    self.stats.add("states", frontier.states() as u64);
                    return frontier.derive(self.log, &goal);
                } else if states == most {
                    *slot = None;
                }
            }
        }
    }

    /// Bounds a problem through a price on its constraint `id`, if there is one that loses nothing.
    fn priced(
        &mut self,
        problem: &Problem,
        id: usize,
        target: i64,
    ) -> Result<Option<Id>, Unproved> {
        let Some(priced) = find_price(problem, id, target, self.solve)? else {
            return Ok(None);
        };
        self.stats.add("priced rows", 1);
        let row = (self.ids.of(problem.constraint(id).source), priced.price.into());
        let nothing = Reduction::none(&priced.problem);
        self.parts(&priced.problem, &nothing, priced.optimum.as_deref(), vec![row]).map(Some)
    }
}

/// More than any assignment costs.
fn ceiling(problem: &Problem) -> i64 {
    problem.costs.iter().sum::<i64>() + 1
}

/// Turns an optimum of the program into one of the problem that agrees with the reduction.
fn follow(problem: &Problem, reduction: &Reduction, optimum: &[bool]) -> Vec<bool> {
    let mut values: Vec<bool> = problem.origins.iter().map(|lit| lit.holds(optimum)).collect();
    for (lit, reason) in &reduction.steps {
        if let Reason::Dominated(substitutes) = reason
            && !lit.holds(&values)
        {
            substitutes.iter().chain([lit]).for_each(|lit| values[lit.var()] = lit.is_positive());
        }
    }
    values
}
