//! VeriPB checks the proofs of random programs. `GRIDPROOF_ROUNDS=100` tries a hundred times as many.

use fastrand::Rng;
use gridproof_conformance::programs::{GENERATORS, Generator, enormous, with_costs};
use gridproof_conformance::{brute_force, describe, engine, rounds, veripb};
use gridproof_program::{Assignment, Var, Witness};

use super::*;
use crate::BUILTINS;
use crate::reduce::{Reason, Reduction};
use crate::restate::components::derive_after;
use crate::tests::support::{settle_by_auto, settle_early};
use crate::tests::{budgeted, lattice};

fn solved(program: &Program) -> Outcome {
    engine(BUILTINS, "auto").solve(program, &Request::default()).claim.into()
}

fn must_be_accepted(settle: Settle<'_>, program: &Program, outcome: &Outcome) -> Stats {
    let (mut proof, context) = (Vec::new(), describe(program));
    let proved = certify_by(settle, program, outcome, &Request::default(), &mut proof);
    let Proved { stats, relaxation } = proved.unwrap_or_else(|cause| panic!("{cause}\n{context}"));
    let mut formula = program.clone();
    relaxation.add_to(&mut formula, &mut Meter::default()).unwrap();
    let optimum = match &outcome.claim {
        Claim::Optimal(solution) => program.cost(solution).to_string(),
        _ => "INF".to_owned(),
    };
    let verdict = veripb::verdict(&formula, &proof).unwrap_or_else(|refusal| {
        let line = refusal
            .split(".pbp:")
            .nth(1)
            .and_then(|rest| rest.split(['!', ' ', ':', '\n']).next()?.parse().ok());
        let lines: Vec<_> =
            str::from_utf8(&proof).unwrap().lines().take(line.unwrap_or(usize::MAX)).collect();
        panic!("{context}\n{}\n{refusal}", lines[lines.len().saturating_sub(40)..].join("\n"))
    });
    assert_eq!(verdict, format!("s VERIFIED BOUNDS {optimum} <= obj <= {optimum}"), "{context}");
    stats
}

/// Proves random programs. Each of the `counters` must show that some proof needed its technique.
pub fn prove_many(settle: Settle<'_>, generators: &[Generator], seeds: u64, counters: &[&str]) {
    if !veripb::is_installed() {
        return;
    }
    let mut unused = counters.to_vec();
    for generate in generators {
        for seed in 0..seeds * rounds() {
            let program = generate(&mut Rng::with_seed(seed));
            let stats = must_be_accepted(settle, &program, &solved(&program));
            unused.retain(|counter| stats.get(counter).unwrap_or(0) == 0);
        }
    }
    assert!(unused.is_empty(), "no proof had any of {unused:?}");
}

/// Rows of mixed signs and weights over nearby variables, which bounds alone seldom settle.
pub fn banded(rng: &mut Rng) -> Program {
    let mut program = with_costs((0..24).map(|_| rng.i64(-2..=3)));
    let hidden: Vec<_> = (0..24).map(|_| rng.bool()).collect();
    for _ in 0..rng.usize(8..24) {
        let (start, heaviest) = (rng.usize(..21), rng.i64(1..=4));
        let vars = (start..24).take(rng.usize(3..9)).map(Var::new);
        let terms: Vec<_> =
            vars.map(|var| (var, rng.i64(1..=heaviest) * [1, 1, -1][rng.usize(..3)])).collect();
        let sum =
            terms.iter().filter(|term| hidden[term.0.index()]).map(|term| term.1).sum::<i64>();
        let relation = [Relation::AtLeast, Relation::AtMost, Relation::Equal][rng.usize(..7) / 3];
        program.add_row(&terms, relation, sum + i64::from(rng.usize(..12) == 0));
    }
    program
}

/// Short clauses of both signs and a few loose limits, over variables of which many cost nothing.
fn exchangeable(rng: &mut Rng) -> Program {
    let mut program = with_costs((0..14).map(|_| [0, 0, 1, 1, 2, 3, -1][rng.usize(..7)]));
    for _ in 0..rng.usize(6..16) {
        let (is_limit, len) = (rng.usize(..5) == 0, rng.usize(2..=4));
        let mut vars = rng.choose_multiple((0..14).map(Var::new), len + 3 * usize::from(is_limit));
        vars.sort();
        let mut weight =
            || if is_limit { -rng.i64(1..=2) } else { [1, 1, 1, 1, -1][rng.usize(..5)] };
        let terms: Vec<_> = vars.iter().map(|&var| (var, weight())).collect();
        let clause = 1 + terms.iter().map(|term| term.1.min(0)).sum::<i64>();
        program.add_row(&terms, Relation::AtLeast, if is_limit { -rng.i64(1..=4) } else { clause });
    }
    program
}

pub fn small_generators() -> Vec<Generator> {
    GENERATORS.iter().map(|it| it.1).chain([enormous, banded, exchangeable]).collect()
}

#[test]
fn auto_is_accepted() {
    let counters = ["fixed", "substitutes", "parts by search", "witness rows"];
    prove_many(&settle_by_auto, &small_generators(), 25, &counters);
    prove_many(&settle_by_auto, &[exchangeable], 200, &["substitutes"]);
}

