//! What grounding may spend, and how it ends when that is gone.

use gridproof_program::meter::system_can_spare;
use gridproof_program::{Limit, Request};
use smallvec::SmallVec;

use crate::limits::{MAX_GROUNDING_STEPS, grouped};
use crate::text::printable;

const STEPS_BETWEEN_CHECKS: u64 = 1 << 16;
/// After so many steps in one rule, its pace is taken as a sign of what is to come.
const STEPS_BEFORE_FORECAST: u64 = 1 << 25;
/// By how much a forecast must pass the limit, as a loop's first rounds may be its longest.
const FORECAST_MARGIN: f64 = 2.0;

/// Why a board has no program. It is boxed so that the results of the hot functions stay in registers.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .0.1)]
pub struct Halt(Box<(Cause, String)>);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Cause {
    Stopped(Limit),
    TooLarge,
    Misfit,
}

pub(super) type Grounded<T = ()> = Result<T, Halt>;

impl Halt {
    /// The limit of the run that came first, or none where the input itself is refused.
    pub fn limit(&self) -> Option<Limit> {
        if let Cause::Stopped(limit) = self.0.0 { Some(limit) } else { None }
    }

    /// Whether the input is refused for its size.
    pub fn is_past_limit(&self) -> bool {
        self.0.0 == Cause::TooLarge
    }

    /// Whether the rules ask for something that the board lacks.
    pub(super) fn is_misfit(&self) -> bool {
        self.0.0 == Cause::Misfit
    }

    #[cold]
    pub(super) fn misfit(cause: String) -> Self {
        Self(Box::new((Cause::Misfit, cause)))
    }

    #[cold]
    pub(super) fn too_large(cause: String) -> Self {
        Self(Box::new((Cause::TooLarge, cause)))
    }

    #[cold]
    pub(super) fn past(limit: impl ToString, noun: &str) -> Self {
        Self::too_large(format!("the program is past the limit of {} {noun}", grouped(limit)))
    }

    #[cold]
    pub(super) fn overflow() -> Self {
        Self::too_large("the numbers add up to more than the limit of 10^18".into())
    }

    #[cold]
    pub(super) fn no_memory() -> Self {
        Self::too_large("the program is past the limit of this process's memory".into())
    }

    #[cold]
    fn stopped(limit: Limit) -> Self {
        Self(Box::new((Cause::Stopped(limit), "grounding was stopped".into())))
    }

    pub(super) fn within(mut self, place: &str) -> Self {
        self.0.1 = format!("{}: {}", printable(place), self.0.1);
        self
    }
}

/// What grounding spends memory on.
#[derive(Clone, Copy)]
pub(super) enum Table {
    Placements,
    /// The first placement of each cell.
    Anchors,
    /// The placements that fill each cell.
    Held,
    /// The placements that reach each cell.
    Reached,
    /// The cells of a family.
    Cells,
    /// The placements of one count.
    Counted,
    /// The terms of one sum.
    Sum,
    /// The copies of a sum that a condition makes.
    Copies,
    Conditions,
    Graphs,
    /// What the variables of instances held.
    Records,
    Rows,
}

pub(super) struct Budget<'a> {
    limits: &'a Request<'a>,
    steps: u64,
    next_check: u64,
    /// The most bytes that each table has held, as buffers keep their size.
    peaks: [usize; Table::Rows as usize + 1],
    held: usize,
    /// For each open loop of this rule, the outermost first: the rounds done, and their number.
    loops: SmallVec<[(usize, usize); 4]>,
    steps_before_rule: u64,
    /// Whether this rule has loops that the board's size does not bound.
    is_watching: bool,
}

impl<'a> Budget<'a> {
    pub fn new(limits: &'a Request<'a>) -> Self {
        Self {
            limits,
            steps: 0,
            next_check: STEPS_BETWEEN_CHECKS,
            peaks: Default::default(),
            held: 0,
            loops: SmallVec::new(),
            steps_before_rule: 0,
            is_watching: false,
        }
    }

    #[inline]
    pub fn begin_rule(&mut self) {
        (self.steps_before_rule, self.is_watching) = (self.steps, false);
    }

    /// From now on, the rule is refused as soon as it is clear that it would pass the limit of steps.
    pub fn watch_loops(&mut self) {
        self.is_watching = true;
    }

    /// Returns its depth.
    #[inline]
    pub fn enter_loop(&mut self, rounds: usize) -> usize {
        self.loops.push((0, rounds));
        self.loops.len() - 1
    }

    #[inline]
    pub fn note_round(&mut self, depth: usize, done: usize) {
        self.loops[depth].0 = done;
    }

    #[inline]
    pub fn leave_loop(&mut self, depth: usize) {
        self.loops.truncate(depth);
    }

    fn is_heading_past_limit(&self) -> bool {
        let share_done = self
            .loops
            .iter()
            .rev()
            .fold(1.0, |inner, &(done, rounds)| (done as f64 + inner) / rounds as f64);
        let spent = self.steps - self.steps_before_rule;
        let allowed = share_done * FORECAST_MARGIN * MAX_GROUNDING_STEPS as f64;
        self.is_watching && spent > STEPS_BEFORE_FORECAST && spent as f64 > allowed
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Grounded {
        self.steps += steps as u64;
        if self.steps < self.next_check { Ok(()) } else { self.check() }
    }

    #[cold]
    fn check(&mut self) -> Grounded {
        self.next_check = self.steps + STEPS_BETWEEN_CHECKS;
        if self.steps > MAX_GROUNDING_STEPS || self.is_heading_past_limit() {
            return Err(Halt::past(MAX_GROUNDING_STEPS, "grounding steps"));
        }
        if self.limits.should_stop() { Err(Halt::stopped(Limit::Time)) } else { Ok(()) }
    }

    /// Stops before a table of this size takes all of them together past the memory limit.
    #[inline]
    pub fn hold(&mut self, table: Table, bytes: usize) -> Grounded {
        let more = bytes.saturating_sub(self.peaks[table as usize]);
        if more == 0 { Ok(()) } else { self.grow(table, more) }
    }

    #[inline]
    pub fn grow(&mut self, table: Table, more: usize) -> Grounded {
        self.peaks[table as usize] += more;
        self.held += more;
        if self.held > self.limits.memory_limit {
            return Err(Halt::stopped(Limit::Memory));
        }
        if system_can_spare(more) { Ok(()) } else { Err(Halt::no_memory()) }
    }
}

/// Makes room in a table, or refuses the board where the system would end the process.
#[inline]
pub(super) fn reserve<T>(table: &mut Vec<T>, more: usize) -> Grounded {
    table.try_reserve(more).map_err(|_| Halt::no_memory())
}
