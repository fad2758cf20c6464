//! The largest stable set of a graph, where each row lets at most one of its variables be false and all cost the same.
//!
//! That is a least vertex cover, or a largest clique in the complement. A node covers as many of its candidates as it can
//! with a [`bound`] that cannot beat the best set, and branches on the others, those with most neighbours first.

mod bound;
mod proof;

use bound::CliqueCover;
use multiversion::multiversion;
pub(crate) use proof::ByStableSets;

use super::bits::Bits;
use crate::problem::Constraint;
use crate::problem::index::Index;
use crate::search::journal::Journal;
use crate::search::{Search, Step};

#[derive(Clone, Copy)]
struct Frame<const N: usize> {
    candidates: Bits<N>,
    /// Every better set below this node has one of these.
    branches: Bits<N>,
    chosen: Bits<N>,
}

struct Stable<const N: usize> {
    neighbours: Vec<Bits<N>>,
    /// The variable of each vertex.
    vars: Vec<usize>,
    price: i64,
    frames: Vec<Frame<N>>,
    cover: CliqueCover<N>,
    started: bool,
    journal: Journal,
    nodes: u64,
}

/// The search, if the problem is of that kind and its sets fit in a few words.
pub(crate) fn stable_sets(index: &Index<'_>) -> Option<Box<dyn Search + Send>> {
    let problem = index.problem;
    let is_clique =
        |row: Constraint<'_>| row.is_at_most_one() && row.lits.iter().all(|lit| lit.is_positive());
    if problem.costs.iter().any(|&cost| cost != index.grain)
        || !problem.constraints().all(is_clique)
    {
        return None;
    }
    Some(match problem.num_vars().div_ceil(64) {
        ..=4 => Box::new(Stable::<4>::new(index)),
        5..=8 => Box::new(Stable::<8>::new(index)),
        9..=16 => Box::new(Stable::<16>::new(index)),
        _ => return None,
    })
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt", "x86_64+popcnt"))]
fn explore<const N: usize>(
    stable: &mut Stable<N>,
    to_beat: i64,
    until: u64,
) -> Result<Bits<N>, Step> {
    stable.explore(to_beat, until)
}

impl<const N: usize> Stable<N> {
    fn new(index: &Index<'_>) -> Self {
        let num_vars = index.problem.num_vars();
        let mut rivals = vec![Bits::<N>::EMPTY; num_vars];
        for row in index.problem.constraints() {
            let members = Bits::of(row.lits.iter().map(|lit| lit.var()));
            members.for_each(|var| rivals[var] = rivals[var] | members);
        }
        // The vertex with most neighbours goes last, again and again.
        let (mut vars, mut left) = (Vec::from_iter(0..num_vars), Bits::of(0..num_vars));
        for end in (0..num_vars).rev() {
            let busiest =
                (0..=end).max_by_key(|&at| (rivals[vars[at]] & left).len()).unwrap_or(end);
            vars.swap(busiest, end);
            left.remove(vars[end]);
        }
        let around = |vertex: usize| {
            Bits::of(
                (0..num_vars)
                    .filter(|&other| other != vertex && rivals[vars[vertex]].contains(vars[other])),
            )
        };
        Self {
            neighbours: (0..num_vars).map(around).collect(),
            vars,
            price: index.grain,
            frames: Vec::new(),
            cover: CliqueCover::new(num_vars),
            started: false,
            journal: Journal::default(),
            nodes: 0,
        }
    }

    /// The largest stable set that costs at least `limit`.
    fn most_vertices(&self, limit: i64) -> i64 {
        self.vars.len() as i64 - (limit - 1).div_euclid(self.price) - 1
    }

    /// Looks for a stable set of more than `to_beat` vertices.
    #[inline(always)]
    fn explore(&mut self, to_beat: i64, until: u64) -> Result<Bits<N>, Step> {
        while self.cover.work < until {
            let (candidates, chosen) = if !std::mem::replace(&mut self.started, true) {
                (Bits::of(0..self.vars.len()), Bits::EMPTY)
            } else {
                let frame = self.frames.last_mut().ok_or(Step::Exhausted)?;
                let Some(vertex) = frame.branches.last() else {
                    self.frames.pop();
                    continue;
                };
                frame.branches.remove(vertex);
                frame.candidates.remove(vertex);
                let mut chosen = frame.chosen;
                chosen.insert(vertex);
                (frame.candidates - self.neighbours[vertex], chosen)
            };
            self.nodes += 1;
            let (candidates, chosen) = self.take_leaves(candidates, chosen, |_| {});
            let room = to_beat - i64::from(chosen.len());
            if candidates.is_empty() && room < 0 {
                return Ok(chosen);
            }
            let branches =
                self.cover.uncovered(&self.neighbours, candidates, room.max(0) as usize, |_, _| {});
            self.frames.push(Frame { candidates, branches, chosen });
        }
        Err(Step::Paused)
    }

    /// Chooses the vertices with at most one neighbour left, as each can stand in for that neighbour. `on_edge` sees the two.
    #[inline(always)]
    fn take_leaves(
        &mut self,
        mut candidates: Bits<N>,
        mut chosen: Bits<N>,
        mut on_edge: impl FnMut([usize; 2]),
    ) -> (Bits<N>, Bits<N>) {
        let mut unchecked = candidates;
        while let Some(vertex) = unchecked.first() {
            self.cover.work += 2 + N as u64;
            unchecked.remove(vertex);
            let around = self.neighbours[vertex] & candidates;
            if around.len() <= 1 {
                chosen.insert(vertex);
                candidates.remove(vertex);
                candidates = candidates - around;
                if let Some(neighbour) = around.first() {
                    on_edge([vertex, neighbour]);
                    unchecked = (unchecked | self.neighbours[neighbour]) & candidates;
                }
            }
        }
        (candidates, chosen)
    }
}

impl<const N: usize> Search for Stable<N> {
    fn advance(&mut self, limit: i64, until: u64, values: &mut Vec<bool>) -> Step {
        let num_vars = self.vars.len();
        let chosen = match explore(self, self.most_vertices(limit), until) {
            Ok(chosen) => chosen,
            Err(step) => return step,
        };
        *values = vec![true; num_vars];
        chosen.for_each(|vertex| values[self.vars[vertex]] = false);
        Step::Found((num_vars as i64 - i64::from(chosen.len())) * self.price)
    }

    fn work(&self) -> u64 {
        self.cover.work
    }

    fn take_nodes(&mut self) -> u64 {
        std::mem::take(&mut self.nodes)
    }

    fn journal(&mut self) -> &mut Journal {
        &mut self.journal
    }
}
