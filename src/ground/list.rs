//! The placements that a program's first variables stand for.

use std::sync::OnceLock;

use crate::board::Cell;
use crate::model::{KindId, Placement};

/// Placements in row-major order. One of the two vectors is empty.
#[derive(Default)]
pub(crate) struct PlacementList {
    /// The cells alone, at half the memory, where the model has one kind of piece.
    pub(super) lone: Vec<Cell>,
    pub(super) mixed: Vec<Placement>,
    written_out: OnceLock<Vec<Placement>>,
}

impl PlacementList {
    #[inline]
    pub fn len(&self) -> usize {
        self.lone.len() + self.mixed.len()
    }

    #[inline]
    pub fn at(&self, position: usize) -> Placement {
        match self.lone.get(position) {
            Some(&cell) => Placement { cell, kind: KindId(0) },
            None => self.mixed[position],
        }
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Placement> + '_ {
        (0..self.len()).map(|position| self.at(position))
    }

    pub fn as_slice(&self) -> &[Placement] {
        if self.lone.is_empty() {
            return &self.mixed;
        }
        self.written_out.get_or_init(|| self.iter().collect())
    }

    pub(super) fn clear(&mut self) {
        self.lone.clear();
        self.mixed.clear();
        self.written_out.take();
    }
}
