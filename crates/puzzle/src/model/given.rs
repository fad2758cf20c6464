//! "What if" questions, which become ordinary rules.

use gridproof_program::{Relation, Sense};

use super::error::{Fault, Parsed, suggest};
use super::rules::*;
use super::tokens::{Class, Tokens};
use super::{KindId, Model, ModelError, Piece, Placement, check_range};
use crate::board::Board;
use crate::ground::Geometry;
use crate::limits::MAX_SIDE;
use crate::text::{excerpt, with_plain_line_ends};

const MOST_GIVEN_CELLS: usize = 10_000;

impl Model {
    /// Fixes and forbids placements on every board. Each line of `text` is `place` or `forbid`, a piece, a
    /// row and a column counted from 1, and optionally a turn and `mirrored`; without a turn it means any.
    /// A piece with numbers may be written `digit[5]`, or the line may end with `number 5`.
    ///
    /// A piece that fills is meant by any of its cells. With the cell in brackets, as `count --common` prints it, only
    /// the placement of that name is meant, and more may follow after commas: `forbid across (4,6), down (1,2)`.
    ///
    /// ```
    /// # use gridproof_puzzle::model as gridproof;
    /// let mut model = gridproof::Model::embedded("lights")?;
    /// model.give("place special 2 1 90 \n forbid lamp 1 1")?;
    /// # Ok::<(), gridproof::ModelError>(())
    /// ```
    pub fn give(&mut self, text: &str) -> Result<(), ModelError> {
        self.give_named("given", text)
    }

    #[doc(hidden)]
    pub fn give_named(&mut self, file: &str, text: &str) -> Result<(), ModelError> {
        if self.program_file().is_some() {
            return Err(ModelError::plain("a program has no pieces to place or forbid".into()));
        }
        let text = with_plain_line_ends(text);
        let rules = self.given_rules(&text).map_err(|fault| fault.in_file(file, &text))?;
        self.rules.extend(rules);
        Ok(())
    }

    /// Admits only solutions of this value or better.
    pub fn bound(&mut self, value: i64) -> Result<(), ModelError> {
        check_range(value)?;
        let (relation, words) = match self.sense {
            Sense::Maximize => (Relation::AtLeast, "at least"),
            Sense::Minimize => (Relation::AtMost, "at most"),
            Sense::Satisfy => {
                return Err(ModelError::plain("the model has no objective to bound".into()));
            }
        };
        let demand =
            Comparison { left: self.objective.clone(), relation, right: Expr::Integer(value) };
        let name = format!("the value is {words} {value}");
        self.rules.push(Rule::plain(name, RuleSource::Bound, demand));
        Ok(())
    }

    /// Admits only solutions with these placements, and with no others but helpers.
    #[doc(hidden)]
    pub fn fix(&mut self, board: &Board, placements: &[Placement]) {
        let mut rules = Vec::new();
        let mut demand = |pieces, place, relation, amount| {
            let left = Expr::Count(Count { pieces, place });
            let demand = Comparison { left, relation, right: Expr::Integer(amount as i64) };
            rules.push(Rule::plain("the solution".into(), RuleSource::Given, demand));
        };
        for &placement @ Placement { cell, kind, number, shape } in placements {
            let number = self.pieces[self.kinds[kind.index()].piece]
                .numbers
                .as_ref()
                .map(|_| Expr::Integer(number.into()));
            let (selected, (row, col)) =
                (vec![Selector { piece: PieceRef::Kind(kind), number }], board.position(cell));
            let fixed = |(row, col)| Cells::Fixed(row, col);
            let place = Some(match shape {
                0 => (Contact::Anchored, fixed((row, col))),
                _ => {
                    let cells = Geometry::new(self, board).cells_held(placement);
                    (
                        Contact::Exactly,
                        Cells::Union(cells.iter().map(|&it| fixed(board.position(it))).collect()),
                    )
                }
            });
            demand(PieceList::Some { kinds: Vec::new(), selected }, place, Relation::AtLeast, 1);
        }
        let kinds: Vec<_> =
            self.pieces.iter().filter(|piece| !piece.is_helper).flat_map(Piece::kind_ids).collect();
        let shown = placements.iter().filter(|placement| kinds.contains(&placement.kind)).count();
        demand(PieceList::Some { kinds, selected: Vec::new() }, None, Relation::AtMost, shown);
        self.rules.extend(rules);
    }

    /// Refuses a board that lacks a cell that is given, or the shape for a symmetry.
    #[doc(hidden)]
    pub fn check_given(&self, board: &Board) -> Result<(), String> {
        for rule in &self.rules {
            if let Some((row, col)) = rule.given_position()
                && (row >= board.rows() || col >= board.cols() || !board.has(board.cell(row, col)))
            {
                return Err(format!("`{}` names a cell that is not on the board", rule.name));
            }
        }
        self.check_symmetries(board)
    }

