//! On random models and tiny boards: the referee and the program accept the same sets of placements, and
//! every engine matches enumeration.

use std::collections::{BTreeMap, BTreeSet};

use gridproof_program::{Assignment, RowId, Sense, Var};
use gridproof_puzzle::board::{Board, Cell};
use gridproof_puzzle::check::{Crosscheck, Referee, Status};
use gridproof_puzzle::ground::{Geometry, Ground};
use gridproof_puzzle::model::random::random_puzzle;
use gridproof_puzzle::model::{KindId, Model, Placement};

use super::Solver;
use crate::Settings;

const MOST_PLACEMENTS: usize = 9;
/// Each must stand in models that accept some placements and refuse others.
const FEATURES: [&str; 30] = [
    " iff ",
    " or ",
    " and ",
    "not ",
    " != ",
    "all(",
    "any(",
    ", v1 in",
    " in 1..",
    "test(",
    "tally(",
    "between(",
    "within",
    "lines(",
    "blocks(",
    "windows(",
    "size(",
    " % ",
    "p0[",
    "p0(",
    "distinct(",
    "runs(",
    "helper",
    "connected(v",
    "connected(p",
    "outside",
    "regions(room)",
    "top(",
    "left(",
    "has m(",
];

struct Trial {
    seed: u64,
    /// The model and the board, to show on a failure.
    shown: String,
    model: Model,
    board: Board,
    ground: Ground,
}

fn trials(count: u64) -> impl Iterator<Item = Trial> {
    (0..count).map(|seed| {
        let puzzle = random_puzzle(seed);
        let shown = format!("seed {seed}\n{}\n{}", puzzle.model, puzzle.board);
        let model = Model::parse(&puzzle.model).unwrap_or_else(|fault| panic!("{shown}{fault}"));
        let board = model.stored_board(&puzzle.board).unwrap();
        let ground = Ground::new(&model, &board).unwrap_or_else(|fault| panic!("{shown}{fault:?}"));
        Trial { seed, shown, model, board, ground }
    })
}

impl Trial {
    fn is_small(&self) -> bool {
        self.ground.placements().len() <= MOST_PLACEMENTS
    }

    /// Each set of placements, as a mask, with its value if the referee accepts it.
    fn judged_sets(&self) -> impl Iterator<Item = (usize, Option<i64>)> {
        let (all, mut referee) = (self.ground.placements(), Referee::default());
        // These boards are so small that the usual referee seldom samples.
        let mut sampling = Referee::sampling_from(1);
        (0..1 << all.len()).map(move |mask: usize| {
            let chosen: Vec<_> =
                (0..all.len()).filter(|at| mask >> at & 1 == 1).map(|at| all.at(at)).collect();
            let value = referee.judge(&self.model, &self.board, &chosen).ok();
            let breaches = referee.breaches(&self.model, &self.board, &chosen);
            assert_eq!(value.is_some(), breaches.is_empty(), "{}", self.shown);
            assert_eq!(
                sampling.judge(&self.model, &self.board, &chosen).ok(),
                value,
                "{}",
                self.shown
            );
            (mask, value)
        })
    }

    /// The placements of a mask, and the one value of each auxiliary variable that its definition allows.
    fn extended(&self, mask: usize) -> Assignment {
        let (program, num_placements) = (self.ground.program(), self.ground.placements().len());
        let is_chosen = |at| at < num_placements && mask >> at & 1 == 1;
        let mut assignment =
            Assignment::from((0..program.num_vars()).map(is_chosen).collect::<Vec<_>>());
        let ids: Vec<_> = (0..program.num_rows()).map(RowId::new).collect();
        let is_implicit = |&&id: &&RowId| {
            self.ground.origin(id).rule(&self.model).is_some_and(|rule| rule.is_implicit)
        };
        // Definitions rely on a piece having one number.
        if !ids.iter().filter(is_implicit).all(|&id| program.row(id).holds(&assignment)) {
            return assignment;
        }
        for var in (num_placements..program.num_vars()).map(Var::new) {
            // A row that repeats an earlier one is dropped, but none before these can speak of this variable.
            let rows: Vec<_> =
                ids.iter().filter(|&&id| self.ground.defined_by(id) == Some(var)).collect();
            let allowed = [false, true].map(|value| {
                assignment[var] = value;
                rows.iter().all(|&&id| program.row(id).holds(&assignment))
            });
            assert_ne!(
                allowed[0], allowed[1],
                "{var:?} is not defined by an equivalence in {}",
                self.shown
            );
            assignment[var] = allowed[1];
        }
        assignment
    }
}

