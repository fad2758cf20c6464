//! Conflicts against the referee, which knows nothing of rows.

use gridproof_puzzle::check::Referee;
use gridproof_puzzle::model::random::random_puzzle;

use super::*;
use crate::engine::Request;

/// For each set of placements, which members it breaks.
fn broken_members(
    model: &Model,
    board: &Board,
    ground: &Ground,
    members: &[RuleInstance],
) -> Vec<Vec<usize>> {
    let (all, mut referee) = (ground.placements(), Referee::default());
    let sorted = |mut cells: Vec<Cell>| {
        cells.sort_unstable();
        cells
    };
    let broken = |bits: usize| {
        let chosen: Vec<_> =
            (0..all.len()).filter(|at| bits >> at & 1 == 1).map(|at| all.at(at)).collect();
        let breaches = referee.breaches(model, board, &chosen);
        let is_broken = |&at: &usize| {
            let RuleInstance { origin, instance, .. } = &members[at];
            breaches.iter().any(|breach| {
                let piece = breach.piece.map(|piece| format!("piece {}", model.pieces[piece].name));
                breach.rule_index == Some(origin.rule_index)
                    && sorted(breach.cells.clone()) == sorted(origin.cells(model, board))
                    && (piece.is_none() || piece == *instance)
            })
        };
        (0..members.len()).filter(is_broken).collect()
    };
    (0..1 << all.len()).map(broken).collect()
}

#[test]
fn a_conflict_cannot_hold_but_can_without_any_one_member() {
    let (mut conflicts, mut larger, isolation) = (0, 0, Isolation::default());
    for seed in 0..1000 {
        let puzzle = random_puzzle(seed);
        let mut model = Model::parse(&puzzle.model).unwrap();
        let board = model.read_boards(puzzle.board.as_bytes()).next().unwrap().unwrap();
        let Ok(ground) = Ground::new(&model, &board) else { continue };
        if ground.placements().len() > 9 {
            continue;
        }
        let program = ground.program();
        if let gridproof_program::Claim::Optimal(best) =
            isolation.native("auto").solve(program, &Request::default()).claim
            && model.bound(program.objective().value(program.cost(&best) - 1)).is_err()
        {
            continue;
        }
        let explainer = Explainer {
            model: &model,
            board: &board,
            isolation: &isolation,
            meter: Meter::default(),
        };
        let Ok(Explanation { kind, members, .. }) = explainer.conflict(None) else {
            panic!("{seed}")
        };
        assert!(kind == ExplanationKind::Conflict { minimal: true }, "{seed}");
        let broken = broken_members(&model, &board, &ground, &members);
        assert!(
            broken.iter().all(|broken| !broken.is_empty()),
            "seed {seed}: the members can hold"
        );
        for at in 0..members.len() {
            assert!(broken.contains(&vec![at]), "seed {seed}: member {at} is not needed");
        }
        (conflicts, larger) = (conflicts + 1, larger + usize::from(members.len() > 1));
    }
    assert!(conflicts > 200 && larger > 15, "{conflicts} conflicts, {larger} of several members");
}
