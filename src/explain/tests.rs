//! Conflicts against the referee, which knows nothing of rows.

use gridproof_puzzle::check::{Breach, Held, Referee};
use gridproof_puzzle::model::Demand;
use gridproof_puzzle::model::random::random_puzzle;

use super::*;
use crate::engine::Request;

///
/// An instance over groups is that of the group that begins at its cell, or of any that holds the cell. `is_loose` takes the latter.
fn is_instance(
    member: &RuleInstance,
    breach: &Breach,
    (model, board): (&Model, &Board),
    is_loose: bool,
) -> bool {
    let mut own: Vec<_> = member
        .cells
        .iter()
        .take(breach.cells.len())
        .map(|it| board.cell(it.0 as usize - 1, it.1 as usize - 1))
        .collect();
    let mut broken = breach.cells.clone();
    // The two walk a run on a torus from different cells.
    if model.lattice.has_seam() {
        [&mut own, &mut broken].into_iter().for_each(|cells| cells.sort_unstable());
    }
    let words = member.instance.iter().flat_map(|instance| instance.split(", "));
    let is_same = |(words, held): (&str, &Held)| match *held {
        Held::Piece(piece) => words == format!("piece {}", model.pieces[piece].name),
        Held::Cells(first, _) => {
            !words.starts_with("cell ") || words.ends_with(&board.cell_name(first))
        }
        Held::Group(_) if is_loose => {
            breach.cells.iter().any(|&it| words.ends_with(&board.cell_name(it)))
        }
        Held::Group(first) => words.ends_with(&board.cell_name(first)),
        Held::Number(number) => words.ends_with(&format!(" = {number}")),
        Held::Offset([down, right]) => words.ends_with(&format!(" = ({down},{right})")),
    };
    let is_whole = matches!(model.rules[member.rule_index].demand, Demand::Holds(_))
        && member.cells.len() == broken.len();
    let is_graph = breach.flaw.is_some();
    breach.rule_index == Some(member.rule_index)
        && ((is_whole || is_graph) && own == broken
            || breach.held.iter().any(|it| matches!(it, Held::Group(_))))
        && words.zip(&breach.held).all(is_same)
}

/// For each set of placements that gives no piece two numbers, which members it breaks.
fn broken_members(
    model: &Model,
    board: &Board,
    ground: &Ground,
    members: &[RuleInstance],
    is_loose: bool,
) -> Vec<Vec<usize>> {
    let (all, mut referee) = (ground.placements(), Referee::default());
    let broken = |bits: usize| {
        let chosen: Vec<_> =
            (0..all.len()).filter(|at| bits >> at & 1 == 1).map(|at| all.at(at)).collect();
        let breaches = referee.breaches(model, board, &chosen);
        let is_broken = |&at: &usize| {
            breaches
                .iter()
                .any(|breach| is_instance(&members[at], breach, (model, board), is_loose))
        };
        let is_possible =
            breaches.iter().all(|breach| !model.rules[breach.rule_index.unwrap()].is_implicit);
        is_possible.then(|| (0..members.len()).filter(is_broken).collect())
    };
    (0..1 << all.len()).filter_map(broken).collect()
}

#[test]
fn a_conflict_cannot_hold_but_can_without_any_one_member() {
    let (mut conflicts, mut larger, isolation) = (0, 0, Isolation::default());
    for seed in 0..1500 {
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
        let [surely, broken] = [false, true]
            .map(|is_loose| broken_members(&model, &board, &ground, &members, is_loose));
        assert!(
            broken.iter().all(|broken| !broken.is_empty()),
            "seed {seed}: {members:?} can hold in\n{}\n{}",
            puzzle.model,
            puzzle.board
        );
        for at in 0..members.len() {
            let is_alone = |(surely, maybe): (&Vec<_>, &Vec<_>)| {
                maybe.contains(&at) && surely.iter().all(|&it| it == at)
            };
            assert!(
                surely.iter().zip(&broken).any(is_alone),
                "seed {seed}: member {at} is not needed"
            );
        }
        (conflicts, larger) = (conflicts + 1, larger + usize::from(members.len() > 1));
    }
    assert!(conflicts > 200 && larger > 15, "{conflicts} conflicts, {larger} of several members");
}
