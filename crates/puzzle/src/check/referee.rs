//! Judges a set of placements by the model's rules.

use std::collections::{BTreeMap, HashMap};

use smallvec::SmallVec;

use super::evaluate::{Evaluator, Scope, Workspace};
use super::walk::Walker;
use super::{Breach, program_file};
use crate::board::{Board, Cell};
use crate::model::{
    Cells, Demand, Expr, Family, Model, Part, Piece, Placement, Point, Rule, Shape, TilesId, Value,
    Variable,
};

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
        let mut first = None;
        let mut report = |breach| _ = first.get_or_insert(breach);
        if let Some(file) = model.program_file() {
            let value = program_file::examine(model, file, placements, &mut report);
            return first.map_or(Ok(value), Err);
        }
        let mut evaluator = Evaluator {
            walker: Walker { model, board },
            placements,
            space: &mut self.space,
            answers: Default::default(),
        };
        evaluator.examine(Some(self.cells_per_mark), &mut report);
        first.map_or_else(|| Ok(evaluator.value(&model.objective, &Scope::EMPTY) as i64), Err)
    }

    /// Every breach, in the order of the rules.
    pub fn breaches(
        &mut self,
        model: &Model,
        board: &Board,
        placements: &[Placement],
    ) -> Vec<Breach> {
        let mut evaluator = Evaluator {
            walker: Walker { model, board },
            placements,
            space: &mut self.space,
            answers: Default::default(),
        };
        let mut all = Vec::new();
        let mut report = |breach| all.push(breach);
        match model.program_file() {
            Some(file) => _ = program_file::examine(model, file, placements, &mut report),
            None => evaluator.examine(None, &mut report),
        }
        all
    }
}

impl Evaluator<'_> {
    /// Reports breaches: all of them, or with `sampling` (in cells per mark) at least one where there is any.
    fn examine(&mut self, sampling: Option<usize>, report: &mut dyn FnMut(Breach)) {
        self.work_out_params();
        self.mark(report);
        self.check_numbers(report);
        self.check_choices(report);
        for numbered @ (_, rule) in self.walker.model.rules.iter().enumerate() {
            let mut examine = |this: &mut Self, scope: &Scope<'_>| {
                let gap = match &rule.demand {
                    _ if !this.passes(&rule.over, scope) => None,
                    Demand::Holds(condition) if this.holds(condition, scope) => None,
                    Demand::Holds(_) => return report(Breach::of_rule(numbered, scope, None)),
                    Demand::Connected { graph, has_outside } => {
                        this.gap(graph, *has_outside, scope)
                    }
                    Demand::Acyclic(graph) => this.cycle(graph, scope),
                };
                if gap.is_some() {
                    report(Breach::of_rule(numbered, scope, gap));
                }
            };
            match rule.over.variables[..] {
                [Variable { binding, family: Family::Cells(Cells::Tiles(tiles)), .. }]
                    if let Some(sample) = sampling.and_then(|it| self.sample(rule, tiles, it)) =>
                {
                    sample
                        .chunks(1)
                        .for_each(|cells| examine(self, &Scope { binding, cells, ..Scope::EMPTY }));
                    self.space.spare_cells.push(sample);
                }
                [ref only] => self.for_each(only, &Scope::EMPTY, examine),
                ref variables => self.for_all(variables, &Scope::EMPTY, &mut examine),
            }
        }
    }

    fn work_out_params(&mut self) {
        self.space.params.clear();
        for param in &self.walker.model.params {
            let value = match param.on(self.walker.board).0 {
                Value::Known(number) => Some(number),
                Value::Computed(expr) => Some(self.value(expr, &Scope::EMPTY) as i64),
                Value::Absent => None,
            };
            self.space.params.push(value);
        }
    }

    /// Reports the placements whose number their piece does not have.
    fn check_numbers(&mut self, report: &mut dyn FnMut(Breach)) {
        let model = self.walker.model;
        let ends = |piece: &Piece| {
            piece.numbers.as_ref().map_or([0; 2], |ends| self.values(ends, &Scope::EMPTY))
        };
        let ranges: SmallVec<[_; 4]> = model.pieces.iter().map(ends).collect();
        for &placement in self.placements {
            let [least, most] = ranges[model.kind(placement.kind).piece];
            if !(least..=most).contains(&placement.number.into()) {
                let out_of_range =
                    Some([placement.number.into(), least as i64, most as i64].into());
                report(Breach { out_of_range, ..Breach::of_placement(model, placement) });
            }
        }
    }

    /// Reports the placements whose cells their piece's loops do not name.
    fn check_choices(&mut self, report: &mut dyn FnMut(Breach)) {
        let (walker, model) = (self.walker, self.walker.model);
        for piece in &model.pieces {
            let Some((loops, set)) = piece.choices.as_deref() else { continue };
            let own = self.placements.iter().filter(|it| piece.kinds.contains(&it.kind.index()));
            let mut unnamed: BTreeMap<_, _> =
                own.map(|&it| (walker.held(it).split_off(1), it)).collect();
            self.for_all(&loops.variables, &Scope::EMPTY, &mut |this, scope| {
                if !unnamed.is_empty() && this.passes(loops, scope) {
                    unnamed.remove(&this.set(set, scope));
                }
            });
            let shapeless = self
                .placements
                .iter()
                .filter(|it| piece.kinds.contains(&it.kind.index()) && it.shape == 0);
            unnamed
                .values()
                .chain(shapeless)
                .for_each(|&placement| report(Breach::of_placement(model, placement)));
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
                // Only placements that differ in their number alone may fill the same cells.
                let rivals: &mut Vec<Placement> = filled
                    .get_or_insert_with(HashMap::new)
                    .entry((piece_index, cells.clone()))
                    .or_default();
                let is_new = rivals.iter().all(|&it| {
                    it != placement && (it.cell, it.kind) == (placement.cell, placement.kind)
                });
                rivals.push(placement);
                is_new && is_whole && cells.iter().all(is_on_tiles)
            } else {
                let is_new =
                    space.held.at(placement.cell).all(|other| self.placements[other] != placement);
                space.held.add(placement.cell, at);
                is_new && is_on_tiles(&placement.cell)
            };
            if !fits {
                report(Breach::of_placement(model, placement));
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
        let (mut sample, mut sees_only_marks) =
            (self.space.empty_cells(), matches!(rule.demand, Demand::Holds(_)));
        rule.visit(&mut |part| match part {
            Part::Number(Expr::Count(count) | Expr::Numbers(count)) => match &count.place {
                None | Some((_, Cells::Tiles(_))) => {}
                Some((contact, Cells::Bound(_))) => {
                    sample.extend(self.space.marks(*contact).cells())
                }
                Some((
                    contact,
                    Cells::Shifted(Point { origin: Some(_), step: None }, Shape::Fixed(offsets)),
                )) => {
                    for cell in self.space.marks(*contact).cells() {
                        sample.extend(
                            offsets
                                .iter()
                                .filter_map(|&(down, right)| walker.shifted(cell, (-down, -right))),
                        );
                    }
                }
                _ => sees_only_marks = false,
            },
            Part::Number(Expr::Read(_) | Expr::Sum(_) | Expr::Position(..) | Expr::Size(_)) => {
                sees_only_marks = false
            }
            Part::Family(_) => sees_only_marks = false,
            Part::Condition(condition) => {
                sees_only_marks &= condition.is_connective_or_comparison()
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
