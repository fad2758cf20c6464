//! Loops: a variable is bound to each member of a family in turn.

use super::Pass;
use super::budget::Grounded;
use super::scope::Member;
use crate::board::Cell;
use crate::model::{Binding, Family, Variable};

/// What a member costs in a loop over numbers or inside another variable's. Such loops are long and mostly
/// filtered, so their time goes into arithmetic that nothing else counts.
const STEPS_PER_COMBINATION: usize = 32;

impl Pass<'_> {
    /// Calls `body` for each combination of the variables' members.
    #[inline]
    pub fn for_all(
        &mut self,
        variables: &[Variable],
        mut body: impl FnMut(&mut Self) -> Grounded,
    ) -> Grounded {
        match variables {
            [only] => self.for_each(only, |pass, _| body(pass)),
            _ => self.for_combinations(variables, &mut body),
        }
    }

    fn for_combinations(
        &mut self,
        variables: &[Variable],
        body: &mut dyn FnMut(&mut Self) -> Grounded,
    ) -> Grounded {
        let Some((first, inner)) = variables.split_first() else { return body(self) };
        self.budget.watch_loops();
        let mut rest = |pass: &mut Self, _| {
            pass.budget.spend(STEPS_PER_COMBINATION)?;
            pass.for_combinations(inner, body)
        };
        match &first.family {
            Family::Components(graph) => {
                self.for_components((first.binding, graph), inner, &mut rest)
            }
            _ => self.for_each(first, rest),
        }
    }

    pub fn for_each(
        &mut self,
        &Variable { binding, ref family, .. }: &Variable,
        mut body: impl FnMut(&mut Self, Member) -> Grounded,
    ) -> Grounded {
        let mut cells = self.tables.spare.cells.take();
        match *family {
            Family::Cells(ref set) if !set.is_group() => {
                self.list_cells(set, &mut cells)?;
                self.for_cells(binding, &cells, body)?;
            }
            Family::Groups(grouping, tiles) => {
                self.for_groups(binding, (grouping, tiles), &mut cells, body)?
            }
            _ => self.for_others(binding, family, &mut cells, &mut body)?,
        }
        self.tables.spare.cells.give(cells);
        Ok(())
    }

    /// The families whose bodies are not worth a copy of the loop each.
    fn for_others(
        &mut self,
        binding: Binding,
        family: &Family,
        cells: &mut Vec<Cell>,
        mut body: &mut dyn FnMut(&mut Self, Member) -> Grounded,
    ) -> Grounded {
        match *family {
            Family::Regions(layer) => self.for_regions(binding, layer, cells, body),
            Family::Lines(tiles) => self.for_lines(binding, tiles, cells, body),
            Family::Blocks(ref size) => self.for_blocks(binding, size, cells, body),
            Family::Windows(ref shape, ref turns) => {
                self.for_windows(binding, (shape, turns), cells, body)
            }
            Family::Rectangles(ref cell, ref area) => {
                self.for_rectangles(binding, (cell, area.as_deref()), cells, body)
            }
            Family::Components(ref graph) => self.for_components((binding, graph), &[], body),
            Family::Cells(ref set) => self.for_cells_of_group(binding, set, body),
            Family::Range(ref ends) => {
                let [first, last] = self.pair(ends)?;
                self.for_numbers(
                    binding,
                    (last - first + 1).max(0) as usize,
                    |at| [first + at as i64, 0],
                    body,
                )
            }
            Family::List(margin, ref index) => {
                let list = self.margin_list(margin, index)?;
                self.for_numbers(binding, list.len(), |at| [list[at], 0], body)
            }
            Family::Offsets(ref shape) => {
                let steps = self.steps(shape)?;
                self.for_numbers(binding, steps.len(), |at| steps[at], body)
            }
            _ => self.repeat(self.model.pieces.len(), |pass, piece| {
                pass.bind(binding, Member(piece as u32), |_| {}, &mut body)
            }),
        }
    }

    fn for_numbers(
        &mut self,
        binding: Binding,
        count: usize,
        numbers: impl Fn(usize) -> [i64; 2],
        body: &mut dyn FnMut(&mut Self, Member) -> Grounded,
    ) -> Grounded {
        self.budget.watch_loops();
        self.tables.scope.held[binding.0] = Default::default();
        self.repeat(count, |pass, at| {
            pass.tables.scope.held[binding.0].numbers = numbers(at);
            pass.budget.spend(STEPS_PER_COMBINATION)?;
            body(pass, Member::NONE)
        })
    }

    pub fn for_cells(
        &mut self,
        binding: Binding,
        cells: &[Cell],
        mut body: impl FnMut(&mut Self, Member) -> Grounded,
    ) -> Grounded {
        self.repeat(cells.len(), |pass, at| {
            pass.bind(binding, Member::new(cells[at], 0), |into| into.push(cells[at]), &mut body)
        })
    }

    /// A loop whose progress the budget can see.
    #[inline(always)]
    pub fn repeat(
        &mut self,
        count: usize,
        mut body: impl FnMut(&mut Self, usize) -> Grounded,
    ) -> Grounded {
        let depth = self.budget.enter_loop(count);
        let ended = (0..count).try_for_each(|at| {
            self.budget.note_round(depth, at);
            body(self, at)
        });
        self.budget.leave_loop(depth);
        ended
    }

    #[inline(always)]
    pub fn bind(
        &mut self,
        binding: Binding,
        member: Member,
        list: impl FnOnce(&mut Vec<Cell>),
        body: &mut impl FnMut(&mut Self, Member) -> Grounded,
    ) -> Grounded {
        let scope = &mut self.tables.scope;
        let start = scope.cells.len();
        list(&mut scope.cells);
        let held = &mut scope.held[binding.0];
        (held.member, held.span) = (member, (start as u32, scope.cells.len() as u32));
        // Entering a member costs about as much as visiting a few cells.
        self.budget.spend(4 + scope.cells.len() - start)?;
        body(self, member)?;
        self.tables.scope.cells.truncate(start);
        Ok(())
    }
}
