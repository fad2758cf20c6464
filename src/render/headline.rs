//! The line that opens the text about a board.

use super::Place;
use crate::board::Board;
use crate::model::Model;
use crate::text::{file_name, printable};

/// `Fire Net, board 2 (4x4, city.in:6)`
pub(crate) fn headline(model: &Model, board: &Board, place: &Place) -> String {
    let name =
        model.title().map_or("Board".to_owned(), |title| format!("{}, board", printable(title)));
    let source =
        place.line.map(|line| format!(", {}:{line}", file_name(&place.file))).unwrap_or_default();
    format!("{name} {} ({}x{}{source})", place.board, board.rows(), board.cols())
}
