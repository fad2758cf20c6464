//! Makes a failing trial smaller, step by step, until no step keeps its fault.

use super::subjects::is_square;
use super::{Failure, Finding, Tester, Trial, Verdict};
use crate::board::{Board, Cell, Face};
use crate::lab::Result;
use crate::lab::generate::Palette;
use crate::model::Model;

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
    }
    let Shrinker { trial, failure, is_stopped, .. } = shrinker;
    Ok(Finding { trial, failure, first, is_minimal: !is_stopped })
}

impl Shrinker<'_> {
    /// Takes the candidate if it fails in the same way.
    fn attempt(&mut self, candidate: Trial) -> Result<bool> {
        if self.is_stopped {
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

    fn shrink_board(&mut self, at: usize) -> Result<bool> {
        let (mut has_shrunk, mut next) = (false, 0);
        let mut steps = steps_from(&self.trial.model, &self.trial.boards[at]);
        while let Some(step) = steps.get(next).filter(|_| !self.is_stopped) {
            let mut boards = self.trial.boards.clone();
            match *step {
                Step::Drop(row, col) => boards[at] = boards[at].without(row, col),
                Step::Close(cell, solid) => boards[at].put(cell, solid),
            }
            if self.attempt(self.trial.with_boards(boards))? {
                (has_shrunk, steps) = (true, steps_from(&self.trial.model, &self.trial.boards[at]));
            } else {
                next += 1;
            }
        }
        Ok(has_shrunk)
    }
}

enum Step {
    /// A row, a column or one of each.
    Drop(Option<usize>, Option<usize>),
    Close(Cell, Face),
}

fn steps_from(model: &Model, board: &Board) -> Vec<Step> {
    let droppable = |length: usize| (0..length).filter(move |_| length > 1).map(Some);
    let (rows, cols) = (droppable(board.rows()), droppable(board.cols()));
    let mut steps = Vec::new();
    if is_square(model) {
        steps.extend(rows.flat_map(|row| cols.clone().map(move |col| Step::Drop(row, col))));
    } else {
        steps.extend(
            rows.map(|row| Step::Drop(row, None)).chain(cols.map(|col| Step::Drop(None, col))),
        );
    }
    if let Some(solid) = Palette::of(model).closed {
        let others = board.cells().filter(|&cell| board.label(cell) != solid);
        steps.extend(others.map(|cell| Step::Close(cell, solid)));
    }
    steps
}
