//! The optimal solutions of a problem, one at a time, and their count.

mod lister;

pub(crate) use lister::{Lister, check_time};

use crate::problem::Problem;
use crate::problem::index::{Index, Indexed};
use crate::search::Step;
use crate::settings::Settings;
use crate::simplify::cliques;
use crate::simplify::packings::Packings;
use crate::subsolver::{Census, Instance, Portfolio, Started, Subsolver, Turn};
use crate::task::{Halt, Task};

/// The same optimal solutions and their cost, under rows that propagate more.
pub(crate) fn strengthened(
    index: &Index<'_>,
    optimum: i64,
    settings: &Settings,
) -> Option<(Problem, i64)> {
    let merged = settings.cliques.then(|| cliques::merge(index)).flatten();
    if settings.packing && optimum > 0 {
        let merged = merged.as_ref().map(Index::new);
        let index = merged.as_ref().unwrap_or(index);
        let packings = Packings::find(index);
        if packings.bound == optimum {
            return Some((packings.without_costs(index.problem), 0));
        }
    }
    merged.map(|merged| (merged, optimum))
}

self_cell::self_cell!(
    struct OwnLister {
        owner: Indexed,
        #[not_covariant]
        dependent: Lister,
    }
);

struct Counter<'a> {
    census: &'a Census,
    lister: OwnLister,
    count: u64,
}

pub(crate) fn start_count<'a>(
    instance: &'a Instance,
    task: &mut Task<'_>,
    _: Portfolio,
) -> Started<'a> {
    let (Some(census), settings) = (instance.census.as_deref(), &instance.settings) else {
        return Ok(None);
    };
    let stronger = strengthened(instance.index(), census.optimum, settings);
    let (problem, optimum) = stronger.map_or_else(
        || (instance.problem.clone(), census.optimum),
        |(it, optimum)| (it.into(), optimum),
    );
    let lister = OwnLister::new(Indexed::of(problem), |it| {
        Lister::new(
            it.borrow_dependent(),
            optimum,
            census.is_distinguishing.clone(),
            settings,
            task.request,
        )
    });
    Ok(Some(Box::new(Counter { census, lister, count: 0 })))
}

impl Subsolver for Counter<'_> {
    fn step(&mut self, task: &mut Task<'_>, work: u64) -> Result<Turn, Halt> {
        self.lister.with_dependent_mut(|_, lister| {
            let before = lister.work;
            while lister.work - before < work && !task.is_settled() {
                match lister.advance(task.request) {
                    Step::Found(_) => self.count += 1,
                    Step::Paused => task.check_time()?,
                    Step::Exhausted => self.census.conclude(self.count.into(), task),
                }
            }
            Ok(Turn::of(lister.work - before))
        })
    }
}
