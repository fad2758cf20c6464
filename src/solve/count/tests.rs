//! Counts on random models, against the referee alone.

use std::collections::BTreeSet;

use gridproof_puzzle::check::Referee;
use gridproof_puzzle::ground::Ground;
use gridproof_puzzle::model::Model;
use gridproof_puzzle::model::random::random_puzzle;

use super::*;
use crate::{Settings, engine};

#[test]
fn a_count_is_the_number_of_best_sets_that_the_referee_approves() {
    let (mut referee, mut symmetric) = (Referee::default(), 0);
    let (mut with_helpers, mut with_graphs) = (0, 0);
    for seed in 0..1500 {
        let puzzle = random_puzzle(seed);
        let model = Model::parse(&puzzle.model).unwrap();
        let board = model.read_boards(puzzle.board.as_bytes()).next().unwrap().unwrap();
        let Ok(ground) = Ground::new(&model, &board) else { continue };
        let (all, sign) = (ground.placements(), ground.program().objective().sign());
        if all.len() > 9 {
            continue;
        }
        let cost = |bits: usize| {
            let chosen: Vec<_> =
                (0..all.len()).filter(|at| bits >> at & 1 == 1).map(|at| all.at(at)).collect();
            let value = referee.judge(&model, &board, &chosen).ok()?;
            Some((
                sign * value,
                Vec::from_iter(chosen.into_iter().filter(|&it| !model.is_helper(it))),
            ))
        };
        let mut best: BTreeSet<_> = (0..1 << all.len()).filter_map(cost).collect();
        let least = best.first().map(|it| it.0);
        best.retain(|it| Some(it.0) == least);
        let expected = Some(best.len().into());
        let shown = || all.iter().filter(|&it| !model.is_helper(it));
        let in_so_many = |count| {
            shown()
                .filter(|it| best.iter().filter(|set| set.1.contains(it)).count() == count)
                .collect()
        };
        let common = least.map(|_| (in_so_many(best.len()), in_so_many(0)));
        (with_helpers, with_graphs) = (
            with_helpers + usize::from(model.has_helpers() && best.len() > 1),
            with_graphs + usize::from(!ground.program().graphs().is_empty() && best.len() > 1),
        );

        let mut solver =
            Solver::new(model, Settings::with_engines(vec![engine::by_name("auto").unwrap()]));
        assert_eq!(solver.count(&board, Question::All).unwrap().count, expected, "seed {seed}");
        let tally = solver.count(&board, Question::Common).unwrap();
        assert_eq!(tally.common.map(|it| it.placements), common, "seed {seed}");
        assert_eq!(
            solver.count(&board, Question::Unique).unwrap().count,
            Some(best.len().min(2).into()),
            "seed {seed}"
        );
        // Listing finds one solution of each class without Burnside's lemma, and holds the two together.
        let distinct =
            solver.list(&board, Question::Distinct, |_| ControlFlow::Continue(())).unwrap();
        assert_eq!(distinct.total, expected, "seed {seed}: {:?}", distinct.disagreements);
        symmetric += usize::from(distinct.count < distinct.total);
    }
    assert!(
        symmetric > 20 && with_helpers > 10 && with_graphs > 10,
        "{symmetric} {with_helpers} {with_graphs}"
    );
}
