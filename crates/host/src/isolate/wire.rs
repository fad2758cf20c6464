//! What parent and child say to each other. Both must be of the same version.

use std::borrow::Cow;
use std::io::{Read, Write};

use gridproof_program::{Assignment, Outcome, Program, Unfinished};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The first thing that the child reads.
pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The rest of the child's input. The end of the input after it means "stop".
#[derive(Serialize, Deserialize)]
pub(super) struct Task<'a> {
    pub engine: Cow<'a, str>,
    pub question: Question,
    pub memory_limit: usize,
    pub threads: usize,
    pub seed: u64,
    pub will_count: bool,
    pub sufficient_bound: Option<i64>,
    /// The bytes of the folder's path.
    pub checkpoints: Option<Vec<u8>>,
    pub program: Cow<'a, Program>,
    pub start: Option<Cow<'a, Assignment>>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Question {
    Solve,
    List(i64),
    Count(i64),
    CountByCost,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Message {
    Report(Report),
    End(Result<Ending, Unfinished>),
}

#[derive(Serialize, Deserialize)]
pub(super) enum Report {
    Solution(i64, Assignment),
    Bound(i64),
    Checkpointing(bool),
    Listed(Assignment),
}

#[derive(Serialize, Deserialize)]
pub(super) enum Ending {
    Solved(Outcome),
    Listed,
    /// The digits of the count in base 2³², lowest first.
    Counted(Vec<u32>),
    CountedByCost(Vec<(i64, Vec<u32>)>),
}

/// False if the other side has gone.
pub(super) fn send(value: &impl Serialize, to: &mut impl Write) -> bool {
    postcard::to_io(value, &mut *to).is_ok() && to.flush().is_ok()
}

/// `None` if the other side has gone.
pub(super) fn receive<T: DeserializeOwned>(from: &mut impl Read) -> Option<T> {
    let mut room_for_strings = [0; 1 << 14];
    postcard::from_io((from, &mut room_for_strings)).ok().map(|(value, _)| value)
}
