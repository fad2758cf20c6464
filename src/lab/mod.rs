//! Tools for research: experiments, their reports, and stress tests.
//!
//! Engines run here only as `gridproof solve` in a child process, so that whatever goes wrong in one is
//! a result and not the end of the work.

mod answer;
pub(crate) mod experiment;
pub(crate) mod report;
pub(crate) mod stress;

use std::path::Path;
use std::time::Duration;

use gridproof_host::batch::{AtPath, BatchError, Result, write_whole};
use gridproof_host::files::hash;
use gridproof_host::supervisor::{Signal, Supervision};

use crate::engine::{Cancel, Request};

/// For a child that is gridproof itself. As an orphan it is asked to stop, so that it clears up after its solvers.
fn supervision(time: Duration, memory: u64, cancel: &Cancel) -> Supervision<'_> {
    let request = Request::default().with_cancel(Some(cancel));
    Supervision { time, memory, orphan_signal: Signal::TERM, ..Supervision::of(&request) }
}

/// The running program, which serves as its own child.
fn own_program() -> Result<std::path::PathBuf> {
    std::env::current_exe().at("find", Path::new("the running program"))
}
