//! The line that opens the text about a board.

use gridproof_puzzle::board::Board;
use gridproof_puzzle::model::{Model, Origin};
use gridproof_puzzle::text::{file_name, printable};

use super::Place;

/// `Watchtowers, board 2 (4x4, towns.in:6), budget = 2 (default)`
pub(crate) fn headline(model: &Model, board: &Board, place: &Place) -> String {
    if let Some(file) = model.program_file() {
        return format!("{} ({place}): {}", file.format().title(), file.size());
    }
    let name =
        model.title().map_or("Board".to_owned(), |title| format!("{}, board", printable(title)));
    let source =
        place.line.map(|line| format!(", {}:{line}", file_name(&place.file))).unwrap_or_default();
    let mut line = format!("{name} {} ({}x{}{source})", place.board, board.rows(), board.cols());
    for (at, param) in model.params.iter().enumerate() {
        let origin = match param.origin(board) {
            Origin::Default => "default",
            Origin::Header => "header",
            Origin::Set => "set",
        };
        line += &format!(", {} = {} ({origin})", param.name, model.param(at, board));
    }
    line.extend(
        super::symmetric(model.symmetries()).map(|words| format!(", only {words} solutions")),
    );
    line
}
