//! Lines that leave a cell by its sides, and the characters that draw them.

use gridproof_puzzle::board::{Board, Cell, Offset};

pub(crate) const NORTH: usize = 0;
pub(crate) const EAST: usize = 1;
pub(crate) const SOUTH: usize = 2;
pub(crate) const WEST: usize = 3;

const COMPASS: [char; 4] = ['n', 'e', 's', 'w'];
/// Both are indexed by the sides as a number in base 3. A space stands where Unicode has no such character.
const HEAVY: &str =
    " ╴╸╷┐┑╻┒┓╶─╾┌┬┭┎┰┱╺╼━┍┮┯┏┲┳╵┘┙│┤┥╽┧┪└┴┵├┼┽┟╁╅┕┶┷┝┾┿┢╆╈╹┚┛╿┦┩┃┨┫┖┸┹┞╀╃┠╂╉┗┺┻┡╄╇┣╊╋";
const DOUBLE: &str =
    " ╴ ╷┐╕ ╖╗╶─ ┌┬ ╓╥   ═╒ ╤╔ ╦╵┘╛│┤╡   └┴ ├┼    ╘ ╧╞ ╪    ╜╝   ║╢╣╙╨    ╟╫ ╚ ╩   ╠ ╬";
/// What people type or paste, and what it stands for.
const LOOKALIKES: [(char, char); 7] =
    [('|', '│'), ('=', '═'), ('‖', '║'), ('╭', '┌'), ('╮', '┐'), ('╰', '└'), ('╯', '┘')];

/// The strength of the line at each side, clockwise from the north: 0, 1 or 2.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sides(pub [u8; 4]);

pub(crate) fn opposite(side: usize) -> usize {
    (side + 2) % 4
}

/// The cell at an offset, without going across an edge.
pub(crate) fn neighbour(board: &Board, cell: Cell, (down, right): Offset) -> Option<Cell> {
    let (row, col) = board.position(cell);
    let row = row.checked_add_signed(down as isize).filter(|&row| row < board.rows())?;
    let col = col.checked_add_signed(right as isize).filter(|&col| col < board.cols())?;
    Some(board.cell(row, col)).filter(|&cell| board.has(cell))
}

/// The neighbour at a side of a square.
pub(crate) fn beside(board: &Board, cell: Cell, side: usize, wraps: bool) -> Option<Cell> {
    let ((row, col), rows, cols) = (board.position(cell), board.rows(), board.cols());
    let (is_at_edge, row, col) = match side {
        NORTH => (row == 0, row + rows - 1, col),
        EAST => (col + 1 == cols, row, col + 1),
        SOUTH => (row + 1 == rows, row + 1, col),
        _ => (col == 0, row, col + cols - 1),
    };
    (wraps || !is_at_edge).then(|| board.cell(row % rows, col % cols))
}

impl Sides {
    /// A line straight through a cell.
    pub fn through(side: usize, strength: u8) -> Self {
        Self(std::array::from_fn(|at| if at % 2 == side % 2 { strength } else { 0 }))
    }

    fn character(self, table: &str) -> Option<char> {
        let index = self.0.iter().fold(0, |index, &strength| 3 * index + usize::from(strength));
        table.chars().nth(index).filter(|&found| found != ' ')
    }

    /// With a heavy line for the strength 2.
    pub fn heavy(self) -> Option<char> {
        self.character(HEAVY)
    }

    /// With a double line for the strength 2.
    pub fn double(self) -> Option<char> {
        self.character(DOUBLE)
    }

    /// One character, or else a letter of the compass for each line.
    pub fn word(self) -> String {
        let letters = COMPASS.iter().zip(self.0);
        let letters =
            letters.flat_map(|(&letter, times)| std::iter::repeat_n(letter, times.into()));
        self.double().map_or_else(|| letters.collect(), String::from)
    }

    pub fn of_character(character: char) -> Option<Self> {
        let alike = LOOKALIKES.iter().find(|&&(typed, _)| typed == character);
        let character = alike.map_or(character, |&(_, meant)| meant);
        let index = DOUBLE.chars().position(|it| it == character && it != ' ')?;
        Some(Self([27, 9, 3, 1].map(|weight| (index / weight % 3) as u8)))
    }

    /// Letters of the compass, in any order.
    pub fn of_letters(word: &str) -> Option<Self> {
        let mut sides = Self::default();
        for letter in word.chars() {
            let side = COMPASS.iter().position(|it| it.eq_ignore_ascii_case(&letter))?;
            sides.0[side] = Some(sides.0[side] + 1).filter(|&strength| strength <= 2)?;
        }
        (!word.is_empty()).then_some(sides)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_character_has_the_arms_that_it_shows() {
        assert_eq!(Sides([0, 1, 1, 0]).double(), Some('┌'));
        assert_eq!(Sides([2, 0, 0, 1]).double(), Some('╜'));
        assert_eq!(Sides([2, 1, 2, 0]).heavy(), Some('┠'));
        assert_eq!(Sides([0, 2, 0, 1]).word(), "eew");
        assert_eq!(Sides::of_character('╦'), Some(Sides([0, 2, 2, 2])));
        assert_eq!(Sides::of_letters("SE"), Sides::of_character('╭'));
        assert_eq!(Sides::of_letters("nnn"), None);
    }
}