    fn given_rules(&self, text: &str) -> Parsed<Vec<Rule>> {
        let mut tokens = Tokens::new(text)?;
        let mut rules = Vec::new();
        while tokens.peek().class != Class::End {
            let first = tokens.peek();
            let (relation, number) = match first.text {
                "place" => (Relation::AtLeast, 1),
                "forbid" => (Relation::AtMost, 0),
                _ => return Err(tokens.expected("`place` or `forbid`", &["place", "forbid"])),
            };
            tokens.advance();
            loop {
                let (start, count) = (tokens.peek(), self.given_count(&mut tokens)?);
                let may_go_on =
                    matches!(count.place, Some((Contact::Anchored | Contact::Exactly, _)));
                let words = text[tokens.span_from(start)].split_whitespace();
                let name = [first.text].into_iter().chain(words).collect::<Vec<_>>().join(" ");
                let demand =
                    Comparison { left: Expr::Count(count), relation, right: Expr::Integer(number) };
                rules.push(Rule::plain(name, RuleSource::Given, demand));
                if !(may_go_on && tokens.eat(",")) {
                    break;
                }
            }
        }
        Ok(rules)
    }

    /// `PIECE ROW COL [TURN [mirrored]] [number N]`, or with `(ROW,COL)`
    fn given_count(&self, tokens: &mut Tokens<'_>) -> Parsed<Count> {
        let name = tokens.advance();
        let piece = self.pieces.iter().find(|piece| piece.name == name.text).ok_or_else(|| {
            let known: Vec<_> = self.pieces.iter().map(|piece| piece.name.as_str()).collect();
            let fault = name.fault(format!("there is no piece `{}`", excerpt(name.text)));
            fault.help(suggest("piece", name.text, &known))
        })?;
        let mut number = None;
        if tokens.eat("[") {
            number = Some(tokens.integer()?);
            tokens.expect("]")?;
        }
        let (contact, cell) = match tokens.peek().text {
            "(" if piece.choices.is_some() => (Contact::Exactly, filled_cells(tokens)?),
            "(" => (Contact::Anchored, bracketed(tokens).map(|(row, col)| Cells::Fixed(row, col))?),
            _ => (Contact::At, Cells::Fixed(coordinate(tokens)?, coordinate(tokens)?)),
        };
        let mut kinds: Vec<_> = piece.kind_ids().collect();
        let first = tokens.peek();
        if first.class == Class::Number {
            let turn = tokens.integer()?;
            tokens.eat("°");
            let wanted = (turn, tokens.eat("mirrored"));
            let turn_of = |id: KindId| (i64::from(self.kind(id).turn), self.kind(id).mirrored);
            kinds.retain(|&id| turn_of(id) == wanted);
            if kinds.is_empty() {
                let show =
                    |(turn, mirrored)| format!("{turn}{}", if mirrored { " mirrored" } else { "" });
                let turns: Vec<_> = piece.kind_ids().map(turn_of).map(show).collect();
                let fault = Fault::new(tokens.span_from(first), "the piece has no such turn");
                let numbers =
                    if piece.numbers.is_some() { "; a number is given as `number 5`" } else { "" };
                return Err(fault.help(format!("its turns are {}{numbers}", turns.join(", "))));
            }
        }
        if number.is_none() && tokens.eat("number") {
            number = Some(tokens.integer()?);
        }
        let pieces = match number {
            None => PieceList::Some { kinds, selected: Vec::new() },
            Some(_) if piece.numbers.is_none() => {
                return Err(name.fault(format!("`{}` has no numbers", name.text)));
            }
            Some(number) => {
                let number = Some(Expr::Integer(number));
                let select =
                    |kind| Selector { piece: PieceRef::Kind(kind), number: number.clone() };
                PieceList::Some {
                    kinds: Vec::new(),
                    selected: kinds.into_iter().map(select).collect(),
                }
            }
        };
        Ok(Count { pieces, place: Some((contact, cell)) })
    }
}

impl Rule {
    /// The row and the column, from 0, of the cell that it places or forbids a piece on.
    pub fn given_position(&self) -> Option<(usize, usize)> {
        match self.comparison()?.left {
            Expr::Count(Count { place: Some((_, Cells::Fixed(row, col))), .. }) => Some((row, col)),
            _ => None,
        }
    }
}

fn bracketed(tokens: &mut Tokens<'_>) -> Parsed<(usize, usize)> {
    tokens.expect("(")?;
    let position = (coordinate(tokens)?, coordinate(tokens)?);
    tokens.expect(")").map(|()| position)
}

/// `(1,2) to (3,4)` for a rectangle, or else each cell.
fn filled_cells(tokens: &mut Tokens<'_>) -> Parsed<Cells> {
    let (start, (top, left)) = (tokens.peek(), bracketed(tokens)?);
    let mut cells = vec![Cells::Fixed(top, left)];
    if tokens.eat("to") {
        let (bottom, right) = bracketed(tokens)?;
        if bottom < top
            || right < left
            || (bottom - top + 1) * (right - left + 1) > MOST_GIVEN_CELLS
        {
            let cause = format!(
                "a rectangle runs from its top left to its bottom right, over at most {MOST_GIVEN_CELLS} cells"
            );
            return Err(Fault::new(tokens.span_from(start), cause));
        }
        cells.extend(
            (top..=bottom).flat_map(|row| (left..=right).map(move |col| Cells::Fixed(row, col))),
        );
    }
    while tokens.peek().text == "(" {
        cells.push(bracketed(tokens).map(|(row, col)| Cells::Fixed(row, col))?);
    }
    Ok(Cells::Union(cells))
}

fn coordinate(tokens: &mut Tokens<'_>) -> Parsed<usize> {
    let token = tokens.peek();
    let number = usize::try_from(tokens.integer()?).ok().filter(|n| (1..=MAX_SIDE).contains(n));
    let number =
        number.ok_or_else(|| token.fault("no board has this row or column; they count from 1"))?;
    tokens.eat(",");
    Ok(number - 1)
}
