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
const FEATURES: [&str; 48] = [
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
    "groups(",
    "group(",
    "acyclic(",
    "joined",
    "abs(",
    "min(",
    "max(",
    "product(",
    " then ",
    " & ",
    " without ",
    "rectangles(",
    "fills v0",
    "hexagonal",
    "outline",
    "wraps rows",
    "wraps cols",
    " mirrored)",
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

    /// The program's solutions with the placements of a mask, by trying each auxiliary variable both ways.
    fn extensions(&self, mask: usize, closed_by: &[Vec<RowId>]) -> Vec<Assignment> {
        let (program, num_placements) = (self.ground.program(), self.ground.placements().len());
        let mut partial = vec![Assignment::all_false(program.num_vars())];
        for (at, rows) in closed_by.iter().enumerate() {
            let values = [false, true]
                .into_iter()
                .filter(|&value| at >= num_placements || value == (mask >> at & 1 == 1));
            let longer = partial.iter().flat_map(|assignment| {
                values.clone().map(|value| {
                    let mut assignment = assignment.clone();
                    assignment[Var::new(at)] = value;
                    assignment
                })
            });
            let is_open = |assignment: &Assignment| {
                let known = |var: Var| (var.index() <= at).then(|| assignment[var]);
                rows.iter().all(|&id| program.row(id).holds(assignment))
                    && !program
                        .graphs()
                        .iter()
                        .any(|graph| graph.is_refuted(|item| graph.value(item, known)))
            };
            partial = longer.filter(is_open).collect();
            assert!(
                partial.len() <= 1 << 12,
                "auxiliary variables are left open in {}",
                self.shown
            );
        }
        partial.retain(|assignment| program.accepts(assignment));
        partial
    }

    /// The rows that each variable is the last of.
    fn rows_by_last_variable(&self) -> Vec<Vec<RowId>> {
        let program = self.ground.program();
        let mut closed_by = vec![Vec::new(); program.num_vars()];
        for (at, row) in program.rows().enumerate() {
            if let Some(last) = row.vars().iter().max() {
                closed_by[last.index()].push(RowId::new(at));
            }
        }
        closed_by
    }
}

#[test]
fn referee_and_program_accept_the_same_placements_at_the_same_value() {
    let (mut discerning, mut with_auxiliaries) = (0, 0);
    let mut uses = BTreeMap::from(FEATURES.map(|feature| (feature, 0)));
    for trial in trials(16_000).filter(Trial::is_small) {
        let (program, mut verdicts) = (trial.ground.program(), BTreeSet::new());
        let closed_by = trial.rows_by_last_variable();
        for (mask, judged) in trial.judged_sets() {
            let mut extensions = trial.extensions(mask, &closed_by);
            let assignment = extensions.pop();
            assert!(extensions.is_empty(), "placements {mask:b} count twice in {}", trial.shown);
            let value = assignment.as_ref().map(|it| program.objective().value(program.cost(it)));
            assert_eq!(value, judged, "placements {mask:b} of {}", trial.shown);
            let all = trial.ground.placements();
            let chosen: Vec<_> =
                (0..all.len()).filter(|at| mask >> at & 1 == 1).map(|at| all.at(at)).collect();
            assert_eq!(trial.ground.assignment(&chosen), assignment, "{}", trial.shown);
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
        assert!(listed.iter().map(|it| it.cell).is_sorted() && fit(listed), "{shown}");
        assert_eq!(BTreeSet::from_iter(listed).len(), listed.len(), "{shown}");
        for cell in (0..board.num_cells() as u32).map(Cell) {
            for kind in (0..model.kinds.len() as u32).map(KindId) {
                let placement = Placement { cell, kind, number: cell.0 as i32 % 3, shape: 0 };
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
    // Arithmetic within loops over groups makes a few programs too wide for `dp`.
    for trial in trials(1500).filter(|it| it.is_small() && it.ground.program().num_vars() <= 60) {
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
