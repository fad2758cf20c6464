//! Programs with many large terms beside a few small ones, where a tolerance on a sum can hide the small.

use std::time::{Duration, Instant};

use fastrand::Rng;
use gridproof_program::{Engine, Program, Relation, Request, Var};

use super::audit_solve;
use super::programs::with_costs;

/// So many large items, and the worth and weight of each. Their sums lie on both sides of every limit.
const CROWDS: [(usize, i64, i64); 9] = [
    (150, 10_000, 10_000),
    (150, 1_000_000_000, 1),
    (150, 10, 1_000_000_000),
    (900, 1_000_000_000, 1),
    (900, 1_000_000_000, 1_000_000_000),
    (1200, 10_000, 10_000),
    (1200, 10, 1_000_000_000),
    (9000, 10_000, 1),
    (22_500, 1_000_000_000, 1),
];

/// Gives an engine a knapsack for each crowd, and panics at any untrue word.
pub fn audit(engine: &dyn Engine, seed: u64) {
    let mut rng = Rng::with_seed(seed);
    for (count, worth, weight) in CROWDS {
        let small: Vec<(i64, i64)> = (0..5).map(|_| (rng.i64(3..=9), rng.i64(3..=9))).collect();
        // Where weights are large, the last large item may just fail to fit.
        let spare = if weight > 1 && rng.bool() { -1 } else { rng.i64(10..=14) };
        let (program, optimum) =
            knapsack((count, worth, weight), &small, count as i64 * weight + spare);
        // Like items make some searches endless. What a stopped one says must be true as well.
        let deadline = Some(Instant::now() + Duration::from_secs(1));
        audit_solve(
            engine,
            &program,
            Some(optimum),
            Request::default().with_deadline(deadline),
            None,
        );
    }
}

/// The large items are alike, so each choice of small ones leaves one best number of them.
/// Returns the program and its least cost.
pub fn knapsack(
    (count, worth, weight): (usize, i64, i64),
    small: &[(i64, i64)],
    room: i64,
) -> (Program, i64) {
    let items = small.iter().copied().chain(std::iter::repeat_n((worth, weight), count));
    let mut program = with_costs(items.clone().map(|(worth, _)| -worth));
    let terms: Vec<_> = items.enumerate().map(|(at, (_, weight))| (Var::new(at), weight)).collect();
    program.add_row(&terms, Relation::AtMost, room);
    let worths = (0..1_u32 << small.len()).map(|bits| {
        let chosen = small.iter().enumerate().filter(|(at, _)| bits >> at & 1 == 1);
        let (gain, left) =
            chosen.fold((0, room), |sum, (_, item)| (sum.0 + item.0, sum.1 - item.1));
        gain + worth * (left / weight).min(count as i64)
    });
    (program, -worths.max().unwrap())
}
