use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use fastrand::Rng;
use gridproof_conformance::programs::{GENERATORS, with_costs};
use gridproof_conformance::{audit_solve, brute_force, crowded, describe, rounds};
use gridproof_program::{Limit, Relation, Var};

use super::answer::{self, Status};
use super::verdict::{Transcript, judge};
use super::*;

/// Minimise `x1 + 2 x2` with `x1 + x2 >= 1`.
fn either() -> Program {
    let mut program = with_costs([1, 2]);
    program.add_unit_row(&[Var::new(0), Var::new(1)], Relation::AtLeast, 1);
    program
}

fn ended(output: &str, num_vars: usize, wait_status: i32) -> Transcript {
    Transcript {
        answer: answer::competition(output.as_bytes(), num_vars, true),
        exit: ExitStatus::from_raw(wait_status),
        stopped: None,
        had_a_clock: false,
        offset: 0,
        may_round: false,
        last_words: String::new(),
    }
}

fn claim(output: &str, wait_status: i32, stopped: Option<Limit>) -> Claim {
    judge(&either(), Transcript { stopped, ..ended(output, 2, wait_status) })
}

#[test]
fn every_way_of_writing_a_solution_is_read() {
    for solution in ["v x1 -x2", "v x1\nv ~x2 x3", "v 1 -2\nv 0", "v 100", "v -1 2\nv 1 -2 0\r"] {
        let output = format!("c hello\no 2\no 1\ns OPTIMUM FOUND\n{solution}\n");
        assert_eq!(claim(&output, 30 << 8, None), Claim::Optimal(vec![true, false].into()));
    }
    assert_eq!(claim("s UNSATISFIABLE\n", 20 << 8, None), Claim::Infeasible);
}

#[test]
fn garbage_and_crashes_are_failures() {
    let proof = "s OPTIMUM FOUND\nv x1 -x2\n";
    let runs = [
        ("", 0),
        ("Segmentation fault\n", 0),
        ("s UNKNOWN\n", 0),
        ("s UNSATISFIABLE", 0),
        ("s UNSATISFIABLE, maybe\n", 0),
        ("s UNSATISFIABLE\nv x1 -x2\n", 0),
        ("o 2\ns UNSATISFIABLE\n", 0),
        ("s UNSATISFIABLE\ns OPTIMUM FOUND\nv x1 -x2\n", 0),
        ("s OPTIMUM FOUND\n", 0),
        ("s OPTIMUM FOUND\nv x2\n", 0),
        ("s OPTIMUM FOUND\nv x1 -y2\n", 0),
        ("o 1\ns OPTIMUM FOUND\nv -x1 x2\n", 0),
        ("s UNSATISFIABLE\n", 1 << 8),
        (proof, 134 << 8),
        (proof, libc::SIGSEGV),
    ];
    for (output, wait_status) in runs {
        let claim = claim(output, wait_status, None);
        assert!(matches!(claim, Claim::Failed(_)), "{output:?}: {claim:?}");
    }
}

#[test]
fn a_stopped_solver_proves_nothing_and_keeps_a_legal_solution() {
    let stopped = |best: Option<Vec<bool>>| Claim::Stopped {
        limit: Limit::Time,
        best: best.map(Into::into),
        bound: None,
    };
    let at_the_limit = |output| claim(output, 0, Some(Limit::Time));
    assert_eq!(at_the_limit("s UNSATISFIABLE\n"), stopped(None));
    assert_eq!(at_the_limit("s OPTIMUM FOUND\nv -x1 x2\n"), stopped(Some(vec![false, true])));
    assert_eq!(at_the_limit("v -x1 x2\nv -x1 -x2\n"), stopped(None));
}

#[test]
fn a_solution_without_a_proof_is_optimal_only_if_nothing_could_cost_less() {
    let best = Some(vec![true, true].into());
    let unproved = Claim::Stopped { limit: Limit::Own, best, bound: None };
    assert_eq!(claim("s SATISFIABLE\nv x1 x2\n", 0, None), unproved);
    let cheapest = judge(&with_costs([-1, 2]), ended("s SATISFIABLE\nv 10\n", 2, 10 << 8));
    assert_eq!(cheapest, Claim::Optimal(vec![true, false].into()));
}

#[test]
fn bits_may_end_at_the_last_variable_that_matters() {
    let mut program = with_costs([1, 1, 0, 0]);
    program.add_row(&[(Var::new(0), 3), (Var::new(1), 3), (Var::new(2), 1)], Relation::AtLeast, 3);
    let read = |bits| judge(&program, ended(&format!("s OPTIMUM FOUND\nv {bits}\n"), 4, 0));
    assert_eq!(read("10"), Claim::Optimal(vec![true, false, false, false].into()));
    assert_eq!(read("010"), Claim::Optimal(vec![false, true, false, false].into()));
    assert!(matches!([read("1"), read("00")], [Claim::Failed(_), Claim::Failed(_)]));
    let literals = answer::competition(b"v -1\nv 10\nv 11\n", 11, true).unwrap().values.unwrap();
    assert_eq!((literals[0], literals[9], literals[10]), (Some(false), Some(true), Some(true)));
}

