//! The demand that a solution be symmetric, as ordinary rules.

use std::str::FromStr;

use gridproof_program::Relation;
use serde::{Deserialize, Serialize};

use super::error::suggest;
use super::matrix::Matrix;
use super::rules::*;
use super::{KindId, Lattice, Model, ModelError};
use crate::board::Board;
use crate::text::excerpt;

/// A turn or reflection of the board that must leave a solution unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Symmetry {
    /// By 180°.
    HalfTurn,
    /// By 90°, on a square board.
    QuarterTurn,
    /// Left and right change places.
    Mirror,
    /// In the diagonal from the top left, on a square board.
    Diagonal,
    /// In the diagonal from the top right, on a square board.
    Antidiagonal,
    /// By 120°, on a triangle or a hexagon.
    ThirdTurn,
    /// By 60°, on a hexagon.
    SixthTurn,
}

impl Symmetry {
    #[doc(hidden)]
    pub const ALL: [Self; 7] = [
        Self::HalfTurn,
        Self::QuarterTurn,
        Self::Mirror,
        Self::Diagonal,
        Self::Antidiagonal,
        Self::ThirdTurn,
        Self::SixthTurn,
    ];

    /// The word for it on the command line and in all output.
    pub fn name(self) -> &'static str {
        match self {
            Self::HalfTurn => "half-turn",
            Self::QuarterTurn => "quarter-turn",
            Self::Mirror => "mirror",
            Self::Diagonal => "diagonal",
            Self::Antidiagonal => "antidiagonal",
            Self::ThirdTurn => "third-turn",
            Self::SixthTurn => "sixth-turn",
        }
    }

    /// None if the cells have no such symmetry.
    fn matrix(self, lattice: Lattice) -> Option<Matrix> {
        let turn = match self {
            Self::Diagonal => return Some(Matrix([[0, 1], [1, 0]])),
            Self::Antidiagonal => return Some(Matrix([[0, -1], [-1, 0]])),
            Self::Mirror => 0,
            Self::SixthTurn => 60,
            Self::QuarterTurn => 90,
            Self::ThirdTurn => 120,
            Self::HalfTurn => 180,
        };
        (turn % lattice.least_turn() == 0).then(|| lattice.orientation(turn, turn == 0))
    }
}

impl FromStr for Symmetry {
    type Err = ModelError;

    fn from_str(name: &str) -> Result<Self, ModelError> {
        Self::ALL.into_iter().find(|it| it.name() == name).ok_or_else(|| {
            let help = suggest("symmetry", name, &Self::ALL.map(Self::name));
            ModelError::plain(format!("there is no symmetry `{}`; {help}", excerpt(name)))
        })
    }
}

impl Model {
    /// Admits only solutions that `symmetry` leaves unchanged. Pieces turn with the board and keep their numbers.
    /// Helpers are free.
    ///
    /// ```
    /// # use gridproof_puzzle::model as gridproof;
    /// let mut model = gridproof::Model::embedded("queens")?;
    /// model.require_symmetry(gridproof::Symmetry::HalfTurn)?;
    /// # Ok::<(), gridproof::ModelError>(())
    /// ```
    pub fn require_symmetry(&mut self, symmetry: Symmetry) -> Result<(), ModelError> {
        if self.program_file().is_some() {
            return Err(ModelError::plain("a program has no board to turn or reflect".into()));
        }
        if self.symmetries.contains(&symmetry) {
            return Ok(());
        }
        let Some(matrix) = symmetry.matrix(self.lattice) else {
            let cells = if self.lattice.is_hexagonal { "hexagons" } else { "squares" };
            return Err(ModelError::plain(format!(
                "a board of {cells} has no {} symmetry",
                symmetry.name()
            )));
        };
        let images = self.shown_images(matrix)?;
        let bindings = [Binding(self.num_bindings), Binding(self.num_bindings + 1)];
        let rules =
            images.into_iter().map(|pair| self.symmetry_rule((symmetry, matrix), pair, bindings));
        let rules: Vec<_> = rules.collect();
        self.rules.extend(rules);
        self.num_bindings += bindings.len();
        self.symmetries.push(symmetry);
        Ok(())
    }

    /// The symmetries that its solutions [must have](Self::require_symmetry).
    pub fn symmetries(&self) -> &[Symmetry] {
        &self.symmetries
    }

    /// Refuses a board that a required symmetry does not map onto itself, or for which its rules are too strict.
    pub(crate) fn check_symmetries(&self, board: &Board) -> Result<(), String> {
        let (rows, cols) = (board.rows(), board.cols());
        for symmetry in &self.symmetries {
            let (name, matrix) =
                (symmetry.name(), symmetry.matrix(self.lattice).expect("it was admitted"));
            let motions = self.motions(board);
            if motions.iter().all(|motion| motion.1 != matrix) {
                return Err(match self.outline() {
                    Some(outline) => format!("a {} has no {name} symmetry", outline.name()),
                    None if matrix.transposes() && rows != cols => {
                        format!("{name} symmetry needs a square board, not {rows}x{cols}")
                    }
                    None => {
                        format!("a rhombus or parallelogram of hexagons has no {name} symmetry")
                    }
                });
            } else if matrix.transposes() && self.lattice.wraps[0] != self.lattice.wraps[1] {
                return Err(format!("a cylinder has no {name} symmetry"));
            } else if !self.lattice.has_seam() {
                continue;
            }
            // The rules are the same on every board, and rule out a turn that has no image on a large one.
            let [always, here] =
                [None, Some(board)].map(|it| matrix.kind_images(self, &[matrix], it));
            let is_missed = |kind: usize| always[kind].is_none() && here[kind].is_some();
            let mut turning = self.pieces.iter().filter(|piece| piece.kinds.len() > 1);
            if let Some(piece) = turning.find(|piece| piece.kinds.clone().any(is_missed)) {
                return Err(format!(
                    "cannot demand {name} symmetry of `{}`, which has its image only because a torus of {rows}x{cols} wraps it",
                    piece.name
                ));
            }
        }
        Ok(())
    }

