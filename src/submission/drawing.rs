//! Answers as boards with the pieces drawn in.

use std::collections::BTreeMap;

use gridproof_puzzle::board::{Board, Cell};
use gridproof_puzzle::ground::Geometry;
use gridproof_puzzle::model::{Model, Piece, Placement};
use gridproof_puzzle::text::{counted, excerpt};

use super::{Submission, Unreadable};
use crate::render::{Paint, Picture};

const ARROWS: [char; 4] = ['↑', '→', '↓', '←'];
const TYPED_ARROWS: [char; 4] = ['^', '>', 'v', '<'];
/// These stand for "no piece" on any tile.
const BLANKS: [&str; 4] = [".", "-", "_", "·"];

struct Reader<'a> {
    model: &'a Model,
    picture: Picture<'a>,
    /// What `solve` draws for each piece on the board at hand.
    letters: Vec<char>,
    /// What stands for the piece of a model that has only one.
    own_mark: Option<char>,
}

/// A piece that is drawn in a cell, by its position in the model, and its turn.
type Mark = (usize, Option<(u16, bool)>);

/// One drawing for each board, in their order. Headers and lines of prose between them mean nothing.
pub(super) fn read(
    text: &str,
    model: &Model,
    boards: &[&Board],
) -> Result<Vec<Vec<Submission>>, Unreadable> {
    let mut reader = Reader {
        model,
        picture: Picture::new(model, Paint { has_colour: false }),
        letters: Vec::new(),
        own_mark: None,
    };
    let mut lines = (1..).zip(text.lines()).filter(|(_, line)| !words(model, line).is_empty());
    let mut all = Vec::new();
    for (number, board) in (1..).zip(boards) {
        let (mut marks, mut rows) = (BTreeMap::new(), Vec::new());
        reader.letters = reader.picture.letters_on(board);
        while rows.len() < board.rows() {
            let Some((line, text)) = lines.next() else {
                let (found, wanted) = (counted(rows.len(), "row"), board.rows());
                return Err(Unreadable::whole(format!(
                    "it ends after {found} of the {wanted} of board {number}"
                )));
            };
            let own_mark = reader.own_mark;
            match reader.row(board, rows.len(), text) {
                Ok(found) => marks.extend(found),
                Err(_) if rows.is_empty() && is_aside(model, text) => {
                    reader.own_mark = own_mark;
                    continue;
                }
                Err(cause) => return Err(Unreadable { line: Some(line), cause }),
            }
            rows.push(line);
        }
        let blame = |(cell, cause): (Cell, String)| Unreadable {
            line: Some(rows[board.position(cell).0]),
            cause,
        };
        all.push(vec![reader.submission(board, marks).map_err(blame)?]);
    }
    match lines.find(|(_, text)| !is_aside(model, text)) {
        Some((line, _)) => {
            let cause =
                format!("there are more rows than {} can hold", counted(boards.len(), "board"));
            Err(Unreadable { line: Some(line), cause })
        }
        None => Ok(all),
    }
}

fn words<'a>(model: &Model, line: &'a str) -> Vec<&'a str> {
    line.split(|next| model.alphabet.is_separator(next)).filter(|word| !word.is_empty()).collect()
}

/// Whether a line is a header of numbers, a title, or some of the words that `solve` prints.
fn is_aside(model: &Model, line: &str) -> bool {
    let words = words(model, line);
    let is_prose = |word: &&str| word.chars().filter(|letter| letter.is_alphabetic()).count() > 2;
    let is_legend = |entry: &[&str]| matches!(entry, [letter, name] if letter.len() == 1 && model.pieces.iter().any(|it| it.name == *name));
    words.chunks(2).all(is_legend)
        || words.len() <= 8
            && words.iter().all(|word| word.bytes().all(|byte| byte.is_ascii_digit()))
        || (words.len() > 1 || line.trim_end().ends_with(':')) && words.iter().any(is_prose)
}

