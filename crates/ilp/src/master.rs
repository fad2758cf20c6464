//! Presolves a model, solves its blocks one by one, and shares the linking row out among them.

use std::time::{Duration, Instant};

use super::backend::Known;
use super::blocks::{self, Block};
use super::cutting;
use super::dive::dive;
use super::domains::Domains;
use super::fixing;
use super::job::{Improvement, Job, Listener, Optimum};
use super::model::{Model, Range, Submodel};
use super::presolve::presolve;
use super::probing::{self, Finding};

const MOST_ROWS_BEFORE_PROBING: usize = 200;
const COLUMNS_PER_ROW_FOR_LP: usize = 10;

pub(super) fn optimise(
    model: &Model,
    may_link: bool,
    job: &mut Job<'_>,
    listener: &mut Listener<'_>,
) -> Optimum {
    job.check_time()?;
    let Ok(mut domains) = Domains::new(model) else { return Ok(None) };
    let (point, rest) = if job.options.reductions {
        let Ok(()) = presolve(&mut domains, job.request) else { return Ok(None) };
        let Ok(reduced) = domains.into_remainder() else { return Ok(None) };
        reduced
    } else {
        drop(domains);
        let origins = (0..model.width()).collect();
        (vec![false; model.width()], Submodel { model: model.clone(), origins })
    };
    job.check_time()?;
    let (blocks, capacity) = if job.options.parts {
        let (mut blocks, capacity) = blocks::find(rest.model, may_link);
        let origins = blocks.iter_mut().flat_map(|block| &mut block.sub.origins);
        origins.for_each(|origin| *origin = rest.origins[*origin]);
        (blocks, capacity)
    } else {
        (vec![Block { sub: rest, link: Range { terms: Vec::new(), lower: None, upper: None } }], 0)
    };
    job.stats.raise("parts", blocks.len() as u64);

    let bounds = blocks.iter().map(|block| block.sub.model.least_conceivable_cost()).collect();
    let mut master = Master {
        fixed_cost: model.cost(&point),
        incumbents: vec![None; blocks.len()],
        blocks: &blocks,
        capacity,
        point,
        bounds,
        listener,
        quiet_until: Instant::now(),
    };
    let optimum = master.run(job);
    if optimum.is_err() {
        master.announce();
    }
    optimum
}

/// Solves a model that is not split any further.
pub(super) fn solve_whole(
    model: &Model,
    job: &mut Job<'_>,
    listener: &mut Listener<'_>,
) -> Optimum {
    if job.options.probing && model.costs.iter().all(|&cost| cost == 0) {
        satisfy(model, job)
    } else if fixing::applies(model, job) && model.costs.iter().any(|&cost| cost != 0) {
        fixing::optimise(model, job, listener)
    } else if model.graphs.is_empty() {
        job.options.backend.optimise(model, Known::NOTHING, job, listener)
    } else {
        cutting::optimise(model, job, listener)
    }
}

/// Probes a model without costs, and gives what that leaves open to the back end.
fn satisfy(model: &Model, job: &mut Job<'_>) -> Optimum {
    if let Some(values) = job.options.start.then(|| dive(model)).flatten() {
        return Ok(Some(values));
    }
    // With few rows the LP is cheap and its vertices are nearly whole, while each probe is dear.
    if fixing::applies(model, job) && model.width() > COLUMNS_PER_ROW_FOR_LP * model.rows.len() {
        return job.options.backend.optimise(model, Known::NOTHING, job, &mut |_| {});
    }
    // A small LP is quickly solved, and refutes by counting what probing cannot.
    if fixing::applies(model, job) && model.rows.len() <= MOST_ROWS_BEFORE_PROBING {
        let Some(vertex) = job.options.backend.relax(model, job)? else { return Ok(None) };
        let rounded = Vec::from_iter(vertex.values.iter().map(|&value| value > 0.5));
        if model.is_met_by(&rounded) {
            return Ok(Some(rounded));
        }
    }
    let (mut point, rest) = match probing::search(model, job)? {
        Finding::Solution(values) => return Ok(Some(values)),
        Finding::Infeasible => return Ok(None),
        Finding::Open(point, rest) => (point, rest),
    };
    job.options.probing = false;
    let optimum = optimise(&rest.model, false, job, &mut |_| {});
    job.options.probing = true;
    Ok(optimum?.map(|values| {
        rest.lift(&values, &mut point);
        point
    }))
}

/// A solution of one block.
#[derive(Clone)]
struct Proposal {
    amount: i64,
    cost: i64,
    values: Vec<bool>,
}

impl Proposal {
    fn new(block: &Block, values: Vec<bool>) -> Self {
        Self { amount: block.link.sum(&values), cost: block.sub.model.cost(&values), values }
    }
}

struct Master<'a, 'l> {
    blocks: &'a [Block],
    capacity: i64,
    point: Vec<bool>,
    fixed_cost: i64,
    /// For each block, the solution that takes least of the linking row, and then costs least.
    incumbents: Vec<Option<Proposal>>,
    bounds: Vec<i64>,
    listener: &'a mut Listener<'l>,
    quiet_until: Instant,
}

