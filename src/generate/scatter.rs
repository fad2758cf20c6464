//! Boards with tiles at random.

use gridproof_puzzle::board::{Board, Cell, Face, TileSet, face_of_number, face_of_symbol};
use gridproof_puzzle::dice::Dice;

use super::{BoardSpec, Palette};

/// Chooses exactly `wanted` of the `left` things that it is asked about, any set as likely as another.
struct Sample {
    wanted: usize,
    left: usize,
}

impl Sample {
    fn takes_next(&mut self, dice: &mut Dice) -> bool {
        let is_taken = dice.below(self.left) < self.wanted;
        self.wanted -= usize::from(is_taken);
        self.left -= 1;
        is_taken
    }
}

/// It draws nothing where there is no choice.
fn one_of<'a, T>(choices: &'a [T], dice: &mut Dice) -> &'a T {
    &choices[if choices.len() > 1 { dice.below(choices.len()) } else { 0 }]
}

pub(super) fn scatter(
    mut board: Board,
    palette: &Palette,
    spec: &BoardSpec,
    dice: &mut Dice,
) -> Board {
    match &palette.region_labels {
        Some(labels) => {
            let mut starts: Vec<Cell> = board.cells().collect();
            dice.shuffle(&mut starts);
            starts.truncate(board.rows());
            board.cells().for_each(|cell| board.put(cell, palette.ground[0]));
            grow_regions(&mut board, labels, &starts, dice);
        }
        None => board.cells().for_each(|cell| board.put(cell, *one_of(&palette.ground, dice))),
    }
    let mut scattered = Sample { wanted: spec.scattered_cells(), left: board.num_cells() };
    for cell in board.cells() {
        if scattered.takes_next(dice) {
            let tile = one_of(&palette.scattered, dice);
            board.put(cell, *one_of(tile, dice));
        }
    }
    if let Some((most, closed)) = spec.max_open.zip(palette.closed) {
        let open = board.cells().filter(|&cell| board.is_on(cell, &palette.open)).count();
        let mut surplus = Sample { wanted: open.saturating_sub(most), left: open };
        for cell in board.cells() {
            if board.is_on(cell, &palette.open) && surplus.takes_next(dice) {
                board.put(cell, closed);
            }
        }
    }
    board
}

/// Labels the cells of the ground tile as connected regions, one around each start as far as the labels go.
pub(super) fn grow_regions(board: &mut Board, labels: &TileSet, starts: &[Cell], dice: &mut Dice) {
    let (rows, cols) = (board.rows(), board.cols());
    let faces: Vec<Face> = if labels.has_numbers() {
        (1..=starts.len() as i64).map(face_of_number).collect()
    } else {
        labels.symbols().map(face_of_symbol).collect()
    };
    let mut is_taken = vec![false; board.num_cells()];
    let mut edge: Vec<_> = starts.iter().copied().zip(faces).collect();
    edge.iter().for_each(|(cell, _)| is_taken[cell.index()] = true);
    while !edge.is_empty() {
        let (cell, face) = edge.swap_remove(dice.below(edge.len()));
        if board.is_on(cell, labels) {
            board.put(cell, face);
        }
        let (row, col) = board.position(cell);
        for (row, col) in
            [(row.wrapping_sub(1), col), (row, col + 1), (row + 1, col), (row, col.wrapping_sub(1))]
        {
            if row < rows
                && col < cols
                && !std::mem::replace(&mut is_taken[board.cell(row, col).index()], true)
            {
                edge.push((board.cell(row, col), face));
            }
        }
    }
}
