//! Chooses the tree search that suits a problem's structure.

use gridproof_program::Request;

use super::bitsets::{BITSET_MEMORY, Estimate, Shape, Walkable, quotas};
use super::branch_and_bound::{BranchAndBound, Relaxation};
use crate::problem::index::Index;
use crate::search::{AnyTree, Search, SearchMode, Step, Tree};
use crate::settings::Settings;
use crate::symmetry::Stabiliser;
use crate::thresholds::{FEW_CHOICES, HOPELESS_WORK, MANY_CHOICES, WORK_PER_SLICE};

pub(crate) struct Planner<'a, 'r> {
    pub index: &'a Index<'a>,
    pub settings: &'r Settings,
    pub request: &'r Request<'r>,
    pub stabiliser: Stabiliser<'a>,
    pub mode: SearchMode,
}

/// A tree, and what was learned in choosing it.
pub(crate) struct TreeChoice<'a> {
    pub tree: AnyTree<'a>,
    /// A search with cheap nodes and a weak bound, which takes over where it looks quicker.
    pub rival: Option<Box<dyn Walkable<'a> + 'a>>,
    pub rival_won: bool,
    pub challenger: Option<Challenger<'a>>,
}

/// A search without the relaxation where the tree has one, or the other way round. It runs beside the tree on a small share,
/// and takes its place after a round in which it needs less work.
pub(crate) struct Challenger<'a> {
    pub tree: AnyTree<'a>,
    /// From this limit on it is the likelier winner.
    favoured_from: i64,
}

impl<'a> TreeChoice<'a> {
    pub fn of(tree: AnyTree<'a>) -> Self {
        Self { tree, rival: None, rival_won: false, challenger: None }
    }

    /// Starts with the challenger if that suits the first limit.
    pub fn adapt(&mut self, limit: i64) {
        if let Some(challenger) = self.challenger.as_mut().filter(|it| it.favoured_from <= limit) {
            std::mem::swap(&mut self.tree, &mut challenger.tree);
        }
    }

