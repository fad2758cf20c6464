//! How a board's cells lie: squares or hexagons, with edges or around a cylinder or a torus.

use super::error::Parsed;
use super::matrix::Matrix;
use super::parser::Parser;
use super::tokens::Token;
use super::{Grouping, Model};
use crate::board::{Offset, Outline};

pub(super) const CLAUSES: [&str; 3] = ["wraps", "hexagonal", "outline"];

#[derive(Clone, Copy, Debug, Default)]
pub struct Lattice {
    /// Whether the last row is beside the first, and the last column.
    pub wraps: [bool; 2],
    pub is_hexagonal: bool,
}

impl Lattice {
    #[inline]
    pub fn has_seam(self) -> bool {
        self.wraps != [false; 2]
    }

    /// A rectangle of squares.
    #[inline]
    pub fn is_plain(self) -> bool {
        !self.has_seam() && !self.is_hexagonal
    }

    /// The offsets of the cells that share a side with one, in reading order.
    pub fn sides(self) -> &'static [Offset] {
        match self.is_hexagonal {
            true => &[(-1, -1), (-1, 0), (0, -1), (0, 1), (1, 0), (1, 1)],
            false => &[(-1, 0), (0, -1), (0, 1), (1, 0)],
        }
    }

    /// The directions of the runs of `segments` or `diagonals`.
    #[inline]
    pub fn axes(self, grouping: Grouping) -> &'static [Offset] {
        match (grouping, self.is_hexagonal) {
            (Grouping::Segments, false) => &[(0, 1), (1, 0)],
            (Grouping::Segments, true) => &[(0, 1), (1, 0), (1, 1)],
            _ => &[(1, 1), (1, -1)],
        }
    }

    /// The smallest turn, in degrees.
    pub fn least_turn(self) -> u16 {
        if self.is_hexagonal { 60 } else { 90 }
    }

    /// A reflection from left to right if `mirrored`, and then a clockwise turn.
    pub fn orientation(self, turn: u16, mirrored: bool) -> Matrix {
        let (step, mirror) = match self.is_hexagonal {
            true => (Matrix([[0, 1], [-1, 1]]), Matrix([[1, 0], [1, -1]])),
            false => (Matrix([[0, 1], [-1, 0]]), Matrix([[1, 0], [0, -1]])),
        };
        let first = if mirrored { mirror } else { Matrix::IDENTITY };
        (0..turn / self.least_turn()).fold(first, |so_far, _| step.after(so_far))
    }
}

impl Model {
    #[doc(hidden)]
    pub fn outline(&self) -> Option<Outline> {
        self.alphabet.outline
    }
}

impl<'a> Parser<'a> {
    /// Reads only those clauses of a `board` statement that pieces depend on.
    pub fn lattice(&mut self) -> Parsed<()> {
        let (mut outline, mut wraps) = (None, None);
        while !self.is_at_end_of_statement() {
            let begins = self.tokens.previous().is_some_and(|it| ["board", ","].contains(&it.text));
            let clause = self.tokens.advance();
            if begins && CLAUSES.contains(&clause.text) {
                self.lattice_clause(clause)?;
                outline = outline.or((clause.text == "outline").then_some(clause));
                wraps = wraps.or((clause.text == "wraps").then_some(clause));
            }
        }
        match (self.model.lattice.is_hexagonal, outline, wraps) {
            (true, _, Some(wraps)) => Err(wraps.fault("a hexagonal board does not wrap")),
            (false, Some(outline), _) => Err(outline
                .fault("only a hexagonal board has an outline")
                .help("write `board hexagonal, outline …`")),
            _ => Ok(()),
        }
    }

    /// After its first word.
    pub fn lattice_clause(&mut self, clause: Token<'a>) -> Parsed<()> {
        let (tokens, model) = (&mut self.tokens, &mut self.model);
        match clause.text {
            "hexagonal" => model.lattice.is_hexagonal = true,
            "wraps" if tokens.eat("rows") => model.lattice.wraps = [true, false],
            "wraps" if tokens.eat("cols") => model.lattice.wraps = [false, true],
            "wraps" => model.lattice.wraps = [true; 2],
            _ => {
                let outlines = [("triangle", Outline::Triangle), ("hexagon", Outline::Hexagon)];
                let outline = outlines.into_iter().find(|it| tokens.eat(it.0));
                let fault = || tokens.expected("`triangle` or `hexagon`", &["triangle", "hexagon"]);
                std::sync::Arc::make_mut(&mut model.alphabet).outline =
                    Some(outline.ok_or_else(fault)?.1);
            }
        }
        Ok(())
    }

    /// `[turned ANGLE…] [mirrored]`, as each turn with whether it is mirrored.
    pub fn orientations(&mut self) -> Parsed<Vec<(u16, bool)>> {
        let (mut turns, step) = (Vec::new(), self.model.lattice.least_turn());
        let is_turned = self.tokens.eat("turned");
        while is_turned
            && (turns.is_empty() || self.tokens.peek().class == super::tokens::Class::Number)
        {
            let token = self.tokens.peek();
            match self.tokens.integer()? {
                turn @ 0..360 if (turn as u16).is_multiple_of(step) => turns.push(turn as u16),
                _ if step == 90 => return Err(token.fault("a turn is 0, 90, 180 or 270")),
                _ => return Err(token.fault("a turn of hexagons is 0, 60, 120, 180, 240 or 300")),
            }
        }
        turns.extend((!is_turned).then_some(0));
        turns.sort_unstable();
        turns.dedup();
        let sides = if self.tokens.eat("mirrored") { &[false, true][..] } else { &[false] };
        Ok(sides.iter().flat_map(|&side| turns.iter().map(move |&turn| (turn, side))).collect())
    }
}
