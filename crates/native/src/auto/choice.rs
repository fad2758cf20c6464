//! How `auto` shares its effort on one part among the native methods.
//!
//! Turns are measured in counted work, so one thread gives the same solution on every run.

use std::cell::Cell;

use gridproof_program::Limit;

use crate::backtrack::{self, Progress};
use crate::budget::Budget;
use crate::neighbourhood::Regions;
use crate::pipeline::{self, Method, Preparation};
use crate::problem::Problem;
use crate::shared_counts::SharedCounts;
use crate::task::{Halt, Task};
use crate::thresholds::{
    ATTEMPT_EFFORT_PER_ITEM, DISTANT_GAP, DP_TERMS_PER_VAR, FIRST_LEARNING_PER_ITEM, HOPELESS_LAG,
    LEAST_ATTEMPT_EFFORT, LEAST_SEARCH_EFFORT, LONGEST_TABULATED_ROW, NARROW_WIDTH, Onsets,
    PLANNING_PER_ITEM, SATISFYING_EFFORT_PER_TERM, SEARCHABLE_VARS, WIDE_TABULATED_WIDTH,
    WIDE_WIDTH,
};
use crate::{cost_splitting, dp, matching};

#[derive(Clone, Copy)]
pub(super) struct Choice<'a> {
    /// Whether it may still restate a part, by prices or by shared counts.
    restates: bool,
    onsets: Onsets,
    /// The work that it may still spend on all parts together, if that is bounded.
    effort: Option<&'a Cell<u64>>,
}

impl Choice<'_> {
    pub fn new(onsets: Onsets) -> Self {
        Self { restates: true, onsets, effort: None }
    }
}

impl Method for Choice<'_> {
    fn start(&self, task: &mut Task<'_>) {
        backtrack::improve(task, 0);
        cost_splitting::raise_bound(task, self.onsets);
    }

    fn attempt(&self, task: &mut Task<'_>) -> Result<(), Halt> {
        let effort =
            &Cell::new(LEAST_ATTEMPT_EFFORT + ATTEMPT_EFFORT_PER_ITEM * task.problem.size());
        match (Choice { effort: self.effort.or(Some(effort)), ..*self }).finish(task) {
            Err(Halt::Effort) if self.effort.is_none() => Ok(()),
            ended => ended,
        }
    }

    fn finish(&self, task: &mut Task<'_>) -> Result<(), Halt> {
        if let Some(budget) =
            self.restates.then(|| Budget::find(task.problem, task.request)).flatten()
        {
            return budget.settle(task, &Self { restates: false, ..*self });
        }
        if let Some(shared) =
            (self.restates && !task.wants_proof).then(|| SharedCounts::find(task.problem)).flatten()
        {
            return shared.settle(task, &Self { restates: false, ..*self });
        }
        if !task.problem.has_graphs() {
            matching::try_part(task)?;
        }
        Turns { choice: *self, progress: Progress::default(), regions: None, work: 0 }.run(task)
    }
}

struct Turns<'a, 't> {
    choice: Choice<'a>,
    progress: Progress,
    regions: Option<Regions<'t>>,
    /// That of the tables and the search.
    work: u64,
}

