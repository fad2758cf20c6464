//! The inverse of a basis, of which only the columns of the tight rows are stored: the others are unit vectors.
//!
//! A pivot touches the columns that its row has an entry in, and in each the entries that its column has. So sparse bases stay
//! cheap, dense ones run on vector instructions, and the steepest-edge weights come exactly with the same pass.

use super::matrix::{Matrix, NONE};

/// Smaller entries are round-off.
pub(super) const ZERO: f64 = 1e-11;

#[derive(Clone)]
pub(super) struct Inverse {
    /// The variable at each position of the basis, and each variable's position.
    pub basic: Vec<u32>,
    pub positions: Vec<u32>,
    /// The squared length of each position's row.
    pub weights: Vec<f64>,
    /// Each tight row, with what raising its sum does to the basic variables.
    pub columns: Vec<(u32, Box<[f64]>)>,
    slots: Vec<u32>,
    /// The latest row that was loaded, by the matrix's rows.
    pub row: Vec<(u32, f64)>,
    /// The latest move of the basic variables, and where it is not 0.
    pub moves: Vec<f64>,
    pub moved: Vec<u32>,
    products: Vec<f64>,
    pub work: u64,
}

impl Inverse {
    /// That of the basis in which no row is tight.
    pub fn new(matrix: &Matrix) -> Self {
        let (num_columns, num_rows) = (matrix.vars.len(), matrix.rows.len());
        Self {
            basic: (num_columns as u32..).take(num_rows).collect(),
            positions: std::iter::repeat_n(NONE, num_columns).chain(0..num_rows as u32).collect(),
            weights: vec![1.0; num_rows],
            columns: Vec::new(),
            slots: vec![NONE; num_rows],
            row: Vec::new(),
            moves: vec![0.0; num_rows],
            moved: Vec::new(),
            products: vec![0.0; num_rows],
            work: 0,
        }
    }

    /// The same basis in another matrix, which has all its basic columns and tight rows. `earlier` gives each variable's old number.
    pub fn carried(&self, matrix: &Matrix, earlier: &[u32]) -> Self {
        let (mut new, first_row) = (Self::new(matrix), matrix.vars.len());
        let position =
            |variable: u32| self.positions.get(earlier[variable as usize] as usize).copied();
        let (old, added): (Vec<u32>, Vec<u32>) = (0..earlier.len() as u32)
            .filter(|&it| position(it).map_or(it as usize >= first_row, |at| at != NONE))
            .partition(|&it| position(it).is_some());
        let sources = Vec::from_iter(old.iter().filter_map(|&it| position(it)));
        new.basic = [&old[..], &added].concat();
        new.positions.fill(NONE);
        (0..).zip(&new.basic).for_each(|(at, &it)| new.positions[it as usize] = at);
        let basic_terms = |&it: &u32| {
            let terms =
                matrix.by_row.of(it as usize - first_row).map(|it| (new.positions[it.0], it.1));
            Vec::from_iter(terms.filter(|term| term.0 != NONE))
        };
        let sums = Vec::from_iter(added.iter().map(basic_terms));
        new.weights = new.basic.iter().map(|&it| f64::from(it as usize >= first_row)).collect();
        let old_first_row = self.positions.len() - self.slots.len();
        for row in (0..matrix.rows.len()).filter(|row| new.positions[first_row + row] == NONE) {
            let source = &self.columns
                [self.slots[earlier[first_row + row] as usize - old_first_row] as usize]
                .1;
            let mut column = Vec::with_capacity(new.basic.len());
            column.extend(sources.iter().map(|&at| source[at as usize]));
            for terms in &sums {
                column.push(terms.iter().map(|&(at, entry)| entry * column[at as usize]).sum());
                new.work += terms.len() as u64;
            }
            new.weights
                .iter_mut()
                .zip(&column)
                .for_each(|(weight, entry)| *weight += entry * entry);
            new.slots[row] = new.columns.len() as u32;
            new.columns.push((row as u32, column.into()));
        }
        new.work += 2 * new.num_entries() as u64;
        new
    }

    pub fn num_entries(&self) -> usize {
        self.columns.len() * self.basic.len()
    }

    /// The matrix's row whose sum a variable is.
    #[inline(always)]
    fn row_of(&self, variable: u32) -> Option<usize> {
        (variable as usize).checked_sub(self.positions.len() - self.slots.len())
    }

    #[inline(always)]
    pub fn load_row(&mut self, position: usize) {
        self.row.clear();
        let entries = self.columns.iter().map(|(row, column)| (*row, column[position]));
        self.row.extend(entries.filter(|entry| entry.1.abs() > ZERO));
        self.row.extend(self.row_of(self.basic[position]).map(|own| (own as u32, -1.0)));
        self.work += 3 * self.columns.len() as u64;
    }

    #[inline(always)]
    pub fn clear_moves(&mut self) {
        self.moves.fill(0.0);
    }

