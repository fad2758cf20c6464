//! Watching processes that the binary starts.

use std::time::{Duration, Instant};

/// Polls until there is a result. The limit only keeps a broken test from hanging.
pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(result) = look() {
            return result;
        }
        assert!(started.elapsed() < Duration::from_secs(60), "never happened: {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// The fields of `/proc/PID/stat` after the name: state, parent, and so on.
fn stat(pid: u32) -> Option<Vec<String>> {
    let text = std::fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    Some(text.rsplit_once(')')?.1.split_whitespace().map(String::from).collect())
}

/// The child of a process, once it has computed for a tenth of a second.
pub fn busy_child_of(parent: u32) -> u32 {
    let is_it = |stat: Vec<String>| stat[1] == parent.to_string() && stat[11].len() > 1;
    eventually("a busy child", || {
        let entries = std::fs::read_dir("/proc").unwrap().flatten();
        let mut pids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        pids.find(|&pid| stat(pid).is_some_and(is_it))
    })
}

/// Whether a process has computed for a tenth of a second.
pub fn is_busy(pid: u32) -> bool {
    stat(pid).is_some_and(|stat| stat[11].len() > 1)
}

pub fn assert_ends(pid: u32) {
    eventually("its end", || stat(pid).is_none_or(|stat| stat[0] == "Z").then_some(()));
}

pub fn signal(pid: u32, signal: libc::c_int) {
    // SAFETY: it takes no pointer.
    assert_eq!(unsafe { libc::kill(pid as libc::pid_t, signal) }, 0);
}
