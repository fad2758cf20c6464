//! The engines on a trial's boards, in one `gridproof solve`.

use std::process::Command;
use std::time::Duration;

use gridproof_host::supervisor::End;
use gridproof_puzzle::board::InputFormat;
use gridproof_puzzle::check::{Crosscheck, Status};

use super::{BoardCounts, Failure, Fault, Settings, Tester, Trial, Verdict};
use crate::lab::answer::{Answer, claim};
use crate::lab::{AtPath, BatchError, Result};
use crate::solve::EngineReport;

/// Beyond its time limit, for each board.
const GRACE: Duration = Duration::from_secs(2);

/// The options of the `solve` that a trial is put to.
pub(super) fn options(trial: &Trial, settings: &Settings) -> Vec<String> {
    let mut options = vec!["--engine".to_owned(), settings.engines.clone()];
    for (name, value) in &trial.settings {
        options.extend(["--set".to_owned(), format!("{name}={value}")]);
    }
    for (name, characters) in &trial.model.added_tiles {
        options.extend(["--tile".to_owned(), format!("{name}={characters}")]);
    }
    options.extend(
        trial.shuffle.into_iter().flat_map(|seed| ["--shuffle".to_owned(), seed.to_string()]),
    );
    options
}

/// An answer for each board, or else how the trial ends.
pub(super) fn solve(
    tester: &Tester<'_>,
    trial: &Trial,
) -> Result<std::result::Result<Vec<Answer>, Verdict>> {
    let (settings, model) = (tester.settings, tester.scratch.path().join("model.gp"));
    std::fs::write(&model, trial.model.source()).at("write", &model)?;
    let mut command = Command::new(&tester.program);
    command
        .arg("solve")
        .arg(model)
        .args(options(trial, settings))
        .args(["--input=stored", "--format=json"]);
    command.arg(format!("--time-limit={}", settings.board_limit.as_secs_f64()));
    if settings.against.is_some() && settings.engines == "all" {
        command.arg("--require=agreed");
    }
    let limit = (settings.board_limit + GRACE) * trial.boards.len() as u32;
    let Some(finished) = tester.call(command, &trial.input(InputFormat::Grid)?, limit)? else {
        return Ok(Err(Verdict::Stopped));
    };
    let answers: Vec<_> = Answer::all_in(&finished.stdout).collect();
    if let Some(failure) =
        answers.iter().enumerate().find_map(|(at, answer)| failure_in(at, answer))
    {
        return Ok(Err(Verdict::Failed(failure)));
    }
    match finished.code() {
        Some(0 | 1 | 3) if answers.len() == trial.boards.len() => Ok(Ok(answers)),
        // A random model may well be past a stated limit.
        Some(2) if trial.name.is_none() => {
            Ok(Err(Verdict::Passed(BoardCounts { passed: 0, skipped: trial.boards.len() })))
        }
        Some(2) => Err(BatchError(finished.stderr.trim_start_matches("error: ").to_owned())),
        _ => {
            let what =
                if finished.end == End::OutOfTime { "ignored its time limit and " } else { "" };
            let details = vec![format!("`gridproof solve` {what}{}", finished.describe())];
            let suspect = answers.len().min(trial.boards.len() - 1);
            Ok(Err(Verdict::Failed(Failure { fault: Fault::EngineFailure, suspect, details })))
        }
    }
}

fn failure_in(suspect: usize, answer: &Answer) -> Option<Failure> {
    let has_failed = answer.engines.iter().any(|engine| engine.status == Status::Failed);
    let fault = if answer.is_disagreed() {
        Fault::Disagreement
    } else {
        has_failed.then_some(Fault::EngineFailure)?
    };
    let describe = |engine: &EngineReport| {
        let message =
            engine.message.as_ref().map(|message| format!(" ({message})")).unwrap_or_default();
        format!("{}: {}{message}", engine.name, claim(engine.status, engine.value, engine.bound))
    };
    let details = answer.disagreements.iter().cloned().chain(answer.engines.iter().map(describe));
    Some(Failure { fault, suspect, details: details.collect() })
}

/// A board passes once two engines have proved its answer.
pub(super) fn counts(trial: &Trial, answers: &[Answer]) -> BoardCounts {
    let is_compared = |answer: &&Answer| {
        let proofs = answer.engines.iter().filter(|engine| engine.status.is_proved());
        answer.crosscheck == Crosscheck::Agreed || proofs.count() > 1
    };
    let passed = answers.iter().filter(is_compared).count();
    BoardCounts { passed, skipped: trial.boards.len() - passed }
}
