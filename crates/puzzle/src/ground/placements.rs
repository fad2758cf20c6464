//! A board's placements, and which of them meet each cell.

use std::collections::BTreeSet;
use std::ops::Range;

use gridproof_program::Var;
use gridproof_program::meter::system_can_spare;
use rustc_hash::FxHashSet;

use super::budget::{Budget, Grounded, Table, reserve};
use super::graph_loops::Visit;
use super::{Geometry, Halt, Pass, PlacementList};
use crate::board::Cell;
use crate::limits::{MAX_CELLS, MAX_PIECE_NUMBER, MAX_TERMS, MAX_VARIABLES, grouped};
use crate::model::{Cells, Contact, KindId, Loops, Piece, Placement};

/// A variable's cost and its entry in the index of rows.
const BYTES_PER_VARIABLE: usize = size_of::<i64>() + size_of::<u32>();
/// A cell's entries in the `slots`, `cells` and `spans` of an incidence.
const BYTES_PER_CELL_MET: usize = 16;
const PAGE: usize = 4096;
/// Room for this many more cells is made before each placement, so that a table seldom grows unasked.
const ROOM: usize = 256;

#[derive(Default)]
pub(super) struct Placements {
    pub list: PlacementList,
    /// For each cell, 0 or else one more than the first placement that it anchors.
    first: Vec<u32>,
    /// Where no piece fills, `first` says who is at a cell, and `held` is empty.
    has_filling: bool,
    /// Whether a cell may anchor several placements.
    is_mixed: bool,
    pub has_numbers: bool,
    held: Incidence,
    reached: Incidence,
}

/// The placements that meet each cell. Only cells that some placement meets are ever written.
#[derive(Default)]
struct Incidence {
    /// For each cell, 0 or else one more than its position in `cells`.
    slots: Vec<u32>,
    cells: Vec<Cell>,
    spans: Vec<(u32, u32)>,
    vars: Vec<Var>,
}

impl Placements {
    /// Appends the placements that meet each of some cells.
    #[inline(always)]
    pub fn meeting(&self, contact: Contact, cells: &[Cell], vars: &mut Vec<Var>) {
        if let Some(incidence) = self.incidence(contact) {
            return cells.iter().for_each(|&cell| vars.extend_from_slice(incidence.at(cell)));
        }
        for &cell in cells {
            let Some(first) = self.first_at(cell) else { continue };
            vars.push(first);
            if self.is_mixed {
                let same = (first.index() + 1..self.list.len())
                    .take_while(|&at| self.list.mixed[at].cell == cell);
                vars.extend(same.map(Var::new));
            }
        }
    }

    /// The first placement that a cell anchors.
    #[inline(always)]
    pub fn first_at(&self, cell: Cell) -> Option<Var> {
        self.first[cell.index()].checked_sub(1).map(|at| Var::new(at as usize))
    }

    /// The cells that any placement meets, each once.
    pub fn cells_met(&self, contact: Contact, mut visit: impl FnMut(Cell)) {
        if let Some(incidence) = self.incidence(contact) {
            return incidence.cells.iter().copied().for_each(visit);
        }
        self.list.lone.iter().copied().for_each(&mut visit);
        self.list.mixed.chunk_by(|a, b| a.cell == b.cell).for_each(|same| visit(same[0].cell));
    }

    /// Keeps only the list.
    pub fn free_lookups(&mut self) {
        *self = Self { list: std::mem::take(&mut self.list), ..Self::default() };
    }

    /// At least the number of [`cells_met`](Self::cells_met).
    pub fn most_cells_met(&self, contact: Contact) -> usize {
        self.incidence(contact).map_or(self.list.len(), |incidence| incidence.cells.len())
    }

    #[inline(always)]
    fn incidence(&self, contact: Contact) -> Option<&Incidence> {
        match contact {
            Contact::Reaching => Some(&self.reached),
            Contact::At | Contact::Within | Contact::Exactly => {
                self.has_filling.then_some(&self.held)
            }
            Contact::Anchored => None,
        }
    }
}

