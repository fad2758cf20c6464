use fastrand::Rng;
use gridproof_conformance::programs::with_costs;
use gridproof_conformance::{audit_solve, engine, veripb};
use gridproof_program::Relation::{AtLeast, AtMost};
use gridproof_program::{Program, Request, Var};

use super::*;
use crate::BUILTINS;
use crate::certify::tests::{is_accepted, prove_many};
use crate::learn::subsolver::Learned;
use crate::restate::components::settle;
use crate::tests::support::only;

const ITEMS: usize = 12;

/// Each item is taken, or the others in one of its bins weigh enough. No bin is full. Returns the optimum too.
fn maximal(rng: &mut Rng) -> (Program, Option<i64>) {
    let (heaviest, has_converses) = (rng.i64(1..=2), rng.bool());
    let bin = |_| {
        let mut items = rng.choose_multiple(0..ITEMS, 5);
        items.sort();
        (
            Vec::from_iter(items.into_iter().map(|it| (Var::new(it), rng.i64(1..=heaviest)))),
            rng.i64(2..=3),
        )
    };
    let bins = Vec::from_iter((0..5).map(bin));
    let costs = Vec::from_iter((0..ITEMS).map(|_| rng.i64(1..=4)));
    let mut program = with_costs(costs.iter().copied());
    for item in (0..ITEMS).map(Var::new) {
        let mut clause = vec![(item, 1)];
        for (bin, least) in bins.iter().filter(|(bin, _)| bin.iter().any(|it| it.0 == item)) {
            let (holds, others) =
                (program.add_vars(1), bin.iter().copied().filter(|it| it.0 != item));
            let with = |weight| Vec::from_iter(others.clone().chain([(holds, weight)]));
            program.add_row(&with(-least), AtLeast, 0);
            if has_converses {
                program.add_row(
                    &with(least - 1 - others.clone().map(|it| it.1).sum::<i64>()),
                    AtMost,
                    least - 1,
                );
            }
            clause.push((holds, 1));
        }
        program.add_row(&clause, AtLeast, 1);
    }
    for (bin, _) in &bins {
        program.add_unit_row(&Vec::from_iter(bin.iter().map(|it| it.0)), AtMost, 4);
    }
    let is_taken = |set: usize, item: Var| set >> item.index() & 1 == 1;
    let is_legal = |&set: &usize| {
        let weight = |bin: &[(Var, i64)]| {
            bin.iter().filter(|it| is_taken(set, it.0)).map(|it| it.1).sum::<i64>()
        };
        let is_blocked = |item| {
            bins.iter()
                .any(|(bin, least)| bin.iter().any(|it| it.0 == item) && weight(bin) >= *least)
        };
        (0..ITEMS).map(Var::new).all(|item| is_taken(set, item) || is_blocked(item))
            && bins.iter().all(|(bin, _)| bin.iter().any(|it| !is_taken(set, it.0)))
    };
    let cost = |set: usize| (0..ITEMS).map(|item| costs[item] * (set >> item & 1) as i64).sum();
    (program, (0..1 << ITEMS).filter(is_legal).map(cost).min())
}

#[test]
fn shared_conditions_keep_the_optimum_of_the_statement() {
    let (auto, request, mut shared) = (engine(BUILTINS, "auto"), Request::default(), 0);
    for (program, optimum) in (0..60).map(|seed| maximal(&mut Rng::with_seed(seed))) {
        audit_solve(auto.as_ref(), &program, optimum, request, None);
        shared +=
            usize::from(auto.solve(&program, &request).stats.get("shared conditions").is_some());
    }
    assert!(shared >= 45, "only {shared} programs shared a condition");
}

#[test]
fn shared_conditions_are_accepted() {
    let settle = &|task: &mut Task<'_>| settle(task, only(&["shared-counts", "tree"]));
    prove_many(settle, &[|rng| maximal(rng).0], 30, &["shared sums"]);
}

#[test]
fn a_shared_sum_that_asks_for_more_is_refused() {
    if !veripb::is_installed() {
        return;
    }
    let verdict = |(program, optimum): (Program, Option<i64>)| {
        is_accepted(&program, optimum? + 1, |log, obligation| {
            let mut counts = SharedCounts::find(obligation.problem)?;
            let (mut restated, kept) =
                (counts.restated.without_constraints(), counts.restated.constraints());
            kept.clone()
                .take(kept.len() - 2 * counts.shared.len())
                .for_each(|row| restated.add(row.terms(), row.degree, row.source));
            drop(kept);
            for (sum, members) in &mut counts.shared {
                sum.least += 1;
                sum.rows(members[0].lit)
                    .into_iter()
                    .for_each(|row| restated.add(row.terms.into_iter(), row.least, 0));
            }
            counts.restated = restated.into();
            BySharing(counts.into(), Learned::default().into()).derive(log, obligation).ok()
        })
    };
    let verdicts =
        Vec::from_iter((0..6).filter_map(|seed| verdict(maximal(&mut Rng::with_seed(seed)))));
    assert!(!verdicts.is_empty() && !verdicts.contains(&true), "{verdicts:?}");
}
