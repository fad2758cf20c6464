//! VeriPB checks each technique on random programs. `GRIDPROOF_ROUNDS=100` tries a hundred times as many.

use std::fs::{self, File};
use std::io;

use fastrand::Rng;
use gridproof_conformance::programs::{GENERATORS, Generator, enormous, with_costs};
use gridproof_conformance::{brute_force, describe, rounds};
use gridproof_host::export::write_certificate_opb;
use gridproof_host::veripb::Checker;
use gridproof_native::{TECHNIQUES, Techniques, Unproved, certify_by};
use gridproof_program::{
    Assignment, Claim, Engine, Limit, Outcome, Program, Relation, Request, RowId, Stats, Var,
    Witness,
};

use crate::engine::{Cancel, Family};

const SEARCH: Techniques =
    Techniques { widest_state: 0, shortest_global_row: usize::MAX, ..TECHNIQUES };
const FRONTIER: Techniques =
    Techniques { draft_searches: false, shortest_global_row: usize::MAX, ..TECHNIQUES };

struct Enumeration;

impl Engine for Enumeration {
    fn name(&self) -> &str {
        "enumeration"
    }

    fn family(&self) -> Family {
        Family::Native
    }

    fn solve(&self, program: &Program, _: &Request<'_>) -> Outcome {
        let best = brute_force(program).and_then(|mut optima| optima.solutions.pop());
        best.map_or(Claim::Infeasible, Claim::Optimal).into()
    }
}

fn must_be_accepted(
    checker: &Checker,
    techniques: Techniques,
    program: &Program,
    outcome: &Outcome,
) -> Stats {
    let folder = tempfile::tempdir().unwrap();
    let [formula, proof] = ["program.opb", "proof.pbp"].map(|name| folder.path().join(name));
    write_certificate_opb(program, None, Default::default(), &mut File::create(&formula).unwrap())
        .unwrap();
    let sink = &mut File::create(&proof).unwrap();
    let stats = certify_by(techniques, program, outcome, &Enumeration, &Request::default(), sink)
        .unwrap_or_else(|cause| panic!("{cause}\n{}", describe(program)));
    let proved = checker.optimum(&formula, &proof, &Request::default());
    let [formula, proof] = [formula, proof].map(|file| fs::read_to_string(file).unwrap());
    let expected = brute_force(program).map(|optima| optima.cost);
    assert_eq!(proved.map_err(|failure| failure.to_string()), Ok(expected), "{formula}{proof}");
    stats
}

/// Proves random programs, some of which must need the technique that `counter` counts.
fn prove_many(techniques: Techniques, generators: &[(&str, Generator)], seeds: u64, counter: &str) {
    let Some(checker) = gridproof_conformance::tool_or_skip(Checker::find()) else { return };
    let mut uses = 0;
    for (_, generate) in generators {
        for seed in 0..seeds * rounds() {
            let program = generate(&mut Rng::with_seed(seed));
            let outcome = Enumeration.solve(&program, &Request::default());
            uses += must_be_accepted(&checker, techniques, &program, &outcome)
                .get(counter)
                .unwrap_or(0);
        }
    }
    assert!(uses > 0, "no proof had any {counter}");
}

/// Rows of mixed signs and weights over nearby variables, which bounds alone seldom settle.
fn banded(rng: &mut Rng) -> Program {
    let mut program = with_costs((0..12).map(|_| rng.i64(-2..=3)));
    for _ in 0..rng.usize(4..12) {
        let (start, heaviest) = (rng.usize(..9), rng.i64(1..=4));
        let vars = (start..12).take(rng.usize(3..9)).map(Var::new);
        let terms: Vec<_> =
            vars.map(|var| (var, rng.i64(1..=heaviest) * [1, 1, -1][rng.usize(..3)])).collect();
        let middle = terms.iter().map(|term| term.1).sum::<i64>() / 2;
        let relation = [Relation::AtLeast, Relation::AtMost, Relation::Equal][rng.usize(..7) / 3];
        program.add_row(&terms, relation, middle);
    }
    program
}

fn all_generators() -> Vec<(&'static str, Generator)> {
    [GENERATORS, &[("enormous", enormous), ("banded", banded)]].concat()
}

#[test]
fn reductions_are_accepted() {
    prove_many(TECHNIQUES, &all_generators(), 20, "fixed");
}

#[test]
fn branch_and_bound_is_accepted() {
    prove_many(Techniques { reduce: false, ..SEARCH }, &all_generators(), 15, "parts by search");
}

#[test]
fn dynamic_programming_is_accepted() {
    prove_many(Techniques { reduce: false, ..FRONTIER }, &all_generators(), 15, "parts by dp");
}

#[test]
fn sums_restated_in_binary_are_accepted() {
    prove_many(Techniques { unfolded_terms: 0, ..FRONTIER }, &all_generators(), 15, "parts by dp");
}

#[test]
fn priced_rows_are_accepted() {
    for techniques in [SEARCH, FRONTIER] {
        let techniques =
            Techniques { shortest_global_row: 4, reduce: techniques.draft_searches, ..techniques };
        prove_many(techniques, &all_generators(), 10, "priced rows");
    }
}

#[test]
fn discarded_drafts_leave_no_trace() {
    prove_many(
        Techniques { first_effort: 1, ..TECHNIQUES },
        &[("banded", banded)],
        60,
        "parts by dp",
    );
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
    let Some(checker) = gridproof_conformance::tool_or_skip(Checker::find()) else { return };
    let program = triangle();
    let mut outcome = Enumeration.solve(&program, &Request::default());
    for (rows, scale, is_used) in [(3, 2, true), (1, 1, false), (3, 3, false), (4, 2, false)] {
        outcome.witness =
            Some(Witness::new((0..rows).map(|at| (RowId::new(at), 1)).collect(), scale));
        assert_eq!(
            must_be_accepted(&checker, TECHNIQUES, &program, &outcome)
                .get("witness rows")
                .is_some(),
            is_used
        );
    }
}

#[test]
fn a_wrong_answer_gets_no_proof() {
    let solutions = [true, false].map(|value| Claim::Optimal(Assignment::from(vec![value; 3])));
    for techniques in [SEARCH, FRONTIER] {
        for claim in solutions.iter().chain([&Claim::Infeasible]) {
            let (outcome, request) = (claim.clone().into(), Request::default());
            let ended =
                certify_by(techniques, &triangle(), &outcome, &Enumeration, &request, &mut vec![]);
            assert!(matches!(ended, Err(Unproved::Refuted)), "{claim:?}: {ended:?}");
        }
    }
}

#[test]
fn a_cancelled_proof_stops() {
    let (program, cancel) = (triangle(), Cancel::new());
    let outcome = Enumeration.solve(&program, &Request::default());
    cancel.cancel();
    let request = Request::default().with_cancel(Some(&cancel));
    for techniques in [SEARCH, FRONTIER] {
        let ended =
            certify_by(techniques, &program, &outcome, &Enumeration, &request, &mut io::sink());
        assert!(matches!(ended, Err(Unproved::Stopped(Limit::Time))), "{ended:?}");
    }
}
