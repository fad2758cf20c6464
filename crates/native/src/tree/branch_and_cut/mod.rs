//! Branch and cut: cuts are added at the root, and then it is searched on the revised simplex.

mod pool;
mod root;
mod rounding;
mod separation;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use gridproof_program::Limit;
use root::Root;

use super::branch_and_bound::{BranchAndBound, Branching};
use super::deepening::Rounds;
use super::plan::TreeChoice;
use crate::problem::index::Index;
use crate::proof::{Id, Justification, Log, Obligation, Unproved};
use crate::search::writer::Writer;
use crate::search::{Search, SearchMode, Step, Tree, with_cliques, write_all};
use crate::settings::Settings;
use crate::simplex::Status;
use crate::subsolver::{Instance, Portfolio, Started, Subsolver, Turn};
use crate::symmetry::Stabiliser;
use crate::task::{Halt, Task};
use crate::thresholds::{FAVOUR, LARGEST_TABLEAU, MOST_DISFAVOUR, WORK_PER_SLICE};

/// A root that takes more work for each item of the problem has dense bases, and the search will be slow too.
const LONG_ROOT: u64 = 5000;
/// Cuts put it ahead of the dense tableau if they close this share of the gap.
const TELLING_GAIN: f64 = 0.3;

enum Stage<'a> {
    Cutting(Box<Root>),
    /// With the work at which the dive is given up.
    Diving(Box<BranchAndBound<'a>>, u64, ByCuts),
    Searching(Box<Rounds<'a>>, ByCuts),
    OutOfMemory,
}

struct BranchAndCut<'a> {
    instance: &'a Instance,
    stage: Stage<'a>,
    /// The bound that it has proved by itself.
    bound: Option<i64>,
    share: Option<f64>,
    /// That the scheduler has not been told of.
    work: u64,
}

pub(crate) fn applies(instance: &Instance) -> bool {
    let Settings { propagate, dual, simplex, .. } = instance.settings;
    propagate && dual && simplex
}

/// Whether costs or weights differ. Without that a relaxation has many ties and few cuts, and other searches tend to win.
fn is_weighted(instance: &Instance) -> bool {
    let (problem, grain) = (&instance.problem, instance.problem.grain());
    problem.costs.iter().any(|&cost| cost > grain)
        || problem.constraints().any(|row| row.weights.iter().any(|&weight| weight > 1))
}

/// A relaxation takes about as many pivots as it has rows.
pub(crate) fn cost(instance: &Instance) -> u64 {
    let most = if instance.has_costs && is_weighted(instance) { 400 } else { 4000 };
    instance.problem.size() * (instance.problem.num_constraints() as u64 / 2).clamp(40, most)
}

pub(crate) fn first_share(instance: &Instance) -> f64 {
    if is_weighted(instance) || !instance.has_costs { 2.0 } else { 0.125 }
}

pub(crate) fn start<'a>(instance: &'a Instance, task: &mut Task<'_>, _: Portfolio) -> Started<'a> {
    let memory = (task.request.memory_limit / 8 / task.request.threads.max(1)).min(1 << 27);
    let root = Box::new(Root::new(instance.search_index(task.request)?.problem, memory));
    Ok(Some(Box::new(BranchAndCut {
        instance,
        stage: Stage::Cutting(root),
        bound: None,
        share: None,
        work: 0,
    })))
}

impl Subsolver for BranchAndCut<'_> {
    fn step(&mut self, task: &mut Task<'_>, work: u64) -> Result<Turn, Halt> {
        while self.work < work && !task.is_settled() && !matches!(self.stage, Stage::OutOfMemory) {
            task.check_time()?;
            let stage = std::mem::replace(&mut self.stage, Stage::OutOfMemory);
            self.stage = self.advance(stage, task, work - self.work);
        }
        if let Stage::OutOfMemory = self.stage {
            return Err(Halt::Limit(Limit::Memory));
        }
        Ok(Turn {
            bound: self.bound,
            share: self.share,
            ..Turn::of(std::mem::take(&mut self.work))
        })
    }
}

