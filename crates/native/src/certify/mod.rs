//! Writes a VeriPB proof that an engine's answer is right.
//!
//! The answer comes first, from an engine at full speed. The proof then only has to show that nothing is
//! cheaper. It speaks of the program's variable `i` as `x{i+1}`, and of its rows by their order, in which
//! an equality counts twice.

mod budget;
mod dominance;
mod frontier;
mod log;
mod multipliers;
mod prover;
mod rows;
mod search;
mod witness;

use std::io::{self, Write};

use gridproof_program::{
    Claim, Engine, Limit, Meter, Outcome, Program, Relation, Request, Stats, Var, witnessed_bound,
};

use self::log::{Id, Log};
use self::prover::Prover;
use self::rows::RowIds;
use super::problem::Problem;

/// What the normal form, its reduction and its parts take for each variable, row and term.
const BYTES_PER_ITEM: usize = 48;

/// Why a proof was left unfinished.
#[derive(Debug, thiserror::Error)]
pub enum Unproved {
    #[error("the {} limit came first", if *.0 == Limit::Memory { "memory" } else { "time" })]
    Stopped(Limit),
    #[error("{0}")]
    Unsolved(String),
    #[error("the answer to be proved is wrong")]
    Refuted,
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// To show that no solution of a problem costs less than `target`.
#[derive(Clone, Copy)]
struct Obligation<'a> {
    problem: &'a Problem,
    ids: &'a RowIds,
    target: i64,
    request: &'a Request<'a>,
}

impl Obligation<'_> {
    fn check_time(&self) -> Result<(), Unproved> {
        if self.request.should_stop() { Err(Unproved::Stopped(Limit::Time)) } else { Ok(()) }
    }
}

/// When each technique sets in. Tests change it to reach them all with tiny programs.
#[derive(Clone, Copy, Debug)]
pub struct Techniques {
    pub reduce: bool,
    pub shortest_global_row: usize,
    /// Whether branch and bound gets turns before the dynamic program has given up.
    pub draft_searches: bool,
    /// The bytes of proof, for each term of a part, that the first turn may take.
    pub first_effort: usize,
    /// The most bits that a state may have.
    pub widest_state: u32,
    /// How many terms a sum may gain before it is restated in binary.
    pub unfolded_terms: usize,
}

pub const TECHNIQUES: Techniques = Techniques {
    reduce: true,
    shortest_global_row: 48,
    draft_searches: true,
    first_effort: 64,
    widest_state: u128::BITS,
    unfolded_terms: 16,
};

/// Streams the proof of `outcome`, which `engine` found, to `sink`. The engine is asked again about
/// relaxations of the program. What was written before an error is no proof.
pub fn certify(
    program: &Program,
    outcome: &Outcome,
    engine: &dyn Engine,
    request: &Request<'_>,
    sink: &mut dyn Write,
) -> Result<Stats, Unproved> {
    certify_by(TECHNIQUES, program, outcome, engine, request, sink)
}

/// As [`certify`], with other thresholds.
pub fn certify_by(
    techniques: Techniques,
    program: &Program,
    outcome: &Outcome,
    engine: &dyn Engine,
    request: &Request<'_>,
    sink: &mut dyn Write,
) -> Result<Stats, Unproved> {
    let optimum = optimum_of(&outcome.claim)?;
    let cost = match &outcome.claim {
        Claim::Optimal(solution) if !program.accepts(solution) => return Err(Unproved::Refuted),
        Claim::Optimal(solution) => Some(program.cost(solution)),
        _ => None,
    };
    let mut meter = Meter::new(*request, program.bytes());
    meter.take(program.num_rows() * size_of::<[Id; 2]>()).map_err(Unproved::Stopped)?;
    let ids = RowIds::new(program);
    let mut log = Log::new(sink, program.num_vars(), ids.count());
    let mut stats = Stats::default();
    let bound = if let (Some(cost), Some(witness)) = (cost, &outcome.witness)
        && witnessed_bound(program, witness) >= Some(cost.into())
    {
        stats.add("witness rows", witness.multipliers.len() as u64);
        witness::derive(&mut log, &ids, program, witness, cost)
    } else if let (None, Some(witness)) = (cost, &outcome.witness)
        && let Some(cutoff) = program.cutoff()
        && witnessed_bound(program, witness) > Some(cutoff.most.into())
    {
        stats.add("witness rows", witness.multipliers.len() as u64);
        witness::refute(&mut log, &ids, program, witness, cutoff.row)
    } else {
        let items = program.num_vars() + program.num_rows() + program.num_terms();
        meter.check().and(meter.take(items * BYTES_PER_ITEM)).map_err(Unproved::Stopped)?;
        let request = &meter.rest().with_observer(None);
        let solve = &|problem: &Problem, request: &Request<'_>| {
            let claim = engine.solve(&as_program(problem), request).claim;
            Ok(optimum_of(&claim)?.map(<[bool]>::to_vec))
        };
        Prover { log: &mut log, ids, request, solve, techniques, stats: &mut stats }
            .program(program, optimum)?
    };
    log.conclude(bound, cost.zip(optimum))?;
    Ok(stats)
}

fn optimum_of(claim: &Claim) -> Result<Option<&[bool]>, Unproved> {
    match claim {
        Claim::Optimal(solution) => Ok(Some(solution.values())),
        Claim::Infeasible => Ok(None),
        Claim::Stopped { limit, .. } => Err(Unproved::Stopped(*limit)),
        Claim::Declined(cause) | Claim::Failed(cause) => Err(Unproved::Unsolved(cause.clone())),
        _ => Err(Unproved::Unsolved("the engine gave no proof".into())),
    }
}

fn as_program(problem: &Problem) -> Program {
    let mut program = Program::default();
    program.add_vars(problem.num_vars());
    program.costs_mut().copy_from_slice(&problem.costs);
    for constraint in problem.constraints() {
        let negative = constraint.terms().filter(|term| !term.0.is_positive());
        let rhs = constraint.degree - negative.map(|term| term.1).sum::<i64>();
        let terms = constraint.terms().map(|(lit, weight)| {
            (Var::new(lit.var()), if lit.is_positive() { weight } else { -weight })
        });
        program.add_row(&terms.collect::<Vec<_>>(), Relation::AtLeast, rhs);
    }
    program
}
