//! The line that opens the text about a board.

use gridproof_puzzle::board::Board;
use gridproof_puzzle::model::{Model, Origin, Value};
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
    for (param, value) in model.params.iter().zip(model.param_values(board)) {
        let origin = match param.on(board) {
            (Value::Computed(_), _) => "from the board",
            (_, Origin::Set) => "set",
            (_, Origin::Header) if place.line.is_some() => "header",
            _ => "default",
        };
        line += &match value {
            Some(value) => format!(", {} = {value} ({origin})", param.name),
            None => format!(", no {} given", param.name),
        };
    }
    line.extend(
        super::symmetric(model.symmetries()).map(|words| format!(", only {words} solutions")),
    );
    line
}
