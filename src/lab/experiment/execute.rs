//! One run: a `gridproof solve` in a child process, and the record of how it went.

use std::io::{Error, ErrorKind};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use super::plan::{Run, Setup};
use super::record::Machine;
use super::{Case, FORMAT, Folder, Outcome, Plan, Record};
use crate::check::Status;
use crate::engine::Cancel;
use crate::lab::answer::Answer;
use crate::lab::child::{self, End, Finished, Limits};
use crate::lab::{AtPath, LabError, Result, write_whole};
use crate::program::Limit;

/// A signal for a whole job may reach the child this much sooner than the runner.
const SIGNAL_LAG: Duration = Duration::from_millis(200);

impl Setup {
    /// When a child that ignores its limit is killed. Checking a certificate takes time of its own.
    pub(super) fn longest(&self) -> Duration {
        let seconds =
            if self.certify { 10.0 * self.time_limit + 10.0 } else { self.time_limit + 2.0 };
        Duration::from_secs_f64(seconds)
    }
}

/// None if the run was interrupted, which says nothing about the engine.
pub(super) fn execute(
    program: &Path,
    folder: &Folder,
    plan: &Plan,
    run: &Run,
    cancel: &Cancel,
) -> Result<Option<Record>> {
    let (case, setup) = (&plan.cases[run.case], &plan.setups[run.setup]);
    let mut command = solve_command(program, folder, case, setup);
    if setup.certify {
        command.arg("--proof").arg(folder.proof(&run.key)).args(["--require", "certified"]);
    }
    let memory = u64::from(setup.memory_limit_mb) << 20;
    let limits = Limits { time: setup.longest(), memory, output: usize::MAX, cancel };
    let finished = child::run(command, Stdio::null(), limits).at("run", program)?;
    let answer = Answer::all_in(&finished.stdout).next();
    let outcome = classify(&finished, answer.as_ref(), setup);

    let is_early = finished.wall.as_secs_f64() < setup.time_limit;
    if matches!(outcome, Outcome::Crash | Outcome::Timeout) && is_early && !cancel.is_cancelled() {
        std::thread::sleep(SIGNAL_LAG);
    }
    if outcome != Outcome::Solved && cancel.is_cancelled() {
        return Ok(None);
    }
    if outcome != Outcome::Solved {
        check_surroundings(folder, case, &finished)?;
    }
    if let Some(Answer { value: Some(value), placements, .. }) = &answer {
        let path = folder.solution(case, *value);
        if !path.exists() {
            let solution =
                format!("{{\"format\":{FORMAT},\"value\":{value},\"placements\":{placements}}}\n");
            write_whole(&path, solution)?;
        }
    }
    Ok(Some(record(run, case, setup, outcome, &finished, answer)))
}

fn solve_command(program: &Path, folder: &Folder, case: &Case, setup: &Setup) -> Command {
    let mut command = Command::new(program);
    command.arg("solve").arg(folder.model(&case.model_hash)).arg(folder.board(&case.board_hash));
    command
        .args(["--input=grid", "--format=json", "--trace"])
        .arg(format!("--engine={}", setup.engine));
    command.arg(format!("--time-limit={}", setup.time_limit));
    command.arg(format!("--memory-limit={}", setup.memory_limit_mb));
    command.arg(format!("--threads={}", setup.threads));
    command.args(setup.shuffle.map(|seed| format!("--shuffle={seed}")));
    command.args(case.parameters.iter().map(|(name, value)| format!("--set={name}={value}")));
    command
}

fn classify(finished: &Finished, answer: Option<&Answer>, setup: &Setup) -> Outcome {
    if answer.is_some_and(Answer::is_disagreed) {
        return Outcome::Wrong;
    }
    let failed_to_allocate =
        |text: &str| text.contains("memory allocation of") || text.contains("bad_alloc");
    if finished.peak_bytes > u64::from(setup.memory_limit_mb) << 20 {
        return Outcome::Memout;
    }
    let engines = answer.map_or(&[][..], |answer| &answer.engines);
    let all_are =
        |status| !engines.is_empty() && engines.iter().all(|engine| engine.status == status);
    // Somebody else's signal also makes a child stop as if at its limit.
    let had_its_time = finished.wall.as_secs_f64() > setup.time_limit / 2.0;
    match (finished.code(), answer) {
        (Some(0), Some(answer)) if answer.status.is_proved() => Outcome::Solved,
        (Some(1), Some(answer)) if answer.status.is_proved() => Outcome::Wrong,
        _ if finished.end == End::OutOfTime => Outcome::Timeout,
        _ if failed_to_allocate(&finished.stderr) => Outcome::Memout,
        _ if engines.iter().any(|engine| engine.limit == Some(Limit::Memory)) => Outcome::Memout,
        (Some(2), _) => Outcome::Declined,
        (Some(1 | 3), Some(_)) if all_are(Status::Declined) => Outcome::Declined,
        (Some(1 | 3), Some(_)) if !all_are(Status::Failed) && had_its_time => Outcome::Timeout,
        _ => Outcome::Crash,
    }
}

/// A full disk or a lost file is no result: the run is left for the next attempt.
fn check_surroundings(folder: &Folder, case: &Case, finished: &Finished) -> Result<()> {
    for code in [libc::ENOSPC, libc::EDQUOT, libc::EFBIG] {
        if finished.stderr.contains(&Error::from_raw_os_error(code).to_string()) {
            return Err(LabError(format!("a run {}", finished.describe())));
        }
    }
    let inputs = [folder.model(&case.model_hash), folder.board(&case.board_hash)];
    match inputs.iter().find(|path| !path.exists()) {
        Some(lost) => Err(Error::from(ErrorKind::NotFound)).at("read", lost),
        None => Ok(()),
    }
}

fn record(
    run: &Run,
    case: &Case,
    setup: &Setup,
    outcome: Outcome,
    finished: &Finished,
    answer: Option<Answer>,
) -> Record {
    let engines = answer.as_ref().map_or(&[][..], |answer| &answer.engines);
    // `auto` may run several, of which the one that proved the answer counts.
    let engine = engines.iter().find(|engine| engine.status.is_proved()).or(engines.first());
    let is_explained = outcome == Outcome::Solved
        || (answer.is_some() && matches!(outcome, Outcome::Timeout | Outcome::Memout));
    let message = engine.and_then(|engine| engine.message.clone());
    Record {
        format: FORMAT,
        run: run.key.clone(),
        case: case.clone(),
        setup: setup.clone(),
        outcome,
        status: answer.as_ref().map_or(Status::Unknown, |answer| answer.status),
        value: answer.as_ref().and_then(|answer| answer.value),
        bound: answer.as_ref().and_then(|answer| answer.bound),
        certified: answer.as_ref().is_some_and(|answer| answer.certified == Some(true)),
        message: message
            .or_else(|| (!is_explained).then(|| format!("the run {}", finished.describe()))),
        ground_seconds: answer.as_ref().map(|answer| answer.ground_seconds),
        solve_seconds: engine.map(|engine| engine.seconds),
        wall_seconds: finished.wall.as_secs_f64(),
        cpu_seconds: finished.cpu.as_secs_f64(),
        peak_memory_bytes: finished.peak_bytes,
        stats: engine.map(|engine| engine.stats.iter().cloned().collect()).unwrap_or_default(),
        trace: engine.map(|engine| engine.trace.clone()).unwrap_or_default(),
        version: env!("CARGO_PKG_VERSION").into(),
        backend: engine.and_then(|engine| engine.backend.clone()),
        machine: Machine::this(),
    }
}
