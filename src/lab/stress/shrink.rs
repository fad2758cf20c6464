//! Makes a failing trial smaller, step by step, until no step keeps its fault.

use gridproof_puzzle::board::{Board, Cell, Face};
use gridproof_puzzle::dice::Dice;
use gridproof_puzzle::model::Model;

use super::subjects::{is_square, random_board};
use super::{Failure, Finding, Settings, Tester, Trial, Verdict};
use crate::generate::{Palette, obstacle};
use crate::lab::Result;

/// A board of up to this many cells is cheap enough to search below.
const SMALL: usize = 100;
const CALLS_BELOW: usize = 12;
const BOARDS_PER_CALL: usize = 128;

struct Shrinker<'a> {
    tester: &'a Tester<'a>,
    trial: Trial,
    failure: Failure,
    is_stopped: bool,
}

pub(super) fn shrink(tester: &Tester<'_>, trial: Trial, failure: Failure) -> Result<Finding> {
    let mut shrinker = Shrinker { tester, trial, failure, is_stopped: false };
    shrinker.drop_boards()?;
    let first = shrinker.trial.boards.last().map_or((0, 0), |board| (board.rows(), board.cols()));
    let mut has_shrunk = true;
    while has_shrunk {
        has_shrunk = shrinker.drop_rules()?;
        for at in 0..shrinker.trial.boards.len() {
            has_shrunk |= shrinker.shrink_board(at)?;
        }
        has_shrunk = has_shrunk || shrinker.search_below()?;
    }
    let Shrinker { trial, failure, is_stopped, .. } = shrinker;
    Ok(Finding { trial, failure, first, is_minimal: !is_stopped })
}

impl Shrinker<'_> {
    /// Takes the candidate if it fails in the same way.
    fn attempt(&mut self, candidate: Trial) -> Result<bool> {
        let is_expected =
            |it: &Trial| it.boards.iter().all(|board| it.model.check_board(board).is_ok());
        if self.is_stopped || !is_expected(&candidate) && is_expected(&self.trial) {
            return Ok(false);
        }
        match self.tester.test(&candidate)? {
            Verdict::Failed(failure) if failure.fault == self.failure.fault => {
                (self.trial, self.failure) = (candidate, failure);
                return Ok(true);
            }
            Verdict::Stopped => self.is_stopped = true,
            _ => {}
        }
        Ok(false)
    }

    /// Mostly one board is enough. A program that carries something over from board to board needs more.
    fn drop_boards(&mut self) -> Result<()> {
        let suspect = self.trial.boards[self.failure.suspect].clone();
        if self.trial.boards.len() == 1 || self.attempt(self.trial.with_boards(vec![suspect]))? {
            return Ok(());
        }
        let mut stretch = self.trial.boards.len();
        while stretch > 1 {
            stretch = stretch.div_ceil(2);
            let mut start = 0;
            while start < self.trial.boards.len() {
                let mut boards = self.trial.boards.clone();
                boards.drain(start..boards.len().min(start + stretch));
                if boards.is_empty() || !self.attempt(self.trial.with_boards(boards))? {
                    start += stretch;
                }
            }
        }
        Ok(())
    }

    /// A random model shrinks too. It has one rule to a line.
    fn drop_rules(&mut self) -> Result<bool> {
        let source = self.trial.model.source().to_owned();
        let rules =
            source.lines().filter(|line| self.trial.name.is_none() && line.starts_with("rule "));
        let mut has_shrunk = false;
        for rule in rules.collect::<Vec<_>>() {
            if let Ok(model) =
                Model::parse(&self.trial.model.source().replacen(&format!("{rule}\n"), "", 1))
                && model.rules.len() < self.trial.model.rules.len()
            {
                has_shrunk |= self.attempt(Trial { model, ..self.trial.clone() })?;
            }
        }
        Ok(has_shrunk)
    }

    /// No single step may keep a fault that a smaller board shows all the same. So this tries smaller ones
    /// that are new, or a step away with two cells swapped.
    fn search_below(&mut self) -> Result<bool> {
        let [board] = &self.trial.boards.clone()[..] else { return Ok(false) };
        let (model, settings) = (&self.trial.model.clone(), self.tester.settings);
        let mut drops = steps_from(model, board);
        drops.retain(|step| matches!(step, Step::Drop(..)));
        if drops.is_empty() || board.num_cells() > SMALL || obstacle(model).is_some() {
            return Ok(false);
        }
        let bounds = Settings { max_size: board.rows().max(board.cols()), ..settings.clone() };
        let (mut dice, count) =
            (Dice::new(settings.seed), BOARDS_PER_CALL.min(self.trial.most_boards(settings)));
        for _ in 0..CALLS_BELOW {
            let mut boards = Vec::new();
            for _ in 0..count {
                let fresh = Some(random_board(model, &bounds, &mut dice)?)
                    .filter(|fresh| fresh.num_cells() < board.num_cells());
                boards.push(
                    fresh.unwrap_or_else(|| swap_two(dice.pick(&drops).apply(board), &mut dice)),
                );
            }
            match self.tester.test(&self.trial.with_boards(boards.clone()))? {
                Verdict::Failed(failure) => {
                    if self.attempt(
                        self.trial.with_boards(vec![boards.swap_remove(failure.suspect)]),
                    )? {
                        return Ok(true);
                    }
                }
                Verdict::Passed(_) => {}
                Verdict::Stopped => break,
            }
        }
        Ok(false)
    }

    fn shrink_board(&mut self, at: usize) -> Result<bool> {
        let (mut has_shrunk, mut next) = (false, 0);
        let mut steps = steps_from(&self.trial.model, &self.trial.boards[at]);
        while let Some(step) = steps.get(next).filter(|_| !self.is_stopped) {
            let mut boards = self.trial.boards.clone();
            boards[at] = step.apply(&boards[at]);
            if self.attempt(self.trial.with_boards(boards))? {
                (has_shrunk, steps) = (true, steps_from(&self.trial.model, &self.trial.boards[at]));
            } else {
                next += 1;
            }
        }
        Ok(has_shrunk)
    }
}

#[derive(Clone, Copy)]
enum Step {
    /// A row, a column or one of each.
    Drop(Option<usize>, Option<usize>),
    Close(Cell, Face),
}

impl Step {
    fn apply(self, board: &Board) -> Board {
        match self {
            Self::Drop(row, col) => board.without(row, col),
            Self::Close(cell, solid) => {
                let mut board = board.clone();
                board.put(cell, solid);
                board
            }
        }
    }
}

fn swap_two(mut board: Board, dice: &mut Dice) -> Board {
    let [first, second] = [(); 2].map(|()| Cell(dice.below(board.num_cells()) as u32));
    let face = board.label(first);
    board.put(first, board.label(second));
    board.put(second, face);
    board
}

fn steps_from(model: &Model, board: &Board) -> Vec<Step> {
    let droppable = |length: usize| (0..length).filter(move |_| length > 1).map(Some);
    let (rows, cols) = (droppable(board.rows()), droppable(board.cols()));
    let mut steps = Vec::new();
    if model.outline().is_some() {
        // No row can go from an outline.
    } else if is_square(model) {
        steps.extend(rows.flat_map(|row| cols.clone().map(move |col| Step::Drop(row, col))));
    } else {
        steps.extend(
            rows.map(|row| Step::Drop(row, None)).chain(cols.map(|col| Step::Drop(None, col))),
        );
    }
    if let Some(solid) = Palette::of(model).closed {
        let others = board.cells().filter(|&cell| board.has(cell) && board.label(cell) != solid);
        steps.extend(others.map(|cell| Step::Close(cell, solid)));
    }
    steps
}
