//! The optimum and the number of optimal solutions, by a recursion that shares nothing with the engine.

use gridproof_program::{Program, Relation};

struct Walk<'a> {
    program: &'a Program,
    columns: Vec<Vec<(usize, i64)>>,
    /// The least and the greatest sum that each row can still reach.
    ranges: Vec<(i64, i64)>,
    best: Option<(i64, u64)>,
}

pub fn optima(program: &Program) -> Option<(i64, u64)> {
    let mut columns = vec![Vec::new(); program.num_vars()];
    let mut ranges = vec![(0, 0); program.num_rows()];
    for (id, row) in program.rows().enumerate() {
        for (var, weight) in row.terms() {
            columns[var.index()].push((id, weight));
            ranges[id] = (ranges[id].0 + weight.min(0), ranges[id].1 + weight.max(0));
        }
    }
    let mut walk = Walk { program, columns, ranges, best: None };
    if (0..program.num_rows()).all(|id| walk.can_hold(id)) {
        walk.visit(0, program.costs().iter().map(|&cost| cost.min(0)).sum());
    }
    walk.best
}

impl Walk<'_> {
    fn can_hold(&self, id: usize) -> bool {
        let (row, (least, greatest)) =
            (self.program.row(gridproof_program::RowId::new(id)), self.ranges[id]);
        (row.relation() == Relation::AtLeast || least <= row.rhs())
            && (row.relation() == Relation::AtMost || greatest >= row.rhs())
    }

    /// `least` is the cost if every later variable takes its cheaper value.
    fn visit(&mut self, var: usize, least: i64) {
        match &mut self.best {
            Some((best, _)) if *best < least => return,
            Some((best, count)) if *best == least && var == self.columns.len() => {
                return *count += 1;
            }
            _ if var == self.columns.len() => return self.best = Some((least, 1)),
            _ => {}
        }
        let cost = self.program.costs()[var];
        for value in [i64::from(cost < 0), i64::from(cost >= 0)] {
            self.narrow(var, value, 1);
            if self.columns[var].iter().all(|&(id, _)| self.can_hold(id)) {
                self.visit(var + 1, least - cost.min(0) + cost * value);
            }
            self.narrow(var, value, -1);
        }
    }

    fn narrow(&mut self, var: usize, value: i64, sign: i64) {
        for &(id, weight) in &self.columns[var] {
            self.ranges[id].0 += sign * (weight * value - weight.min(0));
            self.ranges[id].1 += sign * (weight * value - weight.max(0));
        }
    }
}
