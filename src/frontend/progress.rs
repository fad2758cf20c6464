//! A line that says how far a long run has got.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use gridproof_program::Sense;
use indicatif::HumanDuration;

use crate::{Listener, Phase, Progress};

/// How far a board has got. The referee has not seen its value.
pub struct Standing {
    pub board: usize,
    pub value: Option<i64>,
    pub bound: Option<i64>,
    /// Whether only its certificate is left to do.
    pub is_proved: bool,
    /// All of it, as a line for people.
    pub text: String,
}

#[derive(Clone, Copy)]
struct Work {
    board: usize,
    started: Instant,
    value: Option<i64>,
    bound: Option<i64>,
    phase: Phase,
    proof_bytes: u64,
    /// Of a durable run: the subproblems finished, all of them, the thousandths done and the seconds left.
    durable: Option<(usize, usize, u32, Option<u64>)>,
}

/// What one worker is at.
#[derive(Clone, Default)]
pub struct ProgressSlot(Arc<Mutex<Option<Work>>>);

impl ProgressSlot {
    fn work(&self) -> MutexGuard<'_, Option<Work>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn begin(&self, board: usize) {
        *self.work() = Some(Work {
            board,
            started: Instant::now(),
            value: None,
            bound: None,
            phase: Phase::Solving,
            proof_bytes: 0,
            durable: None,
        });
    }

    pub fn end(&self) {
        *self.work() = None;
    }

    /// Keeps the best value and the best bound of all engines.
    pub fn listener(&self, sense: Sense) -> Listener {
        let (slot, sign) = (self.clone(), if sense == Sense::Maximize { -1 } else { 1 });
        Arc::new(move |progress: Progress| {
            if let Some(work) = &mut *slot.work() {
                let cost = |value: &i64| value.saturating_mul(sign);
                work.value = work.value.into_iter().chain(progress.value).min_by_key(cost);
                work.bound = work.bound.into_iter().chain(progress.bound).max_by_key(cost);
                if let Some(report) = progress.work {
                    let (done, left) =
                        (1e3 * report.share_done, progress.seconds_left.map(|it| it as u64));
                    work.durable = Some((report.finished, report.subproblems, done as u32, left));
                }
                (work.phase, work.proof_bytes) =
                    (work.phase, work.proof_bytes).max((progress.phase, progress.proof_bytes));
            }
        })
    }

    pub fn standing(&self) -> Option<Standing> {
        let work = (*self.work())?;
        let number =
            |number: Option<i64>| number.map_or("none".to_owned(), |number| number.to_string());
        let (value, bound, seconds) =
            (number(work.value), number(work.bound), work.started.elapsed().as_secs());
        let megabytes = work.proof_bytes as f64 / 1e6;
        let phase = match work.phase {
            Phase::Solving if let Some((finished, all, done, left)) = work.durable => {
                let left = left
                    .map(|it| format!(", about {} left", HumanDuration(Duration::from_secs(it))));
                let percent = f64::from(done) / 10.0;
                format!(
                    "{finished} of {all} subproblems, {percent:.1}% done{}",
                    left.unwrap_or_default()
                )
            }
            Phase::Solving => "solving".to_owned(),
            Phase::Writing => format!("writing the proof ({megabytes:.1} MB)"),
            Phase::Checking => format!("checking the proof ({megabytes:.1} MB)"),
        };
        let text =
            format!("board {}: {seconds} s, best {value}, bound {bound}, {phase}", work.board);
        Some(Standing {
            board: work.board,
            value: work.value,
            bound: work.bound,
            is_proved: work.phase > Phase::Solving,
            text,
        })
    }
}
