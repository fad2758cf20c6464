//! A child process that cannot outlive its run.

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use rustix::io::retry_on_intr;
use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions};

use super::tree;

/// It leads a process group of its own, which keeps Ctrl-C from it and is killed when this is dropped.
pub struct Supervised {
    pub process: Child,
    /// Until the child is reaped, no other process or group can have its id.
    is_reaped: bool,
}

/// What the system counted for a child and the descendants that it waited for.
pub struct Usage {
    pub cpu: Duration,
    pub peak_bytes: u64,
}

impl Supervised {
    /// On Linux the child gets `orphan_signal` when the thread that started it dies, so with this process.
    pub fn start(command: &mut Command, orphan_signal: Signal) -> io::Result<Self> {
        let parent = process::getpid();
        let tie_to_parent = move || {
            #[cfg(target_os = "linux")]
            let _ = process::set_parent_process_death_signal(Some(orphan_signal));
            let _ = orphan_signal;
            let is_orphan = process::getppid() != Some(parent);
            if is_orphan { Err(io::ErrorKind::BrokenPipe.into()) } else { Ok(()) }
        };
        // SAFETY: the closure only makes system calls, which is safe between fork and exec.
        unsafe { command.pre_exec(tie_to_parent) };
        Ok(Self { process: command.process_group(0).spawn()?, is_reaped: false })
    }

    fn pid(&self) -> Pid {
        Pid::from_child(&self.process)
    }

    /// Signals the whole group.
    pub fn signal(&self, signal: Signal) {
        if !self.is_reaped {
            let _ = process::kill_process_group(self.pid(), signal);
        }
    }

    /// Kills the group, and descendants that have left it.
    pub fn kill(&self) {
        if !self.is_reaped {
            for pid in tree::with_descendants(self.pid()) {
                let _ = process::kill_process(pid, Signal::KILL);
            }
            self.signal(Signal::KILL);
        }
    }

    /// Leaves the child unreaped, so that its group can still be killed.
    pub fn await_exit(&self) {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        let _ = retry_on_intr(|| process::waitid(WaitId::Pid(self.pid()), options));
    }

    /// What the child and its descendants hold now, or 0 without `/proc`.
    pub fn resident_bytes(&self) -> u64 {
        tree::resident_bytes(self.pid())
    }

    /// Kills whatever is left, and says how the child ended.
    pub fn finish(&mut self) -> io::Result<(ExitStatus, Usage)> {
        self.kill();
        self.is_reaped = true;
        // SAFETY: `rusage` is plain numbers, and both pointers are to live locals. rustix has no `wait4`.
        let (mut status, mut usage) = (0, unsafe { std::mem::zeroed::<libc::rusage>() });
        while unsafe { libc::wait4(self.pid().as_raw_pid(), &mut status, 0, &mut usage) } == -1 {
            let cause = io::Error::last_os_error();
            if cause.kind() != io::ErrorKind::Interrupted {
                return Err(cause);
            }
        }
        let time = |it: libc::timeval| Duration::new(it.tv_sec as u64, it.tv_usec as u32 * 1000);
        let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
        let cpu = time(usage.ru_utime) + time(usage.ru_stime);
        Ok((ExitStatus::from_raw(status), Usage { cpu, peak_bytes: usage.ru_maxrss as u64 * unit }))
    }
}

impl Drop for Supervised {
    fn drop(&mut self) {
        if !self.is_reaped {
            let _ = self.finish();
        }
    }
}