    /// Moves the basic variables so as to take up an amount that is added to a row.
    #[inline(always)]
    pub fn absorb(&mut self, row: usize, amount: f64) {
        let Some((_, column)) = self.columns.get(self.slots[row] as usize) else {
            let own = self.positions.len() - self.slots.len() + row;
            self.moves[self.positions[own] as usize] += amount;
            return;
        };
        self.moves.iter_mut().zip(column).for_each(|(sum, entry)| *sum -= amount * entry);
        self.work += 10 + column.len() as u64 / 4;
    }

    #[inline(always)]
    pub fn list_moved(&mut self) {
        self.moved.resize(self.moves.len(), 0);
        let mut len = 0;
        for (position, amount) in (0..).zip(&mut self.moves) {
            let is_moved = amount.abs() > ZERO;
            *amount = if is_moved { *amount } else { 0.0 };
            self.moved[len] = position;
            len += usize::from(is_moved);
        }
        self.moved.truncate(len);
        self.work += 20 + self.moves.len() as u64;
    }

    /// Finds the moves that raising a nonbasic variable by 1 takes.
    #[inline(always)]
    pub fn load_column(&mut self, matrix: &Matrix, variable: usize) {
        self.clear_moves();
        matrix.for_column(
            variable,
            #[inline(always)]
            |row, entry| self.absorb(row, entry),
        );
        self.list_moved();
    }

    /// Puts a variable at a position. That position's row and the variable's column are loaded.
    #[inline(always)]
    pub fn pivot(&mut self, position: usize, entering: u32) {
        let (pivot, leaving) = (self.moves[position], self.basic[position]);
        let is_dense = 5 * self.moved.len() > self.moves.len();
        for &(row, entry) in &self.row {
            let Some((_, column)) = self.columns.get_mut(self.slots[row as usize] as usize) else {
                continue;
            };
            let factor = entry / pivot;
            if is_dense {
                for ((own, product), amount) in
                    column.iter_mut().zip(&mut self.products).zip(&self.moves)
                {
                    *product += *own * entry;
                    *own -= amount * factor;
                }
            } else {
                for at in self.moved.iter().map(|&at| at as usize) {
                    self.products[at] += column[at] * entry;
                    column[at] -= self.moves[at] * factor;
                }
            }
            column[position] = -factor;
        }
        let each = if is_dense { self.moves.len() / 3 } else { 2 * self.moved.len() };
        self.work +=
            (self.row.len() * (each + 10) + 3 * self.moved.len() + self.moves.len() / 2) as u64;

        let weight: f64 = self.row.iter().map(|entry| entry.1 * entry.1).sum();
        for at in self.moved.iter().map(|&at| at as usize) {
            let ratio = self.moves[at] / pivot;
            self.weights[at] =
                (self.weights[at] + ratio * (ratio * weight - 2.0 * self.products[at])).max(1e-6);
        }
        self.weights[position] = weight / (pivot * pivot);
        self.products.fill(0.0);

        if let Some(row) = self.row_of(leaving) {
            let inverse = 1.0 / pivot;
            let mut column: Box<[f64]> = self.moves.iter().map(|amount| amount * inverse).collect();
            column[position] = inverse;
            self.slots[row] = self.columns.len() as u32;
            self.columns.push((row as u32, column));
        }
        if let Some(row) = self.row_of(entering) {
            let slot = std::mem::replace(&mut self.slots[row], NONE);
            self.columns.swap_remove(slot as usize);
            self.columns.get(slot as usize).inspect(|moved| self.slots[moved.0 as usize] = slot);
        }
        self.basic[position] = entering;
        (self.positions[leaving as usize], self.positions[entering as usize]) =
            (NONE, position as u32);
    }

    /// Pivots until the wanted variables are basic. False if they are singular, and some were left out.
    #[inline(always)]
    pub fn move_to(&mut self, matrix: &Matrix, is_wanted: &[bool]) -> bool {
        let mut is_whole = true;
        for variable in (0..is_wanted.len()).rev() {
            if !is_wanted[variable] || self.positions[variable] != NONE {
                continue;
            }
            self.load_column(matrix, variable);
            let unwanted = self
                .moved
                .iter()
                .map(|&at| at as usize)
                .filter(|&at| !is_wanted[self.basic[at] as usize]);
            let size = |&at: &usize| self.moves[at].abs();
            match unwanted
                .max_by(|one, other| size(one).total_cmp(&size(other)))
                .filter(|at| size(at) > 1e-8)
            {
                Some(position) => {
                    self.load_row(position);
                    self.pivot(position, variable as u32);
                }
                None => is_whole = false,
            }
        }
        self.work += is_wanted.len() as u64;
        is_whole
    }

    /// How far the loaded column of a variable is from keeping the rows, for its size. `sums` is 0 before and after.
    pub fn error(&mut self, matrix: &Matrix, variable: usize, sums: &mut [f64]) -> f64 {
        let moves = self
            .moved
            .iter()
            .map(|&at| (self.basic[at as usize] as usize, self.moves[at as usize]));
        let mut largest = 1.0_f64;
        for (variable, amount) in moves.chain([(variable, 1.0)]) {
            matrix.for_column(variable, |row, entry| sums[row] += entry * amount);
            largest = largest.max(amount.abs());
        }
        sums.iter_mut().map(|sum| std::mem::take(sum).abs()).fold(0.0, f64::max) / largest
    }
}
