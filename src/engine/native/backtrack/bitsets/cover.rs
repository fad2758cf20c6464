//! Covers all rows with at most `k` choices, where each choice covers many.
//!
//! A node ranks the candidates by the open rows that they cover. The best `k` must cover them all,
//! which refutes the node or drops the weakest candidates. It then branches on the candidates of one
//! row, or on which is the strongest one chosen, whichever gives fewer branches.

use std::sync::Arc;

use multiversion::multiversion;

use super::super::symmetry::Stabiliser;
use super::super::tree::{AnyTree, Search, Step, Tree};
use super::Shape;
use super::bits::Bits;

struct Tables<const N: usize> {
    /// For each variable, the rows that it covers.
    rows_of: Vec<Bits<N>>,
    /// For each row, the variables that cover it.
    vars_of: Vec<Bits<N>>,
    /// For each variable, itself and those that cannot be chosen with it.
    rivals: Vec<Bits<N>>,
    price: i64,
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
    /// The choice being searched.
    chosen: usize,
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
    work: u64,
    nodes: u64,
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt", "x86_64+popcnt"))]
fn explore<const N: usize>(cover: &mut Cover<'_, N>, most: usize, until: u64) -> Step {
    cover.explore(most, until)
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
            tables: Arc::new(Tables { rows_of, vars_of, rivals, price: shape.index.grain }),
            stabiliser,
            frames: Vec::with_capacity(num_vars + 1),
            rankings: Vec::new(),
            unranked: vec![Ranked::default(); num_vars],
            histogram: vec![0; widest as usize + 1],
            started: false,
            work: 0,
            nodes: 0,
        }
    }

    /// Looks for a cover of at most `most` choices. `Found` holds their number.
    #[inline(always)]
    fn explore(&mut self, most: usize, until: u64) -> Step {
        let tables = Arc::clone(&self.tables);
        if !std::mem::replace(&mut self.started, true) {
            let (rows, vars) = (0..tables.vars_of.len(), 0..tables.rows_of.len());
            if rows.is_empty() {
                return Step::Found(0);
            }
            self.open_node(Bits::of(rows), Bits::of(vars), most, self.stabiliser.len());
        }
        while let Some(depth) = self.frames.len().checked_sub(1) {
            if self.work >= until {
                return Step::Paused;
            }
            let Some(var) = self.next_branch(most.saturating_sub(depth)) else {
                self.frames.pop();
                continue;
            };
            self.nodes += 1;
            self.work += 15;
            let frame = &mut self.frames[depth];
            let open = frame.open - tables.rows_of[var];
            let candidates = frame.candidates - tables.rivals[var];
            let (left, symmetries) = (most - depth - 1, frame.symmetries);
            frame.chosen = var;
            frame.candidates.remove(var);
            self.stabiliser
                .images(symmetries, var)
                .for_each(|image| frame.candidates.remove(image));
            if open.is_empty() {
                return Step::Found(depth as i64 + 1);
            }
            if self.may_cover(&tables, open, candidates, left) {
                let symmetries = self.stabiliser.narrow(symmetries, var);
                self.open_node(open, candidates, left, symmetries);
            }
        }
        Step::Exhausted
    }

    /// The top node's strongest untried branch, unless `left` choices with it cover too little.
    #[inline(always)]
    fn next_branch(&mut self, left: usize) -> Option<usize> {
        let frame = self.frames.last_mut()?;
        let is_live = |entry: &Ranked| frame.candidates.contains(entry.var.into());
        let is_branch =
            |entry: &Ranked| is_live(entry) && frame.branches.contains(entry.var.into());
        let at = frame.next + self.rankings[frame.next..frame.end].iter().position(is_branch)?;
        let branch = self.rankings[at];
        frame.first += self.rankings[frame.first..].iter().position(is_live)?;
        frame.next = at + 1;
        let others = self.rankings[frame.first..frame.end].iter().filter(|entry| is_live(entry));
        let best = others.filter(|entry| entry.var != branch.var).take(left.checked_sub(1)?);
        let reach = best.fold(u32::from(branch.gain), |sum, entry| sum + u32::from(entry.gain));
        (reach >= frame.open.len()).then_some(branch.var.into())
    }

    /// Decides the last two choices without a node of their own, from the top node's ranking.
    #[inline(always)]
    fn may_cover(
        &mut self,
        tables: &Tables<N>,
        open: Bits<N>,
        among: Bits<N>,
        left: usize,
    ) -> bool {
        match left {
            0 => false,
            1 => !open.intersect(&tables.vars_of, among).is_empty(),
            2 => {
                // One of the two covers at least half, and gains only fall with depth.
                let frame = &self.frames[self.frames.len() - 1];
                let half = open.len().div_ceil(2);
                for entry in &self.rankings[frame.first..frame.end] {
                    if u32::from(entry.gain) < half {
                        break;
                    }
                    self.work += 1 + N as u64 / 2;
                    let rows = tables.rows_of[usize::from(entry.var)];
                    if (open & rows).len() >= half && among.contains(entry.var.into()) {
                        self.work += 15;
                        if !(open - rows).intersect(&tables.vars_of, among).is_empty() {
                            return true;
                        }
                    }
                }
                false
            }
            _ => true,
        }
    }

    /// Pushes a node, unless the bound refutes it.
    #[inline(always)]
    fn open_node(&mut self, open: Bits<N>, among: Bits<N>, left: usize, symmetries: usize) {
        let mut len = 0;
        self.histogram.fill(0);
        let (rows_of, unranked) = (&self.tables.rows_of[..], &mut self.unranked[..]);
        let histogram = &mut self.histogram[..];
        among.for_each(
            #[inline(always)]
            |var| {
                let gain = (rows_of[var] & open).len();
                unranked[len] = Ranked { var: var as u16, gain: gain as u16 };
                histogram[gain as usize] += 1;
                len += 1;
            },
        );
        self.work += 40 + (len * (1 + N / 2)) as u64;
        let Some(least) = self.least_useful_gain(open.len() as usize, left) else { return };

        let first = self.frames.last().map_or(0, |parent| parent.end);
        if self.rankings.len() < first + len {
            self.rankings.resize(first + len, Ranked::default());
        }
        let (mut kept, mut place) = (0, 0);
        for (gain, count) in self.histogram.iter_mut().enumerate().rev() {
            place += std::mem::replace(count, place);
            kept = if gain >= least { place } else { kept };
        }
        for &entry in &self.unranked[..len] {
            let place = &mut self.histogram[usize::from(entry.gain)];
            self.rankings[first + usize::from(*place)] = entry;
            *place += 1;
        }
        let (end, mut candidates) = (first + usize::from(kept), among);
        self.rankings[end..first + len].iter().for_each(|weak| candidates.remove(weak.var.into()));
        self.work += 60 + 2 * len as u64;

        let branches = self.branches(open, candidates, first..end, left);
        let (next, chosen) = (first, 0);
        self.frames.push(Frame {
            open,
            candidates,
            branches,
            first,
            next,
            end,
            chosen,
            symmetries,
        });
    }

    /// The least gain with which the best other `left - 1` cover `needed` rows, if any does.
    #[inline(always)]
    fn least_useful_gain(&self, needed: usize, left: usize) -> Option<usize> {
        let (mut others, mut reach) = (left.checked_sub(1)?, 0);
        for (gain, &count) in self.histogram.iter().enumerate().rev() {
            if usize::from(count) > others {
                let least = needed.saturating_sub(reach + others * gain);
                return (least <= gain).then_some(least.max(1));
            }
            others -= usize::from(count);
            reach += usize::from(count) * gain;
        }
        (reach >= needed).then_some(1)
    }

    #[inline(always)]
    fn branches(
        &mut self,
        open: Bits<N>,
        candidates: Bits<N>,
        span: std::ops::Range<usize>,
        left: usize,
    ) -> Bits<N> {
        // A candidate can be the strongest one chosen only if it and the next few cover enough.
        let ranking = &self.rankings[span];
        let gain = |at: usize| ranking.get(at).map_or(0, |entry| u32::from(entry.gain));
        let (mut reach, mut leaders) = ((0..left).map(gain).sum::<u32>(), 0);
        while reach >= open.len() {
            reach = reach + gain(leaders + left) - gain(leaders);
            leaders += 1;
        }
        let (mut best, mut fewest) =
            (candidates, (leaders as f32 * super::super::knob(0, 1.0)) as u32);
        if fewest as f32 > super::super::knob(1, 3.0) {
            self.work += u64::from(open.len()) * (1 + N as u64 / 2);
            let vars_of = &self.tables.vars_of[..];
            open.for_each(
                #[inline(always)]
                |row| {
                    let vars = vars_of[row] & candidates;
                    if vars.len() < fewest {
                        (best, fewest) = (vars, vars.len());
                    }
                },
            );
        }
        best
    }
}

impl<const N: usize> Search for Cover<'_, N> {
    fn advance(&mut self, limit: i64, until: u64, values: &mut Vec<bool>) -> Step {
        if limit <= 0 {
            return Step::Exhausted;
        }
        let most = ((limit - 1) / self.tables.price).min(self.unranked.len() as i64);
        let step = explore(self, most as usize, until);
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
