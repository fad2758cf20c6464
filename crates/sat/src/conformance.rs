//! The suite that every engine passes.

gridproof_conformance::suite!(sat, crate::BUILTINS, "sat");
#[cfg(feature = "cadical")]
gridproof_conformance::suite!(sat_cadical, crate::BUILTINS, "sat-cadical");

/// A stable set of a dense graph, of which some edges can be bought out for more than all vertices are worth.
#[test]
fn cliques_and_heavy_costs_change_no_optimum() {
    use gridproof_conformance::programs::with_costs;
    use gridproof_conformance::{audit_solve, brute_force, engine};
    use gridproof_program::{Claim, Relation, Request, Var};

    for seed in 0..60 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut program = with_costs((0..14).map(|var| if var < 9 { -rng.i64(1..4) } else { 40 }));
        for (one, other) in (0..9).flat_map(|one| (0..one).map(move |other| (other, one))) {
            let buyout = (rng.usize(..3) == 0).then(|| (Var::new(rng.usize(9..14)), -1));
            let terms = Vec::from_iter(
                [(Var::new(one), 1), (Var::new(other), 1)].into_iter().chain(buyout),
            );
            if rng.usize(..5) < 3 {
                program.add_row(&terms, Relation::AtMost, 1);
            }
        }
        let optimum = brute_force(&program).map(|optima| optima.cost);
        let claim = audit_solve(
            &*engine(crate::BUILTINS, "sat"),
            &program,
            optimum,
            Request::default(),
            None,
        );
        assert!(matches!(claim, Claim::Optimal(_)), "{claim:?}");
    }
}
