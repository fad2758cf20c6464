//! Knuth's Algorithm X on bitsets: take the open row with the fewest candidates, and try each.
//!
//! It takes problems in which a choice meets some row that it alone may meet, so that a solution is
//! complete once no row is open. A node keeps only the words that still have candidates.

use std::sync::Arc;

use multiversion::multiversion;
use rustc_hash::FxHashSet;

use super::{BITSET_MEMORY, Shape};
use crate::problem::Lit;
use crate::search::journal::{Event, Journal};
use crate::search::{AnyTree, Search, Step, Tree};
use crate::thresholds::MOST_EXACT_COVER_BITS;

/// Rows of bits, each of `width` words.
struct Matrix {
    width: usize,
    words: Vec<u64>,
}

impl Matrix {
    fn new(rows: usize, columns: usize) -> Self {
        let width = columns.div_ceil(64);
        Self { width, words: vec![0; rows * width] }
    }

    #[inline(always)]
    fn row(&self, row: usize) -> &[u64] {
        &self.words[row * self.width..][..self.width]
    }

    fn row_mut(&mut self, row: usize) -> &mut [u64] {
        &mut self.words[row * self.width..][..self.width]
    }
}

fn insert(words: &mut [u64], member: usize) {
    words[member / 64] |= 1 << (member % 64);
}

struct Tables {
    vars_of: Matrix,
    /// For each variable, itself and those that cannot be chosen with it.
    rivals: Matrix,
    num_rows: usize,
    /// The problem's constraint for each row.
    constraints: Vec<u32>,
    /// For each variable, the constraints that make its rivals.
    exclusions: Vec<Vec<u32>>,
    /// The problem's values where nothing is chosen.
    unchosen: Vec<bool>,
}

#[derive(Clone, Copy, Default)]
struct Word {
    at: usize,
    bits: u64,
}

#[derive(Clone, Copy)]
struct Frame {
    /// The node's candidates are `words[first..end]`, and the branches before `next` are tried.
    first: usize,
    next: usize,
    end: usize,
    /// Its open rows are `rows[..open]`.
    open: usize,
    row: usize,
    chosen: usize,
}

#[derive(Clone)]
pub(super) struct Exact {
    tables: Arc<Tables>,
    frames: Vec<Frame>,
    words: Vec<Word>,
    rows: Vec<u32>,
    started: bool,
    journal: Journal,
    work: u64,
    nodes: u64,
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt", "x86_64+popcnt"))]
fn explore(exact: &mut Exact, until: u64) -> Step {
    exact.explore(until)
}

impl Exact {
    pub fn new(shape: &Shape<'_>) -> Option<Self> {
        let origins = &shape.index.problem.origins;
        let (num_vars, num_rows) = (origins.len(), shape.at_least_one.len());
        if num_rows == 0
            || num_vars.saturating_pow(2) / 8 > BITSET_MEMORY - MOST_EXACT_COVER_BITS
            || num_vars.saturating_mul(num_rows) > MOST_EXACT_COVER_BITS
        {
            return None;
        }
        let mut vars_of = Matrix::new(num_rows, num_vars);
        for (row, &id) in shape.at_least_one.iter().enumerate() {
            shape.vars(id).for_each(|var| insert(vars_of.row_mut(row), var));
        }
        let mut rivals = Matrix::new(num_vars, num_vars);
        let mut in_exact_row = vec![false; num_vars];
        let mut exclusions = vec![Vec::new(); num_vars];
        let demanded: FxHashSet<&[u64]> = (0..num_rows).map(|row| vars_of.row(row)).collect();
        for &id in &shape.at_most_one {
            let mut members = vec![0; rivals.width];
            shape.vars(id).for_each(|var| insert(&mut members, var));
            let is_exact = demanded.contains(&members[..]);
            for var in shape.vars(id) {
                in_exact_row[var] |= is_exact;
                exclusions[var].push(id);
                rivals.row_mut(var).iter_mut().zip(&members).for_each(|(word, more)| *word |= more);
            }
        }
        let unchosen = origins.iter().map(|origin| !origin.is_positive()).collect();
        let constraints = shape.at_least_one.clone();
        in_exact_row.iter().all(|&is_in| is_in).then(|| Self {
            frames: Vec::with_capacity(num_rows),
            words: vec![Word::default(); (num_rows + 2) * rivals.width],
            tables: Arc::new(Tables {
                vars_of,
                rivals,
                num_rows,
                constraints,
                exclusions,
                unchosen,
            }),
            rows: (0..num_rows as u32).collect(),
            started: false,
            journal: Journal::default(),
            work: 0,
            nodes: 0,
        })
    }

