//! Covers all rows with at most `k` choices, where each choice covers many.
//!
//! A node ranks the candidates by the open rows that they cover. The best `k` must cover them all,
//! which refutes the node or drops the weakest candidates. It then branches on the candidates of one
//! row, or on which is the strongest one chosen, whichever gives fewer branches.

mod explained;
mod node;
mod weights;

use std::sync::Arc;

use fastrand::Rng;
use multiversion::multiversion;

use super::Shape;
use super::bits::Bits;
use super::estimate::Walkable;
use crate::search::journal::Journal;
use crate::search::{AnyTree, Search, Step, Tree};
use crate::symmetry::Stabiliser;

struct Tables<const N: usize> {
    /// For each variable, the rows that it covers.
    rows_of: Vec<Bits<N>>,
    /// For each row, the variables that cover it.
    vars_of: Vec<Bits<N>>,
    /// For each variable, itself and those that cannot be chosen with it.
    rivals: Vec<Bits<N>>,
    price: i64,
    /// Each row's place in the problem.
    ids: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Ranked {
    var: u16,
    gain: u16,
}

#[derive(Clone, Copy)]
struct Frame<const N: usize> {
    open: Bits<N>,
    candidates: Bits<N>,
    /// Every solution below this node has one of these.
    branches: Bits<N>,
    /// The node's ranking is `first..end`, and the branches before `next` have been tried.
    first: usize,
    next: usize,
    end: usize,
    /// How many candidates could be the strongest one chosen.
    leaders: u32,
    /// The choice being searched.
    chosen: usize,
    symmetries: usize,
}

/// A node before it is ranked: `var` was just chosen, and `left` choices remain.
#[derive(Clone, Copy)]
struct Child<const N: usize> {
    var: usize,
    open: Bits<N>,
    candidates: Bits<N>,
    left: usize,
    /// The parent's.
    symmetries: usize,
}

#[derive(Clone)]
pub(super) struct Cover<'a, const N: usize> {
    tables: Arc<Tables<N>>,
    stabiliser: Stabiliser<'a>,
    frames: Vec<Frame<N>>,
    /// The rankings of the nodes on the stack, one after the other.
    rankings: Vec<Ranked>,
    unranked: Vec<Ranked>,
    /// How many candidates have each gain.
    histogram: Vec<u16>,
    started: bool,
    journal: Journal,
    work: u64,
    nodes: u64,
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt", "x86_64+popcnt"))]
fn explore<const N: usize>(cover: &mut Cover<'_, N>, most: usize, until: u64) -> Step {
    cover.explore(most, until)
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt", "x86_64+popcnt"))]
fn walk<const N: usize>(cover: &mut Cover<'_, N>, most: usize, rng: &mut Rng) -> f64 {
    cover.walk(most, rng)
}

impl<'a, const N: usize> Cover<'a, N> {
    pub fn new(shape: &Shape<'_>, stabiliser: Stabiliser<'a>) -> Self {
        let num_vars = shape.index.problem.num_vars();
        let mut rows_of = vec![Bits::EMPTY; num_vars];
        let mut rivals: Vec<_> = (0..num_vars).map(|var| Bits::of([var])).collect();
        for (row, &id) in shape.at_least_one.iter().enumerate() {
            shape.vars(id).for_each(|var| rows_of[var].insert(row));
        }
        for &id in &shape.at_most_one {
            for var in shape.vars(id) {
                shape.vars(id).for_each(|other| rivals[var].insert(other));
            }
        }
        let vars_of = shape.at_least_one.iter().map(|&id| Bits::of(shape.vars(id))).collect();
        let widest = rows_of.iter().map(|rows| rows.len()).max().unwrap_or(0);
        Self {
            tables: Arc::new(Tables {
                rows_of,
                vars_of,
                rivals,
                price: shape.index.grain,
                ids: shape.at_least_one.clone(),
            }),
            stabiliser,
            frames: Vec::with_capacity(num_vars + 1),
            rankings: Vec::new(),
            unranked: vec![Ranked::default(); num_vars],
            histogram: vec![0; widest as usize + 1],
            started: false,
            journal: Journal::default(),
            work: 0,
            nodes: 0,
        }
    }

    /// The most choices that cost less than `limit`.
    fn most(&self, limit: i64) -> usize {
        ((limit - 1) / self.tables.price).clamp(0, self.unranked.len() as i64) as usize
    }

    /// Looks for a cover of at most `most` choices. `Found` holds their number.
    #[inline(always)]
    fn explore(&mut self, most: usize, until: u64) -> Step {
        let tables = Arc::clone(&self.tables);
        if !std::mem::replace(&mut self.started, true) {
            self.open_root(most);
            if self.journal.is_kept() {
                self.explain_root(most);
            }
        }
        while !self.frames.is_empty() {
            if self.work >= until {
                return Step::Paused;
            }
            match self.next_child(&tables, most) {
                Some(child) if child.open.is_empty() => {
                    return Step::Found(self.frames.len() as i64);
                }
                Some(child) if self.journal.is_kept() => self.enter_explained(&tables, child),
                Some(child) => self.enter(&tables, child),
                None if self.journal.is_kept() => self.leave_explained(most),
                None => drop(self.frames.pop()),
            }
        }
        Step::Exhausted
    }

    /// One of Knuth's random walks.
    #[inline(always)]
    fn walk(&mut self, most: usize, rng: &mut Rng) -> f64 {
        let tables = Arc::clone(&self.tables);
        let (mut total, mut siblings) = (0.0, 1.0);
        self.frames.clear();
        self.open_root(most);
        while !self.frames.is_empty() {
            let (depth, before) = (self.frames.len(), self.work);
            let (mut all_odds, mut picked) = (0.0, None);
            while let Some(child) = self.next_child(&tables, most) {
                self.enter(&tables, child);
                if let Some(frame) = self.frames.drain(depth..).next() {
                    // Most of the tree is below the children that leave most room, so those are favoured.
                    let odds = f64::from(frame.leaders + 1).powf(0.3 * child.left.min(10) as f64);
                    all_odds += odds;
                    picked =
                        if rng.f64() * all_odds <= odds { Some((child, odds)) } else { picked };
                }
            }
            total += siblings * (self.work - before) as f64;
            let Some((child, odds)) = picked else { break };
            siblings *= all_odds / odds;
            self.enter(&tables, child);
        }
        total
    }

    #[inline(always)]
    fn open_root(&mut self, most: usize) {
        let (rows, vars) = (0..self.tables.vars_of.len(), 0..self.tables.rows_of.len());
        self.open_node(Bits::of(rows), Bits::of(vars), most, self.stabiliser.len());
    }

    /// Takes the top node's next branch, which its later branches then do without.
    #[inline(always)]
    fn next_child(&mut self, tables: &Tables<N>, most: usize) -> Option<Child<N>> {
        let left = most.checked_sub(self.frames.len())?;
        let var = self.next_branch(left)?;
        self.nodes += 1;
        self.work += 25;
        let frame = self.frames.last_mut()?;
        let open = frame.open - tables.rows_of[var];
        let candidates = frame.candidates - tables.rivals[var];
        frame.chosen = var;
        frame.candidates.remove(var);
        for image in self.stabiliser.images(frame.symmetries, var) {
            frame.candidates.remove(image);
        }
        Some(Child { var, open, candidates, left, symmetries: frame.symmetries })
    }

    #[inline(always)]
    fn enter(&mut self, tables: &Tables<N>, child: Child<N>) {
        if self.may_cover(tables, child.open, child.candidates, child.left) {
            self.open_child(child);
        }
    }

    #[inline(always)]
    fn open_child(&mut self, child: Child<N>) {
        let symmetries = self.stabiliser.narrow(child.symmetries, child.var, self.frames.len());
        self.open_node(child.open, child.candidates, child.left, symmetries);
    }
}

impl<const N: usize> Search for Cover<'_, N> {
    fn advance(&mut self, limit: i64, until: u64, values: &mut Vec<bool>) -> Step {
        let step = explore(self, self.most(limit), until);
        let Step::Found(count) = step else { return step };
        values.clear();
        values.resize(self.unranked.len(), false);
        self.frames.iter().for_each(|frame| values[frame.chosen] = true);
        Step::Found(count * self.tables.price)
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

impl<'a, const N: usize> Tree<'a> for Cover<'a, N> {
    fn restart(&mut self) {
        self.frames.clear();
        self.started = false;
    }

    fn split(&mut self) -> Option<AnyTree<'a>> {
        // The top node is kept, so that both sides have work.
        let below_top = &self.frames[..self.frames.len().checked_sub(1)?];
        let at = below_top.iter().position(|frame| frame.next < frame.end)?;
        let mut other = Self { nodes: 0, ..self.clone() };
        other.frames.truncate(at + 1);
        self.frames[at].next = self.frames[at].end;
        Some(Box::new(other))
    }
}

impl<'a, const N: usize> Walkable<'a> for Cover<'a, N> {
    fn walk(&mut self, limit: i64, rng: &mut Rng) -> f64 {
        let nodes = self.nodes;
        let estimate = walk(self, self.most(limit), rng);
        self.nodes = nodes;
        self.restart();
        estimate
    }

    fn fork(&self) -> AnyTree<'a> {
        Box::new(self.clone())
    }
}