#[test]
fn an_unsupported_program_is_declined() {
    for wait_status in [0, 1 << 8] {
        assert!(matches!(claim("s UNSUPPORTED\n", wait_status, None), Claim::Declined(_)));
    }
}

#[test]
fn a_solution_that_rounding_may_have_spoilt_is_declined() {
    for output in ["s OPTIMUM FOUND\nv 00\n", "o 0.5\ns OPTIMUM FOUND\nv 10\n"] {
        let claim = judge(&either(), Transcript { may_round: true, ..ended(output, 2, 0) });
        assert!(matches!(claim, Claim::Declined(_)), "{claim:?}");
    }
}

#[test]
fn ilp_solvers_at_a_limit_give_their_last_whole_solution_and_their_bound() {
    let improving = b"Objective 2\n# Columns 2\nx1 0\nx2 1\nObjective 1\n# Columns 2\nx1 1\nx2";
    let highs = answer::highs(improving, b"  Dual bound        0.5\n", 2).unwrap();
    let solution = b"solution status: user interrupt\nobjective value: 2\nx2  1 \t(obj:2)\n";
    let scip = answer::scip(solution, b"Dual Bound         : +5.0e-01\n", 2).unwrap();
    assert_eq!((highs.status, scip.status), (None, Some(Status::Unproved)));
    for answer in [highs, scip] {
        assert_eq!(answer.values, Some(vec![Some(false), Some(true)]));
        assert_eq!((answer.objective, answer.bound), (Some(2.0), Some(0.5)));
    }
    let table = b" R  0  0  0   0.00%   6.25   337   98.19%   0  0  0  794   1.3s\n";
    assert_eq!(answer::highs(b"", table, 2).unwrap().bound, Some(6.25));
    assert!(answer::scip(b"objective value: 1\nx1 0.5\n", b"", 2).is_err());
}

#[test]
fn a_fault_in_the_solvers_file_is_named_with_its_line() {
    let faults = [
        ("[a]\ncommand = ['a']\nformt = 'opb'", "f.toml:3: unknown field `formt`"),
        ("[a]\ncommand = ['a']\nformat = 'lp'", "f.toml:3: a solver's format is"),
        ("[a]\ncommand = []\nformat = 'opb'", "f.toml:2: `command` needs"),
        ("\n[sat]\ncommand = ['a']\nformat = 'opb'", "f.toml:2: gridproof has an engine"),
        ("['a,b']\ncommand = ['a']\nformat = 'opb'", "f.toml:1: a solver's name"),
    ];
    for (text, expected) in faults {
        let message = Catalogue::parse(text, "f.toml".as_ref(), &["sat"]).err().unwrap();
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn real_solvers_prove_what_enumeration_finds() {
    let maxsat = "[clasp-maxsat]\ncommand = ['clasp']\nformat = 'wcnf'";
    let mut definitions = Catalogue::known().definitions;
    definitions.extend(Catalogue::parse(maxsat, "f.toml".as_ref(), &["sat"]).unwrap().definitions);
    // The tests of the Python package hold `cp-sat` to the same.
    for definition in definitions.into_iter().filter(|it| !it.is_from_python()) {
        let solver = match definition.locate() {
            Ok(solver) => solver,
            Err(cause) => {
                assert!(std::env::var_os("GRIDPROOF_REQUIRE_TOOLS").is_none(), "{cause}");
                use std::io::Write;
                writeln!(std::io::stderr(), "skipped: {cause}").unwrap();
                continue;
            }
        };
        assert!(solver.backend().is_some());
        let mut programs = vec![with_costs([]), with_costs([0]), with_costs([-2, 3, 0])];
        let mut odd = with_costs([-1, -1]);
        odd.add_row(&[(Var::new(0), 2), (Var::new(1), 2)], Relation::Equal, 3);
        programs.push(odd);
        for (_, generate) in GENERATORS {
            programs.extend((0..3 * rounds()).map(|seed| generate(&mut Rng::with_seed(seed))));
        }
        for program in programs {
            let optimum = brute_force(&program).map(|optima| optima.cost);
            let claim = audit_solve(&solver, &program, optimum, Request::default(), None);
            assert!(!matches!(claim, Claim::Stopped { .. }), "{claim:?}\n{}", describe(&program));
        }
    }
}

#[test]
fn real_solvers_see_a_few_small_terms_beside_many_large_ones() {
    for solver in Catalogue::known().definitions.iter().filter_map(|known| known.locate().ok()) {
        (0..rounds()).for_each(|seed| crowded::audit(&solver, seed));
    }
}
