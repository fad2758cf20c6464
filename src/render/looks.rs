//! How each piece of a model is shown: as its `drawn` clause says, or else as its part in the rules suggests.

use gridproof_puzzle::model::{
    Condition, Demand, Family, Graph, Look, Model, Nodes, Part, Piece, PieceList, Placement, Rule,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shown {
    /// A helper.
    Not,
    Sign,
    Number,
    Shaded,
    Line,
    Outline,
    /// Each placement has its own border.
    Rooms,
}

pub(crate) struct Looks<'a> {
    pub model: &'a Model,
    /// One for each piece.
    pub shown: Vec<Shown>,
    /// Whether a board is drawn as on paper, with its borders, margins and clues, and not as a table of cells.
    pub is_framed: bool,
    /// Whether the cells that pieces reach are marked.
    pub shows_reach: bool,
    /// Whether no two pieces are lines in the same direction, so that the direction tells the piece.
    pub is_one_network: bool,
}

/// What the rules do with a piece.
#[derive(Clone, Copy, Default)]
struct Role {
    is_joined: bool,
    has_runs: bool,
    /// It decides which cells hang together: on their own, and with the board's surround.
    is_grouped: [bool; 2],
}

impl<'a> Looks<'a> {
    pub fn new(model: &'a Model) -> Self {
        let shown = shown(model);
        let is_special = |(piece, shown): (&Piece, &Shown)| {
            *shown != Shown::Not && (*shown != Shown::Sign || piece.look.is_some())
        };
        let has_boxes = |rule: &Rule| {
            rule.over.variables.first().is_some_and(|it| matches!(it.family, Family::Blocks(_)))
        };
        let is_framed = model.pieces.iter().zip(&shown).any(is_special)
            || model.tile_looks.iter().any(Option::is_some)
            || model.has_parts()
            || model.alphabet.has_patterns()
            || model.rules.iter().any(has_boxes);

        // Rules that speak of reach may do so for a helper's sake alone.
        let reaches_out = |piece: &Piece| !piece.is_helper && !is_lone(model, piece);
        let shows_reach =
            model.speaks_of_reach && (!model.has_helpers() || model.pieces.iter().any(reaches_out));

        let lines = model.kinds.iter().filter(|kind| shown[kind.piece] == Shown::Line);
        let mut directions: Vec<_> = lines.map(|kind| kind.offsets[1]).collect();
        directions.sort_unstable();
        let is_one_network = directions.windows(2).all(|pair| pair[0] != pair[1]);
        Self { model, shown, is_framed, shows_reach, is_one_network }
    }

    pub fn of(&self, placement: Placement) -> Shown {
        self.shown[self.model.kind(placement.kind).piece]
    }

    /// The pieces that are shown in one way.
    pub fn pieces(&self, wanted: Shown) -> impl Iterator<Item = usize> + '_ {
        (0..self.shown.len()).filter(move |&piece| self.shown[piece] == wanted)
    }

    pub fn has(&self, wanted: Shown) -> bool {
        self.shown.contains(&wanted)
    }

    /// Whether a piece is shown by the borders that it makes, or takes away.
    pub fn divides(&self, piece: usize) -> bool {
        let is_merged = self.model.pieces[piece].look == Some(Look::Merged);
        self.shown[piece] == Shown::Rooms || self.shown[piece] == Shown::Line && is_merged
    }

    /// Whether a piece is shown as strokes between the middles of cells.
    pub fn is_stroked(&self, piece: usize) -> bool {
        self.shown[piece] == Shown::Line && !self.divides(piece)
    }

    /// The placements but for those of helpers.
    pub fn visible(&self, placements: &[Placement]) -> Vec<Placement> {
        placements.iter().copied().filter(|&placed| self.of(placed) != Shown::Not).collect()
    }

    /// A piece's place in a list of colours. The lines of one network share theirs.
    pub fn colour(&self, piece: usize) -> usize {
        let is_shared = self.is_one_network && self.shown[piece] == Shown::Line;
        if is_shared { self.pieces(Shown::Line).next().unwrap_or(piece) } else { piece }
    }

    /// Whether a piece is drawn with its turn.
    pub fn is_turned(&self, piece: usize) -> bool {
        let piece = &self.model.pieces[piece];
        !piece.fills && (piece.kinds.len() > 1 || self.model.kinds[piece.kinds.start].turn != 0)
    }
}

/// Whether a piece is about its own cell and no other.
fn is_lone(model: &Model, piece: &Piece) -> bool {
    piece.through.is_none()
        && piece.choices.is_none()
        && model.kinds[piece.kinds.start].offsets == [(0, 0)]
}

fn shown(model: &Model) -> Vec<Shown> {
    let roles = roles(model);
    let by_itself = |(piece, role): (&Piece, &Role)| {
        let spans_two = piece.fills
            && piece.through.is_none()
            && model.kinds[piece.kinds.start].offsets.len() == 2;
        match piece.look {
            _ if piece.is_helper => Shown::Not,
            Some(Look::Shaded) => Shown::Shaded,
            Some(Look::Line | Look::Merged) => Shown::Line,
            Some(Look::Outline) if piece.fills => Shown::Rooms,
            Some(Look::Outline) => Shown::Outline,
            Some(Look::Sign(_)) => Shown::Sign,
            None if piece.choices.is_some() => Shown::Rooms,
            None if spans_two && role.is_joined => Shown::Line,
            None if piece.numbers.is_some() && !piece.fills => Shown::Number,
            None => Shown::Sign,
        }
    };
    let mut shown: Vec<_> = model.pieces.iter().zip(&roles).map(by_itself).collect();

    // Shading tells one piece from its absence, but not two pieces from each other.
    let is_plain = |&at: &usize| {
        let piece = &model.pieces[at];
        shown[at] == Shown::Sign && piece.look.is_none() && is_lone(model, piece)
    };
    if let [only] = (0..shown.len()).filter(is_plain).collect::<Vec<_>>()[..]
        && model.pieces[only].numbers.is_none()
        && !shown.contains(&Shown::Shaded)
    {
        let Role { has_runs, is_grouped, .. } = roles[only];
        if is_grouped == [true; 2] {
            shown[only] = Shown::Outline;
        } else if has_runs || is_grouped.contains(&true) || shown.contains(&Shown::Line) {
            shown[only] = Shown::Shaded;
        }
    }
    shown
}

fn roles(model: &Model) -> Vec<Role> {
    let mut roles = vec![Role::default(); model.pieces.len()];
    let mut note = |pieces: &PieceList, change: &dyn Fn(&mut Role)| {
        model.named_pieces(pieces).for_each(|piece| change(&mut roles[piece]));
    };
    for rule in &model.rules {
        rule.visit(&mut |part| match (part, &rule.demand) {
            (Part::Condition(Condition::Runs(runs)), _) => {
                note(&runs.pieces, &|role| role.has_runs = true);
            }
            (
                Part::Pieces(pieces),
                Demand::Connected { graph: Graph { nodes: Nodes::Pieces(_), .. }, .. }
                | Demand::Acyclic(Graph { nodes: Nodes::Pieces(_), .. }),
            ) => {
                note(pieces, &|role| role.is_joined = true);
            }
            (
                Part::Pieces(pieces),
                Demand::Connected {
                    graph: Graph { nodes: Nodes::Cells { joined: None, .. }, .. },
                    has_outside,
                },
            ) => {
                note(pieces, &|role| role.is_grouped[usize::from(*has_outside)] = true);
            }
            _ => {}
        });
    }
    roles
}
