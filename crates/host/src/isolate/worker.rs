//! The child's side.

use std::ffi::OsStr;
use std::io::{self, BufReader, BufWriter, Stdout};
use std::ops::ControlFlow;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use gridproof_program::{Assignment, Cancel, Engine, Observer, Request};

use super::wire::{self, Ending, Message, Question, Report, Task};
use crate::supervisor::excerpt;

/// A child that is still there this long after its input ended has lost its parent.
const ORPHANED_AFTER: Duration = Duration::from_secs(1);

struct Line(Mutex<BufWriter<Stdout>>);

impl Line {
    fn say(&self, message: Message) -> ControlFlow<()> {
        let sent = self.0.lock().is_ok_and(|mut out| wire::send(&message, &mut *out));
        if sent { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

impl Observer for Line {
    fn solution(&self, cost: i64, assignment: &Assignment) {
        let _ = self.say(Message::Report(Report::Solution(cost, assignment.clone())));
    }

    fn bound(&self, cost: i64) {
        let _ = self.say(Message::Report(Report::Bound(cost)));
    }

    fn checkpointing(&self, is_ahead: bool) {
        let _ = self.say(Message::Report(Report::Checkpointing(is_ahead)));
    }
}

/// Takes one task from standard input, and reports on standard output.
pub fn serve(by_name: impl Fn(&str) -> Result<Arc<dyn Engine>, String>) -> Result<(), String> {
    let mut input = BufReader::new(io::stdin());
    let misuse = "this command is for gridproof's own use";
    let version: String = wire::receive(&mut input).ok_or(misuse)?;
    if version != wire::VERSION {
        return Err(format!(
            "this is gridproof {}, and the library is {}",
            wire::VERSION,
            excerpt(version.as_bytes())
        ));
    }
    let task: Task<'_> = wire::receive(&mut input).ok_or(misuse)?;
    let engine = by_name(&task.engine)?;
    let cancel = Cancel::new();
    let stop = cancel.clone();
    std::thread::spawn(move || {
        let _ = io::copy(&mut input, &mut io::sink());
        stop.cancel();
        std::thread::sleep(ORPHANED_AFTER);
        std::process::exit(1);
    });

    let line = Line(Mutex::new(BufWriter::new(io::stdout())));
    let Task { memory_limit, threads, seed, program, start, .. } = task;
    let (cancel, observer) = (Some(&cancel), Some(&line as &dyn Observer));
    let mut request = Request::default()
        .with_cancel(cancel)
        .with_memory_limit(memory_limit)
        .with_threads(threads)
        .with_seed(seed)
        .with_start(start.as_deref())
        .with_observer(observer);
    request.is_supervised = true;
    request.will_count = task.will_count;
    request.sufficient_bound = task.sufficient_bound;
    request.checkpoints =
        task.checkpoints.as_deref().map(|path| Path::new(OsStr::from_bytes(path)));
    let ending = match task.question {
        Question::Solve => Ok(Ending::Solved(engine.solve(&program, &request))),
        Question::List(optimum) => {
            let mut list =
                |found: &Assignment| line.say(Message::Report(Report::Listed(found.clone())));
            engine.enumerate(&program, optimum, &request, &mut list).map(|()| Ending::Listed)
        }
        Question::Count(optimum) => {
            engine.count(&program, optimum, &request).map(|n| Ending::Counted(n.to_u32_digits()))
        }
        Question::CountByCost => engine.count_by_cost(&program, &request).map(|all| {
            Ending::CountedByCost(all.into_iter().map(|it| (it.0, it.1.to_u32_digits())).collect())
        }),
    };
    let _ = line.say(Message::End(ending));
    Ok(())
}
