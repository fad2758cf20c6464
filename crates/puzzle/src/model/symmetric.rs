//! The demand that a solution be symmetric, as ordinary rules.

use std::str::FromStr;

use gridproof_program::Relation;
use serde::{Deserialize, Serialize};

use super::error::suggest;
use super::matrix::Matrix;
use super::rules::*;
use super::{KindId, Model, ModelError};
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
}

impl Symmetry {
    #[doc(hidden)]
    pub const ALL: [Self; 5] =
        [Self::HalfTurn, Self::QuarterTurn, Self::Mirror, Self::Diagonal, Self::Antidiagonal];

    /// The word for it on the command line and in all output.
    pub fn name(self) -> &'static str {
        match self {
            Self::HalfTurn => "half-turn",
            Self::QuarterTurn => "quarter-turn",
            Self::Mirror => "mirror",
            Self::Diagonal => "diagonal",
            Self::Antidiagonal => "antidiagonal",
        }
    }

    fn matrix(self) -> Matrix {
        let (transposes, signs) = match self {
            Self::HalfTurn => (false, (-1, -1)),
            Self::QuarterTurn => (true, (1, -1)),
            Self::Mirror => (false, (1, -1)),
            Self::Diagonal => (true, (1, 1)),
            Self::Antidiagonal => (true, (-1, -1)),
        };
        Matrix { transposes, signs }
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
        let images = self.shown_images(symmetry.matrix())?;
        let bindings = [Binding(self.num_bindings), Binding(self.num_bindings + 1)];
        let rules = images.into_iter().map(|pair| self.symmetry_rule(symmetry, pair, bindings));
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
            let (name, matrix) = (symmetry.name(), symmetry.matrix());
            if rows != cols && matrix.transposes {
                return Err(format!("{name} symmetry needs a square board, not {rows}x{cols}"));
            } else if !self.wraps {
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
            if piece.fills && (piece.through.is_some() || self.wraps) {
                return refusal("which fills along rays or on a torus");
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
        symmetry: Symmetry,
        (kind, image): (KindId, Option<KindId>),
        [cell, number]: [Binding; 2],
    ) -> Rule {
        let (piece, matrix) = (self.piece_of(kind), symmetry.matrix());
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
            Expr::Count(Count { pieces, place: Some((Contact::Anchored, cells)) })
        };
        // A shape is anchored at its first cell, which is another one once it is moved.
        let moved = self.kind(kind).offsets.iter().map(|&offset| matrix.apply(offset));
        let anchor = moved.min().filter(|_| piece.fills).unwrap_or_default();
        let target = Cells::Shifted(moved_point(matrix, cell), Shape::Fixed(vec![anchor]));
        let demand = Comparison {
            left: count(kind, Cells::Bound(cell)),
            relation: Relation::Equal,
            right: image.map_or(Expr::Integer(0), |image| count(image, target)),
        };
        let family = Family::Cells(Cells::Tiles(piece.on));
        let mut variables = vec![Variable { name: "c".into(), binding: cell, family }];
        let numbers = piece.numbers.clone().map(Family::Range);
        variables.extend(numbers.map(|family| Variable {
            name: "n".into(),
            binding: number,
            family,
        }));
        let name = format!("{} symmetry of {}", symmetry.name(), piece.name);
        Rule {
            over: Loops { variables, filter: None },
            ..Rule::plain(name, RuleSource::Symmetric, demand)
        }
    }
}

/// Where a matrix takes the cell that a variable holds, on a board of any size.
fn moved_point(matrix: Matrix, cell: Binding) -> Point {
    let (down, right) = matrix.signs;
    let along = |axis: usize, sign: i32| {
        let from_one = Expr::Position(axis ^ usize::from(matrix.transposes), Point::of(cell));
        let origin = if sign < 0 { Expr::Side(axis) } else { Expr::Integer(-1) };
        Expr::Add(vec![origin, Expr::Product(vec![Expr::Integer(sign.into()), from_one])])
    };
    Point { origin: None, step: Some(Box::new([along(0, down), along(1, right)])) }
}
