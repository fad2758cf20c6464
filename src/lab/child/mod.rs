//! A child process under limits that hold whatever it does, and what it used.

mod pipes;
mod tree;

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use crate::engine::Cancel;
use pipes::Pipes;

/// How often the limits are looked at.
const TICK: Duration = Duration::from_millis(20);

#[derive(Clone, Copy)]
pub(super) struct Limits<'a> {
    pub time: Duration,
    /// Resident bytes of the child and its descendants together.
    pub memory: u64,
    /// Bytes of standard output.
    pub output: usize,
    pub cancel: &'a Cancel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    /// It ended by itself, or at somebody else's signal.
    Exited(ExitStatus),
    OutOfTime,
    OutOfMemory,
    TooMuchOutput,
    Cancelled,
}

pub(super) struct Finished {
    pub end: End,
    pub stdout: Vec<u8>,
    /// The end of it.
    pub stderr: String,
    pub wall: Duration,
    pub cpu: Duration,
    /// None for a child too brief to be sampled, and smaller than this process.
    pub peak_bytes: Option<u64>,
}

impl Finished {
    pub fn code(&self) -> Option<i32> {
        if let End::Exited(status) = self.end { status.code() } else { None }
    }

    /// How it ended, with its last words.
    pub fn describe(&self) -> String {
        let end = match self.end {
            End::Exited(status) => format!("ended with {status}"),
            End::OutOfTime => format!("was killed after {:.1} s", self.wall.as_secs_f64()),
            End::OutOfMemory => "was killed at the memory limit".into(),
            End::TooMuchOutput => "was killed for printing without end".into(),
            End::Cancelled => "was interrupted".into(),
        };
        if self.stderr.is_empty() { end } else { format!("{end}: {}", self.stderr) }
    }
}

/// Runs a command to its end. None of its descendants outlives it.
pub(super) fn run(mut command: Command, stdin: Stdio, limits: Limits<'_>) -> io::Result<Finished> {
    // A group of its own keeps Ctrl-C from it: an interrupted run must not pass for a result.
    command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0);
    die_with_parent(&mut command);
    let start = Instant::now();
    let mut child = command.spawn()?;
    let inherited = tree::inherited_bytes();
    let pid = child.id() as libc::pid_t;
    let mut pipes = Pipes::of(&mut child);
    let (mut broken_limit, mut peak_bytes, mut next_look) = (None, 0, TICK);

    let (status, usage) = loop {
        pipes.read(TICK);
        if let Some(ended) = reap(pid, libc::WNOHANG)? {
            break ended;
        }
        let wall = start.elapsed();
        if wall >= next_look {
            next_look = wall + TICK;
            peak_bytes = peak_bytes.max(tree::resident_bytes(pid));
        }
        let checks = [
            (limits.cancel.is_cancelled(), End::Cancelled),
            (peak_bytes > limits.memory, End::OutOfMemory),
            (pipes.stdout().len() > limits.output, End::TooMuchOutput),
            (wall > limits.time, End::OutOfTime),
        ];
        broken_limit = checks.into_iter().find_map(|(is_broken, end)| is_broken.then_some(end));
        if broken_limit.is_some() {
            tree::kill(pid);
            break reap(pid, 0)?.ok_or_else(|| io::Error::other("the child was lost"))?;
        }
    };
    let wall = start.elapsed();
    tree::kill_group(pid);
    let (stdout, stderr) = pipes.finish(limits.output);

    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    let counted = Some(usage.ru_maxrss as u64 * unit).filter(|&bytes| bytes > inherited);
    Ok(Finished {
        end: broken_limit.unwrap_or(End::Exited(status)),
        stdout,
        stderr,
        wall,
        cpu: time(usage.ru_utime) + time(usage.ru_stime),
        peak_bytes: counted.max(Some(peak_bytes).filter(|&sampled| sampled > 0)),
    })
}

/// The child's status and resource use, if it has ended.
fn reap(pid: libc::pid_t, flags: libc::c_int) -> io::Result<Option<(ExitStatus, libc::rusage)>> {
    loop {
        // SAFETY: `rusage` is plain numbers, and both pointers are to live locals.
        let (mut status, mut usage) = (0, unsafe { std::mem::zeroed() });
        match unsafe { libc::wait4(pid, &mut status, flags, &mut usage) } {
            0 => return Ok(None),
            -1 if io::Error::last_os_error().kind() == io::ErrorKind::Interrupted => {}
            -1 => return Err(io::Error::last_os_error()),
            _ => return Ok(Some((ExitStatus::from_raw(status), usage))),
        }
    }
}

/// After `kill -9` of this process, a child would otherwise run on and slow the next attempt.
fn die_with_parent(command: &mut Command) {
    #[cfg(target_os = "linux")]
    // SAFETY: `prctl` is safe to call between fork and exec.
    unsafe {
        command.pre_exec(|| {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGTERM);
            Ok(())
        });
    }
    let _ = command;
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shell(script: &str, change: impl FnOnce(&mut Limits<'_>)) -> Finished {
        let cancel = Cancel::new();
        let mut limits = Limits {
            time: Duration::from_secs(60),
            memory: 1 << 30,
            output: 1 << 20,
            cancel: &cancel,
        };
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
    fn each_broken_limit_is_told_apart() {
        let hang = shell("exec >&- 2>&-; sleep 60", |limits| limits.time = TICK);
        assert_eq!(hang.end, End::OutOfTime);
        assert_eq!(shell("yes", |_| {}).end, End::TooMuchOutput);
        assert_eq!(shell("sleep 60", |limits| limits.cancel.cancel()).end, End::Cancelled);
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
    fn a_descendant_that_holds_the_pipes_is_not_waited_for() {
        let finished = shell("sleep 600 & echo done", |_| {});
        assert_eq!((finished.code(), finished.stdout), (Some(0), b"done\n".to_vec()));
    }
}
