//! Child processes under limits that hold whatever they do, and what they used.

mod child;
mod tree;

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

pub use child::Supervised;
use gridproof_program::{Cancel, Limit, Request};
pub use rustix::process::Signal;

/// How often the limits are looked at.
const TICK: Duration = Duration::from_millis(20);
/// A child that prints more than this on one stream is taken to be broken.
pub const LARGEST_OUTPUT: u64 = 1 << 28;
/// Bytes kept of the end of standard error.
const LAST_WORDS: u64 = 2000;

/// The limits of a child, and how it is held to them.
#[derive(Clone, Copy)]
pub struct Supervision<'a> {
    pub time: Duration,
    /// Resident bytes of the child and its descendants together. They are watched on Linux only.
    pub memory: u64,
    /// Bytes of standard output.
    pub output: u64,
    pub cancel: Option<&'a Cancel>,
    /// What the child gets at a limit, `grace` before it is killed.
    pub stop_signal: Option<Signal>,
    pub grace: Duration,
    /// What the child gets if this process dies, on Linux.
    pub orphan_signal: Signal,
    /// Whether standard error is taken as part of standard output.
    pub merges_streams: bool,
}

impl<'a> Supervision<'a> {
    /// A child that is killed at once at the request's limits.
    pub fn of(request: &Request<'a>) -> Self {
        Self {
            time: request.deadline.map_or(Duration::MAX, |end| end - Instant::now()),
            memory: request.memory_limit as u64,
            output: LARGEST_OUTPUT,
            cancel: request.cancel,
            stop_signal: None,
            grace: Duration::ZERO,
            orphan_signal: Signal::KILL,
            merges_streams: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// It ended by itself, or at somebody else's signal.
    Exited,
    OutOfTime,
    OutOfMemory,
    TooMuchOutput,
    Cancelled,
}

pub struct Finished {
    pub end: End,
    pub status: ExitStatus,
    /// Empty if there was too much of it.
    pub stdout: Vec<u8>,
    /// The end of it.
    pub stderr: String,
    pub wall: Duration,
    pub cpu: Duration,
    /// None for a child too brief to be sampled, and smaller than this process.
    pub peak_bytes: Option<u64>,
}

impl Finished {
    /// The exit code of a child that ended by itself.
    pub fn code(&self) -> Option<i32> {
        self.status.code().filter(|_| self.end == End::Exited)
    }

    /// The limit of a request that ended it.
    pub fn limit(&self) -> Option<Limit> {
        match self.end {
            End::OutOfTime | End::Cancelled => Some(Limit::Time),
            End::OutOfMemory => Some(Limit::Memory),
            End::Exited | End::TooMuchOutput => None,
        }
    }

    /// How it ended, with its last words.
    pub fn describe(&self) -> String {
        let end = match self.end {
            End::Exited => format!("ended with {}", self.status),
            End::OutOfTime => format!("was killed after {:.1} s", self.wall.as_secs_f64()),
            End::OutOfMemory => "was killed at the memory limit".into(),
            End::TooMuchOutput => "was killed for printing without end".into(),
            End::Cancelled => "was interrupted".into(),
        };
        if self.stderr.is_empty() { end } else { format!("{end}: {}", self.stderr) }
    }
}

/// Runs a command to its end. None of its descendants outlives it.
pub fn run(mut command: Command, stdin: Stdio, rules: Supervision<'_>) -> io::Result<Finished> {
    // Files never fill up and block the child, and a flood of output takes none of our memory.
    let stdout = tempfile::tempfile()?;
    let stderr = tempfile::tempfile()?;
    let errors = if rules.merges_streams { &stdout } else { &stderr };
    command.stdin(stdin).stdout(stdout.try_clone()?).stderr(errors.try_clone()?);
    let floods = || {
        let length = |file: &File| file.metadata().map_or(0, |metadata| metadata.len());
        length(&stdout) > rules.output || length(&stderr) > LARGEST_OUTPUT
    };

    let started = Instant::now();
    let mut child = Supervised::start(&mut command, rules.orphan_signal)?;
    let inherited = tree::inherited_bytes();
    let (end, sampled, wall) = std::thread::scope(|scope| {
        let (is_running, exit) = mpsc::channel::<()>();
        let child = &child;
        std::thread::Builder::new().spawn_scoped(scope, move || {
            child.await_exit();
            drop(is_running);
        })?;
        let (end, sampled) = watch(child, &exit, started, rules, floods);
        let wall = started.elapsed();
        child.kill();
        io::Result::Ok((end, sampled, wall))
    })?;
    let (status, usage) = child.finish()?;

    let end = if end == End::Exited && floods() { End::TooMuchOutput } else { end };
    let counted = Some(usage.peak_bytes).filter(|&bytes| bytes > inherited);
    Ok(Finished {
        end,
        status,
        stdout: if floods() { Vec::new() } else { tail(&stdout, u64::MAX)? },
        stderr: String::from_utf8_lossy(&tail(&stderr, LAST_WORDS)?).trim().to_owned(),
        wall,
        cpu: usage.cpu,
        peak_bytes: counted.max(Some(sampled).filter(|&bytes| bytes > 0)),
    })
}

/// Waits until the child has exited or is to be killed. Also returns the most memory that it was seen to hold.
fn watch(
    child: &Supervised,
    exit: &Receiver<()>,
    started: Instant,
    rules: Supervision<'_>,
    floods: impl Fn() -> bool,
) -> (End, u64) {
    let mut peak_bytes = 0;
    while exit.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
        peak_bytes = peak_bytes.max(child.resident_bytes());
        let end = if rules.cancel.is_some_and(Cancel::is_cancelled) {
            End::Cancelled
        } else if peak_bytes > rules.memory {
            End::OutOfMemory
        } else if floods() {
            return (End::TooMuchOutput, peak_bytes);
        } else if started.elapsed() > rules.time {
            End::OutOfTime
        } else {
            continue;
        };
        rules.stop_signal.inspect(|&signal| child.signal(signal));
        let _ = exit.recv_timeout(rules.grace);
        return (end, peak_bytes);
    }
    (End::Exited, peak_bytes)
}

/// The last `most` bytes of a file.
fn tail(mut file: &File, most: u64) -> io::Result<Vec<u8>> {
    let (length, mut bytes) = (file.metadata()?.len(), Vec::new());
    file.seek(SeekFrom::Start(length.saturating_sub(most)))?;
    file.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A line of what a child printed, short and harmless enough to show in a message.
pub fn excerpt(line: &[u8]) -> String {
    let text = String::from_utf8_lossy(&line[..line.len().min(200)]);
    text.trim().replace(char::is_control, " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shell(script: &str, change: impl FnOnce(&mut Supervision<'_>)) -> Finished {
        let cancel = Cancel::new();
        let request = Request::default().with_cancel(Some(&cancel));
        let mut limits = Supervision { output: 1 << 20, ..Supervision::of(&request) };
        change(&mut limits);
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        run(command, Stdio::null(), limits).unwrap()
    }

    #[test]
    fn both_streams_and_the_exit_code_arrive() {
        let finished = shell("head -c 200000 /dev/zero; echo sorry >&2; exit 7", |_| {});
        assert_eq!((finished.stdout.len(), finished.code()), (200_000, Some(7)));
        assert_eq!(finished.stderr, "sorry");
    }

    #[test]
    fn a_child_that_is_asked_to_stop_has_time_for_last_words() {
        let script = "trap 'echo best; exit 0' TERM; echo ready >&2; sleep 60 & wait";
        let finished = shell(script, |limits| {
            (limits.time, limits.merges_streams) = (Duration::from_secs(1), true);
            (limits.stop_signal, limits.grace) = (Some(Signal::TERM), Duration::from_secs(60));
        });
        assert_eq!((finished.end, finished.stdout), (End::OutOfTime, b"ready\nbest\n".to_vec()));
    }

    #[test]
    fn each_broken_limit_is_told_apart() {
        let hang = shell("exec >&- 2>&-; sleep 60", |limits| limits.time = TICK);
        assert_eq!(hang.end, End::OutOfTime);
        assert_eq!(shell("yes", |_| {}).end, End::TooMuchOutput);
        assert_eq!(shell("sleep 60", |limits| limits.cancel.unwrap().cancel()).end, End::Cancelled);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn the_memory_of_grandchildren_counts() {
        let hoard = "(head -c 100000000 /dev/zero; sleep 60) | tail -n 1";
        assert_eq!(shell(hoard, |limits| limits.memory = 50 << 20).end, End::OutOfMemory);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn the_parents_memory_is_not_taken_for_the_childs() {
        let ballast = std::hint::black_box(vec![1_u8; 100 << 20]);
        let peak = shell("sleep 0.3", |_| {}).peak_bytes;
        assert!(peak < Some(ballast.len() as u64 / 2), "{peak:?}");
    }

    #[test]
    fn a_descendant_that_holds_the_streams_is_not_waited_for() {
        let finished = shell("sleep 600 & echo done", |_| {});
        assert_eq!((finished.code(), finished.stdout), (Some(0), b"done\n".to_vec()));
    }
}
