//! The models under test, and random boards for them.

use gridproof_puzzle::board::Board;
use gridproof_puzzle::dice::Dice;
use gridproof_puzzle::model::Model;
use gridproof_puzzle::model::random::random_puzzle;

use super::{Settings, Trial};
use crate::generate::{BoardSpec, Palette, default_density, generate_within, obstacle};
use crate::lab::{BatchError, Result};

/// Calls start with one board and double up to this, so that a common fault is met on a small input.
const LARGEST_BATCH: usize = 256;
const BOARDS_PER_RANDOM_MODEL: usize = 12;
const PLANTING_ATTEMPTS: usize = 3;
const DRAWS_PER_BOARD: usize = 200;
/// A batch holds fewer boards if they could have more cells than this.
const MOST_CELLS: usize = 1 << 20;

pub(crate) struct Subject {
    /// An embedded model's name, or a path.
    pub name: String,
    pub model: Model,
    /// Parameters that the user has set, and that stay as they are.
    pub settings: Vec<(String, i64)>,
}

pub(crate) struct Subjects {
    pub named: Vec<Subject>,
    pub with_random_models: bool,
}

impl Subjects {
    /// The boards of one call, at most `most`. The subjects take turns.
    pub(super) fn trial(
        &self,
        round: usize,
        most: usize,
        settings: &Settings,
        dice: &mut Dice,
    ) -> Result<Trial> {
        let shuffle =
            (settings.against.is_none() && dice.one_in(2)).then(|| dice.below(1000) as u64);
        let is_random = self.with_random_models && (self.named.is_empty() || round % 2 == 1);
        let (mut trial, count) = if is_random {
            let puzzle = random_puzzle(dice.below(usize::MAX) as u64);
            let model =
                Model::parse(&puzzle.model).map_err(|cause| BatchError(cause.to_string()))?;
            let trial =
                Trial { name: None, model, settings: Vec::new(), shuffle, boards: Vec::new() };
            if obstacle(&trial.model).is_some() {
                let board = trial
                    .model
                    .stored_board(&puzzle.board)
                    .map_err(|cause| BatchError(cause.to_string()))?;
                return Ok(trial.with_boards(vec![board]));
            }
            (trial, BOARDS_PER_RANDOM_MODEL)
        } else {
            let turn = if self.with_random_models { round / 2 } else { round };
            let Subject { name, model, settings: fixed } = &self.named[turn % self.named.len()];
            let (name, model) = (Some(name.clone()), model.clone());
            let mut trial =
                Trial { name, model, settings: fixed.clone(), shuffle, boards: Vec::new() };
            trial.vary_parameters(settings, dice)?;
            let largest = LARGEST_BATCH / self.named.len().min(16);
            (trial, largest.min(1 << (turn / self.named.len()).min(16)))
        };
        let fitting = (MOST_CELLS / settings.max_size.pow(2)).max(1);
        let count = count.min(most).min(fitting).min(trial.most_boards(settings));
        trial.boards = (0..count)
            .map(|_| random_board(&trial.model, settings, dice))
            .collect::<Result<_>>()?;
        Ok(trial)
    }
}

impl Trial {
    /// A contest's file with neither a count nor a last line may hold only one board.
    pub(super) fn most_boards(&self, settings: &Settings) -> usize {
        let holds_many = self
            .model
            .layout
            .as_ref()
            .is_some_and(|layout| layout.is_counted || layout.ends.is_some());
        settings.batch.unwrap_or(if holds_many || settings.against.is_none() {
            usize::MAX
        } else {
            1
        })
    }

    /// Somebody else's program learns a parameter only from the header.
    fn vary_parameters(&mut self, settings: &Settings, dice: &mut Dice) -> Result<()> {
        for param in self.model.params.clone() {
            let is_in_header = self
                .model
                .layout
                .as_ref()
                .is_some_and(|layout| layout.header.settings.contains(&param.name));
            let is_fixed = self.settings.iter().any(|(name, _)| *name == param.name);
            let is_varied =
                !is_fixed && (is_in_header || settings.against.is_none()) && dice.one_in(2);
            let value = if is_varied {
                let least = i64::from(settings.against.is_some());
                Some(
                    least
                        + dice.below(param.constant().unwrap_or(0).clamp(2, 1000) as usize + 2)
                            as i64,
                )
            } else {
                // The engines get bare grids, which would have none.
                param.constant().filter(|_| param.is_optional && !is_fixed)
            };
            if let Some(value) = value {
                self.model
                    .set(&param.name, value)
                    .map_err(|cause| BatchError(cause.to_string()))?;
                self.settings.push((param.name, value));
            }
        }
        Ok(())
    }
}

pub(super) fn is_square(model: &Model) -> bool {
    model.outline().is_some() || model.layout.as_ref().is_some_and(|layout| layout.header.is_square)
}

/// One that the model expects, unless hardly any is.
pub(super) fn random_board(model: &Model, settings: &Settings, dice: &mut Dice) -> Result<Board> {
    for _ in 1..DRAWS_PER_BOARD {
        let board = draw_board(model, settings, dice)?;
        if model.check_board(&board).is_ok() {
            return Ok(board);
        }
    }
    draw_board(model, settings, dice)
}

/// Half of the boards are planted, since random ones of many puzzles are nearly all infeasible.
fn draw_board(model: &Model, settings: &Settings, dice: &mut Dice) -> Result<Board> {
    // Of two draws the larger: there are few different small boards.
    let mut side = || 1 + dice.below(settings.max_size).max(dice.below(settings.max_size));
    let (mut rows, mut cols) = (side(), side());
    cols = if is_square(model) { rows } else { cols };
    let uncappable = settings.max_open.filter(|_| Palette::of(model).closed.is_none());
    while uncappable.is_some_and(|most| rows * cols > most.max(1)) {
        (rows, cols) = ((rows - 1).max(1), (cols - 1).max(1));
    }
    let density = if default_density(model) > 0.0 { dice.below(17) as f64 * 0.05 } else { 0.0 };
    let seed = dice.below(usize::MAX) as u64;
    let spec = BoardSpec {
        size: (rows, cols),
        density,
        seed,
        planted: dice.one_in(2),
        max_open: settings.max_open,
    };
    generate_within(model, &spec, PLANTING_ATTEMPTS)
        .or_else(|_| generate_within(model, &BoardSpec { planted: false, ..spec }, 0))
        .map_err(|cause| BatchError(cause.to_string()))
}
