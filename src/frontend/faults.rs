//! What is wrong with a board's answer, in words.

use gridproof_program::Limit;
use gridproof_puzzle::check::Status;
use gridproof_puzzle::text::printable;

use super::Exit;
use crate::engine::Cancel;
use crate::{Answer, Crosscheck, Tally, TallyReport};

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
    let uncounted = |words: &str| {
        let reasons =
            tally.filter(|_| answer.status.is_proved()).map(|it| count_obstacles(it, cancel));
        match reasons.map_or_else(|| obstacles(answer, cancel), |it| it.join("; ")) {
            reasons if reasons.is_empty() => words.to_owned(),
            reasons => format!("{words}: {reasons}"),
        }
    };
    let error = if crosscheck == Crosscheck::Disagreed {
        Some((Exit::CheckFailed, format!("the engines disagreed: {}", claims.join("; "))))
    } else if lacks_agreement && tally.is_some() {
        Some((Exit::CheckFailed, uncounted("two families of engines did not find the count")))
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
        lacks_count.then(|| (Exit::Unproved, uncounted("no engine found the count")))
    };
    warnings.chain(error).map(|(exit, words)| (exit, printable(&words))).collect()
}

/// Why each engine without a count has none.
pub(crate) fn count_obstacles(tally: &Tally, cancel: &Cancel) -> Vec<String> {
    let obstacle = |engine: &TallyReport| {
        let (name, why) = (&engine.name, engine.message.as_deref().unwrap_or_default());
        Some(match (engine.status, engine.limit) {
            (Status::Failed, _) => format!("{name} failed"),
            (Status::Declined, _) => format!("{name} declined: {why}"),
            (_, Some(Limit::Memory)) => format!("{name} reached the memory limit"),
            (_, Some(_)) if cancel.is_cancelled() => format!("{name} was interrupted"),
            (_, Some(_)) => format!("{name} reached the time limit"),
            _ => return None,
        })
    };
    tally.engines.iter().filter_map(obstacle).collect()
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
