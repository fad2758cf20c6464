//! Random boards for any model.
//!
//! A seed's board is a promise: every draw of the dice here, and its place in the order, must stay as it is.

mod carve;
mod pack;
mod palette;
mod scatter;

pub(super) use palette::Palette;

use super::{LabError, Result};
use crate::board::Board;
use crate::check::Referee;
use crate::dice::Dice;
use crate::model::Model;

/// Planting gives up once it has tried this many boards, or boards of this many cells together.
const MOST_ATTEMPTS: usize = 500;
const MOST_CELLS_TRIED: usize = 2_000_000;

/// All that decides a board.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Order {
    pub size: (usize, usize),
    /// The share of the cells that get a scattered tile.
    pub density: f64,
    pub seed: u64,
    /// The board is built around a solution.
    pub planted: bool,
    /// The most cells that can take a piece.
    pub max_open: Option<usize>,
}

pub(crate) fn default_density(model: &Model) -> f64 {
    if Palette::of(model).scattered.is_empty() { 0.0 } else { 0.2 }
}

pub(crate) fn check_density(density: f64) -> Result<f64> {
    if (0.0..=1.0).contains(&density) {
        return Ok(density + 0.0);
    }
    Err(LabError("a density is from 0 to 1; write 0.2 for 20%".into()))
}

pub(crate) fn generate(model: &Model, order: &Order) -> Result<Board> {
    let attempts = (MOST_CELLS_TRIED / order.size.0.saturating_mul(order.size.1).max(1))
        .clamp(3, MOST_ATTEMPTS);
    generate_within(model, order, attempts)
}

pub(super) fn generate_within(model: &Model, order: &Order, attempts: usize) -> Result<Board> {
    let (rows, cols) = order.size;
    let blank = model.blank_board(rows, cols).map_err(|fault| LabError(fault.cause))?;
    let (palette, mut dice) = (Palette::of(model), Dice::new(order.seed));
    if order.density > 0.0 && palette.scattered.is_empty() {
        return Err(LabError("the model has only one tile, so the density can only be 0".into()));
    }
    if order.max_open.is_some_and(|most| most < rows * cols) && palette.closed.is_none() {
        return Err(LabError(
            "every tile of the model takes a piece, so open cells cannot be capped".into(),
        ));
    }
    if !order.planted {
        return Ok(scatter::scatter(blank, &palette, order, &mut dice));
    }
    for _ in 0..attempts {
        let (board, solution) = if model.recipe.carves.is_empty() {
            let board = scatter::scatter(blank.clone(), &palette, order, &mut dice);
            pack::pack(model, board, &palette, &mut dice)?
        } else {
            carve::carve(model, blank.clone(), &palette, order, &mut dice)?
        };
        if Referee::default().judge(model, &board, &solution).is_ok() {
            return Ok(board);
        }
    }
    Err(LabError(format!(
        "no solution could be planted on {rows}x{cols} at density {} in {attempts} attempts; \
         try another size or density, or say how to plant in the model's `board` statement",
        order.density
    )))
}

impl Order {
    fn scattered_cells(&self) -> usize {
        (self.density * (self.size.0 * self.size.1) as f64).round() as usize
    }
}
