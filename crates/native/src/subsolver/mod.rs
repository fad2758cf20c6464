//! What the scheduler asks of a technique, and what it gives one.

mod instance;
mod restatement;

use std::sync::Arc;

pub(crate) use instance::{Census, Decision, Instance};
pub(crate) use restatement::{Restated, Restatement};

use crate::problem::Problem;
use crate::settings::Settings;
use crate::task::{Halt, Rows, Task};

/// A technique that keeps its state between turns. It knows no other, and hears of them only through the task.
pub(crate) trait Subsolver: Send {
    /// Works on the task until that is settled or about `work` is done, in units of about a nanosecond.
    fn step(&mut self, task: &mut Task<'_>, work: u64) -> Result<Turn, Halt>;
}

pub(crate) type AnySubsolver<'a> = Box<dyn Subsolver + 'a>;

/// A subsolver that is set up, unless the problem turns out not to suit it.
pub(crate) type Started<'a> = Result<Option<AnySubsolver<'a>>, Halt>;

/// What a subsolver tells the scheduler after a step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Turn {
    pub work: u64,
    /// It has nothing more to give.
    pub is_done: bool,
    /// The bound that it has proved by itself, if it works towards one.
    pub bound: Option<i64>,
    /// Its share from now on, where it has learned more than its row could say.
    pub share: Option<f64>,
}

impl Turn {
    pub fn of(work: u64) -> Self {
        Self { work, ..Self::default() }
    }

    pub fn done_if(self, is_done: bool) -> Self {
        Self { is_done, ..self }
    }
}

/// The subsolvers that may work on a problem, and the way to a scheduler of them.
#[derive(Clone, Copy)]
pub(crate) struct Portfolio {
    pub settings: Settings,
    pub rows: Rows,
    /// Those that run even so, where no other can settle a problem.
    pub reserve: Rows,
    pub schedule: fn(Instance, Self) -> AnySubsolver<'static>,
}

impl Portfolio {
    /// A scheduler for a problem as it stands.
    pub fn start(self, problem: Arc<Problem>) -> AnySubsolver<'static> {
        (self.schedule)(Instance::new(problem, self.settings), self)
    }
}