    /// One of the two trees, for a listing, which cannot change trees once it has shown a solution.
    /// A trial run decides, unless the rival is hopeless.
    pub fn decide(mut self, limit: i64, request: &Request<'_>) -> AnyTree<'a> {
        self.adapt(limit);
        let Self { mut tree, rival: Some(mut rival), .. } = self else { return self.tree };
        let (mut estimate, mut values) = (Estimate::new(limit), Vec::new());
        if estimate.refine(rival.as_mut(), 10 * WORK_PER_SLICE) > HOPELESS_WORK {
            return tree;
        }
        while !request.should_stop() {
            if should_yield(tree.work(), 1, rival.as_mut(), &mut estimate) {
                return rival;
            }
            if tree.advance(limit, tree.work() + WORK_PER_SLICE, &mut values) == Step::Exhausted {
                break;
            }
        }
        tree.restart();
        tree
    }
}

/// Whether a tree that has taken this much work, and is not done, should give way to its rival. The work
/// counts `weight` times against the rival's estimate, but buys no more walks for that: they run on one thread.
pub(crate) fn should_yield(
    work: u64,
    weight: u64,
    rival: &mut dyn Walkable<'_>,
    estimate: &mut Estimate,
) -> bool {
    // Few walks tend to underestimate, so more of them must confirm it.
    let to_beat = 4.0 * (work * weight) as f64;
    [work / 32, work / 3].into_iter().all(|walks| estimate.refine(rival, walks) < to_beat)
}

impl<'a> Planner<'a, '_> {
    /// The search on the linear relaxation, if the trees for solutions below `limit` are chosen by its root.
    pub fn root(&self, limit: i64) -> Option<BranchAndBound<'a>> {
        let is_few = || limit / self.index.grain <= FEW_CHOICES && self.cover().is_some();
        let is_wanted = match self.index.has_costs() {
            true => self.relaxes() && !is_few(),
            false => self.uses_simplex() && self.mode == SearchMode::Optimum,
        };
        is_wanted.then(|| self.plain().relaxed(self.uses_simplex()))
    }

    /// The same with that root solved, unless the request stops first.
    pub fn solved_root(&self, limit: i64) -> Option<BranchAndBound<'a>> {
        let mut root = self.root(limit)?;
        while !root.solve_root(limit, root.work() + WORK_PER_SLICE) && !self.request.should_stop() {
        }
        Some(root)
    }

    /// The trees for solutions below `limit`.
    pub fn plan(&self, limit: i64, root: Option<BranchAndBound<'a>>) -> TreeChoice<'a> {
        if !self.index.has_costs() {
            let exact = self.shape().and_then(|shape| shape.exact());
            return TreeChoice::of(
                exact.unwrap_or_else(|| Box::new(root.unwrap_or_else(|| self.plain()))),
            );
        }
        match (self.cover(), root) {
            (Some(cover), None) => TreeChoice::of(cover),
            (None, None) => TreeChoice::of(self.unrelaxed()),
            (Some(cover), Some(root)) if limit / self.index.grain <= MANY_CHOICES => {
                TreeChoice { rival: Some(cover), ..TreeChoice::of(Box::new(root)) }
            }
            (_, Some(root)) => {
                let favoured_from = self.weak_from(root.root_bound().min(limit));
                let challenger = (favoured_from <= limit)
                    .then(|| Challenger { tree: self.unrelaxed(), favoured_from });
                TreeChoice { challenger, ..TreeChoice::of(Box::new(root)) }
            }
        }
    }

    fn cover(&self) -> Option<Box<dyn Walkable<'a> + 'a>> {
        self.shape()?.cover(self.stabiliser.clone())
    }

    /// Each tree that [`plan`](Self::plan) chooses among, before its first step.
    pub fn all_trees(&self) -> Vec<AnyTree<'a>> {
        let has_costs = self.index.has_costs();
        let on_bitsets = self.shape().and_then(|shape| match has_costs {
            true => Some(shape.cover(self.stabiliser.clone())?.fork()),
            false => shape.exact(),
        });
        let relaxes = if has_costs { self.relaxes() } else { self.uses_simplex() };
        let relaxed = relaxes.then(|| Box::new(self.plain().relaxed(self.uses_simplex())) as _);
        [on_bitsets.unwrap_or_else(|| self.unrelaxed())].into_iter().chain(relaxed).collect()
    }

    fn uses_bitsets(&self) -> bool {
        self.settings.bitsets && self.memory() >= BITSET_MEMORY
    }

    fn shape(&self) -> Option<Shape<'a>> {
        self.uses_bitsets().then(|| Shape::of(self.index)).flatten()
    }

    fn unrelaxed(&self) -> AnyTree<'a> {
        let on_bitsets = (self.uses_bitsets() && self.index.has_costs())
            .then(|| quotas(self.index, self.stabiliser.clone()));
        on_bitsets.flatten().unwrap_or_else(|| Box::new(self.plain()))
    }

    /// The search on the simplex, if the problem suits it.
    pub fn simplex(&self) -> Option<BranchAndBound<'a>> {
        self.uses_simplex().then(|| self.plain().relaxed(true))
    }

    fn memory(&self) -> usize {
        self.request.memory_limit / 2 / self.request.threads.max(1)
    }

    fn relaxes(&self) -> bool {
        self.settings.dual && self.settings.propagate
    }

    fn uses_simplex(&self) -> bool {
        self.relaxes()
            && self.settings.simplex
            && Relaxation::fits_simplex(self.index, self.memory())
    }

    pub fn plain(&self) -> BranchAndBound<'a> {
        BranchAndBound::new(self.index, self.settings, self.mode, self.stabiliser.clone())
    }

    /// The limit from which a bound falls short by a large share of what the choices cost or earn.
    fn weak_from(&self, bound: i64) -> i64 {
        let problem = self.index.problem;
        let prices = (0..problem.num_vars()).map(|var| problem.price(self.index.chosen(var)));
        let cost_of_none: i64 = prices.map(|price| (-price).max(0)).sum();
        let shortfall = ((bound - cost_of_none) / 2).max((cost_of_none - bound) / 4);
        bound + shortfall + 2 * self.index.grain
    }
}
