//! The sweep alone. The conformance suite has its counts by cost.

use fastrand::Rng;
use gridproof_conformance::programs::{self, with_costs};
use gridproof_conformance::{brute_force, describe, graphs, rounds};
use gridproof_program::{Program, Relation, Var};

use num_bigint::BigUint;

use super::*;
use crate::problem::least_cost;

fn optima(
    program: &Program,
    optimum: i64,
    request: &Request<'_>,
) -> Result<(BigUint, bool), Limit> {
    let (problem, optimum) = (Problem::from_program(program), optimum - least_cost(program));
    let is_distinguishing = vec![true; problem.num_vars()];
    let order = Order::candidates(&problem).swap_remove(0);
    let mut sweep =
        Sweep::new((&problem, order), &is_distinguishing, Wanted::Cheapest(optimum), request)
            .map_err(|_| Limit::Own)?;
    while !sweep.is_over() {
        sweep.advance(request)?;
    }
    Ok((sweep.counts.by_cost().remove(&optimum).unwrap_or_default(), sweep.keeps_layers))
}

#[test]
fn it_counts_the_optima_that_a_brute_force_finds() {
    let mut counted = 0;
    for (_, generate) in programs::GENERATORS.iter().chain(graphs::GENERATORS) {
        for program in (0..100 * rounds()).map(|seed| generate(&mut Rng::with_seed(seed))) {
            let Some(all) = brute_force(&program) else { continue };
            if let Ok((count, _)) = optima(&program, all.cost, &Request::default()) {
                assert_eq!(count, all.solutions.len().into(), "{}", describe(&program));
                counted += 1;
            }
        }
    }
    assert!(counted > 500, "{counted}");
}

#[test]
fn threads_and_a_lack_of_memory_change_no_count() {
    let (side, var) = (10, |row: usize, col: usize| Var::new(row % 10 * 10 + col % 10));
    let mut torus = with_costs(vec![0; side * side]);
    for (row, col) in (0..side * side).map(|cell| (cell / side, cell % side)) {
        for mut pair in [[var(row, col), var(row + 1, col)], [var(row, col), var(row, col + 1)]] {
            pair.sort_unstable();
            torus.add_unit_row(&pair, Relation::AtMost, 1);
        }
    }
    // OEIS A027683.
    let (published, usual) = (BigUint::from(498_819_827_260_367_617_u64), Request::default());
    assert_eq!(optima(&torus, 0, &usual.with_threads(3)), Ok((published.clone(), true)));
    let limited = (1..16).map(|halves| optima(&torus, 0, &usual.with_memory_limit(halves << 19)));
    let ended = Vec::from_iter(limited);
    assert!(ended.iter().flatten().all(|it| it.0 == published));
    assert!(
        ended.contains(&Err(Limit::Memory)) && ended.contains(&Ok((published, false))),
        "{ended:?}"
    );
}