impl Reader<'_> {
    fn row(&mut self, board: &Board, row: usize, line: &str) -> Result<Vec<(Cell, Mark)>, String> {
        let mut cells = words(self.model, line);
        if let [word] = cells[..]
            && board.cols() > 1
        {
            let is_suffix = |next: char| {
                !self.model.alphabet.has(next) && (ARROWS.contains(&next) || next == '\'')
            };
            let starts = word.char_indices().filter(|&(at, next)| at == 0 || !is_suffix(next));
            let bounds: Vec<_> = starts.map(|(at, _)| at).chain([word.len()]).collect();
            cells = bounds.windows(2).map(|pair| &word[pair[0]..pair[1]]).collect();
        }
        if cells.len() != board.cols() {
            let (found, cols) = (counted(cells.len(), "cell"), board.cols());
            return Err(format!("this row has {found}, but the board's rows have {cols}"));
        }
        let mut marks = Vec::new();
        for (col, word) in cells.into_iter().enumerate() {
            let cell = board.cell(row, col);
            let blame =
                |cause| format!("`{}` at {}: {cause}", excerpt(word), board.cell_name(cell));
            marks.extend(self.mark(board, cell, word).map_err(blame)?.map(|mark| (cell, mark)));
        }
        Ok(marks)
    }

    fn mark(&mut self, board: &Board, cell: Cell, word: &str) -> Result<Option<Mark>, String> {
        let (model, reached) = (self.model, self.picture.reached_mark);
        let bare = word.strip_suffix(reached).filter(|_| model.speaks_of_reach).unwrap_or(word);
        let mut characters = word.chars();
        let (first, rest) = (characters.next().unwrap_or_default(), characters.as_str());
        let by_letter = self.letters.iter().position(|&letter| letter == first);
        let symbol = model.alphabet.symbol(first).filter(|_| bare.len() == first.len_utf8());
        let is_same_tile = symbol.is_some_and(|symbol| {
            let is_alike = |tiles: &gridproof_puzzle::board::TileSet| {
                tiles.contains(symbol) == board.is_on(cell, tiles)
            };
            !first.is_ascii_digit()
                && !model.alphabet.is_label(first)
                && model.tile_sets.iter().all(is_alike)
        });
        if bare.is_empty() || BLANKS.contains(&bare) || bare == board.text(cell) || is_same_tile {
            return Ok(None);
        }
        if rest.ends_with('&') {
            return Err(
                "a drawing does not say which pieces share a cell; give the solution as JSON"
                    .into(),
            );
        }
        let is_named = |piece: &Piece| piece.name.eq_ignore_ascii_case(&word[..first.len_utf8()]);
        let is_text = !matches!(first, char::REPLACEMENT_CHARACTER | '\0');
        // A letter that labels none of this board's cells is free to mark a piece.
        let is_label = model.alphabet.is_label(first);
        let is_tile =
            if is_label { board.holds(first) } else { model.alphabet.symbol(first).is_some() };
        let by_name = || model.pieces.iter().position(is_named).filter(|_| !(is_label && is_tile));
        let piece = match by_letter.or_else(by_name) {
            Some(piece) => piece,
            None if !is_text => {
                return Err("save the file as UTF-8, or UTF-16 with a byte-order mark".into());
            }
            None if first.is_ascii_digit() || is_tile => {
                return Err(format!("the board has `{}` there", board.text(cell)));
            }
            None if model.pieces.len() > 1 => {
                let names = self.letters.iter().zip(&model.pieces);
                let names: Vec<_> =
                    names.map(|(letter, piece)| format!("{letter} for {}", piece.name)).collect();
                return Err(format!("it is no piece; write {}", names.join(", ")));
            }
            None => 0,
        };
        if model.pieces.len() == 1 {
            let known = *self.own_mark.get_or_insert(first);
            if !known.eq_ignore_ascii_case(&first) {
                return Err(format!(
                    "the piece is drawn as `{}` before it",
                    excerpt(&known.to_string())
                ));
            }
        }
        let (arrow, mirrored) =
            rest.strip_suffix('\'').map_or((rest, false), |arrow| (arrow, true));
        let is_arrow =
            |at: &usize| [ARROWS[*at], TYPED_ARROWS[*at]].iter().any(|it| arrow == it.to_string());
        match (0..4).find(is_arrow) {
            Some(quarters) => Ok(Some((piece, Some((90 * quarters as u16, mirrored))))),
            None if !rest.is_empty() => {
                Err("a piece is one character, and an arrow if it is turned".into())
            }
            None if model.pieces[piece].kinds.len() > 1 && !model.pieces[piece].fills => {
                Err("its turn is missing; write one of ↑ → ↓ ← after it".into())
            }
            None => Ok(Some((piece, None))),
        }
    }

    fn submission(
        &self,
        board: &Board,
        mut marks: BTreeMap<Cell, Mark>,
    ) -> Result<Submission, (Cell, String)> {
        let (model, mut submission) = (self.model, Submission::default());
        while let Some((cell, (at, turn))) = marks.pop_first() {
            let (piece, place) = (&model.pieces[at], board.cell_name(cell));
            if piece.fills {
                let mut body = take_body(board, &mut marks, cell, at);
                let placement = filling(model, board, piece, &body).or_else(|| {
                    // A shape may have gaps, or go round a torus.
                    body.extend(marks.extract_if(.., |_, mark| mark.0 == at).map(|(cell, _)| cell));
                    body.sort_unstable();
                    filling(model, board, piece, &body)
                });
                let cause = format!(
                    "the cells of `{}` from {place} on are not one such piece; where equal pieces touch, \
                     give the solution as JSON",
                    piece.name
                );
                submission.placements.push(placement.ok_or((cell, cause))?);
                continue;
            }
            let has_turn =
                |id| turn.is_none_or(|turn| (model.kind(id).turn, model.kind(id).mirrored) == turn);
            match piece.kind_ids().find(|&id| has_turn(id)) {
                Some(kind) => submission.placements.push(Placement { cell, kind }),
                None => {
                    let name = &piece.name;
                    submission.misfits.push(format!(
                        "`{name}` at {place} has a turn that the piece does not have"
                    ));
                }
            }
        }
        Ok(submission)
    }
}

