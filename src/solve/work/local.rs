//! Works through the subproblems on this machine's threads.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Mutex, PoisonError};
use std::thread::Builder;
use std::time::{Duration, Instant};

use gridproof_host::files::{entries, remove_drafts};
use gridproof_program::Cancel;

use super::attempt::{Order, Workshop};
use super::fact::Fact;
use super::run::{FIRST_ATTEMPT, LEAST_SLICE, Run};
use super::tree::Leaf;
use crate::Error;
use crate::solve::race::{Finish, STACK_BYTES};

const POLL: Duration = Duration::from_millis(50);

type Done = (Order, Result<Fact, Error>);

struct Running {
    leaf: Leaf,
    since: Instant,
    hurry: Cancel,
}

impl Run<'_> {
    pub fn work_here(&mut self) -> Result<(), Error> {
        let workshop = self.workshop.clone();
        if entries(&self.folder.arrays()).is_empty() {
            remove_drafts(&workshop.proof_folder());
        }
        let threads = (workshop.settings.threads / workshop.settings.engines.len().max(1)).max(1);
        let ((orders, inbox), (outbox, finished)) = (channel(), channel());
        let inbox = Mutex::new(inbox);
        std::thread::scope(|scope| {
            let hire = |outbox: Sender<Done>| {
                let (workshop, inbox) = (&*workshop, &inbox);
                let builder = Builder::new().stack_size(STACK_BYTES);
                builder.spawn_scoped(scope, move || serve(workshop, inbox, &outbox)).ok()
            };
            let workers = vec![outbox; threads].into_iter().map_while(hire).count();
            let directed = match workers {
                0 => Err(Error::unproved("the system refused a thread")),
                _ => self.direct(workers, orders, &finished),
            };
            workshop.settings.cancel.cancel();
            // What the others have found by now is kept too.
            let rest = finished
                .iter()
                .filter_map(|(_, fact)| fact.ok())
                .try_for_each(|fact| self.record(fact));
            directed.and(rest)
        })
    }

    fn direct(
        &mut self,
        workers: usize,
        orders: Sender<(Order, Cancel)>,
        finished: &Receiver<Done>,
    ) -> Result<(), Error> {
        self.make_up_splits(&self.open_leaves(Leaf::whole()))?;
        let mut waiting = VecDeque::from(self.open_leaves(Leaf::whole()));
        let (mut running, mut all_busy) = (Vec::<Running>::new(), Instant::now());
        while !self.is_over() {
            self.keep_up()?;
            let is_at_whole =
                |running: &[Running]| running.iter().any(|it| it.leaf.cube.is_whole());
            // A further attempt at the whole is of use only while some piece is open.
            if waiting.is_empty()
                && running.iter().all(|it| it.leaf.depth == 0 && self.is_split(&it.leaf.cube))
            {
                break;
            }
            while running.len() < workers && !waiting.is_empty() {
                let is_due = !is_at_whole(&running) && self.is_whole_due();
                let leaf =
                    if is_due { Leaf::whole() } else { waiting.pop_front().expect("one waits") };
                let is_alone = leaf.depth == 0 && !is_due;
                let (order, hurry) = (
                    self.order(&leaf, if is_alone { workers } else { 1 }),
                    self.workshop.settings.cancel.child(),
                );
                let _ = orders.send((order, hurry.clone()));
                running.push(Running { leaf, since: Instant::now(), hurry });
            }
            if running.len() == workers || is_at_whole(&running) {
                all_busy = Instant::now();
            }
            self.share_out(&running, all_busy.elapsed() * (workers - running.len()) as u32);
            let Ok((order, fact)) = finished.recv_timeout(POLL) else { continue };
            let at =
                running.iter().position(|it| it.leaf.cube == order.cube).expect("it was ordered");
            let (leaf, fact) = (running.swap_remove(at).leaf, fact?);
            let was_split = self.is_split(&leaf.cube);
            self.give_up_if_stuck(&fact);
            self.record(fact)?;
            if !was_split {
                self.open_leaves(leaf).into_iter().rev().for_each(|leaf| waiting.push_front(leaf));
            }
        }
        Ok(())
    }

    /// Has a subproblem split early, once the other workers have been `idle` for nearly as long as that would waste.
    fn share_out(&self, running: &[Running], idle: Duration) {
        let youngest = running.iter().max_by_key(|it| it.since);
        let least = LEAST_SLICE.max(self.work.slice / FIRST_ATTEMPT);
        let is_worth = |it: &&Running| {
            it.since.elapsed() > least && idle > least.max(it.since.elapsed().mul_f64(0.75))
        };
        youngest.filter(is_worth).inspect(|it| it.hurry.cancel());
    }
}

fn serve(workshop: &Workshop, inbox: &Mutex<Receiver<(Order, Cancel)>>, outbox: &Sender<Done>) {
    let pool = workshop.pool();
    let next = || inbox.lock().unwrap_or_else(PoisonError::into_inner).recv().ok();
    while let Some((order, hurry)) = next() {
        let fact = Finish::of(|| workshop.attempt(&pool, &order, &hurry)).result;
        let _ = outbox.send((order, fact.map_err(Error::unproved).flatten()));
    }
}
