//! The ways in which a board is divided: into boxes, into regions by its tiles and its layers, and by its pieces.

use std::collections::BTreeSet;

use gridproof_program::Sense;
use gridproof_puzzle::board::{Board, Cell, TileSet};
use gridproof_puzzle::check::Referee;
use gridproof_puzzle::ground::Geometry;
use gridproof_puzzle::model::{
    Cells, Condition, Entry, Expr, Family, Grouping, Model, Part, Placement,
};

use super::looks::{Looks, Shown};
use super::sides::neighbour;

#[derive(Clone, Copy)]
pub(super) enum Division<'a> {
    /// Of this height and width.
    Boxes([usize; 2]),
    Tiles(&'a TileSet),
    Layer(&'a [u32]),
    Cuts(&'a Cuts),
}

/// The pairs of neighbours that the pieces put a border between, each in order.
pub(super) type Cuts = BTreeSet<(Cell, Cell)>;

/// None without placements of a piece that divides, as the board is then to be shown unsolved.
pub(super) fn cuts(looks: &Looks<'_>, board: &Board, placements: &[Placement]) -> Option<Cuts> {
    let (model, geometry) = (looks.model, Geometry::new(looks.model, board));
    let (mut rooms, mut joined) = (vec![Vec::new(); board.num_cells()], Cuts::new());
    let mut dividing =
        placements.iter().filter(|it| looks.divides(model.kind(it.kind).piece)).peekable();
    dividing.peek()?;
    for (at, &placement) in dividing.enumerate() {
        let cells = geometry.cells_held(placement);
        match looks.of(placement) {
            Shown::Rooms => cells.iter().for_each(|cell| rooms[cell.index()].push(at)),
            _ => _ = joined.insert((cells[0], cells[cells.len() - 1])),
        }
    }
    let merges = looks.pieces(Shown::Line).any(|piece| looks.divides(piece));
    let beside = |cell| {
        model
            .lattice
            .sides()
            .iter()
            .filter_map(move |&it| Some((cell, neighbour(board, cell, it)?)))
    };
    let is_cut = |pair @ (a, b): &(Cell, Cell)| {
        a < b && (rooms[a.index()] != rooms[b.index()] || merges && !joined.contains(pair))
    };
    Some(board.cells().flat_map(beside).filter(is_cut).collect())
}

impl Division<'_> {
    pub fn separates(self, board: &Board, a: Cell, b: Cell) -> bool {
        match self {
            Self::Boxes([high, wide]) => {
                let [(row, col), (other_row, other_col)] = [a, b].map(|it| board.position(it));
                row / high != other_row / high || col / wide != other_col / wide
            }
            Self::Tiles(tiles) => {
                let region = |cell| board.is_on(cell, tiles).then(|| board.label(cell));
                region(a) != region(b)
            }
            Self::Cuts(cuts) => cuts.contains(&(a.min(b), a.max(b))),
            Self::Layer(labels) => labels[a.index()] != labels[b.index()],
        }
    }
}

/// The first of them is drawn most strongly.
pub(super) fn divisions<'a>(
    model: &'a Model,
    board: &'a Board,
    cuts: Option<&'a Cuts>,
) -> Vec<Division<'a>> {
    let data = data_layers(model);
    let layers = (0..).map_while(|at| Some((at, board.layer(at)?)));
    let layers = layers.filter(|(at, _)| !data.contains(at)).map(|it| Division::Layer(it.1));
    let (boxes, tiles) = (boxes(model, board), labelled_tiles(model));
    cuts.map(Division::Cuts)
        .into_iter()
        .chain(boxes.map(Division::Boxes))
        .chain(tiles.map(Division::Tiles))
        .chain(layers)
        .collect()
}

/// What each rule ranges over first, which depends on no other variable.
fn outermost(model: &Model) -> impl Iterator<Item = &Family> {
    model.rules.iter().filter_map(|rule| Some(&rule.over.variables.first()?.family))
}

/// The tiles whose labels name regions.
pub(super) fn labelled_tiles(model: &Model) -> Option<&TileSet> {
    outermost(model).find_map(|family| match family {
        Family::Groups(Grouping::Regions, tiles) => Some(model.tile_set(*tiles)),
        _ => None,
    })
}

/// The layers whose labels the rules only read as numbers.
pub(super) fn data_layers(model: &Model) -> Vec<usize> {
    let (mut read, mut compared) = (Vec::new(), Vec::new());
    model.visit(&mut |part| match part {
        Part::Number(Expr::Read(Entry::Layer(layer, _))) => read.push(*layer),
        Part::Family(Family::Regions(layer))
        | Part::Cells(Cells::Region(layer, _))
        | Part::Condition(Condition::SameLabel([(layer, _), _])) => compared.push(*layer),
        _ => {}
    });
    read.sort_unstable();
    read.dedup();
    read.retain(|layer| !compared.contains(layer));
    read
}

fn boxes(model: &Model, board: &Board) -> Option<[usize; 2]> {
    let [high, wide] = outermost(model).find_map(|family| match family {
        Family::Blocks(sides) => Some(&**sides),
        _ => None,
    })?;
    // The referee gives a number's value on a board, as the objective of a model without rules.
    let mut question = model.clone();
    (question.rules, question.sense) = (Vec::new(), Sense::Maximize);
    let mut value = |side: &Expr| {
        question.objective = side.clone();
        let value = Referee::default().judge(&question, board, &[]).ok()?;
        usize::try_from(value).ok().filter(|&side| side > 0)
    };
    Some([value(high)?, value(wide)?])
}
