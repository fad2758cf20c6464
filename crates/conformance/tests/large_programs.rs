//! The SAT and ILP families on programs too large to enumerate.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use fastrand::Rng;
use gridproof_conformance::programs::with_costs;
use gridproof_conformance::{audit_solve, describe, engine, rounds};
use gridproof_program::Relation::{AtLeast, AtMost, Equal};
use gridproof_program::{Assignment, Cancel, Claim, Engine, Observer, Program, Request, Var};

macro_rules! tests {
    ($module:ident, $name:literal $(, $options:literal)*) => {
        mod $module {
            #[test]
            fn it_agrees_with_plain_sat() {
                super::agrees_with_plain_sat($name, &[$($options),*]);
            }

            #[test]
            fn a_search_without_end_stops_when_cancelled_and_has_a_solution() {
                super::stops_when_cancelled($name);
            }
        }
    };
}

tests!(sat, "sat", ":search=linear");
tests!(ilp, "ilp");
#[cfg(feature = "cadical")]
tests!(sat_cadical, "sat-cadical");
#[cfg(feature = "highs")]
tests!(ilp_highs, "ilp-highs");

fn by_name(spec: &str) -> Arc<dyn Engine> {
    engine(&[gridproof_sat::BUILTINS, gridproof_ilp::BUILTINS].concat(), spec)
}

/// Clusters of covering, packing and weighted rows that a hidden assignment meets, and one budget.
fn clustered(rng: &mut Rng) -> Program {
    let (clusters, size) = (rng.usize(1..=4), rng.usize(8..=18));
    let num_vars = clusters * size;
    let heaviest = [1, 1, 5, 1000, 10_000_000][rng.usize(..5)];
    let sign = |rng: &mut Rng| if rng.usize(..5) == 0 { -1 } else { 1 };
    let mut program = with_costs((0..num_vars).map(|_| sign(rng) * rng.i64(1..=heaviest.min(50))));
    let hidden: Vec<bool> = (0..num_vars).map(|_| rng.bool()).collect();
    for row in 0..num_vars {
        let first = row % clusters * size;
        let mut vars = rng.choose_multiple(first..first + size, 3 + row % 6);
        vars.sort();
        let is_weighted = rng.usize(..4) == 0;
        let mut weight = || if is_weighted { sign(rng) * rng.i64(1..=heaviest) } else { 1 };
        let terms: Vec<(Var, i64)> = vars.iter().map(|&var| (Var::new(var), weight())).collect();
        let sum: i64 = terms.iter().filter(|term| hidden[term.0.index()]).map(|term| term.1).sum();
        match rng.usize(..12) {
            0 => program.add_row(&terms, Equal, sum),
            1..=3 => program.add_row(&terms, AtMost, sum),
            _ => program.add_row(&terms, AtLeast, if is_weighted { sum } else { sum.min(1) }),
        };
    }
    let scarce = (0..num_vars).filter(|&var| !hidden[var] || rng.usize(..12) == 0);
    program.add_unit_row(&scarce.map(Var::new).collect::<Vec<_>>(), AtMost, rng.i64(1..=4));
    program
}

fn agrees_with_plain_sat(name: &str, own_options: &[&str]) {
    let options = ["", ":start=off", ":reductions=off:parts=off"].iter().chain(own_options);
    let engines: Vec<_> = options.map(|options| by_name(&format!("{name}{options}"))).collect();
    let (plain, request) = (by_name("sat:reductions=off:parts=off:start=off"), Request::default());
    for seed in 0..60 * rounds() {
        let program = clustered(&mut Rng::with_seed(seed));
        let optimum = match plain.solve(&program, &request).claim {
            Claim::Optimal(solution) => Some(program.cost(&solution)),
            _ => None,
        };
        let count = optimum.map(|optimum| plain.count(&program, optimum, &request).unwrap());
        for engine in &engines {
            let context = || format!("{}\n{}", engine.name(), describe(&program));
            let claim = audit_solve(engine.as_ref(), &program, optimum, request, None);
            assert!(matches!(claim, Claim::Optimal(_) | Claim::Infeasible), "{}", context());
            if !engine.name().contains(':') && count < Some(50_u8.into()) {
                let ours = optimum.map(|cost| engine.count(&program, cost, &request).unwrap());
                assert_eq!(ours, count, "{}", context());
            }
        }
    }
}

/// Whether an engine has published a solution, and a bound.
#[derive(Default)]
struct Heard([AtomicBool; 2]);

impl Observer for Heard {
    fn solution(&self, _: i64, _: &Assignment) {
        self.0[0].store(true, Relaxed);
    }

    fn bound(&self, _: i64) {
        self.0[1].store(true, Relaxed);
    }
}

fn stops_when_cancelled(name: &str) {
    let mut rng = Rng::with_seed(1);
    let mut program = with_costs([1; 300]);
    for _ in 0..500 {
        let mut vars = rng.choose_multiple((0..300).map(Var::new), 8);
        vars.sort();
        program.add_unit_row(&vars, AtLeast, 1);
    }

    let (engine, cancel) = (by_name(name), Cancel::new());
    let heard = Heard::default();
    let request = Request::default().with_cancel(Some(&cancel)).with_observer(Some(&heard));
    let claim = std::thread::scope(|scope| {
        let search = scope.spawn(|| engine.solve(&program, &request).claim);
        // Each pause lets it get deep into its back end. Their number only keeps a failure from hanging.
        for _ in 0..120 {
            std::thread::sleep(std::time::Duration::from_millis(500));
            if heard.0.iter().all(|flag| flag.load(Relaxed)) {
                break;
            }
        }
        cancel.cancel();
        search.join().unwrap()
    });
    let Claim::Stopped { best: Some(best), bound: Some(bound), .. } = claim else {
        panic!("{name}: {claim:?}");
    };
    assert!(program.accepts(&best) && bound < program.cost(&best));
}
