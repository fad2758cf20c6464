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

pub(super) fn resident_bytes(root: pid_t) -> u64 {
    let pages = |pid| {
        let sizes = fs::read_to_string(format!("/proc/{pid}/statm")).ok()?;
        sizes.split(' ').nth(1)?.parse::<u64>().ok()
    };
    // SAFETY: it only reads a constant.
    let page_size = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64;
    family(root).into_iter().filter_map(pages).sum::<u64>() * page_size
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
