//! The shapes of placements that fill cells of the board's choosing, numbered as they turn up.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::{KindId, Model, Placement};
use crate::board::{Board, Cell, Offset};

/// All copies of a model share them, so a placement means the same to each.
#[derive(Clone, Debug, Default)]
pub(super) struct Shapes(Arc<Mutex<Table>>);

#[derive(Debug, Default)]
struct Table {
    list: Vec<Arc<[Offset]>>,
    numbers: FxHashMap<Arc<[Offset]>, u32>,
}

impl Shapes {
    fn table(&self) -> MutexGuard<'_, Table> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Model {
    /// The placement that fills these cells, of a piece with `fills CELLS LOOPS`. There are some, in reading order.
    #[doc(hidden)]
    pub fn filling(&self, board: &Board, kind: KindId, cells: &[Cell]) -> Placement {
        let (top, left) = board.position(cells[0]);
        let positions = cells.iter().map(|&cell| board.position(cell));
        let offsets: Arc<[Offset]> = positions
            .map(|(row, col)| (row as i32 - top as i32, col as i32 - left as i32))
            .collect();
        let Table { list, numbers } = &mut *self.shapes.table();
        let shape = *numbers.entry(offsets).or_insert_with_key(|offsets| {
            list.push(offsets.clone());
            list.len() as u32
        });
        Placement { shape, ..Placement::new(cells[0], kind) }
    }

    /// Shows `look` the offsets of a placement: its own, or those of its turn.
    #[inline]
    #[doc(hidden)]
    pub fn with_offsets<T>(&self, placement: Placement, look: impl FnOnce(&[Offset]) -> T) -> T {
        let own =
            placement.shape.checked_sub(1).map(|at| self.shapes.table().list[at as usize].clone());
        look(own.as_deref().unwrap_or(&self.kind(placement.kind).offsets))
    }
}
