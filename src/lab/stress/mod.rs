//! The search for a board on which engines disagree, or somebody's program is wrong.

mod against;
mod engines;
mod finding;
mod shrink;
mod subjects;

use std::io::Seek;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

pub(crate) use finding::Finding;
use gridproof_host::supervisor::{self, End, Finished, Supervision};
use gridproof_puzzle::board::{Board, InputFormat};
use gridproof_puzzle::dice::Dice;
use gridproof_puzzle::model::Model;
pub(crate) use subjects::{Subject, Subjects};

use super::{AtPath, BatchError, Result, own_program};
use crate::engine::Cancel;

const MEMORY_LIMIT: u64 = 8 << 30;
const OUTPUT_LIMIT: u64 = 64 << 20;

#[derive(Clone)]
pub(crate) struct Settings {
    pub seed: u64,
    pub boards: usize,
    pub max_size: usize,
    pub max_open: Option<usize>,
    /// For the whole search, shrinking included.
    pub time_limit: Option<Duration>,
    /// As `solve --engine` takes them.
    pub engines: String,
    /// For the engines on one board.
    pub board_limit: Duration,
    /// A program and its arguments.
    pub against: Option<Vec<String>>,
    /// For one call of that program.
    pub hang_limit: Duration,
    /// The most boards to a call.
    pub batch: Option<usize>,
}

/// How many boards passed, and how many could not be judged.
#[derive(Clone, Copy, Default)]
pub(crate) struct BoardCounts {
    pub passed: usize,
    pub skipped: usize,
}

/// Boards for one call, with all else that decides what happens to them.
#[derive(Clone)]
struct Trial {
    /// What `solve` takes for the model, unless it is a random one.
    name: Option<String>,
    model: Model,
    /// Parameters that differ from the model's text.
    settings: Vec<(String, i64)>,
    shuffle: Option<u64>,
    boards: Vec<Board>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fault {
    Disagreement,
    EngineFailure,
    WrongAnswer,
    Crash,
    Hang,
}

struct Failure {
    fault: Fault,
    /// The board at which it showed.
    suspect: usize,
    details: Vec<String>,
}

enum Verdict {
    Passed(BoardCounts),
    Failed(Failure),
    /// The search's time is up, or it was interrupted.
    Stopped,
}

struct Tester<'a> {
    settings: &'a Settings,
    cancel: &'a Cancel,
    deadline: Option<Instant>,
    program: PathBuf,
    scratch: tempfile::TempDir,
}

/// Tests boards until one fails or a bound is reached, and shows `progress` the counts now and then.
pub(crate) fn search(
    subjects: &Subjects,
    settings: &Settings,
    cancel: &Cancel,
    progress: &dyn Fn(BoardCounts),
) -> Result<(BoardCounts, Option<Finding>)> {
    let deadline = settings.time_limit.map(|limit| Instant::now() + limit);
    let scratch = tempfile::tempdir().at("write in", &std::env::temp_dir())?;
    let tester = Tester { settings, cancel, deadline, program: own_program()?, scratch };
    let (mut counts, mut dice, mut made) = (BoardCounts::default(), Dice::new(settings.seed), 0);
    for round in 0.. {
        if made >= settings.boards {
            break;
        }
        let trial = subjects.trial(round, settings.boards - made, settings, &mut dice)?;
        made += trial.boards.len();
        match tester.test(&trial)? {
            Verdict::Passed(more) => {
                counts = BoardCounts {
                    passed: counts.passed + more.passed,
                    skipped: counts.skipped + more.skipped,
                };
            }
            Verdict::Failed(failure) => {
                return Ok((counts, Some(shrink::shrink(&tester, trial, failure)?)));
            }
            Verdict::Stopped => break,
        }
        progress(counts);
    }
    Ok((counts, None))
}

impl Tester<'_> {
    fn test(&self, trial: &Trial) -> Result<Verdict> {
        let answers = match engines::solve(self, trial)? {
            Ok(answers) => answers,
            Err(verdict) => return Ok(verdict),
        };
        match &self.settings.against {
            Some(command) => against::test(self, command, trial, &answers),
            None => Ok(Verdict::Passed(engines::counts(trial, &answers))),
        }
    }

    /// Runs a command on some input. None if the search ended first.
    fn call(&self, command: Command, input: &[u8], limit: Duration) -> Result<Option<Finished>> {
        let left = self
            .deadline
            .map_or(limit, |deadline| deadline.saturating_duration_since(Instant::now()));
        if left.is_zero() || self.cancel.is_cancelled() {
            return Ok(None);
        }
        let stdin = tempfile::tempfile_in(&self.scratch).and_then(|mut file| {
            std::io::Write::write_all(&mut file, input)?;
            file.rewind().map(|()| file)
        });
        let stdin = stdin.at("write in", self.scratch.path())?;
        let limits = Supervision {
            output: OUTPUT_LIMIT,
            ..super::supervision(limit.min(left), MEMORY_LIMIT, self.cancel)
        };
        let program = PathBuf::from(command.get_program());
        let finished = supervisor::run(command, stdin.into(), limits).at("run", &program)?;
        let is_cut_short =
            finished.end == End::Cancelled || (finished.end == End::OutOfTime && left < limit);
        Ok((!is_cut_short).then_some(finished))
    }
}

impl Trial {
    fn with_boards(&self, boards: Vec<Board>) -> Self {
        Self {
            boards,
            name: self.name.clone(),
            model: self.model.clone(),
            settings: self.settings.clone(),
            ..*self
        }
    }

    fn input(&self, format: InputFormat) -> Result<Vec<u8>> {
        let write = || {
            let mut writer = self.model.board_writer(Vec::new(), format, self.boards.len())?;
            for board in &self.boards {
                writer.write(board, &self.model.header_settings(board))?;
            }
            writer.finish()
        };
        write().map_err(|cause| BatchError(cause.to_string()))
    }
}