/// The block with no more than `amount` of the linking row, if that is a restriction.
fn restricted(block: &Block, amount: i64) -> Option<Model> {
    let link = Range { upper: Some(amount), ..block.link.clone() }.strengthened()?;
    let mut model = block.sub.model.clone();
    model.rows.push(link);
    Some(model)
}

impl Master<'_, '_> {
    fn run(&mut self, job: &mut Job<'_>) -> Optimum {
        if job.options.start {
            for (at, block) in self.blocks.iter().enumerate() {
                job.check_time()?;
                let within = |amount| dive(restricted(block, amount).as_ref()?);
                let found = within(0).or_else(|| dive(&block.sub.model));
                self.incumbents[at] = found.map(|values| Proposal::new(block, values));
            }
        }
        self.announce();
        let mut menus = Vec::with_capacity(self.blocks.len());
        for (at, block) in self.blocks.iter().enumerate() {
            let mut menu: Vec<Proposal> = Vec::new();
            let mut amount = self.capacity;
            while amount >= 0 {
                let Some(values) = self.solve_block(at, amount, job)? else { break };
                menu.push(Proposal::new(block, values));
                amount = menu[menu.len() - 1].amount - 1;
            }
            if menu.is_empty() {
                return Ok(None);
            }
            menus.push(menu);
        }
        let Some(choices) = choose(&menus, self.capacity as usize) else { return Ok(None) };
        for (block, choice) in self.blocks.iter().zip(choices) {
            block.sub.lift(&choice.values, &mut self.point);
        }
        Ok(Some(std::mem::take(&mut self.point)))
    }

    fn solve_block(&mut self, at: usize, amount: i64, job: &mut Job<'_>) -> Optimum {
        let block = &self.blocks[at];
        let bounds_count = amount == self.capacity;
        let mut listener = |improvement: Improvement<'_>| match improvement {
            Improvement::DualBound(_) if !bounds_count => {}
            improvement => self.hear(at, improvement),
        };
        let optimum = match restricted(block, amount) {
            Some(model) => optimise(&model, false, job, &mut listener)?,
            None => solve_whole(&block.sub.model, job, &mut listener)?,
        };
        if let Some(values) = &optimum {
            listener(Improvement::Incumbent(values));
            listener(Improvement::DualBound(block.sub.model.cost(values)));
        }
        Ok(optimum)
    }

    fn hear(&mut self, at: usize, improvement: Improvement<'_>) {
        match improvement {
            Improvement::DualBound(bound) => self.bounds[at] = bound.max(self.bounds[at]),
            Improvement::Incumbent(values) => {
                let new = Proposal::new(&self.blocks[at], values.to_vec());
                let rank = |proposal: &Proposal| (proposal.amount, proposal.cost);
                if self.incumbents[at].as_ref().is_none_or(|old| rank(&new) < rank(old)) {
                    self.incumbents[at] = Some(new);
                }
            }
        }
        // A wide block seldom improves, and a long LP may follow it.
        let is_wide = 8 * self.blocks[at].sub.origins.len() >= self.point.len();
        if is_wide || Instant::now() >= self.quiet_until {
            self.announce();
        }
    }

    fn announce(&mut self) {
        (self.listener)(Improvement::DualBound(self.fixed_cost + self.bounds.iter().sum::<i64>()));
        let amounts = self.incumbents.iter().map(|each| each.as_ref().map(|each| each.amount));
        if amounts.sum::<Option<i64>>().is_some_and(|amount| amount <= self.capacity) {
            for (block, incumbent) in self.blocks.iter().zip(self.incumbents.iter().flatten()) {
                block.sub.lift(&incumbent.values, &mut self.point);
            }
            (self.listener)(Improvement::Incumbent(&self.point));
        }
        // An announcement costs as much as the model is wide.
        self.quiet_until = Instant::now() + Duration::from_nanos(300 * self.point.len() as u64);
    }
}

/// The cheapest choice of one proposal from each menu within the capacity: a multiple-choice knapsack.
fn choose(menus: &[Vec<Proposal>], capacity: usize) -> Option<Vec<&Proposal>> {
    // For each number of menus and each exact amount: the least cost, and the last proposal in it.
    let mut stages = vec![vec![None::<(i64, usize)>; capacity + 1]; menus.len() + 1];
    stages[0][0] = Some((0, 0));
    for (stage, menu) in menus.iter().enumerate() {
        for taken in 0..=capacity {
            let Some((cost, _)) = stages[stage][taken] else { continue };
            for (at, proposal) in menu.iter().enumerate() {
                let offer = (cost + proposal.cost, at);
                if let Some(best) = stages[stage + 1].get_mut(taken + proposal.amount as usize) {
                    *best = Some(best.map_or(offer, |best| best.min(offer)));
                }
            }
        }
    }
    let ends = stages[menus.len()].iter().enumerate();
    let (_, mut taken) = ends.filter_map(|(taken, end)| Some((end.as_ref()?.0, taken))).min()?;
    let mut choices = Vec::with_capacity(menus.len());
    for (menu, stage) in menus.iter().zip(&stages[1..]).rev() {
        let proposal = &menu[stage[taken]?.1];
        taken -= proposal.amount as usize;
        choices.push(proposal);
    }
    choices.reverse();
    Some(choices)
}