impl Pass<'_> {
    /// Lists the placements, and gives each a variable.
    pub fn place(&mut self) -> Grounded {
        let (model, geometry, num_cells) = (self.model, self.geometry, self.board.num_cells());
        let placements = &mut self.tables.placements;
        for placement in placements.list.iter() {
            // The table is gone after a large board, and may be short after a refused one.
            if let Some(first) = placements.first.get_mut(placement.cell.index()) {
                *first = 0;
            }
        }
        placements.list.clear();
        placements.has_numbers = model.pieces.iter().any(|piece| piece.numbers.is_some());
        placements.is_mixed =
            model.kinds.len() > 1 || placements.has_numbers || model.pieces[0].choices.is_some();
        placements.has_filling = model.pieces.iter().any(|piece| piece.fills);
        for piece in &model.pieces {
            let named = |halt: Halt| halt.within(&format!("piece {}", piece.name));
            let numbers = self.piece_numbers(piece).map_err(named)?;
            match &piece.choices {
                Some(choices) => self.place_choices(piece, choices, numbers).map_err(named)?,
                None => self.place_piece(piece, numbers)?,
            }
        }

        let Placements { list, first, has_filling, held, reached, .. } =
            &mut self.tables.placements;
        if model.pieces.len() > 1 {
            list.mixed.sort_by_key(|placement| (placement.cell, placement.kind));
        }
        self.budget.hold(Table::Anchors, (num_cells * size_of::<u32>()).min(list.len() * PAGE))?;
        cover(first, num_cells)?;
        for (at, cell) in list.lone.iter().enumerate() {
            first[cell.index()] = at as u32 + 1;
        }
        for (at, placement) in list.mixed.iter().enumerate().rev() {
            first[placement.cell.index()] = at as u32 + 1;
        }
        if *has_filling {
            let is_spread = |placement: Placement| model.piece_of(placement.kind).fills;
            held.build(list, geometry, is_spread, num_cells, (&mut self.budget, Table::Held))?;
        }
        if model.speaks_of_reach {
            reached.build(
                list,
                geometry,
                |_| true,
                num_cells,
                (&mut self.budget, Table::Reached),
            )?;
        }
        self.tables.index.reset(list.len())?;
        // Few programs have fewer terms, and a table that grows leaves its old copies behind.
        self.program.try_reserve(0, 2 * list.len()).map_err(|_| Halt::no_memory())?;
        self.program.add_vars(list.len());
        if model.has_helpers() {
            let shown = (0..list.len()).filter(|&at| !model.piece_of(list.at(at).kind).is_helper);
            self.program.set_distinguishing(Some(shown.map(Var::new).collect()));
        }
        Ok(())
    }

    /// The numbers that its placements carry on this board.
    #[inline]
    fn piece_numbers(&mut self, piece: &Piece) -> Grounded<Range<i32>> {
        let Some(ends) = &piece.numbers else { return Ok(0..1) };
        let [least, most] = self.pair(ends)?;
        if least.abs().max(most.abs()) > MAX_PIECE_NUMBER {
            return Err(Halt::too_large(format!(
                "its numbers are past the limit of {}",
                grouped(MAX_PIECE_NUMBER)
            )));
        }
        Ok(least as i32..most as i32 + 1)
    }

    /// In the order of their cells.
    fn place_choices(
        &mut self,
        piece: &Piece,
        (loops, set): &(Loops, Cells),
        numbers: Range<i32>,
    ) -> Grounded {
        let (model, board, mut sets, mut total) = (self.model, self.board, BTreeSet::new(), 0);
        self.budget.begin_rule();
        self.for_all(&loops.variables, |pass| {
            if pass.filter(loops, Visit::Any)?.known() != Some(true) {
                return Ok(());
            }
            let mut cells = Vec::new();
            pass.list_cells(set, &mut cells)?;
            cells.sort_unstable();
            let (size, fits) =
                (cells.len(), cells.iter().all(|&it| board.is_on(it, model.tile_set(piece.on))));
            if size > 0 && fits && sets.insert(cells) {
                total += size * numbers.len();
                let bytes =
                    numbers.len() * (size_of::<Placement>() + BYTES_PER_VARIABLE) + 64 + 16 * size;
                pass.budget.grow(Table::Placements, bytes)?;
            }
            if total > MAX_TERMS { Err(too_many_reached()) } else { pass.budget.spend(4 * size) }
        })?;
        let list = &mut self.tables.placements.list.mixed;
        if sets.len().saturating_mul(numbers.len()) > MAX_VARIABLES - list.len() {
            return Err(Halt::past(MAX_VARIABLES, "variables"));
        }
        for cells in sets {
            let placement = model.filling(board, KindId(piece.kinds.start as u32), &cells);
            list.extend(numbers.clone().map(|number| Placement { number, ..placement }));
        }
        Ok(())
    }

    fn place_piece(&mut self, piece: &Piece, numbers: Range<i32>) -> Grounded {
        let (model, board, geometry) = (self.model, self.board, self.geometry);
        let (tiles, num_cells) = (model.tile_set(piece.on), self.most_cells_on(piece.on));
        let list = &mut self.tables.placements.list;
        if model.kinds.len() == 1 && !piece.fills && piece.numbers.is_none() {
            const _: () = assert!(MAX_CELLS <= MAX_VARIABLES);
            self.budget
                .hold(Table::Placements, num_cells * (size_of::<Cell>() + BYTES_PER_VARIABLE))?;
            reserve(&mut list.lone, num_cells)?;
            board.cells_on(tiles, &mut list.lone);
            return self.budget.spend(list.len());
        }
        self.budget.hold(Table::Cells, num_cells * size_of::<Cell>())?;
        let (cells, list) = (self.tables.scope.cells_on(model, board, piece.on), &mut list.mixed);
        let most = (cells.len() * piece.kinds.len()).saturating_mul(numbers.len());
        if most > MAX_VARIABLES - list.len() {
            return Err(Halt::past(MAX_VARIABLES, "variables"));
        }
        self.budget.hold(
            Table::Placements,
            (list.len() + most) * (size_of::<Placement>() + BYTES_PER_VARIABLE),
        )?;
        self.budget.spend(most)?;
        reserve(list, most)?;
        let numbered = |cell, kind| {
            numbers.clone().map(move |number| Placement { cell, kind, number, shape: 0 })
        };
        if !piece.fills {
            for &cell in cells {
                piece.kind_ids().for_each(|kind| list.extend(numbered(cell, kind)));
            }
            return Ok(());
        }

        // On a flat board, different turns or cells of a shape never fill the same cells.
        let may_repeat = model.lattice.has_seam() || piece.through.is_some();
        let (mut seen, mut cells_seen) = (FxHashSet::default(), 0);
        for &cell in cells {
            for kind in piece.kind_ids() {
                let (placement, offsets) = (Placement::new(cell, kind), &model.kind(kind).offsets);
                let (mut size, mut fits) = (0, true);
                geometry.reach(placement, |cell| {
                    (size, fits) = (size + 1, fits && board.is_on(cell, tiles))
                });
                self.budget.spend(size + offsets.len())?;
                if !fits || piece.through.is_none() && size < offsets.len() {
                    continue;
                }
                if may_repeat && !seen.insert(geometry.cells_reached(placement)) {
                    continue;
                }
                cells_seen += size * numbers.len();
                if may_repeat {
                    let bytes = cells_seen * size_of::<Cell>()
                        + seen.capacity() * 2 * size_of::<Vec<Cell>>();
                    self.budget.hold(Table::Held, bytes)?;
                }
                if cells_seen > MAX_TERMS {
                    return Err(too_many_reached());
                }
                list.extend(numbered(cell, kind));
            }
        }
        Ok(())
    }
}