    /// Each kind but those of helpers, with its image if the model has that.
    fn shown_images(&self, matrix: Matrix) -> Result<Vec<(KindId, Option<KindId>)>, ModelError> {
        let (images, mut pairs) = (matrix.kind_images(self, &[matrix], None), Vec::new());
        for piece in self.pieces.iter().filter(|piece| !piece.is_helper) {
            let refusal = |cause| {
                Err(ModelError::plain(format!(
                    "cannot demand symmetry of `{}`, {cause}",
                    piece.name
                )))
            };
            // The same cells can then be filled from several anchors, and a rule speaks of one.
            if piece.fills && (piece.through.is_some() || self.lattice.has_seam()) {
                return refusal("which fills along rays or on a board that wraps");
            }
            let is_alike =
                |&image: &KindId| self.piece_of(image).numbers.is_some() == piece.numbers.is_some();
            let cannot_turn = !piece.fills && piece.kinds.len() == 1;
            for kind in piece.kind_ids() {
                let image = images[kind.index()].filter(is_alike).or(cannot_turn.then_some(kind));
                if image.is_some() && pairs.iter().any(|&(_, taken)| taken == image) {
                    return refusal("whose turns cannot be told apart by their shapes");
                }
                pairs.push((kind, image));
            }
        }
        Ok(pairs)
    }

    /// On each cell, and with each number, the kind stands exactly if its image stands on the cell's image.
    fn symmetry_rule(
        &self,
        (symmetry, matrix): (Symmetry, Matrix),
        (kind, image): (KindId, Option<KindId>),
        [cell, number]: [Binding; 2],
    ) -> Rule {
        let piece = self.piece_of(kind);
        let contact = if piece.choices.is_some() { Contact::Exactly } else { Contact::Anchored };
        let count = |kind, cells| {
            let pieces = match piece.numbers {
                None => PieceList::Some { kinds: vec![kind], selected: Vec::new() },
                Some(_) => {
                    let only = Selector {
                        piece: PieceRef::Kind(kind),
                        number: Some(Expr::Held(number, 0)),
                    };
                    PieceList::Some { kinds: Vec::new(), selected: vec![only] }
                }
            };
            Expr::Count(Count { pieces, place: Some((contact, cells)) })
        };
        // A shape is anchored at its first cell, which is another one once it is moved.
        let moved = self.kind(kind).offsets.iter().map(|&offset| matrix.apply(offset));
        let anchor = moved.min().filter(|_| piece.fills).unwrap_or_default();
        let target = Cells::Shifted(self.moved_point(matrix, cell), Shape::Fixed(vec![anchor]));
        let family = Family::Cells(Cells::Tiles(piece.on));
        let (mut over, set, target) = match piece.choices.as_deref() {
            Some((over, set)) => {
                (over.clone(), set.clone(), Cells::Moved(Box::new((set.clone(), cell, target))))
            }
            None => {
                let variables = vec![Variable { name: "c".into(), binding: cell, family }];
                (Loops { variables, filter: None }, Cells::Bound(cell), target)
            }
        };
        let demand = Comparison {
            left: count(kind, set),
            relation: Relation::Equal,
            right: image.map_or(Expr::Integer(0), |image| count(image, target)),
        };
        let numbers = piece.numbers.clone().map(Family::Range);
        over.variables.extend(numbers.map(|family| Variable {
            name: "n".into(),
            binding: number,
            family,
        }));
        let name = format!("{} symmetry of {}", symmetry.name(), piece.name);
        Rule { over, ..Rule::plain(name, RuleSource::Symmetric, demand) }
    }

    /// Where a matrix takes the cell that a variable holds, on a board of any size.
    fn moved_point(&self, matrix: Matrix, cell: Binding) -> Point {
        let along = |factors: [i32; 2]| {
            let times = |factor: i32, number| {
                Expr::Product(vec![
                    Expr::Integer(factor.into()),
                    Expr::Add(vec![number, Expr::Integer(-1)]),
                ])
            };
            // The image of some corner is in the first row, or column.
            let doubled = |&(down, right): &(i32, i32)| {
                let terms = vec![
                    times(-factors[0] * down, Expr::Side(0)),
                    times(-factors[1] * right, Expr::Side(1)),
                ];
                (Loops::default(), Expr::Add(terms))
            };
            let shift = [
                Expr::Extreme(true, self.corners().iter().map(doubled).collect()),
                Expr::Integer(2),
            ];
            let own =
                (0..2).map(|axis| times(factors[axis], Expr::Position(axis, Point::of(cell))));
            Expr::Add(own.chain([Expr::Quotient(Box::new(shift))]).collect())
        };
        Point { origin: None, step: Some(Box::new(matrix.0.map(along))) }
    }
}
