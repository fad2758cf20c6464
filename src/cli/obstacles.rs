//! Why a board has no proof, in words.

use gridproof_program::Limit;
use gridproof_puzzle::check::Status;

use super::interrupt;
use crate::solve::Answer;

/// Why the engines without a proof have none.
pub(super) fn obstacles(answer: &Answer) -> String {
    let is_stopped = answer.engines.iter().any(|engine| engine.limit.is_some());
    let mut reasons = Vec::new();
    for engine in &answer.engines {
        let reason = match (engine.status, engine.limit, &engine.message) {
            (_, Some(Limit::Memory), _) => format!("{} reached the memory limit", engine.name),
            (_, Some(_), _) if interrupt().is_cancelled() => "interrupted".to_owned(),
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
