//! Judges a set of placements by the model's rules.

use std::collections::HashSet;

use super::evaluate::{Evaluator, Scope, Workspace};
use super::walk::Walker;
use crate::board::{Board, Cell};
use crate::model::{Cells, Count, Expr, Family, Model, Placement, Rule, TilesId};
use crate::text::printable;

/// A broken instance of a rule, or a placement that cannot be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Breach {
    /// The position in the model's rules. None for a placement that does not fit, or stands twice.
    pub rule_index: Option<usize>,
    /// The cells that the rule's variable holds, or the placement's cell.
    pub cells: Vec<Cell>,
    /// The piece that the rule's variable holds, or the placement's.
    pub piece: Option<usize>,
}

impl Breach {
    pub fn describe(&self, model: &Model, board: &Board) -> String {
        let piece = self.piece.map(|piece| format!(" for `{}`", model.pieces[piece].name));
        let cells = match self.cells[..] {
            [] => String::new(),
            [only] => format!(" at {}", board.cell_name(only)),
            [first, .., last] => {
                format!(" from {} to {}", board.cell_name(first), board.cell_name(last))
            }
        };
        let place = piece.unwrap_or_default() + &cells;
        match self.rule_index {
            Some(rule) => {
                format!("the rule \"{}\" is broken{place}", printable(&model.rules[rule].name))
            }
            None => format!("the placement{place} does not fit the board, or stands twice"),
        }
    }
}

/// With fewer cells than this for each that a placement holds or reaches, a sample saves nothing.
const CELLS_PER_MARK: usize = 8;

/// Its buffers serve solution after solution.
pub struct Referee {
    space: Workspace,
    cells_per_mark: usize,
}

impl Default for Referee {
    fn default() -> Self {
        Self::sampling_from(CELLS_PER_MARK)
    }
}

impl Referee {
    /// It samples a rule's cells on boards with so many for each cell that a placement holds or reaches.
    pub fn sampling_from(cells_per_mark: usize) -> Self {
        Self { space: Workspace::default(), cells_per_mark }
    }

    /// The value of a solution, or the first breach of what is none.
    pub fn judge(
        &mut self,
        model: &Model,
        board: &Board,
        placements: &[Placement],
    ) -> Result<i64, Breach> {
        let mut evaluator =
            Evaluator { walker: Walker { model, board }, placements, space: &mut self.space };
        let mut first = None;
        evaluator.examine(Some(self.cells_per_mark), &mut |breach| {
            first.get_or_insert(breach);
        });
        first.map_or_else(|| Ok(evaluator.value(&model.objective, &Scope::EMPTY) as i64), Err)
    }

    /// Every breach, in the order of the rules.
    pub fn breaches(
        &mut self,
        model: &Model,
        board: &Board,
        placements: &[Placement],
    ) -> Vec<Breach> {
        let mut evaluator =
            Evaluator { walker: Walker { model, board }, placements, space: &mut self.space };
        let mut all = Vec::new();
        evaluator.examine(None, &mut |breach| all.push(breach));
        all
    }
}