impl<'a> BranchAndCut<'a> {
    fn advance(&mut self, stage: Stage<'a>, task: &mut Task<'_>, work: u64) -> Stage<'a> {
        match stage {
            Stage::Cutting(root) => self.cut(root, task),
            Stage::Diving(mut tree, until, why) => {
                let (before, mut values) = (tree.work(), Vec::new());
                let step = tree.advance(task.cutoff(), before + WORK_PER_SLICE, &mut values);
                self.work += tree.work() - before;
                match step {
                    Step::Found(_) => task.offer(&values),
                    Step::Exhausted => task.settle(why.clone()),
                    Step::Paused => self.raise(task, tree.root_bound(), &why),
                }
                if tree.work() < until {
                    return Stage::Diving(tree, until, why);
                }
                tree.branch_by(Branching::Reliability);
                tree.restart();
                let is_deepening = self.instance.settings.deepening && self.instance.has_costs;
                let stride = if is_deepening { self.instance.index().grain } else { i64::MAX };
                Stage::Searching(Rounds::new(TreeChoice::of(tree), stride).into(), why)
            }
            Stage::Searching(mut rounds, why) => {
                let threads = task.request.threads.max(1);
                let (spent, bound) = rounds
                    .advance(task, (if threads > 1 { work } else { WORK_PER_SLICE }, threads));
                self.work += spent;
                self.raise(task, bound, &why);
                Stage::Searching(rounds, why)
            }
            Stage::OutOfMemory => Stage::OutOfMemory,
        }
    }

    fn raise(&mut self, task: &mut Task<'_>, bound: i64, why: &ByCuts) {
        self.bound = self.bound.max(Some(bound.min(task.cutoff())).filter(|&bound| bound > 0));
        task.raise(bound, why.clone());
    }

    fn cut(&mut self, mut root: Box<Root>, task: &mut Task<'_>) -> Stage<'a> {
        let (index, settings, before) = (self.instance.index(), &self.instance.settings, root.work);
        let target = if index.has_costs() {
            (task.cutoff() - index.grain) as f64 + 0.1 * index.grain as f64
        } else {
            f64::INFINITY
        };
        let status = root.optimise(target / index.dearest as f64);
        // Without costs or weights, the relaxation seldom sees more than a counting argument at the root.
        let is_suited = index.has_costs() || index.heaviest.iter().any(|&weight| weight > 1);
        let cuts = status == Status::Optimal && settings.cuts && is_suited;
        let goes_on = status == Status::Unfinished || cuts && root.cut();
        if root.work > LONG_ROOT * index.size() {
            self.share = Some(first_share(self.instance) / FAVOUR as f64);
        }
        self.work += root.work - before;
        if status == Status::TooLarge {
            return Stage::OutOfMemory;
        }
        if goes_on {
            return Stage::Cutting(root);
        }
        root.drop_slack_cuts();
        // Without the cuts' gain, the tree on the dense tableau is the quicker of the two.
        let [first, last] = root.objectives().map(|it| it * index.dearest as f64);
        let gap = if task.known().best.is_some() {
            task.cutoff() as f64 - first
        } else {
            0.2 * last.max(index.grain as f64)
        };
        let entries = index.problem.num_vars() * index.problem.num_constraints();
        let is_small = entries <= LARGEST_TABLEAU / if is_weighted(self.instance) { 8 } else { 1 };
        let is_ahead = last - first > TELLING_GAIN * gap || !is_small;
        self.share = Some(if is_suited && is_ahead {
            first_share(self.instance).max(0.5)
        } else {
            1.0 / MOST_DISFAVOUR as f64
        });
        let index = self.instance.keep(root.pool.needed());
        task.stats.add("cuts", root.num_cuts() as u64);
        let (until, why) = (root.work + 100 * index.size(), ByCuts(Arc::new(*root), *settings));
        let mut tree = Box::new(why.tree(index));
        tree.branch_by(Branching::Diving);
        self.work += 10 * index.size() + tree.work();
        Stage::Diving(tree, until, why)
    }
}

/// A search from this root has found nothing cheaper.
#[derive(Clone)]
struct ByCuts(Arc<Root>, Settings);

impl ByCuts {
    fn tree<'a>(&self, index: &'a Index<'a>) -> BranchAndBound<'a> {
        BranchAndBound::new(index, &self.1, SearchMode::Optimum, Stabiliser::default())
            .on(self.0.simplex_for(index))
    }
}

impl Justification for ByCuts {
    fn derive(&self, log: &mut Log<'_>, obligation: Obligation<'_>) -> Result<Id, Unproved> {
        with_cliques(log, obligation, self.1.cliques, |log, obligation, _| {
            let (problem, rows) = (&self.0.pool.needed(), &self.0.pool.derive(log, obligation)?);
            let (index, obligation) =
                (Index::new(problem), Obligation { problem, rows, ..obligation });
            log.stats.add("parts by branch and cut", 1);
            let writer = Writer::new(log, obligation, &index);
            write_all(log, obligation, writer, &mut self.tree(&index))
        })
    }
}
