//! What is wrong with a board's answer, in words.

use gridproof_program::Limit;
use gridproof_puzzle::check::Status;
use gridproof_puzzle::text::printable;

use super::Exit;
use crate::engine::Cancel;
use crate::{Answer, Crosscheck, Tally};

/// Each fault with the exit code that it calls for. A warning has [`Exit::Done`].
pub(super) fn faults(
    answer: &Answer,
    tally: Option<&Tally>,
    needs_agreement: bool,
    cancel: &Cancel,
) -> Vec<(Exit, String)> {
    let solvers = answer.engines.iter().map(|it| (&it.name, it.status, &it.message));
    let counters =
        tally.iter().flat_map(|it| &it.engines).map(|it| (&it.name, it.status, &it.message));
    let failures = solvers.chain(counters).filter(|engine| engine.1 == Status::Failed);
    let warnings = failures.map(|(name, _, why)| {
        (Exit::Done, format!("{name} failed: {}", why.as_deref().unwrap_or_default()))
    });
    let (crosscheck, claims) = tally.map_or((answer.crosscheck, &answer.disagreements), |it| {
        (it.crosscheck, &it.disagreements)
    });
    let lacks_agreement = needs_agreement && crosscheck != Crosscheck::Agreed;
    let error = if crosscheck == Crosscheck::Disagreed {
        Some((Exit::CheckFailed, format!("the engines disagreed: {}", claims.join("; "))))
    } else if lacks_agreement && tally.is_some() {
        Some((Exit::CheckFailed, "two families of engines did not find the count".into()))
    } else if lacks_agreement {
        let obstacles = obstacles(answer, cancel);
        Some((
            Exit::CheckFailed,
            format!("two families of engines did not prove the answer: {obstacles}"),
        ))
    } else if !answer.status.is_proved() {
        Some((Exit::Unproved, format!("there is no proof: {}", obstacles(answer, cancel))))
    } else {
        let lacks_count = tally.is_some_and(|tally| tally.count.is_none());
        lacks_count.then(|| {
            (Exit::Unproved, "no engine found the count; `gridproof count` says why".into())
        })
    };
    warnings.chain(error).map(|(exit, words)| (exit, printable(&words))).collect()
}

/// Why the engines without a proof have none.
pub(crate) fn obstacles(answer: &Answer, cancel: &Cancel) -> String {
    let is_stopped = answer.engines.iter().any(|engine| engine.limit.is_some());
    let mut reasons = Vec::new();
    for engine in &answer.engines {
        let reason = match (engine.status, engine.limit, &engine.message) {
            (_, Some(Limit::Memory), _) => format!("{} reached the memory limit", engine.name),
            (_, Some(_), _) if cancel.is_cancelled() => "interrupted".to_owned(),
            (_, Some(_), _) => "the time limit came first".to_owned(),
            (Status::Declined, _, Some(why)) if !is_stopped => {
                format!("{} declined: {why}", engine.name)
            }
            (Status::Failed, ..) => format!("{} failed", engine.name),
            (Status::Feasible | Status::Unknown, ..) => format!("{} gave no proof", engine.name),
            _ => continue,
        };
        if !reasons.contains(&reason) {
            reasons.push(reason);
        }
    }
    if reasons.is_empty() { "`--engine` names only one".into() } else { reasons.join("; ") }
}
