//! What the word in a cell of a drawing says.

use std::collections::BTreeMap;

use gridproof_puzzle::board::Cell;
use gridproof_puzzle::text::excerpt;

use crate::render::looks::Shown;
use crate::render::notation::{ARROWS, Notation, Term};
use crate::render::sides::{EAST, SOUTH, Sides};

const TYPED_ARROWS: [char; 4] = ['^', '>', 'v', '<'];
/// These shade a cell even where the model has them as tiles.
const SHADING: &str = "xX#█■";

/// What is drawn in one cell.
#[derive(Default)]
pub(super) struct Mark {
    pub terms: Vec<Term>,
    /// None where the cell leaves its lines for its neighbours to tell.
    pub sides: Option<Sides>,
}

pub(super) struct Reader<'a> {
    pub notation: Notation<'a>,
    pub marks: BTreeMap<Cell, Mark>,
    /// What stands for the piece where only one is written with a sign.
    pub own_mark: Option<char>,
    /// The pieces that are written with a sign, not as a number alone or as lines.
    signed: Vec<usize>,
}

impl<'a> Reader<'a> {
    pub fn new(notation: Notation<'a>, own_mark: Option<char>) -> Self {
        let is_signed = |&piece: &usize| {
            let is_link = |kind| notation.side(kind).and_then(|it| notation.link(it)) == Some(kind);
            notation.looks.shown[piece] != Shown::Not
                && notation.numeral != Some(piece)
                && !notation.model.pieces[piece].kind_ids().all(is_link)
        };
        let signed = (0..notation.model.pieces.len()).filter(is_signed).collect();
        Self { notation, marks: BTreeMap::new(), own_mark, signed }
    }

    /// Takes in a row, or leaves all as it was.
    pub fn row(&mut self, words: &[(Cell, &str)]) -> Result<(), String> {
        let (board, own_mark, mut marks) = (self.notation.board, self.own_mark, Vec::new());
        for &(cell, word) in words {
            match self.mark(cell, word) {
                Ok(mark) => marks.extend(mark.map(|mark| (cell, mark))),
                Err(cause) => {
                    self.own_mark = own_mark;
                    return Err(format!(
                        "`{}` at {}: {cause}",
                        excerpt(word),
                        board.cell_name(cell)
                    ));
                }
            }
        }
        self.marks.extend(marks);
        Ok(())
    }

    fn mark(&mut self, cell: Cell, word: &str) -> Result<Option<Mark>, String> {
        if self.notation.is_bare(cell, word) || word == "0" && self.takes_bits() {
            return Ok(None);
        }
        let (word, mut mark) = (self.notation.past_clue(cell, word), Mark::default());
        let most_parts = if word.starts_with('&') { 1 } else { usize::MAX };
        for part in word.splitn(most_parts, '&') {
            if part.is_empty() {
                return Err(
                    "it does not say which pieces share the cell; `--format grid` does".into()
                );
            } else if let Some(sides) = self.sides(cell, part).filter(|_| mark.sides.is_none()) {
                mark.sides = Some(sides);
            } else {
                mark.terms.push(self.term(cell, part)?);
            }
        }
        Ok(Some(mark))
    }

    /// The only piece with a sign, if that shades its cells.
    fn area(&self) -> Option<usize> {
        let [only] = self.signed[..] else { return None };
        matches!(self.notation.looks.shown[only], Shown::Shaded | Shown::Outline | Shown::Rooms)
            .then_some(only)
    }

    /// Whether `1` and `0` can only mean a shaded cell and a blank one.
    fn takes_bits(&self) -> bool {
        let model = self.notation.model;
        self.area().is_some()
            && model.pieces.iter().all(|piece| piece.is_helper || piece.numbers.is_none())
            && ['0', '1'].iter().all(|&digit| model.alphabet.symbol(digit).is_none())
    }

    fn by_sign(&self, sign: char) -> Option<usize> {
        let piece = self.notation.signs.of_pieces.iter().position(|&known| known == sign)?;
        self.notation.exact_sign(piece).map(|_| piece)
    }

    fn sides(&self, cell: Cell, word: &str) -> Option<Sides> {
        let Notation { model, board, numeral, .. } = self.notation;
        let only = word.parse::<char>().ok();
        if !self.notation.has_links() || only.is_some_and(|it| self.by_sign(it).is_some()) {
            return None;
        }
        // Collections write a numbered line through a cell as a digit if it runs across, and else as a letter.
        let numbered = |(side, strength)| {
            let has_numbers = model.piece_of(self.notation.link(side)?).numbers.is_some();
            let is_clear = has_numbers && numeral.is_none() && !board.has_value(cell);
            is_clear.then(|| Sides::through(side, strength))
        };
        match only {
            Some('1') => numbered((EAST, 1)),
            Some('2') => numbered((EAST, 2)),
            Some('a') => numbered((SOUTH, 1)),
            Some('b') => numbered((SOUTH, 2)),
            _ => only.and_then(Sides::of_character).or_else(|| Sides::of_letters(word)),
        }
    }