/// The cells of one piece that hang together with `first`, in row-major order.
fn take_body(
    board: &Board,
    marks: &mut BTreeMap<Cell, Mark>,
    first: Cell,
    piece: usize,
) -> Vec<Cell> {
    let (mut body, mut next) = (vec![first], 0);
    while let Some(&cell) = body.get(next) {
        let (row, col) = board.position(cell);
        let beside = [
            (row.wrapping_sub(1), col),
            (row + 1, col),
            (row, col.wrapping_sub(1)),
            (row, col + 1),
        ];
        for (row, col) in
            beside.into_iter().filter(|&(row, col)| row < board.rows() && col < board.cols())
        {
            if marks.get(&board.cell(row, col)).is_some_and(|mark| mark.0 == piece) {
                marks.remove(&board.cell(row, col));
                body.push(board.cell(row, col));
            }
        }
        next += 1;
    }
    body.sort_unstable();
    body
}

/// The placement that fills exactly these cells, which are in row-major order.
pub(super) fn filling(
    model: &Model,
    board: &Board,
    piece: &Piece,
    cells: &[Cell],
) -> Option<Placement> {
    let geometry = Geometry::new(model, board);
    let is_whole = |placed: &Placement| {
        model.wraps
            || piece.through.is_some()
            || model.kind(placed.kind).offsets.len() == cells.len()
    };
    let all =
        cells.iter().flat_map(|&cell| piece.kind_ids().map(move |kind| Placement { cell, kind }));
    all.filter(is_whole).find(|&placement| geometry.cells_held(placement) == cells)
}
