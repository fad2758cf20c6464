//! The suite that every engine passes.

use gridproof_conformance::{audit_solve, crowded, engine};
use gridproof_program::{Claim, Request};

gridproof_conformance::suite!(ilp, crate::BUILTINS, "ilp");
#[cfg(feature = "highs")]
gridproof_conformance::suite!(ilp_highs, crate::BUILTINS, "ilp-highs");

#[test]
fn ilp_solves_up_to_its_largest_sum_and_declines_past_it() {
    let (ilp, small) = (engine(crate::BUILTINS, "ilp"), [(6, 5), (5, 5), (9, 9), (4, 3)]);
    let solve = |count, optimum| {
        let (program, _) = crowded::knapsack((count, 1_000_000_000, 1), &small, count as i64 + 13);
        audit_solve(ilp.as_ref(), &program, Some(optimum), Request::default(), None)
    };
    assert!(matches!(solve(999, -999_000_000_015), Claim::Optimal(_)));
    assert!(matches!(solve(22_500, -22_500_000_000_015), Claim::Declined(_)));
}