    #[inline(always)]
    fn explore(&mut self, until: u64) -> Step {
        let tables = Arc::clone(&self.tables);
        if !std::mem::replace(&mut self.started, true) {
            let width = tables.rivals.width;
            (0..width).for_each(|at| self.words[at] = Word { at, bits: !0 });
            self.open_node(&tables, 0, width, tables.num_rows);
        }
        while !self.frames.is_empty() {
            if self.work >= until {
                return Step::Paused;
            }
            let Some(Frame { first, end, open, chosen, .. }) = self.next_branch(&tables) else {
                if let Some(Frame { row, .. }) = self.frames.pop() {
                    self.note_refuted(&tables, row);
                }
                continue;
            };
            if self.journal.is_kept() {
                self.journal.note(|| Event::Decided(Lit::new(chosen, !tables.unchosen[chosen])));
                tables.exclusions[chosen]
                    .iter()
                    .for_each(|&id| self.journal.note(|| Event::Hint(id)));
            }
            self.nodes += 1;
            self.work += (20 + end - first + 2 * open) as u64;
            let (rivals, mut child_end) = (tables.rivals.row(chosen), end);
            for from in first..end {
                let Word { at, bits } = self.words[from];
                self.words[child_end] = Word { at, bits: bits & !rivals[at] };
                child_end += usize::from(bits & !rivals[at] != 0);
            }
            let mut still_open = 0;
            for at in 0..open {
                let word = tables.vars_of.row(self.rows[at] as usize)[chosen / 64];
                self.rows.swap(still_open, at);
                still_open += usize::from(word >> (chosen % 64) & 1 == 0);
            }
            if still_open == 0 {
                return Step::Found(0);
            }
            self.open_node(&tables, end, child_end, still_open);
        }
        Step::Exhausted
    }

    /// Takes the next candidate of the top node's row out of its candidates.
    #[inline(always)]
    fn next_branch(&mut self, tables: &Tables) -> Option<Frame> {
        let frame = self.frames.last_mut()?;
        let vars = tables.vars_of.row(frame.row);
        while frame.next < frame.end {
            let word = &mut self.words[frame.next];
            let branches = word.bits & vars[word.at];
            if branches != 0 {
                word.bits ^= 1 << branches.trailing_zeros();
                frame.chosen = 64 * word.at + branches.trailing_zeros() as usize;
                return Some(*frame);
            }
            frame.next += 1;
        }
        None
    }

    /// Pushes a node, unless one of its rows has no candidate.
    #[inline(always)]
    fn open_node(&mut self, tables: &Tables, first: usize, end: usize, open: usize) {
        let words = &self.words[first..end];
        let (mut best, mut fewest) = (0, u32::MAX);
        for &row in &self.rows[..open] {
            self.work += 3 + words.len() as u64 / 2;
            let (vars, mut count) = (tables.vars_of.row(row as usize), 0);
            for word in words {
                count += (word.bits & vars[word.at]).count_ones();
            }
            if count == 0 {
                return self.note_refuted(tables, row as usize);
            }
            if count < fewest {
                (best, fewest) = (row as usize, count);
            }
        }
        self.frames.push(Frame { first, next: first, end, open, row: best, chosen: 0 });
    }

    /// The node ends, because no candidate is left in this row.
    #[inline(always)]
    fn note_refuted(&mut self, tables: &Tables, row: usize) {
        self.journal.note(|| Event::Hint(tables.constraints[row]));
        self.journal.note(|| Event::Refuted);
    }
}

impl Search for Exact {
    fn advance(&mut self, _limit: i64, until: u64, values: &mut Vec<bool>) -> Step {
        let step = explore(self, until);
        if let Step::Found(_) = step {
            values.clone_from(&self.tables.unchosen);
            self.frames.iter().for_each(|frame| values[frame.chosen] ^= true);
        }
        step
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn take_nodes(&mut self) -> u64 {
        std::mem::take(&mut self.nodes)
    }

    fn journal(&mut self) -> &mut Journal {
        &mut self.journal
    }
}

impl<'a> Tree<'a> for Exact {
    fn restart(&mut self) {
        self.frames.clear();
        self.started = false;
    }

    fn split(&mut self) -> Option<AnyTree<'a>> {
        let below_top = &self.frames[..self.frames.len().checked_sub(1)?];
        let at = below_top.iter().position(|frame| frame.next < frame.end)?;
        let mut other = Self { nodes: 0, ..self.clone() };
        other.frames.truncate(at + 1);
        self.frames[at].next = self.frames[at].end;
        Some(Box::new(other))
    }
}
