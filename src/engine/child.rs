//! A child process that cannot outlive its run.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus};

use super::Request;
use crate::program::Limit;

/// It leads a process group of its own, which is killed when this is dropped. On Linux the child
/// also dies with the thread that started it, so with this process.
pub(crate) struct Supervised {
    pub process: Child,
    is_reaped: bool,
}

impl Supervised {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        {
            let parent = std::process::id() as libc::pid_t;
            // SAFETY: these system calls are safe between fork and exec.
            unsafe {
                command.pre_exec(move || {
                    libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
                    if libc::getppid() != parent {
                        libc::_exit(1);
                    }
                    Ok(())
                });
            }
        }
        Ok(Self { process: command.process_group(0).spawn()?, is_reaped: false })
    }

    /// Signals the whole group.
    pub fn signal(&self, signal: libc::c_int) {
        if !self.is_reaped {
            // SAFETY: it takes no pointer. Until the child is reaped, no other group can have its id.
            unsafe { libc::killpg(self.process.id() as libc::pid_t, signal) };
        }
    }

    /// Leaves the child unreaped, so that its group can still be killed.
    pub fn has_exited(&self) -> bool {
        let flags = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
        // SAFETY: `info` is plain data for which zeros are valid, and `waitid` only fills it.
        unsafe {
            let mut info: libc::siginfo_t = std::mem::zeroed();
            libc::waitid(libc::P_PID, self.process.id(), &mut info, flags) != 0
                || info.si_pid() != 0
        }
    }

    /// The limit of the request that has been reached, if any. Memory is watched on Linux only.
    pub fn limit_reached(&self, request: &Request<'_>) -> Option<Limit> {
        if request.should_stop() {
            return Some(Limit::Time);
        }
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id())).ok()?;
        let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
        let kibibytes: usize = resident.split_whitespace().next()?.parse().ok()?;
        (kibibytes > request.memory_limit / 1024).then_some(Limit::Memory)
    }

    /// Kills whatever is left of the group, and says how the child ended.
    pub fn finish(&mut self) -> io::Result<ExitStatus> {
        self.signal(libc::SIGKILL);
        self.is_reaped = true;
        // It may have left its group.
        let _ = self.process.kill();
        self.process.wait()
    }
}

impl Drop for Supervised {
    fn drop(&mut self) {
        let _ = self.finish();
    }
}

/// A line of what a child printed, short and harmless enough to show in a message.
pub(crate) fn excerpt(line: &[u8]) -> String {
    let text = String::from_utf8_lossy(&line[..line.len().min(200)]);
    text.trim().replace(char::is_control, " ")
}
