//! The placements that a program's first variables stand for.

use crate::board::Cell;
use crate::model::{KindId, Placement};

/// Placements in row-major order. One of the two vectors is empty.
#[derive(Default)]
pub struct PlacementList {
    /// The cells alone, at half the memory, where the model has one kind of piece, without numbers.
    pub(super) lone: Vec<Cell>,
    pub(super) mixed: Vec<Placement>,
}

impl PlacementList {
    #[inline]
    pub fn len(&self) -> usize {
        self.lone.len() + self.mixed.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn at(&self, position: usize) -> Placement {
        match self.lone.get(position) {
            Some(&cell) => Placement::new(cell, KindId(0)),
            None => self.mixed[position],
        }
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Placement> + '_ {
        (0..self.len()).map(|position| self.at(position))
    }

    /// The placement of a variable, unless that is auxiliary.
    pub fn get(&self, position: usize) -> Option<Placement> {
        (position < self.len()).then(|| self.at(position))
    }

    pub fn position(&self, placement: Placement) -> Option<usize> {
        let lone = self.lone.binary_search(&placement.cell).ok();
        lone.or_else(|| {
            if placement.shape == 0 {
                return self.mixed.binary_search(&placement).ok();
            }
            // The numbers of shapes are in no order.
            let first = self.first_like(placement);
            let mut alike = self.mixed[first..].iter().take_while(|it| it.cell == placement.cell);
            Some(first + alike.position(|&it| it == placement)?)
        })
    }

    /// The position of the first placement with the same cell and turn.
    pub(super) fn first_like(&self, placement: Placement) -> usize {
        self.mixed.partition_point(|it| (it.cell, it.kind) < (placement.cell, placement.kind))
    }

    pub(super) fn clear(&mut self) {
        self.lone.clear();
        self.mixed.clear();
    }
}
