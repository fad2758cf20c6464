//! Writes a VeriPB proof that an answer is right.
//!
//! Each bound that a run raises carries a [justification](crate::proof::Justification), and its outcome keeps the last. The techniques
//! that this names run once more, at the bound that they are known to reach, and write their steps. Only for an outcome from
//! another family or process does `auto` have to find a justification first.
//!
//! The proof speaks of the program's variable `i` as `x{i+1}`, and of its rows by their order, in which an equality
//! counts twice. It never changes one of these variables: whatever a technique would change gets a new one.
//!
//! Graphs stand in the formula as the [`Relaxation`] that the proof needs, after the rows.

#[cfg(test)]
pub(crate) mod tests;

use std::io::Write;

use crate::engines::{Reasoning, portfolio};
use crate::problem::{Lit, Problem, least_cost};
use crate::proof::{Id, Log, Obligation, Unproved, Why};
use crate::restate::components;
use crate::task::{Halt, Known, Rows, Tally, Task};
use crate::thresholds::ONSETS;
use gridproof_program::{
    Assignment, Cancel, Claim, Limit, Meter, Outcome, Program, Relation, Relaxation, Request,
    RowId, Stats, witnessed_bound,
};

/// What the normal form, its reduction and its parts take for each variable, row and term.
const BYTES_PER_ITEM: usize = 48;

/// A proof that is written.
#[derive(Debug)]
pub struct Proved {
    pub stats: Stats,
    pub relaxation: Relaxation,
}