#[test]
fn referee_and_program_accept_the_same_placements_at_the_same_value() {
    let (mut discerning, mut with_auxiliaries) = (0, 0);
    let mut uses = BTreeMap::from(FEATURES.map(|feature| (feature, 0)));
    for trial in trials(16_000).filter(Trial::is_small) {
        let (program, mut verdicts) = (trial.ground.program(), BTreeSet::new());
        for (mask, judged) in trial.judged_sets() {
            let assignment = trial.extended(mask);
            let value = program
                .accepts(&assignment)
                .then(|| program.objective().value(program.cost(&assignment)));
            assert_eq!(value, judged, "placements {mask:b} of {}", trial.shown);
            let all = trial.ground.placements();
            let chosen: Vec<_> =
                (0..all.len()).filter(|at| mask >> at & 1 == 1).map(|at| all.at(at)).collect();
            assert_eq!(
                trial.ground.assignment(&chosen),
                judged.map(|_| assignment),
                "{}",
                trial.shown
            );
            verdicts.insert(judged.is_some());
        }
        discerning += usize::from(verdicts.len() == 2);
        for (feature, uses) in &mut uses {
            *uses += usize::from(verdicts.len() == 2 && trial.model.source().contains(feature));
        }
        with_auxiliaries += usize::from(program.num_vars() > trial.ground.placements().len());
    }
    assert!(discerning > 500 && with_auxiliaries > 200, "{discerning} and {with_auxiliaries}");
    assert!(uses.values().all(|&uses| uses >= 10), "{uses:?}");
}

#[test]
fn the_grounder_lists_each_placement_that_the_referee_allows_once() {
    for Trial { shown, model, board, ground, .. } in trials(2000) {
        let mut referee = Referee::default();
        let mut fit = |placements: &[Placement]| {
            referee
                .breaches(&model, &board, placements)
                .iter()
                .all(|breach| breach.rule_index.is_some())
        };
        let listed = &ground.placements().iter().collect::<Vec<_>>()[..];
        assert!(listed.is_sorted() && fit(listed), "{shown}");
        for cell in (0..board.num_cells() as u32).map(Cell) {
            for kind in (0..model.kinds.len() as u32).map(KindId) {
                let placement = Placement { cell, kind, number: cell.0 as i32 % 3 };
                let placement = if model.piece_of(kind).numbers.is_some() {
                    placement
                } else {
                    Placement::new(cell, kind)
                };
                let cells = Geometry::new(&model, &board).cells_held(placement);
                assert!(!fit(&[listed, &[placement]].concat()), "{cells:?} is lost in {shown}");
            }
        }
    }
}

#[test]
fn all_engines_match_enumeration() {
    for trial in trials(1500).filter(Trial::is_small) {
        let values = trial.judged_sets().filter_map(|(_, value)| value);
        let best = if trial.model.sense() == Sense::Maximize { values.max() } else { values.min() };
        let mut settings = Settings::with_engines(crate::engine::all());
        settings.shuffle = (trial.seed % 2 == 0).then_some(trial.seed);
        let answer = Solver::new(trial.model, settings).solve(&trial.board).unwrap();
        let status = if best.is_some() { Status::Optimal } else { Status::Infeasible };
        assert_eq!(answer.crosscheck, Crosscheck::Agreed, "{answer:?} on {}", trial.shown);
        for engine in answer.engines.iter().filter(|engine| engine.status != Status::Declined) {
            assert_eq!(
                (engine.status, engine.value),
                (status, best),
                "{engine:?} on {}",
                trial.shown
            );
        }
    }
}

#[test]
fn buffers_carry_nothing_from_one_board_to_the_next() {
    let mut reused = Ground::default();
    for trial in trials(2000) {
        reused.build(&trial.model, &trial.board, &crate::engine::Request::default()).unwrap();
        assert_eq!(reused.program(), trial.ground.program(), "{}", trial.shown);
    }
}
