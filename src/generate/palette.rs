//! What the generator may write in a cell.

use gridproof_puzzle::board::{Face, Symbol, TileSet, face_of_symbol};
use gridproof_puzzle::model::{Family, Grouping, Model, Part};

pub(crate) struct Palette {
    /// The faces of the first tile that is not scattered.
    pub(super) ground: Vec<Face>,
    /// The faces of each scattered tile.
    pub(super) scattered: Vec<Vec<Face>>,
    /// The symbols that take a piece.
    pub open: TileSet,
    /// A face that takes none.
    pub closed: Option<Face>,
    /// Where the model speaks of regions on the ground tile: the symbols that label them.
    pub(super) region_labels: Option<TileSet>,
}

impl Palette {
    pub fn of(model: &Model) -> Self {
        let recipe = &model.recipe;
        let set_of = |tile: usize| model.tile_set(model.tiles[tile].1);
        // A digit is as likely as another. Other characters of a tile are only other spellings.
        let faces = |tile: usize| -> Vec<Face> {
            let digits = set_of(tile).symbols().filter(u8::is_ascii_digit);
            let first = [face_of_symbol(recipe.first_symbols[tile])];
            if set_of(tile).is_numeric() || set_of(tile).has_numbers() {
                digits.map(face_of_symbol).collect()
            } else {
                first.into()
            }
        };
        let tiles = 0..model.tiles.len();
        let scattered = if recipe.scatters.is_empty() {
            tiles.clone().skip(1).collect()
        } else {
            recipe.scatters.clone()
        };
        let ground = tiles.clone().find(|tile| !scattered.contains(tile)).unwrap_or(0);
        let open: TileSet =
            model.pieces.iter().flat_map(|piece| model.tile_set(piece.on).symbols()).collect();
        let firsts = scattered.iter().copied().chain(tiles).map(|tile| recipe.first_symbols[tile]);
        let is_closed =
            |&symbol: &Symbol| !open.contains(symbol) && !model.alphabet.is_patterned(symbol);
        let closed = firsts.into_iter().find(is_closed).map(face_of_symbol);
        Self {
            ground: faces(ground),
            scattered: scattered.iter().map(|&tile| faces(tile)).collect(),
            open,
            closed,
            region_labels: speaks_of_regions(model).then(|| set_of(ground).clone()),
        }
    }
}

fn speaks_of_regions(model: &Model) -> bool {
    model.contains(|part| matches!(part, Part::Family(Family::Groups(Grouping::Regions, _))))
}
