//! Counts on random models, against the referee alone.

use gridproof_puzzle::check::Referee;
use gridproof_puzzle::ground::Ground;
use gridproof_puzzle::model::Model;
use gridproof_puzzle::model::random::random_puzzle;

use super::*;
use crate::{Settings, engine};

#[test]
fn a_count_is_the_number_of_best_sets_that_the_referee_approves() {
    let (mut referee, mut symmetric) = (Referee::default(), 0);
    for seed in 0..600 {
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
            referee.judge(&model, &board, &chosen).ok().map(|value| sign * value)
        };
        let costs: Vec<_> = (0..1 << all.len()).filter_map(cost).collect();
        let least = costs.iter().min();
        let expected = Some(costs.iter().filter(|&cost| Some(cost) == least).count().into());

        let mut solver =
            Solver::new(model, Settings::with_engines(vec![engine::by_name("auto").unwrap()]));
        assert_eq!(solver.count(&board, Question::All).unwrap().count, expected, "seed {seed}");
        // Listing finds one solution of each class without Burnside's lemma, and holds the two together.
        let distinct =
            solver.list(&board, Question::Distinct, |_| ControlFlow::Continue(())).unwrap();
        assert_eq!(distinct.total, expected, "seed {seed}: {:?}", distinct.disagreements);
        symmetric += usize::from(distinct.count < distinct.total);
    }
    assert!(symmetric > 20, "{symmetric}");
}