impl Incidence {
    #[inline]
    fn at(&self, cell: Cell) -> &[Var] {
        let span = self.spans.get((self.slots[cell.index()] as usize).wrapping_sub(1));
        span.map_or(&[], |&(start, end)| &self.vars[start as usize..end as usize])
    }

    /// A placement meets all that it reaches if it `is_spread`, and else its own cell.
    fn build(
        &mut self,
        list: &PlacementList,
        geometry: Geometry<'_>,
        is_spread: impl Fn(Placement) -> bool,
        num_cells: usize,
        (budget, table): (&mut Budget<'_>, Table),
    ) -> Grounded {
        let Self { slots, cells, spans, vars } = self;
        cells.drain(..).for_each(|cell| slots[cell.index()] = 0);
        cover(slots, num_cells)?;
        spans.clear();
        vars.clear();
        if list.len().saturating_mul(num_cells) > MAX_TERMS {
            check_total(list, geometry, &is_spread, budget)?;
        }

        for placement in list.iter() {
            if cells.len() + ROOM > cells.capacity() {
                reserve(cells, ROOM)?;
                reserve(spans, ROOM)?;
            }
            budget.hold(table, cells.len() * BYTES_PER_CELL_MET)?;
            let size = meet(geometry, placement, is_spread(placement), |cell| {
                if slots[cell.index()] == 0 {
                    cells.push(cell);
                    spans.push((0, 0));
                    slots[cell.index()] = cells.len() as u32;
                }
                spans[slots[cell.index()] as usize - 1].1 += 1;
            });
            budget.spend(size)?;
        }
        let mut total = 0;
        for span in spans.iter_mut() {
            (*span, total) = ((total, total), total + span.1);
        }
        budget.hold(table, cells.len() * BYTES_PER_CELL_MET + total as usize * size_of::<Var>())?;
        reserve(vars, total as usize)?;
        while vars.len() < total as usize {
            let more = (total as usize - vars.len()).min(1 << 20);
            vars.resize(vars.len() + more, Var::new(0));
            budget.spend(more)?;
        }
        for (at, placement) in list.iter().enumerate() {
            let size = meet(geometry, placement, is_spread(placement), |cell| {
                let (start, end) = &mut spans[slots[cell.index()] as usize - 1];
                if start == end || vars[*end as usize - 1] != Var::new(at) {
                    vars[*end as usize] = Var::new(at);
                    *end += 1;
                }
            });
            budget.spend(size)?;
        }
        Ok(())
    }
}

/// Counts the cells that all placements meet, before memory is spent on them.
fn check_total(
    list: &PlacementList,
    geometry: Geometry<'_>,
    is_spread: impl Fn(Placement) -> bool,
    budget: &mut Budget<'_>,
) -> Grounded {
    let mut total = 0;
    for placement in list.iter() {
        let size = meet(geometry, placement, is_spread(placement), |_| {});
        budget.spend(size)?;
        total += size;
        if total > MAX_TERMS {
            return Err(too_many_reached());
        }
    }
    Ok(())
}

fn too_many_reached() -> Halt {
    Halt::past(MAX_TERMS, "cells reached by all placements together")
}

#[inline]
fn meet(
    geometry: Geometry<'_>,
    placement: Placement,
    is_spread: bool,
    mut visit: impl FnMut(Cell),
) -> usize {
    let mut size = 0;
    let mut counting = |cell| {
        size += 1;
        visit(cell);
    };
    if is_spread {
        geometry.reach(placement, counting)
    } else {
        counting(placement.cell)
    }
    size
}

/// Makes a table of zeros long enough. A new one is left to the system, which maps only the pages in use.
fn cover(zeros: &mut Vec<u32>, length: usize) -> Grounded {
    if zeros.len() < length {
        if !system_can_spare(length * size_of::<u32>()) {
            return Err(Halt::no_memory());
        }
        *zeros = vec![0; length];
    }
    Ok(())
}