    /// A piece, and then as it needs them its number, its turn and its body.
    fn term(&mut self, cell: Cell, word: &str) -> Result<Term, String> {
        let (at, rest) = self.piece(cell, word)?;
        let (piece, is_turned) =
            (&self.notation.model.pieces[at], self.notation.looks.is_turned(at));
        let (rest, body) =
            rest.split_once(':').map_or((rest, None), |(rest, body)| (rest, Some(body)));
        let (digits, rest) = rest.split_at(
            rest.find(|it: char| !it.is_ascii_digit() && it != '-').unwrap_or(rest.len()),
        );
        let (arrow, mirrored) =
            rest.strip_suffix('\'').map_or((rest, false), |arrow| (arrow, true));
        let (arrows, step) = (self.notation.arrows(), self.notation.model.lattice.least_turn());
        let typed =
            |it| TYPED_ARROWS.iter().position(|&typed| typed == it).map_or(it, |at| ARROWS[at]);
        let turn = arrows.iter().position(|&it| arrow.parse().map(typed) == Ok(it));
        let turn = turn.map(|steps| (step * steps as u16, mirrored));

        let (number, tag) = (digits.parse().ok(), body.and_then(|body| body.parse().ok()));
        let has_surplus = turn.is_none() && !rest.is_empty();
        let cause = if piece.numbers.is_some() && (number.is_none() || has_surplus) {
            format!("`{}` is written with one whole number", piece.name)
        } else if has_surplus || piece.numbers.is_none() && !digits.is_empty() {
            "a piece is one character, and an arrow if it is turned".into()
        } else if body.is_some() && (tag.is_none() || !piece.fills) {
            "only a piece that fills takes `:`, and then a number that tells it from its like"
                .into()
        } else if turn.is_none() && is_turned && piece.kinds.len() > 1 {
            format!(
                "its turn is missing; write one of {} after it",
                Vec::from_iter(arrows.iter().map(char::to_string)).join(" ")
            )
        } else {
            return Ok(Term { piece: at, number, turn, body: tag });
        };
        Err(cause)
    }

    /// The piece that a word begins with, and the rest of the word.
    fn piece<'w>(&mut self, cell: Cell, word: &'w str) -> Result<(usize, &'w str), String> {
        let Notation { model, board, numeral, .. } = self.notation;
        let named = |name: &str| model.pieces.iter().position(|piece| piece.name == name);
        if let Some((name, rest)) = word.strip_prefix('(').and_then(|it| it.split_once(')')) {
            return Ok((named(name).ok_or("the model has no such piece")?, rest));
        }
        let is_number =
            word.strip_prefix('-').unwrap_or(word).starts_with(|it: char| it.is_ascii_digit());
        if let Some(piece) = numeral.filter(|_| is_number) {
            return Ok((piece, word));
        }
        let first = word.chars().next().unwrap_or_default();
        let (head, rest) = word.split_at(first.len_utf8());
        // A letter that labels none of this board's cells is free to mark a piece.
        let is_label = model.alphabet.is_label(first);
        let is_tile =
            if is_label { board.holds(first) } else { model.alphabet.symbol(first).is_some() };
        let is_named = |piece: &usize| model.pieces[*piece].name.eq_ignore_ascii_case(head);
        let by_name =
            || self.signed.iter().copied().find(is_named).filter(|_| !(is_label && is_tile));
        let shades =
            SHADING.contains(first) && !(is_label && is_tile) || first == '1' && self.takes_bits();
        let piece = match self.by_sign(first).or_else(by_name).or(self.area().filter(|_| shades)) {
            Some(piece) => piece,
            None if matches!(first, char::REPLACEMENT_CHARACTER | '\0') => {
                return Err("save the file as UTF-8, or UTF-16 with a byte-order mark".into());
            }
            None if first.is_ascii_digit() || is_tile => {
                return Err(format!("the board has `{}` there", board.text(cell)));
            }
            None if self.signed.len() == 1 => self.signed[0],
            None => return Err(format!("it is no piece; write {}", self.choices())),
        };
        if self.signed == [piece] {
            let known = *self.own_mark.get_or_insert(first);
            if !known.eq_ignore_ascii_case(&first) {
                let known = excerpt(&known.to_string());
                return Err(format!("the piece is drawn as `{known}` before it"));
            }
        }
        Ok((piece, rest))
    }

    fn choices(&self) -> String {
        let (notation, pieces) = (&self.notation, &self.notation.model.pieces);
        let sign = |&piece: &usize| {
            format!(
                "{} for {}",
                notation.spelt(Term { piece, ..Term::default() }),
                pieces[piece].name
            )
        };
        let number = notation.numeral.map(|piece| format!("a number for {}", pieces[piece].name));
        let lines =
            notation.has_links().then(|| "a line as `┌` or as its sides, such as `se`".into());
        self.signed.iter().map(sign).chain(number).chain(lines).collect::<Vec<_>>().join(", ")
    }
}
