//! The rows of a linear relaxation, by row and by column, over the variables that are left.

use crate::problem::{Constraint, Problem};

pub(super) const NONE: u32 = u32::MAX;

/// Sparse vectors, end to end.
pub(super) struct Lists {
    starts: Vec<u32>,
    places: Vec<u32>,
    entries: Vec<f64>,
}

impl Lists {
    #[inline(always)]
    pub fn of(&self, at: usize) -> impl ExactSizeIterator<Item = (usize, f64)> + '_ {
        let span = self.starts[at] as usize..self.starts[at + 1] as usize;
        let places = self.places[span.clone()].iter().map(|&place| place as usize);
        places.zip(self.entries[span].iter().copied())
    }

    pub fn num_entries(&self) -> usize {
        self.entries.len()
    }

    fn transposed(&self, len: usize) -> Self {
        let mut starts = vec![0_u32; len + 2];
        self.places.iter().for_each(|&place| starts[place as usize + 2] += 1);
        (2..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let (mut places, mut entries) = (vec![0; self.places.len()], vec![0.0; self.places.len()]);
        for at in 0..self.starts.len() - 1 {
            for (place, entry) in self.of(at) {
                let next = &mut starts[place + 1];
                (places[*next as usize], entries[*next as usize]) = (at as u32, entry);
                *next += 1;
            }
        }
        Self { starts, places, entries }
    }
}

/// A constraint over its largest weight. Its twin, if it has one, bounds the same sum from above.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub id: u32,
    pub twin: u32,
    pub scale: f64,
    pub bounds: [f64; 2],
}

pub(super) struct Matrix {
    /// The problem's variable of each column.
    pub vars: Vec<u32>,
    pub rows: Vec<Row>,
    pub by_row: Lists,
    pub by_column: Lists,
}

fn are_twins(one: Constraint<'_>, other: Constraint<'_>) -> bool {
    one.source + 1 == other.source
        && one.weights == other.weights
        && one.lits.iter().zip(other.lits).all(|(&a, &b)| a == !b)
}

impl Matrix {
    /// `constant` gives the value of each variable that is to have no column.
    pub fn new(
        problem: &Problem,
        constant: impl Fn(usize) -> Option<bool>,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Self {
        let (mut vars, mut rows) = (Vec::new(), Vec::new());
        let mut columns = vec![NONE; problem.num_vars()];
        for var in (0..columns.len()).filter(|&var| constant(var).is_none()) {
            columns[var] = vars.len() as u32;
            vars.push(var as u32);
        }
        let mut by_row = Lists { starts: vec![0], places: Vec::new(), entries: Vec::new() };
        let mut all = problem.constraints().enumerate().peekable();
        while let Some((id, row)) = all.next() {
            let twin = all.next_if(|next| are_twins(row, next.1));
            if !is_wanted(id) && !twin.is_some_and(|twin| is_wanted(twin.0)) {
                continue;
            }
            let scale = 1.0 / row.weights.iter().copied().fold(1, i64::max) as f64;
            let mut given = 0;
            for (lit, weight) in row.terms() {
                if columns[lit.var()] == NONE {
                    given += weight * i64::from(constant(lit.var()) == Some(lit.is_positive()));
                    continue;
                }
                given += weight * i64::from(!lit.is_positive());
                by_row.places.push(columns[lit.var()]);
                by_row
                    .entries
                    .push(scale * if lit.is_positive() { weight } else { -weight } as f64);
            }
            by_row.starts.push(by_row.places.len() as u32);
            let most = twin.map_or(f64::INFINITY, |twin| (twin.1.slack - given) as f64);
            let bounds = [scale * (row.degree - given) as f64, scale * most];
            rows.push(Row {
                id: id as u32,
                twin: twin.map_or(NONE, |it| it.0 as u32),
                scale,
                bounds,
            });
        }
        Self { by_column: by_row.transposed(vars.len()), vars, rows, by_row }
    }

    /// What raising a variable adds to each row. The columns are followed by a variable for each row's own sum.
    #[inline(always)]
    pub fn for_column(&self, variable: usize, mut add: impl FnMut(usize, f64)) {
        match variable.checked_sub(self.vars.len()) {
            Some(row) => add(row, -1.0),
            None => self.by_column.of(variable).for_each(|(row, entry)| add(row, entry)),
        }
    }
}
