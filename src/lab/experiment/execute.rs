//! One run: a `gridproof solve` in a child process, and the record of how it went.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use gridproof_host::batch::SIGNAL_LAG;
use gridproof_host::supervisor::{self, End, Finished};
use gridproof_program::Limit;
use gridproof_puzzle::check::Status;
use rustix::io::Errno;
use serde_json::Value;

use super::plan::{Run, Setup};
use super::record::Machine;
use super::{Case, FORMAT, Folder, Outcome, Plan, Record};
use crate::engine::Cancel;
use crate::lab::answer::Answer;
use crate::lab::{AtPath, BatchError, Result, supervision, write_whole};

/// How long past its limit a child is killed.
const GRACE: Duration = Duration::from_secs(2);

impl Setup {
    fn solving_time(&self) -> Duration {
        Duration::from_secs_f64(self.time_limit) + GRACE
    }

    /// Checking a proof often takes much longer than finding it.
    fn checking_time(&self) -> Duration {
        if self.certify { 10 * self.solving_time() } else { Duration::ZERO }
    }

    pub(super) fn longest(&self) -> Duration {
        self.solving_time() + self.checking_time()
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
    let call = |subcommand: &str, options: Vec<String>, time: Duration| {
        let mut command = Command::new(program);
        if case.is_program {
            command.args([subcommand, "--program"]);
        } else {
            command.args([subcommand, "--input=stored"]).arg(folder.model(&case.model_hash));
        }
        command.arg(folder.board(&case.board_hash)).arg("--format=json").args(options);
        command.args(case.parameters.iter().map(|(name, value)| format!("--set={name}={value}")));
        command.args(case.tile_settings().map(|setting| format!("--tile={setting}")));
        if setup.certify {
            command.arg("--proof").arg(folder.proof(&run.key));
        }
        let memory = u64::from(setup.memory_limit_mb) << 20;
        let limits = supervision(time, memory, cancel);
        let finished = supervisor::run(command, Stdio::null(), limits).at("run", program)?;
        check_surroundings(&finished).map(|()| finished)
    };
    let finished = call("solve", solve_options(setup), setup.solving_time())?;
    let answer = Answer::all_in(&finished.stdout).next();
    let mut record = record(run, case, setup, &finished, answer.as_ref());
    if setup.certify && record.outcome == Outcome::Solved {
        add_verdict(&mut record, &call("verify", Vec::new(), setup.checking_time())?);
    }
    record.outcome = record.verdict();

    let is_early = finished.wall.as_secs_f64() < setup.time_limit;
    if matches!(record.outcome, Outcome::Crash | Outcome::Timeout)
        && is_early
        && !cancel.is_cancelled()
    {
        std::thread::sleep(SIGNAL_LAG);
    }
    if record.outcome != Outcome::Solved && cancel.is_cancelled() {
        return Ok(None);
    }
    if let Some(Answer { value: Some(value), placements, .. }) = &answer {
        let path = folder.solution(case, *value);
        if !path.exists() {
            let field = if case.is_program { "true_variables" } else { "placements" };
            let solution =
                format!("{{\"format\":{FORMAT},\"value\":{value},\"{field}\":{placements}}}\n");
            write_whole(&path, solution)?;
        }
    }
    Ok(Some(record))
}

fn solve_options(setup: &Setup) -> Vec<String> {
    let options = [
        "--trace".to_owned(),
        format!("--engine={}", setup.engine),
        format!("--time-limit={}", setup.time_limit),
        format!("--memory-limit={}", setup.memory_limit_mb),
        format!("--threads={}", setup.threads),
    ];
    options.into_iter().chain(setup.shuffle.map(|seed| format!("--shuffle={seed}"))).collect()
}

fn classify(finished: &Finished, answer: Option<&Answer>, setup: &Setup) -> Outcome {
    if answer.is_some_and(Answer::is_disagreed) {
        return Outcome::Wrong;
    }
    let failed_to_allocate =
        |text: &str| text.contains("memory allocation of") || text.contains("bad_alloc");
    if finished.peak_bytes > Some(u64::from(setup.memory_limit_mb) << 20) {
        return Outcome::Memout;
    }
    let engines = answer.map_or(&[][..], |answer| &answer.engines);
    let all_are =
        |status| !engines.is_empty() && engines.iter().all(|engine| engine.status == status);
    // Somebody else's signal also makes a child stop as if at its limit.
    let had_its_time = finished.wall.as_secs_f64() > setup.time_limit / 2.0;
    match (finished.code(), answer) {
        (Some(0), Some(answer)) if answer.status.is_proved() => Outcome::Solved,
        _ if finished.end == End::OutOfTime => Outcome::Timeout,
        _ if failed_to_allocate(&finished.stderr) => Outcome::Memout,
        _ if engines.iter().any(|engine| engine.limit == Some(Limit::Memory)) => Outcome::Memout,
        (Some(2), _) => Outcome::Declined,
        (Some(3), Some(_)) if all_are(Status::Declined) => Outcome::Declined,
        (Some(3), Some(_)) if !all_are(Status::Failed) && had_its_time => Outcome::Timeout,
        _ => Outcome::Crash,
    }
}

/// A full disk, a lost file or a solver that this machine lacks is no result: the run is left for the next
/// attempt. Only a refusal that names a size limit is about the board.
fn check_surroundings(finished: &Finished) -> Result<()> {
    let says = |code: Errno| finished.stderr.contains(&code.to_string());
    let is_disk_full = [Errno::NOSPC, Errno::DQUOT, Errno::FBIG].into_iter().any(says);
    if is_disk_full || (finished.code() == Some(2) && !finished.stderr.contains("the limit of")) {
        return Err(BatchError(format!("a run {}", finished.describe())));
    }
    Ok(())
}

/// Takes in what `gridproof verify` made of the run's certificate.
fn add_verdict(record: &mut Record, check: &Finished) {
    let verdict: Value = serde_json::from_slice(&check.stdout).unwrap_or_default();
    record.certified = verdict["certified"] == true && verdict["value"].as_i64() == record.value;
    record.outcome = match check.end {
        _ if record.certified => return,
        _ if matches!(check.code(), Some(0 | 1)) => Outcome::Wrong,
        End::OutOfTime => Outcome::Timeout,
        End::OutOfMemory => Outcome::Memout,
        _ => Outcome::Crash,
    };
    record.message = Some(format!("checking the certificate {}", check.describe()));
}

fn record(
    run: &Run,
    case: &Case,
    setup: &Setup,
    finished: &Finished,
    answer: Option<&Answer>,
) -> Record {
    let outcome = classify(finished, answer, setup);
    let engines = answer.map_or(&[][..], |answer| &answer.engines);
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
        status: answer.map_or(Status::Unknown, |answer| answer.status),
        value: answer.and_then(|answer| answer.value),
        bound: answer.and_then(|answer| answer.bound),
        certified: false,
        message: message
            .or_else(|| (!is_explained).then(|| format!("the run {}", finished.describe()))),
        ground_seconds: answer.map(|answer| answer.ground_seconds),
        solve_seconds: engine.map(|engine| engine.seconds),
        wall_seconds: finished.wall.as_secs_f64(),
        cpu_seconds: finished.cpu.as_secs_f64(),
        peak_memory_bytes: finished.peak_bytes,
        stats: engine.map(|engine| engine.stats.iter().cloned().collect()).unwrap_or_default(),
        trace: engine.map(|engine| engine.trace.clone()).unwrap_or_default(),
        version: env!("CARGO_PKG_VERSION").into(),
        backend: engine.and_then(|engine| engine.backend.clone()),
        machine: Machine::this(),
        is_refuted: false,
    }
}
