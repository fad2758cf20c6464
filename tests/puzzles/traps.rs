//! Faults that other solvers have had, on every engine.

use std::sync::Arc;

use gridproof::engine::{self, Cancel};
use gridproof::program::Limit;
use gridproof::{Answer, Model, Settings, Solver, Status};

use crate::common::{ENGINES, solve};

fn assert_value(model: &Model, board: &str, value: Option<i64>) {
    for engine in ENGINES.iter().chain(&["auto"]) {
        let answer = solve(model, board, engine);
        assert!(answer.status.is_proved() && answer.value == value, "{answer:?}");
    }
}

fn with_one_piece(rule: &str, sense: &str) -> Model {
    Model::parse(&format!(r#"tile t "." piece p on t rule "trap" {rule} {sense} count(p)"#))
        .unwrap()
}

#[test]
fn overlapping_light_is_not_erased() {
    assert_value(&Model::embedded("lights").unwrap(), "####/..##/#.../##..", Some(3));
}

#[test]
fn a_tiny_fraction_is_no_integer() {
    assert_value(&with_one_piece("10000000 * count(p) >= 1", "minimize"), ".", Some(1));
}

#[test]
fn a_small_relative_gap_is_not_optimal() {
    let source = Model::embedded("queen-domination").unwrap().source().to_owned() + " + 1000000";
    assert_value(&Model::parse(&source).unwrap(), &["........"; 8].join("/"), Some(1_000_005));
}

#[test]
fn a_fractional_bound_is_not_infeasible() {
    assert_value(&with_one_piece("2 * count(p) >= 3", "minimize"), "...", Some(2));
}

#[test]
fn a_variable_in_no_row_is_kept() {
    assert_value(&Model::embedded("firenet").unwrap(), ".", Some(1));
}

#[test]
fn an_impossible_consequence_only_forbids_its_premise() {
    let rule = "for c in t: count(p at c) >= 1 implies 3 * count(p) == 2";
    assert_value(&with_one_piece(rule, "maximize"), "..", Some(0));
}

#[test]
fn a_variable_twice_in_a_row_counts_twice() {
    let rule = "for c in t: count(p at c) + count(p reaching c) <= 1";
    assert_value(&with_one_piece(rule, "maximize"), ".", Some(0));
}

#[test]
fn empty_rows_and_programs_are_solved() {
    assert_value(&Model::embedded("lights").unwrap(), "###/#.#/###", None);
    assert_value(&Model::embedded("firenet").unwrap(), "XX/XX", Some(0));
    assert_value(&Model::embedded("akari").unwrap(), "X1X/.X.", None);
}

#[test]
fn a_constant_on_the_left_counts() {
    assert_value(&with_one_piece("count(p) - 1 >= 2", "minimize"), "....", Some(3));
}

fn queens(side: usize, engine: &str, arrange: impl FnOnce(&mut Settings, Cancel)) -> Answer {
    let model = Model::embedded("queen-domination").unwrap();
    let mut settings = Settings::with_engines(vec![engine::by_name(engine).unwrap()]);
    let cancel = settings.cancel.clone();
    arrange(&mut settings, cancel);
    Solver::new(model.clone(), settings).solve(&model.blank_board(side, side).unwrap()).unwrap()
}

#[test]
fn cancelling_stops_the_grounder() {
    let answer = queens(200, "backtrack", |_, cancel| cancel.cancel());
    let engine = &answer.engines[0];
    assert_eq!(
        (answer.status, engine.limit, engine.seconds),
        (Status::Unknown, Some(Limit::Time), 0.0)
    );
}

#[test]
fn the_best_solution_survives_cancelling() {
    for engine in ENGINES {
        let answer = queens(19, engine, |settings, cancel| {
            settings.listener = Some(Arc::new(move |progress| {
                if progress.value.is_some() {
                    cancel.cancel();
                }
            }));
        });
        assert_eq!(answer.status, Status::Feasible, "{engine}");
        assert!(answer.bound <= Some(10) && Some(10) <= answer.value, "{answer:?}");
        assert_eq!(answer.value, Some(answer.placements.len() as i64));
    }
}
