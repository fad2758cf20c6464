//! The character that stands for each piece in text.

use gridproof_puzzle::board::Board;
use gridproof_puzzle::model::{Look, Piece};

use super::looks::{Looks, Shown};

/// For shaded cells and those inside an outline.
const AREAS: &str = "#█▓▒";
/// For boards whose labels are letters.
const NO_LETTERS: &str = "*%$=!@#/";
const REACHED: &str = "+*~'";

pub(crate) struct Signs {
    /// For each piece one that no tile has and, while they last, no other piece. A helper's is a space.
    pub of_pieces: Vec<char>,
    pub reached: char,
}

fn chosen(piece: &Piece) -> Option<char> {
    if let Some(Look::Sign(sign)) = piece.look { Some(sign) } else { None }
}

impl Signs {
    pub fn new(looks: &Looks<'_>, board: &Board) -> Self {
        let (pieces, alphabet) = (&looks.model.pieces, &looks.model.alphabet);
        let mut taken: Vec<_> = pieces.iter().filter_map(chosen).collect();
        let is_free = |sign: &char, taken: &[char]| !alphabet.has(*sign) && !taken.contains(sign);
        let reached = REACHED.chars().find(|mark| is_free(mark, &taken)).unwrap_or('+');
        taken.push(reached);
        let is_lettered = alphabet.has_labels()
            && board.cells().any(|cell| alphabet.is_label(board.symbol(cell).into()));

        let sign = |(piece, shown): (&Piece, &Shown)| {
            if *shown == Shown::Not {
                return ' ';
            }
            let is_area = matches!(shown, Shown::Shaded | Shown::Outline | Shown::Rooms);
            let areas = AREAS.chars().filter(|_| is_area);
            let others = if is_lettered { NO_LETTERS.chars().collect() } else { letters(piece) };
            let free = || areas.chain(others).find(|sign| is_free(sign, &taken));
            let sign = chosen(piece).or_else(free).unwrap_or('?');
            taken.extend((sign != '?').then_some(sign));
            sign
        };
        Self { of_pieces: pieces.iter().zip(&looks.shown).map(sign).collect(), reached }
    }
}

/// The letters for a piece, best first.
fn letters(piece: &Piece) -> Vec<char> {
    let own = piece.name.chars().filter(char::is_ascii_alphabetic);
    let initial = own.clone().take(1).map(|letter| letter.to_ascii_lowercase());
    let capitals = own.map(|letter| letter.to_ascii_uppercase());
    capitals.chain(initial).chain('A'..='Z').chain('a'..='z').collect()
}
