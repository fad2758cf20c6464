//! A process with its descendants. Without `/proc`, only the process and its group are seen.

use std::fs;

use libc::pid_t;

fn family(root: pid_t) -> Vec<pid_t> {
    let (mut members, mut next) = (vec![root], 0);
    while let Some(pid) = members.get(next) {
        for thread in fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten() {
            let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
            members.extend(children.split_whitespace().flat_map(str::parse::<pid_t>));
        }
        next += 1;
    }
    members
}

fn status(pid: pid_t) -> String {
    fs::read_to_string(format!("/proc/{pid}/status")).unwrap_or_default()
}

/// One of the sizes in a process's status, or 0.
fn bytes(status: &str, name: &str) -> u64 {
    let kibibytes = status.lines().find_map(|line| line.strip_prefix(name)?.strip_suffix("kB"));
    1024 * kibibytes.and_then(|number| number.trim().parse::<u64>().ok()).unwrap_or(0)
}

pub(super) fn resident_bytes(root: pid_t) -> u64 {
    family(root).into_iter().map(|pid| bytes(&status(pid), "VmRSS:")).sum()
}

/// Linux counts a child's peak from before its `exec`, when it is a copy of this process. So a peak up to
/// this says nothing about a child that has been started. It goes by our own peak, as another thread may
/// have taken or freed memory around the fork.
pub(super) fn inherited_bytes() -> u64 {
    let status = status(std::process::id() as pid_t);
    bytes(&status, "VmHWM:").saturating_sub(bytes(&status, "RssFile:")) + (2 << 20)
}

/// Kills a child that leads its group and is not yet reaped, and descendants in other groups too.
pub(super) fn kill(root: pid_t) {
    for pid in family(root) {
        // SAFETY: sending a signal touches no memory.
        unsafe { libc::kill(pid, libc::SIGKILL) };
    }
    kill_group(root);
}

pub(super) fn kill_group(leader: pid_t) {
    // SAFETY: sending a signal touches no memory.
    unsafe { libc::killpg(leader, libc::SIGKILL) };
}
