//! The one loop that shares out the work on a problem.
//!
//! 1. Each row of the [`table`] that applies becomes a member, in debt for what it costs to start.
//! 2. The member that has had least work for its weight takes a step.
//! 3. Its weight follows from its share and from the progress that it has made. No weight falls to nothing.
//! 4. This ends when the task is settled, or no member is left that could settle it.
//!
//! Work is counted and not timed, so one thread takes the same steps on every run.

mod member;
pub(crate) mod table;
mod threads;

use gridproof_program::Limit;
use member::Member;
use table::{Role, TABLE};

use crate::subsolver::{AnySubsolver, Instance, Portfolio, Subsolver, Turn};
use crate::task::{Halt, Rows, Task};
use crate::thresholds::{STEPS_PER_RUN, WORK_BEFORE_THREADS, WORK_PER_SLICE};

self_cell::self_cell!(
    struct Scheduler {
        owner: Instance,
        #[not_covariant]
        dependent: Queue,
    }
);

struct Queue<'a> {
    instance: &'a Instance,
    portfolio: Portfolio,
    members: Vec<Member<'a>>,
    /// The rows that are or were members. None is before the first step.
    tried: Rows,
    work: u64,
    /// Why the members that could have settled the task have left.
    halt: Option<Halt>,
}

pub(crate) fn schedule(instance: Instance, portfolio: Portfolio) -> AnySubsolver<'static> {
    Box::new(Scheduler::new(instance, |instance| Queue {
        instance,
        portfolio,
        members: Vec::new(),
        tried: 0,
        work: 0,
        halt: None,
    }))
}

impl Subsolver for Scheduler {
    fn step(&mut self, task: &mut Task<'_>, work: u64) -> Result<Turn, Halt> {
        self.with_dependent_mut(|_, queue| {
            let before = queue.work;
            queue.run(task, before.saturating_add(work))?;
            Ok(Turn::of(queue.work - before).done_if(task.is_settled()))
        })
    }
}

impl<'a> Queue<'a> {
    fn run(&mut self, task: &mut Task<'_>, until: u64) -> Result<(), Halt> {
        if self.tried == 0 {
            self.admit(self.portfolio.rows);
        }
        while self.work < until && !task.is_settled() {
            task.check_time()?;
            self.ensure_complete()?;
            if task.request.threads > 1 && self.work.min(until - self.work) >= WORK_BEFORE_THREADS {
                return threads::run(self, task, until);
            }
            let (at, work) = (self.due(|_| true).expect("a member is left"), self.quantum());
            let mut job = self.members[at].job();
            let ended = job.run(self.instance, self.portfolio, task, work);
            self.record(job, ended, task)?;
        }
        Ok(())
    }

    fn admit(&mut self, rows: Rows) {
        let now = self.due(|_| true).map_or(0.0, |at| self.members[at].due());
        let is_wanted = |&(at, row): &(usize, &table::Row)| {
            (rows & !self.tried) >> at & 1 == 1 && (row.applies)(self.instance)
        };
        let wanted = TABLE.iter().enumerate().filter(is_wanted);
        self.members.reserve(TABLE.len());
        self.members.extend(wanted.map(|(at, _)| Member::new(at, self.instance, now)));
        self.tried |= rows;
    }

    /// Brings in the reserve once no member could settle the task, and else says why none can.
    fn ensure_complete(&mut self) -> Result<(), Halt> {
        let has_complete =
            |queue: &Self| queue.members.iter().any(|it| it.row().role == Role::Complete);
        if !has_complete(self) {
            self.admit(self.portfolio.reserve);
        }
        let none = || Halt::Declined("no technique that is on can settle it".into());
        if has_complete(self) { Ok(()) } else { Err(self.halt.clone().unwrap_or_else(none)) }
    }

    /// The member whose turn it is, of those that are asked about.
    fn due(&self, is_asked: impl Fn(&Member<'_>) -> bool) -> Option<usize> {
        let asked = self.members.iter().enumerate().filter(|(_, member)| is_asked(member));
        asked.min_by(|one, other| one.1.due().total_cmp(&other.1.due())).map(|it| it.0)
    }

    /// Steps grow with the run, so that the members keep their caches warm.
    fn quantum(&self) -> u64 {
        (self.work / STEPS_PER_RUN).clamp(WORK_PER_SLICE, 100 * WORK_PER_SLICE)
    }

    /// Takes back a member after its step. Only the end of the time ends the run.
    fn record(
        &mut self,
        job: member::Job<'a>,
        ended: Result<Turn, Halt>,
        task: &Task<'_>,
    ) -> Result<(), Halt> {
        let at =
            self.members.iter().position(|it| it.id == job.id).expect("a member leaves only here");
        let turn = match ended {
            Err(Halt::Limit(Limit::Time)) => return Err(Halt::Limit(Limit::Time)),
            Err(halt) => {
                if TABLE[job.id].role == Role::Complete
                    && !matches!(self.halt, Some(Halt::Limit(_)))
                {
                    self.halt = Some(halt);
                }
                Turn::default().done_if(true)
            }
            Ok(turn) => turn,
        };
        self.work = self.work.saturating_add(turn.work);
        if turn.is_done {
            self.members.remove(at);
            return Ok(());
        }
        let others =
            self.members.iter().filter(|it| it.id != job.id).filter_map(Member::standard).max();
        let quantum = self.quantum();
        self.members[at].record(job, turn, (others, task), quantum);
        Ok(())
    }
}
