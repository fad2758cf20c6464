//! `runs(PIECE in LINE) == LIST`, by an order encoding of where each run begins.
//!
//! A run is taken to begin at the first filled position that leaves room for the runs before it. That is a
//! function of the placements, so the variables add no solutions, and it is the true beginning if the line is right.

use gridproof_program::Literal;

use super::Pass;
use super::budget::Grounded;
use super::formula::{Formula, Truth};
use super::geometry::gcd;
use crate::model::{Contact, List, Runs};

struct Run {
    length: i64,
    /// The first position at which it can begin.
    earliest: i64,
    /// Whether it has begun by each position from the earliest on, short of the last at which it can.
    begun: Vec<Truth>,
}

impl Run {
    fn has_begun_by(&self, position: i64) -> Truth {
        match usize::try_from(position - self.earliest) {
            Ok(at) => self.begun.get(at).copied().unwrap_or(Truth::Known(true)),
            Err(_) => Truth::Known(false),
        }
    }

    fn has_ended_before(&self, position: i64) -> Truth {
        self.has_begun_by(position - self.length)
    }
}

impl Pass<'_> {
    pub fn runs(&mut self, runs: &Runs) -> Grounded<Formula> {
        let mut lengths = match &runs.lengths {
            List::Written(lengths) => {
                lengths.iter().map(|length| self.number(length)).collect::<Grounded<_>>()?
            }
            List::Margin(margin, index) => self.margin_list(*margin, index)?.to_vec(),
        };
        lengths.retain(|&length| length != 0);
        let filled = self.positions(runs)?;
        let needed: i128 = lengths.iter().map(|&length| i128::from(length) + 1).sum();
        let slack = usize::try_from(filled.len() as i128 + 1 - needed);
        let (Ok(slack), true) = (slack, lengths.iter().all(|&length| length > 0)) else {
            return Ok(false.into());
        };

        let mut all: Vec<Run> = Vec::new();
        for length in lengths {
            let earliest = all.last().map_or(0, |last| last.earliest + last.length + 1);
            let mut run = Run { length, earliest, begun: Vec::new() };
            for position in (earliest..).take(slack) {
                let has_room = all
                    .last()
                    .map_or(Truth::Known(true), |last| last.has_ended_before(position - 1));
                run.begun.push(self.begun(
                    run.has_begun_by(position - 1),
                    has_room,
                    filled[position as usize],
                )?);
            }
            all.push(run);
        }

        let mut demands = Formula::from(true);
        for next in 0..=all.len() {
            let (before, run) = (next.checked_sub(1).map(|at| &all[at]), all.get(next));
            self.budget.spend(filled.len())?;
            for (position, &is_filled) in (0..).zip(&filled) {
                let is_past = before.map_or(Truth::Known(true), |it| it.has_ended_before(position));
                let has_begun = run.map_or(Truth::Known(false), |it| it.has_begun_by(position));
                let has_ended = run.map_or(Truth::Known(true), |it| it.has_ended_before(position));
                // A position between two runs is empty, and one inside a run is filled.
                for clause in
                    [[!is_past, has_begun, !is_filled], [!has_begun, has_ended, is_filled]]
                {
                    if !clause.contains(&Truth::Known(true)) {
                        self.hold_terms(3 * clause.len())?;
                        demands = demands.and(Formula::any(clause.map(Formula::from)));
                    }
                }
            }
        }
        Ok(demands)
    }

    /// Whether each cell of the line is filled, with an empty position wherever the line skips cells.
    fn positions(&mut self, runs: &Runs) -> Grounded<Vec<Truth>> {
        self.with_cells(&runs.line, |pass, cells| {
            cells.sort_unstable();
            let (mut filled, mut vars) = (Vec::new(), Vec::new());
            for (at, &cell) in cells.iter().enumerate() {
                let ([row, col], last) =
                    (pass.geometry.place(cell), pass.geometry.place(cells[at.saturating_sub(1)]));
                if gcd(row.abs_diff(last[0]), col.abs_diff(last[1])) > 1 {
                    filled.push(Truth::Known(false));
                }
                vars.clear();
                pass.tables.placements.meeting(Contact::At, &[cell], &mut vars);
                pass.select(&runs.pieces, &mut vars)?;
                filled.push(pass.truth(&Formula::some_of(vars.iter().copied()))?);
            }
            Ok(filled)
        })
    }

    /// `earlier or (has_room and is_filled)`, where `earlier` implies `has_room`.
    fn begun(&mut self, earlier: Truth, has_room: Truth, is_filled: Truth) -> Grounded<Truth> {
        let (Truth::Open(earlier), Truth::Open(has_room), Truth::Open(is_filled)) =
            (earlier, has_room, is_filled)
        else {
            return self
                .truth(&Formula::from(earlier).or(Formula::from(has_room).and(is_filled.into())));
        };
        let mut form = self.new_form();
        form.constant = 2;
        [(earlier, -2), (has_room, -1), (is_filled, -1)]
            .into_iter()
            .try_for_each(|(it, weight)| form.add_literal(it, weight))?;
        form.merge()?;
        let holds = self.defined(&form, |pass, holds| {
            let clauses: [&[Literal]; 4] = [
                &[!earlier, holds],
                &[!has_room, !is_filled, holds],
                &[!holds, has_room],
                &[!holds, earlier, is_filled],
            ];
            clauses.iter().try_for_each(|clause| pass.clause(clause.iter().copied()))
        })?;
        self.recycle(form);
        Ok(Truth::Open(holds))
    }
}
