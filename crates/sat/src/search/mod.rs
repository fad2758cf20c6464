//! MaxSAT search on one part.

mod cores;
mod linear;

use rustsat::types::Lit;

use super::assemble::{self, Goal};
use super::context::{Answer, Context, Halt, Progress};
use super::encode::Encoder;
use super::groups::{SoftClauses, soft_clauses};
use super::oracle::Oracle;
use super::problem::{Constraint, Problem, literal};
use super::refine::{Reply, solve_connected};
use super::split::Cut;
use super::walk::Walk;

/// Local search looks at this many terms for each conflict of the SAT solver.
const WALK_PER_CONFLICT: usize = 1000;

pub(super) fn solve(
    problem: &Problem,
    goal: Goal,
    context: &mut Context<'_>,
    progress: &mut dyn Progress,
) -> Answer {
    let (mut search, objective) = Search::start(problem, goal, context, progress);
    if let Some(hardened) = search.hardened() {
        return assemble::solve(hardened, Cut::Independent, goal, search.context, search.progress);
    }
    if !search.is_done() {
        search.ask_the_oracle(objective)?;
    }
    Ok(search.best.take().map(|(_, values)| values))
}

pub(super) type Formula<'r> = Encoder<Box<dyn Oracle + 'r>>;

/// A formula whose solutions are exactly the optimal ones of the problem.
pub(super) fn optimal_formula<'r>(
    problem: &Problem,
    context: &mut Context<'r>,
    progress: &mut dyn Progress,
) -> Result<Formula<'r>, Halt> {
    let (mut search, objective) = Search::start(problem, Goal::Optimum, context, progress);
    let (mut formula, softs) = search.encode(objective)?;
    for lit in cores::minimise(&mut search, &mut formula, softs)? {
        formula.clause(&[lit]);
    }
    Ok(formula)
}

/// The two ends of the gap, and the means to move them.
struct Search<'a, 'r> {
    problem: &'a Problem,
    goal: Goal,
    context: &'a mut Context<'r>,
    progress: &'a mut dyn Progress,
    bound: i64,
    best: Option<(i64, Vec<bool>)>,
    walk: Option<Walk<'a>>,
    /// The oracle's effort when local search last had its turn.
    walked_at: usize,
}

impl<'a, 'r> Search<'a, 'r> {
    /// Does all that needs no SAT solver.
    fn start(
        problem: &'a Problem,
        goal: Goal,
        context: &'a mut Context<'r>,
        progress: &'a mut dyn Progress,
    ) -> (Self, SoftClauses) {
        let mut objective =
            soft_clauses(problem, context.settings.grouping, &|| context.request.should_stop());
        let bound = objective.base;
        progress.bound(bound);
        let mut search =
            Self { problem, goal, context, progress, bound, best: None, walk: None, walked_at: 0 };
        if search.context.settings.start {
            if let Some(hint) = objective.hint.take() {
                search.offer(hint);
            }
            let size = problem.size();
            search.walk(20 * size + (size * size / 16).min(2_000_000));
        }
        (search, objective)
    }

    fn is_done(&self) -> bool {
        let enough = |cost| self.goal == Goal::AnySolution || cost <= self.bound;
        self.best.as_ref().is_some_and(|&(cost, _)| enough(cost))
    }

    /// The problem in which no variable costs more than the best solution does, if that fixes a good part of them.
    fn hardened(&self) -> Option<Problem> {
        let (problem, settings) = (self.problem, self.context.settings);
        let spare = self
            .best
            .as_ref()
            .filter(|_| !self.is_done() && settings.reductions && settings.parts)?
            .0
            - problem.floor();
        let heavy = (0..problem.num_vars()).filter(|&var| problem.costs[var].abs() > spare);
        let units = heavy.map(|var| Constraint {
            terms: [(literal(var, problem.costs[var] > 0), 1)][..].into(),
            room: 0,
        });
        let units = Vec::from_iter(units);
        (4 * units.len() > problem.num_vars()).then(|| Problem {
            constraints: [&problem.constraints[..], &units].concat(),
            ..problem.clone()
        })
    }

    fn best_cost(&self) -> i64 {
        self.best.as_ref().map_or(i64::MAX, |&(cost, _)| cost)
    }

    fn offer(&mut self, values: Vec<bool>) {
        let cost = self.problem.cost(&values);
        if cost < self.best_cost() && self.problem.accepts(&values) {
            self.progress.solution(cost, &values);
            self.best = Some((cost, values));
        }
    }

    fn raise_bound(&mut self, by: i64) {
        self.bound += by;
        self.progress.bound(self.bound);
    }

    fn walk(&mut self, effort: usize) {
        if self.is_done() || !Walk::suits(self.problem) {
            return;
        }
        let (to_beat, request) = (self.best_cost(), self.context.request);
        let walk = self.walk.get_or_insert_with(|| Walk::new(self.problem, request.seed));
        if let Some(values) = walk.improve(to_beat, self.bound, effort, &request) {
            self.offer(values);
        }
    }

    /// The constraints as clauses, and the literals that cost their weight when false.
    fn encode(&mut self, objective: SoftClauses) -> Result<(Formula<'r>, Vec<(Lit, i64)>), Halt> {
        let Context { settings, request, .. } = *self.context;
        let oracle = settings.backend.start(request);
        let num_vars = self.problem.num_vars();
        let mut formula =
            Encoder::new(oracle, num_vars, settings.at_most_one, request.memory_limit);
        for constraint in &self.problem.constraints {
            self.context.go_on()?;
            formula.constraint(constraint)?;
        }
        let mut softs = objective.singles;
        for (mut members, weight) in objective.groups {
            let any = formula.new_lit();
            members.push(!any);
            formula.clause(&members);
            softs.push((any, weight));
        }
        Ok((formula, softs))
    }

    fn ask_the_oracle(&mut self, objective: SoftClauses) -> Result<(), Halt> {
        let (mut formula, softs) = self.encode(objective)?;
        let ended = self.close_the_gap(&mut formula, softs);
        self.context.stats.add("variables", formula.num_vars() as u64);
        self.context.stats.add("clauses", formula.out.clauses as u64);
        ended?;
        if self.goal == Goal::Optimum && self.best.is_some() && self.best_cost() != self.bound {
            return Err(Halt::Broken("its solution and its bound do not meet".into()));
        }
        Ok(())
    }

    fn close_the_gap(
        &mut self,
        formula: &mut Formula<'_>,
        softs: Vec<(Lit, i64)>,
    ) -> Result<(), Halt> {
        if self.best.is_none() && self.core(formula, &[])?.is_some() || self.is_done() {
            Ok(())
        } else if self.context.settings.linear {
            linear::minimise(self, formula, &softs)
        } else {
            cores::minimise(self, formula, softs).map(drop)
        }
    }

    /// Assumptions that cannot all hold. `None` if they can, and then the solution is kept.
    fn core(
        &mut self,
        formula: &mut Formula<'_>,
        assumptions: &[Lit],
    ) -> Result<Option<Vec<Lit>>, Halt> {
        let core = match solve_connected(formula, self.problem, assumptions, self.context)? {
            Reply::Core(core) => Some(core),
            Reply::Solution(values) => {
                self.offer(values);
                if self.best.is_none() {
                    return Err(Halt::Broken("the SAT solver's solution breaks a row".into()));
                }
                None
            }
        };
        let conflicts = formula.out.sink.effort() - self.walked_at;
        if self.context.settings.start && conflicts > 100 {
            self.walked_at += conflicts;
            self.walk(conflicts * WALK_PER_CONFLICT);
        }
        Ok(core)
    }
}
