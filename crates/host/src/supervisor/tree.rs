//! A process with its descendants. Without `/proc`, only the process and its group are seen.

use std::fs;

use rustix::process::{Pid, getpid};

pub(super) fn with_descendants(root: Pid) -> Vec<Pid> {
    let (mut members, mut next) = (vec![root], 0);
    while let Some(pid) = members.get(next) {
        for thread in fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten() {
            let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
            members.extend(
                children.split_whitespace().filter_map(|id| Pid::from_raw(id.parse().ok()?)),
            );
        }
        next += 1;
    }
    members
}

fn status(pid: Pid) -> String {
    fs::read_to_string(format!("/proc/{pid}/status")).unwrap_or_default()
}

/// One of the sizes in a process's status, or 0.
fn bytes(status: &str, name: &str) -> u64 {
    let kibibytes = status.lines().find_map(|line| line.strip_prefix(name)?.strip_suffix("kB"));
    1024 * kibibytes.and_then(|number| number.trim().parse::<u64>().ok()).unwrap_or(0)
}

/// Without mapped files, such as a proof, whose pages the system can take back at any time.
pub(super) fn resident_bytes(root: Pid) -> u64 {
    let own = |status: String| bytes(&status, "VmRSS:").saturating_sub(bytes(&status, "RssFile:"));
    with_descendants(root).into_iter().map(status).map(own).sum()
}

/// Linux counts a child's peak from before its `exec`, when it is a copy of this process. So a peak up to
/// this says nothing about a child that has been started. It goes by our own peak, as another thread may
/// have taken or freed memory around the fork.
pub(super) fn inherited_bytes() -> u64 {
    let status = status(getpid());
    bytes(&status, "VmHWM:").saturating_sub(bytes(&status, "RssFile:")) + (2 << 20)
}