/// Raises a task's bound as far as it goes.
pub(crate) type Settle<'a> = &'a dyn Fn(&mut Task<'_>) -> Result<(), Halt>;

/// Streams the proof of `outcome` to `sink`. What was written before an error is no proof.
pub fn certify(
    program: &Program,
    outcome: &Outcome,
    request: &Request<'_>,
    sink: &mut dyn Write,
) -> Result<Proved, Unproved> {
    let portfolio = portfolio(Rows::MAX, |_| true, ONSETS);
    certify_by(&|task| components::settle(task, portfolio), program, outcome, request, sink)
}

fn certify_by(
    settle: Settle<'_>,
    program: &Program,
    outcome: &Outcome,
    request: &Request<'_>,
    sink: &mut dyn Write,
) -> Result<Proved, Unproved> {
    let optimum = match &outcome.claim {
        Claim::Optimal(solution) if !program.accepts(solution) => return Err(Unproved::Refuted),
        Claim::Optimal(solution) => Some((program.cost(solution), solution)),
        Claim::Infeasible => None,
        Claim::Stopped { limit, .. } => return Err(Unproved::Stopped(*limit)),
        Claim::Declined(cause) | Claim::Failed(cause) => {
            return Err(Unproved::Unsolved(cause.clone()));
        }
        _ => return Err(Unproved::Unsolved("the engine gave no proof".into())),
    };
    let mut meter = Meter::new(request.with_observer(None), program.bytes());
    meter.take(program.num_rows() * size_of::<u32>())?;
    let ids = RowIds::new(program);
    let mut log = Log::new(sink, program, ids.count());

    // Without a solution, a row that bounds the cost is refuted by a bound just above it.
    let cutoff = program.cutoff().filter(|_| optimum.is_none());
    let target = optimum.map(|(cost, _)| cost).or(cutoff.map(|cutoff| cutoff.most + 1));
    let witness =
        outcome.witness.as_ref().zip(target).filter(|(witness, target)| {
            witnessed_bound(program, witness) >= Some((*target).into())
        });
    let mut bound = match witness {
        Some((witness, target)) => {
            log.stats.add("witness rows", witness.multipliers.len() as u64);
            let multiples = witness
                .multipliers
                .iter()
                .map(|&(row, times)| (ids.of(row, times < 0), i128::from(times).abs()));
            if witness.scale == 1 && cutoff.is_none() {
                log.sum(multiples)
            } else {
                let costs = program
                    .costs()
                    .iter()
                    .enumerate()
                    .map(|(var, &cost)| (Lit::new(var, true), cost.into()));
                log.by_contradiction(costs, target.into(), |log, cheaper| {
                    log.sum(multiples.chain([(cheaper, witness.scale.into())]))
                })
            }
        }
        None => {
            let items = program.num_vars() + program.num_rows() + program.num_terms();
            meter.check().and(meter.take(items * BYTES_PER_ITEM))?;
            let known = outcome.reasoning.as_ref().and_then(|it| it.downcast_ref());
            derive_bound(
                &mut log,
                (known, settle),
                (program, &ids),
                (target, optimum.map(|it| it.1)),
                &meter.rest(),
            )?
        }
    };
    if let Some(cutoff) = cutoff {
        let at_most = program.row(cutoff.row).relation() == Relation::AtMost;
        bound = log.sum([(bound, 1), (ids.of(cutoff.row, at_most), 1)]);
    }
    log.check(request)?;
    let (mut stats, gained) = log.conclude(bound, optimum)?;
    let clauses = gained.cuts.iter().filter_map(|cut| program.graphs()[cut.graph].clause(cut));
    let cuts = Vec::from_iter(std::collections::BTreeSet::from_iter(clauses));
    if !program.graphs().is_empty() {
        stats.add("cuts", cuts.len() as u64);
    }
    let eliminations = gained.eliminations.into_iter().map(|it| it.0).collect();
    Ok(Proved { stats, relaxation: Relaxation { eliminations, cuts } })
}

/// Derives that the program costs at least `target`, or without one that it has no solution.
fn derive_bound(
    log: &mut Log<'_>,
    (known, settle): (Option<&Reasoning>, Settle<'_>),
    (program, ids): (&Program, &RowIds),
    (target, best): (Option<i64>, Option<&Assignment>),
    request: &Request<'_>,
) -> Result<Id, Unproved> {
    let cutoffs: Vec<_> = program.cutoffs().map(|cutoff| cutoff.row).collect();
    let problem = &Problem::from_rows(program, |row| !cutoffs.contains(&row));
    let bound =
        target.map_or(i64::MAX, |target| target - least_cost(program)).min(problem.ceiling());
    if bound <= 0 {
        return Ok(log.sum([]));
    }
    let justification = match known.and_then(|known| known.justify(problem, bound)) {
        Some(why) => why,
        None => {
            log.stats.add("solved again", 1);
            justify(settle, problem, (bound, best), request)?
        }
    };
    let (rows, request) = (&state_rows(log, program, ids, problem), &request.with_threads(1));
    let obligation = Obligation { problem, names: &problem.origins, rows, bound, request };
    let stronger = justification.derive_stronger(log, obligation)?;
    Ok(log.implied(obligation.cost_terms(), bound.into(), stronger))
}

/// Solves until the bound is reached.
fn justify(
    settle: Settle<'_>,
    problem: &Problem,
    (bound, best): (i64, Option<&Assignment>),
    request: &Request<'_>,
) -> Result<Why, Unproved> {
    let (reached, mut found) = (request.cancel.map(Cancel::child).unwrap_or_default(), None);
    let mut listener = |known: &Known| {
        if known.bound >= bound && found.is_none() {
            Reasoning::update(&mut found, problem, known, request);
            reached.cancel();
        }
    };
    let (until_reached, stats) = (request.with_cancel(Some(&reached)), Tally::default());
    let mut task = Task::new(problem, Known::default(), &until_reached, &stats, &mut listener);
    best.inspect(|best| task.offer(&problem.values_of(best)));
    let ended = settle(&mut task);
    found.and_then(|found| found.justify(problem, bound)).ok_or(match ended {
        _ if request.should_stop() => Unproved::Stopped(Limit::Time),
        Err(Halt::Limit(limit)) => Unproved::Stopped(limit),
        Err(Halt::Declined(cause)) => Unproved::Unsolved(cause),
        Ok(()) => Unproved::Refuted,
    })
}

/// The constraints of the program's normal form in the proof.
fn state_rows(log: &mut Log<'_>, program: &Program, ids: &RowIds, problem: &Problem) -> Vec<Id> {
    let rows = problem.constraints().map(|constraint| {
        let (id, at_most) =
            (RowId::new(constraint.source as usize / 2), constraint.source % 2 == 1);
        let (row, sign) = (program.row(id), if at_most { -1 } else { 1 });
        if row.is_unit() {
            return ids.of(id, at_most);
        }
        let degree = sign * row.rhs() - row.terms().map(|term| (sign * term.1).min(0)).sum::<i64>();
        let weights = row.terms().map(|term| term.1.abs());
        log.begin_sum([(ids.of(id, at_most), 1)]).normalise(weights, degree).derive()
    });
    rows.collect()
}

/// The number of constraints that the checker has read before each row, and after the last.
struct RowIds(Vec<u32>);

impl RowIds {
    fn new(program: &Program) -> Self {
        let counts = program.rows().scan(0, |count, row| {
            *count += 1 + u32::from(row.relation() == Relation::Equal);
            Some(*count)
        });
        Self([0].into_iter().chain(counts).collect())
    }

    fn count(&self) -> Id {
        self.0[self.0.len() - 1].into()
    }

    /// Of an equality, the half that says "at least" comes first.
    fn of(&self, row: RowId, at_most: bool) -> Id {
        if at_most { self.0[row.index() + 1] } else { self.0[row.index()] + 1 }.into()
    }
}
