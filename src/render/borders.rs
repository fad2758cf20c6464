//! The ways in which a board is divided: into boxes, and into regions by its tiles and its layers.

use gridproof_program::Sense;
use gridproof_puzzle::board::{Board, Cell, TileSet};
use gridproof_puzzle::check::Referee;
use gridproof_puzzle::model::{Cells, Condition, Entry, Expr, Family, Grouping, Model, Part};

#[derive(Clone, Copy)]
pub(super) enum Division<'a> {
    /// Of this height and width.
    Boxes([usize; 2]),
    Tiles(&'a TileSet),
    Layer(&'a [u32]),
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
            Self::Layer(labels) => labels[a.index()] != labels[b.index()],
        }
    }
}

/// The first of them is drawn most strongly.
pub(super) fn divisions<'a>(model: &'a Model, board: &'a Board) -> Vec<Division<'a>> {
    let data = data_layers(model);
    let layers = (0..).map_while(|at| Some((at, board.layer(at)?)));
    let layers = layers.filter(|(at, _)| !data.contains(at)).map(|it| Division::Layer(it.1));
    let (boxes, tiles) = (boxes(model, board), labelled_tiles(model));
    boxes.map(Division::Boxes).into_iter().chain(tiles.map(Division::Tiles)).chain(layers).collect()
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
