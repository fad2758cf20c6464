//! What is wrong with a board's answer, in words.

use gridproof_program::Limit;
use gridproof_puzzle::check::Status;
use gridproof_puzzle::text::printable;

use crate::engine::Cancel;
use crate::{Answer, Crosscheck, Error, Question, Tally, TallyReport};

/// What is wrong with an answer or a count. The words are the command's, and so name its flags.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Faults {
    /// The engines that broke. The answer of the others stands.
    pub warnings: Vec<String>,
    /// Why it falls short. The kind is [`Refuted`](crate::ErrorKind::Refuted) if the engines disagreed or a
    /// requirement is not met, and [`Unproved`](crate::ErrorKind::Unproved) if there is no proof or no count. That of
    /// a certificate that could not be written or checked may be another.
    pub errors: Vec<Error>,
}

impl Faults {
    /// Those of an answer, or of the `count` that rests on it.
    pub(crate) fn of(
        answer: &Answer,
        count: Option<(Question, &Tally)>,
        needs_agreement: bool,
        cancel: &Cancel,
    ) -> Self {
        let tally = count.map(|(_, tally)| tally);
        if let Some(error) = tally.and_then(|tally| tally.error.clone()) {
            return Self { warnings: Vec::new(), errors: vec![error] };
        }
        let solvers = answer.engines.iter().map(|it| (&it.name, it.status, &it.message));
        let counters =
            tally.iter().flat_map(|it| &it.engines).map(|it| (&it.name, it.status, &it.message));
        let failures = solvers.chain(counters).filter(|engine| engine.1 == Status::Failed);
        let warnings = failures.map(|(name, _, why)| {
            printable(&format!("{name} failed: {}", why.as_deref().unwrap_or_default()))
        });
        let (crosscheck, claims) = tally.map_or((answer.crosscheck, &answer.disagreements), |it| {
            (it.crosscheck, &it.disagreements)
        });
        let lacks_agreement = needs_agreement && crosscheck != Crosscheck::Agreed;
        let wanted = match count {
            Some((Question::Common, _)) => "the common placements",
            _ => "the count",
        };
        let with_reasons = |words: &str| {
            let reasons = match tally {
                Some(tally) if answer.status.is_proved() => {
                    count_obstacles(tally, cancel).join("; ")
                }
                _ => obstacles(answer, cancel),
            };
            printable(&if reasons.is_empty() {
                words.into()
            } else {
                format!("{words}: {reasons}")
            })
        };
        let error = if crosscheck == Crosscheck::Disagreed {
            Some(Error::refuted(printable(&format!(
                "the engines disagreed: {}",
                claims.join("; ")
            ))))
        } else if lacks_agreement {
            let task = tally.map_or("prove the answer".into(), |_| format!("find {wanted}"));
            Some(Error::refuted(with_reasons(&format!("two families of engines did not {task}"))))
        } else if !answer.status.is_proved() {
            let words = tally.map_or("there is no proof", |_| "the optimum has no proof");
            Some(Error::unproved(with_reasons(words)))
        } else {
            let lacks_count = tally.is_some_and(|tally| tally.count.is_none());
            lacks_count.then(|| Error::unproved(with_reasons(&format!("no engine found {wanted}"))))
        };
        Self { warnings: warnings.collect(), errors: error.into_iter().collect() }
    }
}

/// Why each engine without a count has none.
fn count_obstacles(tally: &Tally, cancel: &Cancel) -> Vec<String> {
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
fn obstacles(answer: &Answer, cancel: &Cancel) -> String {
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