impl<'t> Turns<'_, 't> {
    fn run(&mut self, task: &mut Task<'t>) -> Result<(), Halt> {
        let problem = task.problem;
        let is_sparse = problem.num_terms() <= DP_TERMS_PER_VAR * problem.num_vars();
        if problem.has_graphs() {
            self.search(task, FIRST_LEARNING_PER_ITEM * problem.size())?;
        } else if !problem.has_costs() {
            self.progress.assist(task, FIRST_LEARNING_PER_ITEM * problem.size())?;
            self.search(task, SATISFYING_EFFORT_PER_TERM * problem.num_terms() as u64)?;
        } else if !is_sparse && is_sparse_when_tabulated(problem) {
            self.search(task, PLANNING_PER_ITEM * problem.size())?;
        }
        if !task.is_settled() && is_sparse_when_tabulated(problem) {
            let ended = self.with_tables(task, is_sparse);
            self.announce_tables(task, false);
            match ended {
                Err(Halt::Declined(_) | Halt::Limit(Limit::Memory)) => {}
                ended => ended?,
            }
        }
        // Each turn starts the tree afresh, which only a part too large for it can afford.
        while self.has_regions(problem) && !task.is_settled() {
            self.search(task, self.work.max(LEAST_SEARCH_EFFORT))?;
            self.improve(task, self.work / 4)?;
        }
        self.search(task, u64::MAX)
    }

    /// Runs the dynamic program stage by stage, with a search after each in proportion to its chances.
    fn with_tables(&mut self, task: &mut Task<'t>, is_sparse: bool) -> Result<(), Halt> {
        let (problem, mut tables) =
            (task.problem, dp::Optimiser::new(task, dp::Settings::new(self.choice.onsets))?);
        let is_tabulated = tables.is_tabulated();
        let (wide, is_small) = (
            if is_tabulated { WIDE_TABULATED_WIDTH } else { WIDE_WIDTH },
            problem.num_vars() <= SEARCHABLE_VARS,
        );
        // Tables that hold half of the variables open are no better than the search, and without costs they give no bound.
        let is_useless =
            !problem.has_costs() || !is_sparse && tables.width() as usize > problem.num_vars();
        if is_useless && tables.width() >= wide {
            return Ok(());
        }
        let (mut last_turn, mut is_behind) = (0, false);
        while !task.is_settled() {
            self.announce_tables(task, tables.fits().is_ok() && !is_behind);
            let work = tables.advance(task)?;
            self.charge(task, work)?;
            let hopeless_lag = if tables.fits().is_ok() { HOPELESS_LAG } else { 0.0 };
            is_behind = tables.width() >= wide && tables.lag(task) > hopeless_lag;
            let effort = match tables.width() {
                ..=NARROW_WIDTH => continue,
                _ if is_behind => {
                    if !self.has_regions(problem) && work >= LEAST_SEARCH_EFFORT / 8 {
                        break;
                    }
                    8 * work
                }
                _ if tables.fits().is_err() => 2 * work,
                width if width >= wide && is_small => work.max(LEAST_SEARCH_EFFORT),
                _ if task.known().best.is_none() => work,
                _ if is_small && is_tabulated => work / 2,
                _ if is_small => work,
                _ if tables.lag(task) > 0.0 => work / 2,
                // A search has its setting up to pay for each time, so one with little chance gets few turns.
                _ if work / 16 < 8 * last_turn => continue,
                _ => work / 16,
            };
            last_turn = effort;
            self.search(task, effort)?;
            if tables.width() >= wide {
                self.improve(task, work)?;
            }
        }
        Ok(())
    }

    /// A durable run does not split the program while the tables are ahead, as each piece would cost them as much.
    fn announce_tables(&self, task: &Task<'_>, are_ahead: bool) {
        if self.choice.effort.is_none() && task.request.checkpoints.is_some() {
            task.request.observer.inspect(|observer| observer.checkpointing(are_ahead));
        }
    }

    fn search(&mut self, task: &mut Task<'_>, effort: u64) -> Result<(), Halt> {
        let effort = self.choice.effort.map_or(effort, |left| effort.min(left.get()));
        match backtrack::search_with(task, &Default::default(), Some(effort), &mut self.progress) {
            Err(Halt::Effort) => self.charge(task, effort),
            ended => ended,
        }
    }

    fn charge(&mut self, task: &Task<'_>, work: u64) -> Result<(), Halt> {
        self.work = self.work.saturating_add(work);
        let Some(left) = self.choice.effort else { return Ok(()) };
        left.set(left.get().saturating_sub(work));
        if left.get() == 0 && !task.is_settled() { Err(Halt::Effort) } else { Ok(()) }
    }

    fn has_regions(&self, problem: &Problem) -> bool {
        self.choice.effort.is_none()
            && problem.num_vars() >= self.choice.onsets.regions_vars
            && problem.has_costs()
    }

    /// Where a proof is far off, gives local search an unbroken run. Then gives the regions as much work as the others have
    /// had while they keep improving, and later an eighth.
    fn improve(&mut self, task: &mut Task<'t>, effort: u64) -> Result<(), Halt> {
        let dearest = task.problem.costs.iter().copied().fold(1, i64::max);
        if self.choice.effort.is_none()
            && (task.cutoff() - task.known().bound) / dearest >= DISTANT_GAP
        {
            backtrack::improve(task, effort);
        }
        if self.regions.is_none() && self.has_regions(task.problem) {
            self.regions = Regions::new(task);
        }
        let solve = |region: &mut Task<'_>, left: &Cell<u64>| {
            let method = Choice { restates: false, effort: Some(left), ..self.choice };
            pipeline::solve_by_parts(region, Preparation::FULL, &method)
        };
        while let Some(regions) = self.regions.as_mut().filter(|_| !task.is_settled()) {
            let until = (2 * regions.fruitful_work).clamp(self.work / 8, self.work);
            if regions.work >= until {
                break;
            }
            regions.run(task, until, solve)?;
        }
        Ok(())
    }
}

/// Whether few terms are left for each variable once the short rows are tables.
fn is_sparse_when_tabulated(problem: &Problem) -> bool {
    let lengths = problem.constraints().map(|row| row.lits.len());
    lengths.filter(|&len| len > LONGEST_TABULATED_ROW).sum::<usize>()
        <= DP_TERMS_PER_VAR * problem.num_vars()
}
