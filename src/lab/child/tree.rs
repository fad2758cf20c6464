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

/// A process's resident bytes: all of them, and those that no file backs.
fn resident(pid: pid_t) -> Option<(u64, u64)> {
    let sizes = fs::read_to_string(format!("/proc/{pid}/statm")).ok()?;
    let mut pages = sizes.split(' ').skip(1).flat_map(str::parse::<u64>);
    let (all, of_files) = (pages.next()?, pages.next()?);
    // SAFETY: it only reads a constant.
    let page_size = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64;
    Some((all * page_size, all.saturating_sub(of_files) * page_size))
}

pub(super) fn resident_bytes(root: pid_t) -> u64 {
    family(root).into_iter().filter_map(resident).map(|(all, _)| all).sum()
}

/// Linux counts a child's peak from before its `exec`, when it is a copy of this process. So a peak up to
/// this says nothing about the child.
pub(super) fn inherited_bytes() -> u64 {
    resident(std::process::id() as pid_t).map_or(0, |(_, copied)| copied + (2 << 20))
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