#[test]
fn each_stage_and_bound_of_auto_is_accepted() {
    let settle = &settle_early;
    prove_many(settle, &small_generators(), 25, &["parts by dp"]);
    prove_many(settle, &[lattice, budgeted], 40, &["priced rows", "states cut", "substitutes"]);
}

#[test]
fn a_bound_on_the_cost_is_refuted() {
    if !veripb::is_installed() {
        return;
    }
    for (generate, seed) in
        small_generators().into_iter().flat_map(|it| (0..6).map(move |seed| (it, seed)))
    {
        let mut program = generate(&mut Rng::with_seed(seed));
        let Claim::Optimal(best) = solved(&program).claim else { continue };
        let costs = program.costs().iter().enumerate().filter(|(_, cost)| **cost != 0);
        let terms: Vec<_> = costs.map(|(at, &cost)| (Var::new(at), cost)).collect();
        program.add_row(&terms, Relation::AtMost, program.cost(&best) - seed as i64 % 3);
        let claim = if seed % 3 == 0 { Claim::Optimal(best) } else { Claim::Infeasible };
        must_be_accepted(&settle_by_auto, &program, &claim.into());
    }
}

/// Whether VeriPB accepts what `derive` makes of the obligation that the program costs `bound` more than it could at the least.
pub fn is_accepted(
    program: &Program,
    bound: i64,
    derive: impl FnOnce(&mut Log<'_>, Obligation<'_>) -> Option<Id>,
) -> Option<bool> {
    let (problem, ids, mut proof) =
        (&Problem::from_program(program), RowIds::new(program), Vec::new());
    let mut log = Log::new(&mut proof, program, ids.count());
    let (rows, request) = (&state_rows(&mut log, program, &ids, problem), &Request::default());
    let obligation = Obligation { problem, names: &problem.origins, rows, bound, request };
    let stronger = derive(&mut log, obligation)?;
    log.implied(obligation.cost_terms(), bound.into(), stronger);
    let eliminations =
        log.conclude(0, None).unwrap().1.eliminations.into_iter().map(|it| it.0).collect();
    let mut formula = program.clone();
    Relaxation { eliminations, cuts: Vec::new() }
        .add_to(&mut formula, &mut Meter::default())
        .unwrap();
    // A conclusion would need a solution of that cost, and be refused for want of one.
    let steps = String::from_utf8(proof).unwrap().replace("BOUNDS INF : 0 INF", "NONE");
    Some(veripb::verdict(&formula, steps.as_bytes()).is_ok())
}

#[test]
fn a_false_dominance_between_variables_is_refused() {
    if !veripb::is_installed() {
        return;
    }
    // One of two is needed. Whichever is said to be dominated, the other is then forced.
    let mut program = with_costs([1, 2]);
    program.add_unit_row(&[0, 1].map(Var::new), Relation::AtLeast, 1);
    for (kept, is_sound) in [(0, true), (1, false)] {
        let (rising, falling) = (Lit::new(kept, true), Lit::new(1 - kept, true));
        let steps =
            vec![(!falling, Reason::Dominated([rising][..].into())), (rising, Reason::Forced(0))];
        let reduction = Reduction {
            values: vec![Some(kept == 0), Some(kept == 1)],
            needs: vec![0],
            steps,
            conflict: None,
        };
        let derive = |log: &mut Log<'_>, obligation: Obligation<'_>| {
            derive_after(log, obligation, &reduction, true, &[]).ok()
        };
        assert_eq!(is_accepted(&program, program.costs()[kept], derive), Some(is_sound));
    }
}

/// Each two of three variables hold a true one. Half of each row gives a bound of 1.5.
fn triangle() -> Program {
    let mut program = with_costs([1, 1, 1]);
    for pair in [[0, 1], [1, 2], [0, 2]] {
        program.add_unit_row(&pair.map(Var::new), Relation::AtLeast, 1);
    }
    program
}

#[test]
fn a_witness_is_used_only_if_it_reaches_the_optimum() {
    if !veripb::is_installed() {
        return;
    }
    let program = triangle();
    let mut outcome =
        Outcome::from(Claim::Optimal(brute_force(&program).unwrap().solutions.remove(0)));
    for (rows, scale, is_used) in [(3, 2, true), (1, 1, false), (3, 3, false), (4, 2, false)] {
        outcome.witness =
            Some(Witness::new((0..rows).map(|at| (RowId::new(at), 1)).collect(), scale));
        assert_eq!(
            must_be_accepted(&settle_by_auto, &program, &outcome).get("witness rows").is_some(),
            is_used
        );
    }
}

#[test]
fn a_wrong_answer_gets_no_proof() {
    let solutions = [true, false].map(|value| Claim::Optimal(Assignment::from(vec![value; 3])));
    for claim in solutions.into_iter().chain([Claim::Infeasible]) {
        let ended =
            certify(&triangle(), &claim.clone().into(), &Request::default(), &mut std::io::sink());
        assert!(matches!(ended, Err(Unproved::Refuted)), "{claim:?}: {ended:?}");
    }
}

#[test]
fn a_cancelled_proof_stops() {
    let (program, cancel) = (triangle(), Cancel::new());
    cancel.cancel();
    let request = Request::default().with_cancel(Some(&cancel));
    let ended = certify(&program, &solved(&program), &request, &mut std::io::sink());
    assert!(matches!(ended, Err(Unproved::Stopped(Limit::Time))), "{ended:?}");
}