impl Evaluator<'_> {
    /// Reports breaches: all of them, or with `sampling` (in cells per mark) at least one where there is any.
    fn examine(&mut self, sampling: Option<usize>, report: &mut dyn FnMut(Breach)) {
        self.mark(report);
        for (rule_index, rule) in self.walker.model.rules.iter().enumerate() {
            let mut examine = |this: &mut Self, scope: &Scope<'_>| {
                let applies =
                    rule.premise.as_ref().is_none_or(|premise| this.holds(premise, scope));
                if applies && !this.holds(&rule.demand, scope) {
                    report(Breach {
                        rule_index: Some(rule_index),
                        cells: scope.cells.to_vec(),
                        piece: scope.piece,
                    });
                }
            };
            match rule.family {
                None => examine(self, &Scope::EMPTY),
                Some(Family::Cells(Cells::Tiles(tiles)))
                    if let Some(sample) = sampling.and_then(|it| self.sample(rule, tiles, it)) =>
                {
                    sample
                        .chunks(1)
                        .for_each(|cells| examine(self, &Scope { cells, ..Scope::EMPTY }));
                    self.space.spare_cells.push(sample);
                }
                Some(ref family) => self.for_each(family, &Scope::EMPTY, examine),
            }
        }
    }

    /// Notes the cells that each placement is at and reaches, and reports those that cannot be.
    fn mark(&mut self, report: &mut dyn FnMut(Breach)) {
        let (Walker { model, board }, space) = (self.walker, &mut *self.space);
        space.has_filling = model.pieces.iter().any(|piece| piece.fills);
        let has_reach = space.has_filling || model.speaks_of_reach;
        space.held.reset(board.num_cells(), self.placements.len());
        space.reached.reset(if has_reach { board.num_cells() } else { 0 }, 0);
        space.counted_in.resize(self.placements.len(), 0);
        let (mut cells, mut filled) = (space.empty_cells(), None);
        for (at, &placement) in self.placements.iter().enumerate() {
            let (piece, piece_index) =
                (model.piece_of(placement.kind), model.kind(placement.kind).piece);
            let is_on_tiles = |cell: &Cell| board.is_on(*cell, model.tile_set(piece.on));
            cells.clear();
            let is_whole =
                (piece.fills || model.speaks_of_reach) && self.walker.reach(placement, &mut cells);
            cells.iter().for_each(|&cell| space.reached.add(cell, at));
            let fits = if piece.fills {
                cells.iter().for_each(|&cell| space.held.add(cell, at));
                cells.sort_unstable();
                cells.dedup();
                let is_new =
                    filled.get_or_insert_with(HashSet::new).insert((piece_index, cells.clone()));
                is_new && is_whole && cells.iter().all(is_on_tiles)
            } else {
                let is_new =
                    space.held.at(placement.cell).all(|other| self.placements[other] != placement);
                space.held.add(placement.cell, at);
                is_new && is_on_tiles(&placement.cell)
            };
            if !fits {
                report(Breach {
                    rule_index: None,
                    cells: vec![placement.cell],
                    piece: Some(piece_index),
                });
            }
        }
        space.spare_cells.push(cells);
    }

    /// Cells that stand for all on `tiles`, where few placements lie on a large board: those from which the
    /// rule sees a placement, and one from which it sees none.
    fn sample(&mut self, rule: &Rule, tiles: TilesId, cells_per_mark: usize) -> Option<Vec<Cell>> {
        let (walker, Walker { model, board }) = (self.walker, self.walker);
        if cells_per_mark * (self.space.held.cells().len() + self.space.reached.cells().len())
            > board.num_cells()
        {
            return None;
        }
        let (mut sample, mut sees_only_marks) = (self.space.empty_cells(), true);
        rule.visit(&mut |expr| match expr {
            Expr::Count(Count { place: Some((contact, Cells::Bound(_))), .. }) => {
                sample.extend(self.space.marks(*contact).cells());
            }
            Expr::Count(Count { place: Some((contact, Cells::Shifted(_, offsets))), .. }) => {
                for cell in self.space.marks(*contact).cells() {
                    sample.extend(
                        offsets
                            .iter()
                            .filter_map(|&(down, right)| walker.shifted(cell, (-down, -right))),
                    );
                }
            }
            Expr::Count(Count { place: Some((_, Cells::Rays(..))), .. })
            | Expr::Value(_)
            | Expr::Sum(_) => {
                sees_only_marks = false;
            }
            _ => {}
        });
        if !sees_only_marks {
            self.space.spare_cells.push(sample);
            return None;
        }
        let tiles = model.tile_set(tiles);
        sample.retain(|&cell| board.is_on(cell, tiles));
        sample.sort_unstable();
        sample.dedup();
        let blind = board.first_on(tiles, |cell| sample.binary_search(&cell).is_err());
        sample.extend(blind);
        Some(sample)
    }
}
