//! Implicit enumeration with probing, for a model without costs. There the LP has no bound to give, and its
//! vertices say little about where a solution is.
//!
//! Each free column is tried at both values. A value that propagates to a conflict is ruled out, and what
//! follows from both is fixed. When that stalls, the search branches on the column that moved the most.

use super::domains::{Conflict, Domains};
use super::job::{Abort, Job};
use super::knapsack::Knapsacks;
use super::model::{Model, Submodel};
use super::topology::Setting;

/// The search may look at so many terms for each of the model's, up to a few seconds' worth.
const EFFORT_PER_TERM: usize = 40_000;
const MOST_EFFORT: usize = 600_000_000;

pub(super) enum Finding {
    Solution(Vec<bool>),
    Infeasible,
    /// The columns that were fixed without branching, and the rest.
    Open(Vec<bool>, Submodel),
}

pub(super) fn search(model: &Model, job: &mut Job<'_>) -> Result<Finding, Abort> {
    let Ok(domains) = Domains::new(model) else { return Ok(Finding::Infeasible) };
    let effort = EFFORT_PER_TERM.saturating_mul(model.size()).min(MOST_EFFORT);
    let (knapsacks, seen) = (Knapsacks::new(&domains), vec![None; model.width()]);
    let mut prober = Prober { domains, knapsacks, job, effort, seen, next: 0 };
    // Each is a setting whose opposite is still to be tried, and how many columns were fixed before it.
    let mut branches: Vec<(Setting, usize)> = Vec::new();
    let mut entered = Ok(());
    loop {
        let step = entered.map_err(Stop::from).and_then(|()| prober.look_ahead());
        let (column, value) = match step {
            Ok(None) => return Ok(Finding::Solution(prober.domains.point())),
            Ok(Some(setting)) => {
                branches.push((setting, prober.domains.fixed().len()));
                setting
            }
            Err(Stop::Conflict) => {
                let Some(((column, value), mark)) = branches.pop() else { break };
                prober.domains.undo(mark);
                (column, !value)
            }
            Err(Stop::Spent) => {
                prober.job.check_time()?;
                branches.first().into_iter().for_each(|&(_, mark)| prober.domains.undo(mark));
                let Ok((point, rest)) = prober.domains.into_remainder() else { break };
                return Ok(Finding::Open(point, rest));
            }
        };
        prober.job.stats.add("branches", 1);
        entered = prober.domains.fix(column, value);
    }
    Ok(Finding::Infeasible)
}

enum Stop {
    Conflict,
    /// The effort, or the time.
    Spent,
}

impl From<Conflict> for Stop {
    fn from(_: Conflict) -> Self {
        Self::Conflict
    }
}

/// How far a probe propagates.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    Rows,
    Graphs,
}

struct Prober<'m, 'j, 'r> {
    domains: Domains<'m>,
    knapsacks: Knapsacks,
    job: &'j mut Job<'r>,
    effort: usize,
    /// What a column's first probe has implied, and all `None` between columns.
    seen: Vec<Option<bool>>,
    /// The column to probe next. One that was fixed likely has a neighbour that can be too.
    next: usize,
}

impl Prober<'_, '_, '_> {
    /// Probes until nothing more follows, and chooses a branch. There is none if every column is fixed.
    fn look_ahead(&mut self) -> Result<Option<Setting>, Stop> {
        loop {
            self.domains.connect()?;
            let branch = self.sweep(Reach::Rows)?;
            let mark = self.domains.fixed().len();
            self.domains.connect()?;
            if !self.domains.model.graphs.is_empty() && self.domains.fixed().len() == mark {
                self.sweep(Reach::Graphs)?;
            }
            if self.domains.fixed().len() == mark {
                return Ok(branch);
            }
        }
    }

    /// Goes round the columns until a whole turn fixes none. Graphs take longer, so with them one fixing ends it.
    fn sweep(&mut self, reach: Reach) -> Result<Option<Setting>, Stop> {
        let (width, mut quiet, mut best) = (self.domains.model.width(), 0, None);
        while quiet < width {
            let column = self.next;
            (self.next, quiet) = ((column + 1) % width, quiet + 1);
            if !self.domains.is_free(column) {
                continue;
            }
            if self.domains.work > self.effort || self.job.request.should_stop() {
                return Err(Stop::Spent);
            }
            match self.probe(column, reach)? {
                Some([off, on]) => best = best.max(Some((off * on, (column, on >= off)))),
                None if reach == Reach::Graphs => return Ok(None),
                None => (quiet, best) = (0, None),
            }
        }
        Ok(best.map(|(_, setting)| setting))
    }

    /// How many columns follow from 0 and from 1. `None` if that has fixed some.
    fn probe(&mut self, column: usize, reach: Reach) -> Result<Option<[usize; 2]>, Conflict> {
        let Some(on) = self.consequences(column, true, reach) else {
            return self.domains.fix(column, false).map(|()| None);
        };
        let Some(off) = self.consequences(column, false, reach) else {
            return self.domains.fix(column, true).map(|()| None);
        };
        on.iter().for_each(|&(other, value)| self.seen[other] = Some(value));
        let is_common = |&&(other, value): &&Setting| self.seen[other] == Some(value);
        let common: Vec<Setting> = off.iter().filter(is_common).copied().collect();
        on.iter().for_each(|&(other, _)| self.seen[other] = None);
        common.iter().try_for_each(|&(other, value)| self.domains.demand(other, value))?;
        Ok(common.is_empty().then_some([off.len(), on.len()]))
    }

    /// `None` if the value leads to a conflict.
    fn consequences(&mut self, column: usize, value: bool, reach: Reach) -> Option<Vec<Setting>> {
        let domains = &mut self.domains;
        let mark = domains.fixed().len();
        let is_possible = domains.fix(column, value).is_ok()
            && self.knapsacks.propagate(domains, mark).is_ok()
            && (reach == Reach::Rows || domains.connect().is_ok());
        let settings = is_possible.then(|| domains.fixed()[mark..].to_vec());
        domains.undo(mark);
        settings
    }
}
