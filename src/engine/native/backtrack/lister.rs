//! The optimal solutions of one part, one at a time.
//!
//! Where nothing costs, a tree and a learner take turns, and whichever ends first has seen them all.
//! The learner is for a few solutions that are hard to find, and retires when they turn out to be many.

use rustc_hash::FxHashSet;

use super::Settings;
use super::general::General;
use super::index::Index;
use super::learning::Learner;
use super::plan::Planner;
use super::symmetry::Stabiliser;
use super::tree::{AnyTree, Goal, SLICE, Search, Step};
use crate::engine::{Request, Unfinished};
use crate::program::Limit;

/// Up to this size a part is listed by the plain search, which takes least to set up.
const TINY: usize = 16;

pub(super) struct Lister<'a> {
    pub values: Vec<bool>,
    index: &'a Index<'a>,
    request: &'a Request<'a>,
    limit: i64,
    tree: AnyTree<'a>,
    /// The tree's work at which the turn ends.
    pause: u64,
    learns: bool,
    race: Race<'a>,
}

#[derive(Default)]
struct Race<'a> {
    learner: Option<Learner<'a>>,
    /// The solutions shown before the learner retired.
    shown: FxHashSet<Vec<bool>>,
    found_by_tree: usize,
    is_over: bool,
    learner_has_turn: bool,
    learner_pause: u64,
}

pub(super) fn check_time(request: &Request<'_>) -> Result<(), Unfinished> {
    if request.should_stop() { Err(Unfinished::Stopped(Limit::Time)) } else { Ok(()) }
}

impl<'a> Lister<'a> {
    pub fn new(
        index: &'a Index<'a>,
        optimum: i64,
        settings: &Settings,
        request: &'a Request<'a>,
    ) -> Self {
        let (stabiliser, goal, limit) = (Stabiliser::default(), Goal::Every, optimum + 1);
        let is_tiny = settings.glance && index.problem.num_vars() <= TINY;
        let tree = match is_tiny {
            true => Box::new(General::new(index, settings, goal, stabiliser)),
            false => {
                Planner { index, settings, request, stabiliser, goal }.plan(limit, u64::MAX).tree
            }
        };
        let learns = settings.learning && !is_tiny && !index.has_costs();
        let race = Race { is_over: !learns, ..Race::default() };
        let pause = tree.work() + if settings.glance { SLICE } else { 0 };
        Self { values: Vec::new(), index, request, limit, tree, pause, learns, race }
    }

    pub fn rewind(&mut self) {
        self.tree.restart();
        self.race = Race { is_over: !self.learns, ..Race::default() };
    }

    /// Puts the next solution in `values`. False if there is none.
    pub fn next(&mut self) -> Result<bool, Unfinished> {
        loop {
            let race = &mut self.race;
            let step = if race.learner_has_turn && !race.is_over {
                let start = || Learner::new(self.index, self.request.memory_limit / 4);
                let learner = race.learner.get_or_insert_with(start);
                learner.advance(self.limit, race.learner_pause, &mut self.values)
            } else {
                self.tree.advance(self.limit, self.pause, &mut self.values)
            };
            match step {
                Step::Found(_) if race.is_new(&self.values, self.request) => return Ok(true),
                Step::Found(_) => {}
                Step::Exhausted => return Ok(false),
                Step::Paused => {
                    check_time(self.request)?;
                    race.learner_has_turn ^= true;
                    race.learner_pause += SLICE;
                    self.pause = self.tree.work() + SLICE;
                }
            }
        }
    }
}

impl Race<'_> {
    fn is_new(&mut self, values: &[bool], request: &Request<'_>) -> bool {
        if self.is_over {
            return self.shown.is_empty() || !self.shown.contains(values);
        }
        let is_new = self.shown.insert(values.to_vec());
        self.found_by_tree += usize::from(!self.learner_has_turn);
        let tree_leads = self.found_by_tree >= 16 && 2 * self.found_by_tree >= self.shown.len();
        let bytes = self.shown.len() * (values.len() + 64);
        if tree_leads || bytes > (request.memory_limit / 8).min(1 << 25) {
            (self.is_over, self.learner) = (true, None);
        }
        is_new
    }
}
